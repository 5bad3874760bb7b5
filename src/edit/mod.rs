//! Works out changes to sources: renames and the fixes of findings. Nothing here writes a file.
//!
//! An edit must hold in every build, so this stage reads the text as it is written, with every arm of an `#if`,
//! where the front ends read what one build compiles. What it cannot tell for certain, it refuses.

mod callers;
mod codebase;
mod collisions;
mod declarations;
pub mod fixes;
mod losers;
mod mentions;
mod receivers;
pub mod rename;

pub use self::callers::callers;
pub use self::codebase::Codebase;
pub use self::collisions::count_misled_callers;
