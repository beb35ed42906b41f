//! Knuth's estimate of the size of a search tree, from one random path.

use oorandom::Rand64;

use super::{Order, Position};
use crate::bits;

/// A random path down a search tree. What it meets, times its breadth, is an unbiased guess at
/// what the whole tree holds.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Probe {
    pub end: Position,
    /// How many positions `end` stands for: none, if the path died.
    pub breadth: f64,
    /// A guess at the tree's nodes down to there.
    pub nodes: f64,
}

impl Probe {
    /// Places random queens until only `rows_left` rows are empty.
    pub fn new(start: Position, rows_left: usize, random: &mut Rand64) -> Self {
        Self::in_order(start, Order::TopDown, rows_left, random)
    }

    pub fn in_order(start: Position, order: Order, rows_left: usize, random: &mut Rand64) -> Self {
        let mut probe = Self { end: start, breadth: 1.0, nodes: 1.0 };
        while bits::len(probe.end.rows) > rows_left {
            let Some(line) = probe.end.next_line(order).filter(|_| probe.end.is_viable()) else {
                return Self { breadth: 0.0, ..probe };
            };
            let open = line.open;
            probe.end = bits::members(open)
                .nth(random.rand_range(0..open.count_ones().into()) as usize)
                .and_then(|place| probe.end.with(line.square(place)))
                .expect("the square is open");
            probe.breadth *= f64::from(open.count_ones());
            probe.nodes += probe.breadth;
        }
        probe
    }

    /// The mean of many guesses at a whole tree's nodes. It chooses a partial board's engine, so
    /// it must come out the same on every machine and in every release.
    pub fn mean_nodes(start: Position, probes: u32) -> f64 {
        let mut random = Rand64::new(0);
        (0..probes).map(|_| Self::new(start, 0, &mut random).nodes).sum::<f64>() / f64::from(probes)
    }
}

/// One of `items`, which must not be empty.
pub(crate) fn pick<'a, T>(items: &'a [T], random: &mut Rand64) -> &'a T {
    &items[random.rand_range(0..items.len() as u64) as usize]
}
