//! A colour's shapes as grids for the executor.
//!
//! The rows have two cases and so have the columns, which makes four *quarters*. In each, any cell
//! of one grid goes with any cell of another.

use super::shapes::{Case, Sets, Shapes};
use crate::bits;
use crate::checkerboard::colour::{Grid, Lattice};

pub(super) struct Quarter<'a> {
    pub rows: &'a Case,
    pub columns: &'a Case,
    pub sliced: Grid,
    pub streamed: Grid,
}

impl<'a> Quarter<'a> {
    pub const MOST: usize = 4;

    /// Those that hold any shapes.
    pub fn all([rows, columns]: &'a [Shapes; 2]) -> Vec<Self> {
        let board = vec![bits::first(rows.size); rows.size];
        let grid = |rows: &Sets, columns: &Sets| Grid {
            lattice: Lattice::new(&board, rows.parity, columns.parity),
            rows: rows.sets.clone(),
            columns: columns.sets.clone(),
        };
        let pairs = rows
            .cases
            .iter()
            .flat_map(|rows| columns.cases.iter().map(move |columns| (rows, columns)));
        let quarters = pairs.map(|(rows, columns)| Self {
            rows,
            columns,
            sliced: grid(&rows.sliced, &columns.sliced),
            streamed: grid(&rows.streamed, &columns.streamed),
        });
        quarters.filter(|quarter| quarter.shapes() > 0).collect()
    }

    pub fn shapes(&self) -> usize {
        self.sliced.cells() * self.streamed.cells()
    }
}
