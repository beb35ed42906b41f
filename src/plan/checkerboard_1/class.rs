//! The keys of one class, and the weights that let symmetry skip most of them.
//!
//! A *key* says which even rows, odd rows, even columns and odd columns hold black queens. Its
//! *class* is the number of queens on (even, even) squares, which fixes the sizes of all four sets.
//!
//! Rotating or reflecting the board gives a key with just as many solutions, whose four sets are
//! those of the first in another order. We want to count only one of those keys. So each set gets a
//! rank that the symmetries do not change, and a key is counted only if its set of odd rows, the
//! *pivot*, ranks highest. If t other sets tie with the pivot, then 1 + t of the keys pass this
//! test, and they share the weight.

use crate::bits;
use crate::board::{ByColour, Colour, Parity};

/// Weights are in thirds, since three keys can share an orbit of eight.
pub(super) const THIRDS: u32 = 3;

/// Some of the rows, or of the columns, of one parity: those that hold black queens.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Set {
    pub black: u32,
    /// The others of that parity.
    pub white: u32,
    /// Zero where symmetry does not restrict the set.
    pub rank: u32,
    /// Two if the set also stands for its mirror image.
    pub copies: u32,
}

impl Set {
    /// The lines that hold this colour's queens.
    pub fn of(&self, colour: Colour) -> u32 {
        match colour {
            Colour::Black => self.black,
            Colour::White => self.white,
        }
    }
}

/// Each list holds all the sets that a key may have in that place, in order of rank.
#[derive(Debug)]
pub(crate) struct Class {
    pub even_rows: Vec<Set>,
    pub pivots: Vec<Set>,
    pub even_columns: Vec<Set>,
    pub odd_columns: Vec<Set>,
    pub queens: ByColour<usize>,
    /// The most column sets in a chunk.
    pub most_in_chunk: usize,
    /// The symmetries that ranks account for.
    pub orbit: u32,
}

impl Class {
    /// The classes of a board, the evenly split and heaviest first.
    pub fn all(allowed: &[u32], symmetric: bool) -> Vec<Self> {
        let size = allowed.len();
        let evens = Parity::Even.lines(size);
        let symmetric = symmetric && size > 1;
        // On an even board a mirror swaps the colours, and so class a with class n/2 − a.
        let least = if symmetric && size.is_multiple_of(2) { evens.div_ceil(2) } else { size % 2 };
        let mut classes: Vec<_> =
            (least..=evens).map(|a| Self::new(allowed, symmetric, a)).collect();
        classes.retain(|class| {
            let Self { even_rows, pivots, even_columns, odd_columns, .. } = class;
            [even_rows, pivots, even_columns, odd_columns].iter().all(|sets| !sets.is_empty())
        });
        classes.sort_by_key(|class| class.queens.black.abs_diff(class.queens.white));
        classes
    }

    fn new(allowed: &[u32], symmetric: bool, on_evens: usize) -> Self {
        let size = allowed.len();
        let [evens, odds] = Parity::BOTH.map(|parity| parity.lines(size));
        let on_odds = on_evens - size % 2;
        let columns = transposed(allowed);
        let mut class = Self {
            even_rows: choices(allowed, Parity::Even, on_evens),
            pivots: choices(allowed, Parity::Odd, on_odds),
            even_columns: choices(&columns, Parity::Even, on_evens),
            odd_columns: choices(&columns, Parity::Odd, on_odds),
            queens: ByColour { black: on_evens + on_odds, white: size - on_evens - on_odds },
            most_in_chunk: Self::most_in_chunk(on_evens.max(evens - on_evens)),
            orbit: 1,
        };
        if !symmetric {
            class.pivots.iter_mut().for_each(|pivot| pivot.rank = 1);
        } else if size.is_multiple_of(2) {
            class.rank_for_even_board(odds);
        } else {
            class.rank_for_odd_board(odds);
        }
        class
    }

    /// The four symmetries that keep the colours take each set to the pivot's place, reversing it
    /// if its parity changes. The mirror doubles that: by standing for another class or, where the
    /// colours are split evenly, for the key with the complementary pivot.
    fn rank_for_even_board(&mut self, width: usize) {
        self.orbit = 8;
        let is_own_mirror = self.queens.black == self.queens.white;
        let rank =
            |black: u32, white: u32| 1 + if is_own_mirror { black.min(white) } else { black };
        if is_own_mirror {
            self.pivots.retain(|pivot| pivot.black < pivot.white);
        }
        for sets in [&mut self.even_rows, &mut self.even_columns] {
            rank_by(sets, |set| rank(set.black, set.white));
        }
        let reversed = |set| bits::reversed(set, width);
        for sets in [&mut self.pivots, &mut self.odd_columns] {
            rank_by(sets, |set| rank(reversed(set.black), reversed(set.white)));
        }
    }

    /// Each mirror reverses one of the odd sets, and the transpose swaps the two.
    fn rank_for_odd_board(&mut self, width: usize) {
        self.orbit = 2;
        for sets in [&mut self.pivots, &mut self.odd_columns] {
            sets.retain_mut(|set| {
                let mirrored = bits::reversed(set.black, width);
                set.copies = if set.black == mirrored { 1 } else { 2 };
                set.black <= mirrored
            });
            rank_by(sets, |set| 1 + set.black);
        }
    }

    /// How many keys this one stands for, in thirds. Zero if another stands for it.
    #[inline]
    pub fn weight(&self, pivot: &Set, others: [&Set; 3]) -> u32 {
        if others.iter().any(|set| set.rank > pivot.rank) {
            return 0;
        }
        let tied = others.iter().filter(|set| set.rank == pivot.rank).count() as u32;
        let copies: u32 = others.iter().map(|set| set.copies).product();
        THIRDS * self.orbit * pivot.copies * copies / (1 + tied)
    }
}

/// The leading sets that may share a key with `pivot`.
pub(crate) fn admitted<'a>(sets: &'a [Set], pivot: &Set) -> &'a [Set] {
    &sets[..sets.partition_point(|set| set.rank <= pivot.rank)]
}

fn rank_by(sets: &mut [Set], rank: impl Fn(&Set) -> u32) {
    sets.iter_mut().for_each(|set| set.rank = rank(set));
    sets.sort_by_key(|set| set.rank);
}

/// The ways to give `count` lines of one parity to black such that every line has an allowed
/// square of its colour, in increasing order of their bits.
fn choices(allowed: &[u32], parity: Parity, count: usize) -> Vec<Set> {
    let width = parity.lines(allowed.len());
    let black_squares = 0x5555_5555 << parity as u32;
    let having = |squares: u32| {
        let lines = (0..width).filter(|&line| allowed[parity.on_board(line)] & squares != 0);
        lines.fold(0u32, |set, line| set | 1 << line)
    };
    let can_be_black = having(black_squares);
    let can_be_white = having(!black_squares);
    (0..=bits::first(width))
        .filter(|&black| bits::len(black) == count)
        .map(|black| Set { black, white: bits::first(width) ^ black, rank: 0, copies: 1 })
        .filter(|set| set.black & !can_be_black == 0 && set.white & !can_be_white == 0)
        .collect()
}

/// For each column, the rows in which it is allowed.
fn transposed(allowed: &[u32]) -> Vec<u32> {
    let mut columns = vec![0; allowed.len()];
    for (row, &set) in allowed.iter().enumerate() {
        bits::members(set).for_each(|column| columns[column] |= 1 << row);
    }
    columns
}
