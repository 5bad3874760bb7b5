//! Turns a fuzzer's input into files of a small project, and runs loadlint on that project.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

pub use libfuzzer_sys::{Corpus, fuzz_target};
use regex::bytes::Regex;
use tempfile::TempDir;
use walkdir::WalkDir;

/// Declares a fuzz target.
///
/// - The first argument names a function of `loadlint::fuzzing`.
/// - `input` names the files that the input is written to. A form feed in the input starts the next one.
/// - `beside` names the folders in `projects/` that hold the other files.
#[macro_export]
macro_rules! target {
    ($stage:ident, input: $files:expr, beside: $projects:expr) => {
        static FOLDER: std::sync::LazyLock<$crate::Folder> =
            std::sync::LazyLock::new(|| $crate::Folder::new(&$projects));
        $crate::fuzz_target!(|input: &[u8]| -> $crate::Corpus { FOLDER.$stage(&$files, input) });
    };
}

/// A temporary repository, whose input files are replaced for every run.
pub struct Folder(TempDir);

impl Folder {
    pub fn new(projects: &[&str]) -> Self {
        let folder = Self(tempfile::tempdir().expect("a temporary folder can be made"));
        folder.write(Path::new(".git/HEAD"), b"");
        for project in projects {
            let project = Path::new(env!("CARGO_MANIFEST_DIR")).join("projects").join(project);
            for entry in WalkDir::new(&project) {
                let file = entry.expect("the project can be listed").into_path();
                if let (true, Ok(name)) = (file.is_file(), file.strip_prefix(&project)) {
                    folder.write(name, &fs::read(&file).expect("the project can be read"));
                }
            }
        }
        folder
    }

    pub fn plan(&self, files: &[&str], input: &[u8]) -> Corpus {
        // A project file that names `/` would have the whole disk listed.
        static LEADS_OUTSIDE: LazyLock<Regex> =
            LazyLock::new(|| Regex::new(r#"(?-u)(^|[\s"'=:>(])/([^/*>]|$)|["']//|\.\./+\.\."#).unwrap());
        if LEADS_OUTSIDE.is_match(input) {
            return Corpus::Reject;
        }
        self.run(loadlint::fuzzing::plan, files, input)
    }

    pub fn analyze(&self, files: &[&str], input: &[u8]) -> Corpus {
        self.run(loadlint::fuzzing::analyze, files, input)
    }

    pub fn fix(&self, files: &[&str], input: &[u8]) -> Corpus {
        self.run(loadlint::fuzzing::fix, files, input)
    }

    pub fn compare(&self, files: &[&str], input: &[u8]) -> Corpus {
        self.run(loadlint::fuzzing::compare, files, input)
    }

    fn run(&self, stage: fn(&Path) -> bool, files: &[&str], input: &[u8]) -> Corpus {
        let mut parts = input.splitn(files.len(), |byte| *byte == b'\x0c');
        for file in files {
            self.write(Path::new(file), parts.next().unwrap_or_default());
        }
        stage(&self.root());
        Corpus::Keep
    }

    /// The repository lies one level down, so that `..` leads to a folder of the fuzzer's own.
    fn root(&self) -> PathBuf {
        self.0.path().join("repository")
    }

    fn write(&self, name: &Path, contents: &[u8]) {
        let file = self.root().join(name);
        file.parent().map(fs::create_dir_all).transpose().expect("a folder can be made");
        fs::write(file, contents).expect("a file can be written");
    }
}
