//! A scanned unit's bodies, each parsed when it is first asked for.
//!
//! Parsing a body needs the unit's tokens and macros. Those take much memory and most units are never asked,
//! so only a unit with launch code keeps them. Any other is scanned a second time when it is first asked.

use std::sync::OnceLock;

use parking_lot::Mutex;
use rustc_hash::FxHashMap;

use super::Scanner;
use super::translation_unit::TranslationUnit;
use crate::frontend::syntax::TokenBuffer;
use crate::frontend::syntax::file_scope::BodyTokens;
use crate::model::body::{Body, Expr};
use crate::model::{BodyId, InputId, Name, OrderedSet, Problem};
use crate::source::FileId;

/// The handle by which the scanner is asked for the code of one unit.
pub struct ScannedCode<'s> {
    pub input: InputId,
    /// The headers whose text is part of the unit's own code. `None` if the unit is past a limit, which leaves
    /// its headers unknown.
    pub(super) code_headers: Option<Box<[FileId]>>,
    /// Unset until the second scan. It holds `None` if that scan fails.
    bodies: OnceLock<Option<Box<UnitBodies<'s>>>>,
}

impl<'s> ScannedCode<'s> {
    pub(super) fn new(
        input: InputId,
        code_headers: Box<[FileId]>,
        kept: Option<Box<UnitBodies<'s>>>,
    ) -> Self {
        let bodies = kept.map_or_else(OnceLock::new, |bodies| Some(bodies).into());
        Self { input, code_headers: Some(code_headers), bodies }
    }

    pub(super) fn refused(input: InputId) -> Self {
        Self { input, code_headers: None, bodies: OnceLock::new() }
    }
}

/// All that is needed to parse any body of a unit, and the bodies that have been parsed.
pub(super) struct UnitBodies<'s> {
    translation: TranslationUnit<'s>,
    /// Where each body lies and, once it has been asked for, the body or `None` if it is past a limit.
    bodies: Vec<(BodyTokens, OnceLock<Option<Box<Body>>>)>,
    /// The index among the scanner's inline functions of each name that has been asked for.
    inline_functions: Mutex<FxHashMap<Name, usize>>,
}

impl<'s> UnitBodies<'s> {
    pub fn new(mut translation: TranslationUnit<'s>, located: Vec<BodyTokens>) -> Box<Self> {
        translation.tokens = TokenBuffer::copy_of(&translation.tokens);
        translation.own.preprocessed.shrink_to_fit();
        let bodies = located.into_iter().map(|tokens| (tokens, OnceLock::new())).collect();
        Box::new(Self { translation, bodies, inline_functions: Mutex::default() })
    }

    /// Parses a body that nobody has asked for yet. One that is past a limit is a problem only once somebody does.
    pub fn parse_quietly(&self, id: BodyId) -> Option<&Body> {
        let (located, parsed) = self.bodies.get(id.0 as usize)?;
        if parsed.get().is_none() {
            parsed.set(Some(Box::new(self.translation.body(located).ok()?))).ok();
        }
        parsed.get()?.as_deref()
    }
}

impl<'s> Scanner<'s> {
    pub fn body<'a>(&self, code: &'a ScannedCode<'s>, id: BodyId) -> Option<&'a Body> {
        let UnitBodies { translation, bodies, .. } = self.bodies_of(code)?;
        let (located, parsed) = bodies.get(id.0 as usize)?;
        parsed.get_or_init(|| self.or_report(translation.body(located)).map(Box::new)).as_deref()
    }

    pub fn inline_functions(&self, code: &ScannedCode<'s>, name: &str) -> Option<&[Body]> {
        let unit = self.bodies_of(code)?;
        let parse = || self.inline_functions.push(self.parse_inline(&unit.translation, name));
        let index = *unit.inline_functions.lock().entry(name.into()).or_insert_with(parse);
        Some(&self.inline_functions[index])
    }

    /// Every name in the unit's bodies and in the inline functions that those name.
    pub fn references(&self, code: &ScannedCode<'s>) -> Option<Vec<Name>> {
        // A link may ask this of every unit, so a second scan is not kept.
        let rescanned;
        let UnitBodies { translation, bodies, .. } = match code.bodies.get() {
            Some(kept) => kept.as_deref()?,
            None => {
                rescanned = self.rescan(code.input)?;
                &rescanned
            }
        };
        let mut names = OrderedSet::default();
        for (located, _) in bodies {
            add_names(&self.or_report(translation.body(located))?, &mut names);
        }
        let mut next = 0;
        while let Some(name) = names.get_index(next) {
            self.parse_inline(translation, name).iter().for_each(|body| add_names(body, &mut names));
            next += 1;
        }
        Some(names.into_iter().collect())
    }

    fn bodies_of<'a>(&self, code: &'a ScannedCode<'s>) -> Option<&'a UnitBodies<'s>> {
        code.bodies.get_or_init(|| self.rescan(code.input)).as_deref()
    }

    fn rescan(&self, input: InputId) -> Option<Box<UnitBodies<'s>>> {
        let mut translation = self.preprocess_input(input).ok()?;
        let located = translation.parse_own().ok()?.scope.bodies;
        Some(UnitBodies::new(translation, located))
    }

    fn parse_inline(&self, translation: &TranslationUnit<'s>, name: &str) -> Vec<Body> {
        translation.inline_functions(name).filter_map(|body| self.or_report(body)).collect()
    }

    fn or_report<T>(&self, result: Result<T, Problem>) -> Option<T> {
        result.map_err(|problem| self.files.store.problems.push(problem)).ok()
    }
}

fn add_names(body: &Body, names: &mut OrderedSet<Name>) {
    body.walk(&mut |expr| {
        if let Expr::Name(name, _) = expr {
            names.insert(name.clone());
        }
    });
}
