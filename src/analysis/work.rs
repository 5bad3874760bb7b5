//! Launch work, counted. Nothing here is a time.

use std::ops::{Add, AddAssign};

use super::graph::{Effect, Node, Rewiring};
use crate::catalog::ApiKind;
use crate::model::Severity;
use crate::runtime::{ClassRef, Process};

// The weight of each kind of work, in units of one realized class with ten methods. They follow measured ratios.
const CLASS: f64 = 0.2;
const METHOD: f64 = 0.08;
const CATEGORY: f64 = 0.65;
const ROOT: f64 = 0.03;
const INITIALIZE: f64 = 0.03;
const SWIZZLE: f64 = 9.0;

/// Each kind of heavy call, with its name and its weight. These weights are not measured, and serve only to rank.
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
    /// The count of each kind of [`HEAVY_CALLS`].
    pub heavy_calls: [usize; 5],
    pub calls_not_followed: usize,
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

/// What a node does itself, without its callees.
pub fn own_work<'a>(process: &Process<'a>, node: &Node<'a>) -> Work {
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
            Effect::Swizzle { how: Rewiring::Replace, .. } => replacements += 1,
            Effect::Swizzle { how: Rewiring::Exchange | Rewiring::Set, .. } => exchanges += 1,
            Effect::Hazard(hazard) if hazard.severity > Severity::Note => {
                let kind = HEAVY_CALLS.iter().position(|(kind, ..)| *kind == hazard.kind);
                kind.into_iter().for_each(|kind| work.heavy_calls[kind] += 1);
            }
            Effect::NotFollowed { .. } => work.calls_not_followed += 1,
            _ => {}
        }
    }
    // The two arms of an add-or-exchange are one swizzle.
    work.swizzles = usize::max(exchanges, replacements);
    work
}
