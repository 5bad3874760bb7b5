//! What the tracer and the thread that reads ahead both need. Whichever asks first works it out.

use std::sync::OnceLock;

use crate::link::Exports;
use crate::runtime::{Definition, Process};

pub struct Tables<'p, 'a> {
    pub process: &'p Process<'a>,
    exports: OnceLock<Exports<'a>>,
    initializes: OnceLock<Vec<Definition<'a>>>,
}

impl<'p, 'a> Tables<'p, 'a> {
    pub fn new(process: &'p Process<'a>) -> Self {
        Self { process, exports: OnceLock::new(), initializes: OnceLock::new() }
    }

    pub fn exports(&self) -> &Exports<'a> {
        self.exports.get_or_init(|| Exports::new(&self.process.link))
    }

    /// The `+initialize` that wins on each class.
    pub fn initializes(&self) -> &[Definition<'a>] {
        let process = self.process;
        let winner = |class| {
            process.holders(class).find_map(|holder| {
                let method = process.members(holder).methods.iter().find(|method| method.is_initialize())?;
                Some(Definition { holder, method })
            })
        };
        self.initializes.get_or_init(|| process.classes().filter_map(winner).collect())
    }
}
