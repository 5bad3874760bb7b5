//! The simulated launch of one program.

use serde::{Deserialize, Serialize};

use super::{CostView, CoverageView};
use super::{HookedView, SwizzleView};
use crate::model::LinkOrder;
use crate::source::Location;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct ProgramView {
    pub name: String,
    #[serde(flatten)]
    pub order: OrderView,
    pub linker: String,
    pub platform: String,
    /// The images, in the order in which they are initialized.
    pub images: Vec<ImageView>,
    /// The bodies that run before `main`, in order. Triggered work follows its root, with a greater depth.
    pub events: Vec<EventView>,
    pub realized: Vec<RealizedView>,
    pub dispatch: Vec<DispatchView>,
    /// What launch code swizzles, in order.
    pub swizzles: Vec<SwizzleView>,
    /// What is swizzled by each `+initialize` that launch code does not trigger.
    pub later_swizzles: Vec<SwizzleView>,
    pub hooked: Vec<HookedView>,
    pub cost: CostView,
    #[serde(flatten)]
    pub coverage: CoverageView,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct OrderView {
    pub link_order: Certainty,
    /// The file that gives a known order, or why it is assumed.
    pub link_order_source: String,
}

impl From<&LinkOrder> for OrderView {
    fn from(order: &LinkOrder) -> Self {
        let (link_order, source) = match order {
            LinkOrder::Known(file) => (Certainty::Known, file),
            LinkOrder::Assumed(reason) => (Certainty::Assumed, reason),
        };
        Self { link_order, link_order_source: source.clone() }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Certainty {
    Known,
    #[default]
    Assumed,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct ImageView {
    pub name: String,
    pub classes: usize,
    pub categories: usize,
    /// Whether the image was read from a linked binary.
    pub prebuilt: bool,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct EventView {
    pub label: String,
    pub kind: EventKind,
    pub image: String,
    pub owner: String,
    /// How deeply the event is nested in the one that triggers it. A root has depth 0.
    pub depth: usize,
    /// Whether control flow decides if the body runs.
    pub may: bool,
    pub body_read: bool,
    /// Why the event has this position, where that is surprising: `promoted by the linker`.
    pub note: Option<String>,
    #[serde(flatten)]
    pub location: Location,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum EventKind {
    #[default]
    Load,
    Initialize,
    Constructor,
    CxxInitializer,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct RealizedView {
    pub class: String,
    pub image: String,
    pub owner: String,
    /// Why the class is realized: `defines +load`, `superclass of Label`, `sent a message by +[Store load]`.
    pub reason: String,
    /// Whether control flow decides if the class is realized.
    pub may: bool,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct DispatchView {
    /// The contested method: `-[Store refresh]`.
    pub method: String,
    /// Who defines the method, each as `Class` or `Class(Category)`, the winner first.
    pub order: Vec<String>,
    /// The definition for each entry of `order`.
    pub definitions: Vec<DefinitionView>,
    /// Why the first definition wins.
    pub reason: String,
    /// Whether the winner holds without assuming a link order.
    pub winner_known: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct DefinitionView {
    /// `Class` or `Class(Category)`.
    pub name: String,
    pub image: String,
    pub synthesized: bool,
    #[serde(flatten)]
    pub location: Location,
}

impl ProgramView {
    /// The programs by score, after the one that a profile measured.
    pub fn heaviest_first(programs: &[Self]) -> Vec<&Self> {
        let mut programs: Vec<_> = programs.iter().collect();
        programs.sort_by(|a, b| b.cost.total.score.total_cmp(&a.cost.total.score));
        programs.sort_by_key(|program| program.cost.measured.is_none());
        programs
    }

    pub fn unresolved_swizzles(&self) -> Vec<&SwizzleView> {
        self.swizzles.iter().filter(|swizzle| swizzle.unresolved.is_some()).collect()
    }

    /// The events, cut where the roots' image changes. Triggered work stays with its root, whichever image
    /// defines it.
    pub fn events_by_image(&self) -> impl Iterator<Item = (&str, &[EventView])> {
        let mut rest = &self.events[..];
        std::iter::from_fn(move || {
            let image = rest.first()?.image.as_str();
            let count = rest.iter().take_while(|event| event.depth > 0 || event.image == image).count();
            let events;
            (events, rest) = rest.split_at(count);
            Some((image, events))
        })
    }
}
