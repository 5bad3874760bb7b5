//! The tracer and the rules, on launch code.
#![no_main]

loadlint_fuzz::target!(analyze, input: ["Launch.m"], beside: ["sources"]);
