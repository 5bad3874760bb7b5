//! A finding and its evidence. Checks make them; filters drop them; reporters only translate them.

pub use crate::model::Severity;
use crate::model::{Name, OwnerId, Side};
use crate::source::{Edit, Place};

pub const BUDGET_RULE: &str = "load-budget";

#[derive(Clone, Debug)]
pub struct Finding {
    /// The id of the rule's page in `rules/`.
    pub rule: &'static str,
    pub severity: Severity,
    pub message: String,
    /// The place to edit.
    pub primary: Label,
    /// The other definitions of a collision, and other evidence.
    pub related: Vec<Label>,
    /// The steps from a root to the call, the root first. Each message names a method or function.
    pub chain: Vec<Label>,
    /// The usual fix.
    pub help: String,
    /// What was assumed, or why the severity was lowered.
    pub notes: Vec<String>,
    /// What the finding is about, without lines, wording or winner. With the rule, it identifies the finding
    /// across programs and in baselines.
    pub subject: String,
    /// The rule and subject under which an earlier release reported the same fault. A baseline accepts either.
    pub formerly: Option<(&'static str, String)>,
    /// How many things the finding counts, such as a budget's roots or a root's calls. A baseline accepts up to as many.
    pub total: Option<usize>,
    /// Findings of one rule with the same group are one thing to fix, and a terminal shows them as one.
    pub group: Option<Group>,
    /// The owner of the classes that an error harms, where it harms no other class and not the whole process.
    pub harmed_owner: Option<OwnerId>,
    /// The programs in which the finding holds.
    pub programs: Vec<Name>,
    pub collision: Option<Box<Collision>>,
    pub fix: Option<Fix>,
}

/// The method that categories contest. The finding's primary place is the winner, and the related ones lose.
#[derive(Clone, Debug)]
pub struct Collision {
    pub side: Side,
    pub selector: Name,
    /// Whether the winner is known, and does not rest on an assumed link order.
    pub is_decided: bool,
}

/// The edits that should remove a finding.
#[derive(Clone, Debug)]
pub struct Fix {
    pub title: String,
    /// Whether the code goes on doing what its author meant.
    pub is_safe: bool,
    /// Whether its result was analysed, and has neither the finding nor a new one.
    pub is_verified: bool,
    pub edits: Vec<Edit>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Label {
    pub place: Place,
    pub message: String,
}

impl Label {
    pub fn new(place: Place, message: impl Into<String>) -> Self {
        Self { place, message: message.into() }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Group {
    /// Names the group: `NSDate(Calendar) and NSDate(Format)`.
    pub title: String,
    /// Names this finding within it: `-year`.
    pub item: String,
}

impl Finding {
    pub fn new(
        rule: &'static str,
        severity: Severity,
        subject: String,
        message: String,
        primary: Label,
    ) -> Self {
        Self {
            rule,
            severity,
            message,
            primary,
            related: Vec::new(),
            chain: Vec::new(),
            help: String::new(),
            notes: Vec::new(),
            subject,
            formerly: None,
            total: None,
            group: None,
            harmed_owner: None,
            programs: Vec::new(),
            collision: None,
            fix: None,
        }
    }

    /// Makes the finding a note, and says why. One that is a note already keeps its first reason.
    pub fn lower_to_note(&mut self, reason: &str) {
        if self.severity > Severity::Note {
            self.severity = Severity::Note;
            self.notes.push(format!("a note, since {reason}"));
        }
    }

    /// Whether the finding is about a whole program. Suppressing `all` in one place does not silence it.
    pub fn is_about_program(&self) -> bool {
        self.rule == BUDGET_RULE
    }

    /// The primary place, the related ones, then the chain.
    pub fn labels(&self) -> impl Iterator<Item = &Label> {
        std::iter::once(&self.primary).chain(&self.related).chain(&self.chain)
    }
}

/// `A`, `A and B` or `A, B and C`. Of more than `limit` names, the rest are counted.
pub fn listed(names: &[impl AsRef<str>], limit: usize) -> String {
    let mut shown: Vec<&str> = names.iter().take(limit).map(AsRef::as_ref).collect();
    let last = match names.len() - shown.len() {
        0 => shown.pop().unwrap_or_default().to_owned(),
        rest => format!("{rest} more"),
    };
    if shown.is_empty() { last } else { format!("{} and {last}", shown.join(", ")) }
}
