//! `loadlint cost`: the changes that save most.

use super::{loader, texts};
use crate::projects::pbxproj::{Target, app, project, target};
use crate::support::Tree;

/// An app with a slow `+load`, and a pod whose hundred constructors share one heavy helper.
fn app_with_a_pod() -> Tree {
    let constructor =
        |number| format!("__attribute__((constructor)) static void c{number}(void) {{ Open(); }}\n");
    let kit = "static void Open(void) { fopen(\"a\", \"r\"); }\n".to_owned()
        + &(0..100).map(constructor).collect::<String>();
    let own = loader("Slow", "sleep(1); Elsewhere();") + &loader("Quick", "");
    Tree::new(&[("App.m", &own), ("Pods/Kit/Kit.m", &kit)])
}

#[test]
fn the_initializers_of_one_library_are_one_change() {
    let tree = app_with_a_pod();
    let document = tree.json(&["cost", "--no-project"]);
    let cost = &document["programs"][0]["cost"];
    assert_eq!(texts(&cost["savings"], "label"), ["+[Slow load]", "100 initializers", "+[Quick load]"]);
    assert_eq!(cost["savings"][0]["advice"], "Move the waiting to first use.");
    assert_eq!(cost["savings"][1]["heaviest"], "c0");
    // No single constructor saves the shared call, and all of them do.
    assert_eq!(cost["savings"][1]["saved"]["heavy_calls"]["io"], 1);
    assert!(texts(&cost["savings"], "advice")[1].starts_with("Ask its authors to move the I/O"));
    assert_eq!(cost["roots"].as_array().unwrap().len(), 102);

    let shown = tree.run(&["cost", "--no-project"]).stdout;
    assert!(shown.lines().count() < 40 && shown.contains("Followed 100 of 101 calls (99%)."), "{shown}");
}

#[test]
fn what_each_root_needs_first_adds_up_to_the_total() {
    let document = app_with_a_pod().json(&["cost", "--no-project"]);
    let cost = &document["programs"][0]["cost"];
    let scores =
        cost["roots"].as_array().unwrap().iter().map(|root| root["first"]["score"].as_f64().unwrap());
    assert!((scores.sum::<f64>() - cost["total"]["score"].as_f64().unwrap()).abs() < 0.01);
}

#[test]
fn top_prints_only_that_many_changes() {
    let tree = app_with_a_pod();
    let args = ["cost", "--no-project", "--top", "1"];
    let shown = tree.run(&args).expect_status(0).stdout;
    assert!(shown.contains("+[Slow load]") && shown.contains("App.m:4"), "{shown}");
    assert!(!shown.contains("Kit") && !shown.contains("Quick"), "{shown}");
    assert_eq!(texts(&tree.json(&args)["programs"][0]["cost"]["savings"], "label"), ["+[Slow load]"]);
    tree.run(&["cost", "--top", "0"]).expect_error(&["--top"]);
}

#[test]
fn a_test_bundle_does_not_repeat_its_host() {
    let hosted = |name, sources| Target {
        settings: r#"TEST_HOST = "$(BUILT_PRODUCTS_DIR)/App.app/App";"#,
        ..target(name, "bundle.unit-test", sources)
    };
    let targets = [app(&["App.m"]), hosted("Plain", &["Plain.m"]), hosted("Busy", &["Busy.m"])];
    let tree = Tree::new(&[
        ("App.xcodeproj/project.pbxproj", &project(&targets)),
        ("App.m", &loader("Store", "sleep(1);")),
        ("Plain.m", "int plain;"),
        ("Busy.m", &loader("Mock", "")),
    ]);
    let shown = tree.run(&["cost", "--top", "9"]).stdout;
    assert_eq!(
        [shown.matches("+[Store load]").count(), shown.matches("+[Mock load]").count()],
        [1, 1],
        "{shown}"
    );
    assert!(shown.contains("adds no root that was read to its host, App"), "{shown}");
    assert_eq!(tree.run(&["cost"]).stdout.matches("+[Store load]").count(), 2);
}
