//! Function bodies, reduced to what decides which code runs and with which class or selector.

use std::sync::Arc;

use super::{Name, Variable};
use crate::source::Place;

#[derive(Debug, Default, PartialEq, Eq, Hash)]
pub struct Body {
    /// The parameters, without `self` and `_cmd`.
    pub parameters: Vec<Variable>,
    /// The class or typedef that the return type names: `NSString`, `instancetype`.
    pub return_type: Option<Name>,
    pub statements: Vec<Statement>,
    /// A hash that is equal for bodies that differ only in layout, comments and parameter names. It is 0
    /// if unknown.
    pub digest: u64,
    /// Whether it is a lambda that captures variables by reference.
    pub shares_variables: bool,
}

#[derive(Debug, PartialEq, Eq, Hash)]
pub enum Statement {
    Expr(Expr),
    Declare {
        variable: Variable,
        storage: Storage,
        value: Option<Expr>,
    },
    If {
        condition: Expr,
        then: Vec<Statement>,
        otherwise: Vec<Statement>,
    },
    /// `for (variable in collection)`.
    ForEach {
        variable: Variable,
        collection: Expr,
        body: Vec<Statement>,
    },
    /// `while`, `for` or `do`. What a `for` declares stands before it.
    Loop {
        condition: Option<Expr>,
        step: Option<Expr>,
        body: Vec<Statement>,
        /// False for `do`.
        tests_first: bool,
    },
    Switch {
        value: Expr,
        body: Vec<Statement>,
    },
    /// A `case` of the enclosing `switch`, or without a value its `default`.
    Case(Option<Expr>),
    /// `@try` or `try`, with the body of each `@catch`.
    Try {
        body: Vec<Statement>,
        handlers: Vec<Vec<Statement>>,
        finally: Vec<Statement>,
    },
    /// Braces, `@synchronized` or `@autoreleasepool`.
    Scope(Vec<Statement>),
    Label(Name),
    Goto(Name),
    /// A computed `goto`, which can lead to any label.
    GotoAny,
    Break,
    Continue,
    Return(Option<Expr>),
    /// `@throw`, or anything else that ends a path in failure.
    Throw(Option<Expr>),
}

/// Where a variable that a body declares is kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Storage {
    Automatic,
    Static,
    /// `__block`: blocks share the variable instead of copying it.
    Shared,
}

#[derive(Debug, PartialEq, Eq, Hash)]
pub enum Expr {
    /// A variable, class, function or constant; also `self`, `super`, `_cmd`, `nil`, `YES` and `NO`.
    Name(Name, Place),
    Integer(i64),
    /// A C string or an `NSString` literal.
    String(Name),
    Selector(Name),
    /// The class with this runtime name, where machine code refers to it. A source has only its name.
    Class(Name),
    /// `@[…]` or `{…}`.
    Array(Vec<Expr>),
    Send {
        receiver: Box<Expr>,
        selector: Name,
        arguments: Vec<Expr>,
        place: Place,
    },
    Call {
        callee: Box<Expr>,
        arguments: Vec<Expr>,
        place: Place,
    },
    /// `base.name`, a property or a struct field.
    Dot {
        base: Box<Expr>,
        name: Name,
        place: Place,
    },
    /// `base->name`.
    Arrow {
        base: Box<Expr>,
        name: Name,
    },
    /// `base[index]`.
    Index {
        base: Box<Expr>,
        index: Box<Expr>,
    },
    /// `=`; `+=` and `++` are an assignment whose value is [`Expr::Other`] and that `also_reads`.
    Assign {
        target: Box<Expr>,
        value: Box<Expr>,
        also_reads: bool,
    },
    Not(Box<Expr>),
    AddressOf(Box<Expr>),
    /// `*pointer`.
    Deref(Box<Expr>),
    Binary {
        operator: Operator,
        left: Box<Expr>,
        right: Box<Expr>,
    },
    /// `condition ? then : otherwise`. In `a ?: b`, `then` is absent.
    Conditional {
        condition: Box<Expr>,
        then: Option<Box<Expr>>,
        otherwise: Box<Expr>,
    },
    /// `(Name *)value`.
    Cast {
        type_name: Name,
        value: Box<Expr>,
    },
    /// A block or a lambda.
    Block(Arc<Body>),
    /// `({ … })`, whose value is that of its last statement.
    Statements(Vec<Statement>),
    /// Anything else. Its operands run in order, and its value is unknown.
    Other(Vec<Expr>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operator {
    Equal,
    NotEqual,
    And,
    Or,
    /// `&`.
    BitAnd,
}

impl Body {
    /// Calls `visit` on every expression, those in nested blocks included.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Expr)) {
        walk_statements(&self.statements, visit);
    }
}

fn walk_statements<'a>(statements: &'a [Statement], visit: &mut impl FnMut(&'a Expr)) {
    for statement in statements {
        statement.exprs().for_each(|expr| expr.walk(visit));
        statement.lists().for_each(|inner| walk_statements(inner, visit));
    }
}

impl Statement {
    /// The statement's own expressions, without those of the statements inside it.
    pub fn exprs(&self) -> impl Iterator<Item = &Expr> {
        let (first, second) = match self {
            Self::Expr(expr)
            | Self::If { condition: expr, .. }
            | Self::ForEach { collection: expr, .. }
            | Self::Switch { value: expr, .. } => (Some(expr), None),
            Self::Declare { value, .. } | Self::Case(value) | Self::Return(value) | Self::Throw(value) => {
                (value.as_ref(), None)
            }
            Self::Loop { condition, step, .. } => (condition.as_ref(), step.as_ref()),
            _ => (None, None),
        };
        first.into_iter().chain(second)
    }

    /// The lists of statements directly inside the statement.
    pub fn lists(&self) -> impl Iterator<Item = &[Statement]> {
        let (first, middle, last) = match self {
            Self::If { then, otherwise, .. } => (Some(then), &[][..], Some(otherwise)),
            Self::Try { body, handlers, finally } => (Some(body), &handlers[..], Some(finally)),
            Self::ForEach { body, .. }
            | Self::Loop { body, .. }
            | Self::Switch { body, .. }
            | Self::Scope(body) => (Some(body), &[][..], None),
            _ => (None, &[][..], None),
        };
        first.into_iter().chain(middle).chain(last).map(Vec::as_slice)
    }

    /// What the declaration of a C++ reference to a variable amounts to: either name can change the other's value.
    pub fn alias(reference: &Variable, value: Option<&Expr>) -> Option<Self> {
        let Expr::Name(referent, place) = value? else { return None };
        let address = |name: &Name| Expr::AddressOf(Box::new(Expr::Name(name.clone(), *place)));
        Some(Self::Expr(Expr::Other(vec![address(&reference.name), address(referent)])))
    }
}

impl Expr {
    /// Calls `visit` on this expression and on everything inside it.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Expr)) {
        visit(self);
        match self {
            Self::Name(..) | Self::Integer(_) | Self::String(_) | Self::Selector(_) | Self::Class(_) => {}
            Self::Array(items) | Self::Other(items) => items.iter().for_each(|item| item.walk(visit)),
            Self::Send { receiver: first, arguments, .. } | Self::Call { callee: first, arguments, .. } => {
                first.walk(visit);
                arguments.iter().for_each(|argument| argument.walk(visit));
            }
            Self::Dot { base: inner, .. }
            | Self::Arrow { base: inner, .. }
            | Self::Not(inner)
            | Self::AddressOf(inner)
            | Self::Deref(inner)
            | Self::Cast { value: inner, .. } => inner.walk(visit),
            Self::Index { base: left, index: right }
            | Self::Assign { target: left, value: right, .. }
            | Self::Binary { left, right, .. } => {
                left.walk(visit);
                right.walk(visit);
            }
            Self::Conditional { condition, then, otherwise } => {
                condition.walk(visit);
                then.iter().for_each(|then| then.walk(visit));
                otherwise.walk(visit);
            }
            Self::Block(body) => body.walk(visit),
            Self::Statements(statements) => walk_statements(statements, visit),
        }
    }
}
