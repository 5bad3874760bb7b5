//! The files under some folders, each once, however many symbolic links lead to it.

mod folder;

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use self::folder::list;
use super::file_kind::{self, FileKind, ManifestKind};
use super::paths::{entries_of, name_of, sort_bytewise, under};
use crate::model::InputKind;
use crate::source::link_target;

/// The files that a walk found. Each list is in bytewise path order and holds a file once, however it was reached.
#[derive(Debug, Default)]
pub struct Tree {
    /// The Objective-C, C, C++ and Swift files.
    pub sources: Vec<PathBuf>,
    pub headers: Vec<PathBuf>,
    pub binaries: Vec<PathBuf>,
    pub manifests: Vec<(PathBuf, ManifestKind)>,
    /// Folders that could not be listed, with the cause.
    pub unreadable: Vec<(PathBuf, String)>,
    /// Unreadable folders that a manifest led to, outside the roots. Their order follows thread timing.
    pub unreadable_outside: boxcar::Vec<(PathBuf, String)>,
    /// The folders that were listed.
    roots: Vec<PathBuf>,
    /// The real path of each of `roots`.
    real_roots: Vec<PathBuf>,
    /// Folders whose files are not in the lists, such as package stores and other git worktrees.
    set_aside: Vec<PathBuf>,
    /// Symbolic links to what is listed under another path.
    aliases: FxHashMap<PathBuf, PathBuf>,
    /// Symbolic links that the walk has still to follow.
    links: Vec<PathBuf>,
}

/// A file or folder that has been listed, and the path under which it was.
struct Visited {
    real: PathBuf,
    listed: PathBuf,
}

impl Tree {
    /// Lists `folders`, and adds `files`, whose kinds the caller knows.
    pub fn walk(folders: &[PathBuf], files: &[(PathBuf, FileKind)]) -> Self {
        let mut tree = Self::default();
        let mut visited = Vec::new();
        let mut roots: Vec<_> = folders.iter().map(|folder| (real_path(folder), folder)).collect();
        roots.sort();
        for (real, folder) in roots {
            if !(tree.add_alias(folder, &real, &visited) && tree.covers(&tree.listed_path(folder.clone()))) {
                tree.append(list(folder));
                tree.set_aside.retain(|other| other != folder);
                tree.roots.push(folder.clone());
                tree.real_roots.push(real.clone());
                visited.push(Visited { real, listed: folder.clone() });
            }
        }
        let mut visited_files = FxHashMap::default();
        for (file, kind) in files {
            let real = if folders.is_empty() && files.len() == 1 { file.clone() } else { real_path(file) };
            tree.add_once(file, *kind, real, &visited, &mut visited_files);
        }
        tree.add_neighbours(files);
        tree.alias_links_to_headers();
        while !tree.links.is_empty() {
            let links = std::mem::take(&mut tree.links);
            let mut links: Vec<_> = links.into_par_iter().map(|link| (real_path(&link), link)).collect();
            links.sort();
            for (real, link) in links {
                let leads_above_a_root = tree.real_roots.iter().any(|root| root.starts_with(&real));
                if tree.add_alias(&link, &real, &visited) || leads_above_a_root {
                    continue;
                }
                if real.is_dir() {
                    tree.follow(link, real, &mut visited);
                } else if let Some(kind) = file_kind::of_file(name_of(&link)) {
                    tree.add_once(&link, kind, real, &visited, &mut visited_files);
                }
            }
        }
        tree.sort();
        tree
    }

    /// The path under which a file is listed, where `path` reaches it through a symbolic link.
    pub fn listed_path(&self, path: PathBuf) -> PathBuf {
        self.through_alias(&path).or_else(|| self.through_outer_link(&path)).unwrap_or(path)
    }

    fn through_alias(&self, path: &Path) -> Option<PathBuf> {
        if self.aliases.is_empty() {
            return None;
        }
        path.ancestors().find_map(|link| rebase(path, link, self.aliases.get(link)?))
    }

    /// The walk never meets a link that lies outside the roots and leads into one, as `/tmp` does on a Mac.
    fn through_outer_link(&self, path: &Path) -> Option<PathBuf> {
        let is_inside = |root: &PathBuf| path.starts_with(root);
        if self.roots.is_empty() || self.roots.iter().any(is_inside) {
            return None;
        }
        let real = path.canonicalize().ok()?;
        self.real_roots.iter().zip(&self.roots).find_map(|(real_root, root)| rebase(&real, real_root, root))
    }

    pub fn roots(&self) -> &[PathBuf] {
        &self.roots
    }

    /// The innermost listed folder that holds a path.
    pub fn root_of(&self, path: &Path) -> Option<&Path> {
        self.roots
            .iter()
            .filter(|root| path.starts_with(root))
            .max_by_key(|it| it.as_os_str().len())
            .map(AsRef::as_ref)
    }

    /// Whether a file at this path would have been listed.
    pub fn covers(&self, path: &Path) -> bool {
        if self.set_aside.iter().any(|folder| path.starts_with(folder)) {
            return false;
        }
        let inside = self.root_of(path).and_then(|root| path.strip_prefix(root).ok());
        let is_closed =
            |name: &[u8]| file_kind::is_skipped_folder(name) || file_kind::of_bundle(name).is_some();
        inside.is_some_and(|inside| {
            let is_skipped = file_kind::is_skipped_folder(name_of(inside));
            !is_skipped && !inside.iter().rev().skip(1).any(|name| is_closed(name.as_encoded_bytes()))
        })
    }

    /// The part of one of the lists that lies in `folder`, which is walked now if it has not been.
    pub fn below(&self, folder: &Path, list: fn(&Self) -> &[PathBuf]) -> Cow<'_, [PathBuf]> {
        let listed = self.listed_path(folder.to_owned());
        if self.covers(&listed) {
            return Cow::Borrowed(under(list(self), &listed));
        }
        Cow::Owned(list(&self.walk_outside(folder)).to_vec())
    }

    /// Walks a folder that this tree does not cover.
    pub fn walk_outside(&self, folder: &Path) -> Self {
        let found = Self::walk(&[folder.to_owned()], &[]);
        for unreadable in found.unreadable.iter().filter(|(folder, _)| folder.is_dir()) {
            self.unreadable_outside.push(unreadable.clone());
        }
        found
    }

    /// Takes a folder out of the lists, as if the walk had skipped it.
    pub fn set_aside(&mut self, folder: &Path) {
        self.remove(folder);
        self.set_aside.push(folder.to_owned());
    }

    /// Adds the headers beside a named header. The scanner trusts that a listed folder is listed whole.
    fn add_neighbours(&mut self, files: &[(PathBuf, FileKind)]) {
        let headers = files.iter().filter(|(file, kind)| *kind == FileKind::Header && !self.covers(file));
        let mut folders: Vec<_> = headers.filter_map(|(file, _)| Some(file.parent()?.to_owned())).collect();
        sort_bytewise(&mut folders);
        let paths = folders.iter().flat_map(|folder| entries_of(folder));
        self.headers.extend(paths.filter(|path| file_kind::of_path(path) == Some(FileKind::Header)));
    }

    /// Settles the links whose text leads straight to a listed header. CocoaPods makes one for every header.
    fn alias_links_to_headers(&mut self) {
        if self.links.is_empty() {
            return;
        }
        sort_bytewise(&mut self.headers);
        let is_listed = |path: &PathBuf| {
            self.headers.binary_search_by(|header| header.as_os_str().cmp(path.as_os_str())).is_ok()
        };
        let links = std::mem::take(&mut self.links).into_par_iter();
        for (header, link) in
            links.map(|link| (link_target(&link).filter(is_listed), link)).collect::<Vec<_>>()
        {
            match header {
                Some(header) => _ = self.aliases.insert(link, header),
                None => self.links.push(link),
            }
        }
    }

    fn follow(&mut self, link: PathBuf, real: PathBuf, visited: &mut Vec<Visited>) {
        match file_kind::of_bundle(name_of(&link)) {
            Some(kind) => self.add(link.clone(), kind),
            None if file_kind::is_skipped_folder(name_of(&link)) => return,
            None => {
                let mut found = list(&link);
                for repeated in visited.iter().filter_map(|earlier| rebase(&earlier.real, &real, &link)) {
                    found.remove(&repeated);
                }
                self.append(found);
            }
        }
        visited.push(Visited { real, listed: link });
    }

    /// Notes `path` as a second name if what it leads to is inside something already listed.
    fn add_alias(&mut self, path: &Path, real: &Path, visited: &[Visited]) -> bool {
        if real == path && !path.exists() {
            return false;
        }
        let listed = visited.iter().find_map(|earlier| rebase(real, &earlier.real, &earlier.listed));
        let is_listed = listed.is_some();
        self.aliases.extend(listed.filter(|listed| listed != path).map(|listed| (path.to_owned(), listed)));
        is_listed
    }

    fn add_once(
        &mut self,
        path: &Path,
        kind: FileKind,
        real: PathBuf,
        folders: &[Visited],
        files: &mut FxHashMap<PathBuf, PathBuf>,
    ) {
        let inside = folders.iter().find_map(|folder| rebase(&real, &folder.real, &folder.listed));
        let listed = files.entry(real).or_insert_with(|| inside.unwrap_or_else(|| path.to_owned())).clone();
        if listed != path {
            self.aliases.insert(path.to_owned(), listed.clone());
        }
        self.add(listed, kind);
    }

    fn add(&mut self, path: PathBuf, kind: FileKind) {
        match kind {
            FileKind::Input(InputKind::Binary) => self.binaries.push(path),
            FileKind::Input(_) => self.sources.push(path),
            FileKind::Header => self.headers.push(path),
            FileKind::Manifest(manifest) => self.manifests.push((path, manifest)),
        }
    }

    pub fn remove(&mut self, folder: &Path) {
        for paths in [&mut self.sources, &mut self.headers, &mut self.binaries, &mut self.links] {
            paths.retain(|path| !path.starts_with(folder));
        }
        self.manifests.retain(|(path, _)| !path.starts_with(folder));
    }

    fn append(&mut self, mut other: Self) {
        self.sources.append(&mut other.sources);
        self.headers.append(&mut other.headers);
        self.binaries.append(&mut other.binaries);
        self.manifests.append(&mut other.manifests);
        self.unreadable.append(&mut other.unreadable);
        self.links.append(&mut other.links);
        self.set_aside.append(&mut other.set_aside);
    }

    fn sort(&mut self) {
        [&mut self.sources, &mut self.headers, &mut self.binaries].into_par_iter().for_each(sort_bytewise);
        self.manifests.sort_by(|a, b| a.0.as_os_str().cmp(b.0.as_os_str()));
        self.manifests.dedup();
        self.unreadable.sort();
    }
}

/// A link that leads nowhere stands for itself, so that if it is named like a source, reading it reports the cause.
fn real_path(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
}

fn rebase(path: &Path, from: &Path, to: &Path) -> Option<PathBuf> {
    let rest = path.strip_prefix(from).ok()?;
    Some(if rest.as_os_str().is_empty() { to.to_owned() } else { to.join(rest) })
}
