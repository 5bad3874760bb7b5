//! Projects in Xcode's JSON format.

use super::pbxproj::{project, target};
use super::{Plan, tree};
use crate::support::as_people_save;

const FILE: &str = "App.xcodeproj/project.xcproj";
const FILES: &str = "App/a.m App/b.m App/mac.m Shared/s.m Shared/old.m Kit/k.m Sdk/libAds.a Core/c.m";

const TEXT: &str = r#"{
  "default-configuration": "Release",
  "configurations": [ "Debug", { "name": "Release", "file": "Settings/Base.xcconfig" }, ],
  "packages": [ { "kind": "remote", "repository": "https://example.com/crash-kit.git" } ],
  "imported-products": [
    { "name": "libCore.a", "project": "Core.xcodeproj", "target": "Core", "product-id": "C1",
      "target-membership": [ "App/frameworks" ] },
  ],
  "files": [
    { "kind": "group", "name": "Settings", "children": [ { "path": "Base.xcconfig" } ] },
    { "kind": "group", "path": "App", "children": [
      { "path": "a.m", "target-membership": [ "App/compile-sources" ] }, // a comment
      { "path": "b.m", "target-membership": [ { "build-phase": "id:P1", "arguments": "-DOWN" } ] },
      { "path": "mac.m", "target-membership": [ { "build-phase": "App/compile-sources", "platforms": [ "macos" ] } ] },
      { "path": "<PROJECT>/Sdk/libAds.a", "target-membership": [ "App/frameworks" ] },
      { "path": "<SDK>/System/Library/Frameworks/UIKit.framework", "target-membership": [ "App/frameworks" ] },
    ] },
    { "kind": "folder", "path": "Shared", "target-membership": [ "App" ], "membership-exceptions": [
      { "target": "App", "exclusions": [ "old.m" ] }, { "target": "Kit", "inclusions": [ "old.m" ] },
    ] },
    { "kind": "folder", "path": "Kit", "target-membership": [ "Kit" ] },
    { "path": "Core.xcodeproj" },
    { "kind": "group", "name": "Products", "children": [
      { "path": "<PRODUCTS>/Other.framework", "id": "K1", "target-membership": [ "App/frameworks" ] },
    ] },
  ],
  "targets": [
    { "name": "App", "id": "A1", "product-type": "application",
      "build-phases": [ { "kind": "compile-sources", "id": "P1" }, "frameworks" ],
      "package-product-members": [
        { "package": "crash-kit", "product-name": "Crash", "build-phase": { "build-phase": "frameworks" } },
      ],
      "build-settings": { "OTHER_CFLAGS[config=Debug]": "-DDEBUG", "OTHER_LDFLAGS": [ "-ObjC", "-lz" ] } },
    { "name": "Kit", "id": "A2", "product-type": "framework", "product": "Products/Other.framework" },
    { "name": "All", "id": "A3", "kind": "aggregate" },
  ],
  "build-settings": { "SDKROOT": "iphoneos" },
}
"#;

fn app_with(text: &str) -> crate::support::Tree {
    let core = project(&[target("Core", "library.static", &["Core/c.m"])]);
    let xcconfig = "GCC_PREPROCESSOR_DEFINITIONS = BASE";
    tree(FILES, &[(FILE, text), ("Core.xcodeproj/project.pbxproj", &core), ("Base.xcconfig", xcconfig)])
}

#[test]
fn files_folders_products_and_settings_are_read() {
    let tree = app_with(TEXT);
    let plan = Plan::of(&tree, &["--target", "App"]);
    assert_eq!(
        plan.programs(),
        [
            "App: App/a.m App/b.m Shared/s.m > libAds(Sdk/libAds.a) > Kit(Kit/k.m Shared/old.m) > Core(Core/c.m)"
        ]
    );
    assert_eq!(plan.flags("App/b.m"), "-DBASE -DOWN");
    let app = plan.target("App");
    assert_eq!(app["objc_flag"], true);
    assert_eq!(app["unseen"], serde_json::json!(["Crash"]));
    assert_eq!(Plan::of(&tree, &["--configuration", "Debug"]).flags("App/a.m"), "-DDEBUG");
}

#[test]
fn the_link_order_is_not_claimed() {
    let text = TEXT.replace(r#""path": "Shared", "target-membership": [ "App" ]"#, r#""path": "None""#);
    let output = app_with(&text).run(&["plan", "--target", "App"]).stdout;
    assert!(output.contains("project.xcproj records no order"), "{output}");
}

#[test]
fn it_is_read_as_people_save_it() {
    let tree = app_with(TEXT);
    let expected = Plan::of(&tree, &[FILE]).programs();
    assert!(expected[0].starts_with("App: App/a.m"), "{expected:?}");
    for bytes in as_people_save(TEXT, Some("//")) {
        tree.write(FILE, bytes);
        assert_eq!(Plan::of(&tree, &[FILE]).programs(), expected);
    }
}

#[test]
fn a_broken_project_is_a_problem_that_names_the_cause() {
    for (text, cause) in [
        (TEXT.replace("\"App/compile-sources\" ]", "\"Gone/compile-sources\" ]"), "the target `Gone`"),
        (TEXT.replace("\"files\"", "\"flies\""), "`files`"),
        (TEXT[..400].to_owned(), "line"),
        (format!("{{\"files\": {}", "[{\"children\": ".repeat(100_000)), "depth"),
    ] {
        let problems = Plan::of(&app_with(&text), &[]).problems();
        assert!(problems[0].starts_with(FILE) && problems[0].contains(cause), "{problems:?}");
    }
}
