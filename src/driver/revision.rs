//! The files of an earlier git revision, copied to a temporary folder. The repository is not changed.

use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

#[derive(Debug, thiserror::Error, miette::Diagnostic)]
pub enum Error {
    #[error("the revision {revision} cannot be read: {cause}")]
    #[diagnostic(help("a shallow clone may lack it; fetch it first"))]
    Git { revision: String, cause: String },
    #[error("the revision {revision} has no loadlint.lock")]
    #[diagnostic(help("run `loadlint lock` there and commit the file, or compare two trees"))]
    NoLock { revision: String },
}

pub struct Checkout {
    /// The copy of the folder that was asked for.
    pub folder: PathBuf,
    _temporary: TempDir,
}

impl Checkout {
    /// Copies the whole repository that holds `folder`, since a project may name any file in it.
    pub fn of(revision: &str, folder: &Path) -> Result<Self, Error> {
        Self::make(revision, folder).map_err(|cause| Error::Git { revision: revision.to_owned(), cause })
    }

    fn make(revision: &str, folder: &Path) -> Result<Self, String> {
        let temporary = tempfile::tempdir().map_err(|cause| cause.to_string())?;
        // On a Mac the temporary folder lies behind a link, and a working folder is always a real path.
        let real_temporary = temporary.path().canonicalize().map_err(|cause| cause.to_string())?;
        let index = temporary.path().join("index");
        let git = |folder: &Path, arguments: &[&str]| {
            let mut command = Command::new("git");
            command
                .current_dir(folder)
                .args(arguments)
                .env("GIT_INDEX_FILE", &index)
                .env("GIT_LFS_SKIP_SMUDGE", "1");
            let output = command.output().map_err(|cause| format!("git cannot be run: {cause}"))?;
            let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).trim_end().to_owned();
            if output.status.success() { Ok(text(&output.stdout)) } else { Err(text(&output.stderr)) }
        };
        let tree =
            git(folder, &["rev-parse", "--verify", "--end-of-options", &format!("{revision}^{{tree}}")])?;
        let top = PathBuf::from(git(folder, &["rev-parse", "--show-toplevel"])?);
        let inside = git(folder, &["rev-parse", "--show-prefix"])?;
        // A program without a project is named after its folder, so the copy has the same name.
        let copy = real_temporary.join("copy").join(top.file_name().unwrap_or_default());
        std::fs::create_dir_all(copy.join(".git")).map_err(|cause| cause.to_string())?;
        git(&top, &["read-tree", &tree])?;
        git(&top, &["checkout-index", "--all", &format!("--prefix={}/", copy.display())])?;
        Ok(Self { folder: crate::source::normalize(&copy.join(inside)), _temporary: temporary })
    }
}
