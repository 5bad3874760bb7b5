//! The default front end: a tolerant preprocessor and scanner that need no SDK, flags or build.
//!
//! Each file is read and cut at its directives once (`files`, `preprocess`). A unit lexes only its own
//! file scope (`parse`), and of its headers only the declarations that it needs (`headers`,
//! `interfaces`). Bodies are passed over by matching braces. Those of launch code are parsed at once
//! (`early`), and the others when they are asked for (`code`).

mod code;
mod compile;
mod early;
mod files;
mod headers;
pub(super) mod initializers;
mod interfaces;
mod objc;
pub(super) mod parse;
mod parsed;
mod preprocess;
mod sharing;
mod summary;
#[cfg(test)]
mod tests;
mod translation;
mod vetting;

use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use rustc_hash::{FxHashMap, FxHashSet};

use self::code::State;
pub use self::code::UnitCode;
use self::compile::{Compiled, compile, locate_bodies};
use self::files::Files;
pub use self::files::Store;
use self::headers::Indexed;
use self::parse::Interface;
pub use self::preprocess::predefined;
use self::preprocess::{Buffer, HeaderSearch, IncludeFolders, Nearby, Preprocessor};
use self::sharing::Mentions;
use self::translation::Translation;
use super::syntax::Limit;
use crate::model::body::Body;
use crate::model::{BuildPlan, CompileSettings, Function, Input, Language, Problem, Unit};
use crate::source::{FileId, Place, Sources};

pub struct Scanner<'s> {
    files: Files<'s>,
    search: HeaderSearch<'s>,
    /// By the address of the settings. Equal settings share one.
    profiles: FxHashMap<usize, Arc<Profile<'s>>>,
    mentions: OnceLock<Mentions<'s>>,
    inline_functions: boxcar::Vec<(Function, Body)>,
}

/// What the units with the same settings share.
struct Profile<'s> {
    settings: &'s CompileSettings,
    folders: Arc<IncludeFolders<'s>>,
    /// By [`Language`].
    prefixes: [Prefix<'s>; 4],
}

#[derive(Default)]
struct Prefix<'s> {
    indexed: OnceLock<Result<Arc<Indexed<'s>>, Refusal>>,
    mentions: OnceLock<FxHashSet<&'s str>>,
}

/// A limit, and where it was passed.
#[derive(Clone, Copy, Debug)]
struct Refusal {
    limit: Limit,
    place: Place,
}

/// Lets a unit keep its tokens and macros, which it cannot where they borrow a lent text.
type Keep<'t, 's> = fn(Box<State<'t>>) -> Option<Box<State<'s>>>;

pub struct Scanned<'s> {
    pub unit: Unit,
    pub code: UnitCode<'s>,
    pub problems: Vec<Problem>,
}

impl<'s> Scanner<'s> {
    pub fn new(plan: &'s BuildPlan, sources: &'s Sources, store: &'s Store) -> Self {
        let files = Files { sources, store, lent: None };
        let mut folders: FxHashMap<&[PathBuf], Arc<IncludeFolders<'s>>> = FxHashMap::default();
        let mut by_value: FxHashMap<&CompileSettings, Arc<Profile<'s>>> = FxHashMap::default();
        let mut profiles = FxHashMap::default();
        for input in &plan.inputs {
            let settings: &CompileSettings = &input.settings;
            let profile = || {
                let list = settings.include_folders.as_slice();
                let folders =
                    folders.entry(list).or_insert_with(|| Arc::new(IncludeFolders::new(list))).clone();
                Arc::new(Profile { settings, folders, prefixes: Default::default() })
            };
            profiles
                .entry(address(input))
                .or_insert_with(|| by_value.entry(settings).or_insert_with(profile).clone());
        }
        Self {
            files,
            search: HeaderSearch::new(sources, &plan.headers),
            profiles,
            mentions: OnceLock::new(),
            inline_functions: boxcar::Vec::new(),
        }
    }

    /// Scans inputs of the plan that name one file. Gives their distinct units, and which is each input's.
    /// `lent` is the file's text, of which nothing is kept.
    pub fn scan(&self, inputs: &[&'s Input], lent: Option<&str>) -> (Vec<Scanned<'s>>, Vec<usize>) {
        match &inputs.first().map(|input| input.file).zip(lent) {
            Some(lent) => self.scan_among(Files { lent: Some(lent), ..self.files }, inputs, |_| None),
            None => self.scan_among(self.files, inputs, Some),
        }
    }

    fn scan_among<'t>(
        &self,
        files: Files<'t>,
        inputs: &[&'s Input],
        keep: Keep<'t, 's>,
    ) -> (Vec<Scanned<'s>>, Vec<usize>)
    where
        's: 't,
    {
        let mut scanned = Vec::with_capacity(1);
        let mut by_signature = FxHashMap::default();
        let position = |input: &&'s Input| {
            let translation = self.translate_among(files, input, input.file);
            let comparable = translation.as_ref().ok().filter(|_| inputs.len() > 1);
            let signature = comparable.and_then(|translation| self.signature(input, translation));
            let position = signature
                .map_or(scanned.len(), |signature| *by_signature.entry(signature).or_insert(scanned.len()));
            if position == scanned.len() {
                scanned.push(self.finish(input, translation, keep));
            }
            position
        };
        let positions = inputs.iter().map(position).collect();
        (scanned, positions)
    }

    /// The file that an include means. `operand` has its quotes or angle brackets.
    pub fn header(&self, input: &Input, importer: FileId, operand: &str) -> Option<FileId> {
        let folders = &self.profiles[&address(input)].folders;
        self.search.resolve(self.search.nearby(&self.search.importer(importer), operand), || operand, folders)
    }

    /// The sources and headers that have been read and may speak to loadlint, in no fixed order.
    pub fn commented_files(&self) -> impl Iterator<Item = FileId> {
        self.files.commented()
    }

    /// The problems of the bodies that have been asked for, in no fixed order.
    pub fn problems(&self) -> Vec<Problem> {
        self.files.store.problems.iter().map(|(_, problem)| problem.clone()).collect()
    }

    fn prefix(&self, input: &Input) -> (&Profile<'s>, Language, &Prefix<'s>) {
        let (profile, language) = (
            &self.profiles[&address(input)],
            input.settings.language_of(self.files.sources.path(input.file)),
        );
        (profile, language, &profile.prefixes[language as usize])
    }

    /// Preprocesses `file` as `input` is compiled.
    fn translate(&self, input: &Input, file: FileId) -> Result<Translation<'s>, Refusal> {
        self.translate_among(self.files, input, file)
    }

    fn translate_among<'t>(
        &self,
        files: Files<'t>,
        input: &Input,
        file: FileId,
    ) -> Result<Translation<'t>, Refusal>
    where
        's: 't,
    {
        let (profile, language, prefix) = self.prefix(input);
        let Profile { folders, settings, .. } = profile;
        let preprocessor = Preprocessor { files: self.files, search: &self.search, folders, settings };
        let prefix = prefix
            .indexed
            .get_or_init(|| Ok(Arc::new(Indexed::new(preprocessor.prefix(language)?))))
            .clone()?;
        Ok(Translation {
            files,
            file,
            is_cxx: language.is_cxx(),
            own: Indexed::new(Preprocessor { files, ..preprocessor }.source(file, &prefix.preprocessed)?),
            prefix,
            tokens: Buffer::default(),
            records: Vec::new(),
            aliases: FxHashMap::default(),
        })
    }

    fn signature(&self, input: &Input, translation: &Translation<'_>) -> Option<sharing::Signature<'s>> {
        let all_settings = self.profiles.values().map(|profile| profile.settings);
        let mentions = self.mentions.get_or_init(|| Mentions::new(self.files.sources, all_settings));
        let (profile, _, prefix) = self.prefix(input);
        let layers = translation.layers().map(|layer| &layer.preprocessed);
        mentions.signature(
            input.file,
            profile.settings,
            layers,
            prefix.mentions.get_or_init(|| mentions.in_files(&layers[0].includes)),
        )
    }

    fn finish<'t>(
        &self,
        input: &'s Input,
        translation: Result<Translation<'t>, Refusal>,
        keep: Keep<'t, 's>,
    ) -> Scanned<'s> {
        match translation.and_then(|translation| self.compile(translation, input)) {
            Ok(Compiled { unit, early, state, problems }) => {
                Scanned { unit, code: UnitCode::new(input, early, state.and_then(keep)), problems }
            }
            Err(refusal) => Scanned {
                unit: Unit::new(input.file),
                code: UnitCode::new(input, None, None),
                problems: vec![self.refused(input.file, refusal)],
            },
        }
    }

    fn rescan(&self, input: &Input) -> Option<Box<State<'s>>> {
        self.translate(input, input.file).and_then(locate_bodies).ok()
    }

    fn compile<'t>(&self, translation: Translation<'t>, input: &Input) -> Result<Compiled<'t>, Refusal> {
        compile(translation, &input.settings, &|class| {
            self.unimported_interfaces(input, class).unwrap_or_default()
        })
    }

    /// What `Class.h` declares. Without a project, the prefix header that imports it is not known.
    fn unimported_interfaces(&self, input: &Input, class: &str) -> Option<Vec<Interface>> {
        let (Nearby::Beside(file) | Nearby::ByName(file)) =
            self.search.nearby(&self.search.importer(input.file), &format!("\"{class}.h\""))
        else {
            return None;
        };
        let header = self.translate(input, file).ok()?;
        let fragment = header.parse(&header.own.preprocessed.code, header.options()).ok()?;
        Some(fragment.scope.interfaces)
    }

    fn refused(&self, file: FileId, Refusal { limit, place }: Refusal) -> Problem {
        if place.file == file {
            return Problem::new(place, format!("the file was not analysed: {limit}"));
        }
        let location = self.files.sources.locate(place);
        let line = location.line.unwrap_or(1);
        Problem::new(
            Place::whole(file),
            format!("the file was not analysed: {limit}, at {}:{line}", location.file),
        )
    }
}

fn address(input: &Input) -> usize {
    Arc::as_ptr(&input.settings).addr()
}
