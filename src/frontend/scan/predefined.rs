//! What clang and the SDK define before a file's first line.

use std::fmt::Write;
use std::sync::LazyLock;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::model::{Arch, CompileSettings, Define, Language, Platform};

pub const SDK_MACROS: &str = include_str!("../../../rules/macros/sdk.h");
/// Stand-ins for the macros of common libraries. Each is used only where no header defines its name.
pub const LIBRARY_MACROS: &str = include_str!("../../../rules/macros/react-native.h");
const SYSTEM_HEADERS: &str = include_str!("../../../rules/macros/system-headers.txt");

/// The major version of the SDK that is assumed, on every platform. Its minor version is the latest.
const SDK_VERSION: u32 = 26;

/// The directives that stand for the compiler's target and language.
pub fn target_macros(settings: &CompileSettings, language: Language) -> String {
    let platform = settings.platform;
    let is_arm = settings.arch == Arch::Arm64;
    let is_mac = matches!(platform, Platform::Macos | Platform::Maccatalyst);
    let (major, minor) = settings.deployment_target.unwrap_or(match platform {
        Platform::Macos => (11, 0),
        Platform::Watchos => (6, 0),
        Platform::Visionos => (1, 0),
        _ => (13, 0),
    });
    let flags = [
        ("TARGET_OS_OSX", platform == Platform::Macos),
        ("TARGET_OS_IPHONE", platform != Platform::Macos),
        ("TARGET_OS_IOS", matches!(platform, Platform::Ios | Platform::Maccatalyst)),
        ("TARGET_OS_TV", platform == Platform::Tvos),
        ("TARGET_OS_WATCH", platform == Platform::Watchos),
        ("TARGET_OS_VISION", platform == Platform::Visionos),
        ("TARGET_OS_MACCATALYST", platform == Platform::Maccatalyst),
        ("TARGET_OS_SIMULATOR", !is_mac && !is_arm),
        ("TARGET_OS_EMBEDDED", !is_mac && is_arm),
        ("TARGET_CPU_ARM64", is_arm),
        ("TARGET_CPU_X86_64", !is_arm),
    ];
    let mut text = String::new();
    let mut define = |name: &str, value: u64| {
        let _infallible = writeln!(text, "#define {name} {value}");
    };
    flags.into_iter().for_each(|(name, is_set)| define(name, is_set.into()));
    let families: &[&str] = match platform {
        Platform::Macos => &["__MAC_OS_X", "MAC_OS_X"],
        Platform::Ios | Platform::Maccatalyst => &["__IPHONE_OS"],
        Platform::Tvos => &["__TV_OS", "__IPHONE_OS"],
        Platform::Watchos => &["__WATCH_OS", "__IPHONE_OS"],
        Platform::Visionos => &["__VISION_OS", "__IPHONE_OS"],
    };
    for family in families {
        define(&format!("{family}_VERSION_MIN_REQUIRED"), version_number(major, minor, 0));
        define(&format!("{family}_VERSION_MAX_ALLOWED"), version_number(SDK_VERSION, 99, 99));
    }
    let system = match platform {
        Platform::Macos => "MAC_OS_X",
        Platform::Ios | Platform::Maccatalyst => "IPHONE_OS",
        Platform::Tvos => "TV_OS",
        Platform::Watchos => "WATCH_OS",
        Platform::Visionos => "VISION_OS",
    };
    for system in [system, "OS"] {
        define(&format!("__ENVIRONMENT_{system}_VERSION_MIN_REQUIRED__"), version_number(major, minor, 0));
    }
    let processor: &[&str] = if is_arm {
        &["__arm64__", "__arm64", "__aarch64__", "__ARM_NEON", "__ARM_NEON__"]
    } else {
        &["__x86_64__", "__x86_64", "__amd64__", "__SSE2__"]
    };
    processor.iter().for_each(|name| define(name, 1));
    if matches!(language, Language::ObjC | Language::ObjCxx) {
        define("__OBJC__", 1);
        define("__OBJC2__", 1);
    }
    if language.is_cxx() {
        define("__cplusplus", 202_002)
    } else {
        define("__STDC_VERSION__", 201_710)
    }
    text
}

/// `-D` and `-U` as directives.
pub fn command_line_macros(settings: &CompileSettings) -> String {
    let directive = |define: &Define| match define {
        Define::Set(definition) => {
            let (name, value) = definition.split_once('=').unwrap_or((definition, "1"));
            format!("#define {name} {}\n\n", value.replace('\n', " "))
        }
        Define::Unset(name) => format!("#undef {name}\n"),
    };
    settings.defines.iter().map(directive).collect()
}

fn version_number(major: u32, minor: u32, patch: u32) -> u64 {
    u64::from(major) * 10_000 + u64::from(minor) * 100 + u64::from(patch)
}

/// The value of `__IPHONE_15_0`, `MAC_OS_X_VERSION_10_14` and their kin, up to the assumed SDK.
pub fn version_constant(name: &str) -> Option<i64> {
    const FAMILIES: [&str; 7] = [
        "__IPHONE_",
        "__MAC_",
        "MAC_OS_X_VERSION_",
        "MAC_OS_VERSION_",
        "__TVOS_",
        "__WATCHOS_",
        "__VISIONOS_",
    ];
    let (family, version) = FAMILIES.iter().find_map(|family| Some((family, name.strip_prefix(family)?)))?;
    let mut parts = version.split('_').map(str::parse::<u32>);
    let (major, minor) = (parts.next()?.ok()?, parts.next()?.ok()?);
    let patch = parts.next().unwrap_or(Ok(0)).ok()?;
    let number = match (major, minor) {
        (10, 0..10) if family.contains("MAC") => u64::from(1000 + minor * 10),
        _ => version_number(major, minor, patch),
    };
    (major <= SDK_VERSION).then_some(number as i64)
}

/// Whether clang or the SDK defines a name that no table here lists.
pub fn is_built_in(name: &str) -> bool {
    const QUESTIONS: [&str; 12] = [
        "attribute",
        "builtin",
        "c_attribute",
        "constexpr_builtin",
        "cpp_attribute",
        "declspec_attribute",
        "embed",
        "extension",
        "feature",
        "include",
        "include_next",
        "warning",
    ];
    const DYNAMIC: [&str; 9] = [
        "__BASE_FILE__",
        "__COUNTER__",
        "__DATE__",
        "__FILE_NAME__",
        "__FILE__",
        "__LINE__",
        "__TIME__",
        "__building_module",
        "__is_identifier",
    ];
    name.starts_with(['_', 'M'])
        && (name.strip_prefix("__has_").is_some_and(|question| QUESTIONS.contains(&question))
            || name.starts_with("__is_target_")
            || DYNAMIC.contains(&name)
            || version_constant(name).is_some())
}

/// Whether a macro belongs to the compiler, the SDK or the build settings, so that no library's header sets it.
pub fn is_set_by_the_build(name: &str) -> bool {
    const USUAL_SETTINGS: [&str; 7] =
        ["DEBUG", "NDEBUG", "RELEASE", "COCOAPODS", "SWIFT_PACKAGE", "NS_BLOCK_ASSERTIONS", "WIN32"];
    name.starts_with('_') || name.starts_with("TARGET_") || USUAL_SETTINGS.contains(&name)
}

/// Whether `name` is the `os`, `arch`, `vendor` or `environment` of the target, as `part` says.
pub fn is_target(settings: &CompileSettings, part: &str, name: &str) -> bool {
    let CompileSettings { platform, arch, .. } = *settings;
    match (part, name.to_ascii_lowercase().as_str()) {
        ("vendor", "apple") | ("os", "darwin") => true,
        ("arch", "arm64" | "aarch64") => arch == Arch::Arm64,
        ("arch", "x86_64") => arch == Arch::X86_64,
        ("os", "ios") => matches!(platform, Platform::Ios | Platform::Maccatalyst),
        ("os", "macos" | "macosx") => platform == Platform::Macos,
        ("os", "tvos") => platform == Platform::Tvos,
        ("os", "watchos") => platform == Platform::Watchos,
        ("os", "xros" | "visionos") => platform == Platform::Visionos,
        ("environment", "macabi") => platform == Platform::Maccatalyst,
        ("environment", "simulator") => {
            arch == Arch::X86_64 && !matches!(platform, Platform::Macos | Platform::Maccatalyst)
        }
        _ => false,
    }
}

pub fn has_feature(name: &str) -> bool {
    const FAMILIES: [&str; 7] =
        ["objc_", "attribute_", "nullability", "cxx_", "c_", "blocks", "assume_nonnull"];
    name != "objc_modules" && FAMILIES.iter().any(|family| name.starts_with(family))
}

/// Whether [`LIBRARY_MACROS`] has a stand-in for `name`.
pub fn has_stand_in(name: &str) -> bool {
    static NAMES: LazyLock<FxHashSet<&str>> = LazyLock::new(|| {
        let definitions = LIBRARY_MACROS.lines().filter_map(|line| line.strip_prefix("#define "));
        definitions.filter_map(|definition| definition.split([' ', '(']).next()).collect()
    });
    NAMES.contains(name)
}

/// Whether `<path>` belongs to the SDK of `platform`; `None` if it belongs to no SDK.
pub fn system_header(path: &str, platform: Platform) -> Option<bool> {
    static PLATFORMS: LazyLock<FxHashMap<&str, &str>> = LazyLock::new(|| {
        let rows = SYSTEM_HEADERS
            .lines()
            .filter(|line| !line.starts_with('#'))
            .filter_map(|line| line.split_once(": "));
        rows.flat_map(|(on, names)| names.split(' ').map(move |name| (name, on))).collect()
    });
    let first = path.split_once('/').map_or(path, |(folder, _)| folder);
    Some(match *PLATFORMS.get(first)? {
        "macos" => matches!(platform, Platform::Macos | Platform::Maccatalyst),
        "ios" => matches!(platform, Platform::Ios | Platform::Maccatalyst | Platform::Visionos),
        "ios-macos" => !matches!(platform, Platform::Tvos | Platform::Watchos),
        "not-tvos" => platform != Platform::Tvos,
        "tvos" => platform == Platform::Tvos,
        "watchos" => platform == Platform::Watchos,
        "not-macos" => platform != Platform::Macos,
        _ => true,
    })
}
