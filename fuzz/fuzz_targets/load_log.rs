//! The log of `OBJC_PRINT_LOAD_METHODS`.
#![no_main]

loadlint_fuzz::target!(analyze, input: ["load.log"], beside: ["sources"]);
