//! `compile_commands.json` and a response file.
#![no_main]

loadlint_fuzz::target!(plan, input: ["compile_commands.json", "flags.rsp"], beside: ["sources"]);
