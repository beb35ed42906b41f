//! Plan `checkerboard`, version 4: an empty board by column, with all columns counted together.
//!
//! The keys and units are [plan 1's](super::checkerboard_1). The colour that holds the top row
//! keeps its count apart for each column of that queen, so the other colour is counted once for all
//! columns.
//!
//! Even and odd swap their meanings: the top row and left column count as odd, so that the top row
//! is among the pivot's lines. Bits and indices still start at 0. A subtotal is the left half of a
//! row, since a mirror image adds to the same entry.
//!
//! | board | the keys that are counted | for |
//! |---|---|---|
//! | even | those whose top row is black | the mirror image, whose top row is white |
//! | odd | those whose odd columns and pivot are each no greater than their reverse | the mirror image; and the key upside down, by the bottom row's queen |

use std::ops::RangeInclusive;

use super::checkerboard_1::{Class, KeyPlan, Set};
use crate::bits;
use crate::board::{ByColour, Colour};

pub(crate) const SIZES: RangeInclusive<usize> = 4..=32;

/// A key that is its own mirror image gives half its solutions to a column, and half to its
/// opposite.
const HALVES: u128 = 2;

/// Each cell is split by the edge's queen, so chunks are shorter than in plan 1.
pub(crate) const MOST_IN_CHUNK: usize = 128;

/// A row whose queen's column is recorded.
///
/// In plan 4 that is the top or the bottom row itself, and the `inset` is 0. A count by square,
/// which is never stored, uses the same keys to record the rows that lie 2 × `inset` rows further
/// in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Edge {
    Top,
    Bottom,
}

impl Edge {
    /// Those by which a pivot's keys are counted: the bottom too, if it also stands for its
    /// reverse.
    pub fn of(pivot: &Set) -> &'static [Self] {
        &[Self::Top, Self::Bottom][..pivot.copies as usize]
    }

    /// The recorded row's place among the rows of the pivot's parity.
    pub fn line(self, pivot: &Set, inset: usize) -> usize {
        match self {
            Self::Top => inset,
            Self::Bottom => bits::len(pivot.black | pivot.white) - 1 - inset,
        }
    }

    /// The colour of the recorded row's queen.
    pub fn colour(self, pivot: &Set, inset: usize) -> Colour {
        let is_black = bits::contains(pivot.black, self.line(pivot, inset));
        if is_black { Colour::Black } else { Colour::White }
    }
}

/// The entry of a subtotal to which a solution with its edge's queen in `column` adds, and how
/// often.
pub(crate) fn entry(column: usize, size: usize) -> (usize, u128) {
    let opposite = size - 1 - column;
    (column.min(opposite), if column == opposite { 2 } else { 1 })
}

pub(crate) fn plan(size: usize, inset: usize) -> KeyPlan {
    let mut classes: Vec<_> = (1..=size.div_ceil(2)).map(|ones| class(size, ones, inset)).collect();
    classes.sort_by_key(|class| class.queens.black.abs_diff(class.queens.white));
    KeyPlan::of(classes, HALVES)
}

/// The keys with so many black queens on the pivot's lines.
fn class(size: usize, ones: usize, inset: usize) -> Class {
    let (odds, on_evens) = (size.div_ceil(2), ones - size % 2);
    let sets = |width: usize, count: usize| {
        let blacks = (0..=bits::first(width)).filter(move |&black| bits::len(black) == count);
        blacks.map(move |black| Set {
            black,
            white: bits::first(width) ^ black,
            rank: 0,
            copies: 1,
        })
    };
    let facing_forward = |set: Set| {
        let reversed = bits::reversed(set.black, odds);
        (set.black <= reversed)
            .then_some(Set { copies: 1 + u32::from(set.black < reversed), ..set })
    };
    let (pivots, odd_columns) = match size.is_multiple_of(2) {
        true => (
            sets(odds, ones).filter(|set| Edge::Top.colour(set, inset) == Colour::Black).collect(),
            sets(odds, ones).map(|set| Set { copies: 2, ..set }).collect(),
        ),
        false => {
            let forward: Vec<_> = sets(odds, ones).filter_map(facing_forward).collect();
            (forward.clone(), forward)
        }
    };
    let evens: Vec<_> = sets(size / 2, on_evens).collect();
    Class {
        even_rows: evens.clone(),
        pivots,
        even_columns: evens,
        odd_columns,
        queens: ByColour { black: ones + on_evens, white: size - ones - on_evens },
        most_in_chunk: Class::most_in_chunk(ones.max(odds - ones)).min(MOST_IN_CHUNK),
        orbit: 1,
    }
}
