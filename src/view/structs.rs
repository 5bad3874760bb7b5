//! Classes, categories and constructors as the compiler emits them.

use serde::{Deserialize, Serialize};

use crate::source::Location;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ClassView {
    pub name: String,
    pub superclass: Option<String>,
    #[serde(flatten)]
    pub members: MembersView,
    #[serde(default)]
    pub ivars: Vec<String>,
    #[serde(default)]
    pub swift: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CategoryView {
    pub class: String,
    pub name: String,
    #[serde(flatten)]
    pub members: MembersView,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct MembersView {
    #[serde(flatten)]
    pub location: Location,
    pub owner: String,
    pub nonlazy: bool,
    /// Why the class or category is lazy or non-lazy: `defines +load`.
    pub reason: String,
    pub methods: Vec<MethodView>,
    pub direct_methods: Vec<MethodView>,
    pub protocols: Vec<String>,
    pub properties: Vec<PropertyView>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct MethodView {
    /// `-sel:` or `+sel:`.
    pub name: String,
    pub synthesized: bool,
    pub types: Option<String>,
    pub line: Option<u32>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct PropertyView {
    pub name: String,
    pub class_property: bool,
    pub getter: String,
    pub setter: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ConstructorView {
    pub name: String,
    #[serde(flatten)]
    pub location: Location,
}
