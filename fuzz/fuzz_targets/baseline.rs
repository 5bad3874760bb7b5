//! The baseline file.
#![no_main]

loadlint_fuzz::target!(analyze, input: ["baseline.json"], beside: ["sources", "baseline"]);
