//! The syntax tree of a manifest. Runs of operators and suffixes are flat, so its depth is that of the brackets.

use index_vec::IndexVec;

index_vec::define_index_type! { pub struct FunctionId = u32; }

pub struct Script<'t> {
    pub statements: Vec<Statement<'t>>,
    /// Every function, closure, property and enum case, wherever it is declared.
    pub functions: IndexVec<FunctionId, Function<'t>>,
}

#[derive(Default)]
pub struct Function<'t> {
    pub name: &'t str,
    pub kind: FunctionKind,
    /// The type that it is a member of, such as `Target.Dependency`, or else empty.
    pub owner: String,
    pub is_static: bool,
    /// Whether it is declared inside a block, and so sees that block's variables.
    pub captures: bool,
    pub parameters: Vec<Parameter<'t>>,
    pub result_type: String,
    pub body: Vec<Statement<'t>>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum FunctionKind {
    #[default]
    Callable,
    /// A member variable or a computed one, whose body is evaluated wherever it is named.
    Property,
    /// An enum's case, whose body gives its raw value.
    Case,
}

#[derive(Default)]
pub struct Parameter<'t> {
    pub label: &'t str,
    pub name: &'t str,
    pub type_name: String,
    pub default: Option<Expression<'t>>,
    pub is_variadic: bool,
}

pub enum Statement<'t> {
    Expression(Expression<'t>),
    /// `let` or `var`. Several names take a tuple apart.
    Variable {
        names: Vec<&'t str>,
        type_name: String,
        value: Expression<'t>,
    },
    Assign {
        place: Expression<'t>,
        value: Expression<'t>,
    },
    /// `+=`.
    Add {
        place: Expression<'t>,
        value: Expression<'t>,
    },
    /// The arms of `if` and `else`. The last may have no condition.
    If(Vec<Arm<'t>>),
    /// The body runs if the conditions fail.
    Guard(Arm<'t>),
    Switch {
        subject: Expression<'t>,
        cases: Vec<Case<'t>>,
    },
    For {
        names: Vec<&'t str>,
        sequence: Expression<'t>,
        arm: Arm<'t>,
    },
    Return(Expression<'t>),
    Break,
    Continue,
}

pub struct Arm<'t> {
    pub conditions: Vec<Condition<'t>>,
    pub body: Vec<Statement<'t>>,
}

pub struct Condition<'t> {
    /// The name in `if let name = value`.
    pub binding: Option<&'t str>,
    pub value: Expression<'t>,
}

pub struct Case<'t> {
    /// Empty for `default`.
    pub patterns: Vec<Expression<'t>>,
    pub body: Vec<Statement<'t>>,
}

pub enum Expression<'t> {
    /// Syntax that is not understood.
    Unknown,
    Number(i64),
    Text(String),
    Interpolated(Vec<Expression<'t>>),
    Name(&'t str),
    /// `#filePath`.
    ManifestPath,
    /// The type that `.member` leaves out.
    ImpliedType,
    List(Vec<Expression<'t>>),
    Dictionary(Vec<(Expression<'t>, Expression<'t>)>),
    Tuple(Vec<Argument<'t>>),
    Closure(FunctionId),
    Not(Box<Expression<'t>>),
    /// `&variable`.
    Inout(Box<Expression<'t>>),
    Chain(Box<Expression<'t>>, Vec<Suffix<'t>>),
    /// Operands joined by operators of one precedence.
    Operations(Box<Expression<'t>>, Vec<(&'t str, Expression<'t>)>),
    /// `condition ? first : second`.
    Choice(Box<[Expression<'t>; 3]>),
}

pub enum Suffix<'t> {
    Member(&'t str),
    Method(&'t str, Vec<Argument<'t>>),
    Call(Vec<Argument<'t>>),
    Subscript(Expression<'t>),
}

pub struct Argument<'t> {
    /// Empty where there is none.
    pub label: &'t str,
    pub value: Expression<'t>,
}

impl Argument<'_> {
    pub fn is_trailing_closure(&self) -> bool {
        self.label.is_empty() && matches!(self.value, Expression::Closure(_))
    }
}
