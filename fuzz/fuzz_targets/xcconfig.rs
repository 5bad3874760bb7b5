//! xcconfig files, and the expansion of build settings.
#![no_main]

loadlint_fuzz::target!(plan, input: ["App.xcconfig", "Base.xcconfig"], beside: ["sources", "xcode"]);
