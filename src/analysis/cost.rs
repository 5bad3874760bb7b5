//! Launch work, counted. Nothing here is a time.

use std::ops::{Add, AddAssign};

use rustc_hash::FxHashMap;

use super::Launch;
use super::graph::{Effect, Node, NodeId, Rewiring};
use crate::catalog::ApiKind;
use crate::model::{OrderedMap, OwnerId, Severity};
use crate::runtime::{ClassRef, Process};

/// In units of one realized class with ten methods. The first six follow measured ratios.
const CLASS: f64 = 0.2;
const METHOD: f64 = 0.08;
const CATEGORY: f64 = 0.65;
const ROOT: f64 = 0.03;
const INITIALIZE: f64 = 0.03;
const SWIZZLE: f64 = 9.0;

/// Each kind of heavy call, with its name and its weight. These weights only rank.
pub const HEAVY_CALLS: [(ApiKind, &str, f64); 5] = [
    (ApiKind::Blocking, "blocking", 200.0),
    (ApiKind::Concurrency, "concurrency", 20.0),
    (ApiKind::Ui, "ui", 100.0),
    (ApiKind::Io, "io", 100.0),
    (ApiKind::ClassScan, "class-scan", 1000.0),
];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Work {
    pub loads: usize,
    pub constructors: usize,
    pub classes_realized: usize,
    pub methods_prepared: usize,
    pub categories_attached: usize,
    pub initializes: usize,
    pub swizzles: usize,
    /// In the order of [`HEAVY_CALLS`].
    pub heavy_calls: [usize; 5],
    pub calls_not_followed: usize,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct RootCost {
    /// All that the root needs, shared work included.
    pub needs: Work,
    /// What nothing else needs, and so what deleting the root would save.
    pub saves: Work,
}

impl Work {
    pub fn score(&self) -> f64 {
        let weighted = [
            (self.loads + self.constructors, ROOT),
            (self.classes_realized, CLASS),
            (self.methods_prepared, METHOD),
            (self.categories_attached, CATEGORY),
            (self.initializes, INITIALIZE),
            (self.swizzles, SWIZZLE),
        ];
        let heavy = self.heavy_calls.into_iter().zip(HEAVY_CALLS.map(|(_, _, weight)| weight));
        let sum: f64 = weighted.into_iter().chain(heavy).map(|(count, weight)| count as f64 * weight).sum();
        (sum * 100.0).round() / 100.0
    }
}

impl Add for Work {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            loads: self.loads + other.loads,
            constructors: self.constructors + other.constructors,
            classes_realized: self.classes_realized + other.classes_realized,
            methods_prepared: self.methods_prepared + other.methods_prepared,
            categories_attached: self.categories_attached + other.categories_attached,
            initializes: self.initializes + other.initializes,
            swizzles: self.swizzles + other.swizzles,
            heavy_calls: std::array::from_fn(|kind| self.heavy_calls[kind] + other.heavy_calls[kind]),
            calls_not_followed: self.calls_not_followed + other.calls_not_followed,
        }
    }
}

impl AddAssign for Work {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl Launch<'_> {
    /// One for each root of the process.
    pub fn root_costs(&self) -> Vec<RootCost> {
        let mut costs = vec![RootCost::default(); self.entries.len()];
        let mut tally = Tally::new(self);
        // Where each root's own work ends and shared work begins. Roots that end alike are summed once.
        let mut frontiers = vec![Vec::new(); self.entries.len()];
        for (node, user) in self.users.iter().enumerate() {
            if let User::Root(root) = *user {
                costs[root].saves += tally.work[node];
                frontiers[root]
                    .extend(self.nodes[node].callees().filter(|callee| self.users[*callee] == User::Several));
            }
        }
        let mut shared = FxHashMap::default();
        for (cost, mut frontier) in costs.iter_mut().zip(frontiers) {
            frontier.retain(|node| !self.nodes[*node].steps.is_empty());
            frontier.sort_unstable();
            frontier.dedup();
            cost.needs = cost.saves
                + *shared.entry(frontier).or_insert_with_key(|frontier| tally.reach(frontier.clone()));
        }
        costs
    }

    /// What each owner's roots need, in the order of their first roots.
    pub fn owner_costs(&self) -> Vec<(OwnerId, Work)> {
        let link = &self.process.link;
        let roots = self.process.roots.iter().zip(&self.entries).map(|(root, entry)| (root.object, *entry));
        let mut starts = OrderedMap::<OwnerId, Vec<NodeId>>::default();
        for (object, node) in roots.chain(self.unprompted.iter().copied()) {
            starts.entry(link.objects[object].owner).or_default().push(node);
        }
        let mut tally = Tally::new(self);
        starts.into_iter().map(|(owner, nodes)| (owner, tally.reach(nodes))).collect()
    }

    /// Work that roots share is counted once.
    pub fn total_cost(&self) -> Work {
        Tally::new(self).reach(
            self.entries.iter().copied().chain(self.unprompted.iter().map(|(_, node)| *node)).collect(),
        )
    }
}

/// Who needs a node.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum User {
    Nobody,
    Root(usize),
    Several,
}

/// A node changes hands at most twice, so this is linear.
pub fn users(nodes: &[Node<'_>], entries: &[NodeId], unprompted: impl Iterator<Item = NodeId>) -> Vec<User> {
    let mut users = vec![User::Nobody; nodes.len()];
    let by_roots = entries.iter().enumerate().map(|(root, entry)| (*entry, User::Root(root)));
    let mut pending: Vec<_> = by_roots.chain(unprompted.map(|node| (node, User::Several))).collect();
    while let Some((node, user)) = pending.pop() {
        let joined = if users[node] == User::Nobody || users[node] == user { user } else { User::Several };
        if std::mem::replace(&mut users[node], joined) != joined {
            pending.extend(nodes[node].callees().map(|callee| (callee, joined)));
        }
    }
    users
}

struct Tally<'t, 'a> {
    nodes: &'t [Node<'a>],
    work: Vec<Work>,
    /// The last round that counted each node.
    counted: Vec<usize>,
    round: usize,
}

impl<'t, 'a> Tally<'t, 'a> {
    fn new(launch: &'t Launch<'a>) -> Self {
        let mut work: Vec<_> = launch.nodes.iter().map(|node| own_work(&launch.process, node)).collect();
        for (root, entry) in launch.process.roots.iter().zip(&launch.entries) {
            let count =
                if root.load().is_some() { &mut work[*entry].loads } else { &mut work[*entry].constructors };
            *count = 1;
        }
        Self { nodes: &launch.nodes, counted: vec![0; work.len()], work, round: 0 }
    }

    fn reach(&mut self, mut pending: Vec<NodeId>) -> Work {
        self.round += 1;
        let mut total = Work::default();
        while let Some(node) = pending.pop() {
            if std::mem::replace(&mut self.counted[node], self.round) != self.round {
                total += self.work[node];
                pending.extend(self.nodes[node].callees());
            }
        }
        total
    }
}

fn own_work<'a>(process: &Process<'a>, node: &Node<'a>) -> Work {
    let mut work = Work::default();
    let (mut exchanges, mut replacements) = (0, 0);
    for step in &node.steps {
        match &step.effect {
            Effect::Realize(class) => {
                work.classes_realized += usize::from(matches!(class, ClassRef::Own(_)));
                work.methods_prepared += process
                    .holders(*class)
                    .map(|holder| process.members(holder).methods.len())
                    .sum::<usize>();
                work.categories_attached += process.attachments(*class);
            }
            Effect::Initialize { .. } => work.initializes += 1,
            Effect::Swizzle(swizzle) if swizzle.how == Rewiring::Replace => replacements += 1,
            Effect::Swizzle(_) => exchanges += 1,
            Effect::Hazard(hazard) if hazard.severity > Severity::Note => {
                let kind = HEAVY_CALLS.iter().position(|(kind, ..)| *kind == hazard.kind);
                kind.into_iter().for_each(|kind| work.heavy_calls[kind] += 1);
            }
            Effect::NotFollowed => work.calls_not_followed += 1,
            _ => {}
        }
    }
    // The two arms of an add-or-exchange are one swizzle.
    work.swizzles = usize::max(exchanges, replacements);
    work
}
