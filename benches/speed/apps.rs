//! Times plain `loadlint` on whole apps, with their project files and dependencies.

use std::path::Path;

use crate::{LOADLINT, RUNS, best_of};

/// The kinds of source that loadlint reads, which ripgrep is limited to.
const SOURCES: &str = "*.{m,mm,h,hpp,c,cc,cpp,swift}";

pub fn compare(apps: &[(&str, &Path)]) {
    println!("{:<34}{:>10}{:>10}{:>8}{:>10}", "Whole app", "loadlint", "ripgrep", "ratio", "memory");
    for (name, folder) in apps {
        let ours = best_of(RUNS, folder, LOADLINT, &[]).expect("loadlint failed");
        let ripgrep = best_of(RUNS, folder, "rg", &["-uu", "-c", "-g", SOURCES, "@implementation", "."]);
        let beside = match ripgrep {
            Some(ripgrep) => format!("{:>8.3} s{:>7.1}x", ripgrep.seconds, ours.seconds / ripgrep.seconds),
            None => format!("{:>18}", "not installed"),
        };
        println!("{name:<34}{:>8.3} s{beside}{:>7.0} MB", ours.seconds, ours.peak_megabytes);
    }
}
