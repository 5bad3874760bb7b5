//! What the front ends found: a unit for each object file or linked image.

use std::sync::Arc;

use index_vec::IndexVec;
use rustc_hash::FxHashSet;

use super::{Category, Class, Function, Global, Initializer, InputId, Name, Problem, Side, UnitId};
use crate::source::{FileId, Place};

#[derive(Debug, Default)]
pub struct Facts {
    pub units: IndexVec<UnitId, Unit>,
    /// The units of each input of the plan. Inputs that compile to the same thing share units.
    pub units_of_input: IndexVec<InputId, Vec<UnitId>>,
    /// The comments that mention `loadlint:`, in file and source order.
    pub comments: Vec<Comment>,
    /// What the headers of `--sdk` declare, which extends the built-in table.
    pub sdk_classes: Vec<SdkClass>,
    pub problems: Vec<Problem>,
}

impl Facts {
    /// Whether nothing could be read of an input: its file has a problem, and it defines nothing.
    pub fn is_unread(&self, input: InputId, file: FileId) -> bool {
        let mut units = self.units_of_input[input].iter().map(|unit| &self.units[*unit]);
        units.all(|unit| unit.places().next().is_none())
            && self.problems.iter().any(|problem| problem.place.file == file && !problem.is_doubt)
    }
}

/// A system class with the methods of its `@interface` and its categories.
#[derive(Clone, Debug)]
pub struct SdkClass {
    pub name: Name,
    pub superclass: Option<Name>,
    pub methods: Vec<(Side, Name)>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Comment {
    /// Where `loadlint:` starts.
    pub place: Place,
    /// The text from `loadlint:` to the end of the line or the comment.
    pub text: String,
}

/// One object file, or one image that is already linked.
#[derive(Debug)]
pub struct Unit {
    pub file: FileId,
    pub linkage: Linkage,
    /// The classes, in the order of `__objc_classlist`.
    pub classes: Vec<Class>,
    /// The categories, in the order of `__objc_catlist`.
    pub categories: Vec<Category>,
    /// The constructors and C++ initializers, in the order in which they run.
    pub initializers: Vec<Initializer>,
    /// The C functions that the unit defines; of a binary, those that it exports.
    pub functions: Vec<Function>,
    pub globals: Vec<Global>,
    /// The classes whose `@interface` is in the unit's own file, so that no header offers them to others.
    pub private_classes: Vec<Name>,
    /// The headers that were read, in lists that units with the same prefix header share.
    pub includes: Vec<Arc<[FileId]>>,
    /// The selectors that a binary refers to. `None` for a unit whose text can be searched instead.
    pub selector_references: Option<Vec<Name>>,
    pub abilities: Abilities,
}

/// What a unit can tell. Later stages ask this, never which front end read it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Abilities {
    /// Whether its places have lines, so that two definitions at one place are the same text.
    pub has_lines: bool,
    /// Whether it lists every class and method that the compiler emits for it.
    pub has_all_metadata: bool,
    /// Whether its classes bear the names that the runtime sees. Otherwise a name lacks its module, and the
    /// compiler mangles it.
    pub has_runtime_names: bool,
    /// Whether it lists every symbol for which a linker may take it from an archive.
    pub has_symbols: bool,
}

impl Abilities {
    pub const SOURCE: Self =
        Self { has_lines: true, has_all_metadata: true, has_runtime_names: true, has_symbols: true };
    pub const BINARY: Self = Self { has_lines: false, ..Self::SOURCE };
    /// A source of which only the declarations are read, as a Swift file is.
    pub const DECLARATIONS: Self =
        Self { has_lines: true, has_all_metadata: false, has_runtime_names: false, has_symbols: false };
}

impl Unit {
    /// Every header that the unit reads.
    pub fn headers(&self) -> impl Iterator<Item = FileId> {
        self.includes.iter().flat_map(|list| list.iter().copied())
    }

    /// The headers that any of the units reads. A list that several share is gone through once.
    pub fn headers_of<'u>(units: impl IntoIterator<Item = &'u Self>) -> FxHashSet<FileId> {
        let mut seen = FxHashSet::default();
        let lists =
            units.into_iter().flat_map(|unit| &unit.includes).filter(|list| seen.insert(list.as_ptr()));
        lists.flat_map(|list| list.iter().copied()).collect()
    }

    pub fn new(file: FileId) -> Self {
        Self {
            file,
            linkage: Linkage::Object,
            classes: Vec::new(),
            categories: Vec::new(),
            initializers: Vec::new(),
            functions: Vec::new(),
            globals: Vec::new(),
            private_classes: Vec::new(),
            includes: Vec::new(),
            selector_references: None,
            abilities: Abilities::SOURCE,
        }
    }

    /// The superclasses of its classes, and the classes of its categories.
    pub fn extended_classes(&self) -> impl Iterator<Item = &Name> {
        let superclasses = self.classes.iter().filter_map(|class| class.superclass.as_ref());
        superclasses.chain(self.categories.iter().map(|category| &category.class))
    }

    /// Where its classes, categories, functions and initializers are defined.
    pub fn places(&self) -> impl Iterator<Item = Place> {
        let classes = self.classes.iter().map(|class| class.place);
        let categories = self.categories.iter().map(|category| category.place);
        let functions = self.functions.iter().map(|function| function.place);
        classes.chain(categories).chain(functions).chain(self.initializers.iter().map(|entry| entry.place))
    }
}

#[derive(Debug)]
pub enum Linkage {
    Object,
    /// The member of a prebuilt archive with this name.
    Member(Name),
    /// Of an input's linked images, the first is the one that is linked or launched; the others are
    /// loaded only if a load command names them.
    Linked(Box<LinkedImage>),
}

/// An image that a linker has already built. It is never merged or ordered again.
#[derive(Debug, Default)]
pub struct LinkedImage {
    pub name: Name,
    pub is_executable: bool,
    /// The last path components of its load commands, in order. They match other images' `name`.
    pub loads: Vec<Name>,
    /// `__objc_nlclslist`, as indices into the unit's classes.
    pub nonlazy_classes: Vec<usize>,
    /// `__objc_nlcatlist`, as indices into the unit's categories.
    pub nonlazy_categories: Vec<usize>,
}
