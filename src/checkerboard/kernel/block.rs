//! 512 placements, laid out so that one instruction tests them all.
//!
//! The obvious layout is a word for each placement, with a bit for each diagonal. A *block* is the
//! transpose of that, which is known as bit slicing. It has a *plane* of 512 bits for each
//! diagonal, and each placement has one *lane*: the same bit position in every plane. A bit is set
//! if that placement leaves that diagonal free.
//!
//! ```text
//!               lane 0 1 2 3 … 511
//! diagonal  0        1 1 0 1 …  1      64 bytes: one cache line, and one or two vectors
//! diagonal  1        0 1 1 1 …  0
//!    …
//! ```
//!
//! To test another placement, AND the planes of its diagonals. The bits that are left are the lanes
//! that fit it.

use bytemuck::{Pod, Zeroable};
use fearless_simd::prelude::*;
use fearless_simd::u64x8;
use fearless_simd_macros::simd;

use crate::simd::{from_blocks, prefetch, store, transposed_blocks};

/// The placements in a block. With 512, a plane fills one cache line and one AVX-512 vector.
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

/// A plane for each diagonal of one colour. A board of 32 rows has fewer than 64.
pub type Block = [Plane; 64];

/// Turns 512 placements, each a word of the diagonals that it takes, into a block in the same
/// memory.
#[simd]
pub fn slice<S: Simd>(simd: S, lanes: &mut [u64; LANES]) {
    let mut block = [Plane::default(); 64];
    for (word, lanes) in lanes.as_chunks::<64>().0.iter().enumerate() {
        block.iter_mut().zip(lanes).for_each(|(row, taken)| row.0[word] = !taken);
    }
    transpose(simd, &mut block);
    *lanes = bytemuck::must_cast(block);
}

/// The planes of the next block, which should be fetched from memory before they are needed. A
/// large tree does not fit in any cache, and fetching a whole block at once would stall the CPU. So
/// the tallies fetch a few planes at a time while they work on the current block.
pub struct Upcoming<'a>(pub &'a [Plane]);

impl Upcoming<'_> {
    #[inline(always)]
    pub fn fetch<S: Simd, const PLANES: usize>(&mut self, simd: S) {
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
fn transpose<S: Simd>(simd: S, rows: &mut [Plane; 64]) {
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

/// Sixty-four planes are a square of 64 by 64 bytes. This transposes one `quarter` of its columns
/// into 16 planes. Only the first `wanted` planes need come out right.
#[inline(always)]
pub(super) fn transpose_quarter<S: Simd>(
    simd: S,
    planes: &[Plane; 64],
    wanted: usize,
    quarter: usize,
    transposed: &mut [Plane; 16],
) {
    for first in (0..64).step_by(S::u8s::LEN).take_while(|&first| first < wanted) {
        let mut square = [S::u8s::splat(simd, 0); 16];
        for (row, vector) in square.iter_mut().enumerate() {
            let block =
                |block: usize| &planes[(first + 16 * block) % 64 + row].0.as_chunks().0[quarter];
            *vector = from_blocks(simd, [block(0), block(1), block(2), block(3)]);
        }
        for (vector, plane) in transposed_blocks(simd, square).into_iter().zip(&mut *transposed) {
            store(vector, bytemuck::bytes_of_mut(plane), first);
        }
    }
}
