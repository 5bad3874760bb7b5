//! New contents for some of the user's sources, held in memory until all are written together.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use similar::TextDiff;
use tempfile::TempPath;

use super::replace::follow_links;
use crate::source::{Edit, Sources, decode, edit_bytes};

#[derive(Clone, Default)]
pub struct Changes {
    files: BTreeMap<PathBuf, ChangedFile>,
}

#[derive(Clone)]
struct ChangedFile {
    name: String,
    before: Vec<u8>,
    after: Vec<u8>,
}

#[derive(Debug, thiserror::Error, miette::Diagnostic)]
pub enum ChangeError {
    #[error("{name} cannot be changed: {cause}")]
    #[diagnostic(help("no file was changed"))]
    Refused { name: String, cause: io::Error },
    #[error("{name} cannot be changed ({cause}), and these files could not be put back: {changed}")]
    HalfDone { name: String, cause: io::Error, changed: String },
}

impl Changes {
    pub fn file_count(&self) -> usize {
        self.files.len()
    }

    /// Adds edits to the texts in `sources`, which must be the texts that the changes so far leave.
    pub fn add<'e>(
        &mut self,
        edits: impl IntoIterator<Item = &'e Edit>,
        sources: &Sources,
    ) -> Result<(), ChangeError> {
        let mut by_file: BTreeMap<&Path, Vec<&Edit>> = BTreeMap::new();
        for edit in edits {
            by_file.entry(sources.path(edit.file)).or_default().push(edit);
        }
        for (path, edits) in by_file {
            let name = sources.display(path);
            let refused = |cause| ChangeError::Refused { name: name.clone(), cause };
            let (before, current) = match self.files.remove(path) {
                Some(file) => (file.before, file.after),
                None => fs::read(path).map(|bytes| (bytes.clone(), bytes)).map_err(refused)?,
            };
            if sources.text(edits[0].file).ok() != Some(decode(&current).as_str()) {
                return Err(refused(changed_meanwhile()));
            }
            let after = edit_bytes(&current, &edits)
                .ok_or_else(|| refused(io::Error::other("the edits do not fit its bytes")))?;
            self.files.insert(path.to_owned(), ChangedFile { name, before, after });
        }
        Ok(())
    }

    /// Makes a run read the new contents in place of those on disk.
    pub(super) fn lay_over(&self, sources: &Sources) {
        for (path, file) in &self.files {
            sources.insert(path, &decode(&file.after));
        }
    }

    /// A unified diff. For files in UTF-8 it has their own line ends, so that `git apply` takes it.
    pub fn diff(&self) -> String {
        let text = |bytes: &[u8]| String::from_utf8(bytes.to_vec()).unwrap_or_else(|_| decode(bytes));
        let of_file = |file: &ChangedFile| {
            let (before, after) = (text(&file.before), text(&file.after));
            let diff = TextDiff::from_lines(&before, &after);
            diff.unified_diff().header(&format!("a/{}", file.name), &format!("b/{}", file.name)).to_string()
        };
        self.files.values().map(of_file).collect()
    }

    /// Changes every file or none. The new and the old contents of all are first written beside them, so that
    /// only renames remain, both to finish and to go back.
    pub fn write(&self) -> Result<(), ChangeError> {
        swap_in(self.staged()?)
    }

    fn staged(&self) -> Result<Vec<Staged<'_>>, ChangeError> {
        let mut staged = Vec::new();
        for (path, file) in &self.files {
            let (path, name) = (follow_links(path), file.name.as_str());
            let [new, old] =
                stage(&path, file).map_err(|cause| ChangeError::Refused { name: name.to_owned(), cause })?;
            staged.push(Staged { path, name, new, old });
        }
        Ok(staged)
    }
}

/// A file with the drafts that lie beside it.
struct Staged<'a> {
    path: PathBuf,
    name: &'a str,
    new: TempPath,
    old: TempPath,
}

/// Puts each new draft in its file's place. If one cannot be, the earlier files get their old drafts.
fn swap_in(files: Vec<Staged<'_>>) -> Result<(), ChangeError> {
    let mut done: Vec<(PathBuf, &str, TempPath)> = Vec::new();
    for Staged { path, name, new, old } in files {
        if let Err(failure) = new.persist(&path) {
            let stuck =
                done.into_iter().filter_map(|(path, name, old)| old.persist(path).err().map(|_| name));
            let (name, cause, changed) =
                (name.to_owned(), failure.error, stuck.collect::<Vec<_>>().join(", "));
            return Err(match changed.is_empty() {
                true => ChangeError::Refused { name, cause },
                false => ChangeError::HalfDone { name, cause, changed },
            });
        }
        done.push((path, name, old));
    }
    Ok(())
}

/// Drafts of a file's new and old contents. They are closed, since a rename can touch more files than may be open.
fn stage(path: &Path, file: &ChangedFile) -> io::Result<[TempPath; 2]> {
    let permissions = path.metadata()?.permissions();
    if fs::read(path)? != file.before {
        return Err(changed_meanwhile());
    }
    let draft = |contents: &[u8]| -> io::Result<TempPath> {
        let mut draft =
            tempfile::Builder::new().make_in(path.parent().unwrap_or(path), |it| File::create_new(it))?;
        draft.as_file().set_permissions(permissions.clone())?;
        draft.write_all(contents)?;
        draft.as_file().sync_all()?;
        Ok(draft.into_temp_path())
    };
    Ok([draft(&file.after)?, draft(&file.before)?])
}

fn changed_meanwhile() -> io::Error {
    io::Error::other("it changed while loadlint ran")
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Two files in a folder, and changes that turn each from `old` to `new`.
    fn two_changes(folder: &Path) -> ([PathBuf; 2], Changes) {
        let sources = Sources::new(folder.to_owned());
        let paths = ["A.m", "B.m"].map(|name| folder.join(name));
        let edits = paths.each_ref().map(|path| {
            fs::write(path, "old").unwrap();
            Edit { file: sources.id(path), range: 0..3, text: "new".to_owned() }
        });
        let mut changes = Changes::default();
        changes.add(&edits, &sources).unwrap();
        (paths, changes)
    }

    #[test]
    fn one_file_that_changed_meanwhile_stops_all() {
        let folder = tempfile::tempdir().unwrap();
        let (paths, changes) = two_changes(folder.path());
        fs::write(&paths[1], "saved again").unwrap();

        assert!(changes.write().unwrap_err().to_string().starts_with("B.m cannot be changed"));
        assert_eq!(paths.map(|path| fs::read_to_string(path).unwrap()), ["old", "saved again"]);
        assert_eq!(folder.path().read_dir().unwrap().count(), 2);
    }

    #[test]
    fn a_file_that_cannot_be_replaced_puts_the_earlier_ones_back() {
        let folder = tempfile::tempdir().unwrap();
        let ([first, second], changes) = two_changes(folder.path());
        let staged = changes.staged().unwrap();
        fs::remove_file(&second).unwrap();
        fs::create_dir(&second).unwrap();

        assert!(matches!(swap_in(staged), Err(ChangeError::Refused { name, .. }) if name == "B.m"));
        assert_eq!(fs::read_to_string(first).unwrap(), "old");
        assert_eq!(folder.path().read_dir().unwrap().count(), 2);
    }

    #[test]
    fn a_file_that_cannot_be_put_back_is_named() {
        let folder = tempfile::tempdir().unwrap();
        let ([first, _], changes) = two_changes(folder.path());
        let staged = changes.staged().unwrap();
        fs::remove_file(&staged[0].old).unwrap();
        fs::remove_file(&staged[1].new).unwrap();

        assert!(matches!(swap_in(staged), Err(ChangeError::HalfDone { changed, .. }) if changed == "A.m"));
        assert_eq!(fs::read_to_string(first).unwrap(), "new");
    }
}
