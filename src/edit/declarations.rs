//! The classes, methods and properties that a file spells out. Numbers are indices of its tokens.

use std::ops::Range;

use super::written::WrittenFile;
use crate::frontend::syntax::Tokens;
use crate::model::{Property, Side};

#[derive(Default)]
pub struct Declarations<'s> {
    pub containers: Vec<Container<'s>>,
    pub members: Vec<Member<'s>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ContainerKind {
    Interface,
    Implementation,
    Protocol,
}

pub struct Container<'s> {
    pub kind: ContainerKind,
    pub name: &'s str,
    pub category: Option<&'s str>,
    pub superclass: Option<&'s str>,
    pub protocols: Vec<&'s str>,
    pub ivars: Range<usize>,
    pub tokens: Range<usize>,
}

/// A method, or one of the selectors that a property stands for.
pub struct Member<'s> {
    pub container: usize,
    pub side: Side,
    pub selector: String,
    /// Where the selector's keywords are written. A property's default setter has none.
    pub keywords: Vec<usize>,
    /// The name of the property that declares it.
    pub property: Option<&'s str>,
    /// The type that it returns.
    pub result: Range<usize>,
    /// From the sign or the `@property` to the last parameter or the name.
    pub signature: Range<usize>,
}

impl<'s> Declarations<'s> {
    pub fn of(file: &WrittenFile<'s>) -> Self {
        let (mut found, code) = (Self::default(), file.code());
        let mut is_open = false;
        for at in code.clone() {
            let index = found.containers.len().wrapping_sub(1);
            match file.tokens.directive(at) {
                Some("end") if is_open => {
                    found.containers[index].tokens.end = at;
                    is_open = false;
                }
                Some("property") if is_open => {
                    found.members.extend(property(file, at, index).unwrap_or_default())
                }
                Some(word) => {
                    let started = container(file, word, at..code.end);
                    is_open |= started.is_some();
                    found.containers.extend(started);
                }
                None if is_open && starts_method(file, at) => found.members.extend(method(file, at, index)),
                None => {}
            }
        }
        found
    }

    pub fn container_at(&self, at: usize) -> Option<&Container<'s>> {
        self.containers.iter().rfind(|container| container.tokens.start <= at).filter(|it| at < it.tokens.end)
    }

    /// The method whose signature or body holds a token.
    pub fn method_at(&self, file: &WrittenFile<'s>, at: usize) -> Option<&Member<'s>> {
        let method = self.members.iter().rfind(|member| member.signature.start <= at)?;
        let container = &self.containers[method.container];
        let end = method.body(file).map_or(container.tokens.end, |body| body.end);
        (container.kind == ContainerKind::Implementation && at < end).then_some(method)
    }
}

impl Member<'_> {
    /// The tokens between a definition's braces.
    pub fn body(&self, file: &WrittenFile<'_>) -> Option<Range<usize>> {
        let open = self.signature.end + usize::from(file.tokens.is(self.signature.end, b';'));
        file.inside(open).filter(|_| file.tokens.is(open, b'{'))
    }
}

fn container<'s>(file: &WrittenFile<'s>, directive: &str, extent: Range<usize>) -> Option<Container<'s>> {
    let tokens = &file.tokens[..];
    let kind = match directive {
        "interface" => ContainerKind::Interface,
        "implementation" => ContainerKind::Implementation,
        "protocol" if !matches!(tokens.text(extent.start + 3), ";" | ",") => ContainerKind::Protocol,
        _ => return None,
    };
    let (name, mut at) = (tokens.word(extent.start + 2)?, extent.start + 3);
    let mut found = Container {
        kind,
        name,
        category: None,
        superclass: None,
        protocols: Vec::new(),
        ivars: 0..0,
        tokens: extent,
    };
    loop {
        at = match tokens.text(at) {
            ":" => {
                found.superclass = tokens.word(at + 1);
                at + 2
            }
            "(" => {
                found.category = Some(tokens.word(at + 1).unwrap_or_default());
                tokens.skip(at)
            }
            "<" => {
                let end = tokens.skip_angles(at).unwrap_or(at + 1);
                found.protocols.extend((at..end).filter_map(|index| tokens.word(index)));
                end
            }
            "{" => return Some(Container { ivars: file.inside(at).unwrap_or(0..0), ..found }),
            _ => return Some(found),
        };
    }
}

fn starts_method(file: &WrittenFile<'_>, at: usize) -> bool {
    if !matches!(file.tokens.text(at), "-" | "+") {
        return false;
    }
    match file.parent(at) {
        None => {
            file.before(at, 1) != "="
                && (file.tokens.is(at + 1, b'(') || file.line_before(at).trim().is_empty())
        }
        // Two arms of an `#if` can each open a brace that is closed only once.
        Some(_) => matches!(file.before(at, 1), "{" | "}" | ";") && file.line_before(at).is_empty(),
    }
}

fn method<'s>(file: &WrittenFile<'s>, sign: usize, container: usize) -> Option<Member<'s>> {
    let tokens = &file.tokens[..];
    let after_type = |at: usize| if tokens.is(at, b'(') { tokens.skip(at) } else { at };
    let mut at = after_type(sign + 1);
    let result = file.inside(sign + 1).unwrap_or(0..0);
    let (mut selector, mut keywords) = (tokens.word(at)?.to_owned(), vec![at]);
    at += 1;
    while tokens.is(at, b':') {
        selector.push(':');
        at = after_type(at + 1);
        at += if tokens.text(at) == "__unused" { 2 } else { 1 };
        if let Some(keyword) = tokens.word(at).filter(|_| tokens.is(at + 1, b':')) {
            selector.push_str(keyword);
            keywords.push(at);
            at += 1;
        }
    }
    let side = if tokens.is(sign, b'+') { Side::Class } else { Side::Instance };
    Some(Member { container, side, selector, keywords, property: None, result, signature: sign..at })
}

/// A property's name, which dot syntax uses, and its accessors.
fn property<'s>(file: &WrittenFile<'s>, start: usize, container: usize) -> Option<Vec<Member<'s>>> {
    let tokens = &file.tokens[..];
    let attributes = file.inside(start + 2).unwrap_or(start + 1..start + 1);
    let attribute = |word: &str| attributes.clone().find(|at| tokens.text(*at) == word);
    let type_start = attributes.end + 1;
    let end = (type_start..tokens.len()).find(|at| matches!(tokens.text(*at), ";" | "@"))?;
    let side = if attribute("class").is_some() { Side::Class } else { Side::Instance };
    let mut members = Vec::new();
    for (index, declarator) in tokens.split_commas(type_start..end).enumerate() {
        let name_at = declared_name(file, declarator, index == 0)?;
        let name = tokens.text(name_at);
        let result = if index == 0 && !tokens.is(name_at + 1, b')') { type_start..name_at } else { 0..0 };
        let mut add = |selector: String, keyword: Option<usize>| {
            let (keywords, result, signature) = (Vec::from_iter(keyword), result.clone(), start..name_at + 1);
            members.push(Member {
                container,
                side,
                selector,
                keywords,
                property: Some(name),
                result,
                signature,
            });
        };
        add(name.to_owned(), Some(name_at));
        if let Some(at) = attribute("getter") {
            add(tokens.text(at + 2).to_owned(), Some(at + 2));
        }
        match attribute("setter") {
            Some(at) => add(format!("{}:", tokens.text(at + 2)), Some(at + 2)),
            None if attribute("readonly").is_none() => add(Property::default_setter(name).to_string(), None),
            None => {}
        }
    }
    Some(members)
}

/// The name in a declarator: that of a block, or else the last word that is no attribute macro.
fn declared_name(file: &WrittenFile<'_>, declarator: Range<usize>, has_type: bool) -> Option<usize> {
    let tokens = &file.tokens[..];
    let is_block = |at: &usize| tokens.is(*at, b'(') && matches!(tokens.text(at + 1), "^" | "*");
    if let Some(open) = declarator.clone().find(is_block) {
        return file.partner(open).map(|close| close - 1);
    }
    let is_attribute =
        |word: &str| word.starts_with("__") || word.contains('_') && !word.contains(char::is_lowercase);
    let is_name = |at: &usize| {
        file.parent(*at).is_none()
            && !tokens.is(at + 1, b'(')
            && tokens.word(*at).is_some_and(|it| !is_attribute(it))
    };
    (declarator.start + usize::from(has_type)..declarator.end).rfind(is_name)
}
