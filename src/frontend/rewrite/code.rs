//! Bodies, and the user's own functions, variables and initializers.
//!
//! Once the rewriter's declarations are taken out, what is left at file scope is C++ as the user wrote it,
//! so the parser of the file scope reads it.

use super::dialect::Rewritten;
use super::items::{GeneratedFunction, Items};
use super::lines::Lines;
use super::restore::Restorer;
use crate::frontend::syntax::body::{self, Dialect};
use crate::frontend::syntax::cxx::{Declarations, Declared, Entity, Surroundings, UnitIndex};
use crate::frontend::syntax::declarator::parameters;
use crate::frontend::syntax::file_scope::{self, Scope};
use crate::frontend::syntax::initializers::initializers;
use crate::frontend::syntax::{Limit, Token, TokenBuffer, bodies};
use crate::model::body::Body;
use crate::model::{BodyId, Function, Global, Initializer, Name, OrderedSet, Problem, Unit};
use crate::source::Place;

/// The bodies of a unit, in the order of their ids.
pub struct RestoredBodies<'a, 's> {
    dialect: Rewritten<'a, 's>,
    restorer: Restorer<'a, 's>,
    bodies: Vec<Body>,
    problems: &'a mut Vec<Problem>,
}

impl<'a, 's> RestoredBodies<'a, 's> {
    pub fn new(items: &'a Items<'a, 's>, lines: &'a Lines<'s>, problems: &'a mut Vec<Problem>) -> Self {
        Self {
            dialect: Rewritten { items, lines },
            restorer: Restorer::new(items),
            bodies: Vec::new(),
            problems,
        }
    }

    pub fn finish(self) -> Vec<Body> {
        self.bodies
    }

    pub fn get(&self, id: BodyId) -> &Body {
        &self.bodies[id.0 as usize]
    }

    pub fn place(&self, token: usize) -> Place {
        self.dialect.lines.place(self.dialect.items.tokens[token].offset)
    }

    pub fn add_method(
        &mut self,
        GeneratedFunction { signature, body }: &GeneratedFunction,
    ) -> Option<BodyId> {
        let all = parameters(self.dialect.items.tokens, signature.parameters.clone());
        let after_self_and_cmd = all.into_iter().skip(2).collect();
        let parsed = self.restorer.restore(body.clone()).and_then(|tokens| {
            body::function(&tokens, after_self_and_cmd, signature.return_type.clone(), &self.dialect)
        });
        self.add(parsed, self.place(signature.name_index))
    }

    fn add(&mut self, parsed: Result<Body, Limit>, place: Place) -> Option<BodyId> {
        let report =
            |limit| self.problems.push(Problem::new(place, format!("this body was not read: {limit}")));
        let body = parsed.map_err(report).ok()?;
        self.bodies.push(body);
        Some(BodyId(self.bodies.len() as u32 - 1))
    }

    /// Adds the constructors and member functions that the file's C++ classes define in their braces.
    fn add_member_functions(&mut self, file: &RewrittenFile<'_, 's>, unit: &mut Unit) {
        for declared in &file.index.own.all {
            let Entity::Class(class) = &declared.entity else { continue };
            let members = class
                .members(file)
                .all
                .iter()
                .filter(|it| it.entity.function().is_some() && it.name != class.name);
            let names: OrderedSet<_> =
                members.map(|it| Name::joined(&[&class.name, "::", &it.name])).collect();
            let place = file.dialect.original(class.place);
            for name in names.into_iter().chain([class.name.clone()]) {
                for parsed in bodies::inline_functions(file, &name) {
                    let body = self.add(parsed.map_err(|error| error.limit), place);
                    unit.functions.push(Function {
                        name: name.clone(),
                        namespace: None,
                        is_static: true,
                        place,
                        body,
                    });
                }
            }
        }
    }

    /// Adds what a scope defines. A constructor function and its initializer entry share one body.
    fn add_scope(
        &mut self,
        file: &RewrittenFile<'_, 's>,
        tokens: &[Token<'s>],
        scope: Scope,
        entries: Vec<Initializer>,
        unit: &mut Unit,
    ) {
        let mut added = vec![None; scope.bodies.len()];
        let mut locate = |place: Place, id: Option<BodyId>| {
            let place = file.dialect.original(place);
            let body = id.and_then(|BodyId(id)| {
                *added[id as usize].get_or_insert_with(|| {
                    self.add(
                        bodies::parse(file, tokens, &scope.bodies[id as usize]).map_err(|error| error.limit),
                        place,
                    )
                })
            });
            (place, body)
        };
        for found in scope.functions {
            let (place, body) = locate(found.function.place, found.function.body);
            unit.functions.push(Function { place, body, ..found.function });
        }
        for global in scope.globals {
            let (place, initial) = locate(global.place, global.initial);
            unit.globals.push(Global { place, initial, ..global });
        }
        for entry in entries {
            let (place, body) = locate(entry.place, entry.body);
            unit.initializers.push(Initializer { place, body, ..entry });
        }
        for problem in scope.problems {
            self.problems.push(Problem { place: file.dialect.original(problem.place), ..problem });
        }
    }
}

pub fn read<'s>(
    items: &Items<'_, 's>,
    bodies: &mut RestoredBodies<'_, 's>,
    unit: &mut Unit,
) -> Result<(), Limit> {
    let mut tokens = Vec::new();
    // System functions are known by name, as they are in a source file.
    for range in &items.written {
        if !bodies.dialect.lines.is_in_system_header(items.tokens[range.start].offset) {
            tokens.append(&mut bodies.restorer.restore(range.clone())?);
        }
    }
    let options =
        file_scope::Options { is_cxx: true, lists_c_declarations: true, ..file_scope::Options::default() };
    let mut scope = file_scope::parse(&tokens, options);
    let index = UnitIndex::new(Declarations::of_file(&tokens, &scope.c_declarations));
    let file = RewrittenFile { index, dialect: Rewritten { ..bodies.dialect } };
    bodies.add_member_functions(&file, unit);
    let entries = initializers(&file, &mut scope);
    bodies.add_scope(&file, &tokens, scope, entries, unit);
    Ok(())
}

/// Rewriter output is lexed whole and holds its headers, so it has nothing to open or to look up.
struct RewrittenFile<'a, 's> {
    index: UnitIndex<'s>,
    dialect: Rewritten<'a, 's>,
}

impl<'s> Surroundings<'s> for RewrittenFile<'_, 's> {
    fn dialect(&self) -> &dyn Dialect {
        &self.dialect
    }

    fn is_cxx(&self) -> bool {
        true
    }

    fn open_groups(&self, tokens: &[Token<'s>]) -> Result<TokenBuffer<'s>, Limit> {
        Ok(TokenBuffer::copy_of(tokens))
    }

    fn open_class(&self, braced: &[Token<'s>]) -> Option<TokenBuffer<'s>> {
        Some(TokenBuffer::copy_of(braced.get(1..braced.len().checked_sub(1)?)?))
    }

    fn in_headers(&self, _: &str) -> Vec<Declared<'s>> {
        Vec::new()
    }

    fn index(&self) -> &UnitIndex<'s> {
        &self.index
    }
}
