//! `loadlint rename` and `why --callers`.

mod generated;

use std::process::Command;

use crate::support::{Run, Tree, as_people_save, require_tool};

const HEADER: &str = "@interface NSString (Shop)\n@property (nonatomic, copy) NSString *slug;\n@end\n";
const SOURCE: &str = "#import \"Shop.h\"\n@implementation NSString (Shop)\n- (NSString *)slug { return self; }\n\
                      - (void)setSlug:(NSString *)slug {}\n@end\n";
const PAGE: &str =
    "@interface Page : NSObject\n@property NSString *slug;\n@property NSString *title;\n@end\n";
const RENAME: [&str; 3] = ["rename", "-[NSString(Shop) slug]", "shp_slug"];

fn user(code: &str) -> String {
    format!(
        "#import \"Shop.h\"\n#import \"Page.h\"\n@implementation Page\n- (void)show:(NSString *)name in:(id)any {{\n{code}\n}}\n@end\n"
    )
}

fn shop(code: &str) -> Tree {
    Tree::new(&[("Shop.h", HEADER), ("Shop.m", SOURCE), ("Page.h", PAGE), ("Page.m", &user(code))])
}

fn with<'a>(flags: &[&'a str]) -> Vec<&'a str> {
    [&RENAME[..], flags].concat()
}

#[test]
fn only_the_uses_of_this_method_change() {
    let code = "// name.slug\nself.slug = self.title.NEW; NSString *slug = [name NEW]; name.NEW = slug;\n\
                [(NSString *)any SETTER:self.slug]; [name respondsToSelector:@selector(NEW)];\n\
                #if DEBUG\nNSLog(@\"%@\", @\"a\".NEW);\n#else\n[[name lowercaseString] NEW];\n#endif";
    let tree = shop(&code.replace("NEW", "slug").replace("SETTER", "setSlug"));
    assert!(tree.run(&RENAME).expect_status(0).stdout.contains("+- (NSString *)shp_slug {"));
    assert_eq!(tree.read("Shop.m"), SOURCE);

    tree.run(&with(&["--write"])).expect_status(0);
    assert_eq!(tree.read("Page.m"), user(&code.replace("NEW", "shp_slug").replace("SETTER", "setShp_slug")));
    assert_eq!(
        tree.read("Shop.m"),
        SOURCE.replace(")slug { r", ")shp_slug { r").replace("setSlug", "setShp_slug")
    );
    assert_eq!(
        [tree.read("Shop.h"), tree.read("Page.h")],
        [HEADER.replace("slug", "shp_slug"), PAGE.to_owned()]
    );
}

#[test]
fn a_file_keeps_its_encoding_and_line_ends() {
    let forms = |code: &str| as_people_save(&user(code), Some("/*"));
    for (before, after) in
        forms("/* é 🚀 */ [name slug];").into_iter().zip(forms("/* é 🚀 */ [name shp_slug];"))
    {
        let tree = shop("");
        tree.write("Page.m", before);
        tree.run(&with(&["--write"])).expect_status(0);
        assert_eq!(std::fs::read(tree.root().join("Page.m")).unwrap(), after);
    }
}

#[test]
fn an_uncertain_use_is_named_and_nothing_is_written() {
    for (file, text, reason) in [
        ("Page.m", user("[name valueForKey:@\"slug\"];"), "a string spells it"),
        ("Page.m", user("[any slug];"), "Page has this selector too"),
        ("Page.m", user("#define GET(x) [name sl##x]\nGET(ug);"), "a macro pastes"),
        ("Page.m", user("RACObserve(name, slug);"), "a macro may make"),
        ("Page.m", user("[name\u{a0}slug];"), "a space outside ASCII"),
        ("Page.m", user("#define SEND(slug) [@\"a\" slug]"), "a macro's parameter"),
        (
            "Kind.m",
            "@interface Kind : NSString\n@end\n@implementation Kind\n- (id)slug { return 0; }\n@end"
                .to_owned(),
            "one overrides the other",
        ),
        ("Use.swift", "func f(a: NSString) { print(a.slug) }".to_owned(), "Swift"),
        ("Main.xib", "<userDefinedRuntimeAttribute keyPath=\"slug\"/>".to_owned(), "an interface file"),
        (
            "Vendor/Kit/Kit.m",
            "#import \"Shop.h\"\nvoid f(NSString *a) { [a slug]; }".to_owned(),
            "a dependency",
        ),
    ] {
        let tree = shop("");
        tree.write(file, &text);
        tree.run(&with(&["--write"])).expect_error(&[file, reason]);
        assert_eq!(tree.read("Shop.m"), SOURCE);

        assert!(tree.run(&with(&["--write", "--force"])).expect_status(0).stderr.contains(reason));
        assert!(tree.read("Shop.m").contains("shp_slug"));
        assert_eq!(tree.read(file), text);
    }
}

#[test]
fn a_name_that_means_something_to_others_stays() {
    let protocol = "@protocol Base\n- (id)slug;\n@end\n@protocol Linkable <Base>\n@end\n\
                    @interface NSString (Shop) <Linkable>\n@end\n";
    for (before, header, old, new, reason) in [
        (protocol, "slug", "slug", "shp_slug", "the protocol Base names it"),
        ("", "lowercaseString", "lowercaseString", "shp_lower", "it replaces a method of NSString"),
        ("", "initWithSlug:(id)a", "initWithSlug:", "shp_withSlug:", "the `init` family"),
        ("", "slug", "slug", "copySlug", "the `copy` family"),
        ("", "objectForKeyedSubscript:(id)a", "objectForKeyedSubscript:", "shp_at:", "the system sends it"),
    ] {
        let text =
            format!("{before}@implementation NSString (Shop)\n- (id){header} {{ return self; }}\n@end\n");
        let tree = Tree::new(&[("Shop.m", &text)]);
        tree.run(&["rename", &format!("-[NSString(Shop) {old}]"), new, "--write"])
            .expect_error(&["Shop.m", reason]);
        assert_eq!(tree.read("Shop.m"), text);
    }
}

#[test]
fn a_binary_that_sends_the_selector_is_named() {
    let Some(clang) = require_tool(&["clang-19", "clang"]) else { return };
    let sdk = Tree::new(&[(
        "Kit.m",
        "@interface NSString\n- (id)slug;\n@end\nid f(NSString *a) { return [a slug]; }",
    )]);
    let tree = shop("");
    let image = "[[image]]\nname = \"App\"\nkind = \"executable\"\nsources = [\"*.m\", \"Kit.o\"]";
    tree.write("loadlint.toml", image);
    let mut compile = Command::new(clang);
    compile.current_dir(sdk.root()).args(["-target", "arm64-apple-ios15", "-c", "Kit.m", "-o"]);
    Run::of(compile.arg(tree.root().join("Kit.o"))).expect_status(0);
    tree.run(&with(&["--write"])).expect_error(&["Kit.o", "a binary refers"]);
    assert_eq!(tree.read("Shop.m"), SOURCE);
}

#[test]
fn a_dependency_s_method_is_not_renamed() {
    let tree = Tree::new(&[
        ("Vendor/Kit/Shop.h", HEADER),
        ("Vendor/Kit/Shop.m", SOURCE),
        ("main.m", "int main(void) { return 0; }"),
    ]);
    tree.run(&with(&["--write", "--force"])).expect_error(&["is defined in a dependency"]);
    assert_eq!(tree.read("Vendor/Kit/Shop.m"), SOURCE);
}

#[test]
fn a_name_that_a_category_or_a_subclass_has_is_refused() {
    for (other, holder) in [
        ("@implementation NSString (Web)", "NSString(Web)"),
        ("@implementation NSObject (Web)", "NSObject(Web)"),
        ("@interface Kind : NSString\n@end\n@implementation Kind", "Kind"),
    ] {
        let tree = shop("");
        tree.write("Other.m", format!("{other}\n- (void)setShp_slug:(id)a {{}}\n@end\n"));
        tree.run(&with(&["--write", "--force"])).expect_error(&["collide with `setShp_slug:`", holder]);
        assert_eq!(tree.read("Shop.m"), SOURCE);
    }
}

#[test]
fn macros_and_attributes_in_a_header_are_passed_over() {
    let text = "@interface NSString (Shop)\n- (id)NEW:(id)__unused a in:(id)__attribute__((unused)) b API_AVAILABLE(ios(13));\n@end\n\
                @implementation NSString (Shop)\n- (id)NEW:(id)a in:(id)b API_AVAILABLE(ios(13)) { return [self NEW:a in:b]; }\n@end\n";
    let tree = Tree::new(&[("Shop.m", &text.replace("NEW", "slug"))]);
    tree.run(&["rename", "-[NSString(Shop) slug:in:]", "shp_slug:in:", "--write"]).expect_status(0);
    assert_eq!(tree.read("Shop.m"), text.replace("NEW", "shp_slug"));
}

#[test]
fn a_collision_counts_the_callers_that_get_the_other_definition() {
    let tree = Tree::new(&[]);
    for (name, result) in [("A", 1), ("B", 2)] {
        tree.write(
            &format!("{name}.h"),
            format!("@interface NSDate ({name})\n@property (readonly) int era;\n@end\n"),
        );
        let body = format!("- (int)era {{ return {result}; }}");
        tree.write(
            &format!("{name}.m"),
            format!("#import \"{name}.h\"\n@implementation NSDate ({name})\n{body}\n@end\n"),
        );
    }
    let notes = |imports: &str| {
        let code =
            "int f(NSDate *d, NSDateComponents *c, id any) { return [d era] + d.era + c.era + [any era]; }";
        tree.write("Use.m", format!("{imports}\n{code}\n"));
        let findings = tree.json(&["check"])["findings"].clone();
        let collision =
            findings.as_array().unwrap().iter().find(|it| it["rule"] == "category-collision").unwrap();
        assert_eq!(collision["file"], "B.m");
        collision["notes"].to_string()
    };
    let expected =
        "2 callers see it as NSDate(A) declares it, and get the other definition in the assumed link order";
    assert!(notes("#import \"A.h\"").contains(expected), "{}", notes("#import \"A.h\""));
    assert!(!notes("#import \"B.h\"").contains("caller"));
    let switched_off = "#import \"A.h\"\n#if 0\nint old(NSDate *d) { return [d era]; }\n#endif";
    assert!(notes(switched_off).contains(expected), "{}", notes(switched_off));
    assert!(notes("#import \"A.h\"\n#import \"B.h\"").contains("2 callers see several declarations of it"));
    assert!(!notes("").contains("caller"));
}

#[test]
fn a_name_that_cannot_work_is_refused() {
    for (new, reason) in [("length", "collide"), ("a:b:", "colons"), ("2x", "valid"), ("slug", "same")] {
        shop("").run(&["rename", RENAME[1], new, "--force"]).expect_error(&[reason]);
    }
    shop("").run(&["rename", "-[NSString(Shop) slog]", "a"]).expect_error(&["slog"]);
}

#[test]
fn a_file_keeps_its_permissions() {
    let tree = shop("[name slug];");
    let path = tree.root().join("Shop.m");
    let mut permissions = path.metadata().unwrap().permissions();
    permissions.set_readonly(true);
    std::fs::set_permissions(&path, permissions).unwrap();
    tree.run(&with(&["--write"])).expect_status(0);
    assert!(tree.read("Shop.m").contains("shp_slug") && path.metadata().unwrap().permissions().readonly());
    assert_eq!(tree.root().read_dir().unwrap().count(), 4);
}

#[test]
fn in_a_collision_callers_follow_the_declaration_that_they_see() {
    let tree = Tree::new(&[]);
    for name in ["A", "B"] {
        tree.write(
            &format!("{name}.h"),
            format!("@interface NSDate ({name})\n- (int)era:(int)a of:(int)b;\n@end\n"),
        );
        let body = "- (int)era:(int)a of:(int)b { return 1; }";
        tree.write(
            &format!("{name}.m"),
            format!("#import \"{name}.h\"\n@implementation NSDate ({name})\n{body}\n@end\n"),
        );
        tree.write(
            &format!("Use{name}.m"),
            format!("#import \"{name}.h\"\nint use{name}(NSDate *d) {{ return [d era:1 of:2]; }}\n"),
        );
    }
    let callers = tree.json(&["why", "-[NSDate era:of:]", "--callers"])["callers"].clone();
    let seen =
        callers.as_array().unwrap().iter().map(|it| format!("{} {}", it["file"], it["sees"][0]["name"]));
    assert_eq!(Vec::from_iter(seen), [r#""UseA.m" "NSDate(A)""#, r#""UseB.m" "NSDate(B)""#]);

    let run = tree.run(&["rename", "-[NSDate(A) era:of:]", "a_era:in:", "--write"]).expect_status(0);
    assert!(run.stderr.contains("the losing body will now run"));
    assert!(
        tree.read("UseA.m").contains("[d a_era:1 in:2]") && tree.read("UseB.m").contains("[d era:1 of:2]")
    );
}
