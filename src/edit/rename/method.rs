//! The method that is renamed, and whether a mention of its selector means it.

use super::Error;
use crate::edit::codebase::{Codebase, Holder};
use crate::edit::declarations::ContainerKind;
use crate::edit::mentions::{Form, Mention, property_of_setter};
use crate::edit::receivers::{Receiver, is_system_field};
use crate::frontend::selectors::flag_getter;
use crate::frontend::syntax::Tokens;
use crate::model::{Language, Side};
use crate::query::{MethodName, Subject};
use crate::source::FileId;

const ROOT_CLASSES: [&str; 2] = ["NSObject", "NSProxy"];

pub struct Method<'c, 's> {
    pub codebase: &'c Codebase<'s>,
    /// A definition in the category, which gives its class, name, side and file.
    pub home: &'c Holder<'s>,
    pub selector: String,
    /// Its definitions, one for each arm of an `#if`, and its declarations.
    pub own: Vec<&'c Holder<'s>>,
    /// What else declares or defines the selector on the same class.
    pub rivals: Vec<&'c Holder<'s>>,
    /// What declares or defines the selector elsewhere.
    pub namesakes: Vec<&'c Holder<'s>>,
    /// Why a message to an unknown receiver may be meant for another method.
    ambiguity: Option<String>,
}

pub enum Meaning {
    This,
    Other,
    Unclear(String),
    /// The mention means one of the definitions in a collision. The text says why it is not known which.
    AnyRival(&'static str),
}

impl<'c, 's> Method<'c, 's> {
    pub fn find(codebase: &'c Codebase<'s>, path: &Subject) -> Result<Self, Error> {
        let (Some(category), Some(MethodName { side: Some(side), selector })) =
            (&path.category, &path.method)
        else {
            return Err(Error::Subject(path.to_string()));
        };
        let is_named = |it: &&Holder<'s>| {
            (it.kind, it.class, it.category, it.side)
                == (ContainerKind::Implementation, path.class_name(), Some(category.as_str()), *side)
        };
        let written = codebase.holders(selector).iter().filter(is_named).filter(|it| it.written.is_some());
        let (vendored, own): (Vec<&Holder<'s>>, Vec<_>) =
            written.partition(|it| codebase.member(it).is_some_and(|(file, _)| file.is_dependency));
        let file_of = |holder: &Holder<'s>| codebase.evidence.sources.name(holder.place.file).to_owned();
        let home = match (own.first(), vendored.first()) {
            (Some(home), _) => *home,
            (None, Some(holder)) => return Err(Error::InDependency(path.to_string(), file_of(holder))),
            (None, None) => return Err(Error::NotDefined(path.to_string())),
        };
        match own.iter().find(|it| it.place.file != home.place.file) {
            Some(twin) => Err(Error::Ambiguous(path.to_string(), file_of(home), file_of(twin))),
            None => Ok(Self::new(codebase, home, selector)),
        }
    }

    /// Another method of the same category.
    pub fn sibling(&self, selector: &str) -> Self {
        Self::new(self.codebase, self.home, selector)
    }

    pub fn new(codebase: &'c Codebase<'s>, home: &'c Holder<'s>, selector: &str) -> Self {
        let (on_class, namesakes): (Vec<&Holder<'s>>, Vec<_>) = (codebase.holders(selector).iter())
            .partition(|it| {
                it.class == home.class && it.side == home.side && it.kind != ContainerKind::Protocol
            });
        let is_home =
            |it: &Holder<'s>| it.category == home.category && codebase.sees(home.place.file, it.place.file);
        let mut definitions =
            on_class.iter().filter(|it| it.kind == ContainerKind::Implementation).peekable();
        // Any declaration on the class declares its only definition, whatever its category is called.
        let is_alone = definitions.peek().is_some() && definitions.all(|it| is_home(it));
        let (own, rivals): (Vec<&Holder<'s>>, Vec<_>) =
            on_class.into_iter().partition(|it| is_alone || is_home(it));
        let ambiguity = if let Some(other) = namesakes.first().or(rivals.first()) {
            Some(format!("{} has this selector too", other.title()))
        } else if codebase.system.has_selector(selector) {
            Some("the system has this selector too".to_owned())
        } else {
            codebase
                .lacks_sources
                .then(|| "a dependency that was not read may have this selector too".to_owned())
        };
        Self { codebase, home, selector: selector.to_owned(), own, rivals, namesakes, ambiguity }
    }

    pub fn property(&self) -> Option<&'s str> {
        self.own.iter().find_map(|holder| self.codebase.member(holder)?.1.property)
    }

    pub fn rival_definitions(&self) -> impl Iterator<Item = &'c Holder<'s>> {
        self.rivals.iter().copied().filter(|rival| rival.kind == ContainerKind::Implementation)
    }

    /// Whether a class is the method's, or a superclass or subclass of that.
    pub fn is_related(&self, class: &'s str) -> bool {
        self.codebase.are_related(self.home.class, class)
    }

    /// The related class or category that already has a selector.
    pub fn holder_of_name(&self, selector: &str) -> Option<String> {
        let mut holders = self.codebase.holders(selector).iter();
        let holder = holders.find(|it| it.side == self.home.side && self.is_related(it.class));
        holder.map(Holder::title).or_else(|| self.system_holder(selector).map(str::to_owned))
    }

    pub fn system_holder(&self, selector: &str) -> Option<&'s str> {
        let mut ancestry = self.codebase.ancestry(self.home.class).into_iter();
        ancestry.find(|class| self.codebase.system_implements(class, self.home.side, selector))
    }

    pub fn meaning(&self, mention: &Mention<'c, 's>) -> Meaning {
        let meaning = match (mention.form, mention.receiver) {
            (Form::String, _) => Meaning::Unclear("a string spells it".to_owned()),
            (Form::MacroArgument, _) => {
                Meaning::Unclear("a macro may make a message of this name".to_owned())
            }
            (Form::SplitSend, _) => Meaning::Unclear("an #if divides this message".to_owned()),
            (Form::OddlySpaced, _) => Meaning::Unclear("a space outside ASCII touches it".to_owned()),
            (Form::Dynamic, Receiver::Object(class, _)) => self.sent_to(class, self.home.side, mention),
            (_, Receiver::Struct) => Meaning::Other,
            (_, Receiver::Object(class, side)) => self.sent_to(class, side, mention),
            (_, Receiver::Unknown) => self.sent_to_anything(mention),
        };
        // A dependency that imports none of the declarations was not written for this method.
        let is_stranger = mention.file.is_dependency && !self.is_declared_for(mention);
        let is_for_others =
            self.ambiguity.is_some() || matches!(meaning, Meaning::Unclear(_) | Meaning::AnyRival(_));
        if is_stranger && is_for_others { Meaning::Other } else { meaning }
    }

    fn sent_to(&self, class: &'s str, side: Side, mention: &Mention<'c, 's>) -> Meaning {
        let ancestry = self.codebase.ancestry(class);
        // A class also answers the instance methods of its root class.
        let can_answer =
            side == self.home.side || side == Side::Class && ROOT_CLASSES.contains(&self.home.class);
        for &ancestor in &ancestry {
            let is_overridden = self.namesakes.iter().any(|it| it.class == ancestor && it.side == side)
                || ancestor != self.home.class
                    && self.codebase.system_implements(ancestor, side, &self.selector);
            if is_overridden {
                return Meaning::Other;
            } else if ancestor == self.home.class && can_answer {
                return self.among_rivals(mention);
            }
        }
        let is_known = ancestry.last().is_some_and(|root| ROOT_CLASSES.contains(root));
        if !is_known && self.home.class == "NSObject" {
            self.sent_to_anything(mention)
        } else if !is_known {
            Meaning::Unclear(format!("the superclasses of {class} are not known"))
        } else if self.codebase.ancestry(self.home.class).contains(&class) && can_answer {
            self.sent_to_anything(mention)
        } else if self.ambiguity.is_none() {
            Meaning::Unclear(format!("it is sent to {class}, which is not known to have it"))
        } else {
            Meaning::Other
        }
    }

    fn sent_to_anything(&self, mention: &Mention<'c, 's>) -> Meaning {
        let (file, name) = (&mention.file.written, mention.file.written.tokens.text(mention.keywords[0]));
        let is_dot = matches!(mention.form, Form::Dot(_));
        let is_only_collision = self.namesakes.is_empty()
            && !self.rivals.is_empty()
            && !self.codebase.system.has_selector(&self.selector);
        // Dot syntax sends `isOn` for a system property `on`, whose name the tables do not list.
        let is_flag = || self.codebase.system.has_selector(&flag_getter(name));
        let is_cxx = Language::of(self.codebase.evidence.sources.path(file.id)).is_cxx();
        if is_dot && (is_cxx || is_system_field(name) || self.codebase.fields.contains(name) || is_flag()) {
            Meaning::Unclear(
                "the receiver's type is not known, and a field or property may have this name too".to_owned(),
            )
        } else if is_only_collision {
            self.among_rivals(mention)
        } else if let Some(reason) = &self.ambiguity {
            Meaning::Unclear(format!("the receiver's class is not known, and {reason}"))
        } else if is_dot && file.macro_at(mention.keywords[0]).is_none() && !self.is_declared_for(mention) {
            Meaning::Unclear(
                "the receiver's type is not known, and the file imports no declaration".to_owned(),
            )
        } else {
            Meaning::This
        }
    }

    /// In a collision, a caller means the definition that it is part of, or whose declaration it imports.
    fn among_rivals(&self, mention: &Mention<'c, 's>) -> Meaning {
        let file = mention.file.written.id;
        let container = mention.file.declarations.container_at(mention.keywords[0]);
        let is_inside = |it: &&Holder<'s>| {
            it.place.file == file
                && container.is_some_and(|around| (around.name, around.category) == (it.class, it.category))
        };
        if self.rivals.is_empty() || self.own.iter().any(is_inside) {
            return Meaning::This;
        }
        match (self.is_declared_for(mention), self.is_seen(&self.rivals, file)) {
            _ if self.rivals.iter().any(is_inside) => Meaning::Other,
            (true, false) => Meaning::This,
            (false, true) => Meaning::Other,
            (true, true) => Meaning::AnyRival("the file imports the declarations of both definitions"),
            (false, false) => Meaning::AnyRival("the file imports the declaration of neither definition"),
        }
    }

    /// Whether the mention's file holds or imports one of the method's own declarations.
    pub fn is_declared_for(&self, mention: &Mention<'c, 's>) -> bool {
        self.is_seen(&self.own, mention.file.written.id)
    }

    fn is_seen(&self, holders: &[&Holder<'s>], file: FileId) -> bool {
        holders.iter().any(|holder| self.codebase.sees(file, holder.place.file))
    }

    /// The name under which key-value coding reaches the method.
    pub fn key(&self) -> String {
        property_of_setter(&self.selector).unwrap_or_else(|| self.selector.clone())
    }
}
