//! Merge markers that were left in a manifest.

use std::borrow::Cow;
use std::path::Path;

use super::context::Context;
use crate::model::Problem;
use crate::source::first_conflict_marker;

/// Which sides of a conflict are read.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum KeptSides {
    Both,
    Ours,
}

/// The problem to report if a text has merge markers.
pub fn problem(context: Context<'_>, path: &Path, text: &str) -> Option<Problem> {
    let line = text[..first_conflict_marker(text)?].matches('\n').count() + 1;
    Some(context.problem_at(path, line, "has merge conflict markers; resolve the conflict"))
}

/// The text without markers. Lines keep their numbers.
pub fn resolved(text: &str, keep: KeptSides) -> Cow<'_, str> {
    if first_conflict_marker(text).is_none() {
        return Cow::Borrowed(text);
    }
    let mut is_kept = true;
    let lines = text.split_inclusive('\n').map(|line| {
        is_kept = match line.get(..7) {
            Some("<<<<<<<" | ">>>>>>>") => true,
            Some("|||||||") => false,
            Some("=======") => keep == KeptSides::Both,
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
    Ok(resolved(&text, KeptSides::Ours).into_owned())
}
