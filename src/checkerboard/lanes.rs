//! Placements on their way into blocks.

use super::placements::Placements;

/// Placements from any rows, reduced to what matters about each.
#[derive(Debug, Default)]
pub(super) struct Lanes {
    /// The diagonals that each takes.
    pub taken: Vec<u64>,
    /// The matrix row that each counts towards.
    pub cells: Vec<u16>,
}

impl Lanes {
    /// Adds a list, numbering its cells from `first_cell`.
    pub fn extend(&mut self, list: &Placements, first_cell: usize) {
        let tables = list.layout.diagonals_by_pair();
        self.taken.extend(list.words.iter().map(|word| {
            let by_pair = tables.iter().zip(word.to_le_bytes());
            by_pair.fold(0, |taken, (table, byte)| taken | table[usize::from(byte)])
        }));
        for (cell, words) in (first_cell..).zip(list.cells()) {
            let cell = u16::try_from(cell).expect("a tile has at most 16 × 512 cells");
            self.cells.extend(std::iter::repeat_n(cell, words.len()));
        }
    }
}
