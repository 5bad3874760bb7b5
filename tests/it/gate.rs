//! A check never passes by accident: not for unread code, and not for a mistyped name.

use crate::projects::pbxproj::{Target, app, project, target};
use crate::shop::{CALENDAR, METRICS, kinds};
use crate::support::Tree;

const CONFLICT: &str = "<<<<<<< ours\nint a;\n=======\nint b;\n>>>>>>> theirs\n";
const QUIET: &str = "int quiet(void) { return 0; }\n";
const STRICT: &str = "--fail-on-incomplete";

fn app_of(sources: &[&str]) -> Tree {
    let tree = Tree::new(&[("App.xcodeproj/project.pbxproj", &project(&[app(sources)]))]);
    sources.iter().for_each(|source| tree.write(source, QUIET));
    tree
}

#[test]
fn unread_code_fails_a_run_that_asks_for_completeness() {
    let pod = "target 'App' do\n  pod 'Kit'\nend\n";
    for (name, text, named) in [("B.m", CONFLICT, "B.m"), ("Podfile", pod, "Kit")] {
        let tree = app_of(&["A.m", "B.m"]);
        tree.run(&[STRICT]).expect_status(0);
        tree.write(name, text);
        tree.run(&[]).expect_status(0);
        let run = tree.run(&[STRICT, "--fail-on", "never"]).expect_status(1);
        assert!(run.stderr.contains(&format!("not read in full: {named}")), "{}", run.stderr);

        tree.write("loadlint.toml", "fail-on-incomplete = true");
        tree.run(&["--format", "json"]).expect_status(1);
        tree.run(&["--write-baseline", "b.json"]).expect_status(0);
    }
}

#[test]
fn only_the_checked_programs_must_be_complete() {
    let tree = Tree::new(&[
        (
            "App.xcodeproj/project.pbxproj",
            &project(&[app(&["A.m"]), target("Tool", "tool", &["Gone.m", "T.m"])]),
        ),
        ("A.m", QUIET),
        ("T.m", QUIET),
        ("Leftover.m", CONFLICT),
    ]);
    tree.run(&[STRICT]).expect_status(1);
    tree.run(&[STRICT, "--target", "App"]).expect_status(0);
    tree.write("Gone.m", QUIET);
    tree.run(&[STRICT]).expect_status(0);
}

#[test]
fn a_focused_file_that_cannot_be_read_fails_the_hook() {
    let tree = app_of(&["A.m", "B.m", "C.m"]);
    tree.write("B.m", CONFLICT);
    tree.write("C.m", "#import \"C.h\"\n");
    tree.write("C.h", CONFLICT);
    for name in ["B.m", "C.h"] {
        let run = tree.run(&["--focus", name]).expect_status(1);
        assert!(run.stderr.contains(&format!("error: {name} could not be read")), "{}", run.stderr);
    }
    tree.run(&["--focus", "A.m"]).expect_status(0);
    tree.run(&["--focus", "B.m", "--fail-on", "never"]).expect_status(0);
}

#[test]
fn a_focused_path_that_does_not_exist_is_named() {
    let run = app_of(&["A.m"]).run(&["--focus", "A.m", "Typo.m"]).expect_status(0);
    assert!(run.stderr.contains("Typo.m does not exist"), "{}", run.stderr);
}

#[test]
fn a_budget_for_a_name_that_is_not_in_the_project_is_a_warning() {
    let tree = Tree::new(&[
        (
            "App.xcodeproj/project.pbxproj",
            &project(&[app(&["App/A.m", "Vendor/Zip/Z.m"]), target("Tool", "tool", &["T.m"])]),
        ),
        ("App/A.m", QUIET),
        ("Vendor/Zip/Z.m", QUIET),
        ("T.m", QUIET),
    ]);
    for (name, status) in
        [("program = 'Tol'", 1), ("owner = 'Zipp'", 1), ("program = 'Tool'", 0), ("owner = 'Zip'", 0)]
    {
        tree.write("loadlint.toml", format!("[[budget]]\n{name}\nloads = 0\n"));
        for args in [&[][..], &["App"], &["--target", "App"], &["--target", "Tool"]] {
            let run = tree.run(args).expect_status(status);
            assert_eq!(run.stdout.contains("did you mean"), status == 1, "{name} {args:?}: {}", run.stdout);
        }
    }
}

#[test]
fn a_budget_may_name_a_pod_that_is_not_installed() {
    let tree = app_of(&["A.m"]);
    tree.write("Podfile", "target 'App' do\n  pod 'Kit'\nend\n");
    tree.write("loadlint.toml", "[[budget]]\nowner = 'Kit'\nloads = 0\n");
    tree.run(&[]).expect_status(0);
}

#[test]
fn diff_says_which_version_it_could_not_read() {
    let tree =
        Tree::new(&[("old/A.m", QUIET), ("new/A.m", QUIET), ("new/B.m", CONFLICT), ("bad/B.m", CONFLICT)]);
    for format in ["human", "markdown"] {
        let text = tree.run(&["diff", "old", "new", "--format", format]).expect_status(0).stdout;
        assert!(
            text.contains("The new version could not be read in full") && !text.contains("The old"),
            "{text}"
        );
    }
    assert_eq!(tree.json(&["diff", "new", "old"])["unread_in_old"][0], "B.m");
    tree.write("new.json", tree.json(&["model", "new"]).to_string());
    assert_eq!(tree.json(&["diff", "old", "new.json"])["unread_in_new"][0], "new/B.m");
    tree.run(&["diff", "old", "new", STRICT]).expect_status(1);
    tree.run(&["diff", "bad", "new"]).expect_error(&["The old version, bad, could not be read"]);
}

#[test]
fn a_bundle_that_shares_its_host_gives_what_its_own_simulation_would() {
    let hosted = |name, sources| Target {
        settings: r#"TEST_HOST = "$(BUILT_PRODUCTS_DIR)/App.app/App";"#,
        ..target(name, "bundle.unit-test", sources)
    };
    let targets =
        [app(&["Metrics.m", "Calendar.m"]), hosted("Plain", &["Plain.m"]), hosted("Twin", &["Twin.m"])];
    let tree = Tree::new(&[
        ("App.xcodeproj/project.pbxproj", &project(&targets)),
        ("Metrics.m", METRICS),
        ("Calendar.m", CALENDAR),
        ("Plain.m", "@interface Plain : XCTestCase\n@end\n@implementation Plain\n@end\n"),
        ("Twin.m", &CALENDAR.replace("Calendar", "Twin").replace('1', "2")),
    ]);
    let shared = tree.json(&["check"]);
    assert!(kinds(&tree, &[]).iter().any(|kind| kind.ends_with("category-collision")));
    // A bundle with a budget of its own is always simulated.
    tree.write("loadlint.toml", "[[budget]]\nprogram = 'Plain'\nloads = 9\n");
    assert_eq!(tree.json(&["check"]), shared);
}
