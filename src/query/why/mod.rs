//! `loadlint why`: what a root does, which method runs, and when a class is realized or a category attached.

mod category;
mod class;
mod every_class;
mod method;
mod realization;
mod root;
mod subject;

use std::borrow::Cow;
use std::collections::BTreeSet;

use self::realization::Triggers;
pub use self::subject::{MethodName, Subject};
use super::program::Program;
use crate::analysis::Simulation;
use crate::catalog;
use crate::catalog::did_you_mean;
use crate::link::Object;
use crate::model::RuntimeEra;
use crate::runtime::{ClassRef, Holder};
use crate::source::Place;
use crate::view::{AnswerView, StepView, WhyView};

const FORMS: &str = "ask about a method as '-[Store refresh]', a class as Store, a category as 'Store(Sync)', \
     or a constructor by its name";

#[derive(Debug, thiserror::Error, miette::Diagnostic)]
pub enum Error {
    #[error("`{0}` does not name a method, a class or a category")]
    #[diagnostic(help("{FORMS}"))]
    Malformed(String),
    #[error("no program here has the {kind} `{name}`")]
    Unknown {
        kind: &'static str,
        name: String,
        #[help]
        help: String,
    },
}

pub fn why(simulation: &Simulation<'_>, subject: &str, era: RuntimeEra) -> Result<WhyView, Error> {
    let programs: Vec<_> =
        simulation.launches.iter().map(|launch| Program::new(simulation.evidence, launch)).collect();
    let name = subject.trim().trim_end_matches("()");
    let initializers: Vec<_> =
        programs.iter().flat_map(|program| program.initializer_answers(name)).collect();
    let parsed = Subject::parse(subject);
    let others = parsed.iter().flat_map(|parsed| programs.iter().flat_map(move |it| it.answers(parsed, era)));
    let answers: Vec<_> = others.collect();
    if !initializers.is_empty() {
        return Ok(WhyView { subject: name.to_owned(), answers: [answers, initializers].concat() });
    }
    let subject = parsed.ok_or_else(|| Error::Malformed(subject.to_owned()))?;
    if answers.is_empty() {
        return Err(unknown(&subject, &programs));
    }
    Ok(WhyView { subject: subject.to_string(), answers })
}

/// Names the first part of the subject that does not exist, and the nearest thing that does.
fn unknown(subject: &Subject, programs: &[Program<'_, '_>]) -> Error {
    let mut known = BTreeSet::new();
    let mut is_class = false;
    for program @ Program { process, .. } in programs {
        for class in program.classes_named(&subject.class) {
            is_class = true;
            if subject.method.is_none() {
                known.extend(
                    process.holders(class).map(|holder| program.labels().holder(holder).into_owned()),
                );
                continue;
            }
            let holders = process.ancestry(class).flat_map(|class| process.holders(class));
            let methods = holders.flat_map(|holder| &process.members(holder).methods);
            known.extend(methods.map(|method| program.labels().method(class, method.side, &method.selector)));
        }
    }
    let (kind, name) = match subject {
        Subject { method: Some(_), .. } if is_class => ("method", subject.to_string()),
        Subject { category: Some(_), .. } if is_class => ("category", subject.to_string()),
        _ => {
            for program @ Program { process, .. } in programs {
                let initializers = process.roots.iter().filter(|root| root.load().is_none());
                known.extend(initializers.map(|root| program.labels().root(root)));
                known.extend(process.classes().map(|class| process.name(class).to_owned()));
            }
            ("class", subject.class.clone())
        }
    };
    let help = did_you_mean(&name, known.iter().map(String::as_str));
    Error::Unknown {
        kind,
        name,
        help: help.unwrap_or_else(|| format!("`loadlint model` lists what was found; {FORMS}")),
    }
}

impl<'a> Program<'_, 'a> {
    fn answers(self, subject: &Subject, era: RuntimeEra) -> Vec<AnswerView> {
        let mut answers = Vec::new();
        for class in self.classes_named(&subject.class) {
            match (&subject.method, &subject.category) {
                (Some(method), _) => answers.extend(method.sides().filter_map(|side| {
                    let answer = self.method_answer(class, side, &method.selector)?;
                    Some(AnswerView { roots: self.loads_asked(class, side, subject), ..answer })
                })),
                (None, Some(category)) => answers.extend(self.category_answers(class, category, era)),
                (None, None) => {
                    let realization = Triggers::new(self).realization(class);
                    answers.push(self.class_answer(&realization, self.unread_doubt().as_deref(), era));
                }
            }
        }
        self.with_dropped(answers, subject)
    }

    fn with_dropped(self, mut answers: Vec<AnswerView>, subject: &Subject) -> Vec<AnswerView> {
        let dropped = self.process.link.dropped.iter().filter_map(|object| self.dropped(object, subject));
        match answers.first_mut() {
            Some(answer) => answer.details.extend(dropped),
            None => answers.extend(dropped.map(|sentence| self.answer(sentence))),
        }
        answers
    }

    /// The program's classes that a name can mean. If there is none, the system's class of that name.
    fn classes_named(self, name: &str) -> Vec<ClassRef<'a>> {
        let process = self.process;
        let is_named = |class: &ClassRef<'a>| self.names_of(*class).any(|other| other == name);
        let mut classes: Vec<_> = process.classes().filter(is_named).collect();
        if classes.is_empty() {
            let system = catalog::system(process.link.program.platform).class(name);
            classes.extend(system.map(|class| ClassRef::External(class.name())));
        }
        classes
    }

    /// A class's name in the runtime, its label, and its name in Swift source.
    fn names_of(self, class: ClassRef<'a>) -> impl Iterator<Item = Cow<'a, str>> {
        let source_name = match class {
            ClassRef::Own(id) => self.process.link.classes[id].1.source_name.as_deref(),
            ClassRef::External(_) => None,
        };
        [self.process.name(class).into(), self.labels().class(class)]
            .into_iter()
            .chain(source_name.map(Cow::from))
    }

    /// A sentence about an archive member that holds the subject and was left out of the link.
    fn dropped(self, object: &Object<'a>, subject: &Subject) -> Option<String> {
        let classes = object.unit.classes.iter().map(|class| (&class.name, None, &class.members));
        let categories =
            object.unit.categories.iter().map(|it| (&it.class, Some(it.name.as_str()), &it.members));
        let (class, category, _) = classes.chain(categories).find(|(class, category, members)| {
            **class == subject.class
                && match &subject.method {
                    Some(asked) => members.methods.iter().any(|method| {
                        method.selector == asked.selector && asked.sides().any(|side| side == method.side)
                    }),
                    None => *category == subject.category.as_deref(),
                }
        })?;
        Some(format!(
            "{class}{} is not linked: nothing refers to {} in the static library {}, and {} is linked without -ObjC.",
            category.map(|name| format!("({name})")).unwrap_or_default(),
            self.evidence.sources.name(object.unit.file),
            self.evidence.plan.targets[object.target].name,
            self.process.link.images[object.image].name,
        ))
    }

    fn answer(self, summary: String) -> AnswerView {
        AnswerView {
            program: self.process.link.program.name.to_string(),
            order: self.order(),
            summary,
            ..AnswerView::default()
        }
    }

    fn step(self, label: String, place: Place) -> StepView {
        StepView { label, location: self.evidence.sources.locate(place) }
    }

    /// When the `+load` of a class or category runs, if it has one that does.
    fn load_sentence(self, holder: Holder) -> Option<String> {
        let roots = &self.process.roots;
        let position = roots.iter().position(|root| root.load().is_some_and(|load| load.holder == holder))?;
        let label = self.labels().root(&roots[position]);
        Some(format!("{label} is number {} of the {} in `loadlint order`.", position + 1, roots.len()))
    }
}
