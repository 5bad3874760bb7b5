//! An Xcode workspace.
#![no_main]

loadlint_fuzz::target!(
    plan,
    input: ["App.xcworkspace/contents.xcworkspacedata"],
    beside: ["sources", "xcode"]
);
