//! The four lattices of a board.
//!
//! A *lattice* is the squares of one row parity and one column parity, such as the even rows with
//! the odd columns. Each colour consists of two. A *cell* is some rows and as many columns of one
//! lattice, and a *placement* puts a queen in each of them so that none attacks another.
//!
//! ```text
//! a b a b      a: even rows, even columns    black is a and d
//! c d c d      b: even rows, odd columns     white is b and c
//! a b a b      c: odd rows, even columns
//! c d c d      d: odd rows, odd columns
//! ```
//!
//! Neighbours in a lattice are two squares apart, so its diagonals are diagonals of the board.
//! Placing queens on it is therefore the ordinary puzzle on a board of half the size.

use oorandom::Rand64;

use crate::board::Parity;
use crate::checkerboard::kernel::Squares;
use crate::search::{Position, RandomPath};
use crate::{Square, bits};

#[derive(Clone, Debug)]
pub struct Lattice {
    size: usize,
    row_parity: Parity,
    column_parity: Parity,
    allowed: Position,
}

/// The rows and the columns of a lattice that hold queens.
#[derive(Clone, Copy, Debug)]
pub struct Cell<'a> {
    pub lattice: &'a Lattice,
    pub rows: u32,
    pub columns: u32,
}

impl Lattice {
    /// `board` has each row's allowed squares.
    pub fn new(board: &[u32], row_parity: Parity, column_parity: Parity) -> Self {
        let size = board.len();
        let allowed_in = |row: usize| {
            let allowed = board[row_parity.on_board(row)];
            (0..column_parity.lines(size))
                .filter(|&column| bits::contains(allowed, column_parity.on_board(column)))
                .fold(0, |set, column| set | 1 << column)
        };
        let allowed: Vec<u32> = (0..row_parity.lines(size)).map(allowed_in).collect();
        let mut allowed = Position::new(&allowed);
        // On an odd board, two of the lattices are not square.
        allowed.columns = bits::first(column_parity.lines(size));
        Self { size, row_parity, column_parity, allowed }
    }

    pub(super) fn upside_down(&self) -> Self {
        let open = Vec::from_iter((0..self.height()).rev().map(|row| self.open(row)));
        let mut allowed = Position::new(&open);
        allowed.columns = self.allowed.columns;
        let row_parity =
            if self.size.is_multiple_of(2) { self.row_parity.other() } else { self.row_parity };
        Self { row_parity, allowed, ..*self }
    }

    pub(super) fn height(&self) -> usize {
        self.row_parity.lines(self.size)
    }

    pub fn cell(&self, rows: u32, columns: u32) -> Cell<'_> {
        Cell { lattice: self, rows, columns }
    }

    pub fn has_blocked_squares(&self) -> bool {
        let mut rows = 0..self.row_parity.lines(self.size);
        rows.any(|row| bits::len(self.allowed.open(row)) < self.width())
    }

    /// The columns that a row allows.
    pub(super) fn open(&self, row: usize) -> u32 {
        self.allowed.open(row)
    }

    pub(super) fn width(&self) -> usize {
        self.column_parity.lines(self.size)
    }

    /// The two diagonals through a square, numbered below 64 among those of its colour.
    pub(super) fn diagonals(&self, row: usize, column: usize) -> [usize; 2] {
        let row = self.row_parity.on_board(row);
        let column = self.column_parity.on_board(column);
        [(row + self.size - 1 - column) / 2, self.size + (row + column) / 2]
    }

    /// The squares of some rows, the last row first: the search shifts each in from the right.
    pub(super) fn squares(&self, rows: u32) -> Squares {
        let width = self.width();
        let in_row = |row| {
            std::array::from_fn(|column| {
                self.diagonals(row, column.min(width - 1)).map(|diagonal| diagonal as u8)
            })
        };
        let mut diagonals: Vec<_> = bits::members(rows).map(in_row).collect();
        diagonals.reverse();
        Squares { diagonals, width }
    }
}

impl Cell<'_> {
    /// The problem of filling exactly these rows and columns.
    pub(super) fn position(self) -> Position {
        let mut position = self.lattice.allowed;
        position.rows = self.rows;
        position.columns = self.columns;
        position
    }

    /// The squares of the board on which the queens of a filled position stand.
    pub(super) fn queens(self, full: &Position) -> Vec<Square> {
        let Lattice { row_parity, column_parity, .. } = self.lattice;
        let own = full.queens().into_iter().filter(|queen| bits::contains(self.rows, queen.row));
        own.map(|at| Square::new(row_parity.on_board(at.row), column_parity.on_board(at.column)))
            .collect()
    }

    /// The ways to give each row one of its open squares, whether or not they attack each other.
    pub fn choices(self) -> u128 {
        let position = self.position();
        bits::members(self.rows).map(|row| u128::from(position.open(row).count_ones())).product()
    }

    /// An unbiased guess at the length of the cell, which is its number of placements.
    pub fn guess_length(self, random: &mut Rand64) -> f64 {
        RandomPath::new(self.position(), 0, random).stands_for
    }
}
