//! Holds all of a unit's text to the limits, for a compiler that has none. The scanner itself expands
//! only what it needs.

use super::preprocess::{Expander, Span};
use super::translation::Translation;
use super::{Refusal, Scanner};
use crate::frontend::syntax::lexer::Text;
use crate::frontend::syntax::{Kind, Limit, MAX_SYNTAX_DEPTH, Token, Tokens};
use crate::model::{Input, Problem};
use crate::source::Place;

impl Scanner<'_> {
    /// Fails where the source or one of its headers passes a limit.
    pub fn vet(&self, input: &Input) -> Result<(), Problem> {
        let problem = |Refusal { limit, place }| {
            Problem::new(place, format!("the scanner read this in place of libclang: {limit}"))
        };
        let translation = self.translate(input, input.file).map_err(problem)?;
        for layer in translation.layers().map(|layer| &layer.preprocessed) {
            for visit in &layer.headers.visits {
                let whole = Span::new(0..visit.file.text.len());
                vet(layer.headers.text(*visit, whole), &translation).map_err(problem)?;
            }
            vet(layer.code.iter().copied(), &translation).map_err(problem)?;
        }
        Ok(())
    }
}

fn vet<'s>(texts: impl Iterator<Item = Text<'s>>, translation: &Translation<'s>) -> Result<(), Refusal> {
    let mut written = Vec::new();
    texts.for_each(|text| text.lex(&mut written));
    let mut expander = Expander::new(translation.files, &translation.own.preprocessed.macros);
    let tokens = expander.expand(&written).map_err(|limit| Refusal {
        limit,
        place: expander.latest_use().unwrap_or(Place::whole(translation.file)),
    })?;
    check_chains(&tokens)
}

/// A compiler nests each operator of a chain inside the next, and some take far more stack than others.
fn check_chains(tokens: &[Token<'_>]) -> Result<(), Refusal> {
    const COMMAS_PER_LEVEL: usize = 10;
    const LEVELS_PER_KEYWORD: usize = 8;
    let (mut operators, mut commas, mut is_in_list) = (0, 0, false);
    for (index, token) in tokens.iter().enumerate() {
        match (token.kind, token.text) {
            (Kind::Punct(b';'), _) => (operators, commas, is_in_list) = (0, 0, false),
            (Kind::Punct(b','), _) => (operators, commas) = (0, commas + usize::from(!is_in_list)),
            (Kind::Punct(b'{' | b'}'), _) => {
                is_in_list |= tokens.is(index.wrapping_sub(1), b'=');
                operators = 0;
            }
            (Kind::Punct(b'@' | b')' | b']'), _) => {}
            (Kind::Punct(_) | Kind::Operator, _) => operators += 1,
            (
                Kind::Word,
                "sizeof" | "alignof" | "_Alignof" | "__alignof" | "__alignof__" | "__extension__"
                | "__real__" | "__imag__" | "delete" | "throw" | "not" | "compl",
            ) => operators += LEVELS_PER_KEYWORD,
            _ => {}
        }
        if operators + commas / COMMAS_PER_LEVEL > MAX_SYNTAX_DEPTH {
            return Err(Refusal { limit: Limit::SyntaxDepth, place: token.place() });
        }
    }
    Ok(())
}
