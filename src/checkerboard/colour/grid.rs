//! Many cells of one lattice.
//!
//! A cell is a set of rows with a set of columns. The engine always needs every combination of some
//! sets of rows with some sets of columns, so it stores just those sets, as a *grid*. A grid can
//! have too many placements to list at once, so it is listed in *chunks* of neighbouring cells.

use std::ops::Range;

use super::lattice::{Cell, Lattice};
use crate::bits;

/// The cells of a lattice that pair any of some sets of rows with any of some sets of columns.
/// They are numbered row by row.
#[derive(Clone)]
pub struct Grid {
    pub lattice: Lattice,
    pub rows: Vec<u32>,
    pub columns: Vec<u32>,
}

/// Neighbouring cells with one set of rows, which make one list.
#[derive(Clone, Debug)]
pub struct Chunk {
    pub row: usize,
    pub columns: Range<usize>,
}

impl Grid {
    pub fn cells(&self) -> usize {
        self.rows.len() * self.columns.len()
    }

    /// The same cells, under the same numbers, on the board upside down.
    pub fn upside_down(mut self) -> Self {
        self.rows.iter_mut().for_each(|rows| *rows = bits::reversed(*rows, self.lattice.height()));
        Self { lattice: self.lattice.upside_down(), ..self }
    }

    pub fn cell(&self, row: usize, column: usize) -> Cell<'_> {
        self.lattice.cell(self.rows[row], self.columns[column])
    }

    /// Covers the grid with chunks of at most `length` cells.
    pub fn chunks(&self, length: usize) -> Vec<Chunk> {
        self.chunks_of(0..self.cells(), length)
    }

    /// The same for only some of its cells.
    pub fn chunks_of(&self, cells: Range<usize>, length: usize) -> Vec<Chunk> {
        let width = self.columns.len().max(1);
        let in_row = |row: usize| {
            let columns =
                cells.start.saturating_sub(row * width)..width.min(cells.end - row * width);
            let end = columns.end;
            columns
                .step_by(length)
                .map(move |start| Chunk { row, columns: start..end.min(start + length) })
        };
        (cells.start / width..cells.end.div_ceil(width)).flat_map(in_row).collect()
    }
}
