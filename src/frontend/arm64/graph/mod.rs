//! A function's basic blocks and loops.
//!
//! Blocks are found by following edges, never by a sweep: `@catch` code and data can lie between them.

mod callees;
mod loops;

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

pub use self::callees::behind_stub;
use super::Failure;
use super::binary::Binary;
use super::decode::{Control, Decoded, INSTRUCTION_BYTES, Input, Operation, Register, decode};

pub const MAX_INSTRUCTIONS: usize = 50_000;
/// How many pieces deep outlined code may call other outlined code.
const MAX_PIECE_DEPTH: usize = 3;

index_vec::define_index_type! {
    /// A block's position in reverse postorder, where only a loop leads to an earlier block.
    pub struct BlockId = u32;
}

/// The targets that have been found for the indirect jump at each address.
pub type JumpTables = FxHashMap<u64, Vec<u64>>;

pub struct Graph {
    pub range: Range<u64>,
    pub blocks: index_vec::IndexVec<BlockId, Block>,
    /// The blocks of each loop, by its first, in order.
    pub loops: FxHashMap<BlockId, Vec<BlockId>>,
    ids: FxHashMap<u64, BlockId>,
}

pub struct Block {
    /// Each with the address of its instruction in the function.
    pub operations: Vec<(u64, Operation)>,
    pub end: BlockEnd,
}

#[derive(Clone, Copy)]
pub enum BlockEnd {
    Jump(u64),
    /// Chooses by [`Register::TEST`].
    Branch {
        if_nonzero: u64,
        if_zero: u64,
    },
    /// A `switch` or a tail call, as the register's value will show.
    Indirect {
        address: u64,
        register: Register,
    },
    Return,
    /// A trap, or a call that does not come back.
    Stop,
    Undecodable(u64),
}

impl Graph {
    pub fn new(binary: &Binary, start: u64, tables: &JumpTables) -> Result<Self, Failure> {
        let mut finder = Finder { binary, range: start..binary.function_end(start), decoded: 0 };
        let (mut instructions, leaders) = finder.follow_edges(tables)?;
        let mut found: FxHashMap<u64, Block> = leaders
            .iter()
            .map(|leader| (*leader, join_instructions(*leader, &mut instructions, &leaders)))
            .collect();

        let order = loops::reverse_postorder(start, |address| found[&address].end.targets(tables));
        let ids: FxHashMap<u64, BlockId> = order.iter().copied().zip((0..).map(BlockId::new)).collect();
        let blocks: index_vec::IndexVec<_, _> =
            order.iter().filter_map(|address| found.remove(address)).collect();
        let successors = |block: &Block| block.end.targets(tables).iter().map(|target| ids[target]).collect();
        let loops = loops::find(&blocks.iter().map(successors).collect())?;
        Ok(Self { range: finder.range, blocks, loops, ids })
    }

    pub fn block_at(&self, address: u64) -> Option<BlockId> {
        self.ids.get(&address).copied()
    }
}

impl BlockEnd {
    /// Where control can go next, by address.
    fn targets(self, tables: &JumpTables) -> Vec<u64> {
        let mut targets = match self {
            Self::Jump(target) => vec![target],
            Self::Branch { if_nonzero, if_zero } => vec![if_nonzero, if_zero],
            Self::Indirect { address, .. } => tables.get(&address).cloned().unwrap_or_default(),
            Self::Return | Self::Stop | Self::Undecodable(_) => Vec::new(),
        };
        targets.sort_unstable();
        targets.dedup();
        targets
    }
}

/// An instruction, with the pieces that it calls written out. Without an end, it goes on to the next.
struct Expanded {
    operations: Vec<Operation>,
    end: Option<BlockEnd>,
}

fn join_instructions(
    leader: u64,
    instructions: &mut FxHashMap<u64, Expanded>,
    leaders: &FxHashSet<u64>,
) -> Block {
    let (mut operations, mut address) = (Vec::new(), leader);
    while let Some(instruction) = instructions.remove(&address) {
        operations.extend(instruction.operations.into_iter().map(|operation| (address, operation)));
        address = address.wrapping_add(INSTRUCTION_BYTES);
        if let Some(end) = instruction.end.or(leaders.contains(&address).then_some(BlockEnd::Jump(address))) {
            return Block { operations, end };
        }
    }
    Block { operations, end: BlockEnd::Stop }
}

struct Finder<'b> {
    binary: &'b Binary,
    range: Range<u64>,
    /// How many instructions have been decoded, those of pieces included.
    decoded: usize,
}

impl Finder<'_> {
    /// Every instruction that control can reach, and the addresses at which blocks start.
    fn follow_edges(
        &mut self,
        tables: &JumpTables,
    ) -> Result<(FxHashMap<u64, Expanded>, FxHashSet<u64>), Failure> {
        let mut instructions = FxHashMap::default();
        let mut leaders = FxHashSet::from_iter([self.range.start]);
        let mut waiting = vec![self.range.start];
        while let Some(address) = waiting.pop() {
            if instructions.contains_key(&address) {
                continue;
            }
            let mut operations = Vec::new();
            let end = match decode(self.binary, address) {
                Some(decoded) => self.expand(address, decoded, 0, &mut operations)?,
                None => Some(BlockEnd::Undecodable(address)),
            };
            match end {
                Some(end) => {
                    let targets = end.targets(tables);
                    leaders.extend(&targets);
                    waiting.extend(targets);
                }
                // Only a call that does not come back can be a function's last instruction.
                None => {
                    let next = address.wrapping_add(INSTRUCTION_BYTES);
                    waiting.extend(self.range.contains(&next).then_some(next));
                }
            }
            instructions.insert(address, Expanded { operations, end });
        }
        Ok((instructions, leaders))
    }

    /// Adds an instruction's operations to `out`, and says how it ends its block, if it does.
    fn expand(
        &mut self,
        address: u64,
        decoded: Decoded,
        depth: usize,
        out: &mut Vec<Operation>,
    ) -> Result<Option<BlockEnd>, Failure> {
        self.decoded += 1;
        if self.decoded > MAX_INSTRUCTIONS {
            return Err(Failure::TooLong);
        }
        out.extend(decoded.operations);
        let (next, is_in_piece) = (address.wrapping_add(INSTRUCTION_BYTES), depth > 0);
        Ok(match decoded.control {
            Control::Next => None,
            Control::Trap => Some(BlockEnd::Stop),
            Control::Return => Some(BlockEnd::Return),
            Control::Branch { target, if_nonzero: true } => {
                Some(BlockEnd::Branch { if_nonzero: target, if_zero: next })
            }
            Control::Branch { target, if_nonzero: false } => {
                Some(BlockEnd::Branch { if_nonzero: next, if_zero: target })
            }
            Control::Call(callee) => self.call(address, callee, depth, out)?,
            Control::Jump(Input::Address(target)) if !is_in_piece && self.range.contains(&target) => {
                Some(BlockEnd::Jump(target))
            }
            Control::Jump(Input::Register(register)) if !is_in_piece => {
                Some(BlockEnd::Indirect { address, register })
            }
            Control::Jump(callee) => self.call(address, callee, depth, out)?.or(Some(BlockEnd::Return)),
        })
    }

    /// Adds a call, or the code of an outlined piece. It ends the block only if it does not come back.
    fn call(
        &mut self,
        address: u64,
        callee: Input,
        depth: usize,
        out: &mut Vec<Operation>,
    ) -> Result<Option<BlockEnd>, Failure> {
        let callee = behind_stub(self.binary, callee);
        if let Input::Address(start) = callee
            && depth < MAX_PIECE_DEPTH
            && let Some(piece) = callees::outlined_piece(self.binary, start)
        {
            for decoded in piece {
                if let Some(BlockEnd::Stop) = self.expand(address, decoded, depth + 1, out)? {
                    return Ok(Some(BlockEnd::Stop));
                }
            }
            return Ok(None);
        }
        let stops = callees::never_returns(self.binary, &callee);
        out.push(Operation::Call(callee));
        Ok(stops.then_some(BlockEnd::Stop))
    }
}
