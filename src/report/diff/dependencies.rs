//! The row of each dependency that changed: its versions, then a phrase for each kind of effect.

use std::cmp::Reverse;

use crate::finding::listed;
use crate::model::{OrderedMap, OrderedSet};
use crate::report::terminal::counted;
use crate::report::wording;
use crate::view::{DependencyChangeView, DependencyStatus, DiffView, EventKind, EventView};

/// A phrase names this many things, and counts the others. JSON has them all.
const MAX_NAMES: usize = 3;
const MAX_SWIZZLES: usize = 5;

/// Makes a name safe for the format.
type Quote<'q> = &'q dyn Fn(&str) -> String;

/// All of its text is safe for the format.
pub struct DependencyRow {
    pub name: String,
    /// Empty, or starts with a space.
    pub versions: String,
    pub effects: Vec<String>,
}

/// Of the dependencies whose version changed, those with effects come first, then those that were not analysed.
pub fn rows(diff: &DiffView, quote: Quote<'_>) -> Vec<DependencyRow> {
    let mut changes: Vec<_> = diff.dependencies.iter().collect();
    changes.sort_by_key(|it| {
        Reverse((
            it.status != DependencyStatus::Same,
            it.has_effects(),
            it.status == DependencyStatus::NotAnalysed,
        ))
    });
    let row = |change: &DependencyChangeView| {
        let phrases = Phrases { change, dependencies: &diff.dependency_names, quote };
        DependencyRow { name: quote(&change.name), versions: phrases.versions(), effects: phrases.effects() }
    };
    changes.into_iter().map(row).collect()
}

struct Phrases<'p> {
    change: &'p DependencyChangeView,
    dependencies: &'p [String],
    quote: Quote<'p>,
}

impl Phrases<'_> {
    fn versions(&self) -> String {
        let DependencyChangeView { old_version, new_version, status, .. } = self.change;
        let [old, new] =
            [old_version, new_version].map(|it| it.as_deref().map(|it| format!(" {}", (self.quote)(it))));
        match (status, old, new) {
            (DependencyStatus::Added, _, new) | (DependencyStatus::NotAnalysed, None, new) => {
                format!("{} (new)", new.unwrap_or_default())
            }
            (DependencyStatus::Removed, old, _) => format!("{} (removed)", old.unwrap_or_default()),
            (_, Some(old), Some(new)) if old != new => format!("{old} →{new}"),
            (_, Some(_), Some(new)) => format!("{new} (same version)"),
            (_, old, new) => new.or(old).unwrap_or_default(),
        }
    }

    fn effects(&self) -> Vec<String> {
        let change = self.change;
        let mut effects = Vec::new();
        effects.extend(self.roots("adds", &change.added));
        effects.extend(self.hazards());
        effects.extend(self.swizzles());
        effects.extend(self.replacements());
        if !change.reshuffled.is_empty() {
            effects.push(format!(
                "changes which definitions compete for {}",
                self.list(&change.reshuffled, MAX_NAMES)
            ));
        }
        effects.extend(self.heavier_roots());
        // A new root explains the classes that it has realized.
        if change.added.is_empty() && !change.newly_realized.is_empty() {
            effects
                .push(format!("has {} realized before main", self.list(&change.newly_realized, MAX_NAMES)));
        }
        effects.extend(self.roots("removes", &change.removed));
        // What makes nothing worse is told only where there is nothing else to tell.
        if effects.is_empty() && !change.resolved.is_empty() {
            effects.push(format!("no longer contests {}", self.list(&change.resolved, MAX_NAMES)));
        }
        if effects.is_empty() && !change.reordered.is_empty() {
            effects.push(format!("runs {} at another point", self.list(&change.reordered, MAX_NAMES)));
        }
        if effects.is_empty() {
            effects.push(match change.status {
                DependencyStatus::NotAnalysed => "changed, but not analysed".to_owned(),
                _ if change.has_effects() => "makes fewer heavy calls before main".to_owned(),
                _ => "no change before main".to_owned(),
            });
        }
        effects
    }

    /// `adds 2 +load and 1 constructor: A, B and C`.
    fn roots(&self, verb: &str, events: &[EventView]) -> Option<String> {
        let kinds = [
            (EventKind::Load, "`+load`", "`+load`s"),
            (EventKind::Constructor, "constructor", "constructors"),
            (EventKind::CxxInitializer, "C++ initializer", "C++ initializers"),
            (EventKind::Initialize, "early `+initialize`", "early `+initialize`s"),
        ];
        let (mut amounts, mut labels) = (Vec::new(), Vec::new());
        for (kind, one, many) in kinds {
            let of_kind: Vec<_> = events.iter().filter(|it| it.kind == kind).map(|it| &it.label).collect();
            amounts.extend((!of_kind.is_empty()).then(|| counted(of_kind.len(), one, many)));
            labels.extend(of_kind);
        }
        (!labels.is_empty())
            .then(|| format!("{verb} {}: {}", listed(&amounts, kinds.len()), self.list(&labels, MAX_NAMES)))
    }

    /// One phrase for each of the first roots. What a call does can come from a lock, so it is quoted too.
    fn hazards(&self) -> Vec<String> {
        let mut by_root = OrderedMap::<&str, Vec<&str>>::default();
        self.change.hazards.iter().for_each(|it| by_root.entry(&it.root).or_default().push(&it.does));
        let is_plain = |text: &str| text.chars().all(|it| it.is_ascii_alphabetic() || " ,'-".contains(it));
        let phrase = |(root, deeds): (&&str, &Vec<&str>)| {
            let deeds: Vec<_> =
                deeds.iter().map(|it| if is_plain(it) { it.to_string() } else { (self.quote)(it) }).collect();
            format!("{} {} before main", (self.quote)(root), listed(&deeds, MAX_SWIZZLES))
        };
        let mut phrases: Vec<_> = by_root.iter().take(MAX_NAMES).map(phrase).collect();
        let others = by_root.len().saturating_sub(MAX_NAMES);
        phrases.extend(
            (others > 0)
                .then(|| format!("has hazardous calls in {}", counted(others, "more root", "more roots"))),
        );
        phrases
    }

    fn swizzles(&self) -> Option<String> {
        let swizzles = &self.change.swizzles;
        let methods: OrderedSet<_> = swizzles.iter().filter_map(|it| it.method.as_ref()).collect();
        let unnamed: Vec<_> = swizzles.iter().filter(|it| it.method.is_none()).map(|it| &it.root).collect();
        let mut parts = Vec::new();
        parts.extend((!methods.is_empty()).then(|| self.list(&Vec::from_iter(methods), MAX_SWIZZLES)));
        parts.extend(
            (!unnamed.is_empty()).then(|| {
                format!("methods that are chosen at run time, in {}", self.list(&unnamed, MAX_NAMES))
            }),
        );
        (!parts.is_empty()).then(|| format!("swizzles {}", parts.join("; also ")))
    }

    /// One phrase for each other party and outcome.
    fn replacements(&self) -> Vec<String> {
        let name = &self.change.name;
        let whose = |owner: Option<&String>| match owner {
            None => "the system's".to_owned(),
            Some(owner) if owner == name => "its own".to_owned(),
            Some(owner) if self.dependencies.contains(owner) => format!("{}'s", (self.quote)(owner)),
            Some(_) => "your".to_owned(),
        };
        let mut groups = OrderedMap::<String, Vec<&String>>::default();
        for it in &self.change.replacements {
            let (verb, other) = match (it.winner == *name, it.winner_known) {
                (true, true) => ("overrides", it.loser.as_ref()),
                (true, false) => ("collides with", it.loser.as_ref()),
                (false, true) => ("is overridden by", Some(&it.winner)),
                (false, false) => ("collides with", Some(&it.winner)),
            };
            groups.entry(format!("{verb} {}", whose(other))).or_default().push(&it.method);
        }
        groups.sort_by_cached_key(|start, _| !start.ends_with("your"));
        groups.iter().map(|(start, methods)| format!("{start} {}", self.list(methods, MAX_NAMES))).collect()
    }

    /// The roots that make more heavy calls, where no new hazard or swizzle has said so.
    fn heavier_roots(&self) -> impl Iterator<Item = String> {
        let DependencyChangeView { hazards, swizzles, changed_work, .. } = self.change;
        let is_told = |root: &String| {
            hazards.iter().any(|it| it.root == *root) || swizzles.iter().any(|it| it.root == *root)
        };
        let heavier = changed_work.iter().filter(move |it| it.new > it.old && !is_told(&it.label));
        heavier.take(MAX_NAMES).map(|it| {
            let kind: String = it.kind.chars().filter(|it| it.is_ascii_lowercase() || *it == '-').collect();
            format!(
                "{} makes {}, up from {}",
                (self.quote)(&it.label),
                wording::heavy_calls(&kind, it.new),
                it.old
            )
        })
    }

    fn list(&self, names: &[impl AsRef<str>], limit: usize) -> String {
        listed(&names.iter().map(|name| (self.quote)(name.as_ref())).collect::<Vec<_>>(), limit)
    }
}
