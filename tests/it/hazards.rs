//! The projects in `testdata/hazards`: each `bad/` tree is caught, and its `good/` twin is quiet.

use std::path::Path;

use serde_json::Value;

use crate::example::places;
use crate::support::{Tree, testdata};

/// The findings for a copy of `folder`, away from this repository's own files.
fn findings(folder: &Path) -> Vec<Value> {
    Tree::copy_of(folder).json(&["check"])["findings"].as_array().unwrap().clone()
}

fn cases() -> impl Iterator<Item = (std::path::PathBuf, Value)> {
    let entries = walkdir::WalkDir::new(testdata("hazards")).max_depth(2).sort_by_file_name();
    let files: Vec<_> =
        entries.into_iter().flatten().filter(|entry| entry.file_name() == "expect.json").collect();
    assert!(!files.is_empty());
    files.into_iter().map(|file| {
        let expected = serde_json::from_slice(&std::fs::read(file.path()).unwrap()).unwrap();
        (file.path().parent().unwrap().to_owned(), expected)
    })
}

#[test]
fn each_hazard_is_caught() {
    let is_caught = |folder: &Path, expected: &Value| {
        let at = expected["at"].as_array().unwrap();
        let is_vendored = at.iter().all(|place| place["file"].as_str().unwrap().starts_with("Pods/"));
        let may_be_note = is_vendored || expected["rule"] == "unprefixed-category-method";
        let is_expected =
            |place: &Value| at.iter().any(|it| it["file"] == place["file"] && it["line"] == place["line"]);
        findings(&folder.join("bad")).iter().any(|finding| {
            finding["rule"] == expected["rule"]
                && (may_be_note || finding["severity"] != "note")
                && places(finding).any(is_expected)
        })
    };
    let missed: Vec<_> =
        cases().filter(|(folder, expected)| !is_caught(folder, expected)).map(|case| case.0).collect();
    assert!(missed.is_empty(), "{missed:#?}");
}

#[test]
fn each_fix_is_quiet() {
    let alarms = cases().flat_map(|(folder, expected)| {
        let is_alarm =
            move |finding: &Value| finding["rule"] == expected["rule"] || finding["severity"] != "note";
        findings(&folder.join("good")).into_iter().filter(is_alarm)
    });
    let messages: Vec<_> = alarms.map(|finding| finding["message"].to_string()).collect();
    assert!(messages.is_empty(), "{messages:#?}");
}
