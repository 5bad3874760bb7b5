//! Turns nested statements into a flat list in which all control flow is a jump.
//!
//! The list keeps the order of the source, so a jump backward closes a loop.

use std::collections::VecDeque;

use super::instructions::{Action, Declaration, Instruction, Listing, Mark};
use crate::analysis::trace::value::NIL;
use crate::analysis::trace::value::constant;
use crate::model::body::{Expr, Statement, Storage};
use crate::model::{OrderedMap, Variable};

pub fn lower(statements: &[Statement]) -> Listing<'_> {
    let mut lowering = Lowering::default();
    lowering.end = lowering.listing.new_mark();
    lowering.find_labels(statements);
    for statement in statements {
        lowering.statement(statement);
    }
    lowering.scope = None;
    lowering.place(lowering.end);
    lowering.listing.find_loops();
    lowering.listing
}

#[derive(Default)]
struct Lowering<'a> {
    listing: Listing<'a>,
    /// The innermost variable in scope.
    scope: Option<usize>,
    /// The constructs around the current statement, the innermost last.
    enclosing: Vec<Construct<'a>>,
    /// The marks of each label that are still to come, or else the last. `__label__` lets a name repeat.
    labels: OrderedMap<&'a str, VecDeque<Mark>>,
    end: Mark,
}

enum Construct<'a> {
    Loop {
        next_round: Mark,
        end: Mark,
    },
    Switch {
        cases: Vec<(Option<&'a Expr>, Mark)>,
        end: Mark,
    },
    /// A `@try` with a `@finally`. `detours` are the exits that must run the `@finally` first.
    Cleanup {
        body: &'a [Statement],
        start: Mark,
        detours: Vec<(Exit<'a>, Mark)>,
    },
}

#[derive(Clone, Copy)]
enum Exit<'a> {
    Break,
    Continue,
    Goto(&'a str),
    Return,
}

impl<'a> Lowering<'a> {
    fn emit(&mut self, action: Action<'a>) {
        self.listing.instructions.push(Instruction { action, scope: self.scope });
    }

    fn place(&mut self, mark: Mark) {
        self.listing.positions[mark] = self.listing.instructions.len();
        self.emit(Action::Land);
    }

    fn find_labels(&mut self, statements: &'a [Statement]) {
        for statement in statements {
            if let Statement::Label(name) = statement {
                self.labels.entry(name).or_default().push_back(self.listing.new_mark());
            }
            if let Statement::Expr(Expr::Statements(inner)) = statement {
                self.find_labels(inner);
            }
            statement.lists().for_each(|inner| self.find_labels(inner));
        }
    }

    fn scoped(&mut self, statements: &'a [Statement]) {
        let outer = self.scope;
        statements.iter().for_each(|statement| self.statement(statement));
        self.scope = outer;
    }

    fn statement(&mut self, statement: &'a Statement) {
        if let Statement::Expr(Expr::Statements(inner)) = statement {
            return self.scoped(inner);
        }
        if !self.enclosing.is_empty() || !self.labels.is_empty() {
            statement.exprs().for_each(|expr| self.exits_inside(expr));
        }
        match statement {
            Statement::Expr(expr) => self.emit(Action::Evaluate(expr)),
            Statement::Declare { variable, storage, value } => {
                let declaration = self.declare(variable, *storage);
                self.emit(Action::Declare { declaration, value: value.as_ref() });
                self.scope = Some(declaration);
            }
            Statement::If { condition, then, otherwise } => self.branch(condition, then, otherwise),
            Statement::Loop { condition, step, body, tests_first } => {
                self.repetition(condition.as_ref(), step.as_ref(), body, *tests_first);
            }
            Statement::ForEach { variable, collection, body } => self.enumeration(variable, collection, body),
            Statement::Switch { value, body } => self.switch(value, body),
            Statement::Case(value) => self.case(value.as_ref()),
            Statement::Try { body, handlers, finally } => self.attempt(body, handlers, finally),
            Statement::Scope(inner) => self.scoped(inner),
            Statement::Label(name) => self.label(name),
            Statement::Goto(name) => self.exit(Exit::Goto(name)),
            Statement::GotoAny => {
                self.emit(Action::Scatter(self.labels.values().flatten().copied().collect()))
            }
            Statement::Break => self.exit(Exit::Break),
            Statement::Continue => self.exit(Exit::Continue),
            Statement::Return(value) => {
                value.iter().for_each(|value| self.emit(Action::Result(value)));
                self.exit(Exit::Return);
            }
            Statement::Throw(_) => self.emit(Action::Stop),
        }
    }

    fn label(&mut self, name: &str) {
        let Some(marks) = self.labels.get_mut(name) else { return };
        let mark = marks[0];
        if marks.len() > 1 {
            marks.pop_front();
        }
        self.place(mark);
    }

    fn declare(&mut self, variable: &'a Variable, storage: Storage) -> usize {
        let declarations = &mut self.listing.declarations;
        let depth = self.scope.map_or(0, |outer| declarations[outer].depth + 1);
        declarations.push(Declaration { variable, storage, outer: self.scope, depth });
        declarations.len() - 1
    }

    fn branch(&mut self, condition: &'a Expr, then: &'a [Statement], otherwise: &'a [Statement]) {
        let (second_arm, end) = (self.listing.new_mark(), self.listing.new_mark());
        self.emit(Action::Test { condition, otherwise: second_arm });
        self.scoped(then);
        self.emit(Action::Jump(end));
        self.place(second_arm);
        self.scoped(otherwise);
        self.place(end);
    }

    fn repetition(
        &mut self,
        condition: Option<&'a Expr>,
        step: Option<&'a Expr>,
        body: &'a [Statement],
        tests_first: bool,
    ) {
        let [start, next_round, end] = [(); 3].map(|()| self.listing.new_mark());
        let test = |lowering: &mut Self| {
            condition
                .into_iter()
                .for_each(|condition| lowering.emit(Action::Test { condition, otherwise: end }));
        };
        self.place(start);
        if tests_first {
            test(self);
        }
        self.loop_body(body, next_round, end);
        step.into_iter().for_each(|step| self.emit(Action::Evaluate(step)));
        // `do { … } while (0)` only groups statements.
        if tests_first || !condition.is_some_and(is_always_false) {
            if !tests_first {
                test(self);
            }
            self.emit(Action::Jump(start));
        }
        self.place(end);
    }

    fn enumeration(&mut self, variable: &'a Variable, collection: &'a Expr, body: &'a [Statement]) {
        let [start, next_round, end] = [(); 3].map(|()| self.listing.new_mark());
        let (outer, declaration) = (self.scope, self.declare(variable, Storage::Automatic));
        self.emit(Action::Enumerate { collection, start, end });
        self.place(start);
        self.emit(Action::TakeElement { declaration, start });
        self.scope = Some(declaration);
        self.loop_body(body, next_round, end);
        self.scope = outer;
        self.emit(Action::NextElement { start });
        self.place(end);
    }

    fn loop_body(&mut self, body: &'a [Statement], next_round: Mark, end: Mark) {
        self.enclosing.push(Construct::Loop { next_round, end });
        self.scoped(body);
        self.enclosing.pop();
        self.place(next_round);
    }

    fn switch(&mut self, value: &'a Expr, body: &'a [Statement]) {
        let (position, end) = (self.listing.instructions.len(), self.listing.new_mark());
        self.emit(Action::Stop);
        self.enclosing.push(Construct::Switch { cases: Vec::new(), end });
        self.scoped(body);
        if let Some(Construct::Switch { cases, .. }) = self.enclosing.pop() {
            let otherwise = cases.iter().find(|(value, _)| value.is_none()).map_or(end, |(_, mark)| *mark);
            let cases = cases.into_iter().filter_map(|(value, mark)| Some((value?, mark))).collect();
            self.listing.instructions[position].action = Action::Select { value, cases, otherwise };
        }
        self.place(end);
    }

    fn case(&mut self, value: Option<&'a Expr>) {
        let mark = self.listing.new_mark();
        self.place(mark);
        for construct in self.enclosing.iter_mut().rev() {
            if let Construct::Switch { cases, .. } = construct {
                return cases.push((value, mark));
            }
        }
    }

    /// A launch that goes well runs no handler, but one that does not leave keeps the code after it live.
    fn attempt(&mut self, body: &'a [Statement], handlers: &'a [Vec<Statement>], finally: &'a [Statement]) {
        let (recovered, start) = (self.listing.new_mark(), self.listing.new_mark());
        if handlers.iter().any(|handler| can_complete(handler)) {
            self.emit(Action::Attempt { recovered });
        }
        if finally.is_empty() {
            self.scoped(body);
            return self.place(recovered);
        }
        self.enclosing.push(Construct::Cleanup { body, start, detours: Vec::new() });
        self.scoped(body);
        let Some(Construct::Cleanup { detours, .. }) = self.enclosing.pop() else { return };
        let end = self.listing.new_mark();
        self.place(recovered);
        self.emit(Action::Detour { through: start, to: end });
        self.place(start);
        self.scoped(finally);
        self.emit(Action::Resume { after: start });
        for (exit, mark) in detours {
            self.place(mark);
            self.exit(exit);
        }
        self.place(end);
    }

    fn exit(&mut self, exit: Exit<'a>) {
        for construct in self.enclosing.iter_mut().rev() {
            let action = match (construct, exit) {
                (Construct::Loop { end, .. } | Construct::Switch { end, .. }, Exit::Break) => {
                    Action::Jump(*end)
                }
                (Construct::Loop { next_round, .. }, Exit::Continue) => Action::Jump(*next_round),
                (Construct::Cleanup { body, .. }, Exit::Goto(name)) if has_label(body, name) => continue,
                (Construct::Cleanup { start, detours, .. }, _) => {
                    let to = self.listing.new_mark();
                    detours.push((exit, to));
                    Action::Detour { through: *start, to }
                }
                _ => continue,
            };
            return self.emit(action);
        }
        // A jump with no target here leaves a `({ … })`, and `exits_inside` has covered where it lands.
        self.emit(match exit {
            Exit::Return => Action::Return,
            Exit::Goto(name) => Action::Jump(self.labels.get(name).map_or(self.end, |marks| marks[0])),
            Exit::Break | Exit::Continue => Action::Jump(self.end),
        });
    }

    /// A `({ … })` is traced by itself, so a jump out of it is taken to be possible just before it.
    fn exits_inside(&mut self, expr: &'a Expr) {
        expr.walk(&mut |part| {
            let Expr::Statements(statements) = part else { return };
            let mut exits = Vec::new();
            find_exits(statements, false, &mut exits);
            for exit in exits {
                let (taken, passed) = (self.listing.new_mark(), self.listing.new_mark());
                self.emit(Action::Scatter(vec![taken, passed]));
                self.place(taken);
                self.exit(exit);
                self.place(passed);
            }
        });
    }
}

fn find_exits<'a>(statements: &'a [Statement], is_in_loop: bool, exits: &mut Vec<Exit<'a>>) {
    for statement in statements {
        match statement {
            Statement::Goto(name) if !has_label(statements, name) => exits.push(Exit::Goto(name)),
            Statement::Break if !is_in_loop => exits.push(Exit::Break),
            Statement::Continue if !is_in_loop => exits.push(Exit::Continue),
            _ => {}
        }
        let is_loop = matches!(
            statement,
            Statement::Loop { .. } | Statement::ForEach { .. } | Statement::Switch { .. }
        );
        statement.lists().for_each(|inner| find_exits(inner, is_in_loop || is_loop, exits));
    }
}

fn has_label(statements: &[Statement], label: &str) -> bool {
    statements.iter().any(|statement| {
        matches!(statement, Statement::Label(name) if name == label)
            || statement.lists().any(|inner| has_label(inner, label))
    })
}

fn can_complete(handler: &[Statement]) -> bool {
    !matches!(handler.last(), Some(Statement::Return(_) | Statement::Throw(_)))
}

fn is_always_false(condition: &Expr) -> bool {
    match condition {
        Expr::Integer(number) => *number == 0,
        Expr::Name(name, _) => constant(name) == Some(NIL),
        _ => false,
    }
}
