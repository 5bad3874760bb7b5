//! Runs the examples of every page in `rules/`, and keeps docs/rules.md in step with the pages.
//!
//! A fence tagged `objc bad` must give exactly the findings that it marks, and one tagged `objc good` none.
//! A page names `--fix` if its rule has one, and that must turn the first bad example into the first good one.
//! A fence tagged `toml settings` is the `loadlint.toml` of the examples below it.

#[path = "it/example.rs"]
mod example;
#[path = "it/support.rs"]
mod support;

use std::process::ExitCode;

use libtest_mimic::{Arguments, Failed, Trial};
use serde_json::Value;

use crate::example::Example;
use crate::support::Tree;

const HEADINGS: [&str; 6] =
    ["What it does", "Why it matters", "Example", "Use instead", "Limits", "References"];

fn main() -> ExitCode {
    let rules = Tree::new(&[]).json(&["rules"])["rules"].as_array().unwrap().clone();
    let mut trials: Vec<_> = rules
        .iter()
        .cloned()
        .map(|rule| Trial::test(text(&rule, "id").to_owned(), move || check_page(&rule)))
        .collect();
    trials.push(Trial::test("table_in_docs", move || check_table(&rules)));
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}

fn text<'a>(rule: &'a Value, key: &str) -> &'a str {
    rule[key].as_str().unwrap()
}

fn check_page(rule: &Value) -> Result<(), Failed> {
    let (id, page) = (text(rule, "id"), text(rule, "text"));
    assert_eq!(Vec::from_iter(page.lines().filter_map(|line| line.strip_prefix("## "))), HEADINGS);
    let (mut settings, mut examples, mut failures) = (None, Vec::new(), Vec::new());
    for fence in page.split("```").skip(1).step_by(2) {
        let (tag, code) = fence.split_once('\n').unwrap();
        let example = Example::parse(code);
        let mut runs = match tag {
            "toml settings" => {
                settings = Some(("loadlint.toml".to_owned(), code.to_owned()));
                continue;
            }
            "objc bad" => variants(&example, id),
            "objc good" => Vec::new(),
            _ if tag.starts_with("objc") => return Err(format!("the fence `{tag}` would not be run").into()),
            _ => continue,
        };
        assert_eq!(example.marks().any(|mark| mark.2 == id), tag == "objc bad", "marks in:\n{code}");
        runs.push(("as written", example.clone()));
        for (variant, mut example) in runs {
            example.files.extend(settings.clone());
            let mismatches = example.mismatches(id, |_| true);
            failures.extend(mismatches.iter().map(|mismatch| format!("{tag}, {variant}: {mismatch}")));
        }
        examples.push((tag, example));
    }
    let first =
        |kind| &examples.iter().find(|(tag, _)| *tag == kind).expect("a page needs both kinds of example").1;
    check_fix(id, page, first("objc bad"), first("objc good"));
    if failures.is_empty() { Ok(()) } else { Err(failures.join("\n").into()) }
}

fn check_fix(id: &str, page: &str, bad: &Example, good: &Example) {
    for line_end in ["\n", "\r\n"] {
        let saved = |text: &str| {
            String::from_iter(
                text.lines().flat_map(|line| [line.split(" // expect:").next().unwrap(), line_end]),
            )
        };
        let tree = Tree::new(&[("loadlint.toml", "prefixes = [\"shp\"]")]);
        bad.files.iter().for_each(|(path, text)| tree.write(path, saved(text)));
        let offered = tree.json(&["check", "--unsafe-fixes"]);
        let has_fix = offered["findings"]
            .as_array()
            .unwrap()
            .iter()
            .any(|it| it["rule"] == id && it["fix"].is_object());
        assert_eq!(page.contains("`--fix"), has_fix, "a page names `--fix` just if its example has a fix");
        if !has_fix {
            return;
        }
        tree.run(&["--fix", "--unsafe-fixes"]).expect_status(0);
        good.files.iter().for_each(|(path, text)| assert_eq!(tree.read(path), saved(text)));
    }
}

/// A bad example saved in other ways, and silenced in two.
fn variants(example: &Example, id: &str) -> Vec<(&'static str, Example)> {
    let each_file = |change: &dyn Fn(&str) -> String| Example {
        files: example.files.iter().map(|(path, text)| (path.clone(), change(text))).collect(),
    };
    let mark = format!("// expect: {id}");
    let suppression = format!("// loadlint:disable:this {id} - known");
    let mut variants = vec![
        ("with a BOM and CRLF", each_file(&|text| format!("\u{feff}{}", text.replace('\n', "\r\n")))),
        ("after multi-byte text", each_file(&|text| format!("// Déjà vu, 起動 🚀\n/* é */ {text}"))),
    ];
    // The rules about comments read those under `#if 0` too, and their marks lie inside a comment.
    if !id.ends_with("-suppression") {
        variants
            .push(("under #if 0", each_file(&|text| format!("#if 0\n{}#endif\n", text.replace(&mark, "")))));
        variants.push(("suppressed", each_file(&|text| text.replace(&mark, &suppression))));
    }
    variants
}

fn check_table(rules: &[Value]) -> Result<(), Failed> {
    let rows = rules.iter().map(|rule| {
        let (id, summary) = (text(rule, "id"), text(rule, "summary"));
        let level = if rule["default"] == true { text(rule, "severity") } else { "off" };
        format!("| [`{id}`](../rules/{id}.md) | {level} | {summary} |\n")
    });
    let table = format!("| Rule | Default | Reports |\n|---|---|---|\n{}\n", String::from_iter(rows));
    match include_str!("../docs/rules.md").contains(&table) {
        true => Ok(()),
        false => Err(format!("docs/rules.md must hold this table:\n\n{table}").into()),
    }
}
