//! The dependencies of a program, and the parts of it that could not be read.

use super::Name;

/// A library from outside the user's own code.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Dependency {
    /// The name that the owner of its files has.
    pub name: Name,
    pub kind: DependencyKind,
    /// The version or revision, where a lock file or a manifest gives one.
    pub version: Option<String>,
}

impl Dependency {
    pub fn new(name: impl Into<Name>, kind: DependencyKind) -> Self {
        Self { name: name.into(), kind, version: None }
    }
}

/// The package manager that provides a dependency, and so the lock file that holds its version.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum DependencyKind {
    Pod,
    SwiftPackage,
    /// A package of npm, which may hold several pods.
    Npm,
    /// A Flutter plugin.
    Pub,
    /// A library that a project links by its file name, with no package manager.
    Library,
}

impl DependencyKind {
    pub const ALL: [Self; 5] = [Self::Pod, Self::SwiftPackage, Self::Npm, Self::Pub, Self::Library];

    pub fn name(self) -> &'static str {
        match self {
            Self::Pod => "pod",
            Self::SwiftPackage => "swift-package",
            Self::Npm => "npm",
            Self::Pub => "pub",
            Self::Library => "library",
        }
    }
}

/// A part of a program that was not read.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Unseen {
    pub part: UnseenPart,
    /// What the part is and why it was not read, as a noun phrase: "a pod that is not installed".
    pub reason: String,
    /// What the user can do so that it is read, as an order: "run `pod install`".
    pub next_step: Option<String>,
    /// The name under which the project links the dependency, such as that of a Swift package's product.
    pub linked_as: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum UnseenPart {
    Dependency(Dependency),
    /// The name of a file, or of a group of files, of the target itself.
    Files(String),
}

impl Unseen {
    pub fn dependency(dependency: Dependency, reason: impl Into<String>) -> Self {
        Self {
            part: UnseenPart::Dependency(dependency),
            reason: reason.into(),
            next_step: None,
            linked_as: None,
        }
    }

    pub fn files(name: impl Into<String>, reason: impl Into<String>) -> Self {
        Self { part: UnseenPart::Files(name.into()), reason: reason.into(), next_step: None, linked_as: None }
    }

    pub fn with_next_step(self, next_step: impl Into<String>) -> Self {
        Self { next_step: Some(next_step.into()), ..self }
    }

    pub fn linked_as(self, name: impl Into<String>) -> Self {
        Self { linked_as: Some(name.into()), ..self }
    }

    pub fn of_dependency(&self) -> Option<&Dependency> {
        if let UnseenPart::Dependency(dependency) = &self.part { Some(dependency) } else { None }
    }

    /// Whether the part may bring dependencies of a kind that nothing else names.
    pub fn may_hide(&self, kind: DependencyKind) -> bool {
        let Some(dependency) = self.of_dependency() else { return self.next_step.is_some() };
        match dependency.kind {
            DependencyKind::Npm | DependencyKind::Pub => true,
            // `Podfile.lock` gives a pod's version, and also names all that it needs.
            DependencyKind::Pod => kind == DependencyKind::Pod && dependency.version.is_none(),
            DependencyKind::SwiftPackage => kind == DependencyKind::SwiftPackage,
            DependencyKind::Library => false,
        }
    }

    pub fn name(&self) -> &str {
        match &self.part {
            UnseenPart::Dependency(dependency) => self.linked_as.as_deref().unwrap_or(&dependency.name),
            UnseenPart::Files(name) => name,
        }
    }
}
