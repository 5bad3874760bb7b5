//! The parser and evaluator of Ruby, on a podspec.
#![no_main]

loadlint_fuzz::target!(plan, input: ["Kit.podspec"], beside: ["sources"]);
