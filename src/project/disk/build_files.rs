//! The files that can change any finding, so that `--focus` on one of them reports everything.

use std::path::Path;

use super::file_kind::{self, FileKind};
use super::paths::name_of;

/// The files besides manifests that decide what is built or checked. The hook's pattern must match each of them.
const BUILD_FILES: [&str; 19] = [
    ".flutter-plugins-dependencies",
    "Cartfile.resolved",
    "Package.resolved",
    "Podfile",
    "Podfile.lock",
    "Podfile.properties.json",
    "contents.xcworkspacedata",
    "expo-module.config.json",
    "loadlint.lock",
    "loadlint.toml",
    "package-lock.json",
    "package.json",
    "pnpm-lock.yaml",
    "project.pbxproj",
    "project.xcproj",
    "pubspec.lock",
    "react-native.config.js",
    "spm.config.json",
    "yarn.lock",
];

pub fn is_build_file(path: &Path) -> bool {
    let name = name_of(path);
    matches!(file_kind::of_path(path), Some(FileKind::Manifest(_)))
        || name.ends_with(b".xcconfig")
        || name.starts_with(b"Package@swift")
        || BUILD_FILES.iter().any(|known| known.as_bytes() == name)
}

#[cfg(test)]
mod tests {
    use regex::Regex;

    use super::*;

    #[test]
    fn the_hook_starts_for_every_file_that_is_read() {
        let hooks =
            std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/.pre-commit-hooks.yaml")).unwrap();
        let pattern = hooks.lines().find_map(|line| line.trim().strip_prefix("files: &files ")).unwrap();
        let pattern = Regex::new(pattern.trim_matches('\'')).unwrap();
        let others = "Package.swift Package@swift-6.0.swift Kit.podspec Kit.podspec.json plugin.xml \
            compile_commands.json A.xcconfig";
        for name in BUILD_FILES.into_iter().chain(others.split(' ')) {
            assert!(is_build_file(Path::new(name)) && pattern.is_match(&format!("ios/{name}")), "{name}");
        }
        for extension in
            "m mm M MM c C cc cpp cxx c++ h H hh hpp hxx pch inc inl ipp def swift a o dylib".split(' ')
        {
            let name = format!("A.{extension}");
            assert!(file_kind::of_path(Path::new(&name)).is_some() && pattern.is_match(&name), "{name}");
        }
        assert!(
            !["README.md", "my-package.json", "Main.storyboard"].iter().any(|name| pattern.is_match(name))
        );
    }
}
