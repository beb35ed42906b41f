//! What counting a colour costs, roughly. Every choice of tactics rests on it, and no result.

use fearless_simd::dispatch;

use super::{Cell, Tally};
use crate::bits;
use crate::checkerboard::kernel::LANES;
use crate::run::Method;
use crate::simd::{Vectors, counts_bits_natively};

pub fn knob(name: &str, usual: f64) -> f64 {
    std::env::var(name).map_or(usual, |text| text.parse().unwrap())
}

/// What a lattice's cells are like in one class.
#[derive(Clone, Copy, Debug)]
pub struct Cells {
    pub queens: usize,
    /// The mean number of placements.
    pub length: f64,
}

impl Cells {
    /// From guesses at the lengths of random cells of a board of this size.
    pub fn sample<'a>(size: usize, mut guess: impl FnMut() -> (Cell<'a>, f64)) -> Self {
        // Small boards need next to no memory or time, and should not wait for a good guess.
        let probes = if size < 18 { 4 } else { 16 * size };
        let guesses: Vec<_> = (0..probes).map(|_| guess()).collect();
        let length = guesses.iter().map(|(_, length)| length).sum::<f64>() / probes as f64;
        Self { queens: bits::len(guesses[0].0.rows), length }
    }
}

/// A colour's two lattices, in their roles.
#[derive(Clone, Copy, Debug)]
pub struct Pairing {
    /// Of the board.
    pub size: usize,
    pub sliced: Cells,
    pub streamed: Cells,
}

/// How many cells meet.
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
    /// A list before and after sorting, and what is sifted from it.
    pub const BYTES_PER_STREAMED: f64 = 26.0;

    /// The tally to use, and the nanoseconds that one count then takes. A second opinion takes the
    /// next best, unless that costs many times as much.
    pub fn choose(&self, extent: Extent, vectors: Vectors, method: Method) -> (Tally, f64) {
        let mut costs = Tally::ALL.map(|tally| match tally.can_stream(self.streamed.queens) {
            true => (tally, self.nanoseconds(tally, extent, vectors)),
            false => (tally, f64::INFINITY),
        });
        costs.sort_by(|a, b| a.1.total_cmp(&b.1));
        let [best, next, _] = costs;
        if method == Method::SecondOpinion && next.1 < 5.0 * best.1 { next } else { best }
    }

    pub fn lanes_per_cell(&self, tally: Tally) -> f64 {
        self.sliced.length + (tally.slot() - 1) as f64 / 2.0
    }

    /// The bytes that a sliced cell takes while its tree grows.
    pub fn bytes_per_cell(&self, tally: Tally) -> f64 {
        self.lanes_per_cell(tally) * tally.bytes_per_lane() as f64
    }

    /// The nanoseconds that one count takes.
    pub fn nanoseconds(&self, tally: Tally, extent: Extent, vectors: Vectors) -> f64 {
        let queens = (self.sliced.queens + self.streamed.queens) as f64;
        let fullness = queens / self.size as f64;
        let pairs = self.streamed.queens.div_ceil(2) as f64;
        let lanes = self.lanes_per_cell(tally);
        let blocks = (lanes * extent.sliced / LANES as f64).max(1.0);

        // Each doubling of what can be sorted apart spares a share of the tests.
        let sortable =
            if tally == Tally::Dense { blocks.min(lanes / 8.0).max(1.0) } else { blocks };
        let tests = self.streamed.length * sortable.powf(-0.58 * fullness);
        let hits = LANES as f64
            * self.streamed.length
            * (-0.28 * queens * queens / self.size as f64 * (2.0 + 3.0 * fullness)).exp();
        let has_popcount = dispatch!(vectors.level, simd => counts_bits_natively(simd));
        let per_cell = match tally {
            Tally::Dense if has_popcount => tests * (0.5 + 0.4 * pairs) + 14.0,
            Tally::Dense => tests * (1.0 + 0.4 * pairs) + 14.0,
            Tally::Deep => tests * (1.4 + 0.4 * pairs) + 70.0,
            Tally::Sparse => tests * (2.0 + 0.45 * pairs) + 5.0 * hits,
        };
        let tables = 0.15 * pairs * (self.size * self.size) as f64 / extent.listed;
        let growing = 15.0 + 1.5 * sortable.log2();
        lanes / LANES as f64 * (per_cell + tables)
            + growing * lanes / extent.streamed
            + 12.0 * self.streamed.length / extent.sliced
    }
}

impl Tally {
    /// A word and a cell's number, or for slots a word and as much again to sort it.
    pub fn bytes_per_lane(self) -> usize {
        if self == Self::Dense { 18 } else { 10 }
    }
}
