//! The OpenStep property list in which Xcode saves `project.pbxproj`.
//!
//! The `plist` crate reads on past a comment that ends in `**/`, turns an id or a file name of digits into an
//! integer, and is slow on a large project. So it is given only the strings that have escapes.

use memchr::{memchr, memchr_iter, memchr2, memmem};
use plist::{Dictionary, Value};

pub const MAX_NESTING: usize = 64;
pub const ENDS_TOO_SOON: &str = "it ends too soon";

pub fn too_deep() -> String {
    format!("it nests deeper than the limit of {MAX_NESTING}")
}

pub fn parse(text: &str) -> Result<Value, String> {
    let mut parser = Parser { text, at: 0, comment_end: memmem::Finder::new("*/") };
    let value = parser.value(0)?.ok_or_else(|| parser.fault("a bracket closes nothing"))?;
    match parser.next_byte() {
        None => Ok(value),
        Some(_) => Err(parser.fault("text follows the last bracket")),
    }
}

struct Parser<'t> {
    text: &'t str,
    at: usize,
    comment_end: memmem::Finder<'static>,
}

impl<'t> Parser<'t> {
    /// The next value, or `None` at the bracket that closes a list or a table.
    fn value(&mut self, depth: usize) -> Result<Option<Value>, String> {
        let value = match self.next_byte().ok_or(ENDS_TOO_SOON)? {
            b'(' | b'{' if depth == MAX_NESTING => return Err(too_deep()),
            b'(' => self.list(depth + 1)?,
            b'{' => self.table(depth + 1)?,
            b')' | b'}' => {
                self.at += 1;
                return Ok(None);
            }
            b'"' => self.quoted()?,
            _ => self.word().into(),
        };
        Ok(Some(value))
    }

    fn list(&mut self, depth: usize) -> Result<Value, String> {
        self.at += 1;
        std::iter::from_fn(|| self.value(depth).transpose()).collect::<Result<_, _>>().map(Value::Array)
    }

    fn table(&mut self, depth: usize) -> Result<Value, String> {
        self.at += 1;
        let mut table = Dictionary::new();
        while let Some(key) = self.value(depth)? {
            let key = key.into_string().ok_or_else(|| self.fault("a value has no key"))?;
            table.insert(key, self.value(depth)?.ok_or_else(|| self.fault("a key has no value"))?);
        }
        Ok(table.into())
    }

    fn quoted(&mut self) -> Result<Value, String> {
        let (rest, mut length) = (self.rest(), 1);
        loop {
            let found = rest.get(length..).and_then(|inside| memchr2(b'"', b'\\', inside));
            length += found.ok_or_else(|| self.fault("a quote is never closed"))? + 1;
            if rest[length - 1] == b'"' {
                break;
            }
            length += 1;
        }
        let quoted = self.take(length);
        if quoted.contains('\\') {
            return Value::from_reader_ascii(quoted.as_bytes())
                .map_err(|_| self.fault("an escape is not valid"));
        }
        Ok(quoted[1..length - 1].into())
    }

    fn word(&mut self) -> &'t str {
        let rest = self.rest();
        let ends = |at: &usize| match rest[*at..] {
            [b'{' | b'}' | b'(' | b')' | b'"', ..] | [b'/', b'*', ..] => true,
            _ => is_separator(rest[*at]),
        };
        self.take((0..rest.len()).find(ends).unwrap_or(rest.len()))
    }

    /// Moves past separators and comments, and gives the byte that follows them.
    fn next_byte(&mut self) -> Option<u8> {
        loop {
            self.at += match self.rest() {
                [b'/', b'*', rest @ ..] => 2 + self.comment_end.find(rest).map_or(rest.len(), |at| at + 2),
                [b'/', b'/', rest @ ..] => 2 + memchr(b'\n', rest).unwrap_or(rest.len()),
                [byte, ..] if is_separator(*byte) => 1,
                rest => return rest.first().copied(),
            };
        }
    }

    fn rest(&self) -> &'t [u8] {
        &self.text.as_bytes()[self.at..]
    }

    fn take(&mut self, length: usize) -> &'t str {
        self.at += length;
        &self.text[self.at - length..self.at]
    }

    fn fault(&self, what: &str) -> String {
        let line = memchr_iter(b'\n', &self.text.as_bytes()[..self.at]).count() + 1;
        format!("{what} in line {line}")
    }
}

/// The order of the words alone tells keys from values, so punctuation counts as a space.
fn is_separator(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | b'\n' | b'=' | b';' | b',')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_reads_what_the_plist_crate_does() {
        let text = r#"// a
            { list = (a/b, "c d", (), { e = ""; },); /* b */ "é" = "\"\U00e9\\"; last = $x.y; }"#;
        assert_eq!(parse(text), Ok(Value::from_reader_ascii(text.as_bytes()).unwrap()));
    }

    #[test]
    fn a_fault_is_named_with_its_line() {
        for (text, fault) in [
            ("{\n a = \"b\\\";\n}", "a quote is never closed in line 2"),
            ("{\n a = \"\\é\";\n}", "an escape is not valid in line 2"),
            ("{ a = b;\n c = ; }", "a key has no value in line 2"),
            ("{ (a) = b; }", "a value has no key in line 1"),
            ("{}\n\n}", "text follows the last bracket in line 3"),
            (")", "a bracket closes nothing in line 1"),
            ("{ a = (b, /* c", ENDS_TOO_SOON),
        ] {
            assert_eq!(parse(text), Err(fault.to_owned()), "{text}");
        }
    }
}
