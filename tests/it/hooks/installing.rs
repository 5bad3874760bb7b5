//! How the GitHub action gets its binary, with a local folder standing for the releases.

use std::process::Command;

use crate::support::{Run, Tree, require_tool};

const INSTALLED: &str = "runner/loadlint/bin/loadlint";

/// Stands for `cargo install --locked --path SOURCE --root PREFIX`, and counts its calls.
const CARGO: &str = "#!/bin/sh
echo built >> \"$RUNNER_TEMP/builds\"
mkdir -p \"$6/bin\" && echo 'from source' > \"$6/bin/loadlint\" && chmod +x \"$6/bin/loadlint\"
";

/// A child makes the executables: one that this process had open could not be run by a parallel test.
const SET_UP: &str = "
mkdir -p runner tools releases/v1.0.0
install -m 755 cargo tools/cargo
install -m 755 released loadlint
for platform in darwin-arm64 darwin-x64 linux-arm64 linux-x64; do
  tar -czf releases/v1.0.0/loadlint-$platform.tar.gz loadlint
done
cd releases/v1.0.0 && shasum -a 256 *.tar.gz > SHA256SUMS
";

fn runner() -> Option<Tree> {
    for tool in ["bash", "curl", "shasum"] {
        require_tool(&[tool])?;
    }
    let tree = Tree::new(&[("cargo", CARGO), ("released", "from the release\n")]);
    for source in ["Cargo.toml", "Cargo.lock", "build.rs", "src/lib.rs", "rules/a.md"] {
        tree.write(&format!("action/{source}"), "");
    }
    Run::of(Command::new("bash").args(["-ec", SET_UP]).current_dir(tree.root())).expect_status(0);
    Some(tree)
}

fn step(tree: &Tree, step: &str, version: &str) -> Run {
    let root = tree.root();
    tree.write("output", "");
    Run::of(
        Command::new("bash")
            .args([concat!(env!("CARGO_MANIFEST_DIR"), "/.github/install.sh"), step])
            .env("PATH", format!("{}/tools:{}", root.display(), std::env::var("PATH").unwrap()))
            .env("RUNNER_TEMP", root.join("runner"))
            .env("GITHUB_ACTION_PATH", root.join("action"))
            .env("GITHUB_OUTPUT", root.join("output"))
            .env("GITHUB_PATH", root.join("path"))
            .env("LOADLINT_RELEASES", format!("file://{}/releases", root.display()))
            .env("LOADLINT_VERSION", version),
    )
}

#[test]
fn a_release_is_downloaded_and_nothing_is_built() {
    let Some(tree) = runner() else { return };
    step(&tree, "download", "v1.0.0").expect_status(0);
    assert_eq!(tree.read("output"), "");
    step(&tree, "build", "v1.0.0").expect_status(0);
    assert_eq!(tree.read(INSTALLED), "from the release\n");
    assert!(tree.read("path").ends_with("runner/loadlint/bin\n"));
}

#[test]
fn an_archive_that_differs_from_its_checksum_is_refused() {
    let Some(tree) = runner() else { return };
    let sums = tree.read("releases/v1.0.0/SHA256SUMS");
    let wrong: Vec<_> = sums.lines().map(|line| "0".repeat(64) + &line[64..]).collect();
    tree.write("releases/v1.0.0/SHA256SUMS", wrong.join("\n"));
    step(&tree, "download", "v1.0.0").expect_error(&["does not match its checksum"]);
    assert!(!tree.root().join(INSTALLED).exists());
}

#[test]
fn without_a_release_the_source_is_built_once_and_cached_by_its_content() {
    let Some(tree) = runner() else { return };
    let cache_key = |version| {
        step(&tree, "download", version).expect_status(0);
        tree.read("output")
    };
    let key = cache_key("main");
    assert!(key.starts_with("cache-key=loadlint-"), "{key}");
    assert_eq!(cache_key("v2.0.0"), key);
    tree.write("action/rules/a.md", "changed");
    assert_ne!(cache_key("main"), key);

    // The second step finds the binary where the cache would have restored it.
    step(&tree, "build", "main").expect_status(0);
    step(&tree, "build", "main").expect_status(0);
    assert_eq!(tree.read(INSTALLED), "from source\n");
    assert_eq!(tree.read("runner/builds"), "built\n");
}
