//! The facts of a translation unit: its classes, categories, functions, globals and initializers.

use super::interface_cache::InterfaceCache;
use super::interfaces::Interfaces;
use super::objc::Emitter;
use super::translation_unit::{OwnScope, TranslationUnit};
use crate::catalog::system;
use crate::frontend::syntax::file_scope::{BodyTokens, Interface};
use crate::frontend::syntax::{LimitError, Token, literal};
use crate::model::{Comment, CompileSettings, Problem, Unit};
use crate::source::Place;

pub struct UnitFacts {
    pub unit: Unit,
    /// Where each body lies among the tokens of the translation unit.
    pub bodies: Vec<BodyTokens>,
    pub comments: Vec<Comment>,
    pub problems: Vec<Problem>,
}

/// `unimported` is the last place to look for a class's interface.
pub fn unit_facts(
    translation: &mut TranslationUnit<'_>,
    settings: &CompileSettings,
    cache: &InterfaceCache,
    unimported: &dyn Fn(&str) -> Vec<Interface>,
) -> Result<UnitFacts, LimitError> {
    let OwnScope { mut scope, options, initializers } = translation.parse_own()?;
    let mut problems: Vec<_> =
        translation.layers().iter().flat_map(|layer| &layer.preprocessed.problems).cloned().collect();
    problems.extend(unclosed_comment(translation, translation.tokens.last()));
    problems.append(&mut scope.problems);

    let mut unit = Unit::new(translation.file);
    unit.includes = translation.include_lists().map(|layer| layer.preprocessed.includes.clone()).collect();
    unit.initializers = initializers;
    // Draining makes lists of the exact size, where `into_iter` would keep the scope's larger allocation.
    unit.functions = scope.functions.drain(..).map(|found| found.function).collect();
    unit.globals = scope.globals;
    let system = system(settings.platform);
    let interfaces = Interfaces::new(translation, cache, scope.interfaces, options, unimported, system);
    let mut emitter = Emitter { translation, interfaces, system };
    let categories = scope.implementations.iter().filter(|found| found.category.is_some()).count();
    unit.categories.reserve_exact(categories);
    unit.classes.reserve_exact(scope.implementations.len() - categories);
    scope.implementations.into_iter().for_each(|implementation| emitter.emit(implementation, &mut unit));
    problems.append(&mut emitter.interfaces.problems);

    let comments =
        translation.layers().iter().flat_map(|layer| &layer.preprocessed.comments).cloned().collect();
    Ok(UnitFacts { unit, bodies: scope.bodies, comments, problems })
}

/// Reports a comment that is never closed. It hides the rest of the file, and no parser would notice.
fn unclosed_comment(translation: &TranslationUnit<'_>, last: Option<&Token<'_>>) -> Option<Problem> {
    let files = translation.files;
    let text = files.open(translation.file).ok()?.text;
    let start = last.filter(|token| token.file == translation.file).map_or(0, |token| token.offset as usize);
    let comment = literal::comments(&text[start..]).last()?;
    let spelling = &text[start..][comment.clone()];
    let is_unclosed = spelling.strip_prefix("/*").is_some_and(|rest| !rest.ends_with("*/"));
    is_unclosed.then(|| {
        Problem::new(
            Place::offset(translation.file, start + comment.start),
            "this comment is never closed, so what follows it was not read",
        )
    })
}
