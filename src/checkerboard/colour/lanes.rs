//! Placements on their way into a tree.

use super::list::{List, Words};
use super::pages::Pages;
use super::{Executor, Tally};
use crate::cancel::Stoppable;
use crate::checkerboard::kernel::{LANES, VACANT};

/// Placements from any rows, reduced to what matters about each.
pub struct Lanes {
    pub(super) tally: Tally,
    /// The diagonals that each lane takes.
    pub(super) taken: Pages<u64>,
    /// The cell of each slot.
    pub(super) cells: Pages<u16>,
    pub(super) len: usize,
}

impl Lanes {
    /// A cell's number takes 16 bits.
    pub const MOST_CELLS: usize = 1 << 16;

    pub fn with_capacity(lanes: usize, tally: Tally) -> Self {
        let capacity = lanes.next_multiple_of(LANES);
        let cells = Pages::new(capacity / tally.slot());
        Self { tally, taken: Pages::new(capacity), cells, len: 0 }
    }

    /// The lanes that a list takes, with each cell in whole slots.
    pub fn needed(list: &List, tally: Tally) -> usize {
        list.cell_lengths().map(|length| length.next_multiple_of(tally.slot())).sum()
    }

    /// Adds lists, each with the number of its first cell.
    pub fn extend(&mut self, executor: &Executor, lists: Vec<(List, usize)>) -> Stoppable<()> {
        let slot = self.tally.slot();
        let mut taken = &mut self.taken[self.len..];
        let mut cells = &mut self.cells[self.len / slot..];
        let mut parts = Vec::new();
        for (list, first_cell) in lists {
            let lanes = Self::needed(&list, self.tally);
            let taken = taken.split_off_mut(..lanes).expect("the lanes have room");
            let cells = cells.split_off_mut(..lanes / slot).expect("the lanes have room");
            parts.push((list, first_cell, taken, cells));
            self.len += lanes;
        }
        executor.each(parts, |(list, first_cell, taken, cells)| {
            match &list.words {
                Words::Narrow(words) => find_diagonals(&list, words, slot, taken),
                Words::Wide(words) => find_diagonals(&list, words, slot, taken),
            }
            let mut cells = cells;
            for (cell, length) in (first_cell..).zip(list.cell_lengths()) {
                let slots = cells.split_off_mut(..length.div_ceil(slot)).expect("it was measured");
                slots.fill(cell.try_into().expect("a tree has at most 2^16 cells"));
            }
            Ok(())
        })?;
        Ok(())
    }
}

fn find_diagonals<W: Copy + Into<u64>>(list: &List, words: &[W], slot: usize, mut to: &mut [u64]) {
    let tables = list.squares.taken_by_byte();
    for cell in list.starts.windows(2) {
        let words = &words[cell[0] as usize..cell[1] as usize];
        let lanes =
            to.split_off_mut(..words.len().next_multiple_of(slot)).expect("it was measured");
        for (lane, &word) in lanes.iter_mut().zip(words) {
            let bytes = tables.iter().zip(word.into().to_le_bytes());
            *lane = bytes.fold(0, |taken, (table, byte)| taken | table[usize::from(byte)]);
        }
        lanes[words.len()..].fill(VACANT);
    }
}
