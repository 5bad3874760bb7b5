//! Swift files, read only for what the Objective-C runtime sees of them: classes, and the `@objc`
//! members of extensions, which are categories. The tokens come from `crate::swift`.
//!
//! Whatever the text of one file cannot settle is left out, so that no finding rests on a guess.

mod conditions;
mod declarations;
mod members;

use rustc_hash::FxHashMap;

pub use self::conditions::unread_spans;
use self::declarations::{TypeDeclaration, TypeKind};
use super::{ReadUnit, Reading, References};
use crate::catalog::{self, SystemTable};
use crate::model::{Abilities, Category, Class, Input, Members, Name, Problem, SwiftClass, Unit};
use crate::source::{Place, Sources};

pub fn read(input: &Input, sources: &Sources) -> Reading {
    let mut reading = Reading::default();
    let text = match sources.text(input.file) {
        Ok(text) => text,
        Err(error) => {
            reading.problems.push(Problem::new(Place::whole(input.file), error.to_string()));
            return reading;
        }
    };
    let file = declarations::parse(text, &input.settings);
    if let Some(offset) = file.unclosed {
        let message = "this is never closed, so the Swift declarations after it were not read";
        reading.problems.push(Problem::new(Place::offset(input.file, offset), message));
    }

    let system = catalog::system(input.settings.platform);
    let members_of = |declaration: &TypeDeclaration<'_>| Members {
        methods: members::objc_methods(text, declaration, input),
        ..Members::default()
    };
    let defines_no_symbol = file.has_only_extensions
        && file.unclosed.is_none()
        && file.types.iter().all(|extension| members::are_all_sent_as_messages(text, extension, input));
    let abilities = Abilities { has_symbols: defines_no_symbol, ..Abilities::DECLARATIONS };
    let mut unit = Unit { abilities, ..Unit::new(input.file) };
    // The types of this file by their Swift names, each with its index in `unit.classes` if it is there.
    let mut local_types = FxHashMap::default();
    for declaration in file.types.iter().filter(|declaration| declaration.kind != TypeKind::Extension) {
        let is_class = declaration.is_named_class();
        local_types.insert(declaration.name, is_class.then_some(unit.classes.len()));
        if is_class {
            let name = declaration.modifiers.objc_name.unwrap_or(declaration.name);
            unit.classes.push(Class {
                name: name.into(),
                source_name: (name != declaration.name).then(|| declaration.name.into()),
                superclass: declaration.superclass().map(|name| objc_spelling(name, system)),
                place: Place::span(input.file, declaration.head.clone()),
                members: members_of(declaration),
                ivars: Vec::new(),
                swift: Some(SwiftClass { has_metadata_initializer: false }),
            });
        }
    }

    let file_name = sources.path(input.file).file_name().unwrap_or_default().to_string_lossy();
    let mut categories = FxHashMap::default();
    for extension in file.types.iter().filter(|declaration| declaration.kind == TypeKind::Extension) {
        let methods = members_of(extension).methods;
        let members = match local_types.get(extension.name) {
            Some(Some(class)) => &mut unit.classes[*class].members,
            None if !methods.is_empty() => {
                let index = *categories.entry(extension.name).or_insert_with(|| {
                    unit.categories.push(Category {
                        class: objc_spelling(extension.name, system),
                        name: file_name.as_ref().into(),
                        place: Place::span(input.file, extension.head.clone()),
                        members: Members::default(),
                    });
                    unit.categories.len() - 1
                });
                &mut unit.categories[index].members
            }
            _ => continue,
        };
        members.methods.extend(methods);
    }
    reading.units.push(ReadUnit { unit, bodies: Default::default(), references: References::Unseen });
    reading
}

/// Swift drops `NS` from most of Foundation's classes: `FileManager` is `NSFileManager`.
fn objc_spelling(name: &str, system: &'static SystemTable) -> Name {
    let with_prefix = match name {
        "Process" => "NSTask".to_owned(),
        "OutputStream"
        | "InputStream"
        | "Stream"
        | "Port"
        | "Host"
        | "Pipe"
        | "Bundle"
        | "Thread"
        | "Timer"
        | "RunLoop"
        | "Scanner"
        | "Progress"
        | "ProcessInfo"
        | "UserDefaults"
        | "UndoManager"
        | "Dimension"
        | "NetService"
        | "JSONSerialization"
        | "PropertyListSerialization"
        | "ValueTransformer"
        | "CachedURLResponse"
        | "NotificationCenter"
        | "NotificationQueue"
        | "BlockOperation"
        | "DistributedNotificationCenter"
        | "FileManager"
        | "FileHandle"
        | "FileWrapper"
        | "Operation"
        | "OperationQueue" => format!("NS{name}"),
        _ if name.ends_with("Formatter")
            || ["URL", "HTTP", "XML", "Unit"].iter().any(|s| name.starts_with(s)) =>
        {
            format!("NS{name}")
        }
        _ => return name.into(),
    };
    system.class(&with_prefix).map_or(name, |class| class.name()).into()
}

#[cfg(test)]
mod tests;
