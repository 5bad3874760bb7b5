//! What a Mac's disk does: links above the project, as `/tmp` and `/var` are, names in any letter case and Unicode
//! form, Finder's files, and a low limit of open files.

use std::os::unix::fs::symlink;
use std::process::Command;

use serde_json::json;

use super::pbxproj::{Project, Target, app, project};
use super::{PROJECT, Plan, category, tree};
use crate::rewrite::{require_rewriter, rewrite};
use crate::support::{LOADLINT, Run, Tree, loadlint};

const COMPOSED: &str = "Caf\u{e9}";
const APART: &str = "Cafe\u{301}";

fn risky(class: &str) -> String {
    format!("@implementation {class}\n+ (void)load {{ [NSUserDefaults standardUserDefaults]; }}\n@end\n")
}

/// A folder that leads to `tree`, and the path of the tree through it.
fn link_to(tree: &Tree) -> (Tree, String) {
    let outside = Tree::new(&[]);
    let link = outside.root().join("tmp");
    symlink(tree.root(), &link).unwrap();
    (outside, link.to_str().unwrap().to_owned())
}

#[test]
fn paths_through_a_link_give_the_same_output() {
    let files = [
        (PROJECT, &*project(&[app(&["Own/a.m", "Own/b.m", "Old/c.m"])])),
        ("Own/a.m", &(risky("A") + &category("A"))),
        ("Own/b.m", &category("B")),
        ("Old/c.m", &risky("C")),
        ("loadlint.toml", "exclude = ['Old']"),
    ];
    let tree = tree("", &files);
    let (_outside, link) = link_to(&tree);
    // `@` stands for the project's folder.
    let commands: [&[&str]; 6] = [
        &["@"],
        &["@", "--format", "sarif"],
        &[".", "--config", "@/loadlint.toml"],
        &["--focus", "@/Own/a.m", "@/Old/c.m", "@/Own/deleted.m"],
        &["@/App.xcodeproj", "--write-baseline", "@/baseline.json"],
        &["rename", "-[NSDate(A) sk_year]", "ab_year", "@"],
    ];
    for command in commands {
        let output = |folder: &str| {
            tree.write("baseline.json", "");
            let run = Run::of(loadlint(tree.root()).args(command.iter().map(|it| it.replace('@', folder))));
            assert!(run.status < 2, "{command:?}: {}", run.stderr);
            (run.status, run.stdout, run.stderr, tree.read("baseline.json"))
        };
        assert_eq!(output(&link), output("."), "{command:?}");
    }
    tree.run(&["lock", &link]).expect_status(0);
    tree.run(&["lock", "--check"]).expect_status(0);
}

#[test]
fn settings_apply_to_a_folder_that_is_named_by_a_link() {
    let files =
        [("iOS/loadlint.toml", "exclude = ['c.m']"), ("iOS/a.m", &risky("A")), ("iOS/c.m", &risky("C"))];
    let tree = tree("", &files);
    symlink("iOS", tree.root().join("current")).unwrap();
    assert_eq!(tree.findings(&["current"]), ["warning io-before-main iOS/a.m:2"]);
}

#[test]
fn a_compilation_database_may_name_its_files_through_a_link() {
    let tree = tree("Prefix.pch", &[("a.m", &format!("#if ON\n{}#endif\n", risky("A")))]);
    let (_outside, link) = link_to(&tree);
    let command = format!("clang -DON -include {link}/Prefix.pch -c a.m");
    let database = json!([{"directory": link, "file": "a.m", "command": command}]);
    tree.write("compile_commands.json", database.to_string());
    let plan = Plan::of(&tree, &[]);
    assert_eq!(plan.programs(), [".: a.m"]);
    assert_eq!(plan.flags("a.m"), "-DON -include Prefix.pch");
}

#[test]
fn rewriter_output_may_name_its_source_through_a_link() {
    let Some(clang) = require_rewriter() else { return };
    let source = "void *fopen(const char *, const char *);\n@interface A\n@end\n\
                  @implementation A\n+ (void)load {\n    fopen(\"a\", \"r\");\n}\n@end\n";
    let tree = tree("", &[("A.m", source)]);
    let (_outside, link) = link_to(&tree);
    rewrite(&clang, &tree, &format!("{link}/A.m"), &[]);
    for path in [".", "A.cpp"] {
        assert_eq!(tree.findings(&[path]), ["warning io-before-main A.m:6"], "{path}");
    }
}

#[test]
fn a_synchronized_folder_may_be_spelled_in_another_way() {
    for (on_disk, written) in [(COMPOSED, APART), (APART, COMPOSED)] {
        let mut builder = Project::default();
        let set = builder.object(&format!(
            "isa = PBXFileSystemSynchronizedBuildFileExceptionSet; target = App; \
             membershipExceptions = (\"{written}Old.m\"); \
             additionalCompilerFlagsByRelativePath = {{\"{written}.m\" = \"-DON\";}};"
        ));
        let folder = builder
            .object(&format!("isa = PBXFileSystemSynchronizedRootGroup; path = src; exceptions = ({set});"));
        let fields = format!("fileSystemSynchronizedGroups = ({folder});");
        let text = builder.finish(&[Target { fields: &fields, ..app(&[]) }]);
        let plan = Plan::of(&tree(&format!("Src/{on_disk}.m Src/{on_disk}Old.m"), &[(PROJECT, &text)]), &[]);
        assert_eq!(plan.programs()[0], format!("App: Src/{on_disk}.m"));
        assert_eq!(plan.flags(&format!("Src/{on_disk}.m")), "-DON");
    }
}

#[test]
fn an_include_folder_has_its_headers_in_any_letter_case() {
    let tree = Tree::new(&[
        ("App/A.m", &format!("#import <kit/config.h>\n#if IS_ON\n{}#endif\n", risky("A"))),
        ("App/kit/config.h", "#define IS_ON 0"),
        ("Include/Kit/Config.h", "#define IS_ON 1"),
    ]);
    assert_eq!(tree.findings(&[]), [""; 0]);
    assert_eq!(tree.findings(&["-I", "Include"]), ["warning io-before-main App/A.m:4"]);
}

#[test]
fn a_header_is_one_file_through_any_link() {
    let tree = Tree::new(&[
        ("Kit/Once.h", &risky("Once")),
        ("App/A.m", "#import \"../Kit/Once.h\"\n#import <Direct/Once.h>\n#import <Chained/Once.h>\n"),
        ("Include/Direct/.keep", ""),
        ("Include/Chained/.keep", ""),
    ]);
    symlink("../../Kit/Once.h", tree.root().join("Include/Direct/Once.h")).unwrap();
    symlink("../Direct/Once.h", tree.root().join("Include/Chained/Once.h")).unwrap();
    for prefix in ["Include/Direct/Once.h", "Include/Chained/Once.h"] {
        let project =
            project(&[Target { settings: &format!("GCC_PREFIX_HEADER = {prefix};"), ..app(&["App/A.m"]) }]);
        tree.write(PROJECT, project);
        assert_eq!(tree.findings(&["-I", "Include"]), ["warning io-before-main Kit/Once.h:2"], "{prefix}");
    }
}

#[test]
fn a_package_may_spell_its_folders_in_another_way() {
    let manifest =
        |rest: &str| format!("// swift-tools-version:5.9\nlet package = Package(name: \"P\", {rest})");
    let tool = manifest(
        r#"dependencies: [.package(path: "../kit")], targets: [.executableTarget(name: "Tool", dependencies: ["Kit"])]"#,
    );
    let kit = manifest(&format!(
        r#"products: [.library(name: "Kit", targets: ["Core"])],
           targets: [.target(name: "Core", path: "core", exclude: ["{COMPOSED}.m"])]"#
    ));
    let sources = format!("Tool/Sources/Tool/main.m Kit/Core/k.m Kit/Core/{APART}.m");
    let plan =
        Plan::of(&tree(&sources, &[("Tool/Package.swift", &tool), ("Kit/Package.swift", &kit)]), &["Tool"]);
    assert_eq!(plan.programs(), ["Tool: Tool/Sources/Tool/main.m > Kit(> Core(Kit/Core/k.m))"]);
}

#[test]
fn images_and_link_maps_may_spell_files_in_another_way() {
    let settings =
        format!("[[image]]\nname = 'App'\nkind = 'executable'\nsources = ['src/{COMPOSED}.m', 'lib/*.m']");
    let map = format!("# Path: /b/App\n# Object files:\n[ 1] /b/tax.o\n[ 2] /b/{COMPOSED}.o\n");
    let tree = tree(&format!("Src/{APART}.m Lib/Tax.m"), &[("loadlint.toml", &settings), ("App.map", &map)]);
    let plan = Plan::of(&tree, &["--link-map", "App.map"]);
    assert_eq!(plan.programs(), [format!("App: Src/{APART}.m Lib/Tax.m")]);
    assert_eq!(plan.problems(), [""; 0]);
}

#[test]
fn a_baseline_holds_however_a_checkout_writes_accents() {
    let swift = "extension NSDate {\n@objc func sk_year() -> Int { 1 }\n}\n";
    let [mac, linux] =
        [APART, COMPOSED].map(|name| tree("", &[(&format!("{name}.swift"), swift), ("a.m", &category("A"))]));
    mac.run(&["--write-baseline", "baseline.json"]).expect_status(0);
    linux.write("baseline.json", mac.read("baseline.json"));
    linux.run(&[]).expect_status(1);
    linux.run(&["--baseline", "baseline.json"]).expect_status(0);
}

#[test]
fn finder_data_is_no_podspec() {
    let podspec =
        |name| format!("Pod::Spec.new do |s|\n s.name = '{name}'\n s.source_files = '{name}/*.m'\nend");
    let podfile = "target 'App' do\n podspec\n \
                   Dir['Kits/*.podspec'].each { |it| pod File.basename(it, '.podspec'), path: 'Kits' }\nend";
    let own = "Pod::Spec.new do |s|\n s.name = 'Own'\nend";
    let files = [
        (PROJECT, &*project(&[Target { links: &["libPods-App.a"], ..app(&["a.m"]) }])),
        ("Podfile", podfile),
        ("Own.podspec", own),
        ("Kits/Ads.podspec", &podspec("Ads")),
    ];
    let tree = tree("a.m Kits/Ads/b.m", &files);
    let clean = Plan::of(&tree, &[]).0;
    for twin in ["._Own.podspec", "Kits/._Ads.podspec", "Kits/Ads/._b.m", "Kits/.DS_Store"] {
        tree.write(twin, b"\0\x05\x16\x07\0\x02\0\0Mac OS X        ");
    }
    assert_eq!(Plan::of(&tree, &[]).0, clean);
}

#[test]
fn finder_data_does_not_make_a_submodule_checked_out() {
    let tree = tree("a.m", &[("Vendor/Kit/k.m", &risky("K"))]);
    tree.run(&["--write-baseline", "baseline.json"]).expect_status(0);
    std::fs::remove_file(tree.root().join("Vendor/Kit/k.m")).unwrap();
    tree.write("Vendor/Kit/.DS_Store", "");
    tree.run(&["--write-baseline", "baseline.json"]).expect_status(0);
    assert!(tree.read("baseline.json").contains("Vendor/Kit/k.m"));
}

#[test]
fn more_files_are_read_and_changed_than_may_be_open() {
    let tree = tree("", &[("Date.m", &category("A"))]);
    for index in 0..200 {
        tree.write(
            &format!("Part{index}/Use.m"),
            format!("int use{index}(NSDate *date) {{ return [date sk_year]; }}\n"),
        );
    }
    let mut command = Command::new("sh");
    command.current_dir(tree.root()).args(["-c", "ulimit -n 64 && exec \"$@\"", "sh", LOADLINT, "-j", "32"]);
    let run =
        Run::of(command.args(["rename", "-[NSDate(A) sk_year]", "ab_year", "--write"])).expect_status(0);
    assert!((0..200).all(|index| tree.read(&format!("Part{index}/Use.m")).contains("ab_year")), "{run:?}");
}
