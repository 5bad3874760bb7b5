//! `loadlint rename` and `why --callers`.

mod generated;

use crate::support::{Tree, as_people_save};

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
