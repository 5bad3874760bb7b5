//! The project's headers by file name, in any letter case, as macOS finds them.

use std::cell::OnceCell;
use std::ops::Range;
use std::path::{Path, PathBuf};

use memchr::{memchr_iter, memrchr};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::source::{caseless_eq, caseless_hash};

/// An index into the paths that a [`Listing`] was made from.
pub type Position = u32;

/// How many of a header's folder names are hashed. Nearly every import spells out fewer.
const HASHED_FOLDERS: usize = 6;

#[derive(Default)]
pub struct Listing<'s> {
    paths: &'s [PathBuf],
    /// The headers, with those of one name side by side in bytewise order of their paths.
    headers: Vec<Header>,
    /// Ranges of `headers`, by the hash of the name.
    by_name: FxHashMap<u64, Range<u32>>,
    /// The hashes of the folders that hold headers.
    folders: FxHashSet<u64>,
    subtrees: Vec<Subtree>,
    subtree_of_folder: FxHashMap<&'s [u8], usize>,
}

/// The headers at any depth below a folder. Sorting has put them side by side.
struct Subtree {
    positions: Range<Position>,
    parent: Option<usize>,
}

/// A listed header, with the numbers that rank it among its namesakes without a look at its path.
#[derive(Clone, Copy)]
pub struct Header {
    position: Position,
    depth: u32,
    name_hash: u64,
    folder_hash: u64,
    folder_names: FolderNames,
}

/// The hashes of a folder's name and of those above it, innermost first. Zero stands for none.
#[derive(Clone, Copy)]
struct FolderNames([u32; HASHED_FOLDERS]);

impl FolderNames {
    fn new(folder: &[u8]) -> Self {
        let mut hashes = [0; HASHED_FOLDERS];
        let names = folder.rsplit(|byte| *byte == b'/').take_while(|name| !name.is_empty());
        hashes.iter_mut().zip(names).for_each(|(hash, name)| *hash = caseless_hash(name) as u32 | 1);
        Self(hashes)
    }

    fn count_shared(&self, other: &Self) -> usize {
        self.0.iter().zip(&other.0).take_while(|(a, b)| a == b && **a != 0).count()
    }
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

/// A file whose includes are being looked for.
pub struct Importer<'p> {
    pub path: &'p Path,
    pub folder: Folder<'p>,
    /// The smallest subtree that holds the file.
    subtree: OnceCell<Option<usize>>,
}

impl<'p> Importer<'p> {
    pub fn new(path: &'p Path) -> Self {
        Self { path, folder: Folder::new(split_name(bytes_of(path)).0), subtree: OnceCell::new() }
    }
}

impl<'s> Listing<'s> {
    /// Lists `paths`, which must be in bytewise order.
    pub fn new(paths: &'s [PathBuf]) -> Self {
        let mut listing = Self { paths, headers: Vec::with_capacity(paths.len()), ..Self::default() };
        let split = |path: &'s PathBuf| {
            let (folder, name) = split_name(bytes_of(path));
            (folder, caseless_hash(name))
        };
        let split: Vec<_> = paths.par_iter().with_min_len(1024).map(split).collect();
        for run in split.chunk_by(|a, b| a.0 == b.0) {
            let (folder, start) = (run[0].0, listing.headers.len() as u32);
            let positions = start..start + run.len() as u32;
            let (folder_hash, folder_names) = (caseless_hash(folder), FolderNames::new(folder));
            let depth = memchr_iter(b'/', folder).count() as u32;
            listing.folders.insert(folder_hash);
            listing.add_to_subtrees(folder, &positions);
            for (position, &(_, name_hash)) in positions.zip(run) {
                listing.headers.push(Header { position, depth, name_hash, folder_hash, folder_names });
            }
        }
        listing.headers.par_sort_unstable_by_key(|header| (header.name_hash, header.position));
        let mut end = 0;
        for namesakes in listing.headers.chunk_by(|a, b| a.name_hash == b.name_hash) {
            let start = end;
            end += namesakes.len() as u32;
            listing.by_name.insert(namesakes[0].name_hash, start..end);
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

    fn path(&self, position: Position) -> &'s Path {
        &self.paths[position as usize]
    }

    pub fn paths_of(&self, headers: &[Header]) -> impl Iterator<Item = &'s Path> {
        headers.iter().map(|header| self.path(header.position))
    }

    /// The headers with the file name that `path` ends in.
    pub fn namesakes(&self, path: &[u8]) -> &[Header] {
        let range = self.by_name.get(&caseless_hash(split_name(path).1));
        range.map_or(&[], |range| &self.headers[range.start as usize..range.end as usize])
    }

    /// The namesake of `name` that is in `folder`. An exact spelling wins over another letter case.
    pub fn find(&self, namesakes: &[Header], folder: Folder<'_>, name: &[u8]) -> Option<Position> {
        let matches = namesakes.iter().filter(|header| header.folder_hash == folder.hash);
        let mut matches = matches.map(|header| header.position);
        let first = matches.next()?;
        Some(matches.find(|it| split_name(bytes_of(self.path(*it))) == (folder.path, name)).unwrap_or(first))
    }

    /// Picks among the namesakes of `written`: the one with the longest matching path suffix, then the
    /// nearest to the importer, then the shallowest.
    pub fn closest(&self, namesakes: &[Header], importer: &Importer<'_>, written: &[u8]) -> Option<Position> {
        let path = |header: &Header| bytes_of(self.path(header.position));
        let is_other = |header: &&Header| {
            header.folder_hash != importer.folder.hash || path(header) != bytes_of(importer.path)
        };
        if namesakes.len() < 2 {
            return namesakes.first().filter(is_other).map(|only| only.position);
        }
        let written_folder = split_name(written).0;
        let written_names = FolderNames::new(written_folder);
        let matching_folders = |header: &Header| match header.folder_names.count_shared(&written_names) {
            HASHED_FOLDERS => matching_components(split_name(path(header)).0, written_folder),
            count => count,
        };
        let longest = namesakes.iter().filter(is_other).map(matching_folders).max()?;
        self.subtrees_around(importer).find_map(|Subtree { positions, .. }| {
            let rest = &namesakes[namesakes.partition_point(|header| header.position < positions.start)..];
            let inside = rest.iter().take_while(|header| header.position < positions.end).filter(is_other);
            let best = inside.filter(|header| matching_folders(header) == longest);
            Some(best.min_by_key(|header| header.depth)?.position)
        })
    }

    /// The subtrees that hold the importer, smallest first.
    fn subtrees_around(&self, importer: &Importer<'_>) -> impl Iterator<Item = &Subtree> {
        let innermost = *importer.subtree.get_or_init(|| {
            let mut folders = std::iter::successors(Some(importer.folder.path), |folder| parent_of(folder));
            folders.find_map(|folder| self.subtree_of_folder.get(folder)).copied()
        });
        let indices = std::iter::successors(innermost, |subtree| self.subtrees[*subtree].parent);
        indices.map(|subtree| &self.subtrees[subtree])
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
    pairs.take_while(|(a, b)| caseless_eq(a, b)).count()
}

/// The folder above `path`, where the root is the empty path.
fn parent_of(path: &[u8]) -> Option<&[u8]> {
    (!path.is_empty()).then(|| split_name(path).0)
}

#[cfg(test)]
mod tests {
    use super::*;

    const PATHS: [&str; 6] =
        ["/a-b/K.h", "/a/K.h", "/a/x/Kit/k.h", "/a/y/K.h", "/b/Core/Kit/K.h", "/b/y/z/K.h"];

    #[test]
    fn every_folder_of_a_long_path_counts() {
        let paths = ["/near/z/a/b/c/d/e/f/K.h", "/other/q/a/b/c/d/e/f/K.h"].map(PathBuf::from);
        let (listing, written) = (Listing::new(&paths), b"q/a/b/c/d/e/f/K.h");
        let importer = Importer::new("/near/M.m".as_ref());
        assert_eq!(listing.closest(listing.namesakes(written), &importer, written), Some(1));
    }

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
            let found = listing.closest(
                listing.namesakes(written.as_bytes()),
                &Importer::new(importer.as_ref()),
                written.as_bytes(),
            );
            assert_eq!(
                found.map(|position| PATHS[position as usize]),
                Some(expected),
                "{written} from {importer}"
            );
        }
        assert_eq!(listing.find(listing.namesakes(b"K.H"), Folder::new(b"/A/X/kit"), b"K.H"), Some(2));
        assert_eq!(listing.find(listing.namesakes(b"K.h"), Folder::new(b"/a/x"), b"K.h"), None);
    }
}
