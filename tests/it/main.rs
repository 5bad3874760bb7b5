//! End-to-end tests, which run the built program. One binary, since each would be linked apart.

mod support;

mod baselines;
mod formats;
mod hooks;
mod settings;
mod shop;
mod suppressions;
mod usage;
