//! Lists the rule pages, so that a new page needs no entry anywhere else, and declares `cfg(fuzzing)`.

use std::path::Path;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    let mut ids = Vec::new();
    for entry in fs::read_dir("rules")? {
        let name = entry?.file_name();
        ids.extend(name.to_str().and_then(|name| name.strip_suffix(".md")).map(str::to_owned));
    }
    ids.sort();
    let entries: Vec<String> = ids
        .iter()
        .map(|id| format!(r#"("{id}", include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/rules/{id}.md")))"#))
        .collect();
    let out = env::var_os("OUT_DIR").ok_or_else(|| io::Error::other("cargo did not set OUT_DIR"))?;
    println!("cargo::rustc-check-cfg=cfg(fuzzing)");
    println!("cargo::rerun-if-changed=rules");
    fs::write(Path::new(&out).join("pages.rs"), format!("[{}]", entries.join(",\n")))
}
