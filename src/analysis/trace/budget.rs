//! The bound on the tracer's work, so that no input can keep it running.

/// A step is one statement or expression that is traced.
const STEPS_PER_ROOT: usize = 1_000_000;
const STEPS_PER_PROGRAM: usize = 5_000_000;

/// Copying this many variables takes about as long as one step.
const VARIABLES_PER_STEP: usize = 16;

#[derive(Default)]
pub struct Budget {
    by_root: usize,
    by_program: usize,
    is_reported: bool,
}

impl Budget {
    pub fn start_root(&mut self) {
        self.by_root = 0;
        self.is_reported &= self.by_program >= STEPS_PER_PROGRAM;
    }

    pub fn spend(&mut self, steps: usize) {
        self.by_root += steps;
        self.by_program += steps;
    }

    pub fn spend_on_variables(&mut self, count: usize) {
        self.spend(count / VARIABLES_PER_STEP);
    }

    pub fn is_spent(&self) -> bool {
        self.by_root >= STEPS_PER_ROOT || self.by_program >= STEPS_PER_PROGRAM
    }

    /// The message of the problem, the first time that it is asked for after a limit is passed.
    pub fn take_complaint(&mut self) -> Option<String> {
        if !self.is_spent() || std::mem::replace(&mut self.is_reported, true) {
            return None;
        }
        Some(match self.by_program >= STEPS_PER_PROGRAM {
            true => format!(
                "tracing passed the limit of {STEPS_PER_PROGRAM} steps for one program here, so later calls were not followed"
            ),
            false => format!(
                "tracing this took more than the limit of {STEPS_PER_ROOT} steps, so some of its calls were not followed"
            ),
        })
    }
}
