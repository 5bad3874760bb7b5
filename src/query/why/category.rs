//! When a category is attached, and by which of the runtime's paths.

use super::realization::{Realization, Trigger, Triggers};
use crate::finding::listed;
use crate::link::CategoryId;
use crate::model::{Method, RuntimeEra, flag_name};
use crate::query::program::Program;
use crate::runtime::{ClassRef, Holder, Listing};
use crate::view::AnswerView;

impl<'s, 'a> Program<'s, 'a> {
    /// One answer for each category of that name on the class.
    pub(super) fn category_answers(
        self,
        class: ClassRef<'a>,
        name: &str,
        era: RuntimeEra,
    ) -> Vec<AnswerView> {
        let process = self.process;
        let realization = Triggers::new(self).realization(class);
        let answers = process.holders(class).filter_map(|holder| {
            let came_from_it = |method: &Method| method.is_folded_from(name);
            match holder {
                Holder::Category(id) if process.link.categories[id].1.name == name => {
                    Some(self.category_answer(id, &realization, era))
                }
                _ if process.members(holder).methods.iter().any(came_from_it) => {
                    let (into, image) = (
                        self.labels().holder(holder),
                        &process.link.image_of(process.object_of(holder)).name,
                    );
                    let label = format!("{}({name})", process.name(class));
                    Some(self.answer(format!(
                        "{label} no longer exists: the linker of {image} folded its methods into {into}."
                    )))
                }
                _ => None,
            }
        });
        answers.collect()
    }

    fn category_answer(
        self,
        id: CategoryId,
        realization: &Realization<'s, 'a>,
        era: RuntimeEra,
    ) -> AnswerView {
        let (process, holder) = (self.process, Holder::Category(id));
        let (label, class) = (self.labels().holder(holder), self.labels().class(realization.class));
        let is_folded = process.is_folded(id);
        let linker = flag_name(&self.evidence.linker);
        let mut answer = self.answer(match (is_folded, realization.precedes_categories()) {
            (true, _) => format!("{label} is never attached: the linker ({linker}) folds its methods into the base list of {class}."),
            (false, true) => format!("{label} is attached before main, as soon as it is discovered, since {class} is realized by then."),
            (false, false) => format!("{label} is queued at launch, and attached when {class} is realized: {}.", realization.time()),
        });

        answer.details.push(self.laziness_sentence(holder));
        answer.details.push(match realization.trigger {
            Trigger::FirstMessage => format!("Nothing that was read realizes {class} before main."),
            _ => format!("{class} is realized {}: {}.", realization.time(), self.cause(realization)),
        });
        answer.details.extend(self.load_sentence(holder));
        if matches!(realization.trigger, Trigger::Listed(Listing::Promoted(promoter)) if promoter == id)
            && process.members(holder).load().is_some()
        {
            answer.details.push("That +load runs as the class's own, before those of categories.".to_owned());
        }
        answer.details.extend(self.merged_with(id));
        answer.details.extend(self.doubts(realization, self.unread_doubt().as_deref()));
        if is_folded {
            answer.details.push("`--linker ld64-no-merge` shows the path that it takes unmerged.".to_owned());
        }
        answer.chain = self.chain(realization);
        answer.runtime_paths = realization.paths(!is_folded, era);
        answer
    }

    /// A sentence about the categories that share its entry of `__objc_catlist`.
    fn merged_with(self, id: CategoryId) -> Option<String> {
        let image = self.process.link.image_of(self.process.object_of(Holder::Category(id)));
        let entry = image.lists.categories.iter().find(|entry| entry.len() > 1 && entry.contains(&id))?;
        let others = entry.iter().filter(|other| **other != id);
        let labels: Vec<_> = others.map(|other| self.labels().holder(Holder::Category(*other))).collect();
        Some(format!("The linker merges it with {}, so they are attached as one.", listed(&labels, 6)))
    }
}
