//! Prints findings and views. It sees only that plain data, never the simulation.
//!
//! `check` has a file for each format of findings, `diff` and `html` serve one command each, and `views` has the
//! terminal text of all other commands. Renderers for people always write their styles; the command line removes
//! them where colour is off.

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
