//! Whose work it is: what each root and each owner needs, and what deleting it would save.

use index_vec::{IndexVec, index_vec};
use rustc_hash::FxHashMap;

use super::Launch;
use super::graph::{Effect, NodeId, Nodes};
use super::work::{Work, own_work};
use crate::model::{OrderedMap, OrderedSet, OwnerId};

#[derive(Clone, Copy, Debug, Default)]
pub struct RootCost {
    /// All that the root needs, shared work included.
    pub needs: Work,
    /// What nothing else needs, and so what deleting the root would save.
    pub saves: Work,
}

impl Launch<'_> {
    /// The cost of each root of the process, in launch order.
    pub fn root_costs(&self) -> Vec<RootCost> {
        let mut costs = vec![RootCost::default(); self.entries.len()];
        let tally = Tally::new(self);
        // Where each root's own work ends and shared work begins. Roots that end alike are summed once.
        let mut frontiers = vec![Vec::new(); self.entries.len()];
        for (node, user) in self.users.iter_enumerated() {
            if let NeededBy::Root(root) = *user {
                costs[root].saves += tally.work[node];
                frontiers[root]
                    .extend(tally.callees(node).filter(|callee| self.users[*callee] == NeededBy::Several));
            }
        }
        let mut distinct = OrderedSet::default();
        let position = |mut frontier: Vec<NodeId>| {
            frontier.retain(|node| !self.nodes[*node].steps.is_empty());
            frontier.sort_unstable();
            frontier.dedup();
            distinct.insert_full(frontier).0
        };
        let positions: Vec<_> = frontiers.into_iter().map(position).collect();
        let shared = tally.reach(&Vec::from_iter(distinct));
        costs
            .iter_mut()
            .zip(positions)
            .for_each(|(cost, position)| cost.needs = cost.saves + shared[position]);
        costs
    }

    /// The cost of each group of roots, taken together. No root may be in two groups.
    pub fn group_costs(&self, groups: &[Vec<usize>]) -> Vec<RootCost> {
        let mut needers = vec![NeededBy::Several; self.entries.len()];
        for (group, roots) in groups.iter().enumerate() {
            roots.iter().for_each(|root| needers[*root] = NeededBy::Root(group));
        }
        let unprompted = self.unprompted.iter().map(|(_, node)| (*node, NeededBy::Several));
        let users = spread_users(&self.nodes, self.entries.iter().copied().zip(needers).chain(unprompted));
        let entries = |roots: &Vec<usize>| roots.iter().map(|root| self.entries[*root]).collect();
        let tally = Tally::new(self);
        let needs = tally.reach(&groups.iter().map(entries).collect::<Vec<_>>());
        let mut costs: Vec<_> =
            needs.into_iter().map(|needs| RootCost { needs, saves: Work::default() }).collect();
        for (node, user) in users.iter_enumerated() {
            if let NeededBy::Root(group) = *user {
                costs[group].saves += tally.work[node];
            }
        }
        costs
    }

    /// The work that each root is the first to need, in launch order.
    pub fn first_costs(&self) -> Vec<Work> {
        let tally = Tally::new(self);
        let mut is_listed = index_vec![false; self.nodes.len()];
        let costs = self.entries.iter().map(|entry| {
            let new = tally.callers_first(vec![*entry], &mut is_listed);
            new.into_iter().fold(Work::default(), |sum, node| sum + tally.work[node])
        });
        costs.collect()
    }

    /// How many of the calls in launch code lead into a body that was traced.
    pub fn calls_followed(&self) -> usize {
        let is_traced = |id: NodeId| self.nodes[id].routine.is_some() && self.obstacle_at(id).is_none();
        let bodies = self.nodes.indices().filter(|id| self.users[*id] != NeededBy::Nobody && is_traced(*id));
        let steps = bodies.flat_map(|id| self.nodes[id].steps.iter());
        steps.filter(|step| matches!(step.effect, Effect::Call(node) | Effect::Resend { node, .. } if is_traced(node))).count()
    }

    /// What each owner's roots need, in the order of their first roots.
    pub fn owner_costs(&self) -> Vec<(OwnerId, Work)> {
        let link = &self.process.link;
        let roots = self.process.roots.iter().zip(&self.entries).map(|(root, entry)| (root.object, *entry));
        let mut starts = OrderedMap::<OwnerId, Vec<NodeId>>::default();
        for (object, node) in roots.chain(self.unprompted.iter().copied()) {
            starts.entry(link.objects[object].owner).or_default().push(node);
        }
        let (owners, starts): (Vec<_>, Vec<_>) = starts.into_iter().unzip();
        owners.into_iter().zip(Tally::new(self).reach(&starts)).collect()
    }

    /// All work before `main`. Work that roots share is counted once.
    pub fn total_cost(&self) -> Work {
        let starts = self.entries.iter().copied().chain(self.unprompted.iter().map(|(_, node)| *node));
        Tally::new(self).reach(&[starts.collect()])[0]
    }
}

/// Who needs a node.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NeededBy {
    Nobody,
    Root(usize),
    Several,
}

/// Who needs each node. The answer for a node changes at most twice, so this takes linear time.
pub fn users(
    nodes: &Nodes<'_>,
    entries: &[NodeId],
    unprompted: impl Iterator<Item = NodeId>,
) -> IndexVec<NodeId, NeededBy> {
    let by_roots = entries.iter().enumerate().map(|(root, entry)| (*entry, NeededBy::Root(root)));
    spread_users(nodes, by_roots.chain(unprompted.map(|node| (node, NeededBy::Several))))
}

fn spread_users(
    nodes: &Nodes<'_>,
    starts: impl Iterator<Item = (NodeId, NeededBy)>,
) -> IndexVec<NodeId, NeededBy> {
    let mut users = index_vec![NeededBy::Nobody; nodes.len()];
    let mut pending: Vec<_> = starts.collect();
    while let Some((node, user)) = pending.pop() {
        let joined =
            if users[node] == NeededBy::Nobody || users[node] == user { user } else { NeededBy::Several };
        if std::mem::replace(&mut users[node], joined) != joined {
            pending.extend(nodes[node].callees().map(|callee| (callee, joined)));
        }
    }
    users
}

/// Each node's own work, and the calls along which it is summed.
struct Tally {
    work: IndexVec<NodeId, Work>,
    /// The callees of all nodes in one list, which is much quicker to search than the nodes' steps.
    callees: Vec<NodeId>,
    /// Where each node's callees start, and where the last one's end.
    starts: IndexVec<NodeId, usize>,
}

/// One bit for each of the searches that are made together.
type Searches = u128;

impl Tally {
    fn new(launch: &Launch<'_>) -> Self {
        let (mut work, mut callees, mut starts): (IndexVec<NodeId, Work>, _, _) =
            (IndexVec::with_capacity(launch.nodes.len()), Vec::new(), index_vec![0]);
        for node in &launch.nodes {
            work.push(own_work(&launch.process, node));
            callees.extend(node.callees());
            starts.push(callees.len());
        }
        for (root, entry) in launch.process.roots.iter().zip(&launch.entries) {
            let count =
                if root.load().is_some() { &mut work[*entry].loads } else { &mut work[*entry].constructors };
            *count = 1;
        }
        Self { work, callees, starts }
    }

    fn callees(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        self.callees[self.starts[node]..self.starts[node + 1]].iter().copied()
    }

    /// The work that each list of nodes leads to. Helpers that many lists share are walked once for a whole batch.
    fn reach(&self, starts: &[Vec<NodeId>]) -> Vec<Work> {
        let mut totals = vec![Work::default(); starts.len()];
        let (mut reached_by, mut is_listed) =
            (index_vec![0; self.work.len()], index_vec![false; self.work.len()]);
        let batch = Searches::BITS as usize;
        for (starts, totals) in starts.chunks(batch).zip(totals.chunks_mut(batch)) {
            for (bit, nodes) in starts.iter().enumerate() {
                nodes.iter().for_each(|node| reached_by[*node] |= 1 << bit);
            }
            let order = self.callers_first(starts.concat(), &mut is_listed);
            while self.spread(&order, &mut reached_by) {}
            let mut by_searches = FxHashMap::<Searches, Work>::default();
            for node in order {
                *by_searches.entry(std::mem::take(&mut reached_by[node])).or_default() += self.work[node];
                is_listed[node] = false;
            }
            for (mut searches, work) in by_searches {
                while searches != 0 {
                    totals[searches.trailing_zeros() as usize] += work;
                    searches &= searches - 1;
                }
            }
        }
        totals
    }

    /// The nodes that `starts` lead to. Each precedes its callees, recursion aside.
    fn callers_first(&self, starts: Vec<NodeId>, is_listed: &mut IndexVec<NodeId, bool>) -> Vec<NodeId> {
        let mut pending: Vec<_> = starts.into_iter().map(|node| (node, false)).collect();
        let mut order = Vec::new();
        while let Some((node, is_finished)) = pending.pop() {
            if is_finished {
                order.push(node);
            } else if !std::mem::replace(&mut is_listed[node], true) {
                pending.push((node, true));
                pending.extend(self.callees(node).map(|callee| (callee, false)));
            }
        }
        order.reverse();
        order
    }

    /// Hands each node's searches to its callees, and says whether any was new.
    fn spread(&self, order: &[NodeId], reached_by: &mut IndexVec<NodeId, Searches>) -> bool {
        let mut has_changed = false;
        for &node in order {
            for callee in self.callees(node) {
                has_changed |= reached_by[node] & !reached_by[callee] != 0;
                reached_by[callee] |= reached_by[node];
            }
        }
        has_changed
    }
}
