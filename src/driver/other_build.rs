//! Asks the project's other usual configuration before a suppression is called unused.

use super::{BaselineRequest, Options, Run};
use crate::filter::UNUSED_SUPPRESSION;
use crate::finding::{Finding, Severity};
use crate::model::Define;

/// Removes the findings about suppressions that the other of Release and Debug needs. The call that such a
/// comment silences can lie under `#if DEBUG` in any file, so only a second analysis tells.
pub fn spare_needed_suppressions(findings: &mut Vec<Finding>, run: &Run) {
    let is_doubted =
        |finding: &Finding| finding.rule == UNUSED_SUPPRESSION && finding.severity > Severity::Note;
    if !findings.iter().any(is_doubted) {
        return;
    }
    let options = other_options(&run.options);
    // Sources with no project file have no configurations, and differ only in the macro.
    let mut macro_only = options.clone();
    macro_only.request.configuration = None;
    let Ok(other) = Run::plan(options).or_else(|_| Run::plan(macro_only)) else { return };
    let Ok(reading) = other.read() else { return };
    let identify =
        |finding: &Finding, run: &Run| (run.sources.locate(finding.primary.place), finding.subject.clone());
    let found = reading.select().selection.findings;
    let also_unused: Vec<_> =
        found.iter().filter(|it| it.rule == UNUSED_SUPPRESSION).map(|it| identify(it, &other)).collect();
    findings.retain(|finding| !is_doubted(finding) || also_unused.contains(&identify(finding, run)));
}

fn other_options(options: &Options) -> Options {
    let mut other = Options { baseline: BaselineRequest::Ignore, ..options.clone() };
    let request = &mut other.request;
    let is_debug_define =
        |define: &Define| matches!(define, Define::Set(text) if text.split('=').next() == Some("DEBUG"));
    if request.configuration.as_ref().is_some_and(|name| name != "Release")
        || request.defines.iter().any(is_debug_define)
    {
        request.configuration = None;
        request.defines.retain(|define| !is_debug_define(define));
    } else {
        request.configuration = Some("Debug".to_owned());
        request.defines.push(Define::Set("DEBUG=1".to_owned()));
    }
    other
}
