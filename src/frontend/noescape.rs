//! Finds the declarations that promise to call their block before they return.
//!
//! The question arises only for a callee with no body in the tree. That is rare, so a text search will do.

use memchr::memmem;

/// Whether `text` declares the function or selector with a `noescape` parameter.
pub fn is_declared(text: &str, name: &str) -> bool {
    let marks =
        ["NOESCAPE", "noescape"].into_iter().flat_map(|mark| memmem::find_iter(text.as_bytes(), mark));
    marks.map(|at| declaration_around(text, at)).any(|declaration| declares(declaration, name))
}

fn declaration_around(text: &str, at: usize) -> &str {
    const ENDS: [char; 3] = [';', '{', '}'];
    let start = text[..at].rfind(ENDS).map_or(0, |end| end + 1);
    let end = text[at..].find(ENDS).map_or(text.len(), |length| at + length);
    &text[start..end]
}

fn declares(declaration: &str, name: &str) -> bool {
    let follower = if name.contains(':') { ':' } else { '(' };
    let is_word = |letter: char| letter.is_alphanumeric() || letter == '_';
    name.split_terminator(':').all(|keyword| {
        declaration.match_indices(keyword).any(|(at, _)| {
            !declaration[..at].ends_with(is_word)
                && declaration[at + keyword.len()..].trim_start().starts_with(follower)
        })
    })
}

#[cfg(test)]
mod tests {
    use super::is_declared;

    #[test]
    fn only_the_marked_declaration_counts() {
        let header = "void Later(Block b);\nvoid Measure(NS_NOESCAPE Block b);\n\
                      - (void)read:(int)a using:(void (__attribute__((noescape)) ^)(void))b;";
        for (name, expected) in [
            ("Measure", true),
            ("Later", false),
            ("sure", false),
            ("read:using:", true),
            ("read:then:", false),
        ] {
            assert_eq!(is_declared(header, name), expected, "{name}");
        }
    }
}
