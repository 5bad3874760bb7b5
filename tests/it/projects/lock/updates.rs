//! `loadlint diff` across an update of dependencies.

use std::process::Command;

use super::{ADS, APP, LOCK, installed, pin_ads, uninstall};
use crate::support::{Run, Tree};

/// The app with Ads 5.2, which has only a lazy class, committed with its lock and without its pods.
fn before_update() -> Tree {
    let tree = installed();
    tree.write("Pods/Ads/Ads.m", "@interface Banner : NSObject\n@end\n@implementation Banner\n@end\n");
    tree.write(".gitignore", "Pods\n");
    tree.run(&["lock"]).expect_status(0);
    for arguments in [&["init"][..], &["add", "."], &["commit", "-m", "Start"]] {
        git(&tree, arguments);
    }
    tree
}

fn git(tree: &Tree, arguments: &[&str]) {
    let identity =
        ["-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"];
    Run::of(Command::new("git").current_dir(tree.root()).args(identity).args(arguments)).expect_status(0);
}

fn update(tree: &Tree) {
    tree.write("Pods/Ads/Ads.m", ADS);
    pin_ads(tree, "5.6");
}

fn comment(tree: &Tree, sides: &[&str], status: i32) -> String {
    tree.run(&[&["diff", "--format", "markdown"], sides].concat()).expect_status(status).stdout
}

#[test]
fn an_update_reads_the_same_from_pods_locks_and_git() {
    let tree = before_update();
    tree.write("old.lock", tree.read(LOCK));
    assert!(comment(&tree, &["--base", "HEAD"], 0).contains("Nothing changed"));
    update(&tree);
    let expected = comment(&tree, &["--base", "HEAD"], 1);
    for part in [
        "- **`Ads`** `5.2` → `5.6`\n",
        "  - adds 2 `+load`s and 1 early `+initialize`: `+[Banner load]`, `+[UIApplication(Ads) load]` and",
        "`+[Banner load]` reads user defaults",
        "  - swizzles `-[UIApplication setDelegate:]`\n",
        "  - overrides your `-[NSString toURL]`\n",
    ] {
        assert!(expected.contains(part), "{part}\n{expected}");
    }
    assert!(expected.lines().count() < 30 && !expected.contains("**`Kit`**"), "{expected}");
    assert_eq!(comment(&tree, &["old.lock", "."], 1), expected);

    tree.run(&["lock"]).expect_status(0);
    uninstall(&tree);
    assert_eq!(comment(&tree, &["--base", "HEAD"], 1), expected);
    assert_eq!(comment(&tree, &["old.lock", LOCK], 1), expected);

    let elsewhere = Tree::new(&[("a.lock", &tree.read("old.lock")), ("b.lock", &tree.read(LOCK))]);
    assert!(
        comment(&elsewhere, &["a.lock", "b.lock"], 1).contains("swizzles `-[UIApplication setDelegate:]`")
    );
}

#[test]
fn the_apps_own_changes_come_first() {
    let tree = before_update();
    update(&tree);
    tree.write("App/App.m", format!("{APP}@implementation Audit\n+ (void)load {{}}\n@end\n"));
    tree.write("Unused.m", "@implementation Unused\n+ (void)load {}\n@end\n");
    let text = comment(&tree, &["--base", "HEAD"], 1);
    assert!(text.find("+[Audit load]").unwrap() < text.find("`Ads`").unwrap(), "{text}");
    assert!(text.matches("Audit").count() == 1 && !text.contains("Unused"), "{text}");
}

#[test]
fn an_update_that_cannot_be_read_is_listed_and_not_compared() {
    let tree = before_update();
    uninstall(&tree);
    pin_ads(&tree, "5.6");
    let text = comment(&tree, &["--base", "HEAD"], 0);
    assert!(text.contains("- **`Ads`** `5.2` → `5.6`: changed, but not analysed\n"), "{text}");
    tree.run(&["diff", "--base", "HEAD", "--fail-on-incomplete"]).expect_status(1);
}

#[test]
fn missing_pods_are_neither_added_nor_removed() {
    let (whole, bare) = (installed(), installed());
    uninstall(&bare);
    let [with, without] = [&whole, &bare].map(|tree| tree.root().to_str().unwrap());
    for sides in [[with, without], [without, with]] {
        assert_eq!(whole.json(&["diff", sides[0], sides[1]])["programs"], serde_json::json!([]));
        assert!(comment(&whole, &sides, 0).contains("could not be read in full"));
    }
}

#[test]
fn a_revision_that_is_missing_or_has_no_lock_is_an_error() {
    let tree = before_update();
    tree.run(&["diff", "--base", "nowhere"]).expect_error(&["the revision nowhere cannot be read"]);
    tree.run(&["diff", "--base", "HEAD", "App.xcodeproj"]).expect_status(0);
    git(&tree, &["rm", LOCK]);
    git(&tree, &["commit", "-m", "Drop the lock"]);
    tree.run(&["diff", "--base", "HEAD"]).expect_error(&["has no loadlint.lock"]);
}

#[test]
fn a_contest_inside_a_dependency_is_not_told_as_the_apps() {
    let tree = before_update();
    let category =
        |name: &str| format!("@implementation NSDate ({name})\n- (id)year {{ return @\"{name}\"; }}\n@end\n");
    tree.write("Pods/Ads/Ads.m", category("A") + &category("B"));
    tree.run(&["lock"]).expect_status(0);
    tree.write("Pods/Ads/Ads.m", category("B") + &category("A"));
    pin_ads(&tree, "5.6");
    let text = comment(&tree, &[LOCK, "."], 1);
    assert!(text.ends_with("`5.6`: changes which definitions compete for `-[NSDate year]`\n"), "{text}");
    assert_eq!(text.matches("year").count(), 1, "{text}");
}
