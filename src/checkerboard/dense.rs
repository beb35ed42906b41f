//! Counting compatible pairs where they are common.
//!
//! Finding each pair would cost more than testing it. So each byte of a block, a *slot*, holds
//! eight placements of one cell, and a byte-wise population count tallies 64 slots at once.

use fearless_simd::prelude::*;
use fearless_simd::{u8x16, u8x64, u64x2, u64x8};

use super::block::{LANES, Plane, Tables, with_pairs};
use super::matrix::{Matrix, Tally};
use super::placements::Stream;
use super::sift::Visitor;
use super::tree::Tree;
use crate::simd::{counts_bits_natively, transposed, vectorized};

pub(super) const SLOT: usize = 8;
const SLOTS: usize = LANES / SLOT;
/// Streamed cells whose tallies are added to the matrix together.
const STRIP: usize = Matrix::<u16>::GRAIN;

/// Counts the compatible pairs of every two cells.
pub(super) struct Dense<'a, C> {
    pub tree: &'a Tree,
    /// A row for each sliced cell and a column for each streamed one.
    pub matrix: &'a mut Matrix<C>,
}

impl<C: Tally> Visitor for Dense<'_, C> {
    const NEEDS_STARTS: bool = true;

    fn visit<S: Simd>(&mut self, simd: S, block: usize, tables: &Tables, stream: Stream) {
        let slots = &self.tree.cell_by_slot.as_chunks().0[block];
        let (mut tallies, cells) = ([Plane::default(); STRIP], stream.starts.len() - 1);
        for first in (0..cells).step_by(STRIP) {
            let starts = &stream.starts[first..=cells.min(first + STRIP)];
            tallies[starts.len() - 1..].fill(Plane::default());
            let saturated = with_pairs!(stream.pairs, PAIRS => vectorized!(
                simd,
                tally::<S, PAIRS>(simd, tables, stream.words, starts, &mut tallies)
            ));
            vectorized!(simd, add_strip(simd, &tallies, slots, first, self.matrix));
            if saturated {
                mark_saturated(&tallies, slots, first, self.matrix);
            }
        }
    }
}

/// For each streamed cell, counts the compatible pairs in each slot. Says whether a byte filled.
#[inline(always)]
fn tally<S: Simd, const PAIRS: usize>(
    simd: S,
    tables: &Tables,
    placements: &[u64],
    starts: &[usize],
    tallies: &mut [Plane],
) -> bool {
    let mut peak = u8x64::splat(simd, 0);
    for (cell, out) in starts.windows(2).zip(tallies) {
        let tally = tally_cell::<S, PAIRS>(simd, tables, &placements[cell[0]..cell[1]]);
        peak = peak.max(tally);
        out.0 = *u64x8::from_bytes(tally);
    }
    peak.simd_eq(u8::MAX).any_true()
}

/// Counts the pairs that one streamed cell makes in each slot, up to 255.
#[inline(always)]
fn tally_cell<S: Simd, const PAIRS: usize>(
    simd: S,
    tables: &Tables,
    mut placements: &[u64],
) -> u8x64<S> {
    let mut tally = u8x64::splat(simd, 0);
    // Where counting bits is slow, four results are first added lane by lane, in binary.
    if !counts_bits_natively(simd) && placements.len() >= 12 {
        let (quartets, rest) = placements.as_chunks::<4>();
        let (mut ones, mut twos) = (u64x8::splat(simd, 0), u64x8::splat(simd, 0));
        for quartet in quartets {
            let mut carries = [twos; 2];
            for (carry, [a, b]) in carries.iter_mut().zip(quartet.as_chunks().0) {
                let a = tables.compatible::<S, PAIRS>(simd, a);
                *carry = add_bits(&mut ones, [a, tables.compatible::<S, PAIRS>(simd, b)]);
            }
            tally = tally.saturating_add(add_bits(&mut twos, carries).to_bytes().count_ones());
        }
        for digit in [twos, ones] {
            tally = tally.saturating_add(tally).saturating_add(digit.to_bytes().count_ones());
        }
        placements = rest;
    }
    for placement in placements {
        let compatible = tables.compatible::<S, PAIRS>(simd, placement);
        tally = tally.saturating_add(compatible.to_bytes().count_ones());
    }
    tally
}

/// A full adder for each lane. Returns the carries.
#[inline(always)]
fn add_bits<S: Simd>(sum: &mut u64x8<S>, [a, b]: [u64x8<S>; 2]) -> u64x8<S> {
    let just_one = a ^ b;
    let carries = a & b | just_one & *sum;
    *sum ^= just_one;
    carries
}

/// Turns the tallies so that each slot's lie side by side, and adds them to its cell's row.
#[inline(always)]
fn add_strip<S: Simd, C: Tally>(
    simd: S,
    tallies: &[Plane; STRIP],
    slots: &[u16; SLOTS],
    first_column: usize,
    matrix: &mut Matrix<C>,
) {
    let (stride, counts) = (matrix.stride, &mut matrix.row_mut(0)[first_column..]);
    for (quarter, cells) in slots.as_chunks::<STRIP>().0.iter().enumerate() {
        let mut square = [u8x16::splat(simd, 0); STRIP];
        for (row, tally) in square.iter_mut().zip(tallies) {
            *row = u64x2::from_slice(simd, &tally.0[2 * quarter..][..2]).to_bytes();
        }
        for (&cell, tallies) in cells.iter().zip(&transposed(square)) {
            let counts = &mut counts[usize::from(cell) * stride..][..STRIP];
            for (count, &tally) in counts.iter_mut().zip(tallies.as_array()) {
                *count = count.plus(tally.into());
            }
        }
    }
}

#[cold]
fn mark_saturated<C: Tally>(
    tallies: &[Plane],
    slots: &[u16],
    first_column: usize,
    matrix: &mut Matrix<C>,
) {
    for (column, tally) in (first_column..).zip(tallies) {
        let bytes = tally.0.iter().flat_map(|word| word.to_le_bytes());
        for (&cell, _) in slots.iter().zip(bytes).filter(|&(_, byte)| byte == u8::MAX) {
            matrix.row_mut(cell.into())[column] = C::SATURATED;
        }
    }
}
