//! `loadlint.lock`: finding, reading, checking and writing it.
//!
//! `record` makes a lock of a simulation, and `write` and `parse` give its text. Standing in is the work of the
//! usual stages: `project` links the locked targets, `frontend` makes their units, and the tracer replays their
//! launch code.

mod launch_code;
mod lines;
mod objects;
mod parse;
mod record;
mod update;
mod write;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashMap;

pub(super) use self::update::update;
use super::replace::{OutputKind, replace_file};
use super::{Options, Reading};
use crate::config::Config;
use crate::finding::{Finding, listed};
use crate::model::{InputKind, LOCK_FILE, Lock, LockUse};
use crate::project::project_root;
use crate::source::{read_start, read_text, relative};

const HEADER: &str = "loadlint-lock";
const VERSION: &str = "1";
const MAX_NAMES: usize = 5;

const LOCK: OutputKind = OutputKind { name: "a lock", recognizes: is_lock };

/// Which lock a run uses.
#[derive(Clone, Debug, Default)]
pub enum LockChoice {
    /// The one beside the settings, in the working folder, or above the paths in their project, if there is one.
    #[default]
    Nearest,
    /// The one beside the settings or in the working folder. A missing one counts as empty.
    ToUpdate,
    /// This one gives all dependencies, whichever are installed.
    Imposed(Arc<Lock>),
}

#[derive(Debug, thiserror::Error, miette::Diagnostic)]
pub enum Error {
    #[error("{name} {cause}")]
    #[diagnostic(help(
        "it was left as it is; restore it, or delete it and run `loadlint lock` with the dependencies installed. \
         A lock of a newer version needs a newer loadlint"
    ))]
    Unreadable { name: String, cause: String },
    #[error("{name} was left as it is, since it would lose what it knows of {lost}")]
    #[diagnostic(help("install the dependencies, then run `loadlint lock` again"))]
    WouldLose { name: String, lost: String },
    #[error("{name} cannot be written: {cause}")]
    Unwritable { name: String, cause: String },
    #[error("a lock is of every program, so `lock` takes no --target")]
    SomeTargets,
}

/// A lock as it should be, beside the one on disk.
pub struct LockRevision {
    /// The file as users should see it.
    pub name: String,
    pub lock: Lock,
    /// How the file differs from what it should be, as phrases. Empty if it is up to date.
    pub differences: Vec<String>,
    path: PathBuf,
    lost: Vec<String>,
}

pub(super) fn open(options: &Options, config: &Config) -> Result<Option<LockUse>, Error> {
    let beside_settings = config.file_folder();
    // `lock` writes only where it is run, since a lock further up may be that of another app.
    let further_up = options.request.paths.first().filter(|_| matches!(options.lock, LockChoice::Nearest));
    let further_up = further_up.into_iter().flat_map(|path| {
        let root = project_root(path, None);
        path.ancestors().take_while(move |folder| root.is_some_and(|root| folder.starts_with(root)))
    });
    let mut folders = beside_settings.into_iter().chain([options.working_folder.as_path()]).chain(further_up);
    let found = folders.find(|folder| folder.join(LOCK_FILE).symlink_metadata().is_ok());
    let folder = found.or(beside_settings).unwrap_or(&options.working_folder).to_owned();
    let lock = match &options.lock {
        LockChoice::ToUpdate if !options.request.targets.is_empty() => return Err(Error::SomeTargets),
        LockChoice::Imposed(lock) => Arc::clone(lock),
        _ if found.is_some() => Arc::new(read(&folder.join(LOCK_FILE), &options.working_folder)?),
        LockChoice::ToUpdate => Arc::default(),
        LockChoice::Nearest => return Ok(None),
    };
    Ok(Some(LockUse { lock, folder, is_imposed: matches!(options.lock, LockChoice::Imposed(_)) }))
}

pub(super) fn read(path: &Path, working_folder: &Path) -> Result<Lock, Error> {
    let unreadable = |cause: String| Error::Unreadable { name: relative(path, working_folder), cause };
    let text = read_text(path).map_err(|cause| unreadable(cause.to_string()))?;
    parse::parse(&text).map_err(|cause| unreadable(cause.to_string()))
}

pub(super) fn is_lock(path: &Path) -> bool {
    read_start(path).is_ok_and(|start| encoding_rs::UTF_8.decode(&start).0.starts_with(HEADER))
}

impl Reading<'_> {
    /// `None` unless the run was planned with a lock, as it always is with [`LockChoice::ToUpdate`].
    pub fn revise_lock(&self) -> Option<LockRevision> {
        let lock_use = self.run.options.request.lock.as_ref()?;
        let path = lock_use.folder.join(LOCK_FILE);
        let update::Update { lock, lost } = update(self, lock_use);
        let differences = if path.exists() {
            differences(&lock_use.lock, &lock)
        } else {
            vec!["it does not exist".to_owned()]
        };
        Some(LockRevision { name: self.run.sources.display(&path), lock, differences, path, lost })
    }

    /// Says of each finding that has a place in a locked dependency where that knowledge came from.
    pub(super) fn credit_lock(&self, findings: &mut [Finding]) {
        let plan = &self.run.plan;
        let locked = plan.inputs.iter().filter(|input| input.kind == InputKind::Locked);
        let owners: FxHashMap<_, _> =
            locked.map(|input| (input.file, &plan.owners[input.owner].name)).collect();
        for finding in findings {
            let owner = finding.labels().find_map(|label| owners.get(&label.place.file));
            if let Some(name) = owner {
                finding.notes.push(format!("{name} is not installed; what it defines came from {LOCK_FILE}"));
            }
        }
    }
}

impl LockRevision {
    pub fn save(&self) -> Result<(), Error> {
        let name = self.name.clone();
        if !self.lost.is_empty() {
            return Err(Error::WouldLose { name, lost: listed(&self.lost, MAX_NAMES) });
        }
        replace_file(&self.path, LOCK, write::write(&self.lock).as_bytes())
            .map_err(|cause| Error::Unwritable { name, cause: cause.to_string() })
    }
}

fn differences(old: &Lock, new: &Lock) -> Vec<String> {
    let mut differences = Vec::new();
    for entry in new.dependencies.iter().filter(|entry| old.entry(&entry.dependency) != Some(*entry)) {
        let (name, version) = (&entry.dependency.name, &entry.dependency.version);
        let before = old.dependencies.iter().find(|old| old.dependency.name == *name);
        differences.push(match (before.map(|old| &old.dependency.version), version) {
            (None, _) => format!("{name} is new"),
            (Some(Some(was)), Some(now)) if was != now => format!("{name} is now {now}, not {was}"),
            _ => format!("{name} has changed"),
        });
    }
    let names = old.dependencies.iter().map(|entry| &entry.dependency.name);
    let gone = names.filter(|name| new.dependencies.iter().all(|entry| entry.dependency.name != **name));
    differences.extend(gone.map(|name| format!("{name} is gone")));
    if differences.is_empty() && old != new {
        differences.push(
            "the programs, their link order or their dependencies without code have changed".to_owned(),
        );
    }
    differences
}
