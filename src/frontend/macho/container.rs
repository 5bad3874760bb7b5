//! Finds the images in a file: the slice of a fat file, and the members of an archive.

use std::path::Path;

use object::macho::{self, CpuType};
use object::read::archive::ArchiveFile;
use object::read::macho::{FatArch, MachOFatFile};
use rayon::iter::{IntoParallelRefIterator, ParallelIterator};

use super::image::{Image, arch_of};
use super::{Error, unit};
use crate::frontend::{ReadUnit, Reading};
use crate::model::{Arch, Linkage, Name, Problem, flag_name};
use crate::source::{FileId, Place, Sources};

const MAX_MEMBERS: usize = 100_000;
/// A Java class file starts like a fat file, with its version (45 or more) in place of the slice count.
const MAX_SLICES: u8 = 44;

/// Reads an object or a linked image as one unit, and an archive as one unit for each member.
pub fn read(bytes: &[u8], arch: Arch, path: &Path, sources: &Sources) -> Result<Reading, Error> {
    let (bytes, file) = (slice(bytes, arch)?, sources.id(path));
    if bytes.starts_with(&object::archive::THIN_MAGIC) {
        return Err(Error::ThinArchive);
    }
    if bytes.starts_with(&object::archive::MAGIC) {
        return read_archive(bytes, arch, file);
    }
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    Ok(Reading { units: vec![unit::read(&Image::parse(bytes)?, file, &name)?], problems: Vec::new() })
}

/// The slice of a fat file for `arch`. Any other file is its own slice, whatever it is built for.
pub fn slice(bytes: &[u8], arch: Arch) -> Result<&[u8], Error> {
    match bytes {
        [0xca, 0xfe, 0xba, 0xbe, 0, 0, 0, ..=MAX_SLICES, ..] => fat_slice::<macho::FatArch32>(bytes, arch),
        [0xca, 0xfe, 0xba, 0xbf, 0, 0, 0, ..=MAX_SLICES, ..] => fat_slice::<macho::FatArch64>(bytes, arch),
        _ => Ok(bytes),
    }
}

fn fat_slice<Fat: FatArch>(bytes: &[u8], arch: Arch) -> Result<&[u8], Error> {
    let fat = MachOFatFile::<Fat>::parse(bytes).map_err(|_| Error::Truncated("the list of slices"))?;
    let slices = fat.arches();
    if slices.iter().any(|slice| slice.data(bytes).is_err()) {
        return Err(Error::Truncated("a slice"));
    }
    // The lowest subtype is the general one: arm64 before arm64e, x86_64 before x86_64h.
    let fitting = slices.iter().filter(|slice| arch_of(slice.cputype()) == Some(arch));
    if let Some(slice) = fitting.min_by_key(|slice| slice.cpusubtype().id().0) {
        return Ok(slice.data(bytes)?);
    }
    let is_32_bit = |cpu: CpuType| cpu.0 & macho::CPU_ARCH_ABI64 == 0;
    Err(match slices.iter().find_map(|slice| arch_of(slice.cputype())) {
        Some(other) => Error::NoSlice { wanted: flag_name(&arch), other: flag_name(&other) },
        None if slices.is_empty() => Error::corrupt("it has no slices"),
        None if slices.iter().any(|slice| is_32_bit(slice.cputype())) => Error::ThirtyTwoBit,
        None => Error::OtherProcessor,
    })
}

fn read_archive(bytes: &[u8], arch: Arch, file: FileId) -> Result<Reading, Error> {
    let cut_short = |_| Error::Truncated("an archive member, or the member's header is corrupt");
    let mut members = Vec::new();
    for member in ArchiveFile::parse(bytes).map_err(cut_short)?.members() {
        let member = member.map_err(cut_short)?;
        if members.len() == MAX_MEMBERS {
            return Err(Error::TooManyMembers(MAX_MEMBERS));
        }
        // Members can share one long name, so it is cut to the longest that a file can have.
        let name = member.name().get(..255).unwrap_or(member.name());
        members.push((Name::from(String::from_utf8_lossy(name)), member.data(bytes).map_err(cut_short)?));
    }

    let results: Vec<_> =
        members.par_iter().map(|(name, bytes)| read_member(name, bytes, arch, file)).collect();
    let mut reading = Reading::default();
    let mut failures: Vec<(&Name, Error, usize)> = Vec::new();
    for ((name, _), result) in members.iter().zip(results) {
        match result {
            Ok(unit) => reading.units.push(unit),
            Err(error) => {
                let kind = std::mem::discriminant(&error);
                match failures.iter_mut().find(|(_, first, _)| std::mem::discriminant(first) == kind) {
                    Some((_, _, others)) => *others += 1,
                    None => failures.push((name, error, 0)),
                }
            }
        }
    }
    for (name, error, others) in failures {
        let others = if others == 0 { String::new() } else { format!(" (and {others} more like it)") };
        reading
            .problems
            .push(Problem::new(Place::whole(file), format!("has a member {name}{others} that {error}")));
    }
    Ok(reading)
}

fn read_member(name: &Name, bytes: &[u8], arch: Arch, file: FileId) -> Result<ReadUnit, Error> {
    let mut member = unit::read(&Image::parse(slice(bytes, arch)?)?, file, name)?;
    member.unit.linkage = Linkage::Member(name.clone());
    Ok(member)
}
