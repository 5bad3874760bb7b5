//! Declarations for the names that clang reports as unknown, so that the next parse keeps the
//! superclasses, categories and properties that use them.

use std::collections::{BTreeMap, BTreeSet};

use super::wrapper::CompileError;
use crate::model::Name;

/// What an unknown name is declared as. Where its uses suggest two of these, the later variant wins.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum StandIn {
    Value,
    Macro,
    /// A class that is only pointed to. A later header may still define it.
    Pointee,
    Class,
    GenericClass(usize),
}

#[derive(Default)]
pub struct StandIns {
    types: BTreeMap<Name, StandIn>,
    protocols: BTreeSet<Name>,
}

impl StandIns {
    /// Adds a stand-in for each name that the errors report as unknown. Returns whether any is new.
    pub fn learn(&mut self, errors: &[CompileError<'_>]) -> bool {
        let before = (self.types.clone(), self.protocols.len());
        for error in errors {
            let starts = |texts: &[&str]| texts.iter().any(|text| error.message.starts_with(text));
            let name = error.message.split('\'').nth(1).map_or_else(|| error.location.token(), Name::new);
            if super::words(&name).next() != Some(&name) {
                continue;
            }
            let stand_in = if starts(&["cannot find protocol declaration for", "no type or protocol named"]) {
                self.protocols.insert(name);
                continue;
            } else if starts(&[
                "cannot find interface declaration for",
                "attempting to use the forward class",
                "cannot define category for undefined class",
                "cannot define class extension for undefined class",
            ]) {
                StandIn::Class
            } else if starts(&["unknown type name", "expected a type", "no template named"]) {
                stand_in_for_use(&name, error.location.written_text())
            } else {
                continue;
            };
            let known = self.types.entry(name).or_insert(stand_in);
            *known = stand_in.max(*known);
        }
        self.types != before.0 || self.protocols.len() > before.1
    }

    pub fn declarations(&self, is_objc: bool, has_nsobject: bool) -> String {
        let inherits = if has_nsobject { " : NSObject" } else { "" };
        let protocols = self.protocols.iter().map(|name| format!("@protocol {name} @end\n"));
        let types = self.types.iter().map(|(name, stand_in)| match stand_in {
            StandIn::Macro => format!("#define {name}\n"),
            _ if !is_objc => format!("typedef long {name};\n"),
            // Unlike a number, `id` suits a property with any attributes.
            StandIn::Value => format!("typedef id {name};\n"),
            StandIn::Pointee => format!("@class {name};\n"),
            StandIn::Class => format!("@interface {name}{inherits} @end\n"),
            StandIn::GenericClass(count) => {
                let parameters: Vec<_> = (0..*count).map(|index| format!("T{index}")).collect();
                format!("@interface {name}<{}>{inherits} @end\n", parameters.join(", "))
            }
        });
        protocols.chain(types).collect()
    }
}

/// Chooses a stand-in from how `name` is used. `text` starts at that use, or at the macro that holds it.
fn stand_in_for_use(name: &str, text: &[u8]) -> StandIn {
    let after = text.strip_prefix(name.as_bytes()).unwrap_or(b"*").trim_ascii_start();
    let is_macro_like = name.contains('_') && !name.contains(|letter: char| letter.is_ascii_lowercase());
    match after.first() {
        Some(b'<') => {
            let arguments = after.split(|byte| matches!(byte, b'>' | b'\n')).next().unwrap_or_default();
            let count = arguments.split(|byte| *byte == b',').count();
            if arguments.contains(&b'*') { StandIn::GenericClass(count) } else { StandIn::Pointee }
        }
        Some(b'*') => StandIn::Pointee,
        _ if is_macro_like => StandIn::Macro,
        _ => StandIn::Value,
    }
}
