//! Adds locked targets to a plan, each at its recorded place in the link order.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::model::{
    BuildPlan, CompileSettings, Input, InputKind, LOCK_FILE, LinkOrder, LinkedTarget, LockUse,
    LockedDependency, LockedProgram, LockedTarget, Name, Owner, OwnerId, Program, Target, TargetId, Unseen,
};
use crate::project::assemble::link_graph::targets_of;
use crate::source::{Sources, normalize};

pub struct Graft<'a> {
    lock_use: &'a LockUse,
    sources: &'a Sources,
    /// The targets that were added for earlier programs, by key.
    added: FxHashMap<Name, TargetId>,
}

impl<'a> Graft<'a> {
    pub fn new(lock_use: &'a LockUse, sources: &'a Sources) -> Self {
        Self { lock_use, sources, added: FxHashMap::default() }
    }

    pub fn add(
        &mut self,
        plan: &mut BuildPlan,
        program: &Program,
        locked: &LockedProgram,
        standing: &[&LockedDependency],
    ) {
        if standing.is_empty() {
            return;
        }
        let mut by_key: FxHashMap<Name, TargetId> =
            program.targets.iter().map(|id| (plan.targets[*id].name.clone(), *id)).collect();
        let mut stand_ins = Vec::new();
        for entry in standing {
            plan.stand_ins.shared_work.extend(entry.shared_work.iter().cloned());
            for target in &entry.targets {
                let id = self.target(plan, program, entry, target);
                by_key.insert(target.key.clone(), id);
                stand_ins.push(id);
            }
        }

        let entries = locked.needs.iter().filter_map(|needed| self.lock_use.lock.entry(needed));
        let of_dependencies = entries.flat_map(|entry| &entry.targets).map(|it| (&it.key, &it.links));
        for (key, links) in locked.targets.iter().map(|(key, links)| (key, links)).chain(of_dependencies) {
            let find = |key: &Name| by_key.get(key).or_else(|| by_key.get(key.split('#').next()?)).copied();
            let recorded: Vec<_> = links.iter().filter_map(find).collect();
            if let Some(user) = find(key) {
                relink(&mut plan.targets[user], &recorded);
            }
        }

        // Only a dependency that is now unseen links these, so their place is not known.
        let reached = targets_of(program, &plan.targets);
        for target in stand_ins.into_iter().filter(|target| !reached.contains(target)) {
            let reason = format!("{LOCK_FILE} does not say where {} is linked", plan.targets[target].name);
            plan.targets[target].order = LinkOrder::Assumed(reason);
            plan.targets[program.host.unwrap_or(program.root)]
                .deps
                .push(LinkedTarget { target, force_load: false });
        }
    }

    fn target(
        &mut self,
        plan: &mut BuildPlan,
        program: &Program,
        entry: &LockedDependency,
        locked: &LockedTarget,
    ) -> TargetId {
        if let Some(id) = self.added.get(&locked.key) {
            return *id;
        }
        let order = match locked.is_order_known {
            true => LinkOrder::Known(LOCK_FILE.to_owned()),
            false => LinkOrder::Assumed(format!("it was assumed when {LOCK_FILE} was written")),
        };
        let unread = |(name, reason): &(String, String)| {
            Unseen::dependency(entry.dependency.clone(), reason).linked_as(name)
        };
        let mut target = Target {
            is_in_package: locked.is_in_package,
            // The lock has no symbols. It lists only the archive members that were linked, so all are taken.
            is_incomplete: true,
            unseen: entry.unread.iter().map(unread).collect(),
            dependency: Some(entry.dependency.clone()),
            ..Target::new(locked.name(), locked.kind, order)
        };
        let owner = owner_of(entry, plan);
        let settings = Arc::new(CompileSettings {
            platform: program.platform,
            arch: program.arch,
            ..Default::default()
        });
        for objects in locked.objects.chunk_by(|a, b| a.path == b.path) {
            let file = self.sources.id(&normalize(&self.lock_use.folder.join(&objects[0].path)));
            let input = plan.inputs.push(Input {
                file,
                kind: InputKind::Locked,
                settings: Arc::clone(&settings),
                owner,
            });
            plan.stand_ins.objects.insert(input, objects.to_vec());
            target.inputs.push(input);
        }
        let id = plan.targets.push(target);
        plan.stand_ins.keys.insert(id, locked.key.clone());
        self.added.insert(locked.key.clone(), id);
        id
    }
}

fn owner_of(entry: &LockedDependency, plan: &mut BuildPlan) -> OwnerId {
    let known = plan.owners.position(|owner| owner.is_vendored && owner.name == entry.dependency.name);
    known.unwrap_or_else(|| plan.owners.push(Owner::of_dependency(entry.dependency.clone())))
}

/// Links each recorded library that the target lacks right after the one that it followed.
fn relink(user: &mut Target, recorded: &[TargetId]) {
    let mut next = 0;
    for &target in recorded {
        next = 1 + user.deps.iter().position(|link| link.target == target).unwrap_or_else(|| {
            user.deps.insert(next, LinkedTarget { target, force_load: false });
            next
        });
    }
}
