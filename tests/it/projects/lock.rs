//! `loadlint lock`, and the lock in place of dependencies that are not installed.

mod annotations;
mod updates;

use std::fs;

use serde_json::Value;

use super::pbxproj::{Target, app, project, target};
use crate::support::{Tree, as_people_save, testdata};

const LOCK: &str = "loadlint.lock";

const APP: &str = r#"
@implementation NSString (App)
- (id)toURL { return @"app"; }
@end
@implementation Banner (App)
- (void)show { NSLog(@"app"); }
@end
@interface Cache : NSObject
@end
@implementation Cache
+ (void)load {}
@end
"#;

const ADS: &str = r#"
static void warm(void) { [NSUserDefaults standardUserDefaults]; mystery(); }
@interface Tracker : NSObject
@end
@implementation Tracker
+ (void)initialize { fopen("secret text", "r"); }
+ (void)start {}
@end
@interface Banner : NSObject
@end
@implementation Banner
+ (void)load { warm(); [Tracker start]; }
- (void)show {}
- (void)hide {}
@end
@implementation UIApplication (Ads)
+ (void)load {
    warm();
    method_exchangeImplementations(class_getInstanceMethod(self, @selector(setDelegate:)),
                                   class_getInstanceMethod(self, @selector(ads_setDelegate:)));
}
- (void)ads_setDelegate:(id)delegate { [self ads_setDelegate:delegate]; }
@end
@implementation NSString (Ads)
- (id)toURL { return [self slug]; }
- (id)slug { return @"ads"; }
- (id)same { return @"same"; }
- (id)idle { return @"ads"; }
@end
"#;

const KIT: &str = r#"
@implementation NSString (Kit)
- (id)slug { return @"kit"; }
- (id)same { return @"same"; }
- (id)idle { return @"kit"; }
@end
@interface Cache : NSObject
@end
@implementation Cache
@end
__attribute__((constructor)) static void boot(void) {}
"#;

/// An app as `pod install` leaves it, with the pods Ads and Kit, and one of headers only.
fn installed() -> Tree {
    let settings = "OTHER_LDFLAGS = \"-ObjC\";";
    let app = Target { links: &["libAds.a", "libKit.a"], settings, ..app(&["App/App.m"]) };
    let pods =
        [target("Ads", "library.static", &["Ads/Ads.m"]), target("Kit", "library.static", &["Kit/Kit.m"])];
    let tree = Tree::new(&[
        ("App.xcodeproj/project.pbxproj", &project(&[app])),
        ("App/App.m", APP),
        ("Podfile", "target 'App' do\n  pod 'Ads'\n  pod 'Headers'\n  pod 'Kit'\nend\n"),
        ("Pods/Pods.xcodeproj/project.pbxproj", &project(&pods)),
        ("Pods/Ads/Ads.m", ADS),
        ("Pods/Kit/Kit.m", KIT),
    ]);
    pin_ads(&tree, "5.2");
    tree
}

fn pin_ads(tree: &Tree, version: &str) {
    tree.write("Podfile.lock", format!("PODS:\n  - Ads ({version})\n  - Headers (1.0)\n  - Kit (1.0)\n"));
}

fn locked() -> Tree {
    let tree = installed();
    tree.run(&["lock"]).expect_status(0);
    tree
}

fn uninstall(tree: &Tree) {
    fs::remove_dir_all(tree.root().join("Pods")).unwrap();
}

/// Some fields of each row.
fn fields(rows: &Value, keys: &[&str]) -> Vec<Vec<Value>> {
    rows.as_array().unwrap().iter().map(|row| keys.iter().map(|key| row[key].clone()).collect()).collect()
}

/// All that the lock promises to give as the installed dependencies do.
fn results(tree: &Tree) -> Vec<Vec<Vec<Value>>> {
    let program = &tree.json(&["order"])["programs"][0];
    let findings = &tree.json(&["check"])["findings"];
    let mut findings = fields(findings, &["rule", "subject", "severity", "file", "fingerprint"]);
    findings.sort_by_key(|row| row[4].to_string());
    vec![
        findings,
        fields(&program["events"], &["label", "kind", "owner", "depth", "may", "body_read"]),
        fields(&program["realized"], &["class", "reason"]),
        fields(&program["dispatch"], &["method", "order", "winner_known"]),
        fields(&program["swizzles"], &["method", "hook", "root"]),
        fields(&program["cost"]["roots"], &["label", "counts", "saved"]),
        vec![vec![program["cost"]["total"].clone(), program["cost"]["owners"].clone()]],
    ]
}

#[test]
fn the_lock_gives_what_the_installed_pods_gave() {
    let tree = installed();
    tree.write("loadlint.toml", "[[budget]]\nowner = \"Ads\"\nloads = 1\n");
    tree.run(&["lock"]).expect_status(0);
    let with_pods = results(&tree);
    let rules: Vec<_> = with_pods[0].iter().map(|finding| &finding[0]).collect();
    for rule in ["category-collision", "category-replaces-class-method", "duplicate-class", "load-budget"] {
        assert!(rules.contains(&&rule.into()), "{rule}: {rules:?}");
    }
    uninstall(&tree);
    assert_eq!(results(&tree), with_pods);

    let run = tree.run(&["--fail-on", "never", "--fail-on-incomplete"]).expect_status(0);
    assert!(
        run.stdout.contains("Not installed, and taken from loadlint.lock: Ads and Kit."),
        "{}",
        run.stdout
    );
    assert_eq!(run.stderr, "");
}

#[test]
fn a_call_into_a_locked_dependency_is_not_followed() {
    let tree = locked();
    uninstall(&tree);
    tree.write("App/App.m", "@implementation Shop\n+ (void)load { [[Banner new] hide]; }\n@end\n");
    let roots = tree.json(&["cost"])["programs"][0]["cost"]["roots"].clone();
    let shop = roots.as_array().unwrap().iter().find(|root| root["label"] == "+[Shop load]").unwrap();
    assert!(shop["counts"]["calls_not_followed"].as_u64() > Some(0), "{shop}");
}

#[test]
fn a_dependency_whose_version_has_moved_is_unseen() {
    let tree = locked();
    let before = tree.read(LOCK);
    uninstall(&tree);
    pin_ads(&tree, "5.6");
    let program = &tree.json(&["order"])["programs"][0];
    assert_eq!(program["from_lock"], serde_json::json!(["Kit"]));
    assert!(
        program["unseen"][0]["reason"].as_str().unwrap().contains("has version 5.2, not 5.6"),
        "{program}"
    );
    assert!(tree.run(&["lock", "--check"]).expect_status(1).stderr.contains("Ads is now 5.6, not 5.2"));
    tree.run(&["lock"]).expect_error(&["would lose", "Ads"]);
    assert_eq!(tree.read(LOCK), before);
}

#[test]
fn the_lock_does_not_stand_in_for_a_removed_pod_or_another_configuration() {
    let tree = locked();
    uninstall(&tree);
    assert_eq!(tree.json(&["order", "--configuration", "Debug"])["programs"][0]["from_lock"], Value::Null);
    tree.write("Podfile", "target 'App' do\n  pod 'Kit'\nend\n");
    tree.write("Podfile.lock", "PODS:\n  - Kit (1.0)\n");
    assert_eq!(tree.json(&["order"])["programs"][0]["from_lock"], serde_json::json!(["Kit"]));
}

#[test]
fn the_lock_is_the_same_anywhere_and_holds_no_source() {
    let (first, second) = (locked(), installed());
    second.write("App/App.m", "@implementation Other\n+ (void)load {}\n@end\n");
    second.write("Pods/Ads/Ads.m", format!("// A comment moves every line.\n{ADS}"));
    second.run(&["lock", "-j", "1"]).expect_status(0);
    let text = first.read(LOCK);
    assert_eq!(text, second.read(LOCK));
    assert!(!text.contains("secret") && !text.contains(first.root().to_str().unwrap()), "{text}");
}

#[test]
fn check_fails_only_when_the_lock_is_out_of_date() {
    let tree = installed();
    tree.run(&["lock", "--check"]).expect_status(1);
    assert!(!tree.root().join(LOCK).exists());
    tree.run(&["lock"]).expect_status(0);
    let text = tree.read(LOCK);
    for saved in as_people_save(&text, None) {
        tree.write(LOCK, saved);
        tree.run(&["lock", "--check"]).expect_status(0);
    }
    tree.write("Pods/Kit/Kit.m", KIT.replace("boot", "start"));
    assert!(tree.run(&["lock", "--check"]).expect_status(1).stderr.contains("Kit has changed"));
}

#[test]
fn what_is_not_installed_is_kept_or_recorded_as_unread() {
    let tree = locked();
    let before = tree.read(LOCK);
    uninstall(&tree);
    tree.run(&["lock", "--check"]).expect_status(0);
    tree.run(&["lock"]).expect_status(0);
    assert_eq!(tree.read(LOCK), before);

    fs::remove_file(tree.root().join(LOCK)).unwrap();
    tree.run(&["lock"]).expect_status(0);
    assert!(
        tree.read(LOCK).contains("dependency Ads pod 5.2\n  unread Ads \"a pod that is not installed\"\n")
    );
    tree.run(&["--fail-on", "never", "--fail-on-incomplete"]).expect_status(1);
}

#[test]
fn a_corrupt_or_newer_lock_is_refused_and_left_alone() {
    let tree = locked();
    let good = tree.read(LOCK);
    for (text, cause) in [
        (good.replacen("lock 1", "lock 2", 1), "version 2"),
        (good[..good.find("dependency Kit").unwrap()].to_owned(), "cut short"),
        (good.replacen("  needs", "<<<<<<< HEAD\n  needs", 1), "merge conflict"),
        (good.replacen("hazard io", "hazard fire", 1), "`fire`"),
        (good.replacen("object Pods", "object /Pods", 1), "does not belong"),
        (String::new(), "not a lock"),
    ] {
        tree.write(LOCK, &text);
        for command in [&["lock"][..], &["lock", "--check"], &["check"]] {
            tree.run(command).expect_error(&[LOCK, cause]);
        }
        assert_eq!(tree.read(LOCK), text);
    }
}

#[test]
fn a_baseline_keeps_its_entries_and_matches_under_the_lock() {
    let tree = locked();
    tree.run(&["--write-baseline", "baseline.json"]).expect_status(0);
    let before = tree.read("baseline.json");
    uninstall(&tree);
    tree.run(&["--baseline", "baseline.json", "--prune-baseline"]).expect_status(0);
    assert_eq!(tree.read("baseline.json"), before);
}

#[test]
fn npm_packages_stand_in_at_their_pinned_versions() {
    let manifest =
        |version: &str| format!(r#"{{"dependencies": {{"left-pad": "1.0.0", "rn-ads": "{version}"}}}}"#);
    let tree = Tree::new(&[
        ("package.json", &manifest("5.2.0")),
        ("ios/App.xcodeproj/project.pbxproj", &project(&[app(&["App.m"])])),
        ("ios/App.m", APP),
        ("ios/Podfile", "target 'App' do\n  use_native_modules!\nend\n"),
        ("node_modules/left-pad/package.json", r#"{"version": "1.0.0"}"#),
        ("node_modules/rn-ads/package.json", r#"{"version": "5.2.0"}"#),
        (
            "node_modules/rn-ads/Ads.podspec",
            "Pod::Spec.new do |s|\n  s.name = 'Ads'\n  s.source_files = '*.m'\nend\n",
        ),
        ("node_modules/rn-ads/Ads.m", ADS),
    ]);
    tree.run(&["lock"]).expect_status(0);
    let with_modules = results(&tree);
    fs::remove_dir_all(tree.root().join("node_modules")).unwrap();
    assert_eq!(results(&tree), with_modules);
    tree.run(&["--fail-on", "never", "--fail-on-incomplete"]).expect_status(0);
    tree.write("package.json", manifest("5.6.0"));
    assert_eq!(fields(&tree.json(&["order"])["programs"][0]["unseen"], &["name"]), [["rn-ads"]]);
}

#[test]
fn version_1_of_the_lock_opens() {
    let tree = installed();
    let with_pods = results(&tree);
    uninstall(&tree);
    tree.write(LOCK, fs::read(testdata("formats/lock-1.lock")).unwrap());
    assert_eq!(results(&tree)[1..4], with_pods[1..4]);
}

#[test]
fn podfile_lock_is_enough_where_the_podfile_cannot_be_read() {
    let tree = locked();
    let with_pods = results(&tree);
    uninstall(&tree);
    tree.write("Podfile", "target 'App' do\n  pod (\n");
    assert_eq!(results(&tree)[1..], with_pods[1..]);
    assert_eq!(tree.json(&["order"])["programs"][0]["unseen"], serde_json::json!([]));

    tree.write("Podfile.lock", tree.read("Podfile.lock") + "  - Maps (1.0)\n");
    assert_eq!(tree.json(&["order"])["programs"][0]["unseen"][0]["name"], "pods that are not installed");
}

#[test]
fn copies_of_a_category_in_a_header_do_not_collide() {
    let tree = installed();
    tree.write("Pods/Kit/Short.h", "@implementation NSDate (Short)\n- (id)kit_year { return nil; }\n@end\n");
    for file in ["App/App.m", "Pods/Ads/Ads.m", "Pods/Kit/Kit.m"] {
        tree.write(file, "#import \"Short.h\"\n");
    }
    tree.run(&["lock"]).expect_status(0);
    uninstall(&tree);
    assert!(tree.read(LOCK).contains("-kit_year"));
    assert_eq!(tree.findings(&[]), [""; 0]);
}
