//! Files, their decoded text, and places in them.
//!
//! A file is read on first use, from any thread. Ids follow thread timing, so nothing may be sorted by
//! [`FileId`].

mod caseless;
mod edit;
mod markers;
mod paths;
mod place;
mod read;

use std::hash::BuildHasher;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use hashbrown::HashTable;
use once_cell::race::OnceBox;
use parking_lot::Mutex;
use rustc_hash::FxBuildHasher;

pub use caseless::{caseless_eq, caseless_hash};
pub use edit::{Edit, edit_bytes};
pub use markers::first_conflict_marker;
pub use paths::{extension, is_glob, is_listed, last_component, normalize, relative};
pub use place::{At, Location, Place};
pub use read::{NOT_TEXT, ReadError, decode, is_text, link_target, read_bytes, read_start, read_text};

/// Below this offset, counting line ends is quicker than making a table of them.
const MAX_COUNTED_BYTES: usize = 32 << 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct FileId(u32);

impl FileId {
    /// The id as an index into a table. Ids count up from zero.
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Default)]
struct SourceFile {
    path: PathBuf,
    name: OnceBox<String>,
    text: OnceLock<Result<String, ReadError>>,
    line_starts: OnceBox<Vec<u32>>,
}

/// Every file that a run has named.
pub struct Sources {
    working_folder: PathBuf,
    files: boxcar::Vec<SourceFile>,
    /// Each id is stored with the hash of its path, so that growing the table holds the lock only briefly.
    ids: Mutex<HashTable<(u64, FileId)>>,
}

impl Sources {
    pub fn new(working_folder: PathBuf) -> Self {
        Self { working_folder, files: boxcar::Vec::new(), ids: Mutex::default() }
    }

    pub fn working_folder(&self) -> &Path {
        &self.working_folder
    }

    /// The id of an absolute, normalized path. Reads nothing.
    pub fn id(&self, path: &Path) -> FileId {
        self.id_in(&mut self.ids.lock(), path)
    }

    /// The ids of many paths, which takes the lock only once.
    pub fn ids(&self, paths: &[PathBuf]) -> Vec<FileId> {
        let mut ids = self.ids.lock();
        ids.reserve(paths.len(), |(hash, _)| *hash);
        paths.iter().map(|path| self.id_in(&mut ids, path)).collect()
    }

    fn id_in(&self, ids: &mut HashTable<(u64, FileId)>, path: &Path) -> FileId {
        let hash = FxBuildHasher.hash_one(path.as_os_str());
        let is_same =
            |(known, id): &(u64, FileId)| *known == hash && self.path(*id).as_os_str() == path.as_os_str();
        let add = || {
            let file = SourceFile { path: path.to_owned(), ..SourceFile::default() };
            (hash, FileId(self.files.push(file) as u32))
        };
        ids.entry(hash, is_same, |(hash, _)| *hash).or_insert_with(add).get().1
    }

    /// How many ids have been given out.
    pub fn count(&self) -> usize {
        self.files.count()
    }

    /// Gives a path text that is not on disk. The first text given for a path stays.
    pub fn insert(&self, path: &Path, text: &str) -> FileId {
        let id = self.id(path);
        self.file(id).text.get_or_init(|| Ok(text.to_owned()));
        id
    }

    pub fn path(&self, id: FileId) -> &Path {
        &self.file(id).path
    }

    /// The path relative to the working folder, with `/`.
    pub fn name(&self, id: FileId) -> &str {
        let file = self.file(id);
        file.name.get_or_init(|| self.display(&file.path).into())
    }

    pub fn display(&self, path: &Path) -> String {
        paths::relative(path, &self.working_folder)
    }

    pub fn absolute(&self, path: impl AsRef<Path>) -> PathBuf {
        normalize(&self.working_folder.join(path))
    }

    /// The file as UTF-8 with `\n` line ends.
    pub fn text(&self, id: FileId) -> Result<&str, &ReadError> {
        let file = self.file(id);
        file.text.get_or_init(|| read_text(&file.path)).as_deref()
    }

    /// The line, from 1, that holds a byte offset.
    pub fn line_of(&self, id: FileId, offset: u32) -> u32 {
        let counted = self.text(id).ok().and_then(|text| counted_line(text, offset));
        counted.unwrap_or_else(|| self.line_starts(id).partition_point(|start| *start <= offset) as u32)
    }

    /// The byte offset at which a line, from 1, starts.
    pub fn line_start(&self, id: FileId, line: u32) -> Option<u32> {
        self.line_starts(id).get(line.checked_sub(1)? as usize).copied()
    }

    pub fn locate(&self, place: Place) -> Location {
        let (line, column) = match place.at {
            At::Offset(offset, _) => {
                let before = self.text(place.file).ok().and_then(|text| text.get(..offset as usize));
                let in_line = before.and_then(|before| before.rsplit('\n').next()).unwrap_or_default();
                (Some(self.line_of(place.file, offset)), Some(in_line.chars().count() as u32 + 1))
            }
            At::Line(line) => (Some(line), Some(1)),
            At::Address(_) | At::Unknown => (None, None),
        };
        Location { file: self.name(place.file).to_owned(), line, column }
    }

    /// The text that a place covers. A place that is only a line covers all of that.
    pub fn covered(&self, place: Place) -> Option<&str> {
        let text = || self.text(place.file).ok();
        if let At::Line(line) = place.at {
            let rest = text()?.get(self.line_start(place.file, line)? as usize..)?;
            return rest.lines().next().map(str::trim_end);
        }
        let (bytes, text) = (place.bytes()?, text()?);
        bytes.clone().chain([bytes.end]).rev().find_map(|end| text.get(bytes.start..end))
    }

    fn line_starts(&self, id: FileId) -> &[u32] {
        self.file(id).line_starts.get_or_init(|| {
            let text = self.text(id).unwrap_or_default();
            let breaks = memchr::memchr_iter(b'\n', text.as_bytes()).map(|index| index as u32 + 1);
            Box::new(std::iter::once(0).chain(breaks).collect())
        })
    }

    fn file(&self, id: FileId) -> &SourceFile {
        &self.files[id.index()]
    }
}

/// The line, from 1, that holds an offset near the start of a text.
fn counted_line(text: &str, offset: u32) -> Option<u32> {
    let before = text.as_bytes().get(..offset as usize).filter(|before| before.len() < MAX_COUNTED_BYTES)?;
    Some(memchr::memchr_iter(b'\n', before).count() as u32 + 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_count_characters() {
        let sources = Sources::new("/repo".into());
        let file = sources.insert(Path::new("/repo/App/A.m"), "a\n/* é */ b\n");
        let location = sources.locate(Place::offset(file, 11));
        assert_eq!(location, Location { file: "App/A.m".into(), line: Some(2), column: Some(9) });
    }

    #[test]
    fn a_place_that_is_too_long_ends_between_characters() {
        let sources = Sources::new("/".into());
        let file = sources.insert(Path::new("/A.m"), &"é".repeat(40_000));
        assert_eq!(sources.covered(Place::span(file, 0..80_000)).unwrap().chars().count(), 32_767);
    }

    #[test]
    fn lines_are_the_same_whether_counted_or_listed() {
        let sources = Sources::new("/".into());
        let file = sources.insert(Path::new("/A.m"), &"ab\n".repeat(MAX_COUNTED_BYTES));
        for offset in MAX_COUNTED_BYTES - 4..MAX_COUNTED_BYTES + 4 {
            let expected = (offset as u32 / 3 + 1, offset as u32 % 3 + 1);
            assert_eq!(sources.locate(Place::offset(file, offset)).line_and_column(), expected);
        }
    }
}
