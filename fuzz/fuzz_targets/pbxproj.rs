//! `project.pbxproj`.
#![no_main]

loadlint_fuzz::target!(plan, input: ["App.xcodeproj/project.pbxproj"], beside: ["sources"]);
