//! Tells from a sampled stack whether it was taken before `main`, and whose time it is.

use super::symbols::{Match, RootSymbols};
use crate::model::StackFrame;

/// Frames that only `main` and the code after it have.
const MAIN: [&str; 5] = [
    "main",
    "UIApplicationMain",
    "NSApplicationMain",
    "NSExtensionMain",
    "__debug_main_executable_dylib_entry_point",
];
/// Frames that start another thread, or that mean `main` has begun unless the loader is outside them.
const NOT_LAUNCH: [&str; 6] =
    ["thread_start", "_pthread_start", "start_wqthread", "_pthread_wqthread", "dlopen", "exit"];
/// The outermost frames of the main thread, both before `main` and under it.
const START: [&str; 2] = ["start", "start_sim"];
/// Parts of the names of dyld's own functions.
const DYLD: [&str; 6] = ["dyld4::", "dyld3::", "dyld::", "dyldbootstrap::", "_dyld_", "ImageLoader"];
/// Parts of the names of the functions with which dyld and the runtime call roots.
const CALLS_ROOTS: [&str; 6] = [
    "load_images",
    "call_load_methods",
    "call_class_loads",
    "call_category_loads",
    "findAndRunAllInitializers",
    "doModInitFunctions",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Spender<'p> {
    Root(usize),
    /// A `+load` or initializer that is not among the program's roots.
    UnknownRoot(&'p StackFrame),
    /// A name that several roots have.
    AmbiguousRoot(&'p StackFrame),
    /// dyld and the runtime, outside any root.
    Loader,
    /// `main` and what follows it, or another thread.
    NotLaunch,
    NoStack,
}

/// Reads a stack from its outermost frame. The first root on it gets the time.
pub fn spender<'p>(frames: &[&'p StackFrame], roots: &RootSymbols<'_, '_>) -> Spender<'p> {
    // Some tools put the thread's name outside `start`, and that name can be `main`.
    let frames = match frames {
        [_, start, ..] if start.symbol.as_deref() == Some("start") => &frames[1..],
        _ => frames,
    };
    let (mut is_in_loader, mut expects_root, mut entry) = (false, false, None);
    for (index, &frame) in frames.iter().enumerate() {
        let name = frame.symbol.as_deref().unwrap_or_default();
        let is_before_main = is_in_loader || entry.is_some();
        let is_exit = name.contains("LibSystemHelpers::exit");
        if MAIN.contains(&name) || (!is_before_main && (is_exit || NOT_LAUNCH.contains(&name))) {
            return Spender::NotLaunch;
        }
        // A simulator's profile can leave dyld's `start` without a name.
        if !is_before_main && (START.contains(&name) || (index == 0 && frame.symbol.is_none())) {
            is_in_loader = frames.len() == 1 && frame.symbol.is_some();
            continue;
        }
        // In a stripped app, `main` is the unnamed frame that `start` calls outside dyld.
        if !is_before_main && frame.symbol.is_none() && frame.image.is_some() && !is_dyld(frame) {
            return Spender::NotLaunch;
        }
        let is_entry = expects_root && entry.is_none();
        match roots.find(frame, is_entry) {
            Some(Match::Root(root)) => return Spender::Root(root),
            Some(Match::Ambiguous) => return Spender::AmbiguousRoot(frame),
            None if CALLS_ROOTS.iter().any(|part| name.contains(part)) => {
                (is_in_loader, expects_root) = (true, true)
            }
            None if is_dyld(frame) => is_in_loader = true,
            None if is_entry || (entry.is_none() && is_load(name)) => entry = Some(frame),
            None => {}
        }
    }
    match entry {
        Some(frame) => Spender::UnknownRoot(frame),
        None if is_in_loader => Spender::Loader,
        None if frames.is_empty() => Spender::NoStack,
        None => Spender::NotLaunch,
    }
}

fn is_dyld(frame: &StackFrame) -> bool {
    matches!(frame.image.as_deref(), Some("dyld" | "dyld_sim"))
        || frame.symbol.as_deref().is_some_and(|name| DYLD.iter().any(|part| name.contains(part)))
}

fn is_load(name: &str) -> bool {
    name.starts_with("+[") && name.ends_with(" load]")
}
