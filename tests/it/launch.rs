//! The simulated launch: triggered work, early realization, cost, and call graphs of awkward shapes.

use serde_json::Value;

use crate::support::Tree;

fn class(name: &str, superclass: &str, methods: &str) -> String {
    format!("@interface {name} : {superclass}\n@end\n@implementation {name}\n{methods}\n@end\n")
}

fn program(source: &str) -> Value {
    Tree::new(&[("A.m", source)]).json(&["model"])["programs"][0].take()
}

fn column<'v>(rows: &'v Value, field: &str) -> Vec<&'v Value> {
    rows.as_array().unwrap().iter().map(|row| &row[field]).collect()
}

fn row<'v>(rows: &'v Value, field: &str, value: &str) -> &'v Value {
    rows.as_array()
        .unwrap()
        .iter()
        .find(|row| row[field] == value)
        .unwrap_or_else(|| panic!("no {value} in {rows}"))
}

#[test]
fn a_condition_marks_triggered_work_as_may() {
    let program = program(
        &[
            class("Sure", "NSObject", "+ (void)initialize {}"),
            class("Unsure", "NSObject", "+ (void)initialize {}"),
            class("Never", "NSObject", "+ (void)initialize {}"),
            class(
                "Boot",
                "NSObject",
                "+ (void)load { [Sure class]; if (getenv(\"X\")) [Unsure class]; if (0) [Never class]; }",
            ),
        ]
        .concat(),
    );
    assert_eq!(
        column(&program["events"], "label"),
        ["+[Boot load]", "+[Sure initialize]", "+[Unsure initialize]"]
    );
    assert_eq!(column(&program["events"], "may"), [false, false, true]);
    assert_eq!(column(&program["events"], "depth"), [0, 1, 1]);
    assert_eq!(column(&program["realized"], "class"), ["Boot", "Sure", "Unsure"]);
    assert_eq!(column(&program["realized"], "may"), [false, false, true]);
}

#[test]
fn an_initialize_that_calls_its_trigger_gets_past_the_send() {
    let program = program(
        &[
            "static void Touch(void) { [First class]; [Second class]; }\n".to_owned(),
            class("First", "NSObject", "+ (void)initialize { Touch(); [Third class]; }"),
            class("Second", "NSObject", "+ (void)initialize {}"),
            class("Third", "NSObject", "+ (void)initialize {}"),
            class("Boot", "NSObject", "+ (void)load { Touch(); }"),
        ]
        .concat(),
    );
    let expected = ["+[Boot load]", "+[First initialize]", "+[Second initialize]", "+[Third initialize]"];
    assert_eq!(column(&program["events"], "label"), expected);
}

#[test]
fn a_class_scan_realizes_every_class() {
    let scan = class("Boot", "NSObject", "+ (void)load { objc_copyClassList(NULL); }");
    let program = program(&(class("Idle", "NSObject", "") + &scan));
    assert_eq!(column(&program["realized"], "class"), ["Boot", "Idle"]);
}

#[test]
fn deleting_a_root_saves_only_what_no_other_needs() {
    let program = program(
        &[
            class("Base", "NSObject", "- (void)a {}\n- (void)b {}"),
            class("Disk", "NSObject", "+ (void)initialize { fopen(\"a\", \"r\"); }"),
            class("Left", "Base", "+ (void)load { [Disk class]; }"),
            class("Right", "Base", "+ (void)load { [Disk class]; sleep(1); }"),
        ]
        .concat(),
    );
    let cost = &program["cost"];
    assert_eq!(column(&cost["roots"], "label"), ["+[Right load]", "+[Left load]"]);
    let right = row(&cost["roots"], "label", "+[Right load]");
    assert_eq!([&right["counts"]["classes_realized"], &right["saved"]["classes_realized"]], [3, 1]);
    assert_eq!(right["counts"]["heavy_calls"], serde_json::json!({"blocking": 1, "io": 1}));
    assert_eq!(right["saved"]["heavy_calls"], serde_json::json!({"blocking": 1}));
    assert_eq!(
        [&cost["total"]["classes_realized"], &cost["total"]["initializes"], &cost["total"]["loads"]],
        [4, 1, 2]
    );
}

#[test]
fn what_runs_once_is_blamed_on_the_first_root() {
    let source = [
        "static void Once(void) { static dispatch_once_t t; dispatch_once(&t, ^{ fopen(\"a\", \"r\"); }); }\n",
        "static void Always(void) { sleep(1); }\n",
        &class("First", "NSObject", "+ (void)load { Once(); Always(); }"),
        &class("Second", "NSObject", "+ (void)load { Once(); Always(); }"),
    ];
    let report = Tree::new(&[("A.m", &source.concat())]).json(&["check"]);
    let expected = [
        "+[First load] opens a file before main",
        "+[First load] sleeps before main",
        "+[Second load] sleeps before main",
    ];
    assert_eq!(column(&report["findings"], "message"), expected);
}

#[test]
fn an_error_report_is_not_launch_code() {
    let with = |statement: &str| {
        let source = format!(
            "void ABLogError(id text) {{ fopen(\"log\", \"a\"); }}\nvoid ABLog(id text) {{ ABLogError(text); }}\n{}",
            class("Boot", "NSObject", &format!("+ (void)load {{ {statement} }}"))
        );
        Tree::new(&[("A.m", &source)]).findings(&[]).len()
    };
    assert_eq!(with("if (!Ready()) ABLogError(@\"no\");"), 0);
    assert_eq!(with("if (!Ready()) ABLog(@\"Failed to start\");"), 0);
    assert_eq!(with("if (Ready()) ABLog(@\"Started\");"), 1);
    assert_eq!(with("ABLogError(@\"always\");"), 1);
}

/// `F0` is called by a `+load`, and the last function opens a file.
fn chain(length: usize, calls: impl Fn(usize) -> String) -> Tree {
    let functions: String =
        (0..length).map(|level| format!("void F{level}(int a, int b) {{ {} }}\n", calls(level))).collect();
    let end = format!("void F{length}(int a, int b) {{ fopen(\"a\", \"r\"); }}\n");
    Tree::new(&[("A.m", &(functions + &end + &class("Boot", "NSObject", "+ (void)load { F0(0, 0); }")))])
}

#[test]
fn fan_out_and_recursion_are_simply_analysed() {
    let doubling = |level: usize| format!("F{0}(1, a); F{0}(b, 2);", level + 1);
    let cyclic =
        |level: usize| format!("if (a == b) F0({level}, a); F{0}(b, {level}); F{0}({level}, a);", level + 1);
    let wrapping = |level: usize| format!("F{0}(^{{ a(); }}, b); F{0}(a, ^{{ a(); b(); }});", level + 1);
    for tree in [chain(60, doubling), chain(30, cyclic), chain(40, wrapping)] {
        let report = tree.json(&["check"]);
        assert_eq!(column(&report["findings"], "rule"), ["io-before-main"]);
        assert_eq!(report["problems"], serde_json::json!([]));
    }
}

#[test]
fn many_roots_each_need_the_shared_helpers_that_they_reach() {
    const COUNT: usize = 300;
    const LOOP_START: usize = 200;
    // Each helper uses a class and calls the next. The last goes back into the chain.
    let link = |index: usize| {
        let next = if index + 1 == COUNT { LOOP_START } else { index + 1 };
        class(&format!("Used{index}"), "NSObject", "")
            + &format!("void help{index}(void) {{ [Used{index} class]; help{next}(); }}\n")
            + &class(&format!("Root{index}"), "NSObject", &format!("+ (void)load {{ help{index}(); }}"))
    };
    let cost = Tree::new(&[("A.m", &(0..COUNT).map(link).collect::<String>())]).json(&["cost"]);
    let roots = cost["programs"][0]["cost"]["roots"].as_array().unwrap();
    for index in 0..COUNT {
        let root = roots.iter().find(|root| root["label"] == format!("+[Root{index} load]")).unwrap();
        assert_eq!(root["counts"]["classes_realized"], 1 + COUNT - index.min(LOOP_START), "root {index}");
    }
}

#[test]
fn a_chain_past_the_limit_is_a_problem() {
    let straight = |level: usize| format!("F{}(a, b);", level + 1);
    assert_eq!(chain(900, straight).findings(&[]).len(), 1);
    let report = chain(20_000, straight).json(&["check"]);
    assert_eq!(column(&report["problems"], "file"), ["A.m"]);
    assert!(report["problems"][0]["message"].as_str().unwrap().contains("limit of 1000 calls"));
}

#[test]
fn a_superclass_cycle_is_a_problem_and_the_rest_is_analysed() {
    let cycle = class("Egg", "Hen", "+ (void)load { [self class]; }") + &class("Hen", "Egg", "");
    let tree =
        Tree::new(&[("A.m", &cycle), ("B.m", &class("Boot", "NSObject", "+ (void)load { sleep(1); }"))]);
    let report = tree.json(&["check"]);
    assert_eq!(column(&report["findings"], "rule"), ["blocking-before-main"]);
    assert_eq!(column(&report["problems"], "file"), ["A.m"]);
    assert!(report["problems"][0]["message"].as_str().unwrap().contains("inherits from itself"));
}

#[test]
fn a_flag_that_nothing_changes_decides_a_condition() {
    let with = |declarations: &str| {
        let source =
            declarations.to_owned() + &class("Boot", "NSObject", "+ (void)load { if (kOn) sleep(1); }");
        Tree::new(&[("A.m", &source)]).findings(&[]).len()
    };
    assert_eq!(with("static const BOOL kOn = NO;\n"), 0);
    assert_eq!(with("static const BOOL kOn = YES;\n"), 1);
    assert_eq!(with("static BOOL kOn = NO;\nvoid TurnOn(void) { kOn = YES; }\n"), 1);
}

#[test]
fn a_new_call_under_an_accepted_root_is_new() {
    let boot = class("Boot", "NSObject", "+ (void)load { fopen(\"a\", \"r\"); Unlock(); }");
    let tree = Tree::new(&[("A.m", &boot), ("Keys.m", "void Unlock(void) {}")]);
    tree.run(&["--write-baseline", "b.json"]).expect_status(0);
    tree.run(&["--baseline", "b.json"]).expect_status(0);
    tree.write("Keys.m", "void Unlock(void) { SecItemCopyMatching(0, 0); }");
    tree.run(&["--baseline", "b.json", "--focus", "Keys.m"]).expect_status(1);
}

#[test]
fn a_finding_has_one_name_for_a_renamed_class() {
    let store = class("Store", "NSObject", "+ (void)load { [self warm]; }\n+ (void)warm { sleep(1); }");
    let source = format!("__attribute__((objc_runtime_name(\"ShopStore\")))\n{store}");
    let finding = Tree::new(&[("A.m", &source)]).json(&["check"])["findings"][0].to_string();
    assert!(finding.contains("+[ShopStore load]") && finding.contains("+[ShopStore warm]"), "{finding}");
    assert!(!finding.contains("[Store "), "{finding}");
}

#[test]
fn code_is_conditional_only_while_another_path_goes_around_it() {
    for (flow, may) in [
        ("if (Skip()) goto done; Work(); done: USE;", false),
        ("if (Skip()) goto done; USE; done: ;", true),
        ("switch (Kind()) { case 1: break; default: Work(); } USE;", false),
        ("while (More()) { if (Done()) break; } USE;", false),
        ("do { USE; } while (More());", false),
        ("do { if (Skip()) break; USE; } while (0);", true),
        ("if (Broken()) @throw Reason(); USE;", false),
        ("@try { if (Skip()) return; } @catch (id error) {} @finally { USE; }", false),
        ("@try { if (Skip()) return; } @finally {  Work(); } USE;", true),
    ] {
        let load = format!("+ (void)load {{ {} }}", flow.replace("USE", "[Late class]"));
        let source = class("Late", "NSObject", "+ (void)initialize {}") + &class("Boot", "NSObject", &load);
        assert_eq!(row(&program(&source)["events"], "label", "+[Late initialize]")["may"], may, "{flow}");
    }
}

#[test]
fn a_call_that_is_passed_over_for_its_name_is_counted() {
    let helper = "static void assertStoreExists(void) { fopen(\"store\", \"r\"); }\n";
    let boot = class("Boot", "NSObject", "+ (void)load { if (getenv(\"STORE\")) assertStoreExists(); }");
    assert_eq!(program(&format!("{helper}{boot}"))["cost"]["total"]["calls_not_followed"], 1);
}

#[test]
fn a_root_past_the_budget_is_a_problem_and_later_roots_are_traced() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut methods = "+ (void)load { [self m0:@\"x\"]; }\n".to_owned();
    for number in 0..400 {
        let call = |suffix| {
            format!("if (x()) [self m{}:[s stringByAppendingString:@\"{suffix}\"]];", random.usize(..400))
        };
        methods += &format!("+ (void)m{number}:(NSString *)s {{ {} }}\n", [0, 1, 2].map(call).concat());
    }
    let source =
        class("Maze", "NSObject", &methods) + &class("Late", "NSObject", "+ (void)load { sleep(1); }");
    let report = Tree::new(&[("A.m", &source)]).json(&["check"]);
    assert!(report["problems"].to_string().contains("limit of 1000000 steps"), "{}", report["problems"]);
    assert_eq!(column(&report["findings"], "rule"), ["blocking-before-main"]);
}
