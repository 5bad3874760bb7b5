//! The limits that `[[budget]]` sets on launch work.

use super::context::Context;
use crate::config::Budget;
use crate::finding::{Finding, Label, Severity};
use crate::link::ObjectId;
use crate::runtime::{ClassRef, Root};
use crate::source::{At, Place};

pub fn check(context: &Context<'_, '_>) -> Vec<Finding> {
    let (process, config) = (context.process, context.evidence.config);
    let is_for_program =
        |budget: &&Budget| budget.program.as_ref().is_none_or(|name| process.link.program.name == *name);
    let mut findings = Vec::new();
    for budget in config.budgets.iter().filter(is_for_program) {
        let is_counted = |object: ObjectId| {
            let owner = &context.evidence.plan.owners[process.link.objects[object].owner];
            budget.owner.as_ref().is_none_or(|name| owner.name == *name)
        };
        let roots = |is_load: bool| -> Vec<_> {
            let is_wanted = |root: &&Root<'_>| root.load().is_some() == is_load && is_counted(root.object);
            process
                .roots
                .iter()
                .filter(is_wanted)
                .map(|root| Label::new(root.place(), context.root(root)))
                .collect()
        };
        let realized = context
            .launch
            .timeline
            .realized
            .iter()
            .filter(|realized| is_counted(process.link.classes[realized.class].0));
        let classes = realized.map(|realized| {
            Label::new(
                process.link.classes[realized.class].1.place,
                process.name(ClassRef::Own(realized.class)),
            )
        });
        let counts = [
            (budget.loads, "+load methods", roots(true)),
            (budget.constructors, "constructors", roots(false)),
            (budget.realized_classes, "classes realized before main", classes.collect()),
        ];
        findings.extend(
            counts
                .into_iter()
                .filter_map(|(limit, what, counted)| excess(context, budget, limit?, what, counted)),
        );
    }
    findings
}

/// The finding for a limit that is exceeded. It lists every counted place, so that a check of only the
/// changed files still shows it.
fn excess(
    context: &Context<'_, '_>,
    budget: &Budget,
    limit: usize,
    what: &str,
    mut counted: Vec<Label>,
) -> Option<Finding> {
    let (count, first_over) = (counted.len(), counted.get(limit)?.place);
    let program = &context.process.link.program.name;
    let whose =
        budget.owner.as_ref().map_or_else(|| program.to_string(), |owner| format!("{owner} in {program}"));
    // The subject uses only the budget's own words, since a program may be named after the checkout's folder.
    let named: Vec<_> = budget
        .owner
        .as_deref()
        .into_iter()
        .chain([budget.program.as_deref().unwrap_or("each program")])
        .collect();
    let mut finding = context.finding(
        Severity::Error,
        format!("{}: {what}", named.join(" in ")),
        format!("{whose} is over its budget for {what}: {count}, and the limit is {limit}"),
        Label::new(first_over, format!("number {} of {count}", limit + 1)),
        "move work after launch, or raise the budget; `loadlint cost` shows what each root costs",
    );
    finding.total = Some(count);
    counted.remove(limit);
    finding.related = place_of(context, budget)
        .map(|place| Label::new(place, "the budget"))
        .into_iter()
        .chain(counted)
        .collect();
    Some(finding)
}

fn place_of(context: &Context<'_, '_>, budget: &Budget) -> Option<Place> {
    Some(Place {
        file: context.evidence.sources.id(context.evidence.config.path.as_ref()?),
        at: At::Line(budget.line),
    })
}
