//! The first lines of `@interface`, `@protocol` and `@implementation`.

use std::ops::Range;

use super::{DeclaredProperty, MethodHeader, OpenContainer, Parser};
use crate::frontend::syntax::declaration::{attribute, declaration};
use crate::frontend::syntax::declarator::declarators;
use crate::frontend::syntax::lexer::Text;
use crate::frontend::syntax::literal::unquote;
use crate::frontend::syntax::{Token, TokenKind, Tokens, lex_grouped};
use crate::model::{Method, Name, Variable};
use crate::source::Place;

#[derive(Clone, Debug)]
pub struct Interface {
    pub name: Name,
    pub kind: InterfaceKind,
    pub place: Place,
    pub superclass: Option<Name>,
    pub protocols: Vec<Name>,
    pub ivars: Vec<Variable>,
    pub properties: Vec<DeclaredProperty>,
    pub methods: Vec<MethodHeader>,
    pub runtime_name: Option<Name>,
    pub is_nonlazy: bool,
    pub has_direct_members: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum InterfaceKind {
    Class,
    Extension,
    Category(Name),
    Protocol,
}

#[derive(Debug)]
pub struct Implementation {
    pub name: Name,
    pub category: Option<Name>,
    pub place: Place,
    pub superclass: Option<Name>,
    pub ivars: Vec<Variable>,
    /// The methods, each with whether its own first line marks it as direct.
    pub methods: Vec<(Method, bool)>,
    /// Each property of a `@synthesize`, with its ivar.
    pub synthesized: Vec<(Name, Name)>,
    pub dynamic: Vec<Name>,
    pub is_nonlazy: bool,
    pub has_direct_members: bool,
}

/// What interfaces, protocols and implementations all start with.
pub struct Opening<'s> {
    /// From the `@` to the name of the class or category.
    pub place: Place,
    pub name: &'s str,
    /// The category's name, which is empty for a class extension.
    pub category: Option<&'s str>,
    pub superclass: Option<&'s str>,
    pub protocols: Vec<&'s str>,
    /// The index of the next token, which may open the ivars.
    pub end: usize,
}

impl<'s> Opening<'s> {
    /// Reads the opening whose `@` is at `at`, if it has a name.
    pub fn read(tokens: &[Token<'s>], at: usize) -> Option<Self> {
        let (name, mut end) = (tokens.word(at + 2)?, at + 3);
        let mut protocols = angled_names(tokens, &mut end);
        let (mut category, mut superclass) = (None, None);
        let place = tokens.place(at..if tokens.is(end, b'(') { tokens.skip(end) } else { at + 3 });
        if tokens.is(end, b'(') {
            category = Some(tokens.word(end + 1).unwrap_or_default());
            end = tokens.skip(end);
            protocols = angled_names(tokens, &mut end);
        } else if tokens.is(end, b':') {
            superclass = tokens.word(end + 1);
            end += 1 + usize::from(superclass.is_some());
            let generic_parameters = std::mem::take(&mut protocols);
            while tokens.is(end, b'<') && tokens.skip_angles(end).is_some() {
                protocols = angled_names(tokens, &mut end);
            }
            protocols.retain(|name| *name != "id" && !generic_parameters.contains(name));
        }
        Some(Self { place, name, category, superclass, protocols, end })
    }
}

/// Reads the names in `<A, B>` and moves `at` past them. A list of types gives no names.
fn angled_names<'s>(tokens: &[Token<'s>], at: &mut usize) -> Vec<&'s str> {
    let Some(end) = tokens.is(*at, b'<').then(|| tokens.skip_angles(*at)).flatten() else {
        return Vec::new();
    };
    let inside = std::mem::replace(at, end) + 1..end - 1;
    if inside.clone().any(|index| tokens.is(index, b'<')) || tokens.is(end - 2, b'*') {
        return Vec::new();
    }
    inside.filter_map(|index| tokens.word(index)).collect()
}

impl<'s> Parser<'_, 's> {
    pub(super) fn interface(&mut self, attributes: Range<usize>) -> usize {
        let (tokens, at) = (self.tokens, attributes.end);
        let is_protocol = tokens.text(at + 1) == "protocol";
        if is_protocol && matches!(tokens.kind(at + 3), TokenKind::Punct(b';' | b',')) {
            return declaration(tokens, at + 1, false).end;
        }
        let Some((opening, ivars)) = self.opening(at) else { return at + 2 };
        let kind = match opening.category {
            _ if is_protocol => InterfaceKind::Protocol,
            None => InterfaceKind::Class,
            Some("") => InterfaceKind::Extension,
            Some(name) => InterfaceKind::Category(name.into()),
        };
        let attribute = |name| attribute(tokens, attributes.clone(), name);
        self.open = OpenContainer::Interface(Interface {
            name: opening.name.into(),
            kind,
            place: opening.place,
            superclass: opening.superclass.map(Name::from),
            protocols: opening.protocols.into_iter().map(Name::from).collect(),
            ivars,
            properties: Vec::new(),
            methods: Vec::new(),
            runtime_name: attribute("objc_runtime_name")
                .map(|pieces| pieces.map(|at| unquote(tokens.text(at))).collect()),
            is_nonlazy: attribute("objc_nonlazy_class").is_some(),
            has_direct_members: attribute("objc_direct_members").is_some(),
        });
        opening.end
    }

    pub(super) fn implementation(&mut self, attributes: Range<usize>) -> usize {
        let (tokens, at) = (self.tokens, attributes.end);
        let Some((opening, ivars)) = self.opening(at) else { return at + 2 };
        let has_attribute = |name| attribute(tokens, attributes.clone(), name).is_some();
        self.open = OpenContainer::Implementation(Implementation {
            name: opening.name.into(),
            category: opening.category.map(Name::from),
            place: opening.place,
            superclass: opening.superclass.map(Name::from),
            ivars,
            methods: Vec::new(),
            synthesized: Vec::new(),
            dynamic: Vec::new(),
            is_nonlazy: has_attribute("objc_nonlazy_class"),
            has_direct_members: has_attribute("objc_direct_members"),
        });
        opening.end
    }

    /// The opening at `at` and its ivars. The opening that is returned ends after them.
    fn opening(&mut self, at: usize) -> Option<(Opening<'s>, Vec<Variable>)> {
        let tokens = self.tokens;
        self.close(false);
        let Some(opening) = Opening::read(tokens, at) else {
            self.problem(at, "a name is missing here, so this declaration was not read");
            return None;
        };
        if !matches!(tokens.kind(opening.end), TokenKind::Group | TokenKind::Punct(b'{')) {
            return Some((opening, Vec::new()));
        }
        let ivars = self.ivars(opening.end);
        Some((Opening { end: tokens.skip(opening.end), ..opening }, ivars))
    }

    fn ivars(&self, open: usize) -> Vec<Variable> {
        if self.tokens.kind(open) != TokenKind::Group {
            return fields(&self.tokens[self.tokens.inside(open)]);
        }
        let mut tokens = Vec::new();
        lex_grouped(&[Text::inside(&self.tokens[open])], &mut tokens)
            .map(|()| fields(&tokens))
            .unwrap_or_default()
    }
}

fn fields(tokens: &[Token<'_>]) -> Vec<Variable> {
    let mut variables = Vec::new();
    let mut start = 0;
    while start < tokens.len() {
        if tokens.directive(start).is_some() {
            start += 2;
            continue;
        }
        let found = declaration(tokens, start, false);
        variables.extend(declarators(tokens, found.head).iter().map(|field| field.variable(tokens)));
        start = found.end;
    }
    variables
}
