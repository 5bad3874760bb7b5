//! Answers the questions that scripts put to node: where a package is, and which version it has.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex::Regex;

use super::super::npm::{self, Package};
use super::super::ruby::{Invocation, Outcome, Value};
use super::Evaluator;
use crate::project::disk::entries_of;
use crate::source::normalize;

/// `require.resolve('name/file')` or `require('name/package.json').version`, perhaps after a `cd`.
static QUESTION: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r#"(?s)^(?:cd "?(?<cd>[^"&]+?)"? *&&)?.*?(?<dirname>dirname\(\s*)?require(?<resolve>\.resolve)?\(\s*\\?['"](?<path>[^'"\\]+)\\?['"](?<version>\)\.version)?"#;
    Regex::new(pattern).expect("a valid pattern")
});

pub fn call(ruby: &mut Evaluator<'_>, call: &Invocation<'_>) -> Outcome<Option<Value>> {
    if !matches!(call.name, "`" | "execute_command") {
        return Ok(None);
    }
    let command = call.arguments.iter().flat_map(|it| ruby.heap.texts(*it)).collect::<Vec<_>>().join(" ");
    let is_for_node = command.contains("node ");
    let answer = is_for_node.then(|| answer(ruby, &command)).flatten();
    Ok(Some(answer.map_or(Value::Unknown, |text| ruby.heap.text(text))))
}

/// The line end that node prints is left out, since scripts strip it or pass it where it does no harm.
fn answer(ruby: &Evaluator<'_>, command: &str) -> Option<String> {
    let question = QUESTION.captures(command)?;
    let from = ruby.working_folder.join(question.name("cd").map_or("", |folder| folder.as_str()));
    let Some(file) = resolve(ruby, &normalize(&from), &question["path"]) else {
        // Podspecs probe for optional packages. Only an installed app shows that one is absent.
        let is_installed =
            ruby.host.is_app() && npm::resolve(ruby.host.context, &ruby.host.root, "react-native").is_some();
        let printed = if command.contains("catch") { "undefined" } else { "" };
        return (is_installed && question["path"].contains('/')).then(|| printed.to_owned());
    };
    if question.name("resolve").is_none() {
        question.name("version")?;
        return Package::read(ruby.host.context, file.parent()?).ok()?.version();
    }
    let path = if question.name("dirname").is_some() { file.parent()? } else { &file };
    Some(path.to_string_lossy().into_owned())
}

fn resolve(ruby: &Evaluator<'_>, from: &Path, request: &str) -> Option<PathBuf> {
    if request.starts_with(['.', '/']) {
        return Some(normalize(&from.join(request)));
    }
    let name_length = if request.starts_with('@') { 2 } else { 1 };
    let (at, _) = request.match_indices('/').nth(name_length - 1)?;
    let find = |from| npm::resolve(ruby.host.context, from, &request[..at]);
    Some(find(from).or_else(|| find(&ruby.host.root))?.join(&request[at + 1..]))
}

pub fn podspecs_in(folder: &Path) -> Vec<PathBuf> {
    entries_of(folder).into_iter().filter(|path| path.extension().is_some_and(|it| it == "podspec")).collect()
}
