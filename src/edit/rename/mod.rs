//! Renames a category's method, with its declarations and its uses.

mod method;
mod names;
mod obstacles;

pub(super) use self::method::{Meaning, Method};
pub use self::names::prefixed;
use super::codebase::Codebase;
use super::mentions::{Form, Mention, mentions, property_of_setter};
use crate::finding::Label;
use crate::frontend::selectors::Access;
use crate::model::Property;
use crate::query::Subject;
use crate::source::{Edit, Place};

#[derive(Default)]
pub struct Rename {
    pub edits: Vec<Edit>,
    /// The places that may depend on the old name and are not rewritten.
    pub obstacles: Vec<Label>,
    /// The other definitions in a collision, each labelled with its category.
    pub rivals: Vec<Label>,
    pub edits_a_macro: bool,
}

/// Why no part of a rename can be done.
#[derive(Debug, thiserror::Error, miette::Diagnostic)]
pub enum Error {
    #[error("`{0}` does not name a category's method")]
    #[diagnostic(help("write it as '-[Class(Category) selector]'"))]
    Subject(String),
    #[error("no source spells out a definition of {0}")]
    #[diagnostic(help(
        "`loadlint why` shows the definitions; one in a binary, in Swift or from a macro cannot be renamed"
    ))]
    NotDefined(String),
    #[error("{0} is defined in a dependency, {1}")]
    #[diagnostic(help("rename your own method instead"))]
    InDependency(String, String),
    #[error("{0} is defined in both {1} and {2}")]
    #[diagnostic(help("give one of the categories another name first"))]
    Ambiguous(String, String, String),
    #[error("`{new}` cannot replace `{old}`: {reason}")]
    NewName { old: String, new: String, reason: String },
}

pub fn rename(codebase: &Codebase<'_>, path: &Subject, new: &str) -> Result<Rename, Error> {
    let subject = Method::find(codebase, path)?;
    let refuse =
        |reason: String| Error::NewName { old: subject.selector.clone(), new: new.to_owned(), reason };
    names::check_form(&subject.selector, new).map_err(|reason| refuse(reason.to_owned()))?;
    let mut rename = Rename::default();
    let selectors = with_other_accessor(&subject, new).map_err(|reason| refuse(reason.to_owned()))?;
    for (old, new) in &selectors {
        let method = subject.sibling(old);
        if let Some(holder) = method.holder_of_name(new) {
            return Err(refuse(format!("it would collide with `{new}` of {holder}")));
        }
        rename.add(&method, new, selectors.len() > 1);
    }
    let position = |place: Place| (codebase.evidence.sources.name(place.file), place.at);
    for labels in [&mut rename.obstacles, &mut rename.rivals] {
        labels.sort_by_key(|label| position(label.place));
        labels.dedup_by_key(|label| label.place);
    }
    rename.edits.sort_by_key(|edit| position(Place::offset(edit.file, edit.range.start)));
    rename.edits.dedup();
    Ok(rename)
}

/// The old and new selectors. A getter and its setter change together, since dot syntax has one name for both.
fn with_other_accessor(subject: &Method<'_, '_>, new: &str) -> Result<Vec<(String, String)>, &'static str> {
    let old = subject.selector.as_str();
    let mut selectors = vec![(old.to_owned(), new.to_owned())];
    let exists = |selector: &String| !subject.sibling(selector).own.is_empty();
    if !old.contains(':') {
        let setter = Some(Property::default_setter(old).to_string()).filter(exists);
        selectors.extend(setter.map(|setter| (setter, Property::default_setter(new).to_string())));
    } else if let Some(guess) = property_of_setter(old) {
        let declared = subject.property().filter(|name| Property::default_setter(name) == old);
        if let Some(getter) = Some(declared.map_or(guess, str::to_owned)).filter(exists) {
            selectors.push((
                getter,
                property_of_setter(new).ok_or("a property's setter must be named `setName:`")?,
            ));
        }
    }
    Ok(selectors)
}

impl Rename {
    fn add(&mut self, method: &Method<'_, '_>, new: &str, has_both_accessors: bool) {
        let codebase = method.codebase;
        self.obstacles.extend(obstacles::outside_uses(method, new));
        let rivals = method.rival_definitions().map(|rival| Label::new(rival.place, rival.title()));
        self.rivals.extend(rivals);
        for holder in &method.own {
            match codebase.member(holder) {
                Some((file, _)) if file.is_dependency => {
                    self.refuse(holder.place, "a dependency declares it")
                }
                Some((file, member)) => {
                    self.edits.extend(names::respell(&file.written, &member.keywords, new))
                }
                None => self.refuse(holder.place, "a macro defines it"),
            }
        }
        let is_property = has_both_accessors || method.property().is_some();
        for mention in mentions(codebase, &method.selector) {
            // An assignment sends only the setter, so it stays when only the getter is renamed.
            if mention.assigns_to_getter(&method.selector) && !is_property {
                continue;
            }
            match method.meaning(&mention) {
                Meaning::Other => {}
                Meaning::Unclear(reason) => self.refuse(mention.place(), &reason),
                Meaning::AnyRival(reason) => self.refuse(mention.place(), reason),
                Meaning::This => {
                    if let Err(reason) = self.rewrite(&mention, new, is_property) {
                        self.refuse(mention.place(), reason);
                    }
                }
            }
        }
    }

    fn rewrite(
        &mut self,
        mention: &Mention<'_, '_>,
        new: &str,
        is_property: bool,
    ) -> Result<(), &'static str> {
        let (file, first) = (&mention.file.written, mention.keywords[0]);
        let definition = file.macro_at(first);
        let is_parameter =
            |at: &usize| definition.is_some_and(|it| it.parameters.contains(&file.tokens[*at].text));
        if mention.file.is_dependency {
            return Err("a dependency uses it");
        } else if !mention.file.is_planned {
            return Err("a file that is left out of the analysis uses it");
        } else if mention.keywords.iter().any(is_parameter) {
            return Err("a macro's parameter has the same name");
        } else if mention.form == Form::Dot(Access::Update) && !is_property {
            return Err("this also sends an accessor that keeps its name");
        }
        let is_property_name = matches!(mention.form, Form::Dot(_) | Form::Dynamic);
        if is_property_name && new.contains(':') {
            // The getter's rename covers this name, and knows its letter case.
            if !is_property {
                let name = property_of_setter(new).ok_or("dot syntax needs a setter named `setName:`")?;
                self.edits.push(file.replace(first..first + 1, name));
            }
        } else {
            self.edits.extend(names::respell(file, &mention.keywords, new));
        }
        self.edits_a_macro |= definition.is_some();
        Ok(())
    }

    fn refuse(&mut self, place: Place, reason: &str) {
        self.obstacles.push(Label::new(place, reason));
    }
}
