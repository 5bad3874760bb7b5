//! CocoaPods, Swift packages, plugins and compilation databases.

use super::pbxproj::{Project, Target, app, project, target};
use super::{PROJECT, Plan, category, tree};

const PODS_XCCONFIG: &str = "Pods/Target Support Files/Pods-App/Pods-App.release.xcconfig";

fn app_with_pods() -> String {
    project(&[Target { xcconfig: PODS_XCCONFIG, links: &["libPods-App.a"], ..app(&["a.m"]) }])
}

fn podspec(name: &str, body: &str) -> String {
    format!("Pod::Spec.new do |s|\n  s.name = '{name}'\n  {body}\nend\n")
}

fn plugin(id: &str, body: &str) -> String {
    format!(
        r#"<plugin id="{id}"><platform name="android"><source-file src="x.c"/></platform><platform name="ios">{body}</platform></plugin>"#
    )
}

#[test]
fn installed_pods_are_linked_through_the_xcconfig() {
    let pods = project(&[
        target("Bell", "library.static", &["Bell/b.m"]),
        target("Chime", "framework", &["Chime/c.m"]),
        target("Unused", "library.static", &["Unused/u.m"]),
        target("Pods-App", "library.static", &["dummy.m"]),
    ]);
    let xcconfig = r#"PODS_ROOT = ${SRCROOT}/Pods
        PODS_XCFRAMEWORKS_BUILD_DIR = $(BUILD_DIR)/XCFrameworkIntermediates
        FRAMEWORK_SEARCH_PATHS = "${PODS_ROOT}/Ads"
        LIBRARY_SEARCH_PATHS = "${PODS_XCFRAMEWORKS_BUILD_DIR}/Maps"
        OTHER_LDFLAGS = $(inherited) -ObjC -l"Bell" -l"Maps" -l"c++" -framework "Ads" -framework "Chime" -framework "UIKit""#;
    let files = [
        (PROJECT, &*app_with_pods()),
        ("Pods/Pods.xcodeproj/project.pbxproj", &pods),
        (PODS_XCCONFIG, xcconfig),
    ];
    let empty = "a.m Pods/Bell/b.m Pods/Chime/c.m Pods/Unused/u.m Pods/dummy.m Pods/Ads/Ads.framework/Ads \
        Pods/Maps/Lib/Maps.xcframework/Info.plist";
    let plan = Plan::of(&tree(empty, &files), &[]);
    assert_eq!(
        plan.programs(),
        [
            "App: a.m > Bell(Pods/Bell/b.m) > Maps(Pods/Maps/Lib/Maps.xcframework) > Ads(Pods/Ads/Ads.framework) \
             > Chime(Pods/Chime/c.m) > Pods-App(Pods/dummy.m)"
        ]
    );
    assert_eq!(
        [&plan.target("App")["is_incomplete"], &plan.file("Pods/Bell/b.m")["is_vendored"]],
        [false, true]
    );
}

#[test]
fn pods_that_are_not_installed_are_one_problem_and_local_ones_are_linked() {
    let podfile = "def shared\n  pod 'Kit', :path => 'Kit'\nend\ntarget 'App' do\n  shared\n  pod 'Remote', '~> 1'\nend\n";
    let files = [
        (PROJECT, &*app_with_pods()),
        ("Podfile", podfile),
        ("Kit/Kit.podspec", &podspec("Kit", "s.source_files = '*.m'")),
    ];
    let plan = Plan::of(&tree("a.m Kit/k.m", &files), &[]);
    assert_eq!(plan.programs(), ["App: a.m > Kit(Kit/k.m)"]);
    assert_eq!(
        plan.problems(),
        [
            "Podfile: names pods that are not installed in Pods, so only local ones are checked; run `pod install`"
        ]
    );
    assert_eq!(plan.target("App")["is_incomplete"], true);
    assert_eq!(plan.target("App")["link_order"], "known");
}

#[test]
fn a_podspec_gives_its_default_subspecs_for_one_platform() {
    let body = r#"s.source_files = "src/**/*.{h,m}", 'Extra'
        s.exclude_files = 'Src/Old'
        s.osx.source_files = 'Mac/*.m'
        s.platforms = { ios: '12.0', osx: '11.0' }
        s.compiler_flags = '-DA'
        s.pod_target_xcconfig = { 'GCC_PREPROCESSOR_DEFINITIONS' => '$(inherited) B=1' }
        s.vendored_frameworks = 'Sdk.xcframework'
        s.default_subspec = 'Core'
        s.subspec 'Core' do |core| core.source_files = 'Core/*.m' end
        s.test_spec do |tests| tests.source_files = 'Tests/*.m' end"#;
    let empty =
        "Src/a.m Src/In/b.m Src/Old/In/o.m Extra/e.m Mac/m.m Core/c.m Tests/t.m Sdk.xcframework/Info.plist";
    let tree = tree(empty, &[("Kit.podspec", &podspec("Kit", body))]);
    let plan = Plan::of(&tree, &[]);
    let kit = "Core/c.m Extra/e.m Src/In/b.m Src/a.m > Sdk(Sdk.xcframework)";
    let expected = [
        format!("Kit: {kit}"),
        format!("Kit/Tests: Tests/t.m > Kit({kit})"),
        "sources in no target: Mac/m.m Src/Old/In/o.m".into(),
    ];
    assert_eq!(plan.programs(), expected);
    assert_eq!(plan.flags("Src/a.m"), "-DCOCOAPODS=1 -DB=1 -DA");
    assert!(Plan::of(&tree, &["--platform", "macos"]).programs()[0].contains("Mac/m.m"));
}

#[test]
fn subspecs_that_are_alternatives_stay_apart() {
    let spec = r#"{"name": "Db", "default_subspecs": ["Plain"], "prefix_header_contents": "@import Foundation;",
        "subspecs": [{"name": "Plain", "ios": {"source_files": "Plain/*.m"}}, {"name": "Cipher", "source_files": "Cipher/*.m"}]}"#;
    let tree = tree(
        "",
        &[("Db.podspec.json", spec), ("Plain/d.m", &category("Plain")), ("Cipher/d.m", &category("Cipher"))],
    );
    assert_eq!(Plan::of(&tree, &[]).programs(), ["Db: Plain/d.m", "Db/Cipher: Cipher/d.m"]);
    assert_eq!(tree.findings(&[]), [""; 0]);
    assert_eq!(tree.json(&["check"])["problems"], serde_json::json!([]));
}

#[test]
fn alternatives_that_share_a_core_stay_apart() {
    let subspec = |name: &str| {
        format!(r#"{{"name": "{name}", "source_files": "{name}/*.m", "dependencies": {{"Db/Core": []}}}}"#)
    };
    let spec = format!(
        r#"{{"name": "Db", "default_subspecs": ["Plain"], "subspecs": [{{"name": "Core", "source_files": "Core/*.m"}}, {}, {}]}}"#,
        subspec("Plain"),
        subspec("Cipher")
    );
    let files =
        [("Db.podspec.json", &*spec), ("Plain/d.m", &category("Plain")), ("Cipher/d.m", &category("Cipher"))];
    assert_eq!(tree("Core/c.m", &files).findings(&[]), [""; 0]);
}

const PACKAGE: &str = r#"let package = Package(name: "Kit",
    products: [.library(name: "KitLibrary", targets: ["Kit"])],
    targets: [
        .target(name: "Kit", dependencies: ["Base", .product(name: "Far", package: "far")], exclude: ["Old"],
            cSettings: [.define("A", to: "2"), .define("MAC", .when(platforms: [.macOS])), .headerSearchPath("Private")]),
        .target(name: "Base", path: "Base"),
        .testTarget(name: "KitTests", dependencies: [.target(name: "Kit")]),
    ])"#;

#[test]
fn a_swift_package_is_read_for_its_literals() {
    let plan = Plan::of(
        &tree(
            "Sources/Kit/k.m Sources/Kit/Old/o.m Base/b.m Tests/KitTests/t.m",
            &[("Package.swift", PACKAGE)],
        ),
        &[],
    );
    let kit = "Kit(Sources/Kit/k.m > Base(Base/b.m))";
    let expected = [
        format!("KitTests: Tests/KitTests/t.m > {kit}"),
        format!("KitLibrary: > {kit}"),
        "sources in no target: Sources/Kit/Old/o.m".into(),
    ];
    assert_eq!(plan.programs(), expected);
    assert_eq!(
        plan.flags("Sources/Kit/k.m"),
        "-DSWIFT_PACKAGE=1 -DA=2 -ISources/Kit/include -ISources/Kit/Private"
    );
    assert_eq!([&plan.target("Kit")["kind"], &plan.target("Kit")["unseen"][0]], ["objects", "Far"]);
}

#[test]
fn a_target_in_a_nested_comment_is_no_target() {
    let package = r#"let package = Package(name: "Kit", targets: [
        /* retired /* for now */ .target(name: "Old"), */
        .target(name: "Kit")])"#;
    let plan = Plan::of(&tree("Sources/Kit/k.m Sources/Old/o.m", &[("Package.swift", package)]), &[]);
    assert_eq!(plan.programs(), ["Kit: Sources/Kit/k.m", "sources in no target: Sources/Old/o.m"]);
}

#[test]
fn a_local_package_is_built_for_its_user_and_shared_between_images() {
    let mut builder = Project::with_settings("", "SDKROOT = macosx;");
    builder.object("isa = XCLocalSwiftPackageReference; relativePath = Kit;");
    let packages = &["KitLibrary"];
    let text = builder.finish(&[
        Target { packages, links: &["Ui.framework"], ..app(&["a.m"]) },
        Target { packages, ..target("Ui", "framework", &["u.m"]) },
    ]);
    let files = [
        (PROJECT, &*text),
        ("Kit/Package.swift", PACKAGE),
        ("Kit/Sources/Kit/k.m", "@implementation Kit\n@end\n"),
    ];
    let tree = tree("a.m u.m Kit/Base/b.m", &files);
    let plan = Plan::of(&tree, &["--target", "App"]);
    assert!(plan.flags("Kit/Sources/Kit/k.m").contains("-DMAC"));
    assert_eq!(plan.target("Kit")["kind"], "dylib");
    assert_eq!(tree.findings(&[]), [""; 0]);
}

#[test]
fn libraries_that_are_named_together_form_one_program() {
    let push = plugin(
        "push",
        r#"<source-file src="p.m" compiler-flags="-DP"/><framework src="Sdk.framework" custom="true"/>"#,
    );
    let files = [
        ("push/plugin.xml", push.as_str()),
        ("push/p.m", &category("Push")),
        ("maps/Maps.podspec", &podspec("Maps", "s.source_files = 'm.m'")),
        ("maps/m.m", &category("Maps")),
        ("maps/Example/App.xcodeproj/project.pbxproj", &project(&[app(&["e.m"])])),
    ];
    let tree = tree("push/Sdk.framework/Sdk maps/Example/e.m plain/x.m", &files);
    assert_eq!(
        Plan::of(&tree, &["push", "maps"]).programs(),
        ["App: maps/Example/e.m", "push+maps: > push(push/p.m > Sdk(push/Sdk.framework)) > Maps(maps/m.m)"]
    );
    assert_eq!(Plan::of(&tree, &["plain", "maps"]).programs()[1], "plain+maps: plain/x.m > Maps(maps/m.m)");
    assert_eq!(tree.findings(&["push", "maps"]).len(), 1);
    assert_eq!(tree.findings(&[]), [""; 0]);
}

#[test]
fn the_plugins_of_a_cordova_app_are_linked_together() {
    let (a, b) = (plugin("a", r#"<source-file src="a.m"/>"#), plugin("b", r#"<source-file src="b.m"/>"#));
    let files = [
        ("plugins/a/plugin.xml", a.as_str()),
        ("plugins/b/plugin.xml", &b),
        ("node_modules/a/plugin.xml", &a),
    ];
    let plan = Plan::of(&tree("config.xml plugins/a/a.m plugins/b/b.m node_modules/a/a.m", &files), &[]);
    assert_eq!(plan.programs(), [".: > a(node_modules/a/a.m) > b(plugins/b/b.m)"]);
}

#[test]
fn react_native_links_the_packages_that_the_app_names() {
    let spec = |name| podspec(name, "s.source_files = 'ios/*.m'");
    let files = [
        ("ios/App.xcodeproj/project.pbxproj", &*app_with_pods()),
        (
            "ios/Podfile",
            "target 'App' do\n  config = use_native_modules!\n  use_react_native!(:path => config[:path])\nend",
        ),
        ("package.json", r#"{"dependencies": {"@acme/maps": "1", "lodash": "4"}}"#),
        ("node_modules/@acme/maps/Maps.podspec", &spec("Maps")),
        ("node_modules/other/Other.podspec", &spec("Other")),
    ];
    let plan = Plan::from_folder(
        &tree("ios/a.m node_modules/@acme/maps/ios/m.m node_modules/other/ios/o.m", &files),
        "ios",
        &[],
    );
    assert_eq!(plan.programs(), ["App: a.m > Maps(../node_modules/@acme/maps/ios/m.m)"]);
    assert_eq!(plan.file("../node_modules/@acme/maps/ios/m.m")["owner"], "@acme/maps");
}

#[test]
fn a_compilation_database_gives_flags_but_no_order() {
    let database = r#"[
        {"directory": ".", "file": "../src/b.m", "command": "clang -DB='x y' -I../inc -c ../src/b.m"},
        {"directory": "../src", "file": "a.m", "arguments": ["clang", "-DA", "-target", "arm64-apple-macos12"]},
        {"directory": "../src", "file": "a.m", "arguments": ["clang", "-DOTHER"]}]"#;
    let plan =
        Plan::of(&tree("src/a.m src/b.m src/old.m", &[("build/compile_commands.json", database)]), &[]);
    assert_eq!(
        plan.programs(),
        [".: src/a.m src/b.m", ". (compilation 2): src/a.m", "sources in no target: src/old.m"]
    );
    assert_eq!([plan.flags("src/a.m"), plan.flags("src/b.m")], ["-DA", "-DB=x y -Iinc"]);
    assert_eq!(
        [&plan.0["programs"][0]["platform"], &plan.0["targets"][0]["link_order"]],
        ["macos", "assumed"]
    );
}

#[test]
fn a_manifest_that_cannot_be_read_is_a_problem() {
    for name in [
        "Kit.podspec",
        "Kit.podspec.json",
        "Package.swift",
        "compile_commands.json",
        "plugin.xml",
        "A.xcworkspace/contents.xcworkspacedata",
    ] {
        let plan = Plan::of(&tree("a.m", &[(name, "<platform>[")]), &[]);
        assert_eq!(plan.programs(), [".: a.m"], "{name}");
        assert!(plan.problems()[0].starts_with(name), "{name}");
    }
}

#[test]
fn what_a_manifest_hides_is_a_problem() {
    let package = |target: &str| format!("let package = Package(name: \"Kit\", targets: [.target({target}");
    let whole_project = app_with_pods();
    for (name, text, cause) in [
        ("Package.swift", package("name: \"Kit\", path: \".\", sources: [\"a"), "it ends inside a bracket"),
        ("Package.swift", package("name: make(), path: \".\")])"), "computes the name of a target"),
        ("Kit.podspec", podspec("Kit", "s.source_files = 'a").replace("\nend", ""), "it ends inside a block"),
        (
            "Kit.podspec",
            podspec("Kit", "s.source_files = ['a.m', `find . -name '*.c'`]"),
            "computes its source files",
        ),
        (
            "Kit.podspec",
            podspec("Kit", "").chars().flat_map(|letter| [letter, '\0']).collect(),
            "UTF-16 with a BOM",
        ),
        (PROJECT, whole_project[..whole_project.find("rootObject").unwrap()].to_owned(), "it ends too soon"),
    ] {
        let problems = Plan::of(&tree("a.m", &[(name, &text)]), &[]).problems();
        assert!(
            problems.iter().any(|it| it.starts_with(name) && it.contains(cause)),
            "{cause}: {problems:?}"
        );
    }
}

#[test]
fn a_podfile_that_cannot_be_read_is_a_problem() {
    for (name, text, cause) in [
        ("Podfile/x", "", "not a regular file"),
        ("Podfile", "<<<<<<< a\n=======\n>>>>>>> b\n", "merge conflict"),
    ] {
        let problems =
            Plan::of(&tree("a.m", &[(PROJECT, &project(&[app(&["a.m"])])), (name, text)]), &[]).problems();
        assert!(problems.iter().any(|it| it.starts_with("Podfile") && it.contains(cause)), "{problems:?}");
    }
}

#[test]
fn a_response_file_may_name_the_sdk() {
    let database = r#"[{"file": "a.m", "command": "clang @flags.resp a.m"}]"#;
    let files = [("compile_commands.json", database), ("flags.resp", "-isysroot /SDKs/MacOSX15.0.sdk")];
    assert_eq!(Plan::of(&tree("a.m", &files), &[]).0["programs"][0]["platform"], "macos");
}

#[test]
fn a_pod_is_not_guessed_where_the_project_takes_the_same_code_from_a_package() {
    let mut builder = Project::default();
    builder.object("isa = XCLocalSwiftPackageReference; relativePath = Kit;");
    let files = [
        (PROJECT, &*builder.finish(&[Target { packages: &["Base"], ..app(&["a.m"]) }])),
        ("Podfile", "target 'App' do\n  pod 'BasePod', path: 'Kit'\nend"),
        ("Kit/Package.swift", PACKAGE),
        ("Kit/BasePod.podspec", &podspec("BasePod", "s.source_files = 'Base/*.m'")),
    ];
    assert_eq!(
        Plan::of(&tree("a.m Kit/Base/b.m", &files), &[]).programs(),
        ["App: a.m > Base(Kit/Base/b.m)"]
    );
}
