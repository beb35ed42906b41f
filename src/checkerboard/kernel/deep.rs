//! The deep tally, for long cells: any lane holds any placement, and a pair that fits costs nothing.
//!
//! For one streamed cell, binary adders keep a count for each of the 512 lanes, in four planes.
//! One transposition turns the 64 planes of 16 cells into a word of 16 nibbles for each lane. Two
//! such words are added to one cache line of the lane's row in the matrix.

use std::marker::PhantomData;

use fearless_simd::prelude::*;
use fearless_simd::{u16x16, u64x4, u64x8};

use super::Tallier;
use super::block::{LANES, Plane, Tables, Upcoming, add_bits, transpose};
use super::matrix::{Matrix, STRIP};
use super::stream::{Stream, Word, with_pairs};
use crate::simd::{prefetch, vectorized};

/// The streamed cells whose counts fill a cache line.
const LINE: usize = 2 * STRIP;

/// The most queens in a streamed placement. Fuller colours are the sparse tally's.
pub const MOST_DEEP_QUEENS: usize = 10;

pub struct Deep<'a, W> {
    word: PhantomData<W>,
    matrix: &'a mut Matrix,
    /// For each strip of a line, the four binary digits of each cell's counts.
    digits: [[Plane; 4 * STRIP]; 2],
    /// For each lane, the strips of the matrix before its row.
    rows: [u32; LANES],
}

impl<W: Word> Tallier for Deep<'_, W> {
    type Word = W;

    const SLOT: usize = 1;

    fn add<S: Simd>(
        &mut self,
        simd: S,
        tables: &Tables,
        cells: &[u16],
        stream: Stream<W>,
        mut next: Upcoming,
    ) {
        let strips = (self.matrix.stride / STRIP) as u32;
        vectorized!(
            simd,
            for (row, &cell) in self.rows.iter_mut().zip(cells) {
                *row = u32::from(cell) * strips;
            }
        );
        let streamed_cells = stream.starts.len() - 1;
        for first in (0..streamed_cells).step_by(LINE) {
            let cells = LINE.min(streamed_cells - first);
            if !cells.is_multiple_of(STRIP) {
                self.digits[cells / STRIP].fill(Plane::default());
            }
            let line = Stream { starts: &stream.starts[first..=first + cells], ..stream };
            with_pairs!(stream.pairs, PAIRS in [1, 2, 3, 4, 5] => vectorized!(
                simd,
                self.sum_line::<S, PAIRS>(simd, tables, line, first, &mut next)
            ));
            match cells > STRIP {
                true => vectorized!(simd, self.add_line::<S, 2>(simd, first)),
                false => vectorized!(simd, self.add_line::<S, 1>(simd, first)),
            }
        }
    }
}

impl<'a, W: Word> Deep<'a, W> {
    pub fn new(matrix: &'a mut Matrix) -> Self {
        Self {
            word: PhantomData,
            matrix,
            digits: [[Plane::default(); 4 * STRIP]; 2],
            rows: [0; LANES],
        }
    }

    /// Counts the cells of `line`, the first of which has that column of the matrix.
    #[inline(always)]
    fn sum_line<S: Simd, const PAIRS: usize>(
        &mut self,
        simd: S,
        tables: &Tables,
        line: Stream<W>,
        first: usize,
        next: &mut Upcoming,
    ) {
        let matrix = self.matrix.rows_from(0).as_ptr().wrapping_add(first).cast::<[u16; STRIP]>();
        for (index, cell) in (0..LINE).zip(line.starts.windows(2)) {
            // The matrix is larger than the near caches, so each cell fetches its share of the rows.
            next.fetch::<S, 2>(simd);
            for &row in &self.rows.as_chunks::<{ LANES / LINE }>().0[index] {
                prefetch(simd, matrix.wrapping_add(row as usize));
            }

            let mut digits = [u64x8::splat(simd, 0); 5];
            let length = (cell[1] - cell[0]) as usize;
            let whole = length.saturating_sub(1) / 4;
            let words = &line.words[cell[0] as usize..][..4 * whole + 4];
            let (last, quartets) = words.as_chunks::<4>().0.split_last().expect("there is one");
            // Five digits count to 31: seven quartets at first, and four once the fifth is emptied.
            let mut room = 7;
            for quartet in quartets {
                add_quartet::<S, PAIRS, W>(simd, tables, quartet, &mut digits);
                room -= 1;
                if room == 0 {
                    self.empty_sixteens(&mut digits[4], first + index);
                    room = 4;
                }
            }
            // Padding the last costs less than a second loop of unforeseeable length.
            let padded = std::array::from_fn(|word| {
                std::hint::select_unpredictable(
                    4 * whole + word < length,
                    last[word],
                    W::truncated(Tables::MISFIT.into()),
                )
            });
            add_quartet::<S, PAIRS, W>(simd, tables, &padded, &mut digits);
            self.empty_sixteens(&mut digits[4], first + index);

            let planes = &mut self.digits[index / STRIP][4 * nibble_of(index % STRIP)..][..4];
            planes.iter_mut().zip(digits).for_each(|(plane, digit)| plane.0 = *digit);
        }
    }

    /// Inlined, since a call would cost the loop around it its registers.
    #[inline(always)]
    fn empty_sixteens<S: Simd>(&mut self, sixteens: &mut u64x8<S>, column: usize) {
        if is_zero(*sixteens) {
            return;
        }
        rarely();
        let mut lanes = **sixteens;
        *sixteens &= 0;
        let counts = self.matrix.counts_mut();
        let mut words =
            (0..8).fold(0u32, |words, word| words | u32::from(lanes[word] != 0) << word);
        while words != 0 {
            let word = words.trailing_zeros() as usize % 8;
            let lane = 64 * word + lanes[word].trailing_zeros() as usize % 64;
            let count = &mut counts[STRIP * self.rows[lane] as usize + column];
            *count = count.saturating_add(16);
            lanes[word] &= lanes[word] - 1;
            words ^= u32::from(lanes[word] == 0) << word;
        }
    }

    #[inline(always)]
    fn add_line<S: Simd, const STRIPS: usize>(&mut self, simd: S, first: usize) {
        for digits in &mut self.digits[..STRIPS] {
            transpose(simd, digits);
        }
        let strips = self.matrix.counts_mut()[first..].as_chunks_mut::<STRIP>().0;
        let last_line = strips.len().checked_sub(STRIPS).expect("the matrix has a row");
        let shifts = u64x4::load_array(simd, [0, 4, 8, 12]);
        for (word, rows) in self.rows.as_chunks::<64>().0.iter().enumerate() {
            for (first_bit, &rows) in (0..64).step_by(8).zip(rows.as_chunks::<8>().0) {
                // All eight rows are found before any is written: see `sift::ABREAST`.
                for (bit, row) in (first_bit..).zip(rows) {
                    assert!(row as usize <= last_line);
                    for (strip, digits) in
                        strips[row as usize..][..STRIPS].iter_mut().zip(&self.digits)
                    {
                        let nibbles = u64x4::splat(simd, digits[bit % 64].0[word]) >> shifts;
                        *strip = *u16x16::load_array_ref(simd, strip)
                            .saturating_add(nibbles.bitcast::<u16x16<S>>() & 15);
                    }
                }
            }
        }
    }
}

#[inline(always)]
fn add_quartet<S: Simd, const PAIRS: usize, W: Word>(
    simd: S,
    tables: &Tables,
    quartet: &[W; 4],
    [ones, twos, higher @ ..]: &mut [u64x8<S>; 5],
) {
    let mut carries = [*twos; 2];
    for (carry, [a, b]) in carries.iter_mut().zip(quartet.as_chunks().0) {
        let a = tables.fits::<S, PAIRS>(simd, a);
        *carry = add_bits(ones, a, tables.fits::<S, PAIRS>(simd, b));
    }
    let mut carry = add_bits(twos, carries[0], carries[1]);
    for digit in higher {
        (*digit, carry) = (*digit ^ carry, *digit & carry);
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
