//! The libraries that a package offers to other packages and to Xcode targets.

use super::Package;
use super::script::Call;
use crate::model::TargetKind;
use crate::project::formats::description::{Description, Library, Module, Role};

impl Package<'_> {
    pub(super) fn add_products(&self, description: &mut Description) {
        for product in self.declaration.items("products") {
            match product.call().and_then(|call| Some((call, call.text("name")?))) {
                Some((library, name)) if library.name == "library" => {
                    self.add_library(name, library, &mut description.modules)
                }
                Some(_) => {}
                None => description
                    .problems
                    .push(self.problem("computes the name of a product, so that product is not known")),
            }
        }
    }

    fn add_library(&self, name: &str, library: &Call, modules: &mut Vec<Module>) {
        let linkage = library.calls("type").next().map(|linkage| linkage.name.as_str());
        // The usual product is the target of its name and nothing more, and needs no module of its own.
        let is_plain =
            linkage.is_none() && library.items("targets").iter().map(|it| it.text()).eq([Some(name)]);
        if is_plain && let Some(target) = modules.iter_mut().find(|module| module.target.name == name) {
            target.products.push(name.to_owned());
            return;
        }
        let kind = if linkage == Some("dynamic") { TargetKind::Dylib } else { TargetKind::Objects };
        let mut product = self.new_module(name, kind, Role::Library);
        product.products.push(name.to_owned());
        product.is_always_static = linkage == Some("static");
        library.texts("targets").for_each(|target| product.link(Library::PackageTarget(target.to_owned())));
        if library.has_unknown("targets") {
            self.note_computed(&mut product, "targets");
        }
        modules.push(product);
    }
}
