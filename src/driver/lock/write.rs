//! A lock as text. `docs/lock.md` describes the format.

use super::lines::Writer;
use super::{HEADER, VERSION};
use crate::model::{
    Dependency, InitializerKind, Lock, LockedAction, LockedBody, LockedDependency, LockedHolder,
    LockedInitializer, LockedMethod, LockedObject, LockedProgram, LockedStep, Name, NamedMethod, NonLazy,
    TargetKind, Types, flag_name,
};

pub const TARGET_KINDS: [(TargetKind, &str); 4] = [
    (TargetKind::Archive, "static"),
    (TargetKind::Dylib, "dynamic"),
    (TargetKind::Objects, "objects"),
    (TargetKind::Executable, "executable"),
];

pub fn write(lock: &Lock) -> String {
    let mut out = Writer {
        text: format!("{HEADER} {VERSION}\n# Written by `loadlint lock`. Commit it; do not edit it."),
    };
    out.line(0, "configuration").word(&lock.configuration);
    lock.programs.iter().for_each(|it| program(out.blank_line(), it));
    if !lock.without_code.is_empty() {
        out.blank_line();
    }
    lock.without_code.iter().for_each(|it| identity(out.line(0, "no-code"), it));
    lock.dependencies.iter().for_each(|it| dependency(out.blank_line(), it));
    out.blank_line().line(0, "end").blank_line();
    out.text
}

fn identity(out: &mut Writer, dependency: &Dependency) {
    out.word(&dependency.name).word(dependency.kind.name()).words(&dependency.version);
}

fn program(out: &mut Writer, program: &LockedProgram) {
    out.line(0, "program")
        .word(&program.name)
        .word(flag_name(&program.platform))
        .flag("test", program.is_test);
    program.needs.iter().for_each(|needed| identity(out.line(1, "needs"), needed));
    for (name, libraries) in &program.targets {
        out.line(1, "target").word(name);
        each(out, 2, "links", libraries);
    }
}

fn each(out: &mut Writer, depth: usize, keyword: &str, names: &[Name]) {
    for name in names {
        out.line(depth, keyword).word(name);
    }
}

fn dependency(out: &mut Writer, entry: &LockedDependency) {
    identity(out.line(0, "dependency"), &entry.dependency);
    for (name, reason) in &entry.unread {
        out.line(1, "unread").word(name).word(reason);
    }
    for target in &entry.targets {
        let kind = TARGET_KINDS.iter().filter(|(kind, _)| *kind == target.kind).map(|(_, name)| name);
        out.line(1, "target").word(&target.key).words(kind);
        out.flag("package", target.is_in_package).flag("order-assumed", !target.is_order_known);
        each(out, 2, "links", &target.links);
        target.objects.iter().for_each(|it| object(out, it));
    }
    for (name, work) in &entry.shared_work {
        body(out.line(1, "shared").word(name), 2, work);
    }
}

fn object(out: &mut Writer, object: &LockedObject) {
    out.line(2, "object").word(&object.path).value("member", object.member.as_ref());
    out.flag("source-names", object.has_source_names);
    if let Some(image) = &object.image {
        out.line(3, "image").word(&image.name);
        each(out, 4, "loads", &image.loads);
        let lists =
            [("nonlazy-classes", &image.nonlazy_classes), ("nonlazy-categories", &image.nonlazy_categories)];
        for (keyword, positions) in lists.into_iter().filter(|(_, positions)| !positions.is_empty()) {
            out.line(4, keyword).words(positions.iter().map(usize::to_string));
        }
    }
    for class in &object.classes {
        holder(out.line(3, "class").word(&class.name).value("super", class.base.as_ref()), class);
    }
    for category in &object.categories {
        holder(out.line(3, "category").words(&category.base).word(&category.name), category);
    }
    for LockedInitializer { kind, name, may, body: work } in &object.initializers {
        let keyword = if *kind == InitializerKind::Constructor { "constructor" } else { "initializer" };
        body(out.line(3, keyword).word(name).flag("may", *may), 4, work);
    }
    each(out, 3, "sends", &object.sends);
}

fn holder(out: &mut Writer, holder: &LockedHolder) {
    out.value("source-name", holder.source_name.as_ref()).flag("swift", holder.swift.is_some());
    out.flag("metadata-initializer", holder.swift.is_some_and(|swift| swift.has_metadata_initializer));
    out.flag("load", holder.nonlazy == Some(NonLazy::Load));
    out.flag("direct-load", holder.nonlazy == Some(NonLazy::DirectLoad));
    out.flag("nonlazy", holder.nonlazy == Some(NonLazy::Attribute));
    holder.methods.iter().for_each(|it| method(out, it));
    if !holder.hashed_methods.is_empty() {
        out.line(4, "others").words(holder.hashed_methods.iter().map(|hash| format!("{hash:08x}")));
    }
}

fn method(out: &mut Writer, method: &LockedMethod) {
    out.line(4, &method.side.signed(&method.selector));
    match &method.types {
        Types::Spelled(types) => out.value("types", Some(types)),
        Types::Encoded(types) => out.value("encoding", Some(types)),
        Types::Unknown => out,
    };
    out.value("from", method.folded_from.as_ref());
    out.flag("synthesized", method.is_synthesized).flag("protocol", method.is_from_protocol);
    body(out, 5, &method.body);
}

fn body(out: &mut Writer, depth: usize, body: &LockedBody) {
    out.value("body", body.digest.map(|digest| format!("{digest:016x}")));
    out.flag("in-header", body.is_in_header);
    out.flag("deliberate", body.is_deliberate).flag("traced", body.steps.is_some());
    body.steps.iter().flatten().for_each(|it| step(out, depth, it));
}

fn step(out: &mut Writer, depth: usize, step: &LockedStep) {
    let label = |it: &NamedMethod| format!("{}[{} {}]", it.side.sign(), it.class, it.selector);
    let amount = |count: &u32| (*count > 0).then(|| count.to_string());
    match &step.action {
        LockedAction::Messages(class) => out.line(depth, "messages").word(class),
        LockedAction::LooksUp(class) => out.line(depth, "looks-up").word(class),
        LockedAction::Inspects(class) => out.line(depth, "inspects").word(class),
        LockedAction::ScansClasses => out.line(depth, "scans-classes"),
        LockedAction::Resends { method, receiver } => {
            out.line(depth, "resends").word(label(method)).word(receiver)
        }
        LockedAction::Hazard { kind, severity, call, does, awaits_thread } => {
            out.line(depth, "hazard").word(kind).word(severity.name()).word(call).word(does);
            out.flag("awaits-thread", *awaits_thread)
        }
        LockedAction::Swizzles { method, hook } => {
            out.line(depth, "swizzles").word(label(method)).value("with", hook.as_ref())
        }
        LockedAction::TriesToSwizzle(method) => {
            out.line(depth, "unresolved-swizzle").value("of", method.as_ref().map(label))
        }
        LockedAction::Counts { swizzles, calls_not_followed } => {
            out.line(depth, "counts").value("swizzles", amount(swizzles));
            out.value("not-followed", amount(calls_not_followed))
        }
        LockedAction::Shares(name) => out.line(depth, "shares").word(name),
    };
    out.flag("may", step.may).flag("once", step.once);
}
