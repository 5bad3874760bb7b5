//! Feeds a parser every prefix of a sample, and seeded mutations of it.

const QUICK_ROUNDS: u64 = 2000;

pub fn run(sample: &str, parse: impl Fn(&str)) {
    let characters: Vec<char> = sample.chars().collect();
    let check = |text: String| {
        let outcome = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| parse(&text)));
        assert!(outcome.is_ok(), "the parser panicked on {text:?}");
    };
    (0..=characters.len()).for_each(|length| check(characters[..length].iter().collect()));
    for seed in crate::seeds::seeds(QUICK_ROUNDS) {
        check(mutated(&characters, &mut fastrand::Rng::with_seed(seed)));
    }
}

fn mutated(sample: &[char], random: &mut fastrand::Rng) -> String {
    let mut text = sample.to_vec();
    for _ in 0..random.usize(1..12) {
        let at = random.usize(..=text.len());
        let start = random.usize(..sample.len());
        let piece = &sample[start..sample.len().min(start + random.usize(1..24))];
        match random.u8(..8) {
            0..=2 => drop(text.drain(at..text.len().min(at + piece.len()))),
            3 | 4 => drop(text.splice(at..at, piece.iter().copied())),
            5 => drop(text.splice(at..at, piece.repeat(random.usize(..200)))),
            6 => text.insert(at, random.char('\0'..='\x7f')),
            _ => text.insert(at, random.char(..)),
        }
    }
    text.into_iter().collect()
}
