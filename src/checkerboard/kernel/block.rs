//! Testing one placement against 512 at once.
//!
//! A *block* holds 512 placements bit-sliced: a plane of 512 bits for each diagonal, and a *lane*
//! for each placement. A bit is set if the lane leaves the diagonal free.
//!
//! ```text
//!               lane 0 1 2 3 … 511
//! diagonal  0        1 1 0 1 …  1      64 bytes: one cache line, and one or two vectors
//! diagonal  1        0 1 1 1 …  0
//!    …
//! ```
//!
//! From a block, [`Tables`] works out for every two squares in a pair of rows the lanes that
//! neither attacks. One look-up for each two queens then tests a whole placement.

use bytemuck::{Pod, Zeroable};
use fearless_simd::prelude::*;
use fearless_simd::u64x8;

use super::stream::{Open, Squares, Word};
use crate::bits;
use crate::simd::prefetch;

pub const LANES: usize = 512;

/// Stands in a lane with no placement. It takes every diagonal, so nothing fits it.
pub const VACANT: u64 = u64::MAX;

/// One bit for each lane of a block.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Plane(pub [u64; 8]);

impl Plane {
    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> u64x8<S> {
        u64x8::load_array_ref(simd, &self.0)
    }
}

pub type Block = [Plane; 64];

/// Turns the diagonals that each of 512 lanes takes into a block, in the same memory.
#[inline(always)]
pub fn slice<S: Simd>(simd: S, lanes: &mut [u64; LANES]) {
    let mut block = [Plane::default(); 64];
    for (word, lanes) in lanes.as_chunks::<64>().0.iter().enumerate() {
        block.iter_mut().zip(lanes).for_each(|(row, taken)| row.0[word] = !taken);
    }
    transpose(simd, &mut block);
    *lanes = bytemuck::must_cast(block);
}

/// The planes of the next block. A large tree is in no cache, and fetching a block all at once
/// would stall, so the tallies fetch a little at a time as they work.
pub struct Upcoming<'a>(pub &'a [Plane]);

impl Upcoming<'_> {
    #[inline(always)]
    pub(super) fn fetch<S: Simd, const PLANES: usize>(&mut self, simd: S) {
        if let Some((planes, rest)) = self.0.split_first_chunk::<PLANES>() {
            for plane in planes {
                prefetch(simd, plane);
            }
            self.0 = rest;
        }
    }
}

/// Transposes eight squares of 64 by 64 bits that stand side by side.
#[inline(always)]
pub(super) fn transpose<S: Simd>(simd: S, rows: &mut [Plane; 64]) {
    for first in 0..8 {
        swap_quadrants::<S, 1>(simd, rows, 8 * first);
    }
    for first in 0..8 {
        swap_quadrants::<S, 8>(simd, rows, first);
    }
}

/// Three of a transposition's six rounds, on eight rows `STEP` apart, which fit in registers.
#[inline(always)]
fn swap_quadrants<S: Simd, const STEP: usize>(simd: S, rows: &mut [Plane; 64], first: usize) {
    for word in (0..8).step_by(S::u64s::LEN) {
        let words = word..word + S::u64s::LEN;
        let mut eight = [S::u64s::splat(simd, 0); 8];
        for (row, vector) in eight.iter_mut().enumerate() {
            *vector = S::u64s::from_slice(simd, &rows[first + row * STEP].0[words.clone()]);
        }
        for (apart, uppers) in [(1, [0, 2, 4, 6]), (2, [0, 1, 4, 5]), (4, [0, 1, 2, 3])] {
            let shift = (apart * STEP) as u32;
            let low_halves = u64::MAX / ((1 << shift) + 1);
            for upper in uppers {
                let swapped = (eight[upper] >> shift ^ eight[upper + apart]) & low_halves;
                eight[upper] ^= swapped << shift;
                eight[upper + apart] ^= swapped;
            }
        }
        for (row, vector) in eight.iter().enumerate() {
            vector.store_slice(&mut rows[first + row * STEP].0[words.clone()]);
        }
    }
}

/// A full adder for each lane. Returns the carries.
#[inline(always)]
pub(super) fn add_bits<S: Simd>(sum: &mut u64x8<S>, a: u64x8<S>, b: u64x8<S>) -> u64x8<S> {
    let just_one = a ^ b;
    let carries = a & b | just_one & *sum;
    *sum ^= just_one;
    carries
}

/// A byte indexes a table. The few planes more make the tables fall on different cache sets.
const TABLE: usize = 256 + 5;

/// For each pair of rows and each two squares in them, the lanes of one block left unattacked.
#[derive(Zeroable)]
pub struct Tables([[Plane; TABLE]; 8]);

impl Tables {
    /// Two queens in the last column. Their entry is kept empty, so they fit no lane.
    pub(super) const MISFIT: u32 = 0xff;

    /// Fills the entries that a placement can name if it keeps to `open` squares.
    #[inline(always)]
    pub fn fill<S: Simd>(&mut self, simd: S, block: &Block, squares: &Squares, open: &Open) {
        let mut lows = [u64x8::splat(simd, 0); 16];
        if squares.diagonals.is_empty() {
            // With no queens to test, every lane fits that is not vacant.
            for plane in block {
                lows[0] |= plane.load(simd);
            }
            self.0[0][0].0 = *lows[0];
            return;
        }
        for (pair, table) in self.0.iter_mut().enumerate().take(squares.pairs()) {
            let low_open = bits::members(open[2 * pair].into());
            for low in low_open.clone() {
                lows[low % 16] = unattacked(simd, block, squares, 2 * pair, low);
            }
            for high in bits::members(open[2 * pair + 1].into()) {
                let lanes = unattacked(simd, block, squares, 2 * pair + 1, high);
                let entries = &mut table[16 * high..][..16];
                for low in low_open.clone() {
                    entries[low % 16].0 = *(lows[low % 16] & lanes);
                }
            }
        }
        self.0[0][Self::MISFIT as usize] = Plane::default();
    }

    /// The lanes that share no diagonal with a placement of `PAIRS` bytes.
    #[inline(always)]
    pub(super) fn fits<S: Simd, const PAIRS: usize>(&self, simd: S, word: &impl Word) -> u64x8<S> {
        // Loading each byte from memory takes fewer instructions than shifting it out.
        let bytes = bytemuck::bytes_of(word);
        let mut lanes = u64x8::splat(simd, u64::MAX);
        for (pair, table) in self.0.iter().enumerate().take(PAIRS.min(bytes.len())) {
            let byte = if cfg!(target_endian = "little") { pair } else { bytes.len() - 1 - pair };
            lanes &= table[usize::from(bytes[byte])].load(simd);
        }
        lanes
    }
}

/// The lanes that a queen leaves alone. A nibble with no queen leaves them all.
#[inline(always)]
fn unattacked<S: Simd>(
    simd: S,
    block: &Block,
    squares: &Squares,
    nibble: usize,
    column: usize,
) -> u64x8<S> {
    let Some(row) = squares.diagonals.get(nibble) else { return u64x8::splat(simd, u64::MAX) };
    let [rising, falling] = row[column % 16];
    block[usize::from(rising % 64)].load(simd) & block[usize::from(falling % 64)].load(simd)
}
