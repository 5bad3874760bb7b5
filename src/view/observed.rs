//! The simulated order of `+load` methods beside the order that a real launch logged.

use serde::Serialize;

use super::OrderView;
use crate::source::Location;

#[derive(Clone, Debug, Default, Serialize)]
pub struct ObservedView {
    /// The program that fits the log best.
    pub program: String,
    #[serde(flatten)]
    pub order: OrderView,
    /// What ran in the simulated order.
    pub matched: Vec<SimulatedLoadView>,
    /// The fewest methods whose moves explain the logged order.
    pub reordered: Vec<SimulatedLoadView>,
    /// What was simulated, and is not in the log.
    pub not_observed: Vec<SimulatedLoadView>,
    /// What ran, was not simulated, and is not taken to be Apple's.
    pub unknown: Vec<LoggedLoadView>,
    /// What ran and is taken to be Apple's.
    pub system: Vec<LoggedLoadView>,
}

#[derive(Clone, Debug, Serialize)]
pub struct SimulatedLoadView {
    pub label: String,
    pub owner: String,
    #[serde(flatten)]
    pub location: Location,
    /// The method's number in `loadlint order`.
    pub number: usize,
    pub logged: Option<LoggedLoadView>,
    /// Of the methods in both orders, the one before this one in the simulation.
    pub simulated_after: Option<String>,
    /// Of the methods in both orders, the one before this one in the log.
    pub ran_after: Option<String>,
}

#[derive(Clone, Debug, Serialize)]
pub struct LoggedLoadView {
    /// The method as the log names it. A linker that merges categories changes that name.
    pub label: String,
    pub log_line: usize,
}
