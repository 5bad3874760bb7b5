//! `loadlint.toml`: what each setting does to a check, and how mistakes are reported.

use crate::shop::{COLLISION, FORMAT, IO, kinds, shop};
use crate::support::{Tree, as_people_save};

fn shop_with(settings: &str) -> Tree {
    let tree = shop();
    tree.write("loadlint.toml", settings);
    tree
}

#[test]
fn levels_change_severity_and_exit_status() {
    let tree = shop_with("[rules]\ncategory-collision = 'off'\nio-before-main = 'note'\n");
    assert_eq!(kinds(&tree, &[]), ["note io-before-main"]);
    tree.run(&[]).expect_status(0);
    tree.run(&["--fail-on", "note"]).expect_status(1);
    tree.write("loadlint.toml", "[rules]\nio-before-main = 'error'\nload-method = 'warning'\n");
    assert_eq!(kinds(&tree, &[]), [COLLISION, "error io-before-main", "warning load-method"]);
}

#[test]
fn a_dependency_has_notes_and_errors_but_no_warnings() {
    let tree = shop_with("vendored = ['Metrics.m']\n[rules]\nio-before-main = 'warning'\n");
    assert_eq!(kinds(&tree, &[]), [COLLISION, "note io-before-main"]);
    tree.write("loadlint.toml", "vendored = ['Metrics.m']\n[rules]\nio-before-main = 'error'\n");
    assert_eq!(kinds(&tree, &[]), [COLLISION, "error io-before-main"]);
}

#[test]
fn ignores_are_by_path_and_rule() {
    for (ignore, expected) in [
        ("'Metrics.m' = ['io-before-main']", &[COLLISION][..]),
        ("'Metrics.m' = ['super-load']", &[COLLISION, IO]),
        ("'Other/' = ['all']", &[COLLISION, IO]),
        ("'*.m' = ['all']", &[]),
    ] {
        assert_eq!(kinds(&shop_with(&format!("[ignore]\n{ignore}")), &[]), expected, "{ignore}");
    }
}

#[test]
fn an_excluded_file_is_not_read() {
    assert_eq!(kinds(&shop_with("exclude = ['Format.m']"), &[]), [IO]);
}

#[test]
fn a_budget_stops_a_focused_run_too() {
    let tree = shop_with("[rules]\nio-before-main = 'off'\n[[budget]]\nloads = 0\n");
    let findings = kinds(&tree, &["--focus", "Metrics.m"]);
    assert!(matches!(findings.as_slice(), [only] if only.ends_with(" load-budget")), "{findings:?}");
    tree.run(&["--focus", "Metrics.m"]).expect_status(1);
}

#[test]
fn mistakes_point_at_the_line_and_suggest_the_word() {
    for (settings, parts) in [
        ("\nexlude = []", ["loadlint.toml:2:1: unknown key `exlude`", "did you mean `exclude`?"]),
        ("[rules]\ncategory-colision = 'off'", ["2 │ category-colision", "`category-collision`?"]),
        ("[rules]\nsuper-load = 'warn'", ["loadlint.toml:2:14", "did you mean `warning`?"]),
        ("[rules]\nsuper-load = false", ["loadlint.toml:2:14", r#""off", "note""#]),
        ("[rules]\nbaseline = 'b.json'", ["loadlint.toml:2:1", "move `baseline` above"]),
        ("[ignore]\nexclude = ['Old/']", ["loadlint.toml:2:1", "move `exclude` above"]),
        ("[ignore]\n'A.m' = ['superload']", ["loadlint.toml:2:10", "`super-load`?"]),
        ("[budget]\nloads = 1", ["loadlint.toml:1:", "`[[name]]`"]),
        ("[[budget]]\nload = 1", ["loadlint.toml:2:1", "`loads`?"]),
        ("[[budget]]\nloads = -1", ["loadlint.toml:2:9", "a whole number"]),
        ("linker = 'ldd'", ["loadlint.toml:1:10", "unknown value `ldd`"]),
        ("exclude = ['a[']", ["loadlint.toml:1:12", "bad pattern"]),
        (
            "[[image]]\nname = 'A'\nkind = 'dylib'\nsources = ['*.m']\ndeps = ['A']",
            ["loadlint.toml:5:9", "cycle: A → A"],
        ),
        ("exclude = [", ["loadlint.toml:1:", "error"]),
        ("version = 2\nfuture = true", ["has version 2", "upgrade loadlint"]),
    ] {
        shop_with(settings).run(&[]).expect_error(&parts);
    }
    shop().run(&["--config", "missing.toml"]).expect_error(&["missing.toml cannot be read"]);
}

#[test]
fn any_editor_may_save_the_file() {
    for bytes in as_people_save("# réglages\n[rules]\ncategory-collision = 'off'\n", Some("#")) {
        let tree = shop();
        tree.write("loadlint.toml", bytes);
        assert_eq!(kinds(&tree, &[]), [IO]);
    }
}

#[test]
fn the_file_is_found_from_any_of_the_paths() {
    let tree = Tree::new(&[
        ("android/jni.c", "int jni(void) { return 0; }"),
        ("ios/App/Format.m", FORMAT),
        ("ios/loadlint.toml", "typo = 1"),
    ]);
    tree.run(&["--focus", "android/jni.c", "ios/App/Format.m"]).expect_error(&["ios/loadlint.toml:1:1"]);
    tree.run(&["--focus", "android/jni.c"]).expect_error(&["ios/loadlint.toml:1:1"]);
    assert!(tree.run(&[]).expect_status(0).stderr.contains("ios/loadlint.toml is not used"));
}
