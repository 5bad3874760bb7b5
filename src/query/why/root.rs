//! What a `+load`, a constructor or a C++ initializer does.

use super::subject::Subject;
use crate::analysis::CallTrees;
use crate::model::Side;
use crate::query::cost::counts;
use crate::query::program::Program;
use crate::runtime::{ClassRef, Definition};
use crate::view::{AnswerView, EventKind, EventView, RootAnswerView};

impl<'a> Program<'_, 'a> {
    /// An answer for each constructor and C++ initializer of this name.
    pub(super) fn initializer_answers(self, name: &str) -> Vec<AnswerView> {
        let roots = &self.process.roots;
        let is_named =
            |root: &usize| roots[*root].load().is_none() && self.labels().root(&roots[*root]) == name;
        let positions: Vec<_> = (0..roots.len()).filter(is_named).collect();
        let answers = positions.iter().zip(self.root_answers(&positions)).map(|(position, root)| {
            let kind = if root.kind == EventKind::Constructor { "constructor" } else { "C++ initializer" };
            let (number, all) = (position + 1, roots.len());
            let summary =
                format!("{name} is a {kind}, and number {number} of the {all} in `loadlint order`.");
            AnswerView { roots: vec![root], ..self.answer(summary) }
        });
        answers.collect()
    }

    /// The `+load` methods of a class that a subject asks about: all of them, unless it names a category.
    pub(super) fn loads_asked(
        self,
        class: ClassRef<'a>,
        side: Side,
        subject: &Subject,
    ) -> Vec<RootAnswerView> {
        if side != Side::Class || subject.method.as_ref().is_none_or(|method| method.selector != "load") {
            return Vec::new();
        }
        let category = subject.category.as_ref().map(|name| format!("({name})")).unwrap_or_default();
        let is_asked = |load: Definition<'a>| {
            self.process.class_holding(load.holder) == class
                && self.labels().origin(load).ends_with(&category)
        };
        let roots = &self.process.roots;
        let positions: Vec<_> =
            (0..roots.len()).filter(|root| roots[*root].load().is_some_and(is_asked)).collect();
        self.root_answers(&positions)
    }

    fn root_answers(self, positions: &[usize]) -> Vec<RootAnswerView> {
        if positions.is_empty() {
            return Vec::new();
        }
        let (trees, costs) = (CallTrees::new(self.launch), self.launch.root_costs());
        let answers = positions.iter().map(|&position| {
            let EventView { label, kind, owner, body_read, location, .. } =
                self.root_event(&self.process.roots[position]);
            RootAnswerView {
                label,
                kind,
                owner,
                body_read,
                location,
                counts: counts(costs[position].needs),
                saved: counts(costs[position].saves),
                tree: self.call_tree(&trees.of(position), usize::MAX),
            }
        });
        answers.collect()
    }
}
