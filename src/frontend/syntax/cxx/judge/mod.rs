//! Decides whether a C++ global needs code at launch, as clang does before it optimizes: to construct the value,
//! or to register its destructor.

mod values;

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::VariableDeclaration;
use super::declarations::{Class, Destructor};
use super::function::FunctionDeclaration;
use super::lookup::Lookup;
use crate::catalog::{StandardType, standard_library};
use crate::frontend::syntax::body::{self, CxxNames};
use crate::frontend::syntax::cxx_type::CxxType;
use crate::frontend::syntax::declarator::is_builtin_type;
use crate::frontend::syntax::{TokenKind, Tokens};
use crate::model::Name;
use crate::model::body::Expr;
use crate::source::Place;

/// How deeply classes and constants may depend on others before the answer is left open.
const MAX_DEPTH: usize = 64;

/// Whether code runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Work {
    None,
    /// It depends on a header that was not read, or on the optimizer.
    Possible,
    Certain,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Question {
    Construction,
    Destruction,
}

#[derive(Default)]
pub struct Judge {
    /// The answers so far, for the class or variable with each name and place.
    known: FxHashMap<(Name, Place, Question), Work>,
    depth: usize,
}

impl Judge {
    /// The work of giving a variable its value. `lookup` is the place of its declaration.
    pub fn construction<'s>(&mut self, lookup: &Lookup<'_, 's>, variable: &VariableDeclaration<'s>) -> Work {
        if variable.has("constexpr") || variable.has("constinit") {
            return Work::None;
        }
        self.remembering((variable.name.clone(), variable.place, Question::Construction), |judge| {
            let parsed = lookup.unit.open_groups(&variable.value).and_then(|tokens| {
                let has_literal = (0..tokens.len())
                    .any(|at| tokens.is(at, b'@') && tokens.kind(at + 1) != TokenKind::String);
                Ok((body::initial_value(&tokens, &variable.declared, variable.place, lookup)?, has_literal))
            });
            // A value past a limit is kept, so that reading it reports the limit.
            let Ok((value, has_literal)) = parsed else { return Work::Certain };
            let declared = lookup.resolve(&variable.declared);
            let by_type = match &value {
                Some(Expr::Call { .. }) if declared.standard_name().is_none() => Work::None,
                Some(_) if declared.is_named_like_c() && lookup.class_of(&declared).is_none() => Work::None,
                _ => judge.of_type(
                    lookup,
                    &declared,
                    Question::Construction,
                    variable.value.is_empty().then_some(0),
                ),
            };
            // Whether `@[…]` or `@1` is constant depends on the deployment target.
            let is_block = matches!(value, Some(Expr::Block(_)));
            let by_literal = if has_literal && !is_block { Work::Possible } else { Work::None };
            by_type.max(by_literal).max(value.map_or(Work::None, |value| judge.of_value(lookup, &value)))
        })
    }

    /// The work of registering a variable's destructor.
    pub fn destruction<'s>(&mut self, lookup: &Lookup<'_, 's>, variable: &VariableDeclaration<'s>) -> Work {
        if variable.has("constexpr") || variable.has("no_destroy") {
            return Work::None;
        }
        self.of_type(
            lookup,
            &lookup.type_of_variable(&variable.declared, &variable.value),
            Question::Destruction,
            None,
        )
    }

    fn remembering(
        &mut self,
        key: (Name, Place, Question),
        work_out: impl FnOnce(&mut Self) -> Work,
    ) -> Work {
        if let Some(known) = self.known.get(&key) {
            return *known;
        }
        if self.depth >= MAX_DEPTH {
            return Work::Possible;
        }
        // A cycle adds nothing to the answer.
        self.known.insert(key.clone(), Work::None);
        self.depth += 1;
        let work = work_out(self);
        self.depth -= 1;
        self.known.insert(key, work);
        work
    }

    /// `count` is the number of the constructor's arguments, where that is known.
    fn of_type(
        &mut self,
        lookup: &Lookup<'_, '_>,
        written: &CxxType,
        question: Question,
        count: Option<usize>,
    ) -> Work {
        let resolved = lookup.resolve(written);
        let is_template_parameter = lookup
            .class
            .as_ref()
            .is_some_and(|class| class.template_words.iter().any(|word| word == resolved.name()));
        if resolved.is_indirect || is_builtin_type(resolved.name()) || is_template_parameter {
            return Work::None;
        }
        let of_arguments = |judge: &mut Self| {
            most(resolved.arguments.iter().map(|it| judge.of_type(lookup, it, question, None)))
        };
        if let Some(name) = resolved.standard_name() {
            return match (standard_library().type_named(&name), question) {
                (Some(StandardType::Constructed), _)
                | (Some(StandardType::Destroyed), Question::Destruction) => Work::Certain,
                (Some(StandardType::Holder), Question::Construction)
                    if name == "optional" && count == Some(0) =>
                {
                    Work::None
                }
                (Some(StandardType::Holder), _) => self.deeper(of_arguments),
                (Some(_), _) => Work::None,
                (None, _) => Work::Possible,
            };
        }
        match lookup.class_of(&resolved) {
            // Templates are not instantiated, so what an argument needs may or may not be needed.
            Some(class) => self
                .of_class(lookup, &class, question, count)
                .max(self.deeper(of_arguments).min(Work::Possible)),
            None if resolved.is_named_like_c() || lookup.is_enumeration(&resolved) => Work::None,
            None => Work::Possible,
        }
    }

    fn deeper(&mut self, work_out: impl FnOnce(&mut Self) -> Work) -> Work {
        // An alias can name itself among its own arguments, and each level can have several.
        const LEVELS_PER_ARGUMENT_LIST: usize = 8;
        self.depth += LEVELS_PER_ARGUMENT_LIST;
        let work = if self.depth > MAX_DEPTH { Work::Possible } else { work_out(self) };
        self.depth -= LEVELS_PER_ARGUMENT_LIST;
        work
    }

    fn of_class<'s>(
        &mut self,
        lookup: &Lookup<'_, 's>,
        class: &Arc<Class<'s>>,
        question: Question,
        count: Option<usize>,
    ) -> Work {
        let within = Lookup::in_class(lookup.unit, class.clone());
        let of_destructor = match class.members(lookup.unit).destructor {
            _ if question == Question::Construction => Work::None,
            Destructor::Trivial => Work::None,
            // From C++20 on, clang can run such a destructor at compile time.
            Destructor::VirtualAndDefaulted => Work::Possible,
            Destructor::Written => return Work::Certain,
        };
        let of_parts = self.remembering((class.name.clone(), class.place, question), |judge| {
            let bases = most(class.bases.iter().map(|base| judge.of_type(&within, base, question, Some(0))));
            bases.max(most(class.fields(lookup.unit).iter().map(|field| match question {
                Question::Construction => judge.construction(&within, field),
                Question::Destruction => judge.destruction(&within, field),
            })))
        });
        let mut fitting = class.constructors(lookup.unit);
        fitting.retain(|it| {
            question == Question::Construction && count.is_none_or(|count| it.arity.contains(&count))
        });
        agreed(fitting.iter().map(|constructor| match constructor {
            _ if constructor.is_constexpr => Work::None,
            _ if constructor.is_defaulted => of_parts,
            _ if only_stores(constructor) => of_parts.max(Work::Possible),
            _ => Work::Certain,
        }))
        .unwrap_or(of_parts)
        .max(of_destructor)
    }
}

/// Whether a constructor's body is in view and empty, and it calls nothing. The optimizer folds such a one.
fn only_stores(constructor: &FunctionDeclaration<'_>) -> bool {
    let (head, body) =
        constructor.definition.split_at(constructor.head_length.min(constructor.definition.len()));
    let mut depth = 0;
    let has_inner_call = head.iter().any(|token| {
        depth += token.kind.nesting();
        depth > 1 || token.text == "new" || (token.is_unlexed() && token.text.contains('('))
    });
    let is_blank = |text: &str| {
        text.trim_matches(|letter: char| letter.is_whitespace() || "{}".contains(letter)).is_empty()
    };
    constructor.has_body() && !has_inner_call && body.iter().all(|token| is_blank(token.text))
}

fn most(works: impl Iterator<Item = Work>) -> Work {
    works.max().unwrap_or(Work::None)
}

/// The answer for one of several overloads, where it is not known which.
fn agreed(works: impl Iterator<Item = Work>) -> Option<Work> {
    works.reduce(|one, other| if one == other { one } else { Work::Possible })
}
