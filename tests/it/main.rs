//! End-to-end tests, which run the built program. One binary, since each would be linked apart.

mod example;
mod support;

mod baselines;
mod formats;
mod hooks;
mod settings;
mod shop;
mod suppressions;
mod diff;
mod hazards;
mod html;
mod shapes;
mod usage;
mod views;
