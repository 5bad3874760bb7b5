//! Time profiles: the XML of `xctrace export`, and folded stacks.
#![no_main]

loadlint_fuzz::target!(analyze, input: ["launch.profile"], beside: ["sources"]);
