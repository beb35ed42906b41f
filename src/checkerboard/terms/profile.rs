//! What the terms of one class are like, on average: how long their cells are, and how many shapes
//! and keys they have.
//!
//! Tactics and memory have to be chosen before anything is listed, so these figures come from
//! formulas and small random samples.

use oorandom::Rand64;

use super::room::could_hold;
use crate::bits;
use crate::board::{ByColour, Colour, Parity};
use crate::checkerboard::colour::{Grid, Lattice, Tally};
use crate::checkerboard::tuning::{Budget, Cells, MARGIN, bytes};

/// The bytes of a matrix that is just large enough to be of use.
const SMALL_MATRIX: f64 = 0.4e6;
/// The cells of a tree that is just large enough to be of use.
const SMALL_TREE: f64 = 64.0;

#[derive(Clone, Copy, Debug)]
pub(super) struct Profile {
    pub size: usize,
    /// The lattice on A's lines, and the one on B's.
    pub cells: ByColour<[Cells; 2]>,
    /// Whether the board can hold the fuller colour's queens at all. If not, every term is zero.
    pub has_room: bool,
}

impl Profile {
    /// For the class with so many ones in A.
    pub fn new(size: usize, ones: usize) -> Self {
        use Parity::{Even, Odd};
        let random = &mut Rand64::new(0);
        let board = vec![bits::first(size); size];
        let white = size.div_ceil(2) - ones;
        let has_room = could_hold(size, (2 * white).max(size - 2 * white));
        // A class with no room is never counted, so the lengths of its cells do not matter.
        let paths = if has_room { 16 * size } else { 1 };
        let mut sample = |rows: Parity, columns: Parity, queens: usize| {
            let lattice = Lattice::new(&board, rows, columns);
            let [rows, columns] = [rows, columns].map(|parity| {
                let sets = 0..=bits::first(parity.lines(size));
                sets.filter(|&set| bits::len(set) == queens).collect()
            });
            Cells::sample(&Grid { lattice, rows, columns }, paths, random)
        };
        let cells = ByColour {
            black: [sample(Even, Even, ones), sample(Odd, Odd, ones - size % 2)],
            white: [sample(Even, Odd, white); 2],
        };
        Self { size, cells, has_room }
    }

    pub fn queens(&self, colour: Colour) -> usize {
        self.cells[colour].iter().map(|cells| cells.queens).sum()
    }

    /// The ways to lay two necklaces on the rows, or on the columns.
    fn layouts(&self) -> f64 {
        let rotations = (self.size / 2 * self.size.div_ceil(2)) as f64;
        if self.size.is_multiple_of(2) { 2.0 * rotations } else { rotations }
    }

    /// How many of those layouts give the colour a shape of its own: those in which it cannot
    /// slide.
    pub fn shapes(&self, colour: Colour) -> f64 {
        let share = self.queens(colour) as f64 / self.size as f64;
        self.layouts() * if self.size.is_multiple_of(2) { share } else { share * (2.0 - share) }
    }

    pub fn keys_per_term(&self) -> f64 {
        self.layouts().powi(2)
    }

    /// The colour with more queens, which has the larger trees.
    pub fn fuller(&self) -> Colour {
        if 2 * self.queens(Colour::Black) < self.size { Colour::White } else { Colour::Black }
    }

    pub fn count_bytes(&self, colour: Colour) -> f64 {
        2.0 * self.shapes(colour).powi(2)
    }

    /// The bytes that one term takes in a tile: its colour counts, and a little for its weight and
    /// value.
    pub fn bytes_per_term(&self) -> f64 {
        self.count_bytes(Colour::Black) + self.count_bytes(Colour::White) + 128.0
    }

    pub fn longest_cell(&self) -> f64 {
        let lengths = self.cells.black.iter().chain(&self.cells.white).map(|cells| cells.length);
        MARGIN * lengths.fold(1.0, f64::max)
    }

    /// Enough for a term or two at a time, with a small tree and matrix, and lists of one cell.
    pub fn least_budget(&self) -> Budget {
        let budget = Budget {
            shared: 2.0 * self.bytes_per_term()
                + SMALL_TREE * bytes::lane(Tally::DEEP) * self.longest_cell(),
            scratch: SMALL_MATRIX + (bytes::STREAMED + bytes::WAITING) * self.longest_cell(),
        };
        if self.has_room { budget } else { Budget::default() }
    }
}
