//! `--profile`: measured time from `xctrace export` and from folded stacks.

use serde_json::{Value, json};

use super::{loader, texts};
use crate::support::{Tree, as_people_save};

const LOADS: &str = "start;dyld4::prepare(dyld4::APIs&, dyld3::MachOAnalyzer const*);load_images";
const INITIALIZERS: &str = "start;dyld4::Loader::findAndRunAllInitializers(dyld4::RuntimeState&) const";

const EXPORT: &str = r#"<?xml version="1.0"?>
<trace-query-result><node><schema name="time-profile"><col><name>Weight</name></col></schema>
<row><thread id="1"><process id="2" fmt="App (7)"/></thread><process ref="2"/><weight id="3">1000000</weight>
<backtrace id="4"><frame id="5" name="+[Quick load]"><binary id="6" name="App"/></frame>
<frame id="7" name="load_images"/><frame id="8" name="dyld4::prepare(dyld4::APIs&amp;)"/></backtrace></row>
<row><thread ref="1"/><process ref="2"/><weight ref="3"/><backtrace ref="4"/></row>
<row><process ref="2"/><weight id="9">2500000</weight><tagged-backtrace id="10"><backtrace ref="4"/></tagged-backtrace></row>
<row><process ref="2"/><weight ref="3"/><tagged-backtrace ref="10"/></row>
<row><process ref="2"/><weight ref="3"/><tagged-backtrace><frame name="+[Slow load]"/><frame ref="7"/></tagged-backtrace></row>
<row><process ref="2"/><weight ref="9"/><backtrace><frame name="0x1f0"><binary name="Ads"/></frame><frame ref="7"/></backtrace></row>
<row><process ref="2"/><weight ref="3"/><sentinel/></row>
<row><process fmt="backboardd (3)"/><weight ref="9"/><backtrace><frame ref="8"/></backtrace></row>
</node></trace-query-result>
"#;

fn app() -> Tree {
    Tree::new(&[
        ("App.m", &(loader("Slow", "sleep(1);") + &loader("Quick", ""))),
        ("Boot.mm", "__attribute__((constructor)) static void boot(void) {}"),
        ("Odd+Name.mm", "static id gOne = [NSObject new];\nstatic id gTwo = [NSObject new];"),
    ])
}

fn cost(tree: &Tree, profile: impl AsRef<[u8]>) -> Value {
    tree.write("profile", profile);
    tree.json(&["cost", "--no-project", "--profile", "profile"])["programs"][0]["cost"].take()
}

/// The rows that have any time, in their order.
fn times(rows: &Value) -> Vec<(&str, f64)> {
    let times = rows.as_array().unwrap().iter().map(|row| row["measured_ms"].as_f64().unwrap());
    texts(rows, "label").into_iter().zip(times).filter(|(_, time)| *time > 0.0).collect()
}

#[test]
fn an_export_ranks_the_roots_by_time() {
    let tree = app();
    let cost = cost(&tree, EXPORT);
    assert_eq!(times(&cost["roots"]), [("+[Quick load]", 5.5), ("+[Slow load]", 1.0)]);
    assert_eq!(times(&cost["savings"]), times(&cost["roots"]));
    let measured = &cost["measured"];
    assert_eq!(times(&measured["unattributed"]), [("code without symbols in Ads", 2.5)]);
    assert_eq!([&measured["before_main_ms"], &measured["without_stack_ms"]], [9.0, 1.0]);

    let shown = tree.run(&["cost", "--no-project", "--profile", "profile"]).stdout;
    for part in ["Measured 9.0 ms before main in App", "5.5 ms  +[Quick load]", "not symbolicated"] {
        assert!(shown.contains(part), "{part}:\n{shown}");
    }
    tree.run(&["report", "--no-project", "--profile", "profile", "-o", "page.html"]).expect_status(0);
}

#[test]
fn each_folded_stack_goes_to_the_root_on_it() {
    let folded = format!(
        "{LOADS};App`+[Slow load]+0x1c;+[Quick load];sleep 9\n{INITIALIZERS};kit::boot() (in App) + 8 7\n\
         {INITIALIZERS};_GLOBAL__sub_I_Odd_Name.mm;__cxx_global_var_init.1 5\n{LOADS};+[Ads load];dlopen 4\n\
         start;dyld4::prepare() 3\nstart;main;dlopen;load_images;+[Quick load] 20\nthread_start;boot 10\n"
    );
    let tree = app();
    let clean = cost(&tree, &folded);
    assert_eq!(times(&clean["roots"]), [("+[Slow load]", 9.0), ("boot", 7.0), ("gOne", 5.0)]);
    assert_eq!(times(&clean["savings"])[2], ("2 initializers", 5.0));
    let unattributed = times(&clean["measured"]["unattributed"]);
    assert_eq!(unattributed, [("+[Ads load]", 4.0), ("dyld and the runtime, loading images", 3.0)]);
    assert_eq!(
        [&clean["measured"]["other_ms"], &clean["measured"]["unit_assumed"]],
        [&json!(30.0), &json!(true)]
    );
    for saved in as_people_save(&folded, Some("#")) {
        assert_eq!(cost(&tree, saved), clean);
    }
}

#[test]
fn main_is_told_from_a_thread_of_that_name_and_found_without_its_symbol() {
    let cost =
        cost(&app(), format!("main;{LOADS};+[Slow load] 2\ndyld`start;App`0x40;{LOADS};+[Quick load] 3"));
    assert_eq!(times(&cost["roots"]), [("+[Slow load]", 2.0)]);
    assert_eq!(cost["measured"]["other_ms"], 3.0);
}

#[test]
fn roots_of_one_name_are_told_apart_by_their_file_or_not_at_all() {
    let tree = app();
    tree.write("Twin.m", "__attribute__((constructor)) static void boot(void) {}");
    let in_twin = r#"name="boot"><source line="1"><path>/src/Twin.m</path></source>"#;
    let told = cost(&tree, EXPORT.replace(r#"name="+[Quick load]">"#, in_twin));
    assert_eq!((&told["roots"][0]["file"], times(&told["roots"])[0]), (&json!("Twin.m"), ("boot", 5.5)));
    let untold = cost(&tree, format!("{INITIALIZERS};boot 2"));
    assert_eq!(times(&untold["measured"]["unattributed"]), [("boot, which names several roots", 2.0)]);
}

#[test]
fn only_the_program_that_ran_is_measured() {
    let image = |name| format!("[[image]]\nname = '{name}'\nkind = 'executable'\nsources = ['App.m']\n");
    let tree = app();
    tree.write("loadlint.toml", ["Agent", "App"].map(image).concat());
    tree.write("profile", EXPORT);
    let document = tree.json(&["cost", "--profile", "profile"]);
    for program in document["programs"].as_array().unwrap() {
        assert_eq!(program["cost"]["measured"].is_object(), program["name"] == "App");
    }
}

#[test]
fn a_profile_that_cannot_be_used_is_refused_with_its_cause() {
    let tree = app();
    for (text, cause) in [
        ("0x10;0x20 3".to_owned(), "is not symbolicated"),
        (format!("{LOADS};0x1040 3"), "is not symbolicated"),
        (String::new(), "holds no samples"),
        ("main 1\nnot a profile".to_owned(), "line 2"),
        ("main NaN".to_owned(), "line 1"),
        (EXPORT.replace("time-profile", "time-sample"), "`time-profile`"),
        (EXPORT.replace(r#"ref="4""#, r#"ref="44""#), "`44`"),
        (EXPORT.replace("</trace-query-result>", ""), "whole export"),
        ("<a>".repeat(10_000), "deeply"),
    ] {
        tree.write("bad.txt", text);
        tree.run(&["cost", "--profile", "bad.txt"]).expect_error(&["bad.txt", cause]);
    }
    tree.run(&["report", "--profile", "gone.xml", "-o", "page.html"])
        .expect_error(&["gone.xml", "cannot be read"]);
}
