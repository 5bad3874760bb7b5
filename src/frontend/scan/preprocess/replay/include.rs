//! Follows one `#include` or `#import`: finds its file, and decides whether and how to enter it.

use std::cell::OnceCell;
use std::sync::Arc;

use memchr::memmem;

use super::Replay;
use crate::frontend::scan::files::OpenedFile;
use crate::frontend::scan::outline::Include;
use crate::frontend::scan::preprocess::{Preprocessor, SharedUmbrella, header_name, umbrella};
use crate::frontend::scan::search::{Importer, Nearby};
use crate::frontend::syntax::{Limit, LimitError, MAX_DIRECTIVES, MAX_INCLUDE_DEPTH};
use crate::model::Problem;
use crate::source::FileId;

impl<'s> Replay<'_, 's> {
    pub(super) fn include(
        &mut self,
        file: OpenedFile<'s>,
        is_code: bool,
        importer: &OnceCell<Importer<'s>>,
        include: &'s Include,
    ) -> Result<(), LimitError> {
        let Preprocessor { search, folders, .. } = self.preprocessor;
        let written = || include.operand.of(file.text);
        let importer = || importer.get_or_init(|| search.importer(file.id()));
        let mut expanded = None::<String>;
        let nearby = match include.nearby.get() {
            Some(known) => *known,
            None if written().starts_with(['"', '<']) => {
                *include.nearby.get_or_init(|| search.nearby(importer(), written()))
            }
            None => {
                let (tokens, lookups) = self.at(file).expand(include.operand)?;
                self.record.iter_mut().for_each(|record| record.add_lookups(file.id(), &lookups));
                search.nearby(importer(), expanded.insert(header_name(&tokens)))
            }
        };
        // Most includes are settled without a look at the text, which is seldom in the processor's cache.
        let operand = || expanded.as_deref().unwrap_or_else(written);
        let Some(id) = search.resolve(nearby, operand, folders) else {
            self.missing_headers.extend(matches!(nearby, Nearby::Missing).then(|| operand().into()));
            return Ok(());
        };
        let place = self.at(file).place(include.operand);
        match self.was_entered(id) {
            Some(true) => return Ok(()),
            Some(false) if include.is_import => {
                self.entered.insert(id, true);
                return Ok(());
            }
            Some(false) if self.stack.contains(&(id, self.macros.version())) => {
                // A match by name is a guess, so the compiler may never meet this cycle.
                if !matches!(nearby, Nearby::ByName(guess) if guess == id) {
                    let message = format!(
                        "{} includes itself without end, past the include depth limit of {MAX_INCLUDE_DEPTH}",
                        operand()
                    );
                    self.problems.push(Problem::new(place, message));
                }
                return Ok(());
            }
            _ if self.stack.len() >= MAX_INCLUDE_DEPTH => {
                return Err(LimitError { limit: Limit::IncludeDepth, place });
            }
            _ if self.parts_seen > MAX_DIRECTIVES => {
                return Err(LimitError { limit: Limit::Directives, place });
            }
            _ => {}
        }
        let is_code = is_code && self.is_in_implementation();
        if is_code || self.share_umbrella(id, include.is_import).is_none() {
            self.enter(id, include.is_import, is_code)?;
        }
        Ok(())
    }

    /// Takes over the shared replay of a header, if it is the unit's first umbrella and that replay fits.
    fn share_umbrella(&mut self, id: FileId, is_import: bool) -> Option<()> {
        let (preprocessor, prefix) = (self.preprocessor, self.prefix?);
        let umbrellas =
            self.umbrellas.filter(|_| self.umbrella.is_none() && self.was_entered(id).is_none())?;
        preprocessor.files.open(id).ok().filter(|file| umbrella::is_umbrella(file.outline(), is_import))?;
        let umbrella = umbrellas.get_or_replay(id, || preprocessor.umbrella(id, prefix))?;
        let skipped =
            Arc::new(umbrella.fit(&self.entered.iter().collect(), &self.macros, preprocessor.files)?);

        let replayed = &umbrella.layer.preprocessed;
        let version_shift = self.macros.own_changes().len() as u32;
        self.macros.insert(replayed.macros.clone(), skipped.clone());
        self.comments
            .extend(replayed.comments.iter().filter(|it| !skipped.contains(&it.place.file)).cloned());
        self.problems
            .extend(replayed.problems.iter().filter(|it| !skipped.contains(&it.place.file)).cloned());
        self.entered.insert(id, is_import || replayed.entered[&id]);
        let visits_before = self.headers.visits.len();
        self.umbrella =
            Some(SharedUmbrella { layer: umbrella.layer.clone(), skipped, visits_before, version_shift });
        Some(())
    }

    /// Whether the code so far ends inside an `@implementation`. A header included there holds methods.
    fn is_in_implementation(&mut self) -> bool {
        let (searched, mut is_inside) = self.implementation;
        for run in &self.code[searched..] {
            let last = |word: &str| memmem::rfind(run.text.as_bytes(), word.as_bytes());
            match (last("@implementation"), last("@end")) {
                (None, None) => {}
                (opening, end) => is_inside = opening > end,
            }
        }
        self.implementation = (self.code.len(), is_inside);
        is_inside
    }
}
