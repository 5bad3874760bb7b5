//! A baseline loses an entry only to a run that could have found it.

use std::fs;

use serde_json::Value;

use crate::projects::pbxproj::{Target, app, project, target};
use crate::shop::{CALENDAR, FORMAT, METRICS, shop};
use crate::support::{Tree, run_in};

const WRITE: [&str; 2] = ["--write-baseline", "b.json"];
const PRUNE: [&str; 3] = ["--baseline", "b.json", "--prune-baseline"];
const PODFILE: &str = "target 'App' do\n  pod 'Kit'\nend\n";

fn recorded(files: &[(&str, &str)]) -> Tree {
    let tree = Tree::new(files);
    tree.run(&WRITE).expect_status(0);
    tree
}

fn entries(tree: &Tree) -> Vec<Value> {
    serde_json::from_str::<Value>(&tree.read("b.json")).unwrap()["accepted"].as_array().unwrap().clone()
}

fn rules(tree: &Tree) -> Vec<String> {
    entries(tree).iter().map(|entry| entry["rule"].as_str().unwrap().to_owned()).collect()
}

fn remove(tree: &Tree, folder: &str) {
    fs::remove_dir_all(tree.root().join(folder)).unwrap();
}

/// Asserts that neither recording nor pruning with `args` takes an entry away or changes it.
#[track_caller]
fn nothing_is_lost(tree: &Tree, args: &[&str]) {
    let (text, before) = (tree.read("b.json"), entries(tree));
    assert!(!before.is_empty());
    for command in [&WRITE[..], &PRUNE] {
        assert!(tree.run(&[command, args].concat()).status < 2, "{command:?} {args:?}");
        let after = entries(tree);
        assert!(before.iter().all(|entry| after.contains(entry)), "{command:?} {args:?}: {after:#?}");
        tree.write("b.json", &text);
    }
}

fn app_with_pod(metrics: &str) -> Tree {
    let sources = ["App/Calendar.m", "App/Metrics.m", "Pods/Kit/Format.m", "Pods/Kit/Kit.m"];
    recorded(&[
        ("App.xcodeproj/project.pbxproj", &project(&[app(&sources)])),
        ("App/Calendar.m", CALENDAR),
        ("App/Metrics.m", metrics),
        ("Pods/Kit/Format.m", FORMAT),
        ("Pods/Kit/Kit.h", "#define KIT_MODULE + (void)load { sleep(1); }\n"),
        ("Pods/Kit/Kit.m", "void KitStart(void) { fopen(\"a\", \"r\"); }\n"),
    ])
}

fn uninstall_pod(tree: &Tree) {
    remove(tree, "Pods");
    tree.write("Podfile", PODFILE);
}

#[test]
fn a_run_on_a_part_keeps_the_entries_of_the_rest() {
    let tree = recorded(&[("A/Calendar.m", CALENDAR), ("B/Format.m", FORMAT), ("B/Metrics.m", METRICS)]);
    for part in ["A", "B", "A/Calendar.m", "B/Format.m"] {
        nothing_is_lost(&tree, &[part]);
    }
    let text = tree.read("b.json");
    let run = run_in(&tree.root().join("A"), &["--write-baseline", "../b.json"]);
    assert!(run.stderr.contains("0 added, 0 dropped"), "{}", run.stderr);
    assert_eq!(tree.read("b.json"), text);
}

#[test]
fn one_target_judges_only_what_no_other_compiles() {
    let targets = [app(&["Calendar.m", "Format.m"]), target("Tool", "tool", &["Format.m", "Metrics.m"])];
    let tree = shop();
    tree.write("App.xcodeproj/project.pbxproj", project(&targets));
    tree.run(&WRITE).expect_status(0);
    nothing_is_lost(&tree, &["--target", "App"]);
    nothing_is_lost(&tree, &["--target", "Tool"]);

    tree.write("Metrics.m", "int metrics(void) { return 0; }");
    let run = tree.run(&[&WRITE[..], &["--target", "Tool"]].concat());
    assert!(run.stderr.contains("0 added, 1 dropped, 1 kept"), "{}", run.stderr);
    assert_eq!(rules(&tree), ["category-collision"]);
}

#[test]
fn one_project_keeps_what_another_finds_in_a_shared_file() {
    let beta = Target {
        settings: "GCC_PREPROCESSOR_DEFINITIONS = BETA;",
        ..target("Beta", "application", &["Shared.m"])
    };
    let tree = recorded(&[
        ("App.xcodeproj/project.pbxproj", &project(&[app(&["Shared.m"])])),
        ("Beta.xcodeproj/project.pbxproj", &project(&[beta])),
        ("Shared.m", &format!("#ifdef BETA\n{METRICS}#endif\n")),
    ]);
    nothing_is_lost(&tree, &["App.xcodeproj"]);
    nothing_is_lost(&tree, &["--target", "App"]);
}

#[test]
fn a_missing_pod_keeps_what_rests_on_it_and_nothing_else() {
    let tree = app_with_pod(METRICS);
    uninstall_pod(&tree);
    nothing_is_lost(&tree, &[]);
    tree.write("App/Metrics.m", "int metrics(void) { return 0; }");
    assert!(tree.run(&PRUNE).stderr.contains("Removed 1 stale entry from b.json, and kept 1"));
    assert_eq!(rules(&tree), ["category-collision"]);
}

#[test]
fn a_finding_about_the_whole_link_needs_a_complete_run() {
    let linking = Target { links: &["libKit.a"], ..app(&["main.m"]) };
    let tree = recorded(&[
        (
            "App.xcodeproj/project.pbxproj",
            &project(&[linking, target("Kit", "library.static", &["Format.m"])]),
        ),
        ("main.m", "int main(void) { return [[NSDate date] shop_year]; }"),
        ("Format.m", FORMAT),
    ]);
    assert_eq!(rules(&tree), ["category-not-linked"]);
    tree.write("Podfile", PODFILE);
    nothing_is_lost(&tree, &[]);
}

#[test]
fn calls_and_macros_of_a_missing_pod_keep_their_entries() {
    let with_call = METRICS.replace("[self start];", "[self start]; KitStart();");
    let with_macro = "#import <Kit/Kit.h>\n@implementation Module\nKIT_MODULE\n@end\n";
    for metrics in [&with_call, with_macro] {
        let tree = app_with_pod(metrics);
        assert_eq!(entries(&tree).len(), 2);
        uninstall_pod(&tree);
        nothing_is_lost(&tree, &[]);
    }
}

#[test]
fn a_dependency_that_is_not_checked_out_differs_from_one_that_was_removed() {
    let files = [("Calendar.m", CALENDAR), ("Vendor/Kit/Format.m", FORMAT), ("Vendor/Zip/zip.c", "int zip;")];
    let tree = recorded(&files);
    fs::remove_file(tree.root().join("Vendor/Kit/Format.m")).unwrap();
    nothing_is_lost(&tree, &[]);
    remove(&tree, "Vendor");
    nothing_is_lost(&tree, &[]);

    let tree = recorded(&files);
    remove(&tree, "Vendor/Kit");
    tree.run(&PRUNE).expect_status(0);
    assert_eq!(rules(&tree), [""; 0]);
}

#[test]
fn what_the_settings_or_a_problem_hide_is_kept() {
    for (name, text) in [
        ("loadlint.toml", "exclude = ['Calendar.m', 'Metrics.m']"),
        ("loadlint.toml", "rules.io-before-main = 'off'"),
        ("Calendar.m", "/* never closed"),
        ("Flags.h", "<<<<<<< ours\n#define A 1\n=======\n#define A 2\n>>>>>>> theirs\n"),
    ] {
        let metrics = format!("#import \"Flags.h\"\n#if A\n{METRICS}#endif\n");
        let files = [
            ("Calendar.m", CALENDAR),
            ("Format.m", FORMAT),
            ("Flags.h", "#define A 1"),
            ("Metrics.m", &metrics),
        ];
        let tree = recorded(&files);
        tree.write(name, text);
        nothing_is_lost(&tree, &[]);
    }
}

#[test]
fn each_build_has_its_own_entries() {
    let tree = Tree::new(&[("Metrics.m", &format!("#if BETA || TARGET_OS_OSX\n{METRICS}#endif\n"))]);
    for build in [&["-DBETA"][..], &["--platform", "macos"]] {
        tree.run(&[&WRITE[..], build].concat()).expect_status(0);
        nothing_is_lost(&tree, &[]);
    }
    tree.write("Metrics.m", format!("#if BETA\n{METRICS}#endif\n"));
    assert!(tree.run(&[&PRUNE[..], &["--platform", "macos"]].concat()).stderr.contains("Removed 1 stale"));
    tree.run(&["--baseline", "b.json", "-DBETA"]).expect_status(0);
}

#[test]
fn an_entry_that_lists_no_other_files_needs_a_complete_run() {
    let tree = app_with_pod(METRICS);
    let entry = r#"{"rule": "io-before-main", "subject": "+[Old load]", "file": "App/Metrics.m"}"#;
    let old = format!(r#"{{"version": 1, "accepted": [{entry}]}}"#);
    tree.write("b.json", &old);
    assert!(tree.run(&PRUNE).stderr.contains("Removed 1 stale"));
    tree.write("b.json", &old);
    uninstall_pod(&tree);
    nothing_is_lost(&tree, &[]);
}

#[test]
fn an_old_entry_of_a_deleted_load_is_stale_whatever_else_is_missing() {
    let tree = app_with_pod(METRICS);
    let entry = r#"{"rule": "io-before-main", "subject": "+[Metrics load]", "file": "App/Metrics.m"}"#;
    tree.write("b.json", format!(r#"{{"version": 1, "accepted": [{entry}]}}"#));
    uninstall_pod(&tree);
    tree.write("App/Metrics.m", METRICS.replace("[self start];", "KitStart();"));
    nothing_is_lost(&tree, &[]);
    tree.write("App/Metrics.m", METRICS.replace("(void)load", "(void)setUp"));
    assert!(tree.run(&PRUNE).stderr.contains("Removed 1 stale"));
}

#[test]
fn keys_that_a_team_added_survive() {
    let tree = recorded(&[("Calendar.m", CALENDAR), ("Format.m", FORMAT), ("Metrics.m", METRICS)]);
    let annotated = tree.read("b.json").replace(r#""rule""#, r#""ticket": {"id": 12}, "rule""#);
    tree.write("b.json", annotated.replace(r#""version""#, r#""team": "launch", "version""#));
    fs::remove_file(tree.root().join("Format.m")).unwrap();
    tree.run(&PRUNE).expect_status(0);
    fs::rename(tree.root().join("Metrics.m"), tree.root().join("Stats.m")).unwrap();
    tree.run(&WRITE).expect_status(0);

    let [entry] = &entries(&tree)[..] else { panic!("{}", tree.read("b.json")) };
    assert_eq!((&entry["file"], &entry["ticket"]["id"]), (&"Stats.m".into(), &12.into()));
    assert!(tree.read("b.json").contains(r#""team": "launch""#));
}

#[test]
fn a_root_that_outgrows_its_entry_says_so() {
    let tree = recorded(&[("Metrics.m", METRICS)]);
    tree.write("Metrics.m", METRICS.replace("[self start];", r#"[self start]; fopen("a", "r");"#));
    let run = tree.run(&PRUNE).expect_status(1);
    assert!(
        run.stdout.contains("accepts 1 of this root's hazardous calls, and it now makes 2"),
        "{}",
        run.stdout
    );
    assert_eq!(entries(&tree).len(), 1);
}

#[test]
fn a_setting_leaves_notes_out() {
    let tree = recorded(&[("Metrics.m", METRICS), ("Vendor/Kit/Kit.m", &METRICS.replace("Metrics", "Kit"))]);
    assert_eq!(entries(&tree).len(), 2);
    tree.write("loadlint.toml", "baseline = 'b.json'\nbaseline-notes = false");
    assert!(tree.run(&[]).stdout.contains("(2 in the baseline)"));
    tree.run(&[&WRITE[..], &["--fail-on", "note"]].concat()).expect_status(0);
    assert!(tree.run(&[]).expect_status(0).stdout.contains("(1 note hidden, 1 in the baseline)"));
}

#[cfg(unix)]
#[test]
fn links_to_the_baseline_or_to_the_project_change_nothing() {
    use std::os::unix::fs::symlink;

    let tree =
        Tree::new(&[("app/Metrics.m", METRICS), ("app/Other.m", "int other;"), ("app/ci/real.json", "")]);
    let app = tree.root().join("app");
    symlink("ci/real.json", app.join("b.json")).unwrap();
    symlink("app", tree.root().join("alias")).unwrap();
    run_in(&app, &["--write-baseline", "ci/real.json"]).expect_status(0);
    let text = tree.read("app/ci/real.json");
    for [path, baseline] in [["app", "app/b.json"], ["alias", "app/b.json"], ["app", "alias/ci/real.json"]] {
        tree.run(&[path, "--write-baseline", baseline]).expect_status(0);
        assert_eq!(tree.read("app/ci/real.json"), text, "{path} {baseline}");
    }
    fs::remove_file(app.join("Metrics.m")).unwrap();
    assert!(run_in(&app, &PRUNE).stderr.contains("Removed 1 stale"));
    assert!(app.join("b.json").is_symlink());
}
