//! Tells the system's libraries from those that are missing.
//!
//! A name that the table lacks is reported as a library that was not found.

use std::sync::LazyLock;

use rustc_hash::FxHashSet;

use super::flags;

/// Pairs of `framework` or `library`, and a name.
static PROVIDED: LazyLock<FxHashSet<(&str, &str)>> = LazyLock::new(|| {
    let lines = include_str!("../../../rules/linked-system-libraries.txt").lines();
    let rows = lines.filter(|line| !line.starts_with('#')).filter_map(|line| line.split_once(": "));
    rows.flat_map(|(kind, names)| names.split(' ').map(move |name| (kind, name))).collect()
});

/// Whether a product name, such as `libz.1` or `UIKit.framework`, is part of the system.
pub fn is_system_library(name: &str) -> bool {
    match (name.strip_suffix(".framework"), name.strip_prefix("lib")) {
        (Some(name), _) => PROVIDED.contains(&("framework", name)),
        (_, Some(name)) => {
            let name = name.split(['.', '-']).next().unwrap_or(name);
            name.starts_with("swift") || PROVIDED.contains(&("library", name))
        }
        _ => false,
    }
}

pub fn is_system_path(path: &str) -> bool {
    ["/System/", "/usr/lib/", "/Developer/", "/Applications/Xcode", flags::SDK_FOLDER]
        .iter()
        .any(|part| path.contains(part))
}
