//! The knowledge under `rules/`, embedded in the binary. Nothing is parsed until it is asked for.

mod apis;
mod pages;
mod system;

pub use apis::{Api, ApiKind, ApiTable};
pub use pages::{RulePage, rule, rules};
pub use system::{SystemClass, SystemTable, system};
