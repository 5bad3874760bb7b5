//! Facts from Clang's own parser, which is loaded at run time.
//!
//! The scanner runs first. Its header search tells clang where includes lead (`headers`), its limits
//! keep hostile files from clang, and its results fill what clang could not read (`gaps`).

// libclang's constants keep their C names, in patterns too.
#![allow(non_upper_case_globals)]

mod body;
mod command;
mod context;
mod gaps;
mod headers;
mod objc;
mod stand_ins;
#[cfg(test)]
mod tests;
mod unit;
mod vetting;
mod wrapper;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use indicatif::{ProgressBar, ProgressStyle};
use parking_lot::Mutex;
use rayon::iter::{IntoParallelRefIterator, ParallelIterator};
use rustc_hash::FxHashMap;

use self::command::{ClangCommand, PRELUDE};
use self::context::ParseContext;
use self::gaps::Gaps;
use self::headers::{Headers, IncludeTarget, path_of};
use self::objc::Interfaces;
use self::stand_ins::StandIns;
pub use self::unit::Bodies;
use self::wrapper::{CompileError, Library, LoadFailure, Parse};
use super::panics::catching_panics;
use super::scan::predefined::system_header;
use super::{Options, Reader};
use crate::model::{Code, Facts, Input, InputId, Name, Problem, SdkClass, Side, Unit, UnitId};
use crate::source::{Place, Sources};

/// How often one source is parsed. A stand-in can uncover the next unknown name, as in `Unknown<Protocol>`.
const MAX_PARSES: usize = 3;

const INSTALL: &str = "install libclang 17 or later (Debian: `apt install libclang-19-dev`; macOS: Xcode 16, or \
                       `xcode-select --install`), or set LIBCLANG_PATH to the folder that holds it, such as \
                       /opt/homebrew/opt/llvm/lib. The default `--frontend scan` needs none";

#[derive(Debug, thiserror::Error, miette::Diagnostic)]
pub enum Error {
    #[error("libclang cannot be loaded: {0}")]
    #[diagnostic(help("{INSTALL}"))]
    NotLoaded(String),
    #[error("{} is older than libclang 17", .0.display())]
    #[diagnostic(help("{INSTALL}"))]
    TooOld(PathBuf),
    #[error("{} is not an SDK: it has neither usr/include nor System/Library/Frameworks", .0.display())]
    #[diagnostic(help("`xcrun --sdk iphoneos --show-sdk-path` prints the path of one"))]
    NotAnSdk(PathBuf),
}

/// The superclass and methods of each SDK class. Sources only add to it, so their order does not matter.
type SdkTable = BTreeMap<Name, (Option<Name>, BTreeSet<(Side, Name)>)>;

pub struct Clang<'a> {
    library: Library,
    options: &'a Options,
    sources: &'a Sources,
    headers: Headers,
    sdk_table: Mutex<SdkTable>,
}

impl<'a> Clang<'a> {
    pub fn load(options: &'a Options, sources: &'a Sources) -> Result<Self, Error> {
        let is_sdk = |sdk: &&PathBuf| {
            ["usr/include", "System/Library/Frameworks"].iter().any(|it| sdk.join(it).is_dir())
        };
        if let Some(sdk) = options.sdk.as_ref().filter(|sdk| !is_sdk(sdk)) {
            return Err(Error::NotAnSdk(sdk.clone()));
        }
        let library = Library::load().map_err(|failure| match failure {
            LoadFailure::NotFound(cause) if cause.starts_with("couldn't find") => {
                Error::NotLoaded("it was not found".into())
            }
            LoadFailure::NotFound(cause) => Error::NotLoaded(cause),
            LoadFailure::TooOld(path) => Error::TooOld(path),
        })?;
        Ok(Self { library, options, sources, headers: Headers::default(), sdk_table: Mutex::default() })
    }

    /// Replaces the scanned units of `facts` with clang's, and returns the bodies that those refer to.
    pub fn reread(self, facts: &mut Facts, reader: &Reader<'_>) -> FxHashMap<UnitId, Bodies> {
        let scanned = reader.scanned();
        let progress = if self.options.show_progress {
            ProgressBar::new(scanned.len() as u64)
        } else {
            ProgressBar::hidden()
        };
        progress.set_style(
            ProgressStyle::with_template("libclang {bar:30} {pos}/{len} files")
                .expect("the template is valid"),
        );
        let read = |&(id, input): &(UnitId, InputId)| {
            let mut problems = Vec::new();
            let unit = &facts.units[id];
            let read = catching_panics(unit.file, || self.read(id, unit, input, reader, &mut problems));
            let read = read.map_err(|problem| problems.push(problem)).ok().flatten();
            progress.inc(1);
            (id, read, problems)
        };
        let results: Vec<_> = scanned.par_iter().map(read).collect();
        progress.finish_and_clear();

        let mut all_bodies = FxHashMap::default();
        for (id, read, problems) in results {
            facts.problems.extend(problems);
            if let Some((unit, bodies)) = read {
                facts.units[id] = unit;
                all_bodies.insert(id, bodies);
            }
        }
        let class =
            |(name, (superclass, methods))| SdkClass { name, superclass, methods: Vec::from_iter(methods) };
        facts.sdk_classes = self.sdk_table.into_inner().into_iter().map(class).collect();
        all_bodies
    }

    fn read(
        &self,
        id: UnitId,
        scanned: &Unit,
        input: InputId,
        reader: &Reader<'_>,
        problems: &mut Vec<Problem>,
    ) -> Option<(Unit, Bodies)> {
        // Clang would hang or overflow its stack on what the scanner refuses, in a body or anywhere else.
        reader.references(id)?;
        vetting::vet(&reader.scanner, input).map_err(|problem| problems.push(problem)).ok()?;
        let Some(parse) = self.parse(input, reader) else {
            problems.push(Problem::new(
                Place::whole(scanned.file),
                "made libclang fail, so the scanner read it instead",
            ));
            return None;
        };
        let errors = errors(&parse);
        let context = ParseContext::new(scanned.file, &errors, self.sources);
        let declarations = unit::file_scope(parse.root());
        let interfaces = Interfaces::new(&declarations);
        let (mut unit, mut bodies) =
            unit::read(&declarations, &interfaces, &context, self.options.sdk.as_deref());
        if let Some(sdk) = &self.options.sdk {
            self.add_sdk_classes(interfaces.sdk_classes(sdk, &context));
            // Without an SDK errors are expected, so they are reported only with one.
            problems.extend(errors.first().map(|first| {
                let message =
                    format!("does not compile ({}), so the scanner read what clang could not", first.message);
                Problem::new(context.place(first.location), message)
            }));
        }
        let is_cxx = reader.scanner.language(input).is_cxx();
        let (has_errors, has_sdk) = (!errors.is_empty(), self.options.sdk.is_some());
        Gaps { scanned, code: reader, id, bodies: &mut bodies, has_errors, has_sdk, is_cxx }.fill(&mut unit);
        Some((unit, bodies))
    }

    fn parse(&self, input: InputId, reader: &Reader<'_>) -> Option<Parse> {
        let Input { file, ref settings, .. } = *reader.scanner.input(input);
        let (sources, sdk) = (self.sources, self.options.sdk.as_deref());
        let roots: Vec<_> =
            [file].into_iter().chain(settings.prefix_headers.iter().map(|it| sources.id(it))).collect();
        let reach = self.headers.reach(&roots, sources, |importer, operand| {
            match reader.scanner.header(input, importer, operand) {
                Some(header) => IncludeTarget::File(header),
                None if sdk.is_none() && system_header(path_of(operand), settings.platform) == Some(true) => {
                    IncludeTarget::System
                }
                None => IncludeTarget::Missing,
            }
        });
        let command =
            ClangCommand { settings, language: settings.language_of(sources.path(file)), sdk, reach: &reach };
        let (arguments, fixed_prelude) = (command.arguments(), command.prelude());
        // A file that cannot be read is shown as empty, so that clang never opens it.
        let texts =
            reach.files.iter().map(|file| (sources.path(*file), sources.text(*file).unwrap_or_default()));
        let files: Vec<_> =
            texts.chain(reach.forwarders.iter().map(|(path, text)| (&**path, &**text))).collect();

        let mut stand_ins = StandIns::default();
        let parse_with = |stand_ins: &StandIns| {
            let prelude =
                fixed_prelude.clone() + &stand_ins.declarations(command.is_objc(), command.has_classes());
            self.library.parse(
                sources.path(file),
                &arguments,
                &[&files[..], &[(Path::new(PRELUDE), &prelude)]].concat(),
            )
        };
        let mut parse = parse_with(&stand_ins)?;
        for _ in 1..MAX_PARSES {
            if !stand_ins.learn(&parse.errors()) {
                break;
            }
            parse = parse_with(&stand_ins)?;
        }
        Some(parse)
    }

    fn add_sdk_classes(&self, classes: Vec<SdkClass>) {
        let mut table = self.sdk_table.lock();
        for SdkClass { name, superclass, methods } in classes {
            let known = table.entry(name).or_default();
            known.0 = known.0.take().max(superclass);
            known.1.extend(methods);
        }
    }
}

/// Clang's errors, except those about `@import`, whose headers the prelude includes instead.
fn errors(parse: &Parse) -> Vec<CompileError<'_>> {
    parse.errors().into_iter().filter(|error| !error.message.starts_with("use of '@import'")).collect()
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter: char| !letter.is_alphanumeric() && letter != '_' && letter != '$')
        .filter(|word| !word.is_empty())
}
