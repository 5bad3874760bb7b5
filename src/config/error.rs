//! Mistakes in the settings, each with its place and the likely intent.

use std::ops::Range;

use miette::SourceSpan;
use toml::Spanned;

use crate::catalog::did_you_mean;
use crate::source::{FileId, Place, Sources};

#[derive(Debug, thiserror::Error, miette::Diagnostic)]
pub enum Error {
    #[error("{0}")]
    Unreadable(String),
    #[error("{position}: {message}")]
    Invalid {
        /// `file:line:column`.
        position: String,
        message: String,
        #[help]
        help: Option<String>,
        #[source_code]
        text: String,
        #[label]
        span: SourceSpan,
    },
}

/// What is wrong with a range of the text.
#[derive(Debug)]
pub struct Mistake {
    span: Range<usize>,
    message: String,
    help: Option<String>,
}

impl Mistake {
    pub fn at<T>(value: &Spanned<T>, message: impl Into<String>) -> Self {
        Self { span: value.span(), message: message.into(), help: None }
    }

    pub fn with_help(self, help: impl Into<Option<String>>) -> Self {
        Self { help: help.into(), ..self }
    }

    pub fn in_file(self, file: FileId, sources: &Sources) -> Error {
        let at = sources.locate(Place::offset(file, self.span.start));
        Error::Invalid {
            position: format!("{}:{}:{}", at.file, at.line.unwrap_or(1), at.column.unwrap_or(1)),
            message: self.message,
            help: self.help,
            text: sources.text(file).unwrap_or_default().to_owned(),
            span: self.span.into(),
        }
    }
}

/// Phrases in serde's messages, each with the wording that a TOML user would expect.
const PLAIN_WORDS: [(&str, &str); 10] = [
    ("wanted string or table", "expected a word in quotes"),
    ("unknown field", "unknown key"),
    ("missing field", "missing key"),
    ("unknown variant", "unknown value"),
    ("invalid type: map", "invalid type: a table"),
    ("invalid type: sequence", "invalid type: a list"),
    ("expected a map", "expected a table"),
    ("expected a sequence", "expected a list"),
    ("expected usize", "expected a whole number"),
    ("expected u64", "expected a whole number"),
];

/// The keys that stand before the first table. Added at the end of a file, they land in its last table.
const TOP_KEYS: &[&str] = &[
    "version",
    "baseline",
    "baseline-notes",
    "fail-on-incomplete",
    "exclude",
    "system",
    "packages",
    "vendored",
    "prefixes",
    "defines",
    "linker",
    "platform",
    "arch",
];

pub fn misplaced_key_help(typed: &str) -> Option<String> {
    TOP_KEYS.contains(&typed).then(|| format!("move `{typed}` above the first `[table]` of the file"))
}

impl From<toml::de::Error> for Mistake {
    /// Serde tells which keys or values it knows only in its message: "unknown field `a`, expected `b`".
    fn from(error: toml::de::Error) -> Self {
        let span = error.span().unwrap_or_default();
        let message =
            PLAIN_WORDS.iter().fold(error.message().to_owned(), |text, (old, new)| text.replace(old, new));
        let unknown = message.split_once(", expected ").filter(|(what, _)| what.starts_with("unknown "));
        let Some((what, expected)) = unknown else {
            let wants_double_brackets = message.ends_with("a table, expected a list");
            let help = wants_double_brackets.then(|| "a list of tables is written `[[name]]`".to_owned());
            return Self { span, message, help };
        };
        let quoted = |text| str::split(text, '`').skip(1).step_by(2);
        let typed = quoted(what).next().unwrap_or_default();
        let help = misplaced_key_help(typed).or_else(|| did_you_mean(typed, quoted(expected)));
        Self { span, message: what.to_owned(), help: help.or_else(|| Some(format!("expected {expected}"))) }
    }
}
