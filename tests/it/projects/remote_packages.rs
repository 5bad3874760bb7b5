//! Remote Swift packages: where their checkouts are found, and what is said of those that are not.

use serde_json::{Value, json};

use super::pbxproj::{Project, Target, app};
use super::{PROJECT, Plan, category, tree};
use crate::support::{Run, Tree, as_people_save, loadlint};

const PINS: &str = "App.xcodeproj/project.xcworkspace/xcshareddata/swiftpm/Package.resolved";
const CRASH_KIT: &str = r#"let package = Package(name: "Crash",
    products: [.library(name: "Crash", targets: ["Crash"]), .library(name: "Unused", targets: ["Unused"])],
    dependencies: [.package(name: "Logging", url: "git@example.invalid:acme/Log.git", from: "1.0.0")],
    targets: [
        .target(name: "Crash", dependencies: [.product(name: "Log", package: "Logging")]),
        .target(name: "Unused"), .testTarget(name: "CrashTests"), .executableTarget(name: "Tool"),
    ])"#;
const LOG: &str = r#"let package = Package(name: "Log", products: [.library(name: "Log", targets: ["Log"])],
    targets: [.target(name: "Log")])"#;

/// An app that links the product Crash of the remote package crash-kit.
fn shop() -> Tree {
    let mut builder = Project::default();
    let package = builder.object(
        r#"isa = XCRemoteSwiftPackageReference; repositoryURL = "https://example.invalid/acme/crash-kit/";"#,
    );
    let product = format!("Crash; package = {package}");
    tree("a.m", &[(PROJECT, &builder.finish(&[Target { packages: &[&product], ..app(&["a.m"]) }]))])
}

/// Writes crash-kit and Log, which it needs, into a folder of checkouts.
fn check_out(tree: &Tree, folder: &str) {
    tree.write(&format!("{folder}/crash-kit/Package.swift"), CRASH_KIT);
    tree.write(&format!("{folder}/Log/Package.swift"), LOG);
    for file in
        ["Sources/Crash/c.m", "Sources/Unused/u.m", "Sources/Tool/main.m", "Tests/CrashTests/t.m", "Demo/d.m"]
    {
        tree.write(&format!("{folder}/crash-kit/{file}"), "");
    }
    tree.write(&format!("{folder}/Log/Sources/Log/l.m"), "");
}

fn linked_from(folder: &str) -> [String; 1] {
    [format!("App: a.m > Crash({folder}/crash-kit/Sources/Crash/c.m > Log({folder}/Log/Sources/Log/l.m))")]
}

fn pins(revision: &str) -> Value {
    let pin = |location: &str, version: &str| json!({"identity": "unused", "location": location, "state": {"revision": revision, "version": version}});
    json!({"version": 3, "pins": [pin("https://example.invalid/acme/crash-kit.git", "2.1.0"), pin("https://example.invalid/acme/Log", "1.4.0")]})
}

#[test]
fn checkouts_beside_the_project_are_linked_and_form_no_program() {
    for store in
        ["SourcePackages", ".build", "DerivedData/SourcePackages", "build/ios/SourcePackages", "ci/cache"]
    {
        let (tree, folder) = (shop(), format!("{store}/checkouts"));
        check_out(&tree, &folder);
        if store == "ci/cache" {
            tree.write("ci/cache/workspace-state.json", "{}");
        }
        let plan = Plan::of(&tree, &[]);
        assert_eq!((plan.programs(), plan.problems()), (linked_from(&folder).into(), vec![]));
        let file = plan.file(&format!("{folder}/Log/Sources/Log/l.m"));
        assert_eq!((&file["owner"], &file["is_vendored"]), (&json!("Log"), &json!(true)));
    }
}

#[test]
fn the_user_may_say_where_the_checkouts_are() {
    let (tree, elsewhere) = (shop(), Tree::new(&[]));
    check_out(&elsewhere, "SourcePackages/checkouts");
    let name = elsewhere.root().file_name().unwrap().to_str().unwrap();
    let [top, store, folder] =
        ["", "/SourcePackages", "/SourcePackages/checkouts"].map(|it| format!("../{name}{it}"));
    let linked = |args: &[&str]| Plan::of(&tree, args).programs().concat().matches("/checkouts/").count();
    assert_eq!(linked(&[]), 0);
    for given in [&top, &store, &folder] {
        assert_eq!(linked(&["--packages", given]), 2, "{given}");
    }
    for given in [&store, &folder, &format!("{folder}/crash-kit")] {
        assert_eq!(linked(&[".", given]), 2, "{given}");
    }
    tree.run(&["--packages", "nowhere"]).expect_error(&["nowhere"]);
    tree.write("loadlint.toml", format!("packages = ['not-on-this-machine', '{store}']"));
    assert_eq!(linked(&[]), 2);
}

#[test]
fn clones_need_no_store_around_them() {
    let tree = shop();
    check_out(&tree, "clones");
    assert_eq!(Plan::of(&tree, &["--packages", "clones"]).programs(), linked_from("clones"));
    let mut programs = Plan::of(&tree, &["App.xcodeproj", "clones/crash-kit", "clones/Log"]).programs();
    programs.retain(|program| !program.starts_with("sources in no target"));
    assert_eq!(programs, linked_from("clones"));
}

#[test]
fn derived_data_serves_only_the_project_that_it_names() {
    let (tree, home) = (shop(), Tree::new(&[]));
    let add_derived_data = |name: &str, project: &std::path::Path| {
        let folder = format!("Library/Developer/Xcode/DerivedData/{name}");
        check_out(&home, &format!("{folder}/SourcePackages/checkouts"));
        let entry = format!("<key>WorkspacePath</key><string>{}</string>", project.display());
        home.write(
            &format!("{folder}/info.plist"),
            format!("<?xml version=\"1.0\"?><plist><dict>{entry}</dict></plist>"),
        );
    };
    let plan = || Run::of(loadlint(tree.root()).env("HOME", home.root()).arg("plan")).stdout;
    add_derived_data("App-another", &shop().root().join("App.xcodeproj"));
    assert!(!plan().contains("c.m"));
    add_derived_data("App-own", &tree.root().join("App.xcodeproj"));
    assert!(plan().contains("App-own/SourcePackages/checkouts/Log/Sources/Log/l.m"));
}

#[test]
fn a_checkout_collides_with_the_app_and_its_headers_are_found() {
    let tree = shop();
    check_out(&tree, ".build/checkouts");
    tree.write(".build/checkouts/Log/Sources/Log/include/Log.h", "#define HAS_LOG 1\n");
    tree.write(".build/checkouts/Log/Sources/Log/l.m", category("Log"));
    tree.write("a.m", format!("#import <Log/Log.h>\n#if HAS_LOG\n{}#endif\n", category("App")));
    assert!(tree.findings(&[]).concat().contains("category-collision"));
}

#[test]
fn every_version_of_the_pins_gives_versions_with_or_without_checkouts() {
    let state = json!({"branch": null, "revision": "abc", "version": "2.1.0"});
    let first = json!({"version": 1, "object": {"pins": [
        {"package": "Crash", "repositoryURL": "https://example.invalid/acme/crash-kit.git", "state": state}]}});
    let mut second = pins("abc");
    second["version"] = json!(2);
    let tree = shop();
    for text in
        [first, second, pins("abc")].iter().flat_map(|pins| as_people_save(&format!("{pins:#}"), None))
    {
        tree.write(PINS, text);
        let plan = Plan::of(&tree, &[]);
        assert_eq!(plan.0["programs"][0]["pinned_packages"]["crash-kit"], "2.1.0");
        assert_eq!((&plan.target("App")["unseen"], plan.problems()), (&json!(["Crash"]), vec![]));
    }
    tree.write(PINS, "{\"pins\": [");
    assert!(
        Plan::of(&tree, &[]).problems()[0]
            .contains("Package.resolved: is not a valid list of pinned packages")
    );
}

#[test]
fn a_checkout_at_another_revision_is_a_problem_and_one_at_the_pin_is_preferred() {
    let tree = shop();
    tree.write(PINS, pins("aaaaaaa1").to_string());
    check_out(&tree, "SourcePackages/checkouts");
    tree.write("SourcePackages/checkouts/crash-kit/.git/HEAD", "bbbbbbb2\n");
    let recorded =
        json!({"subpath": "Log", "state": {"checkoutState": {"revision": "ccccccc3", "version": "1.3.0"}}});
    tree.write(
        "SourcePackages/workspace-state.json",
        json!({"object": {"dependencies": [recorded]}}).to_string(),
    );
    let mut problems = Plan::of(&tree, &[]).problems();
    problems.sort();
    let checkouts = "but its checkout SourcePackages/checkouts";
    assert_eq!(
        problems,
        [
            format!(
                "{PINS}: pins Log at 1.4.0 (aaaaaaa), {checkouts}/Log is at 1.3.0 (ccccccc); resolve the packages again"
            ),
            format!(
                "{PINS}: pins crash-kit at 2.1.0 (aaaaaaa), {checkouts}/crash-kit is at revision bbbbbbb; resolve the packages again"
            ),
        ]
    );

    check_out(&tree, ".build/checkouts");
    tree.write(".build/checkouts/crash-kit/.git/HEAD", "aaaaaaa1\n");
    let plan = Plan::of(&tree, &[]);
    assert_eq!((plan.programs(), plan.problems()), (linked_from(".build/checkouts").into(), vec![]));
}

#[test]
fn a_checkout_whose_manifest_cannot_be_read_is_a_problem_and_unseen() {
    let tree = shop();
    tree.write(".build/checkouts/crash-kit/Package.swift", "let package = Package(");
    let plan = Plan::of(&tree, &[]);
    assert!(plan.problems()[0].starts_with(".build/checkouts/crash-kit/Package.swift: cannot be read"));
    assert_eq!(plan.target("App")["unseen"], json!(["Crash"]));
}

#[test]
fn a_binary_target_is_linked_once_it_is_downloaded() {
    let tree = shop();
    let package = r#"let package = Package(name: "Crash", products: [.library(name: "Crash", targets: ["Sdk"])],
        targets: [.binaryTarget(name: "Sdk", url: "https://example.invalid/Sdk.zip", checksum: "0")])"#;
    tree.write("SourcePackages/checkouts/crash-kit/Package.swift", package);
    assert_eq!(Plan::of(&tree, &[]).target("Sdk")["unseen"], json!(["Sdk"]));
    for framework in ["crash-kit/Sdk.xcframework", "crash-kit/Sdk/Zipped.xcframework"] {
        let framework = format!("SourcePackages/artifacts/{framework}");
        tree.write(&format!("{framework}/Info.plist"), "");
        let plan = Plan::of(&tree, &[]);
        assert_eq!((plan.programs().len(), &plan.file(&framework)["owner"]), (1, &json!("crash-kit")));
    }
}

#[test]
fn the_record_of_a_store_names_folders_that_are_not_named_after_their_package() {
    let tree = shop();
    let package = r#"let package = Package(name: "Crash", products: [.library(name: "Crash", targets: ["Sdk"])],
        targets: [.binaryTarget(name: "Sdk", url: "https://example.invalid/Sdk.zip", checksum: "0")])"#;
    tree.write("SourcePackages/checkouts/mirrored/Package.swift", package);
    tree.write("SourcePackages/artifacts/Crash/Old.xcframework/Info.plist", "");
    let package = json!({"identity": "crash-kit"});
    let artifact =
        json!({"packageRef": package, "targetName": "Sdk", "path": "/ci/artifacts/Crash/Old.xcframework"});
    let record =
        json!({"dependencies": [{"packageRef": package, "subpath": "mirrored"}], "artifacts": [artifact]});
    tree.write("SourcePackages/workspace-state.json", json!({"object": record}).to_string());
    assert!(Plan::of(&tree, &[]).programs()[0].contains("SourcePackages/artifacts/Crash/Old.xcframework"));
}

#[test]
fn a_package_finds_its_own_checkouts_and_registry_downloads() {
    let package = r#"let package = Package(name: "Kit", dependencies: [.package(id: "acme.log", from: "1.0.0")],
        targets: [.target(name: "Kit", dependencies: [.product(name: "Log", package: "acme.log")])])"#;
    let pins = json!({"version": 2, "pins": [{"identity": "acme.log", "location": "", "state": {"version": "1.4.0"}}]});
    let tree =
        tree("Sources/Kit/k.m", &[("Package.swift", package), ("Package.resolved", &pins.to_string())]);
    for version in ["1.3.0", "1.4.0"] {
        tree.write(&format!(".build/registry/downloads/acme/log/{version}/Package.swift"), LOG);
        tree.write(&format!(".build/registry/downloads/acme/log/{version}/Sources/Log/l.m"), "");
    }
    assert_eq!(
        Plan::of(&tree, &[]).programs(),
        ["Kit: Sources/Kit/k.m > Log(.build/registry/downloads/acme/log/1.4.0/Sources/Log/l.m)"]
    );
}

#[test]
fn a_local_package_takes_the_place_of_a_remote_one() {
    let tree = shop();
    check_out(&tree, ".build/checkouts");
    tree.write("log/Package.swift", LOG);
    tree.write("log/Sources/Log/mine.m", "");
    let members = r#"<FileRef location="group:App.xcodeproj"/><FileRef location="group:log"/>"#;
    tree.write("App.xcworkspace/contents.xcworkspacedata", format!("<Workspace>{members}</Workspace>"));
    let plan = Plan::of(&tree, &[]);
    assert!(plan.programs().concat().ends_with("> Log(log/Sources/Log/mine.m))"));
    assert_eq!(plan.file("log/Sources/Log/mine.m")["is_vendored"], false);
}

#[test]
fn the_lock_stands_in_for_pinned_packages_and_those_that_they_need() {
    let tree = shop();
    tree.write(PINS, pins("abc").to_string());
    check_out(&tree, "SourcePackages/checkouts");
    for (file, name) in [("crash-kit/Sources/Crash/c.m", "Crash"), ("Log/Sources/Log/l.m", "Log")] {
        tree.write(&format!("SourcePackages/checkouts/{file}"), category(name));
    }
    let program = || tree.json(&["order"])["programs"][0].clone();
    let checked_out = program();
    tree.run(&["lock"]).expect_status(0);
    assert!(!tree.read("loadlint.lock").contains("SourcePackages"));

    std::fs::remove_dir_all(tree.root().join("SourcePackages")).unwrap();
    let locked = program();
    assert_eq!(locked["dispatch"][0]["order"], json!(["NSDate(Log)", "NSDate(Crash)"]));
    assert_eq!(locked["dispatch"][0]["order"], checked_out["dispatch"][0]["order"]);
    assert_eq!((&locked["from_lock"], &locked["unseen"]), (&checked_out["dependencies_read"], &json!([])));

    tree.write(PINS, pins("abc").to_string().replace("1.4.0", "1.5.0"));
    assert_eq!(program()["unseen"][0]["version"], "1.5.0");
}
