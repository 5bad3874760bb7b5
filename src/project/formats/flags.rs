//! What the flags of clang and of the linker mean for a plan.

use std::path::{Path, PathBuf};

use super::description::version;
use crate::model::{Arch, CompileSettings, Define, Language, Platform};
use crate::source::normalize;

/// Stands for the folders that exist only while Xcode builds.
pub const BUILD_FOLDER: &str = "/<build>";
/// Stands for the SDK and the rest of Xcode.
pub const SDK_FOLDER: &str = "/<sdk>";

/// Splits as a shell does, except that `#` starts no comment.
pub fn words(text: &str) -> Vec<String> {
    const HASH: &str = "\u{e000}";
    match shlex::split(&text.replace('#', HASH)) {
        Some(words) => words.iter().map(|word| word.replace(HASH, "#")).collect(),
        None => text.split_whitespace().map(|word| word.trim_matches(['"', '\'']).to_owned()).collect(),
    }
}

/// A path that a flag or setting gives, unless it lies in the SDK or in build output.
pub fn path_in(folder: &Path, path: &str) -> Option<PathBuf> {
    let is_elsewhere = path.is_empty() || path.contains(BUILD_FOLDER) || path.contains(SDK_FOLDER);
    (!is_elsewhere).then(|| normalize(&folder.join(path)))
}

pub fn add_include_folder(settings: &mut CompileSettings, folder: &Path, path: &str) {
    // Imports are also matched by name, which covers the folders below a recursive path.
    let path = path_in(folder, path.strip_suffix("/**").unwrap_or(path));
    settings.include_folders.extend(path.filter(|path| !settings.include_folders.contains(path)));
}

/// Applies clang's flags, whose paths are relative to `folder`.
pub fn apply_compiler_flags(settings: &mut CompileSettings, folder: &Path, flags: &[String]) {
    const WITH_VALUE: [&str; 13] = [
        "-D",
        "-U",
        "-I",
        "-iquote",
        "-isystem",
        "-idirafter",
        "-include-pch",
        "-include",
        "-imacros",
        "-x",
        "-arch",
        "-target",
        "--target=",
    ];
    let mut flags =
        flags.iter().map(String::as_str).filter(|flag| !matches!(*flag, "-Xclang" | "-Xpreprocessor"));
    while let Some(flag) = flags.next() {
        let Some((name, joined)) = WITH_VALUE.iter().find_map(|name| Some((*name, flag.strip_prefix(name)?)))
        else {
            apply_switch(settings, flag);
            continue;
        };
        let value = if joined.is_empty() { flags.next().unwrap_or_default() } else { joined };
        match name {
            _ if value.is_empty() => {}
            "-D" => settings.defines.push(Define::Set(value.to_owned())),
            "-U" => settings.defines.push(Define::Unset(value.to_owned())),
            "-x" => settings.language = language_named(value),
            "-include-pch" => {}
            "-include" | "-imacros" => settings.prefix_headers.extend(path_in(folder, value)),
            "-arch" | "-target" | "--target=" => apply_triple(settings, value),
            _ => add_include_folder(settings, folder, value),
        }
    }
}

/// The language for a value of `-x`, or for one of Xcode's file types.
pub fn language_named(name: &str) -> Option<Language> {
    Some(match name {
        "c" | "sourcecode.c.c" => Language::C,
        "c++" | "sourcecode.cpp.cpp" => Language::Cxx,
        "objective-c" | "sourcecode.c.objc" => Language::ObjC,
        "objective-c++" | "sourcecode.cpp.objcpp" => Language::ObjCxx,
        _ => return None,
    })
}

fn apply_switch(settings: &mut CompileSettings, flag: &str) {
    match flag {
        "-O0" => settings.defines.push(Define::Unset("__OPTIMIZE__".to_owned())),
        "-fno-objc-arc" => settings.without_arc = true,
        "-fobjc-arc" => settings.without_arc = false,
        _ => {
            if let Some((system, minimum)) = flag.split_once("-version-min=") {
                settings.platform =
                    system.strip_prefix("-m").and_then(platform_named).unwrap_or(settings.platform);
                settings.deployment_target = version(minimum);
            }
        }
    }
}

fn apply_triple(settings: &mut CompileSettings, triple: &str) {
    settings.arch = if triple.starts_with("x86_64") { Arch::X86_64 } else { Arch::Arm64 };
    let system = triple.split('-').nth(2).unwrap_or_default();
    if let Some(platform) = platform_named(system) {
        settings.platform = if triple.ends_with("-macabi") { Platform::Maccatalyst } else { platform };
        settings.deployment_target = version(system.trim_start_matches(char::is_alphabetic));
    }
}

/// The platform for the name of a system or SDK, which may end in a version.
pub fn platform_named(name: &str) -> Option<Platform> {
    const NAMES: [(&str, Platform); 12] = [
        ("ios", Platform::Ios),
        ("iphone", Platform::Ios),
        ("maccatalyst", Platform::Maccatalyst),
        ("macos", Platform::Macos),
        ("osx", Platform::Macos),
        ("darwin", Platform::Macos),
        ("tvos", Platform::Tvos),
        ("appletv", Platform::Tvos),
        ("watch", Platform::Watchos),
        ("visionos", Platform::Visionos),
        ("xros", Platform::Visionos),
        ("xrsimulator", Platform::Visionos),
    ];
    let name = name.to_ascii_lowercase();
    NAMES.iter().find(|(start, _)| name.starts_with(start)).map(|(_, platform)| *platform)
}

/// Whether a file with these platform filters is built for a platform. No filter means every platform.
pub fn is_for<'f>(platform: Platform, filters: impl Iterator<Item = &'f str>) -> bool {
    let mut filters = filters.peekable();
    filters.peek().is_none() || filters.any(|filter| platform_named(filter) == Some(platform))
}

#[derive(Debug, PartialEq, Eq)]
pub enum LinkerFlag {
    ObjC,
    AllLoad,
    /// A library by its product name: `-lKit` is `libKit`, and `-framework Kit` is `Kit.framework`.
    Named(String),
    File {
        path: String,
        force_load: bool,
    },
    SearchPath(String),
    /// `-filelist` and `@file` bring in what cannot be seen here.
    Indirect(String),
    /// `-u` may pull any member out of an archive.
    RequiredSymbol,
}

pub fn linker_flags(flags: &[String]) -> Vec<LinkerFlag> {
    let mut flags = flags.iter().filter(|flag| *flag != "-Xlinker").flat_map(|flag| {
        flag.strip_prefix("-Wl,").map_or_else(|| vec![flag.as_str()], |list| list.split(',').collect())
    });
    let mut parsed = Vec::new();
    while let Some(flag) = flags.next() {
        let mut value = |joined: &str| {
            if joined.is_empty() { flags.next().unwrap_or_default() } else { joined }.to_owned()
        };
        let library =
            ["-weak-l", "-reexport-l", "-needed-l", "-hidden-l", "-upward-l", "-lazy-l", "-merge-l", "-l"];
        parsed.push(match flag {
            "-ObjC" => LinkerFlag::ObjC,
            "-all_load" => LinkerFlag::AllLoad,
            "-force_load" => LinkerFlag::File { path: value(""), force_load: true },
            "-filelist" => LinkerFlag::Indirect(value("")),
            "-u" => {
                value("");
                LinkerFlag::RequiredSymbol
            }
            "-ld_classic" | "-ld_new" | "-ld64" | "-ld_prime" | "-load_hidden" | "-lazy_library" => continue,
            "-install_name" | "-rpath" | "-bundle_loader" | "-dylib_file" | "-lto_library"
            | "-object_path_lto" => {
                value("");
                continue;
            }
            _ if flag.starts_with('-') && flag.ends_with("framework") => {
                LinkerFlag::Named(format!("{}.framework", value("")))
            }
            _ if flag.starts_with("-L") || flag.starts_with("-F") => {
                LinkerFlag::SearchPath(value(&flag[2..]))
            }
            _ if flag.starts_with('@') => LinkerFlag::Indirect(flag.to_owned()),
            _ => match library.iter().find_map(|start| flag.strip_prefix(start)) {
                Some(name) => LinkerFlag::Named(format!("lib{}", value(name))),
                None if is_library_path(flag) => {
                    LinkerFlag::File { path: flag.to_owned(), force_load: false }
                }
                None => continue,
            },
        });
    }
    parsed
}

fn is_library_path(word: &str) -> bool {
    !word.starts_with('-')
        && ([".a", ".o", ".dylib"].iter().any(|end| word.ends_with(end)) || word.contains(".framework/"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn linker_flags_are_read_behind_every_wrapper() {
        let line = r#"-Wl,-force_load,a/libA.a -Xlinker -ObjC -l"B C" -weak_framework D -ld_classic -Xlinker -rpath -Xlinker @loader_path"#;
        assert_eq!(
            linker_flags(&words(line)),
            [
                LinkerFlag::File { path: "a/libA.a".into(), force_load: true },
                LinkerFlag::ObjC,
                LinkerFlag::Named("libB C".into()),
                LinkerFlag::Named("D.framework".into()),
            ]
        );
    }

    #[test]
    fn compiler_flags_give_defines_paths_and_the_platform() {
        let mut settings = CompileSettings::default();
        let line = "-D A=1 #x -UB -I../inc -I/<build>/x -include p.h -target x86_64-apple-macos11.2";
        apply_compiler_flags(&mut settings, Path::new("/r/app"), &words(line));
        assert_eq!(settings.defines, [Define::Set("A=1".into()), Define::Unset("B".into())]);
        assert_eq!(settings.include_folders, [Path::new("/r/inc")]);
        assert_eq!(settings.prefix_headers, [Path::new("/r/app/p.h")]);
        assert_eq!((settings.platform, settings.deployment_target), (Platform::Macos, Some((11, 2))));
    }
}
