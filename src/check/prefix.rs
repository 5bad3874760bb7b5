//! Whether a selector carries its owner's prefix.

/// Capitals that start a word of Cocoa's own, and so are nobody's prefix.
const ACRONYMS: [&str; 26] = [
    "AES", "API", "ASCII", "CA", "CF", "CG", "CI", "CMYK", "GIF", "HMAC", "HSB", "HSL", "HSV", "HTML",
    "HTTP", "ISO", "JPEG", "JSON", "NS", "PDF", "PNG", "RGB", "SHA", "U", "XML", "RFC",
];

pub fn is_prefixed(selector: &str, accepted: &[String]) -> bool {
    let keyword = selector.split(':').next().unwrap_or(selector).trim_start_matches('_');
    let after_verb =
        ["set", "is", "initWith", "init"].into_iter().filter_map(|verb| keyword.strip_prefix(verb));
    let after_with = keyword.split_once("With").map(|(_, rest)| rest);
    let mut starts = std::iter::once(keyword).chain(after_verb).chain(after_with);
    keyword.contains('_')
        || starts.any(|start| {
            let is_accepted = |prefix: &String| {
                start.get(..prefix.len()).is_some_and(|head| head.eq_ignore_ascii_case(prefix))
            };
            let capitals = start.bytes().take_while(u8::is_ascii_uppercase).count();
            accepted.iter().any(is_accepted)
                || capitals >= 3 && !ACRONYMS.iter().any(|acronym| start.starts_with(acronym))
        })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn prefixes_are_told_from_words() {
        for selector in [
            "abc_x",
            "_abc_x:",
            "setAbc_x:",
            "ABC_x",
            "initWithABCName:",
            "ABCName",
            "shopName",
            "setShopName:",
        ] {
            assert!(is_prefixed(selector, &["shop".to_owned()]), "{selector}");
        }
        for selector in
            ["trimmed", "_trimmed", "URLEncoded", "initWithJSONData:", "setValue:for_key:", "UTF16Length"]
        {
            assert!(!is_prefixed(selector, &[]), "{selector}");
        }
    }
}
