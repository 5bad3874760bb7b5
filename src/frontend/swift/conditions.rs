//! Decides the conditions of Swift's `#if` from a file's compile settings.

use std::ops::Range;

use crate::model::{Arch, CompileSettings, Define, Platform};
use crate::swift::{Lexer, Token, compiled_tokens, passed_spans};

/// The tokens that are surely compiled with `settings`.
pub fn compiled<'t>(lexer: &mut Lexer<'t>, settings: &CompileSettings) -> Vec<Token<'t>> {
    compiled_tokens(lexer, |name, argument| decide(settings, name, argument))
}

/// The stretches of a file that are not surely compiled with `settings`.
pub fn unread_spans(text: &str, settings: &CompileSettings) -> Vec<Range<usize>> {
    passed_spans(text, |name, argument| decide(settings, name, argument))
}

fn decide(settings: &CompileSettings, name: &str, argument: Option<&str>) -> Option<bool> {
    argument.map_or_else(|| is_set(settings, name), |argument| passes(settings, name, argument))
}

fn is_set(settings: &CompileSettings, name: &str) -> Option<bool> {
    let defined = settings.defines.iter().rev().find_map(|define| match define {
        Define::Set(text) => {
            let (defined, value) = text.split_once('=').unwrap_or((text, "1"));
            (defined == name).then_some(value != "0")
        }
        Define::Unset(undefined) => (undefined == name).then_some(false),
    });
    defined.or(match name {
        "true" => Some(true),
        "false" | "DEBUG" => Some(false),
        _ => None,
    })
}

fn passes(settings: &CompileSettings, test: &str, argument: &str) -> Option<bool> {
    let platform = settings.platform;
    Some(match (test, argument) {
        ("os", "iOS") => matches!(platform, Platform::Ios | Platform::Maccatalyst),
        ("os", "macOS" | "OSX") => platform == Platform::Macos,
        ("os", "tvOS") => platform == Platform::Tvos,
        ("os", "watchOS") | ("canImport", "WatchKit") => platform == Platform::Watchos,
        ("os", "visionOS" | "xrOS") => platform == Platform::Visionos,
        ("os", _) | ("targetEnvironment", "simulator") | ("canImport", "Glibc") => false,
        ("targetEnvironment", "macCatalyst") => platform == Platform::Maccatalyst,
        ("canImport", "UIKit") => platform != Platform::Macos,
        ("canImport", "AppKit" | "Cocoa") => matches!(platform, Platform::Macos | Platform::Maccatalyst),
        ("canImport", "Foundation" | "Darwin" | "ObjectiveC") | ("_runtime", "_ObjC") => true,
        ("arch", _) => argument == if settings.arch == Arch::Arm64 { "arm64" } else { "x86_64" },
        ("swift" | "compiler", _) => {
            // Any toolchain in use has reached Swift 5; which later one is not known.
            let major = argument.trim_start_matches(['>', '<', '=', ' ']).split('.').next()?;
            (major.parse::<u32>().ok()? <= 5).then(|| argument.starts_with('>'))?
        }
        _ => return None,
    })
}
