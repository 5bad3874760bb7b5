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

/// Ignores letter case and underscores.
fn mentions(text: &str, parts: &[&str]) -> bool {
    let letters = |start: usize| {
        text.as_bytes()[start..]
            .iter()
            .copied()
            .filter(|byte| *byte != b'_')
            .map(|byte| byte.to_ascii_lowercase())
    };
    let stands_at = |start: usize, part: &str| letters(start).take(part.len()).eq(part.bytes());
    // Only where a word starts: a dialog is no log.
    let starts = (0..text.len()).filter(|at| {
        *at == 0 || !text.as_bytes()[at - 1].is_ascii_lowercase() || text.as_bytes()[*at].is_ascii_uppercase()
    });
    let mut starts = starts.map(|at| (at, text.as_bytes()[at].to_ascii_lowercase()));
    starts.any(|(at, initial)| {
        // A power or background-task assertion is no report.
        parts
            .iter()
            .any(|part| part.as_bytes()[0] == initial && stands_at(at, part) && !stands_at(at, "assertion"))
    })
}
