//! The four front ends against each other, and the link simulation against real linkers.
//!
//! `LOADLINT_SEEDS` sets how many programs are generated.

pub mod generate;
mod launch_code;

use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::{Value, json};

use crate::libclang::has_libclang;
use crate::support::{Run, Tree, json_in, require_tool, testdata};
use generate::Program;

const TARGET: [&str; 4] = ["--platform", "macos", "--arch", "arm64"];

fn seeds() -> std::ops::Range<u64> {
    0..std::env::var("LOADLINT_SEEDS").map_or(12, |count| count.parse().unwrap())
}

/// A generated program on disk, compiled to objects.
struct Build {
    program: Program,
    tree: Tree,
    clang: PathBuf,
}

impl Build {
    fn new(seed: u64, clang: &Path) -> Self {
        let program = generate::program(seed);
        let tree = Tree::new(&[("All.h", &program.header)]);
        for (index, text) in program.sources.iter().enumerate() {
            tree.write(&format!("{index}.m"), text);
        }
        let build = Self { program, tree, clang: clang.to_owned() };
        build.compile("o", &["-c"]);
        build
    }

    /// The program's own files, and those of its archive.
    fn files(&self, extension: &str) -> (Vec<String>, Vec<String>) {
        let mut own: Vec<_> =
            (0..self.program.sources.len()).map(|index| format!("{index}.{extension}")).collect();
        let archived = own.split_off(own.len() - self.program.archived);
        (own, archived)
    }

    fn run(&self, command: &mut Command) {
        Run::of(command.current_dir(self.tree.root())).expect_status(0);
    }

    fn compile(&self, extension: &str, flags: &[&str]) {
        for index in 0..self.program.sources.len() {
            let files = [format!("{index}.m"), format!("-o{index}.{extension}")];
            self.run(
                Command::new(&self.clang)
                    .args(["-target", "arm64-apple-macos12", "-w"])
                    .args(flags)
                    .args(files),
            );
        }
    }

    /// The model of the files with this extension, which are copied to a tree of their own.
    fn model(&self, extension: &str, flags: &[&str]) -> Value {
        let (own, archived) = self.files(extension);
        let mut config = format!("[[image]]\nname = 'App'\nkind = 'executable'\nsources = {own:?}\n");
        if !archived.is_empty() {
            config += "deps = ['Kit']\nobjc-flag = true\n";
            config += &format!("[[image]]\nname = 'Kit'\nkind = 'archive'\nsources = {archived:?}\n");
        }
        let tree = Tree::new(&[("loadlint.toml", &config), ("All.h", &self.program.header)]);
        for file in own.iter().chain(&archived) {
            tree.write(file, std::fs::read(self.tree.root().join(file)).unwrap());
        }
        let model = tree.json(&[&["model"], &TARGET[..], flags].concat());
        assert_eq!(model["problems"], json!([]));
        model
    }

    /// The model of the executable that `linker` makes.
    fn linked(&self, linker: &Path, archiver: &Path, flags: &[&str]) -> Value {
        let (mut inputs, archived) = self.files("o");
        if !archived.is_empty() {
            self.run(Command::new(archiver).args(["--format=darwin", "rc", "libKit.a"]).args(archived));
            inputs.push("libKit.a".into());
        }
        let target = ["-arch", "arm64", "-platform_version", "macos", "12.0", "12.0", "-ObjC", "-o", "App"];
        let system = testdata("macho/src/libSystem.tbd");
        let flags = [flags, &["-undefined", "dynamic_lookup"]].concat();
        self.run(Command::new(linker).args(target).args(flags).args(inputs).arg(system));
        self.tree.json(&["model", "App"])
    }

    #[track_caller]
    fn expect_same(&self, left: Vec<String>, right: Vec<String>, what: &str) {
        let program = self.program.header.clone() + &self.program.sources.join("// next file\n");
        expect_same(left, right, what, &program);
    }
}

#[track_caller]
fn expect_same(left: Vec<String>, right: Vec<String>, what: &str, program: &str) {
    let count = |lines: &[String], line: &String| lines.iter().filter(|other| *other == line).count();
    let only = |these: &[String], those: &[String]| {
        these
            .iter()
            .filter(|line| count(these, line) > count(those, line))
            .cloned()
            .collect::<Vec<_>>()
            .join("\n")
    };
    assert!(left == right, "{what}:\n{}\nagainst\n{}\n\n{program}", only(&left, &right), only(&right, &left));
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().unwrap().iter()
}

fn sorted(lines: impl Iterator<Item = String>) -> Vec<String> {
    let mut lines: Vec<_> = lines.collect();
    lines.sort();
    lines
}

/// What the compiler emits, as far as every front end can know it.
fn emitted(model: &Value) -> Vec<String> {
    let owner = |it: &Value| {
        let methods = sorted(items(&it["methods"]).map(|method| method["name"].to_string()));
        let kin = [&it["class"], &it["name"], &it["superclass"], &it["nonlazy"], &it["protocols"]];
        format!("{} {}", json!(kin), methods.join(" "))
    };
    let owners = items(&model["classes"]).chain(items(&model["categories"])).map(owner);
    sorted(owners.chain(items(&model["constructors"]).map(|it| it["name"].to_string())))
}

/// The `+load`s and constructors in order, and each contested method's definitions in order.
fn linked_order(model: &Value) -> Vec<String> {
    let [program] = &model["programs"].as_array().unwrap()[..] else { panic!("not one program") };
    let roots = items(&program["events"]).filter(|event| event["depth"] == 0).map(|event| &event["label"]);
    let dispatch = sorted(items(&program["dispatch"]).map(|it| format!("{} {}", it["method"], it["order"])));
    [vec![json!(roots.collect::<Vec<_>>()).to_string()], dispatch].concat()
}

/// What follows from the bodies: every event, and the classes that are realized.
fn followed(model: &Value) -> Vec<String> {
    let program = &model["programs"][0];
    let events: Vec<_> = items(&program["events"]).map(|it| json!([it["label"], it["may"]])).collect();
    let realized = sorted(items(&program["realized"]).map(|it| format!("{} {}", it["class"], it["may"])));
    [vec![json!(events).to_string()], realized].concat()
}

fn without_constructors(model: &Value) -> Value {
    let mut model = model.clone();
    model["programs"][0]["events"].as_array_mut().unwrap().retain(|event| event["kind"] != "constructor");
    model
}

#[test]
fn the_front_ends_give_one_model() {
    let (Some(clang), true) = (require_tool(&["clang-19"]), has_libclang()) else { return };
    let mut initializes = 0;
    for seed in seeds() {
        let build = Build::new(seed, &clang);
        let (objects, scanned) = (build.model("o", &[]), build.model("m", &[]));
        let mut others =
            vec![("scan", scanned.clone()), ("libclang", build.model("m", &["--frontend", "libclang"]))];
        others.push(("its objects", objects.clone()));
        for level in ["-Os", "-Oz"] {
            build.compile("o", &["-c", level]);
            let what = format!("seed {seed} at {level}");
            // An optimizer drops a constructor that does nothing.
            let called = |model: &Value| followed(&without_constructors(model));
            build.expect_same(called(&build.model("o", &[])), called(&scanned), &what);
        }
        if !build.program.has_attributes {
            build.compile("cpp", &["-rewrite-objc", "-g"]);
            others.push(("the rewriter", build.model("cpp", &[])));
        }
        for (name, model) in others {
            let what = format!("seed {seed} through {name}");
            build.expect_same(emitted(&model), emitted(&objects), &what);
            build.expect_same(linked_order(&model), linked_order(&objects), &what);
            build.expect_same(followed(&model), followed(&scanned), &what);
        }
        initializes += followed(&scanned)[0].matches("initialize]").count();
    }
    assert!(initializes > 0, "no body was followed");
}

/// The roots in order, then the `+initialize`s, swizzles, hazards and realized classes. Those are sorted, because a
/// compiler may lay out the arms of an `if` in either order.
fn launch_of(tree: &Tree, path: &str) -> Vec<String> {
    let (model, check) = (tree.json(&["model", path]), tree.json(&["check", path]));
    assert_eq!(model["problems"], json!([]));
    let program = &model["programs"][0];
    let roots =
        items(&program["events"]).filter(|event| event["depth"] == 0).map(|event| event["label"].to_string());
    let events = items(&program["events"]).map(|it| format!("event {}", it["label"]));
    let swizzles = items(&program["swizzles"]).map(|it| format!("swizzle {} {}", it["root"], it["method"]));
    let hazards = items(&check["findings"]).map(|it| format!("hazard {} {}", it["severity"], it["message"]));
    let realized = items(&program["realized"]).map(|it| format!("realized {}", it["class"]));
    roots.chain(sorted(events.chain(swizzles).chain(hazards).chain(realized))).collect()
}

#[test]
fn compiled_launch_code_does_what_its_source_does() {
    let Some(clang) = require_tool(&["clang-19"]) else { return };
    let mut all = Vec::new();
    for seed in seeds() {
        let source = launch_code::program(seed);
        let tree = Tree::new(&[("App.m", &source)]);
        let expected = launch_of(&tree, "App.m");
        for level in ["-O0", "-Os", "-Oz"] {
            let flags =
                ["-target", "arm64-apple-ios15", "-fobjc-arc", "-w", level, "-c", "App.m", "-include"];
            let mut compile = Command::new(&clang);
            Run::of(compile.args(flags).arg(testdata("machine-code/Sdk.h")).current_dir(tree.root()))
                .expect_status(0);
            expect_same(
                launch_of(&tree, "App.o"),
                expected.clone(),
                &format!("seed {seed} at {level}"),
                &source,
            );
        }
        all.extend(expected);
    }
    for kind in ["swizzle ", "hazard ", " initialize]"] {
        assert!(all.iter().any(|line| line.contains(kind)), "no program has a {kind}");
    }
}

/// Each mode is `--linker`'s name for it and the real linker's flags.
fn expect_simulation_matches(linker_names: &[&str], modes: &[(&str, &[&str])]) {
    let tools = [&["clang-19"], linker_names, &["llvm-ar-19"]].map(require_tool);
    let [Some(clang), Some(linker), Some(archiver)] = tools else { return };
    let mut modes_differ = false;
    for seed in seeds() {
        let build = Build::new(seed, &clang);
        let mut orders = Vec::new();
        for (mode, flags) in modes {
            let real = linked_order(&build.linked(&linker, &archiver, flags));
            let simulated = linked_order(&build.model("m", &["--linker", mode]));
            build.expect_same(simulated, real.clone(), &format!("seed {seed} as {mode} is simulated"));
            orders.push(real);
        }
        modes_differ |= orders[0] != orders[1];
    }
    assert!(modes_differ, "merging changed no program");
}

#[test]
fn the_simulation_matches_lld() {
    expect_simulation_matches(&["ld64.lld-19"], &[("lld", &[]), ("lld-merge", &["-objc_category_merging"])]);
}

#[test]
#[ignore = "needs Apple's linker, from conda-forge's ld64_osx-64"]
fn the_simulation_matches_ld64() {
    let modes: [(&str, &[&str]); 2] = [("ld64", &[]), ("ld64-no-merge", &["-no_objc_category_merging"])];
    expect_simulation_matches(&["x86_64-apple-darwin13.4.0-ld"], &modes);
}

#[test]
fn the_simulation_matches_what_ld64_linked() {
    let folder = testdata("ld64");
    let order = |arguments: &[&str]| linked_order(&json_in(&folder, &[&["model"], arguments].concat()));
    let fixtures = [
        ("merged-arm64", "ld64", "arm64"),
        ("merged-x86_64", "ld64", "x86_64"),
        ("unmerged-arm64", "ld64-no-merge", "arm64"),
        ("unmerged-x86_64", "ld64-no-merge", "x86_64"),
    ];
    for (binary, linker, arch) in fixtures {
        let simulated = order(&["src", "--platform", "macos", "--arch", arch, "--linker", linker]);
        assert_eq!(simulated, order(&[binary]), "{binary}");
    }
    assert_ne!(order(&["merged-arm64"]), order(&["unmerged-arm64"]));
    assert_ne!(order(&["unmerged-x86_64"]), order(&["unmerged-arm64"]));
}
