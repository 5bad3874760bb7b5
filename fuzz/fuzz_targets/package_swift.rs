//! The parser and evaluator of `Package.swift`.
#![no_main]

loadlint_fuzz::target!(plan, input: ["Package.swift"], beside: ["sources"]);
