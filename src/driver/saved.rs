//! Reads back what `loadlint model --format json` wrote.

use std::path::Path;

use serde::Deserialize;

use crate::report::json::VERSION;
use crate::source::{read_bytes, relative};
use crate::view::{ModelView, ProblemView};

const MAX_BYTES: u64 = 1 << 30;

#[derive(Debug, thiserror::Error, miette::Diagnostic)]
#[error("{path} {cause}")]
#[diagnostic(help("`loadlint model --format json > FILE.json` saves a model"))]
pub struct Error {
    path: String,
    cause: String,
}

/// Whether `path` names a saved model and not something to analyse.
pub fn is_model(path: &Path) -> bool {
    let is_json = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json"));
    is_json && !path.is_dir() && !path.ends_with("compile_commands.json")
}

pub fn read(path: &Path, working_folder: &Path) -> Result<(ModelView, Vec<ProblemView>), Error> {
    /// The version is read before the model, since another version's model may have another shape.
    #[derive(Deserialize)]
    struct Envelope {
        version: u32,
        #[serde(default)]
        problems: Vec<ProblemView>,
    }

    let error = |cause: String| Error { path: relative(path, working_folder), cause };
    let malformed = |cause: serde_json::Error| error(format!("is not a saved model: {cause}"));
    let bytes = read_bytes(path, MAX_BYTES).map_err(|cause| error(cause.to_string()))?;
    let text = encoding_rs::UTF_8.decode(&bytes).0;
    let Envelope { version, problems } = serde_json::from_str(&text).map_err(malformed)?;
    if version != VERSION {
        return Err(error(format!("has version {version}, and this loadlint reads version {VERSION}")));
    }
    Ok((serde_json::from_str(&text).map_err(malformed)?, problems))
}
