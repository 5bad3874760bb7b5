//! The seeds of the fuzz tests.

use std::time::{Duration, Instant};

/// `quick` seeds, and then more for as long as `LOADLINT_FUZZ_SECONDS` says. Names are never freed, so a long
/// run is several short processes, and `LOADLINT_FUZZ_ROUND` gives each seeds of its own.
pub fn seeds(quick: u64) -> impl Iterator<Item = u64> {
    let setting = |name: &str| std::env::var(name).map_or(0, |value| value.parse::<u64>().unwrap());
    let end = Instant::now() + Duration::from_secs(setting("LOADLINT_FUZZ_SECONDS"));
    let first = setting("LOADLINT_FUZZ_ROUND") << 32;
    (first..).take_while(move |seed| seed - first < quick || Instant::now() < end)
}
