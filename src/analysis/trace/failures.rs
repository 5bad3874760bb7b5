//! Statements that report a failure. Loggers open files and read settings, but a launch that goes
//! well never gets to an error message, so under a condition they are not launch code.

use crate::catalog::failure_words;
use crate::model::body::Expr;
use crate::source::Place;

/// The name and place of a call that is an assertion or an error log. A block that it is given is not looked into.
pub fn failure_report(expr: &Expr) -> Option<(&str, Place)> {
    let (name, arguments, place) = match expr {
        Expr::Send { selector, arguments, place, .. } => (selector, arguments, place),
        Expr::Call { callee, arguments, place } => match &**callee {
            Expr::Name(name, _) => (name, arguments, place),
            _ => return None,
        },
        _ => return None,
    };
    let is_sign = |argument: &Expr| match argument {
        Expr::Name(level, _) => failure_words().is_report(level),
        Expr::String(message) => failure_words().logs_failure(name, message),
        other => failure_report(other).is_some(),
    };
    (failure_words().is_report(name) || arguments.iter().any(is_sign)).then_some((name, *place))
}
