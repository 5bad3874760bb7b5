//! Renames methods in generated programs. Clang must then compile them, and each message must reach the same body.

use std::collections::BTreeMap;
use std::path::Path;
use std::process::Command;

use fastrand::Rng;
use serde_json::Value;

use crate::support::{Run, Tree, require_tool};

const CLASSES: [&str; 3] = ["Crate", "Barrel", "Sack"];
/// Each method's sign, selector and header.
const METHODS: [(char, &str, &str); 5] = [
    ('-', "heft", "heft"),
    ('-', "heft:", "heft:(int)a"),
    ('-', "heft:atop:", "heft:(int)a atop:(int)heft"),
    ('-', "setHeft:", "setHeft:(int)heft"),
    ('+', "heft:", "heft:(int)a"),
];

#[test]
fn each_message_reaches_the_same_body() {
    let Some(clang) = require_tool(&["clang-19", "clang"]) else { return };
    for seed in 0..15 {
        let mut random = Rng::with_seed(seed);
        let tree = program(&mut random);
        let (class, index) = (CLASSES[random.usize(..CLASSES.len())], seed as usize % METHODS.len());
        let (sign, old, _) = METHODS[index];
        let renamed =
            |it: &str| it.replace("heft", "my_heft").replace("Heft", "My_heft").replace("atop", "upon");
        let before = dispatch(&clang, &tree);
        tree.run(&["rename", &format!("{sign}[{class}(Load) {old}]"), &renamed(old), "--write"])
            .expect_status(0);

        // A getter and its setter change together.
        let changed =
            if matches!(index, 0 | 3) { [0, 3] } else { [index; 2] }.map(|it| format!("body{class}{it}"));
        let expected = before.iter().map(|(selector, body)| {
            (if changed.contains(body) { renamed(selector) } else { selector.clone() }, body.clone())
        });
        let after = dispatch(&clang, &tree);
        assert_eq!(after, Vec::from_iter(expected), "seed {seed}");
        assert_ne!(after, before, "seed {seed}");
    }
}

/// Every class has every selector. Each body starts with a variable that names it.
fn program(random: &mut Rng) -> Tree {
    let mut header = "__attribute__((objc_root_class)) @interface NSObject\n+ (instancetype)new;\n@end\n\
                      @class Crate, Barrel, Sack;\nstruct Scale { int heft; };\n"
        .to_owned();
    let mut source = "#import \"All.h\"\n".to_owned();
    for class in CLASSES {
        let result = |header: &str| if header.starts_with("set") { "void" } else { "int" };
        let methods = METHODS.map(|(sign, _, header)| format!("{sign} ({}){header}", result(header)));
        let mut declarations = methods.to_vec();
        if random.bool() {
            declarations.remove(3);
            declarations[0] = "@property (nonatomic) int heft".to_owned();
        }
        header += &format!(
            "@interface {class} : NSObject\n@property (assign) Crate *crate;\n\
             @property (assign) Barrel *barrel;\n@property (assign) Sack *sack;\n@end\n\
             @interface {class} (Load)\n{};\n@end\n@interface Small{class} : {class}\n@end\n",
            declarations.join(";\n")
        );
        source += &format!("@implementation {class}\n@end\n@implementation {class} (Load)\n");
        for (index, (method, (_, selector, _))) in methods.iter().zip(METHODS).enumerate() {
            let receiver = if method.starts_with('+') { class } else { "self" };
            let own = format!("[{receiver} {}]", selector.replace(':', ":1 "));
            let uses = [0, 1, 2].map(|_| expression(random, 2));
            source += &format!(
                "{method} {{\n  int body{class}{index}; Crate *crate = 0; SmallBarrel *barrel = 0; Sack *sack = 0; struct Scale scale = {{ .heft = 1 }};\n\
                 #if SECOND\n  {};\n#else\n  {};\n#endif\n  {own};\n  return ({}){}; // heft\n}}\n",
                uses[0],
                uses[1],
                result(selector),
                uses[2]
            );
        }
        source += "@end\n";
    }
    Tree::new(&[("All.h", &header), ("All.m", &source)])
}

fn expression(random: &mut Rng, depth: usize) -> String {
    if depth == 0 {
        return "1".to_owned();
    }
    let class = CLASSES[random.usize(..CLASSES.len())];
    let name = class.to_lowercase();
    let receiver = match random.usize(..6) {
        0 => format!("barrel.{name}"),
        1 => format!("[sack.crate {name}]"),
        2 => format!("[Small{class} new]"),
        3 => format!("(({class} *)(id)sack)"),
        _ => name,
    };
    let (a, b) = (expression(random, depth - 1), expression(random, depth - 1));
    match random.usize(..8) {
        0 => format!("{receiver}.heft"),
        1 => format!("[{receiver} heft]"),
        2 => format!("[{receiver} heft:{a} ? {b} : 0]"),
        3 => format!("[{receiver} heft:^{{ return {a}; }}()\n atop:{b}]"),
        4 => format!("({receiver}.heft = {a})"),
        5 => format!("({receiver}.heft += {a})"),
        6 => format!("[Small{class} heft:{a}]"),
        _ => format!("[{receiver} heft : {a} atop:(int){b}]"),
    }
}

/// A class, whether the receiver is the class itself, and a selector.
type Target = (String, bool, String);

/// The selector of every generated message and the body that it reaches, in both arms of the `#if`.
fn dispatch(clang: &Path, tree: &Tree) -> Vec<(String, String)> {
    let compile = |flags: &[&str]| {
        let common =
            "-fblocks -target arm64-apple-ios15 -Werror -Wno-unused -Wno-unused-getter-return-value All.m";
        Run::of(Command::new(clang).current_dir(tree.root()).args(common.split(' ')).args(flags))
            .expect_status(0)
    };
    let mut found = Vec::new();
    for arm in ["-DSECOND=0", "-DSECOND=1"] {
        compile(&[arm, "-c", "-o", "/dev/null"]);
        let unit: Value =
            serde_json::from_str(&compile(&[arm, "-fsyntax-only", "-Xclang", "-ast-dump=json"]).stdout)
                .unwrap();
        let (bodies, mut sent) = (bodies(&unit), Vec::new());
        messages(&unit, &mut sent);
        sent.retain(|(_, _, selector)| selector.to_lowercase().contains("heft"));
        found.extend(sent.into_iter().map(|target| (target.2.clone(), bodies[&target].clone())));
    }
    found
}

fn bodies(unit: &Value) -> BTreeMap<Target, String> {
    let mut bodies = BTreeMap::new();
    for category in children(unit).filter(|it| it["kind"] == "ObjCCategoryImplDecl") {
        for method in children(category) {
            let body = children(method).find(|it| it["kind"] == "CompoundStmt").unwrap();
            let target =
                (text(&category["interface"]["name"]), method["instance"] == false, text(&method["name"]));
            bodies.insert(target, text(&body["inner"][0]["inner"][0]["name"]));
        }
    }
    bodies
}

fn messages(node: &Value, found: &mut Vec<Target>) {
    if node["kind"] == "ObjCMessageExpr" {
        let receiver = text(&node.get("classType").unwrap_or(&node["inner"][0]["type"])["qualType"]);
        // A subclass defines no method, so it answers with those of its superclass.
        let class = receiver.trim_start_matches("Small").trim_end_matches([' ', '*']);
        found.push((class.to_owned(), node["receiverKind"] == "class", text(&node["selector"])));
    }
    children(node).for_each(|child| messages(child, found));
}

fn children(node: &Value) -> impl Iterator<Item = &Value> {
    node["inner"].as_array().into_iter().flatten()
}

fn text(value: &Value) -> String {
    value.as_str().unwrap().to_owned()
}
