//! Merge markers that were left in a manifest.

use std::borrow::Cow;
use std::path::Path;

use super::description::Context;
use crate::model::Problem;
use crate::source::first_conflict_marker;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Keep {
    Both,
    Ours,
}

pub fn problem(context: Context<'_>, path: &Path, text: &str) -> Option<Problem> {
    let line = text[..first_conflict_marker(text)?].matches('\n').count() + 1;
    Some(context.problem_at(path, line, "has merge conflict markers; resolve the conflict"))
}

/// The text without markers. Lines keep their numbers.
pub fn resolved(text: &str, keep: Keep) -> Cow<'_, str> {
    if first_conflict_marker(text).is_none() {
        return Cow::Borrowed(text);
    }
    let mut is_kept = true;
    let lines = text.split_inclusive('\n').map(|line| {
        is_kept = match line.get(..7) {
            Some("<<<<<<<" | ">>>>>>>") => true,
            Some("|||||||") => false,
            Some("=======") => keep == Keep::Both,
            _ => return if is_kept { line } else { "\n" },
        };
        "\n"
    });
    Cow::Owned(lines.collect())
}

/// Reads a file, and takes our side of any conflict in it.
pub fn read_ours(context: Context<'_>, path: &Path, problems: &mut Vec<Problem>) -> Result<String, Problem> {
    let text = context.read(path)?;
    problems.extend(problem(context, path, &text));
    Ok(resolved(&text, Keep::Ours).into_owned())
}
