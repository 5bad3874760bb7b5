//! Swift sources.
#![no_main]

loadlint_fuzz::target!(analyze, input: ["A.swift"], beside: ["sources"]);
