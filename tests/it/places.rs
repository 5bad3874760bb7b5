//! Where a finding's places start and end.

use serde_json::Value;

use crate::libclang::has_libclang;
use crate::support::Tree;

const SOURCE: &str = "#define NAP() sleep(2)
unsigned sleep(unsigned);
@interface Clock : NSObject
@end
@implementation Clock
- (int)é:(int)a
      of:(int)b /* why */ { return 1; }
+ (void) load { sleep( /* ) */ 1 ); }
@end
@implementation Clock ( Late )
- (int)é:(int)a of:(int)b{ return 2; }
+ (void)load { NAP(); [super /* ] */ load]; }
@end
// loadlint:disable:next io-before-main - old
";

/// The text of every place of every finding.
fn covered(tree: &Tree, flags: &[&str]) -> Vec<String> {
    let text_of = |place: &Value| {
        let text = tree.read(place["file"].as_str().unwrap());
        let index = |line: &str, column: &str| {
            let [line, column] = [line, column].map(|key| place[key].as_u64().unwrap() as usize - 1);
            text.split_inclusive('\n').take(line).flat_map(str::chars).count() + column
        };
        text.chars().take(index("end_line", "end_column")).skip(index("line", "column")).collect()
    };
    let document = tree.json(&[&["check"], flags].concat());
    document["findings"].as_array().unwrap().iter().flat_map(crate::example::places).map(text_of).collect()
}

#[test]
fn a_place_ends_with_its_header_call_or_comment() {
    let tree = Tree::new(&[("Clock.m", SOURCE)]);
    let found = covered(&tree, &[]);
    for expected in [
        "- (int)é:(int)a\n      of:(int)b",
        "- (int)é:(int)a of:(int)b",
        "+ (void) load",
        "sleep( /* ) */ 1 )",
        "NAP",
        "[super /* ] */ load]",
        "loadlint:disable:next io-before-main - old",
    ] {
        assert!(found.iter().any(|text| text == expected), "{expected:?} is not in {found:#?}");
    }
    if has_libclang() {
        assert_eq!(covered(&tree, &["--frontend", "libclang"]), found);
    }
}

#[test]
fn a_class_ends_with_its_name_and_a_swift_method_with_its_parameters() {
    let tree = Tree::new(&[
        (
            "A.m",
            "@implementation Twin { int a; }\n@end\n@implementation NSDate (A)\n- (int)era:(int)a { return 1; }\n@end",
        ),
        ("B.m", "@implementation Twin : NSObject\n@end"),
        ("C.swift", "extension NSDate { @objc func era(_ a: Int) -> Int { 2 } }"),
    ]);
    let found = covered(&tree, &[]);
    for expected in ["@implementation Twin", "func era(_ a: Int)"] {
        assert!(found.iter().any(|text| text == expected), "{expected:?} is not in {found:#?}");
    }
}
