//! Xcode projects, workspaces and xcconfigs.

use super::pbxproj::{Project, Target, app, project, target};
use super::{PROJECT, Plan, category, tree};
use crate::support::as_people_save;

#[test]
fn targets_keep_their_sources_and_libraries_in_order() {
    let text = project(&[
        Target {
            links: &["libKit.a", "Sdk/libAds.a", "/System/Library/Frameworks/UIKit.framework"],
            settings: r#"OTHER_LDFLAGS = ("-ObjC", "-lz", "-framework", Core, "-Wl,-force_load,$(BUILT_PRODUCTS_DIR)/libKit.a");"#,
            ..app(&["b.m", "a.m", "b.m", "Model.xcdatamodeld"])
        },
        target("Kit", "library.static", &["kit.m"]),
        Target { settings: "MACH_O_TYPE = staticlib;", ..target("Core", "framework", &["core.m"]) },
        target("Spare", "framework", &["spare.m"]),
        Target {
            settings: r#"TEST_HOST = "$(BUILT_PRODUCTS_DIR)/App.app/App";"#,
            ..target("Tests", "bundle.unit-test", &["t.m"])
        },
    ]);
    let tree = tree(
        "a.m b.m kit.m core.m spare.m t.m old.m Sdk/libAds.a Sdk/libOther.a DerivedData/x.m",
        &[(PROJECT, &text)],
    );
    let plan = Plan::of(&tree, &[]);
    assert_eq!(
        plan.programs(),
        [
            "App: b.m a.m > Core(core.m) > Kit(kit.m) > libAds(Sdk/libAds.a)",
            "Spare: spare.m",
            "Tests in App: t.m",
            "sources in no target: old.m",
            "libOther: Sdk/libOther.a",
        ]
    );
    let app = plan.target("App");
    assert_eq!(
        [&app["objc_flag"], &app["is_incomplete"], &app["links"][1]["force_load"]],
        [true, false, true]
    );
    assert_eq!([&plan.target("Core")["kind"], &plan.target("Spare")["kind"]], ["archive", "dylib"]);
    assert_eq!(plan.file("kit.m")["owner"], "Kit");
    assert_eq!(plan.problems(), [""; 0]);
}

#[test]
fn settings_are_inherited_from_level_to_level() {
    let app = Target {
        xcconfig: "Config/App.xcconfig",
        settings: r#"GCC_PREPROCESSOR_DEFINITIONS = ("$(inherited)", "TARGET=1"); HEADER_SEARCH_PATHS = "$(SRCROOT)/inc/**";
            GCC_PREFIX_HEADER = "$(TARGET_NAME).pch"; EXCLUDED_SOURCE_FILE_NAMES = "*+Debug.m"; SDKROOT = macosx;"#,
        ..app(&[
            r#"a.m|settings = {COMPILER_FLAGS = "-DOWN"; };"#,
            "a+Debug.m",
            "phone.m|platformFilter = ios;",
        ])
    };
    let text = Project::with_settings(
        "Config/Base.xcconfig",
        r#"GCC_PREPROCESSOR_DEFINITIONS = "$(inherited) PROJECT";"#,
    )
    .finish(&[app]);
    let own = "#include \"More.xcconfig\"\n#include? \"Absent.xcconfig\"\n\
        GCC_PREPROCESSOR_DEFINITIONS[sdk=macosx*] = $(inherited) $(MODE_$(CONFIGURATION))\n\
        GCC_PREPROCESSOR_DEFINITIONS[sdk=iphoneos*] = PHONE";
    let files = [
        ("My App/App.xcodeproj/project.pbxproj", text.as_str()),
        ("My App/Config/Base.xcconfig", "GCC_PREPROCESSOR_DEFINITIONS = BASE // comment"),
        ("My App/Config/App.xcconfig", own),
        ("My App/Config/More.xcconfig", "MODE_Debug = SLOW\nMODE_Release = FAST"),
    ];
    let tree = tree("", &files);
    ["a.m", "a+Debug.m", "phone.m", "App.pch"]
        .iter()
        .for_each(|name| tree.write(&format!("My App/{name}"), ""));
    let plan = Plan::from_folder(&tree, "My App", &["--target", "App"]);
    assert_eq!(plan.programs(), ["App: a.m"]);
    assert_eq!(plan.flags("a.m"), "-DBASE -DPROJECT -DFAST -DTARGET=1 -DOWN -Iinc -include App.pch");
    assert_eq!(plan.0["programs"][0]["platform"], "macos");
    assert!(
        Plan::from_folder(&tree, "My App", &["--configuration", "Debug"]).flags("a.m").contains("-DSLOW")
    );
    tree.run(&["plan", "--configuration", "Beta"]).expect_error(&["Beta", "Debug, Release"]);
}

#[test]
fn synchronized_folders_have_members_and_exceptions() {
    let mut builder = Project::default();
    let sets = ["App", "Widget"].map(|name| {
        builder.object(&format!(
            "isa = PBXFileSystemSynchronizedBuildFileExceptionSet; target = {name}; membershipExceptions = (Sub/w.m);"
        ))
    });
    let folder = builder.object(&format!(
        "isa = PBXFileSystemSynchronizedRootGroup; path = Src; exceptions = ({});",
        sets.join(",")
    ));
    let fields = format!("fileSystemSynchronizedGroups = ({folder});");
    let text =
        builder.finish(&[Target { fields: &fields, ..app(&[]) }, target("Widget", "app-extension", &[])]);
    let plan = Plan::of(&tree("Src/b.m Src/a.m Src/Sub/w.m", &[(PROJECT, &text)]), &[]);
    assert_eq!(plan.programs(), ["App: Src/a.m Src/b.m", "Widget: Src/Sub/w.m"]);
    assert_eq!(plan.target("App")["link_order"], "assumed");
}

#[test]
fn products_are_found_in_subprojects_and_workspaces_only() {
    let mut builder = Project::default();
    builder.file("Sub/Sub.xcodeproj");
    let main =
        builder.finish(&[Target { links: &["libSub.a", "Kit.framework", "libFar.a"], ..app(&["a.m"]) }]);
    let kit = project(&[
        Target {
            settings: "PRODUCT_NAME = Kit; SDKROOT = macosx;",
            ..target("Kit-Mac", "framework", &["mac.m"])
        },
        Target { settings: "PRODUCT_NAME = Kit;", ..target("Kit-Phone", "framework", &["k.m"]) },
    ]);
    let workspace = r#"<Workspace><FileRef location="container:App.xcodeproj"/>
        <Group location="group:Libs"><FileRef location="group:Kit.xcodeproj"></FileRef></Group></Workspace>"#;
    let files = [
        (PROJECT, main.as_str()),
        ("Sub/Sub.xcodeproj/project.pbxproj", &project(&[target("Sub", "library.static", &["s.m"])])),
        ("Far/Far.xcodeproj/project.pbxproj", &project(&[target("Far", "library.static", &["f.m"])])),
        ("Libs/Kit.xcodeproj/project.pbxproj", &kit),
        ("App.xcworkspace/contents.xcworkspacedata", workspace),
    ];
    let plan = Plan::of(&tree("a.m Sub/s.m Far/f.m Libs/k.m Libs/mac.m", &files), &["App.xcworkspace"]);
    assert_eq!(plan.programs(), ["App: a.m > Sub(Sub/s.m) > Kit-Phone(Libs/k.m)", "Kit-Mac: Libs/mac.m"]);
    assert_eq!(plan.target("App")["unseen"][0], "libFar");
}

#[test]
fn mergeable_frameworks_join_their_user() {
    let user =
        Target { links: &["Kit.framework"], settings: "MERGED_BINARY_TYPE = automatic;", ..app(&["a.m"]) };
    let plan = Plan::of(
        &tree("a.m k.m", &[(PROJECT, &project(&[user, target("Kit", "framework", &["k.m"])]))]),
        &[],
    );
    assert_eq!(plan.programs(), ["App: a.m > Kit(k.m)"]);
    assert_eq!(plan.target("Kit")["kind"], "objects");
}

#[test]
fn libraries_that_link_each_other_get_one_program() {
    let text = project(&[
        Target { links: &["libB.a"], ..target("A", "library.static", &["a.m"]) },
        Target { links: &["libA.a"], ..target("B", "library.static", &["b.m"]) },
    ]);
    let tree = tree("a.m b.m", &[(PROJECT, &text)]);
    assert_eq!(Plan::of(&tree, &[]).programs().len(), 1);
    tree.run(&["check"]).expect_status(0);
}

#[test]
fn code_is_paired_within_a_program_and_never_across() {
    let text = project(&[app(&["A.m", "B.m"]), target("Tool", "tool", &["C.m"])]);
    let tree = tree("", &[(PROJECT, &text)]);
    ["A", "B", "C", "Old", "Older"].iter().for_each(|name| tree.write(&format!("{name}.m"), category(name)));
    let document = tree.json(&["check"]);
    assert_eq!(tree.findings(&[]), ["error category-collision B.m:2"]);
    assert_eq!(document["findings"][0]["related"].as_array().unwrap().len(), 1);
}

#[test]
fn projects_are_read_as_people_save_them() {
    let text = project(&[Target { xcconfig: "App.xcconfig", ..app(&["Cafe\u{301} Menu.m", "007.m"]) }]);
    let xcconfig = "// caf\u{e9}\nGCC_PREPROCESSOR_DEFINITIONS = A \\\n B";
    for (project, xcconfig) in
        as_people_save(&text, Some("//")).into_iter().zip(as_people_save(xcconfig, Some("//")))
    {
        let tree = tree("007.m", &[("Caf\u{e9} Menu.m", "")]);
        tree.write(PROJECT, project);
        tree.write("App.xcconfig", xcconfig);
        let plan = Plan::of(&tree, &[]);
        assert_eq!(plan.programs(), ["App: Caf\u{e9} Menu.m 007.m"]);
        assert_eq!((plan.flags("007.m"), plan.problems()), ("-DA -DB".to_owned(), Vec::new()));
    }
}

#[test]
fn a_cycle_of_frameworks_is_a_problem_and_one_of_archives_is_not() {
    let problems = |kind, [first, second]: [&str; 2]| {
        let text = project(&[
            Target { links: &[first], settings: "OTHER_LDFLAGS = -ObjC;", ..app(&["main.m"]) },
            Target { links: &[second], ..target("Egg", kind, &["A.m"]) },
            Target { links: &[first], ..target("Hen", kind, &["B.m"]) },
        ]);
        let tree = tree("main.m", &[(PROJECT, &text), ("A.m", &category("A")), ("B.m", &category("B"))]);
        let report = tree.json(&["check"]);
        assert_eq!(report["findings"][0]["rule"], "category-collision");
        report["problems"].clone()
    };
    assert_eq!(problems("library.static", ["libEgg.a", "libHen.a"]), serde_json::json!([]));
    let problem = &problems("framework", ["Egg.framework", "Hen.framework"])[0];
    assert!(problem["file"].as_str().unwrap().starts_with("App.xcodeproj"), "{problem}");
    assert!(problem["message"].as_str().unwrap().starts_with("Egg is in a dependency cycle"), "{problem}");
}

#[test]
fn a_project_may_be_xml_or_json() {
    let value = plist::Value::from_reader_ascii(
        project(&[app(&["b.m", "a.m"])]).replace("000000000000000000000", "X").as_bytes(),
    );
    let (value, mut xml) = (value.unwrap(), Vec::new());
    value.to_writer_xml(&mut xml).unwrap();
    for bytes in [xml, serde_json::to_vec(&value).unwrap()] {
        let tree = tree("a.m b.m", &[]);
        tree.write(PROJECT, bytes);
        assert_eq!(Plan::of(&tree, &[]).programs(), ["App: b.m a.m"]);
    }
}

#[test]
fn merge_markers_are_a_problem_and_both_sides_count() {
    let text = project(&[app(&["a.m", "b.m"])]);
    let text =
        text.replacen("files = (\n", "files = (\n<<<<<<< HEAD\n", 1).replacen(",\n", ",\n=======\n", 1);
    let text = text.replacen(",\n);", ",\n>>>>>>> topic\n);", 1);
    let plan = Plan::of(&tree("a.m b.m", &[(PROJECT, &text)]), &[]);
    assert_eq!(plan.programs(), ["App: a.m b.m"]);
    assert_eq!(plan.problems(), [format!("{PROJECT}: has merge conflict markers; resolve the conflict")]);
}

#[test]
fn missing_and_misspelled_parts_are_problems() {
    let mut builder = Project::with_settings("Loop.xcconfig", "");
    builder.file("Gone/Gone.xcodeproj");
    builder.object("isa = XCLocalSwiftPackageReference; relativePath = Lost;");
    let text = builder.finish(&[Target {
        xcconfig: "Gone.xcconfig",
        links: &["Sdk/libGone.a"],
        ..app(&["src/a.m", "gone.m"])
    }]);
    let plan = Plan::of(
        &tree(
            "Src/A.m",
            &[(PROJECT, &text), ("Loop.xcconfig", "#include \"Loop.xcconfig\"\nOTHER_CFLAGS = -DX")],
        ),
        &[],
    );
    assert_eq!((plan.programs(), plan.flags("Src/A.m")), (vec!["App: Src/A.m".to_owned()], "-DX".to_owned()));
    assert_eq!(plan.target("App")["is_incomplete"], true);
    assert_eq!(
        plan.problems(),
        [
            "App.xcodeproj: needs Gone.xcconfig, which does not exist".to_owned(),
            format!("{PROJECT}: links Sdk/libGone.a, which does not exist"),
            format!("{PROJECT}: names src/a.m, which differs in letter case from the file Src/A.m"),
            format!("{PROJECT}: names the package Lost, which does not exist"),
            format!("{PROJECT}: names the subproject Gone/Gone.xcodeproj, which does not exist"),
            format!("{PROJECT}: target App compiles gone.m, which does not exist"),
            "Loop.xcconfig: includes Loop.xcconfig in a cycle".to_owned(),
        ]
    );
}

#[test]
fn a_project_that_cannot_be_read_leaves_the_tree() {
    let text = project(&[app(&["a.m"])]);
    let tree = tree("Src/a.m", &[(PROJECT, &text[..text.len() / 2])]);
    let plan = Plan::of(&tree, &["Src"]);
    assert_eq!(plan.programs(), ["Src: Src/a.m"]);
    assert!(plan.problems()[0].starts_with(&format!("{PROJECT}: is not a valid project")));
    tree.run(&["App.xcodeproj"]).expect_error(&["project.pbxproj", "is not a valid project"]);
}

#[test]
fn includes_that_double_are_cut_short() {
    let tree = tree(
        "a.m 40.xcconfig",
        &[(PROJECT, &project(&[Target { xcconfig: "0.xcconfig", ..app(&["a.m"]) }]))],
    );
    (0..40).for_each(|level| {
        tree.write(&format!("{level}.xcconfig"), format!("#include \"{}.xcconfig\"\n", level + 1).repeat(2))
    });
    assert!(Plan::of(&tree, &[]).problems()[0].ends_with("passes the limit of 256 includes"));
}

#[test]
fn the_demos_of_a_linked_dependency_are_programs_only_on_request() {
    let mut builder = Project::default();
    builder.file("Vendor/Kit/Kit.xcodeproj");
    let main = builder.finish(&[Target { links: &["libKit.a"], ..app(&["a.m"]) }]);
    let kit = project(&[target("Kit", "library.static", &["k.m"]), target("Demo", "application", &["d.m"])]);
    let tree = tree(
        "a.m Vendor/Kit/k.m Vendor/Kit/d.m",
        &[(PROJECT, &main), ("Vendor/Kit/Kit.xcodeproj/project.pbxproj", &kit)],
    );
    assert_eq!(
        Plan::of(&tree, &[]).programs(),
        ["App: a.m > Kit(Vendor/Kit/k.m)", "sources in no target: Vendor/Kit/d.m"]
    );
    for args in [&["--target", "Demo"][..], &["Vendor/Kit"]] {
        assert!(Plan::of(&tree, args).programs().contains(&"Demo: Vendor/Kit/d.m".to_owned()));
    }
}

#[test]
fn nothing_is_claimed_dropped_where_a_library_lacks_a_file() {
    let text = project(&[
        Target { links: &["libKit.a"], ..app(&["a.m"]) },
        target("Kit", "library.static", &["K.m", "Caller.m"]),
    ]);
    let tree = tree("a.m", &[(PROJECT, &text), ("K.m", &category("Kit"))]);
    assert_eq!(tree.findings(&[]), [""; 0]);
    tree.write("Caller.m", "");
    assert!(tree.findings(&[])[0].contains("category-not-linked K.m"));
}

#[test]
fn a_setting_or_a_flag_overrides_the_language() {
    let source = "#ifdef __OBJC__\n@implementation Boot\n+ (void)load {}\n@end\n#endif\n";
    let classes = |target: Target<'_>| {
        let tree = tree("", &[(PROJECT, &project(&[target])), ("Boot.c", source)]);
        tree.json(&["model"])["classes"].as_array().unwrap().len()
    };
    assert_eq!(classes(app(&["Boot.c"])), 0);
    assert_eq!(
        classes(Target { settings: "GCC_INPUT_FILETYPE = sourcecode.c.objc;", ..app(&["Boot.c"]) }),
        1
    );
    assert_eq!(classes(app(&["Boot.c|settings = { COMPILER_FLAGS = \"-x objective-c\"; };"])), 1);
}

#[test]
fn a_source_in_no_target_may_be_for_another_platform() {
    let port = "@implementation NSValue (Port)\n- (CGPoint)CGPointValue { return self.pointValue; }\n- (void)dealloc {}\n@end";
    let findings =
        |sources| tree("main.m", &[(PROJECT, &project(&[app(sources)])), ("Port.m", port)]).findings(&[]);
    let rule = "category-replaces-system-method Port.m";
    assert_eq!(findings(&["main.m", "Port.m"]), [format!("error {rule}:2"), format!("error {rule}:3")]);
    assert_eq!(findings(&["main.m"]), [format!("note {rule}:2"), format!("note {rule}:3")]);
}
