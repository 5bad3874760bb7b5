//! The words that mark assertions and error logs, from `rules/libraries/failure-reports.toml`.

use std::sync::LazyLock;

use serde::Deserialize;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct FailureWords {
    names: Vec<String>,
    except: Vec<String>,
    loggers: Vec<String>,
    messages: Vec<String>,
}

pub fn failure_words() -> &'static FailureWords {
    static WORDS: LazyLock<FailureWords> = LazyLock::new(|| {
        let text = include_str!("../../rules/libraries/failure-reports.toml");
        toml::from_str(text).expect("the table is well-formed")
    });
    &WORDS
}

impl FailureWords {
    /// Whether the name of a call, or of a log level, says that it reports a failure.
    pub fn is_report(&self, name: &str) -> bool {
        self.mentions(name, &self.names)
    }

    /// Whether a call is named as a logger and its message tells of a failure.
    pub fn logs_failure(&self, callee: &str, message: &str) -> bool {
        self.mentions(callee, &self.loggers) && self.mentions(message, &self.messages)
    }

    /// Whether one of `parts` starts where a word of `text` does, so that a dialog is no log.
    fn mentions(&self, text: &str, parts: &[String]) -> bool {
        let text = text.as_bytes();
        let starts_word =
            |at: &usize| *at == 0 || !text[at - 1].is_ascii_lowercase() || text[*at].is_ascii_uppercase();
        let has_any = |at: usize, parts: &[String]| parts.iter().any(|part| starts_with(&text[at..], part));
        (0..text.len()).filter(starts_word).any(|at| has_any(at, parts) && !has_any(at, &self.except))
    }
}

/// Compares without regard to letter case and underscores.
fn starts_with(text: &[u8], part: &str) -> bool {
    let letters = text.iter().filter(|byte| **byte != b'_').map(u8::to_ascii_lowercase);
    text[0] != b'_' && letters.take(part.len()).eq(part.bytes())
}
