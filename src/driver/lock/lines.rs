//! The lock's syntax: lines of words, nested by indentation. A word that needs it is quoted as in JSON.

use std::fmt::Write;
use std::str::FromStr;

const INDENT: &str = "  ";

#[derive(Debug, thiserror::Error)]
#[error("line {line} {cause}")]
pub struct Mistake {
    pub line: usize,
    pub cause: String,
}

/// A line, with the lines that are indented under it.
pub struct Line {
    number: usize,
    words: Vec<String>,
    pub children: Vec<Line>,
}

/// The lock nests no deeper than dependency, target, object, class, method and step.
const MAX_DEPTH: usize = 6;

pub fn parse(text: &str) -> Result<Vec<Line>, Mistake> {
    let mut top = Vec::new();
    for (text, number) in text.lines().zip(1..) {
        let mistake = |cause: &str| Mistake { line: number, cause: cause.to_owned() };
        let content = text.trim_start_matches(INDENT);
        if content.trim().is_empty() || content.starts_with('#') {
            continue;
        }
        if content.starts_with("<<<<<<<") {
            return Err(mistake("starts a merge conflict"));
        }
        let depth = (text.len() - content.len()) / INDENT.len();
        let mut siblings: &mut Vec<Line> = &mut top;
        for level in 1..=depth {
            let parent = siblings.last_mut().filter(|_| level < MAX_DEPTH);
            siblings = &mut parent.ok_or_else(|| mistake("is indented too far"))?.children;
        }
        let words = split(content).ok_or_else(|| mistake("has a broken quotation"))?;
        siblings.push(Line { number, words, children: Vec::new() });
    }
    Ok(top)
}

fn split(text: &str) -> Option<Vec<String>> {
    let (mut words, mut rest) = (Vec::new(), text.trim());
    while !rest.is_empty() {
        let length = if rest.starts_with('"') {
            let mut strings = serde_json::Deserializer::from_str(rest).into_iter::<String>();
            words.push(strings.next()?.ok()?);
            strings.byte_offset()
        } else {
            let word = rest.split_whitespace().next()?;
            words.push(word.to_owned());
            word.len()
        };
        rest = rest[length..].trim_start();
    }
    Some(words)
}

impl Line {
    pub fn keyword(&self) -> &str {
        &self.words[0]
    }

    /// The words after the keyword.
    pub fn rest(&self) -> &[String] {
        &self.words[1..]
    }

    /// The word at a position, where the keyword has position 0.
    pub fn word(&self, position: usize) -> Result<&str, Mistake> {
        self.words.get(position).map(String::as_str).ok_or_else(|| self.mistake("ends too early"))
    }

    pub fn parsed<T: FromStr>(&self, word: &str) -> Result<T, Mistake> {
        self.valid(word, word.parse().ok())
    }

    /// `meaning`, or a mistake about the word that has none.
    pub fn valid<T>(&self, word: &str, meaning: Option<T>) -> Result<T, Mistake> {
        meaning.ok_or_else(|| self.mistake(&format!("has `{word}`, which does not belong there")))
    }

    /// Whether the line has a flag, which is written `(flag)`.
    pub fn has(&self, flag: &str) -> bool {
        self.rest()
            .iter()
            .any(|word| word.strip_prefix('(').and_then(|it| it.strip_suffix(')')) == Some(flag))
    }

    /// The value of a `key=value` word.
    pub fn value(&self, key: &str) -> Option<&str> {
        self.rest().iter().find_map(|word| word.strip_prefix(key)?.strip_prefix('='))
    }

    pub fn unexpected<T>(&self) -> Result<T, Mistake> {
        self.valid(self.keyword(), None)
    }

    pub fn mistake(&self, cause: &str) -> Mistake {
        Mistake { line: self.number, cause: cause.to_owned() }
    }
}

/// Writes what [`parse`] reads.
#[derive(Default)]
pub struct Writer {
    pub text: String,
}

impl Writer {
    pub fn line(&mut self, depth: usize, keyword: &str) -> &mut Self {
        self.text += "\n";
        self.text += &INDENT.repeat(depth);
        self.quote(keyword)
    }

    pub fn word(&mut self, word: impl AsRef<str>) -> &mut Self {
        self.text += " ";
        self.quote(word.as_ref())
    }

    pub fn words(&mut self, words: impl IntoIterator<Item = impl AsRef<str>>) -> &mut Self {
        words.into_iter().fold(self, |writer, word| writer.word(word))
    }

    pub fn flag(&mut self, flag: &str, is_set: bool) -> &mut Self {
        self.words(is_set.then(|| format!("({flag})")))
    }

    pub fn value(&mut self, key: &str, value: Option<impl AsRef<str>>) -> &mut Self {
        self.words(value.map(|value| format!("{key}={}", value.as_ref())))
    }

    pub fn blank_line(&mut self) -> &mut Self {
        self.text += "\n";
        self
    }

    fn quote(&mut self, word: &str) -> &mut Self {
        if word.is_empty() || word.contains(|it: char| it.is_whitespace() || it.is_control() || it == '"') {
            let _ = write!(self.text, "{}", serde_json::Value::from(word));
        } else {
            self.text += word;
        }
        self
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_word_survives() {
        let words = ["plain", "", "two words", "\"", "a\nb\r", "\u{a0}é\u{2028}", "#", "\\"];
        let mut writer = Writer::default();
        writer.line(0, "top").line(1, "inner").words(words);
        assert_eq!(parse(&writer.text).unwrap()[0].children[0].rest(), words);
    }
}
