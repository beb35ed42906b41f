//! What a class will cost in time and memory, and how best to count it.
//!
//! Nothing here changes a subtotal, so all of it is free to be tuned.

use oorandom::Rand64;

use super::class::{Class, Lines};
use super::lattice::{Both, Colour, Lattice, Shade};
use super::tiling::{GROUP, Tile};
use crate::run::Method;
use crate::search::{Probe, pick};

/// Room for lists that are longer than the class's average.
const MARGIN: f64 = 1.5;
/// A colour with more than this share of the queens is faster with the sparse kernel.
const DENSE_UP_TO: f64 = 0.59;
/// A band of this many keys has matrices that fit in the L2 cache.
const CACHED_KEYS: usize = 200_000;
/// Longer bands than this take too long to slice.
const BAND_PLACEMENTS: f64 = 8e6;
/// A worker's tables, search stacks and thread stack.
const WORKER_BYTES: f64 = 1e6;

/// The average placements in a cell of one colour's two lists.
#[derive(Clone, Copy, Debug)]
struct Lists {
    streamed: f64,
    sliced: f64,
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

    /// The colour to count with the sparse kernel, if either. The more queens a colour has, the
    /// rarer its compatible pairs are.
    pub fn sparse_colour(&self, method: Method) -> Option<Shade> {
        let fuller =
            if self.queens.black >= self.queens.white { Shade::Black } else { Shade::White };
        let is_rare = self.queens[fuller] as f64 > DENSE_UP_TO * self.size as f64;
        let Lists { streamed, sliced } = self.lists[fuller];
        let is_sparse = match method {
            Method::Fastest => is_rare,
            Method::SecondOpinion => !is_rare || streamed * sliced > 1e8,
        };
        is_sparse.then_some(fuller)
    }

    /// The pivots to slice together, memory allowing.
    pub fn band(&self, tile: &Tile, method: Method) -> usize {
        // Deeper trees repay some cache misses, the more so where a key takes many tests.
        let keys = match (self.sparse_colour(method), self.seconds_per_key() > 1e-7) {
            (None, false) => CACHED_KEYS,
            (Some(_), false) => CACHED_KEYS * 5 / 2,
            (_, true) => CACHED_KEYS * 6,
        };
        let by_cache = keys / (tile.even_columns.len() * tile.odd_columns.len());
        let by_length = (BAND_PLACEMENTS / self.sliced_per_pivot(tile)) as usize;
        let best = 1 << by_cache.min(by_length).clamp(1, GROUP).ilog2();
        match method {
            Method::Fastest => best,
            // Never a power of two.
            Method::SecondOpinion => 3,
        }
    }

    fn sliced_per_pivot(&self, tile: &Tile) -> f64 {
        // A dense cell wastes half a slot on average.
        let Both { black, white } = self.lists;
        (black.sliced + 4.0) * tile.odd_columns.len() as f64
            + (white.sliced + 4.0) * tile.even_columns.len() as f64
    }

    /// The bytes that a tile takes once sliced: a bit for each diagonal, and the lane's cell.
    pub fn tile_bytes(&self, tile: &Tile) -> u64 {
        let per_lane = (2 * self.size + 1) as f64 / 8.0 + 2.2;
        (MARGIN * per_lane * self.sliced_per_pivot(tile) * tile.pivots.len() as f64) as u64
    }

    /// The bytes that a worker takes to slice a band of this many pivots, and to count with it.
    pub fn worker_bytes(&self, tile: &Tile, band: usize) -> u64 {
        let (evens, odds) = (tile.even_columns.len() as f64, tile.odd_columns.len() as f64);
        let band = band.min(tile.pivots.len()) as f64;
        // Ten bytes a lane, half of that again to sort them, and one list on its way in.
        let slicing = self.sliced_per_pivot(tile) * (15.0 * band + 16.0);
        // The stream before and after sorting, and what is sifted from it.
        let streaming =
            26.0 * (self.lists.black.streamed * evens + self.lists.white.streamed * odds);
        let matrices = 2.0 * 4.0 * band * (evens + 32.0) * (odds + 32.0);
        (WORKER_BYTES + MARGIN * slicing.max(streaming) + matrices) as u64
    }
}
