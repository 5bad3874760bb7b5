//! Imports point one way, and every module says what it is for.

use std::fs;
use std::path::Path;

use regex::Regex;
use walkdir::WalkDir;

/// A module may import only those before it on a line that names it.
const CHAINS: [&str; 4] = [
    "seeds source model catalog finding view config project frontend",
    "seeds source model catalog finding view config link runtime analysis query check filter",
    "seeds source model catalog finding view config report",
    "seeds source model catalog finding view config project frontend link runtime analysis query check filter report \
     driver cli",
];

/// Stages that work on values alone, so that their tests need only strings.
const PURE: [&str; 6] = ["link", "runtime", "analysis", "query", "check", "filter"];

#[test]
fn imports_point_one_way() {
    let mut wrong = Vec::new();
    for File { path, module, text } in files("src").into_iter().filter(|file| !file.is_root()) {
        let chain = CHAINS.iter().find(|chain| chain.split(' ').any(|name| name == module));
        let chain = chain.unwrap_or_else(|| panic!("{path}: add `{module}` to CHAINS"));
        let allowed: Vec<_> = chain.split(' ').take_while(|name| *name != module).chain([&*module]).collect();
        let imports = imports(without_tests(&path, &text));
        wrong.extend(
            imports.iter().filter(|name| !allowed.contains(name)).map(|name| format!("{path} → {name}")),
        );
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn the_reasoning_touches_no_file_clock_or_environment() {
    let outside =
        Regex::new(r"\b(fs|env|time|process)::|\bstd(out|err)\(|\.(exists|is_file|is_dir)\(\)").unwrap();
    for File { path, module, text } in files("src") {
        let found = outside.find(without_tests(&path, &text)).filter(|_| PURE.contains(&module.as_str()));
        assert_eq!(found.map(|found| found.as_str()), None, "{path}");
    }
}

#[test]
fn every_module_opens_with_its_job() {
    let files = ["src", "tests"].into_iter().flat_map(files);
    let silent: Vec<_> = files.filter(|file| !file.text.starts_with("//! ")).map(|file| file.path).collect();
    assert!(silent.is_empty(), "{silent:#?}");
}

#[test]
fn imports_are_found_in_every_spelling() {
    let text = "use crate::a::B;\nuse crate::{b, c::{d, e},\n f::G};\nfn x() { crate::h::y() }";
    assert_eq!(imports(text), ["a", "b", "c", "f", "h"]);
}

struct File {
    path: String,
    /// The first-level module that holds it.
    module: String,
    text: String,
}

impl File {
    fn is_root(&self) -> bool {
        ["lib", "main"].contains(&self.module.as_str())
    }
}

fn files(folder: &str) -> Vec<File> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join(folder);
    let paths = WalkDir::new(&root).sort_by_file_name().into_iter().map(|entry| entry.unwrap().into_path());
    let file = |path: &Path| {
        let inside = path.strip_prefix(&root).unwrap();
        File {
            path: format!("{folder}/{}", inside.display()),
            module: inside.iter().next().unwrap().to_string_lossy().trim_end_matches(".rs").to_owned(),
            text: fs::read_to_string(path).unwrap(),
        }
    };
    paths.filter(|path| path.extension().is_some_and(|it| it == "rs")).map(|path| file(&path)).collect()
}

/// A unit test may use a later stage to make its input or to read its result.
fn without_tests<'a>(path: &str, text: &'a str) -> &'a str {
    let is_test_file = path.ends_with("/tests.rs") || path.contains("/tests/");
    if is_test_file { "" } else { text.split("#[cfg(test)]\nmod tests {").next().unwrap() }
}

/// The first-level modules that a text names through `crate::`.
fn imports(text: &str) -> Vec<&str> {
    fn name(text: &str) -> &str {
        text.trim_start()
            .split(|character: char| !character.is_alphanumeric() && character != '_')
            .next()
            .unwrap()
    }
    let mut names = Vec::new();
    for rest in text.split("crate::").skip(1) {
        let mut depth = 0;
        for (index, character) in rest.char_indices() {
            depth += i32::from(character == '{') - i32::from(character == '}');
            if depth == 0 {
                break;
            }
            if depth == 1 && "{,".contains(character) {
                names.push(name(&rest[index + 1..]));
            }
        }
        names.push(name(rest));
    }
    names.retain(|name| !name.is_empty());
    names
}
