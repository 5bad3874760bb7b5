//! Clang's bodies against the scanner's. `tests/it/libclang.rs` tests the front end as a whole.

use std::io::Write;
use std::path::Path;

use crate::frontend::{Frontend, Options, Store, read};
use crate::model::{BuildPlan, Code, Input, InputKind};
use crate::source::Sources;

const DECLARATIONS: &str = "
    @interface Base : NSObject { @public int count; }
    @property (class) Base *shared;
    @property Base *next;
    + (void)put:(id)first at:(SEL)second;
    - (void)log:(id)first, ...;
    - (id)objectAtIndexedSubscript:(int)index;
    - (int)size; - (void)setSize:(int)size;
    @end
    @interface Sub : Base @end
    int work(int, ...);
    #define PUT(name) [Base put:self at:@selector(name)]
";

/// The body of a method as text, and whether it is clang's. `None` without libclang.
fn body(file: &str, statements: &str, frontend: Frontend) -> Option<(String, bool)> {
    let sources = Sources::new("/".into());
    let text = format!("{DECLARATIONS} @implementation Sub - (id)run:(Base *)base {{ {statements} }} @end");
    let file = sources.insert(&Path::new("/repo").join(file), &text);
    let input = Input { file, kind: InputKind::Source, settings: Default::default(), owner: 0.into() };
    let (plan, store) =
        (BuildPlan { inputs: [input].into_iter().collect(), ..BuildPlan::default() }, Store::default());
    let (facts, reader) = match read(&plan, &Options { frontend, ..Options::default() }, &sources, &store) {
        Ok(read) => read,
        Err(error) => {
            assert!(std::env::var_os("LOADLINT_NO_SKIP").is_none(), "{error}");
            writeln!(std::io::stderr(), "skipped a test: {error}").unwrap();
            return None;
        }
    };
    let id = facts.units[0].classes[0].members.methods[0].body.unwrap();
    let is_clangs = reader.clang_bodies.get(&0.into()).is_some_and(|bodies| bodies.get(id).is_some());
    // libclang gives `super` no place of its own.
    let of_super = regex::Regex::new(r#""super", Place \{[^}]*\}"#).unwrap();
    // In C++ the scanner gives a callee the place of its whole call, which is the one that findings show.
    let callees_length = regex::Regex::new(r#"(callee: Name\("\w+", [^}]*), Length\(\d+\)"#).unwrap();
    let text = format!("{:?}", reader.body(0.into(), id).unwrap());
    let text = callees_length.replace_all(&text, "$1");
    Some((of_super.replace_all(&text, "super").into_owned(), is_clangs))
}

fn expect_scanners_body(file: &str, cases: &[&str], is_clangs: bool) {
    for statements in cases {
        let Some(parsed) = body(file, statements, Frontend::Libclang) else { return };
        assert_eq!(parsed, (body(file, statements, Frontend::Scan).unwrap().0, is_clangs), "{statements}");
    }
}

#[test]
fn clang_gives_the_scanners_statements() {
    let cases = [
        "[Base put:@\"@selector(no)\" at:@selector(put:at:)]; PUT(other:); return [[Sub new] next];",
        "[super log:self, base]; [base log:nil, self]; [super setSize:1]; [self.next size];",
        "Base.shared.next = super.next; base.size += 2; count++; base->count = YES;",
        "static Base *kept = 0; Base *first = base[0], *second; id all = @[first, second];",
        "if (!base && self != nil || count == 1) return base ?: self; else { return count ? nil : (Sub *)base; }",
        "for (Base *each in (id)base) { continue; } while (count) work(1); do { work(2); } while (0);",
        "for (int index = 0; index < 2;) { break; } switch (count) { case 1: work(1); default: work(2); }",
        "@try { work(1); } @catch (id error) { @throw error; } @finally { work(2); }",
        "@autoreleasepool { @synchronized (self) { work(sizeof(work(1)), ({ work(2); 3; })); } }",
        "static dispatch_once_t once; dispatch_once(&once, ^{ work(1, ^(Base *inner) { return inner.size; }); });",
    ];
    expect_scanners_body("A.m", &cases, true);
    expect_scanners_body("A.mm", &cases, true);
    expect_scanners_body("A.mm", &["[self](int n) { work(n); }(1); return static_cast<id>(base);"], true);
}

#[test]
fn what_clang_would_drop_is_the_scanners() {
    let cases = ["[UIScreen mainScreen];", "[base undeclared];", "return base.undeclared;", "missing(1);"];
    expect_scanners_body("A.mm", &cases, false);
}
