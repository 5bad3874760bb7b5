//! Which variables a piece of code can change, told from its text without running it.

use rustc_hash::FxHashSet;

use crate::model::body::Expr;

#[derive(Clone, Default)]
pub(super) struct Changes<'a> {
    assigned: FxHashSet<&'a str>,
    /// The variables whose address is taken.
    escaping: FxHashSet<&'a str>,
}

impl<'a> Changes<'a> {
    pub fn in_code(code: impl IntoIterator<Item = &'a Expr>) -> Self {
        let mut changes = Self::default();
        code.into_iter().for_each(|expr| expr.walk(&mut |part| changes.note(part)));
        changes
    }

    pub fn note(&mut self, expr: &'a Expr) {
        let (names, target) = match expr {
            Expr::Assign { target, .. } => (&mut self.assigned, target),
            Expr::AddressOf(target) => (&mut self.escaping, target),
            _ => return,
        };
        if let Expr::Name(name, _) = &**target {
            names.insert(name);
        }
    }

    pub fn takes_address_of(&self, name: &str) -> bool {
        self.escaping.contains(name)
    }

    pub fn includes(&self, name: &str) -> bool {
        self.assigned.contains(name) || self.escaping.contains(name)
    }
}
