//! The syntax tree of a Ruby file. Nodes refer to each other by index, so no depth can overflow a drop.

use std::ops::Range;

index_vec::define_index_type! { pub struct NodeId = u32; }

pub type Nodes = index_vec::IndexVec<NodeId, Node>;
/// A stretch of the file, in bytes.
pub type Span = Range<usize>;

#[derive(Clone, Debug)]
pub enum Node {
    Nil,
    Flag(bool),
    Number(i64),
    /// A symbol, or a piece of a string without interpolation.
    Text(String),
    /// A string, as the parts that are joined.
    Template(Vec<NodeId>),
    /// A shell command in backticks.
    Command(NodeId),
    Regex(NodeId),
    List(Vec<NodeId>),
    /// An entry without a key is a `**splat`.
    Table(Vec<(Option<NodeId>, NodeId)>),
    Splat(NodeId),
    Range {
        first: NodeId,
        last: NodeId,
        is_exclusive: bool,
    },
    This,
    /// A name that the file has assigned to earlier.
    Local(String),
    /// A `$global`, `@field` or `Constant`. Namespaces are dropped: `Pod::Spec` is `Spec`.
    Global(String),
    Call(Call),
    Yield(Vec<NodeId>),
    /// `operator` is `+` for `+=`.
    Assign {
        target: NodeId,
        operator: Option<String>,
        value: NodeId,
    },
    And(NodeId, NodeId),
    Or(NodeId, NodeId),
    Not(NodeId),
    Defined(NodeId),
    /// Also stands for `unless`, `case` and `? :`.
    If {
        condition: NodeId,
        then: NodeId,
        otherwise: NodeId,
        span: Span,
    },
    While {
        condition: NodeId,
        body: NodeId,
    },
    Sequence(Vec<NodeId>),
    Rescue {
        body: NodeId,
        handler: NodeId,
    },
    /// A method's definition. `owner` is `self` in `def self.name`.
    Define {
        owner: Option<NodeId>,
        name: String,
        function: NodeId,
    },
    /// A `class` or `module`.
    Namespace {
        name: String,
        body: NodeId,
    },
    /// The code of a method, block or lambda.
    Function {
        parameters: Vec<Parameter>,
        body: NodeId,
    },
    Jump(Jump, NodeId),
    /// Valid Ruby that is never evaluated, such as `super` or `alias`.
    Opaque,
}

/// A method call. Operators and indexing are calls too.
#[derive(Clone, Debug)]
pub struct Call {
    pub receiver: Option<NodeId>,
    pub name: String,
    pub arguments: Vec<NodeId>,
    /// A function, or the value after `&`.
    pub block: Option<NodeId>,
    /// Whether it is written with `&.`.
    pub skips_nil: bool,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Jump {
    Return,
    Next,
    Break,
}

#[derive(Clone, Debug)]
pub struct Parameter {
    pub name: String,
    pub kind: ParameterKind,
    pub default: Option<NodeId>,
}

#[derive(Clone, Debug)]
pub enum ParameterKind {
    Positional,
    /// `*rest`.
    Rest,
    /// `name:`.
    Keyword,
    /// `**options`.
    OtherKeywords,
    /// `&block`.
    Block,
    /// `(key, value)`.
    Unpacked(Vec<Parameter>),
}
