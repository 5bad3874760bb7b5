//! What `model`, `order`, `cost`, `why`, `explain` and `rules` print for people.

mod call_trees;
mod observed;
mod profiles;
mod savings;

use crate::support::{Tree, testdata};

/// A class whose `+load` has this body.
fn loader(class: &str, body: &str) -> String {
    format!("@interface {class} : NSObject\n@end\n@implementation {class}\n+ (void)load {{ {body} }}\n@end\n")
}

/// One text field of each row.
fn texts<'v>(rows: &'v serde_json::Value, field: &str) -> Vec<&'v str> {
    rows.as_array().unwrap().iter().map(|row| row[field].as_str().unwrap()).collect()
}

#[test]
fn the_demo_in_each_view() {
    let demo = Tree::copy_of(&testdata("demo"));
    for (name, args) in [
        ("model", &["model"][..]),
        ("class", &["model", "--only", "SHPCart"]),
        ("category", &["model", "--only", "UIViewController(Tracking)"]),
        ("order", &["order"]),
        ("cost", &["cost"]),
        ("why_method", &["why", "-[NSDate year]"]),
        ("why_root", &["why", "+[SHPMetrics load]"]),
        ("why_class", &["why", "SHPSettings"]),
    ] {
        let run = demo.run(args).expect_status(0);
        assert_eq!(run.stderr, "");
        insta::assert_snapshot!(name, run.stdout);
    }
}

#[test]
fn the_demo_has_a_collision_and_a_hazard() {
    let found = Tree::copy_of(&testdata("demo")).findings(&[]);
    let serious = found.iter().filter(|finding| !finding.starts_with("note"));
    let mut rules: Vec<_> = serious.map(|finding| finding.split(' ').nth(1).unwrap()).collect();
    rules.sort_unstable();
    assert_eq!(rules, ["category-collision", "io-before-main"]);
}

#[test]
fn idle_programs_share_one_line() {
    let image = |name| format!("[[image]]\nname = '{name}'\nkind = 'executable'\nsources = ['{name}.m']\n");
    let tree = Tree::new(&[
        ("loadlint.toml", &["Idle", "Busy", "Quiet"].map(image).concat()),
        ("Idle.m", "int main(void) {}"),
        ("Busy.m", "__attribute__((constructor)) static void boot(void) {}"),
        ("Quiet.m", "int main(void) {}"),
    ]);
    let order = tree.run(&["order"]).expect_status(0).stdout;
    assert!(order.starts_with("Busy (") && order.ends_with("no launch work: Idle, Quiet\n"), "{order}");
}

#[test]
fn a_file_name_cannot_drive_the_terminal() {
    let source = "@interface A : NSObject\n@end\n@implementation A\n+ (void)load {}\n@end";
    let tree = Tree::new(&[("a\u{1b}[2J\n.m", source)]);
    for args in [&["model"][..], &["model", "--only", "A"], &["order"], &["cost"], &["why", "+[A load]"]] {
        let run = tree.run(&[args, &["--color", "always"]].concat()).expect_status(0);
        assert!(run.stdout.contains("a␛[2J␊.m") && !run.stdout.contains("\u{1b}[2J"), "{}", run.stdout);
    }
}

#[test]
fn rules_are_listed_and_explained() {
    let tree = Tree::new(&[]);
    let list = tree.run(&["rules"]).expect_status(0).stdout;
    assert!(list.lines().any(|line| line.split_whitespace().take(2).eq(["load-method", "off"])), "{list}");
    insta::assert_snapshot!("explain", tree.run(&["explain", "super-load"]).expect_status(0).stdout);
    assert_eq!(tree.json(&["explain", "super-load"])["severity"], "warning");
    tree.run(&["explain", "superload"]).expect_error(&["superload", "did you mean `super-load`?"]);
}
