//! Xcode's JSON project format.
#![no_main]

loadlint_fuzz::target!(plan, input: ["App.xcodeproj/project.xcproj"], beside: ["sources"]);
