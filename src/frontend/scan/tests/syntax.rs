//! What stands at file scope, and what is said when it is broken.

use super::*;

#[test]
fn unknown_macros_and_stray_semicolons_are_passed_over() {
    let text = "SOME_BEGIN MY_API(ios(13)) @interface A : B @end
@implementation A;
-(id)init NS_UNAVAILABLE {}
-(void)f; {}
UNKNOWN(x:(int)y) { a - b; }
UNKNOWN_TOO
-(void) __attribute__((noinline)) before {}
-(void) MY_ATTRIBUTE early {}
-untyped {}
-(void)g:(id) __unused a MY_UNUSED h:b {}
@end";
    assert_eq!(facts_of(text), "A:B -init -f -before -early -untyped -g:h:");
}

#[test]
fn types_and_unnamed_pieces() {
    let text = "@implementation A : B { int x; }
-(void)f:(ns::P<T>)p g:(void (^)(NSArray<id<X>> *))b {}
-(void)f:(id)a :(id)b {}
-(void)g:(id)a, ... {}
static int k = -(1);
struct S { int a; };
static void helper(void) {}
-(void)load {} +(void)load:(id)u {} +(void)loadAt:(id)u {}
@end";
    assert_eq!(facts_of(text), "A:B -f:g: -f:: -g: -load +load: +loadAt:");
}

#[test]
fn cxx_is_passed_over() {
    let text = r#"extern "C" { void f(); }
namespace a { template <class T = int> struct B : C<T> { B() : x{1} {} }; }
static const char *text = R"x(
@implementation Hidden )" {
)x";
static int big = 1'000'000;
@implementation A
-(void)f { auto g = [self](int a) { return 1'0; }; }
-(void)g {}
@end"#;
    assert_eq!(facts(&[("A.mm", text)]), "A -f -g");
}

#[test]
fn constructors_run_by_priority_and_before_cxx_globals() {
    let text = r#"#import "Reg.h"
static id shared = [Store shared];
static void late(void) __attribute__((constructor));
static void late(void) {}
__attribute__((used, constructor(101))) static void early(void) {}
struct Local { Local() { go(); } };
static Local local;
static Reg reg("name");
static int computed = compute();
static Plain plain;
static Reg declared(Plain);
constexpr int twice(int x) { return 2 * x; }
static int folded = twice(2) + MAX(1, 2);
static CGSize size = CGSizeMake(1, 2);
static std::mutex lock;
static void (^block)(void) = ^{ [Store shared]; };"#;
    let header = "class Reg { public: Reg(const char *); };\nstruct Plain { Plain() = default; int x; };";
    assert_eq!(
        facts(&[("A.mm", text), ("Reg.h", header)]),
        "early(); late(); shared(); local(); reg(); computed(); size(); lock()"
    );
}

#[test]
fn functions_and_globals() {
    let text = "static void hidden(void);\nvoid hidden(void) {}\nNSString *shown(int a) { return nil; }
extern int elsewhere; typedef int Count; enum { One }; static NSString *const kName = @\"n\", *other; BOOL flag = NO;";
    scan(&[("A.m", text)], |program| {
        let unit = &program.facts.units[0];
        let functions: Vec<_> =
            unit.functions.iter().map(|found| (found.name.as_str(), found.is_static)).collect();
        assert_eq!(functions, [("hidden", true), ("shown", false)]);
        let globals: Vec<_> = unit
            .globals
            .iter()
            .map(|found| (found.variable.name.as_str(), found.is_static, found.initial.is_some()))
            .collect();
        assert_eq!(globals, [("kName", true, true), ("other", true, false), ("flag", false, false)]);
    });
}

#[test]
fn a_partial_parse_is_a_problem_and_keeps_the_rest() {
    for (text, outline, problem) in [
        ("@implementation A\n-(void)f {}", "A -f", "A.m:1: this `@implementation` has no `@end`"),
        (
            "@implementation A\n-(void)f { if (x) {\n}\n@end\n@implementation B @end",
            "A -f; B",
            "A.m:2: this `{` is never closed",
        ),
        (
            "@implementation A\n-(void)f\n-(void)g {}\n@end",
            "A -g",
            "A.m:2: this method has no selector or no body",
        ),
        ("BEGIN(A)\n-(void)f {}\n@end", "", "A.m:3: this `@end` closes nothing"),
        ("#if 1\n@implementation A @end", "A", "A.m:1: this conditional directive has no partner"),
        ("@implementation A @end\n/* @implementation B @end", "A", "A.m:2: this comment is never closed"),
        ("int f(int a,\nint b;", "", "A.m:1: this bracket is never closed"),
    ] {
        scan(&[("A.m", text)], |program| {
            assert_eq!(program.outline(), outline);
            let problems = program.problems();
            assert!(problems.len() == 1 && problems[0].starts_with(problem), "{problems:?}");
        });
    }
}
