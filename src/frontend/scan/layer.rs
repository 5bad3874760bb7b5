//! A layer of a unit, which is its prefix or its own file, and the search of that layer's headers.

use std::sync::OnceLock;

use memchr::memmem;
use rustc_hash::FxHashMap;

use super::outline::Span;
use super::preprocess::{Preprocessed, Visit};
use super::summary::{Subject, SubjectKey};
use crate::frontend::syntax::lexer::Text;
use crate::model::Name;

/// Up to this many headers are asked one by one. More, as a prefix header has, get a joint index.
const FEW_HEADERS: usize = 256;
const WHOLE: Span = Span { start: 0, end: u32::MAX };

/// A source file or a prefix, with indexes of its headers that are built on first use.
pub struct Layer<'s> {
    pub preprocessed: Preprocessed<'s>,
    declarations: OnceLock<FxHashMap<SubjectKey, Vec<Excerpt>>>,
    definitions: OnceLock<FxHashMap<SubjectKey, Vec<Excerpt>>>,
    renamed: OnceLock<Vec<Excerpt>>,
    aliases: OnceLock<FxHashMap<Name, Name>>,
}

/// A part of one visit to a header.
#[derive(Clone, Copy)]
pub struct Excerpt {
    visit: usize,
    span: Span,
}

impl<'s> Layer<'s> {
    pub fn new(preprocessed: Preprocessed<'s>) -> Self {
        Self {
            preprocessed,
            declarations: OnceLock::new(),
            definitions: OnceLock::new(),
            renamed: OnceLock::new(),
            aliases: OnceLock::new(),
        }
    }

    pub fn text(&self, excerpt: Excerpt) -> impl Iterator<Item = Text<'s>> {
        let headers = &self.preprocessed.headers;
        headers.text(headers.visits[excerpt.visit], excerpt.span)
    }

    /// Where a class, a category or a protocol is declared under its own name.
    pub fn declaring(&self, key: SubjectKey) -> Vec<Excerpt> {
        if self.preprocessed.headers.visits.len() <= FEW_HEADERS {
            return self.excerpts(|visit| {
                visit.declared.may_hold(key).then(|| visit.file.summary().spans_of(key)).into_iter().flatten()
            });
        }
        self.look_up(&self.declarations, key, |visit| visit.file.summary().declarations.iter().copied())
    }

    /// The headers that may define a function or a C++ class.
    pub fn defining(&self, key: SubjectKey) -> Vec<Excerpt> {
        if self.preprocessed.headers.visits.len() <= FEW_HEADERS {
            return self.excerpts(|visit| visit.file.may_define(key).then_some(WHOLE));
        }
        self.look_up(&self.definitions, key, |visit| visit.file.definitions().iter().map(|key| (*key, WHOLE)))
    }

    /// The declarations whose name is a macro.
    pub fn renamed(&self) -> &[Excerpt] {
        let macros = &self.preprocessed.macros;
        self.renamed.get_or_init(|| {
            self.excerpts(|visit| {
                let names = visit.file.summary().names.iter();
                names.filter(move |(name, _)| macros.defines(*name, visit.file.text)).map(|(_, span)| *span)
            })
        })
    }

    /// The headers in which a macro may make a declaration from `name`.
    pub fn mentioning(&self, name: &str) -> Vec<Excerpt> {
        self.excerpts(|visit| memmem::find(visit.file.text.as_bytes(), name.as_bytes()).map(|_| WHOLE))
    }

    /// Each `@compatibility_alias` in force, and its class.
    pub fn aliases(&self) -> &FxHashMap<Name, Name> {
        let headers = &self.preprocessed.headers;
        self.aliases.get_or_init(|| {
            let mut aliases = FxHashMap::default();
            let key = Subject::Alias.key();
            for visit in headers.visits.iter().filter(|visit| visit.declared.may_hold(key)) {
                let in_force = visit
                    .file
                    .summary()
                    .aliases
                    .iter()
                    .filter(|(alias, _)| headers.text(*visit, *alias).next().is_some());
                aliases.extend(in_force.map(|(alias, class)| {
                    (Name::new(alias.of(visit.file.text)), Name::new(class.of(visit.file.text)))
                }));
            }
            aliases
        })
    }

    fn excerpts<I: IntoIterator<Item = Span>>(&self, spans: impl Fn(Visit<'s>) -> I) -> Vec<Excerpt> {
        let mut found = Vec::new();
        for (index, visit) in self.preprocessed.headers.visits.iter().enumerate() {
            spans(*visit).into_iter().for_each(|span| found.push(Excerpt { visit: index, span }));
        }
        found
    }

    fn look_up<I: Iterator<Item = (SubjectKey, Span)>>(
        &self,
        index: &OnceLock<FxHashMap<SubjectKey, Vec<Excerpt>>>,
        key: SubjectKey,
        entries: impl Fn(Visit<'s>) -> I,
    ) -> Vec<Excerpt> {
        let index = index.get_or_init(|| {
            let mut index: FxHashMap<SubjectKey, Vec<Excerpt>> = FxHashMap::default();
            for (position, visit) in self.preprocessed.headers.visits.iter().enumerate() {
                entries(*visit).for_each(|(key, span)| {
                    index.entry(key).or_default().push(Excerpt { visit: position, span })
                });
            }
            index
        });
        index.get(&key).cloned().unwrap_or_default()
    }
}
