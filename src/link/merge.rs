//! Category merging, which changes both the order of `+load` and the method that wins.
//!
//! It mirrors ld64's `OptimizeCategories::doit` and lld's `ObjcCategoryMerger::doMerge`.

use rustc_hash::FxHashSet;

use super::{CategoryId, ClassId, Image, Link};
use crate::model::{LinkedImage, Linker, OrderedMap};

/// An image's Objective-C lists as they leave the linker.
#[derive(Default)]
pub struct Lists {
    /// `__objc_nlclslist`. The first `promoted` entries are there only because of a category.
    pub nonlazy_classes: Vec<ClassId>,
    pub promoted: usize,
    /// `__objc_catlist`. An entry holds the categories that were folded into it, in lookup order.
    pub categories: Vec<Vec<CategoryId>>,
    /// `__objc_nlcatlist`.
    pub nonlazy_categories: Vec<CategoryId>,
    /// The categories that became part of a class, in lookup order.
    pub folded: Vec<(ClassId, Vec<CategoryId>)>,
}

impl Lists {
    pub(super) fn as_linked(linked: &LinkedImage, image: &Image) -> Self {
        let (classes, categories) = (image.classes, image.categories);
        Self {
            nonlazy_classes: linked.nonlazy_classes.iter().map(|index| classes.start + *index).collect(),
            nonlazy_categories: linked
                .nonlazy_categories
                .iter()
                .map(|index| categories.start + *index)
                .collect(),
            categories: categories.iter().map(|category| vec![category]).collect(),
            ..Self::default()
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum MergeMode {
    None,
    /// As `Ld64`, but the categories that it would fold into their class are left as they are.
    CategoriesOnly,
    Ld64Old,
    Ld64,
    Lld,
}

impl MergeMode {
    pub(super) fn of(linker: Linker, has_relative_lists: bool) -> Self {
        match linker {
            Linker::Ld64 => Self::Ld64,
            Linker::Ld64NoMerge if has_relative_lists => Self::CategoriesOnly,
            Linker::Ld64NoMerge | Linker::Lld => Self::None,
            Linker::Ld64Old => Self::Ld64Old,
            Linker::LldMerge => Self::Lld,
        }
    }
}

pub(super) fn merge(link: &Link<'_>, image: &Image, mode: MergeMode) -> Lists {
    let (classes, categories) = (image.classes.iter(), image.categories.iter());
    let is_nonlazy = |category: &CategoryId| link.categories[*category].1.members.nonlazy.is_some();
    let mut lists = Lists::default();
    let mut consumed = FxHashSet::default();
    let mut combined = Vec::new();
    for (class, all) in group_by_class(link, image) {
        let local = class.ok().filter(|class| image.classes.contains(*class));
        let mut lazy: Vec<_> = all.iter().copied().filter(|category| !is_nonlazy(category)).collect();
        let nonlazy_count = all.len() - lazy.len();
        let class_count =
            local.map_or(0, |class| usize::from(link.classes[class].1.members.nonlazy.is_some()));
        if mode != MergeMode::Lld {
            lazy.reverse();
        }
        match (mode, local) {
            (MergeMode::None, _) => {}
            (MergeMode::Ld64, Some(class)) if nonlazy_count + class_count <= 1 => {
                lists.nonlazy_classes.extend((nonlazy_count == 1).then_some(class));
                consumed.extend(all.iter().copied());
                lists.folded.push((class, all.into_iter().rev().collect()));
            }
            (MergeMode::CategoriesOnly, Some(_)) if nonlazy_count + class_count <= 1 => {}
            (MergeMode::Ld64Old | MergeMode::Lld, Some(class)) if !lazy.is_empty() => {
                consumed.extend(lazy.iter().copied());
                lists.folded.push((class, lazy));
            }
            _ if lazy.len() > 1 => {
                consumed.extend(lazy.iter().copied());
                combined.push(lazy);
            }
            _ => {}
        }
    }

    // ld64's `Layout::Comparer` puts the entries that it made first, by name.
    lists.nonlazy_classes.sort_by_key(|class| &link.classes[*class].1.name);
    lists.promoted = lists.nonlazy_classes.len();
    lists.nonlazy_classes.extend(classes.filter(|class| link.classes[*class].1.members.nonlazy.is_some()));

    let survivors = categories.filter(|category| !consumed.contains(category));
    lists.nonlazy_categories = survivors.clone().filter(is_nonlazy).collect();
    if mode == MergeMode::Lld {
        let changed: FxHashSet<_> = consumed.iter().map(|category| link.categories[*category].0).collect();
        let (late, early): (Vec<_>, Vec<_>) = survivors
            .map(|category| vec![category])
            .partition(|entry| changed.contains(&link.categories[entry[0]].0));
        lists.categories = [early, combined, late].concat();
    } else {
        // A combined entry takes the place of its first category, which is the last in lookup order.
        lists.categories = survivors.map(|category| vec![category]).chain(combined).collect();
        lists.categories.sort_by_key(|entry| entry.last().copied());
    }
    lists
}

/// The categories on each class, in link order. A class that the program lacks is known by its name.
fn group_by_class<'a>(
    link: &Link<'a>,
    image: &Image,
) -> OrderedMap<Result<ClassId, &'a str>, Vec<CategoryId>> {
    let mut groups = OrderedMap::<_, Vec<_>>::default();
    for category in image.categories.iter() {
        let class = link.category_classes[category].ok_or(link.categories[category].1.class.as_str());
        groups.entry(class).or_default().push(category);
    }
    groups
}
