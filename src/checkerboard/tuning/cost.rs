//! A model of the time that a colour count takes. All tactics are chosen by it, and no result
//! depends on it.
//!
//! Trying each candidate on the real board would take longer than counting a small one, and would
//! make the tactics differ from run to run. So the time is predicted, in two halves. This file says
//! how many steps of each kind a colour count takes, which depends only on the board.
//! [`prices`](super::prices) says how long each step takes on a CPU. The numbers in the formulas
//! were fitted to counts of the steps in real trees.

use oorandom::Rand64;

use super::DEAREST_RECHECK;
use super::prices::{Step, time};
use crate::bits;
use crate::checkerboard::colour::{Grid, List, MOST_QUEENS_BY_PERMUTATIONS, Tally};
use crate::checkerboard::kernel::{CACHE_LINE, LANES, STRIP};
use crate::run::Method;
use crate::search::pick;
use crate::simd::Vectors;

/// The bytes of the largest matrix that stays in the L2 cache beside the tables.
const CACHE_BYTES: f64 = 4e5;

/// What a lattice's cells are like in one class.
#[derive(Clone, Copy, Debug)]
pub struct Cells {
    pub queens: usize,
    /// The mean number of placements.
    pub length: f64,
}

impl Cells {
    fn listing(self) -> Step {
        if self.queens <= MOST_QUEENS_BY_PERMUTATIONS { Step::Filtered } else { Step::Searched }
    }

    /// From guesses at the lengths of so many random cells of a grid.
    pub fn sample(grid: &Grid, paths: usize, random: &mut Rand64) -> Self {
        let guess = |_| {
            let [rows, columns] = [&grid.rows, &grid.columns].map(|sets| *pick(sets, random));
            grid.lattice.cell(rows, columns).guess_length(random)
        };
        let length = (0..paths).map(guess).sum::<f64>() / paths as f64;
        Self { queens: bits::len(grid.rows[0]), length: length.max(0.5) }
    }
}

/// A colour's two lattices, in their roles.
#[derive(Clone, Copy, Debug)]
pub struct Pairing {
    /// The size of the board.
    pub size: usize,
    pub sliced: Cells,
    pub streamed: Cells,
}

/// How many cells are counted together.
#[derive(Clone, Copy, Debug)]
pub struct Extent {
    /// In one tree.
    pub sliced: f64,
    /// In one list.
    pub listed: f64,
    /// In all the lists that pass the tree.
    pub streamed: f64,
}

impl Pairing {
    /// The tally to use, and the nanoseconds that one count then takes.
    pub fn choose(
        &self,
        extent: impl Fn(Tally) -> Extent,
        vectors: Vectors,
        method: Method,
    ) -> (Tally, f64) {
        let rated = self
            .tallies(method)
            .map(|tally| (tally, self.nanoseconds(tally, extent(tally), vectors)));
        choose(rated.collect(), method, |&rated| rated)
    }

    /// The tallies that can handle these cells.
    pub fn tallies(&self, method: Method) -> impl Iterator<Item = Tally> {
        let unusual = (method == Method::Recheck).then_some(Tally::UNUSUAL);
        let all = [Tally::Dense, Tally::DEEP].into_iter().chain(unusual);
        all.filter(|tally| tally.suits(self.sliced.queens, self.streamed.queens))
    }

    pub fn lanes_per_cell(&self, tally: Tally) -> f64 {
        self.sliced.length + (tally.slot() - 1) as f64 / 2.0
    }

    pub fn nanoseconds(&self, tally: Tally, extent: Extent, vectors: Vectors) -> f64 {
        time(&self.growing(tally, extent), vectors) + time(&self.streaming(tally, extent), vectors)
    }

    /// About how many leaves a tree has. In a dense one, each needs a slot of every cell.
    fn leaves(&self, tally: Tally, extent: Extent) -> f64 {
        let lanes = self.lanes_per_cell(tally);
        let blocks = lanes * extent.sliced / LANES as f64;
        if tally == Tally::Dense { blocks.min(lanes / 8.0) } else { blocks }.max(1.0)
    }

    /// One count's share of the work of growing a tree.
    pub fn growing(&self, tally: Tally, extent: Extent) -> Vec<(Step, f64)> {
        let step = if tally == Tally::Dense { Step::DenseLane } else { Step::DeepLane };
        let levels = 4.0 + self.leaves(tally, extent).log2();
        let mut steps = vec![(step, self.lanes_per_cell(tally) * levels / extent.streamed)];
        // Beside the rest, listing from permutations is too quick to measure.
        if self.sliced.queens > MOST_QUEENS_BY_PERMUTATIONS {
            steps.push((Step::Searched, self.sliced.length / extent.streamed));
        }
        steps
    }

    /// One count's share of the work of streaming a list past it.
    pub fn streaming(&self, tally: Tally, extent: Extent) -> Vec<(Step, f64)> {
        let queens = (self.sliced.queens + self.streamed.queens) as f64;
        let fullness = queens / self.size as f64;
        // How many blocks one colour count takes its streamed cell past. The last block of a tree
        // is half vacant, on average.
        let blocks_passed = self.lanes_per_cell(tally) / LANES as f64 + 0.5 / extent.sliced;

        // The tests and the hits for one streamed cell and one block. The fuller the colour, the
        // more tests a fork spares, and the fewer pairs fit.
        let leaves = self.leaves(tally, extent);
        let exponent = (1.95 * fullness - 0.64).clamp(0.1, 0.8);
        // A slot's lanes fork only together, which spares fewer tests.
        let exponent = if tally == Tally::Dense { 0.7 * exponent } else { exponent };
        let tests = self.streamed.length * leaves.powf(-exponent);
        let fitting = (-queens * fullness * (0.72 + 1.85 * fullness.powi(3))).exp();
        let hits = LANES as f64 * self.streamed.length * fitting;

        let pairs = self.streamed.queens.div_ceil(2) as f64;
        let padded =
            |width: usize| (extent.listed / width as f64).ceil() * width as f64 / extent.listed;
        let doublings =
            |bytes: f64| (bytes * extent.sliced * extent.listed / CACHE_BYTES).max(1.0).log2();
        let mut steps = match tally {
            Tally::Dense => vec![
                (Step::DenseTest, tests * (pairs + 1.0)),
                (Step::DenseCell, padded(STRIP)),
                (Step::DenseMiss, doublings(2.0)),
            ],
            Tally::Deep(digits) => {
                // The share of the blocks whose hits are summed, not picked.
                let summed =
                    if digits.is_some() { 1.0 } else { hits / (hits + 10.0 * padded(CACHE_LINE)) };
                // The more that a fork spares, the longer are the streams above a leaf.
                let words = self.streamed.queens.div_ceil(List::MOST_NARROW_QUEENS).max(1) as f64;
                vec![
                    (Step::Sifted, tests * (3.5 * exponent).exp() * words),
                    (Step::DeepTest, tests * (pairs + 1.0)),
                    (Step::DeepCell, 1.0),
                    (Step::PickedHit, (1.0 - summed) * hits),
                    (Step::SummedCell, summed * padded(CACHE_LINE)),
                    (Step::DeepMiss, summed * padded(CACHE_LINE) * doublings(padded(CACHE_LINE))),
                ]
            }
        };
        steps.push((Step::Table, pairs * self.size as f64 / extent.listed));
        steps.iter_mut().for_each(|(_, amount)| *amount *= blocks_passed);

        steps.extend([
            (Step::Count, 1.0),
            (self.streamed.listing(), self.streamed.length / extent.sliced),
        ]);
        steps
    }
}

/// The fastest of some candidates, each of which has a tally and a time. A recheck takes the
/// fastest with a different tally from that one, unless it costs many times as much.
pub fn choose<T: Copy>(
    mut candidates: Vec<T>,
    method: Method,
    rating: impl Fn(&T) -> (Tally, f64),
) -> T {
    candidates.sort_by(|a, b| rating(a).1.total_cmp(&rating(b).1));
    let best = *candidates
        .iter()
        .find(|candidate| rating(candidate).0 != Tally::UNUSUAL)
        .expect("a deep tally always suits");
    let (tally, time) = rating(&best);
    let is_unlike = |candidate: &T| {
        rating(candidate).0 != tally && rating(candidate).1 < DEAREST_RECHECK * time
    };
    candidates
        .into_iter()
        .find(|candidate| method == Method::Recheck && is_unlike(candidate))
        .unwrap_or(best)
}
