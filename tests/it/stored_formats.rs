//! What users stored with a release still opens, and still means the same. See `testdata/formats/README.md`.

use std::fs;

use serde_json::Value;

use crate::shop::{COLLISION, IO, kinds, shop};
use crate::support::{Tree, testdata};

fn stored_app() -> Tree {
    let tree = Tree::copy_of(&testdata("formats/app-0.1"));
    for name in ["baseline-0.1.json", "model-0.1.json"] {
        tree.write(name, fs::read(testdata("formats").join(name)).unwrap());
    }
    tree
}

#[test]
fn version_1_of_the_settings_and_the_baseline_opens() {
    let tree = shop();
    for (stored, name) in [("loadlint-v1.toml", "loadlint.toml"), ("baseline-v1.json", "baseline-v1.json")] {
        tree.write(name, fs::read(testdata("formats").join(stored)).unwrap());
    }
    assert_eq!(kinds(&tree, &["--no-baseline"]), [COLLISION, IO, "warning load-method"]);
    assert_eq!(kinds(&tree, &[]), [""; 0]);
}

#[test]
fn a_released_baseline_keeps_accepting_what_it_accepted() {
    let tree = stored_app();
    let stored: Value = serde_json::from_str(&tree.read("baseline-0.1.json")).unwrap();
    let checked = tree.json(&["check", "--baseline", "baseline-0.1.json"]);
    assert_eq!(
        checked["summary"]["in_baseline"],
        stored["accepted"].as_array().unwrap().len(),
        "{checked:#}"
    );

    let run = tree.run(&["--write-baseline", "baseline-0.1.json"]).expect_status(0);
    assert!(run.stderr.contains(" 0 dropped"), "{}", run.stderr);
}

#[test]
fn a_released_model_can_be_compared_with_a_tree() {
    let tree = stored_app();
    let unchanged = tree.json(&["diff", "model-0.1.json", "."]);
    assert_eq!(unchanged["regressed"], false, "{unchanged:#}");

    tree.write("App/Audit.m", "@implementation Audit\n+ (void)load {}\n@end\n");
    assert_eq!(
        tree.json(&["diff", "model-0.1.json", "."])["programs"][0]["added"][0]["label"],
        "+[Audit load]"
    );
}
