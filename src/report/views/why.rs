//! `loadlint why`: one answer for each program, or for all programs that have the same.

use std::io::{self, Write};

use crate::report::table::{Cell, Table};
use crate::report::terminal::{BOLD, DIM, printable};
use crate::report::wording;
use crate::view::{AnswerView, WhyView};

pub fn write_why(out: &mut dyn Write, why: &WhyView) -> io::Result<()> {
    let mut groups: Vec<(AnswerView, Vec<&str>)> = Vec::new();
    for answer in &why.answers {
        let unnamed = AnswerView { program: String::new(), ..answer.clone() };
        match groups.iter_mut().find(|(other, _)| *other == unnamed) {
            Some((_, programs)) => programs.push(&answer.program),
            None => groups.push((unnamed, vec![&answer.program])),
        }
    }
    for (index, (answer, programs)) in groups.iter().enumerate() {
        if index > 0 {
            writeln!(out)?;
        }
        let programs = programs.join(", ");
        let (subject, program) = (printable(&why.subject), printable(&programs));
        let order = wording::link_order(&answer.order);
        writeln!(out, "{BOLD}{subject}{BOLD:#} in {program} {DIM}({}){DIM:#}", printable(&order))?;
        for sentence in std::iter::once(&answer.summary).chain(&answer.details) {
            writeln!(out, "  {}", printable(sentence))?;
        }
        write_evidence(out, answer)?;
    }
    Ok(())
}

fn write_evidence(out: &mut dyn Write, answer: &AnswerView) -> io::Result<()> {
    if let Some(chain) = &answer.hooked {
        writeln!(out, "\n{BOLD}One message runs{BOLD:#}")?;
        super::swizzles::write_chain(out, chain)?;
    }
    if !answer.lookup.is_empty() {
        writeln!(out, "\n{BOLD}Lookup order{BOLD:#}")?;
        let rows = answer.lookup.iter().enumerate().map(|(index, definition)| {
            [
                Cell::ordinal(index + 1),
                Cell::plain(&definition.name),
                Cell::styled(if index == 0 && answer.hooked.is_none() { "runs" } else { "" }, BOLD),
                Cell::plain(if definition.synthesized { "synthesized" } else { "" }),
                Cell::plain(&definition.image),
                Cell::place(&definition.location),
            ]
        });
        Table::from_iter(rows).write(out)?;
    }
    for root in &answer.roots {
        super::calls::write_root(out, root)?;
    }
    if !answer.chain.is_empty() && answer.roots.is_empty() {
        writeln!(out, "\n{BOLD}Launch code{BOLD:#}")?;
        let rows = answer.chain.iter().enumerate().map(|(index, step)| {
            let arrow = if index == 0 { "" } else { "→ " };
            [Cell::plain(&format!("{arrow}{}", step.label)), Cell::place(&step.location)]
        });
        Table::from_iter(rows).write(out)?;
    }
    if !answer.runtime_paths.is_empty() {
        writeln!(out, "\n{BOLD}In the runtime{BOLD:#}")?;
        let paths = answer.runtime_paths.iter();
        Table::from_iter(paths.map(|path| [Cell::plain(&path.title), Cell::plain(&path.calls.join(" → "))]))
            .write(out)?;
    }
    Ok(())
}
