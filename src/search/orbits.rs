//! The search for solutions that a half or quarter turn of the board leaves unchanged.
//!
//! Filtering all solutions would be far too slow, as only about the square root of them are
//! symmetric. Instead, each queen is placed together with her images under the turn, which we call
//! her *orbit*. The queens placed so far are symmetric too, so if she is safe from them, her images
//! are. Rows are filled from the top, so the solutions come in lexicographic order.

use std::ops::BitOr;
use std::sync::Arc;

use crate::cancel::{Cancel, Stoppable};
use crate::{Board, Square, Turn, bits};

pub(crate) struct Orbits {
    size: usize,
    turn: Turn,
    /// For each row, the columns whose orbit is allowed and peaceful.
    open: [u32; Board::MAX_SIZE],
    /// What each square's orbit takes.
    lines: Vec<[Lines; Board::MAX_SIZE]>,
}

#[derive(Clone, Copy, Default)]
struct Lines {
    rows: u32,
    columns: u32,
    /// Bit `row + column`.
    sums: u64,
    /// Bit `size - 1 - row + column`.
    differences: u64,
}

/// Some orbits on the board: the root of a subtree.
#[derive(Clone, Copy, Default)]
pub(crate) struct Placed {
    taken: Lines,
    /// Of the rows that are taken.
    pub columns: [u8; Board::MAX_SIZE],
}

impl BitOr for Lines {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self {
            rows: self.rows | other.rows,
            columns: self.columns | other.columns,
            sums: self.sums | other.sums,
            differences: self.differences | other.differences,
        }
    }
}

impl Orbits {
    pub fn new(board: &Board, turn: Turn) -> Arc<Self> {
        let (size, allowed) = (board.size(), board.allowed());
        let lines = vec![[Lines::default(); Board::MAX_SIZE]; size];
        let mut orbits = Self { size, turn, open: [0; Board::MAX_SIZE], lines };
        for square in (0..size * size).map(|index| Square::new(index / size, index % size)) {
            let with = |taken: Lines, Square { row, column }| {
                let is_safe = !bits::contains(taken.rows, row)
                    && bits::contains(allowed[row] & orbits.safe(taken, row), column);
                let (sums, differences) = (1 << (row + column), 1 << (size - 1 - row + column));
                is_safe.then_some(
                    taken | Lines { rows: 1 << row, columns: 1 << column, sums, differences },
                )
            };
            if let Some(lines) = orbits.orbit(square).try_fold(Lines::default(), with) {
                orbits.open[square.row] |= 1 << square.column;
                orbits.lines[square.row][square.column] = lines;
            }
        }
        // Queens come in fours, but for one in the centre. A search would take long to find that
        // out.
        if turn == Turn::Quarter && size % 4 > 1 {
            orbits.open.fill(0);
        }
        Arc::new(orbits)
    }

    fn orbit(&self, first: Square) -> impl Iterator<Item = Square> + use<> {
        let (turn, size) = (self.turn, self.size);
        let turned =
            move |&queen: &Square| Some(turn.image(queen, size)).filter(|&image| image != first);
        std::iter::successors(Some(first), turned)
    }

    fn safe(&self, taken: Lines, row: usize) -> u32 {
        !(taken.columns | (taken.sums >> row | taken.differences >> (self.size - 1 - row)) as u32)
    }

    /// The first free row and its choices, unless the board is full.
    fn choices(&self, taken: Lines) -> Option<(usize, u32)> {
        let row = taken.rows.trailing_ones() as usize;
        (row < self.size).then(|| (row, self.open[row] & self.safe(taken, row)))
    }

    /// The ways to add so many orbits to `root`, or fewer if that fills the board, in order.
    /// It ends early when cancelled.
    pub fn below(
        self: &Arc<Self>,
        root: Placed,
        depth: usize,
        cancel: &Cancel,
    ) -> impl Iterator<Item = Placed> + use<> {
        let (orbits, cancel, mut unfinished) = (self.clone(), cancel.clone(), vec![(root, depth)]);
        std::iter::from_fn(move || {
            loop {
                let (placed, depth) = unfinished.pop().filter(|_| !cancel.is_cancelled())?;
                let Some((row, columns)) = orbits.choices(placed.taken).filter(|_| depth > 0)
                else {
                    return Some(placed);
                };
                let first = unfinished.len();
                let child = |column| (orbits.with(placed, Square::new(row, column)), depth - 1);
                unfinished.extend(bits::members(columns).map(child));
                unfinished[first..].reverse();
            }
        })
    }

    fn with(&self, mut placed: Placed, square: Square) -> Placed {
        self.orbit(square).for_each(|queen| placed.columns[queen.row] = queen.column as u8);
        Placed { taken: placed.taken | self.lines[square.row][square.column], ..placed }
    }

    pub fn count(&self, root: &Placed, cancel: &Cancel) -> Stoppable<u64> {
        self.completions(root.taken, cancel)
    }

    fn completions(&self, taken: Lines, cancel: &Cancel) -> Stoppable<u64> {
        cancel.check()?;
        let Some((row, columns)) = self.choices(taken) else { return Ok(1) };
        bits::members(columns)
            .map(|column| self.completions(taken | self.lines[row][column], cancel))
            .sum()
    }
}
