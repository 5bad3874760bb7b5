//! The file's declarations, with what the rewriter made told apart from what the user wrote.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::Refusal;
use crate::frontend::syntax::declaration::{Declaration, Signature, declaration, signature};
use crate::frontend::syntax::declarator::is_attribute;
use crate::frontend::syntax::lexer::Text;
use crate::frontend::syntax::{Limit, MAX_BRACKET_DEPTH, MAX_TOKENS, Token, TokenKind, Tokens};
use crate::model::Name;
use crate::source::FileId;

/// Lexes everything but the directives, which no longer matter in text that has been preprocessed.
pub fn lex(text: &str, file: FileId) -> Result<Vec<Token<'_>>, Limit> {
    let whole = Text { text, file, offset: 0, version: 0 };
    if text.len() > MAX_TOKENS && whole.kinds().nth(MAX_TOKENS).is_some() {
        return Err(Limit::Tokens);
    }
    let mut tokens = Vec::new();
    let (mut start, mut at) = (0, 0);
    for line in text.split_inclusive('\n') {
        if line.trim_ascii_start().starts_with('#') {
            whole.slice(start..at).lex(&mut tokens);
            start = at + line.len();
        }
        at += line.len();
    }
    whole.slice(start..at).lex(&mut tokens);

    let mut depth = 0_usize;
    for token in &tokens {
        match token.kind {
            TokenKind::Punct(b'(' | b'[' | b'{') if depth == MAX_BRACKET_DEPTH => {
                return Err(Limit::BracketDepth);
            }
            TokenKind::Punct(b'(' | b'[' | b'{') => depth += 1,
            TokenKind::Punct(b')' | b']' | b'}') => depth = depth.saturating_sub(1),
            _ => {}
        }
    }
    Ok(tokens)
}

/// A function that the rewriter made.
pub struct GeneratedFunction {
    pub signature: Signature,
    /// The tokens between the braces.
    pub body: Range<usize>,
}

pub struct Items<'a, 's> {
    pub tokens: &'a [Token<'s>],
    /// The declarations of the user and of the headers.
    pub written: Vec<Range<usize>>,
    /// What is inside the braces of each generated variable's value.
    tables: FxHashMap<&'s str, Range<usize>>,
    /// The functions for methods, blocks and class set-up. Names can collide, so each has a list, in file order.
    functions: FxHashMap<Name, Vec<GeneratedFunction>>,
    /// The members of the struct that stands for each `__block` variable.
    pub byref_structs: FxHashMap<&'s str, Range<usize>>,
}

impl<'a, 's> Items<'a, 's> {
    pub fn new(tokens: &'a [Token<'s>]) -> Self {
        let mut items = Self {
            tokens,
            written: Vec::new(),
            tables: FxHashMap::default(),
            functions: FxHashMap::default(),
            byref_structs: FxHashMap::default(),
        };
        let mut start = 0;
        while start < tokens.len() {
            let found = declaration(tokens, start, false);
            // A class property is left as it was written.
            let is_property = tokens.is(start, b'@') || tokens.is(start.wrapping_sub(1), b'@');
            if !is_property && !items.add_generated(&found) {
                items.written.push(start..found.end.min(tokens.len()));
            } else if tokens.text(start) == "static"
                && tokens.text(start + 1) == "struct"
                && tokens.text(start + 2).contains("_block_impl_")
            {
                // A block's structs are put between `static` and the rest of the variable that holds it.
                items.written.push(start..start + 1);
            }
            start = found.end;
        }
        items
    }

    pub fn table(&self, symbol: &str) -> Result<&'a [Token<'s>], Refusal> {
        let range = self.tables.get(symbol).ok_or_else(|| Refusal::Missing(symbol.to_owned()))?;
        Ok(&self.tokens[range.clone()])
    }

    pub fn functions(&self, name: &str) -> &[GeneratedFunction] {
        self.functions.get(name).map_or(&[], Vec::as_slice)
    }

    /// Records the declaration if the rewriter made it, and says whether it did.
    fn add_generated(&mut self, found: &Declaration) -> bool {
        let (tokens, head) = (self.tokens, found.head.clone());
        // A class's typedef can follow the attributes of the `@interface` that it stands for.
        let is_class = tokens[head.clone()]
            .windows(3)
            .any(|three| three[0].text == "typedef" && three[2].text == "objc_object");
        if is_class || tokens.text(head.start) == "__OBJC_RW_DLLIMPORT" {
            return true;
        }
        if let Some(body) = &found.body {
            let Some(signature) = signature(tokens, head) else { return false };
            let is_method = (signature.name.starts_with("_I_") || signature.name.starts_with("_C_"))
                && tokens[signature.parameters.clone()].iter().any(|token| token.text == "_cmd");
            if !is_method && !is_generated(&signature.name) {
                return false;
            }
            let body = tokens.inside(body.start);
            self.functions
                .entry(signature.name.clone())
                .or_default()
                .push(GeneratedFunction { signature, body });
            return true;
        }
        let (mut name, mut index) = ("", head.start);
        while index < head.end && !tokens.is(index, b'=') {
            match tokens.word(index) {
                Some(word) if !is_attribute(word) => name = word,
                None if tokens.is(index, b'{') && name.starts_with("__Block_byref_") => {
                    self.byref_structs.insert(name, tokens.inside(index));
                }
                _ => {}
            }
            index = tokens.skip(index);
        }
        if is_generated(name) && tokens.is(index, b'=') && tokens.is(index + 1, b'{') {
            self.tables.insert(name, tokens.inside(index + 1));
        }
        is_generated(name)
    }
}

fn is_generated(name: &str) -> bool {
    const PREFIXES: [&str; 13] = [
        "_OBJC_",
        "OBJC_CLASS_",
        "OBJC_METACLASS_",
        "OBJC_CATEGORY_",
        "OBJC_IVAR_",
        "L_OBJC_",
        "__AtAutoreleasePool",
        "__Block_byref_",
        "__CFConstantString",
        "__NSConstantStringImpl",
        "__NSContainer_literal",
        "__Stret",
        "__rw_objc_super",
    ];
    const BLOCK_PARTS: [&str; 5] =
        ["_block_impl_", "_block_func_", "_block_desc_", "_block_copy_", "_block_dispose_"];
    PREFIXES.iter().any(|prefix| name.starts_with(prefix))
        || (name.starts_with("__") && BLOCK_PARTS.iter().any(|part| name.contains(part)))
}
