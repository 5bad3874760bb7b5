//! `clang -rewrite-objc` output as users give it to loadlint.

use std::path::{Path, PathBuf};
use std::process::Command;

use rayon::prelude::*;
use serde_json::Value;

use crate::example::places;
use crate::support::{Run, Tree, require_tool, testdata};

/// A clang that still has the rewriter.
pub fn require_rewriter() -> Option<PathBuf> {
    require_tool(&["clang-19", "clang-18", "clang-20"])
}

/// Writes a source's output beside it, and gives the output's name.
pub fn rewrite(clang: &Path, tree: &Tree, source: &str, flags: &[String]) -> String {
    let output = Path::new(source).with_extension("cpp").to_str().unwrap().to_owned();
    let mut command = Command::new(clang);
    command.args(["-target", "x86_64-apple-macos12", "-rewrite-objc", "-fblocks", "-g", "-w"]).args(flags);
    Run::of(command.args([source, "-o", &output]).current_dir(tree.root())).expect_status(0);
    output
}

/// Each finding of one executable made of `sources`, with all of its places.
fn findings_of(tree: &Tree, sources: &[String]) -> Vec<String> {
    tree.write(
        "loadlint.toml",
        format!("[[image]]\nname = 'App'\nkind = 'executable'\nsources = {sources:?}"),
    );
    let document = tree.json(&["check"]);
    assert_eq!(document["problems"], Value::Array(Vec::new()));
    let brief = |finding: &Value| {
        let places: Vec<_> =
            places(finding).map(|place| format!("{}:{}", place["file"], place["line"])).collect();
        format!("{} {} {} {}", finding["severity"], finding["rule"], finding["message"], places.join(" "))
    };
    document["findings"].as_array().unwrap().iter().map(brief).collect()
}

#[test]
fn the_fixtures_give_the_findings_and_the_launch_of_their_sources() {
    let tree = Tree::copy_of(&testdata("rewrite"));
    for other in ["x86_64", "legacy"] {
        std::fs::remove_dir_all(tree.root().join(other)).unwrap();
    }
    let [from_sources, from_output] = [
        ["src/Store.m", "src/Sync.mm", "src/Forms.m"],
        ["arm64/Store.cpp", "arm64/Sync.cpp", "arm64/Forms.cpp"],
    ]
    .map(|files| {
        (
            findings_of(&tree, &files.map(String::from)),
            tree.run(&["order"]).stdout,
            tree.run(&["cost"]).stdout,
        )
    });
    assert!(from_sources.0.len() >= 4, "{from_sources:#?}");
    assert_eq!(from_output, from_sources);
}

#[test]
fn hazards_are_found_as_in_source() {
    let Some(clang) = require_rewriter() else { return };
    let folders = walkdir::WalkDir::new(testdata("hazards")).min_depth(2).max_depth(2).into_iter().flatten();
    let folders: Vec<_> = folders.filter(|entry| entry.file_type().is_dir()).collect();
    let counts = folders.par_iter().map(|folder| {
        let tree = Tree::copy_of(folder.path());
        let (mut flags, mut sources) =
            (vec![format!("-include{}", testdata("rewrite/sdk/Sdk.h").display())], Vec::new());
        for entry in walkdir::WalkDir::new(tree.root()).sort_by_file_name().into_iter().flatten() {
            let path = entry.path().strip_prefix(tree.root()).unwrap().to_str().unwrap().to_owned();
            if entry.file_type().is_dir() {
                flags.push(format!("-I./{path}"));
            } else if !path.ends_with(".h") {
                sources.push(path);
            }
        }
        let expected = findings_of(&tree, &sources);

        flags.push("-isystem.sdk".to_owned());
        for header in [
            "Foundation/Foundation.h",
            "UIKit/UIKit.h",
            "UserNotifications/UserNotifications.h",
            "objc/runtime.h",
            "TargetConditionals.h",
        ] {
            tree.write(&format!(".sdk/{header}"), "");
        }
        tree.write(".sdk/Harbor-Swift.h", "@interface DeepLinkHub : NSObject\n@end");
        let input = |path: &String| {
            if path.ends_with(".m") { rewrite(&clang, &tree, path, &flags) } else { path.clone() }
        };
        let outputs: Vec<_> = sources.iter().map(input).collect();
        assert_eq!(findings_of(&tree, &outputs), expected, "{}", folder.path().display());
        expected.len()
    });
    assert!(counts.sum::<usize>() >= folders.len() / 2);
}

#[test]
fn a_named_output_is_reported_in_its_source_where_comments_apply() {
    let tree = Tree::copy_of(&testdata("rewrite"));
    let super_load =
        || tree.findings(&["arm64/Forms.cpp"]).into_iter().find(|found| found.contains("super-load"));
    assert_eq!(super_load().unwrap(), "warning super-load src/Forms.m:9");
    let source = tree.read("src/Forms.m");
    tree.write(
        "src/Forms.m",
        source.replace(
            "[super load];",
            "[super load]; // loadlint:disable:this super-load - kept for the test",
        ),
    );
    assert_eq!(super_load(), None);

    std::fs::remove_dir_all(tree.root().join("src")).unwrap();
    assert!(tree.run(&["arm64/Forms.cpp"]).expect_status(1).stdout.contains("src/Forms.m:9"));
}

#[test]
fn output_beside_its_source_defines_nothing_twice() {
    let fixtures = Tree::copy_of(&testdata("rewrite"));
    for output in ["arm64/Store.cpp", "x86_64/Store.cpp"] {
        let tree = Tree::new(&[]);
        for file in ["src/Store.m", "src/Store.h", "src/System.h"] {
            tree.write(file, fixtures.read(file));
        }
        let alone = tree.findings(&[]);
        tree.write("src/Store.cpp", fixtures.read(output));
        assert_eq!(tree.findings(&[]), alone, "{output}");
    }
}

#[test]
fn output_saved_on_windows_reads_the_same() {
    let tree = Tree::copy_of(&testdata("rewrite"));
    let plain = tree.json(&["model", "arm64/Store.cpp"]);
    tree.write("arm64/Store.cpp", format!("\u{feff}{}", tree.read("arm64/Store.cpp").replace('\n', "\r\n")));
    assert_eq!(tree.json(&["model", "arm64/Store.cpp"]), plain);
    assert_eq!(plain["classes"][1]["file"], "src/Store.m");
}

#[test]
fn the_legacy_format_is_refused() {
    Tree::copy_of(&testdata("rewrite"))
        .run(&["legacy/Old.cpp"])
        .expect_error(&["legacy/Old.cpp", "legacy runtime"]);
}
