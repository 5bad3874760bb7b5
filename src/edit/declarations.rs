//! The classes, methods and properties that a file spells out. Numbers are indices of its tokens.
//!
//! The front end's readers take each header apart. This only finds the headers among the arms of every `#if`.

use std::ops::Range;

use crate::frontend::selectors::WrittenFile;
use crate::frontend::syntax::Tokens;
use crate::frontend::syntax::file_scope::{MethodSpelling, Opening, PropertySpelling};
use crate::model::{Name, Property, Side};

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
    pub selector: Name,
    /// Where the selector's keywords are written. A property's default setter has none.
    pub keywords: Vec<usize>,
    /// The name of the property that declares it.
    pub property: Option<&'s str>,
    /// The type that it returns.
    pub result: Range<usize>,
    /// From the sign or the `@property` to the end of the header or the name.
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
                Some("property") if is_open => found.members.extend(property(file, at, index)),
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
    let Opening { name, category, superclass, protocols, end, .. } = Opening::read(tokens, extent.start)?;
    let ivars = file.inside(end).filter(|_| tokens.is(end, b'{')).unwrap_or(0..0);
    Some(Container { kind, name, category, superclass, protocols, ivars, tokens: extent })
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
    let MethodSpelling { selector, keywords, result, end } = MethodSpelling::read(&file.tokens, sign)?;
    let side = if file.tokens.is(sign, b'+') { Side::Class } else { Side::Instance };
    Some(Member { container, side, selector, keywords, property: None, result, signature: sign..end })
}

/// A property's name, which dot syntax uses, and its accessors.
fn property<'s>(file: &WrittenFile<'s>, start: usize, container: usize) -> Vec<Member<'s>> {
    let (tokens, mut members) = (&file.tokens[..], Vec::new());
    let spelling = PropertySpelling::read(tokens, start);
    for (index, name_at) in spelling.declarators.iter().map(|it| it.name_index).enumerate() {
        let name = tokens.text(name_at);
        let is_plain = index == 0 && !tokens.is(name_at + 1, b')');
        let mut add = |selector: Name, keyword: Option<usize>| {
            members.push(Member {
                container,
                side: spelling.side,
                selector,
                keywords: Vec::from_iter(keyword),
                property: Some(name),
                result: if is_plain { spelling.type_start..name_at } else { 0..0 },
                signature: start..name_at + 1,
            });
        };
        add(name.into(), Some(name_at));
        if let Some(at) = spelling.getter {
            add(tokens.text(at).into(), Some(at));
        }
        match spelling.setter {
            Some(at) => add(Name::joined(&[tokens.text(at), ":"]), Some(at)),
            None if !spelling.is_readonly => add(Property::default_setter(name), None),
            None => {}
        }
    }
    members
}
