//! A pod as its podspec describes it: the default subspecs as one library, then the other subspecs
//! and the test specs.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::ruby::{self, Statement, Value};
use crate::model::{CompileSettings, Define, LinkOrder, Platform, Problem, Target, TargetKind, Unseen};
use crate::project::disk::{Patterns, Tree, name_of, sort_bytewise};
use crate::project::formats::context::Context;
use crate::project::formats::description::{Description, Library, Module, Role, version};
use crate::project::formats::{conflicts, flags};

pub fn read(context: Context<'_>, path: &Path, platform: Option<Platform>) -> Result<Description, Problem> {
    let mut problems = Vec::new();
    let text = conflicts::read_ours(context, path, &mut problems)?;
    let invalid = |cause: String| context.problem(path, format!("cannot be read as a podspec: {cause}"));
    let statements = if name_of(path).ends_with(b".json") {
        from_json(&serde_json::from_str(&text).map_err(|cause| invalid(cause.to_string()))?, &[])
    } else {
        let top = ruby::parse(&text).map_err(invalid)?.into_iter().map(|statement| statement.block);
        top.max_by_key(Vec::len)
            .filter(|block| !block.is_empty())
            .ok_or_else(|| invalid("it has no specification".into()))?
    };
    let file_name = String::from_utf8_lossy(name_of(path));
    let name = statements.iter().find(|statement| statement.name() == "name").and_then(Statement::first_text);
    let name = name.or(file_name.split(".podspec").next()).unwrap_or_default();
    let supported = supported_platforms(&statements);
    let platform = platform.or(supported.iter().map(|(platform, _)| *platform).min()).unwrap_or_default();
    let deployment_target =
        supported.iter().filter(|(it, _)| *it == platform).find_map(|(_, version)| *version);

    let mut pod = Pod { context, path, platform, deployment_target, specs: Vec::new() };
    pod.add_spec(name.to_owned(), None, Role::Library, &statements);
    let configurations = vec!["Debug".to_owned(), "Release".to_owned()];
    Ok(Description {
        modules: pod.modules(&mut problems),
        problems,
        configurations,
        ..Description::default()
    })
}

struct Pod<'a> {
    context: Context<'a>,
    path: &'a Path,
    platform: Platform,
    deployment_target: Option<(u32, u32)>,
    /// The root first, and each spec before its subspecs.
    specs: Vec<Spec<'a>>,
}

struct Spec<'a> {
    /// `Pod/Sub`.
    name: String,
    parent: Option<usize>,
    role: Role,
    statements: &'a [Statement],
}

impl<'a> Pod<'a> {
    fn add_spec(&mut self, name: String, parent: Option<usize>, role: Role, statements: &'a [Statement]) {
        let supported = supported_platforms(statements);
        if parent.is_some() && !supported.is_empty() && supported.iter().all(|(it, _)| *it != self.platform) {
            return;
        }
        let index = self.specs.len();
        self.specs.push(Spec { name, parent, role, statements });
        for statement in statements {
            let role = match statement.name() {
                "subspec" => Role::Library,
                "test_spec" => Role::Test { host: None },
                "app_spec" => Role::Program,
                _ => continue,
            };
            let default = (role != Role::Library).then_some("Tests");
            if let Some(child) = statement.first_text().or(default) {
                self.add_spec(
                    format!("{}/{child}", self.specs[index].name),
                    Some(index),
                    role,
                    &statement.block,
                );
            }
        }
    }

    fn modules(&self, problems: &mut Vec<Problem>) -> Vec<Module> {
        let defaults = self.needed_by(0);
        let mut main = self.module(0, &defaults, problems);
        main.products = defaults.iter().map(|spec| self.specs[*spec].name.clone()).collect();
        let taken: FxHashSet<PathBuf> = main.paths().map(Path::to_owned).collect();
        let taken_names: FxHashSet<&[u8]> = taken.iter().map(|path| name_of(path)).collect();
        let mut modules = vec![main];
        for spec in (1..self.specs.len()).filter(|spec| !defaults.contains(spec)) {
            let mut module = self.module(spec, &[spec], problems);
            let mut needed = self.direct_needs(spec);
            let is_library = module.role == Role::Library;
            if !is_library || self.values(0, "source_files").next().is_some() {
                needed.push(0);
            }
            // Its own version of a default subspec's file makes it an alternative, which brings what it needs.
            let replaces = |path: &Path| !taken.contains(path) && taken_names.contains(name_of(path));
            if is_library && module.paths().any(replaces) {
                module = self.module(spec, &self.needed_by(spec), problems);
                needed.clear();
            }
            // A subspec that needs none of the default ones may be an alternative to them.
            if needed.iter().any(|spec| defaults.contains(spec)) {
                module.files.retain(|(path, _)| !taken.contains(path));
            }
            needed.iter().for_each(|spec| module.link(Library::Pod(self.specs[*spec].name.clone())));
            module.products.extend(is_library.then(|| self.specs[spec].name.clone()));
            modules.push(module);
        }
        modules
    }

    /// A spec and the specs of this pod that come with it.
    fn needed_by(&self, spec: usize) -> Vec<usize> {
        let mut needed = vec![spec];
        let mut next = 0;
        while let Some(spec) = needed.get(next) {
            let more = self.direct_needs(*spec);
            more.into_iter().for_each(|spec| needed.extend((!needed.contains(&spec)).then_some(spec)));
            next += 1;
        }
        needed
    }

    fn direct_needs(&self, spec: usize) -> Vec<usize> {
        let own_name = &self.specs[spec].name;
        let defaults = self.texts(spec, "default_subspec");
        let defaults: Vec<_> = defaults.iter().map(|name| format!("{own_name}/{name}")).collect();
        let dependencies = self.dependencies(spec);
        let is_needed = |other: &Spec<'_>| {
            let is_child = other.parent == Some(spec) && other.role == Role::Library;
            (is_child && defaults.is_empty())
                || defaults.contains(&other.name)
                || dependencies.contains(&other.name.as_str())
        };
        (0..self.specs.len()).filter(|other| *other != spec && is_needed(&self.specs[*other])).collect()
    }

    /// A spec's dependencies, which include those of the specs around it.
    fn dependencies(&self, spec: usize) -> Vec<&'a str> {
        let statements = self.lineage(spec).into_iter().flat_map(|spec| self.statements(spec));
        let names = statements.filter_map(|statement| match statement.name() {
            "dependency" => statement.first_text(),
            // React Native's helper adds its own pods.
            "install_modules_dependencies" => Some("React-Core"),
            _ => None,
        });
        names.collect()
    }

    fn module(&self, spec: usize, members: &[usize], problems: &mut Vec<Problem>) -> Module {
        let Spec { name, role, .. } = &self.specs[spec];
        let kind = match role {
            Role::Library => TargetKind::Archive,
            Role::Test { .. } => TargetKind::Dylib,
            Role::Program => TargetKind::Executable,
        };
        let order = LinkOrder::Assumed("a podspec gives no order".to_owned());
        let mut module = Module::new(
            Target { objc_flag: true, ..Target::new(name, kind, order) },
            role.clone(),
            self.platform,
        );
        module.is_portable = true;
        let settings = Arc::new(self.compile_settings(members));
        let mut files = Vec::new();
        let mut libraries = Vec::new();
        for spec in members.iter().copied() {
            files.extend(self.select(spec, &["source_files"], |tree| &tree.sources, problems));
            let vendored = ["vendored_frameworks", "vendored_libraries"];
            let binaries = self.select(spec, &vendored, |tree| &tree.binaries, problems);
            let named = vendored.map(|key| self.texts(spec, key)).concat();
            if binaries.len() < named.len() {
                module
                    .target
                    .cannot_see(Unseen::files(named.join(", "), "a vendored binary that does not exist"));
            }
            binaries.into_iter().for_each(|binary| module.link(Library::Prebuilt(binary)));
            if !self.values(spec, "source_files").all(Value::is_known) {
                module.target.is_incomplete = true;
                problems.push(
                    self.context.problem(self.path, "computes its source files, so they are not all known"),
                );
            }
            libraries.extend(self.dependencies(spec));
        }
        sort_bytewise(&mut files);
        module.files = files.into_iter().map(|file| (file, Arc::clone(&settings))).collect();
        libraries.retain(|name| name.split('/').next() != Some(&self.specs[0].name));
        libraries.sort_unstable();
        libraries.dedup();
        libraries.into_iter().for_each(|name| module.link(Library::Pod(name.to_owned())));
        module
    }

    fn select(
        &self,
        spec: usize,
        keys: &[&str],
        list: fn(&Tree) -> &[PathBuf],
        problems: &mut Vec<Problem>,
    ) -> Vec<PathBuf> {
        let wanted = keys.iter().flat_map(|key| self.texts(spec, key));
        let wanted: Vec<_> = wanted.filter(|pattern| !pattern.ends_with(".h")).collect();
        if wanted.is_empty() {
            return Vec::new();
        }
        let folder = self.folder();
        let excluded = Patterns::new(folder, &self.texts(spec, "exclude_files"), "**");
        match (Patterns::new(folder, &wanted, "*"), excluded) {
            (Ok(wanted), Ok(excluded)) => wanted
                .select(self.context.tree, list)
                .into_iter()
                .filter(|file| !excluded.matches(file))
                .collect(),
            (Err(cause), _) | (_, Err(cause)) => {
                problems.push(
                    self.context.problem(self.path, format!("has an invalid pattern: {}", cause.kind())),
                );
                Vec::new()
            }
        }
    }

    /// CocoaPods merges the settings of the specs that it builds together.
    fn compile_settings(&self, members: &[usize]) -> CompileSettings {
        let folder = self.folder();
        let Self { platform, deployment_target, .. } = *self;
        let mut settings = CompileSettings { platform, deployment_target, ..CompileSettings::default() };
        settings.defines.push(Define::Set("COCOAPODS=1".to_owned()));
        settings.defines.extend(self.context.is_debug().then(|| Define::Set("DEBUG=1".to_owned())));
        let words = |value: &Value| {
            let roots = ["$(PODS_TARGET_SRCROOT)", "${PODS_TARGET_SRCROOT}"];
            let text = roots.iter().fold(value.texts().join(" "), |text, root| text.replace(root, "."));
            flags::words(&text).into_iter().filter(|word| !word.contains('$')).collect::<Vec<_>>()
        };
        let mut specs: Vec<_> = members.iter().flat_map(|spec| self.lineage(*spec)).collect();
        specs.sort_unstable();
        specs.dedup();
        for spec in specs {
            let tables = self.values(spec, "pod_target_xcconfig").chain(self.values(spec, "xcconfig"));
            for (key, value) in tables.flat_map(Value::entries) {
                match key.as_str() {
                    "GCC_PREPROCESSOR_DEFINITIONS" => {
                        settings.defines.extend(words(value).into_iter().map(Define::Set))
                    }
                    "OTHER_CFLAGS" => flags::apply_compiler_flags(&mut settings, folder, &words(value)),
                    "HEADER_SEARCH_PATHS" | "USER_HEADER_SEARCH_PATHS" => {
                        words(value)
                            .iter()
                            .for_each(|path| flags::add_include_folder(&mut settings, folder, path));
                    }
                    _ => {}
                }
            }
            for value in self.values(spec, "compiler_flags") {
                flags::apply_compiler_flags(&mut settings, folder, &words(value));
            }
            settings.without_arc |=
                self.values(spec, "requires_arc").any(|value| *value == Value::Flag(false));
            let headers = self.texts(spec, "prefix_header_file");
            settings
                .prefix_headers
                .extend(headers.iter().filter_map(|it| flags::path_in(folder, it)).filter(|it| it.is_file()));
            let contents = self.texts(spec, "prefix_header_contents").join("\n");
            if !contents.is_empty() {
                let name = self.specs[spec].name.replace('/', "-");
                let header = folder.join(format!("{name}-{}-prefix.pch", crate::model::flag_name(&platform)));
                self.context.sources.insert(&header, &contents);
                settings.prefix_headers.push(header);
            }
        }
        settings
    }

    fn folder(&self) -> &'a Path {
        self.path.parent().unwrap_or(self.path)
    }

    /// A spec and the specs around it.
    fn lineage(&self, spec: usize) -> Vec<usize> {
        std::iter::successors(Some(spec), |spec| self.specs[*spec].parent).collect()
    }

    /// The statements of a spec that hold on this platform.
    fn statements(&self, spec: usize) -> impl Iterator<Item = &'a Statement> + use<'a> {
        let platform = self.platform;
        self.specs[spec]
            .statements
            .iter()
            .filter(move |statement| platform_of(statement).is_none_or(|it| it == platform))
    }

    /// What an attribute is last set to, for all platforms and for this one. Ruby also takes its singular.
    fn values(&self, spec: usize, key: &str) -> impl Iterator<Item = &'a Value> + use<'a> {
        let singular = |name: &str| name.replace("libraries", "library").trim_end_matches('s').to_owned();
        let key = singular(key);
        let last = |is_specific: bool| {
            let statements = self.statements(spec).filter(|it| platform_of(it).is_some() == is_specific);
            statements.filter(|it| singular(it.name()) == key).last()?.arguments.first()
        };
        [last(false), last(true)].into_iter().flatten()
    }

    fn texts(&self, spec: usize, key: &str) -> Vec<String> {
        self.values(spec, key).flat_map(Value::texts).collect()
    }
}

/// The platform in `s.ios.source_files`.
fn platform_of(statement: &Statement) -> Option<Platform> {
    if let [_, platform, _] = statement.path.as_slice() { flags::platform_named(platform) } else { None }
}

fn supported_platforms(statements: &[Statement]) -> Vec<(Platform, Option<(u32, u32)>)> {
    let mut supported = Vec::new();
    let mut add = |platform: Option<Platform>, minimum: Option<&str>| {
        supported.extend(platform.map(|platform| (platform, minimum.and_then(version))));
    };
    for statement in statements {
        match (statement.name(), statement.arguments.first()) {
            ("deployment_target", _) => add(platform_of(statement), statement.first_text()),
            ("platforms", Some(table)) => {
                table.entries().iter().for_each(|(name, it)| add(flags::platform_named(name), it.text()))
            }
            ("platform", Some(value)) => {
                let texts = value.texts();
                add(
                    texts.first().and_then(|name| flags::platform_named(name)),
                    texts.get(1).map(String::as_str),
                );
            }
            _ => {}
        }
    }
    supported
}

/// The statements that say what a `.podspec.json` says.
fn from_json(spec: &serde_json::Value, platform: &[&str]) -> Vec<Statement> {
    let statement = |name: &str, argument: Value, block: Vec<Statement>| Statement {
        path: [&["spec"], platform, &[name]].concat().into_iter().map(str::to_owned).collect(),
        arguments: vec![argument],
        block,
    };
    let mut statements = Vec::new();
    for (key, value) in spec.as_object().into_iter().flatten() {
        let children = |name| {
            let children = value.as_array().into_iter().flatten();
            children.map(move |child| statement(name, literal(&child["name"]), from_json(child, &[])))
        };
        match key.as_str() {
            "subspecs" => statements.extend(children("subspec")),
            "testspecs" => statements.extend(children("test_spec")),
            "appspecs" => statements.extend(children("app_spec")),
            "dependencies" => {
                let names =
                    value.as_object().into_iter().flatten().map(|(name, _)| Value::Text(name.clone()));
                statements.extend(names.map(|name| statement("dependency", name, Vec::new())));
            }
            _ if flags::platform_named(key).is_some() => statements.extend(from_json(value, &[key])),
            _ => statements.push(statement(key, literal(value), Vec::new())),
        }
    }
    statements
}

fn literal(value: &serde_json::Value) -> Value {
    match value {
        serde_json::Value::String(text) => Value::Text(text.clone()),
        serde_json::Value::Bool(flag) => Value::Flag(*flag),
        serde_json::Value::Array(items) => Value::List(items.iter().map(literal).collect()),
        serde_json::Value::Object(entries) => {
            Value::Table(entries.iter().map(|(key, it)| (key.clone(), literal(it))).collect())
        }
        _ => Value::Nil,
    }
}
