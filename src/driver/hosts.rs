//! Test bundles that leave the launch of their host as it is. They share its results and are not simulated.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::analysis::Evidence;
use crate::finding::Finding;
use crate::model::{BuildPlan, Class, LinkOrder, Linkage, Method, Program, TargetId, Unit};
use crate::view::{OrderView, SummaryView};

/// A test bundle that only adds plain classes to its host.
pub struct Guest {
    /// The index of the host's own program.
    pub host: usize,
    classes: usize,
}

/// The guests among the programs of the plan, by index.
pub fn guests(evidence: Evidence<'_>) -> FxHashMap<usize, Guest> {
    let programs = &evidence.plan.programs;
    let mut guests = FxHashMap::default();
    for (host_index, host) in programs.iter().enumerate() {
        let is_hosted = |(_, bundle): &(usize, &Program)| {
            bundle.host == Some(host.root)
                && (bundle.platform, bundle.arch, bundle.basis) == (host.platform, host.arch, host.basis)
        };
        let bundles: Vec<_> = programs.iter().enumerate().filter(is_hosted).collect();
        if bundles.is_empty() || has_own_budget(host, evidence) {
            continue;
        }
        let contents = HostContents::of(host, evidence);
        for (index, bundle) in bundles {
            if let Some(classes) = contents.plain_classes_added_by(bundle, evidence) {
                guests.insert(index, Guest { host: host_index, classes });
            }
        }
    }
    guests
}

impl Guest {
    /// What holds in the host holds in the bundle's process too.
    pub fn share_findings(&self, bundle: &Program, findings: &mut [Finding], plan: &BuildPlan) {
        let host = &plan.programs[self.host].name;
        for finding in findings.iter_mut().filter(|finding| finding.programs.contains(host)) {
            finding.programs.push(bundle.name.clone());
        }
    }

    pub fn summary(&self, bundle: &Program, host: &SummaryView, plan: &BuildPlan) -> SummaryView {
        let target = &plan.targets[bundle.root];
        let order = match &target.order {
            LinkOrder::Known(_) => host.order.clone(),
            assumed => OrderView::from(assumed),
        };
        SummaryView {
            name: bundle.name.to_string(),
            order,
            is_test: target.is_test,
            classes: host.classes + self.classes,
            ..host.clone()
        }
    }
}

struct HostContents<'a> {
    targets: FxHashSet<TargetId>,
    /// How many parts of the host were not read.
    unseen: usize,
    /// The classes that the host defines.
    defined: FxHashSet<&'a str>,
    /// The classes that the host subclasses or has categories on.
    extended: FxHashSet<&'a str>,
}

impl<'a> HostContents<'a> {
    fn of(host: &Program, evidence: Evidence<'a>) -> Self {
        let targets: FxHashSet<_> = host.targets.iter().copied().collect();
        let units = || targets.iter().flat_map(|target| units_of(*target, evidence));
        Self {
            defined: units().flat_map(|unit| &unit.classes).map(|class| class.name.as_str()).collect(),
            extended: units().flat_map(Unit::extended_classes).map(|name| name.as_str()).collect(),
            unseen: host.unseen.len(),
            targets,
        }
    }

    /// The number of the bundle's classes, if it adds nothing else that a launch or a rule could notice.
    fn plain_classes_added_by(&self, bundle: &Program, evidence: Evidence<'a>) -> Option<usize> {
        let targets = &evidence.plan.targets;
        let root = &targets[bundle.root];
        let is_loaded_by_host =
            |target: TargetId| targets[target].kind.is_image() && self.targets.contains(&target);
        if !root.deps.iter().all(|link| is_loaded_by_host(link.target))
            || bundle.unseen.len() != self.unseen
            || has_own_budget(bundle, evidence)
        {
            return None;
        }
        let mut names = FxHashSet::default();
        for unit in units_of(bundle.root, evidence) {
            let is_plain = matches!(unit.linkage, Linkage::Object)
                && unit.categories.is_empty()
                && unit.initializers.is_empty()
                && unit.classes.iter().all(|class| self.is_plain(class) && names.insert(&class.name));
            if !is_plain {
                return None;
            }
        }
        Some(names.len())
    }

    /// Whether a class has no launch code, and no tie to a class of the host.
    fn is_plain(&self, class: &Class) -> bool {
        let is_launch_code =
            |method: &Method| method.is_load() || method.is_initialize() || method.mentions_super_load;
        class.members.nonlazy.is_none()
            && !class.members.methods.iter().any(is_launch_code)
            && !self.defined.contains(class.name.as_str())
            && !self.extended.contains(class.name.as_str())
            && !class.superclass.as_deref().is_some_and(|name| self.defined.contains(name))
    }
}

fn units_of(target: TargetId, evidence: Evidence<'_>) -> impl Iterator<Item = &Unit> {
    let Evidence { plan, facts, .. } = evidence;
    let ids = plan.targets[target].inputs.iter().flat_map(|input| &facts.units_of_input[*input]);
    ids.map(|unit| &facts.units[*unit])
}

/// A budget that names one program gives a finding that the other does not share.
fn has_own_budget(program: &Program, evidence: Evidence<'_>) -> bool {
    evidence.config.budgets.iter().any(|budget| budget.program.as_deref() == Some(program.name.as_str()))
}
