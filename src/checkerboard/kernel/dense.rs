//! The dense tally, for short cells whose pairs often fit.
//!
//! Each byte of a block, a *slot*, holds eight placements of one cell, and a byte-wise population
//! count tallies 64 slots at once. That is cheap for each streamed cell, but keeps the tree
//! shallow: a branch needs eight placements of a cell that share its diagonals.

use fearless_simd::prelude::*;
use fearless_simd::{u8x16, u8x64, u64x2, u64x8};

use super::Tallier;
use super::block::{LANES, Plane, Tables, Upcoming, add_bits};
use super::matrix::{Matrix, SATURATED, STRIP};
use super::stream::{Stream, with_pairs};
use crate::simd::{counts_bits_natively, transposed, vectorized};

const SLOTS: usize = LANES / Dense::SLOT;

pub struct Dense<'a>(pub &'a mut Matrix);

impl Tallier for Dense<'_> {
    type Word = u32;

    const SLOT: usize = 8;

    fn add<S: Simd>(
        &mut self,
        simd: S,
        tables: &Tables,
        cells: &[u16],
        stream: Stream<u32>,
        mut next: Upcoming,
    ) {
        let slots = cells.first_chunk().expect("every slot has a cell");
        let streamed_cells = stream.starts.len() - 1;
        let mut sums = [Plane::default(); STRIP];
        for first in (0..streamed_cells).step_by(STRIP) {
            let starts = &stream.starts[first..=streamed_cells.min(first + STRIP)];
            sums[starts.len() - 1..].fill(Plane::default());
            let is_saturated = with_pairs!(stream.pairs, PAIRS in [1, 2, 3, 4] => vectorized!(
                simd,
                sum_strip::<S, PAIRS>(simd, tables, stream.words, starts, &mut sums)
            ));
            vectorized!(simd, {
                next.fetch::<S, 16>(simd);
                add_strip(simd, &sums, slots, first, self.0);
            });
            if is_saturated {
                mark_saturated(&sums, slots, first, self.0);
            }
        }
    }
}

/// For each streamed cell, counts the pairs in each slot. Says whether a byte filled.
#[inline(always)]
fn sum_strip<S: Simd, const PAIRS: usize>(
    simd: S,
    tables: &Tables,
    words: &[u32],
    starts: &[u32],
    sums: &mut [Plane],
) -> bool {
    let mut peak = u8x64::splat(simd, 0);
    for (cell, out) in starts.windows(2).zip(sums) {
        let sum = sum_cell::<S, PAIRS>(simd, tables, &words[cell[0] as usize..cell[1] as usize]);
        peak = peak.max(sum);
        out.0 = *u64x8::from_bytes(sum);
    }
    peak.simd_eq(u8::MAX).any_true()
}

/// Counts the pairs that one streamed cell makes in each slot, up to 255.
#[inline(always)]
fn sum_cell<S: Simd, const PAIRS: usize>(simd: S, tables: &Tables, mut words: &[u32]) -> u8x64<S> {
    let mut sum = u8x64::splat(simd, 0);
    // Where counting bits is slow, four results are first added lane by lane, in binary.
    if !counts_bits_natively(simd) && words.len() >= 12 {
        let (quartets, rest) = words.as_chunks::<4>();
        let mut ones = u64x8::splat(simd, 0);
        let mut twos = ones;
        for quartet in quartets {
            let mut carries = [twos; 2];
            for (carry, [a, b]) in carries.iter_mut().zip(quartet.as_chunks().0) {
                let a = tables.fits::<S, PAIRS>(simd, a);
                *carry = add_bits(&mut ones, a, tables.fits::<S, PAIRS>(simd, b));
            }
            let fours = add_bits(&mut twos, carries[0], carries[1]);
            sum = sum.saturating_add(fours.to_bytes().count_ones());
        }
        for digit in [twos, ones] {
            sum = sum.saturating_add(sum).saturating_add(digit.to_bytes().count_ones());
        }
        words = rest;
    }
    for word in words {
        sum = sum.saturating_add(tables.fits::<S, PAIRS>(simd, word).to_bytes().count_ones());
    }
    sum
}

/// Turns the sums so that each slot's lie side by side, and adds them to its cell's row.
#[inline(always)]
fn add_strip<S: Simd>(
    simd: S,
    sums: &[Plane; STRIP],
    slots: &[u16; SLOTS],
    first_column: usize,
    matrix: &mut Matrix,
) {
    let stride = matrix.stride;
    let counts = &mut matrix.counts_mut()[first_column..];
    for (quarter, cells) in slots.as_chunks::<STRIP>().0.iter().enumerate() {
        let mut square = [u8x16::splat(simd, 0); STRIP];
        for (row, sum) in square.iter_mut().zip(sums) {
            *row = u64x2::from_slice(simd, &sum.0[2 * quarter..][..2]).to_bytes();
        }
        for (&cell, sums) in cells.iter().zip(&transposed(square)) {
            let counts = &mut counts[usize::from(cell) * stride..][..STRIP];
            for (count, &sum) in counts.iter_mut().zip(sums.as_array()) {
                *count = count.saturating_add(sum.into());
            }
        }
    }
}

#[cold]
fn mark_saturated(sums: &[Plane], slots: &[u16], first_column: usize, matrix: &mut Matrix) {
    for (column, sum) in (first_column..).zip(sums) {
        let bytes = sum.0.iter().flat_map(|word| word.to_le_bytes());
        for (&cell, _) in slots.iter().zip(bytes).filter(|&(_, byte)| byte == u8::MAX) {
            matrix.add(cell, column, SATURATED);
        }
    }
}
