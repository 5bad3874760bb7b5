//! The seeds of the fuzz tests.

use std::time::{Duration, Instant};

/// The first `quick` seeds, and then more for as long as `LOADLINT_FUZZ_SECONDS` says.
pub fn seeds(quick: u64) -> impl Iterator<Item = u64> {
    let seconds = std::env::var("LOADLINT_FUZZ_SECONDS").map_or(0, |seconds| seconds.parse().unwrap());
    let end = Instant::now() + Duration::from_secs(seconds);
    (0..).take_while(move |seed| *seed < quick || Instant::now() < end)
}
