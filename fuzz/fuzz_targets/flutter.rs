//! Flutter's plugin list and `pubspec.lock`.
#![no_main]

loadlint_fuzz::target!(
    plan,
    input: [".flutter-plugins-dependencies", "pubspec.lock", "ios/Podfile"],
    beside: ["flutter"]
);
