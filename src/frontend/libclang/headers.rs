//! The files that clang is shown for one source: its headers, found by the scanner's search.
//!
//! Clang gets loadlint's decoded text, so its offsets are places as they are. A header that the search
//! finds by name is reached through a one-line file in a folder that exists only in memory.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::{Arc, LazyLock};

use parking_lot::Mutex;
use regex::Regex;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::frontend::scan::predefined::has_stand_in;
use crate::model::Name;
use crate::source::{FileId, Sources};

pub const INCLUDE_FOLDER: &str = "/loadlint/include";

/// Where an include leads.
pub enum IncludeTarget {
    File(FileId),
    /// A header of the SDK, which is empty where there is no SDK.
    System,
    Missing,
}

struct Include {
    /// The header's name, with its quotes or angle brackets.
    operand: Name,
    is_import: bool,
}

pub fn path_of(operand: &str) -> &str {
    &operand[1..operand.len() - 1]
}

/// What one file mentions, in any arm of its conditionals.
#[derive(Default)]
struct FileMentions {
    includes: Vec<Include>,
    modules: Vec<Name>,
    /// The words that the file's `#if` conditions use.
    tested: Vec<Name>,
    /// The library macros with a stand-in that it defines.
    defined: Vec<Name>,
    declares_nsobject: bool,
}

impl FileMentions {
    fn of(text: &str) -> Self {
        static LINE: LazyLock<Regex> = LazyLock::new(|| {
            let pattern =
                r"#[ \t]*([a-z_]+)((?:.*\\\n)*.*)|@import\s+([[:word:]]+)|@interface\s+NSObject\s*[<{@+-]";
            Regex::new(pattern).expect("the pattern is valid")
        });
        static HEADER: LazyLock<Regex> = LazyLock::new(|| {
            let pattern = r#"(?:^|^\s+\w+\s|__has_include\w*\s*\()\s*(<[^>\n]+>|"[^"\n]+")"#;
            Regex::new(pattern).expect("the pattern is valid")
        });
        let mut mentions = Self::default();
        for line in LINE.captures_iter(text) {
            let (Some(directive), Some(rest)) = (line.get(1), line.get(2)) else {
                mentions.modules.extend(line.get(3).map(|module| Name::new(module.as_str())));
                mentions.declares_nsobject |= line.get(3).is_none();
                continue;
            };
            let (directive, rest) = (directive.as_str(), rest.as_str());
            let mut words = super::words(rest).map(Name::new);
            match directive {
                "if" | "elif" | "ifdef" | "ifndef" => mentions.tested.extend(words),
                "define" => mentions.defined.extend(words.next().filter(|name| has_stand_in(name))),
                "import" | "include" | "include_next" => {}
                _ => continue,
            }
            for header in HEADER.captures_iter(rest) {
                mentions
                    .includes
                    .push(Include { operand: header[1].into(), is_import: directive != "include" });
            }
        }
        mentions
    }
}

/// Reads each file's mentions once for all sources.
#[derive(Default)]
pub struct Headers(Mutex<FxHashMap<FileId, Arc<FileMentions>>>);

/// Every file that a source can reach, and what they mention.
#[derive(Default)]
pub struct ReachableFiles {
    pub files: Vec<FileId>,
    /// The files in [`INCLUDE_FOLDER`], with their text.
    pub forwarders: BTreeMap<PathBuf, String>,
    pub modules: BTreeSet<Name>,
    pub tested: BTreeSet<Name>,
    pub defined: BTreeSet<Name>,
    pub declares_nsobject: bool,
}

impl Headers {
    pub fn reach(
        &self,
        roots: &[FileId],
        sources: &Sources,
        find: impl Fn(FileId, &str) -> IncludeTarget,
    ) -> ReachableFiles {
        let mut reach = ReachableFiles { files: roots.to_vec(), ..ReachableFiles::default() };
        let mut seen: FxHashSet<FileId> = roots.iter().copied().collect();
        let mut next = 0;
        while let Some(&file) = reach.files.get(next) {
            next += 1;
            let mentions = self.mentions(file, sources);
            reach.modules.extend(mentions.modules.iter().cloned());
            reach.tested.extend(mentions.tested.iter().cloned());
            reach.defined.extend(mentions.defined.iter().cloned());
            reach.declares_nsobject |= mentions.declares_nsobject;
            for include in &mentions.includes {
                let text = match find(file, &include.operand) {
                    IncludeTarget::File(header) => {
                        reach.files.extend(seen.insert(header).then_some(header));
                        let directive = if include.is_import { "import" } else { "include" };
                        format!("#{directive} \"{}\"\n", sources.path(header).display())
                    }
                    IncludeTarget::System => String::new(),
                    IncludeTarget::Missing => continue,
                };
                reach
                    .forwarders
                    .entry(format!("{INCLUDE_FOLDER}/{}", path_of(&include.operand)).into())
                    .or_insert(text);
            }
        }
        reach
    }

    fn mentions(&self, file: FileId, sources: &Sources) -> Arc<FileMentions> {
        let known = || self.0.lock();
        if let Some(mentions) = known().get(&file) {
            return Arc::clone(mentions);
        }
        let mentions = Arc::new(FileMentions::of(sources.text(file).unwrap_or_default()));
        Arc::clone(known().entry(file).or_insert(mentions))
    }
}
