//! Statements that report a failure. Loggers open files and read settings, but a launch that goes
//! well never gets to an error message, so under a condition they are not launch code.

use crate::catalog::failure_words;
use crate::model::body::Expr;

/// Whether a call is an assertion or an error log. A block that it is given is not looked into.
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
        Expr::Name(level, _) => failure_words().is_report(level),
        Expr::String(message) => failure_words().logs_failure(name, message),
        other => reports_failure(other),
    };
    failure_words().is_report(name) || arguments.iter().any(is_sign)
}
