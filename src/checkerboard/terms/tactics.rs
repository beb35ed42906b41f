//! How best to count a tile, and what that will cost in time and memory.

use super::profile::{MARGIN, Profile};
use super::shapes::Roles;
use crate::board::{ByColour, Colour};
use crate::checkerboard::colour::{
    Cells, Executor, Extent, LINE, Lanes, Limits, List, Matrix, Pairing, SATURATED, STRIP, Tally,
    choose,
};
use crate::run::{Method, Setup};
use crate::simd::Vectors;

/// What a worker can put to use for its matrix and its sliced lists.
const MOST_BESIDE_LIST: f64 = 20e6;
/// Where cells are long, a list of more would not repay its memory.
const LONG_LIST: f64 = 128.0;
/// Tiles pass their memory on while one for each worker would take no more than this share.
const SPARE: f64 = 0.25;
/// Gathering and joining the counts of one key.
pub(super) const JOIN_NANOSECONDS: f64 = 0.9;

/// How many Bs, Cs and Ds a tile has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Dimensions {
    pub bs: usize,
    pub cs: usize,
    pub ds: usize,
}

impl Dimensions {
    pub const ONE: Self = Self { bs: 1, cs: 1, ds: 1 };

    pub fn terms(self) -> f64 {
        (self.bs * self.cs * self.ds) as f64
    }
}

/// How a tile is to be counted.
#[derive(Clone, Copy, Debug)]
pub(super) struct Tactics {
    pub colours: ByColour<ColourTactics>,
    /// The least count that is counted again, as it may have saturated.
    pub ceiling: u16,
    /// It is counted first, so that its trees can have the room of the other's counts.
    pub fuller: Colour,
    pub count_bytes: f64,
    pub tree_bytes: f64,
    /// The most that counts and a tree take at once.
    pub bytes: f64,
    pub seconds_per_term: f64,
    /// How the time spent on counts divides between the colours.
    pub share_of_time: ByColour<f64>,
    /// Whether it is small enough to take another tile's memory, which may be more than it needs.
    pub takes_spares: bool,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct ColourTactics {
    /// Along the rows, where the first necklace is A.
    pub roles: Roles,
    pub limits: Limits,
    /// For one count.
    pub nanoseconds: f64,
    pub pairing: Pairing,
    /// How many workers can stream past one tree.
    breadth: f64,
}

impl Tactics {
    /// How many workers the dearer colour keeps busy.
    pub fn breadth(&self) -> f64 {
        let ByColour { black, white } = self.colours;
        if black.nanoseconds > white.nanoseconds { black.breadth } else { white.breadth }
    }
}

/// Chooses the tactics for one class, within a budget.
#[derive(Clone, Copy, Debug)]
pub(super) struct Tactician {
    pub profile: Profile,
    pub workers: usize,
    /// The bytes for the counts and trees of all tiles in progress.
    pub shared: f64,
    /// Each worker's bytes for lists and a matrix.
    scratch: f64,
    vectors: Vectors,
    pub method: Method,
}

/// One lattice's part in a tile: its cells, and the necklaces on its rows and its columns.
#[derive(Clone, Copy)]
struct Part {
    cells: Cells,
    rows: usize,
    columns: usize,
}

/// One way to count a colour.
struct Way {
    slices_a: bool,
    sliced: Part,
    streamed: Part,
    tally: Tally,
    /// The most cells to stream at a time.
    chunk: usize,
}

impl Tactician {
    /// The budget must be at least what the profile [needs](Profile::memory_needed).
    pub fn new(profile: Profile, setup: &Setup, workers: usize) -> Self {
        let memory = setup.memory as f64;
        let spare = (memory - profile.memory_needed(workers)).max(0.0);
        let list = LONG_LIST * Pairing::BYTES_PER_STREAMED * profile.longest_cell();
        let most = MOST_BESIDE_LIST + list.max(MOST_BESIDE_LIST);
        let scratch = profile.least_scratch() + (spare / 3.0 / workers as f64).min(most);
        let shared = (memory - workers as f64 * (Executor::WORKER_BYTES + scratch)).max(1.0);
        Self { profile, workers, shared, scratch, vectors: setup.vectors, method: setup.method }
    }

    pub fn tactics(&self, dimensions: Dimensions) -> Tactics {
        let profile = &self.profile;
        let count_bytes = profile.bytes_per_term() * dimensions.terms();
        let takes_spares = count_bytes * self.workers as f64 <= SPARE * self.shared;
        let fuller = profile.fuller();
        let beside_tree = ByColour::from_fn(|colour| match colour == fuller && !takes_spares {
            true => count_bytes - profile.count_bytes(fuller.other()) * dimensions.terms(),
            false => count_bytes,
        });
        let colours = ByColour::from_fn(|colour| {
            let room = (self.shared - beside_tree[colour]).max(self.shared / 4.0);
            choose(self.ways(colour, dimensions, room), self.method, |way| {
                (way.limits.tally, way.nanoseconds)
            })
        });
        let trees = ByColour::from_fn(|colour| {
            let Limits { tally, lanes_in_tree, .. } = colours[colour].limits;
            (lanes_in_tree * tally.bytes_per_lane()) as f64
        });
        let tree_bytes = trees.black.max(trees.white);
        let bytes = (beside_tree.black + trees.black).max(beside_tree.white + trees.white);
        let counting = |colour| colours[colour].nanoseconds * profile.shapes(colour).powi(2);
        let joining = JOIN_NANOSECONDS * profile.keys_per_term();
        let seconds = 1e-9 * (counting(Colour::Black) + counting(Colour::White) + joining);
        let [count_bytes, tree_bytes, bytes, seconds_per_term] = if profile.has_room {
            [count_bytes, tree_bytes, bytes, seconds]
        } else {
            [0.0, 0.0, 0.0, 1e-7]
        };
        Tactics {
            colours,
            ceiling: SATURATED,
            fuller,
            count_bytes,
            tree_bytes,
            bytes,
            seconds_per_term,
            share_of_time: ByColour::from_fn(|colour| {
                counting(colour) / (counting(colour) + counting(colour.other()))
            }),
            takes_spares: takes_spares || !profile.has_room,
        }
    }

    /// The share of the memory that a tile may hold.
    pub fn share(&self, tactics: &Tactics) -> f64 {
        let spares = if tactics.takes_spares { 2.0 * SPARE / self.workers as f64 } else { 0.0 };
        tactics.bytes / self.shared + (spares - tactics.count_bytes / self.shared).max(0.0)
    }

    /// The ways to count a colour that are worth a thought, with trees of at most `room` bytes.
    pub fn ways(
        &self,
        colour: Colour,
        Dimensions { bs, cs, ds }: Dimensions,
        room: f64,
    ) -> Vec<ColourTactics> {
        let [on_a, on_b] = self.profile.cells[colour];
        let columns = if colour == Colour::Black { [cs, ds] } else { [ds, cs] };
        let on_a = Part { cells: on_a, rows: 1, columns: columns[0] };
        let on_b = Part { cells: on_b, rows: bs, columns: columns[1] };
        let mut ways = Vec::new();
        for (slices_a, sliced, streamed) in [(true, on_a, on_b), (false, on_b, on_a)] {
            let pairing =
                Pairing { size: self.profile.size, sliced: sliced.cells, streamed: streamed.cells };
            for tally in pairing.tallies(self.method) {
                let chunks = if tally == Tally::Dense { &[512][..] } else { &[64, 128, 256] };
                let way = |&chunk| Way { slices_a, sliced, streamed, tally, chunk };
                ways.extend(chunks.iter().map(|chunk| self.rate(colour, way(chunk), room)));
            }
        }
        ways
    }

    /// The limits and the cost of a way, with trees of at most `room` bytes. A worker's scratch goes
    /// to its streamed list, its matrix and its sliced lists.
    fn rate(
        &self,
        colour: Colour,
        Way { slices_a, sliced, streamed, tally, chunk }: Way,
        room: f64,
    ) -> ColourTactics {
        let size = self.profile.size;
        let pairing = Pairing { size, sliced: sliced.cells, streamed: streamed.cells };
        let lanes_per_cell = pairing.lanes_per_cell(tally);
        let cells_for = |placements: f64, cells: Cells| {
            let cells_that_fit = placements / (MARGIN * cells.length + 1.0);
            (cells_that_fit as usize).clamp(1, List::most_cells(cells.queens))
        };
        // A necklace has at most so many sets in a case, and typically so many.
        let most_sets = size.div_ceil(2);
        let sets = (self.profile.shapes(colour) / 2.0).sqrt();

        let beside_list = MOST_BESIDE_LIST.min(self.scratch / 2.0);
        let affordable =
            cells_for((self.scratch - beside_list) / Pairing::BYTES_PER_STREAMED, streamed.cells);
        let streamed_chunk = match affordable.min(chunk) {
            chunk @ ..STRIP => chunk,
            chunk => 1 << chunk.ilog2(),
        };
        let stride = Matrix::stride_for(streamed_chunk.min(streamed.columns * most_sets));
        let stride = if tally == Tally::Dense { stride } else { stride.max(LINE) };
        let counts = (0.7 * beside_list / tally.bytes_per_count()).min(tally.most_counts());
        let cells_in_tree = (counts as usize / stride).clamp(1, Lanes::MOST_CELLS);
        let most_cells = cells_in_tree.min(sliced.rows * sliced.columns * most_sets.pow(2));
        let lanes =
            (MARGIN * lanes_per_cell * most_cells as f64).min(room / tally.bytes_per_lane() as f64);
        let sliced_chunk = cells_for(
            (0.3 * beside_list / Limits::BYTES_PER_WAITING).min(lanes / 8.0),
            sliced.cells,
        );
        let limits = Limits {
            tally,
            lanes_in_tree: lanes as usize + 1,
            cells_in_tree,
            sliced_chunk,
            streamed_chunk,
        };

        let cells = |part: Part| (part.rows * part.columns) as f64 * sets * sets;
        let largest_tree = (cells_in_tree as f64).min(lanes / lanes_per_cell).max(1.0);
        // A row of cells is cut into whole chunks and a remainder.
        let row = sets * streamed.columns as f64;
        let extent = Extent {
            sliced: cells(sliced).min(0.85 * largest_tree),
            listed: row / (row / streamed_chunk as f64).ceil(),
            streamed: cells(streamed),
        };
        let breadth =
            extent.streamed / extent.listed * Limits::most_parts(lanes_per_cell as usize) as f64;
        let streams_once = streamed.rows > 2 * sliced.rows && 2.0 * cells(sliced) < largest_tree;
        ColourTactics {
            roles: Roles { slices_first: slices_a, streams_once },
            limits,
            nanoseconds: pairing.nanoseconds(tally, extent, self.vectors),
            pairing,
            breadth,
        }
    }
}
