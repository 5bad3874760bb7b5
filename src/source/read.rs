//! The one place where a path becomes bytes or text.

use std::cell::RefCell;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use bumpalo::Bump;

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
    let mut bytes = Vec::new();
    read_into(&mut bytes, path, limit)?;
    Ok(bytes)
}

/// The first bytes of a regular file, which tell what it is.
pub fn read_start(path: &Path) -> Result<Vec<u8>, ReadError> {
    let mut start = Vec::new();
    open(path)?.0.take(256).read_to_end(&mut start)?;
    Ok(start)
}

fn read_into(bytes: &mut Vec<u8>, path: &Path, limit: u64) -> Result<(), ReadError> {
    let (file, length) = open(path)?;
    if length > limit {
        return Err(ReadError::TooLarge(limit));
    }
    bytes.clear();
    bytes.reserve(length as usize);
    file.take(length).read_to_end(bytes)?;
    Ok(())
}

/// A regular file and its length.
fn open(path: &Path) -> Result<(File, u64), ReadError> {
    let mut options = File::options();
    // Asking the open file spares a second walk of the path, but opening a FIFO must not wait for a writer.
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::custom_flags(&mut options, libc::O_NONBLOCK);
    let file = options.read(true).open(path)?;
    let metadata = file.metadata()?;
    if metadata.is_file() { Ok((file, metadata.len())) } else { Err(ReadError::NotRegular) }
}

/// Binary data and UTF-16 without a BOM have zeros among their first bytes.
pub fn is_text(text: &str) -> bool {
    !text.as_bytes().first_chunk::<16>().is_some_and(|start| start.contains(&0))
}

/// Reads a file as UTF-8, or as what its BOM says, with `\n` line ends. Other bytes become U+FFFD.
pub fn read_text(path: &Path) -> Result<String, ReadError> {
    with_text(path, str::to_owned)
}

/// As [`read_text`], for text that lives until the process ends. Such texts lie end to end in memory.
pub fn read_lasting_text(path: &Path) -> Result<&'static str, ReadError> {
    thread_local! {
        static TEXTS: &'static Bump = Box::leak(Box::default());
    }
    with_text(path, |text| &*TEXTS.with(|texts| *texts).alloc_str(text))
}

fn with_text<T>(path: &Path, keep: impl FnOnce(&str) -> T) -> Result<T, ReadError> {
    thread_local! {
        /// One buffer for all files stays in the processor's cache.
        static BYTES: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
    }
    BYTES.with_borrow_mut(|bytes| {
        read_into(bytes, path, MAX_TEXT_BYTES)?;
        let text = encoding_rs::UTF_8.decode(bytes).0;
        Ok(match memchr::memchr(b'\r', text.as_bytes()) {
            Some(_) => keep(&text.replace("\r\n", "\n").replace('\r', "\n")),
            None => keep(&text),
        })
    })
}
