//! The calls that are hazardous before `main`, and their lookup.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;
use serde::Deserialize;
use serde::de::value::StrDeserializer;

use crate::model::{Severity, Side};

/// A call that is hazardous before `main`: a C function, or messages to a class.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Api {
    pub kind: ApiKind,
    /// The names of C functions. A `*` in a name stands for any text.
    #[serde(default)]
    pub functions: Vec<String>,
    /// The receiving classes, subclasses included. With none, any receiver matches that is not known to be
    /// the project's own.
    #[serde(default)]
    pub classes: Vec<String>,
    /// Selectors, with `+` or `-` where the side matters. A `*` stands for any text.
    #[serde(default)]
    pub selectors: Vec<String>,
    /// Selectors that the patterns match but that are harmless.
    #[serde(default)]
    pub except: Vec<String>,
    /// The words that complete "+[Store load] … before main", such as `reads user defaults`.
    pub does: String,
    /// The severity of a finding about the call. `None` means a warning.
    pub severity: Option<Severity>,
    /// Whether a blocking call waits for another thread of the process, and not for time or another process.
    #[serde(default)]
    pub awaits_thread: bool,
    /// False for a team's row, which names the team's own code. That code is reported instead of followed.
    #[serde(skip)]
    pub is_built_in: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum ApiKind {
    Blocking,
    Concurrency,
    Ui,
    Io,
    ClassScan,
    Clock,
}

impl ApiKind {
    /// The kind that has this name in `rules/apis/`.
    pub fn named(name: &str) -> Option<Self> {
        Self::deserialize(StrDeserializer::<serde::de::value::Error>::new(name)).ok()
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Blocking => "blocking",
            Self::Concurrency => "concurrency",
            Self::Ui => "ui",
            Self::Io => "io",
            Self::ClassScan => "class-scan",
            Self::Clock => "clock",
        }
    }
}

/// The rows of `rules/apis/`.
fn apis() -> &'static [Api] {
    #[derive(Deserialize)]
    struct Rows {
        api: Vec<Api>,
    }

    const TEXT: &str = concat!(
        include_str!("../../rules/apis/blocking.toml"),
        include_str!("../../rules/apis/class-scan.toml"),
        include_str!("../../rules/apis/clock.toml"),
        include_str!("../../rules/apis/concurrency.toml"),
        include_str!("../../rules/apis/io.toml"),
        include_str!("../../rules/apis/ui.toml"),
    );
    static ROWS: LazyLock<Vec<Api>> = LazyLock::new(|| {
        let rows: Rows = toml::from_str(TEXT).expect("rules/apis/ is well-formed");
        rows.api.into_iter().map(|api| Api { is_built_in: true, ..api }).collect()
    });
    &ROWS
}

/// Finds the row for a call. A team's rows come before the built-in ones, exact names before
/// patterns, and a class before its superclasses.
pub struct ApiTable<'a> {
    functions: RowsByName<'a>,
    by_class: FxHashMap<&'a str, Vec<&'a Api>>,
    any_receiver: RowsByName<'a>,
}

impl<'a> ApiTable<'a> {
    pub fn new(extra: &'a [Api]) -> Self {
        let mut table = Self {
            functions: RowsByName::default(),
            by_class: FxHashMap::default(),
            any_receiver: RowsByName::default(),
        };
        for api in extra.iter().chain(apis()) {
            table.functions.add(&api.functions, api);
            if api.classes.is_empty() {
                table.any_receiver.add(&api.selectors, api);
            }
            for class in &api.classes {
                table.by_class.entry(class).or_default().push(api);
            }
        }
        table
    }

    pub fn function(&self, name: &str) -> Option<&'a Api> {
        self.functions.find(None, name)
    }

    /// `ancestry` is the receiver's class and its superclasses. For an unknown receiver it is empty
    /// and `side` is `None`. A row with classes and no selectors covers every message.
    pub fn message(&self, ancestry: &[&str], side: Option<Side>, selector: &str) -> Option<&'a Api> {
        let mut rows = ancestry.iter().filter_map(|class| self.by_class.get(class)).flatten().copied();
        rows.find(|api| {
            (api.selectors.is_empty() || any_matches(&api.selectors, side, selector))
                && !any_matches(&api.except, side, selector)
        })
        .or_else(|| self.any_receiver.find(side, selector))
    }
}

/// Rows by the name of a function or a selector.
#[derive(Default)]
struct RowsByName<'a> {
    /// The names without a `*`, keyed without their `+` or `-`.
    exact: FxHashMap<&'a str, Vec<(&'a str, &'a Api)>>,
    patterns: Vec<(&'a str, &'a Api)>,
}

impl<'a> RowsByName<'a> {
    fn add(&mut self, names: &'a [String], api: &'a Api) {
        for name in names {
            if name.contains('*') {
                self.patterns.push((name, api));
            } else {
                self.exact.entry(name.trim_start_matches(['+', '-'])).or_default().push((name, api));
            }
        }
    }

    fn find(&self, side: Option<Side>, name: &str) -> Option<&'a Api> {
        let mut candidates = self.exact.get(name).into_iter().flatten().chain(&self.patterns);
        candidates
            .find(|(pattern, api)| matches(pattern, side, name) && !any_matches(&api.except, side, name))
            .map(|(_, api)| *api)
    }
}

fn any_matches(patterns: &[String], side: Option<Side>, name: &str) -> bool {
    patterns.iter().any(|pattern| matches(pattern, side, name))
}

fn matches(pattern: &str, side: Option<Side>, name: &str) -> bool {
    let unsigned = pattern.trim_start_matches(['+', '-']);
    let is_on_side =
        unsigned.len() == pattern.len() || side.is_none_or(|side| pattern.starts_with(side.sign()));
    is_on_side && wildcard_matches(unsigned, name)
}

fn wildcard_matches(pattern: &str, name: &str) -> bool {
    // Comparing the first letters rules out most patterns cheaply.
    if !pattern.starts_with('*') && pattern.as_bytes().first() != name.as_bytes().first() {
        return false;
    }
    let Some((head, rest)) = pattern.split_once('*') else { return pattern == name };
    let (middle, tail) = rest.rsplit_once('*').unwrap_or(("", rest));
    let inside = name.strip_prefix(head).and_then(|name| name.strip_suffix(tail));
    inside
        .and_then(|inside| middle.split('*').try_fold(inside, |rest, part| Some(rest.split_once(part)?.1)))
        .is_some()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Looks up `+Class:Superclass selector`, `-Class selector` or `? selector`.
    fn kind_of(send: &str) -> Option<ApiKind> {
        let (receiver, selector) = send.split_once(' ').unwrap();
        let side = [Side::Class, Side::Instance].into_iter().find(|side| receiver.starts_with(side.sign()));
        let ancestry: Vec<&str> = receiver[1..].split_terminator(':').collect();
        ApiTable::new(&[]).message(&ancestry, side, selector).map(|api| api.kind)
    }

    #[test]
    fn hazardous_messages_have_their_kind() {
        for (send, kind) in [
            ("+NSUserDefaults standardUserDefaults", ApiKind::Io),
            ("+NSMutableDictionary:NSDictionary dictionaryWithContentsOfFile:", ApiKind::Io),
            ("? writeToFile:atomically:", ApiKind::Io),
            ("-NSFileManager fileExistsAtPath:", ApiKind::Io),
            ("+Badge:UILabel:UIView alloc", ApiKind::Ui),
            ("+UIColor colorNamed:", ApiKind::Ui),
            ("+NSThread sleepForTimeInterval:", ApiKind::Blocking),
            ("-NSThread start", ApiKind::Concurrency),
        ] {
            assert_eq!(kind_of(send), Some(kind), "{send}");
        }
    }

    #[test]
    fn harmless_messages_have_no_row() {
        for send in [
            "+NSFileManager defaultManager",
            "-NSFileManager URLsForDirectory:inDomains:",
            "+NSBundle mainBundle",
            "+UIColor redColor",
            "+UIDevice currentDevice",
            "-UIDevice systemVersion",
            "+UIView instanceMethodForSelector:",
            "+UIFont jr_swizzleMethod:withMethod:error:",
            "+NSURL URLWithString:",
            "+NSOperationQueue new",
            "? start",
            "? wait",
        ] {
            assert_eq!(kind_of(send), None, "{send}");
        }
    }

    #[test]
    fn functions_match_by_name_or_pattern() {
        let table = ApiTable::new(&[]);
        assert_eq!(table.function("sqlite3_open_v2").map(|api| api.kind), Some(ApiKind::Io));
        assert_eq!(table.function("objc_copyClassList").map(|api| api.kind), Some(ApiKind::ClassScan));
        for name in ["NSLog", "getenv", "dispatch_once", "objc_getClass", "opened"] {
            assert!(table.function(name).is_none(), "{name}");
        }
    }

    #[test]
    fn a_team_adds_rows() {
        let row =
            "kind = 'io'\nclasses = ['Vault']\nselectors = ['+open*']\nexcept = ['openCount']\ndoes = 'x'";
        let extra = [toml::from_str(row).unwrap()];
        let table = ApiTable::new(&extra);
        assert!(table.message(&["Vault"], Some(Side::Class), "openNamed:").is_some());
        assert!(table.message(&["Vault"], Some(Side::Instance), "openNamed:").is_none());
        assert!(table.message(&["Vault"], Some(Side::Class), "openCount").is_none());
    }

    #[test]
    fn wildcards_never_overlap() {
        assert!(wildcard_matches("*WithContentsOf*:", "initWithContentsOfURL:error:"));
        assert!(!wildcard_matches("ab*ba", "aba"));
        assert!(!wildcard_matches("a*b*c*d", "acbd"));
    }
}
