//! Evaluates the Ruby of Podfiles and podspecs, without running anything.
//!
//! The evaluator reads files, and never writes one or starts a process. What it cannot tell is
//! [`Value::Unknown`], and a branch on such a value is not taken. It knows nothing of CocoaPods: a
//! [`Host`] supplies those methods. Every file has an allowance of work, so evaluation always ends.

mod evaluate;
mod heap;
mod library;
mod methods;
mod syntax;
#[cfg(test)]
mod tests;
mod variables;

use std::path::{Path, PathBuf};
use std::rc::Rc;

use index_vec::IndexVec;
use rustc_hash::{FxHashMap, FxHashSet};

pub use self::heap::{BlockId, HOLE, Heap, TableId, Value};
use self::syntax::{Jump, NodeId, Nodes, Span};
use self::variables::{Scope, ScopeId};

/// The work that one Podfile or podspec may take, in the units of [`Heap::spend`].
const MAX_WORK: usize = 32 << 20;
/// The work that a Podfile may take together with all its podspecs.
const MAX_TOTAL_WORK: usize = 8 * MAX_WORK;

/// The program that embeds the evaluator.
pub trait Host: Sized {
    /// Answers a call that neither the script nor Ruby's own library defines.
    fn call(ruby: &mut Ruby<Self>, call: &Invocation<'_>) -> Outcome<Option<Value>>;

    /// Whether the host has a method or constant of this name, for `defined?`.
    fn defines(&self, name: &str) -> bool;

    fn read(&self, path: &Path) -> Option<String>;

    /// Whether the host stands in for a script, which `require` then leaves unread.
    fn replaces(&self, script: &Path) -> bool;

    /// Tells of code that was passed over, because a value or a method is not known.
    fn pass_over(&mut self, code: Skipped<'_>);
}

pub struct Skipped<'s> {
    pub file: &'s Path,
    /// The file's text up to the code.
    pub before: &'s str,
    pub code: &'s str,
    /// Whether the code calls a method of the script's own, or one that nobody defines.
    pub calls_helper: bool,
}

/// A call whose receiver and arguments have been evaluated.
#[derive(Clone, Copy)]
pub struct Invocation<'c> {
    pub receiver: Option<Value>,
    pub name: &'c str,
    pub arguments: &'c [Value],
    pub block: Option<Value>,
}

impl Invocation<'_> {
    /// An argument, or nil.
    pub fn argument(&self, index: usize) -> Value {
        self.arguments.get(index).copied().unwrap_or_default()
    }

    /// The arguments with keys, or nil.
    pub fn options(&self) -> Value {
        self.arguments.last().copied().filter(|last| matches!(last, Value::Table(_))).unwrap_or_default()
    }
}

pub type Outcome<T = Value> = Result<T, Unwind>;

/// Why evaluation leaves an expression early.
pub enum Unwind {
    Jump(Jump, Value),
    /// An exception on its way to a `rescue`.
    Raise,
    /// A limit was passed, which ends the whole file.
    Limit(String),
}

struct Script {
    path: PathBuf,
    text: String,
    nodes: Nodes,
}

/// Where code is evaluated.
#[derive(Clone)]
struct Frame {
    script: Rc<Script>,
    scope: ScopeId,
    /// The class or module that holds the code. It is empty at the top of a file.
    namespace: Rc<str>,
    /// The block that `yield` calls.
    block: Option<Value>,
}

/// A method or block, with the place where it was written.
#[derive(Clone)]
struct Closure {
    frame: Frame,
    function: NodeId,
}

/// One Ruby process: the files that it evaluates share their methods, globals and environment.
pub struct Ruby<H> {
    pub host: H,
    pub heap: Heap,
    /// `ENV`. It starts empty, so that results do not depend on the machine.
    pub environment: TableId,
    pub working_folder: PathBuf,
    /// The methods of each namespace.
    methods: FxHashMap<Rc<str>, FxHashMap<String, Closure>>,
    blocks: IndexVec<BlockId, Closure>,
    scopes: IndexVec<ScopeId, Scope>,
    globals: FxHashMap<String, Value>,
    required: FxHashSet<PathBuf>,
    depth: usize,
    /// How many `rescue`s are waiting.
    handlers: usize,
}

impl<H: Host> Ruby<H> {
    pub fn new(host: H) -> Self {
        let mut heap = Heap::default();
        let environment = heap.table_id::<String>([]);
        Self {
            host,
            heap,
            environment,
            working_folder: PathBuf::new(),
            methods: FxHashMap::default(),
            blocks: IndexVec::new(),
            scopes: IndexVec::new(),
            globals: FxHashMap::default(),
            required: FxHashSet::default(),
            depth: 0,
            handlers: 0,
        }
    }

    /// Evaluates a file in its own folder, as CocoaPods does. The error says why it was refused.
    pub fn run(&mut self, path: &Path, text: &str) -> Result<Value, String> {
        let (frame, root) = self.open(path, text)?;
        self.working_folder = path.parent().unwrap_or(path).to_owned();
        self.within_limits(|ruby| ruby.evaluate(&frame, root))
    }

    /// Gives `work` an allowance of its own.
    pub fn within_limits(&mut self, work: impl FnOnce(&mut Self) -> Outcome) -> Result<Value, String> {
        self.heap.allow(MAX_WORK, MAX_TOTAL_WORK);
        match work(self).and_then(|value| self.spend(0).map(|()| value)) {
            Ok(value) | Err(Unwind::Jump(_, value)) => Ok(value),
            Err(Unwind::Raise) => Ok(Value::Unknown),
            Err(Unwind::Limit(cause)) => Err(cause),
        }
    }

    /// The value of an environment variable, if it is set and known.
    pub fn variable(&self, name: &str) -> Option<&str> {
        self.heap.known(self.heap.get(self.environment, name)?)
    }

    pub fn set_variable(&mut self, name: &str, text: &str) {
        let value = self.heap.text(text);
        self.heap.set(self.environment, name, value);
    }

    /// The file or folder that a value names, if that is known.
    pub fn path(&self, value: Value) -> Option<PathBuf> {
        Some(crate::source::normalize(&self.working_folder.join(self.heap.known(value)?)))
    }

    fn open(&mut self, path: &Path, text: &str) -> Result<(Frame, NodeId), String> {
        let text = text.replace("\r\n", "\n");
        let (nodes, root) = syntax::parse(&text)?;
        let script = Rc::new(Script { path: path.to_owned(), text, nodes });
        Ok((Frame { script, scope: self.new_scope(None), namespace: Rc::default(), block: None }, root))
    }

    fn spend(&self, work: usize) -> Outcome<()> {
        if self.heap.spend(work) {
            return Ok(());
        }
        Err(Unwind::Limit(format!("its evaluation passes the limit of {} MiB of work", MAX_WORK >> 20)))
    }

    /// Raises an exception if a `rescue` waits for one. Any other would have stopped `pod install`,
    /// so it more likely comes from a value that was misjudged here, and evaluation goes on.
    fn raise(&self) -> Outcome {
        if self.handlers > 0 { Err(Unwind::Raise) } else { Ok(Value::Unknown) }
    }

    fn pass_over(&mut self, frame: &Frame, span: &Span, is_unknown_call: bool) {
        let Script { path, text, .. } = &*frame.script;
        let (before, code) = (&text[..span.start], &text[span.clone()]);
        self.heap.spend(code.len());
        let is_helper = |word| self.methods.get("").is_some_and(|methods| methods.contains_key(word));
        let calls_helper = is_unknown_call || words(code).any(is_helper);
        self.host.pass_over(Skipped { file: path, before, code, calls_helper });
    }
}

/// The names in a piece of Ruby, outside its comment lines.
pub fn words(code: &str) -> impl Iterator<Item = &str> {
    let lines = code.lines().filter(|line| !line.trim_start().starts_with('#'));
    lines.flat_map(|line| line.split(|it: char| !it.is_alphanumeric() && !matches!(it, '_' | '!' | '?')))
}
