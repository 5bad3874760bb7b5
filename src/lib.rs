//! A linter for what Objective-C code does before `main`.
//!
//! The modules are the stages of one pipeline, which `driver` runs and `docs/architecture.md` describes:
//!
//! ```text
//! project ─ frontend ─ link ─ runtime ─ analysis ─┬─ check ─ filter ─┬─ report
//!                                                 └─ query ──────────┘
//! ```

mod analysis;
mod catalog;
mod check;
mod cli;
mod config;
mod driver;
mod edit;
mod filter;
mod finding;
mod frontend;
#[cfg(any(fuzzing, test))]
pub mod fuzzing;
mod link;
mod model;
mod project;
mod query;
mod report;
mod runtime;
mod source;
mod swift;
mod view;

pub use cli::run;
