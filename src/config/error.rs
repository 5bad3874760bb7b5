//! Mistakes in the settings, each with its place and the likely intent.

use std::ops::Range;

use miette::SourceSpan;
use toml::Spanned;

use crate::catalog;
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

impl From<toml::de::Error> for Mistake {
    /// Serde tells which keys or values it knows only in its message: "unknown field `a`, expected `b`".
    fn from(error: toml::de::Error) -> Self {
        let span = error.span().unwrap_or_default();
        let unknown =
            error.message().split_once(", expected ").filter(|(what, _)| what.starts_with("unknown "));
        let Some((what, expected)) = unknown else {
            return Self { span, message: error.message().to_owned(), help: None };
        };
        let quoted = |text| str::split(text, '`').skip(1).step_by(2);
        let help = quoted(what).next().and_then(|typed| did_you_mean(typed, quoted(expected)));
        Self {
            span,
            message: what.replacen("unknown field", "unknown key", 1).replacen(
                "unknown variant",
                "unknown value",
                1,
            ),
            help: Some(help.unwrap_or_else(|| format!("expected {expected}"))),
        }
    }
}

/// Suggests the known word that is closest to a mistyped one, if any is close.
pub fn did_you_mean<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> Option<String> {
    const LEAST_SIMILARITY: f64 = 0.8;
    let typed = typed.to_lowercase();
    let scored = known.into_iter().map(|word| (strsim::jaro_winkler(&typed, &word.to_lowercase()), word));
    let (similarity, word) = scored.max_by(|a, b| a.0.total_cmp(&b.0))?;
    (similarity >= LEAST_SIMILARITY).then(|| format!("did you mean `{word}`?"))
}

pub fn unknown_rule_help(typed: &str) -> String {
    did_you_mean(typed, catalog::rules().iter().map(|page| page.id))
        .unwrap_or_else(|| "`loadlint rules` lists the rules".to_owned())
}
