//! What was recorded of a real launch: a time profile, or the runtime's log of `+load` methods.

#[derive(Debug, Default)]
pub struct Profile {
    /// The file, as messages name it.
    pub file: String,
    pub frames: Vec<StackFrame>,
    /// Each stack as indexes into `frames`, the outermost first. A sample with no stack has an empty one.
    pub stacks: Vec<Vec<usize>>,
    pub processes: Vec<SampledProcess>,
    /// Whether the file gives counts with no unit, each of which is taken as one millisecond.
    pub is_unit_assumed: bool,
}

#[derive(Debug, Default)]
pub struct SampledProcess {
    /// The executable's name, or nothing where the file does not give it.
    pub name: String,
    pub samples: Vec<Sample>,
}

#[derive(Clone, Copy, Debug)]
pub struct Sample {
    /// An index into the profile's stacks.
    pub stack: usize,
    pub milliseconds: f64,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct StackFrame {
    /// The function, or `None` where the profile has only an address.
    pub symbol: Option<String>,
    pub image: Option<String>,
    /// The source file's name, without its folder.
    pub file: Option<String>,
}

/// A `+load` that the runtime said it would call next.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LoggedLoad {
    pub class: String,
    pub category: Option<String>,
    /// The line of the log, from 1.
    pub line: usize,
}

impl LoggedLoad {
    /// `Store` or `Store(Sync)`.
    pub fn holder(&self) -> String {
        match &self.category {
            Some(category) => format!("{}({category})", self.class),
            None => self.class.clone(),
        }
    }
}
