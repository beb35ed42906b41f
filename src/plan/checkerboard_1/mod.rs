//! Plan `checkerboard`, version 1: both colours are counted for every key.
//!
//! Unlike plan 2, it does not share counts between keys whose queens can slide into each other. So
//! it works on partial boards, where nothing can slide, and it has less overhead on small ones.
//! [`class`] has the keys and their weights, and [`tiling`] cuts them into units.

mod class;
mod tiling;

#[cfg(test)]
mod tests;

pub(crate) use class::{Class, Set, admitted};
pub(crate) use tiling::{GROUP, Tile, Tiling};

use super::Numbering;
use crate::{Board, Symmetry};

pub(crate) struct KeyPlan {
    /// One for each class.
    pub tilings: Vec<Tiling>,
    denominator: u128,
}

impl KeyPlan {
    /// `symmetry` must be `None` unless the board is empty.
    pub fn new(board: &Board, symmetry: Symmetry) -> Self {
        Self::of(Class::all(&board.allowed(), symmetry == Symmetry::Full), class::THIRDS.into())
    }

    pub(super) fn of(classes: Vec<Class>, denominator: u128) -> Self {
        let mut tilings: Vec<Tiling> = Vec::new();
        for class in classes {
            tilings.push(Tiling::new(class, tilings.last().map_or(0, |last| last.units.end)));
        }
        Self { tilings, denominator }
    }

    /// Which class holds `unit`. Past the end, there is none.
    pub fn class_of(&self, unit: u64) -> Option<usize> {
        self.tilings.iter().position(|tiling| tiling.units.contains(&unit))
    }
}

impl Numbering for KeyPlan {
    fn units(&self) -> u64 {
        self.tilings.last().map_or(0, |last| last.units.end)
    }

    fn denominator(&self) -> u128 {
        self.denominator
    }

    /// Every shard gets an equal part of every class, so their costs need not be known.
    fn shard_of(&self, _piece: u64, first_unit: u64, shards: u64) -> u64 {
        let class = self.class_of(first_unit).expect("a piece has units");
        let seat = self.tilings[class].shard_of(first_unit, shards);
        (seat + class as u64 * (shards / 3 + 1)) % shards
    }
}

/// How many sets of rows, and how many keys, a count without symmetry goes through.
pub(super) fn extent(allowed: &[u32]) -> (u64, u64) {
    Class::all(allowed, false).iter().fold((0, 0), |(row_sets, keys), class| {
        let rows = class.even_rows.len() as u64 * class.pivots.len() as u64;
        let columns = class.even_columns.len() as u64 * class.odd_columns.len() as u64;
        (row_sets + rows, keys + rows * columns)
    })
}
