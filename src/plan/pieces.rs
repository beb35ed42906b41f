//! Pieces and shards.
//!
//! A large count has billions of units, which is too many to store a subtotal for each. So a
//! checkpoint keeps one for each *piece*, which is a fixed range of units. A *shard* is the pieces
//! that one process counts, when a count is spread over several.

use std::fmt;
use std::ops::Range;

use super::{Numbering, UnitSet};
use crate::Error;

/// At about 100 bytes each, this many keep a file under 30 MB.
const MAX_PIECES: u64 = 1 << 18;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Pieces {
    pub units: u64,
    pub length: u64,
}

impl Pieces {
    pub fn new(units: u64) -> Self {
        Self { units, length: units.div_ceil(MAX_PIECES).max(1) }
    }

    pub fn all(&self) -> Range<u64> {
        0..self.units.div_ceil(self.length)
    }

    pub fn units_of(&self, piece: u64) -> Range<u64> {
        piece * self.length..(piece * self.length).saturating_add(self.length).min(self.units)
    }

    /// Cuts a run of units at the ends of pieces.
    #[cfg(feature = "checkpoint")]
    pub fn cut(&self, units: Range<u64>) -> impl Iterator<Item = (u64, Range<u64>)> {
        (units.start / self.length..units.end.div_ceil(self.length)).map(move |piece| {
            let whole = self.units_of(piece);
            (piece, whole.start.max(units.start)..whole.end.min(units.end))
        })
    }

    /// Which of `count` shards, from 1, a piece belongs to.
    pub fn shard_of(&self, plan: &dyn Numbering, piece: u64, count: u64) -> u64 {
        if count == 1 { 1 } else { 1 + plan.shard_of(piece, piece * self.length, count) }
    }

    pub fn units_of_shard(&self, plan: &dyn Numbering, shard: Shard) -> UnitSet {
        let is_ours = |&piece: &u64| self.shard_of(plan, piece, shard.count) == shard.index;
        self.all().filter(is_ours).map(|piece| self.units_of(piece)).collect()
    }
}

/// One of several parts of a count, which take about equally long and can run anywhere.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Shard {
    pub(crate) index: u64,
    pub(crate) count: u64,
}

impl Shard {
    /// All of a count.
    #[cfg(feature = "checkpoint")]
    pub const WHOLE: Self = Self { index: 1, count: 1 };
    /// The most shards that a count can be cut into.
    pub const MAX_COUNT: u64 = 1_000_000;

    /// Part `index`, from 1, of `count`, which can be up to a million.
    pub fn new(index: u64, count: u64) -> Result<Self, Error> {
        match count <= Self::MAX_COUNT && (1..=count).contains(&index) {
            true => Ok(Self { index, count }),
            false => Err(Error::InvalidOption(format!(
                "there is no shard {index} of {count}; they go from 1 to their number, which can be up to {}",
                Self::MAX_COUNT
            ))),
        }
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "shard {}/{}", self.index, self.count)
    }
}
