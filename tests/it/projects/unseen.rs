//! A part of a program is never shown as the whole.

use serde_json::json;

use super::pbxproj::{Target, app, project};
use super::{PROJECT, tree};
use crate::support::Tree;

const LOADER: &str = "@implementation Kit\n+ (void)load {}\n@end\n";

fn app_without_its_sdk(kit: &str) -> Tree {
    let settings = r#"OTHER_LDFLAGS = "-framework Closed -framework ThreadNetwork -u _start";"#;
    let text = project(&[Target { settings, ..app(&["main.m", "Vendor/Kit/k.m"]) }]);
    tree("main.m", &[(PROJECT, &text), ("Vendor/Kit/k.m", kit)])
}

#[test]
fn every_total_names_what_was_not_read() {
    let sentence = "Read 1 of 2 dependencies; not read: Closed.framework (a library that was not found).";
    for kit in [LOADER, ""] {
        let tree = app_without_its_sdk(kit);
        for command in ["check", "order", "cost", "model"] {
            let output = tree.run(&[command]).stdout;
            assert!(output.contains(sentence), "{command}:\n{output}");
            assert!(
                !["no +load", "No launch work", "No code"].iter().any(|it| output.contains(it)),
                "{output}"
            );
        }
        tree.run(&["report", "-o", "page.html"]).expect_status(0);
        assert!(tree.read("page.html").contains(sentence));
    }
}

#[test]
fn each_program_has_its_unseen_parts_in_json() {
    let tree = app_without_its_sdk(LOADER);
    let expected = json!([{
        "name": "Closed.framework", "reason": "a library that was not found", "next_step": null,
        "dependency": "Closed.framework", "version": null,
    }]);
    for command in ["model", "order", "cost"] {
        let program = &tree.json(&[command])["programs"][0];
        assert_eq!((&program["unseen"], &program["dependencies_read"]), (&expected, &json!(["Kit"])));
    }
    assert_eq!(tree.json(&["check"])["summary"]["programs"][0]["unseen"], expected);
}

#[test]
fn a_binary_that_cannot_be_read_is_unseen() {
    let text = project(&[Target { links: &["Sdk/libAds.a"], ..app(&["main.m"]) }]);
    let files = [
        (PROJECT, text.as_str()),
        ("main.m", "int main(void) {}"),
        ("Sdk/libAds.a", "version https://git-lfs"),
    ];
    let output = tree("", &files).run(&[]).stdout;
    assert!(
        output.contains("Read 0 of 1 dependency; not read: libAds.a") && !output.contains("no +load"),
        "{output}"
    );
}

#[test]
fn many_problems_of_one_cause_share_a_line() {
    let tree = Tree::new(&[("main.m", "int main(void) {}"), ("Other.podspec.json", "{")]);
    (0..30).for_each(|index| {
        tree.write(&format!("File{index}.m"), "<<<<<<< ours\nint a;\n=======\nint b;\n>>>>>>> theirs\n")
    });
    let errors = tree.run(&[]).stderr;
    assert_eq!(errors.lines().count(), 2, "{errors}");
    assert!(errors.contains("and 29 more like it"), "{errors}");
    assert_eq!(tree.json(&["check"])["problems"].as_array().unwrap().len(), 31);
}
