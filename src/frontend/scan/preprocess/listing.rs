//! The project's headers by file name, in any letter case, as macOS finds them.

use std::cmp::Reverse;
use std::hash::Hasher;
use std::ops::Range;
use std::path::{Path, PathBuf};

use memchr::{memchr_iter, memrchr};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet, FxHasher};
use unicode_normalization::UnicodeNormalization;

/// An index into the paths that a [`Listing`] was made from.
pub type Position = usize;

#[derive(Default)]
pub struct Listing<'s> {
    /// By the hash of the name. Those of one name are in bytewise order.
    by_name: FxHashMap<u64, Vec<Header<'s>>>,
    /// By [`Folder::hash`].
    folders: FxHashSet<u64>,
    subtrees: Vec<Subtree>,
    subtree_of_folder: FxHashMap<&'s [u8], usize>,
}

/// The headers at any depth below a folder. Sorting has put them side by side.
struct Subtree {
    positions: Range<Position>,
    parent: Option<usize>,
}

/// Its numbers rank most namesakes without a look at their paths.
struct Header<'s> {
    path: &'s [u8],
    position: Position,
    depth: usize,
    folder_hash: u64,
    folder_name_hash: u64,
}

/// A folder in which several names will be looked up.
#[derive(Clone, Copy)]
pub struct Folder<'p> {
    path: &'p [u8],
    hash: u64,
}

impl<'p> Folder<'p> {
    pub fn new(path: &'p [u8]) -> Self {
        Self { path, hash: caseless_hash(path) }
    }
}

impl<'s> Listing<'s> {
    /// `paths` are in bytewise order.
    pub fn new(paths: &'s [PathBuf]) -> Self {
        let mut listing = Self::default();
        listing.by_name.reserve(paths.len());
        let split: Vec<_> =
            paths.par_iter().with_min_len(1024).map(|path| Split::new(bytes_of(path))).collect();
        let mut start = 0;
        for run in split.chunk_by(|a, b| a.folder == b.folder) {
            let (folder, positions) = (run[0].folder, start..start + run.len());
            start = positions.end;
            let (folder_hash, folder_name_hash) =
                (caseless_hash(folder), caseless_hash(split_name(folder).1));
            let depth = memchr_iter(b'/', folder).count();
            listing.folders.insert(folder_hash);
            listing.add_to_subtrees(folder, &positions);
            for (position, &Split { path, name_hash, .. }) in positions.zip(run) {
                let namesakes = listing.by_name.entry(name_hash).or_insert_with(|| Vec::with_capacity(1));
                namesakes.push(Header { path, position, depth, folder_hash, folder_name_hash });
            }
        }
        listing
    }

    fn add_to_subtrees(&mut self, folder: &'s [u8], positions: &Range<Position>) -> usize {
        if let Some(&known) = self.subtree_of_folder.get(folder) {
            let mut next = Some(known);
            while let Some(subtree) = next {
                self.subtrees[subtree].positions.end = positions.end;
                next = self.subtrees[subtree].parent;
            }
            return known;
        }
        let parent = parent_of(folder).map(|parent| self.add_to_subtrees(parent, positions));
        self.subtree_of_folder.insert(folder, self.subtrees.len());
        self.subtrees.push(Subtree { positions: positions.clone(), parent });
        self.subtrees.len() - 1
    }

    /// Whether all the headers of a folder are listed, so that a miss needs no system call.
    pub fn covers(&self, folder: Folder<'_>) -> bool {
        self.folders.contains(&folder.hash)
    }

    /// The header `name` in `folder`. One that is spelled just so comes first.
    pub fn find(&self, folder: Folder<'_>, name: &[u8]) -> Option<Position> {
        let namesakes = self.by_name.get(&caseless_hash(name))?;
        let mut matches = namesakes.iter().filter(|header| header.folder_hash == folder.hash);
        let first = matches.next()?;
        Some(matches.find(|header| split_name(header.path) == (folder.path, name)).unwrap_or(first).position)
    }

    /// Of the headers with the name that `written` ends in: the longest matching path suffix, then the
    /// nearest to the importer, then the shallowest.
    pub fn closest(&self, importer: &[u8], written: &[u8]) -> Option<Position> {
        let (written_folder, name) = split_name(written);
        let namesakes = self.by_name.get(&caseless_hash(name))?;
        if let [only] = namesakes.as_slice() {
            return (only.path != importer).then_some(only.position);
        }
        let folder_name_hash = caseless_hash(split_name(written_folder).1);
        let is_deep = written_folder.contains(&b'/');
        let matching_folders = |header: &Header<'_>| match header.folder_name_hash == folder_name_hash {
            true if is_deep => matching_components(split_name(header.path).0, written_folder),
            is_alike => usize::from(is_alike),
        };
        let mut folders = std::iter::successors(parent_of(importer), |folder| parent_of(folder));
        let innermost = folders.find_map(|folder| self.subtree_of_folder.get(folder)).copied();
        let nearness = |header: &Header<'_>| {
            let mut around = std::iter::successors(innermost, |subtree| self.subtrees[*subtree].parent);
            let steps_out =
                around.position(|subtree| self.subtrees[subtree].positions.contains(&header.position));
            (steps_out, header.depth)
        };
        let others = || namesakes.iter().filter(|header| header.path != importer);
        let nearest = others().min_by_key(|header| nearness(header))?;
        let written_folders = memchr_iter(b'/', written).count();
        if matching_folders(nearest) >= written_folders {
            return Some(nearest.position);
        }
        let alike = others().map(|header| (matching_folders(header), header)).filter(|(count, _)| *count > 0);
        let best = alike.min_by_key(|(count, header)| (Reverse(*count), nearness(header)));
        Some(best.map_or(nearest, |(_, header)| header).position)
    }
}

struct Split<'s> {
    path: &'s [u8],
    folder: &'s [u8],
    name_hash: u64,
}

impl<'s> Split<'s> {
    fn new(path: &'s [u8]) -> Self {
        let (folder, name) = split_name(path);
        Self { path, folder, name_hash: caseless_hash(name) }
    }
}

pub fn bytes_of(path: &Path) -> &[u8] {
    path.as_os_str().as_encoded_bytes()
}

pub fn split_name(path: &[u8]) -> (&[u8], &[u8]) {
    memrchr(b'/', path).map_or((&[], path), |at| (&path[..at], &path[at + 1..]))
}

fn matching_components(a: &[u8], b: &[u8]) -> usize {
    let pairs = a.rsplit(|byte| *byte == b'/').zip(b.rsplit(|byte| *byte == b'/'));
    pairs.take_while(|(a, b)| a.eq_ignore_ascii_case(b)).count()
}

/// The root is the empty path.
fn parent_of(path: &[u8]) -> Option<&[u8]> {
    (!path.is_empty()).then(|| split_name(path).0)
}

/// The same for every letter case, and for both of the ways in which Unicode writes an accent.
fn caseless_hash(bytes: &[u8]) -> u64 {
    let composed = (!bytes.is_ascii()).then(|| String::from_utf8_lossy(bytes).nfc().collect::<String>());
    let bytes = composed.as_ref().map_or(bytes, String::as_bytes);
    let mut hasher = FxHasher::default();
    let mut lowered = [0; 128];
    for chunk in bytes.chunks(lowered.len()) {
        lowered.iter_mut().zip(chunk).for_each(|(to, from)| *to = from.to_ascii_lowercase());
        hasher.write(&lowered[..chunk.len()]);
    }
    hasher.finish()
}

#[cfg(test)]
mod tests {
    use super::*;

    const PATHS: [&str; 6] =
        ["/a-b/K.h", "/a/K.h", "/a/x/Kit/k.h", "/a/y/K.h", "/b/Core/Kit/K.h", "/b/y/z/K.h"];

    #[test]
    fn the_longest_suffix_comes_before_the_nearest_header() {
        let paths = PATHS.map(PathBuf::from);
        let listing = Listing::new(&paths);
        for (importer, written, expected) in [
            ("/a/x/M.m", "K.h", "/a/x/Kit/k.h"),
            ("/a/w/M.m", "K.h", "/a/K.h"),
            ("/a/K.h", "K.h", "/a/y/K.h"),
            ("/b/y/M.m", "kit/K.h", "/b/Core/Kit/K.h"),
            ("/a/x/M.m", "Core/Kit/K.h", "/b/Core/Kit/K.h"),
            ("/b/y/M.m", "Other/K.h", "/b/y/z/K.h"),
            ("/c/M.m", "K.h", "/a-b/K.h"),
        ] {
            let found = listing.closest(importer.as_bytes(), written.as_bytes());
            assert_eq!(found.map(|position| PATHS[position]), Some(expected), "{written} from {importer}");
        }
        assert_eq!(listing.find(Folder::new(b"/A/X/kit"), b"K.H"), Some(2));
        assert_eq!(listing.find(Folder::new(b"/a/x"), b"K.h"), None);
    }
}
