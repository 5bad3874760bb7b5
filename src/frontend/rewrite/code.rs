//! Bodies, and the user's own functions, variables and initializers.
//!
//! Once the rewriter's declarations are taken out, what is left at file scope is C++ as the user wrote it,
//! so the parser of the file scope reads it.

use rustc_hash::FxHashSet;

use super::dialect::Rewritten;
use super::items::{GeneratedFunction, Items};
use super::lines::Lines;
use super::restore::Restorer;
use crate::frontend::syntax::body::{self, Dialect};
use crate::frontend::syntax::declarator::parameters;
use crate::frontend::syntax::file_scope::{self, BodyContext, Scope};
use crate::frontend::syntax::initializers::{Surroundings, initializers};
use crate::frontend::syntax::{Limit, Token, TokenBuffer, Tokens};
use crate::model::body::Body;
use crate::model::{BodyId, Function, Global, Initializer, Problem, Unit};
use crate::source::{At, Place};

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

    /// Moves a place that the parser of the file scope gave to the original source.
    fn original(&self, place: Place) -> Place {
        if let At::Offset(offset) = place.at { self.dialect.lines.place(offset) } else { place }
    }

    /// Adds what a scope defines. A constructor function and its initializer entry share one body.
    fn add_scope(
        &mut self,
        tokens: &[Token<'s>],
        scope: Scope<'s>,
        entries: Vec<Initializer>,
        unit: &mut Unit,
    ) {
        let mut added = vec![None; scope.bodies.len()];
        let file = RewrittenFile { constructed: FxHashSet::default(), dialect: Rewritten { ..self.dialect } };
        let mut locate = |place: Place, id: Option<BodyId>| {
            let place = self.original(place);
            let body = id.and_then(|BodyId(id)| {
                *added[id as usize]
                    .get_or_insert_with(|| self.add(scope.bodies[id as usize].parse(tokens, &file), place))
            });
            (place, body)
        };
        for found in scope.functions {
            let (place, body) = locate(found.function.place, found.function.body);
            unit.functions.push(Function { place, body, ..found.function });
        }
        for found in scope.globals {
            let (place, initial) = locate(found.global.place, found.global.initial);
            unit.globals.push(Global { place, initial, ..found.global });
        }
        for entry in entries {
            let (place, body) = locate(entry.place, entry.body);
            unit.initializers.push(Initializer { place, body, ..entry });
        }
        for problem in scope.problems {
            self.problems.push(Problem { place: self.original(problem.place), ..problem });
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
    let options = file_scope::Options { is_cxx: true, ..file_scope::Options::default() };
    let mut scope = file_scope::parse(&tokens, options);

    let mut constructed = FxHashSet::default();
    for record in &scope.records {
        let members = &tokens[tokens.inside(record.members.start)];
        let mut inner =
            file_scope::parse(members, file_scope::Options { record: Some(record.name), ..options });
        constructed.extend(inner.has_constructor.then_some(record.name));
        inner.functions.iter_mut().for_each(|found| found.function.is_static = true);
        bodies.add_scope(members, inner, Vec::new(), unit);
    }
    let entries = initializers(
        &RewrittenFile { constructed, dialect: Rewritten { ..bodies.dialect } },
        &tokens,
        &mut scope,
    );
    bodies.add_scope(&tokens, scope, entries, unit);
    Ok(())
}

struct RewrittenFile<'a, 's> {
    /// The C++ classes that have a constructor.
    constructed: FxHashSet<&'s str>,
    dialect: Rewritten<'a, 's>,
}

impl<'s> BodyContext<'s> for RewrittenFile<'_, 's> {
    fn dialect(&self) -> &dyn Dialect {
        &self.dialect
    }

    fn open_groups(&self, tokens: &[Token<'s>]) -> Result<TokenBuffer<'s>, Limit> {
        // Rewriter output is lexed whole, so it has no groups.
        Ok(TokenBuffer::copy_of(tokens))
    }
}

impl<'s> Surroundings<'s> for RewrittenFile<'_, 's> {
    fn declares_constructor(&self, class: &str) -> bool {
        self.constructed.contains(class)
    }

    fn is_constexpr_in_header(&self, _: &str) -> bool {
        // Rewriter output has no separate headers: their text is part of the file.
        false
    }
}
