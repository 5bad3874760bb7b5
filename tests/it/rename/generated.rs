//! Renames methods in generated programs. Clang must then accept each message, and bind it to the same method.

use std::path::Path;
use std::process::Command;

use fastrand::Rng;
use serde_json::Value;

use crate::support::{Run, Tree, require_tool};

const CLASSES: [&str; 3] = ["Crate", "Barrel", "Sack"];
const SELECTORS: [&str; 3] = ["heft", "heft:", "heft:atop:"];

#[test]
fn clang_binds_each_message_as_before() {
    let Some(clang) = require_tool(&["clang-19", "clang"]) else { return };
    for seed in 0..12 {
        let mut random = Rng::with_seed(seed);
        let tree = program(&mut random);
        let (class, old) = (random.usize(..CLASSES.len()), SELECTORS[random.usize(..SELECTORS.len())]);
        let new = old.replace("heft", "my_heft").replace("atop", "upon");
        let before = messages(&clang, &tree);
        tree.run(&["rename", &format!("-[{}(Load) {old}]", CLASSES[class]), &new, "--write"])
            .expect_status(0);

        let is_renamed =
            |(selector, result): &(String, String)| selector == old && *result == format!("Result{class}");
        let expected =
            before.iter().map(|it| if is_renamed(it) { (new.clone(), it.1.clone()) } else { it.clone() });
        assert!(before.iter().any(is_renamed), "seed {seed}");
        assert_eq!(messages(&clang, &tree), Vec::from_iter(expected), "seed {seed}");
    }
}

/// Every class has every selector. The methods of each return a type of their own, which shows the binding.
fn program(random: &mut Rng) -> Tree {
    let mut header = "__attribute__((objc_root_class)) @interface NSObject\n+ (instancetype)new;\n@end\n\
                      @class Crate, Barrel, Sack;\nstruct Scale { int heft; };\n"
        .to_owned();
    let mut source = "#import \"All.h\"\n".to_owned();
    for (index, class) in CLASSES.iter().enumerate() {
        let methods =
            ["heft", "heft:(int)a", "heft:(int)a atop:(int)heft"].map(|it| format!("- (Result{index}){it}"));
        header += &format!(
            "typedef int Result{index};\n@interface {class} : NSObject\n@property (assign) Crate *crate;\n\
             @property (assign) Barrel *barrel;\n@property (assign) Sack *sack;\n@end\n\
             @interface {class} (Load)\n{};\n@end\n@interface Small{class} : {class}\n@end\n",
            methods.join(";\n")
        );
        source += &format!("@implementation {class}\n@end\n@implementation {class} (Load)\n");
        for (method, selector) in methods.iter().zip(SELECTORS) {
            let own = format!("[self {}]", selector.replace(':', ":1 "));
            let uses = [0, 1, 2].map(|_| expression(random, 2));
            source += &format!(
                "{method} {{\n  Crate *crate = 0; SmallBarrel *barrel = 0; Sack *sack = 0; struct Scale scale = {{ .heft = 1 }};\n\
                 #if SECOND\n  {};\n#else\n  {};\n#endif\n  return {own} + {}; // heft\n}}\n",
                uses[0], uses[1], uses[2]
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
        0 => format!("self.{name}"),
        1 => format!("[sack.crate {name}]"),
        2 => format!("[Small{class} new]"),
        3 => format!("(({class} *)(id)self)"),
        _ => name,
    };
    let (a, b) = (expression(random, depth - 1), expression(random, depth - 1));
    match random.usize(..5) {
        0 => format!("{receiver}.heft"),
        1 => format!("[{receiver} heft]"),
        2 => format!("[{receiver} heft:{a} ? {b} : 0]"),
        3 => format!("[{receiver} heft:^{{ return {a}; }}()\n atop:{b}]"),
        _ => format!("[{receiver} heft : {a} atop:(int){b}]"),
    }
}

/// The selector and result type of every message, in both arms of the `#if`.
fn messages(clang: &Path, tree: &Tree) -> Vec<(String, String)> {
    let flags = "-fsyntax-only -fblocks -target arm64-apple-ios15 -Werror -Wno-unused -Wno-unused-getter-return-value -Xclang -ast-dump=json All.m";
    let mut found = Vec::new();
    for arm in ["-DSECOND=0", "-DSECOND=1"] {
        let run = Run::of(Command::new(clang).current_dir(tree.root()).args(flags.split(' ')).arg(arm));
        assert_eq!(run.status, 0, "{}", run.stderr);
        collect(&serde_json::from_str(&run.stdout).unwrap(), &mut found);
    }
    found
}

fn collect(node: &Value, found: &mut Vec<(String, String)>) {
    if node["kind"] == "ObjCMessageExpr" {
        let text = |value: &Value| value.as_str().unwrap().to_owned();
        found.push((text(&node["selector"]), text(&node["type"]["qualType"])));
    }
    node["inner"].as_array().into_iter().flatten().for_each(|child| collect(child, found));
}
