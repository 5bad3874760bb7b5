//! The one place where a path becomes bytes or text.

use std::borrow::Cow;
use std::cell::RefCell;
use std::fs::{File, Metadata};
use std::hash::BuildHasher;
use std::io::Read;
use std::num::NonZeroUsize;
use std::path::Path;

use encoding_rs::UTF_8;
use memchr::memchr;
use once_cell::race::OnceNonZeroUsize;
use rustc_hash::FxBuildHasher;

pub const NOT_TEXT: &str = "is not text in UTF-8, in UTF-16 with a BOM, or in an 8-bit encoding";

const MIB: u64 = 1 << 20;
const MAX_TEXT_BYTES: u64 = 64 * MIB;
const BLOCK_BYTES: usize = 1 << 20;

#[derive(Debug, thiserror::Error)]
pub enum ReadError {
    #[error("cannot be read: {0}")]
    Io(#[from] std::io::Error),
    #[error("is not a regular file")]
    NotRegular,
    #[error("is larger than the limit of {} MiB", .0 / MIB)]
    TooLarge(u64),
    #[error("was changed while loadlint ran")]
    Changed,
}

/// A hash of a file's length and time, which differs between two readings if it was written in between.
pub type Stamp = OnceNonZeroUsize;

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

fn open(path: &Path, limit: u64) -> Result<(File, Metadata), ReadError> {
    let mut options = File::options();
    // Asking the open file spares a second walk of the path, but opening a FIFO must not wait for a writer.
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

/// Binary data and UTF-16 without a BOM have zeros among their first bytes.
pub fn is_text(text: &str) -> bool {
    !text.as_bytes().first_chunk::<16>().is_some_and(|start| start.contains(&0))
}

/// Reads a file as UTF-8, or as what its BOM says, with `\n` line ends. Other bytes become U+FFFD.
pub fn read_text(path: &Path) -> Result<String, ReadError> {
    Ok(decode(&read_bytes(path, MAX_TEXT_BYTES)?).into_owned())
}

/// As [`read_text`], into `room`, which serves one file after another.
pub fn read_text_into<'r>(
    path: &Path,
    first: &Stamp,
    room: &'r mut Vec<u8>,
) -> Result<Cow<'r, str>, ReadError> {
    let (mut file, length) = open_text(path, first)?;
    room.resize(room.len().max(length), 0);
    file.read_exact(&mut room[..length])?;
    Ok(decode(&room[..length]))
}

/// As [`read_text`], for text that lives until the process ends. Such files lie end to end in large blocks,
/// so that each is written to memory once and wastes none.
pub fn read_lasting_text(path: &Path, first: &Stamp) -> Result<&'static str, ReadError> {
    thread_local! {
        static ROOM: RefCell<&'static mut [u8]> = RefCell::default();
    }
    let (mut file, length) = open_text(path, first)?;
    ROOM.with_borrow_mut(|room| {
        if room.len() < length {
            *room = vec![0; length.max(BLOCK_BYTES)].leak();
        }
        file.read_exact(&mut room[..length])?;
        // Changing the line ends makes a copy, so the room is left to the next file.
        if memchr(b'\r', &room[..length]).is_some() {
            return Ok(&*decode(&room[..length]).into_owned().leak());
        }
        Ok(match UTF_8.decode(room.split_off_mut(..length).unwrap_or_default()).0 {
            Cow::Borrowed(text) => text,
            Cow::Owned(text) => text.leak(),
        })
    })
}

/// `first` is the stamp of the first reading. Offsets from that one must hold in every other.
fn open_text(path: &Path, first: &Stamp) -> Result<(File, usize), ReadError> {
    let (file, metadata) = open(path, MAX_TEXT_BYTES)?;
    let stamp =
        NonZeroUsize::MIN | FxBuildHasher.hash_one((metadata.len(), metadata.modified().ok())) as usize;
    if first.get_or_init(|| stamp) == stamp {
        Ok((file, metadata.len() as usize))
    } else {
        Err(ReadError::Changed)
    }
}

fn decode(bytes: &[u8]) -> Cow<'_, str> {
    let text = UTF_8.decode(bytes).0;
    if memchr(b'\r', text.as_bytes()).is_some() {
        text.replace("\r\n", "\n").replace('\r', "\n").into()
    } else {
        text
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn texts_stay_whole_across_blocks() {
        let folder = tempfile::tempdir().unwrap();
        let lengths = [0, 1, BLOCK_BYTES - 1, 2, BLOCK_BYTES + 1, 0, 3];
        let written: Vec<_> =
            lengths.iter().zip('a'..).map(|(length, it)| it.to_string().repeat(*length)).collect();
        let read = |text: &String| {
            std::fs::write(folder.path().join("A.m"), text).unwrap();
            read_lasting_text(&folder.path().join("A.m"), &Stamp::new()).unwrap()
        };
        assert!(written.iter().map(read).collect::<Vec<_>>() == written);
        assert_eq!(["a\r\nb\r", "c"].map(|text| read(&text.to_owned())), ["a\nb\n", "c"]);
    }
}
