//! Turning the shapes of a colour into work for the executor.
//!
//! The executor pairs every cell of one grid with every cell of another. The shapes along the rows
//! come in two [groups](ShapeGroup), and so do the shapes along the columns. Each of the four
//! combinations is exactly one such pair of grids.

use super::shapes::{Sets, ShapeGroup, Shapes};
use crate::bits;
use crate::checkerboard::colour::{Grid, Lattice};

/// The two grids for one group of row shapes and one group of column shapes.
pub(super) struct GridPair<'a> {
    pub rows: &'a ShapeGroup,
    pub columns: &'a ShapeGroup,
    pub sliced: Grid,
    pub streamed: Grid,
}

impl<'a> GridPair<'a> {
    /// Two groups along the rows, times two along the columns.
    pub const MOST: usize = 4;

    /// The pairs of grids for these shapes of the rows and of the columns. Empty ones are left out.
    pub fn all([rows, columns]: &'a [Shapes; 2]) -> Vec<Self> {
        let board = vec![bits::first(rows.size); rows.size];
        let grid = |rows: &Sets, columns: &Sets| Grid {
            lattice: Lattice::new(&board, rows.parity, columns.parity),
            rows: rows.sets.clone(),
            columns: columns.sets.clone(),
        };
        let pairs = rows
            .groups
            .iter()
            .flat_map(|rows| columns.groups.iter().map(move |columns| (rows, columns)));
        let grid_pairs = pairs.map(|(rows, columns)| Self {
            rows,
            columns,
            sliced: grid(&rows.sliced, &columns.sliced),
            streamed: grid(&rows.streamed, &columns.streamed),
        });
        grid_pairs.filter(|grid_pair| grid_pair.shapes() > 0).collect()
    }

    pub fn shapes(&self) -> usize {
        self.sliced.cells() * self.streamed.cells()
    }
}
