//! `Package.resolved` and `workspace-state.json`.
#![no_main]

loadlint_fuzz::target!(
    plan,
    input: ["Package.resolved", "SourcePackages/workspace-state.json"],
    beside: ["sources", "xcode"]
);
