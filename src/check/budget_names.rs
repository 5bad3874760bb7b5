//! Budgets whose `program` or `owner` matches nothing. A mistyped name would otherwise pass for ever.

use std::cell::LazyCell;

use crate::analysis::Evidence;
use crate::catalog::did_you_mean;
use crate::config::Budget;
use crate::finding::{BUDGET_RULE, Finding, Label, Severity};
use crate::model::{BuildPlan, Name};
use crate::source::{At, Place};

/// A finding for each budget that limits nothing in this run. It is a warning if the name is not in
/// `plan_whole_project` either, which is called only when there is such a budget.
pub fn check(evidence: Evidence<'_>, plan_whole_project: impl FnOnce() -> Vec<BuildPlan>) -> Vec<Finding> {
    let Evidence { plan, config, sources, .. } = evidence;
    let Some(settings) = config.path.as_ref().filter(|_| config.is_enabled(BUDGET_RULE)) else {
        return Vec::new();
    };
    let whole_project = LazyCell::new(plan_whole_project);
    let mut findings = Vec::new();
    for budget in &config.budgets {
        let Some((key, name)) = name_not_in(plan, budget) else { continue };
        let plans: Vec<_> = whole_project.iter().chain([plan]).collect();
        let names: Vec<_> = plans.iter().flat_map(|plan| key.names_in_project(plan)).collect();
        // A dependency that is not installed may bring others, whose names are not known.
        let mut programs = plans.iter().flat_map(|plan| &plan.programs);
        let may_be_unseen = key == BudgetKey::Owner && programs.any(|program| !program.unseen.is_empty());
        let (severity, fault) = if may_be_unseen || names.contains(&name) {
            (Severity::Note, "is not in this run")
        } else {
            (Severity::Warning, "is not in the project")
        };
        let word = key.word();
        let label =
            Label::new(Place { file: sources.id(settings), at: At::Line(budget.line) }, "limits nothing");
        let message = format!("a budget names the {word} {name}, which {fault}");
        let suggestion = did_you_mean(name, names).filter(|_| severity == Severity::Warning);
        findings.push(Finding {
            help: suggestion
                .unwrap_or_else(|| "`loadlint plan` lists the programs and their owners".to_owned()),
            ..Finding::new(BUDGET_RULE, severity, format!("no {word} {name}"), message, label)
        });
    }
    findings
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum BudgetKey {
    Program,
    Owner,
}

impl BudgetKey {
    fn word(self) -> &'static str {
        match self {
            Self::Program => "program",
            Self::Owner => "owner",
        }
    }

    /// Every name that the key can have in some run. An owner exists even if it compiles nothing.
    fn names_in_project(self, plan: &BuildPlan) -> Vec<&str> {
        let mut names: Vec<&Name> = Vec::new();
        match self {
            Self::Program => names.extend(plan.programs.iter().map(|program| &program.name)),
            Self::Owner => {
                names.extend(plan.owners.iter().map(|owner| &owner.name));
                names
                    .extend(plan.targets.iter().filter_map(|target| Some(&target.dependency.as_ref()?.name)));
                names.extend(
                    plan.targets.iter().filter(|target| target.inputs.is_empty()).map(|target| &target.name),
                );
            }
        }
        names.into_iter().map(Name::as_str).collect()
    }
}

fn name_not_in<'b>(plan: &BuildPlan, budget: &'b Budget) -> Option<(BudgetKey, &'b str)> {
    let named = [(BudgetKey::Program, &budget.program), (BudgetKey::Owner, &budget.owner)];
    let mut names = named.into_iter().filter_map(|(key, name)| Some((key, name.as_deref()?)));
    names.find(|(key, name)| !key.names_in_project(plan).contains(name))
}
