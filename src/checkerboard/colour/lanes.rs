//! Placements that are waiting to be sorted into a tree.
//!
//! A list stores each placement as its columns, which mean something only together with the list's
//! rows. A tree mixes placements from many sets of rows. So each is reduced here to the two things
//! that matter about it: the diagonals that it takes, and the number of its cell.

use super::list::{List, Words};
use super::spares::{Lent, Spares};
use super::tally::Tally;
use crate::cancel::Stoppable;
use crate::checkerboard::kernel::{LANES, Squares, VACANT, Word};
use crate::run::Crew;

/// Placements from any rows, reduced to what matters about each.
pub struct Lanes {
    pub(super) tally: Tally,
    /// The diagonals that each lane takes.
    pub(super) taken: Lent<u64>,
    /// The cell of each slot.
    pub(super) cells: Lent<u16>,
    pub(super) len: usize,
}

impl Lanes {
    /// A cell's number takes 16 bits.
    pub const MOST_CELLS: usize = 1 << 16;

    /// An empty set, with room for this many lanes.
    pub fn new(lanes: usize, tally: Tally, spares: &Spares) -> Self {
        let capacity = lanes.next_multiple_of(LANES);
        Self {
            tally,
            taken: spares.lend(capacity),
            cells: spares.lend(capacity / tally.slot()),
            len: 0,
        }
    }

    /// An empty set with room for this many lanes. It keeps the same memory if that is large
    /// enough, since the system is slow to hand out fresh pages.
    pub fn renewed(self, lanes: usize, spares: &Spares) -> Self {
        let tally = self.tally;
        let capacity = lanes.next_multiple_of(LANES);
        if self.taken.len() >= capacity && self.cells.len() >= capacity / tally.slot() {
            return Self { len: 0, ..self };
        }
        drop(self);
        Self::new(lanes, tally, spares)
    }

    /// The lanes that a list needs, once each of its cells is padded to whole slots.
    pub fn needed(list: &List, tally: Tally) -> usize {
        let lengths = list.starts.windows(2).map(|cell| (cell[1] - cell[0]) as usize);
        lengths.map(|length| length.next_multiple_of(tally.slot())).sum()
    }

    /// Adds lists of a grid whose cell number `origin` is the tree's first.
    pub fn extend(&mut self, crew: &Crew, lists: Vec<List>, origin: usize) -> Stoppable<()> {
        let slot = self.tally.slot();
        let mut taken = &mut self.taken[self.len..];
        let mut cells = &mut self.cells[self.len / slot..];
        let mut parts = Vec::new();
        for list in lists {
            let first_cell = list.first_cell - origin;
            assert!(first_cell + list.cells <= Self::MOST_CELLS, "a cell's number fits");
            let lanes = Self::needed(&list, self.tally);
            let taken = taken.split_off_mut(..lanes).expect("the lanes have room");
            let cells = cells.split_off_mut(..lanes / slot).expect("the lanes have room");
            parts.push((list, first_cell, taken, cells));
            self.len += lanes;
        }
        crew.each(parts, |(list, first_cell, mut taken, mut cells)| {
            let diagonals = Diagonals::new(&list.squares);
            for (number, cell) in (first_cell..).zip(list.starts.windows(2)) {
                let cell = cell[0] as usize..cell[1] as usize;
                let slots = cell.len().div_ceil(slot);
                cells.split_off_mut(..slots).expect("they were counted").fill(number as u16);
                let taken = taken.split_off_mut(..slots * slot).expect("they were counted");
                taken[cell.len()..].fill(VACANT);
                match &list.words {
                    Words::Narrow(words) => diagonals.write(&words[cell], taken),
                    Words::Wide(words) => diagonals.write(&words[cell], taken),
                }
            }
            Ok(())
        })?;
        Ok(())
    }
}

/// For each byte of a placement, the diagonals that each of its values takes.
struct Diagonals(Vec<[u64; 256]>);

impl Diagonals {
    fn new(squares: &Squares) -> Self {
        let in_row = |nibble: usize| {
            let taken = |[rising, falling]: [u8; 2]| 1u64 << rising | 1 << falling;
            squares.diagonals.get(nibble).map_or([0; 16], |row| row.map(taken))
        };
        // A word's unused bytes have tables of zeros, which spares `write` a loop.
        let mut tables = vec![[0; 256]; squares.pairs().next_multiple_of(4)];
        for (pair, table) in tables.iter_mut().enumerate().take(squares.pairs()) {
            let lows = in_row(2 * pair);
            for (entries, high) in table.as_chunks_mut().0.iter_mut().zip(in_row(2 * pair + 1)) {
                *entries = lows.map(|low| low | high);
            }
        }
        Self(tables)
    }

    fn write<W: Word + Into<u64>>(&self, words: &[W], to: &mut [u64]) {
        for (taken, &word) in to.iter_mut().zip(words) {
            let bytes = self.0[..size_of::<W>()].iter().zip(word.into().to_le_bytes());
            *taken = bytes.fold(0, |taken, (table, byte)| taken | table[usize::from(byte)]);
        }
    }
}
