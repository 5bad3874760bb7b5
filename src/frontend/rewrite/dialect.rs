//! Reads the C++ that stands for an Objective-C expression or statement as that expression or statement.

use super::items::Items;
use super::lines::Lines;
use crate::frontend::syntax::body::Dialect;
use crate::frontend::syntax::declarator::declarator;
use crate::model::body::{Expr, Statement, Storage};
use crate::model::{Name, Variable};
use crate::source::Place;

const BREAK_LABEL: &str = "__break_label_";
const CONTINUE_LABEL: &str = "__continue_label_";

pub struct Rewritten<'a, 's> {
    pub items: &'a Items<'a, 's>,
    pub lines: &'a Lines<'s>,
}

impl Dialect for Rewritten<'_, '_> {
    fn original(&self, place: Place) -> Place {
        place.bytes().map_or(place, |bytes| self.lines.place(bytes.start as u32))
    }

    fn expr(&self, expr: Expr) -> Expr {
        match expr {
            Expr::Call { callee, arguments, place } => call(*callee, arguments, place),
            // A message that returns a struct is sent by a helper's constructor.
            Expr::Dot { base, name, place } => match *base {
                Expr::Call { callee, arguments, place } if name_of(&callee) == "__Stret" => {
                    send(arguments, place)
                }
                Expr::Call { callee, arguments, .. } if name_of(&callee) == "__NSContainer_literal" => {
                    Expr::Array(arguments.into_iter().skip(1).collect())
                }
                Expr::Name(group, at) if group.contains("__GRBF_") => Expr::Name(name, at),
                base => Expr::Dot { base: Box::new(base), name, place },
            },
            // A `__block` variable is `x.__forwarding->x`.
            Expr::Arrow { base, name } => match *base {
                Expr::Dot { base, name, .. } | Expr::Arrow { base, name } if name == "__forwarding" => *base,
                base => Expr::Arrow { base: Box::new(base), name },
            },
            Expr::Cast { type_name, value }
                if type_name == "NSString" && matches!(*value, Expr::String(_)) =>
            {
                *value
            }
            Expr::Deref(mut address) => ivar(&mut address).unwrap_or(Expr::Deref(address)),
            other => other,
        }
    }

    fn statements(&self, statements: Vec<Statement>) -> Vec<Statement> {
        let mut plain = Vec::with_capacity(statements.len());
        for statement in statements {
            match statement {
                Statement::Declare { variable, storage, value } => {
                    plain.extend(self.declaration(variable, storage, value))
                }
                Statement::Expr(Expr::Call { callee, arguments, .. })
                    if name_of(&callee) == "objc_sync_enter"
                        && arguments.iter().any(|lock| name_of(lock) == "_sync_obj") => {}
                Statement::Scope(inner) if inner.first().is_some_and(|first| declares(first, "_rethrow")) => {
                    plain.extend(guarded(inner));
                }
                // `break` and `continue` in a fast enumeration are jumps to numbered labels.
                Statement::Goto(label) if label.starts_with(BREAK_LABEL) => plain.push(Statement::Break),
                Statement::Goto(label) if label.starts_with(CONTINUE_LABEL) => {
                    plain.push(Statement::Continue)
                }
                Statement::Label(label)
                    if label.starts_with(BREAK_LABEL) || label.starts_with(CONTINUE_LABEL) => {}
                Statement::Scope(mut inner) => {
                    plain.push(for_each(&mut inner).unwrap_or(Statement::Scope(inner)))
                }
                other => plain.push(other),
            }
        }
        plain
    }
}

impl Rewritten<'_, '_> {
    fn declaration(&self, variable: Variable, storage: Storage, value: Option<Expr>) -> Option<Statement> {
        match variable.name.as_str() {
            "__autoreleasepool" | "_sync_exit" | "_fin_force_rethow" => return None,
            "_sync_obj" => return value.map(Statement::Expr),
            _ => {}
        }
        let members = variable.type_name.as_deref().and_then(|name| self.items.byref_structs.get(name));
        let Some(members) = members else { return Some(Statement::Declare { variable, storage, value }) };
        // The variable is the struct's last member, so it has a value if every member has one.
        let tokens = self.items.tokens;
        let ends: Vec<_> = members.clone().filter(|index| tokens[*index].is(b';')).collect();
        let &[.., before, end] = &ends[..] else { return None };
        let type_name =
            declarator(tokens, before + 1..end).and_then(|member| member.variable(tokens).type_name);
        let value = match value {
            Some(Expr::Array(values)) => values.into_iter().nth(ends.len() - 1),
            _ => None,
        };
        Some(Statement::Declare {
            variable: Variable { type_name, ..variable },
            storage: Storage::Shared,
            value,
        })
    }
}

fn call(callee: Expr, mut arguments: Vec<Expr>, place: Place) -> Expr {
    match (callee, &mut arguments[..]) {
        (callee, [Expr::String(selector)]) if name_of(&callee) == "sel_registerName" => {
            Expr::Selector(std::mem::take(selector))
        }
        (callee, [_, Expr::Selector(_), ..]) if name_of(&callee).starts_with("objc_msgSend") => {
            send(arguments, place)
        }
        // A block is called through its struct, and passed to itself.
        (Expr::Arrow { base, name }, [_, ..]) if name == "FuncPtr" => match *base {
            Expr::Cast { type_name, value } if type_name == "__block_impl" => {
                Expr::Call { callee: value, arguments: arguments.split_off(1), place }
            }
            base => {
                Expr::Call { callee: Box::new(Expr::Arrow { base: Box::new(base), name }), arguments, place }
            }
        },
        (callee, _) => Expr::Call { callee: Box::new(callee), arguments, place },
    }
}

/// Builds a message send from the operands `receiver, selector, arguments…`.
fn send(mut operands: Vec<Expr>, place: Place) -> Expr {
    let [receiver, Expr::Selector(selector), ..] = &mut operands[..] else { return Expr::Other(operands) };
    let (receiver, selector) = (plain_receiver(take(receiver), place), std::mem::take(selector));
    let mut arguments = operands.split_off(2);
    match (selector.as_str(), &mut arguments[..]) {
        ("arrayWithObjects:count:", [elements @ Expr::Array(_), _]) => take(elements),
        ("dictionaryWithObjects:forKeys:count:", [Expr::Array(values), Expr::Array(keys), _]) => {
            Expr::Other(keys.drain(..).zip(values.drain(..)).flat_map(<[Expr; 2]>::from).collect())
        }
        _ => Expr::Send { receiver: Box::new(receiver), selector, arguments, place },
    }
}

fn plain_receiver(receiver: Expr, place: Place) -> Expr {
    let is_super = |expr: &Expr| match expr {
        Expr::Array(fields) => is_super_pair(fields),
        Expr::Call { callee, .. } => name_of(callee) == "__rw_objc_super",
        _ => false,
    };
    match uncast(&receiver) {
        Expr::AddressOf(inner) if is_super(inner) => Expr::Name("super".into(), place),
        direct if is_super(direct) => Expr::Name("super".into(), place),
        Expr::Call { callee, arguments, .. } if name_of(callee) == "objc_getClass" => match &arguments[..] {
            [Expr::String(class)] => Expr::Name(class.clone(), place),
            _ => receiver,
        },
        _ => receiver,
    }
}

/// Whether the fields are `{self, class_getSuperclass(…)}`, the receiver of a message to `super`.
fn is_super_pair(fields: &[Expr]) -> bool {
    matches!(fields, [_, Expr::Call { callee, .. }] if name_of(callee) == "class_getSuperclass")
}

/// Reads `*(T *)((char *)object + OBJC_IVAR_$_Class$name)` as an ivar, given the operand of the `*`.
fn ivar(address: &mut Expr) -> Option<Expr> {
    let address = if let Expr::Cast { value, .. } = address { &mut **value } else { address };
    let Expr::Other(sum) = address else { return None };
    let [object, Expr::Name(offset, place)] = &mut sum[..] else { return None };
    let name = Name::from(offset.strip_prefix("OBJC_IVAR_$_")?.rsplit('$').next()?);
    Some(if name_of(object) == "self" {
        Expr::Name(name, *place)
    } else {
        Expr::Arrow { base: Box::new(take(object)), name }
    })
}

/// The `@synchronized`, or the `@try` with `@finally`, that braces with a `_rethrow` stand for.
fn guarded(mut statements: Vec<Statement>) -> Vec<Statement> {
    match &mut statements[1..] {
        [Statement::Expr(lock), Statement::Try { body, .. }, Statement::Scope(_)] => {
            vec![Statement::Expr(take(lock)), Statement::Scope(std::mem::take(body))]
        }
        [Statement::Try { body, .. }, Statement::Scope(finally)] => {
            // The user's handlers are on a `try` of their own.
            let (body, handlers) = match &mut body[..] {
                [Statement::Try { body, handlers, finally }] if finally.is_empty() => {
                    (std::mem::take(body), std::mem::take(handlers))
                }
                _ => (std::mem::take(body), Vec::new()),
            };
            vec![Statement::Try { body, handlers, finally: std::mem::take(finally) }]
        }
        _ => statements,
    }
}

/// The loop that the statements of a fast enumeration stand for.
fn for_each(statements: &mut [Statement]) -> Option<Statement> {
    let [
        declared @ ..,
        state,
        _,
        Statement::Declare { value: Some(collection), .. },
        _,
        Statement::If { then, .. },
    ] = statements
    else {
        return None;
    };
    if !declares(state, "enumState") {
        return None;
    }
    let [_, Statement::Loop { body: batches, .. }, ..] = &mut then[..] else { return None };
    let [_, Statement::Loop { body: step, .. }, ..] = &mut batches[..] else { return None };
    // The check for mutation and the next element come before the user's statement.
    let [_, Statement::Expr(Expr::Assign { target, .. }), ..] = &step[..] else { return None };
    let variable = match declared {
        [Statement::Declare { variable, .. }] => variable.clone(),
        _ => Variable { name: name_of(target).into(), type_name: None },
    };
    let mut body: Vec<_> = step.split_off(2);
    if let [Statement::Scope(inner)] = &mut body[..] {
        body = std::mem::take(inner);
    }
    Some(Statement::ForEach { variable, collection: take(collection), body })
}

fn declares(statement: &Statement, name: &str) -> bool {
    matches!(statement, Statement::Declare { variable, .. } if variable.name == name)
}

/// The name that an expression is, or else the empty string.
fn name_of(expr: &Expr) -> &str {
    if let Expr::Name(name, _) = expr { name } else { "" }
}

fn uncast(expr: &Expr) -> &Expr {
    if let Expr::Cast { value, .. } = expr { value } else { expr }
}

fn take(expr: &mut Expr) -> Expr {
    std::mem::replace(expr, Expr::Other(Vec::new()))
}
