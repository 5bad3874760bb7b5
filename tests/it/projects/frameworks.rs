//! React Native, Expo, Flutter and Capacitor apps without `pod install`.

use super::pbxproj::{app, project, target};
use super::podfile::{links, podspec, unseen};
use super::{Plan, tree};
use crate::support::{Run, Tree, loadlint};

const REACT_NATIVE: &str =
    "config = use_native_modules!\n  use_react_native!(:path => config[:reactNativePath])";

/// An app in `ios`. `target` is the body of its target in the Podfile.
fn npm_app(package: &str, target: &str) -> Tree {
    let files = [
        ("ios/App.xcodeproj/project.pbxproj", &*project(&[app(&["a.m", "b.mm"])])),
        ("ios/Podfile", &format!("target 'App' do\n  {target}\nend\n")),
        ("package.json", package),
    ];
    tree("ios/a.m ios/b.mm", &files)
}

/// Writes a podspec and one source into a folder.
fn add_pod(tree: &Tree, folder: &str, name: &str, body: &str) {
    tree.write(&format!("{folder}/{name}.podspec"), podspec(name, body));
    tree.write(&format!("{folder}/{name}.mm"), "");
}

fn add_react_native(tree: &Tree, version: &str) {
    let folder = "node_modules/react-native";
    tree.write(&format!("{folder}/package.json"), format!(r#"{{"version": "{version}"}}"#));
    add_pod(tree, folder, "React-Core", "s.source_files = podspec_sources('*.mm', '*.h')");
    add_pod(tree, &format!("{folder}/React"), "React-RCTFabric", "");
    add_pod(tree, &format!("{folder}/Push"), "React-RCTPushNotification", "");
    add_pod(tree, &format!("{folder}/sdks/hermes-engine"), "hermes-engine", "");
}

#[test]
fn react_native_links_its_own_pods_and_sets_its_macros_by_release() {
    for (version, line, pods, has_new_architecture, lacks_legacy) in [
        ("0.72.17", "", "Blur React-Core", false, false),
        ("0.72.17", "ENV['RCT_NEW_ARCH_ENABLED'] = '1'", "Blur React-Core React-RCTFabric", true, false),
        ("0.76.9", "", "Blur React-Core React-RCTFabric", true, false),
        ("0.81.5", "ENV['RCT_NEW_ARCH_ENABLED'] = '0'", "Blur React-Core React-RCTFabric", false, false),
        ("0.87.1", "ENV['RCT_NEW_ARCH_ENABLED'] = '0'", "Blur React-Core React-RCTFabric", true, true),
    ] {
        let tree = npm_app(r#"{"dependencies": {"blur": "1"}}"#, &format!("{line}\n  {REACT_NATIVE}"));
        add_react_native(&tree, version);
        add_pod(
            &tree,
            "node_modules/blur",
            "Blur",
            "install_modules_dependencies(s) if defined?(install_modules_dependencies)",
        );
        let plan = Plan::of(&tree, &[]);
        assert_eq!((links(&plan, "App").as_str(), plan.programs().len()), (pods, 1), "{version}");
        for file in ["node_modules/blur/Blur.mm", "node_modules/react-native/React-Core.mm", "ios/b.mm"] {
            assert_eq!(
                plan.flags(file).contains("-DRCT_NEW_ARCH_ENABLED=1"),
                has_new_architecture,
                "{version} {file}"
            );
            assert_eq!(
                plan.flags(file).contains("-DRCT_REMOVE_LEGACY_ARCH=1"),
                lacks_legacy,
                "{version} {file}"
            );
        }
        assert!(!plan.flags("ios/a.m").contains("NEW_ARCH"));
        assert_eq!(unseen(&tree), ["hermes-engine"]);
    }
}

#[test]
fn a_podspec_by_itself_is_read_for_the_new_architecture() {
    let tree = tree("", &[]);
    add_pod(&tree, ".", "Blur", "install_modules_dependencies(s)");
    assert!(Plan::of(&tree, &[]).flags("Blur.mm").contains("-DRCT_NEW_ARCH_ENABLED=1"));
}

#[test]
fn autolinking_obeys_the_configuration_files() {
    let package = r#"{"dependencies": {"off": "1", "shy": "1", "two": "1", "mac": "1"}, "devDependencies": {"dev": "1"}}"#;
    let tree = npm_app(package, "use_native_modules!");
    for (folder, pod) in
        [("off", "Off"), ("shy", "Shy"), ("dev", "Dev"), ("two", "A"), ("two", "two"), ("x", "X")]
    {
        add_pod(&tree, &format!("node_modules/{folder}"), pod, "");
    }
    add_pod(&tree, "node_modules/mac", "Mac", "s.platform = :osx");
    add_pod(&tree, "libs/own", "Own", "");
    tree.write(
        "node_modules/shy/react-native.config.js",
        "module.exports = {dependency: {platforms: {ios: null}}}",
    );
    let config = "module.exports = { dependencies: { off: { platforms: { ios: null } },\n\
        'dev': { platforms: { ios: { configurations: ['Debug'] } } }, own: { root: path.join(__dirname, 'libs/own') } } };";
    tree.write("react-native.config.js", config);
    assert_eq!(links(&Plan::of(&tree, &[]), "App"), "Own two");
    assert_eq!(links(&Plan::of(&tree, &["--configuration", "Debug"]), "App"), "Dev Own two");
}

#[test]
fn a_podspec_can_ask_node_for_react_natives_version() {
    let tree = npm_app(r#"{"dependencies": {"kit": "1"}}"#, REACT_NATIVE);
    add_react_native(&tree, "0.76.9");
    let body = "folder = File.dirname(`node --print \"require.resolve('react-native/package.json')\"`)\n  \
        minor = `node --print \"require('#{folder}/package.json').version\"`.split('.')[1].to_i\n  \
        s.compiler_flags = \"-DMINOR=#{minor}\" if `node -p \"require.resolve('absent/package.json')\"`.empty?";
    add_pod(&tree, "node_modules/kit", "Kit", body);
    assert!(Plan::of(&tree, &[]).flags("node_modules/kit/Kit.mm").contains("-DMINOR=76"));
}

#[test]
fn packages_that_are_not_installed_are_unseen_with_their_locked_versions() {
    for (name, lock) in [
        ("package-lock.json", r#"{"packages": {"node_modules/@acme/ads": {"version": "5.2.0"}}}"#),
        (
            "yarn.lock",
            "\"@acme/ads@^4\":\n  version \"4.0.0\"\n\n\"@acme/ads@^5\", \"@acme/ads@^5.1\":\n  version \"5.2.0\"\n",
        ),
        ("yarn.lock", "\"@acme/ads@npm:^5\":\n  version: 5.2.0\n"),
        (
            "pnpm-lock.yaml",
            "importers:\n  .:\n    dependencies:\n      '@acme/ads':\n        version: 5.2.0(react@19)\n",
        ),
    ] {
        let tree =
            npm_app(r#"{"dependencies": {"@acme/ads": "^5", "lodash": "4.1.0"}}"#, "use_native_modules!");
        tree.write(name, lock);
        assert_eq!(unseen(&tree), ["@acme/ads 5.2.0", "lodash 4.1.0"], "{name}");
        // The pods' lock file tells which packages are native.
        let pods = "PODS:\n  - Ads (1)\nDEPENDENCIES:\n  - Ads\nEXTERNAL SOURCES:\n  Ads:\n    :path: ../node_modules/@acme/ads\n";
        tree.write("ios/Podfile.lock", pods);
        assert_eq!(unseen(&tree), ["@acme/ads 5.2.0"], "{name}");
    }
}

#[test]
fn expo_finds_modules_by_dependencies_or_in_older_releases_by_listing() {
    let package = r#"{"dependencies": {"expo": "1", "menu": "1", "web": "1", "skip": "1"}, "expo": {"autolinking": {"exclude": ["skip"]}}}"#;
    for (sdk, pods) in [("57.0.0", "Deep Own Scan"), ("52.0.0", "Deep Own Scan Stray")] {
        let tree = npm_app(package, "use_expo_modules!");
        tree.write(
            "node_modules/expo/package.json",
            format!(r#"{{"version": "{sdk}", "dependencies": {{"deep": "1"}}}}"#),
        );
        for (folder, pod, config) in [
            ("node_modules/deep", "Deep", r#"["apple"], "apple": {"podspecPath": ["ios/Deep.podspec"]}"#),
            ("node_modules/menu", "Menu", r#"["ios"], "ios": {"debugOnly": true}"#),
            ("node_modules/web", "Web", r#"["android"]"#),
            ("node_modules/skip", "Skip", r#"["apple"]"#),
            ("node_modules/stray", "Stray", r#"["apple"]"#),
            ("modules/own", "Own", r#"["apple"]"#),
        ] {
            add_pod(&tree, &format!("{folder}/ios"), pod, "");
            tree.write(&format!("{folder}/expo-module.config.json"), format!(r#"{{"platforms": {config}}}"#));
        }
        tree.write("node_modules/deep/ios/Scan.podspec", podspec("Scan", "s.source_files = []"));
        let companion = r#"{"products": [{"podName": "Scan", "autolinkWhen": {"podfileProperty": "scan", "disabledValue": "false"}}]}"#;
        tree.write("node_modules/deep/spm.config.json", companion);
        assert_eq!(links(&Plan::of(&tree, &[]), "App"), pods);
        tree.write(
            "ios/Podfile.properties.json",
            r#"{"scan": "false", "apple.extraPods": "[{\"name\": \"Ads\"}]"}"#,
        );
        assert_eq!(links(&Plan::of(&tree, &[]), "App"), pods.replace(" Scan", ""));
        assert_eq!(unseen(&tree), ["Ads"]);
    }
}

fn flutter_app() -> Tree {
    let runner = project(&[target("Runner", "application", &["a.m"])]);
    let podfile =
        "target 'Runner' do\n  use_frameworks!\n  flutter_install_all_ios_pods File.dirname(__FILE__)\nend";
    let files = [("ios/Runner.xcodeproj/project.pbxproj", &*runner), ("ios/Podfile", podfile)];
    tree("ios/a.m pubspec.yaml", &files)
}

#[test]
fn flutter_links_the_plugins_of_its_list() {
    let (tree, cache) = (flutter_app(), Tree::new(&[]));
    add_pod(&cache, "tap-1.2.0/darwin", "tap", "s.dependency 'Flutter'");
    add_pod(&tree, "ios/.symlinks/plugins/push/ios", "push", "");
    let list = serde_json::json!({"plugins": {"ios": [
        {"name": "tap", "path": cache.root().join("tap-1.2.0"), "shared_darwin_source": true},
        {"name": "push", "path": "/elsewhere/push-2.0.0/"},
        {"name": "gone", "path": "/elsewhere/gone-3.0.0/"},
        {"name": "dart_only", "path": "/elsewhere/dart_only-1.0.0/", "native_build": false},
    ]}});
    tree.write(".flutter-plugins-dependencies", list.to_string());
    let plan = Plan::of(&tree, &[]);
    assert_eq!((links(&plan, "Runner").as_str(), plan.programs().len()), ("push tap", 1));
    assert_eq!(plan.file("ios/.symlinks/plugins/push/ios/push.mm")["is_vendored"], true);
    assert_eq!(unseen(&tree), ["gone 3.0.0"]);
}

#[test]
fn flutter_plugins_are_found_in_the_pub_cache_without_the_list_or_a_podfile() {
    let (tree, cache) = (flutter_app(), Tree::new(&[]));
    assert_eq!(unseen(&tree), ["Flutter's plugins"]);
    add_pod(&cache, "hosted/pub.dev/tap-1.2.0/ios", "tap", "");
    tree.write("pubspec.lock", "packages:\n  tap:\n    source: hosted\n    version: \"1.2.0\"\n");
    std::fs::remove_file(tree.root().join("ios/Podfile")).unwrap();
    let run =
        Run::of(loadlint(tree.root()).env("PUB_CACHE", cache.root()).args(["plan", "--format", "json"]));
    assert_eq!(links(&Plan(serde_json::from_str(&run.stdout).unwrap()), "Runner"), "tap");
}

#[test]
fn capacitors_cordova_plugins_are_read_where_they_have_not_been_copied() {
    let lines = "use_frameworks!\n  pod 'Capacitor', :path => '../node_modules/@capacitor/ios'\n  \
        pod 'CordovaPlugins', :path => '../capacitor-cordova-ios-plugins'";
    let tree = npm_app(r#"{"dependencies": {"badge": "1"}}"#, lines);
    add_pod(&tree, "node_modules/@capacitor/ios", "Capacitor", "");
    let plugin = r#"<plugin id="badge"><platform name="ios"><source-file src="b.m"/></platform></plugin>"#;
    for (name, contents) in [("plugin.xml", plugin), ("package.json", "{}"), ("b.m", "")] {
        tree.write(&format!("node_modules/badge/{name}"), contents);
    }
    let pods = "Capacitor(node_modules/@capacitor/ios/Capacitor.mm) > CordovaPlugins(> badge(node_modules/badge/b.m))";
    assert_eq!(Plan::of(&tree, &[]).programs(), [format!("App: ios/a.m ios/b.mm > {pods}")]);
}
