//! The methods of `Pod::Specification`. A spec is a record whose attributes are those of a `.podspec.json`.

use super::super::ruby::{Invocation, Outcome, TableId, Value};
use super::Evaluator;

/// The methods that change what a pod builds or links.
pub const DECISIVE: [&str; 9] = [
    "default_subspec",
    "default_subspecs",
    "dependency",
    "exclude_files",
    "install_modules_dependencies",
    "source_files",
    "subspec",
    "vendored_frameworks",
    "vendored_libraries",
];

const SPEC: &str = "Specification";
/// What `spec.ios` gives.
const SECTION: &str = "PlatformProxy";

/// The other spellings of the attributes that matter.
const ALIASES: [(&str, &str); 4] = [
    ("compiler_flag", "compiler_flags"),
    ("default_subspec", "default_subspecs"),
    ("vendored_framework", "vendored_frameworks"),
    ("vendored_library", "vendored_libraries"),
];

const PLATFORMS: [&str; 6] = ["ios", "macos", "osx", "tvos", "visionos", "watchos"];

pub fn call(ruby: &mut Evaluator<'_>, call: &Invocation<'_>) -> Outcome<Option<Value>> {
    match call.receiver {
        Some(Value::Namespace(class))
            if call.name == "new" && matches!(ruby.heap.text_at(class), "Spec" | SPEC) =>
        {
            let spec = Value::Record(SPEC, ruby.heap.table_id::<String>([]));
            ruby.call_block(call.block, &[spec])?;
            ruby.host.spec = Some(spec);
            Ok(Some(spec))
        }
        Some(Value::Record(SPEC, spec)) => method_of_spec(ruby, spec, call).map(Some),
        Some(section @ Value::Record(SECTION, _)) => Ok(method_of_section(ruby, section, call)),
        _ => Ok(None),
    }
}

fn method_of_spec(ruby: &mut Evaluator<'_>, spec: TableId, call: &Invocation<'_>) -> Outcome {
    let first = call.argument(0);
    Ok(match call.name {
        "subspec" => add_child(ruby, spec, "subspecs", call)?,
        "test_spec" => add_child(ruby, spec, "testspecs", call)?,
        "app_spec" => add_child(ruby, spec, "appspecs", call)?,
        "platform=" => {
            let parts = ruby.heap.flattened(first);
            let name = parts.first().map(|name| ruby.heap.display(*name));
            let platforms =
                ruby.heap.table(name.map(|name| (name, parts.get(1).copied().unwrap_or_default())));
            ruby.heap.set(spec, "platforms", platforms);
            first
        }
        "to_hash" | "attributes_hash" => Value::Table(spec),
        // Podspecs use this only to drop some of React Native's own pods, which the app links anyway.
        "dependencies=" if first == Value::Unknown => first,
        "respond_to?" => Value::Flag(true),
        name if PLATFORMS.contains(&name) => {
            let fields = [("spec", Value::Table(spec)), ("platform", ruby.heap.text(name))];
            Value::Record(SECTION, ruby.heap.table_id(fields))
        }
        _ => attribute(ruby, spec, call),
    })
}

fn method_of_section(ruby: &mut Evaluator<'_>, section: Value, call: &Invocation<'_>) -> Option<Value> {
    let Value::Table(spec) = ruby.heap.field(section, "spec") else { return None };
    let platform = ruby.heap.display(ruby.heap.field(section, "platform"));
    if call.name == "deployment_target=" {
        let platforms = table_in(ruby, spec, "platforms");
        ruby.heap.set(platforms, platform, call.argument(0));
        return Some(call.argument(0));
    }
    let attributes = table_in(ruby, spec, &platform);
    Some(attribute(ruby, attributes, call))
}

fn attribute(ruby: &mut Evaluator<'_>, attributes: TableId, call: &Invocation<'_>) -> Value {
    let name = call.name.trim_end_matches('=');
    let key = ALIASES.iter().find(|(alias, _)| *alias == name).map_or(name, |(_, key)| key);
    let first = call.argument(0);
    if call.name == "dependency" {
        add_dependency(ruby, attributes, &ruby.heap.display(first));
    } else if call.name.ends_with('=') {
        ruby.heap.set(attributes, key, first);
    }
    ruby.heap.get(attributes, key).unwrap_or_default()
}

fn add_child(ruby: &mut Evaluator<'_>, spec: TableId, group: &str, call: &Invocation<'_>) -> Outcome {
    let version = ruby.heap.get(spec, "version").unwrap_or_default();
    let child = Value::Record(SPEC, ruby.heap.table_id([("name", call.argument(0)), ("version", version)]));
    append(ruby, spec, group, child);
    ruby.call_block(call.block, &[child]).map(|_| child)
}

/// The attributes of a value, if it is a spec.
pub fn attributes_of(value: Value) -> Option<TableId> {
    if let Value::Record(SPEC, attributes) = value { Some(attributes) } else { None }
}

pub fn add_dependency(ruby: &mut Evaluator<'_>, attributes: TableId, pod: &str) {
    let dependencies = table_in(ruby, attributes, "dependencies");
    ruby.heap.set(dependencies, pod, Value::Nil);
}

/// Adds to an attribute that is a list, or a single value so far.
pub fn append(ruby: &mut Evaluator<'_>, attributes: TableId, key: &str, item: Value) {
    let mut items = ruby.heap.get(attributes, key).map(|old| ruby.heap.flattened(old)).unwrap_or_default();
    items.push(item);
    let list = ruby.heap.list(items);
    ruby.heap.set(attributes, key, list);
}

/// The table under a key, which is made if there is none.
pub fn table_in(ruby: &mut Evaluator<'_>, attributes: TableId, key: &str) -> TableId {
    if let Some(Value::Table(table)) = ruby.heap.get(attributes, key) {
        return table;
    }
    let table = ruby.heap.table_id::<String>([]);
    ruby.heap.set(attributes, key, Value::Table(table));
    table
}
