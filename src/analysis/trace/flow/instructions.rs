//! The flat form of a body, in which all control flow is a jump.

use index_vec::IndexVec;
use rustc_hash::FxHashMap;

use crate::model::Variable;
use crate::model::body::{Expr, Storage};

index_vec::define_index_type! {
    /// The target of a jump.
    pub struct Mark = u32;
    DEFAULT = Mark::from_raw_unchecked(0);
}

#[derive(Default)]
pub struct Listing<'a> {
    pub instructions: Vec<Instruction<'a>>,
    /// The index of each mark's instruction.
    pub positions: IndexVec<Mark, usize>,
    pub declarations: Vec<Declaration<'a>>,
    /// For the first instruction of each loop, the last one that jumps back to it.
    pub loops: FxHashMap<usize, usize>,
}

pub struct Instruction<'a> {
    pub action: Action<'a>,
    /// The innermost declaration in scope.
    pub scope: Option<usize>,
}

pub struct Declaration<'a> {
    pub variable: &'a Variable,
    pub storage: Storage,
    /// The innermost declaration that is in scope where this one stands.
    pub outer: Option<usize>,
    /// How many declarations are in scope where this one stands.
    pub depth: usize,
}

pub enum Action<'a> {
    /// Where a mark stands, and so where paths can meet.
    Land,
    Evaluate(&'a Expr),
    Declare {
        declaration: usize,
        value: Option<&'a Expr>,
    },
    Jump(Mark),
    /// Jumps if the condition is false.
    Test {
        condition: &'a Expr,
        otherwise: Mark,
    },
    /// A `switch`.
    Select {
        value: &'a Expr,
        cases: Vec<(&'a Expr, Mark)>,
        otherwise: Mark,
    },
    /// Jumps to any one of the marks.
    Scatter(Vec<Mark>),
    /// Begins the `for … in` whose rounds begin at `start`.
    Enumerate {
        collection: &'a Expr,
        start: Mark,
        end: Mark,
    },
    TakeElement {
        declaration: usize,
        start: Mark,
    },
    /// Goes back to `start` while there are elements.
    NextElement {
        start: Mark,
    },
    /// Begins a `@try` whose handler would go on at `recovered`.
    Attempt {
        recovered: Mark,
    },
    /// Jumps to a `@finally`, whose `Resume` then jumps on.
    Detour {
        through: Mark,
        to: Mark,
    },
    Resume {
        after: Mark,
    },
    /// Gives the value that the next `Return` returns.
    Result(&'a Expr),
    Return,
    /// Ends a path that only a failure takes.
    Stop,
}

impl<'a> Listing<'a> {
    pub fn new_mark(&mut self) -> Mark {
        self.positions.push(0)
    }

    pub fn find_loops(&mut self) {
        for (index, instruction) in self.instructions.iter().enumerate() {
            let marks = match &instruction.action {
                Action::Jump(mark) | Action::NextElement { start: mark } => std::slice::from_ref(mark),
                Action::Scatter(marks) => marks,
                _ => continue,
            };
            let starts = marks.iter().map(|mark| self.positions[*mark]).filter(|start| *start <= index);
            self.loops.extend(starts.map(|start| (start, index)));
        }
    }
}

impl<'a> Action<'a> {
    pub fn expr(&self) -> Option<&'a Expr> {
        match *self {
            Self::Evaluate(expr)
            | Self::Result(expr)
            | Self::Test { condition: expr, .. }
            | Self::Select { value: expr, .. }
            | Self::Enumerate { collection: expr, .. } => Some(expr),
            Self::Declare { value, .. } => value,
            _ => None,
        }
    }
}
