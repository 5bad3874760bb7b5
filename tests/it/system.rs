//! `--system` and `loadlint distil`: what a dump of the system adds to the built-in table.

use crate::support::{Tree, testdata};

const SOURCE: &str = "@implementation NSString (Shop)
- (id)fromKit { return nil; }
- (id)fromChat { return nil; }
- (id)fromNowhere { return nil; }
- (id)_shop_own { return nil; }
@end
@implementation UILabel (Shop)
- (void)_layOut {}
@end
@implementation Peer
@end";

const EXPECTED: [&str; 5] = [
    "warning category-replaces-system-method App/A.m:2",
    "note category-replaces-system-method App/A.m:3",
    "warning category-replaces-system-method App/A.m:4",
    "warning category-replaces-system-method App/A.m:8",
    "warning duplicate-system-class App/A.m:10",
];

fn tree() -> Tree {
    Tree::new(&[
        ("App/A.m", SOURCE),
        ("OS/UIKitCore.framework/NSString-Kit.h", "@interface NSString (Kit)\r\n- (id)fromKit;\r\n@end"),
        (
            "OS/UIKitCore.framework/UIView.h",
            "\u{feff}@interface UIView : UIResponder\n- (void)_layOut;\n@end",
        ),
        ("OS/Chat.framework/Headers/NSString-Chat.h", "@interface NSString (Chat)\n- (id)fromChat;\n@end"),
        ("OS/Chat.framework/Headers/Peer.h", "@interface Peer : NSObject\n- (void)wave;\n@end"),
        ("OS/NSString-More.h", "@interface NSString (More)\n- (id)fromNowhere;\n@end"),
        ("OS/Stray.m", "@implementation UIView (Stray)\n- (void)dealloc {}\n@end"),
    ])
}

#[test]
fn a_folder_of_headers_adds_private_names_and_is_not_linted() {
    let tree = tree();
    assert_eq!(tree.findings(&["--system", "OS"]), EXPECTED);
    tree.write("loadlint.toml", "system = ['OS']");
    assert_eq!(tree.findings(&[]), EXPECTED);
    let message = &tree.json(&["check"])["findings"][1]["message"];
    assert_eq!(message, "NSString(Shop) replaces -[NSString fromChat], a private method of Chat");
}

#[test]
fn a_distilled_table_gives_the_findings_of_its_folder() {
    let tree = tree();
    assert_eq!(tree.run(&["distil", "OS", "-o", "os.txt"]).status, 0);
    let table = tree.read("os.txt");
    assert!(table.contains("\nPeer :NSObject @Chat\n"), "{table}");
    tree.write("os.txt", format!("\u{feff}{}", table.replace('\n', "\r\n")));
    assert_eq!(tree.findings(&["App", "--system", "os.txt"]), EXPECTED);
}

#[test]
fn a_table_of_the_first_version_is_read() {
    let tree = tree();
    tree.write("os.txt", include_str!("../../testdata/formats/system-table-1.txt"));
    assert_eq!(tree.findings(&["App", "--system", "os.txt"]), EXPECTED);
}

#[test]
fn what_describes_no_system_stops_the_run() {
    let tree = tree();
    tree.write("newer.txt", "# loadlint system table, version 9\n");
    tree.write("Empty/notes.txt", "");
    for (path, cause) in [
        ("Missing", "Missing cannot be read"),
        ("Empty", "Empty holds no Objective-C class"),
        ("newer.txt", "newer.txt has version 9"),
        ("Empty/notes.txt", "notes.txt is not a table"),
    ] {
        let run = tree.run(&["App", "--system", path]);
        assert!(run.status == 2 && run.stderr.contains(cause), "{run:?}");
    }
    assert_eq!(tree.run(&["distil", "OS", "-o", "App/A.m"]).status, 2);
    assert_eq!(tree.read("App/A.m"), SOURCE);
}

#[test]
fn frameworks_give_their_classes_and_categories() {
    let source =
        "@implementation Cart\n@end\n@implementation NSObject (Shop)\n- (int)price { return 1; }\n@end";
    for (framework, severity) in [("Sales", "note"), ("Foundation", "warning")] {
        let tree = Tree::new(&[("A.m", source), ("OS/Broken.framework/Info.plist", "")]);
        let image = std::fs::read(testdata("macho/Kit")).unwrap();
        tree.write(&format!("OS/{framework}.framework/{framework}"), &image);
        tree.write("OS/Broken.framework/Broken", &image[..40]);
        let expected = [
            "warning duplicate-system-class A.m:1".to_owned(),
            format!("{severity} category-replaces-system-method A.m:4"),
        ];
        assert_eq!(tree.findings(&["--system", "OS"]), expected);
        assert_eq!(
            tree.json(&["check", "--system", "OS"])["problems"][0]["file"],
            "OS/Broken.framework/Broken"
        );
    }
}
