//! One Xcode target: its settings, what it builds, and how it compiles.

use std::path::PathBuf;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::compiling::Compiler;
use super::pbxproj::{self, Object};
use super::settings::{Assignment, Settings};
use super::xcconfig::{self, Xcconfig};
use super::{Project, configurations, linking, members};
use crate::model::{Arch, LinkOrder, Platform, Target, TargetKind, Unseen};
use crate::project::formats::description::{Merging, Module, Role, product_name, version};
use crate::project::formats::{flags, pods};
use crate::source::{last_component, normalize};

pub struct TargetReader<'a> {
    project: &'a Project<'a>,
    configuration: &'a str,
    project_level: Rc<SettingsLevel>,
    xcconfigs: FxHashMap<PathBuf, Rc<Xcconfig>>,
}

/// What a project or a target sets in the chosen configuration.
#[derive(Default)]
struct SettingsLevel {
    xcconfig: Rc<Xcconfig>,
    own: Vec<Assignment>,
}

impl SettingsLevel {
    fn assignments(&self) -> impl Iterator<Item = &Assignment> {
        self.xcconfig.assignments.iter().chain(&self.own)
    }
}

impl<'a> TargetReader<'a> {
    pub fn new(project: &'a Project<'a>) -> Self {
        let names: Vec<_> = configurations(project.root).filter_map(|it| it.text("name")).collect();
        let default = project
            .root
            .object("buildConfigurationList")
            .and_then(|list| list.text("defaultConfigurationName"));
        let wanted = [project.context.configuration, Some("Release"), default];
        let known = wanted.into_iter().flatten().find(|name| names.is_empty() || names.contains(name));
        let configuration = known.or(names.last().copied()).unwrap_or_default();
        let mut reader =
            Self { project, configuration, project_level: Rc::default(), xcconfigs: FxHashMap::default() };
        reader.project_level = Rc::new(reader.level(project.root));
        reader
    }

    /// Gives `None` for a kind of target that compiles nothing, such as an aggregate. A target that supports
    /// several platforms is built for `user`, the platform of whatever links it.
    pub fn read(&mut self, target: Object<'a>, user: Option<Platform>) -> Option<Module> {
        if matches!(target.isa(), "PBXAggregateTarget" | "PBXLegacyTarget") {
            return None;
        }
        let project = self.project;
        let name = target.text("name").or(target.text("productName")).unwrap_or(target.id);
        let own = [("TARGET_NAME", name), ("CONFIGURATION", self.configuration)];
        let own = own.map(|(key, value)| Assignment::new(key, value));
        let level = self.level(target);
        let levels = [&*self.project_level, &level];
        let assignments = project
            .defaults
            .iter()
            .chain(&own)
            .chain(levels.into_iter().flat_map(SettingsLevel::assignments));
        let mut settings = Settings::new(assignments.collect(), self.configuration);
        let is_portable =
            settings.text("SDKROOT") == "auto" || settings.words("SUPPORTED_PLATFORMS").len() > 2;
        let platform = project.context.platform.or(user.filter(|_| is_portable));
        let platform = platform.unwrap_or_else(|| platform_of(&settings, target));
        let (sdk, version_key) = sdk_and_version_key(platform);
        settings.sdk = sdk;
        if project.context.arch == Some(Arch::X86_64) {
            settings.arch = "x86_64";
            settings.sdk = simulator_of(sdk);
        }

        let (kind, role) = kind_and_role(target, &settings);
        let order = if project.graph.has_order {
            LinkOrder::Known(project.context.sources.display(project.path))
        } else {
            LinkOrder::Assumed("project.xcproj records no order".to_owned())
        };
        let mut module = Module::new(Target::new(name, kind, order), role, platform);
        module.is_portable = is_portable;
        module.products = products(target, &settings);
        module.merging = merging(&settings);
        module.build_folder = Some(normalize(settings.text("CONFIGURATION_BUILD_DIR").as_ref()));
        levels.iter().for_each(|level| self.report(&level.xcconfig, &mut module));
        let compiler = Compiler::new(project, &settings, version(&settings.text(version_key)), &mut module);
        members::add(project, target, &settings, compiler, &mut module);
        linking::add(project, target, &settings, &mut module);
        if let Some(trouble) = settings.trouble() {
            module.target.is_incomplete = true;
            module
                .problems
                .push(project.context.problem(project.file, format!("in target {name}, {trouble}")));
        }
        Some(module)
    }

    fn level(&mut self, owner: Object<'a>) -> SettingsLevel {
        let Some(configuration) =
            configurations(owner).find(|it| it.text("name") == Some(self.configuration))
        else {
            return SettingsLevel::default();
        };
        let project = self.project;
        let defaults = Settings::new(project.defaults.iter().collect(), self.configuration);
        let path_of = |key| Some(project.path_of(configuration.object(key)?, &defaults));
        let path = path_of("baseConfigurationReference").or_else(|| {
            let relative = configuration.text("baseConfigurationReferenceRelativePath")?;
            Some(path_of("baseConfigurationReferenceAnchor")?.join(relative))
        });
        let xcconfig = path.map(|path| {
            let read = |path: &PathBuf| Rc::new(xcconfig::read(project.context, path, project.path));
            Rc::clone(self.xcconfigs.entry(path).or_insert_with_key(read))
        });
        let table = configuration.table("buildSettings").into_iter().flatten();
        let mut own: Vec<_> =
            table.map(|(key, value)| Assignment::new(key, &pbxproj::joined(value))).collect();
        own.sort_by_key(Assignment::specificity);
        SettingsLevel { xcconfig: xcconfig.unwrap_or_default(), own }
    }

    fn report(&self, xcconfig: &Xcconfig, module: &mut Module) {
        let context = self.project.context;
        module.target.is_incomplete |= xcconfig.is_partial;
        module.problems.extend(xcconfig.problems.iter().cloned());
        for (missing, asker) in &xcconfig.missing {
            let name = context.sources.display(missing);
            if pods::is_generated(missing) {
                pods::note_not_installed(module);
            } else {
                module.problems.push(context.problem(asker, format!("needs {name}, which does not exist")));
                module.target.cannot_see(Unseen::files(name, "a settings file that does not exist"));
            }
        }
    }
}

fn product_type(target: Object<'_>) -> &str {
    let product_type = target.text("productType").unwrap_or("application");
    product_type.strip_prefix("com.apple.product-type.").unwrap_or(product_type)
}

fn kind_and_role(target: Object<'_>, settings: &Settings<'_>) -> (TargetKind, Role) {
    let (kind, role) = match product_type(target) {
        "library.static" | "framework.static" => (TargetKind::Archive, Role::Library),
        "library.dynamic" | "framework" => (TargetKind::Dylib, Role::Library),
        "objfile" => (TargetKind::Objects, Role::Library),
        "bundle.unit-test" | "bundle.ocunit-test" => (TargetKind::Dylib, Role::Test { host: host(settings) }),
        "bundle.ui-testing" => (TargetKind::Dylib, Role::Test { host: None }),
        "bundle" if matches!(&*settings.text("WRAPPER_EXTENSION"), "octest" | "xctest") => {
            (TargetKind::Dylib, Role::Test { host: host(settings) })
        }
        "bundle" => (TargetKind::Dylib, Role::Program),
        _ => (TargetKind::Executable, Role::Program),
    };
    let kind = match (&role, settings.text("MACH_O_TYPE").as_str()) {
        (Role::Library, "staticlib") => TargetKind::Archive,
        (Role::Library, "mh_object") => TargetKind::Objects,
        (Role::Library, "mh_dylib") => TargetKind::Dylib,
        _ => kind,
    };
    // A prelinked archive has one member, so whatever pulls in a part of it pulls in all.
    (if kind == TargetKind::Archive && settings.is_prelinked() { TargetKind::Objects } else { kind }, role)
}

/// The product that a test bundle is loaded into.
fn host(settings: &Settings<'_>) -> Option<String> {
    let path =
        ["TEST_HOST", "BUNDLE_LOADER"].map(|key| settings.text(key)).into_iter().find(|it| !it.is_empty())?;
    let path = path.trim_matches('"');
    Some(
        path.split('/')
            .rfind(|part| part.ends_with(".app"))
            .map_or_else(|| product_name(path), str::to_owned),
    )
}

fn products(target: Object<'_>, settings: &Settings<'_>) -> Vec<String> {
    let name = settings.text("PRODUCT_NAME");
    let built = match product_type(target) {
        kind if kind.starts_with("library") => format!("lib{name}"),
        kind if kind.starts_with("framework") => format!("{name}.framework"),
        kind if kind.starts_with("application") => format!("{name}.app"),
        _ => name,
    };
    let reference = target.object("productReference");
    let listed = reference.and_then(|reference| reference.text("path")).map(product_name);
    [Some(built), listed, reference.map(|reference| reference.id.to_owned())].into_iter().flatten().collect()
}

fn merging(settings: &Settings<'_>) -> Merging {
    let is_unoptimized = settings.text("GCC_OPTIMIZATION_LEVEL") == "0"
        || settings.text("SWIFT_OPTIMIZATION_LEVEL") == "-Onone";
    match settings.text("MERGED_BINARY_TYPE").as_str() {
        // A build without optimization reexports the frameworks instead.
        _ if is_unoptimized => Merging::None,
        "automatic" => Merging::MergesAll,
        "manual" => Merging::MergesMergeable,
        _ if settings.is_yes("MERGEABLE_LIBRARY") => Merging::Mergeable,
        _ => Merging::None,
    }
}

fn platform_of(settings: &Settings<'_>, target: Object<'_>) -> Platform {
    let sdk = settings.text("SDKROOT");
    let supported =
        || settings.words("SUPPORTED_PLATFORMS").iter().filter_map(|it| flags::platform_named(it)).min();
    let versioned = || {
        let platforms =
            [Platform::Ios, Platform::Macos, Platform::Tvos, Platform::Watchos, Platform::Visionos];
        platforms.into_iter().find(|platform| !settings.text(sdk_and_version_key(*platform).1).is_empty())
    };
    let links_cocoa = || {
        let linked = target.objects("buildPhases").filter(|phase| phase.isa() == "PBXFrameworksBuildPhase");
        let mut paths = linked
            .flat_map(|phase| phase.objects("files"))
            .filter_map(|it| it.object("fileRef")?.text("path"));
        paths.any(|path| path.ends_with("Cocoa.framework") || path.ends_with("AppKit.framework"))
    };
    flags::platform_named(last_component(&sdk))
        .or_else(supported)
        .or_else(|| links_cocoa().then_some(Platform::Macos))
        .or_else(versioned)
        .unwrap_or_default()
}

fn sdk_and_version_key(platform: Platform) -> (&'static str, &'static str) {
    match platform {
        Platform::Ios => ("iphoneos", "IPHONEOS_DEPLOYMENT_TARGET"),
        Platform::Macos => ("macosx", "MACOSX_DEPLOYMENT_TARGET"),
        Platform::Maccatalyst => ("macosx", "IPHONEOS_DEPLOYMENT_TARGET"),
        Platform::Tvos => ("appletvos", "TVOS_DEPLOYMENT_TARGET"),
        Platform::Watchos => ("watchos", "WATCHOS_DEPLOYMENT_TARGET"),
        Platform::Visionos => ("xros", "XROS_DEPLOYMENT_TARGET"),
    }
}

/// The SDK that an Intel build uses, since only simulators and Macs run it.
fn simulator_of(sdk: &'static str) -> &'static str {
    match sdk {
        "iphoneos" => "iphonesimulator",
        "appletvos" => "appletvsimulator",
        "watchos" => "watchsimulator",
        "xros" => "xrsimulator",
        other => other,
    }
}
