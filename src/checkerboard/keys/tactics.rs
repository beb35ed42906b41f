//! Choosing how to count a tile of plan 1, 3 or 4, which are the plans that count every key: which
//! tally each colour uses, and how many of the tile's pivots share a tree.
//!
//! The choice has to be made before anything is listed. So the lengths of the cells are estimated
//! once for each class, from random paths through their search trees. From those, the model of
//! costs in `tuning` predicts the time and the memory. The choice never changes a result.

use std::cmp::Reverse;

use oorandom::Rand64;

use super::lattices::Lattices;
use crate::bits;
use crate::board::{ByColour, Colour};
use crate::checkerboard::colour::{Grid, Tally};
use crate::checkerboard::tuning::{self, Cells, Extent, MARGIN, Pairing, bytes};
use crate::plan::checkerboard_1::{Class, GROUP, Tile, admitted};
use crate::plan::checkerboard_4::Edge;
use crate::run::{Method, Setup};
use crate::simd::Vectors;

/// Blocked squares make some lists longer than others. One that is up to this many times the
/// average still fits within the [`MARGIN`].
const LEEWAY: f64 = 1.2;
/// A list that fits in the cache has words of this size.
const BYTES_PER_WORD: f64 = 4.0;

/// What the lists of one class are like.
#[derive(Clone, Copy, Debug)]
pub(super) struct Profile {
    pairings: ByColour<Pairing>,
    /// The same with the longest cells to expect, for planning memory. Blocked squares can make
    /// some lists far longer than the average.
    longest: ByColour<Pairing>,
    splits: ByColour<Split>,
    pub seconds_per_key: f64,
}

/// To count by column, plan 4 divides each sliced cell by where the top or bottom queen stands.
/// This says how many rows of the matrix one cell then takes, at most.
#[derive(Clone, Copy, Debug)]
struct Split {
    /// A cell is stored this many times: once if it has the top row, and once more for the bottom
    /// row.
    copies: usize,
    /// Each copy is cut into this many parts, one for each of its columns.
    parts: usize,
}

impl Split {
    const NONE: Self = Self { copies: 1, parts: 1 };

    fn new(class: &Class, colour: Colour, inset: usize) -> Self {
        let edges = |pivot| {
            Edge::of(pivot).iter().filter(|edge| edge.colour(pivot, inset) == colour).count()
        };
        match class.pivots.iter().map(edges).max() {
            Some(copies @ 1..) => Self { copies, parts: bits::len(class.pivots[0].of(colour)) },
            _ => Self::NONE,
        }
    }

    fn matrix_rows(self) -> usize {
        self.copies * self.parts
    }
}

/// How one tile is to be counted.
#[derive(Clone, Copy, Debug)]
pub(super) struct Tactics {
    pub tallies: ByColour<Tally>,
    /// How many pivots share a tree.
    pub pivot_batch: usize,
}

impl Profile {
    pub fn new(lattices: &Lattices, class: &Class) -> Self {
        let size = class.queens.black + class.queens.white;
        let mut random = Rand64::new(0);
        // Small boards need next to no memory or time, and should not wait for a good guess.
        let paths = match size {
            ..14 => 4,
            14..18 => 32,
            _ => 16 * size,
        };
        let columns = ByColour { black: &class.even_columns, white: &class.odd_columns };
        let grids = ByColour::from_fn(|colour| {
            [
                lattices.streamed(colour, &class.even_rows, columns[colour]),
                lattices.sliced(colour, &class.pivots, columns[colour.other()]),
            ]
        });
        let splits = ByColour::from_fn(|colour| {
            if lattices.by_column { Split::new(class, colour, lattices.inset) } else { Split::NONE }
        });
        let pairings = ByColour::from_fn(|colour| {
            let [streamed, mut sliced] =
                grids[colour].each_ref().map(|grid| Cells::sample(grid, paths, &mut random));
            sliced.length /= splits[colour].parts as f64;
            Pairing { size, sliced, streamed }
        });
        let longest = ByColour::from_fn(|colour| {
            let mut longest = |mean: Cells, grid: &Grid| {
                let Some(list) = longest_list(grid, class.most_in_chunk) else { return mean };
                let length = Cells::sample(&list, paths, &mut random).length / LEEWAY;
                Cells { length: mean.length.max(length), ..mean }
            };
            let [streamed, sliced] = &grids[colour];
            let streamed = longest(pairings[colour].streamed, streamed);
            Pairing { size, sliced: longest(pairings[colour].sliced, sliced), streamed }
        });
        let nanoseconds = |colour| {
            let extent = |tally| extent(class, splits, colour, tally);
            splits[colour].parts as f64
                * pairings[colour].choose(extent, Vectors::widest(), Method::Fastest).1
        };
        // Multiplying the two counts of a key takes about a nanosecond.
        let seconds_per_key =
            1e-9 * (1.0 + nanoseconds(Colour::Black) + nanoseconds(Colour::White));
        Self { pairings, longest, splits, seconds_per_key }
    }

    /// The best tactics whose batch of pivots `fits` in memory, or else those with one pivot in
    /// each batch. All tiles of a class get the same tallies, so that they can share lists.
    pub fn tactics(&self, tile: &Tile, setup: &Setup, fits: impl Fn(usize) -> bool) -> Tactics {
        let tallies = ByColour::from_fn(|colour| {
            self.pairings[colour]
                .choose(
                    |tally| extent(tile.class, self.splits, colour, tally),
                    setup.vectors,
                    setup.method,
                )
                .0
        });
        let keys_per_pivot = tile.even_columns.len() * tile.odd_columns.len();
        let mut pivot_batch = match (setup.method, tallies.black, tallies.white) {
            // A recheck takes three, so that its trees differ from the first count's, which takes a
            // power of two.
            (Method::Recheck, ..) => 3,
            (_, Tally::Dense, Tally::Dense) => cached_pivot_batch(keys_per_pivot, self.splits),
            _ => GROUP,
        };
        while pivot_batch > 1 && !fits(pivot_batch) {
            pivot_batch /= 2;
        }
        Tactics { tallies, pivot_batch }
    }

    pub fn lanes_per_pivot(&self, tile: &Tile) -> f64 {
        let lanes = |colour: Colour| {
            let cells = (tile.streamed_cells(colour.other()).len()
                * self.splits[colour].matrix_rows()) as f64;
            cells * self.longest[colour].lanes_per_cell(Tally::Dense)
        };
        lanes(Colour::Black) + lanes(Colour::White)
    }

    /// The bytes that some of a tile's pivots take once sliced: a word and a cell for each lane.
    pub fn sliced_bytes(&self, tile: &Tile, pivots: usize) -> u64 {
        (MARGIN * bytes::lane(Tally::DEEP) * self.lanes_per_pivot(tile) * pivots as f64) as u64
    }

    /// The placements that one unit streams.
    fn streamed(&self, tile: &Tile) -> f64 {
        let streamed = |colour| {
            self.longest[colour].streamed.length * tile.streamed_cells(colour).len() as f64
        };
        streamed(Colour::Black) + streamed(Colour::White)
    }

    /// How many units' lists fit in the cache beside the trees of one batch. More than 16 would
    /// gain nothing, and would leave too few tasks to share.
    pub fn lists_at_once(&self, tile: &Tile) -> usize {
        ((tuning::CACHED_LISTS / (BYTES_PER_WORD * self.streamed(tile))) as usize).clamp(1, 16)
    }

    /// The bytes that one worker needs, with this many pivots in a batch.
    pub fn scratch(&self, tile: &Tile, pivot_batch: usize) -> Scratch {
        let pivot_batch = pivot_batch.min(tile.pivots.len()) as f64;
        let cells = ByColour::from_fn(|colour| tile.streamed_cells(colour).len() as f64);
        // The batch's lists, and the last of them before it is sorted.
        let slicing = self.lanes_per_pivot(tile) * bytes::LISTED * (pivot_batch + 1.0);
        let waiting = BYTES_PER_WORD * (self.lists_at_once(tile) - 1) as f64;
        let streaming = (bytes::STREAMED + waiting) * self.streamed(tile);
        // Each colour's counts take two bytes, and the deep tally keeps one more for the colour in
        // progress. Both sides of a matrix are padded by up to a cache line.
        let [black, white] = [self.splits.black, self.splits.white].map(Split::matrix_rows);
        let matrices = (2 * (black + white) + black.max(white)) as f64
            * pivot_batch
            * (cells.black + 64.0)
            * (cells.white + 64.0);
        Scratch {
            slicing: (bytes::WORKER + MARGIN * slicing) as u64,
            counting: (bytes::WORKER + MARGIN * streaming + matrices) as u64,
        }
    }
}

/// How many pivots have matrices that fit in the L2 cache. That matters more to the dense tally
/// than a large tree does, but a tree of under four pivots is too small.
fn cached_pivot_batch(keys_per_pivot: usize, splits: ByColour<Split>) -> usize {
    let rows = splits.black.parts.max(splits.white.parts);
    1 << ((tuning::CACHED_KEYS / keys_per_pivot).max(4) / rows).clamp(1, GROUP).ilog2()
}

/// How many cells are counted together in a typical tile of a class. A higher pivot has more keys,
/// so we take one three quarters of the way up.
fn extent(class: &Class, splits: ByColour<Split>, colour: Colour, tally: Tally) -> Extent {
    let pivot = &class.pivots[class.pivots.len() * 3 / 4];
    let chunk = |sets| admitted(sets, pivot).len().clamp(1, class.most_in_chunk);
    let chunks = ByColour { black: chunk(&class.even_columns), white: chunk(&class.odd_columns) };
    let pivot_batch = if tally == Tally::Dense {
        cached_pivot_batch(chunks.black * chunks.white, splits)
    } else {
        GROUP
    };
    Extent {
        sliced: (class.pivots.len().min(pivot_batch)
            * chunks[colour.other()]
            * splits[colour].parts) as f64,
        listed: chunks[colour] as f64,
        streamed: (class.even_rows.len() * chunks[colour]) as f64,
    }
}

/// The list of at most so many `cells` that is likely to be longest, as blocked squares leave it
/// the most choices. There is none if no square is blocked.
fn longest_list(Grid { lattice, rows, columns }: &Grid, cells: usize) -> Option<Grid> {
    if !lattice.has_blocked_squares() {
        return None;
    }
    let rows = *rows.iter().max_by_key(|&&rows| lattice.cell(rows, u32::MAX).choices())?;
    let mut columns = columns.clone();
    columns.sort_by_cached_key(|&columns| Reverse(lattice.cell(rows, columns).choices()));
    columns.truncate(cells);
    Some(Grid { lattice: lattice.clone(), rows: vec![rows], columns })
}

/// The bytes that one worker needs while it grows a tree, and while it streams lists.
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

    /// The most that all workers take at once. Each grows trees while any batch is left, and then
    /// streams lists.
    pub fn peak(self, workers: usize, pivot_batches: usize) -> u64 {
        let more_to_slice = self.slicing.saturating_sub(self.counting);
        workers as u64 * self.counting + workers.min(pivot_batches) as u64 * more_to_slice
    }
}

#[test]
fn memory_is_planned_for_the_longest_list_that_blocks_leave() {
    use crate::checkerboard::colour::{Executor, Lanes};
    use crate::run::Crew;
    // In the top rows, black has only the first columns. So most sets of rows leave it no room.
    let allowed: Vec<u32> =
        (0..20).map(|row| if row < 10 { 0xa_aaaa >> (row % 2) | 0xf } else { 0xf_ffff }).collect();
    let lattices = Lattices::new(&allowed, false);
    let class = &Class::all(&allowed, false)[0];
    let profile = Profile::new(&lattices, class);
    let cancel = crate::Cancel::new();
    let executor = Executor::new(Vectors::widest(), Crew::alone(&cancel));
    let grid = lattices.streamed(Colour::Black, &class.even_rows, &class.even_columns);
    let length = |chunk| {
        let list = executor.list(&grid, chunk).unwrap();
        Lanes::needed(&list, Tally::DEEP) as f64 / list.cells as f64
    };
    let longest = grid.chunks(grid.columns.len()).iter().map(length).fold(0.0, f64::max);
    let [mean, planned] = [profile.pairings, profile.longest].map(|one| one.black.streamed.length);
    assert!(MARGIN * mean < longest && longest < MARGIN * planned, "{mean} {longest} {planned}");
}
