//! A preprocessed file to its unit.

use super::code::State;
use super::early::Early;
use super::interfaces::Interfaces;
use super::objc::Emitter;
use super::parse::{self, Interface, Scope};
use super::translation::{Fragment, Translation};
use super::{Refusal, initializers};
use crate::catalog::system;
use crate::frontend::syntax::{Token, literal};
use crate::model::{CompileSettings, Initializer, Problem, Unit};
use crate::source::Place;

pub struct Compiled<'s> {
    pub unit: Unit,
    pub early: Option<Box<Early>>,
    /// Only of a unit with launch code.
    pub state: Option<Box<State<'s>>>,
    pub problems: Vec<Problem>,
}

/// A file's own code, parsed.
struct Parsed<'s> {
    scope: Scope<'s>,
    options: parse::Options<'static>,
    initializers: Vec<Initializer>,
}

/// `unimported` is the last place to look for a class's interface.
pub fn compile<'s>(
    mut translation: Translation<'s>,
    settings: &CompileSettings,
    unimported: &dyn Fn(&str) -> Vec<Interface>,
) -> Result<Compiled<'s>, Refusal> {
    let Parsed { mut scope, options, initializers } = parse_own(&mut translation)?;
    let mut problems: Vec<_> =
        translation.layers().iter().flat_map(|layer| &layer.preprocessed.problems).cloned().collect();
    problems.extend(unclosed_comment(&translation, translation.tokens.last()));
    problems.append(&mut scope.problems);

    let mut unit = Unit::new(translation.file);
    unit.includes = translation.layers().map(|layer| layer.preprocessed.includes.clone()).into();
    unit.initializers = initializers;
    // `into_iter` would leave each list in the scope's larger block.
    unit.functions = scope.functions.drain(..).map(|found| found.function).collect();
    unit.globals = scope.globals.drain(..).map(|found| found.global).collect();
    let system = system(settings.platform);
    let interfaces = Interfaces::new(&translation, scope.interfaces, options, unimported, system);
    let mut emitter = Emitter { translation: &translation, interfaces, system };
    let categories = scope.implementations.iter().filter(|found| found.category.is_some()).count();
    unit.categories.reserve_exact(categories);
    unit.classes.reserve_exact(scope.implementations.len() - categories);
    scope.implementations.into_iter().for_each(|implementation| emitter.emit(implementation, &mut unit));
    problems.append(&mut emitter.interfaces.problems);

    let early = Early::new(&unit, &translation, &scope.bodies);
    let state = early.is_some().then(|| State::new(translation, scope.bodies));
    Ok(Compiled { unit, early, state, problems })
}

/// Only where the bodies are, for a file whose unit is known.
pub fn locate_bodies(mut translation: Translation<'_>) -> Result<Box<State<'_>>, Refusal> {
    let bodies = parse_own(&mut translation)?.scope.bodies;
    Ok(State::new(translation, bodies))
}

fn parse_own<'s>(translation: &mut Translation<'s>) -> Result<Parsed<'s>, Refusal> {
    let mut options = translation.options();
    let Fragment { tokens, mut scope } = translation.parse(&translation.own.preprocessed.code, options)?;
    if scope.implementations.iter().any(|implementation| implementation.has_direct_members) {
        options.keeps_declared_methods = true;
        scope = parse::parse(&tokens, options);
    }
    translation.tokens = tokens;
    translation.records = std::mem::take(&mut scope.records);
    translation.aliases = std::mem::take(&mut scope.aliases);
    let initializers = initializers::initializers(translation, &mut scope);
    Ok(Parsed { scope, options, initializers })
}

/// A comment that is never closed hides the rest of the file without upsetting any parser.
fn unclosed_comment(translation: &Translation<'_>, last: Option<&Token<'_>>) -> Option<Problem> {
    let files = translation.files;
    let text = files.open(translation.file).ok()?.text;
    let start = last.filter(|token| token.file == translation.file).map_or(0, |token| token.offset as usize);
    let comment = literal::comments(&text[start..]).pop()?;
    let spelling = &text[start..][comment.clone()];
    let is_unclosed = spelling.strip_prefix("/*").is_some_and(|rest| !rest.ends_with("*/"));
    is_unclosed.then(|| {
        Problem::new(
            Place::offset(translation.file, start + comment.start),
            "this comment is never closed, so what follows it was not read",
        )
    })
}
