//! Sifting: copying those placements of a stream that leave one diagonal free.
//!
//! Below a fork of the tree, every stored placement takes the fork's diagonal. A streamed placement
//! that takes it too cannot fit any of them, so it is dropped here, once, instead of being tested
//! against every block below. The copy is made with vector instructions and no branches, since
//! whether a placement passes cannot be predicted.

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::stream::{Open, SLACK, Squares, Stream, Word};
use crate::simd::packed;

/// This many vectors are tested before any of them is stored. Many hosts turn speculative store
/// bypass off for security, and there a load has to wait until the address of every earlier store
/// is known.
const ABREAST: usize = 8;

/// Recognises the placements that take one diagonal. A placement has a nibble for each row, which
/// holds the column of that row's queen. It takes the diagonal if any nibble equals the sieve's.
#[derive(Clone, Copy)]
pub struct Sieve {
    /// The column at which the diagonal crosses each row.
    columns: u64,
    /// A 1 in the nibble of each row that the diagonal crosses, and a 0 in the others.
    ones: u64,
    /// The same squares, as a set for each nibble.
    crossed: Open,
}

/// Room for a sifted stream.
#[derive(Clone, Default)]
pub struct Sifted<W> {
    words: Vec<W>,
    starts: Vec<u32>,
    /// For each group of placements in the unsifted stream: how many were kept before that group,
    /// and a mask of those kept from it.
    kept: Vec<(u32, u64)>,
}

impl Sieve {
    /// One for each diagonal.
    pub fn all(squares: &Squares) -> [Self; 64] {
        let mut sieves = [Self { columns: 0, ones: 0, crossed: [0; 16] }; 64];
        for (nibble, row) in squares.diagonals.iter().enumerate() {
            for (column, diagonals) in (0u64..).zip(&row[..squares.width]) {
                for &diagonal in diagonals {
                    let sieve = &mut sieves[usize::from(diagonal)];
                    sieve.columns |= column << (4 * nibble);
                    sieve.ones |= 1 << (4 * nibble);
                    sieve.crossed[nibble] = 1 << column;
                }
            }
        }
        sieves
    }

    /// The squares on which the placements can still stand after this sift.
    pub fn narrow(&self, open: &Open) -> Open {
        std::array::from_fn(|nibble| open[nibble] & !self.crossed[nibble])
    }

    #[simd]
    pub fn sift<'a, S: Simd, W: Word>(
        &self,
        simd: S,
        from: Stream<W>,
        to: &'a mut Sifted<W>,
    ) -> Stream<'a, W> {
        let width = W::Vector::<S>::LEN;
        // A group's mask fills at most a word.
        let group = (ABREAST * width).min(64);
        let groups = from.len() / group + 1;
        if to.words.len() < groups * group + SLACK || to.kept.len() < groups {
            // Fresh pages cost no memory until they are written, and half never will be.
            to.words = bytemuck::zeroed_vec((groups * group + SLACK).next_power_of_two());
            to.kept = vec![(0, 0); to.words.len() / group];
        }
        let columns = W::Vector::<S>::splat(simd, W::truncated(self.columns));
        let ones = W::Vector::<S>::splat(simd, W::truncated(self.ones));

        let words = &mut to.words[..];
        let mut kept = 0;
        for (placements, record) in
            from.words[..groups * group].chunks_exact(group).zip(&mut to.kept)
        {
            let mut passed = [ones; ABREAST];
            let mut mask = 0;
            for (index, placements) in placements.chunks_exact(width).enumerate() {
                let placements = W::Vector::<S>::from_slice(simd, placements);
                // Subtracting one from those nibbles borrows if, and only if, one of them is zero.
                let difference = placements ^ columns;
                let passes = ((difference - ones) & !difference & ones << 3).simd_eq(W::default());
                [passed[index]] = packed(simd, [placements], passes);
                mask |= passes.to_bitmask() << (index * width);
            }
            *record = (kept as u32, mask);
            let room = &mut words[kept..kept + 2 * group];
            for (index, passed) in passed.iter().enumerate().take(group / width) {
                let at = (mask & !(u64::MAX << (index * width))).count_ones() as usize % group;
                passed.store_slice(&mut room[at..at + width]);
            }
            kept += mask.count_ones() as usize;
        }

        to.starts.resize(from.starts.len(), 0);
        for (sifted, &start) in to.starts.iter_mut().zip(from.starts) {
            let (before, mask) = to.kept[start as usize / group];
            *sifted = before + (mask & !(u64::MAX << (start as usize % group))).count_ones();
        }
        Stream { words, starts: &to.starts, pairs: from.pairs }
    }
}
