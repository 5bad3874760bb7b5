//! What loadlint knows before it sees a project: the files under `rules/`, embedded in the binary.
//!
//! Nothing is parsed until it is asked for. What a team adds or overrides is in `config`.

mod apis;
mod failures;
mod pages;
mod pods;
mod standard_library;
mod suggest;
mod swizzlers;
mod system;

pub use apis::{Api, ApiKind, ApiTable};
pub use failures::failure_words;
pub use pages::{RulePage, rule, rules};
pub use pods::{HelperDefine, ReleaseCondition, pod_knowledge};
pub use standard_library::{StandardType, standard_library};
pub use suggest::{did_you_mean, unknown_rule_help};
pub use swizzlers::{HookedSide, swizzler};
pub use system::{
    Detail, DumpedClass, NameTable, Provider, System, SystemClass, SystemTable, TABLE_HEADER, check_table,
    system, write_table,
};
