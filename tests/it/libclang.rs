//! The libclang front end, with and without an SDK.

use std::path::PathBuf;
use std::sync::OnceLock;

use serde_json::{Value, json};

use crate::support::{Run, Tree, json_in, loadlint, skip, testdata};

const LIBCLANG: [&str; 2] = ["--frontend", "libclang"];

/// Whether libclang can be loaded. Without it, see [`skip`].
pub fn has_libclang() -> bool {
    static IS_MISSING: OnceLock<bool> = OnceLock::new();
    let probe = || Tree::new(&[("A.m", "")]).run(&LIBCLANG).stderr.contains("LIBCLANG_PATH");
    let is_missing = *IS_MISSING.get_or_init(probe);
    if is_missing {
        skip("libclang 17 or later is not installed");
    }
    !is_missing
}

fn model(tree: &Tree, flags: &[&str]) -> Value {
    tree.json(&[&["model", "--no-project"], flags].concat())
}

fn names(list: &Value, key: &str) -> Vec<String> {
    list.as_array().unwrap().iter().map(|item| item[key].as_str().unwrap().to_owned()).collect()
}

fn with_sdk(files: &[(&str, &str)]) -> Tree {
    let tree = Tree::new(files);
    let header = "
        __attribute__((objc_root_class)) @interface NSObject + (Class)class; + (void)load; @end
        @interface GDGDial : NSObject @property int angle; @end
        #define GDG_REGISTER(helper) + (void)load { [helper class]; }";
    tree.write("Test.sdk/System/Library/Frameworks/Gadget.framework/Headers/Gadget.h", header);
    tree
}

/// Runs from the tree's `App`, so that the scanner's search by name cannot find the SDK's header.
fn json_with_sdk(tree: &Tree, command: &str) -> Value {
    json_in(&tree.root().join("App"), &[command, "--frontend", "libclang", "--sdk", "../Test.sdk"])
}

#[test]
fn a_missing_library_is_an_error_with_the_next_step() {
    let tree = Tree::new(&[("A.m", "@implementation A @end")]);
    let without =
        |arguments: &[&str]| Run::of(loadlint(tree.root()).env("LIBCLANG_PATH", tree.root()).args(arguments));
    without(&LIBCLANG).expect_error(&["libclang cannot be loaded", "libclang-19-dev"]);
    without(&[]).expect_status(0);
}

#[test]
fn a_folder_that_is_no_sdk_is_refused() {
    let tree = Tree::new(&[("A.m", "@implementation A @end")]);
    tree.run(&["--frontend", "libclang", "--sdk", "."]).expect_error(&["is not an SDK", "xcrun"]);
}

#[test]
fn the_hazard_cases_give_the_same_findings() {
    if !has_libclang() {
        return;
    }
    let cases = testdata("hazards").read_dir().unwrap().map(|case| case.unwrap().path());
    let trees: Vec<PathBuf> = cases.flat_map(|case| ["bad", "good"].map(|side| case.join(side))).collect();
    let mut found = 0;
    for tree in trees.iter().filter(|tree| tree.is_dir()) {
        let scanned = json_in(tree, &["check"]);
        assert_eq!(json_in(tree, &["check", "--frontend", "libclang"]), scanned, "{}", tree.display());
        found += scanned["findings"].as_array().unwrap().len();
    }
    assert!(found >= 17, "only {found} findings");
}

#[test]
fn without_an_sdk_the_model_is_the_scanners() {
    if !has_libclang() {
        return;
    }
    let header = "\u{feff}// é\r\n#import <UIKit/UIKit.h>\r\ntypedef NS_ENUM(NSInteger, Mode) { Off };\r
        VENDOR_EXPORT @interface Panel : UIView <UITextFieldDelegate>\r
        @property (copy) Handler done;\r\n@property (readonly) NSCache<NSString *, id> *cache;\r
        @property Mode mode;\r\n@property (direct) UIColor *tint;\r\n@end\r\n";
    let source = "#import <Kit/panel.h>
        #if __has_include(<UIKit/UIKit.h>) && __IPHONE_OS_VERSION_MAX_ALLOWED >= __IPHONE_15_0
        @implementation Panel
        RCT_EXPORT_MODULE();
        - (UIEdgeInsets)insets:(CAFrame *)frame { return UIEdgeInsetsZero; }
        - (UIColor *)tint { return nil; }
        @end
        #endif
        __attribute__((objc_runtime_name(\"Other\"))) @interface Root : NSObject @end
        @interface Base : Root @end
        @implementation Base + (void)initialize {} @end
        @implementation Base (Empty) @end
        @implementation UIButton (Extra)
        + (void)load { [UIScreen mainScreen]; [Base class]; }
        @end
        static void late(void) __attribute__((constructor(300)));
        static void late(void) {}
        __attribute__((constructor(200))) static void early(void) {}";
    let tree = Tree::new(&[("Kit/Views/Panel.h", header), ("App/Panel.m", source)]);
    let parsed = model(&tree, &LIBCLANG);
    assert_eq!(parsed, model(&tree, &[]));
    assert_eq!(parsed["classes"].as_array().unwrap().len(), 2);
    assert_eq!(
        names(&parsed["programs"][0]["events"], "label")[1..],
        ["+[UIButton(Extra) load]", "+[Base initialize]", "early", "late"]
    );
}

#[test]
fn an_sdk_gives_its_macros_and_its_methods() {
    if !has_libclang() {
        return;
    }
    let source = "@import Gadget;
        @interface Helper : NSObject @end
        @implementation Helper + (void)initialize {} @end
        @implementation GDGDial (Turn)
        GDG_REGISTER(Helper)
        - (int)angle { return 0; }
        @end";
    let tree = with_sdk(&[("App/Turn.m", source)]);
    let model = json_with_sdk(&tree, "model");
    assert_eq!(model["problems"], json!([]));
    assert_eq!(
        names(&model["programs"][0]["events"], "label"),
        ["+[GDGDial(Turn) load]", "+[Helper initialize]"]
    );
    assert_eq!(
        names(&json_with_sdk(&tree, "check")["findings"], "rule"),
        ["category-replaces-system-method"]
    );
}

#[test]
fn with_an_sdk_a_compile_error_is_a_problem() {
    if !has_libclang() {
        return;
    }
    let tree =
        with_sdk(&[("App/A.m", "#import <Gadget/Gadget.h>\n#import <Ads/Ads.h>\n@implementation A @end")]);
    let model = json_with_sdk(&tree, "model");
    assert_eq!(names(&model["classes"], "name"), ["A"]);
    assert_eq!(model["problems"][0]["line"], 2);
    assert!(names(&model["problems"], "message")[0].contains("'Ads/Ads.h' file not found"));
}

#[test]
fn a_file_past_a_limit_never_reaches_clang() {
    if !has_libclang() {
        return;
    }
    let doubling: String =
        (0..60).map(|level| format!("#define M{} M{level} M{level}\n", level + 1)).collect();
    let chain = format!("static int sum(int x) {{ return x{}; }}", "+x".repeat(100_000));
    let [commas, sizes] =
        [("self,", 100_000), ("sizeof ", 1_500)].map(|(link, count)| link.repeat(count) + "self;");
    for (in_header, in_body) in [("", "M60"), ("M60", ""), (&chain, ""), ("", &commas), ("", &sizes)] {
        let tree = Tree::new(&[
            ("A.h", &format!("#define M0 int x;\n{doubling}{in_header}")),
            ("A.m", &format!("#import \"A.h\"\n@implementation A - (void)run {{ {in_body} }} @end")),
        ]);
        let model = model(&tree, &LIBCLANG);
        assert!(names(&model["problems"], "message")[0].contains("limit"));
        assert_eq!(names(&model["classes"], "name"), ["A"]);
    }
}
