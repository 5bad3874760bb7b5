//! Turns Clang's statements and expressions into a [`Body`].
//!
//! Every function here gives `None` where the AST lacks something, so a body is whole or absent.

mod expressions;
mod statements;

use clang_sys::*;

use super::context::{ParseContext, type_name, variable};
use super::wrapper::Cursor;
use crate::frontend::syntax::MAX_SYNTAX_DEPTH;
use crate::model::Name;
use crate::model::body::{Body, Statement};

/// The body of a method or a function.
pub fn of_function<'p>(function: Cursor<'p>, context: &ParseContext<'p>) -> Option<Body> {
    let mut translator = Translator::new(function, context)?;
    let body = translator.function(function)?;
    translator.finish(Body { return_type: type_name(&function.result_spelling()), ..body })
}

/// A body that returns a variable's initial value.
pub fn of_initializer<'p>(declaration: Cursor<'p>, context: &ParseContext<'p>) -> Option<Body> {
    let mut translator = Translator::new(declaration, context)?;
    let value = translator.expr(declaration.initializer()?)?;
    translator.finish(Body { statements: vec![Statement::Return(Some(value))], ..Body::default() })
}

struct Translator<'a, 'p> {
    context: &'a ParseContext<'p>,
    declaration: Cursor<'p>,
    /// The `@selector`s still to come. libclang gives their names only in the printed declaration.
    selectors: Option<std::vec::IntoIter<Name>>,
    depth: usize,
}

impl<'a, 'p> Translator<'a, 'p> {
    fn new(declaration: Cursor<'p>, context: &'a ParseContext<'p>) -> Option<Self> {
        (!context.has_errors(declaration)).then_some(Self { context, declaration, selectors: None, depth: 0 })
    }

    /// Rejects the body if a selector is left over, since the others may then have gone to the wrong places.
    fn finish(self, body: Body) -> Option<Body> {
        self.selectors.is_none_or(|left| left.len() == 0).then_some(body)
    }

    fn nested<T>(&mut self, translate: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        self.depth += 1;
        let result = if self.depth > MAX_SYNTAX_DEPTH { None } else { translate(self) };
        self.depth -= 1;
        result
    }

    /// Translates a function, a block or a lambda. A C++ constructor's member initializers run before its braces.
    fn function(&mut self, function: Cursor<'p>) -> Option<Body> {
        let parameters = function.children_of(CXCursor_ParmDecl).map(variable).collect();
        let mut statements = Vec::new();
        for part in code(function) {
            if part.is_statement() || function.kind() == CXCursor_Constructor {
                statements.extend(self.branch(part)?);
            }
        }
        Some(Body { parameters, statements, ..Body::default() })
    }
}

/// The children that are statements or expressions.
fn code(cursor: Cursor<'_>) -> Vec<Cursor<'_>> {
    cursor.children().into_iter().filter(|child| child.is_expression() || child.is_statement()).collect()
}
