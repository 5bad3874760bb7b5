//! Takes a rule out of a suppression comment, or the comment out of the file.

use std::sync::LazyLock;

use regex::Regex;

use super::removal;
use crate::finding::Finding;
use crate::frontend::selectors::WrittenFile;
use crate::source::Edit;

/// A directive's command and its list of rules.
static DIRECTIVE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?i)^loadlint:\s*([a-z:]+)[ \t]+([a-z][a-z-]*(?:[ \t,]+[a-z][a-z-]*)*)")
        .expect("the pattern is valid")
});

pub fn edits(file: &WrittenFile<'_>, finding: &Finding, offset: u32) -> Option<Vec<Edit>> {
    let (start, rule) = (offset as usize, finding.subject.as_str());
    let mut edits = vec![without_rule(file, start, rule)?];
    if DIRECTIVE.captures(&file.text[start..])?[1].eq_ignore_ascii_case("disable") {
        let mut ends = file.text[start..].match_indices("loadlint:enable");
        edits.extend(ends.find_map(|(distance, _)| without_rule(file, start + distance, rule)));
    }
    Some(edits)
}

fn without_rule(file: &WrittenFile<'_>, start: usize, rule: &str) -> Option<Edit> {
    let line = file.text.get(start..)?.lines().next()?;
    let list = DIRECTIVE.captures(line)?.get(2)?;
    let rules = list.as_str().split([' ', '\t', ',']).filter(|word| !word.is_empty());
    let (removed, kept): (Vec<&str>, Vec<&str>) = rules.partition(|word| word.eq_ignore_ascii_case(rule));
    removed.first()?;
    if !kept.is_empty() {
        let text = kept.join(if list.as_str().contains(',') { ", " } else { " " });
        return Some(Edit { file: file.id, range: start + list.start()..start + list.end(), text });
    }
    // A comment that says more than the directive and its reason is left to the user.
    let before = file.text[..start].trim_end_matches([' ', '\t']);
    let span = if before.ends_with("//") && !line.ends_with('\\') && !line.contains("*/") {
        before.trim_end_matches('/').len()..start + line.len()
    } else {
        before.strip_suffix("/*")?.len()..start + line.find("*/")? + "*/".len()
    };
    Some(removal(file, span))
}
