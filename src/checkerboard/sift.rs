//! Sifting a streamed list down a [tree](super::tree).
//!
//! At each branch the stream loses the placements that take the branch's diagonal. What reaches a
//! block is all that need be tested against it.

use fearless_simd::prelude::*;

use super::block::Tables;
use super::placements::{Layout, NIBBLES, Open, Placements, Stream};
use super::tree::{Node, Tree};
use crate::cancel::{Cancel, Stoppable};
use crate::simd::{packed, population, prefetch, store, vectorized};

/// What is done with the stream at each block.
pub(super) trait Visitor {
    /// Whether it reads [`Stream::starts`], which takes time to keep up.
    const NEEDS_STARTS: bool;

    fn visit<S: Simd>(&mut self, simd: S, block: usize, tables: &Tables, stream: Stream);
}

/// Scratch space for sifting.
pub(super) struct Sifter {
    tables: Box<Tables>,
    /// What is left of the stream at each depth of the tree.
    levels: Vec<Level>,
}

impl Default for Sifter {
    fn default() -> Self {
        // Each branch adds a diagonal that its lanes share, and a placement has at most 32.
        Self { tables: bytemuck::zeroed_box(), levels: vec![Level::default(); 32] }
    }
}

#[derive(Clone, Default)]
struct Level {
    words: Vec<u64>,
    starts: Vec<usize>,
    /// For each vector of the stream above, how many were kept before it, and which of its own.
    kept: Vec<(u32, u32)>,
}

impl Sifter {
    /// Shows `visitor` each block with the placements of the list's first `cells` that reach it.
    pub fn sift<S: Simd>(
        &mut self,
        simd: S,
        tree: &Tree,
        (list, cells): (&Placements, usize),
        visitor: &mut impl Visitor,
        cancel: &Cancel,
    ) -> Stoppable<()> {
        let (layout, tables) = (&list.layout, &mut *self.tables);
        let mut descent =
            Descent { simd, tree, layout, sieves: Sieve::all(layout), tables, visitor, cancel };
        descent.descend(&tree.root, list.leading(cells), layout.all_open(), &mut self.levels)
    }
}

struct Descent<'a, S, V> {
    simd: S,
    tree: &'a Tree,
    layout: &'a Layout,
    sieves: [Sieve; 64],
    tables: &'a mut Tables,
    visitor: &'a mut V,
    cancel: &'a Cancel,
}

impl<S: Simd, V: Visitor> Descent<'_, S, V> {
    fn descend(
        &mut self,
        node: &Node,
        stream: Stream,
        open: Open,
        levels: &mut [Level],
    ) -> Stoppable<()> {
        if stream.words.is_empty() {
            return Ok(());
        }
        let (simd, blocks) = (self.simd, &self.tree.blocks);
        for (diagonal, branch) in &node.branches {
            let (level, deeper) = levels.split_first_mut().expect("the tree is no deeper");
            let sieve = &self.sieves[*diagonal];
            let sifted = vectorized!(simd, sieve.sift::<S, V>(simd, stream, level));
            let open = std::array::from_fn(|nibble| open[nibble] & !sieve.crossed[nibble]);
            self.descend(branch, sifted, open, deeper)?;
        }
        for block in node.blocks.clone() {
            self.cancel.check()?;
            vectorized!(simd, {
                self.tables.fill(simd, blocks.get(block), self.layout, &open);
                for plane in blocks.get((block + 1) % blocks.len()) {
                    prefetch(simd, plane);
                }
            });
            self.visitor.visit(simd, block, self.tables, stream);
        }
        Ok(())
    }
}

/// Spots the placements that take one diagonal: those with a nibble equal to the sieve's.
#[derive(Clone, Copy)]
struct Sieve {
    /// The column at which the diagonal crosses each row.
    columns: u64,
    /// Set in the nibbles where it does not.
    missed: u64,
    /// The same squares, as a set for each nibble.
    crossed: Open,
}

impl Sieve {
    fn all(layout: &Layout) -> [Self; 64] {
        let mut sieves = [Self { columns: 0, missed: NIBBLES, crossed: [0; 16] }; 64];
        for (nibble, row) in layout.squares.iter().enumerate() {
            for (column, diagonals) in (0u64..).zip(&row[..layout.width]) {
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

    /// Subtracting one from each nibble borrows if, and only if, some nibble is zero.
    #[inline(always)]
    fn passes<S: Simd>(&self, placements: S::u64s) -> S::mask64s {
        let difference = (placements ^ self.columns) | self.missed;
        ((difference - NIBBLES) & !difference & (NIBBLES << 3)).simd_eq(0)
    }

    /// Appends those that pass to the first `kept` words, and returns the new length.
    #[inline(always)]
    fn keep<S: Simd, V: Visitor>(
        &self,
        simd: S,
        placements: S::u64s,
        words: &mut [u64],
        kept: usize,
        record: &mut (u32, u32),
    ) -> usize {
        let passes = self.passes::<S>(placements);
        store(packed(simd, [placements], passes)[0], words, kept as u32 as usize);
        if V::NEEDS_STARTS {
            *record = (kept as u32, passes.to_bitmask() as u32);
        }
        kept + population(passes)
    }

    /// Copies the placements that leave the diagonal free.
    #[inline(always)]
    fn sift<'a, S: Simd, V: Visitor>(self, simd: S, from: Stream, to: &'a mut Level) -> Stream<'a> {
        let (len, lanes) = (from.words.len(), S::u64s::LEN);
        if to.words.len() < len + lanes {
            // Fresh pages cost no memory until they are written, and half never will be.
            to.words = vec![0; (len + lanes).next_power_of_two()];
            to.kept = vec![(0, 0); to.words.len() / lanes];
        }
        // The last vector is padded with placements that the sieve will catch.
        let (whole, tail) = from.words.split_at(len - len % lanes);
        let last = S::u64s::from_fn(
            simd,
            #[inline(always)]
            |lane| tail.get(lane).copied().unwrap_or(self.columns),
        );
        let (words, mut kept) = (&mut to.words[..], 0);
        let vectors = whole.chunks_exact(lanes);
        let (records, last_record) = to.kept.split_at_mut(vectors.len());
        for (placements, record) in vectors.zip(records) {
            kept =
                self.keep::<S, V>(simd, S::u64s::from_slice(simd, placements), words, kept, record);
        }
        kept = self.keep::<S, V>(simd, last, words, kept, &mut last_record[0]);
        to.starts.resize(if V::NEEDS_STARTS { from.starts.len() } else { 0 }, 0);
        for (sifted, start) in to.starts.iter_mut().zip(from.starts) {
            let (before, own) = to.kept[start / lanes];
            *sifted = (before + (own & !(u32::MAX << (start % lanes))).count_ones()) as usize;
        }
        // A diagonal that crosses none of the rows catches nothing, not even the padding.
        Stream { words: &words[..kept.min(len)], starts: &to.starts, pairs: from.pairs }
    }
}
