//! The pre-commit hook, the plain git hook and the GitHub action, through the programs that run them.

mod installing;

use std::fs;
use std::path::Path;
use std::process::Command;

use crate::shop::{CALENDAR, FORMAT, METRICS, kinds, shop};
use crate::support::{LOADLINT, Run, Tree, require_tool};

fn project_file(path: &str) -> String {
    fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join(path)).unwrap()
}

/// The first fenced block below a heading of the integrations page.
fn recipe(heading: &str) -> String {
    let page = project_file("docs/integrations.md");
    let fence = page.split_once(&format!("## {heading}\n")).unwrap().1.split("```").nth(1).unwrap();
    fence.split_once('\n').unwrap().1.to_owned()
}

/// A program that runs in the tree, finds the built loadlint, and knows nothing of the user's git.
fn tool(tree: &Tree, program: &str, args: &[&str]) -> Command {
    let inherited = std::env::var_os("PATH").unwrap_or_default();
    let folders = [Path::new(LOADLINT).parent().unwrap().to_owned()]
        .into_iter()
        .chain(std::env::split_paths(&inherited));
    let mut command = Command::new(program);
    command
        .args(args)
        .current_dir(tree.root())
        .env_clear()
        .env("PATH", std::env::join_paths(folders).unwrap());
    command
        .env("HOME", tree.root().join(".git"))
        .env("GIT_CONFIG_NOSYSTEM", "1")
        .env("EMAIL", "test@example.com");
    command.envs(["GIT_AUTHOR_NAME", "GIT_COMMITTER_NAME"].map(|variable| (variable, "Test")));
    command
}

fn commit(tree: &Tree) -> Run {
    Run::of(&mut tool(tree, "git", &["add", "--all"])).expect_status(0);
    Run::of(&mut tool(tree, "git", &["commit", "--message", "Change"]))
}

/// An app in `ios/` with a pod that git ignores, and an old warning in a file that nobody touches.
fn repository() -> Tree {
    let tree = Tree::new(&[
        (".gitignore", "Pods/\n"),
        ("ios/loadlint.toml", "exclude = ['Generated/']\n"),
        ("ios/App/Metrics.m", METRICS),
        ("ios/Pods/Dates/Format.m", FORMAT),
    ]);
    Run::of(&mut tool(&tree, "git", &["init"])).expect_status(0);
    commit(&tree).expect_status(0);
    tree
}

fn stops_only_a_new_collision(tree: &Tree) {
    tree.write("README.md", "# Shop\n");
    commit(tree).expect_status(0);
    tree.write("ios/Generated/Calendar.m", CALENDAR);
    tree.write("android/jni.h", "int jni(void);\n");
    commit(tree).expect_status(0);

    tree.write("ios/App/Date é.m", CALENDAR);
    let stopped = commit(tree).expect_status(1).stderr;
    assert!(
        stopped.contains("category-collision") && stopped.contains("ios/Pods/Dates/Format.m"),
        "{stopped}"
    );
    assert!(!stopped.contains("io-before-main"), "{stopped}");

    tree.write("ios/App/Date é.m", format!("// loadlint:disable:file category-collision\n{CALENDAR}"));
    commit(tree).expect_status(0);
}

#[test]
fn pre_commit_stops_a_collision_with_an_untouched_pod() {
    commit_through_pre_commit("loadlint");
}

#[test]
fn the_hook_for_an_installed_binary_does_the_same() {
    commit_through_pre_commit("loadlint-installed");
}

fn commit_through_pre_commit(id: &str) {
    let Some(_) = require_tool(&["pre-commit"]) else { return };
    let tree = repository();
    let manifest = project_file(".pre-commit-hooks.yaml");
    tree.write(".git/manifest.yaml", &manifest);
    Run::of(&mut tool(&tree, "pre-commit", &["validate-manifest", ".git/manifest.yaml"])).expect_status(0);
    // Each hook is taken as it is, but for the language: `rust` would compile loadlint again.
    let hooks = manifest.replace("language: rust", "language: system");
    let hooks: Vec<serde_json::Value> = serde_norway::from_str(&hooks).unwrap();
    let hook = hooks.iter().find(|hook| hook["id"] == id).unwrap();
    let config = serde_json::json!({"repos": [{"repo": "local", "hooks": [hook]}]});
    tree.write(".pre-commit-config.yaml", config.to_string());
    Run::of(&mut tool(&tree, "pre-commit", &["install"])).expect_status(0);
    stops_only_a_new_collision(&tree);
}

#[cfg(unix)]
#[test]
fn the_documented_git_hook_does_the_same() {
    let Some(_) = require_tool(&["git"]) else { return };
    let tree = repository();
    tree.write("hook", recipe("A plain git hook"));
    // A child makes the executable: one that this process had open could not be run by a parallel test.
    fs::create_dir_all(tree.root().join(".git/hooks")).unwrap();
    Run::of(&mut tool(&tree, "install", &["-m", "755", "hook", ".git/hooks/pre-commit"])).expect_status(0);
    stops_only_a_new_collision(&tree);
}

#[test]
fn a_staged_header_stands_for_the_files_that_include_it() {
    let tree = shop();
    tree.write("Flags.h", "#define FLAG 1\n");
    tree.write("Unused.h", "#define OTHER 1\n");
    tree.write("Metrics.m", format!("#import \"Flags.h\"\n{METRICS}"));
    assert_eq!(kinds(&tree, &["--focus", "Flags.h"]), ["warning io-before-main"]);
    assert_eq!(kinds(&tree, &["--focus", "Unused.h"]), [""; 0]);
}

#[test]
fn the_action_passes_its_inputs_as_words() {
    let Some(_) = require_tool(&["bash"]) else { return };
    let tree = Tree::new(&[
        ("My App $HOME/Metrics.m", METRICS),
        ("our $settings.toml", "rules.io-before-main = 'error'"),
        ("action.sh", &project_file(".github/action.sh")),
    ]);
    let action = |args: &str| {
        let mut script = tool(&tree, "bash", &["action.sh", "--format", "github", "--fail-on", "error"]);
        Run::of(script.env("LOADLINT_PATHS", "My App $HOME\n").env("LOADLINT_ARGS", args))
    };
    assert!(action("").expect_status(0).stdout.starts_with("::warning file=My App $HOME/Metrics.m,"));
    assert!(action("--config \"our $settings.toml\"").expect_status(1).stdout.starts_with("::error "));
}

#[test]
fn the_action_can_fail_on_unread_code() {
    let Some(_) = require_tool(&["bash"]) else { return };
    let script = project_file(".github/action.sh");
    let tree = Tree::new(&[("A.m", "int a(void) { }"), ("B.m", "/* never closed"), ("action.sh", &script)]);
    for (input, status) in [("false", 0), ("true", 1), ("yes", 2)] {
        Run::of(tool(&tree, "bash", &["action.sh"]).env("LOADLINT_FAIL_ON_INCOMPLETE", input))
            .expect_status(status);
    }
}

#[test]
fn actionlint_accepts_the_documented_workflow_with_the_action() {
    let (Some(_), Some(_)) = (require_tool(&["actionlint"]), require_tool(&["git"])) else { return };
    // actionlint reads an action's inputs only where the action is local.
    let workflow = recipe("GitHub Actions").replace("OWNER/loadlint@REVISION", "./");
    let tree =
        Tree::new(&[("action.yml", &project_file("action.yml")), (".github/workflows/ci.yml", &workflow)]);
    Run::of(&mut tool(&tree, "git", &["init"])).expect_status(0);
    Run::of(&mut tool(&tree, "actionlint", &[])).expect_status(0);
    tree.write(".github/workflows/ci.yml", workflow.replace("fail-on:", "fail-if:"));
    Run::of(&mut tool(&tree, "actionlint", &[])).expect_status(1);
}
