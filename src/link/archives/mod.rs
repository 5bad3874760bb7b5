//! Which archive members the linker takes, and where it puts them.
//!
//! A member is reported as dropped only when that is sure. Where references cannot be seen, every
//! member that could satisfy one is taken.

mod resolver;

use rustc_hash::FxHashMap;

use self::resolver::Resolver;
use super::line::{Library, LineItem};
use super::{Build, Object};
use crate::model::{InputId, Language, Linkage, Linker, MappedObject, Target, Unit};

#[derive(Default)]
pub struct ChosenObjects<'a> {
    pub objects: Vec<Object<'a>>,
    pub dropped: Vec<Object<'a>>,
}

#[derive(Clone, Copy, PartialEq)]
enum Inclusion {
    /// Named on the link line, or taken because of a flag.
    Given,
    /// Pulled in by a reference to one of its symbols.
    Needed,
    /// Not needed so far.
    Open,
}

struct Candidate<'a> {
    input: InputId,
    object: Object<'a>,
    /// The position of the object, or of its archive, on the link line.
    entry: usize,
    state: Inclusion,
    is_forced: bool,
}

/// `exports` lists the classes of a dynamic library, which satisfy references before later archives.
pub fn select<'a>(
    build: Build<'a>,
    target: &Target,
    line: &[LineItem<'a>],
    takes_all: bool,
    exports: &dyn Fn(Library) -> Vec<&'a str>,
) -> ChosenObjects<'a> {
    let mut candidates = Vec::new();
    for (entry, item) in line.iter().enumerate() {
        let (members, is_forced) = match item {
            LineItem::Object(input, object) => (&[(*input, *object)][..], true),
            LineItem::Archive { members, is_forced } => (&members[..], *is_forced || takes_all),
            LineItem::Library(_) => continue,
        };
        candidates.extend(members.iter().map(|&(input, object)| {
            let may_have_metadata = object.has_metadata() || !object.unit.abilities.has_all_metadata;
            let is_given = is_forced || target.objc_flag && may_have_metadata;
            let state = if is_given { Inclusion::Given } else { Inclusion::Open };
            Candidate { input, object, entry, state, is_forced }
        }));
    }
    if let Some(mapped) = &target.mapped_objects {
        return as_mapped(&candidates, mapped);
    }
    if candidates.iter().any(|candidate| candidate.is_in_question(build)) {
        Resolver::new(build, &mut candidates, line, exports).run();
    }
    if matches!(build.linker, Linker::Lld | Linker::LldMerge) {
        order_as_lld(&mut candidates);
    }

    let mut selection = ChosenObjects::default();
    for Candidate { object, state, .. } in candidates {
        // Plain code is kept either way: it changes nothing unless launch code calls it.
        let is_dropped = state == Inclusion::Open && object.is_ordered();
        if is_dropped { &mut selection.dropped } else { &mut selection.objects }.push(object);
    }
    selection
}

/// The objects that a link map lists, in its order.
fn as_mapped<'a>(candidates: &[Candidate<'a>], mapped: &[MappedObject]) -> ChosenObjects<'a> {
    let mut position = FxHashMap::default();
    for (index, object) in mapped.iter().enumerate() {
        position.entry((object.input, object.member.as_deref())).or_insert(index);
    }
    let (mut selection, mut placed) = (ChosenObjects::default(), Vec::new());
    for Candidate { input, object, is_forced, .. } in candidates {
        let member =
            if let Linkage::Member(name) = &object.unit.linkage { Some(name.as_str()) } else { None };
        match position.get(&(*input, member)) {
            Some(index) => placed.push((*index, Object { is_order_known: true, ..*object })),
            None if !is_forced && object.is_ordered() => selection.dropped.push(*object),
            None => {}
        }
    }
    placed.sort_by_key(|(index, _)| *index);
    selection.objects = placed.into_iter().map(|(_, object)| object).collect();
    selection
}

/// With `-ObjC`, lld takes the members that define a class before the rest (`addFile`). A member
/// that a symbol pulls in lands wherever resolution happened to reach it.
fn order_as_lld(candidates: &mut [Candidate<'_>]) {
    candidates
        .sort_by_key(|member| (member.entry, !member.is_forced && member.object.unit.classes.is_empty()));
    for member in candidates.iter_mut().filter(|member| member.state == Inclusion::Needed) {
        member.object.is_order_known = false;
    }
}

impl Candidate<'_> {
    /// Whether it matters if this member is linked, and a reference could link it.
    fn is_in_question(&self, build: Build<'_>) -> bool {
        self.state == Inclusion::Open
            && self.object.is_ordered()
            && (symbols(self.object.unit).next().is_some()
                || has_unseen_symbols(build, self.object.unit)
                || !self.object.unit.abilities.has_all_metadata)
    }
}

/// The names by which another object can refer to a unit.
fn symbols(unit: &Unit) -> impl Iterator<Item = &str> {
    let classes =
        unit.classes.iter().flat_map(|class| std::iter::once(&class.name).chain(&class.source_name));
    let functions =
        unit.functions.iter().filter(|function| !function.is_static).map(|function| &function.name);
    let globals = unit.globals.iter().filter(|global| !global.is_static).map(|global| &global.variable.name);
    classes.chain(functions).chain(globals).map(|name| name.as_str())
}

/// Swift and C++ sources define and use mangled symbols, which only a compiler can spell. A direct
/// method is a symbol too, and a send does not show that it needs one.
fn has_unseen_symbols(build: Build<'_>, unit: &Unit) -> bool {
    let has_direct_methods =
        unit.categories.iter().any(|category| !category.members.direct_methods.is_empty());
    let is_cxx = Language::of(build.sources.path(unit.file)).is_cxx();
    !unit.abilities.has_symbols
        || has_direct_methods
        || is_cxx && unit.functions.iter().any(|function| !function.is_static)
}
