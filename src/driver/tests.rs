//! A run gives back all the memory that it took.

use std::num::NonZeroUsize;
use std::path::Path;

use super::{Options, Run, on_workers};
use crate::{project, query};

const ANALYSES: i64 = 200;

/// Checks the demo app and builds its model. Returns the number of findings and of classes.
fn analyze_demo() -> (usize, usize) {
    let demo = Path::new(env!("CARGO_MANIFEST_DIR")).join("testdata/demo");
    let request = project::Request { paths: vec![demo.clone()], ..Default::default() };
    let run = Run::plan(Options { working_folder: demo, request, ..Options::default() }).unwrap();
    let reading = run.read().unwrap();
    (reading.check().unwrap().findings.len(), query::model(&reading.simulate()).classes.len())
}

#[test]
fn two_hundred_analyses_leave_memory_flat() {
    // Allocations are counted for each thread, so one worker does all the work and other tests do not count.
    let kept = on_workers(Some(NonZeroUsize::MIN), || {
        // The first analysis also builds the tables of rules and system classes, which all runs share.
        let (findings, classes) = analyze_demo();
        assert!(findings > 0 && classes > 0);
        allocation_counter::measure(|| {
            for _ in 0..ANALYSES {
                assert_eq!(analyze_demo(), (findings, classes));
            }
        })
    });
    // A leak in the run would cost at least one allocation in each analysis.
    let kept = kept.unwrap();
    assert!(kept.count_current < ANALYSES / 4 && kept.bytes_current < 64 << 10, "{kept:?}");
}
