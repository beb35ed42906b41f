//! Lists of the ways to place queens on some rows of one lattice.
//!
//! A placement is one word. Each queen's column takes a nibble, so that a byte names the squares
//! of two rows. The bits above the last such byte hold the placement's *cell*: which of the
//! list's column sets it uses.

use super::lattice::Lattice;
use crate::bits;
use crate::cancel::{Cancel, Stoppable};
use crate::search::{Listing, Seed};
use crate::simd::Vectors;

/// The low bit of every nibble.
pub(super) const NIBBLES: u64 = 0x1111_1111_1111_1111;

/// For each nibble, a set of the values that it may have.
pub(super) type Open = [u16; 16];

/// What the nibbles of a list's placements mean.
#[derive(Debug, Default)]
pub(super) struct Layout {
    /// By nibble and then by column, the square's two diagonals.
    pub squares: Vec<[[u8; 2]; 16]>,
    pub width: usize,
}

impl Layout {
    fn new(lattice: &Lattice, rows: u32) -> Self {
        let width = lattice.width();
        let in_row = |row| {
            std::array::from_fn(|column| {
                lattice.diagonals(row, column.min(width - 1)).map(|diagonal| diagonal as u8)
            })
        };
        let mut squares: Vec<_> = bits::members(rows).map(in_row).collect();
        // The search shifts each row in from the right.
        squares.reverse();
        Self { squares, width }
    }

    /// The bytes that hold queens. There is one even with no queens, to spare the kernels a case.
    pub fn pairs(&self) -> usize {
        self.squares.len().div_ceil(2).max(1)
    }

    pub fn all_open(&self) -> Open {
        let row = bits::first(self.width) as u16;
        std::array::from_fn(|nibble| if nibble < self.squares.len() { row } else { 1 })
    }

    /// For each byte, the diagonals that each of its values takes.
    pub fn diagonals_by_pair(&self) -> Vec<[u64; 256]> {
        let taken = |nibble: usize, column: usize| {
            self.squares.get(nibble).map_or(0, |row| 1u64 << row[column][0] | 1 << row[column][1])
        };
        let table = |pair: usize| {
            std::array::from_fn(|byte| taken(2 * pair, byte % 16) | taken(2 * pair + 1, byte / 16))
        };
        (0..self.pairs()).map(table).collect()
    }
}

#[inline(always)]
pub(super) fn cell_of(placement: u64, pairs: usize) -> usize {
    placement.unbounded_shr(8 * pairs as u32) as usize
}

/// All placements on one set of rows and any of several column sets, in order of cell.
#[derive(Debug, Default)]
pub(super) struct Placements {
    pub layout: Layout,
    pub words: Vec<u64>,
    /// Where each cell starts, and then the end.
    pub starts: Vec<usize>,
}

/// Some of a list's placements, still in order of cell.
#[derive(Clone, Copy)]
pub(super) struct Stream<'a> {
    pub words: &'a [u64],
    pub starts: &'a [usize],
    pub pairs: usize,
}

impl Placements {
    /// The placements of the first `cells` cells.
    pub fn leading(&self, cells: usize) -> Stream<'_> {
        let (words, starts) = (&self.words[..self.starts[cells]], &self.starts[..=cells]);
        Stream { words, starts, pairs: self.layout.pairs() }
    }

    pub fn cells(&self) -> impl Iterator<Item = &[u64]> {
        self.starts.windows(2).map(|bounds| &self.words[bounds[0]..bounds[1]])
    }
}

/// Makes lists, with the vector backtracker.
#[derive(Default)]
pub(super) struct Lister {
    search: Listing,
    unsorted: Vec<u64>,
}

impl Lister {
    pub fn list(
        &mut self,
        vectors: Vectors,
        lattice: &Lattice,
        rows: u32,
        column_sets: impl Iterator<Item = u32>,
        cancel: &Cancel,
    ) -> Stoppable<Placements> {
        let layout = Layout::new(lattice, rows);
        let pairs = layout.pairs();
        let padding = 8 * pairs - 4 * layout.squares.len();
        let seed = |(columns, cell): (u32, u32)| Seed {
            columns: !columns,
            tag: cell << padding,
            ..Seed::default()
        };
        let seeds: Vec<Seed> = column_sets.zip(0..).map(seed).collect();
        assert!(seeds.len() <= cell_of(u64::MAX, pairs) + 1, "a chunk's cells fit in a placement");

        let position = lattice.position(rows, bits::first(layout.width));
        self.unsorted.clear();
        self.search.list(vectors, (&position, &seeds), 4, cancel, &mut self.unsorted)?;

        let mut starts = vec![0; seeds.len() + 1];
        self.unsorted.iter().for_each(|&word| starts[cell_of(word, pairs) + 1] += 1);
        (1..starts.len()).for_each(|cell| starts[cell] += starts[cell - 1]);
        let (mut words, mut next) = (vec![0; self.unsorted.len()], starts.clone());
        for &word in &self.unsorted {
            let at = &mut next[cell_of(word, pairs)];
            words[*at] = word;
            *at += 1;
        }
        Ok(Placements { layout, words, starts })
    }
}
