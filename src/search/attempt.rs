//! A short search for one solution.
//!
//! A search that chooses badly near its root can be lost for hours, where most others succeed at
//! once. So many short ones, each choosing in its own way, beat one that goes on.

use oorandom::Rand64;

use super::{Order, Position};
use crate::bits;

#[derive(Clone, Copy, Debug)]
pub(crate) enum Attempt {
    /// The position with every queen placed.
    Solved(Position),
    Impossible,
    GaveUp,
}

impl Attempt {
    /// About the nanoseconds that one takes, if it gives up.
    pub const NANOSECONDS: f64 = 1.5e5;
    const NODES: u32 = 1000;

    pub fn new(start: Position, seed: u64) -> Self {
        let mut nodes_left = Self::NODES;
        Self::descend(start, &mut Rand64::new(seed.into()), &mut nodes_left)
    }

    fn descend(position: Position, random: &mut Rand64, nodes_left: &mut u32) -> Self {
        let Some(mut line) = position.next_line(Order::Tightest) else {
            return Self::Solved(position);
        };
        while line.open != 0 {
            let Some(fewer) = nodes_left.checked_sub(1) else { return Self::GaveUp };
            *nodes_left = fewer;
            let choice = random.rand_range(0..line.open.count_ones().into());
            let place = bits::members(line.open).nth(choice as usize).expect("it is a member");
            line.open ^= 1 << place;
            let child = position.with(line.square(place)).expect("the square is open");
            match Self::descend(child, random, nodes_left) {
                Self::Impossible => {}
                outcome => return outcome,
            }
        }
        Self::Impossible
    }
}
