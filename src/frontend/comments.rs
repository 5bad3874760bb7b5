//! Collects the comments that mention `loadlint:`, which may be suppressions.

use std::sync::LazyLock;

use memchr::memmem;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::swift;
use super::syntax::literal;
use crate::model::{Comment, Unit};
use crate::source::{FileId, Place, Sources};

const MARKER: &str = "loadlint:";

/// The files that a unit's findings can point at.
pub fn files_of(unit: &Unit) -> impl Iterator<Item = FileId> {
    unit.places().map(|place| place.file).chain([unit.file])
}

pub fn may_hold_any(text: &str) -> bool {
    static FINDER: LazyLock<memmem::Finder<'static>> = LazyLock::new(|| memmem::Finder::new(MARKER));
    FINDER.find(text.as_bytes()).is_some()
}

/// The comments of `files`, in path and source order.
pub fn collect(files: Vec<FileId>, sources: &Sources) -> Vec<Comment> {
    let mentions = |file: &FileId| sources.text(*file).is_ok_and(may_hold_any);
    let files: FxHashSet<FileId> = files.into_par_iter().filter(mentions).collect();
    let mut files: Vec<FileId> = files.into_iter().collect();
    files.sort_unstable_by_key(|file| sources.path(*file).as_os_str());
    let comments_of = |file: FileId| match sources.path(file).extension() {
        Some(extension) if extension == "swift" => swift::comments(file, sources),
        _ => in_file(file, sources.text(file).unwrap_or_default()),
    };
    files.into_par_iter().flat_map_iter(comments_of).collect()
}

fn in_file(file: FileId, text: &str) -> Vec<Comment> {
    let mut found = Vec::new();
    for comment in literal::comments(text) {
        let spelling = &text[comment.clone()];
        let content = if spelling.starts_with("/*") {
            spelling.strip_suffix("*/").unwrap_or(spelling)
        } else {
            spelling
        };
        let mut line_start = comment.start;
        for line in content.split_inclusive('\n') {
            if let Some(at) = line.find(MARKER) {
                found.push(Comment {
                    place: Place::offset(file, line_start + at),
                    text: line[at..].trim_end().to_owned(),
                });
            }
            line_start += line.len();
        }
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_comments_count() {
        let sources = Sources::new("/".into());
        let file =
            sources.insert("/a.m".as_ref(), "s = \"// loadlint: a\"; // loadlint: b\n/* x\n loadlint: c */");
        let found = collect(vec![file, file], &sources);
        let brief = |comment: &Comment| (sources.locate(comment.place).line.unwrap(), comment.text.clone());
        assert_eq!(
            found.iter().map(brief).collect::<Vec<_>>(),
            [(1, "loadlint: b".into()), (3, "loadlint: c".into())]
        );
    }
}
