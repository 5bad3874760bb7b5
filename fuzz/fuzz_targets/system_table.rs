//! The table that `loadlint distil` writes.
#![no_main]

loadlint_fuzz::target!(analyze, input: ["system"], beside: ["sources", "system"]);
