//! What the compiler emits for each file: `_class_t`, `_category_t` and initializers.

use std::sync::Arc;

use index_vec::IndexVec;

use super::body::Body;
use super::{InputId, Name, Problem, SelectorUse, UnitId};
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

/// A `_class_t` and its metaclass.
#[derive(Clone, Debug)]
pub struct Class {
    /// The runtime name: `objc_runtime_name` applied, Swift names mangled.
    pub name: Name,
    /// The name in the source, where it differs from the runtime name.
    pub source_name: Option<Name>,
    /// The superclass's name. It is `None` for a root class, and where no `@interface` was found.
    pub superclass: Option<Name>,
    pub place: Place,
    pub members: Members,
    pub ivars: Vec<Variable>,
    pub swift: Option<SwiftClass>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SwiftClass {
    /// Whether the runtime must call Swift to finish the class. Only a binary tells.
    pub has_metadata_initializer: bool,
}

/// A `_category_t`.
#[derive(Clone, Debug)]
pub struct Category {
    pub class: Name,
    pub name: Name,
    pub place: Place,
    pub members: Members,
}

/// What classes and categories both hold.
#[derive(Clone, Debug, Default)]
pub struct Members {
    /// Both method lists, in lookup order. A list that a linker folded can hold a selector twice.
    pub methods: Vec<Method>,
    /// Direct methods are called without the runtime and are in no method list, so they never shadow.
    pub direct_methods: Vec<Method>,
    pub protocols: Vec<Name>,
    pub properties: Vec<Property>,
    /// Why the class or category is in `__objc_nlclslist` or `__objc_nlcatlist`; `None` if it is lazy.
    pub nonlazy: Option<NonLazy>,
}

impl Members {
    /// The `+load` that the runtime will find.
    pub fn load(&self) -> Option<&Method> {
        self.methods.iter().find(|method| method.is_load())
    }

    /// Sets `nonlazy` as clang's `ImplementationIsNonLazy` does, once the methods are listed. `has_attribute` says
    /// whether `objc_nonlazy_class` applies.
    pub fn decide_laziness(&mut self, has_attribute: bool) {
        self.nonlazy = if self.load().is_some() {
            Some(NonLazy::Load)
        } else if self.direct_methods.iter().any(Method::is_load) {
            Some(NonLazy::DirectLoad)
        } else {
            has_attribute.then_some(NonLazy::Attribute)
        };
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NonLazy {
    Load,
    /// A direct `+load`, which the runtime never calls.
    DirectLoad,
    /// `objc_nonlazy_class`; in a binary, any entry without a `+load`.
    Attribute,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Side {
    Class,
    Instance,
}

impl Side {
    pub fn sign(self) -> char {
        match self {
            Self::Class => '+',
            Self::Instance => '-',
        }
    }
}

#[derive(Clone, Debug)]
pub struct Method {
    pub side: Side,
    pub selector: Name,
    /// The `+` or `-`, the use of the macro that makes it, or the property of an accessor.
    pub place: Place,
    pub is_synthesized: bool,
    /// Whether the method is declared by a protocol that its category adopts.
    pub is_from_protocol: bool,
    /// Whether it is a class method whose text has `[super load]`.
    pub mentions_super_load: bool,
    pub types: Types,
    /// The category that the method came from, where a linker folded it: see also [`Self::UNNAMED_CATEGORY`].
    pub folded_from: Option<Name>,
    pub body: Option<BodyId>,
}

impl Method {
    /// The category name that a folded duplicate gets when its symbol was stripped.
    pub const UNNAMED_CATEGORY: &str = "?";

    pub fn new(side: Side, selector: Name, place: Place) -> Self {
        Self {
            side,
            selector,
            place,
            is_synthesized: false,
            is_from_protocol: false,
            mentions_super_load: false,
            types: Types::Unknown,
            folded_from: None,
            body: None,
        }
    }

    pub fn is_folded_from(&self, category: &str) -> bool {
        self.folded_from.as_deref() == Some(category)
    }

    pub fn is_load(&self) -> bool {
        self.side == Side::Class && self.selector == "load"
    }

    pub fn is_initialize(&self) -> bool {
        self.side == Side::Class && self.selector == "initialize"
    }
}

/// A method's return and parameter types. Only two of the same kind can be compared.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Types {
    /// The types as the source spells them, without qualifiers that leave the call unchanged: `(NSString *)(int)`.
    Spelled(Name),
    /// The runtime's type string: `@20@0:8i16`.
    Encoded(Name),
    Unknown,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Property {
    pub name: Name,
    pub side: Side,
    /// The class or typedef that its type names, without `*`.
    pub type_name: Option<Name>,
    pub getter: Name,
    /// The setter's selector, or `None` if the property is read-only.
    pub setter: Option<Name>,
    pub place: Place,
}

impl Property {
    /// `setName:` for `name`.
    pub fn default_setter(name: &str) -> Name {
        let mut letters = name.chars();
        let mut room = [0; 4];
        let first = letters.next().map_or("", |first| first.to_ascii_uppercase().encode_utf8(&mut room));
        Name::joined(&["set", first, letters.as_str(), ":"])
    }

    /// The getter, then any setter.
    pub fn accessors(&self) -> impl Iterator<Item = &Name> {
        std::iter::once(&self.getter).chain(&self.setter)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Variable {
    pub name: Name,
    /// The class or typedef that its type names, without `*`.
    pub type_name: Option<Name>,
}

/// An entry of `__mod_init_func`.
#[derive(Clone, Debug)]
pub struct Initializer {
    /// The function, or the variable that is initialized.
    pub name: Name,
    pub kind: InitializerKind,
    /// Whether the compiler may work out the value, and so emit no initializer.
    pub may: bool,
    pub place: Place,
    pub body: Option<BodyId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum InitializerKind {
    Constructor,
    CxxGlobal,
}

#[derive(Clone, Debug)]
pub struct Function {
    /// `f`, `Widget::draw`, or `Widget` for a C++ constructor.
    pub name: Name,
    /// The innermost C++ namespace around the definition.
    pub namespace: Option<Name>,
    pub is_static: bool,
    pub place: Place,
    pub body: Option<BodyId>,
}

/// A variable that a unit defines at file scope.
#[derive(Clone, Debug)]
pub struct Global {
    pub variable: Variable,
    pub is_static: bool,
    /// Whether a C++ initializer gives it its value, so that it is all zeros until then.
    pub is_constructed_at_launch: bool,
    pub place: Place,
    /// A body that returns its initial value, where it has one other than zero.
    pub initial: Option<BodyId>,
}

/// A function or a variable that a unit defines.
#[derive(Clone, Copy)]
pub enum Symbol<'a> {
    Function(&'a Function),
    Global(&'a Global),
}

impl<'a> Symbol<'a> {
    pub fn all_in(unit: &'a Unit) -> impl Iterator<Item = Self> {
        unit.functions.iter().map(Self::Function).chain(unit.globals.iter().map(Self::Global))
    }

    pub fn name(self) -> &'a str {
        match self {
            Self::Function(function) => &function.name,
            Self::Global(global) => &global.variable.name,
        }
    }

    pub fn is_static(self) -> bool {
        match self {
            Self::Function(function) => function.is_static,
            Self::Global(global) => global.is_static,
        }
    }
}

/// Names a body within its unit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct BodyId(pub u32);

/// The code of the units. Launch code is a small part of any program, so it is read on demand.
pub trait Code: Sync {
    /// A body of the unit, or `None` where it cannot be read.
    fn body(&self, unit: UnitId, body: BodyId) -> Option<&Body>;

    /// A function or variable of a binary that one of its bodies names. Only exported ones are listed in its unit.
    fn private_symbol(&self, _unit: UnitId, _name: &str) -> Option<Symbol<'_>> {
        None
    }

    /// The overloads of an inline function that one of the unit's headers or C++ classes defines.
    fn inline_functions(&self, unit: UnitId, name: &str) -> &[Body];

    /// Whether the unit sees the function or selector declared with a block that cannot escape.
    fn declares_noescape(&self, unit: &Unit, name: &str) -> bool;

    /// For each of the units, the places where it uses any of the selectors.
    fn selector_uses(&self, units: &[&Unit], selectors: &[&str]) -> Vec<Vec<SelectorUse>>;

    /// Whether a pragma has the compiler ignore a warning, such as `-Wdeprecated`, at a place.
    fn is_warning_silenced(&self, place: Place, warning: &str) -> bool;

    /// For each of the units, whether its references may hold any of `names`. It costs far less than listing them.
    fn may_refer_to(&self, units: &[(UnitId, &Unit)], names: &[&str]) -> Vec<bool>;

    /// The classes and symbols that the unit's code needs from others, or more. Class names and C names are
    /// given as in source, without `_OBJC_CLASS_$_` or `_`. `None` where they cannot be seen.
    fn references(&self, unit: UnitId) -> Option<Vec<Name>>;
}
