//! What the targets in `fuzz/` call. It exists only under `cargo fuzz`, and is no part of the public API.
//!
//! Each function runs on a folder of files, as the program does, and returns whether the run could be done.

use std::num::NonZeroUsize;
use std::path::Path;

use crate::driver::{self, Error, Options, Run, Side, on_workers};
use crate::frontend::recording::{read_load_log, read_profile};
use crate::{project, query, report};

/// Reads the settings and the project files in `folder`, with the link map `link.map` if there is one.
pub fn plan(folder: &Path) -> bool {
    after_planning(folder, |_| Ok(()))
}

/// Plans, reads every source and binary, traces the launch, and runs the rules. The launch is set beside
/// the profile `launch.profile` and the log `load.log`, where they can be read.
pub fn analyze(folder: &Path) -> bool {
    after_planning(folder, |run| {
        let reading = run.read()?;
        let (simulation, folder) = (reading.simulate(), run.sources.working_folder());
        let mut model = query::model(&simulation);
        query::call_trees(&simulation);
        if let Ok(profile) = read_profile(&folder.join("launch.profile")) {
            query::measure(&simulation, &mut model.programs, &profile).ok();
        }
        if let Ok(log) = read_load_log(&folder.join("load.log")) {
            query::observed(&simulation, &log);
        }
        reading.check().map(drop)
    })
}

/// Works out every fix, the renames included, and writes none.
pub fn fix(folder: &Path) -> bool {
    on_one_worker(|| driver::fix(&options(folder, folder), true).map(drop))
}

/// Compares the saved model `model.json` with the sources beside it.
pub fn compare(folder: &Path) -> bool {
    on_one_worker(|| {
        let tree = options(folder, folder);
        let (old, new) =
            (Side::open(options(folder, &folder.join("model.json")))?, Side::open(tree.clone())?);
        let diff = query::diff(&old.analyze(&new, &tree)?.model, &new.analyze(&old, &tree)?.model);
        report::diff::write_markdown(&mut std::io::sink(), &diff, &[]).ok();
        Ok(())
    })
}

fn after_planning(folder: &Path, work: fn(&Run) -> Result<(), Error>) -> bool {
    on_one_worker(|| work(&Run::plan(options(folder, folder))?))
}

fn options(folder: &Path, path: &Path) -> Options {
    let link_map = Some(folder.join("link.map")).filter(|file| file.exists());
    let request = project::Request { paths: vec![path.to_owned()], link_map, ..Default::default() };
    Options { working_folder: folder.to_owned(), request, ..Options::default() }
}

/// With one worker, the same input always covers the same code.
fn on_one_worker(work: impl FnOnce() -> Result<(), Error> + Send) -> bool {
    matches!(on_workers(Some(NonZeroUsize::MIN), work), Ok(Ok(())))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_run_is_done_only_if_there_is_something_to_read() {
        let project = Path::new(env!("CARGO_MANIFEST_DIR")).join("fuzz/projects/sources");
        let folder = tempfile::tempdir().unwrap();
        assert!(!plan(folder.path()));
        std::fs::copy(project.join("Store.m"), folder.path().join("Store.m")).unwrap();
        assert!(plan(folder.path()) && analyze(folder.path()) && fix(folder.path()));
        assert!(!compare(folder.path()));
        std::fs::copy(project.join("../../seeds/saved_model/app"), folder.path().join("model.json")).unwrap();
        assert!(compare(folder.path()));
    }
}
