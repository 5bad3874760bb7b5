//! `loadlint.lock`, and the simulation of what it stands in for.
#![no_main]

loadlint_fuzz::target!(analyze, input: ["loadlint.lock"], beside: ["sources", "locked"]);
