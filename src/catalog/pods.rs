//! What CocoaPods and the frameworks on top of it do, from `rules/pods/`. Those files explain the keys.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;

/// The tables of all the files together.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct PodKnowledge {
    pub scripts: Vec<String>,
    pub defined: Vec<String>,
    pub ignored: Vec<String>,
    pub generated: Vec<String>,
    pub answers: BTreeMap<String, serde_json::Value>,
    pub downloads: BTreeMap<String, String>,
    pub react_native: ReactNative,
    pub expo: Expo,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct ReactNative {
    pub downloaded: Vec<String>,
    pub subspecs: Vec<String>,
    pub options: BTreeMap<String, String>,
    pub environment: Vec<EnvironmentDefault>,
    pub left_out: Vec<LeftOutPods>,
    pub defines: Vec<HelperDefine>,
}

/// The releases of React Native, and the environment, in which a row applies.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct ReleaseCondition {
    pub since: u32,
    pub before: Option<u32>,
    pub when: BTreeMap<String, String>,
}

#[derive(Deserialize)]
pub struct EnvironmentDefault {
    pub name: String,
    pub value: String,
    /// Whether it overrides what the Podfile has set.
    #[serde(default, rename = "forced")]
    pub is_forced: bool,
    #[serde(flatten)]
    pub condition: ReleaseCondition,
}

#[derive(Deserialize)]
pub struct LeftOutPods {
    pub pods: Vec<String>,
    #[serde(flatten)]
    pub condition: ReleaseCondition,
}

/// A macro that a framework's helper adds to the build.
#[derive(Deserialize)]
pub struct HelperDefine {
    pub define: String,
    /// It goes to the pods whose names hold this text.
    #[serde(default)]
    pub pods: String,
    #[serde(default, rename = "app")]
    pub reaches_app: bool,
    #[serde(default, rename = "cxx-only")]
    pub is_for_cxx_only: bool,
    #[serde(default, rename = "release-only")]
    pub is_for_release_only: bool,
    #[serde(flatten)]
    pub condition: ReleaseCondition,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Expo {
    pub walks_dependencies_since: u32,
    pub tools: Vec<String>,
}

pub fn pod_knowledge() -> &'static PodKnowledge {
    static KNOWLEDGE: LazyLock<PodKnowledge> = LazyLock::new(|| {
        let parse = |text| toml::from_str::<PodKnowledge>(text).expect("the tables in rules/pods are valid");
        let mut all = parse(include_str!("../../rules/pods/react-native.toml"));
        let mut expo = parse(include_str!("../../rules/pods/expo.toml"));
        all.expo = std::mem::take(&mut expo.expo);
        let others =
            [include_str!("../../rules/pods/cocoapods.toml"), include_str!("../../rules/pods/flutter.toml")];
        for file in others.map(parse).into_iter().chain([expo]) {
            all.scripts.extend(file.scripts);
            all.defined.extend(file.defined);
            all.ignored.extend(file.ignored);
            all.generated.extend(file.generated);
            all.answers.extend(file.answers);
            all.downloads.extend(file.downloads);
        }
        all
    });
    &KNOWLEDGE
}
