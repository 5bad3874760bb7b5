//! A saved model, and its comparison with sources.
#![no_main]

loadlint_fuzz::target!(compare, input: ["model.json"], beside: ["sources"]);
