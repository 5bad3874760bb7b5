//! Podfiles whose pods are not installed, and the lock files of those that are.

use super::pbxproj::{Target, app, project, target};
use super::{PROJECT, Plan, items, text, tree};
use crate::support::{Tree, as_people_save};

pub fn podspec(name: &str, body: &str) -> String {
    format!("Pod::Spec.new do |s|\n  s.name = '{name}'\n  s.source_files = '*.{{m,mm}}'\n  {body}\nend\n")
}

/// The libraries of a target, in link order.
pub fn links(plan: &Plan, target: &str) -> String {
    items(&plan.target(target)["links"]).map(|link| text(&link["name"])).collect::<Vec<_>>().join(" ")
}

/// What the first program's link lacks, each with its version if that is known.
pub fn unseen(tree: &Tree) -> Vec<String> {
    let order = tree.json(&["order"]);
    let show =
        |it: &serde_json::Value| format!("{} {}", text(&it["name"]), it["version"].as_str().unwrap_or(""));
    items(&order["programs"][0]["unseen"]).map(|it| show(it).trim().to_owned()).collect()
}

/// An app with a local pod for each name and podspec body.
fn app_with(podfile: &str, pods: &[(&str, &str)]) -> Tree {
    let tree = tree("a.m", &[(PROJECT, &project(&[app(&["a.m"])])), ("Podfile", podfile)]);
    for (name, body) in pods {
        tree.write(&format!("{name}/{name}.podspec"), podspec(name, body));
        tree.write(&format!("{name}/{name}.m"), "");
    }
    tree
}

#[test]
fn a_podfile_is_evaluated_with_its_methods_loops_and_helpers() {
    let podfile = "require_relative 'scripts/shared'\n\
        abstract_target 'All' do\n  local 'B'\n  target 'App' do\n    %w[C A].each { |name| local name }\n    \
        local 'D' if ENV['EXTRA']\n  end\nend\n";
    let tree = app_with(podfile, &[("A", ""), ("B", ""), ("C", ""), ("D", "")]);
    tree.write("scripts/shared.rb", "def local(name, at: \"./#{name}\")\n  pod name, :path => at\nend\n");
    for saved in as_people_save(podfile, Some("#")) {
        tree.write("Podfile", saved);
        let plan = Plan::of(&tree, &[]);
        assert_eq!(links(&plan, "App"), "A B C");
        assert_eq!(plan.problems(), [""; 0]);
    }
}

#[test]
fn subspecs_are_built_together_with_their_own_flags() {
    let kit = "s.default_subspec = 'Core'\n  %w[Core Maps Ads].each do |name|\n    s.subspec name do |ss|\n      \
        ss.source_files = \"#{name}/*.m\"\n      ss.compiler_flags = \"-D#{name}\"\n      \
        ss.dependency 'Kit/Core' unless name == 'Core'\n    end\n  end";
    let tree =
        app_with("target 'App' do\n  pod 'Kit', path: 'Kit', subspecs: ['Maps']\nend", &[("Kit", kit)]);
    ["Core/c.m", "Maps/m.m", "Ads/x.m"].iter().for_each(|file| tree.write(&format!("Kit/{file}"), ""));
    let plan = Plan::of(&tree, &["--target", "App"]);
    assert_eq!(plan.programs(), ["App: a.m > Kit(Kit/Core/c.m Kit/Maps/m.m)"]);
    assert!(plan.flags("Kit/Maps/m.m").ends_with("-DNS_BLOCK_ASSERTIONS=1 -DMaps"));
}

#[test]
fn configurations_limit_a_pod_but_not_its_dependencies() {
    let podfile = "target 'App' do
  pod 'A', path: 'A'
  pod 'B', path: 'B', :configurations => ['Debug']
  \
        pod 'Inspector', :configuration => 'Debug'
end";
    let tree = app_with(podfile, &[("A", "s.dependency 'B'"), ("B", "s.dependency 'Far'")]);
    assert_eq!(links(&Plan::of(&tree, &[]), "App"), "A");
    assert_eq!(unseen(&tree), ["Far"]);
    assert_eq!(links(&Plan::of(&tree, &["--configuration", "Debug"]), "App"), "A B");
}

#[test]
fn use_frameworks_makes_images_of_all_but_static_frameworks() {
    let pods = [("A", "s.dependency 'B'"), ("B", ""), ("S", "s.static_framework = true")];
    let lines = "target 'App' do\n  %w[A B S].each { |it| pod it, path: it }\nend";
    for (line, kinds) in [
        ("use_frameworks!", ["dylib", "archive"]),
        ("use_frameworks! :linkage => :static", ["archive", "archive"]),
        ("", ["archive", "archive"]),
    ] {
        let plan = Plan::of(&app_with(&format!("{line}\n{lines}"), &pods), &[]);
        assert_eq!([&plan.target("A")["kind"], &plan.target("S")["kind"]], kinds, "{line}");
        assert_eq!(links(&plan, "A"), if kinds[0] == "dylib" { "B" } else { "" });
    }
}

#[test]
fn nested_targets_inherit_as_they_say() {
    let podfile = "target 'App' do\n  pod 'A', path: 'A'\n  target 'Widget' do\n    pod 'B', path: 'B'\n  end\n  \
        target 'Share' do\n    inherit! :search_paths\n    pod 'B', path: 'B'\n  end\n  target 'Tests'\nend";
    let tree = app_with(podfile, &[("A", ""), ("B", "")]);
    let tests =
        Target { settings: "TEST_HOST = \"App.app/App\";", ..target("Tests", "bundle.unit-test", &["t.m"]) };
    let extensions =
        [target("Widget", "app-extension", &["w.m"]), target("Share", "app-extension", &["s.m"])];
    tree.write(PROJECT, project(&[app(&["a.m"]), extensions[0], extensions[1], tests]));
    ["t.m", "w.m", "s.m"].iter().for_each(|file| tree.write(file, ""));
    let plan = Plan::of(&tree, &[]);
    assert_eq!(["App", "Widget", "Share", "Tests"].map(|it| links(&plan, it)), ["A", "A B", "B", ""]);
}

#[test]
fn post_install_adds_macros() {
    let podfile = "target 'App' do\n  pod 'A', path: 'A'\n  pod 'B', path: 'B'\nend\npost_install do |installer|\n  \
        installer.pods_project.targets.each do |target|\n    next unless target.name == 'A'\n    \
        target.build_configurations.each do |config|\n      \
        config.build_settings['GCC_PREPROCESSOR_DEFINITIONS'] ||= ['$(inherited)']\n      \
        config.build_settings['GCC_PREPROCESSOR_DEFINITIONS'] << 'CAMERA=1'\n    end\n  end\nend";
    let plan = Plan::of(&app_with(podfile, &[("A", ""), ("B", "")]), &[]);
    assert_eq!(["A/A.m", "B/B.m"].map(|file| plan.flags(file).contains("-DCAMERA=1")), [true, false]);
}

const LOCK: &str = "PODS:\n  - A (1.0)\n  - \"Ads/Core+UI (2.10)\":\n    - Net (~> 3)\n  - Net (3.1)\n\n\
    DEPENDENCIES:\n  - A (from `A`)\n  - \"Ads/Core+UI\"\n\nEXTERNAL SOURCES:\n  A:\n    :path: A\n\nCOCOAPODS: 1.16.2\n";

#[test]
fn the_lock_file_names_downloaded_pods_with_their_versions() {
    let tree = app_with("target 'App' do\n  pod 'Ads/Core+UI'\nend", &[]);
    assert_eq!(unseen(&tree), ["Ads"]);
    for saved in as_people_save(LOCK, Some("#")) {
        tree.write("Podfile.lock", saved);
        assert_eq!(unseen(&tree), ["Ads 2.10", "Net 3.1"]);
    }
}

#[test]
fn what_cannot_be_evaluated_is_a_problem_unless_the_lock_file_fills_in() {
    for code in
        ["use_company_pods!", "pod 'A', path: 'A' if `whoami` == 'ci'", "pod 'A', path: Repo.find('A')"]
    {
        let tree = app_with(&format!("target 'App' do\n  {code}\nend"), &[("A", "")]);
        let problem = "Podfile: has code that only Ruby can evaluate, so pods may be missing";
        assert!(Plan::of(&tree, &[]).problems().iter().any(|it| it == problem), "{code}");
        tree.write("Podfile.lock", LOCK);
        let plan = Plan::of(&tree, &[]);
        assert_eq!(links(&plan, "App"), "A", "{code}");
        assert!(!plan.problems().iter().any(|it| it == problem), "{code}");
    }
}

#[test]
fn a_script_has_no_effect() {
    let podfile =
        "system('touch made')\n`touch made`\nFile.write('made', '')\nFileUtils.rm('a.m')\ntarget 'App'";
    let tree = app_with(podfile, &[]);
    assert_eq!(Plan::of(&tree, &[]).programs(), ["App: a.m"]);
    assert!(!tree.root().join("made").exists());
}

#[test]
fn installed_pods_that_differ_from_the_lock_file_are_a_problem() {
    let tree = app_with("target 'App'", &[]);
    tree.write("Pods/Pods.xcodeproj/project.pbxproj", project(&[]));
    tree.write("Podfile.lock", LOCK);
    tree.write("Pods/Manifest.lock", LOCK.replace('\n', "\r\n"));
    assert_eq!(Plan::of(&tree, &[]).problems(), [""; 0]);
    tree.write("Pods/Manifest.lock", "PODS:\n  - A (1.0)\n  - Net (3.0)\n  - Old (1)\n");
    let differences = "Ads is missing, Net is 3.0 instead of 3.1, Old is no longer wanted";
    let problem = format!("Podfile.lock: differs from the installed pods: {differences}; run `pod install`");
    assert_eq!(Plan::of(&tree, &[]).problems(), [problem]);
    assert_eq!(unseen(&tree), ["Ads 2.10"]);
    tree.write("Podfile.lock", "PODS: [");
    assert!(Plan::of(&tree, &[]).problems()[0].starts_with("Podfile.lock: is not a valid lock file"));
}
