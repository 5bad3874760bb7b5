//! Mach-O files and archives, with their machine code.
#![no_main]

loadlint_fuzz::target!(analyze, input: ["Kit.a"], beside: []);
