//! `loadlint why`: lookup orders, the causes of realization, and the runtime's call paths.

use serde_json::Value;

use crate::support::Tree;

const PAIRINGS: &str = "
@interface Lazy : NSObject
@end
@implementation Lazy
- (void)m {}
@end
@implementation Lazy (Quiet)
- (void)m {}
@end

@interface Target : NSObject
@end
@implementation Target
@end
@implementation Target (Loud)
+ (void)load {}
@end

@interface Base : Lazy
@end
@implementation Base
@end
@implementation Base (Quiet)
- (void)m {}
@end
";

const EAGER: &str = "
@interface Eager : Target
@end
@implementation Eager
+ (void)load {}
@end
@implementation Eager (Quiet)
- (void)m {}
@end
@implementation Eager (Loud)
+ (void)load {}
@end
";

fn answer(tree: &Tree, args: &[&str]) -> Value {
    let document = tree.json(&[&["why"], args].concat());
    assert_eq!(document["answers"].as_array().unwrap().len(), 1, "{document}");
    document["answers"][0].clone()
}

fn column<'a>(rows: &'a Value, key: &str) -> Vec<&'a str> {
    rows.as_array().unwrap().iter().map(|row| row[key].as_str().unwrap()).collect()
}

/// Each path as `title: call call`.
fn paths(answer: &Value) -> Vec<String> {
    let spell = |path: &Value| {
        let calls: Vec<_> =
            path["calls"].as_array().unwrap().iter().map(|call| call.as_str().unwrap()).collect();
        format!("{}: {}", path["title"].as_str().unwrap(), calls.join(" "))
    };
    answer["runtime_paths"].as_array().unwrap().iter().map(spell).collect()
}

#[track_caller]
fn assert_says(answer: &Value, words: &str) {
    let text = format!("{} {}", answer["summary"], answer["details"]);
    assert!(text.contains(words), "{text}");
}

#[test]
fn each_pairing_has_its_path_in_both_eras() {
    let tree = Tree::new(&[("A.m", &format!("{PAIRINGS}{}", EAGER.replace(": Target", ": NSObject")))]);
    let old = "map_images _read_images addUnattachedCategoryForClass";
    let new = "load_images loadAllCategories load_categories_nolock";
    for (era, queue, from_queue, at_once) in [
        ("756", old.to_owned(), "attachCategories", format!("{old} remethodizeClass attachCategories")),
        (
            "781",
            format!("{new} addForClass"),
            "attachToClass attachCategories",
            format!("{new} attachCategories"),
        ),
    ] {
        let of = |subject| paths(&answer(&tree, &[subject, "--linker", "lld", "--runtime", era]));
        let realize = "realizeClassWithoutSwift methodizeClass";
        for (subject, entry) in [
            ("Lazy(Quiet)", "objc_msgSend lookUpImpOrForward"),
            ("Target(Loud)", "load_images prepare_load_methods"),
        ] {
            assert_eq!(
                of(subject),
                [
                    format!("queued: {queue}"),
                    format!("realized and attached: {entry} {realize} {from_queue}")
                ]
            );
        }
        for subject in ["Eager(Quiet)", "Eager(Loud)", "Eager"] {
            assert_eq!(
                of(subject),
                [format!("realized: map_images _read_images {realize}"), format!("attached: {at_once}")]
            );
        }
    }
}

#[test]
fn a_superclass_of_a_nonlazy_class_is_realized_before_its_categories() {
    let found =
        answer(&Tree::new(&[("A.m", &format!("{PAIRINGS}{EAGER}"))]), &["Target(Loud)", "--linker", "lld"]);
    assert_says(&found, "in map_images: it is a superclass of Eager, which defines +load");
    assert_eq!(column(&found["runtime_paths"], "title"), ["realized", "attached"]);
}

#[test]
fn a_folded_category_is_never_attached() {
    let found = answer(&Tree::new(&[("A.m", PAIRINGS)]), &["Target (Loud)"]);
    assert_says(&found, "never attached");
    assert_says(&found, "became non-lazy when the linker folded Target(Loud) into it");
    assert_eq!(column(&found["runtime_paths"], "title"), ["realized"]);
}

#[test]
fn a_lookup_goes_through_categories_and_then_superclasses() {
    let tree = Tree::new(&[("A.m", PAIRINGS), ("B.m", "@implementation Base (Late)\n- (void)m {}\n@end")]);
    let found = answer(&tree, &[" - [Base  m ]"]);
    assert_eq!(column(&found["lookup"], "name"), ["Base(Late)", "Base(Quiet)", "Lazy(Quiet)", "Lazy"]);
    assert_says(&found, "the link order is assumed");
    assert_says(&answer(&tree, &["-[Lazy m]"]), "a category always comes before its class");
    assert_says(&answer(&tree, &["+[Target load]"]), "never looked up");
    assert_says(&answer(&tree, &["-[UIView layoutSubviews]"]), "runs the system's definition");
}

#[test]
fn launch_code_that_realizes_or_swizzles_is_named() {
    let boot = "
@implementation Lazy (Hook)
- (void)hook {}
@end
static void warm(void) { if (rand()) [Base class]; }
__attribute__((constructor)) static void boot(void) {
    warm();
    method_exchangeImplementations(class_getInstanceMethod([Lazy class], @selector(m)),
                                   class_getInstanceMethod([Lazy class], @selector(hook)));
}";
    let tree = Tree::new(&[("A.m", &format!("{PAIRINGS}{boot}"))]);
    let found = answer(&tree, &["Base"]);
    assert_eq!(column(&found["chain"], "label"), ["boot", "warm", "a message to Base"]);
    assert_says(&found, "if control flow gets there: it is sent a message by boot");
    assert_says(&answer(&tree, &["-[Lazy m]"]), "swizzled before main by boot");
    assert!(!answer(&tree, &["-[Base m]"]).to_string().contains("swizzled"));
}

#[test]
fn a_category_that_the_linker_drops_is_explained() {
    let config = "[[image]]\nname = 'Kit'\nkind = 'archive'\nsources = ['Kit.m']\n\
                  [[image]]\nname = 'App'\nkind = 'executable'\nsources = ['A.m']\ndeps = ['Kit']\nobjc-flag = false";
    let category = "@implementation Lazy (Kit)\n- (void)extra {}\n@end";
    let tree = Tree::new(&[("loadlint.toml", config), ("A.m", PAIRINGS), ("Kit.m", category)]);
    for subject in ["Lazy(Kit)", "-[Lazy extra]"] {
        assert_says(&answer(&tree, &[subject]), "Lazy(Kit) is not linked: nothing refers to Kit.m");
    }
}

#[test]
fn programs_with_one_answer_share_it() {
    let image = |name| format!("[[image]]\nname = '{name}'\nkind = 'executable'\nsources = ['A.m']\n");
    let tree = Tree::new(&[("loadlint.toml", &(image("One") + &image("Two"))), ("A.m", PAIRINGS)]);
    let shown = tree.run(&["why", "Lazy"]).expect_status(0).stdout;
    assert!(
        shown.starts_with("Lazy in One, Two (") && shown.matches("In the runtime").count() == 1,
        "{shown}"
    );
    assert_eq!(column(&tree.json(&["why", "Lazy"])["answers"], "program"), ["One", "Two"]);
}

#[test]
fn an_unknown_subject_is_an_error_with_a_suggestion() {
    let tree = Tree::new(&[("A.m", PAIRINGS)]);
    for (subject, parts) in [
        ("target", ["class `target`", "did you mean `Target`?"]),
        ("Lazy(Quite)", ["category `Lazy(Quite)`", "did you mean `Lazy(Quiet)`?"]),
        ("-[Lazy m:]", ["method `-[Lazy m:]`", "did you mean `-[Lazy m]`?"]),
        ("-[Zebra m]", ["class `Zebra`", "loadlint model"]),
        ("-[Lazy]", ["does not name a method", "-[Store refresh]"]),
    ] {
        tree.run(&["why", subject]).expect_error(&parts);
    }
}

#[test]
fn a_system_class_is_realized_by_the_launch_code_that_uses_it() {
    let source =
        "@interface A : NSObject\n@end\n@implementation A\n+ (void)load { [NSMutableArray array]; }\n@end\n";
    let tree = Tree::new(&[("A.m", source)]);
    assert_says(
        &answer(&tree, &["NSArray"]),
        "superclass of NSMutableArray, which is sent a message by +[A load]",
    );
    assert_says(&answer(&tree, &["UISwitch"]), "Nothing that was read realizes UISwitch");
}
