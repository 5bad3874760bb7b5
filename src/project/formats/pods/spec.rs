//! A pod as plain data, in the shape of a `.podspec.json`, and which of its subspecs go together.

use std::path::{Path, PathBuf};

use serde_json::{Map, Value as Json};

use super::ruby::HOLE;
use crate::model::{Platform, Problem};
use crate::project::formats::description::{Role, version};
use crate::project::formats::flags::platform_named;

index_vec::define_index_type! { pub struct SpecId = u32; }

pub const ROOT: SpecId = SpecId::from_raw_unchecked(0);

pub struct Podspec {
    pub path: PathBuf,
    /// The root first, and each spec before its subspecs.
    pub specs: index_vec::IndexVec<SpecId, Spec>,
    /// What could not be evaluated, and so may be missing from the specs.
    pub gaps: Vec<Problem>,
}

pub struct Spec {
    /// `Pod` or `Pod/Sub`.
    pub name: String,
    pub parent: Option<SpecId>,
    pub role: Role,
    attributes: Map<String, Json>,
}

/// A pod or subspec that a spec or a target asks for.
#[derive(Clone, Debug)]
pub struct Requirement {
    pub name: String,
    /// The configurations that link it, or none for all. Only a Podfile can limit them.
    pub configurations: Vec<String>,
}

impl Requirement {
    pub fn new(name: impl Into<String>) -> Self {
        Self { name: name.into(), configurations: Vec::new() }
    }

    pub fn holds_in(&self, configuration: &str) -> bool {
        self.configurations.is_empty()
            || self.configurations.iter().any(|it| it.eq_ignore_ascii_case(configuration))
    }
}

/// The pod that a name such as `Pod/Sub` is part of.
pub fn pod_of(name: &str) -> &str {
    name.split('/').next().unwrap_or(name)
}

/// A string, or the strings of a list.
pub fn strings(value: &Json) -> Vec<String> {
    match value {
        Json::Array(items) => items.iter().flat_map(strings).collect(),
        _ => value.as_str().map(str::to_owned).into_iter().collect(),
    }
}

impl Podspec {
    pub fn new(path: &Path, root: Json, gaps: Vec<Problem>) -> Self {
        let file_name = path.file_name().unwrap_or_default().to_string_lossy();
        let name = root["name"].as_str().filter(|name| !name.contains(HOLE));
        let name = name.or(file_name.split(".podspec").next()).unwrap_or_default().to_owned();
        let mut podspec = Self { path: path.to_owned(), specs: Default::default(), gaps };
        podspec.add(name, None, Role::Library, root);
        podspec
    }

    fn add(&mut self, name: String, parent: Option<SpecId>, role: Role, spec: Json) {
        let mut attributes = if let Json::Object(attributes) = spec { attributes } else { Map::new() };
        let groups = [
            ("subspecs", Role::Library),
            ("testspecs", Role::Test { host: None }),
            ("appspecs", Role::Program),
        ];
        let groups = groups.map(|(key, role)| (attributes.remove(key), role));
        let id = self.specs.push(Spec { name, parent, role, attributes });
        for (children, role) in groups {
            let Some(Json::Array(children)) = children else { continue };
            for child in children {
                let name = format!("{}/{}", self.specs[id].name, child["name"].as_str().unwrap_or("Tests"));
                self.add(name, Some(id), role.clone(), child);
            }
        }
    }

    pub fn name(&self) -> &str {
        &self.specs[ROOT].name
    }

    pub fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(&self.path)
    }

    pub fn version(&self) -> Option<String> {
        self.specs[ROOT]
            .attributes
            .get("version")?
            .as_str()
            .filter(|it| !it.contains(HOLE))
            .map(str::to_owned)
    }

    pub fn is_static_framework(&self) -> bool {
        self.specs[ROOT].attributes.get("static_framework") == Some(&Json::Bool(true))
    }

    pub fn find(&self, name: &str) -> Option<SpecId> {
        self.specs.position(|spec| spec.name == name)
    }

    /// A spec and the specs around it, from the root inwards.
    pub fn lineage(&self, spec: SpecId) -> Vec<SpecId> {
        let mut lineage: Vec<_> =
            std::iter::successors(Some(spec), |spec| self.specs[*spec].parent).collect();
        lineage.reverse();
        lineage
    }

    /// The platforms that a spec names, each with its oldest version. None at all stands for every platform.
    pub fn platforms(&self, spec: SpecId) -> Vec<(Platform, Option<(u32, u32)>)> {
        let platforms =
            self.specs[spec].attributes.get("platforms").and_then(Json::as_object).into_iter().flatten();
        platforms
            .filter_map(|(name, oldest)| Some((platform_named(name)?, oldest.as_str().and_then(version))))
            .collect()
    }

    pub fn on(&self, platform: Platform) -> PlatformSpecs<'_> {
        // Mac Catalyst builds the pods of iOS.
        let named = if platform == Platform::Maccatalyst { Platform::Ios } else { platform };
        PlatformSpecs { podspec: self, platform, named }
    }
}

/// The specs of a pod as they hold on one platform.
#[derive(Clone, Copy)]
pub struct PlatformSpecs<'p> {
    pub podspec: &'p Podspec,
    pub platform: Platform,
    /// The platform whose attributes apply.
    named: Platform,
}

impl<'p> PlatformSpecs<'p> {
    pub fn supports(self, spec: SpecId) -> bool {
        let platforms = self.podspec.platforms(spec);
        platforms.is_empty() || platforms.iter().any(|(platform, _)| *platform == self.named)
    }

    pub fn deployment_target(self) -> Option<(u32, u32)> {
        self.podspec.platforms(ROOT).into_iter().find(|(platform, _)| *platform == self.named)?.1
    }

    /// A spec's own values of an attribute: that for all platforms, then that for this one.
    pub fn values(self, spec: SpecId, key: &str) -> Vec<&'p Json> {
        let attributes = &self.podspec.specs[spec].attributes;
        let sections =
            attributes.iter().filter(|(name, it)| it.is_object() && platform_named(name) == Some(self.named));
        attributes.get(key).into_iter().chain(sections.filter_map(|(_, section)| section.get(key))).collect()
    }

    /// The values of an attribute that subspecs inherit, from the root inwards.
    pub fn inherited(self, spec: SpecId, key: &str) -> Vec<&'p Json> {
        self.podspec.lineage(spec).into_iter().flat_map(|spec| self.values(spec, key)).collect()
    }

    pub fn texts(self, spec: SpecId, key: &str) -> Vec<String> {
        self.values(spec, key).into_iter().flat_map(strings).collect()
    }

    /// What a spec needs: its dependencies, and its default subspecs or else all of them.
    pub fn requirements(self, spec: SpecId) -> Vec<Requirement> {
        let specs = &self.podspec.specs;
        let defaults = self.texts(spec, "default_subspecs");
        let is_default = |child: &Spec| {
            let short_name = &child.name[specs[spec].name.len() + 1..];
            let is_child = child.parent == Some(spec);
            if defaults.is_empty() { is_child } else { defaults.iter().any(|name| name == short_name) }
        };
        let inner = specs.iter_enumerated().skip(spec.index() + 1);
        let inner = inner.take_while(|(_, child)| child.parent.is_some_and(|parent| parent >= spec));
        let children = inner
            .filter(|(id, child)| child.role == Role::Library && is_default(child) && self.supports(*id));
        let mut requirements: Vec<_> = children.map(|(_, child)| Requirement::new(&child.name)).collect();

        let names =
            self.inherited(spec, "dependencies").into_iter().filter_map(Json::as_object).flat_map(Map::keys);
        requirements.extend(names.filter(|name| !name.contains(HOLE)).map(Requirement::new));
        requirements
    }
}
