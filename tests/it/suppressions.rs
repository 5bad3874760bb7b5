//! Comments that silence findings, and the findings about such comments.

use crate::rewrite::{require_rewriter, rewrite};
use crate::shop::{CALENDAR, COLLISION, FORMAT, IO, METRICS, kinds, shop};
use crate::support::Tree;

const INVALID: &str = "warning invalid-suppression";
const UNUSED: &str = "warning unused-suppression";

/// The shop's findings with `text` put before `anchor` in `Metrics.m`.
fn with(text: &str, anchor: &str, args: &[&str]) -> Vec<String> {
    let tree = shop();
    assert!(METRICS.contains(anchor));
    tree.write("Metrics.m", METRICS.replacen(anchor, &format!("{text}{anchor}"), 1));
    kinds(&tree, args)
}

#[test]
fn each_form_covers_its_lines() {
    for (text, anchor) in [
        ("// loadlint:disable:next io-before-main - needed for crash reports\n", "+ (void)load"),
        ("// loadlint:disable:next all\n", "    [NSUserDefaults"),
        ("/* loadlint:disable:next io-before-main\n * because\n */\n\n// more\n", "+ (void)load"),
        ("/* loadlint:disable:this io-before-main */ ", "[NSUserDefaults"),
        ("// loadlint:disable:previous io-before-main\n", "}\n@end"),
        ("// loadlint:disable:file io-before-main\n", "@end"),
    ] {
        assert_eq!(with(text, anchor, &[]), [COLLISION], "{text}");
    }
}

#[test]
fn a_range_ends_at_enable() {
    let (open, close) = ("// loadlint:disable io-before-main\n", "// loadlint:enable io-before-main\n");
    let tree = shop();
    for (text, expected) in [
        (format!("{open}{METRICS}{close}"), &[COLLISION][..]),
        (format!("{open}{close}{METRICS}"), &[COLLISION, IO, UNUSED]),
        (format!("{open}{METRICS}"), &[COLLISION, INVALID]),
        (format!("{METRICS}{close}"), &[COLLISION, INVALID, IO]),
    ] {
        tree.write("Metrics.m", &text);
        assert_eq!(kinds(&tree, &[]), expected, "{text}");
    }
}

#[test]
fn either_half_of_a_collision_will_do() {
    for (file, text) in [("Calendar.m", CALENDAR), ("Format.m", FORMAT)] {
        let tree = shop();
        let commented = text.replace("- (", "// loadlint:disable:next category-collision\n- (");
        tree.write(file, commented.replace('\n', "\r\n"));
        assert_eq!(kinds(&tree, &[]), [IO]);
        assert!(tree.run(&[]).stdout.contains("(1 suppressed)"));
    }
}

#[test]
fn a_string_is_no_comment() {
    let string = "const char *text = \"// loadlint:disable:file io-before-main\";\n";
    assert_eq!(with(string, "@interface", &[]), [COLLISION, IO]);
}

#[test]
fn wrong_and_needless_comments_are_reported() {
    let above_load = |text| with(text, "+ (void)load", &[]);
    assert_eq!(above_load("// loadlint:disable:next io-befor-main\n"), [COLLISION, INVALID, IO]);
    assert_eq!(above_load("// loadlint:disable:next io-before-main super-load\n"), [COLLISION, UNUSED]);
    assert_eq!(with("// loadlint:disable:next all\n", "@interface", &[]), [COLLISION, IO, UNUSED]);
    // The rule is off, so nothing is known about its suppression.
    assert_eq!(above_load("// loadlint:disable:next load-method\n"), [COLLISION, IO]);
    assert_eq!(above_load("// loadlint:disable:next super-load unused-suppression\n"), [COLLISION, IO]);
}

#[test]
fn a_comment_that_another_build_may_need_is_not_unused() {
    let comment = "// loadlint:disable:next blocking-before-main\n";
    assert_eq!(with(&format!("#if DEBUG\n{comment}int x;\n#endif\n"), "@interface", &[]), [COLLISION, IO]);

    let tree = shop();
    let commented = METRICS.replace("+ (void)load", &format!("{comment}+ (void)load"));
    for (anchor, condition, expected) in [
        ("    [self start];", "BETA", &[COLLISION, IO][..]),
        ("    [NSUserDefaults", "DEBUG", &[COLLISION, IO]),
        ("    [self start];", "0", &[COLLISION, IO, UNUSED]),
    ] {
        tree.write(
            "Metrics.m",
            commented.replace(anchor, &format!("#if {condition}\nsleep(1);\n#endif\n{anchor}")),
        );
        assert_eq!(kinds(&tree, &[]), expected, "{condition}");
    }
}

#[test]
fn a_partial_run_only_notes_an_unused_comment() {
    let comment = "// loadlint:disable:next super-load\n";
    assert_eq!(with(comment, "@interface", &["Metrics.m"]), ["note unused-suppression", IO]);
}

#[test]
fn a_comment_in_swift_counts_only_in_a_compiled_arm() {
    let extension = |first: &str, inner: &str| {
        format!("{first}extension NSDate {{\n{inner}@objc func sk_year() -> Int {{ 1 }}\n}}\n")
    };
    let objc = "@implementation NSDate (Calendar)\n- (NSInteger)sk_year { return 2; }\n@end\n";
    for (opening, expected) in [
        ("#if os(iOS)", &[][..]),
        ("#if false\n#else", &[]),
        ("#if false", &[COLLISION]),
        ("#if os(macOS)\n#if true\n#endif", &[COLLISION]),
        ("#if true\n#else", &[COLLISION]),
    ] {
        let arm = format!("{opening}\n// loadlint:disable:file category-collision\n#endif\n");
        for swift in [extension(&arm, ""), extension("", &arm)] {
            assert_eq!(
                kinds(&Tree::new(&[("Date.swift", &swift), ("Date.m", objc)]), &[]),
                expected,
                "{swift}"
            );
        }
    }
}

#[test]
fn a_comment_that_is_switched_off_in_the_original_of_rewriter_output_does_not_count() {
    let Some(clang) = require_rewriter() else { return };
    for (condition, expected) in [("0", &[IO][..]), ("1", &[]), ("BETA", &[])] {
        let source = format!(
            "#if {condition}\n// loadlint:disable:file io-before-main\n#endif\n\
             void *fopen(const char *, const char *);\n@interface A\n@end\n\
             @implementation A\n+ (void)load {{\n    fopen(\"a\", \"r\");\n}}\n@end\n"
        );
        let tree = Tree::new(&[("A.m", &source)]);
        let output = rewrite(&clang, &tree, "A.m", &["-DBETA".to_owned()]);
        assert_eq!(kinds(&tree, &[&output]), expected, "{condition}");
    }
}
