//! Phrases for the views that the terminal, the HTML page and Markdown share. All are plain text.

use super::terminal::counted;
use crate::source::Location;
use crate::view::{Certainty, Counts, EventKind, EventView, MeasuredView, OrderView, ProgramView};

pub const SCORE_MEANING: &str = "A score is counted work, not time: realizing a class with ten methods is 1.";

/// `link order from Shop.xcodeproj`.
pub fn link_order(order: &OrderView) -> String {
    match (order.link_order, order.link_order_source.as_str()) {
        (Certainty::Known, "") => "link order known".to_owned(),
        (Certainty::Known, source) => format!("link order from {source}"),
        (Certainty::Assumed, "") => "link order assumed".to_owned(),
        (Certainty::Assumed, reason) => format!("link order assumed: {reason}"),
    }
}

/// What the simulation of a program rests on.
pub fn basis(program: &ProgramView) -> String {
    format!("{}, linker {}; {}", program.platform, program.linker, link_order(&program.order))
}

/// `14 +load, 2 constructors, 1 +initialize`.
pub fn roots(counts: &Counts) -> String {
    let constructors = counted(counts.constructors, "constructor", "constructors");
    format!("{} +load, {constructors}, {} +initialize", counts.loads, counts.initializes)
}

/// What the counted code does, the heavy kinds first. Counts of zero are left out.
pub fn work(counts: &Counts) -> String {
    let heavy = counts.heavy_calls.iter().map(|(kind, count)| (*count, heavy_calls(kind, *count)));
    let others = [
        (counts.swizzles, "swizzle", "swizzles"),
        (counts.classes_realized, "class realized", "classes realized"),
        (counts.methods_prepared, "method prepared", "methods prepared"),
        (counts.categories_attached, "category attached", "categories attached"),
        (counts.initializes, "+initialize", "+initialize"),
        (counts.calls_not_followed, "call not followed", "calls not followed"),
    ];
    let all = heavy.chain(others.map(|(count, one, many)| (count, counted(count, one, many))));
    let parts: Vec<String> = all.filter(|(count, _)| *count > 0).map(|(_, text)| text).collect();
    if parts.is_empty() { "no counted work".to_owned() } else { parts.join(", ") }
}

pub fn heavy_calls(kind: &str, count: usize) -> String {
    let kind = match kind {
        "io" => "I/O",
        "ui" => "UI",
        other => other,
    };
    counted(count, &format!("{kind} call"), &format!("{kind} calls"))
}

/// `12.0 ms`.
pub fn milliseconds(time: f64) -> String {
    format!("{time:.1} ms")
}

/// What an event's label does not say.
pub fn remarks(event: &EventView) -> Vec<&str> {
    let remarks = [
        (event.kind == EventKind::Constructor).then_some("constructor"),
        (event.kind == EventKind::CxxInitializer).then_some("C++ initializer"),
        event.may.then_some("may run"),
        (!event.body_read).then_some("body not read"),
        event.note.as_deref(),
    ];
    remarks.into_iter().flatten().collect()
}

/// `Store.m:3`, or only the file where it has no lines.
pub fn place(location: &Location) -> String {
    location.line.map_or_else(|| location.file.clone(), |line| format!("{}:{line}", location.file))
}

/// What a profile says about a whole launch: each sentence, and whether it is a warning.
pub fn profile_sentences(measured: &MeasuredView) -> Vec<(String, bool)> {
    let of = measured.process.as_ref().map(|name| format!(" in {name}")).unwrap_or_default();
    let mut sentences = Vec::new();
    if measured.before_main_ms == 0.0 {
        let sentence =
            format!("The profile has no sample before main{of}. Record with the App Launch template.");
        sentences.push((sentence, true));
    } else {
        let (all, in_roots) = (milliseconds(measured.before_main_ms), milliseconds(measured.in_roots_ms));
        sentences.push((format!("Measured {all} before main{of}, {in_roots} of it in known roots."), false));
    }
    if measured.unsymbolicated_ms > 0.0 {
        let time = milliseconds(measured.unsymbolicated_ms);
        let sentence = format!(
            "{time} is in roots that are not symbolicated, so a known root may take longer than shown."
        );
        sentences.push((sentence, true));
    }
    let left_out =
        [(measured.other_ms, "after main or on other threads"), (measured.without_stack_ms, "with no stack")];
    let left_out = left_out.iter().filter(|(time, _)| *time > 0.0);
    let left_out: Vec<_> =
        left_out.map(|(time, reason)| format!("{} {reason}", milliseconds(*time))).collect();
    if !left_out.is_empty() {
        sentences.push((format!("Not counted: {}.", left_out.join("; ")), false));
    }
    if measured.unit_assumed {
        sentences.push(("Folded stacks have no unit, so each count is taken as 1 ms.".to_owned(), false));
    }
    sentences
}
