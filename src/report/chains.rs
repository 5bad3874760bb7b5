//! Chains of hooks, grouped and worded as the terminal and the HTML page both show them.

use crate::finding::listed;
use crate::view::{ChainEnding, HookedView};

/// How many subclasses are named under a chain.
const MAX_SUBCLASSES: usize = 5;

/// What is said of a chain that does not simply return.
pub fn ending(end: ChainEnding) -> Option<&'static str> {
    match end {
        ChainEnding::Returns => None,
        ChainEnding::Loops => Some("Loops"),
        ChainEnding::Unrecognized => Some("Crashes"),
        ChainEnding::Unknown => Some("Not known further"),
    }
}

/// A chain, with the subclasses that add no hook to it.
pub struct ChainGroup<'v> {
    pub chain: &'v HookedView,
    inheriting: Vec<&'v str>,
    overriding: Vec<&'v str>,
    unsure: Vec<&'v str>,
}

impl ChainGroup<'_> {
    pub fn subclass_sentences(&self) -> impl Iterator<Item = String> {
        let kinds = [
            ("Inherited by", &self.inheriting),
            ("Reached through super from", &self.overriding),
            ("May be reached, through code that was not read, from", &self.unsure),
        ];
        let filled = kinds.into_iter().filter(|(_, classes)| !classes.is_empty());
        filled.map(|(title, classes)| format!("{title} {}", listed(classes, MAX_SUBCLASSES)))
    }
}

/// Whether a chain goes on from one of its bodies as another chain does from the start. All blocks have one name.
fn is_tail_of(tail: &HookedView, chain: &HookedView, start: usize) -> bool {
    let mut bodies = tail.bodies.iter().zip(&chain.bodies[start..]);
    tail.end == chain.end
        && tail.runs == chain.runs[start..]
        && bodies.all(|(a, b)| a.installed == b.installed)
}

pub fn group_subclasses(hooked: &[HookedView]) -> Vec<ChainGroup<'_>> {
    let mut groups: Vec<ChainGroup<'_>> = Vec::new();
    for chain in hooked {
        let first_hook = chain.bodies.iter().position(|body| body.installed.is_some());
        let mut same_selector =
            groups.iter_mut().rev().take_while(|group| group.chain.selector() == chain.selector());
        let base = match first_hook {
            Some(first) => same_selector.find(|group| is_tail_of(group.chain, chain, first)),
            None => same_selector.find(|group| chain.may_reach.as_deref() == Some(group.chain.class())),
        };
        match (base, first_hook) {
            (Some(group), Some(0)) => group.inheriting.push(chain.class()),
            (Some(group), Some(_)) => group.overriding.push(chain.class()),
            (Some(group), None) => group.unsure.push(chain.class()),
            (None, _) => {
                groups.push(ChainGroup {
                    chain,
                    inheriting: Vec::new(),
                    overriding: Vec::new(),
                    unsure: Vec::new(),
                });
            }
        }
    }
    groups
}
