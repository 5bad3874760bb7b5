//! The answer of `why` for every class at once, for a page that cannot ask later.

use std::collections::BTreeMap;

use rayon::prelude::*;

use super::realization::Triggers;
use super::subject::Subject;
use crate::catalog;
use crate::model::RuntimeEra;
use crate::query::program::Program;
use crate::runtime::ClassRef;
use crate::view::WhyView;

impl<'a> Program<'_, 'a> {
    /// The answers for each name of a class that `why` accepts, sorted by name.
    pub fn every_class(self, era: RuntimeEra) -> Vec<WhyView> {
        let (triggers, unread) = (Triggers::new(self), self.unread_doubt());
        let answer = |class| self.class_answer(&triggers.realization(class), unread.as_deref(), era);
        let views = self.classes_by_name().into_par_iter().map(|(name, classes)| {
            let subject = Subject { class: name, category: None, method: None };
            let answers = self.with_dropped(classes.into_iter().map(answer).collect(), &subject);
            WhyView { subject: subject.class, answers }
        });
        views.collect()
    }

    /// What `classes_named` gives for each name. A class that was left out of the link has an empty entry.
    fn classes_by_name(self) -> BTreeMap<String, Vec<ClassRef<'a>>> {
        let link = &self.process.link;
        let mut classes: BTreeMap<String, Vec<_>> = BTreeMap::new();
        for class in self.process.classes() {
            for name in self.names_of(class) {
                let named = classes.entry(name.into_owned()).or_default();
                if !named.contains(&class) {
                    named.push(class);
                }
            }
        }
        for name in catalog::system(link.program.platform).class_names() {
            classes.entry(name.to_owned()).or_insert_with(|| vec![ClassRef::External(name)]);
        }
        for class in link.dropped.iter().flat_map(|object| &object.unit.classes) {
            classes.entry(class.name.to_string()).or_default();
        }
        classes
    }
}
