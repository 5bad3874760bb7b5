//! The two versions of a program. What one of them could not read is left out of both, so that it never counts
//! as added or removed.

use std::borrow::Cow;
use std::collections::BTreeSet;

use crate::source::Location;
use crate::view::{DependencyView, InventoryView, ModelView, ProgramView};

/// The name that models without an inventory give to the sources that no target builds.
const NOT_BUILT: &str = "sources in no target";

pub struct Side<'m> {
    pub program: &'m ProgramView,
    /// A model that loadlint 0.1 saved has none.
    pub inventory: Option<&'m InventoryView>,
    pub dependencies: Vec<DependencyView>,
}

impl<'m> Side<'m> {
    /// The programs that a target builds.
    pub fn all_of(model: &'m ModelView) -> Vec<Self> {
        let side = |(index, program): (usize, &'m ProgramView)| {
            let inventory = model.inventories.get(index);
            let vendored = program.cost.owners.iter().filter(|owner| owner.vendored);
            let by_owner = vendored.map(|it| DependencyView {
                name: it.name.clone(),
                is_read: true,
                ..Default::default()
            });
            let dependencies = inventory.map_or_else(|| by_owner.collect(), |it| it.dependencies.clone());
            let is_built = inventory.map_or(program.name != NOT_BUILT, |it| it.is_built);
            is_built.then_some(Self { program, inventory, dependencies })
        };
        model.programs.iter().enumerate().filter_map(side).collect()
    }

    pub fn dependency(&self, name: &str) -> Option<&DependencyView> {
        self.dependencies.iter().find(|dependency| dependency.name == name)
    }

    /// Whether the side may have a dependency of the other that it does not know of. A part that is unseen on both
    /// sides explains no difference.
    fn may_lack(&self, dependency: &DependencyView, other: &Self) -> bool {
        let is_ours_alone = |name: &str| other.program.coverage.unseen.iter().all(|part| part.name != name);
        let is_of_kind = |kinds: &[String]| dependency.kind.is_empty() || kinds.contains(&dependency.kind);
        self.dependency(&dependency.name).is_none()
            && match self.inventory {
                Some(it) => {
                    it.blind_spots.iter().any(|spot| is_of_kind(&spot.kinds) && is_ours_alone(&spot.name))
                }
                None => !self.program.coverage.is_whole(),
            }
    }
}

pub struct Sides<'s, 'm> {
    pub old: Option<&'s Side<'m>>,
    pub new: Option<&'s Side<'m>>,
    /// The dependencies that one side or both could not read.
    pub left_out: BTreeSet<&'s str>,
    /// The files that one side lacks although its project names them.
    missing_files: Vec<&'s str>,
}

impl<'s, 'm> Sides<'s, 'm> {
    pub fn new(old: Option<&'s Side<'m>>, new: Option<&'s Side<'m>>) -> Self {
        let (mut left_out, mut missing_files) = (BTreeSet::new(), Vec::new());
        for (side, other) in [(old, new), (new, old)] {
            let Some(side) = side else { continue };
            let is_left_out =
                |it: &&DependencyView| !it.is_read || other.is_some_and(|other| other.may_lack(it, side));
            left_out.extend(side.dependencies.iter().filter(is_left_out).map(|it| it.name.as_str()));
            missing_files.extend(side.program.coverage.unseen.iter().map(|part| part.name.as_str()));
        }
        Self { old, new, left_out, missing_files }
    }

    pub fn both(&self) -> impl Iterator<Item = &'s Side<'m>> {
        self.old.into_iter().chain(self.new)
    }

    pub fn is_test(&self) -> bool {
        self.both().filter_map(|side| side.inventory).any(|inventory| inventory.is_test)
    }

    /// Whether one side counts work that the other could not see, so that their totals cannot be compared.
    pub fn are_uneven(&self) -> bool {
        let is_read =
            |name: &&str| self.both().any(|side| side.dependency(name).is_some_and(|it| it.is_read));
        self.left_out.iter().any(is_read)
    }

    /// A side's program without what is left out.
    pub fn comparable(&self, side: Option<&Side<'m>>) -> Option<Cow<'m, ProgramView>> {
        let side = side?;
        if self.left_out.is_empty() && self.missing_files.is_empty() {
            return Some(Cow::Borrowed(side.program));
        }
        let is_kept = |owner: &str| !self.left_out.contains(owner);
        let is_there = |at: &Location| {
            let file = std::path::Path::new(&at.file);
            !self.missing_files.iter().any(|name| file.ends_with(name))
        };
        let replacements = side.inventory.into_iter().flat_map(|inventory| &inventory.replacements);
        let contested: BTreeSet<_> = replacements
            .filter(|it| !is_kept(&it.winner) || !it.loser.as_deref().is_none_or(is_kept))
            .map(|it| &it.method)
            .collect();
        let is_by_path_kept = |at: &Location| side.inventory.is_some() || at.file.split('/').all(is_kept);

        let mut program = side.program.clone();
        let (roots, dropped): (Vec<_>, Vec<_>) =
            program.cost.roots.into_iter().partition(|root| is_kept(&root.owner) && is_there(&root.location));
        program.cost.roots = roots;
        let mut is_root_kept = true;
        program.events.retain(|event| {
            let is_event_kept = is_kept(&event.owner) && is_there(&event.location);
            is_root_kept = if event.depth == 0 { is_event_kept } else { is_root_kept };
            is_root_kept && is_event_kept
        });
        let is_caused_by_dropped = |class: &str, reason: &str| {
            dropped
                .iter()
                .any(|root| reason.ends_with(&root.label) || root.label == format!("+[{class} load]"))
        };
        program.realized.retain(|it| is_kept(&it.owner) && !is_caused_by_dropped(&it.class, &it.reason));
        program.dispatch.retain(|contest| {
            !contested.contains(&contest.method)
                && contest
                    .definitions
                    .iter()
                    .all(|it| is_there(&it.location) && is_by_path_kept(&it.location))
        });
        Some(Cow::Owned(program))
    }
}
