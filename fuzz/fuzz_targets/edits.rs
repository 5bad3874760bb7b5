//! The reader of written text that renames and fixes use.
#![no_main]

loadlint_fuzz::target!(fix, input: ["A.m", "A.h"], beside: ["prefix"]);
