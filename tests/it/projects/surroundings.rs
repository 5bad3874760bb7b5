//! What lies around an app, and where loadlint is run from, changes nothing about the app.

use super::pbxproj::{app, project};
use super::{PROJECT, Plan, tree};
use crate::support::{Run, Tree, json_in, loadlint, run_in};

const RISKY: &str = "@implementation Probe\n+ (void)load { [NSUserDefaults standardUserDefaults]; }\n@end\n";

#[test]
fn what_is_left_over_in_installed_folders_forms_nothing() {
    let leftovers = [
        "node_modules/kit/Stubs/Bar.m",
        "node_modules/bare/ios/Bar.m",
        "node_modules/kit/libSpare.a",
        "ios/Pods/Old/Bar.m",
        "ios/.symlinks/plugins/camera/macos/Bar.m",
        ".pub-cache/hosted/pub.dev/maps-1.0.0/example/main.m",
    ];
    let files = [
        ("ios/App.xcodeproj/project.pbxproj", &*project(&[app(&["main.m"])])),
        ("node_modules/kit/Kit.podspec", "Pod::Spec.new do |s|\n s.source_files = 'ios/*.m'\nend"),
        ("node_modules/kit/example/Demo.xcodeproj/project.pbxproj", "{ broken"),
    ];
    let tree = tree(&format!("ios/main.m node_modules/kit/ios/Kit.m {}", leftovers.join(" ")), &files);
    for args in [&[][..], &["ios", "node_modules"], &["--focus", "ios/main.m", "ios/Pods/Old/Bar.m"]] {
        let plan = Plan::of(&tree, args);
        assert_eq!(plan.programs(), ["App: ios/main.m"], "{args:?}");
        assert_eq!(plan.problems(), [""; 0]);
    }
    assert_eq!(Plan::of(&tree, &["node_modules/bare"]).programs(), ["bare: node_modules/bare/ios/Bar.m"]);
}

#[test]
fn a_pub_cache_outside_the_checkout_holds_dependencies() {
    let plugin = "../cache/hosted/pub.dev/tap-1.0.0/ios/Tap.m";
    let files = [("app/App.xcodeproj/project.pbxproj", &*project(&[app(&[plugin])])), (&plugin[3..], RISKY)];
    let plan = Plan::from_folder(&Tree::new(&files), "app", &[]);
    assert_eq!(plan.file(plugin)["owner"], "tap");
}

#[test]
fn another_worktree_is_left_out_but_a_submodule_is_not() {
    let text = project(&[app(&["a.m"])]);
    let files = [
        (PROJECT, text.as_str()),
        (".worktrees/topic/App.xcodeproj/project.pbxproj", &text),
        (".worktrees/topic/.git", "gitdir: /elsewhere/.git/worktrees/topic\n"),
        ("Kit/.git", "gitdir: ../.git/worktrees/topic/modules/Kit\n"),
    ];
    let tree = tree("a.m Kit/k.m .worktrees/topic/a.m", &files);
    assert_eq!(Plan::of(&tree, &[]).programs(), ["App: a.m", "sources in no target: Kit/k.m"]);
    assert_eq!(Plan::of(&tree, &[".worktrees/topic"]).programs(), ["App: .worktrees/topic/a.m"]);
    assert_eq!(Plan::from_folder(&tree, ".worktrees/topic", &[]).programs(), ["App: a.m"]);
}

#[test]
fn results_are_the_same_from_every_working_folder() {
    for marker in [".git/HEAD", "loadlint.toml", "README.md"] {
        let text = project(&[app(&["Own/a.m", "Pods/Kit/k.m"])]);
        let kit = RISKY.replace("Probe", "Kit");
        let files = [(marker, ""), (PROJECT, &text), ("Own/a.m", RISKY), ("Pods/Kit/k.m", &kit)];
        let tree = Tree::new(&[]);
        files.iter().for_each(|(path, text)| tree.write(&format!("vendor/app/{path}"), text));
        let app = tree.root().join("vendor/app");
        let results = |folder: &str, path: &str| {
            let document = json_in(&tree.root().join(folder), &[app.join(path).to_str().unwrap()]);
            let findings = document["findings"].as_array().unwrap().iter();
            findings.map(|it| format!("{} {}", it["severity"], it["programs"])).collect::<Vec<_>>()
        };
        for folder in ["", "vendor/app", "vendor/app/Own", "vendor/app/Pods/Kit"] {
            assert_eq!(results(folder, "Own"), [r#""warning" ["App"]"#], "{marker} from {folder}");
            assert_eq!(results(folder, "Pods/Kit"), [r#""note" ["App"]"#], "{marker} from {folder}");
        }
    }
}

#[test]
fn a_project_elsewhere_in_the_repository_does_not_hide_pods() {
    let files = [(".git/HEAD", ""), ("other/App.xcodeproj/project.pbxproj", &*project(&[app(&["main.m"])]))];
    let tree = tree("other/main.m", &files);
    tree.write("plain/Pods/Probe/Probe.m", RISKY);
    let found = json_in(&tree.root().join("plain"), &["check"]);
    assert_eq!(found["findings"][0]["file"], "Pods/Probe/Probe.m");
}

#[test]
fn an_app_in_ios_is_found_from_the_packages_beside_it() {
    let text = project(&[app(&["../modules/tap/Tap.m"])]);
    let files =
        [("ios/App.xcodeproj/project.pbxproj", &*text), ("package.json", "{}"), ("modules/tap/Tap.m", "")];
    assert_eq!(Plan::from_folder(&Tree::new(&files), "modules/tap", &[]).programs(), ["App: Tap.m"]);
}

#[test]
fn a_project_that_lies_loose_in_the_home_folder_is_no_root() {
    let home = Tree::new(&[(PROJECT, &project(&[app(&["notes/a.m"])])), ("notes/a.m", "")]);
    let mut command = loadlint(&home.root().join("notes"));
    let run = Run::of(command.env("HOME", home.root()).args(["plan", "--format", "json"]));
    assert_eq!(Plan(serde_json::from_str(&run.stdout).unwrap()).programs(), ["notes: a.m"]);
}

#[test]
fn the_lock_of_a_project_is_found_from_every_working_folder() {
    let text = project(&[app(&["Own/a.m"])]);
    let files =
        [("app/App.xcodeproj/project.pbxproj", &*text), ("app/Own/a.m", ""), ("app/loadlint.lock", "broken")];
    let tree = Tree::new(&files);
    for (folder, path) in [("", "app"), ("app", "."), ("app/Own", ".")] {
        run_in(&tree.root().join(folder), &[path]).expect_error(&["loadlint.lock"]);
    }
}
