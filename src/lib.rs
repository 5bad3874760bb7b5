//! A linter for what Objective-C code does before `main`.

mod analysis;
mod catalog;
mod check;
mod cli;
mod config;
mod driver;
mod filter;
mod finding;
mod frontend;
mod link;
mod model;
mod project;
mod query;
mod report;
mod runtime;
#[cfg(test)]
mod seeds;
mod source;
mod view;

pub use cli::run;
