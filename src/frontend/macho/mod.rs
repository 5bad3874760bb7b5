//! Facts from Mach-O files: objects, archives and linked images, alone or in their bundles.
//!
//! `bundle` and `app` find the files, `container` finds the images in a file, `image` and `pointers` make
//! an image addressable, and `objc` and `unit` read it. `code` keeps what the lifter needs to give arm64 functions their bodies.

mod app;
mod bundle;
mod code;
mod container;
mod error;
mod image;
mod objc;
mod pointers;
mod symbols;
#[cfg(test)]
mod tests;
mod unit;

use std::path::Path;

use self::error::Error;
use super::Reading;
use crate::model::{Arch, CompileSettings, Input, Problem, Unit};
use crate::source::{Place, Sources, read_bytes};

const MAX_FILE_BYTES: u64 = 2 << 30;

/// Reads a binary or a bundle. What cannot be read is a problem that names the file and the cause.
pub fn read(input: &Input, sources: &Sources) -> Reading {
    read_path(sources.path(input.file), &input.settings, sources)
}

/// The units of a Mach-O file in whichever architecture it has, and what could not be read.
pub fn read_any_slice(path: &Path, sources: &Sources) -> (Vec<Unit>, Vec<Problem>) {
    let read = |arch| read_file(path, &CompileSettings { arch, ..CompileSettings::default() }, sources);
    let reading = match read(Arch::Arm64) {
        Err(Error::NoSlice { .. }) => read(Arch::X86_64),
        first => first,
    };
    match reading {
        Ok(Reading { units, problems }) => (units.into_iter().map(|read| read.unit).collect(), problems),
        Err(error) => (Vec::new(), vec![problem(path, &error, sources)]),
    }
}

fn read_path(path: &Path, settings: &CompileSettings, sources: &Sources) -> Reading {
    let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
    let inside = |inner: std::path::PathBuf| read_path(&inner, settings, sources);
    let reading = match extension.to_str() {
        Some("xcframework") => bundle::xcframework_library(path, settings).map(inside),
        Some("framework") => {
            bundle::framework_binary(path).and_then(|binary| read_file(&binary, settings, sources))
        }
        Some("app" | "appex" | "xctest") => app::read_folder(path, settings.arch, sources),
        Some("ipa") => app::read_ipa(path, settings.arch, sources),
        _ => read_file(path, settings, sources),
    };
    reading
        .unwrap_or_else(|error| Reading { units: Vec::new(), problems: vec![problem(path, &error, sources)] })
}

fn read_file(path: &Path, settings: &CompileSettings, sources: &Sources) -> Result<Reading, Error> {
    container::read(&read_bytes(path, MAX_FILE_BYTES)?, settings.arch, path, sources)
}

fn problem(path: &Path, error: &Error, sources: &Sources) -> Problem {
    Problem::new(Place::whole(sources.id(path)), error.to_string())
}
