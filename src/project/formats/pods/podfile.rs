//! What a Podfile asks for, as plain data.

use std::path::PathBuf;

use index_vec::IndexVec;
use rustc_hash::FxHashMap;

use super::spec::Requirement;
use crate::catalog::HelperDefine;
use crate::model::{Dependency, Problem, Unseen};

index_vec::define_index_type! { pub struct DefinitionId = u32; }

/// The definition that holds what stands outside every `target`.
pub const TOP: DefinitionId = DefinitionId::from_raw_unchecked(0);

pub struct Podfile {
    /// [`TOP`] first, and each definition before those inside it.
    pub definitions: IndexVec<DefinitionId, TargetDefinition>,
    /// Where each pod comes from, for all targets alike. A pod without an entry is downloaded.
    pub sources: FxHashMap<String, PodSource>,
    /// The macros that a framework's helpers add.
    pub defines: Vec<&'static HelperDefine>,
}

/// A `target` or `abstract_target` block.
#[derive(Default)]
pub struct TargetDefinition {
    /// The Xcode target that it is for, unless it is abstract.
    pub name: Option<String>,
    pub parent: Option<DefinitionId>,
    /// Whether `inherit!` keeps the pods of the blocks around it out of its link.
    pub is_exclusive: bool,
    /// What `use_frameworks!` says.
    pub linkage: Option<Linkage>,
    /// What `project` says.
    pub project: Option<PathBuf>,
    pub pods: Vec<Requirement>,
    /// What a helper would have added pods from, had it been there.
    pub unseen: Vec<Unseen>,
    /// Code that may add pods and could not be evaluated.
    pub gaps: Vec<Problem>,
    /// Whether `pods` may lack some that `Podfile.lock` names.
    pub is_partial: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Linkage {
    StaticLibrary,
    StaticFramework,
    DynamicFramework,
}

#[derive(Clone)]
pub enum PodSource {
    /// The folder that holds its podspec, and the dependency that it is part of, unless it is the user's own.
    Folder(PathBuf, Option<Dependency>),
    /// The Cordova plugins that a tool would copy into the pod, by their `plugin.xml`.
    Plugins(Vec<(PathBuf, Dependency)>),
    /// A tool writes it during the build, and it holds no launch code.
    Generated,
    Missing(Unseen),
}

impl Default for Podfile {
    fn default() -> Self {
        let definitions = IndexVec::from_iter([TargetDefinition::default()]);
        Self { definitions, sources: FxHashMap::default(), defines: Vec::new() }
    }
}

impl Podfile {
    /// A definition and all those around it, from the inside out.
    pub fn lineage(&self, id: DefinitionId) -> impl Iterator<Item = &TargetDefinition> {
        std::iter::successors(Some(&self.definitions[id]), |it| Some(&self.definitions[it.parent?]))
    }

    /// A definition and those whose pods it inherits.
    pub fn contributors(&self, id: DefinitionId) -> impl Iterator<Item = &TargetDefinition> {
        let inherited =
            |it: &&TargetDefinition| it.parent.filter(|_| !it.is_exclusive).map(|it| &self.definitions[it]);
        std::iter::successors(Some(&self.definitions[id]), inherited)
    }

    pub fn linkage(&self, id: DefinitionId) -> Linkage {
        self.lineage(id).find_map(|definition| definition.linkage).unwrap_or(Linkage::StaticLibrary)
    }
}
