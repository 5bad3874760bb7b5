//! What a rule is given, and the wording that rules share.

use std::ops::Deref;
use std::sync::OnceLock;

use crate::analysis::{Chains, Evidence, Launch, MethodRef, Step};
use crate::finding::{Finding, Label, Severity};
use crate::model::{InitializerKind, Method, Owner, OwnerId};
use crate::runtime::{ClassRef, Definition, Holder, Labels, Naming, Process, Root, RootKind};

/// What a rule is given if it needs only the linked program. Such a rule runs while launch code is being traced.
pub struct ProcessContext<'c, 'a> {
    pub rule: &'static str,
    pub evidence: Evidence<'a>,
    pub process: &'c Process<'a>,
}

/// What a rule about launch code is given. It has all that a [`ProcessContext`] has.
pub struct Context<'c, 'a> {
    of_process: ProcessContext<'c, 'a>,
    pub launch: &'c Launch<'a>,
    chains: &'c OnceLock<Chains<'a>>,
}

impl<'c, 'a> Deref for Context<'c, 'a> {
    type Target = ProcessContext<'c, 'a>;

    fn deref(&self) -> &Self::Target {
        &self.of_process
    }
}

impl<'c, 'a> Context<'c, 'a> {
    pub fn new(
        of_process: ProcessContext<'c, 'a>,
        launch: &'c Launch<'a>,
        chains: &'c OnceLock<Chains<'a>>,
    ) -> Self {
        Self { of_process, launch, chains }
    }

    /// The chains of hooked methods, which all rules share.
    pub fn chains(&self) -> &'c Chains<'a> {
        self.chains.get_or_init(|| self.launch.distinct_chains(self.evidence))
    }

    /// Steps as users see them: what each calls, at the place of the call.
    pub fn chain(&self, steps: &[&Step<'a>]) -> Vec<Label> {
        self.launch.chain(steps, self.labels())
    }
}

impl<'c, 'a> ProcessContext<'c, 'a> {
    pub fn finding(
        &self,
        severity: Severity,
        subject: String,
        message: String,
        primary: Label,
        help: &str,
    ) -> Finding {
        Finding { help: help.to_owned(), ..Finding::new(self.rule, severity, subject, message, primary) }
    }

    /// Every method of every linked category.
    pub fn category_methods(&self) -> impl Iterator<Item = Definition<'a>> {
        self.process.link.categories.indices().map(Holder::Category).flat_map(|holder| self.methods(holder))
    }

    pub fn methods(&self, holder: Holder) -> impl Iterator<Item = Definition<'a>> + use<'a> {
        self.process.listed_in(holder)
    }

    pub fn class_of(&self, definition: Definition<'a>) -> ClassRef<'a> {
        self.process.class_holding(definition.holder)
    }

    pub fn owner(&self, step: &Step<'a>) -> &'a Owner {
        &self.evidence.plan.owners[self.process.link.objects[step.object].owner]
    }

    /// Who defines a class. A class of the system has no owner.
    pub fn owner_of(&self, class: ClassRef<'a>) -> Option<OwnerId> {
        let ClassRef::Own(id) = class else { return None };
        Some(self.process.link.objects[self.process.link.classes[id].0].owner)
    }

    /// The class's other definitions of the same method that are linked with this one, in lookup order.
    /// A file that is linked twice is no rival to itself.
    pub fn rivals(&self, definition: Definition<'a>) -> impl Iterator<Item = Definition<'a>> {
        let Method { side, selector, .. } = definition.method;
        let all = self.process.definitions(self.class_of(definition), *side, selector).iter().copied();
        all.filter(move |other| self.are_rivals(definition, *other))
    }

    pub fn are_rivals(&self, a: Definition<'a>, b: Definition<'a>) -> bool {
        let (first, second) = (self.process.object_of(a.holder), self.process.object_of(b.holder));
        self.process.link.are_paired(first, second)
            && !self.process.is_same_code(a, b)
            && !self.are_locked_copies(a, b)
    }

    /// A lock has no lines by which to tell that two definitions are one header's, so their names decide.
    fn are_locked_copies(&self, a: Definition<'a>, b: Definition<'a>) -> bool {
        let is_in_header = |it: Definition<'a>| {
            let object = &self.process.link.objects[self.process.object_of(it.holder)];
            it.method
                .body
                .and_then(|body| self.evidence.locked_body(object, body))
                .is_some_and(|it| it.is_in_header)
        };
        (is_in_header(a) || is_in_header(b)) && self.origin(a) == self.origin(b)
    }

    pub fn labels(&self) -> Labels<'c, 'a> {
        self.process.labels(Naming::Finding)
    }

    /// The class or category that holds a definition: `Store` or `Store(Sync)`.
    pub fn origin(&self, definition: Definition<'a>) -> String {
        self.labels().origin(definition).into_owned()
    }

    /// The full name of a definition: `-[Store(Sync) refresh]`.
    pub fn definition(&self, definition: Definition<'a>) -> String {
        self.labels().definition(definition)
    }

    /// The name of the defined method, without any category: `-[Store refresh]`.
    pub fn method_of(&self, definition: Definition<'a>) -> String {
        self.method(MethodRef::of(self.process, definition))
    }

    pub fn method(&self, method: MethodRef<'a>) -> String {
        self.labels().method(method.class, method.side, method.selector)
    }

    pub fn root(&self, root: &Root<'a>) -> String {
        match root.kind {
            RootKind::Initializer(initializer) if initializer.kind == InitializerKind::CxxGlobal => {
                format!("the initializer of {}", initializer.name)
            }
            _ => self.labels().root(root),
        }
    }
}
