//! Estimating the backtracker's time on a partial board, and choosing where it changes method.
//!
//! There are two ways to search. Always filling the row or column with the fewest open squares
//! gives the smallest search tree, but handles one node at a time. The vector search is a hundred
//! times faster for each node, but must go from the top row down. So the first way starts, and
//! hands over to the second when a certain number of rows is left. Random paths through the tree
//! show which number costs least.

use oorandom::Rand64;

use crate::bits;
use crate::search::{Order, Position, RandomPath};

/// The random paths that one estimate follows. Like the times below, it helps choose the engine, so
/// it can never change.
const PATHS: u32 = 128;
/// Times in nanoseconds: one node of the first way, for each row that is left; starting a vector
/// search; and one node of that search.
const TIGHT_NODE: f64 = 9.0;
const START: f64 = 1500.0;
const VECTOR_NODE: f64 = 2.5;

/// It chooses the engine, so it must come out the same on every machine and in every release.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Effort {
    /// The rows that are left to the vector search.
    pub handover: usize,
    pub nanoseconds: f64,
}

impl Effort {
    pub fn of(start: Position) -> Self {
        let rows = bits::len(start.rows);
        let random = &mut Rand64::new(0);
        let mut costs = vec![0.0; rows + 1];
        for _ in 0..PATHS {
            let mut position = start;
            let mut stands_for = 1.0;
            let mut spent = 0.0;
            for left in (1..=rows).rev() {
                costs[left] += spent;
                if stands_for > 0.0 {
                    costs[left] +=
                        stands_for * (START + VECTOR_NODE * vector_nodes(&position, random));
                    spent += stands_for * TIGHT_NODE * left as f64;
                    let step = RandomPath::in_order(position, Order::Tightest, left - 1, random);
                    position = step.end;
                    stands_for *= step.stands_for;
                }
            }
            costs[0] += spent;
        }
        let cheapest = costs.into_iter().enumerate().min_by(|a, b| a.1.total_cmp(&b.1));
        let (handover, cost) = cheapest.expect("there is one");
        Self { handover, nanoseconds: cost / f64::from(PATHS) }
    }
}

/// A guess from one path, which like the vector search looks only a few rows ahead.
fn vector_nodes(position: &Position, random: &mut Rand64) -> f64 {
    let mut rows = position.rows;
    let [mut columns, mut sums, mut differences] = [0u64; 3];
    let mut stands_for = 1.0;
    let mut nodes = 0.0;
    while let Some(row) = bits::members(rows).next() {
        let open = |row: usize| {
            position.open(row) & !((columns | sums >> row | differences >> (31 - row)) as u32)
        };
        let ahead = if bits::len(rows) <= 7 { 7 } else { 2 };
        if bits::members(rows).take(ahead).any(|row| open(row) == 0) {
            break;
        }
        let choices = open(row).count_ones();
        let column = bits::members(open(row)).nth(random.rand_range(0..choices.into()) as usize);
        let queen = 1 << column.expect("the row is open");
        columns |= queen;
        sums |= queen << row;
        differences |= queen << (31 - row);
        rows ^= 1 << row;
        stands_for *= f64::from(choices);
        nodes += stands_for;
    }
    nodes
}
