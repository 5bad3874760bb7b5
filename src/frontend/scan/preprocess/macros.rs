//! Macro definitions, and the table that says which were in force at any point of a unit.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::outline::{Define, Span};
use crate::frontend::syntax::Kind;
use crate::frontend::syntax::lexer::next_token;
use crate::model::Name;

#[derive(Clone, Copy, Debug)]
pub struct Macro<'s> {
    /// The text of the file that defines it.
    pub text: &'s str,
    pub define: &'s Define,
}

impl<'s> Macro<'s> {
    pub fn template(self) -> &'s Template {
        self.define.template.get_or_init(|| Box::new(Template::new(self.text, self.define.rest)))
    }

    pub fn is(self, other: Macro<'_>) -> bool {
        std::ptr::eq(self.define, other.define)
    }
}

/// A definition's replacement, lexed on first use.
#[derive(Debug, Default)]
pub struct Template {
    /// `None` for an object-like macro.
    pub parameter_count: Option<usize>,
    pub is_variadic: bool,
    pub items: Vec<Item>,
}

#[derive(Clone, Copy, Debug)]
pub struct Item {
    pub kind: Kind,
    pub span: Span,
    pub follows_space: bool,
    pub parameter: Option<usize>,
}

impl Template {
    fn new(text: &str, rest: Span) -> Self {
        let bytes = &text.as_bytes()[..rest.end as usize];
        let mut template = Self::default();
        let mut names: Vec<&str> = Vec::new();
        let mut at = rest.start as usize;
        if bytes.get(at) == Some(&b'(') {
            let mut previous = Kind::End;
            while let Some((kind, range)) = next_token(bytes, at) {
                at = range.end;
                match (kind, &text[range]) {
                    (Kind::Punct(b')'), _) => break,
                    (Kind::Word, name) => names.push(name),
                    (_, "...") => {
                        template.is_variadic = true;
                        names.extend((previous != Kind::Word).then_some("__VA_ARGS__"));
                    }
                    _ => {}
                }
                previous = kind;
            }
            template.parameter_count = Some(names.len());
        }
        let positions: FxHashMap<&str, usize> = names.into_iter().zip(0..).collect();
        while let Some((kind, range)) = next_token(bytes, at) {
            let parameter = positions.get(&text[range.clone()]).copied();
            let follows_space = range.start > at;
            at = range.end;
            template.items.push(Item { kind, span: Span::new(range), follows_space, parameter });
        }
        template
    }
}

/// Every `#define` and `#undef` of a unit in order. A version is a count of them, so a body can be
/// expanded long after the unit was scanned.
#[derive(Clone, Debug)]
pub struct Macros<'s> {
    /// What the command line and the prefix header defined, shared between units.
    base: Option<Arc<Macros<'s>>>,
    version: u32,
    latest: FxHashMap<&'s str, Change<'s>>,
    /// The earlier changes of names that have had several, oldest first.
    earlier: FxHashMap<&'s str, Vec<Change<'s>>>,
    /// Rules out most words without hashing them. It covers `base` too.
    filter: Arc<[u64; FILTER_WORDS]>,
}

const FILTER_WORDS: usize = 128;
const USUAL_CHANGES: usize = 28;

#[derive(Clone, Copy, Debug)]
struct Change<'s> {
    definition: Option<Macro<'s>>,
    /// The version that it ended.
    version: u32,
}

impl<'s> Macros<'s> {
    pub fn new(base: Option<Arc<Self>>) -> Self {
        let (version, filter) = base
            .as_ref()
            .map_or_else(|| (0, Arc::new([0; FILTER_WORDS])), |base| (base.version(), base.filter.clone()));
        Self { base, version, latest: FxHashMap::default(), earlier: FxHashMap::default(), filter }
    }

    pub fn version(&self) -> u32 {
        self.version
    }

    pub fn set(&mut self, name: &'s str, definition: Option<Macro<'s>>) {
        if self.latest.is_empty() {
            self.latest.reserve(USUAL_CHANGES);
        }
        if !self.may_define(name) {
            let (word, bit) = filter_slot(name);
            Arc::make_mut(&mut self.filter)[word] |= bit;
        }
        if let Some(previous) = self.latest.insert(name, Change { definition, version: self.version }) {
            self.earlier.entry(name).or_default().push(previous);
        }
        self.version += 1;
    }

    #[inline(always)]
    pub fn may_define(&self, name: &str) -> bool {
        let (word, bit) = filter_slot(name);
        self.filter[word] & bit != 0
    }

    #[inline(always)]
    pub fn get(&self, name: &str, version: u32) -> Option<Macro<'s>> {
        if self.may_define(name) { self.search(name, version) } else { None }
    }

    fn search(&self, name: &str, version: u32) -> Option<Macro<'s>> {
        let earlier = || {
            let changes = self.earlier.get(name)?;
            changes[..changes.partition_point(|change| change.version < version)].last()
        };
        match self
            .latest
            .get(name)
            .and_then(|latest| if latest.version < version { Some(latest) } else { earlier() })
        {
            Some(change) => change.definition,
            None => self.base.as_ref()?.get(name, version),
        }
    }
}

/// The names that some work looked up, and what each was. Where they are the same, so is its result.
#[derive(Debug, Default)]
pub struct Lookups(Vec<Lookup>);

#[derive(Debug)]
struct Lookup {
    name: Name,
    /// Where the name was written or made.
    offset: u32,
    address: usize,
}

impl Lookups {
    pub fn record(&mut self, name: &str, offset: u32, found: Option<Macro<'_>>) {
        self.0.push(Lookup { name: name.into(), offset, address: address(found) });
    }

    /// `version_at` gives the version of the macros at an offset.
    pub fn hold(&self, macros: &Macros<'_>, version_at: impl Fn(u32) -> u32) -> bool {
        self.0.iter().all(|Lookup { name, offset, address: recorded }| {
            *recorded
                == if macros.may_define(name) { address(macros.search(name, version_at(*offset))) } else { 0 }
        })
    }
}

fn address(found: Option<Macro<'_>>) -> usize {
    found.map_or(0, |found| std::ptr::from_ref(found.define).addr())
}

#[inline(always)]
fn filter_slot(name: &str) -> (usize, u64) {
    let bytes = name.as_bytes();
    let byte = |index: usize| bytes.get(index).copied().unwrap_or_default();
    let sample = u32::from_le_bytes([
        byte(0),
        byte(bytes.len() / 2),
        byte(bytes.len().wrapping_sub(1)),
        bytes.len() as u8,
    ]);
    let hash = (sample.wrapping_mul(0x9e37_79b1) >> 16) as usize;
    (hash / 64 % FILTER_WORDS, 1 << (hash % 64))
}
