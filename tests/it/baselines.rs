//! Recording findings, being stopped only by new ones, and pruning.

use std::fs;

use crate::shop::{CALENDAR, COLLISION, FORMAT, IO, METRICS, kinds, shop};
use crate::support::{Tree, as_people_save, run_in};

fn adopted() -> Tree {
    let tree = shop();
    let run = tree.run(&["--write-baseline", "baseline.json"]).expect_status(0);
    assert!(
        run.stderr.contains("Recorded 2 findings") && run.stderr.contains(r#"baseline = "baseline.json""#)
    );
    tree.write("loadlint.toml", "baseline = 'baseline.json'");
    tree
}

#[test]
fn only_new_findings_stop_a_run() {
    let tree = adopted();
    assert!(tree.run(&[]).expect_status(0).stdout.contains("(2 in the baseline)"));
    assert_eq!(kinds(&tree, &["--no-baseline"]), [COLLISION, IO]);
    tree.write("Third.m", FORMAT.replace("Format", "Third"));
    tree.write("Audit.m", METRICS.replace("Metrics", "Audit"));
    assert_eq!(kinds(&tree, &[]), [COLLISION, IO]);
    assert_eq!(kinds(&tree, &["--focus", "Audit.m"]), [IO]);
    assert_eq!(kinds(&tree, &["--focus", "Metrics.m"]), [""; 0]);
}

#[test]
fn moved_reformatted_and_renamed_code_stays_accepted() {
    let tree = adopted();
    for file in ["Calendar.m", "Metrics.m"] {
        fs::remove_file(tree.root().join(file)).unwrap();
    }
    // The new name also changes which category is linked last.
    tree.write("Util/Zodiac.m", format!("\n\n{}", CALENDAR.replace(" {", "\n{\n")));
    tree.write("Core/Stats.m", format!("// moved\n{}", METRICS.replace("    ", "\t").replace('\n', "\r\n")));
    let run = tree.run(&[]).expect_status(0);
    assert!(run.stdout.contains("(2 in the baseline)") && !run.stdout.contains("stale"), "{}", run.stdout);
}

#[test]
fn the_working_folder_does_not_matter() {
    let constructor = "__attribute__((constructor)) static void setup(void) { fopen(\"a\", \"r\"); }";
    let tree = Tree::new(&[("ios/Setup.m", constructor), ("ios/Metrics.m", METRICS)]);
    run_in(&tree.root().join("ios"), &["--write-baseline", "baseline.json"]).expect_status(0);
    let recorded = tree.read("ios/baseline.json");
    assert!(recorded.contains(r#""file": "Setup.m""#), "{recorded}");
    tree.run(&["ios", "--write-baseline", "ios/baseline.json"]).expect_status(0);
    assert_eq!(tree.read("ios/baseline.json"), recorded);
}

#[test]
fn stale_entries_are_counted_and_pruned_on_request() {
    let tree = adopted();
    let recorded = tree.read("baseline.json");
    fs::remove_file(tree.root().join("Metrics.m")).unwrap();
    tree.write("Audit.m", METRICS.replace("Metrics", "Audit"));
    assert!(tree.run(&[]).stdout.contains("1 baseline entry is no longer needed"));
    assert!(!tree.run(&["--focus", "Audit.m"]).stdout.contains("no longer needed"));
    assert_eq!(tree.read("baseline.json"), recorded);

    assert!(tree.run(&["--prune-baseline"]).expect_status(1).stderr.contains("Removed 1 stale entry"));
    let pruned = tree.read("baseline.json");
    assert!(pruned.contains("category-collision") && !pruned.contains("io-before-main"), "{pruned}");
}

#[test]
fn nothing_is_pruned_while_a_file_cannot_be_read() {
    let tree = adopted();
    let recorded = tree.read("baseline.json");
    tree.write("Metrics.m", "/* never closed");
    tree.run(&["--prune-baseline"]).expect_status(0);
    assert_eq!(tree.read("baseline.json"), recorded);
}

#[test]
fn pruning_one_folder_keeps_the_entries_of_others() {
    let tree = adopted();
    let recorded = tree.read("baseline.json");
    tree.write("Tools/Tool.m", "int tool(void) { return 0; }");
    tree.run(&["Tools", "--prune-baseline"]).expect_status(0);
    assert_eq!(tree.read("baseline.json"), recorded);
}

#[test]
fn a_bad_baseline_exits_2_and_is_left_alone() {
    for (text, cause) in [
        (r#"{"version": 1, "accepted": [{"rule""#, "is not a baseline"),
        (r#"{"version": 1, "findings": []}"#, "is not a baseline"),
        (r#"{"version": 2, "accepted": {}}"#, "has version 2"),
        ("{\n<<<<<<< HEAD\n", "merge conflict"),
    ] {
        let tree = adopted();
        tree.write("baseline.json", text);
        for args in [&[][..], &["--prune-baseline"], &["--write-baseline", "baseline.json"]] {
            tree.run(args).expect_error(&["baseline.json", cause]);
            assert_eq!(tree.read("baseline.json"), text);
        }
    }
}

#[test]
fn missing_files_and_folders_are_named() {
    let tree = shop();
    tree.run(&["--baseline", "none.json"]).expect_error(&["none.json does not exist", "--write-baseline"]);
    tree.run(&["--write-baseline", "no/folder.json"]).expect_error(&["no/folder.json cannot be written"]);
    tree.run(&["--prune-baseline"]).expect_error(&["no baseline to prune"]);
    tree.run(&["--focus", "Format.m", "--write-baseline", "b.json"]).expect_error(&["cannot be used with"]);
}

#[test]
fn a_baseline_saved_by_an_editor_still_applies() {
    let tree = adopted();
    for bytes in as_people_save(&tree.read("baseline.json"), None) {
        tree.write("baseline.json", bytes);
        tree.run(&[]).expect_status(0);
    }
}

#[test]
fn an_exceeded_budget_may_shrink_but_not_grow() {
    let tree = Tree::new(&[("loadlint.toml", "baseline = 'b.json'\n[[budget]]\nloads = 1\n")]);
    let with_loads = |count: usize| {
        let class = |index| format!("@implementation C{index}\n+ (void)load {{}}\n@end\n");
        let classes: String = (0..count).map(class).collect();
        tree.write("Loads.m", format!("// loadlint:disable:file all unused-suppression\n{classes}"));
    };
    with_loads(3);
    tree.run(&["--write-baseline", "b.json"]).expect_status(0);
    with_loads(4);
    assert!(tree.run(&["--prune-baseline"]).expect_status(1).stdout.contains("load-budget"));
    with_loads(2);
    tree.run(&[]).expect_status(0);
}
