//! Imports point one way, and every module says what it is for.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;
use walkdir::WalkDir;

/// A module may import only those before it on a line that names it.
const CHAINS: [&str; 4] = [
    "source swift model catalog finding view config project frontend",
    "source model catalog finding view config link runtime analysis query check filter",
    "source model catalog finding view config report",
    "source swift model catalog finding view config project frontend link runtime analysis query check filter edit \
     report driver cli fuzzing",
];

/// The phases of `project`. Each may import only those before it, and none imports from `project/mod.rs`.
const PROJECT_PHASES: [&str; 5] = ["error", "disk", "formats", "assemble", "select"];

/// In these folders, at any depth, no sibling modules import each other in a circle.
const WITHOUT_CIRCLES: [&str; 2] = ["project", "frontend::scan"];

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
fn the_phases_of_project_come_in_order() {
    let phase =
        |path: &[String]| PROJECT_PHASES.iter().position(|name| path.get(1).is_some_and(|it| it == name));
    let mut wrong = Vec::new();
    for (user, used) in module_imports() {
        let is_in_a_phase = user[0] == "project" && used[0] == "project" && phase(&user).is_some();
        if is_in_a_phase && phase(&used).is_none_or(|later| Some(later) > phase(&user)) {
            wrong.push(format!("{} → {}", user.join("::"), used.join("::")));
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");

    let at_the_top = files("src/project").into_iter().filter(|file| file.path.matches('/').count() == 2);
    assert!(at_the_top.count() <= 8, "put new files of `project` in the folder of their phase");
}

#[test]
fn sibling_modules_form_no_circle() {
    let mut graph: BTreeMap<String, BTreeSet<String>> = BTreeMap::new();
    for (user, used) in module_imports() {
        let shared = user.iter().zip(&used).take_while(|(a, b)| a == b).count();
        let parent = user[..shared].join("::");
        if shared < user.len().min(used.len()) && WITHOUT_CIRCLES.iter().any(|it| parent.starts_with(it)) {
            graph.entry(user[..=shared].join("::")).or_default().insert(used[..=shared].join("::"));
        }
    }
    assert!(!graph.is_empty());
    let circles = in_circles(graph);
    assert!(circles.is_empty(), "{circles:#?}");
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
    assert_eq!(imports(text), ["a", "b", "c", "c", "f", "h"]);
}

#[test]
fn relative_paths_are_found_in_every_spelling() {
    let text =
        "use super::{a::{self, B}, c as d};\npub use self::e::F; // super::no\nfn x() { crate::g::h::<I>() }";
    let found: Vec<_> = written_paths(text).iter().map(|path| path.join("::")).collect();
    assert_eq!(found, ["super::a::self", "super::a::B", "super::c", "self::e::F", "crate::g::h"]);
}

#[test]
fn only_the_members_of_a_circle_are_left() {
    let edges = [("a", "b"), ("b", "c"), ("c", "b"), ("d", "e")];
    let graph = edges.map(|(from, to)| (from.to_owned(), BTreeSet::from([to.to_owned()])));
    assert_eq!(Vec::from_iter(in_circles(graph.into()).into_keys()), ["b", "c"]);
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

    /// `["project", "disk"]` for `src/project/disk/mod.rs`.
    fn module_path(&self) -> Vec<String> {
        let path = self.path.trim_end_matches(".rs").trim_end_matches("/mod");
        path.split('/').skip(1).map(str::to_owned).collect()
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
    written_paths(text).into_iter().filter(|path| path[0] == "crate").map(|path| path[1]).collect()
}

/// Every path in a text that starts with `crate`, `super` or `self`. A `use` tree gives one for each leaf.
fn written_paths(text: &str) -> Vec<Vec<&str>> {
    static TOKEN: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"//.*|\w+|::|\S").unwrap());
    let tokens: Vec<_> =
        TOKEN.find_iter(text).map(|it| it.as_str()).filter(|it| !it.starts_with("//")).collect();
    let mut paths = Vec::new();
    let mut rest = tokens.as_slice();
    while !rest.is_empty() {
        rest = match rest {
            ["crate" | "super" | "self", "::", ..] => read_tree(rest, Vec::new(), &mut paths),
            _ => &rest[1..],
        };
    }
    paths
}

/// Reads one path or `use` tree that continues `path`, and returns the tokens after it.
fn read_tree<'r, 't>(
    tokens: &'r [&'t str],
    mut path: Vec<&'t str>,
    paths: &mut Vec<Vec<&'t str>>,
) -> &'r [&'t str] {
    match tokens {
        ["{", branches @ ..] => {
            let mut rest = branches;
            while rest[0] != "}" {
                rest = read_tree(rest, path.clone(), paths);
                rest = rest.strip_prefix(&[","]).unwrap_or(rest);
            }
            &rest[1..]
        }
        [name, "::", rest @ ..] if rest[0] != "<" => {
            path.push(name);
            read_tree(rest, path, paths)
        }
        [name, "as", _, rest @ ..] | [name, rest @ ..] => {
            path.push(name);
            paths.push(path);
            rest
        }
        [] => tokens,
    }
}

/// Each module of `src/` with each module that it names. A name that a `mod.rs` takes from one of its children
/// counts as that child's.
fn module_imports() -> Vec<(Vec<String>, Vec<String>)> {
    let files = files("src");
    let modules: BTreeSet<_> = files.iter().map(File::module_path).collect();
    let mut named = Vec::new();
    for file in files.iter().filter(|file| !file.is_root()) {
        let user = file.module_path();
        let paths = written_paths(without_tests(&file.path, &file.text));
        named.extend(paths.iter().map(|path| (user.clone(), absolute(&user, path))));
    }
    let from_children =
        named.iter().filter(|(user, item)| item.len() > user.len() + 1 && item.starts_with(user));
    let origins: BTreeMap<_, _> =
        from_children.map(|(user, item)| ([user, &item[item.len() - 1..]].concat(), item)).collect();
    let module_of = |item: &Vec<String>| {
        let mut path =
            (1..=item.len()).find_map(|length| origins.get(&item[..length])).unwrap_or(&item).to_vec();
        while path.len() > 1 && !modules.contains(&path) {
            path.pop();
        }
        path
    };
    named
        .iter()
        .map(|(user, item)| (user.clone(), module_of(item)))
        .filter(|(_, used)| !used.is_empty())
        .collect()
}

/// A path that is written in the module `user`, as seen from the crate's root.
fn absolute(user: &[String], written: &[&str]) -> Vec<String> {
    let mut path = user.to_vec();
    for part in written {
        match *part {
            "crate" => path.clear(),
            "super" => path.truncate(path.len().saturating_sub(1)),
            "self" => {}
            name => path.push(name.to_owned()),
        }
    }
    path
}

/// What is left of a graph once every node that leads nowhere, or that nothing leads to, has been removed.
fn in_circles(mut graph: BTreeMap<String, BTreeSet<String>>) -> BTreeMap<String, BTreeSet<String>> {
    loop {
        let before = graph.clone();
        graph.values_mut().for_each(|used| used.retain(|node| before.contains_key(node)));
        graph.retain(|node, used| !used.is_empty() && before.values().any(|used| used.contains(node)));
        if graph == before {
            return graph;
        }
    }
}
