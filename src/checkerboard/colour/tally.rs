//! The ways to add up the pairs that fit. Each suits other cells; none changes a count.

use super::list::List;
use crate::checkerboard::kernel::{Deep, Dense, Digits, Tallier};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tally {
    Dense,
    /// With these digits for every block, or else with those that suit each.
    Deep(Option<Digits>),
}

impl Tally {
    pub const DEEP: Self = Self::Deep(None);
    /// For a recheck where the dense tally is too slow.
    pub const UNUSUAL: Self = Self::Deep(Some(Digits::Four));
    /// Between them, these run all the vector code on any board.
    pub const ALL: [Self; 4] = [
        Self::Dense,
        Self::Deep(Some(Digits::Zero)),
        Self::Deep(Some(Digits::Two)),
        Self::Deep(Some(Digits::Four)),
    ];

    /// Whether its words hold the placements of both lattices.
    pub fn suits(self, sliced_queens: usize, streamed_queens: usize) -> bool {
        self != Self::Dense || sliced_queens.max(streamed_queens) <= List::MOST_NARROW_QUEENS
    }

    pub fn slot(self) -> usize {
        if self == Self::Dense { Dense::SLOT } else { Deep::SLOT }
    }
}
