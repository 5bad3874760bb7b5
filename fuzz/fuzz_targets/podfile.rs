//! The parser and evaluator of Ruby, on a Podfile.
#![no_main]

loadlint_fuzz::target!(plan, input: ["Podfile"], beside: ["sources", "xcode", "pods"]);
