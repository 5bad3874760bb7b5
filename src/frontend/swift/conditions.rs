//! Swift's `#if`. An arm is read only if it is surely compiled, so two exclusive arms never pair.

use super::lexer::{Kind, Lexer, Token};
use crate::model::{Arch, CompileSettings, Define, Platform};

const MAX_DEPTH: usize = 32;

/// The tokens outside `#if`, and those of the arms that are surely compiled.
pub fn compiled<'t>(lexer: &mut Lexer<'t>, file: &'t str, settings: &CompileSettings) -> Vec<Token<'t>> {
    let evaluator = Evaluator { file, settings };
    let mut tokens = lexer.peekable();
    let mut result = Vec::new();
    let mut open: Vec<Arm> = Vec::new();
    while let Some(token) = tokens.next() {
        let current = open.last().copied().unwrap_or(Arm::Taken);
        if token.kind != Kind::Directive || !matches!(token.text, "if" | "elseif" | "else" | "endif") {
            result.extend((current == Arm::Taken).then_some(token));
            continue;
        }
        let condition: Vec<_> = std::iter::from_fn(|| tokens.next_if(|next| !next.starts_line)).collect();
        let arm = || match evaluator.any(&condition, 0) {
            Some(true) => Arm::Taken,
            Some(false) => Arm::Passed,
            None => Arm::Closed,
        };
        if token.text != "if" {
            open.pop();
        }
        open.push(match (token.text, current) {
            ("endif", _) => continue,
            ("if", Arm::Taken) | ("elseif", Arm::Passed) => arm(),
            ("else", Arm::Passed) => Arm::Taken,
            _ => Arm::Closed,
        });
    }
    result
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Arm {
    Taken,
    /// It is not compiled, and a later one may be.
    Passed,
    /// Neither it nor a later one is sure to be compiled.
    Closed,
}

/// Gives `None` for what the settings do not decide.
struct Evaluator<'a> {
    file: &'a str,
    settings: &'a CompileSettings,
}

impl Evaluator<'_> {
    fn any(&self, tokens: &[Token<'_>], depth: usize) -> Option<bool> {
        let all = |term| combine(operands(term, b'&').map(|factor| self.factor(factor, depth)), false);
        combine(operands(tokens, b'|').map(all), true)
    }

    fn factor(&self, tokens: &[Token<'_>], depth: usize) -> Option<bool> {
        let negations = tokens.iter().take_while(|token| token.kind == Kind::Symbol(b'!')).count();
        let value = match &tokens[negations..] {
            [group] if group.kind == Kind::Group(b'(') && depth < MAX_DEPTH => {
                self.any(&Lexer::new(self.file, group.span()).collect::<Vec<_>>(), depth + 1)
            }
            [flag] => self.flag(flag.text),
            [test, argument] => self.test(test.text, argument.text.trim()),
            _ => None,
        };
        Some(value? == (negations % 2 == 0))
    }

    fn flag(&self, name: &str) -> Option<bool> {
        let defined = self.settings.defines.iter().rev().find_map(|define| match define {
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

    fn test(&self, name: &str, argument: &str) -> Option<bool> {
        let platform = self.settings.platform;
        Some(match (name, argument) {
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
            ("arch", _) => argument == if self.settings.arch == Arch::Arm64 { "arm64" } else { "x86_64" },
            ("swift" | "compiler", _) => {
                // Any toolchain in use has reached Swift 5; which later one is not known.
                let major = argument.trim_start_matches(['>', '<', '=', ' ']).split('.').next()?;
                (major.parse::<u32>().ok()? <= 5).then(|| argument.starts_with('>'))?
            }
            _ => return None,
        })
    }
}

fn operands<'a, 't>(tokens: &'a [Token<'t>], operator: u8) -> impl Iterator<Item = &'a [Token<'t>]> {
    tokens.split(move |token| token.kind == Kind::Symbol(operator)).filter(|operand| !operand.is_empty())
}

/// One `decisive` operand settles `||` or `&&`, even beside unknown ones.
fn combine(values: impl Iterator<Item = Option<bool>>, decisive: bool) -> Option<bool> {
    let mut result = Some(!decisive);
    for value in values {
        match value {
            Some(value) if value == decisive => return Some(decisive),
            Some(_) => {}
            None => result = None,
        }
    }
    result
}
