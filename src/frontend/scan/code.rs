//! A scanned unit's bodies, parsed when they are asked for.

use std::sync::OnceLock;

use parking_lot::Mutex;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Scanner;
use super::early::Early;
use super::parse::BodyTokens;
use super::preprocess::Buffer;
use super::summary::{Subject, owner_of};
use super::translation::Translation;
use crate::frontend::syntax::Token;
use crate::model::body::{Body, Expr};
use crate::model::{BodyId, Function, Input, Name, Problem};

pub struct UnitCode<'s> {
    pub input: &'s Input,
    early: Option<Box<Early>>,
    /// Kept from the first scan, or else made by a second once something is needed that `early` lacks.
    state: OnceLock<Option<Box<State<'s>>>>,
}

type ParsedBody = Result<Box<Body>, Box<Problem>>;

pub(super) struct State<'s> {
    translation: Translation<'s>,
    bodies: Vec<BodyTokens>,
    /// One for each of `bodies`, once the state is kept.
    parsed: Box<[OnceLock<ParsedBody>]>,
    /// Indices into the scanner's inline functions.
    inline_functions: Mutex<FxHashMap<Name, Option<usize>>>,
}

impl<'s> State<'s> {
    pub fn new(translation: Translation<'s>, bodies: Vec<BodyTokens>) -> Box<Self> {
        Box::new(Self { translation, bodies, parsed: Box::default(), inline_functions: Mutex::default() })
    }

    fn kept(mut self: Box<Self>) -> Box<Self> {
        self.parsed = self.bodies.iter().map(|_| OnceLock::new()).collect();
        self.bodies.shrink_to_fit();
        self.translation.tokens = Buffer::copy_of(&self.translation.tokens);
        self.translation.own.preprocessed.shrink_to_fit();
        self
    }
}

impl<'s> UnitCode<'s> {
    pub(super) fn new(input: &'s Input, early: Option<Box<Early>>, kept: Option<Box<State<'s>>>) -> Self {
        Self { input, early, state: kept.map_or_else(OnceLock::new, |state| Some(state.kept()).into()) }
    }

    pub fn has_launch_code(&self) -> bool {
        self.early.is_some()
    }
}

impl<'s> Scanner<'s> {
    pub fn body<'a>(&self, code: &'a UnitCode<'s>, id: BodyId) -> Option<&'a Body> {
        self.or_report(self.parsed(code, id)?.map_err(Problem::clone))
    }

    /// As [`Self::body`], but it reports nothing.
    pub fn parsed<'a>(&self, code: &'a UnitCode<'s>, id: BodyId) -> Option<Result<&'a Body, &'a Problem>> {
        if let Some(body) = code.early.as_ref().and_then(|early| early.body(id)) {
            return Some(Ok(body));
        }
        let State { translation, bodies, parsed, .. } = self.state(code)?;
        let tokens = bodies.get(id.0 as usize)?;
        let parse = || parse_body(translation, &translation.tokens, tokens).map(Box::new).map_err(Box::new);
        Some(parsed[id.0 as usize].get_or_init(parse).as_deref().map_err(Box::as_ref))
    }

    pub fn inline_function(&self, code: &UnitCode<'s>, name: &str) -> Option<(Function, &Body)> {
        if code.state.get().is_none() && self.lacks_inline(code, name) {
            return None;
        }
        let state = self.state(code)?;
        let mut known = state.inline_functions.lock();
        let index = known
            .entry(name.into())
            .or_insert_with(|| Some(self.inline_functions.push(self.parse_inline(state, name)?)));
        let (function, body) = &self.inline_functions[(*index)?];
        Some((function.clone(), body))
    }

    /// Every name in the unit's bodies and in the inline functions that those name.
    pub fn references(&self, code: &UnitCode<'s>) -> Option<Vec<Name>> {
        // A link may ask this of every unit, so nothing of it is kept.
        let scanned;
        let state = match code.state.get() {
            Some(kept) => kept.as_deref()?,
            None => {
                scanned = self.rescan(code.input)?;
                &scanned
            }
        };
        let translation = &state.translation;
        let (mut names, mut seen) = (Vec::new(), FxHashSet::default());
        let mut add = |body: &Body, names: &mut Vec<Name>| {
            body.walk(&mut |expr| {
                if let Expr::Name(name, _) = expr
                    && seen.insert(name.clone())
                {
                    names.push(name.clone());
                }
            });
        };
        for tokens in &state.bodies {
            add(&self.or_report(parse_body(translation, &translation.tokens, tokens))?, &mut names);
        }
        let mut next = 0;
        while let Some(name) = names.get(next) {
            if let Some((_, body)) = self.parse_inline(state, name) {
                add(&body, &mut names);
            }
            next += 1;
        }
        Some(names)
    }

    /// Answers without a second scan, where the first one left enough to be sure.
    fn lacks_inline(&self, code: &UnitCode<'s>, name: &str) -> bool {
        let key = Subject::Definition(owner_of(name)).key();
        let (.., prefix) = self.prefix(code.input);
        code.early.as_ref().is_some_and(|early| early.lacks(key, self.files))
            && matches!(prefix.indexed.get(), Some(Ok(prefix)) if prefix.defining(key).is_empty())
    }

    fn state<'a>(&self, code: &'a UnitCode<'s>) -> Option<&'a State<'s>> {
        code.state.get_or_init(|| self.rescan(code.input).map(State::kept)).as_deref()
    }

    fn parse_inline(&self, state: &State<'s>, name: &str) -> Option<(Function, Body)> {
        let (found, fragment) = state.translation.inline_function(name)?;
        let tokens = &fragment.scope.bodies[found.function.body?.0 as usize];
        let body = self.or_report(parse_body(&state.translation, &fragment.tokens, tokens))?;
        Some((Function { body: None, ..found.function }, body))
    }

    fn or_report<T>(&self, result: Result<T, Problem>) -> Option<T> {
        result.map_err(|problem| self.files.store.problems.push(problem)).ok()
    }
}

fn parse_body<'s>(
    translation: &Translation<'s>,
    tokens: &[Token<'s>],
    body: &BodyTokens,
) -> Result<Body, Problem> {
    let start = match body {
        BodyTokens::Method { body, .. } | BodyTokens::Function { body, .. } | BodyTokens::Value(body) => {
            body.start
        }
        BodyTokens::Construction { class, .. } => *class,
    };
    let refused = |limit| Problem::new(tokens[start].place(), format!("this body was not analysed: {limit}"));
    translation.body(tokens, body).map_err(refused)
}
