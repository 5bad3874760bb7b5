//! The chains that swizzles leave: against a real runtime's recordings, and as the commands show them.

use serde_json::{Value, json};

use crate::support::{Tree, testdata};

fn entry<'v>(program: &'v Value, method: &Value) -> Option<&'v Value> {
    program["hooked"].as_array().unwrap().iter().find(|entry| entry["method"] == *method)
}

#[test]
fn chains_are_those_that_the_runtime_ran() {
    for line in std::fs::read_to_string(testdata("swizzles/recorded.jsonl")).unwrap().lines() {
        let case: Value = serde_json::from_str(line).unwrap();
        let files = case["files"].as_object().unwrap().iter();
        let tree =
            Tree::new(&Vec::from_iter(files.map(|(name, text)| (name.as_str(), text.as_str().unwrap()))));
        let image = format!("[[image]]\nname = 'App'\nkind = 'executable'\nsources = {}", case["sources"]);
        tree.write("loadlint.toml", image);

        let (program, expected) =
            (tree.json(&["model"])["programs"][0].take(), case["expected"].as_array().unwrap());
        for want in expected {
            let got = entry(&program, &want["method"]).map(|got| json!([got["runs"], got["end"]]));
            let got = got.unwrap_or_else(|| json!([want["before"], "returns"]));
            assert_eq!(got, json!([want["runs"], want["end"]]), "{} {}", case["name"], want["method"]);
        }
        let is_reported = tree.json(&["check"])["findings"].to_string().contains("swizzle-recursion");
        assert_eq!(is_reported, expected.iter().any(|want| want["end"] == "loops"), "{}", case["name"]);
    }
}

const VIEWS: &str = "@interface View : NSObject
@end
@implementation View
- (void)show {}
@end
@interface Page : View
@end
@implementation Page
- (void)show { [super show]; }
@end
@interface Profile : View
@end
@implementation Profile
@end
@interface Table : UITableViewController
@end
@implementation Table
@end
";

const SWAP: &str = "static void Swap(Class cls, SEL name, SEL alias) {
    method_exchangeImplementations(class_getInstanceMethod(cls, name), class_getInstanceMethod(cls, alias));
}
";

fn hooked_views() -> Tree {
    let hooks = "@implementation View (Ads)
+ (void)load {
    Swap(self, @selector(ads_show), @selector(show));
    Swap(UIViewController.class, @selector(viewDidLoad), @selector(ads_viewDidLoad));
    Swap(DelegateClass(), @selector(start), @selector(ads_start));
}
+ (void)initialize { if (self == Profile.class) Swap(self, @selector(description), @selector(ads_description)); }
- (void)ads_show { [self ads_show]; }
@end
@implementation UIViewController (Ads)
- (void)ads_viewDidLoad { [self ads_viewDidLoad]; }
@end
";
    Tree::new(&[("Views.m", VIEWS), ("Ads.m", &format!("{SWAP}{hooks}"))])
}

#[test]
fn the_model_names_the_hooked_method_and_its_subclasses() {
    let program = hooked_views().json(&["model"])["programs"][0].take();
    let methods: Vec<_> =
        program["swizzles"].as_array().unwrap().iter().map(|it| it["method"].clone()).collect();
    assert_eq!(json!(methods), json!(["-[View show]", "-[UIViewController viewDidLoad]", null]));
    assert_eq!(program["swizzles"][0]["root"], "+[View(Ads) load]");
    let page = entry(&program, &json!("-[Page show]")).unwrap();
    assert_eq!(page["runs"], json!(["-[Page show]", "-[View(Ads) ads_show]", "-[View show]"]));
    assert_eq!(entry(&program, &json!("-[Table viewDidLoad]")).unwrap()["end"], "unknown");
}

#[test]
fn people_see_each_chain_once_and_then_what_was_not_resolved() {
    let tree = hooked_views();
    let text = tree.run(&["swizzles"]).stdout;
    let parts = [
        "-[View show]\n  1  -[View(Ads) ads_show]",
        "Inherited by Profile\n  Reached through super from Page",
        "through code that was not read, from Table",
        "Not resolved",
        "its class is computed at run time",
    ];
    assert!(parts.iter().all(|part| text.contains(part)), "{text}");
    let why = tree.run(&["why", "-[Page show]"]).stdout;
    assert!(why.contains("One message runs") && why.contains("2  -[View(Ads) ads_show]"), "{why}");
}

#[test]
fn a_baseline_that_accepted_a_shared_alias_accepts_the_undone_hook() {
    let root = |name| {
        format!(
            "{SWAP}__attribute__((constructor)) void {name}(void) {{ Swap(View.class, @selector(show), @selector(ads_show)); }}"
        )
    };
    let hook = "@implementation View (Ads)\n- (void)ads_show { [self ads_show]; }\n@end";
    let tree =
        Tree::new(&[("Views.m", VIEWS), ("Ads.m", hook), ("A.m", &root("First")), ("B.m", &root("Second"))]);
    assert_eq!(tree.json(&["check"])["findings"][0]["rule"], "swizzle-undone");
    let entry = json!({"rule": "swizzle-conflict", "subject": "alias -[View ads_show] by First, Second", "file": "B.m"});
    tree.write("old.json", json!({"version": 1, "accepted": [entry]}).to_string());
    tree.run(&["--baseline", "old.json"]).expect_status(0);
}

#[test]
fn a_hook_can_find_its_original_when_it_runs() {
    let hooks = "static void Override(Class cls, SEL name, id (^make)(IMP (^original)(void))) {
    Method method = class_getInstanceMethod(cls, name);
    IMP saved = method_getImplementation(method);
    BOOL is_own = method != class_getInstanceMethod(class_getSuperclass(cls), name);
    id hook = make(^IMP { return is_own ? saved : class_getMethodImplementation(class_getSuperclass(cls), name); });
    class_replaceMethod(cls, name, imp_implementationWithBlock(hook), \"v@:\");
}
@implementation View (Ads)
+ (void)load {
    Override(Profile.class, @selector(show), ^id(IMP (^original)(void)) {
        return ^(id view) { View *(*call)(id, SEL) = (void *)original(); call(view, @selector(show)); };
    });
    Swap(self, @selector(show), @selector(ads_show));
}
- (void)ads_show { [self methodForSelector:@selector(ads_show)](self, _cmd); }
@end";
    let tree = Tree::new(&[("Views.m", VIEWS), ("Ads.m", &format!("{SWAP}{hooks}"))]);
    let program = tree.json(&["model"])["programs"][0].take();
    let runs = &entry(&program, &json!("-[Profile show]")).unwrap()["runs"];
    assert_eq!(*runs, json!(["block", "-[View(Ads) ads_show]", "-[View show]"]));
}
