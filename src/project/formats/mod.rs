//! A reader for each kind of project file. Each turns a manifest into a description of what it builds.

pub mod pods;
pub mod swiftpm;
pub mod xcode;
