//! The declared type of an expression, as far as the text says it without doubt.

use std::ops::Range;

use super::codebase::{CodeFile, Codebase};
use super::declarations::ContainerKind;
use crate::frontend::selectors::WrittenFile;
use crate::frontend::syntax::{TokenKind, Tokens};
use crate::model::Side;

const MEMBER_TYPES: &str = include_str!("../../rules/system/member-types.txt");
const STRUCT: &str = "struct";
const STRUCT_PREFIXES: [&str; 6] = ["CG", "NS", "UI", "CA", "CL", "CM"];
const QUALIFIERS: [&str; 6] = ["const", "static", "nullable", "nonnull", "null_unspecified", "IBOutlet"];

/// The type of a receiver that nests deeper is unknown.
const MAX_DEPTH: usize = 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Receiver<'s> {
    /// An instance of the named class, or the class itself.
    Object(&'s str, Side),
    /// One of the system's structs, whose fields are no objects.
    Struct,
    Unknown,
}

pub fn is_system_field(name: &str) -> bool {
    system_result(STRUCT, name).is_some()
}

fn system_result(class: &str, selector: &str) -> Option<&'static str> {
    let matches =
        |pattern: &str| pattern.strip_suffix('*').map_or(pattern == selector, |it| selector.starts_with(it));
    MEMBER_TYPES.lines().find_map(|line| {
        let mut words = line.strip_prefix(class)?.strip_prefix(' ')?.split(' ');
        let result = words.next()?;
        words.any(matches).then_some(result)
    })
}

/// Answers questions about the expressions of one file.
#[derive(Clone, Copy)]
pub struct Typer<'c, 's> {
    codebase: &'c Codebase<'s>,
    file: &'c CodeFile<'s>,
    depth: usize,
}

impl<'c, 's> Typer<'c, 's> {
    pub fn new(codebase: &'c Codebase<'s>, file: &'c CodeFile<'s>) -> Self {
        Self { codebase, file, depth: 0 }
    }

    pub fn of(self, expression: Range<usize>) -> Receiver<'s> {
        let deeper = Self { depth: self.depth + 1, ..self };
        let is_readable = self.depth < MAX_DEPTH && !expression.is_empty();
        is_readable.then(|| deeper.chain(expression)).flatten().unwrap_or(Receiver::Unknown)
    }

    /// The type of what precedes the `.` at `dot`.
    pub fn before_dot(self, dot: usize) -> Receiver<'s> {
        let (file, mut start) = (&self.file.written, dot);
        while let Some(last) = start.checked_sub(1) {
            start = file.partner(last).filter(|open| *open < last).unwrap_or(last);
            match file.before(start, 1) {
                "." | "->" => start -= 1,
                "@" => return self.of(start - 1..dot),
                _ if start < last && file.is_postfix(start) => {}
                _ => break,
            }
        }
        self.of(start..dot)
    }

    pub fn of_self(self, at: usize) -> Receiver<'s> {
        let CodeFile { written, declarations, .. } = self.file;
        let method = declarations.method_at(written, at);
        method.map_or(Receiver::Unknown, |it| {
            Receiver::Object(declarations.containers[it.container].name, it.side)
        })
    }

    /// A cast, or a primary expression and the properties that follow it.
    fn chain(self, expression: Range<usize>) -> Option<Receiver<'s>> {
        let (file, start) = (&self.file.written, expression.start);
        let mut at = file.inside(start).map_or(start, |inside| inside.end) + 1;
        let mut found = match file.tokens.text(start) {
            "(" if at < expression.end && file.before(at, 2) == "*" => {
                return Some(spelled(file, start + 1..at - 1));
            }
            "(" => self.of(file.inside(start)?),
            "[" => file.send(start).map(|send| self.result(self.of(send.receiver), &send.selector))?,
            "@" if file.tokens.kind(at) == TokenKind::String => {
                at += 1;
                Receiver::Object("NSString", Side::Instance)
            }
            _ => self.of_name(file.tokens.word(start)?, start),
        };
        while at < expression.end && file.tokens.is(at, b'.') {
            found = self.result(found, file.tokens.word(at + 1)?);
            at += 2;
        }
        (at == expression.end).then_some(found)
    }

    fn of_name(self, name: &'s str, at: usize) -> Receiver<'s> {
        match (name, self.of_self(at)) {
            ("self", own) => own,
            ("super", Receiver::Object(class, side)) => self
                .codebase
                .ancestry(class)
                .get(1)
                .map_or(Receiver::Unknown, |it| Receiver::Object(it, side)),
            _ if self.codebase.is_class(name) => Receiver::Object(name, Side::Class),
            (_, own) => {
                // Scopes are not followed, so all the declarations that could be meant must agree.
                let mut types = self.locals(name, at);
                if let Receiver::Object(class, Side::Instance) = own {
                    types.extend(self.ivars(class, name));
                    let property = name.strip_prefix('_').filter(|_| types.is_empty());
                    types.extend(property.map(|property| self.result(own, property)));
                }
                agreed(&types)
            }
        }
    }

    /// The types with which `name` is declared before `at`, in the same method or function.
    pub fn locals(self, name: &str, at: usize) -> Vec<Receiver<'s>> {
        let CodeFile { written: file, declarations, .. } = self.file;
        let method = declarations.method_at(file, at);
        let function = || {
            let body = std::iter::successors(file.parent(at), |open| file.parent(*open)).last()?;
            file.partner(body.checked_sub(1)?).filter(|_| file.code().contains(&at))
        };
        let start = method.map(|method| method.signature.start).or_else(function).unwrap_or(at);
        let declared = |index: usize| match method {
            Some(method) if method.signature.contains(&index) => {
                let open = file.partner(index - 1).filter(|_| !method.keywords.contains(&index))?;
                Some(spelled(file, open + 1..index - 1))
            }
            _ => self.declared(file, index),
        };
        (start..at).filter(|index| file.tokens.text(*index) == name).filter_map(declared).collect()
    }

    fn ivars(self, class: &'s str, name: &str) -> Vec<Receiver<'s>> {
        let mut types = Vec::new();
        for file in &self.codebase.files {
            for container in file.declarations.containers.iter().filter(|it| it.name == class) {
                let named = container.ivars.clone().filter(|at| file.written.tokens.text(*at) == name);
                types.extend(named.filter_map(|at| Self { file, ..self }.declared(&file.written, at)));
            }
        }
        types
    }

    /// The type of the variable at `name`, if this is its declaration.
    pub fn declared(self, file: &WrittenFile<'s>, name: usize) -> Option<Receiver<'s>> {
        let tokens = &file.tokens[..];
        if !matches!(tokens.text(name + 1), "=" | ";" | "," | ")" | "in") {
            return None;
        }
        let mut last = (0..name).rfind(|at| !tokens.is(*at, b'*') && !is_qualifier(tokens.text(*at)))?;
        if tokens.is(last, b')') {
            let open = file.partner(last).filter(|open| file.before(*open, 1).contains("typeof"))?;
            return Some(self.of(open + 1..last));
        }
        if matches!(tokens.text(last), ">" | ">>") {
            let opens = |at: &usize| tokens.is(*at, b'<') && tokens.skip_angles(*at) == Some(last + 1);
            last = (last.saturating_sub(MAX_DEPTH)..last).find(opens)?.checked_sub(1)?;
        }
        if tokens.is(last, b',') && tokens.is(last + 1, b'*') {
            return Some(Receiver::Unknown);
        }
        (tokens.word(last).is_some() && file.ends_expression(last)).then(|| spelled(file, last..name))
    }

    /// What a message returns.
    fn result(self, receiver: Receiver<'s>, selector: &str) -> Receiver<'s> {
        let Receiver::Object(class, side) = receiver else {
            let is_struct = receiver == Receiver::Struct
                || matches!(selector, "frame" | "bounds") && self.is_only_rect(selector);
            return if is_struct { Receiver::Struct } else { Receiver::Unknown };
        };
        let instance = Receiver::Object(class, Side::Instance);
        match selector {
            "class" => return Receiver::Object(class, Side::Class),
            "alloc" | "new" | "init" => return instance,
            _ if selector.starts_with("initWith") => return instance,
            _ => {}
        }
        for ancestor in self.codebase.ancestry(class) {
            let holders = self.codebase.holders(selector).iter();
            let own = holders
                .filter(|it| it.class == ancestor && it.side == side && it.kind != ContainerKind::Protocol);
            let types = own.filter_map(|holder| self.codebase.member(holder)).map(|(file, member)| {
                let is_instancetype =
                    member.result.clone().any(|at| file.written.tokens.text(at) == "instancetype");
                if is_instancetype { instance } else { spelled(&file.written, member.result.clone()) }
            });
            let types: Vec<_> = types.collect();
            match system_result(ancestor, selector) {
                _ if !types.is_empty() => return agreed(&types),
                Some(STRUCT) => return Receiver::Struct,
                Some("instancetype") => return instance,
                Some(name) => return Receiver::Object(name, Side::Instance),
                None => {}
            }
        }
        Receiver::Unknown
    }

    /// Whether every method of this name in the code returns a struct, as the system's `frame` does.
    fn is_only_rect(self, selector: &str) -> bool {
        self.codebase
            .holders(selector)
            .iter()
            .filter_map(|holder| self.codebase.member(holder))
            .all(|(file, member)| spelled(&file.written, member.result.clone()) == Receiver::Struct)
    }
}

fn agreed<'s>(types: &[Receiver<'s>]) -> Receiver<'s> {
    types.first().copied().filter(|first| types.iter().all(|it| it == first)).unwrap_or(Receiver::Unknown)
}

fn is_qualifier(word: &str) -> bool {
    QUALIFIERS.contains(&word) || word.starts_with("_N") || word.starts_with("__") && !word.contains("type")
}

/// The type that some tokens spell.
fn spelled<'s>(file: &WrittenFile<'s>, tokens: Range<usize>) -> Receiver<'s> {
    let mut parts = tokens.map(|at| file.tokens.text(at)).filter(|text| !is_qualifier(text));
    match (parts.next(), parts.next_back()) {
        (Some(name), Some("*")) if name.starts_with(char::is_alphabetic) => {
            Receiver::Object(name, Side::Instance)
        }
        (Some(name), None) if STRUCT_PREFIXES.iter().any(|prefix| name.starts_with(prefix)) => {
            let is_geometry = ["Rect", "Size", "Point", "Range", "Insets", "Offset", "Vector", "Transform"];
            if is_geometry.iter().any(|end| name.ends_with(end)) {
                Receiver::Struct
            } else {
                Receiver::Unknown
            }
        }
        _ => Receiver::Unknown,
    }
}
