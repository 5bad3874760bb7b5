//! A large closed SDK, and a check of it beside a disassembly.

use std::path::Path;
use std::process::Command;

use tempfile::TempDir;

use super::{LOADLINT, RUNS, Usage, best_of};

const CLASSES: usize = 2_000;
const METHODS: usize = 10;
/// One class in this many has a `+load`, which calls all of its methods.
const CLASSES_PER_LOAD: usize = 20;
/// The rest of the framework is functions that launch code does not reach, of 1,000 bytes each.
const OTHER_FUNCTIONS: usize = 88_000;

/// Compares the tools on a generated framework of 90 MB, if clang and lld are there to build it.
pub fn compare_generated() {
    match generate() {
        Some(folder) => compare(&folder.path().join("Sdk")),
        None => println!("A large framework needs clang-19 and ld64.lld-19"),
    }
}

pub fn compare(binary: &Path) {
    let (here, path) = (Path::new("."), &*binary.to_string_lossy());
    let megabytes = binary.metadata().expect("the binary can be read").len() as f64 / 1e6;
    println!("A binary of {megabytes:.0} MB; the best of {RUNS} runs, and one run of the disassembler");
    let ours = best_of(RUNS, here, LOADLINT, &["check", "--format", "json", path]).expect("loadlint failed");
    let disassemble = |program: &&str| best_of(1, here, program, &["-d", "--arch=arm64", path]);
    let theirs = ["llvm-objdump", "llvm-objdump-19"].iter().find_map(disassemble);
    for (name, usage) in [("loadlint", Some(ours)), ("llvm-objdump -d", theirs)] {
        match usage {
            Some(Usage { seconds, peak_megabytes }) => {
                println!(
                    "{name:<34}{seconds:>8.3} s{peak_megabytes:>7.0} MB{:>9.1}x loadlint",
                    seconds / ours.seconds
                );
            }
            None => println!("{name:<34}not installed, or it failed"),
        }
    }
}

fn generate() -> Option<TempDir> {
    let folder = tempfile::Builder::new().prefix("loadlint").tempdir().ok()?;
    let root =
        "__attribute__((objc_root_class)) @interface NSObject\n+ (id)new;\n@end\nunsigned sleep(unsigned);\n";
    let classes: String = (0..CLASSES).map(class).collect();
    std::fs::write(folder.path().join("Classes.m"), root.to_owned() + &classes).ok()?;
    // 0x91000400 is `add x0, x0, #1`.
    let function =
        |number| format!(".globl _other{number}\n_other{number}:\n.fill 249, 4, 0x91000400\nret\n");
    std::fs::write(folder.path().join("Other.s"), (0..OTHER_FUNCTIONS).map(function).collect::<String>())
        .ok()?;
    let commands = [
        "clang-19 -target arm64-apple-ios15 -fobjc-arc -w -c Classes.m Other.s",
        "ld64.lld-19 -arch arm64 -platform_version ios 15.0 15.0 -dylib -undefined dynamic_lookup -fixup_chains \
         Classes.o Other.o -o Sdk",
    ];
    for mut words in commands.map(str::split_whitespace) {
        let status = Command::new(words.next()?).args(words).current_dir(folder.path()).status().ok()?;
        status.success().then_some(())?;
    }
    Some(folder)
}

fn class(number: usize) -> String {
    let mut text = format!(
        "@interface C{number} : NSObject\n@end\n@implementation C{number}\n- (void)step0 {{ sleep(1); }}\n"
    );
    text.extend(
        (1..METHODS).map(|method| format!("- (void)step{method} {{ [self step{}]; }}\n", method - 1)),
    );
    if number.is_multiple_of(CLASSES_PER_LOAD) {
        text += &format!("+ (void)load {{ [[self new] step{}]; }}\n", METHODS - 1);
    }
    text + "@end\n"
}
