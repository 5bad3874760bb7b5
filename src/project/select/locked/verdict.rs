//! Decides whether the lock may speak for a dependency that a program lacks.

use crate::model::{Dependency, LOCK_FILE, LockUse, LockedDependency, Program, Unseen};

pub enum Verdict {
    /// The program no longer asks for the dependency, or says already why it is unseen.
    NotMissed,
    StandsIn,
    Unseen(Unseen),
}

/// What is known of a program's dependencies without reading them.
#[derive(Clone, Copy)]
pub struct Absence<'a> {
    pub program: &'a Program,
    pub pinned: &'a [Dependency],
    pub lock_use: &'a LockUse,
    pub configuration: Option<&'a str>,
}

impl Absence<'_> {
    pub fn verdict(&self, entry: &LockedDependency) -> Verdict {
        let locked = &entry.dependency;
        let as_recorded = || match entry.unread.first().filter(|_| entry.targets.is_empty()) {
            Some((_, reason)) => Verdict::Unseen(Unseen::dependency(locked.clone(), reason)),
            None => Verdict::StandsIn,
        };
        if self.lock_use.is_imposed {
            return as_recorded();
        }
        let mut parts = self.program.unseen.iter();
        let named = parts.clone().find(|part| part.of_dependency().is_some_and(|it| it.name == locked.name));
        // A package that is not installed cannot say which others it brings.
        let Some(cause) = named.or_else(|| parts.find(|part| part.may_hide(locked.kind))) else {
            return Verdict::NotMissed;
        };
        let mut of_kind = self.pinned.iter().filter(|pin| pin.kind == locked.kind).peekable();
        let has_pins = of_kind.peek().is_some();
        let pin = of_kind.find(|pin| pin.name == locked.name);
        if named.is_none() && has_pins && pin.is_none() || named.is_some() && entry.targets.is_empty() {
            return Verdict::NotMissed;
        }
        let asked = named.and_then(Unseen::of_dependency).into_iter().chain(pin);
        let version = asked.filter_map(|it| it.version.clone()).next();
        if let Some((_, reason)) = entry.unread.first().filter(|_| entry.targets.is_empty()) {
            return Verdict::Unseen(Unseen::dependency(Dependency { version, ..locked.clone() }, reason));
        }
        let Some(objection) = self.objection(locked, version.as_deref()) else { return as_recorded() };
        let reason = named.map_or("a dependency that is not installed", |part| &part.reason);
        let unseen =
            Unseen::dependency(Dependency { version, ..locked.clone() }, format!("{reason}; {objection}"));
        let step = cause.next_step.as_deref().unwrap_or("install it");
        Verdict::Unseen(unseen.with_next_step(format!("{objection}: {step}")))
    }

    fn objection(&self, locked: &Dependency, wanted: Option<&str>) -> Option<String> {
        let recorded = &self.lock_use.lock.configuration;
        match (locked.version.as_deref(), wanted) {
            _ if recorded != self.configuration.unwrap_or("Release") => {
                Some(format!("{LOCK_FILE} is for the configuration {recorded}"))
            }
            (Some(locked), Some(wanted)) if locked == wanted => None,
            (Some(locked), Some(wanted)) => Some(format!("{LOCK_FILE} has version {locked}, not {wanted}")),
            _ => Some(format!("no version is known to compare with {LOCK_FILE}")),
        }
    }
}
