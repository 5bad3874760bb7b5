//! Changes to a file's decoded text, and the same changes on its own bytes.

use std::ops::Range;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

use super::FileId;
use super::read::decode;

/// Replaces a range of a file's decoded text.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Edit {
    pub file: FileId,
    pub range: Range<usize>,
    /// The new text, with `\n` line ends.
    pub text: String,
}

impl Edit {
    /// Whether the two cannot both be made. Equal edits can, since they are made once.
    pub fn conflicts_with(&self, other: &Self) -> bool {
        let (a, b) = (&self.range, &other.range);
        self.file == other.file && self != other && (a.start == b.start || a.start < b.end && b.start < a.end)
    }
}

/// Makes one file's edits on its bytes. Every byte outside them stays, and new text takes the file's encoding
/// and the line end of its line. `None` if edits overlap or do not fit the text.
pub fn edit_bytes(bytes: &[u8], edits: &[&Edit]) -> Option<Vec<u8>> {
    let mut edits = edits.to_vec();
    edits.sort_by_key(|edit| (edit.range.start, edit.range.end));
    edits.dedup();
    let (encoding, bom_length) = Encoding::for_bom(bytes).unwrap_or((UTF_8, 0));
    let characters = stored_characters(&bytes[bom_length..], encoding);
    let index_of = |offset: usize| characters.binary_search_by_key(&offset, |it| it.in_text).ok();
    let (mut result, mut copied) = (Vec::new(), 0);
    for edit in &edits {
        let (first, last) = (index_of(edit.range.start)?, index_of(edit.range.end)?);
        result.extend_from_slice(bytes.get(copied..bom_length + characters[first].in_bytes)?);
        let mut nearest = characters[first..].iter().chain(characters[..first].iter().rev());
        let line_end = nearest.find_map(|it| it.line_end).unwrap_or("\n");
        result.extend(encode(&edit.text.replace('\n', line_end), encoding));
        copied = bom_length + characters[last].in_bytes;
    }
    result.extend_from_slice(&bytes[copied..]);

    let mut expected = decode(bytes);
    for edit in edits.iter().rev() {
        expected.replace_range(edit.range.clone(), &edit.text);
    }
    (decode(&result) == expected).then_some(result)
}

/// Where one character of the decoded text starts, there and in the file.
struct StoredCharacter {
    in_text: usize,
    in_bytes: usize,
    /// How the file spells the character, if it ends a line.
    line_end: Option<&'static str>,
}

/// The characters of a file after its BOM, and then its end.
fn stored_characters(bytes: &[u8], encoding: &'static Encoding) -> Vec<StoredCharacter> {
    let mut sized = sized_characters(bytes, encoding).into_iter().peekable();
    let (mut characters, mut in_text, mut in_bytes) = (Vec::new(), 0, 0);
    while let Some((character, size)) = sized.next() {
        let feed = sized.next_if(|(next, _)| character == '\r' && *next == '\n');
        let line_end = match character {
            '\r' if feed.is_some() => Some("\r\n"),
            '\r' => Some("\r"),
            '\n' => Some("\n"),
            _ => None,
        };
        characters.push(StoredCharacter { in_text, in_bytes, line_end });
        in_text += character.len_utf8();
        in_bytes += size + feed.map_or(0, |(_, size)| size);
    }
    characters.push(StoredCharacter { in_text, in_bytes, line_end: None });
    characters
}

/// Each character with the number of bytes that store it.
fn sized_characters(bytes: &[u8], encoding: &'static Encoding) -> Vec<(char, usize)> {
    if encoding != UTF_8 {
        let text = encoding.decode_without_bom_handling(&bytes[..bytes.len() & !1]).0;
        return text.chars().map(|character| (character, character.len_utf16() * 2)).collect();
    }
    let mut characters = Vec::new();
    for chunk in bytes.utf8_chunks() {
        characters.extend(chunk.valid().chars().map(|character| (character, character.len_utf8())));
        if !chunk.invalid().is_empty() {
            characters.push((char::REPLACEMENT_CHARACTER, chunk.invalid().len()));
        }
    }
    characters
}

fn encode(text: &str, encoding: &'static Encoding) -> Vec<u8> {
    if encoding == UTF_16LE {
        text.encode_utf16().flat_map(u16::to_le_bytes).collect()
    } else if encoding == UTF_16BE {
        text.encode_utf16().flat_map(u16::to_be_bytes).collect()
    } else {
        text.as_bytes().to_vec()
    }
}
