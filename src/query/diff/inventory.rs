//! A program's dependencies, with the hazards and replaced methods of each owner.

use std::collections::BTreeMap;

use crate::analysis::{Effect, Step};
use crate::model::{Basis, Dependency, DependencyKind, OrderedSet, Severity, is_pods_umbrella};
use crate::query::program::Program;
use crate::runtime::{ClassRef, Definition, Holder};
use crate::view::{BlindSpotView, DependencyView, HazardView, InventoryView, ReplacementView};

/// How many different hazards of a root are listed.
const MAX_HAZARDS: usize = 64;

impl<'a> Program<'_, 'a> {
    pub fn inventory(self) -> InventoryView {
        let program = self.process.link.program;
        let blind_spots = program.unseen.iter().map(|part| {
            let kinds = DependencyKind::ALL.into_iter().filter(|kind| part.may_hide(*kind));
            BlindSpotView {
                name: part.name().to_owned(),
                kinds: kinds.map(|it| it.name().to_owned()).collect(),
            }
        });
        InventoryView {
            program: program.name.to_string(),
            is_built: program.basis != Basis::Unlinked,
            is_test: self.evidence.plan.targets[program.root].is_test,
            dependencies: self.dependencies(),
            blind_spots: blind_spots.filter(|spot| !spot.kinds.is_empty()).collect(),
            hazards: self.hazards(),
            replacements: self.replacements(),
        }
    }

    fn dependencies(self) -> Vec<DependencyView> {
        let (plan, program) = (self.evidence.plan, self.process.link.program);
        let of_targets = program.targets.iter().filter_map(|target| plan.dependency_of(*target));
        let owners = self.process.link.objects.iter().map(|object| object.owner).collect::<OrderedSet<_>>();
        let vendored = owners.iter().map(|owner| &plan.owners[*owner]).filter(|it| it.is_vendored);
        let of_files = vendored.filter(|owner| !is_pods_umbrella(&owner.name)).map(|owner| {
            owner
                .dependency
                .clone()
                .unwrap_or_else(|| Dependency::new(owner.name.clone(), DependencyKind::Library))
        });
        let unseen = program.unseen.iter().filter_map(|part| Some((part.of_dependency()?.clone(), false)));
        let mut by_name = BTreeMap::new();
        for (Dependency { name, kind, version }, is_read) in
            of_targets.chain(of_files).map(|it| (it, true)).chain(unseen)
        {
            let view =
                DependencyView { name: name.to_string(), kind: kind.name().to_owned(), version, is_read };
            by_name.entry(name).or_insert(view);
        }
        by_name.into_values().collect()
    }

    fn hazards(self) -> Vec<HazardView> {
        let does = |step: &Step<'a>| match &step.effect {
            Effect::Hazard(hazard) if hazard.severity > Severity::Note => Some(hazard.does),
            _ => None,
        };
        let nearest = self.launch.nearest_goals(does, MAX_HAZARDS);
        let mut hazards = OrderedSet::default();
        for (position, root) in self.process.roots.iter().enumerate() {
            for does in self.launch.goals_of(position, |step| does(step).is_some(), &nearest).filter_map(does)
            {
                let owner = self.owner(root.object).name.to_string();
                hazards.insert(HazardView { owner, root: self.labels().root(root), does: does.to_owned() });
            }
        }
        Vec::from_iter(hazards)
    }

    fn replacements(self) -> Vec<ReplacementView> {
        let process = self.process;
        let owner = |it: Definition<'a>| self.owner(process.object_of(it.holder)).name.to_string();
        let view = |winner: Definition<'a>, loser: Option<Definition<'a>>| ReplacementView {
            method: self.labels().method(
                process.class_holding(winner.holder),
                winner.method.side,
                &winner.method.selector,
            ),
            winner: owner(winner),
            loser: loser.map(owner),
            winner_known: loser.is_none_or(|loser| process.is_winner_known(winner, loser)),
        };
        let mut replacements = OrderedSet::default();
        for contest in process.classes().flat_map(|class| process.contests(class)) {
            if let [winner, losers @ ..] = &self.rivals(contest.definitions)[..] {
                replacements.extend(losers.iter().map(|loser| view(*winner, Some(*loser))));
            }
        }
        for definition in
            process.link.categories.indices().flat_map(|id| process.listed_in(Holder::Category(id)))
        {
            let (class, method) = (process.class_holding(definition.holder), definition.method);
            if matches!(class, ClassRef::External(_))
                && !method.is_load()
                && process.system_implements(class, method.side, &method.selector)
                && process.definitions(class, method.side, &method.selector).first() == Some(&definition)
            {
                replacements.insert(view(definition, None));
            }
        }
        Vec::from_iter(replacements)
    }
}
