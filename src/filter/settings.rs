//! What `[rules]` and `[ignore]` do to a finding.

use crate::catalog;
use crate::config::Config;
use crate::finding::{Finding, Label};
use crate::source::Sources;

/// Whether `[ignore]` covers the finding's own file, or that of the root that starts its chain.
/// `all` leaves out a program's totals, which belong to no file.
pub fn is_ignored(finding: &Finding, config: &Config, sources: &Sources) -> bool {
    let mut ignores = config.ignores.iter().filter(|ignore| {
        ignore.rules.as_ref().map_or(!finding.is_about_program(), |rules| rules.contains(&finding.rule))
    });
    ignores.any(|ignore| {
        let covers = |label: &Label| {
            let path = sources.path(label.place.file);
            pathdiff::diff_paths(path, &config.folder).is_some_and(|path| ignore.paths.is_match(path))
        };
        covers(&finding.primary) || finding.chain.first().is_some_and(covers)
    })
}

/// A level replaces the rule's usual severity. A finding that was put below that, being less sure or
/// less harmful, is never raised.
pub fn apply_level(finding: &mut Finding, config: &Config) {
    if let Some(&Some(level)) = config.levels.get(finding.rule) {
        let was_lowered = catalog::rule(finding.rule).is_some_and(|page| finding.severity < page.severity);
        finding.severity = if was_lowered { finding.severity.min(level) } else { level };
    }
}
