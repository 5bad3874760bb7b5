//! Gives an image the objects and the order that its link map lists.

use std::path::Path;

use rustc_hash::{FxHashMap, FxHashSet};

use super::link_graph::linked_into;
use crate::finding::listed;
use crate::model::{
    Basis, BuildPlan, InputId, InputKind, LinkOrder, MappedObject, Problem, TargetId, TargetKind,
};
use crate::project::disk::stem_of;
use crate::project::error::Error;
use crate::project::formats::link_map::{self, LinkMap, library_stem};
use crate::source::{Place, Sources, caseless_hash, last_component, read_bytes};

const MAX_MAP_BYTES: u64 = 2 << 30;

pub fn apply_link_map(path: &Path, plan: &mut BuildPlan, sources: &Sources) -> Result<(), Error> {
    let name = sources.display(path);
    let bad = |cause: &str| Error::BadLinkMap { path: name.clone(), cause: cause.to_owned() };
    let bytes = read_bytes(path, MAX_MAP_BYTES).map_err(|cause| bad(&cause.to_string()))?;
    // The symbols are nearly all of a map, and may hold any bytes.
    let head = &bytes[..memchr::memmem::find(&bytes, b"# Sections:").unwrap_or(bytes.len())];
    let text = encoding_rs::UTF_8.decode(head).0;
    let map = link_map::parse(&text).ok_or_else(|| bad("has no `# Object files:` list"))?;

    if map.objects.iter().any(|object| link_map::is_from_lto(object.path)) {
        let message =
            "was made with link-time optimization, which hides the objects' order, so it is not used";
        plan.problems.push(Problem::new(Place::whole(sources.id(path)), message));
        return Ok(());
    }

    let is_image = |target: &TargetId| {
        let is_root = plan.programs.iter().any(|it| it.root == *target && it.basis != Basis::Unlinked);
        is_root || plan.targets[*target].kind == TargetKind::Dylib
    };
    let matches = plan
        .targets
        .indices()
        .filter(is_image)
        .map(|target| (target, match_objects(&map, target, plan, sources)));
    let best = matches.filter(|(_, matched)| !matched.objects.is_empty()).max_by_key(|(target, matched)| {
        let is_named = plan.targets[*target].name == library_stem(map.image);
        (is_named, matched.objects.len(), std::cmp::Reverse((matched.absent.len(), *target)))
    });
    let (target, matched) = best.ok_or_else(|| bad("lists no object of the programs that are analysed"))?;

    let target = &mut plan.targets[target];
    let mut report = |names: &[String], what: &str| {
        let problem = Problem::new(Place::whole(sources.id(path)), format!("{what}: {}", listed(names, 3)));
        plan.problems.extend((!names.is_empty()).then_some(problem));
    };
    report(&matched.ambiguous, "has objects that several sources could have made, taken in the plan's order");
    report(&matched.absent, &format!("has no object for sources of {}, which are left out", target.name));
    target.mapped_objects = Some(matched.objects);
    target.order = LinkOrder::Known(name);
    Ok(())
}

#[derive(Default)]
struct Matched {
    objects: Vec<MappedObject>,
    /// The objects that several sources could have made.
    ambiguous: Vec<String>,
    /// The image's own sources that the map lacks.
    absent: Vec<String>,
}

fn match_objects(map: &LinkMap<'_>, image: TargetId, plan: &BuildPlan, sources: &Sources) -> Matched {
    let path_of = |input: InputId| sources.path(plan.inputs[input].file);
    let targets = linked_into(image, &plan.targets);
    // An object is named as the project spells its source, which may not be as the disk does.
    let mut by_stem: FxHashMap<u64, Vec<(TargetId, InputId)>> = FxHashMap::default();
    let mut binaries: FxHashMap<String, InputId> = FxHashMap::default();
    for (target, input) in
        targets.iter().flat_map(|id| plan.targets[*id].inputs.iter().map(|input| (*id, *input)))
    {
        if plan.inputs[input].kind == InputKind::Binary {
            binaries.insert(library_stem(&path_of(input).to_string_lossy()).to_owned(), input);
        } else {
            by_stem
                .entry(caseless_hash(stem_of(path_of(input)).as_bytes()))
                .or_default()
                .push((target, input));
        }
    }

    let mut matched = Matched::default();
    let mut used = FxHashSet::default();
    for object in &map.objects {
        let library = library_stem(object.path);
        let is_object = object.member.is_some() || object.path.ends_with(".o");
        if let Some(input) = binaries.get(library).filter(|_| is_object) {
            matched.objects.push(MappedObject { input: *input, member: object.member.map(Into::into) });
            continue;
        }
        // Xcode links a package's target, or a prelinked library, as one object.
        let is_whole = |target: &&TargetId| {
            let target = &plan.targets[**target];
            is_object && target.kind == TargetKind::Objects && target.name == library
        };
        let mut inputs =
            targets.iter().find(is_whole).map(|it| plan.targets[*it].inputs.clone()).unwrap_or_default();
        let name = object.member.unwrap_or(object.path);
        let with_stem = |stem: &str| Some((stem.to_owned(), by_stem.get(&caseless_hash(stem.as_bytes()))?));
        if let Some((stem, candidates)) =
            link_map::source_stems(name).find_map(with_stem).filter(|_| inputs.is_empty())
        {
            let likeness = |(target, input): &(TargetId, InputId)| {
                let is_in_library = if object.member.is_some() {
                    plan.targets[*target].name == library
                } else {
                    *target == image
                };
                let folders = path_of(*input).iter().rev().zip(Path::new(object.path).iter().rev()).skip(1);
                let is_spelled_alike = stem_of(path_of(*input)) == stem;
                (is_spelled_alike, is_in_library, folders.take_while(|(ours, theirs)| ours == theirs).count())
            };
            let unused: Vec<_> = candidates.iter().filter(|(_, input)| !used.contains(input)).collect();
            let best = unused.iter().map(|it| likeness(it)).max();
            let mut likeliest = unused.iter().filter(|it| Some(likeness(it)) == best);
            inputs.extend(likeliest.next().map(|(_, input)| *input));
            matched.ambiguous.extend(likeliest.next().map(|_| last_component(name).to_owned()));
        }
        let fresh = inputs.into_iter().filter(|input| used.insert(*input));
        matched.objects.extend(fresh.map(|input| MappedObject { input, member: None }));
    }
    let own =
        plan.targets[image].inputs.iter().filter(|input| plan.inputs[**input].kind == InputKind::Source);
    matched.absent =
        own.filter(|input| !used.contains(input)).map(|input| sources.display(path_of(*input))).collect();
    matched
}
