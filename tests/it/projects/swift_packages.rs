//! How the targets and products of Swift packages are built and linked.

use super::pbxproj::{Project, Target, app, target};
use super::{PROJECT, Plan, category, tree};
use crate::support::Tree;

fn package(arguments: &str) -> String {
    format!("// swift-tools-version:5.9\nlet package = Package(name: \"Kit\", {arguments})")
}

/// A project with `targets` and the local package Kit.
fn project_with_kit(targets: &[Target<'_>], kit: &str, empty: &str) -> Tree {
    let mut builder = Project::default();
    builder.object("isa = XCLocalSwiftPackageReference; relativePath = Kit;");
    tree(empty, &[(PROJECT, &builder.finish(targets)), ("Kit/Package.swift", &package(kit))])
}

fn with_load(class: &str) -> String {
    format!("@implementation {class}\n+ (void)load {{}}\n@end\n")
}

#[test]
fn a_packages_objects_come_before_every_archive() {
    let targets = [
        Target {
            links: &["libOld.a"],
            packages: &["Kit"],
            settings: "OTHER_LDFLAGS = \"-ObjC\";",
            ..app(&["a.m"])
        },
        target("Old", "library.static", &["o.m"]),
    ];
    let kit = r#"products: [.library(name: "Kit", targets: ["Kit"])], targets: [.target(name: "Kit")]"#;
    let tree = project_with_kit(&targets, kit, "");
    for (path, class) in [("a.m", "A"), ("o.m", "O"), ("Kit/Sources/Kit/k.m", "K")] {
        tree.write(path, with_load(class));
    }
    let model = tree.json(&["model"]);
    let events = model["programs"][0]["events"].as_array().unwrap().iter().map(|event| &event["label"]);
    assert_eq!(events.collect::<Vec<_>>(), ["+[A load]", "+[K load]", "+[O load]"]);
}

#[test]
fn linker_settings_reach_the_app_even_through_a_dynamic_product() {
    let kit = r#"products: [.library(name: "Kit", type: .dynamic, targets: ["Kit"])],
        targets: [.target(name: "Kit", linkerSettings: [
            .unsafeFlags(["-Xlinker", "-ObjC", "-LLibs"]), .linkedLibrary("Old"), .linkedLibrary("z"),
            .unsafeFlags(["-all_load"], .when(platforms: [.linux]))])]"#;
    let targets = [Target { packages: &["Kit"], ..app(&["a.m"]) }];
    let plan = Plan::of(&project_with_kit(&targets, kit, "a.m Kit/Sources/Kit/k.m Kit/Libs/libOld.a"), &[]);
    assert_eq!(plan.programs(), ["App: a.m > Kit(> Kit(Kit/Sources/Kit/k.m > libOld(Kit/Libs/libOld.a)))"]);
    assert_eq!(
        ["objc_flag", "all_load", "is_incomplete"].map(|key| &plan.target("App")[key]),
        [true, false, false]
    );
}

#[test]
fn a_target_is_linked_statically_although_a_dynamic_product_has_its_name() {
    let kit = r#"products: [.library(name: "Core", type: .dynamic, targets: ["Core"]), .library(name: "Ui", targets: ["Ui"])],
        targets: [.target(name: "Core"), .target(name: "Ui", dependencies: ["Core"])]"#;
    let targets = [Target { packages: &["Ui"], ..app(&["a.m"]) }];
    let tree = project_with_kit(&targets, kit, "a.m Kit/Sources/Core/c.m Kit/Sources/Ui/u.m");
    assert_eq!(Plan::of(&tree, &["--target", "App"]).target("Core")["kind"], "objects");
}

#[test]
fn only_a_static_product_is_copied_into_two_images() {
    let packages = &["Kit"];
    let targets = [
        Target { packages, links: &["Ui.framework"], ..app(&["a.m"]) },
        Target { packages, ..target("Ui", "framework", &["u.m"]) },
    ];
    for (linkage, is_copied) in [("nil", false), (".dynamic", false), (".static", true)] {
        let kit = format!(
            r#"products: [.library(name: "Kit", type: {linkage}, targets: ["Kit"])], targets: [.target(name: "Kit")]"#
        );
        let tree = project_with_kit(&targets, &kit, "a.m u.m");
        tree.write("Kit/Sources/Kit/k.m", with_load("K"));
        let model = tree.json(&["model"]);
        assert_eq!(
            model["programs"][0]["events"].as_array().unwrap().len(),
            1 + usize::from(is_copied),
            "{linkage}"
        );
    }
}

#[test]
fn a_test_bundle_uses_its_hosts_copy_and_leaves_the_app_as_it_is_shipped() {
    let kit = r#"products: [.library(name: "Kit", targets: ["Kit"]), .library(name: "Mocks", targets: ["Mocks"])],
        targets: [.target(name: "Kit"), .target(name: "Mocks", dependencies: ["Kit"])]"#;
    let settings = r#"TEST_HOST = "App.app/App";"#;
    let targets = [
        Target { packages: &["Kit"], ..app(&["a.m"]) },
        Target { packages: &["Kit", "Mocks"], settings, ..target("Tests", "bundle.unit-test", &["t.m"]) },
    ];
    let plan =
        Plan::of(&project_with_kit(&targets, kit, "a.m t.m Kit/Sources/Kit/k.m Kit/Sources/Mocks/m.m"), &[]);
    assert_eq!(
        plan.programs(),
        ["App: a.m > Kit(Kit/Sources/Kit/k.m)", "Tests in App: t.m > Mocks(Kit/Sources/Mocks/m.m)"]
    );
    assert_eq!(plan.target("Kit")["kind"], "objects");
}

#[cfg(unix)]
#[test]
fn a_package_may_lie_behind_a_link_with_another_name() {
    let kit = r#"dependencies: [.package(name: "tap", path: "../links/tap-1.0")],
        products: [.library(name: "Kit", targets: ["Kit"])],
        targets: [.target(name: "Kit", dependencies: [.product(name: "Tap", package: "tap")])]"#;
    let targets = [Target { packages: &["Kit"], ..app(&["a.m"]) }];
    let tree = project_with_kit(&targets, kit, "a.m Kit/Sources/Kit/k.m tap/Sources/Tap/t.m links/README");
    let tap = r#"products: [.library(name: "Tap", targets: ["Tap"])], targets: [.target(name: "Tap")]"#;
    tree.write("tap/Package.swift", package(tap));
    std::os::unix::fs::symlink("../tap", tree.root().join("links/tap-1.0")).unwrap();
    assert_eq!(
        Plan::of(&tree, &[]).programs(),
        ["App: a.m > Kit(Kit/Sources/Kit/k.m > Tap(tap/Sources/Tap/t.m))"]
    );
}

#[test]
fn a_product_may_have_the_name_of_a_target_that_it_reaches_through_another() {
    let kit = r#"products: [.library(name: "Core", targets: ["Wrap", "Extra"])],
        targets: [.target(name: "Wrap", dependencies: ["Core"]), .target(name: "Core"), .target(name: "Extra")]"#;
    let tree =
        tree("Sources/Wrap/w.m Sources/Core/c.m Sources/Extra/e.m", &[("Package.swift", &package(kit))]);
    assert_eq!(
        Plan::of(&tree, &[]).programs(),
        ["Core: > Wrap(Sources/Wrap/w.m > Core(Sources/Core/c.m)) > Extra(Sources/Extra/e.m)"]
    );
}

#[test]
fn a_product_of_another_package_is_not_the_target_of_its_name() {
    let shop = r#"dependencies: [.package(path: "Pay")],
        targets: [.target(name: "Shop", dependencies: [.product(name: "Core", package: "Pay")]), .target(name: "Core")]"#;
    let pay =
        r#"products: [.library(name: "Core", targets: ["PayCore"])], targets: [.target(name: "PayCore")]"#;
    let files = [
        ("Package.swift", &*package(shop)),
        ("Pay/Package.swift", &package(pay)),
        ("Sources/Shop/s.m", &category("Shop")),
        ("Pay/Sources/PayCore/p.m", &category("Pay")),
    ];
    assert!(tree("Sources/Core/c.m", &files).findings(&[]).concat().contains("category-collision"));
}

#[test]
fn resources_hidden_files_and_build_tools_are_not_linked() {
    let kit = r#"targets: [
        .target(name: "Kit", dependencies: ["Macros", "Zlib"], resources: [.copy("Samples"), .process("one.c")]),
        .macro(name: "Macros", dependencies: [.product(name: "Syntax", package: "syntax")]), .systemLibrary(name: "Zlib")]"#;
    let files = "k.m Samples/s.m one.c .old/o.m Kit.docc/d.m Try.playground/p.swift".split(' ');
    let empty = files.map(|file| format!("Sources/Kit/{file} ")).collect::<String>();
    let plan = Plan::of(&tree(&empty, &[("Package.swift", &package(kit))]), &["Package.swift"]);
    assert_eq!(plan.programs(), ["Kit: Sources/Kit/k.m > Macros() > Zlib()"]);
    assert_eq!(plan.target("Kit")["is_incomplete"], false);
}

#[test]
fn the_manifest_for_the_newest_tools_is_read() {
    let manifest = |tools: &str, name: &str| {
        package(&format!("targets: [.target(name: \"{name}\")]")).replace("5.9", tools)
    };
    let tree = tree("Sources/k.m", &[("Package.swift", &manifest("5.9", "Plain"))]);
    for (tools, expected) in [("5.5", "Plain"), ("6.2", "For6.2"), ("6.10", "For6.10")] {
        tree.write(&format!("Package@swift-{tools}.swift"), manifest(tools, &format!("For{tools}")));
        assert_eq!(Plan::of(&tree, &[]).programs(), [format!("{expected}: Sources/k.m")]);
    }
}

#[test]
fn only_default_traits_are_on() {
    let kit = r#"traits: [.default(enabledTraits: ["Ui"]), .trait(name: "Ui", enabledTraits: ["Log"]), "Log", "Beta"],
        targets: [.target(name: "Kit", cSettings: [.define("LOG", .when(traits: ["Log"])), .define("BETA", .when(traits: ["Beta"]))])]"#;
    let plan = Plan::of(&tree("Sources/Kit/k.m", &[("Package.swift", &package(kit))]), &[]);
    assert_eq!(plan.flags("Sources/Kit/k.m"), "-DSWIFT_PACKAGE=1 -DLOG -ISources/Kit/include");
}

#[test]
fn files_that_a_manifest_computes_are_a_problem_and_unseen() {
    let kit = r#"products: [.library(name: "Kit", targets: ["Kit"])], targets: [.target(name: "Kit", sources: find())]"#;
    let tree =
        project_with_kit(&[Target { packages: &["Kit"], ..app(&["a.m"]) }], kit, "a.m Kit/Sources/Kit/k.m");
    let plan = Plan::of(&tree, &[]);
    assert_eq!(plan.problems(), ["Kit/Package.swift: computes the files of Kit, so they are not all known"]);
    assert_eq!(plan.target("App")["is_incomplete"], true);
}
