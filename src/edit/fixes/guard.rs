//! Keeps a swizzle in `+initialize` from running again for a subclass.

use std::ops::Range;

use super::{indentation, statement_at};
use crate::edit::declarations::Declarations;
use crate::finding::Finding;
use crate::frontend::selectors::WrittenFile;
use crate::frontend::syntax::Tokens;
use crate::source::Edit;

pub fn edits(file: &WrittenFile<'_>, _: &Finding, offset: u32) -> Option<Vec<Edit>> {
    let (declarations, at) = (Declarations::of(file), file.token_at(offset)?);
    let method =
        declarations.method_at(file, at).filter(|method| method.selector.as_str() == "initialize")?;
    let (class, body) = (declarations.containers[method.container].name, method.body(file)?);
    let statement = statement_at(file, at)?;
    let (indent, step) = indentation(file, statement.start);
    if only_swizzles(file, body.clone()) && !file.has_directive(body.start - 1..body.start + 1) {
        let (indent, _) = indentation(file, body.start);
        let start = file.span(body).start;
        let text = format!("if (self != [{class} class]) return;\n{indent}");
        return Some(vec![Edit { file: file.id, range: start..start, text }]);
    }
    // The rest of the method may be meant for each subclass, so only the swizzling call is guarded.
    let group = if file.tokens.is(statement.start, b'[') { statement.start } else { statement.start + 1 };
    let is_one_call = file.partner(group)? + 2 == statement.end;
    let text = format!(
        "if (self == [{class} class]) {{\n{indent}{step}{}\n{indent}}}",
        file.spelling(statement.clone())
    );
    is_one_call.then(|| vec![file.replace(statement, text)])
}

/// Whether some code only declares variables and calls the runtime's functions for methods.
fn only_swizzles(file: &WrittenFile<'_>, code: Range<usize>) -> bool {
    let is_runtime = |name: &str| {
        matches!(
            name,
            "if" | "selector"
                | "object_getClass"
                | "objc_getClass"
                | "NSClassFromString"
                | "NSSelectorFromString"
        ) || ["class_get", "method_", "sel_"].iter().any(|start| name.starts_with(start))
    };
    code.into_iter().all(|at| match file.tokens.text(at) {
        "(" => !file.is_postfix(at) || is_runtime(file.before(at, 1)),
        "[" => file.send(at).is_some_and(|send| send.selector == "class"),
        "." => file.tokens.text(at + 1) == "class",
        "=" => matches!(file.before(at, 2), "Method" | "SEL" | "Class" | "IMP" | ","),
        "++" | "--" | "+=" | "-=" | "|=" => false,
        _ => true,
    })
}
