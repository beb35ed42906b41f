//! Estimating the size of a search tree from one random path, by Knuth's method.
//!
//! Go down the tree, and take a random child at each node. If the nodes on the way had 5, 3 and 2
//! children, then the end of the path stands for 5 × 3 × 2 nodes of its depth. The mean of many
//! such guesses tends to the true number.

use oorandom::Rand64;

use super::{Order, Position};
use crate::bits;

/// A random path down a search tree.
#[derive(Clone, Copy, Debug)]
pub(crate) struct RandomPath {
    pub end: Position,
    /// How many positions `end` stands for. It is zero if the path reached a dead end.
    pub stands_for: f64,
    /// A guess at the tree's nodes down to there.
    pub nodes: f64,
}

impl RandomPath {
    /// Places random queens until only `rows_left` rows are empty.
    pub fn new(start: Position, rows_left: usize, random: &mut Rand64) -> Self {
        Self::in_order(start, Order::TopDown, rows_left, random)
    }

    pub fn in_order(start: Position, order: Order, rows_left: usize, random: &mut Rand64) -> Self {
        let mut path = Self { end: start, stands_for: 1.0, nodes: 1.0 };
        while bits::len(path.end.rows) > rows_left {
            let Some(line) = path.end.next_line(order).filter(|_| path.end.is_viable()) else {
                return Self { stands_for: 0.0, ..path };
            };
            let open = line.open;
            path.end = bits::members(open)
                .nth(random.rand_range(0..open.count_ones().into()) as usize)
                .and_then(|place| path.end.with(line.square(place)))
                .expect("the square is open");
            path.stands_for *= f64::from(open.count_ones());
            path.nodes += path.stands_for;
        }
        path
    }

    /// The mean of many guesses at a whole tree's nodes. It chooses a partial board's engine, so
    /// it must come out the same on every machine and in every release.
    pub fn mean_nodes(start: Position, paths: u32) -> f64 {
        let mut random = Rand64::new(0);
        (0..paths).map(|_| Self::new(start, 0, &mut random).nodes).sum::<f64>() / f64::from(paths)
    }
}

/// One of `items`, which must not be empty.
pub(crate) fn pick<'a, T>(items: &'a [T], random: &mut Rand64) -> &'a T {
    &items[random.rand_range(0..items.len() as u64) as usize]
}
