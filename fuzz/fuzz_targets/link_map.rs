//! A linker's map.
#![no_main]

loadlint_fuzz::target!(plan, input: ["link.map"], beside: ["sources", "xcode"]);
