//! Facts from the C++ that `clang -rewrite-objc` prints.
//!
//! `items` cuts the file into declarations. `metadata` reads the tables that the rewriter appends, `remarks`
//! the Objective-C that it left in comments, and `code` the user's functions and variables. `restore` and
//! `dialect` turn bodies back into what the source said, and `lines` finds their places in that source.

mod code;
mod dialect;
mod items;
mod lines;
mod metadata;
mod remarks;
mod restore;
#[cfg(test)]
mod tests;

use rustc_hash::FxHashSet;

use super::syntax::lexer::next_token;
use super::syntax::literal::line_end;
use super::syntax::{Limit, TokenKind};
use super::{ReadUnit, Reading, References, UnitBodies};
use crate::model::body::{Body, Expr};
use crate::model::{Input, Name, Problem, Unit};
use crate::source::{FileId, Place, Sources};

#[derive(Debug, thiserror::Error)]
enum Refusal {
    #[error(
        "is rewriter output for the legacy runtime, which loadlint does not model; \
         make it with -rewrite-objc, and without -rewrite-legacy-objc or a fragile -fobjc-runtime"
    )]
    Legacy,
    #[error("is rewriter output that is cut off or damaged: {0} is missing; run clang -rewrite-objc again")]
    Missing(String),
    #[error("was not read: {0}")]
    Limit(#[from] Limit),
}

/// Whether a file opens as the rewriter's output does. It reads no further than the first declaration.
pub fn recognizes(text: &str) -> bool {
    preamble(text).is_some()
}

/// Reads an input that [`recognizes`] accepts.
pub fn read(input: &Input, sources: &Sources) -> Reading {
    let mut problems = Vec::new();
    let text = sources.text(input.file).unwrap_or_default();
    let unit = read_unit(text, input.file, sources, &mut problems).unwrap_or_else(|refusal| {
        problems.push(Problem::new(Place::whole(input.file), refusal.to_string()));
        ReadUnit::unread(input.file)
    });
    Reading { units: vec![unit], problems }
}

/// The files that rewriter output may have been made from. Any other input has none.
pub fn originals(file: FileId, sources: &Sources) -> Vec<FileId> {
    let Some(text) = sources.text(file).ok().filter(|text| recognizes(text)) else { return Vec::new() };
    let beside = ["m", "mm"].map(|extension| sources.path(file).with_extension(extension));
    let paths = lines::main_file(text, file, sources).map_or(beside.to_vec(), |recorded| vec![recorded]);
    paths.iter().map(|path| sources.id(path)).filter(|original| *original != file).collect()
}

fn read_unit(
    text: &str,
    file: FileId,
    sources: &Sources,
    problems: &mut Vec<Problem>,
) -> Result<ReadUnit, Refusal> {
    if !preamble(text).is_some_and(|directives| directives.contains("__OBJC2__")) {
        return Err(Refusal::Legacy);
    }
    let tokens = items::lex(text, file)?;
    let items = items::Items::new(&tokens);
    items.table("_OBJC_IMAGE_INFO")?;
    let lines = lines::Lines::new(text, file, sources);
    let mut bodies = code::RestoredBodies::new(&items, &lines, problems);
    let mut unit = Unit::new(file);
    metadata::read(&items, &remarks::Remarks::new(text, file, &lines), &mut bodies, &mut unit)?;
    code::read(&items, &mut bodies, &mut unit)?;
    let bodies = bodies.finish();
    Ok(ReadUnit {
        references: References::Listed(references(&bodies)),
        unit,
        bodies: UnitBodies::Parsed(bodies),
    })
}

/// Every name that the bodies use, sorted.
fn references(bodies: &[Body]) -> Vec<Name> {
    let mut names = FxHashSet::default();
    for body in bodies {
        body.walk(&mut |expr| {
            if let Expr::Name(name, _) = expr {
                names.insert(name);
            }
        });
    }
    let mut names: Vec<_> = names.into_iter().cloned().collect();
    names.sort_unstable();
    names
}

/// The directives at the top of rewriter output. `None` unless the declarations with which both of the
/// rewriter's formats start come after them.
fn preamble(text: &str) -> Option<&str> {
    const OPENING: [&str; 8] =
        ["struct", "objc_selector", ";", "struct", "objc_class", ";", "struct", "__rw_objc_super"];
    let bytes = text.as_bytes();
    let mut start = 0;
    while let (TokenKind::Punct(b'#'), hash) = next_token(bytes, start)? {
        start = line_end(bytes, hash.end);
    }
    let mut at = start;
    for expected in OPENING {
        at = next_token(bytes, at).filter(|(_, range)| &bytes[range.clone()] == expected.as_bytes())?.1.end;
    }
    Some(&text[..start])
}
