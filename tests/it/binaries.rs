//! Prebuilt code as users meet it: alone, and beside their sources.

mod machine_code;

use serde_json::Value;

use crate::support::{Tree, testdata};

const PRICES: &str =
    "@implementation NSObject (Mine)\n- (int)price { return 0; }\n@end\nint main(void) { return 0; }";

fn app_beside(fixture: &str, path: &str) -> Tree {
    let tree = Tree::new(&[("App/Prices.m", PRICES)]);
    tree.write(path, std::fs::read(testdata("macho").join(fixture)).unwrap());
    tree
}

fn pairs_the_app(findings: &Value) -> bool {
    let is_about_app =
        |it: &Value| it["rule"] == "category-collision" && it.to_string().contains("App/Prices.m");
    findings["findings"].as_array().unwrap().iter().any(is_about_app)
}

#[test]
fn a_library_is_paired_with_sources_only_when_named_with_them() {
    let cases = [("libKit.a", "Vendor/libKit.a", ""), ("Kit", "Vendor/Kit.framework", "/Kit")];
    for (fixture, library, inside) in cases {
        let tree = app_beside(fixture, &format!("{library}{inside}"));
        assert!(pairs_the_app(&tree.json(&["check", "App", library])), "{library}");
        assert!(!pairs_the_app(&tree.json(&["check", "."])), "{library}");
        let order = tree.run(&["order", "App", library]).expect_status(0).stdout;
        assert!(order.contains("+[Store(Sale) load]") && !order.contains("not read"), "{order}");
    }
}

#[test]
fn x86_64_bodies_are_not_read_and_say_so() {
    let tree = app_beside("libKit.a", "libKit.a");
    let order = tree.run(&["order", "--arch", "x86_64", "libKit.a"]).expect_status(0).stdout;
    let is_marked = |line: &str| line.contains("+[Store(Sale) load]") && line.contains("body not read");
    assert!(order.lines().any(is_marked), "{order}");
    let check = tree.run(&["--arch", "x86_64", "libKit.a"]).stdout;
    assert!(check.contains("bodies not read)"), "{check}");
}

#[test]
fn a_framework_that_lost_its_links_is_read_from_its_one_library() {
    let tree = app_beside("libKit.a", "Kit.framework/Versions/A/KitIOS");
    tree.write("Kit.framework/Versions/A/Headers/Kit.h", "");
    assert_ne!(tree.json(&["model", "Kit.framework"])["classes"][0], Value::Null);
    tree.write("Kit.framework/Versions/A/KitOSX", "");
    tree.run(&["model", "Kit.framework"]).expect_error(&["has no binary in it"]);
}

#[test]
fn duplicates_in_a_stripped_image_are_shadowing() {
    let document = app_beside("Kit-stripped", "Kit.dylib").json(&["check", "Kit.dylib"]);
    let findings = document["findings"].as_array().unwrap().iter().filter(|it| it["severity"] == "error");
    let mut messages: Vec<_> = findings.map(|it| it["message"].as_str().unwrap()).collect();
    messages.sort_unstable();
    let starts = [
        "Store(?) replaces another definition of -[Store total]",
        "two categories define -[NSObject price]",
        "two categories define -[Store total]",
    ];
    assert_eq!(messages.len(), starts.len(), "{messages:?}");
    assert!(messages.iter().zip(starts).all(|(message, start)| message.starts_with(start)), "{messages:?}");
}

#[test]
fn an_extension_or_a_test_bundle_is_read_as_an_app_is() {
    for bundle in ["Kit.appex", "Kit.xctest"] {
        let model = app_beside("Kit", &format!("{bundle}/Kit")).json(&["model", bundle]);
        assert_eq!(model["classes"][0]["name"], "Cart", "{bundle}");
    }
}

#[test]
fn a_binary_that_cannot_be_read_never_looks_clean() {
    let tree = Tree::new(&[("libAds.a", "version https://git-lfs.github.com/spec/v1\n")]);
    tree.run(&["libAds.a"]).expect_error(&["libAds.a", "git lfs pull"]);
}
