//! The names under which a program's roots appear in a profile.

use rustc_hash::FxHashMap;

use crate::model::{InitializerKind, StackFrame};
use crate::query::program::Program;
use crate::runtime::{Naming, Root, RootKind};
use crate::source::last_component;

/// Clang runs all C++ initializers of a file from one function, whose name is this and the file's.
const FILE_INITIALIZER: &str = "_GLOBAL__sub_I_";

pub struct RootSymbols<'s, 'a> {
    program: Program<'s, 'a>,
    /// The positions of the roots that have each symbol.
    roots: FxHashMap<String, Vec<usize>>,
}

/// Which root a frame is.
#[derive(Clone, Copy)]
pub enum Match {
    Root(usize),
    /// Several roots have the name, and neither the frame's image nor its file tells them apart.
    Ambiguous,
}

impl<'s, 'a> RootSymbols<'s, 'a> {
    pub fn new(program: Program<'s, 'a>) -> Self {
        let all = &program.process.roots;
        let mut roots = FxHashMap::<String, Vec<usize>>::default();
        for (position, root) in all.iter().enumerate() {
            for symbol in program.symbols(root) {
                let known = roots.entry(symbol).or_default();
                // A file's time goes to the first of its initializers.
                if known.last().is_none_or(|last| all[*last].object != root.object) {
                    known.push(position);
                }
            }
        }
        Self { program, roots }
    }

    /// The root that a frame runs. Where `is_entry`, dyld called it, so its namespace need not match.
    pub fn find(&self, frame: &StackFrame, is_entry: bool) -> Option<Match> {
        let symbol = frame.symbol.as_deref()?;
        let name = symbol.strip_suffix("()").unwrap_or(symbol);
        let unqualified = || self.roots.get(name.rsplit_once("::").filter(|_| is_entry)?.1);
        let named = self.roots.get(name).or_else(unqualified)?;
        if let [only] = named[..] {
            return Some(Match::Root(only));
        }
        let Program { process, evidence, .. } = self.program;
        let mut candidates = named.clone();
        narrow(&mut candidates, |root| {
            frame.image.as_deref() == Some(process.link.images[process.roots[root].image].name.as_str())
        });
        narrow(&mut candidates, |root| {
            frame.file.as_deref()
                == Some(last_component(evidence.sources.name(process.roots[root].place().file)))
        });
        Some(if let [only] = candidates[..] { Match::Root(only) } else { Match::Ambiguous })
    }
}

/// Keeps the candidates that fit, if any does.
fn narrow(candidates: &mut Vec<usize>, fits: impl Fn(usize) -> bool) {
    if candidates.iter().any(|root| fits(*root)) {
        candidates.retain(|root| fits(*root));
    }
}

impl<'a> Program<'_, 'a> {
    fn symbols(self, root: &Root<'a>) -> Vec<String> {
        if !is_source_global(root) {
            return [Naming::Program, Naming::Finding]
                .map(|naming| self.process.labels(naming).root(root))
                .into();
        }
        let file =
            last_component(self.evidence.sources.name(self.process.link.objects[root.object].unit.file));
        // Clang replaces each byte that a symbol cannot hold.
        let spelled =
            |byte: u8| if byte.is_ascii_alphanumeric() || byte == b'.' { char::from(byte) } else { '_' };
        vec![FILE_INITIALIZER.chars().chain(file.bytes().map(spelled)).collect()]
    }

    /// Whether the root is one of several C++ initializers that a profile shows as one function.
    pub(super) fn shares_symbol(self, root: &Root<'a>) -> bool {
        let in_file = self.process.link.objects[root.object].unit.initializers.iter();
        is_source_global(root) && in_file.filter(|it| it.kind == InitializerKind::CxxGlobal).nth(1).is_some()
    }
}

/// Whether a root is named after its C++ variable. One that was read from a binary is named by its symbol.
fn is_source_global(root: &Root<'_>) -> bool {
    matches!(root.kind, RootKind::Initializer(it) if it.kind == InitializerKind::CxxGlobal
        && !it.name.starts_with("_GLOBAL__") && !it.name.starts_with("__cxx_global_var_init"))
}
