//! Works out the `Package(…)` that a manifest builds, from the part of Swift that manifests are written in.
//!
//! Nothing is run. A manifest may ask whether a file exists, and can reach nothing else. What its text
//! does not decide becomes [`Literal::Unknown`], which is a problem only where the plan needs the value.

mod evaluator;
mod literal;
mod parser;
mod syntax;

use std::path::Path;

pub use self::literal::{Call, Literal};

const MAX_DECLARATIONS: usize = 4096;

/// Why a manifest gives no package.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Refusal {
    #[error("it ends inside a bracket, string or comment")]
    Unclosed,
    #[error("it nests deeper than the limit of {}", parser::MAX_NESTING)]
    TooDeep,
    #[error("its calls and expressions nest deeper than the limit of {}", evaluator::MAX_DEPTH)]
    TooRecursive,
    #[error("its values and steps pass the limit of {} MiB", evaluator::MAX_WORK >> 20)]
    TooMuchWork,
    #[error("it has more targets, products, dependencies or traits than the limit of {MAX_DECLARATIONS}")]
    TooLarge,
    #[error("it has no `Package(…)`")]
    NoPackage,
}

/// The package as it is once the whole manifest in `folder` has been evaluated.
pub fn evaluate(text: &str, folder: &Path) -> Result<Call, Refusal> {
    let package = evaluator::package(&parser::parse(text)?, folder)?;
    if package.arguments.iter().any(|(_, list)| list.items().len() > MAX_DECLARATIONS) {
        return Err(Refusal::TooLarge);
    }
    Ok(package)
}

#[cfg(test)]
mod tests;
