//! The last step: the sum of weight × black × white over the column sets of one set of rows.

use fearless_simd::prelude::*;
use fearless_simd::{u16x8, u16x16, u32x8};

use super::class::{Class, Lines};
use super::lattice::{Both, Colour};
use super::matrix::{Matrix, Tally};
use super::reference::{self, ByParity};
use crate::cancel::{Cancel, Stoppable};
use crate::simd::{load, store, transposed, vectorized};

/// Below this, a row of a chunk's 512 products adds up to less than 2^31.
const SMALL: u16 = 1 << 11;
const MOST_CELLS: usize = 512;

/// The keys that share one set of rows.
pub(super) struct Keys<'a> {
    pub colours: &'a Both<Colour>,
    pub cancel: &'a Cancel,
    pub class: &'a Class,
    pub pivot: &'a Lines,
    pub even_rows: &'a Lines,
    pub even_columns: &'a [Lines],
    pub odd_columns: &'a [Lines],
}

/// One pivot's part of a matrix. Black has a row for each odd column set and a column for each
/// even one; white has them the other way round.
#[derive(Clone, Copy)]
pub(super) struct Part<'a, C> {
    counts: &'a [C],
    stride: usize,
}

impl<'a, C: Tally> Part<'a, C> {
    pub fn new(matrix: &'a Matrix<C>, first_row: usize) -> Self {
        Self { counts: &matrix.counts()[first_row * matrix.stride..], stride: matrix.stride }
    }

    pub fn row(self, row: usize, len: usize) -> &'a [C] {
        &self.counts[row * self.stride..][..len]
    }

    fn narrow(self) -> Option<Part<'a, u16>> {
        Some(Part { counts: C::narrow(self.counts)?, stride: self.stride })
    }

    #[inline(always)]
    fn get(self, row: usize, column: usize) -> C {
        self.counts[row * self.stride + column]
    }
}

impl Keys<'_> {
    pub fn join<S: Simd, C: Tally>(&self, simd: S, parts: Both<Part<C>>) -> Stoppable<u128> {
        if let (Some(black), Some(white)) = (parts.black.narrow(), parts.white.narrow())
            && let Some(sum) = vectorized!(simd, self.join_small(simd, black, white))
        {
            return Ok(sum.into());
        }
        let mut sum = 0;
        for (odd, odd_columns) in self.odd_columns.iter().enumerate() {
            for (even, even_columns) in self.even_columns.iter().enumerate() {
                let (black, white) = (parts.black.get(odd, even), parts.white.get(even, odd));
                sum += match black.max(white) == C::SATURATED {
                    true => self.count_plainly(even_columns, odd_columns)?,
                    false => self.term(even_columns, odd_columns, black.into(), white.into()),
                };
            }
        }
        Ok(sum)
    }

    /// One key's term of the sum, by the reference's plain loops.
    pub fn count_plainly(&self, even_columns: &Lines, odd_columns: &Lines) -> Stoppable<u128> {
        let by_colour = |even: &Lines, odd: &Lines| Both {
            black: ByParity { even: even.black, odd: odd.black },
            white: ByParity { even: even.white, odd: odd.white },
        };
        let (rows, columns) =
            (by_colour(self.even_rows, self.pivot), by_colour(even_columns, odd_columns));
        let Both { black, white } = reference::count_key(self.colours, rows, columns, self.cancel)?;
        Ok(self.term(even_columns, odd_columns, black, white))
    }

    fn term(&self, even_columns: &Lines, odd_columns: &Lines, black: u64, white: u64) -> u128 {
        u128::from(self.weight(even_columns, odd_columns)) * u128::from(black) * u128::from(white)
    }

    /// The two sets may come in either order.
    #[inline(always)]
    pub fn weight(&self, even_columns: &Lines, odd_columns: &Lines) -> u64 {
        self.class.weight(self.pivot, [self.even_rows, even_columns, odd_columns]).into()
    }

    /// The same sum on vectors, unless a count turns out too large for them.
    #[inline(always)]
    fn join_small<S: Simd>(&self, simd: S, black: Part<u16>, white: Part<u16>) -> Option<u64> {
        // All even column sets weigh the same, except the one or two that tie with the pivot.
        let untied = self.even_columns.partition_point(|set| set.rank < self.pivot.rank);
        let padded = untied.next_multiple_of(16);
        let mut turned = [[0; MOST_CELLS + 16]; 8];
        let (mut sum, mut peak) = (0, u16x16::splat(simd, 0));

        for (first, strip) in (0..).step_by(8).zip(self.odd_columns.chunks(8)) {
            for even in (0..untied).step_by(8) {
                let mut square = [u16x8::splat(simd, 0); 8];
                for (row, vector) in square.iter_mut().enumerate() {
                    *vector = load(simd, white.counts, (even + row) * white.stride + first);
                }
                for (row, vector) in turned.iter_mut().zip(transposed(square)) {
                    store(vector, row, even);
                }
            }
            for ((odd, odd_columns), whites) in (first..).zip(strip).zip(&mut turned) {
                store(u16x16::splat(simd, 0), whites, untied);
                let blacks = &black.counts[odd * black.stride..][..padded];
                let mut products = u32x8::splat(simd, 0);
                for (blacks, whites) in blacks.as_chunks().0.iter().zip(whites.as_chunks().0) {
                    let blacks = u16x16::load_array_ref(simd, blacks);
                    let whites = u16x16::load_array_ref(simd, whites);
                    peak = peak.max(blacks.max(whites));
                    products += blacks
                        .cast_signed()
                        .pairwise_dot_product(whites.cast_signed())
                        .cast_unsigned();
                }
                if untied > 0 {
                    let weight = self.weight(&self.even_columns[0], odd_columns);
                    sum += weight * u64::from(products.reduce_sum());
                }
                for (even, even_columns) in self.even_columns.iter().enumerate().skip(untied) {
                    let (black, white) = (black.get(odd, even), white.get(even, odd));
                    peak = peak.max(black.max(white));
                    sum += self.weight(even_columns, odd_columns)
                        * u64::from(black)
                        * u64::from(white);
                }
            }
        }
        (peak.reduce_max() < SMALL).then_some(sum)
    }
}
