//! How many callers of a collision's method get a definition that they do not mean.

use std::path::{Path, PathBuf};

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::codebase::Codebase;
use super::declarations::ContainerKind;
use super::losers::files_around;
use super::mentions::{Form, Mention, mentions_in};
use super::rename::{Meaning, Method};
use crate::analysis::Evidence;
use crate::finding::{Collision, Finding, Severity};
use crate::frontend::selectors::SelectorSearch;
use crate::frontend::switched_off;
use crate::source::FileId;

/// Gives each collision above a note the number of callers that mean a losing definition. They are the callers
/// that a rename of that definition would change.
pub fn count_misled_callers(
    findings: &mut [Finding],
    evidence: Evidence<'_>,
    real_path: impl Fn(&Path) -> PathBuf,
) {
    let mut loud: Vec<_> =
        findings.iter_mut().filter(|it| it.collision.is_some() && it.severity > Severity::Note).collect();
    if loud.is_empty() {
        return;
    }
    let names: Vec<_> = loud.iter().filter_map(|it| Some(it.collision.as_ref()?.selector.clone())).collect();
    let selectors: Vec<_> = names.iter().map(|name| name.as_str()).collect();
    let search = SelectorSearch::new(&selectors);
    let losers = loud.iter().flat_map(|it| &it.related).map(|label| label.place).collect();
    let files = files_around(evidence, &search, &losers);
    let codebase = Codebase::of_part(evidence, &files, |selector| search.is_for(selector), real_path);
    let candidates: Vec<_> =
        codebase.files.par_iter().map(|it| search.candidates_in(it.written.text)).collect();
    let mut linked = FxHashMap::default();
    for finding in &loud {
        linked.entry(finding.programs.clone()).or_insert_with(|| linked_files(&codebase, finding));
    }
    loud.par_iter_mut().for_each(|finding| {
        let Some(collision) = &finding.collision else { return };
        let (selector, linked) = (collision.selector.as_str(), &linked[&finding.programs]);
        let files = codebase.files.iter().zip(&candidates).filter(|(_, it)| it.contains(selector));
        let files = files.map(|(file, _)| file).filter(|file| linked.contains(&file.written.id));
        let notes = notes(&codebase, finding, collision, mentions_in(&codebase, files, selector));
        finding.notes.extend(notes);
    });
}

fn notes<'c, 's>(
    codebase: &'c Codebase<'s>,
    finding: &Finding,
    collision: &Collision,
    mut callers: Vec<Mention<'c, 's>>,
) -> Vec<String> {
    let selector = collision.selector.as_str();
    callers.retain(|it| matches!(it.form, Form::Send | Form::Dot(_)) && !it.assigns_to_getter(selector));
    drop_switched_off(&mut callers);

    let losers = finding.related.iter().filter_map(|label| {
        codebase.holders(selector).iter().find(|it| {
            (it.kind, it.side, it.place.at) == (ContainerKind::Implementation, collision.side, label.place.at)
                && codebase.same_file(it.place.file) == codebase.same_file(label.place.file)
        })
    });
    let losers: Vec<_> = losers.map(|loser| Method::new(codebase, loser, selector)).collect();

    let order = if collision.is_decided { "" } else { " in the assumed link order" };
    let other = if finding.related.len() == 1 { "the other" } else { "another" };
    let who = |count| {
        if count == 1 {
            ("1 caller sees".to_owned(), "gets")
        } else {
            (format!("{count} callers see"), "get")
        }
    };
    let mut notes = Vec::new();
    for loser in &losers {
        let count = callers.extract_if(.., |it| matches!(loser.meaning(it), Meaning::This)).count();
        let ((callers_see, get), title) = (who(count), loser.home.title());
        notes.extend((count > 0).then(|| {
            format!("{callers_see} it as {title} declares it, and {get} {other} definition{order}")
        }));
    }
    let may_mean = |it: &Mention<'c, 's>, loser: &Method<'c, 's>| {
        loser.is_declared_for(it) && matches!(loser.meaning(it), Meaning::AnyRival(_))
    };
    let count = callers.iter().filter(|it| losers.iter().any(|loser| may_mean(it, loser))).count();
    if count > 0 {
        notes.push(format!("{} several declarations of it, and may mean any definition", who(count).0));
    }
    notes
}

/// Drops the callers that no build compiles, such as those under `#if 0`.
fn drop_switched_off(callers: &mut Vec<Mention<'_, '_>>) {
    let mut spans_by_file = FxHashMap::default();
    callers.retain(|caller| {
        let file = &caller.file.written;
        let spans = spans_by_file.entry(file.id).or_insert_with(|| switched_off::spans(file.text));
        !switched_off::holds(spans, file.tokens[caller.keywords[0]].offset as usize)
    });
}

/// The files that the finding's programs compile. In another program, the same declaration may have no rival.
fn linked_files(codebase: &Codebase<'_>, finding: &Finding) -> FxHashSet<FileId> {
    let plan = codebase.evidence.plan;
    let programs = plan.programs.iter().filter(|program| finding.programs.contains(&program.name));
    let targets: FxHashSet<_> = programs.flat_map(|program| &program.targets).collect();
    let inputs = targets.into_iter().flat_map(|target| &plan.targets[*target].inputs);
    inputs.map(|input| codebase.same_file(plan.inputs[*input].file)).collect()
}
