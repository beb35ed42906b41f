//! What is left of a board after some queens are placed.
//!
//! The classic backtracker keeps three bitmasks, which works only if the rows are filled in order
//! on an empty board. A position keeps the open squares of every row instead. That is slower, but
//! queens can be placed in any order, so it is used near the root of a search.

use crate::{Square, bits};

/// The rows and columns that still need a queen, and the squares open to them.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Position {
    pub rows: u32,
    pub columns: u32,
    open: [u32; 32],
}

impl Position {
    /// A whole board, given each row's allowed squares.
    pub fn new(allowed: &[u32]) -> Self {
        let mut open = [0; 32];
        open[..allowed.len()].copy_from_slice(allowed);
        Self { rows: bits::first(allowed.len()), columns: bits::first(allowed.len()), open }
    }

    /// The open squares of a row that still needs a queen.
    pub fn open(&self, row: usize) -> u32 {
        self.open[row] & self.columns
    }

    /// For each row of a board, its queen or else its open squares.
    pub fn allowed(&self, size: usize) -> Vec<u32> {
        let in_row =
            |row| if bits::contains(self.rows, row) { self.open(row) } else { self.open[row] };
        (0..size).map(in_row).collect()
    }

    /// The queens that have been placed, row by row.
    pub fn queens(&self) -> Vec<Square> {
        let placed = bits::members(!self.rows).filter(|&row| self.open[row] != 0);
        placed.map(|row| Square::new(row, self.open[row].trailing_zeros() as usize)).collect()
    }

    /// The topmost row that still needs a queen.
    pub fn next_row(&self) -> Option<usize> {
        bits::members(self.rows).next()
    }

    /// The position after one more queen, if her square is open.
    pub fn with(mut self, queen: Square) -> Option<Self> {
        let is_open = bits::contains(self.rows, queen.row)
            && bits::contains(self.open(queen.row), queen.column);
        is_open.then(|| {
            self.rows ^= 1 << queen.row;
            self.columns ^= 1 << queen.column;
            self.open[queen.row] = 1 << queen.column;
            for row in bits::members(self.rows) {
                self.open[row] &= !queen.attacks_in(row);
            }
            self
        })
    }

    /// Whether every row and every column that needs a queen still has an open square.
    pub fn is_viable(&self) -> bool {
        let reached = bits::members(self.rows)
            .try_fold(0, |reached, row| (self.open(row) != 0).then(|| reached | self.open(row)));
        reached == Some(self.columns)
    }

    /// The same problem with its rows in the other order, which has a quite different search tree.
    pub fn upside_down(mut self) -> Self {
        self.open.reverse();
        Self { rows: self.rows.reverse_bits(), ..self }
    }

    /// The same problem with its columns in the other order, which takes as long to search.
    pub fn mirrored(self) -> Self {
        Self {
            open: self.open.map(u32::reverse_bits),
            columns: self.columns.reverse_bits(),
            ..self
        }
    }

    /// Places every queen that has only one square left, so that a search can skip her row.
    pub fn settled(mut self) -> Self {
        while let Some(row) = bits::members(self.rows).find(|&row| bits::len(self.open(row)) == 1) {
            let queen = Square::new(row, self.open(row).trailing_zeros() as usize);
            self = self.with(queen).expect("the square is open");
        }
        self
    }
}
