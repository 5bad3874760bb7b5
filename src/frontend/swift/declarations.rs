//! Splits Swift tokens into declarations, and finds the classes and extensions of a file.

use std::ops::Range;

use super::conditions;
use super::lexer::{self, Lexer, Token};
use crate::model::CompileSettings;

pub struct File<'t> {
    pub types: Vec<TypeDeclaration<'t>>,
    pub unclosed: Option<usize>,
}

pub fn parse<'t>(text: &'t str, settings: &CompileSettings) -> File<'t> {
    let mut lexer = Lexer::new(text, 0..text.len());
    let tokens = conditions::compiled(&mut lexer, text, settings);
    let types = split(&tokens).filter_map(TypeDeclaration::new).collect();
    File { types, unclosed: lexer.unclosed }
}

pub struct TypeDeclaration<'t> {
    pub kind: Kind,
    pub prefix: Prefix<'t>,
    pub name: &'t str,
    pub offset: usize,
    pub is_generic: bool,
    /// The superclass, if any, and then the protocols.
    pub inherited: Vec<&'t str>,
    pub body: Range<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Class,
    Extension,
    /// A struct, enum, actor or protocol.
    Other,
}

impl<'t> TypeDeclaration<'t> {
    fn new(declaration: Declaration<'_, 't>) -> Option<Self> {
        let kind = match declaration.keyword.text {
            "class" => Kind::Class,
            // `@implementation` supplies the body of a class that an Objective-C header declares.
            "extension" if !declaration.prefix.is_implementation => Kind::Extension,
            "struct" | "enum" | "actor" | "protocol" => Kind::Other,
            _ => return None,
        };
        let body = declaration.rest.iter().position(|token| token.kind == lexer::Kind::Group(b'{'))?;
        let head = declaration.rest[..body].split(|token| token.is_word("where")).next()?;
        let is_generic = head.get(1).is_some_and(|token| token.kind == lexer::Kind::Symbol(b'<'));
        let mut names = without_generic_arguments(head);
        names.retain(|token| token.kind != lexer::Kind::Attribute);
        let mut names = names.split(|token| matches!(token.kind, lexer::Kind::Symbol(b':' | b',' | b'&')));
        Some(Self {
            kind,
            name: type_name(names.next()?)?,
            offset: declaration.keyword.offset,
            is_generic,
            inherited: names.map(|name| type_name(name).unwrap_or_default()).collect(),
            body: declaration.rest[body].span(),
            prefix: declaration.prefix,
        })
    }

    /// Whether it is a class that Objective-C code could name.
    pub fn is_named_class(&self) -> bool {
        self.kind == Kind::Class
            && !self.is_generic
            && (!self.prefix.is_private || self.prefix.objc_name.is_some())
    }

    /// The first inherited name, unless it reads as a protocol's.
    pub fn superclass(&self) -> Option<&'t str> {
        const ENDINGS: [&str; 7] =
            ["able", "ible", "Delegate", "DataSource", "Protocol", "ObservableObject", "Error"];
        let first = *self.inherited.first().filter(|name| self.kind == Kind::Class && !name.is_empty())?;
        (first == "NSError" || !ENDINGS.iter().any(|ending| first.ends_with(ending))).then_some(first)
    }

    pub fn adopts_protocols(&self) -> bool {
        self.inherited.len() > usize::from(self.superclass().is_some())
    }
}

fn without_generic_arguments<'t>(tokens: &[Token<'t>]) -> Vec<Token<'t>> {
    let mut depth = 0_usize;
    let is_outside = |token: &Token<'_>| {
        let before = depth;
        match token.kind {
            lexer::Kind::Symbol(b'<') => depth += 1,
            lexer::Kind::Symbol(b'>') => depth = depth.saturating_sub(1),
            _ => {}
        }
        before == 0 && depth == 0
    };
    tokens.iter().copied().filter(is_outside).collect()
}

/// A name, alone or after a system module's. Any other dotted name may be a nested type.
fn type_name<'t>(tokens: &[Token<'t>]) -> Option<&'t str> {
    const MODULES: [&str; 6] = ["Foundation", "ObjectiveC", "UIKit", "AppKit", "QuartzCore", "WebKit"];
    match tokens {
        [name] if name.kind == lexer::Kind::Word => Some(name.text),
        [module, _, name] if MODULES.contains(&module.text) => Some(name.text),
        _ => None,
    }
}

/// A keyword, what stands before it, and the tokens up to the next declaration's keyword.
pub struct Declaration<'a, 't> {
    pub prefix: Prefix<'t>,
    pub keyword: Token<'t>,
    pub rest: &'a [Token<'t>],
}

/// The attributes and modifiers that decide what Objective-C sees.
#[derive(Default)]
pub struct Prefix<'t> {
    /// `@objc`, or an attribute that implies it.
    pub is_objc: bool,
    /// What `@objc(…)` holds.
    pub objc_name: Option<&'t str>,
    /// `@nonobjc`, or `@NSManaged`, whose accessors are made at run time.
    pub has_no_method: bool,
    pub is_implementation: bool,
    pub is_static: bool,
    pub is_override: bool,
    pub is_private: bool,
    pub has_private_setter: bool,
}

pub fn split<'a, 't>(tokens: &'a [Token<'t>]) -> impl Iterator<Item = Declaration<'a, 't>> {
    let keywords: Vec<usize> = (0..tokens.len()).filter(|index| is_keyword(tokens, *index)).collect();
    (0..keywords.len()).map(move |nth| {
        let (index, end) = (keywords[nth], keywords.get(nth + 1).copied().unwrap_or(tokens.len()));
        Declaration {
            prefix: Prefix::before(&tokens[..index]),
            keyword: tokens[index],
            rest: &tokens[index + 1..end],
        }
    })
}

fn is_keyword(tokens: &[Token<'_>], index: usize) -> bool {
    let previous = index.checked_sub(1).map(|index| &tokens[index]);
    let names_something = previous.is_some_and(|previous| {
        matches!(previous.kind, lexer::Kind::Symbol(b'.' | b':'))
            || previous.kind == lexer::Kind::Word
                && matches!(previous.text, "import" | "func" | "var" | "let")
    });
    let is_modifier = || {
        tokens
            .get(index + 1)
            .is_some_and(|next| matches!(next.text, "func" | "var" | "let") || is_modifier(next))
    };
    tokens[index].kind == lexer::Kind::Word
        && !names_something
        && match tokens[index].text {
            "class" => !is_modifier(),
            "extension" | "struct" | "enum" | "actor" | "protocol" | "func" | "init" | "var" | "let"
            | "subscript" | "typealias" | "deinit" => true,
            _ => false,
        }
}

fn is_modifier(token: &Token<'_>) -> bool {
    const MODIFIERS: [&str; 17] = [
        "public",
        "open",
        "internal",
        "package",
        "private",
        "fileprivate",
        "static",
        "class",
        "final",
        "dynamic",
        "override",
        "convenience",
        "required",
        "lazy",
        "weak",
        "unowned",
        "nonisolated",
    ];
    token.kind == lexer::Kind::Word && MODIFIERS.contains(&token.text)
}

impl<'t> Prefix<'t> {
    /// Reads backwards from a keyword.
    pub fn before(mut tokens: &[Token<'t>]) -> Self {
        let mut prefix = Self::default();
        loop {
            let (word, argument);
            (tokens, word, argument) = match tokens {
                [rest @ .., word, group] if group.kind == lexer::Kind::Group(b'(') => {
                    (rest, word, Some(group.text.trim()))
                }
                [rest @ .., word] => (rest, word, None),
                [] => return prefix,
            };
            if word.kind != lexer::Kind::Attribute && !is_modifier(word) {
                return prefix;
            }
            match word.text {
                "objc" => (prefix.is_objc, prefix.objc_name) = (true, argument),
                "IBAction" | "IBSegueAction" | "IBOutlet" | "IBInspectable" | "GKInspectable" => {
                    prefix.is_objc = true
                }
                "nonobjc" | "NSManaged" => prefix.has_no_method = true,
                "implementation" | "_objcImplementation" => prefix.is_implementation = true,
                "static" | "class" => prefix.is_static = true,
                "override" => prefix.is_override = true,
                "private" | "fileprivate" if argument.is_some() => prefix.has_private_setter = true,
                "private" | "fileprivate" => prefix.is_private = true,
                _ => {}
            }
        }
    }
}
