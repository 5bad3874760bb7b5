//! Sources that are past a limit, are not files, or are saved in unusual ways.

use std::fs::Permissions;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::os::unix::process::CommandExt;
use std::process::Command;

use serde_json::Value;

use crate::support::{LOADLINT, Run, Tree};

const FIRST: &str = "// Dates\n@implementation NSDate (First)\n/* é */ - (int)shopYear { return 1; }\n@end";
const SECOND: &str = "@implementation NSDate (Second)\n- (int)shopYear { return 2; }\n@end\n";
const DEEP: usize = 200_000;

/// A tree with one collision.
fn tree() -> Tree {
    Tree::new(&[("First.m", FIRST), ("Second.m", SECOND)])
}

/// Checks a tree under a cap on memory and processor time.
fn check_capped(tree: &Tree) -> Value {
    // macOS does not enforce a cap on memory, and refuses to set one.
    let caps = if cfg!(target_os = "linux") { "ulimit -t 30 && ulimit -d 1000000" } else { "ulimit -t 30" };
    let script = format!("{caps} && exec \"$0\" check --no-project --format json -j 2");
    let run = Run::of(Command::new("sh").args(["-c", &script, LOADLINT]).current_dir(tree.root()));
    assert!(run.status < 2, "{}", run.stderr);
    // The program is named after the temporary folder.
    let folder = tree.root().file_name().unwrap().to_str().unwrap();
    serde_json::from_str(&run.stdout.replace(folder, "app")).unwrap()
}

/// Asserts that `Bad.m` gives a problem that holds `cause`, and leaves the other files' findings alone.
#[track_caller]
fn expect_problem(tree: &Tree, cause: &str) {
    let report = check_capped(tree);
    let problems = report["problems"].as_array().unwrap();
    let names_cause =
        |problem: &Value| problem["file"] == "Bad.m" && problem["message"].as_str().unwrap().contains(cause);
    assert!(problems.iter().any(names_cause), "no `{cause}` in {problems:?}");
    assert_eq!(collisions(&report), collisions(&check_capped(&self::tree())));
}

fn collisions(report: &Value) -> Vec<Value> {
    let findings = report["findings"].as_array().unwrap().iter();
    let found: Vec<_> = findings.filter(|finding| finding["rule"] == "category-collision").cloned().collect();
    assert_eq!(found.len(), 1, "{report}");
    found
}

#[track_caller]
fn expect_refusal(source: &str, cause: &str) {
    let tree = tree();
    tree.write("Bad.m", source);
    expect_problem(&tree, cause);
}

fn in_load(code: &str) -> String {
    format!("@implementation Bad\n+ (void)load {{ {code}; }}\n@end\n")
}

fn macro_chain(length: usize, link: impl Fn(usize) -> String) -> String {
    (1..=length).fold("#define M0 x\n".to_owned(), |text, level| {
        text + &format!("#define M{level} {}\n", link(level - 1))
    })
}

#[test]
fn doubling_macros_are_refused() {
    let macros = macro_chain(60, |inner| format!("M{inner} M{inner}"));
    for usage in ["M60", "#if M60\n#endif", &in_load("M60")] {
        expect_refusal(&format!("{macros}{usage}"), "limit of 1000000 tokens");
    }
    let nested = format!("{}x{}", "TWICE(".repeat(60), ")".repeat(60));
    for twice in ["#define TWICE(a) a a", "#define JOIN(a) a##a\n#define TWICE(a) JOIN(a)"] {
        expect_refusal(&format!("{twice}\n{nested}"), "limit of 1000000 tokens");
    }
}

#[test]
fn deep_macros_are_refused() {
    expect_refusal(&(macro_chain(5_000, |inner| format!("M{inner}")) + "M5000"), "macros nest deeper");
}

#[test]
fn a_file_that_includes_itself_is_a_problem() {
    expect_refusal("#include \"Bad.m\"\n#include \"Bad.m\"\n", "includes itself");
    expect_refusal("#define A\n#include \"Bad.m\"\n#include \"Bad.m\"\n", "includes nest deeper");
}

#[test]
fn doubling_includes_are_refused() {
    let tree = tree();
    for level in 0..60 {
        tree.write(&format!("H{level}.h"), format!("#include \"H{}.h\"\n", level + 1).repeat(2));
    }
    tree.write("Bad.m", "#include \"H0.h\"\n");
    expect_problem(&tree, "more directives than the limit");
}

#[test]
fn deep_brackets_are_refused() {
    for (open, close) in [("(", ")"), ("[", "]"), ("{", "}")] {
        let nested = format!("{}1{}", open.repeat(DEEP), close.repeat(DEEP));
        for source in [in_load(&nested), format!("int x = {nested};"), open.repeat(DEEP)] {
            expect_refusal(&source, "brackets nest deeper");
        }
    }
    expect_refusal(
        &format!("#if {}1{}\n#endif\n", "(".repeat(DEEP), ")".repeat(DEEP)),
        "brackets nest deeper",
    );
}

#[test]
fn deep_statements_are_refused() {
    for link in ["!", "if (a) ", "a ? b : ", "a = ", "a."] {
        expect_refusal(&in_load(&(link.repeat(20_000) + "a")), "statements or operators nest deeper");
    }
}

#[test]
fn deep_conditionals_are_simply_read() {
    let tree = tree();
    tree.write("Second.m", format!("{}{SECOND}{}", "#if 1\n".repeat(DEEP), "#endif\n".repeat(DEEP)));
    let report = check_capped(&tree);
    assert_eq!((collisions(&report).len(), report["problems"].as_array().unwrap().len()), (1, 0));
}

#[test]
fn huge_files_are_refused() {
    let tree = tree();
    std::fs::File::create(tree.root().join("Bad.m")).unwrap().set_len(8 << 30).unwrap();
    expect_problem(&tree, "larger than the limit of 64 MiB");
    expect_refusal(&";".repeat(6_000_000), "more tokens than the limit");
    expect_refusal(&format!("#define LONG {}", "x ".repeat(600_000)), "a directive is longer");
}

#[test]
fn a_binary_file_is_a_problem() {
    expect_refusal(&"\0\u{5}\u{16}\u{7}".repeat(100), "is not text");
}

#[test]
fn a_fifo_is_never_waited_for() {
    let tree = tree();
    Run::of(Command::new("mkfifo").args(["Bad.m", "Pipe.h"]).current_dir(tree.root())).expect_status(0);
    tree.write("User.m", "#import \"Pipe.h\"\n");
    expect_problem(&tree, "is not a regular file");
}

#[test]
fn links_that_lead_nowhere_or_in_circles() {
    let tree = tree();
    std::os::unix::fs::symlink("Gone.m", tree.root().join("Bad.m")).unwrap();
    std::os::unix::fs::symlink(".", tree.root().join("loop")).unwrap();
    expect_problem(&tree, "cannot be read");
}

#[test]
fn files_and_folders_without_permission_are_problems() {
    const NOBODY: u32 = 65_534;
    let tree = Tree::new(&[
        ("App/First.m", FIRST),
        ("App/Second.m", SECOND),
        ("App/Bad.m", ""),
        ("App/Locked/A.m", ""),
    ]);
    // The superuser reads everything, so another user runs a copy of the program.
    let script = "cp \"$0\" loadlint && chmod -R a+rX . && chmod 0 App/Bad.m App/Locked";
    Run::of(Command::new("sh").args(["-c", script, LOADLINT]).current_dir(tree.root())).expect_status(0);
    let mut command = Command::new(tree.root().join("loadlint"));
    if tree.root().metadata().unwrap().uid() == 0 {
        command.uid(NOBODY);
    }
    let run = Run::of(command.args(["--format", "json", "App"]).current_dir(tree.root())).expect_status(1);
    std::fs::set_permissions(tree.root().join("App/Locked"), Permissions::from_mode(0o700)).unwrap();
    let report: Value = serde_json::from_str(&run.stdout).unwrap();
    let files: Vec<_> =
        report["problems"].as_array().unwrap().iter().map(|problem| &problem["file"]).collect();
    assert_eq!(files, ["App/Bad.m", "App/Locked"]);
    assert_eq!(collisions(&report).len(), 1);
}

#[test]
fn a_header_past_a_limit_is_named_when_launch_code_needs_it() {
    let tree = tree();
    let macros = macro_chain(60, |inner| format!("M{inner} M{inner}"));
    tree.write("Bad.h", macros + "int table = M60;\nstatic inline void start(void) {}\n");
    tree.write("User.m", format!("#import \"Bad.h\"\n{}", in_load("start()")));
    let problem = &check_capped(&tree)["problems"][0];
    assert_eq!(problem["file"], "Bad.h");
    assert!(problem["message"].as_str().unwrap().contains("limit of 1000000 tokens"), "{problem}");
}

#[test]
fn cycles_and_long_chains_are_problems() {
    let cycle = "@interface Bad : Hen\n@end\n@interface Hen : Bad\n@end\n@implementation Hen\n@end\n";
    expect_refusal(&format!("{cycle}{}", in_load("[self class]")), "inherits from itself");
    let chain: String =
        (0..20_000).map(|level| format!("void F{level}(void) {{ F{}(); }}\n", level + 1)).collect();
    expect_refusal(&(chain + &in_load("F0()")), "limit of 1000 calls");
}

#[test]
fn encodings_and_line_ends_give_the_clean_result() {
    let clean = check_capped(&tree());
    let utf16 =
        |text: &str, bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect::<Vec<u8>>();
    let with_bom = format!("\u{feff}{FIRST}");
    // The accented letter becomes one that is not UTF-8, and the first comment ends with `tail`.
    let legacy = |letter: &[u8], tail: &[u8]| {
        let (before, after) = FIRST.strip_prefix("// Dates").unwrap().split_once('é').unwrap();
        [b"// ", tail, before.as_bytes(), letter, after.as_bytes()].concat()
    };
    let variants = [
        ("CRLF", FIRST.replace('\n', "\r\n").into_bytes()),
        ("CR", FIRST.replace('\n', "\r").into_bytes()),
        ("BOM", with_bom.clone().into_bytes()),
        ("UTF-16LE", utf16(&with_bom, u16::to_le_bytes)),
        ("UTF-16BE", utf16(&with_bom, u16::to_be_bytes)),
        ("Mac Roman", legacy(b"\x8e", b"\xa9 2009")),
        ("GBK whose last byte is a backslash", legacy(b"e", b"\xc8\xd5\xd5\x5c")),
    ];
    for (name, bytes) in variants {
        let tree = tree();
        tree.write("First.m", bytes);
        assert_eq!(check_capped(&tree), clean, "{name}");
    }
    let finding = &collisions(&clean)[0];
    let mut places = std::iter::once(finding).chain(finding["related"].as_array().unwrap());
    let first = places.find(|place| place["file"] == "First.m").unwrap();
    assert_eq!((&first["line"], &first["column"]), (&3.into(), &9.into()));
}

#[test]
fn headers_are_found_through_folders_with_spaces_and_accents() {
    let tree = Tree::new(&[
        ("Mon Café/A.m", "#import <Kit/Name.h>\n@implementation NAME\n@end\n"),
        ("Mon Café/Kit/Name.h", "#define NAME Near\n"),
        ("en têtes/Kit/Name.h", "#define NAME Chosen\n"),
    ]);
    let class =
        |flags: &[&str]| tree.json(&[&["model", "Mon Café"], flags].concat())["classes"][0]["name"].clone();
    assert_eq!([class(&[]), class(&["-I", "en têtes"])], ["Near", "Chosen"]);
}

#[test]
fn a_source_that_another_includes_is_not_compiled_twice() {
    let tree = Tree::new(&[("All.m", "#import \"Part.m\"\n"), ("Part.m", "@implementation Part\n@end\n")]);
    assert_eq!(tree.json(&["model"])["classes"].as_array().unwrap().len(), 1);
    assert_eq!(tree.findings(&[]), [""; 0]);
}

#[test]
fn merge_markers_are_a_problem() {
    let side = "@implementation Merged\n@end\n";
    expect_refusal(&format!("<<<<<<< HEAD\n{side}=======\n{side}>>>>>>> main\n"), "merge conflict");
    for name in ["Bad.h", "Bad.swift"] {
        let tree = tree();
        tree.write(name, "// Both\n<<<<<<< HEAD\n=======\n>>>>>>> main\n");
        tree.write("User.m", "#import \"Bad.h\"\n");
        let problem = &check_capped(&tree)["problems"][0];
        assert_eq!((&problem["file"], &problem["line"]), (&name.into(), &2.into()));
    }
}

#[test]
fn a_string_may_end_in_a_character_whose_second_byte_is_a_backslash() {
    let tree = Tree::new(&[]);
    let source = in_load("if (eq(@\"?\")) { sleep(1); }");
    let (before, after) = source.split_once('?').unwrap();
    for inside in [&b"\x94\x5c"[..], b"\xe9\\\"quoted\\\""] {
        tree.write("A.m", [before.as_bytes(), inside, after.as_bytes()].concat());
        assert_eq!(tree.findings(&[]), ["warning blocking-before-main A.m:2"]);
    }
}

#[test]
fn names_are_read_in_any_spelling() {
    let source = format!("#import \"Caf\u{e9}.h\"\n{}", in_load("WAIT"));
    let tree = Tree::new(&[("A.MM", &source), ("Cafe\u{301}.h", "#define WAIT sleep(1)\n")]);
    assert_eq!(tree.findings(&[]), ["warning blocking-before-main A.MM:3"]);
}

#[test]
fn merge_markers_that_are_switched_off_are_valid_code() {
    let off = "#if 0\n<<<<<<< ours\nint a;\n=======\nint b;\n>>>>>>> theirs\n#endif\n";
    let source =
        format!("#import \"A.h\"\n{off}@implementation A\n+ (void)load {{ fopen(\"a\", \"r\"); }}\n@end\n");
    let tree = Tree::new(&[("A.h", off), ("A.m", &source)]);
    assert_eq!(tree.json(&[])["problems"], serde_json::json!([]));
    assert_eq!(tree.findings(&[]), ["warning io-before-main A.m:10"]);
}
