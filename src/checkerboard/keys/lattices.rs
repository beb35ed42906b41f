//! A board's four lattices, named by the part that they play in plans 1, 3 and 4.
//!
//! Each colour has one lattice on the even rows, whose placements are streamed, and one on the odd
//! rows, whose placements are stored in trees.

use crate::board::{ByColour, Colour, Parity};
use crate::checkerboard::colour::{Grid, Lattice};
use crate::plan::checkerboard_1::Set;

#[derive(Clone)]
pub(super) struct Lattices {
    /// These are streamed.
    pub even_rows: ByColour<Lattice>,
    /// These are sliced.
    pub odd_rows: ByColour<Lattice>,
    /// Whether they are plan 4's, which swaps even and odd, and records the edges' columns.
    pub by_column: bool,
    /// How far in from the edge the recorded rows lie, in pairs of rows.
    pub inset: usize,
    pub is_upside_down: bool,
}

impl Lattices {
    pub fn new(allowed: &[u32], by_column: bool) -> Self {
        let on = |rows: Parity| ByColour {
            black: Lattice::new(allowed, rows, rows),
            white: Lattice::new(allowed, rows, rows.other()),
        };
        let odd = if by_column { Parity::Even } else { Parity::Odd };
        Self {
            even_rows: on(odd.other()),
            odd_rows: on(odd),
            by_column,
            inset: 0,
            is_upside_down: false,
        }
    }

    /// The same lattices on the board turned upside down, for a second opinion or a recheck. Every
    /// colour count stays the same, but each placement is a different word, and each tree has
    /// different forks.
    pub fn upside_down(&self) -> Self {
        Self { is_upside_down: true, ..self.clone() }
    }

    pub fn streamed(&self, colour: Colour, even_rows: &[Set], columns: &[Set]) -> Grid {
        self.grid(&self.even_rows[colour], colour, even_rows, columns)
    }

    pub fn sliced(&self, colour: Colour, pivots: &[Set], columns: &[Set]) -> Grid {
        self.grid(&self.odd_rows[colour], colour, pivots, columns)
    }

    fn grid(&self, lattice: &Lattice, colour: Colour, rows: &[Set], columns: &[Set]) -> Grid {
        let lines = |sets: &[Set]| sets.iter().map(|set| set.of(colour)).collect();
        let grid = Grid { lattice: lattice.clone(), rows: lines(rows), columns: lines(columns) };
        if self.is_upside_down { grid.upside_down() } else { grid }
    }
}
