//! The many spellings of each hazard, and the look-alikes that must stay quiet.
//!
//! A shape is an [`Example`]. Every finding of its rule must be marked, and so must any other rule's
//! warning or error.

use crate::example::Example;

/// Declares a module with a test for each shape of one rule.
macro_rules! shapes {
    ($module:ident, $rule:literal; $($(#[$attribute:meta])* $name:ident: $texts:expr;)*) => {
        mod $module {
            #[allow(unused_imports)]
            use super::*;
            $(#[test] $(#[$attribute])* fn $name() { crate::shapes::check($rule, $texts); })*
        }
    };
}

mod categories;
mod control_flow;
mod launch_calls;
mod launch_code;
mod load_order;
mod noise;
mod swizzles;

fn check(rule: &str, texts: impl IntoIterator<Item = impl AsRef<str>>) {
    let mut failures = String::new();
    for text in texts {
        let counts = |finding: &serde_json::Value| finding["rule"] == rule || finding["severity"] != "note";
        let mismatches = Example::parse(text.as_ref()).mismatches(rule, counts);
        if !mismatches.is_empty() {
            failures += &format!("\n{}\n>>> {}\n", text.as_ref(), mismatches.join("\n>>> "));
        }
    }
    assert!(failures.is_empty(), "{failures}");
}

/// One text for each of `parts`, which takes the place of `$` in `template`.
fn each<const N: usize>(template: &str, parts: [&str; N]) -> [String; N] {
    parts.map(|part| template.replace('$', part))
}

/// Each of `statements` as the body of a `+load`, with `mark` after its last line.
fn in_load<const N: usize>(mark: &str, statements: [&str; N]) -> [String; N] {
    let template = "@interface Boot : NSObject\n@end\n@implementation Boot\n+ (void)load {\n$ MARK\n}\n@end";
    each(&template.replace("MARK", mark), statements)
}

const ERROR: &str = "// expect: error";
const WARNING: &str = "// expect: warning";
const QUIET: &str = "";
