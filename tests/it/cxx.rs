//! C++ in source: which globals are roots, and which calls are followed.

use std::process::Command;

use serde_json::Value;

use crate::support::{Run, Tree, require_tool};

const DECLARATIONS: &str = r#"
int compute();
constexpr int twice(int x) { return 2 * x; }
extern const int kOutside;
extern int counter;
const int kInside = 3;
enum class Mode { Fast, Slow };
struct Plain { int a; const char *b; };
struct Filled { int a = 1; Filled() = default; };
struct Computed { int a = compute(); };
struct Folded { int a; constexpr Folded(int a) : a(a) {} };
struct Closing { ~Closing(); };
struct Polymorphic { virtual void run(); virtual ~Polymorphic(); };
struct Trivial { ~Trivial() = default; };
namespace kit {
class Lock { public: Lock(); explicit Lock(bool on); Lock(Mode mode, int tries = 1); static Lock shared; struct Token { Token(); }; };
}
struct Holder { kit::Lock lock; };
struct Derived : kit::Lock {};
template <class T, int N = 1> struct Table { T items[N]; Table(); };
typedef kit::Lock Guard;
using Number = long;
"#;

/// Each defines at most one global.
const GLOBALS: [&str; 45] = [
    "int g = 1;",
    "int g = compute();",
    "int g = twice(kInside) + 1;",
    "int g = twice(compute());",
    "int g = kOutside;",
    "int g = counter;",
    "int *g = &counter;",
    "Number g = Number(2);",
    "Mode g = Mode::Fast;",
    "Plain g;",
    "Plain g = {.a = 1, .b = \"a\"};",
    "Plain g = {1, \"a\"};",
    "Plain g{compute(), nullptr};",
    "Plain g[] = {{1, \"a\"}, {2, \"b\"}};",
    "Filled g;",
    "Computed g;",
    "Folded g(1);",
    "Folded g = 1;",
    "Folded g(compute());",
    "Closing g;",
    "[[clang::no_destroy]] Closing g;",
    "Polymorphic g;",
    "Trivial g;",
    "Closing::~Closing() = default;",
    "Closing::~Closing() noexcept = default;",
    "kit::Lock g;",
    "kit::Lock g(false);",
    "kit::Lock g{false};",
    "kit::Lock g(Mode::Fast);",
    "kit::Lock g(counter);",
    "kit::Lock g(Mode);",
    "kit::Lock g[2];",
    "kit::Lock *g;",
    "extern kit::Lock g;",
    "kit::Lock kit::Lock::shared;",
    "kit::Lock::Token g;",
    "static auto *g = new Plain;",
    "Holder g;",
    "Derived g;",
    "Table<int> g;",
    "namespace { Guard g; }",
    "kit::Lock g(\n#if 1\ntrue\n#else\nfalse\n#endif\n);",
    "Plain g = {\n#if 1\ncompute(),\n#endif\n\"a\" };",
    "int g = [] {\n#if 1\nreturn compute();\n#endif\n}();",
    "auto g = [] { return compute(); };",
];

/// The roots of each source, with `?` after one that may not exist.
fn roots(declarations: &str, definitions: &[&str]) -> Vec<Vec<String>> {
    let tree = Tree::new(&[("Kit.h", declarations), ("Anchor.m", "@implementation Anchor @end")]);
    for (index, definition) in definitions.iter().enumerate() {
        tree.write(&format!("{index}.mm"), format!("#include \"Kit.h\"\n{definition}\n"));
    }
    let order = tree.json(&["order"]);
    let events = order["programs"][0]["events"].as_array().unwrap();
    let brief = |event: &Value| {
        format!("{}{}", event["label"].as_str().unwrap(), if event["may"] == true { "?" } else { "" })
    };
    let of_file =
        |index| events.iter().filter(|event| event["file"] == format!("{index}.mm")).map(brief).collect();
    (0..definitions.len()).map(of_file).collect()
}

#[test]
fn the_roots_are_those_that_clang_emits() {
    let Some(clang) = require_tool(&["clang-19", "clang"]) else { return };
    let tree = Tree::new(&[]);
    let mut wrong = Vec::new();
    for (definition, found) in GLOBALS.iter().zip(roots(DECLARATIONS, &GLOBALS)) {
        tree.write("A.mm", format!("{DECLARATIONS}{definition}\n"));
        let mut command = Command::new(&clang);
        command
            .current_dir(tree.root())
            .args("-S -emit-llvm -w -std=gnu++20 --target=arm64-apple-ios13 -o - A.mm".split(' '));
        let emits = Run::of(&mut command).expect_status(0).stdout.contains("__cxx_global_var_init");
        if found.len() != usize::from(emits) || found.concat().ends_with('?') {
            wrong.push(format!("{definition} gives {found:?}"));
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn standard_and_unknown_types_are_roots_where_they_need_code() {
    let cases = [
        ("const std::string g(\"a\");", "g"),
        ("static std::unordered_map<std::string, int> g;", "g"),
        ("using namespace std; vector<int> g = {1, 2};", "g"),
        ("using Path = std::string; Path g;", "g"),
        ("std::unique_ptr<int> g;", "g"),
        ("std::array<std::string, 2> g;", "g"),
        ("auto g = std::chrono::steady_clock::now();", "g"),
        ("std::array<int, 2> g = {1, 2};", ""),
        ("std::atomic<bool> g{false};", ""),
        ("std::once_flag g;", ""),
        ("const std::chrono::seconds g(3);", ""),
        ("constexpr std::string_view g = \"a\";", ""),
        ("int g = std::numeric_limits<int>::max();", ""),
        ("static pthread_mutex_t g = PTHREAD_MUTEX_INITIALIZER;", ""),
        ("static NSString *const g = @\"a\";", ""),
        ("missing::Registry g;", "g?"),
        ("Unread::Unread(int) {} Unread g(1);", "g"),
        ("struct Open { virtual ~Open() = default; } g;", "g?"),
        ("struct Point { int x; Point(int x) : x(x) {} } g(1);", "g?"),
        ("static CGSize g = CGSizeMake(1, 2);", "g?"),
    ];
    for ((definition, expected), found) in cases.iter().zip(roots("", &cases.map(|case| case.0))) {
        assert_eq!(found.concat(), *expected, "{definition}");
    }
}

#[test]
fn each_unit_constructs_the_static_globals_of_its_headers() {
    let source = "#include \"Keys.h\"\n";
    let tree = Tree::new(&[
        ("Keys.h", "static const std::string kKey = \"a\";"),
        ("A.mm", source),
        ("B.cpp", source),
        ("C.m", "@implementation C @end"),
    ]);
    assert_eq!(tree.json(&["order"])["programs"][0]["events"].as_array().unwrap().len(), 2);
}

const CLASSES: &str = r#"
namespace kit {
struct Slow { Slow() { sleep(1); } };
struct Quiet { void wait() {} };
struct Base { virtual void run() {} void rest() { sleep(1); } };
struct Busy : Base { void run() override { rest(); } };
struct Owner { Slow slow; };
struct Filled { int value = nap(); static int nap() { return sleep(1); } };
class Engine {
public:
    Engine() {}
    explicit Engine(bool warm) : Engine(1, 2) {}
    Engine(int a, int b);
    static Engine &shared();
    void wait();
    void tune(int level) {}
    void tune(int level, int pause, bool fine = true);
    void pick(int number) { sleep(1); }
    void pick(const char *name) {}
    Quiet quiet;
    Busy *busy;
    struct Part { void heat() { sleep(1); } };
};
void boot();
}
namespace other { void boot(); }
"#;

const MEMBERS: &str = r#"#include "Kit.h"
namespace kit {
Engine::Engine(int a, int b) : busy(new Busy) { wait(); }
Engine &Engine::shared() { static Engine engine; return engine; }
void Engine::wait() { sleep(1); }
void Engine::tune(int level, int pause, bool fine) { busy->run(); }
void boot() { sleep(1); }
}
void other::boot() {}
"#;

/// The rules that a `+load` with this code breaks.
fn broken_rules(code: &str) -> String {
    let source = format!("#include \"Kit.h\"\n@implementation A\n+ (void)load {{ {code} }}\n@end\n");
    let findings = Tree::new(&[("A.mm", &source), ("Kit.h", CLASSES), ("Kit.cpp", MEMBERS)]).findings(&[]);
    let rules = findings.iter().filter_map(|finding| finding.split(' ').nth(1)?.strip_suffix("-before-main"));
    rules.collect::<Vec<_>>().join(" ")
}

#[test]
fn constructors_and_members_of_a_known_class_are_followed() {
    for code in [
        "kit::Slow slow;",
        "new kit::Slow;",
        "kit::Owner owner;",
        "kit::Filled filled{};",
        "kit::Engine engine(false);",
        "auto engine = std::make_shared<kit::Engine>(1, 2);",
        "kit::Engine engine; engine.wait();",
        "kit::Engine::shared().wait();",
        "auto &engine = kit::Engine::shared(); engine.tune(1, 2);",
        "auto engine = std::make_unique<kit::Engine>(); (*engine).wait();",
        "kit::Base *task = new kit::Busy(); task->run();",
        "kit::Engine::Part part; part.heat();",
        "kit::boot();",
    ] {
        assert_eq!(broken_rules(code), "blocking", "{code}");
    }
}

#[test]
fn another_overload_class_or_namespace_is_not_followed() {
    for code in [
        "kit::Engine engine;",
        "kit::Slow *slow;",
        "kit::Engine engine; engine.tune(1);",
        "kit::Engine engine; engine.pick(\"a\");",
        "kit::Engine engine; engine.quiet.wait();",
        "kit::Engine engine; kit::Engine copy(engine);",
        "auto engine = unknown(); engine->wait();",
        "other::boot();",
    ] {
        assert_eq!(broken_rules(code), "", "{code}");
    }
}

#[test]
fn the_standard_library_starts_threads_sleeps_and_opens_files() {
    for (code, rule) in [
        ("std::thread([] {}).detach();", "concurrency"),
        ("std::thread worker(work);", "concurrency"),
        ("std::vector<std::thread> pool; pool.emplace_back(work);", "concurrency"),
        ("auto result = std::async(std::launch::async, work);", "concurrency"),
        ("std::this_thread::sleep_for(std::chrono::seconds(1));", "blocking"),
        ("std::ifstream file(\"a\");", "io"),
        ("std::ofstream file; file.open(\"a\");", "io"),
        ("std::thread idle; std::ifstream closed;", ""),
        ("std::async(std::launch::deferred, work);", ""),
    ] {
        assert_eq!(broken_rules(code), rule, "{code}");
    }
}

#[test]
fn a_load_that_uses_a_global_before_its_constructor_is_an_error() {
    for (global, code, is_error) in [
        ("static std::string g;", "g = \"a\";", true),
        ("static std::map<int, int> g;", "g[1] = 2;", true),
        (
            "struct R { static std::vector<int> all; static void add() { all.push_back(1); } }; std::vector<int> R::all;",
            "R::add();",
            true,
        ),
        ("static int g = compute();", "use(g);", true),
        ("static std::unique_ptr<int> g;", "g = std::make_unique<int>(1);", false),
        ("static std::mutex g;", "g.lock();", false),
        ("static missing::Registry g;", "g.add();", false),
        ("static std::string g;", "keep(&g);", false),
        ("static std::string g; struct S { int g; void set() { g = 1; } };", "S s; s.set();", false),
    ] {
        let tree = Tree::new(&[(
            "A.mm",
            &format!("{global}\n@implementation A\n+ (void)load {{ {code} }}\n@end\n"),
        )]);
        let is_found =
            tree.findings(&[]).iter().any(|finding| finding.starts_with("error load-order-dependency"));
        assert_eq!(is_found, is_error, "{global} {code}");
    }
}
