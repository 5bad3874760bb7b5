//! Asks one question of many bytes at once. The answers come as bits, so reading them costs no branch
//! for each byte.

use wide::u8x16;

const LANES: usize = 16;
/// As many bytes as a mask has bits.
pub const WIDE: usize = u64::BITS as usize;

/// `WIDTH` bytes of a text. Past its end there are spaces.
pub struct Window<const WIDTH: usize>(pub [u8; WIDTH]);

impl<const WIDTH: usize> Window<WIDTH> {
    #[inline(always)]
    pub fn at(bytes: &[u8], start: usize) -> Self {
        let rest = bytes.get(start..).unwrap_or_default();
        Self(rest.first_chunk().copied().unwrap_or_else(|| {
            let mut padded = [b' '; WIDTH];
            padded[..rest.len()].copy_from_slice(rest);
            padded
        }))
    }

    /// A bit for each byte that passes `test`, the first byte's lowest.
    #[inline(always)]
    pub fn mask(&self, test: impl Fn(u8x16) -> u8x16) -> u64 {
        let chunks = self.0.as_chunks::<LANES>().0.iter().rev();
        chunks.fold(0, |mask, chunk| mask << LANES | u64::from(test(u8x16::new(*chunk)).move_mask() as u16))
    }
}

/// The first index from `at` whose byte fails `test`, or else the length.
#[inline(always)]
pub fn run_end(bytes: &[u8], mut at: usize, test: impl Fn(u8x16) -> u8x16 + Copy) -> usize {
    while at < bytes.len() {
        let length = Window::<LANES>::at(bytes, at).mask(test).trailing_ones() as usize;
        at += length;
        if length < LANES {
            break;
        }
    }
    at.min(bytes.len())
}

/// The first of the `wanted` bytes from `at`. For a distance of about a line, this is quicker than `memchr`.
#[inline(always)]
pub fn find_near<const COUNT: usize>(bytes: &[u8], at: usize, wanted: [u8; COUNT]) -> Option<usize> {
    let is_other = |it: u8x16| !wanted.iter().fold(u8x16::splat(0), |found, byte| found | equal(it, *byte));
    Some(run_end(bytes, at, is_other)).filter(|found| *found < bytes.len())
}

#[inline(always)]
pub fn equal(bytes: u8x16, wanted: u8) -> u8x16 {
    bytes.cmp_eq(u8x16::splat(wanted))
}

#[inline(always)]
pub fn between(bytes: u8x16, lowest: u8, highest: u8) -> u8x16 {
    equal((bytes - lowest).saturating_sub(u8x16::splat(highest - lowest)), 0)
}
