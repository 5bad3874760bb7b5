//! Splits Swift tokens into declarations, and finds the classes and extensions of a file.

use std::ops::Range;

use super::conditions;
use crate::model::CompileSettings;
use crate::swift::{Lexer, Token, TokenKind};

pub struct FileOutline<'t> {
    pub types: Vec<TypeDeclaration<'t>>,
    /// Whether the file declares nothing but extensions.
    pub has_only_extensions: bool,
    /// Where a bracket, string or comment opens that the file never closes.
    pub unclosed: Option<usize>,
}

pub fn parse<'t>(text: &'t str, settings: &CompileSettings) -> FileOutline<'t> {
    let mut lexer = Lexer::new(text, 0..text.len());
    let tokens = conditions::compiled(&mut lexer, settings);
    let types: Vec<_> = split(&tokens).filter_map(TypeDeclaration::new).collect();
    let extensions = types.iter().filter(|declaration| declaration.kind == TypeKind::Extension).count();
    let has_only_extensions = extensions > 0 && extensions == split(&tokens).count();
    FileOutline { types, has_only_extensions, unclosed: lexer.unclosed }
}

pub struct TypeDeclaration<'t> {
    pub kind: TypeKind,
    pub modifiers: Modifiers<'t>,
    pub name: &'t str,
    /// The bytes from the keyword to the name.
    pub head: Range<usize>,
    pub is_generic: bool,
    /// The superclass, if any, and then the protocols.
    pub inherited: Vec<&'t str>,
    pub body: Range<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum TypeKind {
    Class,
    Extension,
    /// A struct, enum, actor or protocol.
    Other,
}

impl<'t> TypeDeclaration<'t> {
    fn new(declaration: Declaration<'_, 't>) -> Option<Self> {
        let kind = match declaration.keyword.text {
            "class" => TypeKind::Class,
            // `@implementation` supplies the body of a class that an Objective-C header declares.
            "extension" if !declaration.modifiers.is_implementation => TypeKind::Extension,
            "struct" | "enum" | "actor" | "protocol" => TypeKind::Other,
            _ => return None,
        };
        let body = declaration.rest.iter().position(|token| token.kind == TokenKind::Group(b'{'))?;
        let head = declaration.rest[..body].split(|token| token.is_word("where")).next()?;
        let is_generic = head.get(1).is_some_and(|token| token.is_symbol(b'<'));
        let mut names = without_generic_arguments(head);
        names.retain(|token| token.kind != TokenKind::Attribute);
        let mut names = names.split(|token| matches!(token.kind, TokenKind::Symbol(b':' | b',' | b'&')));
        let name = names.next()?;
        Some(Self {
            kind,
            name: type_name(name)?,
            head: declaration.keyword.offset..name.last()?.span().end,
            is_generic,
            inherited: names.map(|name| type_name(name).unwrap_or_default()).collect(),
            body: declaration.rest[body].span(),
            modifiers: declaration.modifiers,
        })
    }

    /// Whether the type is a class that Objective-C code could name.
    pub fn is_named_class(&self) -> bool {
        self.kind == TypeKind::Class
            && !self.is_generic
            && (!self.modifiers.is_private || self.modifiers.objc_name.is_some())
    }

    /// The first inherited name, unless it is named as protocols usually are.
    pub fn superclass(&self) -> Option<&'t str> {
        const ENDINGS: [&str; 7] =
            ["able", "ible", "Delegate", "DataSource", "Protocol", "ObservableObject", "Error"];
        let first =
            *self.inherited.first().filter(|name| self.kind == TypeKind::Class && !name.is_empty())?;
        (first == "NSError" || !ENDINGS.iter().any(|ending| first.ends_with(ending))).then_some(first)
    }

    pub fn adopts_protocols(&self) -> bool {
        self.inherited.len() > usize::from(self.superclass().is_some())
    }
}

fn without_generic_arguments<'t>(tokens: &[Token<'t>]) -> Vec<Token<'t>> {
    let mut depth = 0_usize;
    let is_outside = |token: &Token<'_>| {
        let before = depth;
        match token.kind {
            TokenKind::Symbol(b'<') => depth += 1,
            TokenKind::Symbol(b'>') => depth = depth.saturating_sub(1),
            _ => {}
        }
        before == 0 && depth == 0
    };
    tokens.iter().copied().filter(is_outside).collect()
}

/// A type's name, alone or after that of a system module. Any other dotted name may be a nested type.
fn type_name<'t>(tokens: &[Token<'t>]) -> Option<&'t str> {
    const MODULES: [&str; 6] = ["Foundation", "ObjectiveC", "UIKit", "AppKit", "QuartzCore", "WebKit"];
    match tokens {
        [name] if name.kind == TokenKind::Word => Some(name.text),
        [module, _, name] if MODULES.contains(&module.text) => Some(name.text),
        _ => None,
    }
}

/// A keyword, what stands before it, and the tokens up to the next declaration's keyword.
pub struct Declaration<'a, 't> {
    pub modifiers: Modifiers<'t>,
    pub keyword: Token<'t>,
    pub rest: &'a [Token<'t>],
}

impl Declaration<'_, '_> {
    /// The bytes from a member's keyword to its name or, for a function, to the end of its parameters.
    pub fn head(&self) -> Range<usize> {
        let is_function = matches!(self.keyword.text, "func" | "init");
        let parameters = self.rest.iter().find(|token| is_function && token.kind == TokenKind::Group(b'('));
        let name = self.rest.first().unwrap_or(&self.keyword);
        self.keyword.offset..parameters.map_or(name.span().end, |list| list.span().end + ")".len())
    }
}

/// The attributes and modifiers that decide what Objective-C sees.
#[derive(Default)]
pub struct Modifiers<'t> {
    /// Whether there is `@objc`, or an attribute that implies it.
    pub is_objc: bool,
    /// The name in `@objc(…)`.
    pub objc_name: Option<&'t str>,
    /// Whether there is `@nonobjc`, or `@NSManaged`, whose accessors are made at run time.
    pub has_no_method: bool,
    pub is_implementation: bool,
    pub is_static: bool,
    pub is_override: bool,
    pub is_private: bool,
    pub has_private_setter: bool,
}

pub fn split<'a, 't>(tokens: &'a [Token<'t>]) -> impl Iterator<Item = Declaration<'a, 't>> {
    let keywords: Vec<usize> = (0..tokens.len()).filter(|index| is_keyword(tokens, *index)).collect();
    (0..keywords.len()).map(move |nth| {
        let (index, end) = (keywords[nth], keywords.get(nth + 1).copied().unwrap_or(tokens.len()));
        Declaration {
            modifiers: Modifiers::before(&tokens[..index]),
            keyword: tokens[index],
            rest: &tokens[index + 1..end],
        }
    })
}

fn is_keyword(tokens: &[Token<'_>], index: usize) -> bool {
    let previous = index.checked_sub(1).map(|index| &tokens[index]);
    let names_something = previous.is_some_and(|previous| {
        matches!(previous.kind, TokenKind::Symbol(b'.' | b':'))
            || previous.kind == TokenKind::Word && matches!(previous.text, "import" | "func" | "var" | "let")
    });
    let is_modifier = || {
        tokens
            .get(index + 1)
            .is_some_and(|next| matches!(next.text, "func" | "var" | "let") || is_modifier(next))
    };
    tokens[index].kind == TokenKind::Word
        && !names_something
        && match tokens[index].text {
            "class" => !is_modifier(),
            "extension" | "struct" | "enum" | "actor" | "protocol" | "func" | "init" | "var" | "let"
            | "subscript" | "typealias" | "deinit" => true,
            _ => false,
        }
}

fn is_modifier(token: &Token<'_>) -> bool {
    const MODIFIERS: [&str; 17] = [
        "public",
        "open",
        "internal",
        "package",
        "private",
        "fileprivate",
        "static",
        "class",
        "final",
        "dynamic",
        "override",
        "convenience",
        "required",
        "lazy",
        "weak",
        "unowned",
        "nonisolated",
    ];
    token.kind == TokenKind::Word && MODIFIERS.contains(&token.text)
}

impl<'t> Modifiers<'t> {
    /// Reads the modifiers backwards from the end of `tokens`, where a keyword follows.
    pub fn before(mut tokens: &[Token<'t>]) -> Self {
        let mut modifiers = Self::default();
        loop {
            let (word, argument);
            (tokens, word, argument) = match tokens {
                [rest @ .., word, group] if group.kind == TokenKind::Group(b'(') => {
                    (rest, word, Some(group.text.trim()))
                }
                [rest @ .., word] => (rest, word, None),
                [] => return modifiers,
            };
            if word.kind != TokenKind::Attribute && !is_modifier(word) {
                return modifiers;
            }
            match word.text {
                "objc" => (modifiers.is_objc, modifiers.objc_name) = (true, argument),
                "IBAction" | "IBSegueAction" | "IBOutlet" | "IBInspectable" | "GKInspectable" => {
                    modifiers.is_objc = true
                }
                "nonobjc" | "NSManaged" => modifiers.has_no_method = true,
                "implementation" | "_objcImplementation" => modifiers.is_implementation = true,
                "static" | "class" => modifiers.is_static = true,
                "override" => modifiers.is_override = true,
                "private" | "fileprivate" if argument.is_some() => modifiers.has_private_setter = true,
                "private" | "fileprivate" => modifiers.is_private = true,
                _ => {}
            }
        }
    }
}
