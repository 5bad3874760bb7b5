//! Times a whole check beside other tools, and shows how that time grows.
//!
//! `cargo bench` generates its input; `cargo bench -- PATH` compares the tools on a folder or a binary, and
//! `cargo bench -- --apps PATH…` on whole apps.

#![allow(clippy::print_stdout)]

mod apps;
mod framework;
mod generate;

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use wait4::Wait4;
use walkdir::WalkDir;

const LOADLINT: &str = env!("CARGO_BIN_EXE_loadlint");
const CHECK: [&str; 4] = ["check", "--no-project", "--format", "json"];
const RUNS: usize = 7;
const APP_CLASSES: usize = 1_500;
/// clang-tidy takes too long to run on every file.
const TIDY_SAMPLE: usize = 20;

#[derive(Clone, Copy)]
struct Usage {
    seconds: f64,
    peak_megabytes: f64,
}

fn main() {
    let arguments: Vec<_> = std::env::args().skip(1).filter(|argument| argument != "--bench").collect();
    match &arguments[..] {
        [] => compare_generated(),
        [flag, paths @ ..] if flag == "--apps" => {
            apps::compare(&Vec::from_iter(paths.iter().map(|path| (path.as_str(), Path::new(path)))));
        }
        [path, ..] if Path::new(path).is_file() => framework::compare(Path::new(path)),
        [path, ..] => compare(Path::new(path)),
    }
}

fn compare_generated() {
    compare(generate::app(APP_CLASSES).path());
    println!();
    apps::compare(&[("generated, with a test bundle", generate::whole_app(APP_CLASSES).path())]);
    println!(
        "\n{:<34}{:>8}{:>10}{:>8}{:>10}{:>8}{:>10}{:>10}",
        "Growth with", "size", "time", "size", "time", "ratio", "memory", "allowed"
    );
    let arguments = ["check", "--format", "json", "--include", generate::PREFIX_HEADER];
    let check = |folder: &Path| best_of(3, folder, LOADLINT, &arguments).expect("loadlint failed");
    for (name, size, generate) in generate::SERIES {
        let tenth = size / 10;
        let small = check(generate(tenth).path()).seconds;
        let tree = generate(size);
        let Usage { seconds: large, peak_megabytes } = check(tree.path());
        let allowance = memory_allowance(tree.path());
        let ratio = large / small;
        println!(
            "{name:<34}{tenth:>8}{small:>8.3} s{size:>8}{large:>8.3} s{ratio:>7.1}x{peak_megabytes:>7.0} MB{allowance:>7.0} MB"
        );
    }
    println!();
    framework::compare_generated();
}

/// Three times the size of the files, plus 50 MB.
fn memory_allowance(folder: &Path) -> f64 {
    let entries = WalkDir::new(folder).into_iter().map(|entry| entry.unwrap().metadata().unwrap());
    let bytes: u64 = entries.filter(|entry| entry.is_file()).map(|file| file.len()).sum();
    3.0 * bytes as f64 / 1e6 + 50.0
}

fn compare(folder: &Path) {
    let is_source =
        |path: &PathBuf| path.extension().is_some_and(|extension| extension == "m" || extension == "mm");
    let entries =
        WalkDir::new(std::path::absolute(folder).unwrap()).sort_by_file_name().into_iter().flatten();
    let sources: Vec<PathBuf> = entries.map(walkdir::DirEntry::into_path).filter(is_source).collect();
    assert!(!sources.is_empty(), "{} holds no .m or .mm file", folder.display());
    println!("{} Objective-C files; the best of {RUNS} runs, and one run of the clang tools", sources.len());

    let check = |runs, more: &[&str]| best_of(runs, folder, LOADLINT, &[&CHECK, more].concat());
    let ours = check(RUNS, &["."]).expect("loadlint failed");
    let ripgrep = best_of(RUNS, folder, "rg", &["-uu", "-c", "@implementation", "."]);
    let rows = [
        ("ripgrep", ripgrep),
        ("loadlint", Some(ours)),
        ("loadlint --frontend libclang", check(1, &["--frontend", "libclang", "."])),
        ("clang-tidy, scaled from a sample", clang_tidy(folder, &sources)),
    ];
    let (base_name, base) = ripgrep.map_or(("loadlint", ours), |usage| ("ripgrep", usage));
    for (name, usage) in rows {
        match usage {
            Some(Usage { seconds, peak_megabytes }) => {
                let ratio = seconds / base.seconds;
                println!("{name:<34}{seconds:>8.3} s{peak_megabytes:>7.0} MB{ratio:>9.1}x {base_name}");
            }
            None => println!("{name:<34}not installed, or it failed"),
        }
    }
    let ratio = |slow: Option<Usage>, fast: Option<Usage>| {
        slow.zip(fast).map(|(slow, fast)| slow.seconds / fast.seconds).expect("loadlint failed")
    };
    println!(
        "Two threads are {:.2}x as fast as one",
        ratio(check(RUNS, &["-j1", "."]), check(RUNS, &["-j2", "."]))
    );
    let one_file = check(RUNS * 5, &[&sources[0].to_string_lossy()]);
    println!(
        "One file takes {:.1}x `loadlint --version`",
        ratio(one_file, best_of(RUNS * 5, folder, LOADLINT, &["--version"]))
    );
}

/// The time for all of `sources`, were they spread over every core.
fn clang_tidy(folder: &Path, sources: &[PathBuf]) -> Option<Usage> {
    let sample: Vec<_> = sources
        .iter()
        .step_by(sources.len().div_ceil(TIDY_SAMPLE))
        .filter_map(|path| path.to_str())
        .collect();
    let arguments = [&["--checks=-*,objc-*"], sample.as_slice(), &["--", "-fblocks"]].concat();
    let usage =
        ["clang-tidy", "clang-tidy-19"].iter().find_map(|program| best_of(1, folder, program, &arguments))?;
    let cores = std::thread::available_parallelism().ok()?.get();
    Some(Usage { seconds: usage.seconds * sources.len() as f64 / (sample.len() * cores) as f64, ..usage })
}

/// The quickest run. `None` if the program is missing or cannot do its work.
fn best_of(runs: usize, folder: &Path, program: &str, arguments: &[&str]) -> Option<Usage> {
    let run = || {
        let start = Instant::now();
        let mut command = Command::new(program);
        command.args(arguments).current_dir(folder).stdout(Stdio::null()).stderr(Stdio::null());
        let ended = command.spawn().ok()?.wait4().ok()?;
        let usage = Usage {
            seconds: start.elapsed().as_secs_f64(),
            peak_megabytes: ended.rusage.maxrss as f64 / 1e6,
        };
        matches!(ended.status.code(), Some(0 | 1)).then_some(usage)
    };
    let all: Vec<_> = (0..runs).map(|_| run()).collect::<Option<_>>()?;
    all.into_iter().min_by(|a, b| a.seconds.total_cmp(&b.seconds))
}
