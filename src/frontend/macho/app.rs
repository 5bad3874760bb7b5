//! Reads an `.app` folder or an `.ipa`: the executable, then the embedded libraries that it loads.
//!
//! An `.ipa` is read in memory. Nothing is unpacked to disk, and only the files that are needed are inflated.

use std::collections::VecDeque;
use std::io::{Cursor, Read};
use std::path::{Path, PathBuf};

use rustc_hash::{FxHashMap, FxHashSet};
use walkdir::WalkDir;
use zip::ZipArchive;

use super::bundle::{MAX_PLIST_BYTES, info_plist};
use super::image::Image;
use super::{Error, MAX_FILE_BYTES, container, problem, unit};
use crate::frontend::{ReadUnit, Reading};
use crate::model::{Arch, Linkage};
use crate::source::{ReadError, Sources, last_component, normalize, read_bytes};

/// Padding lets a small binary compress very well, so the ratio is limited only above this size.
const SMALL_ENTRY_BYTES: u64 = 16 << 20;
const MAX_COMPRESSION_RATIO: u64 = 100;

pub fn read_folder(folder: &Path, arch: Arch, sources: &Sources) -> Result<Reading, Error> {
    let mut files = Vec::new();
    for entry in WalkDir::new(folder).sort_by_file_name() {
        let entry = entry.map_err(|error| ReadError::Io(error.into()))?;
        if let (false, Ok(file)) = (entry.file_type().is_dir(), entry.path().strip_prefix(folder)) {
            files.push(file.to_string_lossy().into_owned());
        }
    }
    let read = &mut |file: &str, limit| Ok(read_bytes(&folder.join(file), limit)?);
    App { root: folder.to_owned(), files: &files, read, sources }.launch(arch)
}

pub fn read_ipa(path: &Path, arch: Arch, sources: &Sources) -> Result<Reading, Error> {
    let mut archive = ZipArchive::new(Cursor::new(read_bytes(path, MAX_FILE_BYTES)?))?;
    let names: Vec<String> = archive.file_names().flatten().map(String::from).collect();
    let app = names.iter().find_map(|name| {
        let (folder, _) = name.strip_prefix("Payload/")?.split_once('/')?;
        folder.ends_with(".app").then(|| format!("Payload/{folder}/"))
    });
    let app = app.ok_or(Error::NoPayload)?;
    let inside = names.iter().filter_map(|name| name.strip_prefix(&app));
    let files: Vec<String> = inside.filter(|file| stays_inside(file)).map(String::from).collect();

    let mut allowance = MAX_FILE_BYTES;
    let read = &mut |file: &str, limit| {
        let entry = archive.by_name(&format!("{app}{file}"))?;
        let size = entry.size();
        if size > SMALL_ENTRY_BYTES && size / MAX_COMPRESSION_RATIO > entry.compressed_size() {
            return Err(Error::UnpacksTooLarge(format!("{MAX_COMPRESSION_RATIO} times its packed size")));
        }
        if size > limit {
            return Err(ReadError::TooLarge(limit).into());
        }
        allowance = allowance
            .checked_sub(size)
            .ok_or_else(|| Error::UnpacksTooLarge(format!("{} GiB for one app", MAX_FILE_BYTES >> 30)))?;
        let mut bytes = Vec::new();
        // Asking for one byte more than the stated size makes the reader reach the end and verify the checksum.
        entry.take(size + 1).read_to_end(&mut bytes).map_err(|error| Error::corrupt(error.to_string()))?;
        Ok(bytes)
    };
    App { root: path.join(&app), files: &files, read, sources }.launch(arch)
}

fn stays_inside(file: &str) -> bool {
    file.split('/').all(|part| !matches!(part, "" | "." | ".."))
}

/// Reads one of an app's files, up to a limit in bytes.
type ReadFile<'a> = &'a mut dyn FnMut(&str, u64) -> Result<Vec<u8>, Error>;

struct App<'a> {
    root: PathBuf,
    /// The paths of the app's files, relative to `root`.
    files: &'a [String],
    read: ReadFile<'a>,
    sources: &'a Sources,
}

/// A linked image of the app.
struct LoadedImage {
    unit: ReadUnit,
    arch: Arch,
    install_names: Vec<String>,
}

impl<'a> App<'a> {
    fn launch(mut self, arch: Arch) -> Result<Reading, Error> {
        let executable = self.executable()?;
        let LoadedImage { unit, arch, install_names } = self.load(executable, arch)?;
        let mut reading = Reading { units: vec![unit], problems: Vec::new() };

        let mut by_name: FxHashMap<&str, Vec<&str>> = FxHashMap::default();
        for file in self.files {
            by_name.entry(last_component(file)).or_default().push(file);
        }
        let mut seen = FxHashSet::default();
        let mut wanted: VecDeque<_> = install_names.into_iter().map(|name| (executable, name)).collect();
        while let Some((loader, install_name)) = wanted.pop_front() {
            let name = last_component(&install_name);
            if !is_embedded(&install_name) || !seen.insert(name.to_owned()) {
                continue;
            }
            let Some(file) = by_name.get(name).and_then(|files| best_match(files, &install_name)) else {
                reading.problems.push(problem(
                    &self.path(loader),
                    &Error::NotEmbedded(install_name),
                    self.sources,
                ));
                continue;
            };
            match self.load(file, arch) {
                Ok(LoadedImage { mut unit, install_names, .. }) => {
                    if let Linkage::Linked(image) = &mut unit.unit.linkage {
                        image.name = name.into();
                    }
                    reading.units.push(unit);
                    wanted.extend(install_names.into_iter().map(|name| (file, name)));
                }
                Err(error) => reading.problems.push(problem(&self.path(file), &error, self.sources)),
            }
        }
        Ok(reading)
    }

    /// The file that `CFBundleExecutable` names, in the flat layout of iOS or the `Contents` layout of macOS.
    fn executable(&mut self) -> Result<&'a str, Error> {
        let files = self.files;
        let find = |wanted: &str| files.iter().map(String::as_str).find(|file| *file == wanted);
        let mut name = self.root.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        if let Some(plist) = find("Contents/Info.plist").or_else(|| find("Info.plist")) {
            let bytes =
                (self.read)(plist, MAX_PLIST_BYTES).map_err(|error| Error::InfoPlist(error.to_string()))?;
            if let Some(stated) =
                info_plist(&bytes)?.get("CFBundleExecutable").and_then(plist::Value::as_string)
            {
                name = stated.to_owned();
            }
        }
        find(&format!("Contents/MacOS/{name}")).or_else(|| find(&name)).ok_or(Error::NoBinary)
    }

    fn load(&mut self, file: &str, arch: Arch) -> Result<LoadedImage, Error> {
        let bytes = (self.read)(file, MAX_FILE_BYTES)?;
        let image = Image::parse(container::slice(&bytes, arch)?)?;
        let unit = unit::read(&image, self.sources.id(&self.path(file)), last_component(file))?;
        Ok(LoadedImage { unit, arch: image.arch, install_names: image.dependencies })
    }

    fn path(&self, file: &str) -> PathBuf {
        normalize(&self.root.join(file))
    }
}

/// Whether a library is loaded from inside the app.
/// An app may carry the Swift runtime for old systems, but the system's own copy is found first.
fn is_embedded(install_name: &str) -> bool {
    !install_name.starts_with('/') && !last_component(install_name).starts_with("libswift")
}

/// The file that shares the longest tail with an install name. Extensions and helper apps carry copies
/// of their own, which lie deeper.
fn best_match<'f>(files: &[&'f str], install_name: &str) -> Option<&'f str> {
    files.iter().copied().min_by_key(|file| {
        let shared =
            file.rsplit('/').zip(install_name.rsplit('/')).take_while(|(ours, theirs)| ours == theirs);
        (std::cmp::Reverse(shared.count()), file.split('/').count())
    })
}
