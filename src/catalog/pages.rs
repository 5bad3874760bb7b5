//! The rule pages, which are the only home of a rule's metadata and prose.

use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use crate::model::Severity;

#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RulePage {
    /// The page's file name, without `.md`.
    #[serde(skip_deserializing)]
    pub id: &'static str,
    pub summary: String,
    /// The usual severity. A finding can have another, as the page explains.
    pub severity: Severity,
    /// Whether the rule runs without being turned on.
    #[serde(rename = "default")]
    pub is_default: bool,
    /// Earlier ids, which comments and baselines may still use.
    #[serde(default)]
    pub aliases: Vec<String>,
    /// The Markdown below the metadata.
    #[serde(skip_deserializing)]
    pub text: &'static str,
}

/// Every rule, sorted by id.
pub fn rules() -> &'static [RulePage] {
    static RULES: LazyLock<Vec<RulePage>> = LazyLock::new(|| {
        let pages = include!(concat!(env!("OUT_DIR"), "/pages.rs"));
        pages.into_iter().map(|(id, source)| parse(id, source)).collect()
    });
    &RULES
}

pub fn rule(id_or_alias: &str) -> Option<&'static RulePage> {
    rules().iter().find(|page| page.id == id_or_alias || page.aliases.iter().any(|old| old == id_or_alias))
}

/// Panics on a malformed page, which the tests rule out.
fn parse(id: &'static str, source: &'static str) -> RulePage {
    let (metadata, text) = source
        .strip_prefix("+++")
        .and_then(|rest| rest.split_once("+++"))
        .unwrap_or_else(|| panic!("rules/{id}.md must open with metadata between +++ lines"));
    let page = toml::from_str(metadata).unwrap_or_else(|error| panic!("rules/{id}.md: {error}"));
    RulePage { id, text: text.trim_start(), ..page }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_id_and_alias_names_its_own_page() {
        for page in rules() {
            for name in page.aliases.iter().map(String::as_str).chain([page.id]) {
                assert_eq!(rule(name).map(|found| found.id), Some(page.id));
            }
        }
        assert_eq!(rule("category-collision").map(|page| page.severity), Some(Severity::Error));
        assert!(rule("category").is_none());
    }
}
