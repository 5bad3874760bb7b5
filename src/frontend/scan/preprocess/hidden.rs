//! Notices launch code that a condition leaves out for want of a macro, which a missing header may define.

use super::arms::DirectiveContext;
use super::expand::Expander;
use crate::frontend::scan::outline::{Part, Test};
use crate::frontend::syntax::declaration::constructor_priority;
use crate::frontend::syntax::{Token, TokenBuffer, lex_grouped};
use crate::model::{Name, Problem};

/// `left_out` are the parts that are skipped because `test` gave `value`. `missing` are the headers that have not
/// been found so far.
pub fn hidden_launch_code<'m>(
    context: DirectiveContext<'_, '_>,
    test: Test,
    value: bool,
    left_out: &[Part],
    missing: impl DoubleEndedIterator<Item = &'m Name> + Clone,
) -> Option<Problem> {
    let latest = missing.clone().next_back()?;
    let (name, span) = context.deciding_unknown(test, value)?;
    let code = launch_code_in(context, left_out)?;

    // A library's macros share their first word. If some are defined, its headers were found, and this one is
    // a build setting unless a header of that name is missing too.
    let family = name.split_inclusive('_').next()?;
    let word = family.trim_end_matches('_').to_lowercase();
    let namesake = missing.rev().find(|header| header.to_lowercase().contains(&word));
    let header = namesake.or_else(|| (!context.macros.has_name_starting_with(family)).then_some(latest))?;
    let message = format!(
        "a {code} was left out because `{name}` is not defined, but {header} was not found and may define it; \
         add that header, or decide with `-D {name}` or `-U {name}`"
    );
    Some(Problem::doubt(context.place(span), message))
}

/// What launch code the text among `parts` defines, as the user would call it.
fn launch_code_in(context: DirectiveContext<'_, '_>, parts: &[Part]) -> Option<&'static str> {
    let text = |part: &Part| if let Part::Text(span) = part { Some(context.text(*span)) } else { None };
    let mut written = TokenBuffer::spare();
    lex_grouped(&parts.iter().filter_map(text).collect::<Vec<_>>(), &mut written).ok()?;
    let tokens = Expander::new(context.preprocessor.files, context.macros).expand(&written).ok()?;
    let is_load = |header: &[Token<'_>]| {
        header.iter().map(|token| token.text).take(5).eq(["+", "(", "void", ")", "load"])
            && !header[5].is(b':')
    };
    if tokens.windows(6).any(is_load) {
        return Some("+load");
    }
    constructor_priority(&tokens, 0..tokens.len()).map(|_| "constructor")
}
