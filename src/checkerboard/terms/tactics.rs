//! Choosing how to count a tile.
//!
//! For each colour there are several candidates: which lattice to store in the tree, which tally to
//! use, and how long to make the lists. The best one depends on the lengths of the cells, the size
//! of the tile and the memory, and a bad one can be several times slower. Each candidate is rated
//! by the model of costs in `tuning`, and the winners are the tile's *tactics*. They never change a
//! result.

use super::grid_pair::GridPair;
use super::profile::Profile;
use super::shapes::Roles;
use crate::board::{ByColour, Colour};
use crate::checkerboard::colour::{
    CACHE_LINE, Lanes, Limits, List, Matrix, SATURATED, STRIP, Tally,
};
use crate::checkerboard::tuning::{self, Budget, Cells, Extent, MARGIN, Pairing, bytes, choose};
use crate::run::{Method, Setup};
use crate::simd::Vectors;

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
    /// The colour with more queens. It is counted first, so that its large trees can use the memory
    /// that the other colour's counts will need later.
    pub fuller: Colour,
    /// Whether there are the workers and the memory to count both colours at once instead.
    pub is_both_at_once: bool,
    pub count_bytes: f64,
    /// The bytes of the largest tree.
    pub tree_bytes: f64,
    /// The most that counts and trees take at once.
    pub bytes: f64,
    pub seconds_per_term: f64,
    /// How the time spent on counts divides between the colours.
    pub share_of_time: ByColour<f64>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct ColourTactics {
    /// Which lattice is sliced, as seen along the rows, where the first necklace is A.
    pub roles: Roles,
    pub limits: Limits,
    /// The expected time of one colour count.
    pub nanoseconds: f64,
    pub pairing: Pairing,
    /// The sliced cells are cut into parts of at most this many, whose trees can be in progress
    /// together.
    pub cells_in_tree_series: usize,
    /// About how many such parts there are.
    tree_series: usize,
    pub trees_at_once: usize,
    /// Where a list would make more counts than this, several workers each take a part of the tree.
    pub counts_in_task: f64,
}

impl ColourTactics {
    fn tree_bytes(&self) -> f64 {
        self.limits.lanes_in_tree as f64 * bytes::lane(self.limits.tally)
    }
}

/// Chooses the tactics for one class, within a budget.
#[derive(Clone, Copy, Debug)]
pub(super) struct TacticsChooser {
    pub profile: Profile,
    pub workers: usize,
    pub budget: Budget,
    vectors: Vectors,
    pub method: Method,
}

/// What one lattice has in a tile: its kind of cells, and how many necklaces there are for its rows
/// and for its columns.
#[derive(Clone, Copy)]
struct LatticeInTile {
    cells: Cells,
    rows: usize,
    columns: usize,
}

/// One way to count a colour.
struct Candidate {
    slices_a: bool,
    sliced: LatticeInTile,
    streamed: LatticeInTile,
    tally: Tally,
    /// The most cells to stream at a time.
    chunk: usize,
}

impl TacticsChooser {
    /// The memory must be at least what the profile [needs](Profile::least_budget).
    pub fn new(profile: Profile, setup: &Setup, scratch_share: f64) -> Self {
        let workers = setup.workers;
        let list = tuning::LONG_LIST * bytes::STREAMED * profile.longest_cell();
        let more_scratch = tuning::MOST_BESIDE_LIST + list.max(tuning::MOST_BESIDE_LIST);
        let budget =
            profile.least_budget().raised_to(setup.memory, workers, more_scratch, scratch_share);
        Self { profile, workers, budget, vectors: setup.vectors, method: setup.method }
    }

    /// The tactics for a tile that has the memory to itself. They do not depend on the number of
    /// workers, until they are [shared out](Self::share_out).
    pub fn tactics(&self, dimensions: Dimensions) -> Tactics {
        let (profile, shared) = (&self.profile, self.budget.shared);
        let beside_tree = self.beside_tree(dimensions);
        let colours: ByColour<ColourTactics> = ByColour::from_fn(|colour| {
            let room = (shared - beside_tree[colour]).max((1.0 - tuning::MOST_FOR_COUNTS) * shared);
            choose(self.candidates(colour, dimensions, room), self.method, |candidate| {
                (candidate.limits.tally, candidate.nanoseconds)
            })
        });
        let trees = ByColour::from_fn(|colour: Colour| ColourTactics::tree_bytes(&colours[colour]));
        let counting =
            |colour: Colour| colours[colour].nanoseconds * profile.shapes(colour).powi(2);
        let both = counting(Colour::Black) + counting(Colour::White);
        let tactics = Tactics {
            colours,
            ceiling: SATURATED,
            fuller: profile.fuller(),
            is_both_at_once: false,
            count_bytes: profile.bytes_per_term() * dimensions.terms(),
            tree_bytes: trees.black.max(trees.white),
            bytes: (beside_tree.black + trees.black).max(beside_tree.white + trees.white),
            seconds_per_term: 1e-9 * (both + tuning::JOIN_NANOSECONDS * profile.keys_per_term()),
            share_of_time: ByColour::from_fn(|colour| counting(colour) / both),
        };
        match profile.has_room {
            true => tactics,
            // Such a term takes only the time to work out its weight.
            false => Tactics {
                count_bytes: 0.0,
                tree_bytes: 0.0,
                bytes: 0.0,
                seconds_per_term: 1e-7,
                ..tactics
            },
        }
    }

    /// The bytes of counts that are held while a colour is counted.
    fn beside_tree(&self, dimensions: Dimensions) -> ByColour<f64> {
        let profile = &self.profile;
        let later = |colour: Colour| {
            if colour == profile.fuller() { profile.count_bytes(colour.other()) } else { 0.0 }
        };
        ByColour::from_fn(|colour| (profile.bytes_per_term() - later(colour)) * dimensions.terms())
    }

    /// Says how the workers share a tile: as many of its trees at once as they need and the memory
    /// holds. That changes neither the tile nor the size of its trees. The work that can be in
    /// progress at once comes to `seconds`.
    pub fn share_out(&self, mut tactics: Tactics, dimensions: Dimensions, seconds: f64) -> Tactics {
        let (shared, workers) = (self.budget.shared, self.workers);
        if workers == 1 || !self.profile.has_room {
            return tactics;
        }
        let wanted: ByColour<usize> = ByColour::from_fn(|colour: Colour| {
            tactics.colours[colour].tree_series.min(workers.div_ceil(2))
        });
        let bytes_of =
            |colour: Colour, trees: usize| trees as f64 * tactics.colours[colour].tree_bytes();
        let together = tactics.count_bytes
            + bytes_of(Colour::Black, wanted.black)
            + bytes_of(Colour::White, wanted.white);
        let is_both_at_once = workers > 2 && together <= shared;
        let beside_tree = self.beside_tree(dimensions);
        let trees: ByColour<usize> = ByColour::from_fn(|colour| {
            (((shared - beside_tree[colour]) / bytes_of(colour, 1)) as usize)
                .clamp(1, wanted[colour])
        });
        let apart = |colour: Colour| beside_tree[colour] + bytes_of(colour, trees[colour]);
        tactics.bytes =
            if is_both_at_once { together } else { apart(Colour::Black).max(apart(Colour::White)) };
        tactics.is_both_at_once = is_both_at_once;

        let own_seconds = dimensions.terms() * tactics.seconds_per_term;
        let tiles =
            (1.0 / self.share(&tactics, own_seconds)).min(seconds / own_seconds).floor().max(1.0);
        for colour in [Colour::Black, Colour::White] {
            let own = &mut tactics.colours[colour];
            let in_progress = tiles * trees[colour] as f64;
            let counts = dimensions.terms() * self.profile.shapes(colour).powi(2);
            let in_all = (in_progress * counts / own.tree_series as f64)
                .min(1e9 * seconds / own.nanoseconds);
            own.trees_at_once = trees[colour];
            own.limits.workers = (workers as f64 / in_progress).ceil() as usize;
            own.counts_in_task = in_all / ((workers - 1) as f64 * tuning::TASKS_PER_WORKER);
        }
        tactics
    }

    /// The share of what may be in progress at once that a tile of so many seconds has: by its
    /// memory, or by the workers that it keeps busy. Two tiles may always overlap, if there are two
    /// workers.
    pub fn share(&self, tactics: &Tactics, seconds: f64) -> f64 {
        let workers = self.workers as f64;
        let busy =
            (seconds / tuning::SECONDS_PER_WORKER).min(tuning::WORKERS_PER_TILE).min(workers / 2.0);
        (tactics.bytes / self.budget.shared).max(busy.max(1.0) / workers)
    }

    /// The candidates for counting one colour, each with its limits and its expected time. A tree
    /// may take at most `room` bytes.
    pub fn candidates(
        &self,
        colour: Colour,
        Dimensions { bs, cs, ds }: Dimensions,
        room: f64,
    ) -> Vec<ColourTactics> {
        let [on_a, on_b] = self.profile.cells[colour];
        let columns = if colour == Colour::Black { [cs, ds] } else { [ds, cs] };
        let on_a = LatticeInTile { cells: on_a, rows: 1, columns: columns[0] };
        let on_b = LatticeInTile { cells: on_b, rows: bs, columns: columns[1] };
        let mut candidates = Vec::new();
        for (slices_a, sliced, streamed) in [(true, on_a, on_b), (false, on_b, on_a)] {
            let pairing =
                Pairing { size: self.profile.size, sliced: sliced.cells, streamed: streamed.cells };
            for tally in pairing.tallies(self.method) {
                let chunks = tuning::list_lengths(tally);
                let candidate = |&chunk| Candidate { slices_a, sliced, streamed, tally, chunk };
                candidates
                    .extend(chunks.iter().map(|chunk| self.rate(colour, candidate(chunk), room)));
            }
        }
        candidates
    }

    /// Works out the limits and the expected time of one candidate. A tree may take at most `room`
    /// bytes. A worker's scratch memory is divided among its streamed list, its matrix, and the
    /// lists that it makes for the tree.
    fn rate(
        &self,
        colour: Colour,
        Candidate { slices_a, sliced, streamed, tally, chunk }: Candidate,
        room: f64,
    ) -> ColourTactics {
        let size = self.profile.size;
        let pairing = Pairing { size, sliced: sliced.cells, streamed: streamed.cells };
        let lanes_per_cell = pairing.lanes_per_cell(tally);
        let cells_for = |placements: f64, cells: Cells| {
            let cells_that_fit = placements / (MARGIN * cells.length + 1.0);
            (cells_that_fit as usize).clamp(1, List::most_cells(cells.queens))
        };
        // A necklace contributes at most `most_sets` sets of lines to a group of shapes, and
        // typically `sets`.
        let most_sets = size.div_ceil(2);
        let sets = (self.profile.shapes(colour) / 2.0).sqrt();

        let beside_list = tuning::MOST_BESIDE_LIST.min(self.budget.scratch / 2.0);
        let affordable =
            cells_for((self.budget.scratch - beside_list) / bytes::STREAMED, streamed.cells);
        let streamed_chunk = match affordable.min(chunk) {
            chunk @ ..STRIP => chunk,
            chunk => 1 << chunk.ilog2(),
        };
        let stride = Matrix::stride_for(streamed_chunk.min(streamed.columns * most_sets));
        let stride = if tally == Tally::Dense { stride } else { stride.max(CACHE_LINE) };
        let counts = (tuning::MATRIX_SHARE * beside_list / bytes::count(tally))
            .min(tuning::most_counts(tally));
        let cells_in_tree = (counts as usize / stride).clamp(1, Lanes::MOST_CELLS);
        let most_cells = cells_in_tree.min(sliced.rows * sliced.columns * most_sets.pow(2));
        let lanes = (MARGIN * lanes_per_cell * most_cells as f64).min(room / bytes::lane(tally));
        let sliced_chunk = cells_for(
            ((1.0 - tuning::MATRIX_SHARE) * beside_list / bytes::WAITING).min(lanes / 8.0),
            sliced.cells,
        );
        let limits = Limits {
            tally,
            lanes_in_tree: lanes as usize + 1,
            cells_in_tree,
            sliced_chunk,
            streamed_chunk,
            workers: 1,
        };

        let cells = |part: LatticeInTile| (part.rows * part.columns) as f64 * sets * sets;
        let largest_tree = (cells_in_tree as f64).min(lanes / lanes_per_cell).max(1.0);
        // A row of cells is cut into whole chunks and a remainder.
        let row = sets * streamed.columns as f64;
        let extent = Extent {
            sliced: cells(sliced).min(tuning::TREE_FULLNESS * largest_tree),
            listed: row / (row / streamed_chunk as f64).ceil(),
            streamed: cells(streamed),
        };
        // Where memory limits a tree, only the real lengths of its lists can say where it ends.
        let is_roomy = lanes >= MARGIN * lanes_per_cell * most_cells as f64;
        let cells_in_tree_series = if is_roomy { cells_in_tree } else { usize::MAX };
        let streams_once = streamed.rows > 2 * sliced.rows && 2.0 * cells(sliced) < largest_tree;
        ColourTactics {
            roles: Roles { slices_first: slices_a, streams_once },
            limits,
            nanoseconds: pairing.nanoseconds(tally, extent, self.vectors),
            pairing,
            cells_in_tree_series,
            tree_series: GridPair::MOST
                * (cells(sliced) as usize).div_ceil(cells_in_tree_series).max(1),
            trees_at_once: 1,
            counts_in_task: f64::INFINITY,
        }
    }
}
