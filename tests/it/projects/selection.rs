//! Paths, `--target`, `--focus` and `--link-map`.

use super::pbxproj::{Target, app, project, target};
use super::{Plan, category, tree};
use crate::support::Tree;

/// An app in `ios/` that compiles `src/` and links a library, and a tool that does neither.
fn repository() -> Tree {
    let text = project(&[
        Target {
            links: &["libKit.a"],
            settings: "OTHER_LDFLAGS = -ObjC;",
            ..app(&["../src/A.m", "../src/B.m"])
        },
        target("Kit", "library.static", &["Kit/K.m", "Kit/Idle.m"]),
        target("Tool", "tool", &["T.m", "Gone.m"]),
    ]);
    let files = [
        ("ios/App.xcodeproj/project.pbxproj", text.as_str()),
        ("ios/loadlint.toml", "exclude = ['Generated']"),
        ("ios/Kit/K.m", &category("Kit")),
        ("src/A.m", &category("A")),
    ];
    tree("src/B.m src/A.h ios/T.m ios/Kit/Idle.m ios/Generated/G.m README.md", &files)
}

const APP: &str = "App: src/A.m src/B.m > Kit(ios/Kit/K.m ios/Kit/Idle.m)";

#[test]
fn a_folder_finds_the_projects_that_compile_it() {
    let tree = repository();
    let plan = Plan::of(&tree, &["src"]);
    assert_eq!((plan.programs(), plan.problems()), (vec![APP.to_owned()], Vec::new()));
    assert_eq!(plan.0["scope"][0], "src");
    assert_eq!(tree.findings(&["src"]).len(), 1);
    assert_eq!(Plan::from_folder(&tree, "src", &[]).programs().len(), 1);
    assert_eq!(Plan::of(&tree, &["ios/Kit/K.m"]).programs(), [APP]);
}

#[test]
fn a_target_is_chosen_by_name() {
    let tree = repository();
    assert_eq!(Plan::of(&tree, &["--target", "App"]).programs(), [APP]);
    assert_eq!(Plan::of(&tree, &["--target", "Kit"]).programs(), ["Kit: ios/Kit/K.m ios/Kit/Idle.m"]);
    tree.run(&["--target", "Ap"]).expect_error(&["`Ap`", "App, Kit, Tool"]);
}

#[test]
fn focus_checks_staged_files_against_their_programs() {
    let tree = repository();
    assert_eq!(tree.findings(&["--focus", "README.md", "ios/Kit/K.m"]).len(), 1);
    assert_eq!(tree.findings(&["--focus", "src/B.m"]), [""; 0]);
    let problems = |path| tree.json(&["--focus", path])["problems"].as_array().unwrap().len();
    assert_eq!([problems("src/A.m"), problems("ios/T.m"), problems("src/A.h")], [0, 1, 1]);
    assert_eq!(tree.findings(&["--focus", "ios/App.xcodeproj/project.pbxproj"]).len(), 1);
    for path in ["ios/Generated/G.m", "README.md", "Deleted.m"] {
        tree.run(&["--focus", path]).expect_status(0);
    }
}

#[test]
fn focus_reads_the_pods_of_a_tree_without_a_project() {
    let tree = tree("", &[("App/A.m", &category("A")), ("Pods/Kit/K.m", &category("Kit"))]);
    assert_eq!(tree.findings(&["--focus", "App/A.m"]).len(), 1);
}

#[test]
fn configured_images_are_reported_for_the_named_folder() {
    let config = "[[image]]\nname = 'App'\nkind = 'executable'\nsources = ['lib/*.m', 'src/a.m']\n";
    let plan =
        Plan::of(&tree("lib/l.m lib/x/old.m src/a.m src/old.m", &[("loadlint.toml", config)]), &["src"]);
    assert_eq!(plan.programs(), ["App: lib/l.m src/a.m", "sources in no target: src/old.m"]);
    assert_eq!(plan.0["scope"][0], "src");
}

#[test]
fn a_link_map_replaces_the_order() {
    let tree = repository();
    let objects = "# Path: /b/App.app/App\n# Object files:\n[  0] linker synthesized\n[  1] /b/libKit.a(K.o)\n\
        [  2] /b/B.o\n[  3] /b/A-0123abcd.o\n[  4] /sdk/libobjc.tbd\n# Sections:\n";
    tree.write("App.map", [objects.as_bytes(), b"literal string: \xff\0"].concat());
    let plan = Plan::of(&tree, &["src", "--link-map", "App.map"]);
    assert_eq!(
        plan.target("App")["mapped_objects"],
        serde_json::json!(["ios/Kit/K.m", "src/B.m", "src/A.m"])
    );
    assert_eq!(plan.target("App")["link_order_source"], "App.map");
    let winner = |args: &[&str]| {
        tree.json(&[&["model", "src"], args].concat())["programs"][0]["dispatch"][0]["order"][0].clone()
    };
    assert_eq!([winner(&[]), winner(&["--link-map", "App.map"])], ["NSDate(Kit)", "NSDate(A)"]);

    tree.write("Lto.map", objects.replace("/b/B.o", "/tmp/lto.o"));
    assert_eq!(winner(&["--link-map", "Lto.map"]), "NSDate(Kit)");
    assert!(
        Plan::of(&tree, &["src", "--link-map", "Lto.map"]).problems()[0].contains("link-time optimization")
    );

    tree.write("Other.map", "# Object files:\n[  1] /b/Other.o\n");
    for (map, cause) in
        [("Other.map", "lists no object"), ("README.md", "Object files"), ("None.map", "cannot be read")]
    {
        tree.run(&["--link-map", map]).expect_error(&[map, cause]);
    }
}

#[test]
fn the_plan_shows_why_two_files_are_paired() {
    let run = repository().run(&["plan", "src"]).expect_status(0);
    insta::assert_snapshot!(run.stdout, @r"
    App (ios)
      App: executable, 2 files, from ios/App.xcodeproj
        links: Kit
        linker flags: -ObjC
        compiler flags: -fno-objc-arc
          src/A.m
          src/B.m
      Kit: static library, 2 files, from ios/App.xcodeproj
        compiler flags: -fno-objc-arc
          ios/Kit/K.m
          ios/Kit/Idle.m

    1 program, 2 targets. Two files are paired only if one program holds both.
    Findings must touch: src
    ");
}
