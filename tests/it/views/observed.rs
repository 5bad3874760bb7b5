//! `loadlint order --observed`: the simulation beside the runtime's log.

use serde_json::Value;

use super::{loader, texts};
use crate::support::{Tree, as_people_save};

const CONSOLE: &str = "objc[512]: LOAD: category 'NSObject(NSObject)' scheduled for +load
objc[512]: LOAD: +[NSObject(NSObject) load]

objc[512]: LOAD: +[NSError(FPAdditions) load]
objc[512]: LOAD: +[_DKEventQuery load]
objc[512]: LOAD: +[NSApplication load]
objc[512]: LOAD: +[Ads load]
objc[512]: LOAD: class 'Gone' scheduled for +load
objc[512]: LOAD: +[Third load]
2024-05-01 10:00:00.1 App[512:99] starting
2024-05-01 10:00:00.2 App[512:99] LOAD: +[First load]
objc[512]: LOAD: +[Second load]
objc[512]: LOAD: +[UIView(Ads) load]
";

fn observed(tree: &Tree, log: impl AsRef<[u8]>, linker: &str) -> Value {
    tree.write("log.txt", log);
    tree.json(&["order", "--observed", "log.txt", "--linker", linker])["observed"].take()
}

#[test]
fn a_console_is_sorted_into_what_agrees_and_what_does_not() {
    let tree =
        Tree::new(&[("A.m", &["First", "Second", "Third", "Gone"].map(|name| loader(name, "")).concat())]);
    let clean = observed(&tree, CONSOLE, "ld64");
    assert_eq!(texts(&clean["matched"], "label"), ["+[First load]", "+[Second load]"]);
    assert_eq!(texts(&clean["reordered"], "label"), ["+[Third load]"]);
    assert_eq!(texts(&clean["not_observed"], "label"), ["+[Gone load]"]);
    assert_eq!(texts(&clean["unknown"], "label"), ["+[Ads load]", "+[UIView(Ads) load]"]);
    assert_eq!(texts(&clean["system"], "label").len(), 4);

    let shown = tree.run(&["order", "--observed", "log.txt"]).expect_status(0).stdout;
    for part in
        ["Of 4 simulated +load, 2 ran", "ran first, simulated after +[Second load]", "line 7 of the log"]
    {
        assert!(shown.contains(part), "{part}:\n{shown}");
    }
    for saved in as_people_save(CONSOLE, None) {
        assert_eq!(observed(&tree, saved, "ld64"), clean);
    }
}

#[test]
fn a_category_matches_whether_or_not_the_linker_merged_it() {
    let source = "@interface Store : NSObject\n@end\n@implementation Store\n@end\n\
                  @implementation Store (Sync)\n+ (void)load {}\n@end";
    let tree = Tree::new(&[("A.m", source)]);
    for linker in ["ld64", "ld64-no-merge"] {
        for holder in ["Store", "Store(Sync)", "Store(Cache|Sync)"] {
            let view = observed(&tree, format!("objc[1]: LOAD: +[{holder} load]"), linker);
            assert_eq!(texts(&view["matched"], "label"), ["+[Store(Sync) load]"], "{linker} {holder}");
        }
        let other = observed(&tree, "objc[1]: LOAD: +[Store(Other) load]", linker);
        assert_eq!(texts(&other["unknown"], "label"), ["+[Store(Other) load]"]);
    }
}

#[test]
fn a_log_of_no_launch_or_of_two_is_refused() {
    let tree = Tree::new(&[("A.m", &loader("First", "")), ("none.txt", "Hello\n")]);
    tree.run(&["order", "--observed", "none.txt"]).expect_error(&["none.txt", "OBJC_PRINT_LOAD_METHODS"]);
    tree.write("two.txt", CONSOLE.to_owned() + &CONSOLE.replace("512", "513"));
    tree.run(&["order", "--observed", "two.txt"]).expect_error(&["two.txt", "more than one launch"]);
}
