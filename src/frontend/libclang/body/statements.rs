//! Clang's statements.

use clang_sys::*;

use super::{Translator, code};
use crate::frontend::libclang::context::variable;
use crate::frontend::libclang::wrapper::Cursor;
use crate::model::body::{Expr, Statement, Storage};

impl<'p> Translator<'_, 'p> {
    /// Translates the statements in a pair of braces, or the single statement that stands in their place.
    pub(super) fn branch(&mut self, branch: Cursor<'p>) -> Option<Vec<Statement>> {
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
}
