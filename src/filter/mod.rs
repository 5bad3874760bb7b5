//! Decides which findings are reported, and at what severity.
//!
//! Comments are applied first, so that one counts as used even when the settings or the scope would
//! have hidden its finding. The baseline comes last and is applied by the driver, which owns its file.

mod baseline;
mod conditions;
mod dependencies;
mod directive;
mod scope;
mod settings;
mod suppress;

use rayon::prelude::*;

pub use self::baseline::{Baseline, BaselineEntry, BaselineError, Revision, Standing, Tally};
pub use self::scope::Scope;
pub use self::suppress::UNUSED as UNUSED_SUPPRESSION;
use crate::analysis::Evidence;
use crate::finding::{Finding, Severity};

#[derive(Debug, Default)]
pub struct Selection {
    /// The findings to report, in path and line order.
    pub findings: Vec<Finding>,
    /// Findings that would be reported if the scope were wider. Their baseline entries are not stale.
    pub out_of_scope: Vec<Finding>,
    /// How many findings in scope were silenced by comments.
    pub suppressed: usize,
}

/// `is_partial` says that code which may be linked with these files was left out of the run.
pub fn select(findings: Vec<Finding>, evidence: &Evidence<'_>, is_partial: bool) -> Selection {
    let Evidence { config, sources, .. } = *evidence;
    let scope = Scope::new(evidence);
    let (mut findings, suppressed) = suppress::apply(findings, evidence, is_partial);
    let is_wanted = |finding: &Finding| !settings::is_ignored(finding, config, sources);
    findings.retain(is_wanted);
    findings.iter_mut().for_each(|finding| settings::apply_level(finding, config));
    // A mistake in the settings affects the run, whichever folder is checked.
    let settings = config.path.as_ref().map(|path| sources.id(path));
    let is_in_settings =
        |it: &Finding| it.severity > Severity::Note && Some(it.primary.place.file) == settings;
    let out_of_scope =
        findings.extract_if(.., |it| !scope.is_touched_by(it) && !is_in_settings(it)).collect();
    dependencies::lower(&mut findings, evidence);
    findings.par_sort_by_cached_key(|finding| sources.locate(finding.primary.place));
    let suppressed = suppressed.iter().filter(|finding| is_wanted(finding) && scope.is_touched_by(finding));
    Selection { findings, out_of_scope, suppressed: suppressed.count() }
}
