//! The toolchain and system that a run assumes.

use clap::ValueEnum;
use serde::Deserialize;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, ValueEnum, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Platform {
    #[default]
    Ios,
    Macos,
    Tvos,
    Watchos,
    Visionos,
    Maccatalyst,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, ValueEnum, Deserialize)]
pub enum Arch {
    #[default]
    #[serde(rename = "arm64")]
    Arm64,
    #[value(name = "x86_64")]
    #[serde(rename = "x86_64")]
    X86_64,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Linker {
    /// Apple's linker from Xcode 12; also assumed for the closed linker of Xcode 15 and later
    #[default]
    Ld64,
    /// ld64 with -no_objc_category_merging
    Ld64NoMerge,
    /// Apple's linker up to Xcode 11
    Ld64Old,
    /// LLVM's linker with its defaults
    Lld,
    /// lld with -objc_category_merging
    LldMerge,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum)]
pub enum RuntimeEra {
    /// objc4-756.2
    #[value(name = "756")]
    Objc756,
    /// objc4-781 and later
    #[default]
    #[value(name = "781")]
    Objc781,
}

/// The spelling that the command line uses for one of the choices above.
pub fn flag_name(choice: &impl ValueEnum) -> String {
    choice.to_possible_value().map(|value| value.get_name().to_owned()).unwrap_or_default()
}
