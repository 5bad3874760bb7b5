//! Silences findings by comments, and reports the comments that are wrong or silence nothing.

use std::ops::RangeInclusive;

use rustc_hash::{FxHashMap, FxHashSet};

use super::conditions::depends_on_build;
use super::directive::{self, ALL, CommentMistake, SuppressionCommand};
use crate::analysis::Evidence;
use crate::finding::{Finding, Label, Severity};
use crate::model::Comment;
use crate::source::{FileId, Place, Sources};

const INVALID: &str = "invalid-suppression";
pub const UNUSED: &str = "unused-suppression";

/// The findings that are left, with those about the comments, and the ones that were silenced.
pub fn apply(
    mut findings: Vec<Finding>,
    evidence: &Evidence<'_>,
    is_partial: bool,
) -> (Vec<Finding>, Vec<Finding>) {
    let Evidence { plan, facts, config, sources, .. } = *evidence;
    if facts.comments.is_empty() {
        return (findings, Vec::new());
    }
    let vendored = plan.inputs.iter().filter(|input| plan.owners[input.owner].is_vendored);
    let vendored: FxHashSet<FileId> = vendored.map(|input| input.file).collect();
    let is_wanted = |finding: &Finding| {
        config.is_enabled(finding.rule) && !vendored.contains(&finding.primary.place.file)
    };

    let (mut suppressions, invalid) = Suppressions::read(&facts.comments, sources);
    findings.extend(invalid.into_iter().filter(is_wanted));
    let (suppressed, mut kept): (Vec<_>, Vec<_>) =
        findings.into_iter().partition(|it| suppressions.silence(it));

    let is_partial = is_partial || plan.targets.iter().any(|target| target.is_incomplete);
    let idle =
        suppressions.all.iter().filter(|it| !it.is_used && it.rule != UNUSED && config.is_enabled(it.rule));
    let unused: Vec<_> =
        idle.filter(|it| !is_conditional(it, sources)).map(|it| unused(it, is_partial)).collect();
    kept.extend(unused.into_iter().filter(|finding| is_wanted(finding) && !suppressions.silence(finding)));
    (kept, suppressed)
}

/// One rule of one comment.
struct Suppression {
    comment: Place,
    rule: &'static str,
    lines: RangeInclusive<u32>,
    is_used: bool,
}

struct Suppressions<'a> {
    sources: &'a Sources,
    all: Vec<Suppression>,
    by_file: FxHashMap<FileId, Vec<usize>>,
}

impl<'a> Suppressions<'a> {
    /// The suppressions in the comments, and the findings about comments that cannot be understood.
    fn read(comments: &[Comment], sources: &'a Sources) -> (Self, Vec<Finding>) {
        let mut this = Self { sources, all: Vec::new(), by_file: FxHashMap::default() };
        let mut mistakes = Vec::new();
        for in_file in comments.chunk_by(|a, b| a.place.file == b.place.file) {
            this.read_file(in_file, &mut mistakes);
        }
        (this, mistakes)
    }

    fn read_file(&mut self, comments: &[Comment], mistakes: &mut Vec<Finding>) {
        let mut open: Vec<usize> = Vec::new();
        for Comment { place, text } in comments {
            let directive = directive::parse(text);
            let is_well_formed = directive.mistakes.is_empty();
            mistakes.extend(directive.mistakes.into_iter().map(|mistake| invalid(*place, mistake)));
            let (Some(command), Some(line)) = (directive.command, self.sources.locate(*place).line) else {
                continue;
            };
            let lines = match command {
                SuppressionCommand::Next => line + 1..=next_line_of_code(self.sources, place.file, line),
                SuppressionCommand::This => line..=line,
                SuppressionCommand::Previous => line - 1..=line - 1,
                SuppressionCommand::File => 0..=u32::MAX,
                SuppressionCommand::Disable => line..=u32::MAX,
                SuppressionCommand::Enable => {
                    for rule in directive.rules {
                        if !self.close(&mut open, rule, line) && is_well_formed {
                            let message = format!("`loadlint:enable {rule}` closes no range");
                            let help = format!("delete it, or open the range with `loadlint:disable {rule}`");
                            mistakes.push(invalid(*place, CommentMistake { message, help }));
                        }
                    }
                    continue;
                }
            };
            for rule in directive.rules {
                open.extend((command == SuppressionCommand::Disable).then_some(self.all.len()));
                self.by_file.entry(place.file).or_default().push(self.all.len());
                self.all.push(Suppression { comment: *place, rule, lines: lines.clone(), is_used: false });
            }
        }
        mistakes.extend(open.into_iter().map(|index| {
            let Suppression { comment, rule, .. } = self.all[index];
            let message = format!("`loadlint:disable {rule}` is never closed");
            let help = format!("add `loadlint:enable {rule}`, or write `loadlint:disable:file {rule}`");
            invalid(comment, CommentMistake { message, help })
        }));
    }

    /// Ends the open ranges of a rule, and tells whether there was one.
    fn close(&mut self, open: &mut Vec<usize>, rule: &str, line: u32) -> bool {
        let closed: Vec<_> =
            open.extract_if(.., |index| rule == ALL || self.all[*index].rule == rule).collect();
        for &index in &closed {
            self.all[index].lines = *self.all[index].lines.start()..=line;
        }
        !closed.is_empty()
    }

    /// Whether a comment covers any place of the finding. Each one that does is marked as used.
    fn silence(&mut self, finding: &Finding) -> bool {
        // A budget lists every root, so an `all` on one of them would lift it for the whole program.
        let is_about_code = !finding.is_about_program() && ![INVALID, UNUSED].contains(&finding.rule);
        let mut is_silenced = false;
        for label in finding.labels() {
            let Some(indices) = self.by_file.get(&label.place.file) else { continue };
            let line = self.sources.locate(label.place).line.unwrap_or(0);
            for &index in indices {
                let suppression = &mut self.all[index];
                if (suppression.rule == finding.rule || suppression.rule == ALL && is_about_code)
                    && (suppression.lines.contains(&line) || suppression.comment == label.place)
                {
                    suppression.is_used = true;
                    is_silenced = true;
                }
            }
        }
        is_silenced
    }
}

/// The first line after `line` that is not blank, a comment, a pragma or an attribute on its own.
fn next_line_of_code(sources: &Sources, file: FileId, line: u32) -> u32 {
    let is_filler = |text: &&str| {
        let text = text.trim();
        let ends_comment_early = text.split_once("*/").is_some_and(|(_, code)| !code.is_empty());
        let is_comment = (text == "*" || ["/*", "* ", "*/"].iter().any(|start| text.starts_with(start)))
            && !ends_comment_early;
        let is_attribute = text.starts_with("__attribute__") && text.ends_with("))");
        text.is_empty() || text.starts_with("//") || text.starts_with("#pragma") || is_comment || is_attribute
    };
    let below =
        sources.line_start(file, line + 1).and_then(|start| sources.text(file).ok()?.get(start as usize..));
    line + 1 + below.unwrap_or_default().lines().take_while(is_filler).count() as u32
}

fn invalid(place: Place, CommentMistake { message, help }: CommentMistake) -> Finding {
    Finding {
        help,
        ..Finding::new(INVALID, Severity::Warning, message.clone(), message, Label::new(place, ""))
    }
}

fn unused(suppression: &Suppression, is_partial: bool) -> Finding {
    let Suppression { comment, rule, .. } = *suppression;
    let doubt = is_partial.then_some("it may be needed with code that this run did not read");
    let severity = if doubt.is_some() { Severity::Note } else { Severity::Warning };
    let message = format!("the suppression of `{rule}` silences nothing");
    Finding {
        help: "delete it, or move it to the line that the finding names".to_owned(),
        notes: doubt.into_iter().map(str::to_owned).collect(),
        ..Finding::new(UNUSED, severity, rule.to_owned(), message, Label::new(comment, ""))
    }
}

/// Whether another build may compile the covered code differently, and so need the comment.
fn is_conditional(suppression: &Suppression, sources: &Sources) -> bool {
    depends_on_build(sources.text(suppression.comment.file).unwrap_or_default(), &suppression.lines)
}
