//! The two colours of the squares, and the two parities of the lines.

use std::ops::{Index, IndexMut};

/// The top left square is black.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Colour {
    Black,
    White,
}

impl Colour {
    pub fn other(self) -> Self {
        match self {
            Self::Black => Self::White,
            Self::White => Self::Black,
        }
    }
}

/// Something of which black and white each have one.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct ByColour<T> {
    pub black: T,
    pub white: T,
}

impl<T> ByColour<T> {
    pub fn from_fn(mut make: impl FnMut(Colour) -> T) -> Self {
        Self { black: make(Colour::Black), white: make(Colour::White) }
    }

    pub fn try_from_fn<E>(mut make: impl FnMut(Colour) -> Result<T, E>) -> Result<Self, E> {
        Ok(Self { black: make(Colour::Black)?, white: make(Colour::White)? })
    }
}

impl<T> Index<Colour> for ByColour<T> {
    type Output = T;

    fn index(&self, colour: Colour) -> &T {
        match colour {
            Colour::Black => &self.black,
            Colour::White => &self.white,
        }
    }
}

impl<T> IndexMut<Colour> for ByColour<T> {
    fn index_mut(&mut self, colour: Colour) -> &mut T {
        match colour {
            Colour::Black => &mut self.black,
            Colour::White => &mut self.white,
        }
    }
}

/// Whether a row or column is even or odd, counting from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Parity {
    Even = 0,
    Odd = 1,
}

impl Parity {
    pub const BOTH: [Self; 2] = [Self::Even, Self::Odd];

    pub fn other(self) -> Self {
        match self {
            Self::Even => Self::Odd,
            Self::Odd => Self::Even,
        }
    }

    /// How many of a board's rows, or columns, have this parity.
    pub fn lines(self, size: usize) -> usize {
        (size + 1 - self as usize) / 2
    }

    /// The board's number for the `line`th of them.
    pub fn on_board(self, line: usize) -> usize {
        2 * line + self as usize
    }
}
