//! The last step for a tile, the *join*: each term is the sum, over its keys, of the black count
//! times the white count.
//!
//! A key is one layout of the rows with one layout of the columns. Its two counts lie at unrelated
//! places in the two colours' tables, so a vector cannot simply run along a row of both. But every
//! layout of the rows visits the columns in the same order. So we take the table rows of sixteen
//! layouts, and transpose them. Then one vector holds the same column of all sixteen, and they are
//! multiplied together.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, u16x16, u32x8, u64x4};
use fearless_simd_macros::simd;

use super::counts::Counts;
use super::shapes::{Layout, Shapes};
use super::tile::Tile;
use crate::board::{ByColour, Colour};
use crate::cancel::Stoppable;
use crate::checkerboard::colour::{Executor, STRIP};
use crate::plan::checkerboard_2::Necklace;
use crate::run::parts;
use crate::simd::{load, prefetch, transposed_strips};

/// One task joins the terms of at most this many Cs and as many Ds. Their transposed counts then
/// stay in the L2 cache.
const NEIGHBOURS: usize = 7;

/// A task must first work out where its columns lie, which takes too long to repay on fewer Bs than
/// this.
const FEWEST_BS: usize = 6;

/// The counts are in no cache, so they are fetched this many strips before they are transposed.
const AHEAD: usize = 6;

/// A layout, as the number of each colour's shape.
type Shaped = ByColour<u32>;

/// Each term's value, by B, then C, then D.
pub(super) fn values(
    &Executor { vectors, crew, .. }: &Executor,
    tile: &Tile,
    counts: &ByColour<Counts>,
) -> Stoppable<Vec<u128>> {
    let row_shapes = ByColour::from_fn(|colour| &counts[colour].rows);
    let rows: Vec<_> = tile.bs.iter().map(|&b| shaped(tile, [tile.a, b], row_shapes)).collect();
    let with_ds =
        |cs: Range<usize>| parts(0..tile.ds.len(), NEIGHBOURS).map(move |ds| (cs.clone(), ds));
    let tasks: Vec<_> = parts(0..tile.cs.len(), NEIGHBOURS).flat_map(with_ds).collect();
    let most_bs = tile.bs.len().div_ceil(crew.parts_for(tasks.len())).max(FEWEST_BS);
    let with_bs = |task: (Range<usize>, Range<usize>)| {
        parts(0..tile.bs.len(), most_bs).map(move |bs| (bs, task.clone()))
    };
    let found = crew.each(tasks.into_iter().flat_map(with_bs).collect(), |(bs, (cs, ds))| {
        let places: Vec<_> = cs.flat_map(|c| ds.clone().map(move |d| (c, d))).collect();
        let mut columns = Columns::new(tile, &places, counts);
        let values_with = |rows: &Vec<Shaped>| {
            crew.cancel.check()?;
            Ok(dispatch!(vectors.level, simd => columns.values(simd, rows)))
        };
        Ok((rows[bs.clone()].iter().map(values_with).collect::<Stoppable<Vec<_>>>()?, bs, places))
    })?;

    let mut values = vec![0; tile.bs.len() * tile.cs.len() * tile.ds.len()];
    for (by_b, bs, places) in found {
        for (b, found) in bs.zip(by_b) {
            for (&(c, d), value) in places.iter().zip(found) {
                values[(b * tile.cs.len() + c) * tile.ds.len() + d] = value;
            }
        }
    }
    Ok(values)
}

fn shaped(tile: &Tile, necklaces: [Necklace; 2], shapes: ByColour<&Shapes>) -> Vec<Shaped> {
    let shaped = |layout: Layout| Shaped {
        black: shapes.black.of(layout) as u32,
        white: shapes.white.of(layout.rest(tile.size())) as u32,
    };
    Layout::all(necklaces).map(shaped).collect()
}

/// What one task needs to know about the columns of its terms.
struct Columns<'a> {
    counts: &'a ByColour<Counts>,
    /// For each term, its layouts as places in `transposed`.
    terms: Vec<Vec<Shaped>>,
    transposed: ByColour<Transposed>,
}

/// Sixteen rows of one colour's counts, transposed.
struct Transposed {
    /// The first column of each strip of columns that the terms use.
    strips: Vec<usize>,
    counts: Vec<[u16; STRIP]>,
}

impl<'a> Columns<'a> {
    fn new(tile: &Tile, places: &[(usize, usize)], counts: &'a ByColour<Counts>) -> Self {
        let shapes = ByColour::from_fn(|colour| &counts[colour].columns);
        let layouts = |&(c, d): &(usize, usize)| shaped(tile, [tile.cs[c], tile.ds[d]], shapes);
        let mut terms: Vec<_> = places.iter().map(layouts).collect();
        let transposed = ByColour::from_fn(|colour| {
            let mut places = vec![u32::MAX; shapes[colour].len().div_ceil(STRIP)];
            terms.iter().flatten().for_each(|layout| places[layout[colour] as usize / STRIP] = 0);
            let mut strips = Vec::new();
            for (strip, place) in places.iter_mut().enumerate().filter(|(_, place)| **place == 0) {
                *place = (STRIP * strips.len()) as u32;
                strips.push(STRIP * strip);
            }
            for column in terms.iter_mut().flatten().map(|layout| &mut layout[colour]) {
                *column = places[*column as usize / STRIP] + *column % STRIP as u32;
            }
            Transposed { counts: vec![[0; STRIP]; STRIP * strips.len()], strips }
        });
        Self { counts, terms, transposed }
    }

    /// The terms' values, given the layouts of their rows.
    fn values<S: Simd>(&mut self, simd: S, rows: &[Shaped]) -> Vec<u128> {
        let mut values = vec![0; self.terms.len()];
        for rows in rows.chunks(STRIP) {
            let peaks = ByColour::from_fn(|colour| {
                let counts = &self.counts[colour];
                let rows = std::array::from_fn(|row| {
                    rows.get(row).map_or(counts.zeros(), |row| counts.row(row[colour] as usize))
                });
                self.transposed[colour].fill(simd, rows)
            });
            match peaks.black.max(peaks.white) <= i16::MAX as u16 {
                true => self.add_small(simd, peaks, &mut values),
                false => self.add_any(rows, &mut values),
            }
        }
        values
    }

    /// Adds the products with vectors. Every count must be below 2^15, and `peaks` has the greatest
    /// of each colour.
    #[simd]
    fn add_small<S: Simd>(&self, simd: S, peaks: ByColour<u16>, values: &mut [u128]) {
        // A step adds two products to 32 bits, and this many steps cannot overflow them.
        let steps = u32::MAX / (2 * u32::from(peaks.black) * u32::from(peaks.white)).max(1);
        let ByColour { black, white } =
            ByColour::from_fn(|colour| &self.transposed[colour].counts[..]);
        for (layouts, value) in self.terms.iter().zip(values) {
            let mut sum = u64x4::splat(simd, 0);
            for layouts in layouts.chunks(steps as usize) {
                let mut products = u32x8::splat(simd, 0);
                for layout in layouts {
                    let black =
                        u16x16::load_array_ref(simd, &black[layout.black as usize]).cast_signed();
                    let white =
                        u16x16::load_array_ref(simd, &white[layout.white as usize]).cast_signed();
                    products += black.pairwise_dot_product(white).cast_unsigned();
                }
                sum += products.pairwise_widening_add();
            }
            *value += u128::from(sum.reduce_sum());
        }
    }

    /// Adds the products in plain loops, however large the counts are.
    fn add_any(&self, rows: &[Shaped], values: &mut [u128]) {
        let count = |colour: Colour, row: &Shaped, layout: &Shaped| {
            let place = layout[colour] as usize;
            let column = self.transposed[colour].strips[place / STRIP] + place % STRIP;
            u128::from(self.counts[colour].get(row[colour] as usize, column))
        };
        for (layouts, value) in self.terms.iter().zip(values) {
            for (row, layout) in
                rows.iter().flat_map(|row| layouts.iter().map(move |layout| (row, layout)))
            {
                *value += count(Colour::Black, row, layout) * count(Colour::White, row, layout);
            }
        }
    }
}

impl Transposed {
    /// Returns the greatest count.
    #[simd]
    fn fill<S: Simd>(&mut self, simd: S, rows: [&[u16]; STRIP]) -> u16 {
        let mut peak = u16x16::splat(simd, 0);
        let ahead = self.strips.iter().cycle().skip(AHEAD);
        for ((&first, &ahead), transposed) in
            self.strips.iter().zip(ahead).zip(self.counts.as_chunks_mut::<STRIP>().0)
        {
            let mut strips = [u16x16::splat(simd, 0); STRIP];
            for (strip, row) in strips.iter_mut().zip(rows) {
                prefetch(simd, row.as_ptr().wrapping_add(ahead));
                *strip = load(simd, row, first);
                peak = peak.max(*strip);
            }
            for (transposed, counts) in transposed.iter_mut().zip(transposed_strips(strips)) {
                *transposed = *counts;
            }
        }
        peak.reduce_max()
    }
}
