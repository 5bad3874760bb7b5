//! A Cordova plugin's `plugin.xml`.
#![no_main]

loadlint_fuzz::target!(plan, input: ["plugin.xml"], beside: ["sources"]);
