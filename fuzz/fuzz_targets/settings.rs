//! `loadlint.toml`.
#![no_main]

loadlint_fuzz::target!(plan, input: ["loadlint.toml"], beside: ["sources"]);
