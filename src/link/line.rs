//! A target's link line: its own files and the objects of its Swift packages, then its libraries, with each
//! static library's own after it.

use rustc_hash::FxHashSet;

use super::{Build, ImageId, Object};
use crate::model::{InputId, LinkOrder, Linkage, TargetId, TargetKind};

pub enum LineItem<'a> {
    Object(InputId, Object<'a>),
    Archive { members: Vec<(InputId, Object<'a>)>, is_forced: bool },
    Library(Library),
}

/// A library that becomes an image of its own.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Library {
    Target(TargetId),
    /// The linked image that is unit number `index` of an input that `target` lists.
    Prebuilt {
        target: TargetId,
        input: InputId,
        index: usize,
    },
}

pub fn line<'a>(build: Build<'a>, target: TargetId) -> Vec<LineItem<'a>> {
    let mut line = Line {
        build,
        items: Vec::new(),
        seen: FxHashSet::from_iter([target]),
        in_file_list: FxHashSet::default(),
    };
    line.add_file_list(target);
    line.add_libraries(target);
    line.items
}

struct Line<'a> {
    build: Build<'a>,
    items: Vec<LineItem<'a>>,
    seen: FxHashSet<TargetId>,
    in_file_list: FxHashSet<TargetId>,
}

impl<'a> Line<'a> {
    /// Xcode passes objects in a file list, ahead of the linker's flags and of every library.
    fn add_file_list(&mut self, id: TargetId) {
        self.in_file_list.insert(id);
        self.add_files(id, false, false);
        let targets = &self.build.plan.targets;
        for dep in &targets[id].deps {
            let library = &targets[dep.target];
            if library.is_in_package
                && library.kind == TargetKind::Objects
                && !self.in_file_list.contains(&dep.target)
            {
                self.add_file_list(dep.target);
            }
        }
    }

    fn add_files(&mut self, id: TargetId, is_archive: bool, is_forced: bool) {
        let Build { plan, facts, .. } = self.build;
        let target = &plan.targets[id];
        let mut own_members = Vec::new();
        for &input in &target.inputs {
            let mut members = Vec::new();
            for (index, &unit) in facts.units_of_input[input].iter().enumerate() {
                let object = object(self.build, id, input, index);
                match facts.units[unit].linkage {
                    Linkage::Linked(_) if index > 0 => {}
                    Linkage::Linked(_) => {
                        self.items.push(LineItem::Library(Library::Prebuilt { target: id, input, index }));
                    }
                    _ if is_archive => own_members.push((input, object)),
                    Linkage::Member(_) => members.push((input, object)),
                    Linkage::Object => self.items.push(LineItem::Object(input, object)),
                }
            }
            self.add_archive(members, is_forced);
        }
        self.add_archive(own_members, is_forced);
    }

    fn add_libraries(&mut self, id: TargetId) {
        let targets = &self.build.plan.targets;
        for dep in &targets[id].deps {
            if !self.seen.insert(dep.target) {
                continue;
            }
            let kind = targets[dep.target].kind;
            if kind.is_image() {
                self.items.push(LineItem::Library(Library::Target(dep.target)));
                continue;
            }
            if !self.in_file_list.contains(&dep.target) {
                self.add_files(dep.target, kind == TargetKind::Archive, dep.force_load);
            }
            self.add_libraries(dep.target);
        }
    }

    fn add_archive(&mut self, members: Vec<(InputId, Object<'a>)>, is_forced: bool) {
        if !members.is_empty() {
            self.items.push(LineItem::Archive { members, is_forced });
        }
    }
}

/// Unit number `index` of an input. Its image is set once the images are in order.
pub fn object<'a>(build: Build<'a>, target: TargetId, input: InputId, index: usize) -> Object<'a> {
    let id = build.facts.units_of_input[input][index];
    let unit = &build.facts.units[id];
    let is_order_known = matches!(build.plan.targets[target].order, LinkOrder::Known(_))
        || matches!(unit.linkage, Linkage::Linked(_));
    Object { id, unit, owner: build.plan.inputs[input].owner, target, image: ImageId::new(0), is_order_known }
}
