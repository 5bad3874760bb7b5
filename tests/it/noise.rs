//! Findings whose severity depends on how programs are linked.

use crate::support::Tree;

fn image(name: &str, kind: &str, sources: &str, deps: &str) -> String {
    format!("[[image]]\nname = '{name}'\nkind = '{kind}'\nsources = [{sources}]\ndeps = [{deps}]\n")
}

#[test]
fn a_dependency_that_is_sure_to_win_may_send_its_own_method() {
    for (sender, severity) in [("Pods/One", "note"), ("Pods/Two", "error")] {
        let tree = Tree::new(&[
            ("loadlint.toml", &image("App", "executable", "'Pods/Two/*', 'Pods/One/*'", "")),
            ("Pods/One/A.m", "@implementation NSData (A)\n- (id)hexText { return Upper(self); }\n@end"),
            ("Pods/Two/B.m", "@implementation NSData (B)\n- (id)hexText { return Lower(self); }\n@end"),
            (&format!("{sender}/Use.m"), "id Use(id data) { return [data hexText]; }"),
        ]);
        assert_eq!(
            tree.findings(&["--linker", "lld"]),
            [format!("{severity} category-collision Pods/One/A.m:2")]
        );
    }
}

/// Two apps that each link the static library `Kit`, and have the code `sender`.
fn two_apps(category: &str, sender: &str) -> Tree {
    let apps = ["App", "Clip"].map(|name| image(name, "executable", "'main.m'", "'Kit'"));
    let config = image("Kit", "archive", "'Kit/*'", "") + &apps.concat();
    let category = format!("@implementation NSString (Slug)\n{category}\n@end");
    Tree::new(&[("loadlint.toml", &config), ("Kit/Slug.m", &category), ("main.m", sender)])
}

fn severities(tree: &Tree) -> Vec<String> {
    tree.findings(&[])
        .iter()
        .map(|finding| finding.replace(" category-not-linked Kit/Slug.m:1", ""))
        .collect()
}

#[test]
fn a_dropped_category_is_loud_once_and_only_if_it_is_missed() {
    let slug = "- (id)kit_slug { return self; }";
    assert_eq!(severities(&two_apps(slug, "int main(void) {}")), ["note", "note"]);
    for (category, sender) in [
        (slug, "int main(void) { [@\"\" kit_slug]; }"),
        ("+ (void)load {}", "int main(void) {}"),
        ("- (void)applicationDidBecomeActive:(id)app {}", "int main(void) {}"),
    ] {
        assert_eq!(severities(&two_apps(category, sender)), ["warning", "note"], "{category}");
    }
}

#[test]
fn a_file_that_no_target_compiles_has_only_notes() {
    let dealloc = "@implementation UIView (Old)\n- (void)dealloc {}\n@end";
    let tree = Tree::new(&[
        ("Kit.podspec", "Pod::Spec.new do |s|\n s.name = 'Kit'\n s.source_files = 'Kit/*.m'\nend"),
        ("Kit/Used.m", dealloc),
        ("Attic/Unused.m", dealloc),
    ]);
    let expected = [
        "note category-replaces-system-method Attic/Unused.m:2",
        "error category-replaces-system-method Kit/Used.m:2",
    ];
    assert_eq!(tree.findings(&[]), expected);
}

#[test]
fn no_finding_says_that_a_hidden_method_runs() {
    let category = |name: &str| {
        format!("@implementation NSArray ({name})\n- (id)objectAtIndex:(long)i {{ return {name}; }}\n@end")
    };
    let tree = Tree::new(&[("A.m", &category("A")), ("B.m", &category("B"))]);
    let shown = tree.run(&["--show-notes"]).stdout;
    assert!(
        shown.contains("never runs in the assumed link order") && shown.contains("class cluster"),
        "{shown}"
    );
    assert!(!shown.contains("runs for every caller"), "{shown}");
}

#[test]
fn a_send_in_a_method_that_never_runs_does_not_count() {
    let category = |name: &str| {
        format!(
            "@implementation NSData ({name})\n- (id)hex {{ return {name}; }}\n- (id)hexLine {{ return [{name} hex]; }}\n@end"
        )
    };
    let tree = Tree::new(&[
        ("loadlint.toml", &image("App", "executable", "'Pods/Two/*', 'Pods/One/*'", "")),
        ("Pods/One/A.m", &category("A")),
        ("Pods/Two/B.m", &category("B")),
    ]);
    let expected = ["note category-collision Pods/One/A.m:2", "note category-collision Pods/One/A.m:3"];
    assert_eq!(tree.findings(&["--linker", "lld"]), expected);
}

#[test]
fn sibling_libraries_get_one_hint_that_pairs_them() {
    let tree = Tree::new(&[]);
    for name in ["One", "Two"] {
        let spec = format!("Pod::Spec.new do |s|\n s.name = '{name}'\n s.source_files = '*.m'\nend");
        tree.write(&format!("plugins/{name}/{name}.podspec"), spec);
        let category = format!("@implementation NSData ({name})\n- (id)shp_hex {{ return {name}; }}\n@end");
        tree.write(&format!("plugins/{name}/Hex.m"), category);
    }
    let alone = tree.run(&[]);
    assert_eq!(
        (alone.status, alone.stdout.matches("`loadlint plugins/One plugins/Two`").count()),
        (0, 1),
        "{alone:?}"
    );
    let paired = tree.run(&["plugins/One", "plugins/Two"]);
    assert!(paired.status == 1 && !paired.stdout.contains("checked alone"), "{paired:?}");
}
