//! Runs the built program in a temporary tree.

#![allow(dead_code)]

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

pub const LOADLINT: &str = env!("CARGO_BIN_EXE_loadlint");

/// A folder of files that is deleted when the test ends.
pub struct Tree {
    root: PathBuf,
    _folder: TempDir,
}

impl Tree {
    pub fn new(files: &[(&str, &str)]) -> Self {
        let folder = tempfile::Builder::new().prefix("loadlint").tempdir().unwrap();
        let tree = Self { root: folder.path().canonicalize().unwrap(), _folder: folder };
        for (path, text) in files {
            tree.write(path, text);
        }
        tree
    }

    pub fn copy_of(folder: &Path) -> Self {
        let tree = Self::new(&[]);
        let entries = walkdir::WalkDir::new(folder).into_iter().map(Result::unwrap);
        for file in entries.filter(|entry| entry.file_type().is_file()) {
            let path = file.path().strip_prefix(folder).unwrap();
            tree.write(path.to_str().unwrap(), std::fs::read(file.path()).unwrap());
        }
        tree
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    pub fn write(&self, path: &str, contents: impl AsRef<[u8]>) {
        let path = self.root.join(path);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, contents).unwrap();
    }

    pub fn read(&self, path: &str) -> String {
        std::fs::read_to_string(self.root.join(path)).unwrap()
    }

    pub fn run(&self, args: &[&str]) -> Run {
        run_in(&self.root, args)
    }

    /// The output of `loadlint ARGS --format json`, which must exit 0 or 1.
    pub fn json(&self, args: &[&str]) -> Value {
        json_in(&self.root, args)
    }

    /// What `loadlint check ARGS` finds, each as `severity rule file:line`.
    pub fn findings(&self, args: &[&str]) -> Vec<String> {
        let document = self.json(&[&["check"], args].concat());
        let brief = |finding: &Value| {
            let text = |key| finding[key].as_str().unwrap();
            format!("{} {} {}:{}", text("severity"), text("rule"), text("file"), finding["line"])
        };
        document["findings"].as_array().unwrap().iter().map(brief).collect()
    }
}

/// What a program printed, and how it ended.
#[derive(Debug)]
pub struct Run {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let stderr = String::from_utf8_lossy(&output.stderr).into_owned();
        let status = output.status.code().unwrap_or_else(|| panic!("{}: {stderr}", output.status));
        Self { status, stdout: String::from_utf8(output.stdout).unwrap(), stderr }
    }

    #[track_caller]
    pub fn expect_status(self, status: i32) -> Self {
        assert_eq!(self.status, status, "\n{}\n{}", self.stdout, self.stderr);
        self
    }

    /// Asserts that the run could not be done, and that its message holds each of `parts`.
    #[track_caller]
    pub fn expect_error(self, parts: &[&str]) {
        let run = self.expect_status(2);
        for part in parts {
            assert!(run.stderr.contains(part), "`{part}` is not in:\n{}", run.stderr);
        }
    }
}

/// The program, set to run in `folder` whatever the environment of the tests.
pub fn loadlint(folder: &Path) -> Command {
    // CI also runs some tests on an arm64 binary.
    let emulated = std::env::var_os("LOADLINT_ARM64_BINARY");
    let mut command = Command::new(if emulated.is_some() { "qemu-aarch64" } else { LOADLINT });
    command.args(emulated).current_dir(folder);
    for variable in ["NO_COLOR", "CLICOLOR", "CLICOLOR_FORCE", "GITHUB_STEP_SUMMARY", "GITHUB_WORKSPACE"] {
        command.env_remove(variable);
    }
    command
}

pub fn run_in(folder: &Path, args: &[&str]) -> Run {
    Run::of(loadlint(folder).args(args))
}

pub fn json_in(folder: &Path, args: &[&str]) -> Value {
    let run = run_in(folder, &[args, &["--format", "json"]].concat());
    assert!(run.status < 2, "exit {}: {}", run.status, run.stderr);
    serde_json::from_str(&run.stdout).unwrap()
}

/// A text in each form in which editors save it. Those that are not Unicode get a first line that starts
/// with `comment`, if the format has comments.
pub fn as_people_save(text: &str, comment: Option<&str>) -> Vec<Vec<u8>> {
    let with_bom = format!("\u{feff}{text}");
    let mut forms = vec![
        text.replace('\n', "\r\n").into_bytes(),
        text.replace('\n', "\r").into_bytes(),
        with_bom.trim_end().into(),
        with_bom.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        with_bom.encode_utf16().flat_map(u16::to_be_bytes).collect(),
    ];
    let mac_roman_and_gbk = b" \x8e\xd6\xd0 **/\n";
    forms.extend(comment.map(|start| [start.as_bytes(), mac_roman_and_gbk, text.as_bytes()].concat()));
    forms
}

/// A path below the repository's `testdata/`.
pub fn testdata(path: impl AsRef<Path>) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("testdata").join(path)
}

/// The first of `names` that is on the `PATH`. Without one, see [`skip`].
pub fn require_tool(names: &[&str]) -> Option<PathBuf> {
    let folders: Vec<_> = std::env::split_paths(&std::env::var_os("PATH").unwrap_or_default()).collect();
    let mut candidates = names.iter().flat_map(|name| folders.iter().map(move |folder| folder.join(name)));
    let tool = candidates.find(|path| path.is_file());
    if tool.is_none() {
        skip(&format!("{} is not installed", names.join(" or ")));
    }
    tool
}

/// Says that the running test skips, or fails it where `LOADLINT_NO_SKIP` is set.
pub fn skip(reason: &str) {
    assert!(std::env::var_os("LOADLINT_NO_SKIP").is_none(), "{reason}, and LOADLINT_NO_SKIP is set");
    let thread = std::thread::current();
    // The harness hides what `eprintln!` prints in a passing test, but not a direct write.
    let _ = writeln!(std::io::stderr(), "skipped {}: {reason}", thread.name().unwrap_or("a test"));
}
