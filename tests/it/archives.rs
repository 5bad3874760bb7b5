//! Which members of a static library are linked, and what is claimed about the rest.

use crate::support::Tree;

const STORE: &str = "@interface Store : NSObject\n@end\n@implementation Store\n+ (void)load {}\n@end";
const SLUG: &str = "@implementation NSString (Slug)\n- (id)kit_slug { return self; }\n@end";

/// An app that links the library `Kit`, with more keys for the app's image and more files.
fn app(keys: &str, files: &[(&str, &str)]) -> Tree {
    let config = format!(
        "[[image]]\nname = 'Kit'\nkind = 'archive'\nsources = ['Kit/*']\n\
         [[image]]\nname = 'App'\nkind = 'executable'\nsources = ['App/*']\ndeps = ['Kit']\n{keys}"
    );
    let fixed = [
        ("loadlint.toml", &*config),
        ("Kit/Slug.m", SLUG),
        ("Kit/Store.m", STORE),
        ("App/main.m", "int main(void) {}"),
    ];
    Tree::new(&[&fixed, files].concat())
}

const SLUG_LOST: &str = "note category-not-linked Kit/Slug.m:1";
const STORE_LOST: &str = "warning category-not-linked Kit/Store.m:4";

#[test]
fn members_that_nothing_needs_are_dropped() {
    assert_eq!(app("", &[]).findings(&[]), [SLUG_LOST, STORE_LOST]);
}

#[test]
fn flags_take_them() {
    for keys in ["objc-flag = true", "all-load = true", "force-load = ['Kit']"] {
        assert_eq!(app(keys, &[]).findings(&[]), [""; 0], "{keys}");
    }
}

#[test]
fn a_reference_takes_a_member_and_what_that_refers_to() {
    let files = [
        ("App/Use.m", "void Use(void) { KitStart(); }"),
        ("Kit/Start.m", "void KitStart(void) { [Store new]; }"),
    ];
    assert_eq!(app("", &files).findings(&[]), [SLUG_LOST]);
    assert_eq!(app("", &files[1..]).findings(&[]), [SLUG_LOST, STORE_LOST]);
}

#[test]
fn a_reference_counts_however_it_reaches_the_body() {
    let member = ("Kit/Store.m", &*STORE.replace("Store", "OrderHistoryDatabase"));
    for (header, code, is_taken) in [
        ("@class OrderHistoryDatabase;", "", false),
        ("#define NEW [OrderHistoryDatabase new]", "", false),
        ("#define NEW [OrderHistoryDatabase new]", "NEW;", true),
        ("static inline void New(void) { [OrderHistoryDatabase new]; }", "New();", true),
        ("#define NEW(kind) [Ord##kind##base new]", "NEW(erHistoryData);", true),
        ("@compatibility_alias Old OrderHistoryDatabase;", "[Old new];", true),
    ] {
        let user = format!("#import \"Use.h\"\nvoid Use(void) {{ {code} }}");
        let findings = app("", &[member, ("App/Use.h", header), ("App/Use.m", &user)]).findings(&[]);
        assert_eq!(findings.iter().any(|it| it == STORE_LOST), !is_taken, "{header} {code}");
    }
    let tree = app("", &[member, ("App/Use.m", "void Use(void) { [KIND new]; }")]);
    assert_eq!(tree.findings(&["-DKIND=OrderHistoryDatabase"]), [SLUG_LOST]);
}

#[test]
fn a_reference_counts_in_any_header_that_is_read_as_code() {
    let member = ("Kit/Store.m", &*STORE.replace("Store", "OrderHistoryDatabase"));
    let list =
        "#define ADD(name) [name new];\n@implementation Use\n- (void)all {\n#include \"Use.h\"\n}\n@end";
    let call = "#import \"Use.h\"\nstatic void Use(void) { New(); }";
    for (header, path, user) in [
        ("ADD(OrderHistoryDatabase)", "App/Use.m", list),
        ("static id shared = [OrderHistoryDatabase new];", "App/Use.mm", "#import \"Use.h\""),
        ("extern \"C\" inline void New() { [OrderHistoryDatabase new]; }", "App/Use.mm", call),
        ("enum Kind static New(void) { return [OrderHistoryDatabase kind]; }", "App/Use.m", call),
    ] {
        let findings = app("", &[member, ("App/Use.h", header), (path, user)]).findings(&[]);
        assert!(findings.iter().any(|it| it == SLUG_LOST), "{header}");
        assert!(findings.iter().all(|it| it != STORE_LOST), "{header}");
    }
}

#[test]
fn a_static_member_of_a_cxx_class_is_a_reference() {
    let header = ("Kit/Limits.h", "struct Limits { static int size; };");
    let member = format!("#import \"Limits.h\"\nint Limits::size = 1;\n{SLUG}");
    for (code, is_taken) in [("Limits::size", true), ("size", false)] {
        let user = format!("#import \"Limits.h\"\nstatic int Use(int size) {{ return {code}; }}");
        let findings = app("", &[header, ("Kit/Limits.mm", &member), ("App/Use.mm", &user)]).findings(&[]);
        assert_eq!(
            findings.iter().any(|it| it.contains("not-linked Kit/Limits.mm")),
            !is_taken,
            "{findings:?}"
        );
    }
}

#[test]
fn a_source_past_a_limit_may_use_any_member() {
    let tree = app("", &[("App/Use.h", "#define NEW [OrderHistoryDatabase new]")]);
    tree.write("Kit/Store.h", "@interface OrderHistoryDatabase : NSObject\n@end");
    tree.write(
        "Kit/Store.m",
        "#import \"Store.h\"\n\n@implementation OrderHistoryDatabase\n+ (void)load {}\n@end",
    );
    assert_eq!(tree.findings(&[]), [SLUG_LOST, STORE_LOST]);
    let deep = "(".repeat(300);
    tree.write("App/Use.m", format!("#import \"Use.h\"\nvoid Use(void) {{ NEW; }}\nint deep = {deep}"));
    assert_eq!(tree.findings(&[]), [SLUG_LOST]);
}

#[test]
fn a_long_chain_of_members_is_followed_to_its_end() {
    let names = ["aaaaaaaaa", "bbbbbbbbb", "ccccccccc", "ddddddddd", "fffffffff", "ggggggggg"];
    let tree = app("", &[("App/Use.m", "void Use(void) { aaaaaaaaa(); }")]);
    tree.write("Kit/Store.m", STORE.replace("Store", "OrderHistoryDatabase"));
    for (index, name) in names.iter().enumerate() {
        let next = names.get(index + 1).map_or("[OrderHistoryDatabase new]".into(), |it| format!("{it}()"));
        tree.write(&format!("Kit/{name}.m"), format!("void {name}(void) {{ {next}; }}"));
    }
    assert_eq!(tree.findings(&[]), [SLUG_LOST]);
}

#[test]
fn a_subclass_or_a_category_needs_its_class() {
    for user in [
        "@interface Shop : Store\n@end\n@implementation Shop\n@end",
        "@implementation Store (App)\n- (void)a {}\n@end",
    ] {
        assert_eq!(app("", &[("App/Use.m", user)]).findings(&[]), [SLUG_LOST], "{user}");
    }
}

#[test]
fn a_superclass_in_the_same_member_takes_no_other() {
    let shop = "@interface Store : NSObject\n@end\n@implementation Store\n@end\n\
                @interface Shop : Store\n@end\n@implementation Shop\n@end";
    let files = [("App/Use.m", "void Use(void) { [Shop new]; }"), ("Kit/WithShop.m", shop)];
    assert_eq!(app("", &files).findings(&[]), [SLUG_LOST, STORE_LOST]);
}

#[test]
fn swift_may_need_whatever_a_header_declares() {
    let swift = ("App/Scene.swift", "let answer = 42");
    assert_eq!(app("", &[swift]).findings(&[]), [SLUG_LOST, STORE_LOST]);
    let store = ("Kit/Store.m", "#import \"Store.h\"\n@implementation Store\n+ (void)load {}\n@end");
    let header = ("Kit/Store.h", "@interface Store : NSObject\n@end");
    assert_eq!(app("", &[swift, store, header]).findings(&[]), [SLUG_LOST]);
    let user = ("App/Use.m", "void Use(void) { [Store new]; }");
    assert_eq!(app("", &[swift, user]).findings(&[]), [SLUG_LOST]);
}

#[test]
fn a_swift_file_of_only_objc_extensions_has_no_symbol_to_be_taken_for() {
    let is_lost = |text: &str| {
        let files = [
            ("App/Use.m", "void Use(void) { [@\"\" kit_trim]; }"),
            ("Kit/Trim.swift", text),
            ("Kit/Model.swift", "final class Model: NSObject {}"),
        ];
        app("", &files)
            .findings(&[])
            .iter()
            .any(|finding| finding.contains("category-not-linked Kit/Trim.swift"))
    };
    assert!(is_lost("import Foundation\n@objc extension NSString { func kit_trim() {} }"));
    assert!(is_lost("extension NSString { @objc func kit_trim() {}\n private func help() {} }"));
    for text in [
        "@objc extension NSString { func kit_trim() {} }\nfunc anchor() {}",
        "extension NSString { @objc func kit_trim() {}\n func plain() {} }",
        "extension NSString: Trimming { @objc func kit_trim() {} }",
        "@objc extension NSString { func kit_trim() {}\n static func make() {} }",
        "@objc extension NSString { func kit_trim() {}\n func pad(_ by: Int = 1) {} }",
        "@objc extension Model { func kit_trim() {} }",
    ] {
        assert!(!is_lost(text), "{text}");
    }
}

#[test]
fn a_library_in_two_images_duplicates_its_classes_but_does_not_collide_with_itself() {
    let keys = "objc-flag = true\n[[image]]\nname = 'Feed'\nkind = 'dylib'\nsources = ['Feed/*']\ndeps = ['Kit']\nobjc-flag = true";
    let tree = app(keys, &[("Feed/Feed.m", "void Feed(void) {}")]);
    tree.write(
        "loadlint.toml",
        tree.read("loadlint.toml").replacen("deps = ['Kit']", "deps = ['Feed', 'Kit']", 1),
    );
    assert_eq!(tree.findings(&[]), ["error duplicate-class Kit/Store.m:3"]);
}
