//! One preprocessed source file. It expands and parses any of its own text or its headers' on request.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::files::Files;
use super::outline::Lookups;
use super::preprocess::{Expander, Layer};
use super::summary::{Subject, owner_of};
use crate::frontend::syntax::body::Dialect;
use crate::frontend::syntax::file_scope::{self, BodyContext, BodyTokens, FunctionDefinition, Record, Scope};
use crate::frontend::syntax::initializers::{Surroundings, initializers};
use crate::frontend::syntax::lexer::Text;
use crate::frontend::syntax::{
    Limit, LimitError, MAX_BRACKET_DEPTH, Token, TokenBuffer, TokenKind, Tokens, lex_grouped,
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
    /// The file's own C++ classes and `@compatibility_alias` pairs.
    pub records: Vec<Record<'s>>,
    pub aliases: FxHashMap<Name, Name>,
}

/// Some of a unit's text, parsed.
pub struct Fragment<'s> {
    pub tokens: TokenBuffer<'s>,
    pub scope: Scope<'s>,
}

/// The file scope of a unit's own code.
pub struct OwnScope<'s> {
    pub scope: Scope<'s>,
    /// The options that it was parsed with, which its headers need too.
    pub options: file_scope::Options<'static>,
    pub initializers: Vec<Initializer>,
}

impl<'s> TranslationUnit<'s> {
    /// Parses the file's own code, and keeps the tokens among which its bodies lie.
    pub fn parse_own(&mut self) -> Result<OwnScope<'s>, LimitError> {
        let mut options = self.options();
        let Fragment { tokens, mut scope } = self.parse(&self.own.preprocessed.code, options)?;
        if scope.implementations.iter().any(|implementation| implementation.has_direct_members) {
            options.keeps_declared_methods = true;
            scope = file_scope::parse(&tokens, options);
        }
        self.tokens = tokens;
        self.records = std::mem::take(&mut scope.records);
        self.aliases = std::mem::take(&mut scope.aliases);
        let initializers = initializers(self, &self.tokens, &mut scope);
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

    pub fn options(&self) -> file_scope::Options<'static> {
        file_scope::Options { is_cxx: self.is_cxx, ..file_scope::Options::default() }
    }

    pub fn parse(
        &self,
        texts: &[Text<'s>],
        options: file_scope::Options<'_>,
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
        options: file_scope::Options<'_>,
    ) -> Result<Fragment<'s>, LimitError> {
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
        Ok(Fragment { scope: file_scope::parse(&tokens, options), tokens })
    }

    pub fn class_of_alias(&self, name: &str) -> Option<&Name> {
        self.aliases
            .get(name)
            .or_else(|| self.own.class_of_alias(name))
            .or_else(|| self.prefix.class_of_alias(name))
    }

    /// An inline function of a header, or a member function that is defined inside its C++ class.
    pub fn inline_function(&self, name: &str) -> Option<(FunctionDefinition, Fragment<'s>)> {
        let take = |mut fragment: Fragment<'s>| {
            let position = fragment.scope.functions.iter().position(|found| found.function.name == name)?;
            Some((fragment.scope.functions.swap_remove(position), fragment))
        };
        let owner = owner_of(name);
        self.cxx_class(owner).and_then(take).or_else(|| self.headers_defining(owner).find_map(take))
    }

    /// The members of a C++ class.
    pub fn cxx_class(&self, name: &str) -> Option<Fragment<'s>> {
        let members = |tokens: &[Token<'s>], records: &[Record<'s>]| {
            let record = records.iter().find(|record| record.name == name)?;
            let options = file_scope::Options { record: Some(name), ..self.options() };
            if let [group] = &tokens[record.members.clone()] {
                return (group.kind == TokenKind::Group)
                    .then(|| self.parse_or_report(&[Text::inside(group)], options))?;
            }
            let tokens = TokenBuffer::copy_of(&tokens[tokens.inside(record.members.start)]);
            Some(Fragment { scope: file_scope::parse(&tokens, options), tokens })
        };
        let in_headers =
            || self.headers_defining(name).find_map(|header| members(&header.tokens, &header.scope.records));
        self.is_cxx.then(|| members(&self.tokens, &self.records).or_else(in_headers))?
    }

    fn headers_defining(&self, name: &str) -> impl Iterator<Item = Fragment<'s>> {
        let key = Subject::Definition(name).key();
        let excerpts = self
            .layers()
            .into_iter()
            .flat_map(move |layer| layer.defining(key).into_iter().map(|at| layer.text(at)));
        excerpts.filter_map(|texts| self.parse_or_report(&texts.collect::<Vec<_>>(), self.options()))
    }

    fn parse_or_report(&self, texts: &[Text<'s>], options: file_scope::Options<'_>) -> Option<Fragment<'s>> {
        let report = |LimitError { limit, place }: &LimitError| {
            let message = format!("the functions defined here were not analysed: {limit}");
            self.files.store.problems.push(Problem::new(*place, message));
        };
        self.parse(texts, options).inspect_err(report).ok()
    }

    /// Expands and parses a body that lies among `tokens`.
    pub fn body(&self, tokens: &[Token<'s>], body: &BodyTokens) -> Result<Body, Problem> {
        let refused = |limit| {
            Problem::new(tokens[body.start()].place(), format!("this body was not analysed: {limit}"))
        };
        body.parse(tokens, self).map_err(refused)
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

impl<'s> BodyContext<'s> for TranslationUnit<'s> {
    fn dialect(&self) -> &dyn Dialect {
        self
    }

    fn open_groups(&self, tokens: &[Token<'s>]) -> Result<TokenBuffer<'s>, Limit> {
        self.expander().open_groups(tokens)
    }
}

impl<'s> Surroundings<'s> for TranslationUnit<'s> {
    fn declares_constructor(&self, class: &str) -> bool {
        self.cxx_class(class).is_some_and(|members| members.scope.has_constructor)
    }

    fn is_constexpr_in_header(&self, function: &str) -> bool {
        self.inline_function(function).is_some_and(|(found, _)| found.is_constexpr)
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
