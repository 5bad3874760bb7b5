//! `String`, `Symbol` and `Regexp`.

use regex::{Regex, RegexBuilder};

use super::super::heap::TextId;
use super::super::{HOLE, Host, Invocation, Outcome, Ruby, Value};
use super::lists::slice_bounds;

/// The size that a compiled regular expression may have. Compiling one counts as that much work.
const REGEX_SIZE: usize = 256 << 10;

/// The methods with which CocoaPods colours its messages.
const COLOURS: [&str; 7] = ["blue", "bold", "cyan", "green", "magenta", "red", "yellow"];

impl<H: Host> Ruby<H> {
    pub(super) fn method_of_text(&mut self, id: TextId, call: &Invocation<'_>) -> Outcome<Option<Value>> {
        let text = self.heap.text_at(id).to_owned();
        let (name, is_in_place) = match call.name {
            "<<" | "concat" => ("+", true),
            name => name.strip_suffix('!').map_or((name, false), |name| (name, true)),
        };
        let Some(changed) = self.changed_text(&text, name, call)? else {
            return if text.contains(HOLE) { Ok(None) } else { self.inspect_text(&text, id, call) };
        };
        if !is_in_place {
            return Ok(Some(self.heap.text(changed)));
        }
        self.heap.replace_text(id, changed);
        Ok(Some(Value::Text(id)))
    }

    /// The methods that make a string of a string. They keep its holes, so the known flags of a
    /// partly known command line survive.
    fn changed_text(&mut self, text: &str, name: &str, call: &Invocation<'_>) -> Outcome<Option<String>> {
        let first = self.heap.display(call.argument(0));
        Ok(Some(match name {
            "+" => format!("{text}{first}"),
            "to_s" | "to_str" | "to_sym" | "dup" | "clone" => text.to_owned(),
            "strip" => text.trim().to_owned(),
            "lstrip" => text.trim_start().to_owned(),
            "rstrip" => text.trim_end().to_owned(),
            "chomp" if first.is_empty() => text.strip_suffix('\n').unwrap_or(text).to_owned(),
            "chomp" | "delete_suffix" => text.strip_suffix(&first).unwrap_or(text).to_owned(),
            "delete_prefix" => text.strip_prefix(&first).unwrap_or(text).to_owned(),
            "downcase" => text.to_lowercase(),
            "upcase" => text.to_uppercase(),
            "capitalize" => {
                let (initial, rest) = text.split_at(text.chars().next().map_or(0, char::len_utf8));
                initial.to_uppercase() + &rest.to_lowercase()
            }
            "sub" | "gsub" => self.substitute(text, call, usize::from(name == "sub"))?,
            "tr" if first.len() == 1 => self.substitute(text, call, 0)?,
            _ if COLOURS.contains(&name) => text.to_owned(),
            _ => return Ok(None),
        }))
    }

    /// The methods that need all of a string to be known.
    fn inspect_text(&mut self, text: &str, id: TextId, call: &Invocation<'_>) -> Outcome<Option<Value>> {
        let first = call.argument(0);
        let any_argument = |holds: fn(&str, &str) -> bool| {
            let arguments: Option<Vec<_>> = call.arguments.iter().map(|it| self.heap.known(*it)).collect();
            Value::from(arguments.map(|arguments| arguments.iter().any(|argument| holds(text, argument))))
        };
        Ok(Some(match (call.name, first) {
            ("empty?", _) => Value::Flag(text.is_empty()),
            ("length" | "size", _) => Value::Number(text.chars().count() as i64),
            ("include?", _) => any_argument(|text, part| text.contains(part)),
            ("start_with?", _) => any_argument(|text, part| text.starts_with(part)),
            ("end_with?", _) => any_argument(|text, part| text.ends_with(part)),
            ("casecmp?", _) => any_argument(str::eq_ignore_ascii_case),
            ("to_i", _) => {
                let digits = text.trim_start().split(|it: char| !it.is_ascii_digit()).next();
                Value::Number(digits.and_then(|digits| digits.parse().ok()).unwrap_or_default())
            }
            ("to_f", _) => {
                Value::Version(self.heap.text_id(text.split('.').take(2).collect::<Vec<_>>().join(".")))
            }
            ("lines", _) => self.heap.list_of_texts(text.split_inclusive('\n')),
            ("split", _) => self.split(text, call)?,
            ("=~" | "match" | "match?", _) => self.search(Value::Text(id), first, call.name)?,
            ("[]", Value::Regex(_)) => match self.search(Value::Text(id), first, "match")? {
                Value::List(groups) => {
                    let group = if let Value::Number(group) = call.argument(1) { group as usize } else { 0 };
                    self.heap.items(groups).get(group).copied().unwrap_or_default()
                }
                no_match => no_match,
            },
            ("[]" | "slice", Value::Number(_) | Value::Range(..)) => {
                match slice_bounds(call, text.chars().count()) {
                    Some(bounds) => {
                        self.heap.text(text.chars().take(bounds.end).skip(bounds.start).collect::<String>())
                    }
                    None => Value::Nil,
                }
            }
            _ => return Ok(None),
        }))
    }

    /// A string as a pattern stands for itself. Patterns that the `regex` crate lacks give `None`.
    fn regex(&self, pattern: Value) -> Outcome<Option<Regex>> {
        let source = match pattern {
            Value::Regex(id) => {
                self.spend(REGEX_SIZE)?;
                Some(self.heap.text_at(id).replace("\\Z", "\\z")).filter(|source| !source.contains(HOLE))
            }
            _ => {
                self.spend(REGEX_SIZE / 64)?;
                self.heap.known(pattern).map(regex::escape)
            }
        };
        Ok(source.and_then(|source| RegexBuilder::new(&source).size_limit(REGEX_SIZE).build().ok()))
    }

    /// A match is the list of its groups.
    pub(super) fn search(&mut self, text: Value, pattern: Value, method: &str) -> Outcome {
        if text == Value::Nil {
            return Ok(Value::Nil);
        }
        let (Some(regex), Some(text)) = (self.regex(pattern)?, self.heap.known(text).map(str::to_owned))
        else {
            return Ok(Value::Unknown);
        };
        let Some(groups) = regex.captures(&text) else {
            return Ok(if method.ends_with('?') { Value::Flag(false) } else { Value::Nil });
        };
        let groups: Vec<_> =
            groups.iter().map(|it| it.map_or(Value::Nil, |it| self.heap.text(it.as_str()))).collect();
        for (index, group) in groups.iter().enumerate().skip(1) {
            self.globals.insert(format!("${index}"), *group);
        }
        Ok(if method == "match" { self.heap.list(groups) } else { Value::Flag(true) })
    }

    /// Replaces `count` matches, or all if it is 0. A replacement that names a group is not known.
    fn substitute(&mut self, text: &str, call: &Invocation<'_>, count: usize) -> Outcome<String> {
        let replacement = self.heap.known(call.argument(1)).filter(|it| !it.contains('\\'));
        let (Some(regex), Some(replacement)) = (self.regex(call.argument(0))?, replacement) else {
            return Ok(HOLE.to_string());
        };
        self.spend(regex.find_iter(text).count().saturating_mul(replacement.len()))?;
        Ok(regex.replacen(text, count, regex::NoExpand(replacement)).into_owned())
    }

    fn split(&mut self, text: &str, call: &Invocation<'_>) -> Outcome {
        let count =
            if let Value::Number(count @ 1..) = call.argument(1) { count as usize } else { usize::MAX };
        let mut parts: Vec<_> = match self.heap.known(call.argument(0)) {
            None if !call.arguments.is_empty() => match self.regex(call.argument(0))? {
                Some(regex) => regex.splitn(text, count).collect(),
                None => return Ok(Value::Unknown),
            },
            None | Some(" ") => text.split_whitespace().collect(),
            Some(separator) => text.splitn(count, separator).collect(),
        };
        self.spend(parts.len() * size_of::<Value>())?;
        while parts.pop_if(|part| part.is_empty()).is_some() {}
        Ok(self.heap.list_of_texts(parts))
    }
}
