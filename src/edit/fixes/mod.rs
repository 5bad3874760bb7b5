//! The fix of each rule that has one. A fix is offered only where the text has the plain shape that it expects,
//! so code that a macro writes gets none.

mod add_first;
mod guard;
mod suppression;

use std::cell::LazyCell;
use std::ops::Range;

use rustc_hash::FxHashMap;

use super::codebase::{Codebase, Ownership};
use super::rename::{prefixed, rename};
use crate::analysis::Evidence;
use crate::finding::{Finding, Fix, Label, Severity};
use crate::frontend::selectors::WrittenFile;
use crate::frontend::syntax::Tokens;
use crate::query::Subject;
use crate::source::{At, Edit, Location};

pub const UNPREFIXED: &str = "unprefixed-category-method";

type Fixer = fn(&WrittenFile<'_>, &Finding, u32) -> Option<Vec<Edit>>;

/// Gives a fix to each finding that one file's text is enough to fix.
pub fn offer_local(findings: &mut [Finding], evidence: Evidence<'_>) {
    let ownership = LazyCell::new(|| Ownership::new(evidence));
    // A note rests on something that is not known, so it is left to the user.
    for finding in findings.iter_mut().filter(|finding| finding.severity > Severity::Note) {
        let (fixer, title, is_safe): (Fixer, _, _) = match finding.rule {
            "swizzle-inherited-method" => (add_first::edits, "add the method to the class first", true),
            "unguarded-swizzle-in-initialize" => (guard::edits, "swizzle only for the class itself", true),
            "unused-suppression" => (suppression::edits, "remove the suppression", true),
            "super-load" => (remove_super_load, "remove [super load]", false),
            _ => continue,
        };
        let place = finding.primary.place;
        if let (At::Offset(offset, _), Ok(text)) = (place.at, evidence.sources.text(place.file))
            && !ownership.is_dependency(evidence.sources.path(place.file))
        {
            let edits = fixer(&WrittenFile::new(place.file, text), finding, offset);
            finding.fix =
                edits.map(|edits| Fix { title: title.to_owned(), is_safe, is_verified: false, edits });
        }
    }
}

/// Gives a fix to each unprefixed method that can be renamed with certainty, and a note to the others.
pub fn offer_prefixes(findings: &mut [Finding], codebase: &Codebase<'_>, prefix: &str) {
    // `_name` and `name` would get the same new name.
    let mut old_names = FxHashMap::default();
    for finding in findings.iter_mut().filter(|finding| finding.rule == UNPREFIXED) {
        let Some(path) = Subject::parse(&finding.subject) else { continue };
        let Some(old) = path.method.as_ref().map(|method| &method.selector) else { continue };
        let new = prefixed(old, prefix);
        let first = old_names.entry(new.clone()).or_insert_with(|| old.clone());
        let reason = match rename(codebase, &path, &new) {
            Ok(_) if first != old => format!("`{first}` would get the same name"),
            Ok(rename) if !rename.obstacles.is_empty() => {
                let Label { place, message } = &rename.obstacles[0];
                let Location { file, line, .. } = codebase.evidence.sources.locate(*place);
                format!("{message} ({file}{})", line.map(|line| format!(":{line}")).unwrap_or_default())
            }
            Ok(rename) if rename.edits_a_macro => "a macro uses it".to_owned(),
            Ok(rename) => {
                finding.fix = Some(Fix {
                    title: format!("rename it to {new}"),
                    is_safe: false,
                    is_verified: false,
                    edits: rename.edits,
                });
                continue;
            }
            Err(error) => error.to_string(),
        };
        finding.notes.push(format!("no fix, since {reason}; see `loadlint rename '{path}' {new}`"));
    }
}

fn remove_super_load(file: &WrittenFile<'_>, _: &Finding, offset: u32) -> Option<Vec<Edit>> {
    let statement = statement_at(file, file.token_at(offset)?)?;
    (file.joined(statement.clone()) == "[superload];").then(|| vec![removal(file, file.span(statement))])
}

/// The statement around a token, with its `;`, if it stands directly in a block and holds no directive.
fn statement_at(file: &WrittenFile<'_>, at: usize) -> Option<Range<usize>> {
    let block = std::iter::successors(file.parent(at), |open| file.parent(*open))
        .find(|it| file.tokens.is(*it, b'{'))?;
    let is_boundary =
        |index: &usize| file.parent(*index) == Some(block) && matches!(file.tokens.text(*index), ";" | "}");
    let start = (block..at).rfind(is_boundary).unwrap_or(block) + 1;
    let end = (at..file.partner(block)?).find(is_boundary).filter(|end| file.tokens.is(*end, b';'))? + 1;
    (!file.has_directive(start..end)).then_some(start..end)
}

/// Removes some text with the spaces around it, and its line if nothing else is on it.
fn removal(file: &WrittenFile<'_>, span: Range<usize>) -> Edit {
    let (before, after) = (
        file.text[..span.start].trim_end_matches([' ', '\t']),
        file.text[span.end..].trim_start_matches([' ', '\t']),
    );
    let (start, end) = (before.len(), file.text.len() - after.len());
    let range = match (before.is_empty() || before.ends_with('\n'), after.starts_with('\n')) {
        (true, true) => start..end + 1,
        (false, true) => start..end,
        (_, false) => span.start..end,
    };
    Edit { file: file.id, range, text: String::new() }
}

/// The indentation of a token's line, and one more level of it.
fn indentation<'s>(file: &WrittenFile<'s>, at: usize) -> (&'s str, &'static str) {
    let line = file.line_before(at);
    let indent = &line[..line.len() - line.trim_start().len()];
    let step = match indent.len() % 4 {
        _ if indent.contains('\t') => "\t",
        2 => "  ",
        _ => "    ",
    };
    (indent, step)
}
