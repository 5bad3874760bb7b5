//! The project's headers by file name, in any letter case, as macOS finds them.

use std::hash::Hasher;
use std::path::{Path, PathBuf};

use memchr::{memchr_iter, memrchr};
use rustc_hash::{FxHashMap, FxHashSet, FxHasher};
use unicode_normalization::UnicodeNormalization;

/// An index into the paths that a [`Listing`] was made from.
pub type Position = usize;

pub struct Listing<'s> {
    /// By the hash of the name. Those of one name are in bytewise order.
    by_name: FxHashMap<u64, Vec<Header<'s>>>,
    /// By [`Folder::hash`].
    folders: FxHashSet<u64>,
}

/// Its hashes rule out most namesakes without a look at their paths.
struct Header<'s> {
    path: &'s [u8],
    position: Position,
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
        let mut listing = Self { by_name: FxHashMap::default(), folders: FxHashSet::default() };
        listing.by_name.reserve(paths.len());
        let (mut last_folder, mut folder_hash, mut folder_name_hash) = (None, 0, 0);
        for (position, path) in paths.iter().map(|path| bytes_of(path)).enumerate() {
            let (folder, name) = split_name(path);
            if last_folder.replace(folder) != Some(folder) {
                (folder_hash, folder_name_hash) =
                    (caseless_hash(folder), caseless_hash(split_name(folder).1));
                listing.folders.insert(folder_hash);
            }
            let namesakes =
                listing.by_name.entry(caseless_hash(name)).or_insert_with(|| Vec::with_capacity(1));
            namesakes.push(Header { path, position, folder_hash, folder_name_hash });
        }
        listing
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
        let (before, after) = namesakes.split_at(namesakes.partition_point(|header| header.path < importer));
        let after = &after[usize::from(after.first().is_some_and(|header| header.path == importer))..];
        let most = before.iter().chain(after).map(matching_folders).max()?;
        let is_best = |header: &&Header<'_>| matching_folders(header) == most;

        // In sorted paths, those that share most with the importer lie next to it.
        let neighbours = before.iter().rfind(is_best).into_iter().chain(after.iter().find(is_best));
        let shared = neighbours.map(|header| shared_length(header.path, importer)).max()?;
        let folder = &importer[..memrchr(b'/', &importer[..shared]).map_or(0, |separator| separator + 1)];
        let is_inside = |header: &&Header<'_>| header.path.starts_with(folder);
        let nearest = before.iter().rev().take_while(is_inside).chain(after.iter().take_while(is_inside));
        let depth = |header: &Header<'_>| memchr_iter(b'/', &header.path[folder.len()..]).count();
        nearest
            .filter(is_best)
            .map(|header| (depth(header), header.position))
            .min()
            .map(|(_, position)| position)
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

/// The length of the common start. Paths share long ones, so whole words are compared first.
fn shared_length(a: &[u8], b: &[u8]) -> usize {
    let words = a.as_chunks::<8>().0.iter().zip(b.as_chunks::<8>().0).take_while(|(a, b)| a == b).count();
    8 * words + a[8 * words..].iter().zip(&b[8 * words..]).take_while(|(a, b)| a == b).count()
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
