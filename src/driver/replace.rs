//! The one way in which loadlint writes a user's file.

use std::fs::{self, File, Metadata};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use crate::source::read_start;

/// Systems give up on a longer chain of symbolic links too.
const MAX_LINKS: usize = 40;

/// A kind of file that loadlint writes.
#[derive(Clone, Copy)]
pub struct OutputKind {
    /// The kind as it completes "it is not …": `an HTML page`.
    pub name: &'static str,
    /// Whether the file at a path, which exists and is not empty, is of this kind.
    pub recognizes: fn(&Path) -> bool,
}

pub const HTML_PAGE: OutputKind = OutputKind { name: "an HTML page", recognizes: is_html };

#[derive(Debug, thiserror::Error)]
pub enum ReplaceError {
    #[error("it is not {0}, so it was left as it is")]
    OtherKind(&'static str),
    #[error(transparent)]
    Io(#[from] io::Error),
}

/// Creates or replaces the file at `path` in one step: a reader sees the old contents or the new, never a
/// part. A symbolic link stays a link, permissions are kept, and a file of another kind is refused.
pub fn replace_file(path: &Path, kind: OutputKind, contents: &[u8]) -> Result<(), ReplaceError> {
    let old = match path.metadata() {
        Ok(metadata) => Some(metadata),
        Err(cause) if cause.kind() == ErrorKind::NotFound => None,
        Err(cause) => return Err(cause.into()),
    };
    if old.as_ref().is_some_and(|old| is_stream(path, old)) {
        return Ok(fs::write(path, contents)?);
    }
    let path = follow_links(path);
    if old.as_ref().is_some_and(|old| !old.is_file() || old.len() > 0 && !(kind.recognizes)(&path)) {
        return Err(ReplaceError::OtherKind(kind.name));
    }
    // A file made this way has the usual permissions, where a temporary one is private.
    let folder = path.parent().unwrap_or(&path);
    let mut draft = tempfile::Builder::new().make_in(folder, |draft| File::create_new(draft))?;
    if let Some(old) = old {
        draft.as_file().set_permissions(old.permissions())?;
    }
    draft.write_all(contents)?;
    draft.as_file().sync_all()?;
    draft.persist(&path).map_err(io::Error::from)?;
    Ok(())
}

/// The file that `path` leads to. Unlike `canonicalize`, this follows a link to a file that does not exist yet.
pub fn follow_links(path: &Path) -> PathBuf {
    let next = |link: &PathBuf| Some(link.parent()?.join(link.read_link().ok()?));
    std::iter::successors(Some(path.to_owned()), next).take(MAX_LINKS + 1).last().unwrap_or_default()
}

/// A pipe or terminal such as `/dev/stdout` holds nothing that could be lost, and cannot be renamed over.
fn is_stream(path: &Path, metadata: &Metadata) -> bool {
    path.starts_with("/dev") && !metadata.is_file() && !metadata.is_dir()
}

fn is_html(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    let has_doctype = |start: Vec<u8>| start.to_ascii_lowercase().starts_with(b"<!doctype html");
    extension.eq_ignore_ascii_case("html")
        || extension.eq_ignore_ascii_case("htm")
        || read_start(path).is_ok_and(has_doctype)
}
