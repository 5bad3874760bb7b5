//! The output of `clang -rewrite-objc`.
#![no_main]

loadlint_fuzz::target!(analyze, input: ["Store.cpp"], beside: []);
