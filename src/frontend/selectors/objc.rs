//! The selectors that an Objective-C text uses, found in one pass over its tokens.

use super::flag_getter;
use super::written::{Access, WrittenFile};
use crate::frontend::syntax::{TokenKind, Tokens};
use crate::model::{Property, UseForm};
use crate::source::Place;

/// Calls `found` with every selector that the text may send.
pub fn find(file: &WrittenFile<'_>, mut found: impl FnMut(&str, UseForm, Place)) {
    let place = |at: usize| file.tokens[at].place();
    for (at, token) in file.tokens.iter().enumerate() {
        match token.kind {
            TokenKind::Punct(b'[') => {
                if let Some(send) = file.send(at) {
                    found(&send.selector, UseForm::Send, place(send.keywords[0]));
                }
            }
            TokenKind::Punct(b'(') => {
                if let Some(inside) = file.selector_expression(at) {
                    found(&file.joined(inside), UseForm::Selector, place(at + 1));
                }
            }
            TokenKind::Punct(b'.') => {
                if let Some(access) = file.dot_access(at + 1) {
                    accessors(file.tokens.text(at + 1), access, |it| found(it, UseForm::Dot, place(at + 1)));
                }
            }
            TokenKind::String => {
                for key in file.keys(at) {
                    found(key, UseForm::String, place(at));
                    found(&Property::default_setter(key), UseForm::String, place(at));
                }
            }
            _ => {}
        }
    }
}

/// The selectors that dot syntax with a name may send.
fn accessors(name: &str, access: Access, mut found: impl FnMut(&str)) {
    if access != Access::Write {
        found(name);
        found(&flag_getter(name));
    }
    if access != Access::Read {
        found(&Property::default_setter(name));
    }
}
