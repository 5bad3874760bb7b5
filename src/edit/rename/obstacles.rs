//! What depends on a method's name, other than the messages in Objective-C sources.

use super::method::Method;
use super::names::family;
use crate::edit::declarations::{Container, ContainerKind};
use crate::finding::Label;
use crate::frontend::selectors::first_keyword;
use crate::model::{Unit, UseForm};
use crate::source::{Place, extension};

/// Methods that the runtime or the compiler sends by name.
const IMPLICIT: [&str; 6] = [
    "load",
    "initialize",
    "objectAtIndexedSubscript:",
    "objectForKeyedSubscript:",
    "setObject:atIndexedSubscript:",
    "setObject:forKeyedSubscript:",
];

pub fn outside_uses(method: &Method<'_, '_>, new: &str) -> Vec<Label> {
    let codebase = method.codebase;
    let mut found = Vec::from_iter(contract(method, new).map(|reason| Label::new(method.home.place, reason)));
    let related =
        method.namesakes.iter().filter(|it| it.side == method.home.side && method.is_related(it.class));
    found.extend(
        related.map(|it| {
            Label::new(it.place, format!("{} has it too, and one overrides the other", it.title()))
        }),
    );
    let pasted = codebase.pasted.get(first_keyword(&method.selector)).into_iter().flatten();
    found.extend(pasted.map(|place| Label::new(*place, "a macro pastes this name together")));
    found.extend(
        codebase.unread.iter().map(|file| Label::new(Place::whole(*file), "the file cannot be read")),
    );
    found.extend(in_swift_and_binaries(method));
    found.extend(in_interface_files(method));
    found
}

/// Why the name itself has a meaning to the system or the compiler.
fn contract(method: &Method<'_, '_>, new: &str) -> Option<String> {
    let (system, side, selector) = (method.codebase.system, method.home.side, method.selector.as_str());
    let declares = |protocol: &&str| {
        system.protocol_declares(protocol, side, selector)
            || method.namesakes.iter().any(|it| it.kind == ContainerKind::Protocol && it.class == *protocol)
    };
    if IMPLICIT.contains(&selector) || system.is_informal_protocol_method(side, selector) {
        Some("the system sends it by this name".to_owned())
    } else if let Some(class) = method.system_holder(selector) {
        Some(format!("it replaces a method of {class}, which the system goes on sending"))
    } else if let Some(protocol) = adopted_protocols(method).into_iter().find(declares) {
        Some(format!("the protocol {protocol} names it"))
    } else {
        let changed = family(selector).or(family(new)).filter(|_| family(selector) != family(new))?;
        Some(format!("only one of the names is in the `{changed}` family, which decides who owns the result"))
    }
}

/// The protocols that related classes adopt, directly or through other protocols.
fn adopted_protocols<'s>(method: &Method<'_, 's>) -> Vec<&'s str> {
    let containers = method.codebase.files.iter().flat_map(|file| &file.declarations.containers);
    let (protocols, classes): (Vec<&Container<'s>>, Vec<_>) =
        containers.filter(|it| !it.protocols.is_empty()).partition(|it| it.kind == ContainerKind::Protocol);
    let related = classes.into_iter().filter(|class| method.is_related(class.name));
    let mut pending: Vec<&'s str> = related.flat_map(|class| class.protocols.iter().copied()).collect();
    let mut adopted = Vec::new();
    while let Some(name) = pending.pop() {
        if !adopted.contains(&name) {
            adopted.push(name);
            pending.extend(
                protocols.iter().filter(|it| it.name == name).flat_map(|it| it.protocols.iter().copied()),
            );
        }
    }
    adopted
}

fn in_swift_and_binaries(method: &Method<'_, '_>) -> Vec<Label> {
    let (evidence, ownership) = (method.codebase.evidence, &method.codebase.ownership);
    let is_foreign = |unit: &&Unit| {
        let path = evidence.sources.path(unit.file);
        unit.selector_references.is_some()
            || extension(path).eq_ignore_ascii_case(b"swift") && !ownership.is_dependency(path)
    };
    let units: Vec<&Unit> = evidence.facts.units.iter().filter(is_foreign).collect();
    if units.is_empty() {
        return Vec::new();
    }
    let uses = evidence.code.selector_uses(&units, &[method.selector.as_str()]).into_iter().flatten();
    let labels = uses.filter_map(|found| match found.form {
        UseForm::Swift => Some(Label::new(found.place, "Swift may use it here")),
        UseForm::Binary => Some(Label::new(found.place, "a binary refers to this selector")),
        _ => None,
    });
    labels.collect()
}

fn in_interface_files(method: &Method<'_, '_>) -> Vec<Label> {
    let key = method.key();
    let spellings = [
        format!("selector=\"{}\"", method.selector),
        format!("property=\"{key}\""),
        format!("keyPath=\"{key}\""),
        format!("keyPath=\"{key}."),
        format!(".{key}\""),
    ];
    let uses = method.codebase.interface_files.iter().filter_map(|&file| {
        let text = method.codebase.evidence.sources.text(file).ok()?;
        let offset = spellings.iter().find_map(|it| memchr::memmem::find(text.as_bytes(), it.as_bytes()))?;
        Some(Label::new(Place::offset(file, offset), "an interface file names it"))
    });
    uses.collect()
}
