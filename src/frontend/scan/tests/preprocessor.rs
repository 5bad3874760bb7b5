//! Macros, conditionals and includes.

use super::*;

#[test]
fn a_macro_defines_load() {
    let text = "#define REG(n) +(id)name{return @#n;} +(void)load{}\n@implementation A\nREG();\n@end";
    assert_eq!(facts_of(text), "A! +name +load");
    scan(&[("A.m", text)], |program| {
        let load = program.facts.units[0].classes[0].members.load().unwrap();
        assert_eq!(program.sources.locate(load.place).line, Some(3));
    });
}

#[test]
fn macros_make_any_part_of_a_method() {
    let text = "#define eager load {} +(void)initialize
#define EXPORT(m) -(void)m;
#define SIDE(s) -(void)set##s:(int)v {}
#define BOTH(a) SIDE(a##Top) SIDE(a##Left)
#define STUB(m) m { abort(); }
#define Tint UIColor
@implementation Tint (Mix)
+ (void)eager {}
EXPORT(go:(int)a) {}
BOTH(Edge)
STUB(-(id)init)
@end";
    assert_eq!(facts_of(text), "UIColor(Mix)! +load +initialize -go: -setEdgeTop: -setEdgeLeft: -init");
}

#[test]
fn line_is_that_of_the_closing_parenthesis() {
    let text = "#define JOIN(a, b) a##b
#define CAT(a, b) JOIN(a, b)
#define E(x) +(void)CAT(e, CAT(__LINE__, __COUNTER__)) {}
@implementation A
E(1) E(
2)
@end";
    assert_eq!(facts_of(text), "A +e50 +e61");
}

#[test]
fn macros_open_and_close_classes_and_make_constructors() {
    let text = "#define SPEC(n) @implementation n##Spec -(void)spec {
#define END } @end
#define LOG(n) __attribute__((constructor)) static void n##_init(void) {}
SPEC(A) run(^{ x = -1; }); END
LOG(net)";
    assert_eq!(facts_of(text), "ASpec -spec; net_init()");
}

#[test]
fn variadic_forms() {
    let text = "#define COUNT(a, b, c, ...) c
#define GNU(f, a...) COUNT(f, ##a, some, none)
#define OPT(name, ...) -(void)name __VA_OPT__(:(int)x) {}
@implementation A
_Pragma(\"clang diagnostic push\")
-(void)GNU(x) {} -(void)GNU(x, y) {} OPT(p) OPT(q, 1)
@end";
    assert_eq!(facts_of(text), "A -none -some -p -q:");
}

#[test]
fn react_native_macros_stand_in_only_for_missing_ones() {
    let module = "#import <React/RCTBridgeModule.h>\n@implementation A\nRCT_EXPORT_MODULE()\n@end";
    assert_eq!(facts_of(module), "A! +moduleName +load");
    let header = ("RCTBridgeModule.h", "#define RCT_EXPORT_MODULE(x) +(id)real {}");
    assert_eq!(facts(&[("A.m", module), header]), "A +real");
}

#[test]
fn one_arm_is_read_and_braces_are_counted_after() {
    let text = "@implementation A
#if DEBUG
-(void)f:(int)x {
#elif TARGET_OS_MAC && __IPHONE_OS_VERSION_MAX_ALLOWED >= __IPHONE_15_0 && __has_feature(objc_arc)
-(void)f {
#else
-(void)g {
#endif
}
#if 0
-(void)don't {}
#endif
/*
-(void)old {}
*/
#pragma mark don't
-(void)last { c == '{'; }
@end";
    assert_eq!(facts_of(text), "A -f -last");
    assert_eq!(
        scan_with(&[("A.m", text)], &[defining(&["DEBUG"])], |program| program.outline()),
        "A -f: -last"
    );
}

#[test]
fn headers_are_found_beside_then_by_suffix_then_by_distance() {
    let found = |import: &str| {
        let source = format!("{import}\n@implementation NAME @end");
        facts(&[
            ("app/ui/A.m", &source),
            ("app/ui/View.h", "#define NAME Beside"),
            ("app/Log.h", "#define NAME Near"),
            ("lib/Kit/Log.h", "#define NAME Suffix"),
            ("lib/Kit/View.h", "#define NAME Far"),
            ("lib/time.h", "#define NAME Wrong"),
        ])
    };
    assert_eq!(found("#import \"VIew.h\""), "Beside");
    assert_eq!(found("#import <Kit/Log.h>"), "Suffix");
    assert_eq!(found("#import <Other/Log.h>"), "Near");
    assert_eq!(found("#import \"../../lib/Kit/View.h\""), "Far");
    assert_eq!(found("@import Kit;\n#define HDR <Kit/Log.h>\n#include HDR"), "Suffix");
    assert_eq!(found("#include <sys/time.h>"), "NAME");
    assert_eq!(
        found("#if __has_include(<Kit/Log.h>) && !__has_include(\"No.h\")\n#define NAME Has\n#endif"),
        "Has"
    );
}

#[test]
fn included_code_belongs_to_the_unit() {
    let source = "#import \"B.m\"\n#import \"C.h\"\n@implementation A\n#include \"methods.h\"\n@end";
    let files = [
        ("A.m", source),
        ("B.m", "@implementation B @end"),
        ("C.h", "__attribute__((constructor)) static void c(void) {}"),
        ("methods.h", "-(void)shared {}"),
    ];
    assert_eq!(facts(&files), "B; A -shared; c()");
}

#[test]
fn a_prefix_header_renames_a_class() {
    let files = [
        ("A.m", "#import \"A.h\"\n@implementation Info @end"),
        ("A.h", "@interface Info : Base @end"),
        ("P.pch", "#define Info core_Info"),
    ];
    let settings = CompileSettings { prefix_headers: vec![path("P.pch")], ..CompileSettings::default() };
    assert_eq!(scan_with(&files, &[settings], |program| program.outline()), "core_Info:Base");
}

#[test]
fn a_macro_in_a_header_declares_a_class() {
    let header = "#define DECLARE(n) @interface n : Base @end\nDECLARE(A)";
    assert_eq!(facts(&[("A.m", "#import \"A.h\"\n@implementation A @end"), ("A.h", header)]), "A:Base");
}

#[test]
fn settings_share_a_unit_unless_it_looks_at_what_differs() {
    let files = [
        ("A.m", "#import \"A.h\"\n@implementation NAME @end"),
        ("A.h", "#ifdef PRO\n#define NAME Pro\n#endif"),
    ];
    let settings = [defining(&[]), defining(&["UNUSED"]), defining(&["PRO", "UNUSED"])];
    scan_with(&files, &settings, |program| {
        assert_eq!(program.outline(), "NAME; Pro");
        assert_eq!(program.facts.units_of_input.raw, [[0], [0], [1]]);
    });
}

#[test]
fn a_class_header_that_nothing_imports_still_counts() {
    assert_eq!(facts(&[("A.m", "@implementation A @end"), ("A.h", "@interface A : Base @end")]), "A:Base");
}

#[test]
fn what_is_kept_of_a_header_is_not_used_under_other_macros() {
    let header = "#if LEVEL > 1 || defined(MORE)\n#define NAME High\n#endif\nMARK @interface Base @end";
    let files = [("A.m", "#import \"A.h\"\n@implementation Base (NAME) -(void)f {} @end"), ("A.h", header)];
    let mark = "MARK=__attribute__((objc_nonlazy_class))";
    let settings = [&["LEVEL=1"][..], &["LEVEL=2"], &["LEVEL=1", "MORE"], &["LEVEL=1", mark]].map(defining);
    let expected = "Base(NAME) -f; Base(High) -f; Base(High) -f; Base(NAME)! -f";
    assert_eq!(scan_with(&files, &settings, |program| program.outline()), expected);
}
