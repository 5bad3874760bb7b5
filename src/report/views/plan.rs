//! The build plan for people: each program, its targets in link order, and their files.

use std::io::{self, Write};

use crate::report::terminal::{BOLD, DIM, counted, printable};
use crate::view::{Certainty, PlanView, PlannedProgramView, TargetView};

pub fn write_plan(out: &mut dyn Write, plan: &PlanView) -> io::Result<()> {
    // For each target, the program under which its files are listed.
    let mut listed_in: Vec<Option<&str>> = vec![None; plan.targets.len()];
    for program in &plan.programs {
        write_heading(out, plan, program)?;
        for index in targets_of(program, plan) {
            let target = &plan.targets[index];
            write!(out, "  {BOLD}{}{BOLD:#}: {}", printable(&target.name), printable(&summary(target)))?;
            match listed_in[index] {
                Some(earlier) => writeln!(out, " {DIM}(listed under {}){DIM:#}", printable(earlier))?,
                None => {
                    listed_in[index] = Some(&program.name);
                    write_details(out, plan, target)?;
                }
            }
        }
        writeln!(out)?;
    }
    let programs = counted(plan.programs.len(), "program", "programs");
    writeln!(
        out,
        "{programs}, {}. Two files are paired only if one program holds both.",
        counted(plan.targets.len(), "target", "targets")
    )?;
    plan.scope
        .iter()
        .try_for_each(|paths| writeln!(out, "Findings must touch: {}", printable(&paths.join(", "))))
}

fn write_heading(out: &mut dyn Write, plan: &PlanView, program: &PlannedProgramView) -> io::Result<()> {
    let basis = match (program.basis, program.host) {
        (_, Some(host)) => format!(", a test bundle loaded into {}", plan.targets[host].name),
        ("inferred", _) => ", inferred from the paths and the layout of the tree".to_owned(),
        ("unlinked", _) => ", each linted alone".to_owned(),
        _ => String::new(),
    };
    writeln!(out, "{BOLD}{}{BOLD:#} ({}){}", printable(&program.name), program.platform, printable(&basis))
}

/// A program's targets: the host first, and each target before those that it links.
fn targets_of(program: &PlannedProgramView, plan: &PlanView) -> Vec<usize> {
    let mut is_seen = vec![false; plan.targets.len()];
    let mut order = Vec::new();
    let mut stack: Vec<usize> = [program.root].into_iter().chain(program.host).collect();
    while let Some(target) = stack.pop() {
        if !std::mem::replace(&mut is_seen[target], true) {
            order.push(target);
            stack.extend(plan.targets[target].links.iter().rev().map(|link| link.target));
        }
    }
    order
}

fn summary(target: &TargetView) -> String {
    let kind = match target.kind {
        _ if target.is_test => "test bundle",
        "dylib" => "dynamic library",
        "archive" => "static library",
        "objects" => "objects, linked whole",
        "prebuilt" => return "prebuilt".to_owned(),
        other => other,
    };
    let origin = target.manifest.as_ref().map(|manifest| format!(", from {manifest}"));
    format!("{kind}, {}{}", counted(target.files.len(), "file", "files"), origin.unwrap_or_default())
}

fn write_details(out: &mut dyn Write, plan: &PlanView, target: &TargetView) -> io::Result<()> {
    writeln!(out)?;
    let note = |out: &mut dyn Write, label: &str, text: &str| match text {
        "" => Ok(()),
        _ => writeln!(out, "    {DIM}{label}:{DIM:#} {}", printable(text)),
    };
    let source = &target.order.link_order_source;
    match target.order.link_order {
        Certainty::Assumed => note(out, "order assumed", source)?,
        Certainty::Known if target.kind == "prebuilt" || target.manifest.as_ref() == Some(source) => {}
        Certainty::Known => note(out, "order from", source)?,
    }
    let links = target
        .links
        .iter()
        .map(|link| format!("{}{}", link.name, if link.force_load { " (whole)" } else { "" }));
    note(out, "links", &links.collect::<Vec<_>>().join(", "))?;
    if !target.links.is_empty() {
        let flags = [(target.objc_flag, "-ObjC"), (target.all_load, "-all_load")]
            .into_iter()
            .filter(|(is_set, _)| *is_set);
        note(out, "linker flags", &flags.map(|(_, flag)| flag).collect::<Vec<_>>().join(" "))?;
    }
    note(out, "not seen", &target.unseen.join(", "))?;
    if let Some(objects) = &target.mapped_objects {
        return objects.iter().try_for_each(|object| writeln!(out, "      {}", printable(object)));
    }
    let usual = target.files.first().map_or(&[][..], |file| &plan.settings[file.settings].flags);
    note(out, "compiler flags", &usual.join(" "))?;
    target.files.iter().try_for_each(|file| {
        let own = plan.settings[file.settings].flags.iter().filter(|flag| !usual.contains(flag)).cloned();
        let owner = file.is_vendored.then(|| format!("vendored: {}", file.owner));
        match own.chain(owner).collect::<Vec<_>>().join(" ") {
            remarks if remarks.is_empty() => writeln!(out, "      {}", printable(&file.file)),
            remarks => writeln!(out, "      {} {DIM}({}){DIM:#}", printable(&file.file), printable(&remarks)),
        }
    })
}
