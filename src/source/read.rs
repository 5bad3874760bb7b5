//! The one place where a path becomes bytes or text.

use std::fs::{File, Metadata};
use std::io::Read;
use std::path::{Path, PathBuf};

use encoding_rs::UTF_8;

use super::normalize;

pub const NOT_TEXT: &str = "is not text in UTF-8, in UTF-16 with a BOM, or in an 8-bit encoding";

const MIB: u64 = 1 << 20;
const MAX_TEXT_BYTES: u64 = 64 * MIB;

#[derive(Debug, thiserror::Error)]
pub enum ReadError {
    #[error("cannot be read: {0}")]
    Io(#[from] std::io::Error),
    #[error("is not a regular file")]
    NotRegular,
    #[error("is larger than the limit of {} MiB", .0 / MIB)]
    TooLarge(u64),
}

/// Reads a regular file of at most `limit` bytes. A FIFO is refused before it can block.
pub fn read_bytes(path: &Path, limit: u64) -> Result<Vec<u8>, ReadError> {
    let (mut file, metadata) = open(path, limit)?;
    let mut bytes = vec![0; metadata.len() as usize];
    file.read_exact(&mut bytes)?;
    Ok(bytes)
}

/// The first bytes of a regular file, which tell what it is.
pub fn read_start(path: &Path) -> Result<Vec<u8>, ReadError> {
    let mut start = Vec::new();
    open(path, u64::MAX)?.0.take(256).read_to_end(&mut start)?;
    Ok(start)
}

/// Where the text of a symbolic link leads. That takes one system call, and a real path takes one for each folder.
pub fn link_target(link: &Path) -> Option<PathBuf> {
    Some(normalize(&link.parent()?.join(link.read_link().ok()?)))
}

fn open(path: &Path, limit: u64) -> Result<(File, Metadata), ReadError> {
    let mut options = File::options();
    // The file is opened before its type is known, so opening a FIFO must not wait for a writer.
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::custom_flags(&mut options, libc::O_NONBLOCK);
    let file = options.read(true).open(path)?;
    let metadata = file.metadata()?;
    match metadata.len() {
        _ if !metadata.is_file() => Err(ReadError::NotRegular),
        length if length > limit => Err(ReadError::TooLarge(limit)),
        _ => Ok((file, metadata)),
    }
}

/// Whether a decoded file is text. Binary data and UTF-16 without a BOM have zeros among their first bytes.
pub fn is_text(text: &str) -> bool {
    !text.as_bytes().first_chunk::<16>().is_some_and(|start| start.contains(&0))
}

pub fn read_text(path: &Path) -> Result<String, ReadError> {
    Ok(decode(&read_bytes(path, MAX_TEXT_BYTES)?))
}

/// Takes bytes as UTF-8, or as what their BOM says, and gives `\n` line ends. Other bytes become U+FFFD.
pub fn decode(bytes: &[u8]) -> String {
    let text = UTF_8.decode(bytes).0;
    if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text.into_owned() }
}
