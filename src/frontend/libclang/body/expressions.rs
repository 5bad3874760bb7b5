//! Clang's expressions.

use std::sync::{Arc, LazyLock};

use clang_sys::*;
use regex::Regex;

use super::{Translator, code};
use crate::frontend::libclang::context::{function_name, type_name};
use crate::frontend::libclang::wrapper::Cursor;
use crate::frontend::syntax::declarator::is_builtin_type;
use crate::frontend::syntax::literal;
use crate::model::Name;
use crate::model::body::{Body, Expr, Operator, Statement};

/// Constants that the analysis knows by name.
const NAMED_CONSTANTS: [&str; 9] =
    ["nil", "Nil", "NULL", "YES", "NO", "true", "false", "DISPATCH_TIME_NOW", "DISPATCH_TIME_FOREVER"];

impl<'p> Translator<'_, 'p> {
    pub(super) fn exprs(&mut self, cursors: &[Cursor<'p>]) -> Option<Vec<Expr>> {
        cursors.iter().map(|cursor| self.expr(*cursor)).collect()
    }

    fn boxed(&mut self, cursor: Cursor<'p>) -> Option<Box<Expr>> {
        self.expr(cursor).map(Box::new)
    }

    pub(super) fn expr(&mut self, cursor: Cursor<'p>) -> Option<Expr> {
        self.nested(|translator| translator.expr_within_limit(cursor))
    }

    fn expr_within_limit(&mut self, cursor: Cursor<'p>) -> Option<Expr> {
        let parts = code(cursor);
        if let Some(constant) = named_constant(cursor) {
            return Some(self.name(constant, cursor));
        }
        Some(match (cursor.kind(), &parts[..]) {
            (CXCursor_DeclRefExpr, _) => match function_name(cursor.referenced()).as_str() {
                // The SDK makes these two macros for inline functions.
                name @ ("_dispatch_once" | "_dispatch_once_f") => self.name(&name[1..], cursor),
                name => self.name(name, cursor),
            },
            (CXCursor_ObjCSelfExpr, _) => self.name("self", cursor),
            (CXCursor_CXXThisExpr, _) => self.name("this", cursor),
            (CXCursor_CXXNullPtrLiteralExpr | CXCursor_GNUNullExpr, _) => self.name("nil", cursor),
            (CXCursor_IntegerLiteral | CXCursor_CXXBoolLiteralExpr | CXCursor_ObjCBoolLiteralExpr, _) => {
                cursor.integer().map_or(Expr::Other(Vec::new()), Expr::Integer)
            }
            (CXCursor_StringLiteral | CXCursor_ObjCStringLiteral, _) => {
                Expr::String(literal::unquote(&cursor.name()).into())
            }
            (CXCursor_ObjCSelectorExpr, _) => self
                .selectors
                .get_or_insert_with(|| selectors(self.declaration))
                .next()
                .map(Expr::Selector)?,
            (CXCursor_ObjCMessageExpr, _) => self.send(cursor, &parts)?,
            (CXCursor_CallExpr, _) => self.call(cursor, &parts)?,
            (CXCursor_MemberRefExpr, _) => self.member(cursor, parts.first().copied())?,
            (CXCursor_ArraySubscriptExpr, [base, index]) => {
                Expr::Index { base: self.boxed(*base)?, index: self.boxed(*index)? }
            }
            (CXCursor_BinaryOperator, [left, right]) => self.binary(cursor, *left, *right)?,
            (CXCursor_CompoundAssignOperator, [target, value]) => self.update(*target, &[*value])?,
            (CXCursor_UnaryOperator, [operand]) => match cursor.unary_operator() {
                CXUnaryOperator_LNot => Expr::Not(self.boxed(*operand)?),
                CXUnaryOperator_AddrOf => Expr::AddressOf(self.boxed(*operand)?),
                CXUnaryOperator_Deref => Expr::Deref(self.boxed(*operand)?),
                CXUnaryOperator_PostInc..=CXUnaryOperator_PreDec => self.update(*operand, &[])?,
                CXUnaryOperator_Extension => self.expr(*operand)?,
                _ => Expr::Other(self.exprs(&parts)?),
            },
            (CXCursor_ConditionalOperator, [condition, then, otherwise]) => Expr::Conditional {
                condition: self.boxed(*condition)?,
                then: Some(self.boxed(*then)?),
                otherwise: self.boxed(*otherwise)?,
            },
            (CXCursor_CStyleCastExpr | CXCursor_ObjCBridgedCastExpr, [.., value]) => {
                let spelling = cursor.type_spelling();
                match type_name(&spelling).filter(|name| spelling.ends_with('*') && !is_builtin_type(name)) {
                    Some(type_name) => Expr::Cast { type_name, value: self.boxed(*value)? },
                    None => self.expr(*value)?,
                }
            }
            (
                CXCursor_ParenExpr | CXCursor_CXXStaticCastExpr..=CXCursor_CXXFunctionalCastExpr,
                [.., value],
            ) => self.expr(*value)?,
            (CXCursor_BlockExpr, _) => Expr::Block(Arc::new(self.function(*cursor.children().first()?)?)),
            (CXCursor_LambdaExpr, _) => {
                let mut captures = cursor.start().written_text().iter().take_while(|byte| **byte != b']');
                let shares_variables = captures.any(|byte| *byte == b'&');
                Expr::Block(Arc::new(Body { shares_variables, ..self.function(cursor)? }))
            }
            (CXCursor_StmtExpr, [braces]) => Expr::Statements(self.branch(*braces)?),
            (CXCursor_InitListExpr, _) => Expr::Array(self.exprs(&parts)?),
            (CXCursor_CXXThrowExpr, _) => Expr::Statements(vec![Statement::Throw(self.exprs(&parts)?.pop())]),
            // `sizeof` does not run its operand.
            (CXCursor_UnaryExpr, _) => Expr::Other(Vec::new()),
            (CXCursor_UnexposedExpr, _) => self.unexposed(cursor, &parts)?,
            _ => Expr::Other(self.exprs(&parts)?),
        })
    }

    /// Translates an expression that libclang has no kind for, telling it by its text and its parts.
    fn unexposed(&mut self, cursor: Cursor<'p>, parts: &[Cursor<'p>]) -> Option<Expr> {
        let is_own_start = parts.first().is_none_or(|first| first.start() != cursor.start());
        let spelling = cursor.type_spelling();
        Some(match parts {
            // Clang gives this type to an expression that it could not make sense of.
            _ if spelling == "<dependent type>" => return None,
            _ if is_own_start && spelling.starts_with("NSArray") => Expr::Array(self.exprs(parts)?),
            _ if is_own_start && cursor.start().token() == "@" => Expr::Other(self.exprs(parts)?),
            [converted] => self.expr(*converted)?,
            [base, index] if spelling == "<pseudo-object type>" => {
                Expr::Index { base: self.boxed(*base)?, index: self.boxed(*index)? }
            }
            [condition, again, _, otherwise] if condition.start() == again.start() => Expr::Conditional {
                condition: self.boxed(*condition)?,
                then: None,
                otherwise: self.boxed(*otherwise)?,
            },
            _ => Expr::Other(self.exprs(parts)?),
        })
    }

    fn name(&self, name: &str, cursor: Cursor<'p>) -> Expr {
        Expr::Name(name.into(), self.context.written_place(cursor.start()))
    }

    fn send(&mut self, cursor: Cursor<'p>, parts: &[Cursor<'p>]) -> Option<Expr> {
        // A selector that no header declares has no name in libclang.
        let selector = Some(cursor.name()).filter(|selector| !selector.is_empty())?;
        // The receiver `super` is not among the parts. Counting them is not enough to tell, because a
        // variadic method has more parts than colons.
        let has_receiver = parts.len() > selector.matches(':').count()
            && (cursor.is_dynamic_call() || parts[0].type_spelling() == cursor.receiver_spelling());
        let (receiver, arguments) = match cursor.children().first().copied() {
            Some(class) if matches!(class.kind(), CXCursor_ObjCClassRef | CXCursor_TypeRef) => {
                (self.name(&class.name(), class), parts)
            }
            Some(receiver) if has_receiver => (self.expr(receiver)?, &parts[1..]),
            _ => (self.name("super", cursor), parts),
        };
        let place = self.context.call_place(cursor);
        Some(Expr::Send { receiver: Box::new(receiver), selector, arguments: self.exprs(arguments)?, place })
    }

    fn call(&mut self, cursor: Cursor<'p>, parts: &[Cursor<'p>]) -> Option<Expr> {
        let (function, place) = (cursor.referenced(), self.context.call_place(cursor));
        let (callee, arguments) = match parts {
            [copied] if function.kind() == CXCursor_Constructor && function.is_defaulted() => {
                return self.expr(*copied);
            }
            _ if function.kind() == CXCursor_Constructor => (self.name(&function.name(), cursor), parts),
            [target, _, value] if function.name() == "operator=" => {
                return Some(Expr::Assign {
                    target: self.boxed(*target)?,
                    value: self.boxed(*value)?,
                    also_reads: false,
                });
            }
            [object, _, arguments @ ..] if function.name() == "operator()" => {
                (self.expr(*object)?, arguments)
            }
            _ if function.name().starts_with("operator") => return self.exprs(parts).map(Expr::Other),
            [_, value, _] if function.name() == "__builtin_expect" => return self.expr(*value),
            [callee, arguments @ ..] => (self.expr(*callee)?, arguments),
            [] => return Some(Expr::Other(Vec::new())),
        };
        Some(Expr::Call { callee: Box::new(callee), arguments: self.exprs(arguments)?, place })
    }

    /// Translates the use of a property, an ivar, a field or a C++ method.
    fn member(&mut self, cursor: Cursor<'p>, base: Option<Cursor<'p>>) -> Option<Expr> {
        let (name, place) = (cursor.location().token(), self.context.written_place(cursor.location()));
        let is_property = cursor.type_spelling() == "<pseudo-object type>";
        let base = match base {
            // An ivar or a field is named without `self->` or `this->`.
            _ if cursor.start() == cursor.location() => {
                return Some(Expr::Name(function_name(cursor.referenced()), place));
            }
            Some(base) if !is_property && base.is_pointer() => {
                return Some(Expr::Arrow { base: self.boxed(base)?, name });
            }
            Some(base) => self.expr(base)?,
            None if is_property => self.name(&cursor.start().token(), cursor),
            None => return None,
        };
        Some(Expr::Dot { base: Box::new(base), name, place })
    }

    fn binary(&mut self, cursor: Cursor<'p>, left: Cursor<'p>, right: Cursor<'p>) -> Option<Expr> {
        let (left, right) = (self.boxed(left)?, self.boxed(right)?);
        let operator = match cursor.binary_operator() {
            CXBinaryOperator_Assign => {
                return Some(Expr::Assign { target: left, value: right, also_reads: false });
            }
            CXBinaryOperator_EQ => Operator::Equal,
            CXBinaryOperator_NE => Operator::NotEqual,
            CXBinaryOperator_LAnd => Operator::And,
            CXBinaryOperator_LOr => Operator::Or,
            _ => return Some(Expr::Other(vec![*left, *right])),
        };
        Some(Expr::Binary { operator, left, right })
    }

    fn update(&mut self, target: Cursor<'p>, operands: &[Cursor<'p>]) -> Option<Expr> {
        let target = self.boxed(target)?;
        Some(Expr::Assign { target, value: Box::new(Expr::Other(self.exprs(operands)?)), also_reads: true })
    }
}

fn named_constant(cursor: Cursor<'_>) -> Option<&'static str> {
    let is_whole = matches!(
        cursor.kind(),
        CXCursor_ParenExpr
            | CXCursor_IntegerLiteral
            | CXCursor_ObjCBoolLiteralExpr
            | CXCursor_CXXBoolLiteralExpr
    );
    let text = is_whole.then(|| cursor.start().written_text())?;
    let word = text.split(|byte| !byte.is_ascii_alphanumeric() && *byte != b'_').next()?;
    NAMED_CONSTANTS.into_iter().find(|name| name.as_bytes() == word)
}

fn selectors(declaration: Cursor<'_>) -> std::vec::IntoIter<Name> {
    static LITERAL: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"@selector\(([^)]*)\)|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'"#)
            .expect("the pattern is valid")
    });
    let printed = declaration.printed(true);
    let names = LITERAL.captures_iter(&printed).filter_map(|found| Some(Name::new(found.get(1)?.as_str())));
    names.collect::<Vec<_>>().into_iter()
}
