//! `loadlint why ROOT`: the pruned call tree.

use super::{loader, texts};
use crate::support::Tree;

const HELPERS: &str = r#"@interface Disk : NSObject
@end
@implementation Disk
+ (void)initialize {}
+ (void)open { fopen("a", "r"); }
- (void)old {}
- (void)new_ {}
@end
static int Idle(void) { return 1; }
static void Hook(Class c) {
    method_exchangeImplementations(class_getInstanceMethod(c, @selector(old)), class_getInstanceMethod(c, @selector(new_)));
}
"#;

/// Each row of the first root as `depth kind label:line`.
fn rows(tree: &Tree, subject: &str) -> Vec<String> {
    let why = tree.json(&["why", subject]);
    let calls = why["answers"][0]["roots"][0]["calls"].as_array().unwrap().iter();
    let text = |value: &serde_json::Value| value.as_str().unwrap().to_owned();
    calls
        .map(|it| format!("{} {} {}:{}", it["depth"], text(&it["kind"]), text(&it["label"]), it["line"]))
        .collect()
}

#[test]
fn a_tree_keeps_what_matters_and_the_way_to_it() {
    let store = loader("Store", "Idle(); [Disk open]; Elsewhere(); [Disk open];");
    let tree = Tree::new(&[("A.m", &format!("{HELPERS}{store}"))]);
    assert_eq!(
        rows(&tree, "+[Store load]"),
        [
            "0 realize Store:16",
            "0 realize Disk:16",
            "0 initialize +[Disk initialize]:16",
            "0 call +[Disk open]:16",
            "1 heavy fopen:5",
            "0 not-followed Elsewhere:16",
            "0 call +[Disk open]:16",
        ]
    );
    let shown = tree.run(&["why", "+[Store load]"]).expect_status(0).stdout;
    for part in ["│ └ fopen", "not followed: no code that was read defines it", "as above"] {
        assert!(shown.contains(part), "{part}:\n{shown}");
    }
}

#[test]
fn a_swizzle_names_its_method_and_shared_work_is_marked() {
    let loaders = loader("One", "Hook([Disk class]);") + &loader("Two", "[Disk open];");
    let tree = Tree::new(&[("A.m", &format!("{HELPERS}{loaders}"))]);
    let shown = tree.run(&["why", "+[One load]"]).stdout;
    let row =
        |label: &str| shown.lines().find(|line| line.contains(label)).unwrap_or_else(|| panic!("{shown}"));
    assert!(row("method_exchangeImplementations").contains("swizzles -[Disk old]"), "{shown}");
    assert!(row("├ Disk").contains("shared") && !row("├ One").contains("shared"), "{shown}");
}

#[test]
fn a_category_can_be_asked_about_alone() {
    let source = loader("Store", "") + "@implementation Store (Sync)\n+ (void)load {}\n@end";
    let tree = Tree::new(&[("A.m", &source)]);
    let roots = |subject| texts(&tree.json(&["why", subject])["answers"][0]["roots"], "label").join(", ");
    assert_eq!(roots("+[Store load]"), "+[Store load], +[Store(Sync) load]");
    assert_eq!(roots("+[Store(Sync) load]"), "+[Store(Sync) load]");
}

#[test]
fn constructors_and_globals_are_asked_about_by_name() {
    let source = "static int Count(int n) { sleep(1); return Count(n); }\nstatic int gCount = Count(1);\n\
                  __attribute__((constructor)) static void boot(void) { sleep(1); }";
    let tree = Tree::new(&[("A.mm", source)]);
    assert_eq!(rows(&tree, "boot()"), ["0 heavy sleep:3"]);
    assert_eq!(rows(&tree, "gCount")[..2], ["0 call Count:2", "1 heavy sleep:1"]);
    tree.run(&["why", "bootz"]).expect_error(&["did you mean `boot`?"]);
}
