//! Findings and views as text, one file for each format. Each writes to an `io::Write`.
//!
//! Renderers for people always write their styles; the command line removes them where colour is off.

pub mod callers;
mod chains;
pub mod check;
mod coverage;
pub mod diff;
mod excerpt;
pub mod html;
pub mod json;
mod table;
pub mod terminal;
pub mod trouble;
pub mod views;
mod wording;
