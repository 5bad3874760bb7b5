//! A hook whose return or argument types differ from its method's in a way that breaks the call.

use crate::analysis::{Hook, Implementation};
use crate::check::context::Context;
use crate::finding::{Finding, Label, Severity};
use crate::model::Types;

/// How a value is passed. Types of one class can stand for each other.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Passing {
    Nothing,
    Pointer,
    Boolean,
    /// An integer narrower than a pointer.
    Integer,
    WideInteger,
    Float,
    Double,
    Struct,
    /// A typedef whose meaning is not seen.
    Unknown,
}

impl Passing {
    fn noun(self) -> &'static str {
        match self {
            Self::Nothing => "nothing",
            Self::Pointer => "an object or pointer",
            Self::Boolean => "a BOOL",
            Self::Integer | Self::WideInteger => "an integer",
            Self::Float => "a float",
            Self::Double => "a double",
            Self::Struct => "a struct",
            Self::Unknown => "an unknown type",
        }
    }

    /// Whether a value that is passed as `self` is garbled by code that takes it as `taken`.
    fn is_garbled_as(self, taken: Self) -> bool {
        match (self, taken) {
            (Self::Unknown, _) | (_, Self::Unknown) => false,
            (Self::Boolean | Self::Integer, Self::Boolean | Self::Integer | Self::WideInteger) => false,
            (Self::WideInteger, Self::Integer) => false,
            _ => self != taken,
        }
    }
}

pub fn check(context: &Context<'_, '_>) -> Vec<Finding> {
    let hooks = context.hooks().iter().enumerate().filter(|(_, hook)| hook.undoes.is_none());
    hooks.filter_map(|(position, hook)| finding(context, position, hook)).collect()
}

fn finding<'a>(context: &Context<'_, 'a>, position: usize, hook: &Hook<'a>) -> Option<Finding> {
    let (Implementation::Method(new), Implementation::Method(old)) =
        (hook.code, context.unhooked(hook.target))
    else {
        return None;
    };
    let calls_on = || context.chains().calls_on[position] == Some(true);
    let (in_hook, in_original) =
        difference(&signature(&new.method.types)?, &signature(&old.method.types)?, calls_on)?;
    let (method, body) = (context.method(hook.target), context.definition(new));
    let synthesized = if old.method.is_synthesized { "the synthesized accessor " } else { "" };
    let mut finding = context.finding(
        Severity::Warning,
        format!("{method} with {body}"),
        format!("{body} {in_hook}, but it replaces {method}, which {in_original}"),
        Label::new(new.method.place, in_hook),
        "give the hook the return and argument types of the method that it replaces",
    );
    finding.related.push(Label::new(old.method.place, format!("{synthesized}{in_original}")));
    finding.related.push(context.installation(hook));
    finding.chain = context.chain(&hook.origin.path());
    Some(finding)
}

/// The first difference that breaks the call, as what the hook does and what the original does.
fn difference(
    hook: &[Passing],
    original: &[Passing],
    calls_on: impl Fn() -> bool,
) -> Option<(String, String)> {
    let ((&returned, taken), (&expected, passed)) = (hook.split_first()?, original.split_first()?);
    let breaks_result = match expected {
        // Callers ignore the result, but the hook retains whatever the original leaves in the register.
        Passing::Nothing => returned == Passing::Pointer && calls_on(),
        _ => returned == Passing::Nothing || expected.is_garbled_as(returned),
    };
    if breaks_result {
        return Some((format!("returns {}", returned.noun()), format!("returns {}", expected.noun())));
    }
    if taken.len() > passed.len() || taken.len() < passed.len() && calls_on() {
        let count = |count: usize| format!("takes {count} argument{}", if count == 1 { "" } else { "s" });
        return Some((count(taken.len()), count(passed.len())));
    }
    let index = passed.iter().zip(taken).position(|(passed, taken)| passed.is_garbled_as(*taken))?;
    let takes = |passing: Passing| format!("takes {} as argument {}", passing.noun(), index + 1);
    Some((takes(taken[index]), takes(passed[index])))
}

/// How the result is passed, then each argument.
fn signature(types: &Types) -> Option<Vec<Passing>> {
    match types {
        Types::Spelled(text) => Some(outermost(text, |letter| letter == ')').map(spelled).collect()),
        Types::Encoded(text) => {
            let parts = outermost(text, |letter| letter.is_ascii_digit());
            let all: Vec<_> = parts
                .filter(|part| !part.starts_with(|first: char| first.is_ascii_digit()))
                .map(encoded)
                .collect();
            // `self` and `_cmd` follow the result.
            let arguments = all.get(3..)?;
            Some([&all[..1], arguments].concat())
        }
        Types::Unknown => None,
    }
}

/// Cuts text after each letter that `ends` a part outside all brackets.
fn outermost(text: &str, ends: impl Fn(char) -> bool) -> impl Iterator<Item = &str> {
    let mut depth = 0;
    text.split_inclusive(move |letter| {
        depth += i32::from("({[".contains(letter)) - i32::from(")}]".contains(letter));
        depth == 0 && ends(letter)
    })
}

fn spelled(part: &str) -> Passing {
    match part.trim_start_matches('(').trim_end_matches(')') {
        name if name.contains(['*', '^']) => Passing::Pointer,
        "void" | "IBAction" => Passing::Nothing,
        "id" | "instancetype" | "Class" | "SEL" | "dispatch_block_t" | "dispatch_queue_t" => Passing::Pointer,
        "BOOL" | "bool" | "_Bool" => Passing::Boolean,
        "int" | "unsigned" | "unsigned int" | "short" | "char" | "int32_t" | "uint32_t" => Passing::Integer,
        "NSInteger" | "NSUInteger" | "size_t" | "int64_t" | "uint64_t" => Passing::WideInteger,
        "float" => Passing::Float,
        "double" | "CGFloat" | "NSTimeInterval" => Passing::Double,
        "CGRect" | "CGPoint" | "CGSize" | "NSRect" | "NSPoint" | "NSSize" | "NSRange" | "UIEdgeInsets" => {
            Passing::Struct
        }
        name if name.ends_with("long") => Passing::WideInteger,
        _ => Passing::Unknown,
    }
}

fn encoded(part: &str) -> Passing {
    match part.trim_start_matches(['r', 'n', 'N', 'o', 'O', 'R', 'V']).bytes().next() {
        Some(b'v') => Passing::Nothing,
        Some(b'@' | b'#' | b':' | b'^' | b'*') => Passing::Pointer,
        Some(b'B') => Passing::Boolean,
        Some(b'c' | b'C' | b's' | b'S' | b'i' | b'I' | b'l' | b'L') => Passing::Integer,
        Some(b'q' | b'Q') => Passing::WideInteger,
        Some(b'f') => Passing::Float,
        Some(b'd') => Passing::Double,
        Some(b'{') => Passing::Struct,
        _ => Passing::Unknown,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_type_string_gives_what_the_source_gives() {
        let spelled = signature(&Types::Spelled("(CGRect)(void (^))(NSUInteger)(BOOL)".into()));
        let encoded = signature(&Types::Encoded("{CGRect={CGPoint=dd}{CGSize=dd}}36@0:8@?16Q24B32".into()));
        assert!(
            spelled == Some(vec![Passing::Struct, Passing::Pointer, Passing::WideInteger, Passing::Boolean])
        );
        assert!(spelled == encoded);
    }
}
