//! A linker's map, which gives the true objects of one image and their order.

use crate::source::last_component;

#[derive(Debug, Default, PartialEq, Eq)]
pub struct LinkMap<'t> {
    pub image: &'t str,
    pub objects: Vec<ListedObject<'t>>,
}

/// An object file, or an archive and one of its members.
#[derive(Debug, PartialEq, Eq)]
pub struct ListedObject<'t> {
    pub path: &'t str,
    pub member: Option<&'t str>,
}

/// Whether link-time optimization made an object: `/tmp/lto.o`, `App_lto.o/0.arm64.thinlto.o`,
/// or lld's `/tmp/lto.tmp` and `0.arm64.lto.o`.
pub fn is_from_lto(path: &str) -> bool {
    let name = last_component(path);
    matches!(name, "lto.o" | "lto.tmp")
        || ["_lto.o", ".lto.o", ".thinlto.o"].iter().any(|end| name.ends_with(end))
}

pub fn parse(text: &str) -> Option<LinkMap<'_>> {
    let (head, list) = text.split_once("# Object files:")?;
    let image = head.split(['\n', '\r']).find_map(|line| line.strip_prefix("# Path:")).unwrap_or_default();
    let lines = list.split(['\n', '\r']).take_while(|line| !line.starts_with('#'));
    let objects = lines.filter_map(|line| {
        let entry = line.trim_start().strip_prefix('[')?.split_once(']')?.1.trim();
        let name_start = entry.rfind('/').map_or(0, |slash| slash + 1);
        let Some(open) = entry[name_start..].find('(').filter(|_| entry.ends_with(')')) else {
            return Some(ListedObject { path: entry, member: None });
        };
        // The linker of Xcode 15 puts the member's index after the archive: `libKit.a[3](Tax.o)`.
        let (archive, member) = (&entry[..name_start + open], &entry[name_start + open + 1..entry.len() - 1]);
        let path =
            archive.strip_suffix(']').and_then(|it| it.rsplit_once('[')).map_or(archive, |(path, _)| path);
        Some(ListedObject { path, member: Some(member) })
    });
    Some(LinkMap { image: image.trim(), objects: objects.collect() })
}

/// The stems that the source of an object may have: `Tax.o`, CMake's `Tax.m.o`, Xcode's `Tax-1f2e….o`.
pub fn source_stems(object: &str) -> impl Iterator<Item = &str> {
    let stem = last_component(object).strip_suffix(".o");
    let without = move |separator| stem?.rsplit_once(separator);
    let is_hash =
        |(_, end): &(&str, &str)| end.len() >= 6 && end.bytes().all(|byte| byte.is_ascii_hexdigit());
    let shorter = [without('.'), without('-').filter(is_hash)].into_iter().flatten().map(|(stem, _)| stem);
    stem.into_iter().chain(shorter)
}

/// A library's bare name: `Kit` for `libKit.a`, `Kit.framework/Kit` and `Kit.xcframework`.
pub fn library_stem(path: &str) -> &str {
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
        let objects = objects.map(|(path, member)| ListedObject { path, member }).into();
        assert_eq!(parse(SAMPLE), Some(LinkMap { image: "/b/My App.app/My App", objects }));
    }
}
