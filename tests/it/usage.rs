//! The command line's manners: help, completions, colour, pipes and exit status.

use crate::support::Tree;

#[test]
fn help_has_examples() {
    let run = Tree::new(&[]).run(&["--help"]).expect_status(0);
    assert!(run.stdout.contains("Examples:\n  loadlint src/"), "{}", run.stdout);
}

#[test]
fn completions_know_the_flags() {
    for shell in ["bash", "zsh", "fish"] {
        let run = Tree::new(&[]).run(&["completions", shell]).expect_status(0);
        assert!(run.stdout.contains("write-baseline"), "{shell}");
    }
}
