//! `check --fix`, `--diff` and `--unsafe-fixes`.

use crate::support::Tree;

const LOOKUPS: &str = "Method a = class_getInstanceMethod(self, @selector(viewDidLoad));\n    \
                       Method b = class_getInstanceMethod(self, @selector(my_viewDidLoad));\n    ";
const EXCHANGE: &str = "method_exchangeImplementations(a, b);";

fn screen(method: &str, code: &str, members: &str) -> String {
    format!(
        "@interface Screen : UIViewController\n@end\n@implementation Screen\n+ (void){method} {{\n    {code}\n}}\n\
         - (void)my_viewDidLoad {{ [self my_viewDidLoad]; }}\n{members}@end\n"
    )
}

/// For each fix in the JSON, whether it was verified.
fn verified(tree: &Tree, flags: &[&str]) -> Vec<bool> {
    let document = tree.json(&[&["check"], flags].concat());
    document["findings"].as_array().unwrap().iter().filter_map(|it| it["fix"]["verified"].as_bool()).collect()
}

#[test]
fn a_preview_and_the_formats_show_the_fix_and_write_nothing() {
    let text = screen("load", &format!("{LOOKUPS}{EXCHANGE}"), "");
    let tree = Tree::new(&[("A.m", &text)]);
    assert!(tree.run(&[]).stdout.contains("`--fix` will try to fix 1 finding."));
    assert!(tree.run(&["--verify-fixes"]).stdout.contains("1 finding can be fixed with `--fix`."));
    assert_eq!([verified(&tree, &[]), verified(&tree, &["--verify-fixes"])], [[false], [true]]);
    assert!(tree.run(&["--diff"]).expect_status(1).stdout.contains("+    if (class_addMethod(self, "));
    let findings = tree.json(&["check"])["findings"].clone();
    let edit = findings.as_array().unwrap().iter().find_map(|it| it["fix"]["edits"].get(0)).unwrap();
    assert_eq!(
        ["line", "column", "end_line", "end_column"].map(|key| edit[key].as_u64().unwrap()),
        [7, 5, 7, 42]
    );
    assert!(tree.run(&["--format", "sarif"]).stdout.contains("insertedContent"));
    assert_eq!(tree.read("A.m"), text);
}

#[test]
fn lookups_inside_the_exchange_are_made_once() {
    let lookup = |name| format!("class_getInstanceMethod([Screen class], @selector({name}))");
    let code =
        format!("method_exchangeImplementations({}, {});", lookup("my_viewDidLoad"), lookup("viewDidLoad"));
    let tree = Tree::new(&[("A.m", &screen("load", &code, ""))]);
    tree.run(&["--fix"]).expect_status(0);
    assert!(tree.read("A.m").contains(&format!("Method inheritedMethod = {};", lookup("viewDidLoad"))));
}

#[test]
fn names_in_strings_and_a_branch_without_braces_are_fixed() {
    let lookup = |name| {
        format!("class_getInstanceMethod(objc_getClass(\"Screen\"), NSSelectorFromString(@\"{name}\"))")
    };
    let code = format!(
        "Method a = {}, b = {};\n    if (a && b) {EXCHANGE} else abort();",
        lookup("viewDidLoad"),
        lookup("my_viewDidLoad")
    );
    let tree = Tree::new(&[("A.m", &screen("load", &code, ""))]);
    tree.run(&["--fix"]).expect_status(0);
    let fixed = tree.read("A.m");
    assert!(
        fixed.contains("if (a && b) {\n        if (class_addMethod(objc_getClass(\"Screen\"), NSSel"),
        "{fixed}"
    );
    assert!(fixed.contains("        }\n    } else abort();"), "{fixed}");
}

#[test]
fn two_methods_never_get_one_prefixed_name() {
    let text = "@implementation NSString (A)\n- (int)_heft { return 1; }\n- (int)heft { return 2; }\n@end\n";
    let tree = Tree::new(&[("A.m", text), ("loadlint.toml", "prefixes = [\"shp\"]")]);
    tree.run(&["--fix", "--unsafe-fixes"]).expect_status(0);
    assert_eq!(tree.read("A.m"), text.replace("_heft", "shp_heft"));
}

#[test]
fn what_is_not_safe_or_not_the_users_is_left() {
    let swizzle = format!("{LOOKUPS}{EXCHANGE}");
    for (path, text) in [
        ("A.m", screen("load", "[super load];", "")),
        ("A.m", format!("#define SWAP {EXCHANGE}\n{}", screen("load", &format!("{LOOKUPS}SWAP"), ""))),
        ("Vendor/Kit/A.m", screen("load", &swizzle, "")),
    ] {
        let tree = Tree::new(&[(path, &text), ("main.m", "int main(void) { return 0; }")]);
        assert!(tree.run(&["--fix"]).stderr.contains("Fixed 0 findings"));
        assert_eq!(tree.read(path), text);
    }
}

#[test]
fn a_guard_leaves_other_work_to_each_subclass() {
    let code = format!("[self enrol];\n    {LOOKUPS}{EXCHANGE}");
    let members = "+ (void)enrol {}\n- (void)viewDidLoad {}\n";
    let tree = Tree::new(&[("A.m", &screen("initialize", &code, members))]);
    tree.run(&["--fix"]).expect_status(0);
    let guarded = format!("if (self == [Screen class]) {{\n        {EXCHANGE}\n    }}");
    assert_eq!(tree.read("A.m"), screen("initialize", &code.replace(EXCHANGE, &guarded), members));
}

#[test]
fn a_fix_that_leaves_its_finding_is_dropped() {
    let code = format!("[self enrol];\n    {LOOKUPS}{EXCHANGE}\n    [self again];");
    let members =
        format!("+ (void)enrol {{}}\n- (void)viewDidLoad {{}}\n+ (void)again {{ {LOOKUPS}{EXCHANGE} }}\n");
    let text = screen("initialize", &code, &members);
    let tree = Tree::new(&[("A.m", &text)]);
    assert_eq!([verified(&tree, &[]), verified(&tree, &["--verify-fixes"])], [vec![false], vec![]]);
    let run = tree.run(&["--fix"]).expect_status(1);
    assert!(run.stderr.contains("Dropped 1 fix") && !run.stdout.contains("--fix"), "{run:?}");
    assert_eq!(tree.read("A.m"), text);
}

#[test]
fn unused_rules_leave_a_comment_one_by_one() {
    let comments = "// loadlint:disable:next io-before-main ui-before-main - old\n    int a;\n    \
                    // loadlint:disable io-before-main\n    int b; /* loadlint:enable io-before-main */";
    let tree = Tree::new(&[("A.m", &screen("load", comments, ""))]);
    tree.run(&["--fix"]).expect_status(0);
    assert_eq!(tree.read("A.m"), screen("load", "int a;\n    int b;", ""));
}
