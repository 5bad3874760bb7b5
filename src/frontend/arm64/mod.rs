//! Lifts arm64 and arm64e functions into the bodies that sources give, one at a time and on demand.
//!
//! ```text
//! Binary ─ decode ─ graph ─ run ─ Flow ─ emit ─ Body
//! ```
//!
//! `decode` reduces an instruction to a few operations, and `graph` finds a function's blocks and loops. `run`
//! propagates constants through registers and stack slots, and records calls, loads and stores. `emit` writes those as
//! statements. What a callee returns or a variable holds is left to the tracer, as it is for a source.

mod binary;
mod code;
mod decode;
mod emit;
mod flow;
mod fold;
mod graph;
mod library;
mod run;
mod signature;
mod state;
mod value;

use std::sync::Arc;

use rustc_hash::FxHashMap;

pub use self::binary::{Binary, Contents, Pointee, Relocation, Section};
pub use self::code::{BodySource, MachineCode};
use self::signature::Entry;
use self::state::POINTER_BYTES;
use self::value::{Terms, Value};
use crate::model::body::Body;
use crate::model::{Name, Side};
use crate::source::FileId;

/// How much work one function may take, with its blocks. A unit is about one simple operation.
const MAX_WORK: usize = 2_000_000;
/// How many blocks deep a block may be written.
const MAX_BLOCK_DEPTH: usize = 12;

/// Why a function was not lifted. Each message continues a sentence about it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Failure {
    #[error("has bytes at {0:#x} that are not a known instruction")]
    Undecodable(u64),
    #[error("is longer than the limit of {} instructions", graph::MAX_INSTRUCTIONS)]
    TooLong,
    #[error("has more loops, branches or nested blocks than can be followed within the limit")]
    TooComplex,
}

/// The state of lifting one function and the blocks in it, which share their variables.
struct Lifter<'b> {
    binary: &'b Binary,
    file: FileId,
    /// The class of `self`, in an instance method.
    class: Option<Name>,
    terms: Terms,
    budget: Budget,
    /// The body of each block, with the work that it took.
    blocks: FxHashMap<Value, (Option<Arc<Body>>, usize)>,
    block_depth: usize,
    /// The addresses of the functions and variables that the body names.
    mentioned: Vec<u64>,
    /// The functions that could not be lifted.
    failures: Vec<(u64, Failure)>,
    is_toolchain_code: bool,
}

struct Budget {
    left: usize,
}

impl Budget {
    fn spend(&mut self, work: usize) -> Result<(), Failure> {
        self.left = self.left.saturating_sub(work);
        if self.left == 0 { Err(Failure::TooComplex) } else { Ok(()) }
    }

    /// Whether so much has been spent that loops should no longer be unrolled.
    fn is_low(&self) -> bool {
        self.left < MAX_WORK - MAX_WORK / 16
    }
}

impl<'b> Lifter<'b> {
    fn new(binary: &'b Binary, file: FileId) -> Self {
        Self {
            binary,
            file,
            class: None,
            terms: Terms::new(),
            budget: Budget { left: MAX_WORK },
            blocks: FxHashMap::default(),
            block_depth: 0,
            mentioned: Vec::new(),
            failures: Vec::new(),
            is_toolchain_code: false,
        }
    }

    fn lift(&mut self, source: &BodySource) -> Option<Body> {
        let mut return_type = None;
        let (address, entry) = match source {
            BodySource::Function(address) => (*address, Entry::of_function(&mut self.terms)),
            BodySource::Method { address, class, side, selector, types } => {
                self.class = (*side == Side::Instance).then(|| class.clone());
                if *side == Side::Class && signature::gives_instance(class, selector) {
                    return_type = Some("instancetype".into());
                }
                (*address, Entry::of_method(selector, types, &mut self.terms))
            }
            BodySource::InitialValue(address) => {
                let value = run::constant(self.binary, &mut self.terms, *address, POINTER_BYTES);
                // A variable's size is not known, so neither is the number that it holds.
                return Some(emit::emit_value(
                    self,
                    if matches!(value, Value::Integer(_)) { Value::Unknown } else { value },
                ));
            }
        };
        let name = self.binary.symbols.get(&address);
        if name.is_some_and(|name| library::helper(name) == Some(library::Helper::Nothing)) {
            return Some(Body::default());
        }
        let body = self.function(address, &entry)?;
        Some(if self.is_toolchain_code { Body::default() } else { Body { return_type, ..body } })
    }

    fn function(&mut self, address: u64, entry: &Entry) -> Option<Body> {
        let flow =
            run::run(self, address, entry).map_err(|failure| self.failures.push((address, failure))).ok()?;
        Some(emit::emit(self, flow, &entry.parameters))
    }

    /// The body of a block, whose captures are the variables of the code around it.
    fn block(&mut self, block: Value, function: u64, captures: &[(i64, u8, Value)]) -> Option<Arc<Body>> {
        // Each use is paid for, since whoever walks the body walks the block again.
        let cost = self.blocks.get(&block).map_or(0, |(_, cost)| *cost);
        if self.budget.spend(cost).is_err() || self.block_depth == MAX_BLOCK_DEPTH {
            self.failures.push((function, Failure::TooComplex));
            return None;
        }
        if let Some((body, _)) = self.blocks.get(&block) {
            return body.clone();
        }
        // A global block can name itself. It is then unknown within its own body.
        self.blocks.insert(block, (None, 0));
        let (before, entry) = (self.budget.left, Entry::of_block(captures, &mut self.terms));
        self.block_depth += 1;
        let body = self.function(function, &entry).map(Arc::new);
        self.block_depth -= 1;
        self.blocks.insert(block, (body.clone(), before - self.budget.left));
        body
    }

    /// The name by which the tracer can ask for the function or variable at an address.
    fn mention(&mut self, address: u64) -> Name {
        self.mentioned.push(address);
        self.binary.name_at(address)
    }
}
