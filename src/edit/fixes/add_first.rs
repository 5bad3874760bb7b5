//! Turns a plain exchange into the form that first adds the method to the class.

use std::ops::Range;

use super::{indentation, statement_at};
use crate::finding::Finding;
use crate::frontend::selectors::WrittenFile;
use crate::frontend::syntax::Tokens;
use crate::query::Subject;
use crate::source::Edit;

/// An argument of the exchange, and the call that looked it up.
struct Lookup<'s> {
    /// The variable that holds the method, unless the call is the argument.
    variable: Option<&'s str>,
    call: Range<usize>,
    class: Range<usize>,
    selector: Range<usize>,
}

pub fn edits(file: &WrittenFile<'_>, finding: &Finding, offset: u32) -> Option<Vec<Edit>> {
    let start = file.token_at(offset)?;
    let whole = statement_at(file, start)?;
    let statement = start..whole.end;
    let is_branch =
        file.tokens.text(whole.start) == "if" && file.partner(whole.start + 1) == start.checked_sub(1);
    if start != whole.start && !is_branch
        || file.tokens.text(start) != "method_exchangeImplementations"
        || file.partner(start + 1)? + 2 != statement.end
    {
        return None;
    }
    let [first, second] = <[Range<usize>; 2]>::try_from(file.arguments(start)?).ok()?;
    let (first, second) = (lookup(file, first)?, lookup(file, second)?);
    let inherited = Subject::parse(finding.subject.split(" by ").next()?)?.method?.selector;
    let is_inherited = |it: &Lookup<'_>| selector_of(file, it).is_some_and(|it| it == inherited);
    let (original, hook) = if is_inherited(&first) { (first, second) } else { (second, first) };
    let function = file.tokens.text(original.call.start);
    if !is_inherited(&original) || function != file.tokens.text(hook.call.start) {
        return None;
    }
    class_of(file, &original).filter(|class| Some(class) == class_of(file, &hook).as_ref())?;
    selector_of(file, &hook)?;

    let (mut lines, mut names) = (Vec::new(), Vec::new());
    for (method, fresh) in [(&original, "inheritedMethod"), (&hook, "hookMethod")] {
        names.push(method.variable.unwrap_or(fresh));
        if method.variable.is_none() {
            lines.push(format!("Method {fresh} = {};", file.spelling(method.call.clone())));
        }
    }
    let declares = !lines.is_empty();
    if declares
        && ["inheritedMethod", "hookMethod"]
            .iter()
            .any(|name| file.spelling(statement.clone()).contains(name))
    {
        return None;
    }
    let (indent, step) = indentation(file, start);
    let spelled = file.spelling(original.class.clone());
    let class = if function == "class_getClassMethod" {
        format!("object_getClass({spelled})")
    } else {
        spelled.to_owned()
    };
    let arguments = |to: &Lookup<'_>, from: &str| {
        let selector = file.spelling(to.selector.clone());
        format!("{class}, {selector}, method_getImplementation({from}), method_getTypeEncoding({from})")
    };
    lines.extend([
        format!("if (class_addMethod({})) {{", arguments(&original, names[1])),
        format!("{step}class_replaceMethod({});", arguments(&hook, names[0])),
        "} else {".to_owned(),
        format!("{step}method_exchangeImplementations({}, {});", names[0], names[1]),
        "}".to_owned(),
    ]);
    // A block keeps the new variables apart from those of the next exchange, and an `else` with its own `if`.
    if declares || is_branch {
        let inner = lines.into_iter().map(|line| format!("{step}{line}"));
        lines = std::iter::once("{".to_owned()).chain(inner).chain(["}".to_owned()]).collect();
    }
    Some(vec![file.replace(statement, lines.join(&format!("\n{indent}")))])
}

fn lookup<'s>(file: &WrittenFile<'s>, argument: Range<usize>) -> Option<Lookup<'s>> {
    let variable = file.tokens.word(argument.start).filter(|_| argument.len() == 1);
    let call = value(file, argument)?;
    let is_lookup =
        matches!(file.tokens.text(call.start), "class_getInstanceMethod" | "class_getClassMethod");
    if !is_lookup || file.partner(call.start + 1)? + 1 != call.end {
        return None;
    }
    let [class, selector] = <[Range<usize>; 2]>::try_from(file.arguments(call.start)?).ok()?;
    Some(Lookup { variable, call, class, selector })
}

/// The selector of a lookup, if the function spells it out.
fn selector_of(file: &WrittenFile<'_>, lookup: &Lookup<'_>) -> Option<String> {
    let written = value(file, lookup.selector.clone())?;
    match file.selector_expression(written.start + 2) {
        Some(inside) => (inside.end + 1 == written.end).then(|| file.joined(inside)),
        None => named_by_string(file, written, ["NSSelectorFromString", "sel_registerName"]),
    }
}

/// The name in an expression that only passes a string to one of `functions`.
fn named_by_string(file: &WrittenFile<'_>, expression: Range<usize>, functions: [&str; 2]) -> Option<String> {
    let written = file.joined(expression);
    let argument = functions.iter().find_map(|name| written.strip_prefix(name)?.strip_prefix('('))?;
    let name = argument.trim_start_matches('@').strip_prefix('"')?.strip_suffix("\")")?;
    (!name.contains('"')).then(|| name.to_owned())
}

/// The class of a lookup in one spelling, if evaluating it again gives the same class.
fn class_of(file: &WrittenFile<'_>, lookup: &Lookup<'_>) -> Option<String> {
    let written = file.joined(lookup.class.clone());
    let name = written.strip_suffix(".class").or_else(|| written.strip_prefix('[')?.strip_suffix("class]"));
    let is_stable = written == "self"
        || name.is_some()
        || written == "object_getClass(self)"
        || named_by_string(file, lookup.class.clone(), ["NSClassFromString", "objc_getClass"]).is_some()
        || lookup.class.len() == 1 && value(file, lookup.class.clone()).is_some();
    is_stable.then(|| name.unwrap_or(&written).to_owned())
}

/// An expression itself or, for a variable that its function assigns exactly once, that value.
fn value(file: &WrittenFile<'_>, expression: Range<usize>) -> Option<Range<usize>> {
    if expression.len() != 1 {
        return Some(expression);
    }
    let tokens = &file.tokens[..];
    let body = std::iter::successors(file.parent(expression.start), |open| file.parent(*open)).last()?;
    let is_assigned =
        |at: &usize| tokens.text(*at) == tokens.text(expression.start) && tokens.is(at + 1, b'=');
    let [name] = <[usize; 1]>::try_from(file.inside(body)?.filter(is_assigned).collect::<Vec<_>>()).ok()?;
    let is_end = |at: &usize| file.parent(*at) == file.parent(name) && matches!(tokens.text(*at), ";" | ",");
    let end = (name..expression.start).find(is_end)?;
    let is_declaration = matches!(file.before(name, 1), "Method" | "SEL" | "Class" | ",");
    (is_declaration && !file.has_directive(name..expression.end)).then_some(name + 2..end)
}
