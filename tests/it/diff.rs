//! `loadlint diff`, on trees and on saved models.

use serde_json::{Value, json};

use crate::support::Tree;

fn class(name: &str, members: &str) -> String {
    format!("@interface {name} : NSObject\n@end\n@implementation {name}\n{members}\n@end\n")
}

fn loader(name: &str) -> String {
    class(name, "+ (void)load {}")
}

fn category(name: &str) -> String {
    format!("@implementation NSDate ({name})\n- (id)year {{ return @\"{name}\"; }}\n@end\n")
}

fn versions(old: &str, new: &str) -> Tree {
    Tree::new(&[("old/A.m", old), ("new/A.m", new)])
}

/// The exit status, and the changes of the one program.
fn compare(old: &str, new: &str) -> (i32, Value) {
    let run = versions(old, new).run(&["diff", "old", "new", "--format", "json"]);
    let output: Value = serde_json::from_str(&run.stdout).expect(&run.stderr);
    assert_eq!(output["regressed"], run.status == 1);
    (run.status, output["programs"][0].clone())
}

fn column<'a>(rows: &'a Value, key: &str) -> Vec<&'a str> {
    rows.as_array().unwrap().iter().map(|row| row[key].as_str().unwrap()).collect()
}

#[test]
fn moved_and_lazy_code_is_no_change() {
    let tree =
        Tree::new(&[("old/A.m", &loader("A")), ("new/Moved/B.m", &(class("Lazy", "") + &loader("A")))]);
    let run = tree.run(&["diff", "old", "new"]).expect_status(0);
    assert_eq!(run.stdout, "Nothing changed before main or in dispatch.\n");
}

#[test]
fn copies_of_a_tree_with_several_programs_are_the_same() {
    let tree = Tree::new(&[]);
    for version in ["old", "new"] {
        for (folder, name) in [("Sources", "Kit"), ("Tests", "Spy"), ("Example", "Demo")] {
            tree.write(&format!("{version}/{folder}/{name}.m"), loader(name));
        }
    }
    assert!(tree.json(&["model", "old"])["programs"].as_array().unwrap().len() > 1);
    assert_eq!(tree.json(&["diff", "old", "new"])["programs"], json!([]));
}

#[test]
fn added_work_fails_and_removed_work_does_not() {
    let more = loader("A") + &loader("B") + "__attribute__((constructor)) static void boot(void) {}";
    let (status, changes) = compare(&loader("A"), &more);
    assert_eq!((status, column(&changes["added"], "label")), (1, vec!["+[B load]", "boot"]));
    assert_eq!(column(&changes["newly_realized"], "class"), ["B"]);
    let (status, changes) = compare(&more, &loader("A"));
    assert_eq!((status, column(&changes["removed"], "label")), (0, vec!["+[B load]", "boot"]));
}

#[test]
fn a_heavy_call_in_an_old_root_is_added_work() {
    let heavy = class("A", "+ (void)load { fopen(\"a\", \"r\"); }");
    let (status, changes) = compare(&loader("A"), &heavy);
    assert_eq!((status, column(&changes["changed_work"], "kind")), (1, vec!["io"]));
    assert_eq!(compare(&heavy, &loader("A")).0, 0);
}

#[test]
fn only_the_root_that_moved_is_reordered() {
    let [old, new] = [["A", "B", "C", "D"], ["B", "C", "D", "A"]].map(|names| names.map(loader).concat());
    let (status, changes) = compare(&old, &new);
    assert_eq!((status, column(&changes["reordered"], "label")), (0, vec!["+[A load]"]));
    assert_eq!(column(&changes["reordered"], "now_after"), ["+[D load]"]);
}

#[test]
fn a_new_collision_fails_and_a_resolved_one_does_not() {
    let both = category("A") + &category("B");
    let (status, changes) = compare(&category("A"), &both);
    assert_eq!((status, column(&changes["new_collisions"], "method")), (1, vec!["-[NSDate year]"]));
    let (status, changes) = compare(&both, &category("A"));
    assert_eq!((status, column(&changes["resolved_collisions"], "method")), (0, vec!["-[NSDate year]"]));
    assert_eq!(compare(&both, &(category("C") + &both)).0, 1);
}

#[test]
fn a_changed_winner_fails() {
    let (status, changes) = compare(&(category("A") + &category("B")), &(category("B") + &category("A")));
    let winners = &changes["changed_winners"];
    assert_eq!(
        (status, column(winners, "old"), column(winners, "new")),
        (1, vec!["NSDate(B)"], vec!["NSDate(A)"])
    );
    assert_eq!(changes["new_collisions"], json!([]));
}

#[test]
fn a_saved_model_stands_for_its_tree() {
    let tree = versions(&loader("A"), &(loader("A") + &loader("B")));
    let saved = tree.run(&["model", "old", "--format", "json"]).expect_status(0).stdout;
    let from_trees = tree.run(&["diff", "old", "new"]).expect_status(1).stdout;
    let utf16 = format!("\u{feff}{saved}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for (name, bytes) in [("old.json", saved.clone().into_bytes()), ("OLD-16.JSON", utf16)] {
        tree.write(name, bytes);
        assert_eq!(tree.run(&["diff", name, "new"]).expect_status(1).stdout, from_trees);
        tree.run(&["diff", name, "old"]).expect_status(0);
    }
}

#[test]
fn what_is_not_a_model_is_an_error() {
    let tree = versions(&loader("A"), &loader("A"));
    for (text, cause) in [
        ("", "not a saved model"),
        (r#"{"version": 1, "classes": ["#, "not a saved model"),
        (r#"{"version": 1, "findings": [], "problems": []}"#, "missing field `classes`"),
        (r#"{"version": 2}"#, "version 2"),
    ] {
        tree.write("saved.json", text);
        tree.run(&["diff", "saved.json", "new"]).expect_error(&["saved.json", cause]);
    }
    tree.run(&["diff", "old", "gone.json"]).expect_error(&["gone.json"]);
    tree.run(&["diff", "gone", "new"]).expect_error(&["gone"]);
}

#[test]
fn users_text_stays_text() {
    let text = "`` [a](b) @team\n# <img> | 100% ::x:: \"\u{1b}[2J`";
    let model = |events: Value| {
        let programs = json!([{"name": text, "events": events}]);
        json!({"version": 1, "classes": [], "categories": [], "constructors": [], "programs": programs})
            .to_string()
    };
    let new = model(json!([{"label": text, "file": text, "line": 1, "body_read": true, "note": text}]));
    let tree = Tree::new(&[("old.json", &model(json!([]))), ("new.json", &new)]);
    let shown = "`` [a](b) @team␊# <img> | 100% ::x:: \"␛[2J`";
    let markdown =
        tree.run(&["diff", "old.json", "new.json", "--format", "markdown"]).expect_status(1).stdout;
    assert!(markdown.contains(&format!("\n### ``` {shown} ```\n")), "{markdown}");
    assert!(
        markdown.ends_with(&format!("\n- ``` {shown} ``` in ``` {shown}:1 ```: ``` {shown} ```\n")),
        "{markdown}"
    );
    assert_eq!(tree.run(&["diff", "old.json", "new.json"]).stdout.matches(shown).count(), 4);
}

#[test]
fn layout() {
    let old = [loader("A"), loader("B"), loader("C"), loader("Gone"), category("X"), category("Y")].concat();
    let new =
        [loader("C"), loader("A"), loader("B"), loader("New"), category("X"), category("Y"), category("Z")]
            .concat();
    let tree = versions(&old, &new);
    for format in ["human", "markdown"] {
        insta::assert_snapshot!(
            format,
            tree.run(&["diff", "old", "new", "--format", format]).expect_status(1).stdout
        );
    }
}
