//! A linker's map, which gives the true objects of one image and their order.

use std::path::Path;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Error, kind};
use crate::finding::listed;
use crate::model::{
    Basis, BuildPlan, InputId, InputKind, LinkOrder, MappedObject, Problem, TargetId, TargetKind,
};
use crate::source::{Place, Sources, last_component, read_bytes};

const MAX_MAP_BYTES: u64 = 2 << 30;

#[derive(Debug, Default, PartialEq, Eq)]
struct LinkMap<'t> {
    image: &'t str,
    objects: Vec<Object<'t>>,
}

/// An object file, or an archive and one of its members.
#[derive(Debug, PartialEq, Eq)]
struct Object<'t> {
    path: &'t str,
    member: Option<&'t str>,
}

pub fn apply(path: &Path, plan: &mut BuildPlan, sources: &Sources) -> Result<(), Error> {
    let name = sources.display(path);
    let bad = |cause: &str| Error::BadLinkMap { path: name.clone(), cause: cause.to_owned() };
    let bytes = read_bytes(path, MAX_MAP_BYTES).map_err(|cause| bad(&cause.to_string()))?;
    // The symbols are nearly all of a map, and may hold any bytes.
    let head = &bytes[..memchr::memmem::find(&bytes, b"# Sections:").unwrap_or(bytes.len())];
    let text = encoding_rs::UTF_8.decode(head).0;
    let map = parse(&text).ok_or_else(|| bad("has no `# Object files:` list"))?;

    if map.objects.iter().any(|object| is_from_lto(object.path)) {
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

/// `/tmp/lto.o`, `App_lto.o/0.arm64.thinlto.o`, or lld's `/tmp/lto.tmp` and `0.arm64.lto.o`.
fn is_from_lto(path: &str) -> bool {
    let name = last_component(path);
    matches!(name, "lto.o" | "lto.tmp")
        || ["_lto.o", ".lto.o", ".thinlto.o"].iter().any(|end| name.ends_with(end))
}

fn parse(text: &str) -> Option<LinkMap<'_>> {
    let (head, list) = text.split_once("# Object files:")?;
    let image = head.split(['\n', '\r']).find_map(|line| line.strip_prefix("# Path:")).unwrap_or_default();
    let lines = list.split(['\n', '\r']).take_while(|line| !line.starts_with('#'));
    let objects = lines.filter_map(|line| {
        let entry = line.trim_start().strip_prefix('[')?.split_once(']')?.1.trim();
        let name_start = entry.rfind('/').map_or(0, |slash| slash + 1);
        let Some(open) = entry[name_start..].find('(').filter(|_| entry.ends_with(')')) else {
            return Some(Object { path: entry, member: None });
        };
        // The linker of Xcode 15 puts the member's index after the archive: `libKit.a[3](Tax.o)`.
        let (archive, member) = (&entry[..name_start + open], &entry[name_start + open + 1..entry.len() - 1]);
        let path =
            archive.strip_suffix(']').and_then(|it| it.rsplit_once('[')).map_or(archive, |(path, _)| path);
        Some(Object { path, member: Some(member) })
    });
    Some(LinkMap { image: image.trim(), objects: objects.collect() })
}

#[derive(Default)]
struct Matched {
    objects: Vec<MappedObject>,
    ambiguous: Vec<String>,
    /// The image's own sources that the map lacks.
    absent: Vec<String>,
}

fn match_objects(map: &LinkMap<'_>, image: TargetId, plan: &BuildPlan, sources: &Sources) -> Matched {
    let path_of = |input: InputId| sources.path(plan.inputs[input].file);
    let targets = super::reach::linked_into(image, &plan.targets);
    let mut by_stem: FxHashMap<String, Vec<(TargetId, InputId)>> = FxHashMap::default();
    let mut binaries: FxHashMap<String, InputId> = FxHashMap::default();
    for (target, input) in
        targets.iter().flat_map(|id| plan.targets[*id].inputs.iter().map(|input| (*id, *input)))
    {
        if plan.inputs[input].kind == InputKind::Binary {
            binaries.insert(library_stem(&path_of(input).to_string_lossy()).to_owned(), input);
        } else {
            by_stem.entry(kind::stem_of(path_of(input))).or_default().push((target, input));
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
        if let Some(candidates) =
            source_stems(name).find_map(|stem| by_stem.get(stem)).filter(|_| inputs.is_empty())
        {
            let likeness = |(target, input): &(TargetId, InputId)| {
                let is_in_library = if object.member.is_some() {
                    plan.targets[*target].name == library
                } else {
                    *target == image
                };
                let folders = path_of(*input).iter().rev().zip(Path::new(object.path).iter().rev()).skip(1);
                (is_in_library, folders.take_while(|(ours, theirs)| ours == theirs).count())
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

/// The stems that the source of an object may have: `Tax.o`, CMake's `Tax.m.o`, Xcode's `Tax-1f2e….o`.
fn source_stems(object: &str) -> impl Iterator<Item = &str> {
    let stem = last_component(object).strip_suffix(".o");
    let without = move |separator| stem?.rsplit_once(separator);
    let is_hash =
        |(_, end): &(&str, &str)| end.len() >= 6 && end.bytes().all(|byte| byte.is_ascii_hexdigit());
    let shorter = [without('.'), without('-').filter(is_hash)].into_iter().flatten().map(|(stem, _)| stem);
    stem.into_iter().chain(shorter)
}

/// `Kit` for `libKit.a`, `Kit.framework/Kit` and `Kit.xcframework`.
fn library_stem(path: &str) -> &str {
    let name = last_component(path);
    match name.rsplit_once('.') {
        Some((stem, "a" | "dylib")) => stem.strip_prefix("lib").unwrap_or(stem).trim_end_matches(".debug"),
        Some((stem, "o" | "framework" | "xcframework")) => stem,
        _ => name,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SAMPLE: &str = "# Path: /b/My App.app/My App\r\n# Arch: arm64\n# Object files:\n[  0] linker synthesized\n\
        [  1] /b/a (2)/Store.o\nodd\n[  2] /b/libKit.a[3](Tax(old).o)\n# Symbols:\n[  3] no.o\n";

    #[test]
    fn objects_and_members_are_listed() {
        let objects =
            [("linker synthesized", None), ("/b/a (2)/Store.o", None), ("/b/libKit.a", Some("Tax(old).o"))];
        let objects = objects.map(|(path, member)| Object { path, member }).into();
        assert_eq!(parse(SAMPLE), Some(LinkMap { image: "/b/My App.app/My App", objects }));
    }

    #[test]
    fn fuzz_link_maps() {
        crate::project::fuzz::run(SAMPLE, |text| {
            for object in parse(text).unwrap_or_default().objects {
                let name = object.member.unwrap_or(object.path);
                assert!(object.path.contains(library_stem(object.path)));
                assert!(source_stems(name).all(|stem| name.contains(stem)));
            }
        });
    }
}
