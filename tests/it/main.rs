//! End-to-end tests, which run the built program. One binary, since each would be linked apart.

mod example;
mod noise;
mod projects;
mod support;

mod agreement;
#[cfg(unix)]
mod archives;
mod bad_input;
mod baseline_coverage;
mod baselines;
mod binaries;
mod conformance;
mod cxx;
mod diff;
mod fixes;
mod formats;
mod gate;
mod hazards;
mod hooks;
mod html;
mod launch;
mod libclang;
mod places;
mod preprocessor;
mod rename;
mod rewrite;
mod settings;
mod shapes;
mod shop;
mod stored_formats;
mod suppressions;
mod swizzles;
mod system;
mod threads;
mod usage;
mod views;
mod why;
#[cfg(unix)]
mod written_files;
