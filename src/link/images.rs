//! A program's images, and the two orders in which dyld goes through them.

use index_vec::{IndexVec, index_vec};
use rustc_hash::FxHashMap;

use super::archives::{ChosenObjects, select};
use super::line::{Library, LineItem, line, object};
use super::{Build, ImageId, Object};
use crate::model::{
    Arch, Basis, InputId, LinkOrder, Linkage, LinkedImage, Name, Platform, Problem, Program, Target,
    TargetId, TargetKind,
};
use crate::source::Place;

/// An image whose objects are chosen and whose lists are not yet merged.
#[derive(Default)]
pub struct ImageDraft<'a> {
    pub name: Name,
    pub prebuilt: Option<&'a LinkedImage>,
    pub is_test: bool,
    pub is_order_known: bool,
    pub has_relative_lists: bool,
    pub deps: Vec<ImageId>,
    pub objects: Vec<Object<'a>>,
    pub dropped: Vec<Object<'a>>,
}

pub struct LoadedImages<'a> {
    /// The images in initialization order: depth first, dependencies before their users (`runInitializersBottomUp`).
    pub images: IndexVec<ImageId, ImageDraft<'a>>,
    pub attach_order: Vec<ImageId>,
    pub problems: Vec<Problem>,
}

pub fn load<'a>(build: Build<'a>, program: &'a Program) -> LoadedImages<'a> {
    let mut loader = Loader {
        build,
        program,
        images: IndexVec::new(),
        ids: FxHashMap::default(),
        by_name: FxHashMap::default(),
        problems: Vec::new(),
    };
    let roots = program.host.into_iter().chain([program.root]);
    let roots: Vec<_> = roots.flat_map(|target| loader.image(Library::Target(target))).collect();

    // The runtime walks dyld's list backwards (`map_images_nolock`). A test bundle is opened later,
    // so its categories go in front of its host's.
    let mut is_listed = index_vec![false; loader.images.len()];
    let mut attach_order = Vec::new();
    for root in roots {
        let mut load_order = Vec::new();
        list_in_load_order(&[root], &loader.images, &mut is_listed, &mut load_order);
        attach_order.extend(load_order.into_iter().rev());
    }
    LoadedImages { images: loader.images, attach_order, problems: loader.problems }
}

/// `JustInTimeLoader::loadDependents`: all direct dependencies, then those of each in turn.
fn list_in_load_order(
    deps: &[ImageId],
    images: &IndexVec<ImageId, ImageDraft<'_>>,
    is_listed: &mut IndexVec<ImageId, bool>,
    order: &mut Vec<ImageId>,
) {
    let start = order.len();
    order.extend(deps.iter().filter(|dep| !std::mem::replace(&mut is_listed[**dep], true)));
    for index in start..order.len() {
        list_in_load_order(&images[order[index]].deps, images, is_listed, order);
    }
}

struct Loader<'a> {
    build: Build<'a>,
    program: &'a Program,
    images: IndexVec<ImageId, ImageDraft<'a>>,
    /// Each library's image. It is `None` while the library's dependencies are being loaded, which ends a cycle.
    ids: FxHashMap<Library, Option<ImageId>>,
    /// The libraries that the load commands of prebuilt images can name.
    by_name: FxHashMap<&'a str, Library>,
    problems: Vec<Problem>,
}

impl<'a> Loader<'a> {
    fn image(&mut self, library: Library) -> Option<ImageId> {
        // Two targets that link one prebuilt library load it once.
        let library = match library {
            Library::Prebuilt { .. } => {
                self.name_of(library).and_then(|name| self.by_name.get(name)).map_or(library, |first| *first)
            }
            Library::Target(_) => library,
        };
        if let Some(&id) = self.ids.get(&library) {
            self.problems.extend(id.is_none().then(|| self.cycle_through(library)).flatten());
            return id;
        }
        self.ids.insert(library, None);
        let draft = match library {
            Library::Target(target) => self.build_target(target),
            Library::Prebuilt { target, input, index } => {
                self.adopt(object(self.build, target, input, index))
            }
        };
        // A target that only names one binary is that binary.
        let id = match draft.deps[..] {
            [only] if draft.objects.is_empty() && self.images[only].prebuilt.is_some() => only,
            _ => self.images.push(draft),
        };
        self.ids.insert(library, Some(id));
        Some(id)
    }

    /// Prebuilt images may link upward, but no build makes two libraries that each need the other first.
    fn cycle_through(&self, library: Library) -> Option<Problem> {
        let Library::Target(target) = library else { return None };
        let Target { name, manifest, .. } = &self.build.plan.targets[target];
        let message =
            format!("{name} is in a dependency cycle, so the link that leads back to it was left out");
        Some(Problem::new(Place::whole(self.build.sources.id(manifest.as_ref()?)), message))
    }

    fn build_target(&mut self, id: TargetId) -> ImageDraft<'a> {
        let target = &self.build.plan.targets[id];
        let line = line(self.build, id);
        let libraries: Vec<_> = line
            .iter()
            .filter_map(|entry| if let LineItem::Library(library) = entry { Some(*library) } else { None })
            .collect();
        for library in &libraries {
            self.register(*library);
        }
        let deps = libraries.into_iter().filter_map(|library| self.image(library)).collect();

        let is_order_known = matches!(target.order, LinkOrder::Known(_)) || target.mapped_objects.is_some();
        let takes_all = target.all_load
            || target.is_incomplete
            || self.program.basis != Basis::Declared
            || !target.kind.is_image();
        let ChosenObjects { objects, dropped } =
            select(self.build, target, &line, takes_all, &|library| self.classes_of(library));
        ImageDraft {
            name: target.name.clone(),
            prebuilt: None,
            is_test: target.is_test,
            is_order_known,
            has_relative_lists: self.has_relative_lists(target.kind, target.inputs.first().copied()),
            deps,
            objects,
            dropped,
        }
    }

    fn adopt(&mut self, object: Object<'a>) -> ImageDraft<'a> {
        let Linkage::Linked(linked) = &object.unit.linkage else { return ImageDraft::default() };
        let named: Vec<_> =
            linked.loads.iter().filter_map(|name| self.by_name.get(name.as_str()).copied()).collect();
        ImageDraft {
            name: linked.name.clone(),
            prebuilt: Some(linked),
            is_order_known: true,
            deps: named.into_iter().filter_map(|library| self.image(library)).collect(),
            objects: vec![object],
            ..ImageDraft::default()
        }
    }

    /// Lets load commands find a library, and the others that come in the same bundle.
    fn register(&mut self, library: Library) {
        let offered: Vec<_> = match library {
            Library::Target(_) => vec![library],
            Library::Prebuilt { target, input, .. } => (0..self.build.facts.units_of_input[input].len())
                .map(|index| Library::Prebuilt { target, input, index })
                .collect(),
        };
        for library in offered {
            if let Some(name) = self.name_of(library) {
                self.by_name.entry(name).or_insert(library);
            }
        }
    }

    fn name_of(&self, library: Library) -> Option<&'a str> {
        let Build { plan, facts, .. } = self.build;
        match library {
            // A target that wraps a binary may bear its name.
            Library::Target(target) => {
                let target = &plan.targets[target];
                let mut units = target.inputs.iter().flat_map(|input| &facts.units_of_input[*input]);
                units
                    .any(|unit| !matches!(facts.units[*unit].linkage, Linkage::Linked(_)))
                    .then_some(&target.name)
            }
            Library::Prebuilt { input, index, .. } => {
                match &facts.units[facts.units_of_input[input][index]].linkage {
                    Linkage::Linked(linked) if !linked.is_executable => Some(&linked.name),
                    _ => None,
                }
            }
        }
    }

    fn classes_of(&self, library: Library) -> Vec<&'a str> {
        let image = self.ids.get(&library).copied().flatten();
        let objects = image.iter().flat_map(|image| &self.images[*image].objects);
        objects.flat_map(|object| &object.unit.classes).map(|class| class.name.as_str()).collect()
    }

    /// ld64's `Options::reconfigureDefaults`. An unknown deployment target is taken to be a current one.
    fn has_relative_lists(&self, kind: TargetKind, input: Option<InputId>) -> bool {
        let first_supported = match self.program.platform {
            Platform::Macos => 11,
            Platform::Watchos => 7,
            Platform::Visionos => 1,
            Platform::Ios | Platform::Tvos | Platform::Maccatalyst => 14,
        };
        let oldest = input.and_then(|input| self.build.plan.inputs[input].settings.deployment_target);
        oldest.is_none_or(|(major, _)| major >= first_supported)
            && (self.program.arch != Arch::X86_64 || kind == TargetKind::Dylib)
    }
}
