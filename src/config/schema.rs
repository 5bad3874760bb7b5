//! The file as it is written, and its translation to a [`Config`].

use std::collections::BTreeMap;
use std::path::Path;

use serde::Deserialize;
use serde::de::IgnoredAny;
use toml::Spanned;

use super::error::{Mistake, misplaced_key_help};
use super::images::{self, WrittenImage};
use super::{Budget, Config, Ignore, globs};
use crate::catalog::{self, Api, did_you_mean, unknown_rule_help};
use crate::finding::Severity;
use crate::model::{Arch, Define, Linker, Platform};
use crate::source::normalize;

/// The format's version. It changes only when a key is removed or changes its meaning. A file without `version` has version 1.
const VERSION: u64 = 1;

type Word = Spanned<String>;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
struct WrittenSettings {
    /// [`check_version`] reads this key before the others.
    #[serde(rename = "version")]
    _version: IgnoredAny,
    exclude: Vec<Word>,
    vendored: Vec<Word>,
    prefixes: Vec<String>,
    defines: Vec<Word>,
    packages: Vec<String>,
    baseline: Option<String>,
    baseline_notes: Option<bool>,
    fail_on_incomplete: bool,
    system: Vec<String>,
    linker: Option<Linker>,
    platform: Option<Platform>,
    arch: Option<Arch>,
    rules: BTreeMap<Word, Spanned<toml::Value>>,
    ignore: BTreeMap<Word, Vec<Word>>,
    api: Vec<Spanned<Api>>,
    budget: Vec<Spanned<WrittenBudget>>,
    image: Vec<WrittenImage>,
}

const LEVELS: [(&str, Option<Severity>); 4] = [
    ("off", None),
    ("note", Some(Severity::Note)),
    ("warning", Some(Severity::Warning)),
    ("error", Some(Severity::Error)),
];

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case", expecting = "a table")]
struct WrittenBudget {
    program: Option<String>,
    owner: Option<String>,
    loads: Option<usize>,
    constructors: Option<usize>,
    realized_classes: Option<usize>,
}

pub fn parse(text: &str, path: &Path, line_of: impl Fn(usize) -> u32) -> Result<Config, Mistake> {
    check_version(text)?;
    let settings: WrittenSettings = toml::from_str(text)?;
    let folder = path.parent().unwrap_or(path);
    Ok(Config {
        path: Some(path.to_owned()),
        folder: folder.to_owned(),
        exclude: globs::compile(&settings.exclude)?,
        vendored: globs::compile(&settings.vendored)?,
        defines: each(settings.defines, define)?,
        package_folders: settings.packages.iter().map(|path| normalize(&folder.join(path))).collect(),
        images: images::validate(settings.image)?,
        prefixes: settings.prefixes,
        apis: each(settings.api, api)?,
        budgets: each(settings.budget, |limits| budget(limits, &line_of))?,
        levels: each(settings.rules, |(rule, level)| Ok((rule_id(&rule)?, severity(&level)?)))?,
        ignores: each(settings.ignore, ignore)?,
        baseline: settings.baseline.map(|baseline| normalize(&folder.join(baseline))),
        baseline_omits_notes: settings.baseline_notes == Some(false),
        fail_on_incomplete: settings.fail_on_incomplete,
        system: settings.system.iter().map(|path| normalize(&folder.join(path))).collect(),
        linker: settings.linker,
        platform: settings.platform,
        arch: settings.arch,
    })
}

/// A newer file may have keys that are unknown here, and they are no typing mistakes.
fn check_version(text: &str) -> Result<(), Mistake> {
    #[derive(Deserialize)]
    struct Header {
        version: Option<Spanned<u64>>,
    }
    match toml::from_str::<Header>(text)?.version {
        Some(version) if *version.get_ref() != VERSION => {
            let message =
                format!("the file has version {version}, and this loadlint reads version {VERSION}");
            Err(Mistake::at(&version, message).with_help("upgrade loadlint".to_owned()))
        }
        _ => Ok(()),
    }
}

fn each<Written, Valid, All: FromIterator<Valid>>(
    entries: impl IntoIterator<Item = Written>,
    validate: impl FnMut(Written) -> Result<Valid, Mistake>,
) -> Result<All, Mistake> {
    entries.into_iter().map(validate).collect()
}

fn severity(level: &Spanned<toml::Value>) -> Result<Option<Severity>, Mistake> {
    let typed = level.get_ref().as_str().unwrap_or_default();
    let known = LEVELS.iter().find(|(name, _)| *name == typed);
    known.map(|(_, severity)| *severity).ok_or_else(|| {
        Mistake::at(level, r#"a rule's level is "off", "note", "warning" or "error""#)
            .with_help(did_you_mean(typed, LEVELS.map(|(name, _)| name)))
    })
}

fn rule_id(typed: &Word) -> Result<&'static str, Mistake> {
    let name = typed.get_ref();
    let page = catalog::rule(name).ok_or_else(|| {
        Mistake::at(typed, format!("unknown rule `{name}`"))
            .with_help(misplaced_key_help(name).unwrap_or_else(|| unknown_rule_help(name)))
    })?;
    Ok(page.id)
}

fn ignore((pattern, rules): (Word, Vec<Word>)) -> Result<Ignore, Mistake> {
    if let (Some(help), Some(rule)) = (misplaced_key_help(pattern.get_ref()), rules.first())
        && rule_id(rule).is_err()
        && rule.get_ref() != "all"
    {
        return Err(Mistake::at(&pattern, "this key is inside `[ignore]`").with_help(help));
    }
    let (all, named): (Vec<_>, Vec<_>) = rules.iter().partition(|rule| rule.get_ref() == "all");
    let named = each(named, rule_id)?;
    Ok(Ignore { paths: globs::compile(&[pattern])?, rules: all.is_empty().then_some(named) })
}

fn define(word: Word) -> Result<Define, Mistake> {
    if word.get_ref().starts_with(|first: char| first.is_alphabetic() || first == '_') {
        return Ok(Define::Set(word.into_inner()));
    }
    Err(Mistake::at(&word, "a define must start with the macro's name")
        .with_help("write `NAME` or `NAME=value`, without `-D`".to_owned()))
}

fn api(entry: Spanned<Api>) -> Result<Api, Mistake> {
    let Api { functions, classes, selectors, .. } = entry.get_ref();
    if functions.is_empty() && classes.is_empty() && selectors.is_empty() {
        return Err(Mistake::at(&entry, "this API matches no call")
            .with_help("give it `functions`, `classes` or `selectors`".to_owned()));
    }
    Ok(entry.into_inner())
}

fn budget(entry: Spanned<WrittenBudget>, line_of: impl Fn(usize) -> u32) -> Result<Budget, Mistake> {
    let WrittenBudget { loads, constructors, realized_classes, .. } = *entry.get_ref();
    if loads.or(constructors).or(realized_classes).is_none() {
        return Err(Mistake::at(&entry, "this budget limits nothing")
            .with_help("give it `loads`, `constructors` or `realized-classes`".to_owned()));
    }
    let line = line_of(entry.span().start);
    let WrittenBudget { program, owner, .. } = entry.into_inner();
    Ok(Budget { program, owner, loads, constructors, realized_classes, line })
}
