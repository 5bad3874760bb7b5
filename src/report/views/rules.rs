//! `loadlint rules` and `loadlint explain`: the rule pages in a terminal.

use std::io::{self, Write};

use crate::catalog::RulePage;
use crate::report::table::{Cell, Table};
use crate::report::terminal::{BOLD, DIM, severity_style};

pub fn write_rules(out: &mut dyn Write, rules: &[RulePage]) -> io::Result<()> {
    let rows = rules.iter().map(|rule| {
        let level = match rule.is_default {
            true => Cell::styled(rule.severity.name(), severity_style(rule.severity)),
            false => Cell::styled("off", DIM),
        };
        [Cell::styled(rule.id, BOLD), level, Cell::plain(&rule.summary)]
    });
    Table::from_iter(rows).write(out)?;
    writeln!(out, "\n`loadlint explain RULE` prints a rule's page.")
}

pub fn write_rule(out: &mut dyn Write, rule: &RulePage) -> io::Result<()> {
    let RulePage { id, summary, severity, .. } = rule;
    let (style, severity) = (severity_style(*severity), severity.name());
    let state = if rule.is_default { "on" } else { "off" };
    writeln!(out, "{BOLD}{id}{BOLD:#}: {summary}\n{style}{severity}{style:#}, {state} by default\n")?;
    let mut is_in_fence = false;
    for line in rule.text.lines() {
        if line.starts_with("```") {
            is_in_fence = !is_in_fence;
        } else if let Some((code, _)) = line.split_once("// expect: ").filter(|_| is_in_fence) {
            writeln!(out, "    {code}{style}// reported here{style:#}")?;
        } else if is_in_fence && !line.is_empty() {
            writeln!(out, "    {line}")?;
        } else if let Some(heading) = line.strip_prefix("## ") {
            writeln!(out, "{BOLD}{heading}{BOLD:#}")?;
        } else {
            writeln!(out, "{line}")?;
        }
    }
    Ok(())
}
