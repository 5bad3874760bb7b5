//! The methods of a Podfile, as `Pod::Podfile::DSL` defines them.

use std::path::Path;

use serde_json::{Value as Json, json};

use super::super::podfile::{Linkage, TargetDefinition};
use super::super::ruby::{HOLE, Invocation, Outcome, Value};
use super::super::spec::{ROOT, Requirement, pod_of, strings};
use super::{Evaluator, Phase, Session};
use crate::source::normalize;

/// The methods that change which pods a target gets, or how it links them.
pub const DECISIVE: [&str; 8] = [
    "abstract_target",
    "pod",
    "podspec",
    "target",
    "use_expo_modules!",
    "use_frameworks!",
    "use_native_modules!",
    "use_react_native!",
];

pub fn call(ruby: &mut Evaluator<'_>, call: &Invocation<'_>) -> Outcome<Option<Value>> {
    if let Some(path) = configured_path(&ruby.host.root, call) {
        return Ok(Some(Value::Path(ruby.heap.text_id(path))));
    }
    if call.receiver.is_some() || ruby.host.phase != Phase::Podfile {
        return Ok(None);
    }
    let first = call.argument(0);
    match call.name {
        "target" | "abstract_target" => return target(ruby, call),
        "pod" => {
            let Some(name) = ruby.heap.known(first).map(str::to_owned) else { return Ok(None) };
            if !add_pod(&mut ruby.host, &name, &ruby.heap.export(call.options())) {
                return Ok(None);
            }
        }
        "podspec" => return Ok(add_dependencies_of_podspec(ruby, call.options())),
        "inherit!" => ruby.host.definition().is_exclusive = ruby.heap.known(first) != Some("complete"),
        "abstract!" => ruby.host.definition().name = None,
        "use_frameworks!" => {
            ruby.host.definition().linkage = Some(match ruby.heap.known(ruby.heap.field(first, "linkage")) {
                Some("static") => Linkage::StaticFramework,
                _ if first == Value::Flag(false) => Linkage::StaticLibrary,
                _ => Linkage::DynamicFramework,
            });
        }
        "project" | "xcodeproj" => {
            let name = ruby
                .heap
                .known(first)
                .map(|name| format!("{}.xcodeproj", name.trim_end_matches(".xcodeproj")));
            ruby.host.definition().project = name.map(|name| normalize(&ruby.host.root.join(name)));
        }
        "post_install" => ruby.host.post_install.extend(call.block),
        _ => return Ok(None),
    }
    Ok(Some(Value::Nil))
}

/// The folders of `Pod::Config.instance`, and the Podfile itself.
fn configured_path(root: &Path, call: &Invocation<'_>) -> Option<String> {
    let path = match call.name {
        "installation_root" | "project_root" => root.to_owned(),
        "sandbox_root" | "project_pods_root" => root.join("Pods"),
        "podfile_path" | "defined_in_file" => root.join("Podfile"),
        _ => return None,
    };
    Some(path.to_string_lossy().into_owned())
}

fn target(ruby: &mut Evaluator<'_>, call: &Invocation<'_>) -> Outcome<Option<Value>> {
    let Some(name) = ruby.heap.known(call.argument(0)) else { return Ok(None) };
    let (name, outer) = ((call.name == "target").then(|| name.to_owned()), ruby.host.current);
    ruby.heap.spend(size_of::<TargetDefinition>());
    let definition = TargetDefinition { name, parent: Some(outer), ..TargetDefinition::default() };
    ruby.host.current = ruby.host.podfile.definitions.push(definition);
    let outcome = ruby.call_block(call.block, &[]);
    ruby.host.current = outer;
    outcome.map(Some)
}

/// Adds a pod with the options of a `pod` line. Returns false if its `:path` is not known.
pub fn add_pod(session: &mut Session<'_>, name: &str, options: &Json) -> bool {
    let configurations = strings(&json!([options["configurations"], options["configuration"]]));
    let names = match strings(&options["subspecs"]) {
        subspecs if subspecs.is_empty() => vec![name.to_owned()],
        subspecs => subspecs.iter().map(|subspec| format!("{name}/{subspec}")).collect(),
    };
    let requirements =
        names.into_iter().map(|name| Requirement { name, configurations: configurations.clone() });
    session.definition().pods.extend(requirements);

    let Some(path) = options["path"].as_str() else { return true };
    if path.contains(HOLE) {
        return false;
    }
    let path = normalize(&session.root.join(path));
    let is_podspec = path.to_string_lossy().trim_end_matches(".json").ends_with(".podspec");
    session.offer(pod_of(name), path.parent().filter(|_| is_podspec).unwrap_or(&path));
    true
}

/// `podspec` gives a target the dependencies of a library, without the library.
fn add_dependencies_of_podspec(ruby: &mut Evaluator<'_>, options: Value) -> Option<Value> {
    let options = ruby.heap.export(options);
    let path = match options["path"].as_str().or(options["name"].as_str()) {
        Some(path) if path.contains(".podspec") => ruby.host.root.join(path),
        Some(name) => ruby.host.root.join(format!("{name}.podspec")),
        None => super::node::podspecs_in(&ruby.host.root).into_iter().next()?,
    };
    let mut inner = Evaluator::without_podfile(ruby.host.context, &path);
    let podspec = inner.read_podspec(&normalize(&path)).ok()?;
    ruby.heap.spend(inner.heap.spent());
    let specs = podspec.on(ruby.host.platform);
    let chosen = strings(&json!([options["subspecs"], options["subspec"]]));
    let mut chosen: Vec<_> =
        chosen.iter().filter_map(|it| podspec.find(&format!("{}/{it}", podspec.name()))).collect();
    chosen.extend(chosen.is_empty().then_some(ROOT));
    let members =
        podspec.specs.indices().filter(|id| podspec.lineage(*id).iter().any(|it| chosen.contains(it)));
    let libraries = members.filter(|id| podspec.specs[*id].role == podspec.specs[ROOT].role);
    let requirements = libraries.flat_map(|id| specs.requirements(id));
    ruby.host.definition().pods.extend(requirements.filter(|it| pod_of(&it.name) != podspec.name()));
    Some(Value::Nil)
}
