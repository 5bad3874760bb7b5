//! A method's lookup order, and its cause.

use crate::analysis::{Chain, MethodRef};
use crate::finding::listed;
use crate::model::{OrderedSet, Side};
use crate::query::program::Program;
use crate::runtime::{ClassRef, Definition};
use crate::view::{AnswerView, DefinitionView};

/// What the lookup meets on one class.
struct LookupStop<'a> {
    class: ClassRef<'a>,
    side: Side,
    definitions: Vec<Definition<'a>>,
    is_in_system: bool,
}

impl<'a> Program<'_, 'a> {
    /// Explains which definition runs. `None` if neither the program nor the system has the method.
    pub(super) fn method_answer(self, class: ClassRef<'a>, side: Side, selector: &str) -> Option<AnswerView> {
        if side == Side::Class && selector == "load" {
            return self.load_answer(class);
        }
        let process = self.process;
        let label = self.labels().method(class, side, selector);
        if let Some(found) = process.dispatch(class, side, selector).filter(|found| process.is_direct(*found))
        {
            let summary = format!(
                "{label} is a direct method: callers jump to it without a lookup, so nothing can shadow it."
            );
            return Some(AnswerView { lookup: vec![self.definition(found)], ..self.answer(summary) });
        }

        let levels = self.levels(class, side, selector);
        let chain = self
            .launch
            .chain_of(self.evidence, MethodRef { class, side, selector: self.evidence.texts.add(selector) });
        let Some(first) = levels.first() else {
            let mut answer = self.answer(format!("{label} has no definition that was read."));
            self.add_chain(&mut answer, &chain?);
            return Some(answer);
        };
        let mut answer = self.answer(format!("{label} runs {}.", self.winner(first, class)));
        let mut hidden: Vec<_> =
            first.definitions.iter().skip(1).map(|found| self.labels().origin(*found).into_owned()).collect();
        if first.is_in_system && !first.definitions.is_empty() {
            hidden.push("the system's own".to_owned());
        }
        if !hidden.is_empty() {
            answer.details.push(format!(
                "Hidden: {}. No send reaches what is hidden, not even one to super.",
                listed(&hidden, 6)
            ));
        }
        if first.side != side {
            answer.details.push(
                "It is an instance method: those of a root class also answer class messages.".to_owned(),
            );
        }
        chain.inspect(|chain| self.add_chain(&mut answer, chain));
        for level in &levels {
            answer.lookup.extend(level.definitions.iter().map(|found| self.definition(*found)));
            answer.lookup.extend(level.is_in_system.then(|| DefinitionView {
                name: process.name(level.class).to_owned(),
                image: "system".to_owned(),
                ..DefinitionView::default()
            }));
        }
        Some(answer)
    }

    /// The classes on which the lookup finds the method, in order.
    fn levels(self, class: ClassRef<'a>, side: Side, selector: &str) -> Vec<LookupStop<'a>> {
        let process = self.process;
        let root_instance =
            process.ancestry(class).last().filter(|_| side == Side::Class).map(|root| (root, Side::Instance));
        let levels =
            process.ancestry(class).map(|class| (class, side)).chain(root_instance).map(|(class, side)| {
                LookupStop {
                    class,
                    side,
                    definitions: self.rivals(process.definitions(class, side, selector)),
                    is_in_system: process.system_implements(class, side, selector),
                }
            });
        levels.filter(|level| level.is_in_system || !level.definitions.is_empty()).collect()
    }

    /// Which definition runs and why, as the end of a sentence.
    fn winner(self, level: &LookupStop<'a>, receiver: ClassRef<'a>) -> String {
        let process = self.process;
        let inherited = match level.class == receiver {
            true => String::new(),
            false => format!(", inherited from {}", self.labels().class(level.class)),
        };
        let Some((winner, others)) = level.definitions.split_first() else {
            return format!("the system's definition{inherited}");
        };
        let place = self.labels().origin(*winner);
        // A winner that rests on an assumed order is no more certain than its least certain comparison.
        let rival = others.iter().find(|other| !process.is_winner_known(*winner, **other)).or(others.first());
        match rival {
            Some(rival) => {
                format!("the definition in {place}{inherited}: {}", process.why_it_wins(*winner, *rival))
            }
            None if level.is_in_system => {
                format!("the definition in {place}{inherited}: a category always comes before its class")
            }
            None if level.class == receiver => {
                format!("the definition in {place}, the only one on the class")
            }
            None => format!("the definition in {place}{inherited}"),
        }
    }

    /// Says that launch code has swizzled the method. The lookup then tells only what would have run.
    fn add_chain(self, answer: &mut AnswerView, chain: &Chain<'a>) {
        let hooked = self.hooked_method(chain);
        let roots = hooked.bodies.iter().filter_map(|body| Some(body.installed.as_ref()?.root.as_str()));
        let roots = Vec::from_iter(OrderedSet::from_iter(roots));
        if let Some(first) = hooked.runs.first().filter(|_| !roots.is_empty()) {
            let summary = format!(
                "{} is swizzled before main by {}, and runs {first} first.",
                hooked.method,
                listed(&roots, 6)
            );
            let unhooked = std::mem::replace(&mut answer.summary, summary);
            answer.details.insert(0, format!("Without swizzling, {unhooked}"));
        }
        answer.hooked = Some(hooked);
    }

    fn load_answer(self, class: ClassRef<'a>) -> Option<AnswerView> {
        let process = self.process;
        let loads = process
            .roots
            .iter()
            .filter_map(|root| root.load())
            .filter(|load| process.class_holding(load.holder) == class);
        let loads: Vec<_> = loads.collect();
        let name = self.labels().class(class);
        let summary = match loads.len() {
            0 if matches!(class, ClassRef::External(_)) => return None,
            0 => format!("The runtime calls no +load for {name}, and a superclass's +load is not inherited."),
            1 => "+load is never looked up: the runtime calls it once, by its address.".to_owned(),
            count => format!(
                "+load is never looked up, so none hides another: the runtime calls all {count}, once each."
            ),
        };
        Some(AnswerView {
            details: loads.iter().filter_map(|load| self.load_sentence(load.holder)).collect(),
            chain: loads
                .iter()
                .map(|load| self.step(self.labels().definition(*load), load.method.place))
                .collect(),
            ..self.answer(summary)
        })
    }
}
