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
}

#[derive(Debug, PartialEq, Eq, Hash)]
pub enum Statement {
    Expr(Expr),
    Declare {
        variable: Variable,
        is_static: bool,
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
    /// Runs once: braces, `do`, `@try`, `@finally`, `@synchronized`, `@autoreleasepool`.
    Scope(Vec<Statement>),
    /// Runs any number of times, perhaps never: a loop or a `switch`.
    Maybe(Vec<Statement>),
    Return(Option<Expr>),
    /// `break`, `continue` or `goto`.
    Jump,
    /// Runs only when something has failed: `@catch`, or `@throw` and its operand.
    Failure(Vec<Statement>),
}

#[derive(Debug, PartialEq, Eq, Hash)]
pub enum Expr {
    /// A variable, class, function or constant; also `self`, `super`, `_cmd`, `nil`, `YES` and `NO`.
    Name(Name, Place),
    Integer(i64),
    /// A C string or an `NSString` literal.
    String(Name),
    Selector(Name),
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
}

impl Body {
    /// Calls `visit` on every expression, those in nested blocks included.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Expr)) {
        walk_statements(&self.statements, visit);
    }
}

fn walk_statements<'a>(statements: &'a [Statement], visit: &mut impl FnMut(&'a Expr)) {
    for statement in statements {
        match statement {
            Statement::Expr(expr)
            | Statement::Return(Some(expr))
            | Statement::Declare { value: Some(expr), .. } => {
                expr.walk(visit);
            }
            Statement::If { condition, then, otherwise } => {
                condition.walk(visit);
                walk_statements(then, visit);
                walk_statements(otherwise, visit);
            }
            Statement::ForEach { collection, body, .. } => {
                collection.walk(visit);
                walk_statements(body, visit);
            }
            Statement::Scope(inner) | Statement::Maybe(inner) | Statement::Failure(inner) => {
                walk_statements(inner, visit);
            }
            Statement::Return(None) | Statement::Declare { value: None, .. } | Statement::Jump => {}
        }
    }
}

impl Expr {
    /// Calls `visit` on this expression and on everything inside it.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Expr)) {
        visit(self);
        match self {
            Self::Name(..) | Self::Integer(_) | Self::String(_) | Self::Selector(_) => {}
            Self::Array(items) | Self::Other(items) => items.iter().for_each(|item| item.walk(visit)),
            Self::Send { receiver: first, arguments, .. } | Self::Call { callee: first, arguments, .. } => {
                first.walk(visit);
                arguments.iter().for_each(|argument| argument.walk(visit));
            }
            Self::Dot { base: inner, .. }
            | Self::Arrow { base: inner, .. }
            | Self::Not(inner)
            | Self::AddressOf(inner)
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
