//! The baseline on disk: reading it, writing it, and the folder that its paths start from.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use super::{BaselineChoice, BaselineRequest, Error};
use crate::config::Config;
use crate::driver::Options;
use crate::driver::replace::{OutputKind, follow_links, replace_file};
use crate::filter::{Baseline, BaselineError};
use crate::project::spelled_like;
use crate::report::json;
use crate::source::{ReadError, Sources, normalize, read_text, relative};

const BASELINE: OutputKind = OutputKind {
    name: "a baseline",
    recognizes: |path| read_text(path).is_ok_and(|text| Baseline::parse(&text).is_ok()),
};

pub struct BaselineFile {
    pub path: PathBuf,
    pub baseline: Baseline,
    /// The folder that the paths in the entries are relative to.
    folder: PathBuf,
}

impl BaselineFile {
    /// The baseline that a run asks for, if any.
    pub fn open(options: &Options, config: &Config, sources: &Sources) -> Result<Option<Self>, Error> {
        use BaselineChoice::{File, FromSettings};
        use BaselineRequest::{Apply, Ignore, Prune, Record};

        let (path, baseline) = match (&options.baseline, &config.baseline) {
            (Ignore, _) | (Apply(FromSettings), None) => return Ok(None),
            (Prune(FromSettings), None) => return Err(Error::NothingToPrune),
            (Record(path), _) if is_blank(path) => (path, Baseline::empty()),
            (Apply(File(path)) | Prune(File(path)) | Record(path), _)
            | (Apply(FromSettings) | Prune(FromSettings), Some(path)) => (path, read(path, sources)?),
        };
        let analysed = options.request.paths.first().unwrap_or(&options.working_folder);
        // Paths from the baseline to the code are then the same however either was typed.
        let folder = base_folder(path, &baseline);
        let folder = spelled_like(&folder.canonicalize().unwrap_or(folder), analysed);
        Ok(Some(Self { path: path.clone(), baseline, folder }))
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// The absolute path of a file that an entry names.
    pub fn resolve(&self, file: &str) -> PathBuf {
        normalize(&self.folder.join(file))
    }

    /// A path as an entry names it.
    pub fn name_of(&self, path: &Path) -> String {
        relative(path, &self.folder)
    }

    /// Leaves the file untouched if it already says the same.
    pub fn save(&self, revised: &Baseline, sources: &Sources) -> Result<(), Error> {
        if *revised == self.baseline && !is_blank(&self.path) {
            return Ok(());
        }
        let unwritable = |cause| Error::Unwritable { name: sources.display(&self.path), cause };
        let mut text = Vec::new();
        json::write_value(&mut text, revised).map_err(|cause| unwritable(cause.into()))?;
        replace_file(&self.path, BASELINE, &text).map_err(unwritable)
    }
}

/// Whether a recording starts from nothing: the file is missing or empty.
fn is_blank(path: &Path) -> bool {
    !path.metadata().is_ok_and(|file| !file.is_file() || file.len() > 0)
}

fn read(path: &Path, sources: &Sources) -> Result<Baseline, Error> {
    let name = sources.display(path);
    let text = match read_text(path) {
        Ok(text) => text,
        Err(ReadError::Io(cause)) if cause.kind() == ErrorKind::NotFound => {
            return Err(Error::Missing { name });
        }
        Err(cause) => return Err(Error::Unreadable { name, cause }),
    };
    Baseline::parse(&text).map_err(|cause| {
        let help = match cause {
            BaselineError::Newer(_) => "upgrade loadlint",
            _ => "it was left as it is: repair it, or delete it and record a new one with --write-baseline",
        };
        Error::Invalid { name, cause, help }
    })
}

/// The folder of the file itself, also where `path` is a link to it. A baseline that was recorded through
/// a link may count from the link's folder, which shows in that more of its files are found from there.
fn base_folder(path: &Path, baseline: &Baseline) -> PathBuf {
    let folder_of = |file: &Path| file.parent().unwrap_or(file).to_owned();
    if !path.is_symlink() {
        return folder_of(path);
    }
    let files_found =
        |folder: &Path| baseline.entries().iter().filter(|it| folder.join(&it.file).exists()).count();
    let (of_link, of_file) = (folder_of(path), folder_of(&follow_links(path)));
    if files_found(&of_link) > files_found(&of_file) { of_link } else { of_file }
}
