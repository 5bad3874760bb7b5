//! A layer of a unit, which is its prefix or its own file, and the search of that layer's headers.

use std::sync::OnceLock;

use memchr::memmem;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Preprocessed, Visit};
use crate::frontend::scan::outline::Span;
use crate::frontend::scan::summary::{Subject, SubjectKey};
use crate::frontend::syntax::lexer::Text;
use crate::model::Name;

/// Up to this many headers are asked one by one. More, as a prefix header has, get a joint index.
const FEW_HEADERS: usize = 256;
const WHOLE: Span = Span { start: 0, end: u32::MAX };

/// A source file, a prefix or an umbrella header, with indexes of its headers that are built on first use.
pub struct Layer<'s> {
    pub preprocessed: Preprocessed<'s>,
    /// The defines of the plan that its headers mention, which `sharing` works out once.
    pub mentioned_defines: OnceLock<FxHashSet<&'s str>>,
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
    /// Whether the visit is one of the shared umbrella header, rather than of the layer itself.
    is_in_umbrella: bool,
}

impl<'s> Layer<'s> {
    pub fn new(preprocessed: Preprocessed<'s>) -> Self {
        Self {
            preprocessed,
            mentioned_defines: OnceLock::new(),
            declarations: OnceLock::new(),
            definitions: OnceLock::new(),
            renamed: OnceLock::new(),
            aliases: OnceLock::new(),
        }
    }

    pub fn text(&self, excerpt: Excerpt) -> impl Iterator<Item = Text<'s>> {
        let (headers, shift) = match self.preprocessed.umbrella.as_ref().filter(|_| excerpt.is_in_umbrella) {
            Some(umbrella) => (&umbrella.layer.preprocessed.headers, umbrella.version_shift),
            None => (&self.preprocessed.headers, 0),
        };
        let texts = headers.text(headers.visits[excerpt.visit], excerpt.span);
        texts.map(move |text| Text { version: text.version + shift, ..text })
    }

    /// Every visit to a header, whole.
    pub fn all(&self) -> Vec<Excerpt> {
        self.with_umbrella(|layer| layer.excerpts(|_| [WHOLE]))
    }

    /// Where a class, a category or a protocol is declared under its own name.
    pub fn declaring(&self, key: SubjectKey) -> Vec<Excerpt> {
        self.with_umbrella(|layer| match layer.preprocessed.headers.visits.len() {
            ..=FEW_HEADERS => layer.excerpts(|visit| {
                visit.declared.may_hold(key).then(|| visit.file.summary().spans_of(key)).into_iter().flatten()
            }),
            _ => layer
                .look_up(&layer.declarations, key, |visit| visit.file.summary().declarations.iter().copied()),
        })
    }

    /// The headers that may define an inline function or, in C++, declare anything by a name.
    pub fn defining(&self, key: SubjectKey, is_cxx: bool) -> Vec<Excerpt> {
        self.with_umbrella(|layer| match layer.preprocessed.headers.visits.len() {
            ..=FEW_HEADERS => layer.excerpts(|visit| {
                visit.file.definitions(is_cxx).binary_search(&key).is_ok().then_some(WHOLE)
            }),
            _ => layer.look_up(&layer.definitions, key, |visit| {
                visit.file.definitions(is_cxx).iter().map(|key| (*key, WHOLE))
            }),
        })
    }

    /// The declarations whose name is a macro.
    pub fn renamed(&self) -> Vec<Excerpt> {
        let mut found = self.with_umbrella(|layer| layer.own_renamed().to_vec());
        // The umbrella's list does not know the macros of the unit that shares it.
        if self.preprocessed.umbrella.is_some() {
            let own_macros = self.preprocessed.macros.own_changes().iter();
            let declarations =
                own_macros.flat_map(|change| self.declaring(Subject::Class(change.name).key()));
            found.extend(declarations.filter(|excerpt| excerpt.is_in_umbrella));
        }
        found
    }

    /// The headers in which a macro may make a declaration from `name`.
    pub fn mentioning(&self, name: &str) -> Vec<Excerpt> {
        self.with_umbrella(|layer| {
            layer.excerpts(|visit| memmem::find(visit.file.text.as_bytes(), name.as_bytes()).map(|_| WHOLE))
        })
    }

    /// The class of a `@compatibility_alias` that is in force.
    pub fn class_of_alias(&self, alias: &str) -> Option<&Name> {
        self.aliases().get(alias).or_else(|| self.preprocessed.umbrella.as_ref()?.layer.aliases().get(alias))
    }

    /// Runs a search on this layer and on its umbrella, and gives the results in the order of the text.
    fn with_umbrella(&self, search: impl Fn(&Self) -> Vec<Excerpt>) -> Vec<Excerpt> {
        let mut found = search(self);
        if let Some(umbrella) = &self.preprocessed.umbrella {
            let visits = &umbrella.layer.preprocessed.headers.visits;
            let counts = |excerpt: &Excerpt| !umbrella.skipped.contains(&visits[excerpt.visit].file.id());
            let more = search(&umbrella.layer).into_iter().filter(counts);
            let position = found.partition_point(|excerpt| excerpt.visit < umbrella.visits_before);
            found.splice(position..position, more.map(|excerpt| Excerpt { is_in_umbrella: true, ..excerpt }));
        }
        found
    }

    fn own_renamed(&self) -> &[Excerpt] {
        let macros = &self.preprocessed.macros;
        self.renamed.get_or_init(|| {
            self.excerpts(|visit| {
                let names = visit.file.summary().names.iter();
                names.filter(move |(name, _)| macros.defines(*name, visit.file.text)).map(|(_, span)| *span)
            })
        })
    }

    /// Each `@compatibility_alias` in force, and its class.
    fn aliases(&self) -> &FxHashMap<Name, Name> {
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
            spans(*visit)
                .into_iter()
                .for_each(|span| found.push(Excerpt { visit: index, span, is_in_umbrella: false }));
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
                    index.entry(key).or_default().push(Excerpt {
                        visit: position,
                        span,
                        is_in_umbrella: false,
                    })
                });
            }
            index
        });
        index.get(&key).cloned().unwrap_or_default()
    }
}
