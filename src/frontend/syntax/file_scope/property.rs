//! `@property`, `@synthesize` and `@dynamic`.

use smallvec::SmallVec;

use super::method::spell_type;
use super::{OpenContainer, Parser, push};
use crate::frontend::syntax::declaration::declaration;
use crate::frontend::syntax::declarator::{Declarator, declarators};
use crate::frontend::syntax::{Token, Tokens};
use crate::model::{Name, Property, Side};

#[derive(Clone, Debug)]
pub struct DeclaredProperty {
    pub property: Property,
    /// The type, spelled as for [`crate::model::Types::Spelled`].
    pub spelled_type: Name,
    pub is_direct: bool,
}

/// Where the parts of a `@property` are. Numbers are indices of tokens.
pub struct PropertySpelling {
    pub side: Side,
    pub is_readonly: bool,
    is_direct: bool,
    pub getter: Option<usize>,
    pub setter: Option<usize>,
    pub type_start: usize,
    pub declarators: SmallVec<[Declarator; 1]>,
    end: usize,
}

impl PropertySpelling {
    /// Reads the property whose `@` is at `at`.
    pub fn read(tokens: &[Token<'_>], at: usize) -> Self {
        let (mut side, mut is_readonly, mut is_direct) = (Side::Instance, false, false);
        let (mut getter, mut setter) = (None, None);
        let mut type_start = at + 2;
        if tokens.is(type_start, b'(') {
            for index in tokens.inside(type_start).filter(|index| !tokens.is(index - 1, b'=')) {
                let value = || tokens.word(index + 2).map(|_| index + 2);
                match tokens.text(index) {
                    "class" => side = Side::Class,
                    "readonly" => is_readonly = true,
                    "direct" => is_direct = true,
                    "getter" => getter = value(),
                    "setter" => setter = value(),
                    _ => {}
                }
            }
            type_start = tokens.skip(type_start);
        }
        let (declarators, end) = if type_start >= tokens.len() || tokens.is(type_start, b'@') {
            (SmallVec::new(), type_start)
        } else {
            let found = declaration(tokens, type_start, true);
            (declarators(tokens, found.head), found.end)
        };
        Self { side, is_readonly, is_direct, getter, setter, type_start, declarators, end }
    }
}

impl Parser<'_, '_> {
    pub(super) fn property(&mut self, at: usize) -> usize {
        let tokens = self.tokens;
        let OpenContainer::Interface(interface) = &mut self.open else { return at + 2 };
        let PropertySpelling {
            side,
            is_readonly,
            is_direct,
            getter,
            setter,
            type_start: start,
            declarators: declared,
            end,
        } = PropertySpelling::read(tokens, at);
        let is_direct = is_direct || interface.has_direct_members;
        let [getter, setter] = [getter, setter].map(|index| index.map(|index| tokens.text(index)));
        self.spelling.clear();
        spell_type(
            tokens,
            start..declared.first().map_or(start, |first| first.name_index),
            &mut self.spelling,
        );
        for declarator in
            declared.iter().filter(|declarator| declarator.type_index.is_some() || declarator.is_pointer)
        {
            let variable = declarator.variable(tokens);
            let setter = || {
                setter.map_or_else(
                    || Property::default_setter(&variable.name),
                    |name| Name::joined(&[name, ":"]),
                )
            };
            let property = Property {
                getter: getter.map_or_else(|| variable.name.clone(), Name::from),
                setter: (!is_readonly).then(setter),
                name: variable.name,
                side,
                type_name: variable.type_name,
                place: tokens.place(at..declarator.name_index + 1),
            };
            push(
                &mut interface.properties,
                DeclaredProperty { property, spelled_type: self.spelling.as_str().into(), is_direct },
            );
        }
        end
    }

    pub(super) fn property_implementation(&mut self, at: usize) -> usize {
        let tokens = self.tokens;
        let found = declaration(tokens, at + 1, true);
        let OpenContainer::Implementation(implementation) = &mut self.open else { return found.end };
        let start = if tokens.is(at + 2, b'(') { tokens.skip(at + 2) } else { at + 2 };
        for piece in tokens.split_commas(start..found.head.end) {
            let name = Name::from(tokens.text(piece.start));
            if tokens.text(at + 1) == "dynamic" {
                implementation.dynamic.push(name);
            } else {
                implementation.synthesized.push((name, tokens.text(piece.end - 1).into()));
            }
        }
        found.end
    }
}
