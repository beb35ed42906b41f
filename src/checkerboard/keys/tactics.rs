//! What a class will cost in time and memory, and how best to count it.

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

/// A list that blocks make up to this much longer than the average fits in the [`MARGIN`].
const LEEWAY: f64 = 1.2;
/// A list that fits in the cache has words of this size.
const BYTES_PER_WORD: f64 = 4.0;

/// What the lists of one class are like.
#[derive(Clone, Copy, Debug)]
pub(super) struct Profile {
    pairings: ByColour<Pairing>,
    /// The same for memory, where blocks may make some lists far longer than the average.
    longest: ByColour<Pairing>,
    splits: ByColour<Split>,
    pub seconds_per_key: f64,
}

/// What plan 4 makes of a colour's sliced cells, at most.
#[derive(Clone, Copy, Debug)]
struct Split {
    /// Each is sliced so many times: once for each edge.
    copies: usize,
    /// And cut into so many parts each time.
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

    fn rows(self) -> usize {
        self.copies * self.parts
    }
}

/// How one tile is to be counted.
#[derive(Clone, Copy, Debug)]
pub(super) struct Tactics {
    pub tallies: ByColour<Tally>,
    /// The pivots to slice together.
    pub band: usize,
}

impl Profile {
    pub fn new(lattices: &Lattices, class: &Class) -> Self {
        let size = class.queens.black + class.queens.white;
        let mut random = Rand64::new(0);
        // Small boards need next to no memory or time, and should not wait for a good guess.
        let probes = match size {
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
                grids[colour].each_ref().map(|grid| Cells::sample(grid, probes, &mut random));
            sliced.length /= splits[colour].parts as f64;
            Pairing { size, sliced, streamed }
        });
        let longest = ByColour::from_fn(|colour| {
            let mut longest = |mean: Cells, grid: &Grid| {
                let Some(list) = longest_list(grid, class.most_in_chunk) else { return mean };
                let length = Cells::sample(&list, probes, &mut random).length / LEEWAY;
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
        let seconds_per_key =
            1e-9 * (1.0 + nanoseconds(Colour::Black) + nanoseconds(Colour::White));
        Self { pairings, longest, splits, seconds_per_key }
    }

    /// The best tactics whose band `fits` in memory, or else those with a band of one. All tiles of
    /// a class get the same tallies, so that they can share lists.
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
        let mut band = match (setup.method, tallies.black, tallies.white) {
            // The fastest way takes a power of two, so these bands differ from its own.
            (Method::Recheck, ..) => 3,
            (_, Tally::Dense, Tally::Dense) => cached_band(keys_per_pivot, self.splits),
            _ => GROUP,
        };
        while band > 1 && !fits(band) {
            band /= 2;
        }
        Tactics { tallies, band }
    }

    pub fn lanes_per_pivot(&self, tile: &Tile) -> f64 {
        let lanes = |colour: Colour| {
            let cells =
                (tile.streamed_cells(colour.other()).len() * self.splits[colour].rows()) as f64;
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

    /// How many units' lists fit in the cache beside a band's trees.
    pub fn lists_at_once(&self, tile: &Tile) -> usize {
        ((tuning::CACHED_LISTS / (BYTES_PER_WORD * self.streamed(tile))) as usize).clamp(1, 16)
    }

    /// The bytes that a worker takes for each of its two tasks, with a band of this many pivots.
    pub fn scratch(&self, tile: &Tile, band: usize) -> Scratch {
        let band = band.min(tile.pivots.len()) as f64;
        let cells = ByColour::from_fn(|colour| tile.streamed_cells(colour).len() as f64);
        // The band's lists, and the last of them before it is sorted.
        let slicing = self.lanes_per_pivot(tile) * bytes::LISTED * (band + 1.0);
        let waiting = BYTES_PER_WORD * (self.lists_at_once(tile) - 1) as f64;
        let streaming = (bytes::STREAMED + waiting) * self.streamed(tile);
        // Each colour's counts, and the deep tally's bytes.
        let [black, white] = [self.splits.black, self.splits.white].map(Split::rows);
        let matrices = (2 * (black + white) + black.max(white)) as f64
            * band
            * (cells.black + 64.0)
            * (cells.white + 64.0);
        Scratch {
            slicing: (bytes::WORKER + MARGIN * slicing) as u64,
            counting: (bytes::WORKER + MARGIN * streaming + matrices) as u64,
        }
    }
}

/// The pivots whose matrices fit in the L2 cache, which matters more to the dense tally than a
/// large tree does.
fn cached_band(keys_per_pivot: usize, splits: ByColour<Split>) -> usize {
    let rows = splits.black.parts.max(splits.white.parts);
    1 << ((tuning::CACHED_KEYS / keys_per_pivot).max(4) / rows).clamp(1, GROUP).ilog2()
}

/// How many cells meet in a typical tile of a class.
fn extent(class: &Class, splits: ByColour<Split>, colour: Colour, tally: Tally) -> Extent {
    let pivot = &class.pivots[class.pivots.len() * 3 / 4];
    let chunk = |sets| admitted(sets, pivot).len().clamp(1, class.most_in_chunk);
    let chunks = ByColour { black: chunk(&class.even_columns), white: chunk(&class.odd_columns) };
    let band = if tally == Tally::Dense {
        cached_band(chunks.black * chunks.white, splits)
    } else {
        GROUP
    };
    Extent {
        sliced: (class.pivots.len().min(band) * chunks[colour.other()] * splits[colour].parts)
            as f64,
        listed: chunks[colour] as f64,
        streamed: (class.even_rows.len() * chunks[colour]) as f64,
    }
}

/// The list of at most so many `cells` that blocks leave the most choices, if there are blocks.
fn longest_list(Grid { lattice, rows, columns }: &Grid, cells: usize) -> Option<Grid> {
    if !lattice.has_blocks() {
        return None;
    }
    let rows = *rows.iter().max_by_key(|&&rows| lattice.cell(rows, u32::MAX).choices())?;
    let mut columns = columns.clone();
    columns.sort_by_cached_key(|&columns| Reverse(lattice.cell(rows, columns).choices()));
    columns.truncate(cells);
    Some(Grid { lattice: lattice.clone(), rows: vec![rows], columns })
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
