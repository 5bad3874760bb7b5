//! Turns Clang's statements and expressions into a [`Body`].
//!
//! Every function here gives `None` where the AST lacks something, so a body is whole or absent.

use std::sync::{Arc, LazyLock};

use clang_sys::*;
use regex::Regex;

use super::context::{ParseContext, function_name, type_name, variable};
use super::wrapper::Cursor;
use crate::frontend::syntax::declarator::is_builtin_type;
use crate::frontend::syntax::{MAX_SYNTAX_DEPTH, literal};
use crate::model::Name;
use crate::model::body::{Body, Expr, Operator, Statement, Storage};

/// Constants that the analysis knows by name.
const NAMED_CONSTANTS: [&str; 9] =
    ["nil", "Nil", "NULL", "YES", "NO", "true", "false", "DISPATCH_TIME_NOW", "DISPATCH_TIME_FOREVER"];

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

    /// Translates the statements in a pair of braces, or the single statement that stands in their place.
    fn branch(&mut self, branch: Cursor<'p>) -> Option<Vec<Statement>> {
        self.statements(&if branch.kind() == CXCursor_CompoundStmt { code(branch) } else { vec![branch] })
    }

    fn statements(&mut self, cursors: &[Cursor<'p>]) -> Option<Vec<Statement>> {
        let mut out = Vec::new();
        for cursor in cursors {
            self.nested(|translator| translator.statement(*cursor, &mut out))?;
        }
        Some(out)
    }

    fn statement(&mut self, cursor: Cursor<'p>, out: &mut Vec<Statement>) -> Option<()> {
        if cursor.is_expression() {
            out.push(Statement::Expr(self.expr(cursor)?));
            return Some(());
        }
        let parts = code(cursor);
        // In `if (T x = …)`, `while` and `switch`, the declaration comes before the condition.
        if cursor.kind() != CXCursor_CXXForRangeStmt {
            for declaration in cursor.children_of(CXCursor_VarDecl) {
                self.declare(declaration, out)?;
            }
        }
        let statement = match (cursor.kind(), &parts[..]) {
            (CXCursor_DeclStmt | CXCursor_NullStmt | CXCursor_AsmStmt, _) => return Some(()),
            (CXCursor_IfStmt, _) => {
                let condition = parts.iter().position(|part| part.is_expression())?;
                out.extend(self.statements(&parts[..condition])?);
                let (then, otherwise) = match parts[condition + 1..] {
                    [then] => (then, None),
                    [then, otherwise] => (then, Some(otherwise)),
                    _ => return None,
                };
                Statement::If {
                    condition: self.expr(parts[condition])?,
                    then: self.branch(then)?,
                    otherwise: otherwise.map_or(Some(Vec::new()), |otherwise| self.branch(otherwise))?,
                }
            }
            (CXCursor_WhileStmt, [.., condition, body]) => {
                // A variable that the condition declares is set again in each round.
                let declares = cursor.children_of(CXCursor_VarDecl).next().is_some();
                let condition = if declares { Expr::Other(Vec::new()) } else { self.expr(*condition)? };
                Statement::Loop {
                    condition: Some(condition),
                    step: None,
                    body: self.branch(*body)?,
                    tests_first: true,
                }
            }
            (CXCursor_ForStmt, [header @ .., body]) => self.counted_loop(header, *body)?,
            (CXCursor_DoStmt, [body, condition]) => {
                let body = self.branch(*body)?;
                Statement::Loop {
                    condition: Some(self.expr(*condition)?),
                    step: None,
                    body,
                    tests_first: false,
                }
            }
            (CXCursor_SwitchStmt, [start @ .., value, body]) => {
                out.extend(self.statements(start)?);
                Statement::Switch { value: self.expr(*value)?, body: self.branch(*body)? }
            }
            (CXCursor_ObjCForCollectionStmt | CXCursor_CXXForRangeStmt, [element @ .., collection, body]) => {
                let declared = element.first().unwrap_or(&cursor).children_of(CXCursor_VarDecl).next();
                Statement::ForEach {
                    variable: variable(declared.or(element.first().copied())?),
                    collection: self.expr(*collection)?,
                    body: self.branch(*body)?,
                }
            }
            (CXCursor_ObjCAtSynchronizedStmt, [lock, body]) => {
                out.push(Statement::Expr(self.expr(*lock)?));
                Statement::Scope(self.branch(*body)?)
            }
            (CXCursor_CompoundStmt, _) => Statement::Scope(self.statements(&parts)?),
            (CXCursor_ReturnStmt, []) => Statement::Return(None),
            (CXCursor_ReturnStmt, [value]) => Statement::Return(Some(self.expr(*value)?)),
            (CXCursor_BreakStmt, _) => Statement::Break,
            (CXCursor_ContinueStmt, _) => Statement::Continue,
            (CXCursor_GotoStmt, _) => Statement::Goto(cursor.children().first()?.name()),
            (CXCursor_IndirectGotoStmt, _) => Statement::GotoAny,
            (CXCursor_ObjCAtThrowStmt, _) => Statement::Throw(self.exprs(&parts)?.pop()),
            (CXCursor_ObjCAtTryStmt | CXCursor_CXXTryStmt, [body, clauses @ ..]) => {
                self.attempt(*body, clauses)?
            }
            (CXCursor_LabelStmt | CXCursor_CaseStmt | CXCursor_DefaultStmt, [values @ .., labelled]) => {
                out.push(match (cursor.kind(), values) {
                    (CXCursor_LabelStmt, _) => Statement::Label(cursor.name()),
                    (_, []) => Statement::Case(None),
                    (_, [value]) => Statement::Case(Some(self.expr(*value)?)),
                    (_, range) => Statement::Case(Some(Expr::Other(self.exprs(range)?))),
                });
                return self.nested(|it| it.statement(*labelled, out));
            }
            // Attributes and `@autoreleasepool` add nothing to their parts.
            _ => {
                out.extend(self.statements(&parts)?);
                return Some(());
            }
        };
        out.push(statement);
        Some(())
    }

    /// libclang leaves out the empty parts of `for (start; condition; step)`, so their forms tell which are left.
    fn counted_loop(&mut self, header: &[Cursor<'p>], body: Cursor<'p>) -> Option<Statement> {
        let is_start = |part: &Cursor<'p>| {
            header.len() > 2 || part.is_statement() || part.binary_operator() == CXBinaryOperator_Assign
        };
        let (start, rest) = header.split_at(usize::from(header.first().is_some_and(is_start)));
        let mut statements = self.statements(start)?;
        let mut rest = self.exprs(rest)?;
        let has_step = rest.len() > 1 || matches!(rest[..], [Expr::Assign { .. }]);
        let step = rest.pop_if(|_| has_step);
        statements.push(Statement::Loop {
            condition: rest.pop(),
            step,
            body: self.branch(body)?,
            tests_first: true,
        });
        Some(Statement::Scope(statements))
    }

    fn attempt(&mut self, body: Cursor<'p>, clauses: &[Cursor<'p>]) -> Option<Statement> {
        let (body, mut handlers, mut finally) = (self.branch(body)?, Vec::new(), Vec::new());
        for clause in clauses {
            let statements = self.branch(*code(*clause).last()?)?;
            match clause.kind() {
                CXCursor_ObjCAtFinallyStmt => finally = statements,
                _ => handlers.push(statements),
            }
        }
        Some(Statement::Try { body, handlers, finally })
    }

    fn declare(&mut self, declaration: Cursor<'p>, out: &mut Vec<Statement>) -> Option<()> {
        if declaration.is_invalid() {
            return None;
        }
        if declaration.storage() != CX_SC_Extern {
            let value = declaration.initializer().map_or(Some(None), |value| self.expr(value).map(Some))?;
            let storage = match declaration.storage() {
                CX_SC_Static => Storage::Static,
                _ if declaration.printed(false).contains("blocks(\"byref\")") => Storage::Shared,
                _ => Storage::Automatic,
            };
            let (variable, spelling) = (variable(declaration), declaration.type_spelling());
            let is_reference = spelling.ends_with('&') && !spelling.contains("const");
            let alias = Statement::alias(&variable, value.as_ref().filter(|_| is_reference));
            out.push(Statement::Declare { variable, storage, value });
            out.extend(alias);
        }
        Some(())
    }

    fn exprs(&mut self, cursors: &[Cursor<'p>]) -> Option<Vec<Expr>> {
        cursors.iter().map(|cursor| self.expr(*cursor)).collect()
    }

    fn boxed(&mut self, cursor: Cursor<'p>) -> Option<Box<Expr>> {
        self.expr(cursor).map(Box::new)
    }

    fn expr(&mut self, cursor: Cursor<'p>) -> Option<Expr> {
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

/// The children that are statements or expressions.
fn code(cursor: Cursor<'_>) -> Vec<Cursor<'_>> {
    cursor.children().into_iter().filter(|child| child.is_expression() || child.is_statement()).collect()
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
