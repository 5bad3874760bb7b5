//! The output is the same for any number of threads.

use crate::agreement::generate::program;
use crate::support::{Tree, testdata};

#[test]
fn any_thread_count_gives_the_same_bytes() {
    for seed in 0..4 {
        let mut random = fastrand::Rng::with_seed(seed);
        let tree = Tree::copy_of(&testdata("demo"));
        // Twelve programs with the same names, so that there is much to race for.
        for number in 0..12 {
            let program = program(random.u64(..));
            tree.write(&format!("{number}/All.h"), &program.header);
            for (index, text) in program.sources.iter().enumerate() {
                tree.write(&format!("{number}/{index}.m"), text);
            }
            tree.write(
                &format!("{number}/Cut.m"),
                &program.sources[0][..random.usize(..program.sources[0].len())],
            );
        }
        for command in
            ["check --show-notes", "check --no-project --format json", "model --no-project --format json"]
        {
            let output = |threads: usize| {
                let run = tree.run(&format!("{command} -j {threads}").split(' ').collect::<Vec<_>>());
                assert!(run.status < 2 && !run.stdout.is_empty(), "{}", run.stderr);
                (run.status, run.stdout, run.stderr)
            };
            let (expected, threads) = (output(1), random.usize(3..=16));
            assert!(
                output(2) == expected && output(threads) == expected,
                "seed {seed}: {command} -j {threads}"
            );
        }
    }
}
