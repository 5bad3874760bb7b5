//! The places that send a selector.

use serde::Serialize;

use crate::source::Location;

#[derive(Serialize)]
pub struct CallerView {
    #[serde(flatten)]
    pub location: Location,
    /// How the selector is written: `message`, `dot syntax`, `string`.
    pub form: &'static str,
    /// The declared class of the receiver, where it is known.
    pub receiver: Option<String>,
    /// The declarations that the file has or imports.
    pub sees: Vec<DeclarationView>,
}

#[derive(Serialize)]
pub struct DeclarationView {
    /// The class or category: `NSDate(Calendar)`.
    pub name: String,
    #[serde(flatten)]
    pub location: Location,
}
