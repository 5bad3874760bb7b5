//! Bodies that are read on demand.

use super::*;
use crate::model::body::{Body, Expr};
use crate::model::{BodyId, Code, UnitId};

/// The selectors and functions that a body calls, outermost first.
fn calls(body: &Body) -> Vec<String> {
    let mut found = Vec::new();
    body.walk(&mut |expr| match expr {
        Expr::Send { selector, .. } => found.push(selector.to_string()),
        Expr::Call { callee, .. } => {
            if let Expr::Name(name, _) = &**callee {
                found.push(name.to_string());
            }
        }
        _ => {}
    });
    found
}

impl Program<'_> {
    fn method(&self, index: usize) -> &Body {
        self.code.body(0.into(), self.facts.units[0].classes[0].members.methods[index].body.unwrap()).unwrap()
    }
}

#[test]
fn a_body_is_expanded_with_the_macros_of_its_place() {
    let text = "#define GO [self first]
@implementation A -(void)f { GO; table[[self key]] = ^{ inner(1); }; }
#undef GO
#define GO [self second]
-(void)g { GO; UNKNOWN(1) [self third]; } @end";
    scan(&[("A.m", text)], |program| {
        assert_eq!(calls(program.method(0)), ["first", "key", "inner"]);
        assert_eq!(calls(program.method(1)), ["second", "UNKNOWN", "third"]);
    });
}

#[test]
fn directives_inside_a_body_choose_its_text_and_its_macros() {
    let text = "#define BOTH(a, b) a; b
@implementation A -(void)e {} -(void)f {
#if 0
    if (never()) {
#else
    if (first()) {
#endif
#define GO second()
    BOTH(GO,
#ifdef GO
    third()
#endif
    ); }
} -(void)g { fourth(); } @end";
    scan(&[("A.m", text)], |program| {
        assert_eq!(calls(program.method(1)), ["first", "second", "third"]);
        assert_eq!(calls(program.method(2)), ["fourth"]);
    });
}

#[test]
fn a_digest_ignores_layout_and_parameter_names() {
    let text = "@implementation A -(int)f:(int)a { return a + 1; } -(int)g:(int)b {return b+1; /**/} -(int)h:(int)a { return a + 2; } @end";
    scan(&[("A.m", text)], |program| {
        assert_eq!(program.method(0).digest, program.method(1).digest);
        assert_ne!(program.method(0).digest, program.method(2).digest);
    });
}

#[test]
fn inline_functions_and_members_come_from_headers() {
    let header = "NS_INLINE void swap(Class c, SEL s) { exchange(c, s); }\nstruct Reg { Reg() { enrol(); } static void go() { run(); } };";
    scan(&[("A.mm", "#import \"A.h\""), ("A.h", header)], |program| {
        let calls_of =
            |name| program.code.inline_functions(0.into(), name).first().map(|body| calls(body).join(" "));
        let found = ["swap", "Reg", "Reg::go", "exchange"].map(calls_of);
        assert_eq!(found, [Some("exchange".into()), Some("enrol".into()), Some("run".into()), None]);
    });
}

#[test]
fn a_unit_with_launch_code_finds_inline_functions_wherever_they_are() {
    let settings = CompileSettings { prefix_headers: vec![path("P.h")], ..CompileSettings::default() };
    let in_file = "struct Own { static void go() { third(); } };";
    let cases = [
        ("A.m", "", "first second - -"),
        ("A.mm", "", "first second - -"),
        ("A.mm", in_file, "first second third -"),
    ];
    for (file, own, expected) in cases {
        let source = format!("#import \"A.h\"\n{own}\n@implementation A +(void)load {{}} @end");
        let headers =
            [("P.h", "inline void early() { first(); }"), ("A.h", "inline void late() { second(); }")];
        scan_with(&[(file, &source), headers[0], headers[1]], std::slice::from_ref(&settings), |program| {
            let calls_of =
                |name| program.code.inline_functions(0.into(), name).first().map(|body| calls(body).concat());
            let found =
                ["early", "late", "Own::go", "absent"].map(|name| calls_of(name).unwrap_or("-".into()));
            assert_eq!(found.join(" "), expected);
        });
    }
}

#[test]
fn a_body_is_the_same_whether_its_unit_was_kept_or_scanned_again() {
    for first in ["load", "lazy"] {
        let text = format!(
            "#define GO two()\n@implementation A +(void){first} {{ one(); }} +(void)far {{ GO; }} @end"
        );
        scan(&[("A.m", &text)], |program| {
            assert_eq!([0, 1].map(|index| calls(program.method(index))), [["one"], ["two"]]);
        });
    }
}

/// In tests, the expander panics at this word once a directive has mentioned it.
const PANIC: &str = "__PANIC__";
const BUG: &str =
    "A.m:0: was not fully read because of a bug in loadlint (a test asked for it); please report it";

#[test]
fn a_panic_in_one_file_is_a_problem_and_the_others_are_read() {
    let sources = Sources::new(path(""));
    let texts = [("A.m", format!("#undef {PANIC}\n{PANIC}")), ("B.m", "@implementation B @end".into())];
    let inputs =
        texts.map(|(name, text)| input(sources.insert(&path(name), &text), &CompileSettings::default()));
    let plan = BuildPlan { inputs: inputs.into_iter().collect(), ..BuildPlan::default() };
    scan_plan(&plan, &sources, |program| {
        assert_eq!(program.outline(), "B");
        assert_eq!(program.problems(), [BUG]);
    });
}

#[test]
fn a_panic_in_a_body_is_a_problem_and_the_others_are_read() {
    let text = format!("#undef {PANIC}\n@implementation A -(void)f {{ {PANIC}; }} -(void)g {{ go(); }} @end");
    scan(&[("A.m", &text)], |program| {
        assert_eq!(program.problems(), [""; 0]);
        assert!(program.code.body(UnitId::new(0), BodyId(0)).is_none());
        assert_eq!(program.problems(), [BUG]);
        assert_eq!(calls(program.method(1)), ["go"]);
    });
}

#[test]
fn references_are_uses_not_declarations() {
    let source = "#import \"A.h\"\nvoid unused(void);\n@implementation A : Base -(void)f:(Typed *)x { [Used new]; helper(); } @end";
    scan(&[("A.m", source), ("A.h", "static inline void helper(void) { deeper(); }")], |program| {
        assert_eq!(program.code.references(0.into()).unwrap(), ["Used", "helper", "deeper"]);
    });
}

#[test]
fn casts_are_told_from_receivers() {
    let text = "@implementation A -(void)f { [(a) one]; [(__bridge id)(b) two:1]; [(T)c three]; list[(Index)i]; } @end";
    scan(&[("A.m", text)], |program| assert_eq!(calls(program.method(0)), ["one", "two:", "three"]));
}

#[test]
fn a_body_past_a_limit_is_a_problem_only_once_it_is_needed() {
    for header in ["-(void)f", "+(void)load"] {
        let text = format!("@implementation A {header} {{ {} }} @end", "(".repeat(300));
        scan(&[("A.m", &text)], |program| {
            let body = program.facts.units[0].classes[0].members.methods[0].body.unwrap();
            assert_eq!(program.problems(), [""; 0]);
            assert!(program.code.body(0.into(), body).is_none());
            let expected = "A.m:1: this body was not analysed: brackets nest deeper than the limit of 256";
            assert_eq!(program.problems(), [expected]);
        });
    }
}
