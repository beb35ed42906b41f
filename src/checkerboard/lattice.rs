//! The four lattices: the squares of one row parity and one column parity.
//!
//! Neighbours in a lattice are two squares apart, so its diagonals are the board's own, and
//! placing queens on it is the ordinary problem on a board of half the size.

use crate::bits;
use crate::search::Position;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Parity {
    Even = 0,
    Odd = 1,
}

impl Parity {
    /// How many of a board's rows, or columns, have this parity.
    pub fn lines(self, size: usize) -> usize {
        (size + 1 - self as usize) / 2
    }

    /// The board's number for the lattice's `line`.
    pub fn on_board(self, line: usize) -> usize {
        2 * line + self as usize
    }
}

#[derive(Clone, Debug)]
pub(super) struct Lattice {
    size: usize,
    row_parity: Parity,
    column_parity: Parity,
    allowed: Position,
}

impl Lattice {
    fn new(board: &[u32], row_parity: Parity, column_parity: Parity) -> Self {
        let size = board.len();
        let allowed_in = |row: usize| {
            let allowed = board[row_parity.on_board(row)];
            (0..column_parity.lines(size))
                .filter(|&column| bits::contains(allowed, column_parity.on_board(column)))
                .fold(0, |set, column| set | 1 << column)
        };
        let allowed: Vec<u32> = (0..row_parity.lines(size)).map(allowed_in).collect();
        Self { size, row_parity, column_parity, allowed: Position::new(&allowed) }
    }

    pub fn width(&self) -> usize {
        self.column_parity.lines(self.size)
    }

    /// How many diagonals one colour has, in both directions together, at most.
    pub fn diagonal_count(&self) -> usize {
        2 * self.size
    }

    /// The two diagonals through a square, numbered among those of its colour.
    pub fn diagonals(&self, row: usize, column: usize) -> [usize; 2] {
        let (row, column) = (self.row_parity.on_board(row), self.column_parity.on_board(column));
        [(row + self.size - 1 - column) / 2, self.size + (row + column) / 2]
    }

    /// The problem of filling exactly these rows and columns.
    pub fn position(&self, rows: u32, columns: u32) -> Position {
        let mut position = self.allowed;
        (position.rows, position.columns) = (rows, columns);
        position
    }
}

/// The two lattices whose squares have one colour.
#[derive(Clone, Debug)]
pub(super) struct Colour {
    pub even_rows: Lattice,
    pub odd_rows: Lattice,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Shade {
    Black,
    White,
}

impl Shade {
    pub fn other(self) -> Self {
        match self {
            Self::Black => Self::White,
            Self::White => Self::Black,
        }
    }
}

/// Something of which black and white each have one.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Both<T> {
    pub black: T,
    pub white: T,
}

impl<T> Both<T> {
    pub fn try_from_fn<E>(mut make: impl FnMut(Shade) -> Result<T, E>) -> Result<Self, E> {
        Ok(Self { black: make(Shade::Black)?, white: make(Shade::White)? })
    }
}

impl<T> std::ops::Index<Shade> for Both<T> {
    type Output = T;

    fn index(&self, shade: Shade) -> &T {
        match shade {
            Shade::Black => &self.black,
            Shade::White => &self.white,
        }
    }
}

impl<T> std::ops::IndexMut<Shade> for Both<T> {
    fn index_mut(&mut self, shade: Shade) -> &mut T {
        match shade {
            Shade::Black => &mut self.black,
            Shade::White => &mut self.white,
        }
    }
}

impl Both<Colour> {
    /// The top left square is black.
    pub fn new(allowed: &[u32]) -> Self {
        use Parity::{Even, Odd};
        let lattice = |rows, columns| Lattice::new(allowed, rows, columns);
        Self {
            black: Colour { even_rows: lattice(Even, Even), odd_rows: lattice(Odd, Odd) },
            white: Colour { even_rows: lattice(Even, Odd), odd_rows: lattice(Odd, Even) },
        }
    }
}
