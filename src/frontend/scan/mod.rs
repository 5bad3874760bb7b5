//! The default front end: a tolerant preprocessor and scanner that need no SDK, flags or build.
//!
//! | Step | Modules |
//! |---|---|
//! | Once for each file: cut it at its directives, and note what it declares | `files`, `outline`, `summary` |
//! | For each unit: replay the directives of the source and its headers | `preprocess`, `search`, `predefined` |
//! | Parse the source's file scope, and only the declarations that it needs | `translation_unit`, `interfaces` |
//! | List what clang would emit | `unit_facts`, `objc` |
//! | Parse launch code at once, and any other body when it is asked for | `launch_code`, `bodies` |
//! | Rule out from text alone that a unit uses a name | `spelled_names` |

mod bodies;
mod files;
mod interface_cache;
mod interfaces;
mod launch_code;
mod objc;
mod outline;
mod per_file;
pub mod predefined;
mod preprocess;
mod search;
mod settings;
mod sharing;
mod spelled_names;
mod summary;
#[cfg(test)]
mod tests;
mod translation_unit;
mod unit_facts;

use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use index_vec::IndexVec;
use parking_lot::Mutex;
use rustc_hash::FxHashMap;

pub use self::bodies::ScannedCode;
use self::bodies::UnitBodies;
use self::files::Files;
pub use self::files::Store;
use self::interface_cache::InterfaceCache;
use self::launch_code::{has_launch_code, parse_ahead};
pub use self::outline::directives;
use self::preprocess::{Layer, Preprocessor, Umbrellas};
use self::search::{HeaderSearch, IncludeFolders, Nearby};
use self::settings::SettingsId;
use self::sharing::{DefineMentions, SharingKey};
use self::translation_unit::TranslationUnit;
use self::unit_facts::{UnitFacts, unit_facts};
use super::syntax::cxx::UnitIndex;
use super::syntax::file_scope::Interface;
use super::syntax::{LimitError, Token, TokenBuffer};
use crate::model::body::Body;
use crate::model::{BuildPlan, Comment, CompileSettings, Input, InputId, Language, Problem, Unit};
use crate::source::{FileId, Place, Sources};

pub struct Scanner<'s> {
    plan: &'s BuildPlan,
    files: Files<'s>,
    search: HeaderSearch<'s>,
    settings_of_input: IndexVec<InputId, SettingsId>,
    shared: IndexVec<SettingsId, SharedBySettings<'s>>,
    mentions: OnceLock<DefineMentions<'s>>,
    interface_cache: InterfaceCache,
    /// The overloads of each inline function that has been parsed on demand, for any unit.
    inline_functions: boxcar::Vec<Vec<Body>>,
}

/// What the units with equal settings have in common.
struct SharedBySettings<'s> {
    settings: &'s CompileSettings,
    folders: Arc<IncludeFolders<'s>>,
    /// The prefix of each [`Language`].
    prefixes: [Prefix<'s>; 4],
}

/// What precedes a source: predefined macros, `-D` and the prefix headers. It is replayed on first use.
#[derive(Default)]
struct Prefix<'s> {
    layer: OnceLock<Result<Arc<Layer<'s>>, LimitError>>,
    umbrellas: Umbrellas<'s>,
}

/// A unit, and the inputs that compile to it.
pub struct ScannedUnit<'s> {
    pub inputs: Vec<InputId>,
    pub unit: Unit,
    pub code: ScannedCode<'s>,
    pub comments: Vec<Comment>,
    pub problems: Vec<Problem>,
}

impl<'s> Scanner<'s> {
    pub fn new(plan: &'s BuildPlan, sources: &'s Sources, store: &'s Store) -> Self {
        let (distinct, settings_of_input) = settings::distinct(plan);
        let mut folders: FxHashMap<&[PathBuf], Arc<IncludeFolders<'s>>> = FxHashMap::default();
        let share = |settings: &'s CompileSettings| {
            let list = settings.include_folders.as_slice();
            let folders = folders.entry(list).or_insert_with(|| Arc::new(IncludeFolders::new(list))).clone();
            SharedBySettings { settings, folders, prefixes: Default::default() }
        };
        Self {
            plan,
            files: Files { sources, store },
            search: HeaderSearch::new(sources, plan),
            settings_of_input,
            shared: distinct.into_iter().map(share).collect(),
            mentions: OnceLock::new(),
            interface_cache: InterfaceCache::default(),
            inline_functions: boxcar::Vec::new(),
        }
    }

    /// Scans inputs that all name one file. Those whose settings make no difference to it share a unit.
    pub fn scan(&self, inputs: &[InputId]) -> Vec<ScannedUnit<'s>> {
        let mut units: Vec<ScannedUnit<'s>> = Vec::with_capacity(1);
        let mut positions = FxHashMap::default();
        for &input in inputs {
            let translation = self.preprocess_input(input);
            let comparable = translation.as_ref().ok().filter(|_| inputs.len() > 1);
            let key = comparable.and_then(|translation| self.sharing_key(input, translation));
            let position = key.map_or(units.len(), |key| *positions.entry(key).or_insert(units.len()));
            if let Some(same) = units.get_mut(position) {
                same.inputs.push(input);
                continue;
            }
            let scanned = translation.and_then(|translation| self.scan_unit(input, translation));
            units.push(scanned.unwrap_or_else(|error| self.refused_unit(input, error)));
        }
        units
    }

    pub fn input(&self, id: InputId) -> &'s Input {
        &self.plan.inputs[id]
    }

    /// The file that an include means. `operand` has its quotes or angle brackets.
    pub fn header(&self, input: InputId, importer: FileId, operand: &str) -> Option<FileId> {
        let nearby = self.search.nearby(&self.search.importer(importer), operand);
        self.search.resolve(nearby, || operand, &self.shared_by(input).folders)
    }

    /// Shows `inspect` all the tokens of a source and its headers, fully expanded, one file at a time.
    pub fn expand_all(
        &self,
        input: InputId,
        inspect: impl Fn(&[Token<'s>]) -> Result<(), LimitError>,
    ) -> Result<(), LimitError> {
        self.preprocess_input(input)?.expand_all(inspect)
    }

    /// The problems of the bodies that have been asked for, in no fixed order.
    pub fn problems(&self) -> impl Iterator<Item = &Problem> {
        self.files.store.problems.iter().map(|(_, problem)| problem)
    }

    fn shared_by(&self, input: InputId) -> &SharedBySettings<'s> {
        &self.shared[self.settings_of_input[input]]
    }

    pub fn language(&self, input: InputId) -> Language {
        let Input { file, settings, .. } = self.input(input);
        settings.language_of(self.files.sources.path(*file))
    }

    fn prefix(&self, input: InputId) -> &Prefix<'s> {
        &self.shared_by(input).prefixes[self.language(input) as usize]
    }

    fn preprocess_input(&self, input: InputId) -> Result<TranslationUnit<'s>, LimitError> {
        self.preprocess(input, self.input(input).file)
    }

    /// Preprocesses `file` with the settings and the language of `input`.
    fn preprocess(&self, input: InputId, file: FileId) -> Result<TranslationUnit<'s>, LimitError> {
        let SharedBySettings { folders, settings, .. } = self.shared_by(input);
        let (files, language, settings_id) =
            (self.files, self.language(input), self.settings_of_input[input]);
        let preprocessor = Preprocessor {
            files,
            search: &self.search,
            folders,
            settings,
            settings_id,
            is_cxx: language.is_cxx(),
        };
        let replay_prefix = || Ok(Arc::new(Layer::new(preprocessor.prefix(language)?)));
        let prefix = self.prefix(input).layer.get_or_init(replay_prefix).clone()?;
        Ok(TranslationUnit {
            files,
            file,
            is_cxx: language.is_cxx(),
            own: Layer::new(preprocessor.source(
                file,
                &prefix.preprocessed,
                &self.prefix(input).umbrellas,
            )?),
            prefix,
            tokens: TokenBuffer::default(),
            index: UnitIndex::default(),
            read_headers: Mutex::default(),
            aliases: FxHashMap::default(),
        })
    }

    fn sharing_key(&self, input: InputId, translation: &TranslationUnit<'s>) -> Option<SharingKey<'s>> {
        let all_settings = self.shared.iter().map(|shared| shared.settings);
        let mentions = self.mentions.get_or_init(|| DefineMentions::new(self.files.sources, all_settings));
        mentions.sharing_key(translation, self.shared_by(input).settings)
    }

    fn scan_unit(
        &self,
        input: InputId,
        mut translation: TranslationUnit<'s>,
    ) -> Result<ScannedUnit<'s>, LimitError> {
        let unimported = |class: &str| self.unimported_interfaces(input, class).unwrap_or_default();
        let UnitFacts { unit, bodies, comments, problems } =
            unit_facts(&mut translation, &self.input(input).settings, &self.interface_cache, &unimported)?;
        let code_headers = translation.code_headers();
        let kept = has_launch_code(&unit).then(|| UnitBodies::new(translation, bodies));
        kept.iter().for_each(|bodies| parse_ahead(&unit, |id| bodies.parse_quietly(id)));
        let code = ScannedCode::new(input, code_headers, kept);
        Ok(ScannedUnit { inputs: vec![input], unit, code, comments, problems })
    }

    /// What `Class.h` declares. Without a project, the prefix header that imports it is not known.
    fn unimported_interfaces(&self, input: InputId, class: &str) -> Option<Vec<Interface>> {
        let importer = self.search.importer(self.input(input).file);
        let (Nearby::Beside(file) | Nearby::ByName(file)) =
            self.search.nearby(&importer, &format!("\"{class}.h\""))
        else {
            return None;
        };
        let header = self.preprocess(input, file).ok()?;
        let fragment = header.parse(&header.own.preprocessed.code, header.options()).ok()?;
        Some(fragment.scope.interfaces)
    }

    /// An empty unit for a source that is past a limit, with the problem that says so.
    fn refused_unit(&self, input: InputId, LimitError { limit, place }: LimitError) -> ScannedUnit<'s> {
        let file = self.input(input).file;
        let message = format!("the file was not analysed: {limit}");
        let problem = if place.file == file {
            Problem::new(place, message)
        } else {
            let location = self.files.sources.locate(place);
            let line = location.line.unwrap_or(1);
            Problem::new(Place::whole(file), format!("{message}, at {}:{line}", location.file))
        };
        ScannedUnit {
            inputs: vec![input],
            unit: Unit::new(file),
            code: ScannedCode::refused(input),
            comments: Vec::new(),
            problems: vec![problem],
        }
    }
}
