//! Launch code in binaries: compiled at each level, it must give what its source gives.

use std::path::PathBuf;
use std::process::Command;

use serde_json::{Value, json};

use crate::support::{Run, Tree, require_tool, testdata};

const LEVELS: [&str; 3] = ["-O0", "-Os", "-Oz"];

/// A copy of `testdata/machine-code`, with the tools that build it.
struct Workshop {
    tree: Tree,
    tools: [PathBuf; 4],
}

impl Workshop {
    fn new() -> Option<Self> {
        let tools =
            ["clang-19", "ld64.lld-19", "llvm-strip-19", "llvm-ar-19"].map(|name| require_tool(&[name]));
        let tools = tools.into_iter().collect::<Option<Vec<_>>>()?.try_into().ok()?;
        Some(Self { tree: Tree::copy_of(&testdata("machine-code")), tools })
    }

    fn tool(&self, index: usize, arguments: &[&[&str]]) {
        Run::of(Command::new(&self.tools[index]).args(arguments.concat()).current_dir(self.tree.root()))
            .expect_status(0);
    }

    fn compile(&self, source: &str, object: &str, flags: &[&str]) {
        let target = ["-target", "arm64-apple-ios15", "-fobjc-arc", "-nostdlibinc", "-w"];
        let headers: &[&str] = if source.ends_with(".m") { &["-include", "Sdk.h"] } else { &[] };
        self.tool(0, &[&target, headers, flags, &["-c", source, "-o", object]]);
    }

    fn link(&self, objects: &[&str], dylib: &str, flags: &[&str]) {
        let target = ["-arch", "arm64", "-platform_version", "ios", "15.0", "15.0", "-dylib"];
        self.tool(1, &[&target, &["-undefined", "dynamic_lookup", "-o", dylib], flags, objects]);
    }

    fn strip(&self, dylib: &str) {
        self.tool(2, &[&["-x", dylib]]);
    }

    /// The severity and message of each finding, sorted. There must be no problem.
    #[track_caller]
    fn findings(&self, paths: &[&str]) -> Vec<String> {
        let document = self.tree.json(&[&["check"], paths].concat());
        assert_eq!(document["problems"], json!([]), "{paths:?}");
        let brief =
            |it: &Value| format!("{} {}", it["severity"].as_str().unwrap(), it["message"].as_str().unwrap());
        let mut findings: Vec<_> = items(&document["findings"]).map(brief).collect();
        findings.sort();
        findings
    }

    /// The steps of the first finding's chain.
    fn chain(&self, paths: &[&str]) -> Vec<String> {
        let document = self.tree.json(&[&["check"], paths].concat());
        items(&document["findings"][0]["related"])
            .map(|it| it["message"].as_str().unwrap().to_owned())
            .collect()
    }

    /// The events, and the work of each root.
    fn launch(&self, path: &str) -> Value {
        let program = &self.tree.json(&["cost", path])["programs"][0];
        let events: Vec<_> = items(&program["events"]).map(|it| json!([it["label"], it["may"]])).collect();
        let work = |root: &Value| {
            let counts = ["classes_realized", "initializes", "swizzles", "heavy_calls"]
                .map(|key| &root["counts"][key]);
            json!([root["label"], counts])
        };
        json!([events, items(&program["cost"]["roots"]).map(work).collect::<Vec<_>>()])
    }

    /// What the lines of a file say that start with `// KEY: `, sorted.
    fn expected(&self, file: &str, key: &str) -> Vec<String> {
        let (text, start) = (self.tree.read(file), format!("// {key}: "));
        let mut lines: Vec<_> =
            text.lines().filter_map(|line| line.strip_prefix(&start)).map(String::from).collect();
        lines.sort();
        lines
    }
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().unwrap().iter()
}

fn expect_same_as_source(source: &str) {
    let Some(shop) = Workshop::new() else { return };
    let (findings, launch) = (shop.expected(source, "finds"), shop.launch(source));
    let expect_same = |binary: &str, how: &str| {
        assert_eq!(shop.findings(&[binary]), findings, "{binary} {how}");
        assert_eq!(shop.launch(binary), launch, "{binary} {how}");
    };
    expect_same(source, "as source");
    for (level, binds) in LEVELS.into_iter().zip(["-no_fixup_chains", "-fixup_chains", "-fixup_chains"]) {
        shop.compile(source, "Case.o", &[level]);
        expect_same("Case.o", level);
        shop.link(&["Case.o"], "Case.dylib", &[binds]);
        shop.strip("Case.dylib");
        expect_same("Case.dylib", level);
    }
    shop.compile(
        source,
        "Case.o",
        &["-Os", "-target", "arm64e-apple-ios15", "-fptrauth-calls", "-fptrauth-returns"],
    );
    expect_same("Case.o", "for arm64e");
}

#[test]
fn stored_objects_are_followed() {
    expect_same_as_source("singletons.m");
}

#[test]
fn swizzles_keep_their_targets() {
    expect_same_as_source("swizzles.m");
    let Some(shop) = Workshop::new() else { return };
    shop.compile("swizzles.m", "Case.o", &["-Oz"]);
    let model = shop.tree.json(&["model", "Case.o"]);
    let mut methods: Vec<_> =
        items(&model["programs"][0]["swizzles"]).map(|it| it["method"].as_str()).collect();
    methods.sort_unstable();
    let expected = shop.expected("swizzles.m", "swizzles");
    assert_eq!(methods, Vec::from_iter(expected.iter().map(|method| Some(method.as_str()))));
}

#[test]
fn control_flow_is_followed_along_its_edges() {
    expect_same_as_source("control.m");
}

#[test]
fn blocks_run_as_their_queues_say() {
    expect_same_as_source("queues.m");
}

#[test]
fn globals_and_guards_keep_their_meaning() {
    expect_same_as_source("order.m");
}

#[test]
fn what_only_apples_tools_emit_is_understood() {
    let Some(shop) = Workshop::new() else { return };
    shop.compile("apple.s", "Apple.o", &[]);
    shop.link(&["Apple.o"], "Apple.dylib", &["-fixup_chains"]);
    shop.link(&["Apple.o"], "Small.dylib", &["-objc_stubs_small"]);
    shop.strip("Small.dylib");
    for binary in ["Apple.o", "Apple.dylib", "Small.dylib"] {
        assert_eq!(shop.findings(&[binary]), shop.expected("apple.s", "finds"), "{binary}");
    }
}

const CALLER: &str = "@interface Sdk : NSObject\n+ (void)start;\n@end\nvoid report(void) { sleep(1); }\n\
                      @interface App : NSObject\n@end\n@implementation App\n+ (void)load { [Sdk start]; }\n@end\n\
                      int main(void) { return 0; }";
const SDK: &str = "void prepare(void);\n@interface Sdk : NSObject\n@end\n@implementation Sdk\n\
                   __attribute__((noinline)) static void begin(void) { prepare(); rand(); }\n\
                   + (void)start { begin(); }\n@end";
const SUPPORT: &str = "void report(void);\nvoid prepare(void) { report(); }";

#[test]
fn calls_cross_between_sources_and_binaries() {
    let Some(shop) = Workshop::new() else { return };
    [("App/App.m", CALLER), ("Sdk.m", SDK), ("Support.m", SUPPORT)]
        .iter()
        .for_each(|(path, text)| shop.tree.write(path, text));
    shop.compile("Sdk.m", "Sdk.o", &["-Os"]);
    shop.compile("Support.m", "Support.o", &["-Os"]);
    shop.tool(3, &[&["--format=darwin", "rc", "libSupport.a", "Support.o"]]);
    shop.link(&["Sdk.o"], "Sdk.dylib", &[]);
    let paths = ["App", "Sdk.dylib", "libSupport.a"];
    assert_eq!(shop.findings(&paths), ["warning +[App load] sleeps before main"]);
    assert_eq!(shop.chain(&paths), ["+[App load]", "+[Sdk start]", "begin", "prepare", "report", "sleep"]);
    shop.strip("Sdk.dylib");
    assert!(shop.chain(&paths)[2].starts_with("0x"), "{:?}", shop.chain(&paths));
}

#[test]
fn a_source_calls_a_cxx_function_of_a_binary() {
    let Some(shop) = Workshop::new() else { return };
    shop.tree.write(
        "App/main.mm",
        "void warm(int);\n__attribute__((constructor)) void start() { warm(1); }\nint main() {}",
    );
    shop.tree.write("Core.cpp", "extern \"C\" void sleep(int);\nvoid warm(int seconds) { sleep(seconds); }");
    shop.compile("Core.cpp", "Core.o", &["-Os"]);
    assert_eq!(shop.chain(&["App", "Core.o"]), ["start", "warm", "sleep"]);
}

#[test]
fn a_hazard_in_a_dependency_is_a_note_unless_the_binary_is_named() {
    let Some(shop) = Workshop::new() else { return };
    shop.tree.write("Ads.m", "__attribute__((constructor)) void start(void) { sleep(1); }");
    shop.tree.write("App/main.m", "int main(void) { return 0; }");
    shop.tree.write("App/Pods/Ads/.keep", "");
    shop.compile("Ads.m", "App/Pods/Ads/Ads.o", &["-Os"]);
    shop.tree.write(
        "App/loadlint.toml",
        "[[image]]\nname = 'App'\nkind = 'executable'\nsources = ['main.m', 'Pods/Ads/Ads.o']",
    );
    assert_eq!(shop.findings(&["App"]), ["note start sleeps before main"]);
    assert_eq!(shop.findings(&["App/Pods/Ads/Ads.o"]), ["warning start sleeps before main"]);
}

fn constructor(code: &str) -> String {
    format!(
        ".text\n.p2align 2\n_start:\n{code}\n.section __DATA,__mod_init_func,mod_init_funcs\n.quad _start\n"
    )
}

#[test]
fn code_that_cannot_be_lifted_is_a_problem_that_names_the_function() {
    let Some(shop) = Workshop::new() else { return };
    let nested_loops = (0..40)
        .map(|depth| format!("L{depth}: nop\n"))
        .chain((0..40).rev().map(|depth| format!("cbz x{}, L{depth}\n", depth % 8)));
    for (code, cause) in [
        ("nop\n.long 0xffffffff".to_owned(), "has bytes at 0x4 that are not a known instruction"),
        (".rept 50001\nnop\n.endr".to_owned(), "is longer than the limit of 50000 instructions"),
        (nested_loops.collect(), "has more loops"),
    ] {
        shop.tree.write("Bad.s", constructor(&format!("{code}\nret")));
        shop.compile("Bad.s", "Bad.o", &[]);
        let model = shop.tree.json(&["model", "Bad.o"]);
        let message = model["problems"][0]["message"].as_str().unwrap_or_default();
        assert!(message.contains("start, that was not read") && message.contains(cause), "{model}");
        assert_eq!(model["programs"][0]["events"][0]["body_read"], false);
    }
}

#[test]
fn an_unknown_indirect_call_is_counted() {
    let Some(shop) = Workshop::new() else { return };
    shop.tree.write("Call.s", constructor("ldr x8, [x0]\nldr x8, [x8, #24]\nblraaz x8\nldr x9, [x0]\nbr x9"));
    shop.compile("Call.s", "Call.o", &["-target", "arm64e-apple-ios15"]);
    assert_eq!(shop.tree.json(&["cost", "Call.o"])["programs"][0]["cost"]["total"]["calls_not_followed"], 2);
}

#[test]
fn an_empty_object_with_embedded_bitcode_is_not_taken_for_bitcode() {
    let Some(shop) = Workshop::new() else { return };
    let bundle = ".section __LLVM,__bundle\n.ascii \"xar!\"\n";
    shop.tree.write("Empty.s", bundle);
    shop.tree.write("Only.s", format!("{bundle}.globl _start\n.text\n_start:\n"));
    shop.compile("Empty.s", "Empty.o", &[]);
    shop.compile("Only.s", "Only.o", &[]);
    shop.compile("queues.m", "Case.o", &[]);
    shop.tool(3, &[&["--format=darwin", "rc", "libCase.a", "Empty.o", "Case.o"]]);
    assert_eq!(shop.findings(&["libCase.a"]), shop.expected("queues.m", "finds"));
    shop.tree.run(&["Only.o"]).expect_error(&["is LLVM bitcode"]);
}
