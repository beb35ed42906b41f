//! What the backtracker will take on a partial board.
//!
//! Going on with the tightest line makes the smallest tree, but one node at a time. The vector
//! search is a hundred times as fast, but goes from the top down. So the first starts, and hands over
//! to the second where random paths show that to cost least.

use oorandom::Rand64;

use crate::bits;
use crate::search::{Order, Position, Probe};

const PATHS: u32 = 128;
/// In nanoseconds: a node of the tightest order for each row left, starting a vector search, and a
/// node of that.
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
            let mut breadth = 1.0;
            let mut spent = 0.0;
            for left in (1..=rows).rev() {
                costs[left] += spent;
                if breadth > 0.0 {
                    costs[left] +=
                        breadth * (START + VECTOR_NODE * vector_nodes(&position, random));
                    spent += breadth * TIGHT_NODE * left as f64;
                    let step = Probe::in_order(position, Order::Tightest, left - 1, random);
                    position = step.end;
                    breadth *= step.breadth;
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
    let mut breadth = 1.0;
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
        breadth *= f64::from(choices);
        nodes += breadth;
    }
    nodes
}
