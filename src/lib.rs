//! A linter for what Objective-C code does before `main`.

#![allow(dead_code, unused_imports)]

mod analysis;
mod catalog;
mod check;
mod config;
mod finding;
mod frontend;
mod model;
mod project;
mod query;
mod source;
mod view;
