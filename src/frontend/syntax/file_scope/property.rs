//! `@property`, `@synthesize` and `@dynamic`.

use super::method::spell_type;
use super::{OpenContainer, Parser, push};
use crate::frontend::syntax::Tokens;
use crate::frontend::syntax::declaration::declaration;
use crate::frontend::syntax::declarator::declarators;
use crate::model::{Name, Property, Side};

#[derive(Clone, Debug)]
pub struct DeclaredProperty {
    pub property: Property,
    /// The type, spelled as for [`crate::model::Types::Spelled`].
    pub spelled_type: Name,
    pub is_direct: bool,
}

impl Parser<'_, '_> {
    pub(super) fn property(&mut self, at: usize) -> usize {
        let tokens = self.tokens;
        let OpenContainer::Interface(interface) = &mut self.open else { return at + 2 };
        let (mut side, mut is_readonly, mut is_direct) =
            (Side::Instance, false, interface.has_direct_members);
        let (mut getter, mut setter) = (None, None);
        let mut start = at + 2;
        if tokens.is(start, b'(') {
            for index in tokens.inside(start).filter(|index| !tokens.is(index - 1, b'=')) {
                match tokens.text(index) {
                    "class" => side = Side::Class,
                    "readonly" => is_readonly = true,
                    "direct" => is_direct = true,
                    "getter" => getter = tokens.word(index + 2),
                    "setter" => setter = tokens.word(index + 2),
                    _ => {}
                }
            }
            start = tokens.skip(start);
        }
        if start >= tokens.len() || tokens.is(start, b'@') {
            return start;
        }
        let found = declaration(tokens, start, true);
        let declared = declarators(tokens, found.head);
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
        found.end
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
