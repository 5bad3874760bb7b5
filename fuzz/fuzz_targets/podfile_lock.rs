//! `Podfile.lock`.
#![no_main]

loadlint_fuzz::target!(plan, input: ["Podfile.lock"], beside: ["sources", "xcode", "pods"]);
