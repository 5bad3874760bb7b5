//! The simulation against the launches recorded in `testdata/conformance`.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::path::Path;

use rayon::prelude::*;
use serde_json::{Value, json};

use crate::rewrite::{require_rewriter, rewrite};
use crate::support::{Tree, testdata};

#[test]
fn designed_programs_launch_as_recorded() {
    assert_as_recorded(designed(), None);
}

#[test]
fn generated_programs_launch_as_recorded() {
    assert_as_recorded(generated(), None);
}

#[test]
fn rewriter_output_launches_as_recorded() {
    let Some(clang) = require_rewriter() else { return };
    // Archives test which symbols the output is taken to need.
    let with_archives = generated().into_iter().filter(has_archive);
    assert_as_recorded(designed().into_iter().chain(with_archives).collect(), Some(&clang));
}

/// Every block defines `-m`, and one marked `!` also has a `+load`.
#[test]
fn each_linker_picks_its_own_winners_and_order() {
    let files = [
        ("c.m", "Own! Zed Alpha Two!"),
        ("1.m", "Own(A) Zed(A)! Two(A) NSObject(A)"),
        ("2.m", "Own(B) Zed(B) Alpha(B)! Two(B)! NSObject(B)!"),
        ("3.m", "Two(C) NSObject(C)"),
    ];
    let config = "[[image]]\nname = 'App'\nkind = 'executable'\nsources = ['c.m', '1.m', '2.m', '3.m']";
    let tree = Tree::new(&[("loadlint.toml", config)]);
    let interfaces =
        ["Own", "Zed", "Alpha", "Two"].map(|class| format!("@interface {class} : NSObject\n@end\n"));
    for (file, blocks) in files {
        let implementation = |block: &str| {
            let load = if block.ends_with('!') { "+ (void)load {}" } else { "" };
            format!("@implementation {}\n- (void)m {{}}\n{load}\n@end\n", block.trim_end_matches('!'))
        };
        tree.write(file, interfaces.concat() + &blocks.split(' ').map(implementation).collect::<String>());
    }

    let unmerged = "Own Two Zed(A) Alpha(B) Two(B) NSObject(B)";
    for (linker, winners, loads) in [
        ("lld", "Own(B) Zed(B) Two(C) NSObject(C)", unmerged),
        ("ld64-no-merge", "Own(B) Zed(B) Two(C) NSObject(C)", unmerged),
        ("ld64-old", "Own(B) Zed(A) Two(B) NSObject(B)", unmerged),
        ("ld64", "Own(B) Zed(B) Two(B) NSObject(B)", "Alpha(B) Zed(A) Own Two Two(B) NSObject(B)"),
        ("lld-merge", "Own(A) Zed(A) Two(B) NSObject(B)", unmerged),
    ] {
        let program = &model(&tree, linker)["programs"][0];
        let dispatch = dispatch(program);
        let found = ["Own", "Zed", "Two", "NSObject"].map(|class| dispatch[&*format!("-[{class} m]")][0]);
        assert_eq!(found.join(" "), winners, "{linker}");
        let labels: Vec<_> = loads.split(' ').map(|owner| format!("+[{owner} load]")).collect();
        assert_eq!(field(&program["events"], "label"), labels, "{linker}");
    }
}

fn generated() -> Vec<Value> {
    let lines = std::fs::read_to_string(testdata("conformance/random.jsonl")).unwrap();
    lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn has_archive(case: &Value) -> bool {
    field(&case["case"]["images"], "kind").contains(&"archive")
}

fn designed() -> Vec<Value> {
    let entries = |folder: &Path| std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let name = |path: &Path| path.file_name().unwrap().to_str().unwrap().to_owned();
    let case = |folder: &Path| {
        let mut files: BTreeMap<_, _> =
            entries(folder).map(|file| (name(&file), std::fs::read_to_string(file).unwrap())).collect();
        let [case, expected] = ["case.json", "expected.json"]
            .map(|file| serde_json::from_str::<Value>(&files.remove(file).unwrap()).unwrap());
        json!({"name": name(folder), "files": files, "case": case, "expected": expected})
    };
    entries(&testdata("conformance/cases")).map(|folder| case(&folder)).collect()
}

fn assert_as_recorded(cases: Vec<Value>, clang: Option<&Path>) {
    assert!(cases.len() > 30);
    cases.par_iter().for_each(|case| {
        let (tree, expected) = (lay_out(case, clang), &case["expected"]);
        for (linker, recorded) in expected["variants"].as_object().unwrap() {
            if linker != "lld" || !has_archive(case) {
                compare(
                    &model(&tree, linker),
                    expected,
                    recorded,
                    &format!("{} with {linker}", case["name"]),
                );
            }
        }
    });
}

/// Writes a case and its `loadlint.toml`. With a `clang`, rewriter output replaces the sources.
fn lay_out(case: &Value, clang: Option<&Path>) -> Tree {
    let files = case["files"].as_object().unwrap();
    let tree = Tree::new(&[]);
    files.iter().for_each(|(name, text)| tree.write(name, text.as_str().unwrap()));
    let mut config = String::new();
    for image in case["case"]["images"].as_array().unwrap() {
        let input = |source: &str| {
            clang.map_or_else(|| source.to_owned(), |clang| rewrite(clang, &tree, source, &[]))
        };
        let sources = Value::from_iter(strings(&image["sources"]).into_iter().map(input));
        writeln!(
            config,
            "[[image]]\nname = {}\nkind = {}\nsources = {sources}",
            image["name"], image["kind"]
        )
        .unwrap();
        if image["kind"] != "archive" {
            writeln!(config, "deps = {}\nobjc-flag = {}", image["deps"], image["objc_flag"]).unwrap();
        }
    }
    tree.write("loadlint.toml", config);
    if clang.is_some() {
        files.keys().for_each(|name| std::fs::remove_file(tree.root().join(name)).unwrap());
    }
    tree
}

fn model(tree: &Tree, linker: &str) -> Value {
    tree.json(&["model", "--linker", linker, "--platform", "macos", "--arch", "x86_64"])
}

fn compare(model: &Value, expected: &Value, recorded: &Value, case: &str) {
    let nonlazy = |key: &str| model[key].as_array().unwrap().iter().filter(|entry| entry["nonlazy"] == true);
    let text = |value: &Value| value.as_str().unwrap().to_owned();
    let classes = nonlazy("classes").map(|class| text(&class["name"]));
    let without_image =
        strings(&expected["nonlazy_classes"]).into_iter().map(|name| name.split('@').next().unwrap());
    assert_eq!(sorted(classes), sorted(without_image), "{case}");
    let categories = nonlazy("categories").map(|it| format!("{}({})", text(&it["class"]), text(&it["name"])));
    assert_eq!(sorted(categories), sorted(strings(&expected["nonlazy_categories"])), "{case}");

    let program = &model["programs"][0];
    assert_eq!(field(&program["events"], "label"), strings(&recorded["events"]), "{case}");
    assert_eq!(
        sorted(field(&program["realized"], "class")),
        sorted(strings(&recorded["realized"])),
        "{case}"
    );
    // The recordings also list `+load`, the runtime's own NSObject, and methods whose rivals were not linked.
    let orders = recorded["dispatch"].as_object().unwrap().iter().map(|(method, order)| {
        (method.as_str(), Vec::from_iter(strings(order).into_iter().filter(|owner| *owner != "NSObject")))
    });
    let contested = orders.filter(|(method, order)| {
        order.len() > 1 && !(method.starts_with('+') && method.ends_with(" load]"))
    });
    assert_eq!(dispatch(program), contested.collect(), "{case}");
}

fn dispatch(program: &Value) -> BTreeMap<&str, Vec<&str>> {
    let entries = program["dispatch"].as_array().unwrap().iter();
    entries.map(|entry| (entry["method"].as_str().unwrap(), strings(&entry["order"]))).collect()
}

fn strings(list: &Value) -> Vec<&str> {
    list.as_array().unwrap().iter().map(|item| item.as_str().unwrap()).collect()
}

fn field<'a>(list: &'a Value, key: &str) -> Vec<&'a str> {
    list.as_array().unwrap().iter().map(|item| item[key].as_str().unwrap()).collect()
}

fn sorted<T: Ord>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut items = Vec::from_iter(items);
    items.sort_unstable();
    items
}
