//! When a class is realized, and why.

use super::realization::{Realization, Trigger};
use crate::finding::listed;
use crate::model::{RuntimeEra, Side};
use crate::query::program::Program;
use crate::query::structs::laziness;
use crate::runtime::{ClassRef, Holder};
use crate::view::AnswerView;

impl<'s, 'a> Program<'s, 'a> {
    /// Explains when a class is realized. `unread` is the program's [`Self::unread_doubt`].
    pub(super) fn class_answer(
        self,
        realization: &Realization<'s, 'a>,
        unread: Option<&str>,
        era: RuntimeEra,
    ) -> AnswerView {
        let (process, class) = (self.process, realization.class);
        let is_early = !matches!(realization.trigger, Trigger::FirstMessage);
        let name = self.labels().class(class);
        let mut answer = self.answer(match is_early {
            true => format!("{name} is realized {}: {}.", realization.time(), self.cause(realization)),
            false => format!("Nothing that was read realizes {name} before main; its first message does."),
        });
        if let ClassRef::Own(id) = class {
            answer.details.push(self.laziness_sentence(Holder::Class(id)));
            answer.details.extend(self.load_sentence(Holder::Class(id)));
        }
        answer.details.extend(self.initialize_sentence(class, is_early));
        answer.details.extend(self.category_sentences(realization));
        answer.details.extend(self.doubts(realization, unread));
        answer.chain = self.chain(realization);
        answer.runtime_paths = realization.paths(process.attachments(class) > 0, era);
        answer
    }

    pub(super) fn laziness_sentence(self, holder: Holder) -> String {
        let members = self.process.members(holder);
        let kind = if members.nonlazy.is_some() { "non-lazy" } else { "lazy" };
        format!("As compiled, {} is {kind}: it {}.", self.labels().holder(holder), laziness(members))
    }

    fn initialize_sentence(self, class: ClassRef<'a>, is_early: bool) -> Option<String> {
        let process = self.process;
        let definition = process.dispatch(class, Side::Class, "initialize")?;
        let label = self.labels().definition(definition);
        let sent = self.launch.timeline.events.iter().find(|event| {
            event.triggered.is_some_and(|(found, receiver)| receiver == class && found.method.is_initialize())
        });
        match sent {
            Some(event) => {
                let verb = if event.may { "may run" } else { "runs" };
                Some(format!(
                    "{label} {verb} for it under {}.",
                    self.labels().root(&process.roots[event.root])
                ))
            }
            None => is_early
                .then(|| format!("Realizing runs none of its code: {label} waits for the first message.")),
        }
    }

    fn category_sentences(self, realization: &Realization<'s, 'a>) -> Vec<String> {
        let process = self.process;
        let (mut folded, mut attached) = (Vec::new(), Vec::new());
        for holder in process.holders(realization.class) {
            if let Holder::Category(id) = holder {
                let group = if process.is_folded(id) { &mut folded } else { &mut attached };
                group.push(self.labels().holder(holder));
            }
        }
        let when = match realization.precedes_categories() {
            true => "Attached afterwards, when categories are discovered",
            false => "Queued at launch, and attached when it is realized",
        };
        let groups = [("Folded into it by the linker, so never attached", folded), (when, attached)];
        let filled = groups.into_iter().filter(|(_, names)| !names.is_empty());
        filled.map(|(title, names)| format!("{title}: {}.", listed(&names, 6))).collect()
    }

    /// What could realize the class earlier than the answer says.
    pub(super) fn doubts(self, realization: &Realization<'s, 'a>, unread: Option<&str>) -> Vec<String> {
        let mut doubts = Vec::new();
        if matches!(realization.class, ClassRef::External(_)) && !realization.precedes_categories() {
            let name = self.process.name(realization.class);
            doubts.push(format!("The code of {name} was not read. It is taken to be lazy, but its own library may realize it earlier."));
        }
        if matches!(realization.trigger, Trigger::FirstMessage) {
            doubts.extend(unread.map(str::to_owned));
        }
        doubts
    }

    /// Says that launch code which was not traced could realize a lazy class, if there is such code.
    pub(super) fn unread_doubt(self) -> Option<String> {
        let unread = self.process.roots.iter().filter(|root| !self.root_event(root).body_read).count();
        match (self.launch.total_cost().calls_not_followed, unread) {
            (0, 0) => None,
            (calls, 0) => {
                Some(format!("It could still happen in launch calls that were not followed ({calls})."))
            }
            (_, roots) => {
                Some(format!("It could still happen in launch code whose bodies were not read ({roots})."))
            }
        }
    }
}
