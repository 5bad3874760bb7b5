//! What every part of the translation needs: places, types, and where clang reported errors.

use std::cell::RefCell;

use clang_sys::*;
use rustc_hash::FxHashMap;

use super::wrapper::{CompileError, Cursor, File, Location};
use crate::frontend::syntax::lexer::next_token;
use crate::model::{Name, Variable};
use crate::source::{FileId, Place, Sources, normalize};

pub struct ParseContext<'p> {
    pub main: FileId,
    sources: &'p Sources,
    files: RefCell<FxHashMap<File<'p>, FileId>>,
    /// The offsets of the errors in each file, sorted.
    errors: FxHashMap<FileId, Vec<u32>>,
}

impl<'p> ParseContext<'p> {
    pub fn new(main: FileId, errors: &[CompileError<'p>], sources: &'p Sources) -> Self {
        let mut context = Self { main, sources, files: RefCell::default(), errors: FxHashMap::default() };
        for (file, offset) in errors.iter().filter_map(|error| error.location.expansion()) {
            let file = context.file(file);
            context.errors.entry(file).or_default().push(offset);
        }
        context.errors.values_mut().for_each(|offsets| offsets.sort_unstable());
        context
    }

    /// The place of the token at a location. Code that a macro makes is placed where the macro is used.
    pub fn place(&self, location: Location<'p>) -> Place {
        self.place_at(location.expansion(), location.expansion_text(), 1)
    }

    /// Like [`Self::place`], except that code which is passed to a macro keeps its own place.
    pub fn written_place(&self, location: Location<'p>) -> Place {
        self.place_at(location.written(), location.written_text(), 1)
    }

    /// The place of a message or call. One that a macro starts is placed at the macro's name alone.
    pub fn call_place(&self, call: Cursor<'p>) -> Place {
        let first = self.written_place(call.start());
        if is_from_macro(call.start()) {
            first
        } else {
            first.through(self.place_at(call.end().written(), &[], 0))
        }
    }

    /// The place of a declaration from its start to its name, which for a method includes the parameters.
    pub fn head_place(&self, declaration: Cursor<'p>) -> Place {
        let last = declaration
            .children_of(CXCursor_ParmDecl)
            .last()
            .filter(|_| declaration.kind() != CXCursor_ObjCPropertyDecl);
        let name = last.unwrap_or(declaration).location();
        let is_category = declaration.kind() == CXCursor_ObjCCategoryImplDecl && !is_from_macro(name);
        let tokens = if is_category { ["Class", "(", "Category", ")"].len() } else { 1 };
        let first = self.place(declaration.start());
        if is_from_macro(declaration.start()) {
            return first;
        }
        first.through(self.place_at(name.expansion(), name.expansion_text(), tokens))
    }

    pub fn is_under(&self, cursor: Cursor<'p>, folder: &std::path::Path) -> bool {
        self.sources.path(self.place_at(cursor.location().expansion(), &[], 0).file).starts_with(folder)
    }

    /// Whether clang rejected the declaration or any part of it.
    pub fn has_errors(&self, declaration: Cursor<'p>) -> bool {
        let (Some((file, start)), Some((_, end))) =
            (declaration.start().expansion(), declaration.end().expansion())
        else {
            return true;
        };
        let offsets = self.errors.get(&self.file(file)).map_or(&[][..], Vec::as_slice);
        let next = offsets.get(offsets.partition_point(|offset| *offset < start));
        declaration.is_invalid() || next.is_some_and(|offset| *offset <= end)
    }

    /// The place of the first `tokens` tokens of `text`, which starts at `position`.
    fn place_at(&self, position: Option<(File<'p>, u32)>, text: &[u8], tokens: usize) -> Place {
        let Some((file, start)) = position else { return Place::whole(self.main) };
        let length = (0..tokens).fold(0, |at, _| next_token(text, at).map_or(at, |(_, token)| token.end));
        Place::span(self.file(file), start as usize..start as usize + length)
    }

    fn file(&self, file: File<'p>) -> FileId {
        *self.files.borrow_mut().entry(file).or_insert_with(|| self.sources.id(&normalize(&file.path())))
    }
}

fn is_from_macro(location: Location<'_>) -> bool {
    let text = location.written_text();
    next_token(text, 0).is_none_or(|(_, written)| text[written] != *location.token().as_bytes())
}

pub fn variable(declaration: Cursor<'_>) -> Variable {
    Variable { name: declaration.name(), type_name: type_name(&declaration.type_spelling()) }
}

/// The class or typedef in a type such as `__kindof NSArray<NSString *> *const`.
pub fn type_name(spelling: &str) -> Option<Name> {
    let plain = spelling.split(['<', '*', '[', '&']).next().filter(|plain| !plain.contains('('))?;
    let is_qualifier =
        |word: &str| word.starts_with("__") || word.starts_with("_N") || matches!(word, "const" | "volatile");
    super::words(plain).filter(|word| !is_qualifier(word)).last().map(Name::new)
}

/// A declaration's attributes that libclang has no cursor kind for. All that loadlint needs are among them.
pub fn attributes(declaration: Cursor<'_>) -> impl Iterator<Item = Cursor<'_>> {
    declaration.children_of(CXCursor_UnexposedAttr)
}

pub fn has_attribute(declaration: Cursor<'_>, name: &str) -> bool {
    attributes(declaration).any(|attribute| attribute.location().token().trim_matches('_') == name)
}

/// The text between the parentheses of an attribute that is written on this very declaration.
pub fn attribute_argument(declaration: Cursor<'_>, name: &str) -> Option<Name> {
    let printed = has_attribute(declaration, name).then(|| declaration.printed(false))?;
    let (_, rest) = printed.split_once(&format!("__attribute__(({name}("))?;
    Some(rest.split(')').next()?.trim_matches('"').into())
}

/// A function's name as the scanner gives it: `f`, `Widget::draw`, or `Widget` for a C++ constructor.
pub fn function_name(function: Cursor<'_>) -> Name {
    match function.kind() {
        CXCursor_CXXMethod => Name::joined(&[&*function.parent().name(), "::", &function.name()]),
        _ => function.name(),
    }
}
