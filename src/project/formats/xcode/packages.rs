//! The remote Swift packages of a project, and the package products that its targets link.

use super::pbxproj::{Graph, Object};
use crate::project::formats::description::{Library, PackageName};

pub fn remote_packages(graph: &Graph) -> Vec<PackageName> {
    graph
        .objects()
        .filter(|object| object.isa() == "XCRemoteSwiftPackageReference")
        .filter_map(name_of)
        .collect()
}

/// The library that an entry of a Frameworks phase links, if it is a package's product.
pub fn linked_product(build_file: Object<'_>) -> Option<Library> {
    let product = build_file.object("productRef")?;
    let name = product.text("productName")?.to_owned();
    Some(Library::PackageProduct { name, package: product.object("package").and_then(name_of) })
}

fn name_of(package: Object<'_>) -> Option<PackageName> {
    package.text("repositoryURL").map(PackageName::at)
}
