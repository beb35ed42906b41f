//! Testing one placement against 512 at once.
//!
//! A *block* holds 512 placements bit-sliced: a plane of 512 bits for each diagonal, a *lane* for
//! each placement. From a block, [`Tables`] works out for every two squares in a pair of rows the
//! lanes that neither attacks. One look-up for each two queens then tests a whole placement.

use bytemuck::{Pod, Zeroable};
use fearless_simd::prelude::*;
use fearless_simd::u64x8;

use super::placements::{Layout, Open};
use crate::bits;

pub(super) const LANES: usize = 512;

/// One bit for each lane of a block.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C, align(64))]
pub(super) struct Plane(pub [u64; 8]);

impl Plane {
    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> u64x8<S> {
        u64x8::load_array_ref(simd, &self.0)
    }
}

/// The blocks of one list. Each is a plane per diagonal, set for the lanes that leave it free,
/// and then a plane of the lanes that are in use at all.
#[derive(Debug)]
pub(super) struct Blocks {
    planes: Vec<Plane>,
    diagonals: usize,
}

impl Blocks {
    /// Stands in a lane with no placement. No placement takes every diagonal.
    pub const VACANT: u64 = u64::MAX;

    pub fn with_capacity(blocks: usize, diagonals: usize) -> Self {
        Self { planes: Vec::with_capacity(blocks * (diagonals + 1)), diagonals }
    }

    pub fn len(&self) -> usize {
        self.planes.len() / (self.diagonals + 1)
    }

    pub fn get(&self, block: usize) -> &[Plane] {
        &self.planes[block * (self.diagonals + 1)..][..self.diagonals + 1]
    }

    /// Adds a block, given the diagonals that each of up to 512 lanes takes.
    #[inline(always)]
    pub fn push<S: Simd>(&mut self, simd: S, lanes: &[u64]) {
        // Eight squares of 64 by 64 bits, side by side, each transposed by swapping quadrants.
        let mut square = [Plane::default(); 64];
        for (word, lanes) in lanes.chunks(64).enumerate() {
            square.iter_mut().zip(lanes).for_each(|(row, taken)| row.0[word] = !taken);
        }
        for half in [32, 16, 8, 4, 2, 1] {
            let low_halves = u64::MAX / ((1 << half) + 1);
            for upper in (0..64).filter(|row| row & half == 0) {
                let (a, b) = (square[upper].load(simd), square[upper | half].load(simd));
                let swapped = (a >> half as u32 ^ b) & low_halves;
                square[upper].0 = *(a ^ swapped << half as u32);
                square[upper | half].0 = *(b ^ swapped);
            }
        }
        let in_use = square.iter().fold(
            u64x8::splat(simd, 0),
            #[inline(always)]
            |any, free| any | free.load(simd),
        );
        self.planes.extend(&square[..self.diagonals]);
        self.planes.push(Plane(*in_use));
    }
}

/// A byte indexes a table. The few planes more make the tables fall on different cache sets.
const TABLE: usize = 256 + 5;

/// For each pair of rows and each two squares in them, the lanes of one block left unattacked.
#[derive(Zeroable)]
pub(super) struct Tables([[Plane; TABLE]; 8]);

impl Tables {
    /// Fills the entries that a placement can name if it keeps to `open` squares.
    #[inline(always)]
    pub fn fill<S: Simd>(&mut self, simd: S, block: &[Plane], layout: &Layout, open: &Open) {
        let in_use = block[block.len() - 1].load(simd);
        let mut lows = [in_use; 16];
        for (pair, table) in self.0.iter_mut().enumerate().take(layout.pairs()) {
            let (low_open, high_open) = (open[2 * pair].into(), open[2 * pair + 1].into());
            for low in bits::members(low_open) {
                lows[low % 16] = unattacked(simd, block, layout, 2 * pair, low);
            }
            for high in bits::members(high_open) {
                let lanes = unattacked(simd, block, layout, 2 * pair + 1, high);
                let entries = &mut table[16 * high..][..16];
                for low in bits::members(low_open) {
                    entries[low % 16].0 = *(lows[low % 16] & lanes);
                }
            }
        }
    }

    /// The lanes that share no diagonal with a placement of `PAIRS` bytes.
    #[inline(always)]
    pub fn compatible<S: Simd, const PAIRS: usize>(&self, simd: S, placement: &u64) -> u64x8<S> {
        // Loading each byte from memory takes fewer instructions than shifting it out.
        let bytes: &[u8; 8] = bytemuck::must_cast_ref(placement);
        let mut lanes = u64x8::splat(simd, u64::MAX);
        for (pair, table) in self.0.iter().enumerate().take(PAIRS) {
            let byte = bytes[if cfg!(target_endian = "little") { pair } else { 7 - pair }];
            lanes &= table[usize::from(byte)].load(simd);
        }
        lanes
    }
}

/// The lanes that a queen leaves alone. A nibble with no queen leaves all that are in use.
#[inline(always)]
fn unattacked<S: Simd>(
    simd: S,
    block: &[Plane],
    layout: &Layout,
    nibble: usize,
    column: usize,
) -> u64x8<S> {
    let Some(row) = layout.squares.get(nibble) else { return block[block.len() - 1].load(simd) };
    let [rising, falling] = row[column];
    block[usize::from(rising)].load(simd) & block[usize::from(falling)].load(simd)
}

/// Calls a kernel with a placement's number of bytes as a constant, so that its look-ups unroll.
macro_rules! with_pairs {
    ($pairs:expr, $name:ident => $call:expr) => {
        with_pairs!($pairs, $name => $call, 1 2 3 4 5 6 7 8)
    };
    ($pairs:expr, $name:ident => $call:expr, $($count:literal)*) => {
        match $pairs {
            $($count => {
                const $name: usize = $count;
                $call
            })*
            _ => unreachable!("a lattice has at most sixteen rows"),
        }
    };
}
pub(super) use with_pairs;
