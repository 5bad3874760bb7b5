//! Each format of `check`: its look, its limits, and that users' text stays text in it.

use std::fmt::Write;

use quick_xml::events::Event;
use serde_json::Value;

use crate::shop::{CALENDAR, FORMAT, METRICS, shop};
use crate::support::{Run, Tree, loadlint, run_in};

const ODD_NAME: &str = "50% a,b::c\n::error::\"q\" <b>&</script>\x1b[2J|*x*[l](u){0}#.m";

fn odd() -> Tree {
    let commented = FORMAT.replace("}\n", "} // \x1b]0;title\x07\n");
    // Whichever half is the primary place, it has the odd name.
    Tree::new(&[(&format!("A{ODD_NAME}"), CALENDAR), (&format!("B{ODD_NAME}"), &commented)])
}

fn output(tree: &Tree, format: &str) -> String {
    let stdout = tree.run(&["--format", format]).expect_status(1).stdout;
    assert!(!stdout.contains(|character: char| character.is_control() && character != '\n'), "{stdout:?}");
    stdout
}

fn parsed(tree: &Tree, format: &str) -> Value {
    serde_json::from_str(&output(tree, format)).unwrap()
}

fn step_summary(tree: &Tree) -> String {
    tree.write("summary.md", "earlier\n");
    let mut command = loadlint(tree.root());
    Run::of(command.args(["--format", "github"]).env("GITHUB_STEP_SUMMARY", "summary.md")).expect_status(1);
    tree.read("summary.md").strip_prefix("earlier\n").unwrap().to_owned()
}

/// Two categories that share `count` selectors.
fn twins(count: usize, prefix: &str) -> Tree {
    let category = |name: &str| {
        let mut text = format!("@implementation NSDate ({name})\n");
        (0..count).for_each(|index| writeln!(text, "- (int){prefix}{index} {{ return '{name}'; }}").unwrap());
        text + "@end\n"
    };
    Tree::new(&[("A.m", &category("A")), ("B.m", &category("B"))])
}

#[test]
fn each_format_has_its_look() {
    let tree = shop();
    // The program and its owner are named after the folder.
    let folder = tree.root().file_name().unwrap().to_str().unwrap();
    let masked = |text: String| text.replace(tree.root().to_str().unwrap(), "/shop").replace(folder, "shop");
    for format in ["human", "json", "github", "gitlab", "checkstyle", "xcode"] {
        insta::assert_snapshot!(format, masked(output(&tree, format)));
    }
    let results = serde_json::to_string_pretty(&parsed(&tree, "sarif")["runs"][0]["results"]).unwrap();
    insta::assert_snapshot!("sarif", masked(results));
}

#[test]
fn a_clean_run_is_a_valid_document() {
    let tree = Tree::new(&[("Calendar.m", CALENDAR)]);
    let clean = |format| tree.run(&["--format", format]).expect_status(0).stdout;
    assert_eq!(clean("gitlab"), "[]\n");
    assert_eq!(clean("xcode"), "");
    assert!(clean("checkstyle").ends_with("<checkstyle version=\"4.3\">\n</checkstyle>\n"));
    assert!(clean("sarif").contains(r#""results": []"#));
    assert!(clean("human").contains("No errors or warnings in 1 file; link order assumed"));
}

#[test]
fn a_terminal_shows_a_group_as_one() {
    let tree = twins(20, "shop_m");
    let text = output(&tree, "human");
    assert_eq!(text.matches("error[").count(), 1, "{text}");
    assert!(
        text.contains("also: 19 more") && text.contains("-shop_m19") && text.contains("20 errors"),
        "{text}"
    );
    assert_eq!(tree.findings(&[]).len(), 20);
}

#[test]
fn notes_are_hidden_and_counted() {
    let tree = Tree::new(&[("Metrics.m", METRICS), ("loadlint.toml", "rules.io-before-main = 'note'")]);
    let hidden = tree.run(&[]).expect_status(0).stdout;
    assert!(hidden.contains("(1 note hidden)") && !hidden.contains("note["), "{hidden}");
    assert!(tree.run(&["--show-notes"]).expect_status(0).stdout.contains("note[io-before-main]"));
}

#[test]
fn dozens_of_programs_take_a_few_lines() {
    let image =
        |index| format!("[[image]]\nname = 'App{index}'\nkind = 'executable'\nsources = ['Metrics.m']\n");
    let tree =
        Tree::new(&[("Metrics.m", METRICS), ("loadlint.toml", &(0..40).map(image).collect::<String>())]);
    let text = output(&tree, "human");
    assert!(text.contains("40 of 40 programs") && text.contains("and 37 more"), "{text}");
    assert!(text.lines().count() < 25, "{text}");
}

#[test]
fn services_get_paths_from_the_root_of_the_repository() {
    let tree = Tree::new(&[(".git/HEAD", ""), ("ios/App/Metrics.m", METRICS)]);
    for format in ["github", "sarif", "gitlab", "checkstyle"] {
        let stdout = run_in(&tree.root().join("ios"), &["--format", format]).expect_status(1).stdout;
        assert!(
            stdout.contains("=ios/App/Metrics.m") || stdout.contains("\"ios/App/Metrics.m\""),
            "{stdout}"
        );
    }
}

#[test]
fn xcode_sees_an_error_only_in_a_run_that_fails() {
    let stdout = shop().run(&["--format", "xcode", "--fail-on", "never"]).expect_status(0).stdout;
    assert!(!stdout.contains("error:") && stdout.contains("[category-collision]"), "{stdout}");
}

#[test]
fn a_problem_is_seen_in_every_format() {
    let tree = shop();
    tree.write("Broken.m", "@implementation Broken\n- (void)run { /* never closed");
    for format in ["human", "json", "github", "sarif", "gitlab", "checkstyle", "xcode"] {
        let run = tree.run(&["--format", format]).expect_status(1);
        assert!(run.stdout.contains("Broken.m") || run.stderr.contains("Broken.m"), "{format}");
    }
}

#[test]
fn a_step_summary_stays_below_the_limit() {
    let summary = step_summary(&twins(300, &"shop_".repeat(1000)));
    assert!(summary.len() < 1 << 20 && summary.contains("\n… and "), "{}", summary.len());
}

#[test]
fn text_stays_text_in_a_terminal() {
    let text = output(&odd(), "human");
    assert!(text.contains("c␊::error::") && text.contains("␛]0;title␇"), "{text}");
}

#[test]
fn text_stays_text_in_json_and_gitlab() {
    let tree = odd();
    assert_eq!(&parsed(&tree, "json")["findings"][0]["file"].as_str().unwrap()[1..], ODD_NAME);
    assert_eq!(&parsed(&tree, "gitlab")[0]["location"]["path"].as_str().unwrap()[1..], ODD_NAME);
}

#[test]
fn text_stays_text_on_github() {
    let tree = odd();
    let text = output(&tree, "github");
    let commands: Vec<_> = text.lines().filter(|line| line.trim_start().starts_with("::")).collect();
    assert_eq!(commands.len(), 1, "{text}");
    let (properties, message) = commands[0]["::error ".len()..].split_once("::").unwrap();
    assert_eq!(properties.split(',').count(), 4, "{properties}");
    assert!(properties.contains("50%25 a%2Cb%3A%3Ac%0A%3A%3Aerror") && message.contains("50%25 a,b::c"));

    let summary = step_summary(&tree);
    let row = summary.lines().find(|line| line.starts_with("| error")).unwrap();
    assert!(row.contains(r"\<b\>\&\<\/script\>␛\[2J\|\*x\*\[l\]\(u\)"), "{row}");
    assert_eq!(row.replace(r"\|", "").matches('|').count(), 5, "{row}");
}

#[test]
fn text_stays_text_in_sarif() {
    let result = &parsed(&odd(), "sarif")["runs"][0]["results"][0];
    let uri = result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"].as_str().unwrap();
    assert!(
        uri.chars().all(|character| character.is_ascii_alphanumeric() || "%./".contains(character)),
        "{uri}"
    );
    assert_eq!(&percent_encoding::percent_decode_str(uri).decode_utf8().unwrap()[1..], ODD_NAME);
    let message = result["message"]["text"].as_str().unwrap();
    assert!(message.contains(r"\[l\] (u){{0}}") && message.matches("](").count() == 1, "{message}");
}

#[test]
fn text_stays_text_in_checkstyle() {
    let text = output(&odd(), "checkstyle");
    let mut reader = quick_xml::Reader::from_str(&text);
    let mut elements = 0;
    loop {
        match reader.read_event().unwrap() {
            Event::Start(element) | Event::Empty(element) => {
                elements += 1;
                assert!(element.attributes().all(|attribute| attribute.is_ok()), "{text}");
            }
            Event::Eof => break,
            _ => {}
        }
    }
    assert_eq!(elements, 3, "{text}");
    assert!(text.contains("&quot;q&quot; &lt;b&gt;&amp;&lt;/script&gt;␛"), "{text}");
}

#[test]
fn text_stays_text_in_xcode() {
    let text = output(&odd(), "xcode");
    let kinds: Vec<_> = text.lines().map(|line| line.split_once(": ").unwrap().0).collect();
    assert!(kinds[0] == "error" && kinds[1..].iter().all(|kind| *kind == "note"), "{text}");
}
