//! `loadlint swizzles`: each hooked method as its chain, then the swizzles that are in none.

use std::io::{self, Write};

use crate::finding::listed;
use crate::report::table::{Cell, Table};
use crate::report::terminal::{BOLD, DIM, printable};
use crate::view::{ChainEnding, HookedView, ProgramView, SwizzleView};

/// How many subclasses are named under a chain.
const MAX_SUBCLASSES: usize = 5;

pub fn write_swizzles(out: &mut dyn Write, programs: &[ProgramView]) -> io::Result<()> {
    super::write_programs(out, programs, write_program)
}

fn write_program(out: &mut dyn Write, program: &ProgramView) -> io::Result<()> {
    if program.swizzles.is_empty() {
        writeln!(out, "  No launch code that was followed swizzles a method.")?;
    }
    for group in group_subclasses(&program.hooked) {
        writeln!(out, "\n{BOLD}{}{BOLD:#}", printable(&group.chain.method))?;
        write_chain(out, group.chain)?;
        for (title, classes) in [
            ("Inherited by", &group.inheriting),
            ("Reached through super from", &group.overriding),
            ("May be reached, through code that was not read, from", &group.unsure),
        ] {
            if !classes.is_empty() {
                writeln!(out, "  {DIM}{title} {}{DIM:#}", printable(&listed(classes, MAX_SUBCLASSES)))?;
            }
        }
    }
    let unresolved: Vec<_> = program.swizzles.iter().filter(|swizzle| swizzle.unresolved.is_some()).collect();
    write_list(out, "Not resolved", &unresolved)?;
    write_list(out, "After main, in +initialize", &Vec::from_iter(&program.later_swizzles))
}

pub(super) fn write_chain(out: &mut dyn Write, chain: &HookedView) -> io::Result<()> {
    let rows = chain.runs.iter().zip(&chain.bodies).enumerate().map(|(index, (name, body))| {
        let installer = body
            .installed
            .as_ref()
            .map(|it| format!("{}by {}", if it.may { "if installed " } else { "" }, it.root));
        let place = body.installed.as_ref().map(|swizzle| &swizzle.location).or(body.defined.as_ref());
        [
            Cell::styled(&(index + 1).to_string(), DIM).aligned_right(),
            Cell::plain(&format!("{name}{}", if body.may { " (may)" } else { "" })),
            Cell::plain(body.owner.as_deref().unwrap_or("not read")),
            Cell::plain(&installer.unwrap_or_default()),
            place.map(Cell::place).unwrap_or_default(),
        ]
    });
    Table::from_iter(rows).write(out)?;
    let ending = match chain.end {
        ChainEnding::Returns => return Ok(()),
        ChainEnding::Loops => "Loops",
        ChainEnding::Unrecognized => "Crashes",
        ChainEnding::Unknown => "Not known further",
    };
    writeln!(out, "  {BOLD}{ending}:{BOLD:#} {}", printable(chain.reason.as_deref().unwrap_or_default()))
}

fn write_list(out: &mut dyn Write, title: &str, swizzles: &[&SwizzleView]) -> io::Result<()> {
    if !swizzles.is_empty() {
        writeln!(out, "\n{BOLD}{title}{BOLD:#}")?;
    }
    // A loop gives the same swizzle many times.
    let rows = swizzles.chunk_by(|a, b| a == b).map(|same| {
        let swizzle = same[0];
        let what: Vec<_> = swizzle.method.iter().chain(&swizzle.unresolved).map(String::as_str).collect();
        let times = if same.len() > 1 { format!(" ({} times)", same.len()) } else { String::new() };
        [
            Cell::plain(&swizzle.root),
            Cell::plain(&swizzle.owner),
            Cell::plain(&(what.join(": ") + &times)),
            Cell::place(&swizzle.location),
        ]
    });
    Table::from_iter(rows).write(out)
}

/// A chain, with the subclasses that add no hook to it.
struct ChainGroup<'v> {
    chain: &'v HookedView,
    inheriting: Vec<&'v str>,
    overriding: Vec<&'v str>,
    unsure: Vec<&'v str>,
}

fn group_subclasses(hooked: &[HookedView]) -> Vec<ChainGroup<'_>> {
    let mut groups: Vec<ChainGroup<'_>> = Vec::new();
    for chain in hooked {
        let first_hook = chain.bodies.iter().position(|body| body.installed.is_some());
        let mut same_selector =
            groups.iter_mut().rev().take_while(|group| group.chain.selector() == chain.selector());
        let base = match first_hook {
            Some(first) => same_selector
                .find(|group| group.chain.runs == chain.runs[first..] && group.chain.end == chain.end),
            None => same_selector.find(|group| chain.may_reach.as_deref() == Some(group.chain.class())),
        };
        match (base, first_hook) {
            (Some(group), Some(0)) => group.inheriting.push(chain.class()),
            (Some(group), Some(_)) => group.overriding.push(chain.class()),
            (Some(group), None) => group.unsure.push(chain.class()),
            (None, _) => {
                groups.push(ChainGroup {
                    chain,
                    inheriting: Vec::new(),
                    overriding: Vec::new(),
                    unsure: Vec::new(),
                });
            }
        }
    }
    groups
}
