//! Evaluates `post_install` against a stand-in for the Pods project, to learn the macros that it adds.

use rustc_hash::FxHashMap;
use serde_json::Value as Json;

use super::super::ruby::{Heap, Invocation, Outcome, Value};
use super::{Evaluator, Phase};

/// The class of every object of the stand-in.
const INSTALLER: &str = "Installer";

/// The build settings that the hook gives to all pods, and to each by name.
#[derive(Default)]
pub struct BuildSettings {
    pub project: Json,
    pub pods: FxHashMap<String, Json>,
}

pub fn call(ruby: &mut Evaluator<'_>, call: &Invocation<'_>) -> Outcome<Option<Value>> {
    let Some(Value::Record(INSTALLER, fields)) = call.receiver else { return Ok(None) };
    Ok(ruby.heap.get(fields, call.name))
}

impl Evaluator<'_> {
    pub fn post_install(&mut self, pods: &[&str], configuration: &str) -> Result<BuildSettings, String> {
        self.host.phase = Phase::PostInstall;
        let mut result = BuildSettings::default();
        self.within_limits(|ruby| {
            let (targets, settings): (Vec<_>, Vec<_>) =
                pods.iter().map(|pod| configurable(&mut ruby.heap, pod, configuration, Value::Nil)).unzip();
            let targets = ruby.heap.list(targets);
            let (project, project_settings) = configurable(&mut ruby.heap, "Pods", configuration, targets);
            let projects = ruby.heap.list(vec![project]);
            let installer =
                object(&mut ruby.heap, [("pods_project", project), ("generated_projects", projects)]);
            for hook in std::mem::take(&mut ruby.host.post_install) {
                ruby.call_block(Some(hook), &[installer])?;
            }
            result.project = ruby.heap.export(project_settings);
            result.pods = pods
                .iter()
                .zip(settings)
                .map(|(pod, it)| ((*pod).to_owned(), ruby.heap.export(it)))
                .collect();
            Ok(Value::Nil)
        })?;
        Ok(result)
    }
}

/// A project or target that has one configuration, and the settings of that configuration.
fn configurable(heap: &mut Heap, name: &str, configuration: &str, targets: Value) -> (Value, Value) {
    let settings = heap.table::<String>([]);
    let fields = [("name", heap.text(configuration)), ("build_settings", settings)];
    let configuration = object(heap, fields);
    let fields = [
        ("name", heap.text(name)),
        ("build_configurations", heap.list(vec![configuration])),
        ("targets", targets),
    ];
    (object(heap, fields), settings)
}

fn object<const N: usize>(heap: &mut Heap, fields: [(&str, Value); N]) -> Value {
    Value::Record(INSTALLER, heap.table_id(fields))
}
