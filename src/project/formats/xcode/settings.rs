//! Evaluates build settings: levels, conditions, `$(inherited)` and other references.

use std::cell::OnceCell;

use crate::project::formats::flags;

const MAX_DEPTH: usize = 64;
/// Bounds the references that one setting follows, and the bytes that it makes.
const MAX_WORK: usize = 4 << 20;
const WORK_PER_REFERENCE: usize = 256;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Assignment {
    pub key: String,
    conditions: Vec<(String, String)>,
    value: String,
}

impl Assignment {
    /// `key` may carry conditions: `KEY[sdk=iphoneos*][arch=arm64]`.
    pub fn new(key: &str, value: &str) -> Self {
        let (key, conditions) = key.split_once('[').unwrap_or((key, ""));
        let conditions = conditions.split(['[', ']', ',']).filter_map(|condition| condition.split_once('='));
        Self {
            key: key.trim().to_owned(),
            conditions: conditions
                .map(|(name, pattern)| (name.trim().into(), pattern.trim().into()))
                .collect(),
            value: value.to_owned(),
        }
    }

    /// Within one table, an assignment with more conditions overrides one with fewer.
    pub fn specificity(&self) -> usize {
        self.conditions.len()
    }
}

pub struct Settings<'a> {
    /// The assignments of all levels. A later one overrides an earlier one.
    assignments: Vec<&'a Assignment>,
    configuration: &'a str,
    pub sdk: &'static str,
    pub arch: &'static str,
    /// The first setting whose expansion passed a limit.
    runaway: OnceCell<String>,
}

/// The state of the expansion of one setting.
struct Evaluation {
    /// The assignments being expanded. A reference to one of them means the value that it overrides.
    open: Vec<usize>,
    depth: usize,
    work: usize,
}

impl<'a> Settings<'a> {
    pub fn new(assignments: Vec<&'a Assignment>, configuration: &'a str) -> Self {
        Self { assignments, configuration, sdk: "", arch: "arm64", runaway: OnceCell::new() }
    }

    pub fn text(&self, key: &str) -> String {
        self.within_limits(key, |evaluation| self.value(key, evaluation)).trim().to_owned()
    }

    fn within_limits(&self, subject: &str, evaluate: impl FnOnce(&mut Evaluation) -> String) -> String {
        let mut evaluation = Evaluation { open: Vec::new(), depth: 0, work: 0 };
        let value = evaluate(&mut evaluation);
        if evaluation.work > MAX_WORK {
            self.runaway.get_or_init(|| subject.to_owned());
            return String::new();
        }
        value
    }

    pub fn words(&self, key: &str) -> Vec<String> {
        flags::words(&self.text(key))
    }

    /// Reads a boolean as `-[NSString boolValue]` does, by its first character.
    pub fn is_yes(&self, key: &str) -> bool {
        self.text(key).starts_with(|first| matches!(first, 'y' | 'Y' | 't' | 'T' | '1'..='9'))
    }

    /// Whether a target's objects are linked into one before they go into its archive.
    pub fn is_prelinked(&self) -> bool {
        self.is_yes("GENERATE_PRELINK_OBJECT_FILE") || self.is_yes("GENERATE_MASTER_OBJECT_FILE")
    }

    /// Replaces the references in text that is not itself a setting.
    pub fn expanded(&self, text: &str) -> String {
        self.within_limits("a path", |evaluation| self.expand(text, evaluation))
    }

    pub fn trouble(&self) -> Option<String> {
        let key = self.runaway.get()?;
        Some(format!("{key} expands past the limit of {MAX_DEPTH} levels or {} MiB", MAX_WORK >> 20))
    }

    fn value(&self, key: &str, evaluation: &mut Evaluation) -> String {
        let open = evaluation.open.iter().rev().find(|index| self.assignments[**index].key == key);
        let candidates = &self.assignments[..open.copied().unwrap_or(self.assignments.len())];
        let Some(index) = candidates.iter().rposition(|it| it.key == key && self.applies(it)) else {
            return self.of_destination(key);
        };
        evaluation.open.push(index);
        let value = self.expand(&self.assignments[index].value, evaluation);
        evaluation.open.pop();
        value
    }

    /// The settings that follow from the SDK and the architecture. Any other setting without a value is empty.
    fn of_destination(&self, key: &str) -> String {
        match key {
            "PLATFORM_NAME" => self.sdk.to_owned(),
            "EFFECTIVE_PLATFORM_NAME" if !matches!(self.sdk, "" | "macosx") => format!("-{}", self.sdk),
            "ARCHS" | "CURRENT_ARCH" | "arch" => self.arch.to_owned(),
            _ => String::new(),
        }
    }

    fn applies(&self, assignment: &Assignment) -> bool {
        assignment.conditions.iter().all(|(name, pattern)| {
            let actual = match name.as_str() {
                "sdk" => self.sdk,
                "arch" => self.arch,
                "config" => self.configuration,
                "variant" => "normal",
                _ => "",
            };
            matches_wildcards(pattern, actual)
        })
    }

    fn expand(&self, text: &str, evaluation: &mut Evaluation) -> String {
        evaluation.work += if evaluation.depth < MAX_DEPTH { text.len() } else { MAX_WORK };
        evaluation.depth += 1;
        let mut result = String::new();
        let mut rest = text;
        while let Some((before, after)) = rest.split_once('$').filter(|_| evaluation.work <= MAX_WORK) {
            result.push_str(before);
            rest = after;
            let Some((reference, after)) = split_reference(after) else {
                evaluation.work += if after.starts_with(['(', '{']) { after.len() } else { 0 };
                result.push('$');
                continue;
            };
            evaluation.work += WORK_PER_REFERENCE;
            let reference = self.expand(reference, evaluation);
            result.push_str(&self.resolve(&reference, evaluation));
            rest = after;
        }
        evaluation.depth -= 1;
        result + rest
    }

    fn resolve(&self, reference: &str, evaluation: &mut Evaluation) -> String {
        let mut parts = reference.split(':');
        let value = match (parts.next().unwrap_or_default(), evaluation.open.last()) {
            ("inherited", Some(index)) => self.value(&self.assignments[*index].key, evaluation),
            // `SDKROOT` is set to the name of an SDK, but a reference to it gives that SDK's folder.
            ("SDKROOT", _) if !self.sdk.is_empty() => flags::SDK_FOLDER.to_owned(),
            (key, _) => self.value(key, evaluation),
        };
        let value = parts.by_ref().take(MAX_DEPTH).fold(value, apply_operator);
        evaluation.work += parts.next().map_or(0, |_| MAX_WORK);
        value
    }
}

/// Whether a text matches a pattern in which each `*` stands for any characters.
fn matches_wildcards(pattern: &str, text: &str) -> bool {
    let Some((start, rest)) = pattern.split_once('*') else { return pattern == text };
    let (middle, end) = rest.rsplit_once('*').unwrap_or(("", rest));
    let between = text.strip_prefix(start).and_then(|rest| rest.strip_suffix(end));
    between
        .and_then(|text| middle.split('*').try_fold(text, |rest, part| Some(rest.split_once(part)?.1)))
        .is_some()
}

/// Splits what follows a `$` into the reference and the rest.
fn split_reference(text: &str) -> Option<(&str, &str)> {
    let (open, close) = match text.chars().next()? {
        '(' => ('(', ')'),
        '{' => ('{', '}'),
        _ => {
            let length = text.find(|it: char| !it.is_ascii_alphanumeric() && it != '_').unwrap_or(text.len());
            return (length > 0).then(|| text.split_at(length));
        }
    };
    let mut depth = 0;
    let end = text.find(|character| {
        depth += i32::from(character == open) - i32::from(character == close);
        depth == 0
    })?;
    Some((&text[1..end], &text[end + 1..]))
}

/// Mirrors the operators of swift-build's `MacroEvaluationProgram`, as in `$(NAME:lower)`.
fn apply_operator(value: String, operator: &str) -> String {
    let replacing = |with: &str| value.replace(|character: char| !character.is_alphanumeric(), with);
    let (folder, file) = value.split_at(value.rfind('/').map_or(0, |slash| slash + 1));
    let (base, suffix) = file.split_at(file.rfind('.').unwrap_or(file.len()));
    match operator.split_once('=') {
        Some(("default", default)) if value.is_empty() => default.to_owned(),
        Some(_) if value.is_empty() => value,
        Some(("dir", new)) => format!("{}/{file}", new.trim_end_matches('/')),
        Some(("file", new)) => format!("{folder}{new}"),
        Some(("base", new)) => format!("{folder}{new}{suffix}"),
        Some(("suffix", new)) => format!("{folder}{base}.{}", new.rsplit('.').next().unwrap_or(new)),
        Some(_) => value,
        None => match operator {
            "lower" => value.to_lowercase(),
            "upper" => value.to_uppercase(),
            "identifier" | "c99extidentifier" => replacing("_"),
            "rfc1034identifier" => replacing("-"),
            "quote" => value.replace(' ', "\\ "),
            "not" => if value == "YES" { "NO" } else { "YES" }.to_owned(),
            "dir" if folder.is_empty() => "./".to_owned(),
            "dir" => folder.to_owned(),
            "file" => file.to_owned(),
            "base" => base.to_owned(),
            "suffix" => suffix.to_owned(),
            _ => value,
        },
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn evaluate(lines: &[(&str, &str)], key: &str) -> (String, bool) {
        let assignments: Vec<_> = lines.iter().map(|(key, value)| Assignment::new(key, value)).collect();
        let settings = Settings { sdk: "iphoneos", ..Settings::new(assignments.iter().collect(), "Release") };
        (settings.text(key), settings.trouble().is_some())
    }

    #[test]
    fn a_level_inherits_only_if_it_asks() {
        let lines = [
            ("A", "lost"),
            ("A", "1"),
            ("A[sdk=macosx*]", "mac"),
            ("A[sdk=iphone*]", "$(inherited) 2"),
            ("A", "${A} 3"),
        ];
        assert_eq!(evaluate(&lines, "A").0, "1 2 3");
    }

    #[test]
    fn references_nest_and_take_operators() {
        let lines =
            [("K", "My Kit"), ("V_my_kit", "x"), ("A", "$(V_$(K:lower:c99extidentifier))$(N:default=y) $K")];
        assert_eq!(evaluate(&lines, "A").0, "xy My Kit");
    }

    #[test]
    fn operators_negate_and_replace_parts_of_a_path() {
        let value = "$(ON:not) $(P:dir=x) $(P:file=y.m) $(P:base=z) $(P:suffix=.mm) $(NONE:base=z)$(EFFECTIVE_PLATFORM_NAME)";
        let lines = [("ON", "YES"), ("P", "a/b.m"), ("A", value)];
        assert_eq!(evaluate(&lines, "A").0, "NO x/b.m a/y.m a/z.m a/b.mm -iphoneos");
    }

    #[test]
    fn a_condition_may_have_several_wildcards() {
        let matches = |pattern| matches_wildcards(pattern, "Beta Release");
        assert_eq!(
            ["*", "*Rel*", "B*a*se", "*Debug*", "Beta", "Beta R*Release"].map(matches),
            [true, true, true, false, false, false]
        );
    }

    #[test]
    fn cycles_end_and_doubling_is_refused() {
        assert_eq!(evaluate(&[("A", "a$(B)"), ("B", "b$(A)")], "A"), ("ab".into(), false));
        assert_eq!(evaluate(&[("A", "x$(A)$(A)"); 50], "A"), (String::new(), true));
    }
}
