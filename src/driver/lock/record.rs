//! Makes a lock of the simulated programs: their dependencies, and where each is linked.

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use rustc_hash::{FxHashMap, FxHashSet};

use super::launch_code::unused_name;
use super::objects::ObjectRecorder;
use crate::analysis::{Evidence, Launch, Simulation};
use crate::link::ObjectId;
use crate::model::{
    Basis, Dependency, DependencyKind, LinkOrder, Lock, LockedAction, LockedDependency, LockedObject,
    LockedProgram, LockedTarget, Name, OrderedMap, Program, TargetId, UnitId, is_pods_umbrella,
};
use crate::source::{last_component, relative};

struct Recorder<'r, 'a> {
    evidence: Evidence<'a>,
    folder: &'r Path,
    /// The programs that have a link line, apps before tests.
    launches: Vec<&'r Launch<'a>>,
    object_recorders: Vec<OnceCell<ObjectRecorder<'r, 'a>>>,
    /// The key and the dependency of each target that belongs to one.
    targets: OrderedMap<TargetId, (Name, Dependency)>,
    /// The first launch that links each unit of a target, and its object there.
    objects: FxHashMap<(TargetId, UnitId), (usize, ObjectId)>,
}

/// Paths in the lock start from `folder`. The caller fills in what the simulation does not know.
pub fn record(simulation: &Simulation<'_>, folder: &Path) -> Lock {
    let recorder = Recorder::new(simulation, folder);
    let mut entries = BTreeMap::new();
    for (target, (key, dependency)) in &recorder.targets {
        recorder.add_target(*target, key, entry_of(&mut entries, dependency));
    }
    let mut programs = Vec::new();
    for program in recorder.launches.iter().map(|launch| launch.process.link.program) {
        let mut needs: BTreeSet<_> =
            program.targets.iter().filter_map(|it| Some(recorder.targets.get(it)?.1.clone())).collect();
        for part in &program.unseen {
            let Some(missing) = part.of_dependency() else { continue };
            let dependency = needs.iter().find(|read| read.name == missing.name).unwrap_or(missing).clone();
            entry_of(&mut entries, &dependency).unread.push((part.name().to_owned(), part.reason.clone()));
            needs.insert(dependency);
        }
        programs.push(recorder.program(program, Vec::from_iter(needs)));
    }
    programs.sort_by(|a, b| a.name.cmp(&b.name));
    for entry in entries.values_mut() {
        entry.unread.sort();
        entry.unread.dedup();
        entry.targets.sort_by(|a, b| a.key.cmp(&b.key));
        entry.shared_work.sort_by(|(a, _), (b, _)| a.cmp(b));
        entry.shared_work.dedup_by(|(a, _), (b, _)| a == b);
    }
    Lock { programs, dependencies: entries.into_values().collect(), ..Lock::default() }
}

fn entry_of<'e>(
    entries: &'e mut BTreeMap<Dependency, LockedDependency>,
    dependency: &Dependency,
) -> &'e mut LockedDependency {
    entries.entry(dependency.clone()).or_insert_with(|| LockedDependency {
        dependency: dependency.clone(),
        unread: Vec::new(),
        targets: Vec::new(),
        shared_work: Vec::new(),
    })
}

impl<'r, 'a> Recorder<'r, 'a> {
    fn new(simulation: &'r Simulation<'a>, folder: &'r Path) -> Self {
        let (evidence, plan) = (simulation.evidence, simulation.evidence.plan);
        let mut launches: Vec<_> = simulation
            .launches
            .iter()
            .filter(|it| it.process.link.program.basis != Basis::Unlinked)
            .collect();
        launches.sort_by_key(|launch| {
            let program = launch.process.link.program;
            (plan.targets[program.root].is_test, program.name.clone())
        });
        let mut keys: FxHashSet<Name> = plan.stand_ins.keys.values().cloned().collect();
        let (mut targets, mut objects) = (OrderedMap::default(), FxHashMap::default());
        for (index, link) in launches.iter().map(|launch| &launch.process.link).enumerate() {
            for &target in link.program.targets.iter().filter(|target| **target != link.program.root) {
                if let Some(dependency) =
                    plan.dependency_of(target).filter(|_| !targets.contains_key(&target))
                {
                    let new_key = || unused_name(&plan.targets[target].name, |key| keys.contains(key));
                    let key = plan.stand_ins.keys.get(&target).cloned().unwrap_or_else(new_key);
                    keys.insert(key.clone());
                    targets.insert(target, (key, dependency));
                }
            }
            for (id, object) in link.objects.iter_enumerated() {
                objects.entry((object.target, object.id)).or_insert((index, id));
            }
        }
        let object_recorders = launches.iter().map(|_| OnceCell::new()).collect();
        Self { evidence, folder, launches, object_recorders, targets, objects }
    }

    fn program(&self, program: &Program, needs: Vec<Dependency>) -> LockedProgram {
        let plan = self.evidence.plan;
        let is_own =
            |id: &TargetId| *id != program.root && !self.targets.contains_key(id) && !self.is_relay(*id);
        let mut own: Vec<_> = program.targets.iter().copied().filter(is_own).collect();
        own.sort_by_key(|id| plan.targets[*id].name.clone());
        let targets = std::iter::once(program.root).chain(own);
        LockedProgram {
            name: program.name.clone(),
            platform: program.platform,
            is_test: plan.targets[program.root].is_test,
            needs,
            targets: targets.map(|id| (plan.targets[id].name.clone(), self.links(id))).collect(),
        }
    }

    /// Whether a target only passes libraries on. Without the pods, it does not exist.
    fn is_relay(&self, id: TargetId) -> bool {
        let target = &self.evidence.plan.targets[id];
        !self.targets.contains_key(&id)
            && (is_pods_umbrella(&target.name) || target.inputs.is_empty() && !target.kind.is_image())
    }

    fn links(&self, user: TargetId) -> Vec<Name> {
        let targets = &self.evidence.plan.targets;
        let libraries = |id: TargetId| targets[id].deps.iter().rev().map(|link| link.target);
        let (mut pending, mut seen, mut keys) =
            (Vec::from_iter(libraries(user)), FxHashSet::default(), Vec::new());
        while let Some(id) = pending.pop() {
            match self.targets.get(&id) {
                _ if !seen.insert(id) => {}
                Some((key, _)) => keys.push(key.clone()),
                None if self.is_relay(id) => pending.extend(libraries(id)),
                None => keys.push(targets[id].name.clone()),
            }
        }
        keys
    }

    fn add_target(&self, id: TargetId, key: &Name, entry: &mut LockedDependency) {
        let Evidence { plan, facts, sources, .. } = self.evidence;
        let target = &plan.targets[id];
        let mut objects = Vec::new();
        for &input in &target.inputs {
            let file = plan.inputs[input].file;
            let path = portable_path(sources.path(file), self.folder, &entry.dependency);
            if facts.is_unread(input, file) {
                entry
                    .unread
                    .push((last_component(&path).to_owned(), "a file that could not be read".to_owned()));
            }
            for &(launch, object) in
                facts.units_of_input[input].iter().filter_map(|it| self.objects.get(&(id, *it)))
            {
                let recorder = self.object_recorders[launch]
                    .get_or_init(|| ObjectRecorder::new(self.evidence, self.launches[launch]));
                let Some(object) = recorder.object(object, path.clone()) else { continue };
                let shared =
                    shared_names(&object).filter_map(|name| recorder.code.shared_work.get_key_value(name));
                entry.shared_work.extend(shared.map(|(name, work)| (name.clone(), work.clone())));
                objects.push(object);
            }
        }
        entry.targets.push(LockedTarget {
            key: key.clone(),
            kind: target.kind,
            is_in_package: target.is_in_package,
            is_order_known: matches!(target.order, LinkOrder::Known(_)),
            links: self.links(id),
            objects,
        });
    }
}

fn shared_names(object: &LockedObject) -> impl Iterator<Item = &Name> {
    let steps = object.bodies().flat_map(|body| body.steps.iter().flatten());
    steps.filter_map(|step| if let LockedAction::Shares(name) = &step.action { Some(name) } else { None })
}

/// A path that is the same on every machine. Where Swift and Dart packages are kept differs from one to the next.
fn portable_path(path: &Path, folder: &Path, dependency: &Dependency) -> String {
    let from_lock = relative(path, folder);
    let parts: Vec<_> = from_lock.split('/').collect();
    let is_in_checkout = match dependency.kind {
        DependencyKind::SwiftPackage | DependencyKind::Pub => false,
        _ => {
            parts[0] != ".."
                || matches!(parts.iter().find(|it| **it != ".."), Some(&("node_modules" | "Pods")))
        }
    };
    if is_in_checkout {
        return from_lock;
    }
    let name = dependency.name.to_lowercase();
    let is_store = |part: &&str| ["checkouts", "artifacts", "node_modules", "plugins"].contains(part);
    let start = parts.iter().rposition(is_store).map_or(0, |store| store + 1);
    let top = parts[start..].iter().position(|part| part.to_lowercase().starts_with(last_component(&name)));
    let inside = top.map_or(parts.len(), |top| start + top + 1).min(parts.len() - 1);
    format!("{}/{}", dependency.name, parts[inside..].join("/"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_does_not_tell_where_packages_are_kept() {
        let path = |path: &str, name: &str, kind| {
            portable_path(Path::new(path), Path::new("/me/app/ios"), &Dependency::new(name, kind))
        };
        for store in ["/me/Library/DerivedData/LogApp-x/SourcePackages", "/me/app/ios/.build"] {
            let file = format!("{store}/checkouts/Log/Sources/Log/A.m");
            assert_eq!(path(&file, "log", DependencyKind::SwiftPackage), "log/Sources/Log/A.m");
        }
        assert_eq!(
            path("/me/.pub-cache/hosted/pub.dev/tap-1.0/ios/A.m", "tap", DependencyKind::Pub),
            "tap/ios/A.m"
        );
        assert_eq!(path("/me/app/node_modules/a/A.m", "a", DependencyKind::Npm), "../node_modules/a/A.m");
        assert_eq!(path("/opt/sdks/libAds.a", "Ads", DependencyKind::Library), "Ads/libAds.a");
    }
}
