//! Bodies, and the user's own functions, variables and initializers.
//!
//! Once the rewriter's declarations are taken out, what is left at file scope is C++ as the user wrote it,
//! so the scanner's parser reads it.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::dialect::Rewritten;
use super::items::{GeneratedFunction, Items};
use super::lines::Lines;
use super::restore::Restorer;
use crate::frontend::scan::initializers::{Surroundings, initializers};
use crate::frontend::scan::parse::{self, BodyTokens, Scope};
use crate::frontend::syntax::declaration::signature;
use crate::frontend::syntax::declarator::parameters;
use crate::frontend::syntax::{Limit, Token, Tokens, body};
use crate::model::body::{Body, Expr, Statement};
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

    /// Moves a place that the scanner's parser gave to the original source.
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
        let mut locate = |place: Place, id: Option<BodyId>| {
            let place = self.original(place);
            let body = id.and_then(|BodyId(id)| {
                *added[id as usize].get_or_insert_with(|| {
                    self.add(parse_body(tokens, &scope.bodies[id as usize], &self.dialect), place)
                })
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
    let options = parse::Options { is_cxx: true, ..parse::Options::default() };
    let mut scope = parse::parse(&tokens, options);

    let mut constructed = FxHashSet::default();
    for record in &scope.records {
        let members = &tokens[tokens.inside(record.members.start)];
        let mut inner = parse::parse(members, parse::Options { record: Some(record.name), ..options });
        constructed.extend(inner.has_constructor.then_some(record.name));
        inner.functions.iter_mut().for_each(|found| found.function.is_static = true);
        bodies.add_scope(members, inner, Vec::new(), unit);
    }
    let entries =
        initializers(&RewrittenFile { tokens: &tokens, constructed, dialect: &bodies.dialect }, &mut scope);
    bodies.add_scope(&tokens, scope, entries, unit);
    Ok(())
}

struct RewrittenFile<'a, 's> {
    tokens: &'a [Token<'s>],
    /// The C++ classes that have a constructor.
    constructed: FxHashSet<&'s str>,
    dialect: &'a Rewritten<'a, 's>,
}

impl Surroundings for RewrittenFile<'_, '_> {
    fn tokens(&self) -> &[Token<'_>] {
        self.tokens
    }

    fn value(&self, range: Range<usize>) -> Result<Vec<Expr>, Limit> {
        body::expressions(&self.tokens[range], self.dialect)
    }

    fn declares_constructor(&self, class: &str) -> bool {
        self.constructed.contains(class)
    }

    fn is_constexpr_in_header(&self, _: &str) -> bool {
        // Rewriter output has no separate headers: their text is part of the file.
        false
    }
}

fn parse_body(tokens: &[Token<'_>], found: &BodyTokens, dialect: &Rewritten<'_, '_>) -> Result<Body, Limit> {
    let statement = match found {
        BodyTokens::Function { head, body } | BodyTokens::Method { header: head, body } => {
            let (list, return_type) = signature(tokens, head.clone())
                .map_or((0..0, None), |found| (found.parameters, found.return_type));
            let is_void = list.len() == 1 && tokens.text(list.start) == "void";
            let parameters = if is_void { Vec::new() } else { parameters(tokens, list) };
            return body::function(&tokens[tokens.inside(body.start)], parameters, return_type, dialect);
        }
        BodyTokens::Value(value) => {
            let mut parts = body::expressions(&tokens[value.clone()], dialect)?;
            Statement::Return(if parts.len() == 1 { parts.pop() } else { Some(Expr::Other(parts)) })
        }
        BodyTokens::Construction { class, arguments } => {
            let mut arguments = body::expressions(&tokens[arguments.clone()], dialect)?;
            if let [Expr::Array(braced)] = arguments.as_mut_slice() {
                arguments = std::mem::take(braced);
            }
            let place = dialect.lines.place(tokens[*class].offset);
            let callee = Box::new(Expr::Name(tokens.text(*class).into(), place));
            Statement::Expr(Expr::Call { callee, arguments, place })
        }
    };
    Ok(Body { statements: vec![statement], ..Body::default() })
}
