//! The choice between the ways to add up hits.
//!
//! The dense tally suits short cells, and the deep tally long ones; the folder `kernel` has both.
//! The choice changes the speed, and never a count.

use super::list::List;
use crate::checkerboard::kernel::{Deep, Dense, Digits, Tallier};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tally {
    Dense,
    /// The deep tally, with this many binary digits for every block. `None` chooses for each block.
    Deep(Option<Digits>),
}

impl Tally {
    pub const DEEP: Self = Self::Deep(None);
    /// What a recheck uses where the dense tally would be too slow. It still differs from the first
    /// count's.
    pub const UNUSUAL: Self = Self::Deep(Some(Digits::Four));
    /// Between them, these run all the vector code on any board.
    pub const ALL: [Self; 4] = [
        Self::Dense,
        Self::Deep(Some(Digits::Zero)),
        Self::Deep(Some(Digits::Two)),
        Self::Deep(Some(Digits::Four)),
    ];

    /// Whether it can handle cells with this many queens. The dense tally only has code for 32-bit
    /// placements.
    pub fn suits(self, sliced_queens: usize, streamed_queens: usize) -> bool {
        self != Self::Dense || sliced_queens.max(streamed_queens) <= List::MOST_NARROW_QUEENS
    }

    /// How many neighbouring lanes must belong to the same cell.
    pub fn slot(self) -> usize {
        if self == Self::Dense { Dense::SLOT } else { Deep::SLOT }
    }
}
