//! Scans programs that are held in memory.

mod bodies;
mod members;
mod preprocessor;
mod syntax;
mod truncated;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::frontend::{self, Options, Reader, Store};
use crate::model::{BuildPlan, CompileSettings, Define, Facts, Input, InputKind, Members, Method};
use crate::source::{FileId, Sources};

struct Program<'s> {
    facts: Facts,
    code: Reader<'s>,
    sources: &'s Sources,
}

/// Scans the first file under each of `settings`. All files lie in a folder that does not exist.
fn scan_with<T>(
    files: &[(&str, &str)],
    settings: &[CompileSettings],
    check: impl FnOnce(Program<'_>) -> T,
) -> T {
    let sources = Sources::new(path(""));
    let ids: Vec<_> = files.iter().map(|(name, text)| sources.insert(&path(name), text)).collect();
    let mut headers: Vec<_> = files[1..].iter().map(|(name, _)| path(name)).collect();
    headers.sort_by(|a, b| a.as_os_str().cmp(b.as_os_str()));
    let inputs = settings.iter().map(|settings| input(ids[0], settings)).collect();
    scan_plan(&BuildPlan { inputs, headers, ..BuildPlan::default() }, &sources, check)
}

fn scan_plan<T>(plan: &BuildPlan, sources: &Sources, check: impl FnOnce(Program<'_>) -> T) -> T {
    let store = Store::default();
    let (facts, code) = frontend::read(plan, &Options::default(), sources, &store).unwrap();
    check(Program { facts, code, sources })
}

fn input(file: FileId, settings: &CompileSettings) -> Input {
    Input { file, kind: InputKind::Source, settings: Arc::new(settings.clone()), owner: 0.into() }
}

fn scan<T>(files: &[(&str, &str)], check: impl FnOnce(Program<'_>) -> T) -> T {
    scan_with(files, &[CompileSettings::default()], check)
}

fn path(name: &str) -> PathBuf {
    Path::new("/in-memory").join(name)
}

fn defining(names: &[&str]) -> CompileSettings {
    CompileSettings {
        defines: names.iter().map(|name| Define::Set((*name).into())).collect(),
        ..CompileSettings::default()
    }
}

/// What a program without problems defines.
#[track_caller]
fn facts(files: &[(&str, &str)]) -> String {
    let (outline, problems) = scan(files, |program| (program.outline(), program.problems()));
    assert_eq!(problems, [""; 0]);
    outline
}

#[track_caller]
fn facts_of(text: &str) -> String {
    facts(&[("A.m", text)])
}

impl Program<'_> {
    /// As `Class:Super! -method ~-direct; Class(Category) +method; initializer()`, with `!` for non-lazy.
    fn outline(&self) -> String {
        let describe = |name: String, members: &Members| {
            let spell = |mark, method: &Method| format!(" {mark}{}{}", method.side.sign(), method.selector);
            let listed = members.methods.iter().map(|method| spell("", method));
            let methods: String =
                listed.chain(members.direct_methods.iter().map(|method| spell("~", method))).collect();
            format!("{name}{}{methods}", if members.nonlazy.is_some() { "!" } else { "" })
        };
        let mut entries = Vec::new();
        for unit in &self.facts.units {
            for class in &unit.classes {
                let superclass = class.superclass.as_ref().map(|name| format!(":{name}")).unwrap_or_default();
                entries.push(describe(format!("{}{superclass}", class.name), &class.members));
            }
            entries.extend(
                unit.categories
                    .iter()
                    .map(|found| describe(format!("{}({})", found.class, found.name), &found.members)),
            );
            entries.extend(unit.initializers.iter().map(|initializer| format!("{}()", initializer.name)));
        }
        entries.join("; ")
    }

    fn problems(&self) -> Vec<String> {
        let problems = self.facts.problems.iter().cloned().chain(self.code.problems());
        let located = problems.map(|problem| (self.sources.locate(problem.place), problem.message));
        located
            .map(|(at, message)| format!("{}:{}: {message}", at.file, at.line.unwrap_or_default()))
            .collect()
    }
}
