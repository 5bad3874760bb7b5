//! The command line's manners: help, completions, colour, pipes and exit status.

use crate::shop::{METRICS, shop};
use crate::support::{Run, Tree, loadlint};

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

#[test]
fn colour_needs_a_terminal_or_a_request() {
    let tree = shop();
    let is_coloured = |args: &[&str], variables: &[(&str, &str)]| {
        Run::of(loadlint(tree.root()).args(args).envs(variables.iter().copied())).stdout.contains('\x1b')
    };
    assert!(!is_coloured(&[], &[]));
    assert!(is_coloured(&[], &[("CLICOLOR_FORCE", "1")]));
    assert!(!is_coloured(&[], &[("CLICOLOR_FORCE", "1"), ("NO_COLOR", "0")]));
    assert!(is_coloured(&["--color", "always"], &[("NO_COLOR", "1")]));
    assert!(!is_coloured(&["--color", "always", "--format", "xcode"], &[]));
}

#[test]
fn a_closed_pipe_is_quiet_and_keeps_the_status() {
    let tree = shop();
    for (args, status) in [(&[][..], 1), (&["--format", "sarif"], 1), (&["completions", "zsh"], 0)] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        assert_eq!(Run::of(loadlint(tree.root()).args(args).stdout(writer)).expect_status(status).stderr, "");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_an_error() {
    let tree = shop();
    let full = std::fs::OpenOptions::new().write(true).open("/dev/full").unwrap();
    Run::of(loadlint(tree.root()).stdout(full)).expect_error(&["standard output cannot be written"]);
}

#[test]
fn fail_on_sets_the_exit_status() {
    let tree = Tree::new(&[("Metrics.m", METRICS)]);
    for (level, status) in [("note", 1), ("warning", 1), ("error", 0), ("never", 0)] {
        tree.run(&["--fail-on", level]).expect_status(status);
    }
}

#[test]
fn general_flags_may_stand_on_either_side_of_the_command() {
    let tree = shop();
    let expected = tree.run(&["check", "-j", "1"]).expect_status(1).stdout;
    assert_eq!(tree.run(&["-j", "3", "--color", "never", "check"]).stdout, expected);
    tree.run(&["--format", "json", "check"]).expect_error(&["--format", "after"]);
}

#[test]
fn a_mistyped_command_gets_a_suggestion() {
    shop().run(&["ordr"]).expect_error(&["ordr does not exist", "`loadlint order`"]);
}
