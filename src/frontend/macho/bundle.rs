//! Finds the binary of a `.framework`, and the right library of an `.xcframework`.

use std::io::Cursor;
use std::path::{Component, Path, PathBuf};

use plist::{Dictionary, Value};

use super::Error;
use crate::model::{CompileSettings, Platform, flag_name};
use crate::source::read_bytes;

pub const MAX_PLIST_BYTES: u64 = 4 << 20;

/// The file that `-framework` links. Package archives often drop the symlinks of a versioned framework.
pub fn framework_binary(folder: &Path) -> Result<PathBuf, Error> {
    let name = folder.file_stem().unwrap_or_default();
    let candidates = ["", "Versions/Current", "Versions/A"].map(|version| folder.join(version).join(name));
    let linked = candidates.into_iter().find(|path| path.exists());
    linked.or_else(|| only_library(&folder.join("Versions/A"))).ok_or(Error::NoBinary)
}

/// The one file of a version's folder. Only the lost link said that the library has another name than its framework.
fn only_library(version: &Path) -> Option<PathBuf> {
    let paths = std::fs::read_dir(version).ok()?.filter_map(|entry| Some(entry.ok()?.path()));
    let is_hidden =
        |path: &PathBuf| path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
    let is_library =
        |path: &PathBuf| path.extension().is_none_or(|extension| extension == "a" || extension == "dylib");
    let mut libraries = paths.filter(|path| path.is_file() && !is_hidden(path) && is_library(path));
    libraries.next().filter(|_| libraries.next().is_none())
}

/// The library for the platform and architecture: the device's where both it and a simulator's fit.
pub fn xcframework_library(folder: &Path, settings: &CompileSettings) -> Result<PathBuf, Error> {
    let bytes = read_bytes(&folder.join("Info.plist"), MAX_PLIST_BYTES)
        .map_err(|error| Error::InfoPlist(error.to_string()))?;
    let info = info_plist(&bytes)?;
    let listed = info.get("AvailableLibraries").and_then(Value::as_array).into_iter().flatten();
    let libraries: Vec<Library<'_>> = listed.filter_map(Library::new).collect();
    if libraries.is_empty() {
        return Err(Error::InfoPlist("lists no library".into()));
    }

    let arch = flag_name(&settings.arch);
    let fitting = libraries.iter().filter(|library| library.supports(settings.platform, &arch));
    let Some(library) = fitting.min_by_key(|library| library.variant == Some("simulator")) else {
        let found: Vec<&str> = libraries.iter().map(|library| library.identifier).collect();
        let wanted = format!("{} on {arch}", flag_name(&settings.platform));
        return Err(Error::NoLibrary { wanted, found: found.join(", ") });
    };
    let relative = Path::new(library.identifier).join(library.path);
    let is_inside = relative.components().all(|part| matches!(part, Component::Normal(_)));
    if !is_inside || library.identifier.is_empty() {
        return Err(Error::InfoPlist("names a library outside the xcframework".into()));
    }
    Ok(folder.join(relative))
}

pub fn info_plist(bytes: &[u8]) -> Result<Dictionary, Error> {
    let value = Value::from_reader(Cursor::new(bytes))
        .map_err(|error| Error::InfoPlist(format!("cannot be parsed: {error}")))?;
    value.into_dictionary().ok_or_else(|| Error::InfoPlist("is not a dictionary".into()))
}

/// An entry of `AvailableLibraries`.
struct Library<'a> {
    identifier: &'a str,
    path: &'a str,
    platform: &'a str,
    variant: Option<&'a str>,
    architectures: &'a [Value],
}

impl<'a> Library<'a> {
    fn new(entry: &'a Value) -> Option<Self> {
        let entry = entry.as_dictionary()?;
        let text = |key| entry.get(key)?.as_string();
        Some(Self {
            identifier: text("LibraryIdentifier")?,
            path: text("LibraryPath")?,
            platform: text("SupportedPlatform")?,
            variant: text("SupportedPlatformVariant"),
            architectures: entry.get("SupportedArchitectures")?.as_array()?,
        })
    }

    fn supports(&self, platform: Platform, arch: &str) -> bool {
        let name = match platform {
            Platform::Ios | Platform::Maccatalyst => "ios",
            Platform::Macos => "macos",
            Platform::Tvos => "tvos",
            Platform::Watchos => "watchos",
            Platform::Visionos => "xros",
        };
        let mut architectures = self.architectures.iter().filter_map(Value::as_string);
        self.platform == name
            && (self.variant == Some("maccatalyst")) == (platform == Platform::Maccatalyst)
            && architectures.any(|found| found == arch || (found, arch) == ("arm64e", "arm64"))
    }
}
