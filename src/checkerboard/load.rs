//! What a class will cost in time and memory, and how best to count it.
//!
//! Nothing here changes a subtotal, so all of it is free to be tuned.

use fearless_simd::dispatch;
use oorandom::Rand64;

use super::class::{Class, Lines};
use super::lattice::{Both, Colour, Lattice, Shade};
use super::tiling::{GROUP, Tile};
use crate::run::{Means, Method};
use crate::search::{Probe, pick};
use crate::simd::counts_bits_natively;

/// Room for lists that are longer than the class's average.
const MARGIN: f64 = 1.5;
/// A band of this many keys has dense matrices that fit in the L2 cache.
const CACHED_KEYS: usize = 130_000;
/// A worker's tables, search stacks and thread stack.
const WORKER_BYTES: f64 = 1e6;

/// The average placements in a cell of one colour's two lists.
#[derive(Clone, Copy, Debug)]
struct Lists {
    streamed: f64,
    sliced: f64,
}

/// How one tile is to be counted.
#[derive(Clone, Copy, Debug)]
pub(super) struct Tactics {
    /// The colour to count with the sparse kernel, if either.
    pub sparse_colour: Option<Shade>,
    /// The pivots to slice together.
    pub band: usize,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Load {
    lists: Both<Lists>,
    queens: Both<usize>,
    size: usize,
}

impl Load {
    pub fn new(colours: &Both<Colour>, class: &Class) -> Self {
        let size = class.queens.black + class.queens.white;
        let mut random = Rand64::new(0);
        let mut sample =
            |lattice: &Lattice, rows: &[Lines], columns: &[Lines], own: fn(&Lines) -> u32| {
                // Small boards need next to no memory or time, and should not wait for a good guess.
                let probes = if size < 18 { 4 } else { 16 * size };
                let probe = |_| {
                    let [rows, columns] = [rows, columns].map(|sets| own(pick(sets, &mut random)));
                    Probe::new(lattice.position(rows, columns), 0, &mut random).breadth
                };
                (0..probes).map(probe).sum::<f64>() / probes as f64
            };
        let Class { even_rows, pivots, even_columns, odd_columns, .. } = class;
        let black = Lists {
            streamed: sample(&colours.black.even_rows, even_rows, even_columns, |set| set.black),
            sliced: sample(&colours.black.odd_rows, pivots, odd_columns, |set| set.black),
        };
        let white = Lists {
            streamed: sample(&colours.white.even_rows, even_rows, odd_columns, |set| set.white),
            sliced: sample(&colours.white.odd_rows, pivots, even_columns, |set| set.white),
        };
        Self { lists: Both { black, white }, queens: class.queens, size }
    }

    /// Fitted to timings from n = 19 to 28.
    pub fn seconds_per_key(&self) -> f64 {
        let mean = |lists: Lists| (lists.streamed * lists.sliced).sqrt();
        let growth = 1.36f64.powi(self.size.saturating_sub(21) as i32);
        1e-9 * (1.0 + 0.1 * growth * (mean(self.lists.black) + mean(self.lists.white)))
    }

    /// The best tactics whose band `fits` in memory, or else those with a band of one.
    pub fn tactics(&self, tile: &Tile, means: &Means, fits: impl Fn(usize) -> bool) -> Tactics {
        let sparse_colour = self.sparse_colour(means);
        let keys_per_pivot = tile.even_columns.len() * tile.odd_columns.len();
        let mut band = match (means.method, sparse_colour) {
            // Never the same bands as the fastest way, which takes powers of two.
            (Method::SecondOpinion, _) => 3,
            // Each doubling deepens a sparse tree enough to spare a third of the tests.
            (_, Some(_)) => GROUP,
            (_, None) => 1 << (CACHED_KEYS / keys_per_pivot).clamp(4, GROUP).ilog2(),
        };
        while band > 1 && !fits(band) {
            band /= 2;
        }
        Tactics { sparse_colour, band }
    }

    /// The more queens a colour has, the rarer its compatible pairs are: their share falls
    /// exponentially with queens² / n. The thresholds are where the two kernels' timings cross.
    fn sparse_colour(&self, means: &Means) -> Option<Shade> {
        let fuller =
            if self.queens.black >= self.queens.white { Shade::Black } else { Shade::White };
        let (queens, size) = (self.queens[fuller] as f64, self.size as f64);
        let is_dense_cheap = dispatch!(means.vectors.level, simd => counts_bits_natively(simd));
        let crowded = if is_dense_cheap { 8.0 } else { 7.3 };
        let is_rare = queens > 0.59 * size || queens * queens > crowded * size;
        let Lists { streamed, sliced } = self.lists[fuller];
        let is_sparse = match means.method {
            Method::Fastest => is_rare,
            Method::SecondOpinion => !is_rare || streamed * sliced > 1e8,
        };
        is_sparse.then_some(fuller)
    }

    fn sliced_per_pivot(&self, tile: &Tile) -> f64 {
        // A dense cell wastes half a slot on average.
        let Both { black, white } = self.lists;
        (black.sliced + 4.0) * tile.odd_columns.len() as f64
            + (white.sliced + 4.0) * tile.even_columns.len() as f64
    }

    /// The bytes that some of a tile's pivots take once sliced: a bit for each diagonal, and the
    /// lane's cell.
    pub fn sliced_bytes(&self, tile: &Tile, pivots: usize) -> u64 {
        let per_lane = (2 * self.size + 1) as f64 / 8.0 + 2.2;
        (MARGIN * per_lane * self.sliced_per_pivot(tile) * pivots as f64) as u64
    }

    /// The bytes that a worker takes for each of its two tasks, with a band of this many pivots.
    pub fn scratch(&self, tile: &Tile, band: usize) -> Scratch {
        let (evens, odds) = (tile.even_columns.len() as f64, tile.odd_columns.len() as f64);
        let band = band.min(tile.pivots.len()) as f64;
        // Ten bytes a lane, half of that again to sort them, and one list on its way in.
        let slicing = self.sliced_per_pivot(tile) * (15.0 * band + 16.0);
        // The stream before and after sorting, and what is sifted from it.
        let streaming =
            26.0 * (self.lists.black.streamed * evens + self.lists.white.streamed * odds);
        let matrices = 2.0 * 4.0 * band * (evens + 32.0) * (odds + 32.0);
        Scratch {
            slicing: (WORKER_BYTES + MARGIN * slicing) as u64,
            counting: (WORKER_BYTES + MARGIN * streaming + matrices) as u64,
        }
    }
}

/// One worker's bytes.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Scratch {
    slicing: u64,
    counting: u64,
}

impl Scratch {
    pub fn max(self, other: Self) -> Self {
        Self {
            slicing: self.slicing.max(other.slicing),
            counting: self.counting.max(other.counting),
        }
    }

    /// What all workers take at the peak. Each slices a band while any is left, and then counts.
    pub fn peak(self, workers: usize, bands: usize) -> u64 {
        let more_to_slice = self.slicing.saturating_sub(self.counting);
        workers as u64 * self.counting + workers.min(bands) as u64 * more_to_slice
    }
}
