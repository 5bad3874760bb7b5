//! Statements that report a failure. Loggers open files and read settings, but a launch that goes
//! well never gets to an error message, so under a condition they are not launch code.

use crate::model::body::Expr;

const MARKS: [&str; 11] = [
    "assert",
    "logerror",
    "logwarn",
    "logfatal",
    "logfault",
    "levelerror",
    "levelwarn",
    "levelfatal",
    "flagerror",
    "flagwarn",
    "handlefailure",
];

/// Whether a call is named as such a report, or is given such a level. Blocks are not looked into.
pub fn reports_failure(expr: &Expr) -> bool {
    match expr {
        Expr::Call { callee, arguments, .. } => is_marked(callee) || arguments.iter().any(is_level),
        Expr::Send { selector, arguments, .. } => has_mark(selector) || arguments.iter().any(is_level),
        _ => false,
    }
}

fn is_level(argument: &Expr) -> bool {
    is_marked(argument) || reports_failure(argument)
}

fn is_marked(expr: &Expr) -> bool {
    matches!(expr, Expr::Name(name, _) if has_mark(name))
}

fn has_mark(name: &str) -> bool {
    let plain = name.replace('_', "").to_ascii_lowercase().replace("assertion", "");
    MARKS.iter().any(|mark| plain.contains(mark))
}
