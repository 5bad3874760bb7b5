//! Compares paths as macOS does: in any letter case, and in both of the ways that Unicode writes an accent.

use std::borrow::Cow;
use std::hash::Hasher;

use rustc_hash::FxHasher;
use unicode_normalization::UnicodeNormalization;

pub fn caseless_eq(a: &[u8], b: &[u8]) -> bool {
    folded(a).eq_ignore_ascii_case(&folded(b))
}

/// Equal for two paths that [`caseless_eq`] takes for the same.
pub fn caseless_hash(path: &[u8]) -> u64 {
    const CHUNK_BYTES: usize = 32;
    let mut hasher = FxHasher::default();
    for chunk in folded(path).chunks(CHUNK_BYTES) {
        let mut lowered = [0; CHUNK_BYTES];
        lowered[..chunk.len()].copy_from_slice(chunk);
        lowered.make_ascii_lowercase();
        hasher.write(&lowered);
    }
    hasher.finish()
}

/// Composes accents and lowers letters. A path in plain ASCII is left as it is, which needs no copy.
fn folded(path: &[u8]) -> Cow<'_, [u8]> {
    if path.is_ascii() {
        return path.into();
    }
    String::from_utf8_lossy(path).nfc().flat_map(char::to_lowercase).collect::<String>().into_bytes().into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_byte_of_a_name_counts_but_its_case_does_not() {
        for length in 1..70 {
            let name = vec![b'k'; length];
            for at in 0..length {
                let with = |byte| caseless_hash(&[&name[..at], &[byte], &name[at + 1..]].concat());
                assert_eq!([b'K', b'j'].map(|byte| with(byte) == caseless_hash(&name)), [true, false]);
                assert_ne!(with(b'['), with(b'{'));
            }
        }
    }

    #[test]
    fn an_accent_may_be_composed_or_not() {
        let (composed, apart) = ("CAF\u{c9}.h".as_bytes(), "cafe\u{301}.H".as_bytes());
        assert!(caseless_eq(composed, apart));
        assert_eq!(caseless_hash(composed), caseless_hash(apart));
        assert!(!caseless_eq(composed, b"cafe.h"));
    }
}
