//! A reader for each kind of project file. Each turns a manifest into a [`Description`] of what it builds.
//!
//! To add a format: give its file a `ManifestKind` in `disk/file_kind.rs`, write a module here with a `read`
//! function, and call that from `Manifest::read`. `cordova` is a short example.

mod compile_commands;
mod conflicts;
mod context;
mod cordova;
mod description;
mod flags;
pub mod link_map;
mod manifests;
mod pods;
mod swiftpm;
mod system_libraries;
mod xcode;
mod xml;

pub use self::context::Context;
pub use self::description::{Description, Library, Merging, Module, PackageName, Product, Role};
pub use self::manifests::{Manifest, ManifestId, Manifests, ModuleId};
pub use self::pods::pinned;
pub use self::swiftpm::remote;
