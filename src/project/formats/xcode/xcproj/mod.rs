//! `project.xcproj`, Xcode's JSON format, translated into the objects of `project.pbxproj`.
//!
//! In this format a file names the build phases that take it, so the order within a phase is not recorded.

mod fields;
mod schema;

use plist::{Dictionary, Value};
use rustc_hash::FxHashMap;

use self::fields::Fields;
use self::schema::{
    BuildPhase, Configuration, ExceptionSet, ImportedProduct, JsonProject, JsonTarget, Membership, Pointer,
    Reference, SettingsFile,
};
use super::pbxproj::Graph;
use crate::project::formats::description::PackageName;
use crate::source::last_component;

/// The build phases that matter, each with its class in `project.pbxproj`.
const PHASES: [(&str, &str); 2] =
    [("compile-sources", "PBXSourcesBuildPhase"), ("frameworks", "PBXFrameworksBuildPhase")];

pub fn parse(text: &str) -> Result<Graph, String> {
    let project: JsonProject =
        jsonc_parser::parse_to_serde_value(text, &Default::default()).map_err(|cause| cause.to_string())?;
    let mut translation = Translation::new(&project);
    let root = translation.add_project()?;
    Ok(Graph::without_order(translation.objects, root))
}

/// A target's name and a kind of build phase.
type Phase<'p> = (&'p str, &'p str);

struct Translation<'p> {
    project: &'p JsonProject,
    objects: Dictionary,
    /// The id of each reference, by the names that lead to it.
    references: FxHashMap<Vec<&'p str>, String>,
    phases_by_id: FxHashMap<&'p str, Phase<'p>>,
    build_files: FxHashMap<Phase<'p>, Vec<String>>,
    /// The synchronized folders of each target, by the target's name.
    folders: FxHashMap<&'p str, Vec<String>>,
    remote_packages: FxHashMap<PackageName, String>,
}

impl<'p> Translation<'p> {
    fn new(project: &'p JsonProject) -> Self {
        let mut phases_by_id = FxHashMap::default();
        for target in &project.targets {
            for phase in &target.build_phases {
                if let BuildPhase::WithId { kind, id } = phase {
                    phases_by_id.insert(id.as_str(), (target.name.as_str(), kind.as_str()));
                }
            }
        }
        Self {
            project,
            objects: Dictionary::new(),
            references: FxHashMap::default(),
            phases_by_id,
            build_files: FxHashMap::default(),
            folders: FxHashMap::default(),
            remote_packages: FxHashMap::default(),
        }
    }

    /// Adds an object of the class `isa`, and gives its id.
    fn add(&mut self, id: Option<&str>, isa: &str, fields: Fields) -> String {
        let id = id.map_or_else(|| format!("#{}", self.objects.len()), str::to_owned);
        self.objects.insert(id.clone(), Value::Dictionary(fields.with("isa", isa).0));
        id
    }

    fn add_project(&mut self) -> Result<String, String> {
        let project = self.project;
        let files = self.add_references(&project.files, &[])?;
        let main_group = self.add(None, "PBXGroup", Fields::default().with_list("children", &files));
        for package in &project.packages {
            if let Some(address) = &package.repository {
                let fields = Fields::default().with("repositoryURL", address.as_str());
                let id = self.add(None, "XCRemoteSwiftPackageReference", fields);
                self.remote_packages.insert(PackageName::at(address), id);
            } else if let Some(path) = &package.path {
                self.add(
                    None,
                    "XCLocalSwiftPackageReference",
                    Fields::default().with("relativePath", path.as_str()),
                );
            }
        }
        project.imported_products.iter().try_for_each(|product| self.add_imported(product))?;
        let targets: Vec<_> =
            project.targets.iter().map(|target| self.add_target(target)).collect::<Result<_, _>>()?;
        let configurations = self.add_configurations(&project.configurations, &project.build_settings)?;
        let fields = Fields::default()
            .with("mainGroup", main_group)
            .with("buildConfigurationList", configurations)
            .with_list("targets", &targets);
        Ok(self.add(None, "PBXProject", fields))
    }

    /// `above` are the names of the groups around the references.
    fn add_references(
        &mut self,
        references: &'p [Reference],
        above: &[&'p str],
    ) -> Result<Vec<String>, String> {
        let mut ids = Vec::new();
        for reference in references {
            let name = reference.name.as_deref().unwrap_or_else(|| last_component(&reference.path));
            let names = [above, &[name]].concat();
            let id = match reference.kind.as_deref() {
                None | Some("file-reference") => self.add_file(reference)?,
                Some("folder") => self.add_folder(reference)?,
                Some(_) => {
                    let children = self.add_references(&reference.children, &names)?;
                    let fields = Fields::at(&reference.path).with_list("children", &children);
                    self.add(reference.id.as_deref(), "PBXGroup", fields)
                }
            };
            self.references.insert(names, id.clone());
            ids.push(id);
        }
        Ok(ids)
    }

    fn add_file(&mut self, file: &'p Reference) -> Result<String, String> {
        // The format leaves out the types that Xcode can tell. A name without an extension may be a package.
        let inferred_type = (!last_component(&file.path).contains('.')).then_some("folder");
        let fields = Fields::at(&file.path)
            .with_any("explicitFileType", file.file_type.as_deref())
            .with_any("lastKnownFileType", file.file_type.as_deref().or(inferred_type));
        let id = self.add(file.id.as_deref(), "PBXFileReference", fields);
        self.add_to_phases(&id, &file.target_membership)?;
        Ok(id)
    }

    fn add_folder(&mut self, folder: &'p Reference) -> Result<String, String> {
        let mut exceptions = Vec::new();
        for set in &folder.membership_exceptions {
            exceptions.extend(self.add_exceptions(set)?);
        }
        let fields = Fields::at(&folder.path)
            .with_list("exceptions", &exceptions)
            .with_list("explicitFolders", &folder.opaque_folders)
            .with_table("explicitFileTypes", folder.file_types.clone());
        let id = self.add(folder.id.as_deref(), "PBXFileSystemSynchronizedRootGroup", fields);
        for membership in &folder.target_membership {
            if let Pointer::Text(target) = membership.pointer() {
                self.folders.entry(self.known_target(target)?).or_default().push(id.clone());
            }
        }
        Ok(id)
    }

    fn add_exceptions(&mut self, set: &'p ExceptionSet) -> Result<Option<String>, String> {
        let target = match (&set.target, &set.build_phase) {
            (Some(target), _) => self.known_target(target)?,
            (None, Some(phase)) => match self.phase(phase, None)? {
                (target, "compile-sources") => target,
                _ => return Ok(None),
            },
            (None, None) => return Ok(None),
        };
        let platforms = set.platforms.iter().map(|(file, platforms)| (file.clone(), platforms.join(" ")));
        let fields = Fields::default()
            .with("target", target_id(target))
            .with_list("membershipExceptions", &set.reversed)
            .with_table("additionalCompilerFlagsByRelativePath", set.compiler_flags.clone())
            .with_table("platformFiltersByRelativePath", platforms);
        Ok(Some(self.add(None, "PBXFileSystemSynchronizedBuildFileExceptionSet", fields)))
    }

    fn add_imported(&mut self, product: &'p ImportedProduct) -> Result<(), String> {
        let fields = Fields::default()
            .with("containerPortal", self.reference(&product.project)?)
            .with("remoteGlobalIDString", product.product_id.as_str());
        let proxy = self.add(None, "PBXContainerItemProxy", fields);
        let fields = Fields::at(&format!("<PRODUCTS>/{}", product.path)).with("remoteRef", proxy);
        let id = self.add(None, "PBXReferenceProxy", fields);
        self.add_to_phases(&id, &product.target_membership)
    }

    fn add_to_phases(&mut self, reference: &str, memberships: &'p [Membership]) -> Result<(), String> {
        for membership in memberships {
            let phase = self.phase(membership.pointer(), None)?;
            self.add_build_file(phase, membership, Fields::default().with("fileRef", reference));
        }
        Ok(())
    }

    fn add_build_file(&mut self, phase: Phase<'p>, membership: &Membership, mut fields: Fields) {
        if let Membership::Detailed { platforms, arguments, .. } = membership {
            let settings = arguments.clone().map(|flags| ("COMPILER_FLAGS".to_owned(), flags));
            fields = fields.with_list("platformFilters", platforms).with_table("settings", settings);
        }
        let id = self.add(None, "PBXBuildFile", fields);
        self.build_files.entry(phase).or_default().push(id);
    }

    /// Every file must have been added by now, since it is the files that fill the target's phases.
    fn add_target(&mut self, target: &'p JsonTarget) -> Result<String, String> {
        let name = target.name.as_str();
        for product in &target.package_product_members {
            let package =
                product.package.as_deref().and_then(|it| self.remote_packages.get(&PackageName::at(it)));
            let fields = Fields::default()
                .with("productName", product.product_name.as_str())
                .with_any("package", package.cloned());
            let id = self.add(None, "XCSwiftPackageProductDependency", fields);
            let phase = self.phase(product.build_phase.pointer(), Some(name))?;
            self.add_build_file(phase, &product.build_phase, Fields::default().with("productRef", id));
        }
        let phases = PHASES.map(|(kind, isa)| {
            let files = self.build_files.remove(&(name, kind)).unwrap_or_default();
            self.add(None, isa, Fields::default().with_list("files", &files))
        });
        let configurations =
            self.add_configurations(&target.specialized_configurations, &target.build_settings)?;
        let fields = Fields::default()
            .with("name", name)
            .with("buildConfigurationList", configurations)
            .with_any("productType", target.product_type.as_deref())
            .with_any("productReference", target.product.as_ref().and_then(|it| self.reference(it).ok()))
            .with_list("buildPhases", &phases)
            .with_list("fileSystemSynchronizedGroups", &self.folders.remove(name).unwrap_or_default());
        let is_native = matches!(target.kind.as_deref(), None | Some("native"));
        let isa = if is_native { "PBXNativeTarget" } else { "PBXAggregateTarget" };
        Ok(self.add(Some(&target_id(name)), isa, fields))
    }

    /// Gives every configuration of the project the same settings. Their keys hold any `[config=…]`.
    fn add_configurations(
        &mut self,
        own: &'p [Configuration],
        settings: &Dictionary,
    ) -> Result<String, String> {
        let project = self.project;
        let mut ids = Vec::new();
        for name in project.configurations.iter().map(Configuration::name) {
            let fields = Fields::default().with("name", name).with("buildSettings", settings.clone());
            let fields = match own.iter().find(|it| it.name() == name).and_then(Configuration::file) {
                Some(SettingsFile::Listed(file)) => {
                    fields.with("baseConfigurationReference", self.reference(file)?)
                }
                Some(SettingsFile::InFolder { anchor, relative_path }) => fields
                    .with("baseConfigurationReferenceAnchor", self.reference(anchor)?)
                    .with("baseConfigurationReferenceRelativePath", relative_path.names().join("/")),
                None => fields,
            };
            ids.push(self.add(None, "XCBuildConfiguration", fields));
        }
        let fields = Fields::default()
            .with("defaultConfigurationName", project.default_configuration.as_str())
            .with_list("buildConfigurations", &ids);
        Ok(self.add(None, "XCConfigurationList", fields))
    }

    /// The id of the reference that a pointer means.
    fn reference(&self, pointer: &'p Pointer) -> Result<String, String> {
        let id = match pointer.id() {
            Some(id) => self.objects.contains_key(id).then(|| id.to_owned()),
            None => self.references.get(&pointer.names()).cloned(),
        };
        id.ok_or_else(|| unknown("file", &pointer.names().join("/")))
    }

    /// The build phase that a pointer means. Inside a `target`, the pointer leaves out that target's name.
    fn phase(&self, pointer: &'p Pointer, target: Option<&'p str>) -> Result<Phase<'p>, String> {
        let names: Vec<_> = target.into_iter().chain(pointer.names()).collect();
        let phase = match (pointer.id(), names.as_slice()) {
            (Some(id), _) => self.phases_by_id.get(id).copied(),
            (None, &[target, kind, ..]) => Some((self.known_target(target)?, kind)),
            (None, _) => None,
        };
        phase.ok_or_else(|| unknown("build phase", &names.join("/")))
    }

    fn known_target(&self, name: &'p str) -> Result<&'p str, String> {
        let is_known = self.project.targets.iter().any(|target| target.name == name);
        is_known.then_some(name).ok_or_else(|| unknown("target", name))
    }
}

fn unknown(what: &str, name: &str) -> String {
    format!("it refers to the {what} `{name}`, which it does not hold")
}

/// Targets are referred to by name, which is unique.
fn target_id(name: &str) -> String {
    format!("target {name}")
}
