//! Parses a body that the pass over the file scope has only located.

use std::ops::Range;

use super::method::method_parameters;
use crate::frontend::syntax::body::{self, Dialect};
use crate::frontend::syntax::declaration::signature;
use crate::frontend::syntax::declarator::parameters;
use crate::frontend::syntax::{Limit, Token, TokenBuffer, Tokens};
use crate::model::body::{Body, Expr, Statement};
use crate::model::{Name, Variable};

/// Where a body lies among the tokens of its scope.
#[derive(Clone, Debug)]
pub enum BodyTokens {
    Method {
        header: Range<usize>,
        body: Range<usize>,
    },
    Function {
        head: Range<usize>,
        body: Range<usize>,
    },
    /// A variable's initial value.
    Value(Range<usize>),
    /// `class variable(arguments)`.
    Construction {
        class: usize,
        arguments: Range<usize>,
    },
}

/// What a front end supplies so that the bodies of its file can be parsed.
pub trait BodyContext<'s> {
    fn dialect(&self) -> &dyn Dialect;

    /// The same tokens, with every unlexed group replaced by its own expanded tokens.
    fn open_groups(&self, tokens: &[Token<'s>]) -> Result<TokenBuffer<'s>, Limit>;

    /// Parses expressions that commas separate.
    fn expressions(&self, tokens: &[Token<'s>]) -> Result<Vec<Expr>, Limit> {
        body::expressions(&self.open_groups(tokens)?, self.dialect())
    }
}

impl BodyTokens {
    /// The index of the token at which a problem with the body is shown.
    pub fn start(&self) -> usize {
        match self {
            Self::Method { body, .. } | Self::Function { body, .. } | Self::Value(body) => body.start,
            Self::Construction { class, .. } => *class,
        }
    }

    pub fn parse<'s>(&self, tokens: &[Token<'s>], context: &dyn BodyContext<'s>) -> Result<Body, Limit> {
        let statement = match self {
            Self::Method { header, body } => {
                let (parameters, return_type) = method_parameters(tokens, header.start);
                return function(&tokens[body.clone()], parameters, return_type, context);
            }
            Self::Function { head, body } => {
                let (list, return_type) = signature(tokens, head.clone())
                    .map_or((0..0, None), |found| (found.parameters, found.return_type));
                let is_void = list.len() == 1 && tokens.text(list.start) == "void";
                let parameters = if is_void { Vec::new() } else { parameters(tokens, list) };
                return function(&tokens[body.clone()], parameters, return_type, context);
            }
            Self::Value(value) => {
                let mut parts = context.expressions(&tokens[value.clone()])?;
                Statement::Return(if parts.len() == 1 { parts.pop() } else { Some(Expr::Other(parts)) })
            }
            Self::Construction { class, arguments } => {
                let mut arguments = context.expressions(&tokens[arguments.clone()])?;
                if let [Expr::Array(braced)] = arguments.as_mut_slice() {
                    arguments = std::mem::take(braced);
                }
                let place = context.dialect().place(&tokens[*class]);
                let callee = Box::new(Expr::Name(tokens.text(*class).into(), place));
                Statement::Expr(Expr::Call { callee, arguments, place })
            }
        };
        Ok(Body { statements: vec![statement], ..Body::default() })
    }
}

fn function<'s>(
    braced: &[Token<'s>],
    parameters: Vec<Variable>,
    return_type: Option<Name>,
    context: &dyn BodyContext<'s>,
) -> Result<Body, Limit> {
    let tokens = context.open_groups(braced)?;
    let is_closed = tokens.len() > 1 && tokens.is(tokens.len() - 1, b'}');
    let statements = &tokens[1..tokens.len() - usize::from(is_closed)];
    body::function(statements, parameters, return_type, context.dialect())
}
