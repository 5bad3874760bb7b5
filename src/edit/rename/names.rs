//! Which new names can stand for old ones.

use crate::edit::mentions::property_of_setter;
use crate::frontend::selectors::WrittenFile;
use crate::model::Property;
use crate::source::Edit;

/// Words that cannot name a property.
const RESERVED: &str = "auto break case char const continue default do double else enum extern float for goto if \
    inline int long nil register return self short signed sizeof static struct super switch typedef union unsigned \
    void volatile while";

pub fn check_form(old: &str, new: &str) -> Result<(), &'static str> {
    let is_name = |word: &str| {
        !word.starts_with(|first: char| first.is_ascii_digit())
            && word.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_')
    };
    let shape = |selector: &str| selector.split(':').map(str::is_empty).collect::<Vec<_>>();
    if new.is_empty() || !new.split(':').all(is_name) || RESERVED.split_whitespace().any(|word| word == new) {
        Err("it is not a valid selector")
    } else if shape(old) != shape(new) {
        Err("it must have as many keywords and colons")
    } else if old == new {
        Err("it is the same name")
    } else {
        Ok(())
    }
}

/// The family of a selector, which tells the compiler who owns the result.
pub fn family(selector: &str) -> Option<&'static str> {
    let name = selector.trim_start_matches('_');
    let is_in =
        |family: &&str| name.strip_prefix(*family).is_some_and(|rest| !rest.starts_with(char::is_lowercase));
    ["init", "new", "copy", "mutableCopy", "alloc"].into_iter().find(is_in)
}

/// A selector with a team's prefix, in a form that keeps a setter a setter and an initializer an initializer.
pub fn prefixed(selector: &str, prefix: &str) -> String {
    let prefix = prefix.trim_end_matches('_');
    let plain = |name: &str| format!("{}_{}", prefix.to_lowercase(), name.trim_start_matches('_'));
    match (selector.strip_prefix("initWith"), property_of_setter(selector)) {
        (Some(rest), _) => format!("initWith{}{rest}", prefix.to_uppercase()),
        (None, Some(property)) => Property::default_setter(&plain(&property)).to_string(),
        (None, None) => plain(selector),
    }
}

/// The edits that make some keywords spell `new`.
pub fn respell(file: &WrittenFile<'_>, keywords: &[usize], new: &str) -> Vec<Edit> {
    let pairs = keywords.iter().zip(new.split(':').filter(|word| !word.is_empty()));
    pairs
        .filter(|(at, word)| file.tokens[**at].text != *word)
        .map(|(at, word)| file.replace(*at..at + 1, word))
        .collect()
}
