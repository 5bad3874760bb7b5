//! Finds the settings that a JavaScript configuration file writes as nested object literals.

use std::sync::LazyLock;

use regex::Regex;

/// Comments, strings, names and single signs.
static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"(?s)//[^\n]*|/\*.*?\*/|'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*"|`[^`]*`|[\w$]+|\S"#)
        .expect("a valid pattern")
});

/// Objects nested deeper than this hold no setting that matters.
const MAX_DEPTH: usize = 16;

/// A `key: value` whose value is not an object.
pub struct Setting {
    /// The keys that lead to it. An object that is no key's value, as in a condition, adds an empty one.
    pub keys: Vec<String>,
    pub is_null: bool,
    /// The strings in its value.
    pub strings: Vec<String>,
}

pub fn settings(text: &str) -> Vec<Setting> {
    let tokens = TOKEN.find_iter(text).map(|token| token.as_str());
    let tokens: Vec<_> =
        tokens.filter(|token| !token.starts_with("//") && !token.starts_with("/*")).collect();
    let mut settings = Vec::new();
    let mut keys = Vec::new();
    let mut at = 0;
    while at < tokens.len() {
        match tokens[at..] {
            ["}", ..] => drop(keys.pop()),
            ["{", ..] => keys.push(String::new()),
            [key, ":", "{", ..] => {
                keys.push(unquoted(key).unwrap_or(key).to_owned());
                at += 2;
            }
            [key, ":", ref rest @ ..] if keys.len() < MAX_DEPTH => {
                let value = value_in(rest);
                let keys = [&keys[..], &[unquoted(key).unwrap_or(key).to_owned()]].concat();
                let strings = value.iter().filter_map(|token| unquoted(token)).map(str::to_owned).collect();
                settings.push(Setting { keys, is_null: value == ["null"], strings });
                at += 1 + value.len();
            }
            _ => {}
        }
        at += 1;
    }
    settings
}

/// The tokens up to the comma or bracket that ends a value.
fn value_in<'a, 't>(tokens: &'a [&'t str]) -> &'a [&'t str] {
    let mut depth = 0;
    let end = tokens.iter().position(|token| {
        depth += i32::from(matches!(*token, "(" | "[" | "{")) - i32::from(matches!(*token, ")" | "]" | "}"));
        depth < 0 || (depth == 0 && *token == ",")
    });
    &tokens[..end.unwrap_or(tokens.len())]
}

fn unquoted(token: &str) -> Option<&str> {
    token.strip_prefix(['\'', '"', '`'])?.strip_suffix(['\'', '"', '`'])
}

#[cfg(test)]
mod tests {
    use super::*;

    const SAMPLE: &str = r#"module.exports = { dependencies: {
        // 'commented': { platforms: { ios: null } },
        'off': { platforms: { ios: null, android: {} } },
        ...(process.env.LEAN ? { lean: { platforms: { ios: null } } } : {}),
        local: { root: path.join(__dirname, 'libs', "local"), platforms: { ios: { configurations: ['Debug'] } } },
    } };"#;

    #[test]
    fn settings_are_found_by_their_keys() {
        let show = |it: &Setting| format!("{} {} {:?}", it.keys.join("."), it.is_null, it.strings);
        assert_eq!(
            settings(SAMPLE).iter().map(show).collect::<Vec<_>>(),
            [
                ".dependencies.off.platforms.ios true []",
                ".dependencies..lean.platforms.ios true []",
                r#".dependencies.local.root false ["libs", "local"]"#,
                r#".dependencies.local.platforms.ios.configurations false ["Debug"]"#,
            ]
        );
    }
}
