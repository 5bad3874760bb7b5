//! Statements that report a failure. Loggers open files and read settings, but a launch that goes
//! well never gets to an error message, so under a condition they are not launch code.

use crate::model::body::Expr;

/// Parts of the names of such calls, and of the levels that they are given.
const NAMES: [&str; 11] = [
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

/// Parts of the message, where the call is only named as logging.
const WORDS: [&str; 6] = ["fail", "error", "unable", "invalid", "could not", "cannot"];

/// Blocks are not looked into: they hold more than the report.
pub fn reports_failure(expr: &Expr) -> bool {
    let (name, arguments) = match expr {
        Expr::Send { selector, arguments, .. } => (selector, arguments),
        Expr::Call { callee, arguments, .. } => match &**callee {
            Expr::Name(name, _) => (name, arguments),
            _ => return false,
        },
        _ => return false,
    };
    let is_sign = |argument: &Expr| match argument {
        Expr::Name(level, _) => mentions(level, &NAMES),
        Expr::String(message) => mentions(name, &["log"]) && mentions(message, &WORDS),
        other => reports_failure(other),
    };
    mentions(name, &NAMES) || arguments.iter().any(is_sign)
}

fn mentions(text: &str, parts: &[&str]) -> bool {
    // A power or background-task assertion is no report.
    let plain = text.replace('_', "").to_ascii_lowercase().replace("assertion", "");
    parts.iter().any(|part| plain.contains(part))
}
