//! The packages that a package depends on, and the libraries that its targets take from them.

use super::script::{Call, Literal};
use super::{Package, package_in};
use crate::project::formats::description::{Description, Library, Module, PackageName};
use crate::source::normalize;

impl Package<'_> {
    pub(super) fn add_references(&self, description: &mut Description) {
        for package in self.declaration.calls("dependencies") {
            match package.text("path") {
                Some(path) => description
                    .references
                    .extend(package_in(self.context, &normalize(&self.folder.join(path)))),
                None => description.remote_packages.extend(self.name_of(package)),
            }
        }
    }

    /// The name of a `.package(…)`, which comes from its place.
    fn name_of(&self, package: &Call) -> Option<PackageName> {
        match package.text("path") {
            // A package behind a symbolic link goes by the folder under which it is listed.
            Some(path) => Some(PackageName::of_folder(
                &self.context.tree.listed_path(normalize(&self.folder.join(path))),
            )),
            None => package.text("url").or(package.text("id")).map(PackageName::at),
        }
    }

    /// The package that a target's dependency calls `name`: by its place, or by the `name:` that it was given.
    fn package_called(&self, name: &str) -> Option<PackageName> {
        self.declaration.calls("dependencies").find_map(|package| {
            let own = self.name_of(package)?;
            (own == PackageName::at(name) || package.text("name") == Some(name)).then_some(own)
        })
    }

    pub(super) fn link_dependencies(&self, target: &Call, module: &mut Module) {
        for dependency in target.items("dependencies") {
            let library = match dependency {
                Literal::Text(name) => Some(self.library_called(name)),
                Literal::Call(call) if !self.applies(call) => continue,
                Literal::Call(call) => self.library_of(call),
                _ => None,
            };
            match library {
                Some(library) => module.link(library),
                None => self.note_computed(module, "dependencies"),
            }
        }
    }

    /// What `.target(…)`, `.product(…)` or `.byName(…)` means among a target's dependencies.
    fn library_of(&self, dependency: &Call) -> Option<Library> {
        let name = dependency.text("name").or(dependency.text("stringLiteral"))?;
        Some(match dependency.name.as_str() {
            "product" => Library::PackageProduct {
                name: name.to_owned(),
                package: dependency.text("package").and_then(|package| self.package_called(package)),
            },
            _ => self.library_called(name),
        })
    }

    /// A bare name is that of a target in this package, or else of a product in another.
    fn library_called(&self, name: &str) -> Library {
        if self.has_target(name) {
            Library::PackageTarget(name.to_owned())
        } else {
            Library::PackageProduct { name: name.to_owned(), package: self.package_called(name) }
        }
    }
}
