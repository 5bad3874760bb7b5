//! Places in files, as the stages hold them and as users see them.

use std::cmp::Ordering;
use std::hash::{Hash, Hasher};
use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::FileId;

/// A place in a file, as precise as the front end knows it. Places that start together are equal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Place {
    pub file: FileId,
    pub at: At,
}

// Every method, call and step holds a place.
const _: () = assert!(size_of::<Option<Place>>() == 12);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum At {
    /// A byte offset into the decoded text, and how far the place reaches from there.
    Offset(u32, Length),
    /// A line, from 1, as `#line` data gives it.
    Line(u32),
    /// The low 32 bits of an instruction's address, which tell the calls in a binary apart.
    Address(u32),
    /// Somewhere in the file, as in a binary.
    Unknown,
}

/// A place's length in bytes. Comparisons ignore it, since two front ends can end one declaration differently.
#[derive(Clone, Copy, Debug, Eq)]
pub struct Length(u16);

impl PartialEq for Length {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Ord for Length {
    fn cmp(&self, _: &Self) -> Ordering {
        Ordering::Equal
    }
}

impl PartialOrd for Length {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Hash for Length {
    fn hash<H: Hasher>(&self, _: &mut H) {}
}

impl Place {
    /// Some bytes of the decoded text. A range that is too long for a [`Length`] is cut at its end.
    pub fn span(file: FileId, bytes: Range<usize>) -> Self {
        let length = Length(u16::try_from(bytes.len()).unwrap_or(u16::MAX));
        Self { file, at: At::Offset(bytes.start as u32, length) }
    }

    /// The point before a byte.
    pub fn offset(file: FileId, offset: usize) -> Self {
        Self::span(file, offset..offset)
    }

    pub fn address(file: FileId, address: u64) -> Self {
        Self { file, at: At::Address(address as u32) }
    }

    pub fn whole(file: FileId) -> Self {
        Self { file, at: At::Unknown }
    }

    pub fn bytes(self) -> Option<Range<usize>> {
        let At::Offset(start, Length(length)) = self.at else { return None };
        Some(start as usize..start as usize + usize::from(length))
    }

    /// Extends the place to the end of `last`. A macro can put that earlier or in another file, and then the
    /// place stays as it is.
    pub fn through(self, last: Self) -> Self {
        match (self.bytes(), last.bytes()) {
            (Some(own), Some(other)) if self.file == last.file => {
                Self::span(self.file, own.start..own.end.max(other.end))
            }
            _ => self,
        }
    }
}

/// A place as users see it: a path relative to the working folder; line and character from 1.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Location {
    pub file: String,
    pub line: Option<u32>,
    #[serde(default)]
    pub column: Option<u32>,
}

impl Location {
    /// The line and column for formats that require both. A whole file is given as its first character.
    pub fn line_and_column(&self) -> (u32, u32) {
        (self.line.unwrap_or(1), self.column.unwrap_or(1))
    }
}
