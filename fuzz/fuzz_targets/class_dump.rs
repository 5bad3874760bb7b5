//! The headers of a class dump, which `--system` reads.
#![no_main]

loadlint_fuzz::target!(analyze, input: ["system/Dump.h"], beside: ["sources", "system"]);
