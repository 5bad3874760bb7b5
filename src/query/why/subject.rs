//! What a user may type after `loadlint why` or `loadlint rename`.

use std::fmt;
use std::sync::LazyLock;

use regex::Regex;

use crate::model::Side;

#[derive(Debug, PartialEq, Eq)]
pub struct Subject {
    /// A class, which may be `Name@Image`.
    pub class: String,
    pub category: Option<String>,
    pub method: Option<MethodName>,
}

#[derive(Debug, PartialEq, Eq)]
pub struct MethodName {
    /// The side that the `+` or `-` gives, or `None` if the user left the sign out.
    pub side: Option<Side>,
    pub selector: String,
}

/// The forms of a subject. A category may also be spelled as its file is: `Store+Sync`.
static FORM: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"(?x) ^ \s* (?<sign> [-+–−] )? \s* \[? \s*
        (?<class> [^\s\[\]()+:@]+ (?: @ [^\s\[\]()]+ )? )
        (?: \s* \( (?<category> [^()]* ) \) | \+ (?<suffix> [^\s\[\]]+ ) )?
        (?<selector> [^\[\]()]* ) \]? \s* $";
    Regex::new(pattern).expect("the pattern is valid")
});

impl Subject {
    pub fn parse(text: &str) -> Option<Self> {
        let found = FORM.captures(text)?;
        let part = |name| {
            let joined: String = found.name(name)?.as_str().split_whitespace().collect();
            (!joined.is_empty()).then_some(joined)
        };
        let side = part("sign").map(|sign| if sign == "+" { Side::Class } else { Side::Instance });
        let method = part("selector").map(|selector| MethodName { side, selector });
        let category = part("category").or_else(|| part("suffix"));
        (method.is_some() || side.is_none()).then_some(Self { class: part("class")?, category, method })
    }

    /// The class as sources name it, without an image.
    pub fn class_name(&self) -> &str {
        self.class.split_once('@').map_or(&self.class, |(name, _)| name)
    }
}

impl MethodName {
    pub fn sides(&self) -> impl Iterator<Item = Side> {
        [Side::Instance, Side::Class].into_iter().filter(|side| self.side.is_none_or(|asked| asked == *side))
    }
}

impl fmt::Display for Subject {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let category = self.category.as_ref().map(|name| format!("({name})")).unwrap_or_default();
        let Some(MethodName { side, selector }) = &self.method else {
            return write!(out, "{}{category}", self.class);
        };
        write!(out, "{}[{}{category} {selector}]", String::from_iter(side.map(Side::sign)), self.class)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn odd_spellings_mean_the_plain_one() {
        for (typed, meant) in [
            (" - [ Store  add: times : ] ", "-[Store add:times:]"),
            ("+[Store ( Sync )load]", "+[Store(Sync) load]"),
            ("–[Store refresh]", "-[Store refresh]"),
            ("Store refresh", "[Store refresh]"),
            ("Store (Sync)", "Store(Sync)"),
            ("Store+Sync", "Store(Sync)"),
            ("Store()", "Store"),
            ("-[Store@Kit-iOS refresh]", "-[Store@Kit-iOS refresh]"),
        ] {
            assert_eq!(Subject::parse(typed).unwrap().to_string(), meant);
        }
    }

    #[test]
    fn other_text_is_no_subject() {
        for typed in ["", " ", "-[]", "-[Store]", "Store(Sync", "[[Store alloc] init]"] {
            assert_eq!(Subject::parse(typed), None, "{typed}");
        }
    }
}
