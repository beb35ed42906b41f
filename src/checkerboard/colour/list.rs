//! Listing the placements of some cells.
//!
//! A *list* holds every placement on one set of rows, for several sets of columns, sorted by cell.
//! The cells share their rows so that one list can be tested with one set of tables. Cells of up to
//! seven queens are listed from [permutations](super::permutations), and longer ones by the vector
//! backtracker.

use fearless_simd::dispatch;

use super::grid::{Chunk, Grid};
use super::permutations::{MOST_QUEENS, Permutations};
use crate::bits;
use crate::cancel::{Cancel, Stoppable};
use crate::checkerboard::kernel::{SLACK, Squares, Word};
use crate::search::{Listing, Seed};
use crate::simd::Vectors;

/// All placements on one set of rows and any of several sets of columns.
#[derive(Debug)]
pub struct List {
    pub(super) squares: Squares,
    pub(super) words: Words,
    /// Where each cell starts, and then the end.
    pub(super) starts: Vec<u32>,
    /// The grid's number for the first cell.
    pub(super) first_cell: usize,
    pub cells: usize,
}

/// The placements, in the narrowest words that have a nibble for each queen.
#[derive(Debug)]
pub(super) enum Words {
    Narrow(Vec<u32>),
    Wide(Vec<u64>),
}

impl List {
    pub const MOST_NARROW_QUEENS: usize = 8;

    /// The most cells that a list of placements of this many queens can number.
    pub fn most_cells(queens: usize) -> usize {
        1 << (64 - 8 * queens.div_ceil(2)).min(16)
    }

    /// Gives its cells the numbers from `first`.
    pub fn number_from(&mut self, first: usize) {
        self.first_cell = first;
    }

    /// Splits each cell by the column in which one queen stands, as a count by column needs.
    /// `columns` gives the set of columns of each cell. The `queen` is counted from the last row.
    pub fn split(&self, queen: usize, columns: impl Iterator<Item = u32>) -> Self {
        let mut starts = vec![0];
        let words = match &self.words {
            Words::Narrow(words) => Words::Narrow(self.regroup(words, queen, columns, &mut starts)),
            Words::Wide(words) => Words::Wide(self.regroup(words, queen, columns, &mut starts)),
        };
        Self {
            squares: self.squares.clone(),
            words,
            first_cell: 0,
            cells: starts.len() - 1,
            starts,
        }
    }

    fn regroup<W: Word + Into<u64>>(
        &self,
        words: &[W],
        queen: usize,
        columns: impl Iterator<Item = u32>,
        starts: &mut Vec<u32>,
    ) -> Vec<W> {
        let column_of = |word: W| (word.into() >> (4 * queen)) as usize % 16;
        let mut regrouped = words.to_vec();
        for (cell, columns) in self.starts.windows(2).zip(columns) {
            let words = &words[cell[0] as usize..cell[1] as usize];
            let (mut next, mut end) = ([0; 16], cell[0]);
            words.iter().for_each(|&word| next[column_of(word)] += 1);
            for column in bits::members(columns) {
                (next[column], end) = (end, end + next[column]);
                starts.push(end);
            }
            for &word in words {
                let at = &mut next[column_of(word)];
                regrouped[*at as usize] = word;
                *at += 1;
            }
        }
        regrouped
    }
}

/// Makes lists: of short cells from permutations, and of long ones with the vector backtracker.
#[derive(Default)]
pub(super) struct Lister {
    /// By the number of queens.
    permutations: [Option<Permutations>; MOST_QUEENS + 1],
    filtered: Vec<u32>,
    search: Listing,
    unsorted: Vec<u64>,
}

impl Lister {
    pub fn list(
        &mut self,
        vectors: Vectors,
        cancel: &Cancel,
        grid: &Grid,
        chunk: &Chunk,
    ) -> Stoppable<List> {
        let (lattice, rows) = (&grid.lattice, grid.rows[chunk.row]);
        let column_sets = &grid.columns[chunk.columns.clone()];
        let squares = lattice.squares(rows);
        let queens = bits::len(rows);
        let mut starts = vec![0; column_sets.len() + 1];
        let words = if let Some(permutations) = self.permutations.get_mut(queens) {
            let permutations = permutations.get_or_insert_with(|| Permutations::new(queens));
            dispatch!(vectors.level, simd => permutations.list(simd, grid, chunk, &mut self.filtered, &mut starts[1..]));
            let end = starts[column_sets.len()] as usize;
            Words::Narrow([&self.filtered[..end], &[0; SLACK]].concat())
        } else {
            // The search tags each placement with its cell, in the bits above its queens.
            assert!(
                column_sets.len() <= List::most_cells(queens),
                "a placement has room for its cell"
            );
            let seed = |(&columns, tag): (&u32, u32)| Seed {
                columns: !columns,
                tag: tag << (4 * (queens % 2)),
                ..Seed::default()
            };
            let seeds: Vec<Seed> = column_sets.iter().zip(0..).map(seed).collect();
            let position = lattice.cell(rows, bits::first(squares.width)).position();
            self.unsorted.clear();
            self.search.list(vectors, (&position, &seeds), 4, cancel, &mut self.unsorted)?;

            let cell_of = |word: u64| word.unbounded_shr(8 * squares.pairs() as u32) as usize;
            self.unsorted.iter().for_each(|&word| starts[cell_of(word) + 1] += 1);
            (1..starts.len()).for_each(|cell| starts[cell] += starts[cell - 1]);
            match queens <= List::MOST_NARROW_QUEENS {
                true => Words::Narrow(sorted(&self.unsorted, &starts, cell_of)),
                false => Words::Wide(sorted(&self.unsorted, &starts, cell_of)),
            }
        };
        let first_cell = chunk.row * grid.columns.len() + chunk.columns.start;
        Ok(List { squares, words, starts, first_cell, cells: column_sets.len() })
    }
}

fn sorted<W: Word>(unsorted: &[u64], starts: &[u32], cell_of: impl Fn(u64) -> usize) -> Vec<W> {
    let mut words = bytemuck::zeroed_vec(unsorted.len() + SLACK);
    let mut next = starts.to_vec();
    for &word in unsorted {
        let at = &mut next[cell_of(word)];
        words[*at as usize] = W::truncated(word);
        *at += 1;
    }
    words
}
