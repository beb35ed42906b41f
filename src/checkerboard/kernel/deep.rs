//! The deep tally, for long cells: any lane holds any placement, and a pair that fits costs nothing.
//!
//! For one streamed cell, binary adders keep a count for each of the 512 lanes, in four planes.
//! After 16 cells, one transposition turns the 64 planes into a word of 16 nibbles for each lane,
//! which is added to the lane's row of the matrix.

use fearless_simd::prelude::*;
use fearless_simd::{u16x16, u64x4, u64x8};

use super::Tallier;
use super::block::{LANES, Plane, Tables, add_bits, transpose};
use super::matrix::{Matrix, STRIP};
use super::stream::{Stream, with_pairs};
use crate::simd::{prefetch, vectorized};

pub struct Deep<'a>(pub &'a mut Matrix);

impl Tallier for Deep<'_> {
    type Word = u32;

    const SLOT: usize = 1;

    fn add<S: Simd>(&mut self, simd: S, tables: &Tables, cells: &[u16], stream: Stream<u32>) {
        let cells: &[u16; LANES] = cells.first_chunk().expect("every lane has a cell");
        let streamed_cells = stream.starts.len() - 1;
        let mut digits = [Plane::default(); 4 * STRIP];
        for first in (0..streamed_cells).step_by(STRIP) {
            let starts = &stream.starts[first..=streamed_cells.min(first + STRIP)];
            if starts.len() <= STRIP {
                digits.fill(Plane::default());
            }
            let mut strip = Strip { matrix: self.0, cells, first, digits: &mut digits };
            with_pairs!(stream.pairs, PAIRS in [1, 2, 3, 4] => vectorized!(
                simd,
                strip.sum::<S, PAIRS>(simd, tables, stream.words, starts)
            ));
            vectorized!(simd, strip.add_to_matrix(simd));
        }
    }
}

/// The counts of a block's lanes against 16 streamed cells.
struct Strip<'a> {
    matrix: &'a mut Matrix,
    cells: &'a [u16; LANES],
    /// The first of the streamed cells.
    first: usize,
    digits: &'a mut [Plane; 4 * STRIP],
}

impl Strip<'_> {
    #[inline(always)]
    fn sum<S: Simd, const PAIRS: usize>(
        &mut self,
        simd: S,
        tables: &Tables,
        words: &[u32],
        starts: &[u32],
    ) {
        for (column, cell) in starts.windows(2).enumerate() {
            if self.first % 32 == 0 {
                self.prefetch_rows(simd, column);
            }
            let mut digits = [u64x8::splat(simd, 0); 4];
            let (quartets, rest) = words[cell[0] as usize..cell[1] as usize].as_chunks::<4>();
            for quartet in quartets {
                self.add_quartet::<S, PAIRS>(simd, tables, quartet, column, &mut digits);
            }
            // Padding the rest costs less than a second loop of unforeseeable length.
            let after = &words[cell[1] as usize - rest.len()..][..3];
            let mut last = [Tables::MISFIT; 4];
            for (index, (last, &word)) in last.iter_mut().zip(after).enumerate() {
                *last = std::hint::select_unpredictable(index < rest.len(), word, *last);
            }
            self.add_quartet::<S, PAIRS>(simd, tables, &last, column, &mut digits);

            let planes = &mut self.digits[4 * nibble_of(column % STRIP)..][..4];
            planes.iter_mut().zip(digits).for_each(|(plane, digit)| plane.0 = *digit);
        }
    }

    /// The matrix is larger than the near caches, so each cell fetches its share of the rows.
    #[inline(always)]
    fn prefetch_rows<S: Simd>(&self, simd: S, column: usize) {
        let counts = self.matrix.rows_from(0).as_ptr().wrapping_add(self.first);
        for &cell in &self.cells.as_chunks::<{ LANES / STRIP }>().0[column % STRIP] {
            prefetch(simd, counts.wrapping_add(usize::from(cell) * self.matrix.stride));
        }
    }

    #[inline(always)]
    fn add_quartet<S: Simd, const PAIRS: usize>(
        &mut self,
        simd: S,
        tables: &Tables,
        quartet: &[u32; 4],
        column: usize,
        [ones, twos, fours, eights]: &mut [u64x8<S>; 4],
    ) {
        let mut carries = [*twos; 2];
        for (carry, [a, b]) in carries.iter_mut().zip(quartet.as_chunks().0) {
            let a = tables.fits::<S, PAIRS>(simd, a);
            *carry = add_bits(ones, a, tables.fits::<S, PAIRS>(simd, b));
        }
        let to_fours = add_bits(twos, carries[0], carries[1]);
        let to_eights = *fours & to_fours;
        let sixteens = *eights & to_eights;
        *fours ^= to_fours;
        *eights ^= to_eights;
        if !is_zero(sixteens) {
            rarely();
            for (cells, mut lanes) in self.cells.as_chunks::<64>().0.iter().zip(*sixteens) {
                while lanes != 0 {
                    self.matrix.add(
                        cells[lanes.trailing_zeros() as usize],
                        self.first + column,
                        16,
                    );
                    lanes &= lanes - 1;
                }
            }
        }
    }

    #[inline(always)]
    fn add_to_matrix<S: Simd>(&mut self, simd: S) {
        transpose(simd, self.digits);
        let strips_per_row = self.matrix.stride / STRIP;
        let strips = self.matrix.counts_mut()[self.first..].as_chunks_mut::<STRIP>().0;
        let shifts = u64x4::load_array(simd, [0, 4, 8, 12]);
        for (bit, nibbles) in self.digits.iter().enumerate() {
            for (word, &nibbles) in nibbles.0.iter().enumerate() {
                let sums = (u64x4::splat(simd, nibbles) >> shifts).bitcast::<u16x16<S>>() & 15;
                let strip = &mut strips[usize::from(self.cells[64 * word + bit]) * strips_per_row];
                *strip = *u16x16::load_array_ref(simd, strip).saturating_add(sums);
            }
        }
    }
}

/// Marks a branch as seldom taken.
#[cold]
fn rarely() {}

#[inline(always)]
fn is_zero<S: Simd>(plane: u64x8<S>) -> bool {
    if S::u64s::LEN == 8 {
        return plane.simd_eq(0).all_true();
    }
    let (low, high) = plane.split();
    (low | high).simd_eq(0).all_true()
}

/// Which nibble of a lane's word counts a column. Four shifts then put them all in order.
#[inline(always)]
fn nibble_of(column: usize) -> usize {
    let quarter = if cfg!(target_endian = "little") { column % 4 } else { 3 - column % 4 };
    4 * quarter + column / 4
}
