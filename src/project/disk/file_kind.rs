//! What a file or folder is to loadlint, judged by its name.

use std::path::Path;

use super::paths::{is_finder_data, name_of};
use crate::model::InputKind;
use crate::source::read_start;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileKind {
    Input(InputKind),
    Header,
    Manifest(ManifestKind),
}

/// The formats that describe a build, from the most exact to the least.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum ManifestKind {
    Workspace,
    XcodeProject,
    CompileCommands,
    CordovaPlugin,
    Podspec,
    SwiftPackage,
}

pub const SOURCE: FileKind = FileKind::Input(InputKind::Source);
pub const BINARY: FileKind = FileKind::Input(InputKind::Binary);

pub fn of_file(name: &[u8]) -> Option<FileKind> {
    if is_finder_data(name) {
        return None;
    }
    Some(match extension(name) {
        b"m" | b"mm" | b"M" | b"MM" | b"c" | b"C" | b"cc" | b"cpp" | b"cxx" | b"c++" => SOURCE,
        b"h" | b"H" | b"hh" | b"hpp" | b"hxx" | b"pch" | b"inc" | b"inl" | b"ipp" | b"def" => {
            FileKind::Header
        }
        b"swift" if name == b"Package.swift" => FileKind::Manifest(ManifestKind::SwiftPackage),
        b"swift" if !name.starts_with(b"Package@swift") => FileKind::Input(InputKind::Swift),
        b"a" | b"o" | b"dylib" | b"so" | b"ipa" => BINARY,
        b"podspec" => FileKind::Manifest(ManifestKind::Podspec),
        b"json" if name.ends_with(b".podspec.json") => FileKind::Manifest(ManifestKind::Podspec),
        b"json" if name == b"compile_commands.json" => FileKind::Manifest(ManifestKind::CompileCommands),
        b"xml" if name == b"plugin.xml" => FileKind::Manifest(ManifestKind::CordovaPlugin),
        _ => return None,
    })
}

/// The kind of a folder that acts as one file.
pub fn of_bundle(name: &[u8]) -> Option<FileKind> {
    match extension(name) {
        _ if is_finder_data(name) => None,
        b"xcodeproj" => Some(FileKind::Manifest(ManifestKind::XcodeProject)),
        b"xcworkspace" => Some(FileKind::Manifest(ManifestKind::Workspace)),
        b"framework" | b"xcframework" | b"app" | b"appex" | b"xctest" => Some(BINARY),
        _ => None,
    }
}

/// The kind of a path that a project or `loadlint.toml` lists, which may be a file or a bundle.
pub fn of_path(path: &Path) -> Option<FileKind> {
    of_file(name_of(path)).or_else(|| of_bundle(name_of(path)))
}

/// The kind of a file whose name says nothing, if it can be read.
pub fn of_content(path: &Path) -> Option<FileKind> {
    of_start(&read_start(path).ok()?)
}

/// The kind of a file, judged by its first bytes.
pub fn of_start(start: &[u8]) -> Option<FileKind> {
    const BINARY_MAGIC: [&[u8]; 9] = [
        b"\xcf\xfa\xed\xfe",
        b"\xce\xfa\xed\xfe",
        b"\xfe\xed\xfa",
        b"\xca\xfe\xba\xbe",
        b"\xca\xfe\xba\xbf",
        b"!<arch>",
        b"!<thin>",
        b"BC\xc0\xde",
        b"\xde\xc0\x17\x0b",
    ];

    if BINARY_MAGIC.iter().any(|magic| start.starts_with(magic)) {
        return Some(BINARY);
    }
    // Every output of `clang -rewrite-objc` defines this first.
    memchr::memmem::find(start, b"#define __OBJC2__").map(|_| SOURCE)
}

/// Whether a folder holds version control data, build output, templates or resources.
pub fn is_skipped_folder(name: &[u8]) -> bool {
    let is_output = matches!(
        name,
        b"DerivedData" | b".build" | b".swiftpm" | b".gradle" | b".cxx" | b"CMakeFiles" | b"__MACOSX"
    );
    let is_bundle = matches!(
        extension(name),
        b"xctemplate"
            | b"xcassets"
            | b"xcarchive"
            | b"xcresult"
            | b"dSYM"
            | b"noindex"
            | b"build"
            | b"docset"
    );
    is_output || is_bundle || matches!(name, b".git" | b".hg" | b".svn" | b".jj") || is_finder_data(name)
}

/// Whether a file that is named like a binary is one for another system, as most `.so` files are.
pub fn is_foreign_binary(path: &Path) -> bool {
    extension(name_of(path)) == b"so" && of_content(path) != Some(BINARY)
}

/// Whether a binary is a whole app rather than a part of one.
pub fn is_app(path: &Path) -> bool {
    matches!(extension(name_of(path)), b"app" | b"appex" | b"ipa")
}

pub fn is_source(path: &Path) -> bool {
    matches!(of_file(name_of(path)), Some(SOURCE | FileKind::Input(InputKind::Swift)))
}

pub fn is_swift(path: &Path) -> bool {
    extension(name_of(path)) == b"swift"
}

/// Whether a build turns a file that loadlint does not read into code that may refer to classes.
pub fn becomes_code(path: &Path) -> bool {
    matches!(extension(name_of(path)), b"s" | b"S" | b"l" | b"lm" | b"y" | b"ym" | b"proto")
}

pub fn is_objective_c(path: &Path) -> bool {
    matches!(extension(name_of(path)), b"m" | b"mm" | b"M" | b"MM")
}

fn extension(name: &[u8]) -> &[u8] {
    name.iter().rposition(|byte| *byte == b'.').map_or(&[], |dot| &name[dot + 1..])
}
