//! Names the build that a run analyses, so that one build never drops the baseline entries of another.

use std::path::PathBuf;

use super::file::BaselineFile;
use crate::driver::Run;
use crate::frontend::Frontend;
use crate::model::{Define, flag_name};

/// The configuration, then each flag that makes the build differ from what the project and its settings
/// say: `Release`, or `Debug --platform macos -DBETA=1`.
pub fn name(run: &Run, file: &BaselineFile) -> String {
    let (options, request, config) = (&run.options, &run.options.request, &run.config);
    let mut words = vec![request.configuration.clone().unwrap_or_else(|| "Release".to_owned())];

    let platform = request.platform.filter(|platform| Some(*platform) != config.platform);
    words.extend(platform.map(|platform| format!("--platform {}", flag_name(&platform))));
    let arch = request.arch.filter(|arch| *arch != config.arch.unwrap_or_default());
    words.extend(arch.map(|arch| format!("--arch {}", flag_name(&arch))));
    let linker = options.linker.filter(|linker| *linker != config.linker.unwrap_or_default());
    words.extend(linker.map(|linker| format!("--linker {}", flag_name(&linker))));
    words.extend(request.defines.iter().map(Define::flag));

    let with_path = |flag: &str, path: &PathBuf| format!("{flag} {}", file.name_of(path));
    words.extend(request.include_folders.iter().map(|folder| with_path("-I", folder)));
    words.extend(request.prefix_headers.iter().map(|header| with_path("--include", header)));
    let other_settings = config.path.as_ref().filter(|path| !path.ends_with("loadlint.toml"));
    words.extend(other_settings.map(|path| with_path("--config", path)));

    // The paths of a link map and of an SDK differ from one machine to the next.
    let switches = [
        (request.no_project, "--no-project"),
        (request.link_map.is_some(), "--link-map"),
        (options.frontend.sdk.is_some(), "--sdk"),
        (options.frontend.frontend == Frontend::Libclang, "--frontend libclang"),
    ];
    words.extend(switches.iter().filter(|(is_set, _)| *is_set).map(|(_, flag)| flag.to_string()));
    words.join(" ")
}
