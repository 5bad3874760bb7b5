//! Answers to `loadlint why`.

use serde::Serialize;

use super::{CallTreeView, Counts, DefinitionView, EventKind, HookedView, OrderView};
use crate::source::Location;

#[derive(Clone, Debug, Serialize)]
pub struct WhyView {
    pub subject: String,
    /// An answer for each program that holds the subject.
    pub answers: Vec<AnswerView>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct AnswerView {
    pub program: String,
    #[serde(flatten)]
    pub order: OrderView,
    /// The answer in one sentence.
    pub summary: String,
    /// Further sentences of the answer.
    pub details: Vec<String>,
    /// For a method: every definition that a send would consider, the winner first, then superclasses'.
    pub lookup: Vec<DefinitionView>,
    /// For a method that launch code swizzles: the bodies that the message runs.
    pub hooked: Option<HookedView>,
    /// The launch code that realizes a class, from its root.
    pub chain: Vec<StepView>,
    /// The runtime functions that do the work, each path from the outermost call.
    pub runtime_paths: Vec<RuntimePathView>,
    /// For a `+load`, a constructor or a C++ initializer: what it does.
    pub roots: Vec<RootAnswerView>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct RootAnswerView {
    pub label: String,
    pub kind: EventKind,
    pub owner: String,
    pub body_read: bool,
    #[serde(flatten)]
    pub location: Location,
    pub counts: Counts,
    pub saved: Counts,
    #[serde(flatten)]
    pub tree: CallTreeView,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct StepView {
    pub label: String,
    #[serde(flatten)]
    pub location: Location,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct RuntimePathView {
    /// What the path does: `queued`, `attached`, `realized`.
    pub title: String,
    pub calls: Vec<String>,
}
