//! The folders in which package managers and teams keep dependencies.

use std::path::Path;

use crate::model::Owner;

/// Folders in which teams keep copies of other people's code, in lower case without `-`, `_` or spaces.
const VENDOR_FOLDERS: &str = "vendor vendors vendored vender venders thirdparty thirdparties thirdpart thirdlib \
    thirdlibs thirdlibrary thirdclass 3rdparty 3rdpart 3rdlib 3rdlibs external externals submodules";

/// Folders that package managers fill.
const INSTALL_FOLDERS: [&str; 8] = [
    "Pods",
    "node_modules",
    "Carthage",
    "SourcePackages",
    ".pub-cache",
    "pub-cache",
    ".symlinks",
    ".packages",
];

/// The dependency that holds a folder or bundle, given relative to the root of the user's own code.
pub fn dependency_holding(folder: &Path) -> Option<Owner> {
    let parts: Vec<_> = folder.iter().map(|part| part.to_string_lossy()).collect();
    let parts: Vec<&str> = parts.iter().map(AsRef::as_ref).collect();
    // The innermost package manager names the owner: a pod's own `Vendor` folder is still that pod.
    let managed = (0..parts.len()).rev().find_map(|index| match parts[index..] {
        ["node_modules", scope, name, ..] if scope.starts_with('@') => Some(format!("{scope}/{name}")),
        ["Pods", "Target Support Files", name, ..]
        | ["Pods" | "node_modules", name, ..]
        | ["Carthage", "Checkouts", name, ..]
        | [".symlinks", "plugins", name, ..]
        | ["ephemeral", "Packages", ".packages", name, ..]
        | [".build" | "SourcePackages", "checkouts", name, ..]
        | ["platforms", "ios" | "osx", _, "Plugins", name, ..]
        | ["platforms", "ios" | "osx", name @ "CordovaLib", ..] => Some(name.to_owned()),
        ["plugins", name, ..] if name.contains("cordova") || name.contains("phonegap") => {
            Some(name.to_owned())
        }
        ["Carthage", .., name] | [name @ ("Pods" | "Carthage")] => Some(without_bundle_extension(name)),
        _ => pub_package(&parts[index..]).map(str::to_owned),
    });
    let name = managed.or_else(|| {
        let index = parts.iter().position(|part| is_vendor_folder(part))?;
        Some(without_bundle_extension(parts.get(index + 1).unwrap_or(&parts[index])))
    })?;
    Some(Owner::vendored(name))
}

/// The Dart package that holds a folder anywhere on the machine. A pub cache usually lies outside the checkout.
pub fn in_pub_cache(folder: &Path) -> Option<Owner> {
    let parts: Vec<_> = folder.iter().filter_map(|part| part.to_str()).collect();
    (0..parts.len()).find_map(|index| pub_package(&parts[index..])).map(Owner::vendored)
}

/// The package whose folder in a pub cache `parts` start at. That folder is `NAME-VERSION` or `NAME-REVISION`.
fn pub_package<'p>(parts: &[&'p str]) -> Option<&'p str> {
    let folder = match *parts {
        ["hosted", server, folder, ..] if server.contains('.') => folder,
        [cache, "git", folder, ..] | [cache, folder, ..] if cache.ends_with("pub-cache") => folder,
        _ => return None,
    };
    Some(folder.split_once('-')?.0)
}

/// Whether a package manager put a folder there.
pub fn is_installed(folder: &Path) -> bool {
    folder.iter().any(|part| INSTALL_FOLDERS.iter().any(|name| part == *name))
}

fn is_vendor_folder(name: &str) -> bool {
    let letters = || name.bytes().filter(u8::is_ascii_alphanumeric).map(|byte| byte.to_ascii_lowercase());
    VENDOR_FOLDERS.split(' ').any(|folder| folder.bytes().eq(letters()))
}

fn without_bundle_extension(name: &str) -> String {
    [".framework", ".xcframework", ".a"]
        .iter()
        .find_map(|end| name.strip_suffix(end))
        .unwrap_or(name)
        .to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn package_managers_and_vendor_folders_name_owners() {
        for (folder, expected) in [
            ("ios/Pods/Nudge/Vendor/Zip", Some("Nudge")),
            ("Pods/Target Support Files/Nudge", Some("Nudge")),
            ("node_modules/a/node_modules/@acme/maps/ios", Some("@acme/maps")),
            ("Carthage/Build/iOS/Chime.framework", Some("Chime")),
            ("Third-Party/Zip/src", Some("Zip")),
            ("ios/.symlinks/plugins/camera/ios", Some("camera")),
            (".pub-cache/hosted/pub.dev/url_launcher-6.1.0-dev/ios", Some("url_launcher")),
            ("Vendor", Some("Vendor")),
            ("App/VendorList", None),
        ] {
            let owner = dependency_holding(Path::new(folder));
            assert_eq!(owner.as_ref().map(|owner| owner.name.as_str()), expected, "{folder}");
        }
    }
}
