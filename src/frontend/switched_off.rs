//! The arms of C's `#if` that no build compiles, such as `#if 0`. They are known from one file's text alone.

use std::ops::Range;

use super::scan::directives;
use super::syntax::lexer::next_token;

/// The stretches of a text that are switched off, in order.
pub fn spans(text: &str) -> Vec<Range<usize>> {
    let mut spans = Vec::new();
    let mut open: Vec<Conditional> = Vec::new();
    let mut off_since = None;
    for directive in directives(text.as_bytes()) {
        let line = &text.as_bytes()[directive.clone()];
        let tokens = std::iter::successors(next_token(line, 1), |(_, last)| next_token(line, last.end));
        let words: Vec<_> = tokens.take(3).map(|(_, range)| &line[range]).collect();
        let value = match words[..] {
            [b"if" | b"elif", b"0" | b"false"] => Some(false),
            [b"if" | b"elif", b"1"] | [b"else", ..] => Some(true),
            _ => None,
        };
        let is_settled = match words[..] {
            [b"if" | b"ifdef" | b"ifndef", ..] => Some(off_since.is_some()),
            [b"elif" | b"elifdef" | b"elifndef" | b"else", ..] => open.pop().map(|it| it.is_settled),
            [b"endif", ..] => open.pop().and(None),
            _ => continue,
        };
        open.extend(is_settled.map(|is_settled| Conditional {
            is_off: is_settled || value == Some(false),
            is_settled: is_settled || value == Some(true),
        }));
        if open.last().is_some_and(|innermost| innermost.is_off) {
            off_since.get_or_insert(directive.end);
        } else {
            spans.extend(off_since.take().map(|start| start..directive.start));
        }
    }
    spans
}

/// Whether one of `spans`, which are in order and apart, holds an offset.
pub fn holds(spans: &[Range<usize>], at: usize) -> bool {
    spans[..spans.partition_point(|span| span.start <= at)].last().is_some_and(|span| at < span.end)
}

struct Conditional {
    /// Whether the current arm is switched off.
    is_off: bool,
    /// Whether all later arms are.
    is_settled: bool,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_an_arm_that_no_macro_can_turn_on_is_off() {
        for text in [
            "#if 0 // old\n-\n#if 1\n-\n#else\n-\n#endif\n-\n#elif A\n+\n#else\n+\n#endif\n+",
            "#ifdef A\n+\n#elif 1\n+\n#elif B\n-\n#else\n-\n#endif\n+",
            "#if 0 || A\n+\n#endif\n/*\n#if 0\n*/\n+\n#endif\n#else\n+",
            "#if 0\n+",
        ] {
            for (at, sign) in text.match_indices(['+', '-']) {
                assert_eq!(holds(&spans(text), at), sign == "-", "{at} of {text}");
            }
        }
    }
}
