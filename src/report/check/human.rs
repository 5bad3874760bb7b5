//! Findings for a terminal: the worst first, and each group as one.

use std::io::{self, Write};

use super::{Checked, chain, first_related, summary};
use crate::finding::{Finding, listed};
use crate::model::OrderedMap;
use crate::report::excerpt::Excerpt;
use crate::report::terminal::{BOLD, DIM, Position, counted, printable, severity_style};

/// A chain that is longer than this gets a line for each step.
const CHAIN_WIDTH: usize = 108;
const MAX_GROUP_ITEMS: usize = 24;
const MAX_PROGRAMS: usize = 3;

pub fn write_findings(out: &mut dyn Write, checked: &Checked<'_>) -> io::Result<()> {
    for group in groups(checked.shown()) {
        write_group(out, group[0], &group[1..], checked)?;
        writeln!(out)?;
    }
    Ok(())
}

pub fn write_summary(out: &mut dyn Write, checked: &Checked<'_>) -> io::Result<()> {
    for line in summary::before_main(checked) {
        writeln!(out, "{}", printable(&line))?;
    }
    writeln!(out, "{BOLD}{}{BOLD:#}", printable(&summary::totals(checked)))?;
    let fixes = checked.findings.iter().filter_map(|finding| finding.fix.as_ref());
    let (safe, others): (Vec<_>, Vec<_>) = fixes.partition(|fix| fix.is_safe);
    for (fixes, flags) in [(safe, "--fix"), (others, "--fix --unsafe-fixes")] {
        if let Some(first) = fixes.first() {
            let findings = counted(fixes.len(), "finding", "findings");
            match first.is_verified {
                true => writeln!(out, "{findings} can be fixed with `{flags}`.")?,
                false => writeln!(out, "`{flags}` will try to fix {findings}.")?,
            }
        }
    }
    summary::next_steps(checked).iter().try_for_each(|step| writeln!(out, "{DIM}{step}{DIM:#}"))
}

/// Gathers the findings into groups, each at the position of its first finding.
fn groups(findings: Vec<&Finding>) -> impl Iterator<Item = Vec<&Finding>> {
    let mut groups = OrderedMap::<_, Vec<_>>::default();
    for (position, finding) in findings.into_iter().enumerate() {
        let key = finding.group.as_ref().map(|group| (finding.rule, &group.title)).ok_or(position);
        groups.entry(key).or_default().push(finding);
    }
    groups.into_values()
}

fn write_group(
    out: &mut dyn Write,
    first: &Finding,
    others: &[&Finding],
    checked: &Checked<'_>,
) -> io::Result<()> {
    let (style, severity) = (severity_style(first.severity), first.severity.name());
    let message = printable(&first.message);
    writeln!(out, "{style}{severity}[{}]{style:#}: {BOLD}{message}{BOLD:#}", first.rule)?;
    write_places(out, first, checked)?;
    write_chain(out, first, checked)?;
    let mut remark =
        |heading: &str, text: &str| writeln!(out, "  {BOLD}{heading}{BOLD:#}: {}", printable(text));
    if let (Some(group), [_, ..]) = (&first.group, others) {
        let items: Vec<_> = others.iter().filter_map(|other| Some(&other.group.as_ref()?.item)).collect();
        remark(
            "also",
            &format!("{} more for {}: {}", items.len(), group.title, listed(&items, MAX_GROUP_ITEMS)),
        )?;
    }
    if checked.run.programs.len() > 1 && !first.programs.is_empty() {
        remark("in", &listed(&first.programs, MAX_PROGRAMS))?;
    }
    first.notes.iter().try_for_each(|note| remark("note", note))?;
    if first.help.is_empty() { Ok(()) } else { remark("help", &first.help) }
}

fn write_places(out: &mut dyn Write, finding: &Finding, checked: &Checked<'_>) -> io::Result<()> {
    let (related, left_out) = first_related(finding);
    let labels = std::iter::once(&finding.primary).chain(related);
    let places: Vec<_> = labels.map(|label| (label, Excerpt::of(label.place, checked.sources))).collect();
    let last_line = places.iter().filter_map(|(_, excerpt)| Some(excerpt.as_ref()?.line)).max().unwrap_or(0);
    for (label, excerpt) in &places {
        match excerpt {
            Some(excerpt) => excerpt.write(out, &label.message, last_line)?,
            None => {
                let at = checked.sources.locate(label.place);
                let indent = last_line.to_string().len() + 2;
                let line = format!("{:indent$}──[{}] {}", "", Position(&at), printable(&label.message));
                writeln!(out, "{}", line.trim_end())?;
            }
        }
    }
    left_out.iter().try_for_each(|line| writeln!(out, "  {line}"))
}

fn write_chain(out: &mut dyn Write, finding: &Finding, checked: &Checked<'_>) -> io::Result<()> {
    let line = chain(finding);
    if line.chars().count() <= CHAIN_WIDTH {
        return if line.is_empty() { Ok(()) } else { writeln!(out, "  {line}") };
    }
    finding.chain.iter().enumerate().try_for_each(|(index, step)| {
        let (arrow, at) = (if index == 0 { "" } else { "→ " }, checked.sources.locate(step.place));
        writeln!(out, "  {arrow}{}  {DIM}{}{DIM:#}", printable(&step.message), Position(&at))
    })
}
