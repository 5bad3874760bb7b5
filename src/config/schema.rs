//! The file as it is written, and its translation to a [`Config`].

use std::collections::BTreeMap;
use std::path::Path;

use serde::Deserialize;
use toml::Spanned;

use super::error::{Mistake, unknown_rule_help};
use super::images::{self, Image};
use super::{Budget, Config, Ignore, globs};
use crate::catalog::{self, Api};
use crate::finding::Severity;
use crate::model::{Arch, Define, Linker, Platform};
use crate::source::normalize;

type Word = Spanned<String>;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
struct Settings {
    exclude: Vec<Word>,
    vendored: Vec<Word>,
    prefixes: Vec<String>,
    defines: Vec<Word>,
    baseline: Option<String>,
    linker: Option<Linker>,
    platform: Option<Platform>,
    arch: Option<Arch>,
    rules: BTreeMap<Word, Level>,
    ignore: BTreeMap<Word, Vec<Word>>,
    api: Vec<Spanned<Api>>,
    budget: Vec<Spanned<Limits>>,
    image: Vec<Image>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Level {
    Off,
    Note,
    Warning,
    Error,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
struct Limits {
    program: Option<String>,
    owner: Option<String>,
    loads: Option<usize>,
    constructors: Option<usize>,
    realized_classes: Option<usize>,
}

pub fn parse(text: &str, path: &Path, line_of: impl Fn(usize) -> u32) -> Result<Config, Mistake> {
    let settings: Settings = toml::from_str(text)?;
    let folder = path.parent().unwrap_or(path);
    Ok(Config {
        path: Some(path.to_owned()),
        folder: folder.to_owned(),
        exclude: globs::compile(&settings.exclude)?,
        vendored: globs::compile(&settings.vendored)?,
        defines: each(settings.defines, define)?,
        images: images::validate(settings.image)?,
        prefixes: settings.prefixes,
        apis: each(settings.api, api)?,
        budgets: each(settings.budget, |limits| budget(limits, &line_of))?,
        levels: each(settings.rules, |(rule, level)| Ok((rule_id(&rule)?, level.severity())))?,
        ignores: each(settings.ignore, ignore)?,
        baseline: settings.baseline.map(|baseline| normalize(&folder.join(baseline))),
        linker: settings.linker,
        platform: settings.platform,
        arch: settings.arch,
    })
}

fn each<Written, Valid, All: FromIterator<Valid>>(
    entries: impl IntoIterator<Item = Written>,
    validate: impl FnMut(Written) -> Result<Valid, Mistake>,
) -> Result<All, Mistake> {
    entries.into_iter().map(validate).collect()
}

impl Level {
    fn severity(self) -> Option<Severity> {
        match self {
            Self::Off => None,
            Self::Note => Some(Severity::Note),
            Self::Warning => Some(Severity::Warning),
            Self::Error => Some(Severity::Error),
        }
    }
}

fn rule_id(typed: &Word) -> Result<&'static str, Mistake> {
    let name = typed.get_ref();
    let page = catalog::rule(name).ok_or_else(|| {
        Mistake::at(typed, format!("unknown rule `{name}`")).with_help(unknown_rule_help(name))
    })?;
    Ok(page.id)
}

fn ignore((pattern, rules): (Word, Vec<Word>)) -> Result<Ignore, Mistake> {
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

fn budget(entry: Spanned<Limits>, line_of: impl Fn(usize) -> u32) -> Result<Budget, Mistake> {
    let Limits { loads, constructors, realized_classes, .. } = *entry.get_ref();
    if loads.or(constructors).or(realized_classes).is_none() {
        return Err(Mistake::at(&entry, "this budget limits nothing")
            .with_help("give it `loads`, `constructors` or `realized-classes`".to_owned()));
    }
    let line = line_of(entry.span().start);
    let Limits { program, owner, .. } = entry.into_inner();
    Ok(Budget { program, owner, loads, constructors, realized_classes, line })
}
