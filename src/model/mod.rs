//! The plain data that crosses from the readers to the reasoning.
//!
//! Nothing here reads a file, and nothing says which front end filled it. What users are shown is in `view`.

pub mod body;
mod classes;
mod code;
mod dependency;
mod facts;
mod ids;
mod lock;
mod locked_body;
mod name;
mod ordered;
mod plan;
mod platform;
mod recording;
mod selector_use;
mod symbols;

pub use classes::*;
pub use code::*;
pub use dependency::*;
pub use facts::*;
pub use ids::*;
pub use lock::*;
pub use locked_body::*;
pub use name::{Name, letters};
pub use ordered::*;
pub use plan::*;
pub use platform::*;
pub use recording::*;
pub use selector_use::*;
pub use symbols::*;

use serde::{Deserialize, Serialize};

use crate::source::Place;

/// Something that loadlint could not read or decide. The rest of the run goes on.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Problem {
    pub place: Place,
    pub message: String,
    /// Whether the file was read, and only a decision about it is open.
    pub is_doubt: bool,
}

impl Problem {
    pub fn new(place: Place, message: impl Into<String>) -> Self {
        Self { place, message: message.into(), is_doubt: false }
    }

    pub fn doubt(place: Place, message: impl Into<String>) -> Self {
        Self { is_doubt: true, ..Self::new(place, message) }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Note,
    Warning,
    Error,
}

impl Severity {
    pub fn name(self) -> &'static str {
        match self {
            Self::Note => "note",
            Self::Warning => "warning",
            Self::Error => "error",
        }
    }
}
