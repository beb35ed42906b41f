//! The last step for a unit, the *join*: the sum, over its keys, of weight × black count × white
//! count.
//!
//! Black's matrix has a row for each set of odd columns, and white's has a row for each set of even
//! columns. So one of them is transposed, in squares of 16 by 16, before they can be multiplied
//! with vectors. Plain loops take over if a count is too large for that.

use std::iter::repeat;

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, u16x16, u32x8, u64x4};
use fearless_simd_macros::simd;

use super::lattices::Lattices;
use crate::board::{ByColour, Colour};
use crate::cancel::{Cancel, Stoppable};
use crate::checkerboard::colour::{Cell, Executor, Matrix, SATURATED, plain};
use crate::plan::checkerboard_1::{Class, Set, Tile, admitted};
use crate::run::Tickets;
use crate::simd::{load, transposed_strips};

/// Below this, 32 products of two counts and two copies add up to less than 2^32.
const SMALL: u16 = 1 << 13;

/// The keys that share one set of rows.
pub(super) struct Keys<'a> {
    lattices: &'a Lattices,
    class: &'a Class,
    pivot: &'a Set,
    even_rows: &'a Set,
    even_columns: &'a [Set],
    odd_columns: &'a [Set],
}

/// One key, and the ways to place each colour's half of the queens in it.
struct Key<'a> {
    even_columns: &'a Set,
    odd_columns: &'a Set,
    weight: u128,
    halves: ByColour<u128>,
}

impl Key<'_> {
    fn weighted(&self) -> u128 {
        self.weight * self.halves.black * self.halves.white
    }
}

/// One pivot's part of a matrix. Black has a row for each odd column set and a column for each
/// even one; white has them the other way round.
#[derive(Clone, Copy)]
pub(super) struct MatrixRows<'a> {
    pub counts: &'a [u16],
    pub stride: usize,
}

impl<'a> MatrixRows<'a> {
    pub fn new(matrix: &'a Matrix, first_row: usize) -> Self {
        Self { counts: matrix.rows_from(first_row), stride: matrix.stride }
    }

    #[inline(always)]
    pub fn get(self, row: usize, column: usize) -> u16 {
        self.counts[row * self.stride + column]
    }

    #[inline(always)]
    fn strip<S: Simd>(self, simd: S, row: usize, first_column: usize) -> u16x16<S> {
        load(simd, self.counts, row * self.stride + first_column)
    }
}

impl<'a> Keys<'a> {
    pub fn new(lattices: &'a Lattices, tile: &'a Tile, pivot: &'a Set, even_rows: &'a Set) -> Self {
        let even_columns = admitted(tile.even_columns, pivot);
        let odd_columns = admitted(tile.odd_columns, pivot);
        Self { lattices, class: tile.class, pivot, even_rows, even_columns, odd_columns }
    }

    /// The sum over these keys.
    pub fn join(&self, executor: &Executor, parts: ByColour<MatrixRows>) -> Stoppable<u128> {
        let ByColour { black, white } = parts;
        match dispatch!(executor.vectors.level, simd => self.join_small(simd, black, white)) {
            Some(sum) => Ok(sum.into()),
            None => self.each(parts, executor.crew.cancel).map(|key| Ok(key?.weighted())).sum(),
        }
    }

    /// Hands the tickets of these keys on to their solutions.
    pub fn find(
        &self,
        parts: ByColour<MatrixRows>,
        mut tickets: Tickets,
        cancel: &Cancel,
    ) -> Stoppable<()> {
        let mut keys = self.each(parts, cancel);
        while let Some(key) = keys.next().filter(|_| !tickets.is_empty()).transpose()? {
            let Some(own) = tickets.take(key.weighted()) else { continue };
            let half = |colour, index: u128| {
                let [streamed, sliced] = self.cells(colour, key.even_columns, key.odd_columns);
                plain::nth(streamed, sliced, index as usize, cancel)
            };
            own.award_each(key.weight, |index| {
                let (black, white) = (index % key.halves.black, index / key.halves.black);
                Ok([half(Colour::Black, black)?, half(Colour::White, white)?].concat())
            })?;
        }
        Ok(())
    }

    /// The keys one by one. A count that saturated is counted again.
    fn each(
        &self,
        ByColour { black, white }: ByColour<MatrixRows>,
        cancel: &Cancel,
    ) -> impl Iterator<Item = Stoppable<Key<'a>>> {
        let evens = 0..self.even_columns.len();
        let places =
            (0..self.odd_columns.len()).flat_map(move |odd| evens.clone().zip(repeat(odd)));
        places.map(move |(even, odd)| {
            let (even_columns, odd_columns) = (&self.even_columns[even], &self.odd_columns[odd]);
            let exact = |colour, count: u16| {
                if count < SATURATED {
                    return Ok(u128::from(count));
                }
                let [streamed, sliced] = self.cells(colour, even_columns, odd_columns);
                plain::count(streamed, sliced, cancel).map(u128::from)
            };
            let halves = ByColour {
                black: exact(Colour::Black, black.get(odd, even))?,
                white: exact(Colour::White, white.get(even, odd))?,
            };
            let weight = self.weight(even_columns, odd_columns).into();
            Ok(Key { even_columns, odd_columns, weight, halves })
        })
    }

    /// Where one colour's queens stand in a key: those on the even rows, and those on the odd rows.
    fn cells(&self, colour: Colour, even_columns: &Set, odd_columns: &Set) -> [Cell<'a>; 2] {
        let (streamed, sliced) = match colour {
            Colour::Black => (even_columns, odd_columns),
            Colour::White => (odd_columns, even_columns),
        };
        [
            self.lattices.even_rows[colour].cell(self.even_rows.of(colour), streamed.of(colour)),
            self.lattices.odd_rows[colour].cell(self.pivot.of(colour), sliced.of(colour)),
        ]
    }

    #[inline(always)]
    fn weight(&self, even_columns: &Set, odd_columns: &Set) -> u64 {
        self.class.weight(self.pivot, [self.even_rows, even_columns, odd_columns]).into()
    }

    /// The same sum on vectors, unless a count turns out too large for them.
    #[simd]
    fn join_small<S: Simd>(&self, simd: S, black: MatrixRows, white: MatrixRows) -> Option<u64> {
        // Nearly all keys have the same weight, apart from a factor for the copies of their odd
        // columns. The exceptions are the few sets of columns that tie in rank with the pivot,
        // which are added afterwards.
        let [evens, odds] = [self.even_columns, self.odd_columns]
            .map(|sets| sets.partition_point(|set| set.rank < self.pivot.rank));
        let mut untied = u64x4::splat(simd, 0);
        let mut peak = u16x16::splat(simd, 0);
        for (odd, strip) in (0..).step_by(16).zip(self.odd_columns[..odds].chunks(16)) {
            let copies =
                u16x16::from_fn(simd, |lane| strip.get(lane).map_or(0, |set| set.copies as u16));
            for even in (0..evens).step_by(16) {
                let is_wanted =
                    u16x16::from_fn(simd, |lane| lane as u16).simd_lt((evens - even) as u16);
                let mut square = [u16x16::splat(simd, 0); 16];
                for (row, blacks) in (odd..).zip(&mut square) {
                    *blacks = is_wanted.select(black.strip(simd, row, even), *blacks);
                }
                let mut products = u32x8::splat(simd, 0);
                for (row, blacks) in (even..).zip(transposed_strips(square)) {
                    let whites = white.strip(simd, row, odd);
                    peak = peak.max(blacks.max(whites));
                    let whites = (whites * copies).cast_signed();
                    products += blacks.cast_signed().pairwise_dot_product(whites).cast_unsigned();
                }
                untied += products.pairwise_widening_add();
            }
        }
        let usual = &Set { rank: 0, copies: 1, ..*self.pivot };
        let mut sum = self.weight(usual, usual) * untied.reduce_sum();

        let mut peak = peak.reduce_max();
        let mut product = |even: usize, odd: usize| {
            let [black, white] = [black.get(odd, even), white.get(even, odd)];
            peak = peak.max(black.max(white));
            u64::from(black) * u64::from(white)
        };
        for (odd, set) in self.odd_columns.iter().enumerate().skip(odds) {
            sum += self.weight(usual, set) * (0..evens).map(|even| product(even, odd)).sum::<u64>();
        }
        for (even, tied) in self.even_columns.iter().enumerate().skip(evens) {
            for (odd, set) in self.odd_columns.iter().enumerate() {
                sum += self.weight(tied, set) * product(even, odd);
            }
        }
        (peak < SMALL).then_some(sum)
    }
}
