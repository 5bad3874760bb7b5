//! Which errors inside a dependency still fail the app that uses it.

use super::pbxproj::{Target, app, project, target};
use super::{PROJECT, tree};

const BASE: &str = "@interface Base : NSObject\n@end\n@implementation Base\n+ (void)load {}\n@end\n";
const VIEW: &str =
    "@interface View : Base\n@end\n@implementation View\n+ (void)load { [super load]; }\n@end\n";

fn severities(files: &[(&str, &str)]) -> Vec<String> {
    let findings = tree("", files).findings(&["--no-project"]);
    findings.iter().map(|finding| finding.split(' ').next().unwrap().to_owned()).collect()
}

#[test]
fn an_error_among_a_dependency_s_own_classes_is_a_note() {
    assert_eq!(severities(&[("Pods/Kit/Base.m", BASE), ("Pods/Kit/View.m", VIEW)]), ["note"]);
    let replacing = "@implementation Base (More)\n- (int)size { return 2; }\n@end\n";
    let base = BASE.replace("+ (void)load {}", "- (int)size { return 1; }");
    assert_eq!(severities(&[("Pods/Kit/Base.m", &base), ("Pods/Kit/More.m", replacing)]), ["note"]);
}

#[test]
fn an_error_that_reaches_another_owner_or_the_system_stays() {
    assert_eq!(severities(&[("Pods/Kit/Base.m", BASE), ("Pods/Other/View.m", VIEW)]), ["error"]);
    let on_the_system = "@implementation NSObject (Kit)\n+ (void)load {}\n@end\n";
    let view = VIEW.replace("Base", "NSObject");
    assert_eq!(severities(&[("Pods/Kit/Hook.m", on_the_system), ("Pods/Kit/View.m", &view)]), ["error"]);
}

#[test]
fn a_rule_that_the_team_makes_an_error_stays_one() {
    let settings = ("loadlint.toml", "[rules]\nsuper-load = 'error'");
    assert_eq!(severities(&[("Pods/Kit/Base.m", BASE), ("Pods/Kit/View.m", VIEW), settings]), ["error"]);
}

#[test]
fn a_static_dependency_in_an_app_and_in_its_framework_is_an_error() {
    let settings = "OTHER_LDFLAGS = \"-ObjC -lKit\";";
    let text = project(&[
        Target { settings, links: &["Feed.framework"], ..app(&["main.m"]) },
        Target { settings, ..target("Feed", "framework", &["feed.m"]) },
        target("Kit", "library.static", &["Pods/Kit/Base.m"]),
    ]);
    let tree = tree("main.m feed.m", &[(PROJECT, &text), ("Pods/Kit/Base.m", BASE)]);
    assert_eq!(tree.findings(&[]), ["error duplicate-class Pods/Kit/Base.m:3"]);
    assert!(tree.run(&[]).stdout.contains("make the static library Kit dynamic"));
}
