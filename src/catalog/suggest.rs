//! Suggestions for a mistyped word.

use super::rules;

/// Suggests the known word that is closest to a mistyped one, if any is close.
pub fn did_you_mean<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> Option<String> {
    const LEAST_SIMILARITY: f64 = 0.8;
    let typed = typed.to_lowercase();
    let scored = known.into_iter().map(|word| (strsim::jaro_winkler(&typed, &word.to_lowercase()), word));
    let (similarity, word) = scored.max_by(|a, b| a.0.total_cmp(&b.0))?;
    (similarity >= LEAST_SIMILARITY).then(|| format!("did you mean `{word}`?"))
}

pub fn unknown_rule_help(typed: &str) -> String {
    did_you_mean(typed, rules().iter().map(|page| page.id))
        .unwrap_or_else(|| "`loadlint rules` lists the rules".to_owned())
}
