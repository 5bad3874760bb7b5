//! Reads what `--system` names: class-dump headers, Mach-O frameworks, or a table made from either.

mod headers;

use std::path::{Path, PathBuf};

use rayon::prelude::*;
use walkdir::WalkDir;

use super::macho;
use super::panics::catching_panics;
use crate::catalog::{Detail, DumpedClass, check_table, write_table};
use crate::model::{Members, Name, Problem, Unit};
use crate::source::{Place, Sources, read_start, read_text};

#[derive(Debug, thiserror::Error, miette::Diagnostic)]
#[error("{path} {cause}")]
#[diagnostic(help(
    "the system is given as a folder of class-dump headers or of frameworks, or as a table from `loadlint distil`"
))]
pub struct SystemError {
    path: String,
    cause: String,
}

/// The classes of some dumps, and the files in them that could not be read.
#[derive(Default)]
pub struct Dump {
    pub classes: Vec<DumpedClass>,
    pub problems: Vec<Problem>,
}

/// The text of a table for each path. A dump is distilled in memory, with nothing left out.
pub fn read_tables(paths: &[PathBuf], sources: &Sources) -> Result<(Vec<String>, Vec<Problem>), SystemError> {
    let (mut tables, mut problems) = (Vec::new(), Vec::new());
    for path in paths {
        if path.is_dir() || is_header(path) || is_binary(path) {
            let mut dump = read_dump(path, sources)?;
            tables.push(write_table(&dump.classes, Detail::Full));
            problems.append(&mut dump.problems);
        } else {
            let text = read_text(path).map_err(|cause| error(path, cause, sources))?;
            check_table(&text).map_err(|cause| error(path, cause, sources))?;
            tables.push(text);
        }
    }
    Ok((tables, problems))
}

/// Reads every header and binary at or below a path. One that holds no class at all is refused, since a
/// check with it would look clean.
pub fn read_dump(root: &Path, sources: &Sources) -> Result<Dump, SystemError> {
    let mut dump = Dump::default();
    let mut files = Vec::new();
    for entry in WalkDir::new(root).into_iter().filter_entry(|entry| entry.file_name() != ".git") {
        match entry {
            Ok(entry) if entry.file_type().is_dir() => {}
            // A framework's links lead to files that are listed anyway.
            Ok(entry) if entry.file_type().is_symlink() && entry.depth() > 0 && !is_header(entry.path()) => {}
            Ok(entry) => files.push(entry.into_path()),
            Err(cause) => {
                let path = cause.path().unwrap_or(root).to_owned();
                let cause = cause.io_error().map_or_else(|| cause.to_string(), ToString::to_string);
                if path == root {
                    return Err(error(root, format!("cannot be read: {cause}"), sources));
                }
                dump.problems
                    .push(Problem::new(Place::whole(sources.id(&path)), format!("cannot be read: {cause}")));
            }
        }
    }
    let read = |path: &PathBuf| {
        let result = catching_panics(sources.id(path), || read_file(path, sources));
        result.unwrap_or_else(|problem| Dump { classes: Vec::new(), problems: vec![problem] })
    };
    for mut part in files.par_iter().map(read).collect::<Vec<_>>() {
        dump.classes.append(&mut part.classes);
        dump.problems.append(&mut part.problems);
    }
    if dump.classes.is_empty() {
        let first =
            dump.problems.iter().map(|it| format!(": {} {}", sources.name(it.place.file), it.message)).min();
        return Err(error(root, format!("holds no Objective-C class{}", first.unwrap_or_default()), sources));
    }
    Ok(dump)
}

fn read_file(path: &Path, sources: &Sources) -> Dump {
    let (file, framework) = (sources.id(path), framework_of(&path.to_string_lossy()));
    if is_header(path) {
        match read_text(path) {
            Ok(text) => Dump { classes: headers::classes(&text, file, framework), problems: Vec::new() },
            Err(cause) => Dump {
                classes: Vec::new(),
                problems: vec![Problem::new(Place::whole(file), cause.to_string())],
            },
        }
    } else if is_binary(path) {
        let framework = framework.or_else(|| path.file_stem().map(|stem| stem.to_string_lossy().into()));
        let (units, problems) = macho::read_any_slice(path, sources);
        Dump { classes: units.iter().flat_map(|unit| classes_of(unit, &framework)).collect(), problems }
    } else {
        Dump::default()
    }
}

fn classes_of<'u>(unit: &'u Unit, framework: &'u Option<Name>) -> impl Iterator<Item = DumpedClass> {
    let dumped = |name: &Name, members: &Members| DumpedClass {
        name: name.clone(),
        framework: framework.clone(),
        methods: members.methods.iter().map(|method| (method.side, method.selector.clone())).collect(),
        ..DumpedClass::default()
    };
    let classes = unit.classes.iter().map(move |class| DumpedClass {
        is_definition: true,
        superclass: class.superclass.clone(),
        ..dumped(&class.name, &class.members)
    });
    classes.chain(unit.categories.iter().map(move |category| dumped(&category.class, &category.members)))
}

/// The innermost framework or library that a path names: `UIKitCore`, or `libobjc` for `libobjc.A.dylib`.
fn framework_of(path: &str) -> Option<Name> {
    const BUNDLES: [&str; 4] = [".framework", ".dylib", ".axbundle", ".bundle"];
    let parts: Vec<&str> = path.split(['/', '\\']).collect();
    let is_bundle = |part: &&&str| BUNDLES.iter().any(|suffix| part.to_ascii_lowercase().ends_with(suffix));
    let bundle = parts.iter().rfind(is_bundle).and_then(|part| part.split('.').next());
    // Some dumps leave `.framework` off the names of their folders.
    let bare =
        || parts.windows(3).rfind(|it| matches!(it[0], "Frameworks" | "PrivateFrameworks")).map(|it| it[1]);
    bundle.or_else(bare).filter(|name| !name.is_empty()).map(Name::new)
}

fn is_header(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("h"))
}

/// Whether a file is a 64-bit or fat Mach-O image. Other extensions are not opened, since a system has many files.
fn is_binary(path: &Path) -> bool {
    path.extension().is_none_or(|extension| extension == "dylib")
        && read_start(path).is_ok_and(|start| {
            matches!(start[..], [0xcf, 0xfa, 0xed, 0xfe, ..] | [0xca, 0xfe, 0xba, 0xbe | 0xbf, ..])
        })
}

fn error(path: &Path, cause: impl ToString, sources: &Sources) -> SystemError {
    SystemError { path: sources.display(path), cause: cause.to_string() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_names_its_innermost_framework() {
        for (path, expected) in [
            ("/d/Frameworks/Outer.framework/Frameworks/Inner.framework/Headers/A.h", Some("Inner")),
            ("/usr/lib/libobjc.A.dylib", Some("libobjc")),
            ("/d/PrivateFrameworks/Chat/A.h", Some("Chat")),
            ("/d/Frameworks/A.h", None),
            ("/d/Headers/A.h", None),
        ] {
            assert_eq!(framework_of(path).as_deref(), expected, "{path}");
        }
    }
}
