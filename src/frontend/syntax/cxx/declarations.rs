//! Reads the declarations of a file or of a class into a table by name.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::function::FunctionDeclaration;
use super::{Declared, Entity, Surroundings, VariableDeclaration};
use crate::frontend::syntax::cxx_type::{CxxType, qualified_start};
use crate::frontend::syntax::declaration::{Declaration, declaration, template_head_end};
use crate::frontend::syntax::declarator::{
    Declarator, InitialValue, declarator, declarators, is_builtin_type,
};
use crate::frontend::syntax::file_scope::{holds_arguments, record};
use crate::frontend::syntax::{Token, TokenKind, Tokens};
use crate::model::Name;
use crate::source::Place;

#[derive(Default)]
pub struct Declarations<'s> {
    /// Every declaration, in source order.
    pub all: Vec<Declared<'s>>,
    /// The destructor among these, if they are the members of a class.
    pub destructor: Destructor,
    positions: FxHashMap<Name, SmallVec<[usize; 1]>>,
}

#[derive(Clone, Copy, Default)]
pub enum Destructor {
    #[default]
    Trivial,
    VirtualAndDefaulted,
    Written,
}

impl<'s> Declarations<'s> {
    /// Reads what the pass over a file scope has listed.
    pub fn of_file(tokens: &[Token<'s>], listed: &[(Declaration, Name)]) -> Self {
        let mut table = Self::default();
        for (found, namespace) in listed {
            TableBuilder { tokens, namespace, is_in_class: false, table: &mut table }.read(found);
        }
        table
    }

    fn of_members(tokens: &[Token<'s>], namespace: &Name) -> Self {
        let (mut table, mut start) = (Self::default(), 0);
        while start < tokens.len() {
            if matches!(tokens.text(start), "public" | "protected" | "private") {
                start += 2;
                continue;
            }
            let found = declaration(tokens, start, false);
            if !found.head.is_empty() {
                TableBuilder { tokens, namespace, is_in_class: true, table: &mut table }.read(&found);
            }
            start = found.end;
        }
        table
    }

    pub fn named(&self, name: &str) -> impl Iterator<Item = &Declared<'s>> {
        self.positions.get(name).into_iter().flatten().map(|position| &self.all[*position])
    }
}

struct TableBuilder<'a, 's> {
    tokens: &'a [Token<'s>],
    namespace: &'a Name,
    is_in_class: bool,
    table: &'a mut Declarations<'s>,
}

impl<'s> TableBuilder<'_, 's> {
    fn add(&mut self, name: impl Into<Name>, entity: Entity<'s>) {
        let name = name.into();
        self.table.positions.entry(name.clone()).or_default().push(self.table.all.len());
        self.table.all.push(Declared { name, namespace: self.namespace.clone(), entity });
    }

    fn read(&mut self, found: &Declaration) {
        let tokens = self.tokens;
        let end = found.head.end.min(tokens.len());
        let template = found.head.start..template_head_end(tokens, found.head.start).min(end);
        let head = template.end..end;
        let before_value = head.clone().take_while(|index| !matches!(tokens.text(*index), "=" | "("));
        let has = |word: &str| before_value.clone().any(|index| tokens.text(index) == word);
        match tokens.text(head.start) {
            _ if head.is_empty() => {}
            "using" | "namespace" => self.using(head),
            "friend" | "static_assert" => {}
            _ if has("operator") => {}
            _ if has("~") => {
                self.table.destructor = match tokens.text(head.end - 1) {
                    "default" if has("virtual") => Destructor::VirtualAndDefaulted,
                    "default" => Destructor::Trivial,
                    _ => Destructor::Written,
                };
            }
            _ if found.body.is_some() || matches!(tokens.text(head.end - 1), "default" | "delete") => {
                self.function(head, found.body.clone());
            }
            first => {
                let (declared, rest) = self
                    .record(template.clone(), head.clone())
                    .map_or((None, head.clone()), |(name, rest)| (Some(name), rest));
                if first == "typedef" {
                    self.typedef(declared, rest);
                } else {
                    self.declarators(head, declared, rest, !template.is_empty());
                }
            }
        }
    }

    fn using(&mut self, head: Range<usize>) {
        let tokens = self.tokens;
        let last = tokens.text(head.end - 1);
        if tokens.text(head.start + 1) == "namespace" {
            self.add(last, Entity::UsedNamespace);
        } else if tokens.is(head.start + 2, b'=') {
            self.add(
                tokens.text(head.start + 1),
                Entity::Alias(CxxType::parse(tokens, head.start + 3..head.end)),
            );
        } else if tokens.text(head.start + 1) == "std" {
            self.add(last, Entity::Alias(CxxType::parse(tokens, head.start + 1..head.end)));
        }
    }

    /// Adds the class or enumeration that a head defines. Gives its type, and the tokens that follow it.
    fn record(&mut self, template: Range<usize>, head: Range<usize>) -> Option<(CxxType, Range<usize>)> {
        let tokens = self.tokens;
        let found = record(tokens, head.clone())?;
        let rest = found.members.end.min(head.end)..head.end;
        // One without a name gets a name that no code can spell.
        let unnamed = || format!("(unnamed at {})", tokens[found.members.start].offset).into();
        let name: Name = if found.name.is_empty() { unnamed() } else { found.name.into() };
        let entity = if tokens[head.start..found.members.start].iter().any(|token| token.text == "enum") {
            Entity::Enumeration
        } else {
            Entity::Class(Arc::new(Class::new(
                tokens,
                name.clone(),
                self.namespace.clone(),
                template,
                found.members,
            )))
        };
        self.add(name.clone(), entity);
        Some((CxxType::named(&[&name]), rest))
    }

    fn typedef(&mut self, record: Option<CxxType>, rest: Range<usize>) {
        let Some(found) = declarator(self.tokens, rest.clone()) else { return };
        let meant = record.unwrap_or_else(|| CxxType::of_variable(self.tokens, rest.start, found.name_index));
        let name = self.tokens.text(found.name_index);
        if meant.path != [name] {
            self.add(name, Entity::Alias(CxxType { is_indirect: found.is_pointer, ..meant }));
        }
    }

    fn function(&mut self, head: Range<usize>, body: Option<Range<usize>>) {
        if let Some(function) = FunctionDeclaration::read(self.tokens, head, body) {
            self.add(function.name.clone(), Entity::Function(Arc::new(function)));
        }
    }

    /// Adds the variables or the prototype among `rest`, which is `head` without any class that it defines.
    fn declarators(
        &mut self,
        head: Range<usize>,
        record: Option<CxxType>,
        rest: Range<usize>,
        is_template: bool,
    ) {
        let tokens = self.tokens;
        let found = declarators(tokens, rest.clone());
        let Some(first) = found.first() else { return };
        let has_type = record.is_some()
            || first.is_pointer
            || first.type_index.is_some_and(|at| tokens.text(at) != "class");
        let shared = record.unwrap_or_else(|| CxxType::of_variable(tokens, rest.start, first.name_index));
        let specifiers = head.start..first.name_index;
        for next in &found {
            let is_function = tokens.is(next.name_index + 1, b'(');
            match &next.value {
                InitialValue::Parenthesized(inside)
                    if !self.is_in_class
                        && !is_template
                        && has_type
                        && holds_arguments(tokens, next, inside.clone()) => {}
                InitialValue::Parenthesized(inside) => {
                    let starts_with_name =
                        tokens.split_commas(inside.clone()).next().is_some_and(|it| is_lone_name(tokens, it));
                    if starts_with_name && has_type && !self.is_in_class && !is_template {
                        let variable = self.variable(next, &shared, specifiers.clone());
                        self.add(tokens.text(next.name_index), Entity::VariableOrFunction(variable));
                    }
                    return self.function(head, None);
                }
                _ if is_function => return self.function(head, None),
                _ if !has_type || is_template => return,
                _ => {}
            }
            let variable = self.variable(next, &shared, specifiers.clone());
            let owner =
                variable.owner.as_ref().map(|owner| Name::joined(&[owner.name(), "::", &variable.name]));
            self.add(owner.unwrap_or_else(|| variable.name.clone()), Entity::Variable(variable));
        }
    }

    fn variable(
        &self,
        found: &Declarator,
        shared: &CxxType,
        specifiers: Range<usize>,
    ) -> Arc<VariableDeclaration<'s>> {
        let (tokens, name_index) = (self.tokens, found.name_index);
        let (qualifier, value) =
            (qualified_start(tokens, name_index)..name_index, found.value.with_delimiters());
        Arc::new(VariableDeclaration {
            name: tokens.text(name_index).into(),
            owner: (!qualifier.is_empty()).then(|| CxxType::parse(tokens, qualifier)),
            declared: CxxType {
                is_indirect: found.is_pointer,
                is_array: tokens.is(name_index + 1, b'['),
                ..shared.clone()
            },
            place: tokens[name_index].place(),
            value: tokens[value.start.min(tokens.len())..value.end.min(tokens.len())].to_vec(),
            specifiers: specifiers.filter_map(|index| tokens.word(index)).collect(),
        })
    }
}

/// Whether the tokens are a name such as `a::b`, and nothing else.
fn is_lone_name(tokens: &[Token<'_>], range: Range<usize>) -> bool {
    let last = range.end.saturating_sub(1);
    tokens.kind(last) == TokenKind::Word
        && !is_builtin_type(tokens.text(last))
        && qualified_start(tokens, last) == range.start
}

/// A C++ class. Its members are read when they are first asked for.
pub struct Class<'s> {
    pub name: Name,
    pub namespace: Name,
    pub place: Place,
    pub bases: Vec<CxxType>,
    /// The words of its `template <…>`, among which are the names of its parameters.
    pub template_words: Vec<Name>,
    braced: Vec<Token<'s>>,
    members: OnceLock<Declarations<'s>>,
}

impl<'s> Class<'s> {
    /// `template` is its `template <…>`, if any, and `braced` its members with their braces. The rest of the head
    /// lies between the two.
    fn new(
        tokens: &[Token<'s>],
        name: Name,
        namespace: Name,
        template: Range<usize>,
        braced: Range<usize>,
    ) -> Self {
        let colon = (template.end..braced.start).find(|index| tokens.is(*index, b':'));
        let bases = tokens.split_commas(colon.map_or(0..0, |colon| colon + 1..braced.start));
        Self {
            name,
            namespace,
            place: tokens[template.end.min(braced.start)].place(),
            bases: bases.map(|base| CxxType::parse(tokens, base)).collect(),
            template_words: template.filter_map(|index| tokens.word(index)).map(Name::new).collect(),
            braced: tokens[braced].to_vec(),
            members: OnceLock::new(),
        }
    }

    pub fn members(&self, unit: &dyn Surroundings<'s>) -> &Declarations<'s> {
        self.members.get_or_init(|| {
            let tokens = unit.open_class(&self.braced).unwrap_or_default();
            Declarations::of_members(&tokens, &self.namespace)
        })
    }

    /// The constructors that the class declares, without those that copy or move.
    pub fn constructors(&self, unit: &dyn Surroundings<'s>) -> Vec<Arc<FunctionDeclaration<'s>>> {
        let functions = self.members(unit).named(&self.name).filter_map(|member| member.entity.function());
        functions.filter(|function| !function.is_copy).cloned().collect()
    }

    /// The data members that each object has, in the order in which they are constructed.
    pub fn fields(&self, unit: &dyn Surroundings<'s>) -> Vec<Arc<VariableDeclaration<'s>>> {
        let field = |entity: &Entity<'s>| match entity {
            Entity::Variable(variable) if !variable.has("static") => Some(variable.clone()),
            _ => None,
        };
        self.members(unit).all.iter().filter_map(|member| field(&member.entity)).collect()
    }
}
