//! Calls of C functions: the program's are followed, and the system's are looked up.

use super::Tracer;
use super::frame::Frame;
use super::value::Value;
use crate::analysis::graph::{Effect, Hazard};
use crate::catalog::Api;
use crate::link::Symbol;
use crate::model::Severity;
use crate::model::body::Expr;
use crate::source::Place;

/// How the names of system functions start. They hold none of the program's code, so they are
/// neither looked for in headers nor counted as calls that could not be followed.
const SYSTEM_PREFIXES: [&str; 30] = [
    "NS",
    "CF",
    "CG",
    "CA",
    "CT",
    "UIGraphics",
    "UIEdge",
    "UIAccessibility",
    "Sec",
    "objc_",
    "class_",
    "object_",
    "method_",
    "sel_",
    "ivar_",
    "imp_",
    "protocol_",
    "property_",
    "dispatch_",
    "pthread_",
    "os_",
    "mach_",
    "atomic_",
    "OSAtomic",
    "__builtin_",
    "__sync_",
    "_dyld_",
    "std::",
    "str",
    "mem",
];

const SYSTEM_FUNCTIONS: [&str; 12] = [
    "malloc", "calloc", "realloc", "free", "printf", "fprintf", "snprintf", "getenv", "assert", "abort",
    "MIN", "MAX",
];

impl<'a> Tracer<'_, 'a> {
    pub(super) fn call_expr(
        &mut self,
        frame: &mut Frame<'a>,
        callee: &'a Expr,
        arguments: &'a [Expr],
        place: Place,
    ) -> Value<'a> {
        let name = match callee {
            Expr::Name(name, _) if frame.local(name).is_none() => name.as_str(),
            other => {
                let values = self.exprs(frame, arguments);
                self.forget_passed_numbers(frame, arguments);
                return self.run_now(frame, other, &values, place);
            }
        };
        if let Some(value) = self.queue_function(frame, name, arguments, place) {
            return value;
        }
        let values = self.exprs(frame, arguments);
        if let Some(value) = self.runtime_function(frame, name, &values, place) {
            return value;
        }
        if let ("objc_msgSend", [receiver, selector, rest @ ..]) = (name, &values[..]) {
            return self.send_value(frame, *receiver, *selector, rest, place);
        }
        self.forget_passed_numbers(frame, arguments);
        if asks_for_main_thread(name) {
            return self.main_thread_answer(frame);
        }

        if self.probe_call(frame, Value::Function(frame.object, name), &values, place) {
            return Value::Unknown;
        }
        let api = (self.apis)().function(name);
        let is_defined = match self.symbol(frame.object, name) {
            Some((_, Symbol::Global(_))) => return self.run_now(frame, callee, &values, place),
            symbol => symbol.is_some(),
        };
        match api {
            _ if name == "dlopen" && loads_nothing(frame, &values, arguments) => {}
            Some(api) if !is_defined || !api.is_built_in => hazard(frame, api, None, name.to_owned(), place),
            _ if !is_defined && is_system_function(name) => {}
            _ => {
                if self.function(frame.object, name).is_none_or(|callee| callee.body.is_none()) {
                    self.run_noescape_blocks(frame, name, &values, place);
                }
                return self.invoke(frame, Value::Function(frame.object, name), &values, place);
            }
        }
        Value::Unknown
    }

    /// Launch code runs on the main thread. A hook can run on any.
    pub(super) fn main_thread_answer(&self, frame: &mut Frame<'a>) -> Value<'a> {
        if self.probe.is_none() {
            return Value::Integer(self.is_on_main_thread.into());
        }
        frame.state_uses += 1;
        Value::Unknown
    }
}

/// Records a hazardous call. `severity` is what the arguments show, where they say more than the row does.
pub(super) fn hazard<'a>(
    frame: &mut Frame<'a>,
    api: &'a Api,
    severity: Option<Severity>,
    call: String,
    place: Place,
) {
    let severity = severity.or(api.severity).unwrap_or(Severity::Warning);
    frame.record(
        Effect::Hazard(Box::new(Hazard {
            kind: api.kind,
            severity,
            does: &api.does,
            call,
            awaits_thread: api.awaits_thread,
        })),
        place,
    );
}

/// Whether a name asks if this is the main thread, however a project words the question.
pub fn asks_for_main_thread(name: &str) -> bool {
    let Some(start) = name.strip_suffix("MainThread").or_else(|| name.strip_suffix("MainQueue")) else {
        return name == "pthread_main_np";
    };
    let start = start.strip_suffix("RunningOn").or_else(|| start.strip_suffix("On")).unwrap_or(start);
    start.ends_with("Is") || start == "is" || start.ends_with("_is")
}

/// `dlopen` only gives a handle to what is loaded already if it has no path, or has `RTLD_NOLOAD`.
fn loads_nothing<'a>(frame: &mut Frame<'a>, values: &[Value<'a>], arguments: &[Expr]) -> bool {
    const RTLD_NOLOAD: i64 = 0x10;
    let ([path, _], [_, mode]) = (values, arguments) else { return false };
    let mut has_flag = false;
    mode.walk(&mut |part| match part {
        Expr::Name(name, _) => has_flag |= name == "RTLD_NOLOAD",
        Expr::Integer(bits) => has_flag |= bits & RTLD_NOLOAD != 0,
        _ => {}
    });
    has_flag || frame.observe(*path) == Value::Integer(0)
}

fn is_system_function(name: &str) -> bool {
    // `CGFloatFromString` is the system's; `CAFBootstrap` and `stripPrefix` are not.
    let is_word_after = |prefix: &str| {
        let rest = name.strip_prefix(prefix).map(str::as_bytes);
        match (prefix.as_bytes().last(), rest) {
            (_, None) => false,
            (Some(b'_' | b':'), _) => true,
            (_, Some(rest)) if matches!(prefix, "str" | "mem") => {
                rest.len() <= 7 && rest.iter().all(u8::is_ascii_lowercase)
            }
            (_, Some(rest)) => matches!(rest, [b'A'..=b'Z', b'a'..=b'z', ..]),
        }
    };
    SYSTEM_PREFIXES.into_iter().any(is_word_after) || SYSTEM_FUNCTIONS.contains(&name)
}
