//! The dense tally: adding up hits where cells are short and many pairs fit.
//!
//! Visiting each hit would be slow when there are many. So the lanes of a block are grouped into
//! *slots* of eight, which is one byte of a plane, and each slot holds placements of just one cell.
//! Counting the set bits in every byte then adds up the hits of 64 slots in one instruction.
//!
//! The price is a shallow tree. Lanes can only move in whole slots, so a fork needs eight
//! placements of one cell that all take its diagonal.

use fearless_simd::prelude::*;
use fearless_simd::{u8x64, u16x16, u64x8};
use fearless_simd_macros::simd;

use super::block::{LANES, Plane, Upcoming, transpose_quarter};
use super::matrix::{CACHE_LINE, Matrix, SATURATED, STRIP};
use super::stream::{Lookups, Stream, with_pairs};
use super::tables::Tables;
use super::tallier::Tallier;
use crate::simd::{add_bits, counts_bits_natively, widened};

const SLOTS: usize = LANES / Dense::SLOT;

pub struct Dense<'a> {
    pub matrix: &'a mut Matrix,
    pub sums: &'a mut SlotSums,
}

/// The hits in each slot: a plane of 64 sums for each of 64 streamed cells, for each of two blocks.
pub struct SlotSums([[Plane; CACHE_LINE]; 2]);

impl Default for SlotSums {
    fn default() -> Self {
        Self([[Plane::default(); CACHE_LINE]; 2])
    }
}

impl Tallier for Dense<'_> {
    const SLOT: usize = 8;

    /// Where a test is only a few instructions, two blocks share the loop around it.
    fn abreast<S: Simd>(simd: S) -> usize {
        if counts_bits_natively(simd) { 2 } else { 1 }
    }

    fn add<S: Simd, P: Lookups>(
        &mut self,
        simd: S,
        tables: &Tables,
        cells: &[u16],
        stream: Stream<P>,
        next: &mut Upcoming,
    ) {
        let Self { matrix, sums: SlotSums(sums) } = self;
        let blocks = cells.as_chunks::<SLOTS>().0;
        for (first, cache_line) in stream.parts(CACHE_LINE) {
            let is_saturated = with_pairs!(cache_line.pairs, PAIRS in [1, 2, 3, 4] => match blocks.len() {
                1 => sum_cells::<S, PAIRS>(simd, tables, cache_line, &mut sums[0]),
                _ => sum_cells_in_two_blocks::<S, PAIRS>(simd, tables, cache_line, sums),
            });
            for (sums, slots) in sums.iter_mut().zip(blocks) {
                next.fetch::<S, 16>(simd);
                let strips = cache_line.cells().div_ceil(STRIP);
                sums[cache_line.cells()..STRIP * strips].fill(Plane::default());
                match strips {
                    1 => add_to_matrix::<S, 1>(simd, sums, slots, first, matrix),
                    2 => add_to_matrix::<S, 2>(simd, sums, slots, first, matrix),
                    3 => add_to_matrix::<S, 3>(simd, sums, slots, first, matrix),
                    _ => add_to_matrix::<S, 4>(simd, sums, slots, first, matrix),
                }
                if is_saturated {
                    mark_saturated(&sums[..cache_line.cells()], slots, first, matrix);
                }
            }
        }
    }
}

/// Counts the hits in each slot, for each of up to 64 streamed cells. Returns whether any sum
/// reached 255, and so may have overflowed.
#[simd]
fn sum_cells<S: Simd, const PAIRS: usize>(
    simd: S,
    tables: &Tables,
    cache_line: Stream<impl Lookups>,
    sums: &mut [Plane; CACHE_LINE],
) -> bool {
    let mut peak = u8x64::splat(simd, 0);
    for (cell, out) in cache_line.starts.windows(2).zip(sums) {
        let sum = sum_cell::<S, PAIRS>(
            simd,
            tables,
            &cache_line.words[cell[0] as usize..cell[1] as usize],
        );
        peak = peak.max(sum);
        out.0 = *u64x8::from_bytes(sum);
    }
    peak.simd_eq(u8::MAX).any_true()
}

/// The same for two blocks.
#[simd]
fn sum_cells_in_two_blocks<S: Simd, const PAIRS: usize>(
    simd: S,
    tables: &Tables,
    cache_line: Stream<impl Lookups>,
    sums: &mut [[Plane; CACHE_LINE]; 2],
) -> bool {
    let mut peak = u8x64::splat(simd, 0);
    for (index, cell) in (0..CACHE_LINE).zip(cache_line.starts.windows(2)) {
        let mut both = [u8x64::splat(simd, 0); 2];
        for lookup in &cache_line.words[cell[0] as usize..cell[1] as usize] {
            for (block, sum) in both.iter_mut().enumerate() {
                *sum = sum.saturating_add(
                    tables.fits_in::<S, PAIRS>(simd, block, lookup).to_bytes().count_ones(),
                );
            }
        }
        for (sum, sums) in both.into_iter().zip(&mut *sums) {
            peak = peak.max(sum);
            sums[index].0 = *u64x8::from_bytes(sum);
        }
    }
    peak.simd_eq(u8::MAX).any_true()
}

/// Transposes the sums so that those of each slot lie side by side, and adds them to the matrix row
/// of the slot's cell.
#[simd]
fn add_to_matrix<S: Simd, const STRIPS: usize>(
    simd: S,
    sums: &[Plane; CACHE_LINE],
    slots: &[u16; SLOTS],
    first_column: usize,
    matrix: &mut Matrix,
) {
    let stride = matrix.stride / STRIP;
    let counts = matrix.counts_mut()[first_column..].as_chunks_mut::<STRIP>().0;
    let last_row = counts.len().checked_sub(STRIPS).expect("the matrix has a row");
    let mut transposed = [Plane::default(); 16];
    for (quarter, cells) in slots.as_chunks::<16>().0.iter().enumerate() {
        transpose_quarter(simd, sums, STRIP * STRIPS, quarter, &mut transposed);
        for (&cell, sums) in cells.iter().zip(&transposed) {
            let row = usize::from(cell) * stride;
            assert!(row <= last_row);
            for (counts, sums) in
                counts[row..][..STRIPS].iter_mut().zip(bytemuck::bytes_of(sums).as_chunks().0)
            {
                *counts = *u16x16::load_array_ref(simd, counts).saturating_add(widened(simd, sums));
            }
        }
    }
}

#[cold]
fn mark_saturated(sums: &[Plane], slots: &[u16], first_column: usize, matrix: &mut Matrix) {
    for (column, sum) in (first_column..).zip(sums) {
        for (&cell, _) in
            slots.iter().zip(bytemuck::bytes_of(sum)).filter(|&(_, &byte)| byte == u8::MAX)
        {
            matrix.add(cell, column, SATURATED);
        }
    }
}

/// Counts the pairs that one streamed cell makes in each slot, up to 255.
#[inline(always)]
fn sum_cell<S: Simd, const PAIRS: usize>(
    simd: S,
    tables: &Tables,
    mut lookups: &[impl Lookups],
) -> u8x64<S> {
    let mut sum = u8x64::splat(simd, 0);
    // Where counting bits is slow, four results are first added lane by lane, in binary.
    if !counts_bits_natively(simd) && lookups.len() >= 12 {
        let (quartets, rest) = lookups.as_chunks::<4>();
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
        lookups = rest;
    }
    for lookup in lookups {
        sum = sum.saturating_add(tables.fits::<S, PAIRS>(simd, lookup).to_bytes().count_ones());
    }
    sum
}
