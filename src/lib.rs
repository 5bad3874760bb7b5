//! A linter for what Objective-C code does before `main`.

#![allow(dead_code, unused_imports)]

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
mod source;
mod view;

pub use cli::run;
