//! One preprocessed source file. It expands and parses any of its own text or its headers' on request.

use std::sync::Arc;

use parking_lot::Mutex;
use rustc_hash::FxHashMap;

use super::files::Files;
use super::outline::Lookups;
use super::preprocess::{Expander, Layer};
use super::summary::Subject;
use crate::frontend::syntax::body::Dialect;
use crate::frontend::syntax::cxx::{Declarations, Declared, Surroundings, UnitIndex};
use crate::frontend::syntax::file_scope::{self, BodyTokens, Scope};
use crate::frontend::syntax::initializers::initializers;
use crate::frontend::syntax::lexer::Text;
use crate::frontend::syntax::{
    Limit, LimitError, MAX_BRACKET_DEPTH, Token, TokenBuffer, TokenKind, bodies, lex_grouped,
};
use crate::model::body::{Body, Expr};
use crate::model::{Initializer, Name, Problem};
use crate::source::{FileId, Place};

/// A body longer than this has its nesting checked even if launch code never reaches it.
const LONG_BODY_BYTES: usize = 32 << 10;

pub struct TranslationUnit<'s> {
    pub files: Files<'s>,
    pub file: FileId,
    pub is_cxx: bool,
    pub prefix: Arc<Layer<'s>>,
    pub own: Layer<'s>,
    /// The expanded tokens of the file's own code.
    pub tokens: TokenBuffer<'s>,
    /// The file's own `@compatibility_alias` pairs.
    pub aliases: FxHashMap<Name, Name>,
    pub index: UnitIndex<'s>,
    pub read_headers: Mutex<ReadHeaders<'s>>,
}

/// What has been read of the C and C++ declarations of a unit's headers.
#[derive(Default)]
pub struct ReadHeaders<'s> {
    /// The declarations of each visit to a header, by the file and the version of the macros at its start.
    by_visit: FxHashMap<(FileId, u32), Declarations<'s>>,
    by_name: FxHashMap<Name, Vec<Declared<'s>>>,
}

/// Some of a unit's text, parsed.
pub struct Fragment<'s> {
    pub tokens: TokenBuffer<'s>,
    pub scope: Scope,
}

/// The file scope of a unit's own code.
pub struct OwnScope {
    pub scope: Scope,
    /// The options that it was parsed with, which its headers need too.
    pub options: file_scope::Options,
    pub initializers: Vec<Initializer>,
}

impl<'s> TranslationUnit<'s> {
    /// Parses the file's own code, and keeps the tokens among which its bodies lie.
    pub fn parse_own(&mut self) -> Result<OwnScope, LimitError> {
        let mut options = file_scope::Options { lists_c_declarations: self.is_cxx, ..self.options() };
        let Fragment { tokens, mut scope } = self.parse(&self.own.preprocessed.code, options)?;
        if scope.implementations.iter().any(|implementation| implementation.has_direct_members) {
            options.keeps_declared_methods = true;
            scope = file_scope::parse(&tokens, options);
        }
        options.lists_c_declarations = false;
        self.index = UnitIndex::new(Declarations::of_file(&tokens, &scope.c_declarations));
        self.tokens = tokens;
        self.aliases = std::mem::take(&mut scope.aliases);
        let initializers = initializers(self, &mut scope);
        Ok(OwnScope { scope, options, initializers })
    }

    /// The prefix, then the file itself.
    pub fn layers(&self) -> [&Layer<'s>; 2] {
        [&self.prefix, &self.own]
    }

    /// The layers that each have a list of includes: the prefix, any shared umbrella, then the file itself.
    pub fn include_lists(&self) -> impl Iterator<Item = &Layer<'s>> {
        let umbrella = self.own.preprocessed.umbrella.as_ref().map(|umbrella| &*umbrella.layer);
        [Some(&*self.prefix), umbrella, Some(&self.own)].into_iter().flatten()
    }

    /// The headers that were read as code, such as one that is included inside an `@implementation`.
    pub fn code_headers(&self) -> Box<[FileId]> {
        let runs = self.own.preprocessed.code.chunk_by(|a, b| a.file == b.file);
        runs.map(|run| run[0].file).filter(|file| *file != self.file).collect()
    }

    pub fn options(&self) -> file_scope::Options {
        file_scope::Options { is_cxx: self.is_cxx, ..file_scope::Options::default() }
    }

    pub fn parse(
        &self,
        texts: &[Text<'s>],
        options: file_scope::Options,
    ) -> Result<Fragment<'s>, LimitError> {
        self.parse_with(&mut self.expander(), texts, options)
    }

    /// Parses `texts`, and also gives the macros that the result depends on.
    pub fn parse_recording(&self, texts: &[Text<'s>]) -> Result<(Fragment<'s>, Lookups), LimitError> {
        let mut expander = self.expander();
        expander.lookups = Some(Lookups::default());
        Ok((self.parse_with(&mut expander, texts, self.options())?, expander.lookups.unwrap_or_default()))
    }

    fn parse_with(
        &self,
        expander: &mut Expander<'_, 's>,
        texts: &[Text<'s>],
        options: file_scope::Options,
    ) -> Result<Fragment<'s>, LimitError> {
        let tokens = self.expand_outside_bodies(expander, texts)?;
        Ok(Fragment { scope: file_scope::parse(&tokens, options), tokens })
    }

    fn expand_outside_bodies(
        &self,
        expander: &mut Expander<'_, 's>,
        texts: &[Text<'s>],
    ) -> Result<TokenBuffer<'s>, LimitError> {
        let bytes: usize = texts.iter().map(|text| text.text.len()).sum();
        let mut written = TokenBuffer::spare();
        lex_grouped(texts, &mut written).map_err(|limit| {
            let start = Place::offset(texts[0].file, texts[0].offset as usize);
            LimitError { limit, place: written.last().map_or(start, Token::place) }
        })?;
        let tokens = self.expand(expander, &written)?;
        drop(written);
        if tokens.len() > MAX_BRACKET_DEPTH || bytes > LONG_BODY_BYTES {
            check_nesting(&tokens)?;
        }
        Ok(tokens)
    }

    pub fn class_of_alias(&self, name: &str) -> Option<&Name> {
        self.aliases
            .get(name)
            .or_else(|| self.own.class_of_alias(name))
            .or_else(|| self.prefix.class_of_alias(name))
    }

    fn or_report<T>(&self, read: Result<T, LimitError>) -> Option<T> {
        let report = |LimitError { limit, place }: &LimitError| {
            let message = format!("the functions defined here were not analysed: {limit}");
            self.files.store.problems.push(Problem::new(*place, message));
        };
        read.inspect_err(report).ok()
    }

    /// Expands and parses one of the file's own bodies.
    pub fn body(&self, located: &BodyTokens) -> Result<Body, Problem> {
        bodies::parse(self, &self.tokens, located).map_err(refused_body)
    }

    /// The overloads of a function that a header or a C++ class defines inline.
    pub fn inline_functions(&self, name: &str) -> impl Iterator<Item = Result<Body, Problem>> {
        bodies::inline_functions(self, name).into_iter().map(|body| body.map_err(refused_body))
    }

    /// Shows `inspect` every token in force, with bodies and macros expanded, one file at a time.
    pub fn expand_all(
        &self,
        inspect: impl Fn(&[Token<'s>]) -> Result<(), LimitError>,
    ) -> Result<(), LimitError> {
        let expand = |texts: &mut dyn Iterator<Item = Text<'s>>| {
            let mut written = Vec::new();
            texts.for_each(|text| text.lex(&mut written));
            inspect(&self.expand(&mut self.expander(), &written)?)
        };
        for layer in self.layers() {
            layer.all().into_iter().try_for_each(|visit| expand(&mut layer.text(visit)))?;
            expand(&mut layer.preprocessed.code.iter().copied())?;
        }
        Ok(())
    }

    fn expand(
        &self,
        expander: &mut Expander<'_, 's>,
        tokens: &[Token<'s>],
    ) -> Result<TokenBuffer<'s>, LimitError> {
        let expanded = expander.expand(tokens);
        expanded.map_err(|limit| LimitError {
            limit,
            place: expander.latest_use().unwrap_or(Place::whole(self.file)),
        })
    }

    fn expander(&self) -> Expander<'_, 's> {
        Expander::new(self.files, &self.own.preprocessed.macros)
    }
}

impl<'s> Surroundings<'s> for TranslationUnit<'s> {
    fn dialect(&self) -> &dyn Dialect {
        self
    }

    fn is_cxx(&self) -> bool {
        self.is_cxx
    }

    fn open_groups(&self, tokens: &[Token<'s>]) -> Result<TokenBuffer<'s>, Limit> {
        self.expander().open_groups(tokens)
    }

    fn open_class(&self, braced: &[Token<'s>]) -> Option<TokenBuffer<'s>> {
        match braced {
            [group] if group.kind == TokenKind::Group => {
                self.or_report(self.expand_outside_bodies(&mut self.expander(), &[Text::inside(group)]))
            }
            // A directive among the members has left the braces apart, and the members expanded.
            _ => Some(TokenBuffer::copy_of(braced.get(1..braced.len().checked_sub(1)?)?)),
        }
    }

    fn in_headers(&self, name: &str) -> Vec<Declared<'s>> {
        let ReadHeaders { by_visit, by_name } = &mut *self.read_headers.lock();
        if let Some(known) = by_name.get(name) {
            return known.clone();
        }
        let options = file_scope::Options { lists_c_declarations: true, ..self.options() };
        let mut found = Vec::new();
        for layer in self.layers() {
            for excerpt in layer.defining(Subject::Definition(name).key(), self.is_cxx) {
                let texts: Vec<_> = layer.text(excerpt).collect();
                let Some(first) = texts.first() else { continue };
                let declarations = by_visit.entry((first.file, first.version)).or_insert_with(|| {
                    let header = self.or_report(self.parse(&texts, options));
                    header
                        .map(|it| Declarations::of_file(&it.tokens, &it.scope.c_declarations))
                        .unwrap_or_default()
                });
                found.extend(declarations.named(name).cloned());
            }
        }
        by_name.insert(name.into(), found.clone());
        found
    }

    fn index(&self) -> &UnitIndex<'s> {
        &self.index
    }
}

impl Dialect for TranslationUnit<'_> {
    fn expr(&self, expr: Expr) -> Expr {
        match &expr {
            Expr::Name(name, place) => {
                self.class_of_alias(name).map(|class| Expr::Name(class.clone(), *place))
            }
            _ => None,
        }
        .unwrap_or(expr)
    }
}

fn refused_body(LimitError { limit, place }: LimitError) -> Problem {
    Problem::new(place, format!("this body was not analysed: {limit}"))
}

/// Refuses deep brackets. Parsers pair brackets again at each level, so their time grows with the depth.
fn check_nesting(tokens: &[Token<'_>]) -> Result<(), LimitError> {
    let mut depth = 0;
    for token in tokens {
        let is_long_body = token.text.len() > LONG_BODY_BYTES && token.is_unlexed();
        let mut inner_depth = 0;
        if nests_too_deep(&mut depth, token.kind)
            || (is_long_body
                && Text::inside(token).kinds().any(|kind| nests_too_deep(&mut inner_depth, kind)))
        {
            return Err(LimitError { limit: Limit::BracketDepth, place: token.place() });
        }
    }
    Ok(())
}

fn nests_too_deep(depth: &mut usize, kind: TokenKind) -> bool {
    *depth = depth.saturating_add_signed(kind.nesting());
    *depth > MAX_BRACKET_DEPTH
}
