//! Xcode's settings, as swift-build reads them.

use super::pbxproj::{Project, Target, app, project, target};
use super::{PROJECT, Plan, tree};

#[test]
fn cplusplus_flags_start_from_the_c_flags_and_follow_the_actual_language() {
    let settings =
        r#"OTHER_CFLAGS = "-DC"; OTHER_CPLUSPLUSFLAGS = "$(inherited) -DCXX"; WARNING_CFLAGS = "-DWARN";"#;
    let text = project(&[Target { settings, ..app(&["a.m", "b.mm"]) }]);
    let plan = Plan::of(&tree("a.m b.mm", &[(PROJECT, &text)]), &[]);
    assert_eq!([plan.flags("a.m"), plan.flags("b.mm")], ["-DWARN -DC", "-DWARN -DC -DCXX"]);

    let settings = format!("{settings} GCC_INPUT_FILETYPE = sourcecode.cpp.objcpp;");
    let text = project(&[Target { settings: &settings, ..app(&["a.m"]) }]);
    assert!(Plan::of(&tree("a.m", &[(PROJECT, &text)]), &[]).flags("a.m").contains("-DCXX"));
}

#[test]
fn switches_define_their_macros() {
    let settings = "ENABLE_NS_ASSERTIONS = NO; GCC_OPTIMIZATION_LEVEL = 0;";
    let text = project(&[Target { settings, ..app(&["a.m", "b.c"]) }]);
    let plan = Plan::of(&tree("a.m b.c", &[(PROJECT, &text)]), &[]);
    assert_eq!(
        [plan.flags("a.m"), plan.flags("b.c")],
        ["-U__OPTIMIZE__ -DNS_BLOCK_ASSERTIONS=1", "-U__OPTIMIZE__"]
    );
}

#[test]
fn an_intel_build_for_ios_takes_the_simulator_s_settings() {
    let settings = r#"SDKROOT = iphoneos; "OTHER_CFLAGS[sdk=iphonesimulator*]" = "-DSIM"; OTHER_LDFLAGS_x86_64 = "-ObjC";"#;
    let tree = tree("a.m", &[(PROJECT, &project(&[Target { settings, ..app(&["a.m"]) }]))]);
    for (arch, flags, has_objc) in [("arm64", "", false), ("x86_64", "-DSIM", true)] {
        let plan = Plan::of(&tree, &["--arch", arch]);
        assert_eq!(plan.flags("a.m"), flags);
        assert_eq!(plan.target("App")["objc_flag"], has_objc);
    }
}

#[test]
fn a_star_in_an_excluded_name_stays_within_one_folder() {
    let files = ["Debug/a.m", "Debug/Kept/b.m", "Kit/Debug/c.m"];
    for (pattern, kept) in [
        ("Debug/*", "Debug/Kept/b.m"),
        ("Debug/**", "Debug/Kept/b.m"),
        ("$(SRCROOT)/Debug/*", "Debug/Kept/b.m Kit/Debug/c.m"),
    ] {
        let settings = format!("EXCLUDED_SOURCE_FILE_NAMES = \"{pattern}\";");
        let text = project(&[Target { settings: &settings, ..app(&files) }]);
        let plan = Plan::of(&tree(&files.join(" "), &[(PROJECT, &text)]), &["--target", "App"]);
        assert_eq!(plan.programs(), [format!("App: {kept}")], "{pattern}");
    }
}

#[test]
fn only_frameworks_of_the_link_phase_are_merged() {
    let settings = r#"MERGED_BINARY_TYPE = automatic; OTHER_LDFLAGS = "-framework Pod";"#;
    let text = project(&[
        Target { settings, links: &["Kit.framework"], ..app(&["a.m"]) },
        target("Kit", "framework", &["kit.m"]),
        target("Pod", "framework", &["pod.m"]),
    ]);
    let plan = Plan::of(&tree("a.m kit.m pod.m", &[(PROJECT, &text)]), &[]);
    assert_eq!([&plan.target("Kit")["kind"], &plan.target("Pod")["kind"]], ["objects", "dylib"]);
}

#[test]
fn search_paths_choose_among_frameworks_of_one_name() {
    let folder = |name| format!("\"${{BUILD_DIR}}/$(CONFIGURATION)$(EFFECTIVE_PLATFORM_NAME)/{name}\"");
    let variant = |name| format!("PRODUCT_NAME = Util; CONFIGURATION_BUILD_DIR = {};", folder(name));
    let user = format!("OTHER_LDFLAGS = \"-framework Util\"; FRAMEWORK_SEARCH_PATHS = {};", folder("Full"));
    let text = project(&[
        Target { settings: &user, ..app(&["a.m"]) },
        Target { settings: &variant("Slim"), ..target("Slim", "framework", &["slim.m"]) },
        Target { settings: &variant("Full"), ..target("Full", "framework", &["full.m"]) },
    ]);
    let plan = Plan::of(&tree("a.m slim.m full.m", &[(PROJECT, &text)]), &["--target", "App"]);
    assert_eq!(plan.programs(), ["App: a.m > Full(full.m)"]);
}

#[test]
fn a_synchronized_folder_types_its_files_links_its_libraries_and_leaves_packages_alone() {
    let mut project = Project::default();
    let folder = project.object(
        r#"isa = PBXFileSystemSynchronizedRootGroup; path = App; explicitFileTypes = {a.m = sourcecode.cpp.objcpp;};"#,
    );
    let fields = format!("fileSystemSynchronizedGroups = ({folder});");
    let text = project.finish(&[Target { fields: &fields, ..app(&[]) }]);
    let tree = tree(
        "App/a.m App/libAds.a App/Kit/Sources/Kit/k.m",
        &[(PROJECT, &text), ("App/Kit/Package.swift", r#"let package = Package(name: "Kit")"#)],
    );
    let plan = Plan::of(&tree, &["--target", "App"]);
    assert_eq!(plan.programs(), ["App: App/a.m > libAds(App/libAds.a)"]);
    tree.write("App/a.m", "#ifdef __cplusplus\n@implementation Engine\n@end\n#endif");
    assert_eq!(tree.json(&["model", "--target", "App"])["classes"][0]["name"], "Engine");
}
