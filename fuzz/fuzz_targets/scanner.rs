//! The lexer, preprocessor and scanner, on a source and its header.
#![no_main]

loadlint_fuzz::target!(analyze, input: ["A.mm", "A.h"], beside: []);
