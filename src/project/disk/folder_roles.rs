//! What the names of folders and files say about the programs in a tree.

use crate::model::Platform;

const COLLECTIONS: [&str; 6] = ["examples", "samples", "demos", "benchmarks", "fixtures", "templates"];
const TESTS_AND_EXAMPLES: [&str; 8] =
    ["test", "tests", "specs", "example", "sample", "demo", "benchmark", "playground"];
const OTHER_SYSTEMS: [&str; 4] = ["android", "linux", "win32", "jni"];

/// Whether a folder or target holds tests or examples: `Tests`, `KitDemo`, `example-app`, `Sample iOS`.
pub fn is_test_or_example(name: &str) -> bool {
    let mut words = words(name);
    while words.len() > 1 && words.last().is_some_and(|word| is_qualifier(word)) {
        words.pop();
    }
    // An A/B test is a feature of the app, not a test of it.
    let is_feature = matches!(words.as_slice(), [.., ab, test] if ab == "ab" && test.starts_with("test"));
    !is_feature
        && words.last().is_some_and(|word| TESTS_AND_EXAMPLES.contains(&word.as_str()) || is_collection(word))
}

/// Whether a folder, such as `Examples`, holds a program in each of its subfolders.
pub fn is_collection(name: &str) -> bool {
    COLLECTIONS.iter().any(|known| known.eq_ignore_ascii_case(name))
}

pub fn is_test_file(stem: &str) -> bool {
    ["Tests", "_test", "_unittest"].iter().any(|end| stem.ends_with(end))
}

pub fn is_for_another_system(folder: &str) -> bool {
    OTHER_SYSTEMS.iter().any(|known| known.eq_ignore_ascii_case(folder))
}

pub fn is_build_output(folder: &str) -> bool {
    matches!(folder, "build" | "Products") || folder.starts_with("Debug-") || folder.starts_with("Release-")
}

/// The platform in `ios`, `Kit-macOS`, `tvOS App` or `View.ios`.
pub fn platform_of(name: &str) -> Option<Platform> {
    let words = words(name);
    [words.last(), words.first()].into_iter().flatten().find_map(|word| platform_word(word))
}

/// Whether a word only qualifies the one before it, as `App` does in `DemoApp`.
fn is_qualifier(word: &str) -> bool {
    matches!(word, "app" | "apps" | "project" | "objc" | "swift" | "rn") || platform_word(word).is_some()
}

fn platform_word(word: &str) -> Option<Platform> {
    Some(match word {
        "ios" | "iphone" | "iphoneos" => Platform::Ios,
        "mac" | "macos" | "macosx" | "osx" => Platform::Macos,
        "tvos" | "appletv" => Platform::Tvos,
        "watchos" => Platform::Watchos,
        "visionos" | "xros" => Platform::Visionos,
        "catalyst" | "maccatalyst" => Platform::Maccatalyst,
        _ => return None,
    })
}

/// The words of a name in lower case. `iOS`, `macOS` and `iPhone` are one word each.
fn words(name: &str) -> Vec<String> {
    let bytes = name.as_bytes();
    let mut words = vec![String::new()];
    for (index, byte) in bytes.iter().enumerate() {
        let rest = &bytes[index..];
        let follows_lower = index > 0 && bytes[index - 1].is_ascii_lowercase();
        let continues = rest.starts_with(b"OS") && !rest.get(2).is_some_and(u8::is_ascii_lowercase)
            || words.last().is_some_and(|word| word == "i");
        let is_capital =
            byte.is_ascii_uppercase() && (follows_lower || rest.get(1).is_some_and(u8::is_ascii_lowercase));
        if !byte.is_ascii_alphabetic() || (is_capital && !continues) || rest.starts_with(b"iOS") {
            words.push(String::new());
        }
        if let Some(word) = words.last_mut().filter(|_| byte.is_ascii_alphabetic()) {
            word.push(char::from(byte.to_ascii_lowercase()));
        }
    }
    words.retain(|word| !word.is_empty());
    words
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_show_tests_and_examples() {
        for name in
            ["Tests", "ShopUITests", "__tests__", "example-app", "Kit Demo iOS", "ExampleAppRN", "Samples"]
        {
            assert!(is_test_or_example(name), "{name}");
        }
        for name in ["App", "Contest", "ABTest", "Demodulator", "SampleRate", "Tools"] {
            assert!(!is_test_or_example(name), "{name}");
        }
    }

    #[test]
    fn names_show_platforms() {
        for (name, platform) in [
            ("ios", Some(Platform::Ios)),
            ("KitiOS", Some(Platform::Ios)),
            ("Kit-macOS", Some(Platform::Macos)),
            ("tvOS App", Some(Platform::Tvos)),
            ("View.OSX", Some(Platform::Macos)),
            ("Studios", None),
            ("Macros", None),
        ] {
            assert_eq!(platform_of(name), platform, "{name}");
        }
    }
}
