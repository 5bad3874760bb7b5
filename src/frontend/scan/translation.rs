//! One source file under one set of settings: what turns any of its text into declarations or a body.

use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::Refusal;
use super::files::Files;
use super::headers::Indexed;
use super::parse::{self, BodyTokens, FunctionDefinition, Record, Scope, method_parameters};
use super::preprocess::{Buffer, Expander, Lookups};
use super::summary::{Subject, owner_of};
use crate::frontend::syntax::body::{self, Dialect};
use crate::frontend::syntax::declaration::signature;
use crate::frontend::syntax::declarator::parameters;
use crate::frontend::syntax::lexer::Text;
use crate::frontend::syntax::{Kind, Limit, MAX_BRACKET_DEPTH, Token, Tokens, lex_grouped};
use crate::model::body::{Body, Expr, Statement};
use crate::model::{Name, Problem, Variable};
use crate::source::{FileId, Place};

/// A body longer than this has its nesting checked even if launch code never reaches it.
const LONG_BODY_BYTES: usize = 32 << 10;

pub struct Translation<'s> {
    pub files: Files<'s>,
    pub file: FileId,
    pub is_cxx: bool,
    pub prefix: Arc<Indexed<'s>>,
    pub own: Indexed<'s>,
    /// The expanded tokens of the file's own code.
    pub tokens: Buffer<'s>,
    /// The file's own C++ classes and `@compatibility_alias` pairs.
    pub records: Vec<Record<'s>>,
    pub aliases: FxHashMap<Name, Name>,
}

/// Some of a unit's text, parsed.
pub struct Fragment<'s> {
    pub tokens: Buffer<'s>,
    pub scope: Scope<'s>,
}

impl<'s> Translation<'s> {
    /// The prefix, then the file itself.
    pub fn layers(&self) -> [&Indexed<'s>; 2] {
        [&self.prefix, &self.own]
    }

    pub fn options(&self) -> parse::Options<'static> {
        parse::Options { is_cxx: self.is_cxx, ..parse::Options::default() }
    }

    pub fn parse(&self, texts: &[Text<'s>], options: parse::Options<'_>) -> Result<Fragment<'s>, Refusal> {
        self.parse_with(&mut self.expander(), texts, options)
    }

    /// Also gives the macros that the result depends on.
    pub fn parse_recording(&self, texts: &[Text<'s>]) -> Result<(Fragment<'s>, Lookups), Refusal> {
        let mut expander = self.expander();
        expander.lookups = Some(Lookups::default());
        Ok((self.parse_with(&mut expander, texts, self.options())?, expander.lookups.unwrap_or_default()))
    }

    fn parse_with(
        &self,
        expander: &mut Expander<'_, 's>,
        texts: &[Text<'s>],
        options: parse::Options<'_>,
    ) -> Result<Fragment<'s>, Refusal> {
        let bytes: usize = texts.iter().map(|text| text.text.len()).sum();
        let mut written = Buffer::spare();
        lex_grouped(texts, &mut written).map_err(|limit| {
            let start = Place::offset(texts[0].file, texts[0].offset as usize);
            Refusal { limit, place: written.last().map_or(start, Token::place) }
        })?;
        let tokens = expander.expand(&written).map_err(|limit| Refusal {
            limit,
            place: expander.latest_use().unwrap_or(Place::whole(self.file)),
        })?;
        drop(written);
        if tokens.len() > MAX_BRACKET_DEPTH || bytes > LONG_BODY_BYTES {
            check_nesting(&tokens)?;
        }
        Ok(Fragment { scope: parse::parse(&tokens, options), tokens })
    }

    pub fn class_of_alias(&self, name: &str) -> Option<&Name> {
        [&self.aliases, self.own.aliases(), self.prefix.aliases()]
            .into_iter()
            .find_map(|aliases| aliases.get(name))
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
            let options = parse::Options { record: Some(name), ..self.options() };
            if let [group] = &tokens[record.members.clone()] {
                return (group.kind == Kind::Group)
                    .then(|| self.parse_or_report(&[Text::inside(group)], options))?;
            }
            let tokens = Buffer::copy_of(&tokens[tokens.inside(record.members.start)]);
            Some(Fragment { scope: parse::parse(&tokens, options), tokens })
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

    fn parse_or_report(&self, texts: &[Text<'s>], options: parse::Options<'_>) -> Option<Fragment<'s>> {
        let report = |Refusal { limit, place }: &Refusal| {
            let message = format!("the functions defined here were not analysed: {limit}");
            self.files.store.problems.push(Problem::new(*place, message));
        };
        self.parse(texts, options).inspect_err(report).ok()
    }

    /// Expands and parses a body that lies among `tokens`.
    pub fn body(&self, tokens: &[Token<'s>], body: &BodyTokens) -> Result<Body, Limit> {
        let statement = match body {
            BodyTokens::Method { header, body } => {
                let (parameters, return_type) = method_parameters(tokens, header.start);
                return self.function(&tokens[body.clone()], parameters, return_type);
            }
            BodyTokens::Function { head, body } => {
                let (list, return_type) = signature(tokens, head.clone())
                    .map_or((0..0, None), |found| (found.parameters, found.return_type));
                let is_void = list.len() == 1 && tokens.text(list.start) == "void";
                let parameters = if is_void { Vec::new() } else { parameters(tokens, list) };
                return self.function(&tokens[body.clone()], parameters, return_type);
            }
            BodyTokens::Value(value) => {
                let mut parts = self.expressions(tokens, value.clone())?;
                Statement::Return(if parts.len() == 1 { parts.pop() } else { Some(Expr::Other(parts)) })
            }
            BodyTokens::Construction { class, arguments } => {
                let mut arguments = self.expressions(tokens, arguments.clone())?;
                if let [Expr::Array(braced)] = arguments.as_mut_slice() {
                    arguments = std::mem::take(braced);
                }
                let place = tokens[*class].place();
                Statement::Expr(Expr::Call {
                    callee: Box::new(Expr::Name(tokens.text(*class).into(), place)),
                    arguments,
                    place,
                })
            }
        };
        Ok(Body { statements: vec![statement], ..Body::default() })
    }

    pub fn expressions(&self, tokens: &[Token<'s>], range: Range<usize>) -> Result<Vec<Expr>, Limit> {
        body::expressions(&self.expander().open_groups(&tokens[range])?, self)
    }

    fn function(
        &self,
        braced: &[Token<'s>],
        parameters: Vec<Variable>,
        return_type: Option<Name>,
    ) -> Result<Body, Limit> {
        let tokens = self.expander().open_groups(braced)?;
        let end = tokens.len() - usize::from(tokens.len() > 1 && tokens.is(tokens.len() - 1, b'}'));
        body::function(&tokens[1..end], parameters, return_type, self)
    }

    fn expander(&self) -> Expander<'_, 's> {
        Expander::new(self.files, &self.own.preprocessed.macros)
    }
}

impl Dialect for Translation<'_> {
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

/// Parsers pair brackets by counting, again at each level, which only a bound on the depth keeps quick.
fn check_nesting(tokens: &[Token<'_>]) -> Result<(), Refusal> {
    let mut depth = 0;
    for token in tokens {
        let is_long_body = token.text.len() > LONG_BODY_BYTES && token.is_unlexed();
        let mut inner_depth = 0;
        if nests_too_deep(&mut depth, token.kind)
            || (is_long_body
                && Text::inside(token).kinds().any(|kind| nests_too_deep(&mut inner_depth, kind)))
        {
            return Err(Refusal { limit: Limit::BracketDepth, place: token.place() });
        }
    }
    Ok(())
}

fn nests_too_deep(depth: &mut usize, kind: Kind) -> bool {
    *depth = depth.saturating_add_signed(kind.nesting());
    *depth > MAX_BRACKET_DEPTH
}
