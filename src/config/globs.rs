//! Path patterns, which read as they do in `.gitignore`.

use globset::{GlobBuilder, GlobSet};
use toml::Spanned;
use unicode_normalization::UnicodeNormalization;

use super::error::Mistake;

/// A set that matches paths relative to the settings' folder. A pattern that matches a folder covers
/// all below it, and one with no `/` before its end matches at any depth.
pub fn compile(patterns: &[Spanned<String>]) -> Result<GlobSet, Mistake> {
    let Some(first) = patterns.first() else { return Ok(GlobSet::empty()) };
    let mut set = GlobSet::builder();
    for pattern in patterns {
        let body = pattern.get_ref().trim_end_matches('/');
        if body.is_empty() {
            return Err(Mistake::at(pattern, "the pattern is empty"));
        }
        if body.starts_with('!') {
            return Err(Mistake::at(pattern, "a pattern cannot be negated with `!`"));
        }
        let whole = if body.contains('/') {
            body.trim_start_matches("./").trim_start_matches('/').to_owned()
        } else {
            format!("**/{body}")
        };
        // Editors and the file system may write an accent in different ways.
        let mut spellings: Vec<String> = vec![whole.nfc().collect(), whole.nfd().collect(), whole];
        spellings.dedup();
        for text in spellings.into_iter().flat_map(|whole| [format!("{whole}/**"), whole]) {
            let glob = GlobBuilder::new(&text).literal_separator(true).build();
            set.add(glob.map_err(|error| Mistake::at(pattern, format!("bad pattern: {}", error.kind())))?);
        }
    }
    set.build().map_err(|error| Mistake::at(first, format!("bad patterns: {}", error.kind())))
}

#[cfg(test)]
mod tests {
    use toml::Spanned;

    fn matches(pattern: &str, path: &str) -> bool {
        super::compile(&[Spanned::new(0..0, pattern.to_owned())]).unwrap().is_match(path)
    }

    #[test]
    fn a_folder_covers_what_is_below_it() {
        assert!(matches("Vendor/", "Vendor/Kit/A.m"));
        assert!(matches("./App/Old", "App/Old/A.m"));
        assert!(!matches("Vendor", "Vendored/A.m"));
    }

    #[test]
    fn an_accent_matches_in_either_form() {
        assert!(matches("Caf\u{e9}/", "Cafe\u{301}/A.m") && matches("Cafe\u{301}/", "Caf\u{e9}/A.m"));
    }

    #[test]
    fn only_a_bare_name_matches_at_any_depth() {
        assert!(matches("*.pb.m", "App/Net/User.pb.m"));
        assert!(!matches("/Old", "App/Old/A.m"));
        assert!(!matches("App/*.m", "App/Net/User.m"));
    }
}
