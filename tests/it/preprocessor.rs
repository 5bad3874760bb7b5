//! The scanner's preprocessor against `clang -E`, on generated sources.
//!
//! A generated source names its classes by what its conditions and macros give. The scanner must find the same
//! classes in it as in clang's output, where nothing is left to preprocess.

mod generate;

use std::process::Command;

use serde_json::Value;

use crate::support::{Run, Tree, require_tool};

const SEEDS: u64 = 12;

#[test]
fn conditions_and_macros_are_read_as_clang_reads_them() {
    compare(generate::macros_and_conditions);
}

#[test]
fn a_shared_umbrella_header_is_read_as_clang_reads_it() {
    compare(generate::umbrella);
}

fn compare(generate: fn(u64) -> Vec<(String, String)>) {
    let Some(clang) = require_tool(&["clang-19", "clang"]) else { return };
    for seed in 0..std::env::var("LOADLINT_SEEDS").map_or(SEEDS, |count| count.parse().unwrap()) {
        let (tree, files) = (Tree::new(&[]), generate(seed));
        // Clang compiles Unicode spaces as spaces, but `-E` leaves them alone.
        files.iter().for_each(|(path, text)| tree.write(path, text.replace(generate::UNICODE_SPACES, " ")));
        let mut command = Command::new(&clang);
        command.current_dir(tree.root()).args(["-E", "-P", "-w", "--target=arm64-apple-ios13", "Main.mm"]);
        tree.write("Clang.mm", Run::of(&mut command).expect_status(0).stdout);
        files.iter().for_each(|(path, text)| tree.write(path, text));

        let (found, expected) = (classes(&tree, "Main.mm"), classes(&tree, "Clang.mm"));
        assert!(!expected.is_empty(), "seed {seed}");
        let difference = found.iter().zip(&expected).find(|(found, expected)| found != expected);
        assert!(found == expected, "seed {seed}: {difference:#?}\n{}", tree.read("Main.mm"));
    }
}

/// Each class with its superclass. Spaces are left out, since `-E` adds some.
fn classes(tree: &Tree, source: &str) -> Vec<String> {
    let model = tree.json(&["model", source]);
    let describe = |class: &Value| format!("{}:{}", class["name"], class["superclass"]).replace(' ', "");
    model["classes"].as_array().unwrap().iter().map(describe).collect()
}

fn problems(tree: &Tree, args: &[&str]) -> Vec<String> {
    let brief = |problem: &Value| format!("{}: {}", problem["line"], problem["message"].as_str().unwrap());
    tree.json(&[&["check"], args].concat())["problems"].as_array().unwrap().iter().map(brief).collect()
}

const SLEEPS: &str = "@implementation A\n+ (void)load { sleep(1); }\n@end\n";

fn finds_the_sleep(tree: &Tree) -> bool {
    tree.findings(&[]).iter().any(|finding| finding.contains("blocking-before-main"))
}

#[test]
fn a_string_that_is_never_closed_is_a_problem_only_in_live_code() {
    let harmless =
        "#if 0\n\"a\n#endif\n#warning \"b\n#define Q \"c\n// \"d\nchar q = '\"', *s = \"e\\\nf\";\n";
    let tree = Tree::new(&[("A.m", &format!("{harmless}void f(void) {{\n  puts(\"g\\\");\n}}\n{SLEEPS}"))]);
    assert_eq!(
        problems(&tree, &[]),
        ["10: this string is never closed, so the code after it may be misread"]
    );
}

#[test]
fn odd_spellings_inside_a_body_are_read() {
    for call in ["\u{3000}sleep(1);", "[NSThread\u{a0}sleepForTimeInterval:1];", "sl\\\neep(1);"] {
        assert!(finds_the_sleep(&Tree::new(&[("A.m", &SLEEPS.replace("sleep(1);", call))])), "{call}");
    }
}

#[test]
fn merge_markers_in_a_comment_are_no_conflict() {
    let comment = "/*\n<<<<<<< ours\n=======\n>>>>>>> theirs\n*/\n";
    let tree = Tree::new(&[("A.m", &format!("#import \"A.h\"\n{comment}{SLEEPS}")), ("A.h", comment)]);
    assert!(finds_the_sleep(&tree));
    assert_eq!(problems(&tree, &[]), [""; 0]);
}

#[test]
fn has_include_finds_a_header_of_the_sdk_or_of_that_library() {
    for (operand, header, exists) in [
        ("<PassKit/PassKit.h>", "App/Other.h", true),
        ("<Beacon/Config.h>", "Vendor/beacon-ios/Sources/Config.h", true),
        ("<Beacon/Config.h>", "App/Config.h", false),
        ("<Beacon.h>", "Tools/Beacon.h", false),
        ("\"Config.h\"", "App/Config.h", true),
    ] {
        let tree =
            Tree::new(&[("A.m", &format!("#if __has_include({operand})\n{SLEEPS}#endif\n")), (header, "")]);
        assert_eq!(finds_the_sleep(&tree), exists, "{operand} with {header}");
    }
}

#[test]
fn a_suppression_counts_only_as_a_comment_of_its_own_in_live_code() {
    let comment = "// loadlint:disable:file blocking-before-main";
    for (text, counts) in [
        (format!("#if 1\n{comment}\n#endif"), true),
        (format!("#if 0\n#endif {comment}"), true),
        (format!("#if 0\n{comment}\n#endif"), false),
        (format!("/*\n{comment}\n*/"), false),
        (comment.replace("//", "// Never write"), false),
    ] {
        assert_eq!(finds_the_sleep(&Tree::new(&[("A.m", &format!("{text}\n{SLEEPS}"))])), !counts, "{text}");
    }
}

#[test]
fn launch_code_behind_a_macro_of_a_missing_header_is_a_problem() {
    let source = |import: &str, condition: &str| {
        Tree::new(&[("A.m", &format!("#import {import}\n{condition}\n{SLEEPS}#endif\n"))])
    };
    for condition in ["#if KIT_ON", "#ifdef KIT_ON", "#if TARGET_OS_IOS && KIT_ON >= 3", "#if !KIT_ON\n#else"]
    {
        let tree = source("<Kit/Config.h>", condition);
        let expected = "2: a +load was left out because `KIT_ON` is not defined, but <Kit/Config.h> was not found and \
                        may define it; add that header, or decide with `-D KIT_ON` or `-U KIT_ON`";
        assert_eq!(problems(&tree, &[]), [expected], "{condition}");
        assert_eq!(problems(&tree, &["-U", "KIT_ON"]), [""; 0], "{condition}");
    }
    for (import, condition) in [
        ("<UIKit/UIKit.h>", "#if KIT_ON"),
        ("<Kit/Config.h>", "#if DEBUG"),
        ("<glog/logging.h>", "#define KIT_VERSION 2\n#if KIT_ON"),
        ("<Kit/Config.h>", "#if TARGET_OS_OSX && KIT_ON"),
    ] {
        assert_eq!(problems(&source(import, condition), &[]), [""; 0], "{import} {condition}");
    }
}
