//! The committed output of real clang, against what the scanner reads from the same sources.

use std::path::{Path, PathBuf};

use regex::{Captures, Regex};

use super::*;
use crate::frontend::{self, Options, Store};
use crate::model::{BodyId, BuildPlan, Code, InputKind, Members};

fn fixtures() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("testdata/rewrite")
}

fn input(file: FileId) -> Input {
    Input { file, kind: InputKind::Source, settings: Default::default(), owner: 0.into() }
}

fn fixture(name: &str) -> String {
    std::fs::read_to_string(fixtures().join(name)).unwrap()
}

/// Reads output whose originals are not on disk.
fn read_text(text: &str) -> (Reading, Sources) {
    let sources = Sources::new("/nowhere".into());
    let file = sources.insert(Path::new("/nowhere/out.cpp"), text);
    (read(&input(file), &sources), sources)
}

/// A body with each place as its line, one node to a line.
fn spell(body: &Body, file: FileId, sources: &Sources) -> String {
    let place = Regex::new(r"Place \{ file: FileId\(\d+\), at: (Offset|Line)\((\d+)[^}]* \}").unwrap();
    let spelled = format!("{:?} {:?} {:?}", body.parameters, body.return_type, body.statements);
    let spelled = place.replace_all(&spelled, |found: &Captures<'_>| match found[2].parse().unwrap() {
        offset if &found[1] == "Offset" => format!("line {}\n", sources.line_of(file, offset)),
        line => format!("line {line}\n"),
    });
    spelled.into_owned()
}

/// All that a fixture defines, as text.
fn describe(name: &str) -> Vec<String> {
    let (sources, store) = (Sources::new(fixtures()), Store::default());
    let file = sources.id(&fixtures().join(name));
    let plan = BuildPlan { inputs: [input(file)].into_iter().collect(), ..BuildPlan::default() };
    let (facts, code) = frontend::read(&plan, &Options::default(), &sources, &store).unwrap();
    assert_eq!(facts.problems, []);

    let at = |place| {
        let location = sources.locate(place);
        format!("{}:{}", location.file, location.line.unwrap())
    };
    let body = |id: Option<BodyId>| {
        id.map(|id| spell(code.body(0.into(), id).unwrap(), file, &sources)).unwrap_or_default()
    };
    let members = |members: &Members| {
        let mut lines = Vec::new();
        for it in &members.methods {
            let flags = [it.is_synthesized, it.is_from_protocol, it.mentions_super_load];
            // The scanner puts an accessor at its `@synthesize` or its last declaration.
            let place = if it.is_synthesized { String::new() } else { at(it.place) };
            lines.push(format!("{}{} {flags:?} {place} {}", it.side.sign(), it.selector, body(it.body)));
        }
        for it in &members.properties {
            lines.push(format!("{:?} {} {:?} {} {:?}", it.side, it.name, it.type_name, it.getter, it.setter));
        }
        lines.sort();
        lines.insert(0, format!("{:?} {:?}", members.nonlazy, members.protocols));
        lines
    };

    let unit = &facts.units[0];
    let mut lines = Vec::new();
    for it in &unit.classes {
        lines.push(format!("class {} {:?} {}", it.name, it.superclass, at(it.place)));
        lines.extend(members(&it.members));
    }
    for it in &unit.categories {
        lines.push(format!("category {}({}) {}", it.class, it.name, at(it.place)));
        lines.extend(members(&it.members));
    }
    for it in &unit.initializers {
        lines.push(format!("{:?} {} {} {}", it.kind, it.name, at(it.place), body(it.body)));
    }
    for it in &unit.globals {
        lines.push(format!("{:?} {} {} {}", it.variable, it.is_static, at(it.place), body(it.initial)));
    }
    lines
}

#[test]
fn classes_and_categories_are_those_of_the_source() {
    assert_same("Store.m", "Store");
}

#[test]
fn initializers_and_globals_are_those_of_the_source() {
    assert_same("Sync.mm", "Sync");
}

#[test]
fn bodies_and_their_lines_are_those_of_the_source() {
    assert_same("Forms.m", "Forms");
}

#[track_caller]
fn assert_same(source: &str, output: &str) {
    let (scanned, rewritten) = (describe(&format!("src/{source}")), describe(&format!("arm64/{output}.cpp")));
    assert!(scanned.len() > 6, "{scanned:#?}");
    let only_in = |one: &[String], other: &[String]| {
        one.iter().filter(|entry| !other.contains(entry)).cloned().collect::<Vec<_>>().join("\n")
    };
    let (lost, added) = (only_in(&scanned, &rewritten), only_in(&rewritten, &scanned));
    assert!(scanned == rewritten, "only in {source}:\n{lost}\n\nonly in its output:\n{added}");
}

#[test]
fn lines_are_counted_without_the_original() {
    let (reading, sources) = read_text(&fixture("arm64/Forms.cpp"));
    let mut lines = Vec::new();
    let UnitBodies::Parsed(bodies) = &reading.units[0].bodies else { panic!("not parsed") };
    for body in bodies {
        body.walk(&mut |expr| {
            if let Expr::Call { callee, place, .. } = expr
                && format!("{callee:?}").starts_with("Name(\"sleep\"")
            {
                lines.push(sources.locate(*place).line.unwrap());
            }
        });
    }
    lines.sort_unstable();
    let source = fixture("src/Forms.m");
    let written: Vec<_> = (1..)
        .zip(source.lines())
        .filter(|(_, line)| line.contains("sleep("))
        .map(|(number, _)| number)
        .collect();
    // The last call follows three line breaks that the rewriter removes.
    let (last, others) = written.split_last().unwrap();
    assert_eq!(lines, [others, &[last - 3]].concat());
}

#[test]
fn without_line_data_places_are_in_the_output() {
    let text = fixture("x86_64/Store.cpp");
    let (reading, sources) = read_text(&text);
    let unit = &reading.units[0].unit;
    let line = |place| text.lines().nth(sources.locate(place).line.unwrap() as usize - 1).unwrap();
    assert_eq!(
        unit.classes.iter().map(|class| line(class.place)).collect::<Vec<_>>(),
        ["// @implementation Store", "// @implementation Store_Local", "// @implementation Eager"]
    );
    assert!(
        line(unit.categories[0].members.methods[0].place).starts_with("static void _C_Store_Local_load(")
    );
}

#[test]
fn equal_bodies_in_two_files_have_one_digest() {
    let digest = |name: &str, members: fn(&Unit) -> &Members| {
        let ReadUnit { unit, bodies, .. } = &read_text(&fixture(name)).0.units[0];
        let method = members(unit).methods.iter().find(|method| method.selector == "refresh").unwrap();
        bodies.get(method.body.unwrap()).unwrap().digest
    };
    let in_class = digest("arm64/Store.cpp", |unit| &unit.classes[0].members);
    assert_eq!(in_class, digest("arm64/Sync.cpp", |unit| &unit.categories[0].members));
    assert_ne!(in_class, 0);
}

#[test]
fn only_the_rewriters_opening_is_recognized() {
    let output = fixture("arm64/Store.cpp");
    assert!(recognizes(&output) && recognizes(&fixture("legacy/Old.cpp")));
    assert!(recognizes(&format!("// Generated.\n#pragma once\n{output}")));
    assert!(
        !recognizes(&fixture("src/Store.m"))
            && !recognizes("")
            && !recognizes("struct objc_selector; int a;")
    );
    assert!(!recognizes("/* struct objc_selector; struct objc_class; struct __rw_objc_super */"));
}

#[test]
fn damaged_output_names_what_is_missing() {
    let output = fixture("arm64/Store.cpp");
    let problem = |text: &str| read_text(text).0.problems.remove(0).message;
    assert!(problem(&output[..output.len() / 2]).contains("cut off or damaged: _OBJC_IMAGE_INFO is missing"));
    let renamed = output.replacen("} _OBJC_$_CLASS_METHODS_Store ", "} other ", 1);
    assert!(problem(&renamed).contains("_OBJC_$_CLASS_METHODS_Store is missing"));
    assert!(problem(&format!("{output}{}", "(".repeat(100_000))).contains("brackets nest deeper"));
}

#[test]
fn blocks_that_name_each_other_over_and_over_are_refused() {
    let mut text = fixture("x86_64/Store.cpp");
    for level in 1..60 {
        let inner = format!("&__f_block_impl_{}();", level - 1);
        text += &format!("static void __f_block_func_{level}(int *__cself) {{ {inner} {inner} }}\n");
    }
    text += "void f(void) { &__f_block_impl_59(); }";
    assert!(read_text(&text).0.problems[0].message.contains("more tokens than the limit"));
}
