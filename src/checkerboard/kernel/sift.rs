//! Sifting: copying the placements of a stream that leave one diagonal free.

use fearless_simd::prelude::*;

use super::stream::{Open, SLACK, Squares, Stream, Word};
use crate::simd::packed;

/// The low bit of every nibble.
const NIBBLES: u64 = 0x1111_1111_1111_1111;

/// Spots the placements that take one diagonal: those with a nibble equal to the sieve's.
#[derive(Clone, Copy)]
pub struct Sieve {
    /// The column at which the diagonal crosses each row.
    columns: u64,
    /// Set in the nibbles where it does not.
    missed: u64,
    /// The same squares, as a set for each nibble.
    crossed: Open,
}

/// Room for a sifted stream.
#[derive(Clone, Default)]
pub struct Sifted<W> {
    words: Vec<W>,
    starts: Vec<u32>,
    /// For each vector of the stream above, how many were kept before it, and which of its own.
    kept: Vec<[u32; 2]>,
}

impl Sieve {
    /// One for each diagonal.
    pub fn all(squares: &Squares) -> [Self; 64] {
        let mut sieves = [Self { columns: 0, missed: NIBBLES, crossed: [0; 16] }; 64];
        for (nibble, row) in squares.diagonals.iter().enumerate() {
            for (column, diagonals) in (0u64..).zip(&row[..squares.width]) {
                for &diagonal in diagonals {
                    let sieve = &mut sieves[usize::from(diagonal)];
                    sieve.columns |= column << (4 * nibble);
                    sieve.missed ^= 1 << (4 * nibble);
                    sieve.crossed[nibble] = 1 << column;
                }
            }
        }
        sieves
    }

    /// The squares that are left to a sifted stream.
    pub fn narrow(&self, open: &Open) -> Open {
        std::array::from_fn(|nibble| open[nibble] & !self.crossed[nibble])
    }

    #[inline(always)]
    pub fn sift<'a, S: Simd, W: Word>(
        &self,
        simd: S,
        from: Stream<W>,
        to: &'a mut Sifted<W>,
    ) -> Stream<'a, W> {
        let width = W::Vector::<S>::LEN;
        let vectors = from.len() / width + 1;
        if to.words.len() < vectors * width + SLACK {
            // Fresh pages cost no memory until they are written, and half never will be.
            to.words = bytemuck::zeroed_vec((vectors * width + SLACK).next_power_of_two());
            to.kept = bytemuck::zeroed_vec(to.words.len() / width);
        }
        let columns = W::Vector::<S>::splat(simd, W::truncated(self.columns));
        let missed = W::Vector::<S>::splat(simd, W::truncated(self.missed));
        let ones = W::Vector::<S>::splat(simd, W::truncated(NIBBLES));

        let words = &mut to.words[..];
        let mut kept = 0u32;
        let placements = from.words[..vectors * width].chunks_exact(width);
        for (placements, record) in placements.zip(&mut to.kept) {
            let placements = W::Vector::<S>::from_slice(simd, placements);
            // Subtracting one from each nibble borrows if, and only if, some nibble is zero.
            let difference = (placements ^ columns) | missed;
            let passes = ((difference - ones) & !difference & ones << 3).simd_eq(W::default());
            let [passed] = packed(simd, [placements], passes);
            passed.store_slice(&mut words[kept as usize..kept as usize + width]);
            *record = [kept, passes.to_bitmask() as u32];
            kept += record[1].count_ones();
        }

        to.starts.resize(from.starts.len(), 0);
        for (sifted, &start) in to.starts.iter_mut().zip(from.starts) {
            let [before, own] = to.kept[start as usize / width];
            *sifted = before + (own & !(u32::MAX << (start as usize % width))).count_ones();
        }
        Stream { words, starts: &to.starts, pairs: from.pairs }
    }
}
