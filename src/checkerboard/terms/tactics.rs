//! What a tile will cost in time and memory, and how best to count it.

use oorandom::Rand64;

use super::tile::{Side, could_hold};
use crate::bits;
use crate::board::{ByColour, Colour, Parity};
use crate::checkerboard::colour::{
    Cells, Extent, Lanes, Lattice, Limits, List, Matrix, Pairing, SATURATED, STRIP, Tally, knob,
};
use crate::run::{Method, Setup};
use crate::simd::Vectors;

/// A worker's tables, search stacks and thread stack.
const WORKER_BYTES: f64 = 1e6;
/// What a worker can put to use for its lists and its matrix, and the least that it can do with.
const MOST_SCRATCH: f64 = 22e6;
const LEAST_SCRATCH: f64 = 0.4e6;
/// Room for cells that are longer than the class's average.
const MARGIN: f64 = 1.5;
/// Gathering and joining one key's counts.
pub(super) const JOIN_NANOSECONDS: f64 = 0.9;

/// What the cells of one class are like.
#[derive(Clone, Copy, Debug)]
pub(super) struct Profile {
    size: usize,
    /// The lattice on A's lines, and the one on B's.
    cells: ByColour<[Cells; 2]>,
    /// If not, every term is zero.
    pub has_room: bool,
}

/// How many Bs, Cs and Ds a tile has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Dimensions {
    pub bs: usize,
    pub cs: usize,
    pub ds: usize,
}

/// What tiles may take.
#[derive(Clone, Copy, Debug)]
pub(super) struct Allowance {
    /// The bytes for the counts and trees of all tiles in progress.
    pub shared: f64,
    /// Each worker's bytes for lists and a matrix.
    scratch: f64,
    vectors: Vectors,
    pub method: Method,
}

/// How a tile is to be counted.
#[derive(Clone, Copy, Debug)]
pub(super) struct Tactics {
    pub colours: ByColour<ColourTactics>,
    /// The least count that is counted again, as it may have saturated.
    pub ceiling: u16,
    pub count_bytes: f64,
    pub tree_bytes: f64,
    pub seconds_per_term: f64,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct ColourTactics {
    pub side: Side,
    pub limits: Limits,
    nanoseconds: f64,
}

impl Dimensions {
    pub const ONE: Self = Self { bs: 1, cs: 1, ds: 1 };

    pub fn terms(self) -> f64 {
        (self.bs * self.cs * self.ds) as f64
    }
}

impl Allowance {
    /// `setup.memory` must be at least what the profiles [need](Profile::memory_needed).
    pub fn new(setup: &Setup, workers: usize, profile: &Profile) -> Self {
        let memory = setup.memory as f64;
        let workers = workers as f64;
        let spare = (memory - profile.memory_needed(workers as usize)).max(0.0);
        let scratch = profile.least_scratch() + (spare / 3.0 / workers).min(MOST_SCRATCH);
        let shared = (memory - workers * (WORKER_BYTES + scratch)).max(1.0);
        Self { shared, scratch, vectors: setup.vectors, method: setup.method }
    }
}

impl Profile {
    /// For the class with so many ones in A.
    pub fn new(size: usize, ones: usize) -> Self {
        let random = &mut Rand64::new(0);
        let board = vec![bits::first(size); size];
        let mut sample = |rows: Parity, columns: Parity, queens: usize| {
            let lattice = Lattice::new(&board, rows, columns);
            Cells::sample(size, || {
                let [rows, columns] =
                    [rows, columns].map(|parity| random_set(parity.lines(size), queens, random));
                let cell = lattice.cell(rows, columns);
                (cell, cell.guess_length(random))
            })
        };
        let white = size / 2 - ones;
        let black = [
            sample(Parity::Odd, Parity::Odd, ones),
            sample(Parity::Even, Parity::Even, ones + size % 2),
        ];
        let has_room = could_hold(size, (2 * white).max(size - 2 * white));
        Self {
            size,
            cells: ByColour { black, white: [sample(Parity::Odd, Parity::Even, white); 2] },
            has_room,
        }
    }

    pub fn queens(&self) -> ByColour<usize> {
        ByColour::from_fn(|colour| self.cells[colour].iter().map(|cells| cells.queens).sum())
    }

    pub fn keys_per_term(&self) -> f64 {
        self.layouts().powi(2)
    }

    /// Of two necklaces.
    fn layouts(&self) -> f64 {
        let turns = (self.size / 2 * self.size.div_ceil(2)) as f64;
        if self.size.is_multiple_of(2) { 2.0 * turns } else { turns }
    }

    /// Of two necklaces: the layouts in which the colour touches the edge.
    fn shapes(&self, colour: Colour) -> f64 {
        let share = self.queens()[colour] as f64 / self.size as f64;
        self.layouts() * if self.size.is_multiple_of(2) { share } else { share * (2.0 - share) }
    }

    fn longest_cell(&self) -> f64 {
        let lengths = self.cells.black.iter().chain(&self.cells.white).map(|cells| cells.length);
        MARGIN * lengths.fold(1.0, f64::max)
    }

    /// One cell to stream, and four waiting to be sliced.
    fn least_scratch(&self) -> f64 {
        LEAST_SCRATCH + (Pairing::BYTES_PER_STREAMED + 4.0 * 8.0) * self.longest_cell()
    }

    fn count_bytes(&self, dimensions: Dimensions) -> f64 {
        let counts = self.shapes(Colour::Black).powi(2) + self.shapes(Colour::White).powi(2);
        let keys = 8.0 * self.layouts() + 64.0;
        (2.0 * counts + 32.0) * dimensions.terms() + keys * (dimensions.cs * dimensions.ds) as f64
    }

    /// Enough for one term at a time, in trees of some cells.
    pub fn memory_needed(&self, workers: usize) -> f64 {
        if !self.has_room {
            return 0.0;
        }
        let shared = 2.0 * self.count_bytes(Dimensions::ONE) + 64.0 * 10.0 * self.longest_cell();
        shared + workers as f64 * (WORKER_BYTES + self.least_scratch())
    }

    pub fn tactics(&self, dimensions: Dimensions, allowance: &Allowance) -> Tactics {
        let count_bytes = self.count_bytes(dimensions);
        let room = (allowance.shared - count_bytes).max(allowance.shared / 4.0);
        let colours = ByColour::from_fn(|colour| {
            let options = [Side::A, Side::B].into_iter().flat_map(|side| {
                Tally::ALL.into_iter().filter_map(move |tally| {
                    self.option((colour, side, tally), dimensions, allowance, room)
                })
            });
            let mut options: Vec<_> = options.collect();
            options.sort_by(|a, b| a.nanoseconds.total_cmp(&b.nanoseconds));
            let best = options[0];
            let is_unlike = |other: &ColourTactics| {
                other.limits.tally != best.limits.tally
                    && other.nanoseconds < 3.0 * best.nanoseconds
            };
            match allowance.method {
                Method::Fastest => best,
                Method::SecondOpinion => options.into_iter().find(is_unlike).unwrap_or(best),
            }
        });
        let tree_bytes = ByColour::from_fn(|colour| {
            let Limits { tally, lanes_in_tree, .. } = colours[colour].limits;
            (lanes_in_tree * tally.bytes_per_lane()) as f64
        });
        let counting = |colour| colours[colour].nanoseconds * self.shapes(colour).powi(2);
        let nanoseconds = counting(Colour::Black)
            + counting(Colour::White)
            + JOIN_NANOSECONDS * self.keys_per_term();
        let costs = [count_bytes, tree_bytes.black.max(tree_bytes.white), 1e-9 * nanoseconds];
        let [count_bytes, tree_bytes, seconds_per_term] =
            if self.has_room { costs } else { [0.0, 0.0, 1e-7] };
        Tactics { colours, ceiling: SATURATED, count_bytes, tree_bytes, seconds_per_term }
    }

    /// One way to count a colour, with `room` bytes for a tree.
    fn option(
        &self,
        (colour, side, tally): (Colour, Side, Tally),
        Dimensions { bs, cs, ds }: Dimensions,
        allowance: &Allowance,
        room: f64,
    ) -> Option<ColourTactics> {
        let columns = if colour == Colour::Black { [cs, ds] } else { [ds, cs] };
        let on_a = (self.cells[colour][0], 1, columns[0]);
        let on_b = (self.cells[colour][1], bs, columns[1]);
        let [(sliced, sliced_rows, sliced_columns), (streamed, streamed_rows, streamed_columns)] =
            if side == Side::A { [on_a, on_b] } else { [on_b, on_a] };
        if !tally.can_stream(streamed.queens) {
            return None;
        }
        let name = if colour == Colour::Black { "B" } else { "W" };
        let forced = knob(&format!("{name}TALLY"), -1.0);
        let forced_side = knob(&format!("{name}SIDE"), -1.0);
        if forced >= 0.0 && Tally::ALL[forced as usize] != tally
            || forced_side >= 0.0 && (forced_side == 0.0) != (side == Side::A)
        {
            return None;
        }
        let pairing = Pairing { size: self.size, sliced, streamed };

        // A necklace has this many sets in a typical case, and at most its length.
        let sets = (self.shapes(colour) / 2.0).sqrt();
        let cells = (sliced_rows * sliced_columns) as f64;
        let most_cells = cells * (self.size.div_ceil(2).pow(2)) as f64;
        let cells_within = |bytes: f64, cells: Cells| {
            ((bytes / (MARGIN * cells.length + 1.0)) as usize)
                .clamp(1, List::most_cells(cells.queens))
        };
        let affordable =
            cells_within(allowance.scratch * 0.6 / Pairing::BYTES_PER_STREAMED, streamed);
        let wanted = match tally {
            Tally::Dense => knob("DENSEW", 512.0) as usize,
            Tally::Deep => knob("DEEPW", 32.0) as usize,
            Tally::Sparse => knob("SPARSEW", 64.0) as usize,
        };
        let streamed_chunk = match affordable.min(wanted) {
            chunk @ ..STRIP => chunk,
            chunk => chunk / STRIP * STRIP,
        };
        let listed = (streamed_chunk as f64).min(sets * streamed_columns as f64);
        let row_bytes = 2.0
            * Matrix::stride_for(streamed_chunk.min(streamed_columns * self.size.div_ceil(2)))
                as f64;
        let matrix_bytes = (allowance.scratch * 0.25).min(if tally == Tally::Dense {
            knob("DENSEM", 2e6)
        } else {
            knob("DEEPM", 8e6)
        });
        let cells_in_tree = ((matrix_bytes / row_bytes) as usize).clamp(1, Lanes::MOST_CELLS);
        let lanes = MARGIN * pairing.lanes_per_cell(tally) * most_cells.min(cells_in_tree as f64);
        let lanes_in_tree = lanes.min(room / tally.bytes_per_lane() as f64) as usize + 1;

        let largest = (cells_in_tree as f64)
            .min(lanes_in_tree as f64 / pairing.lanes_per_cell(tally))
            .max(1.0);
        let typical = cells * sets * sets;
        let extent = Extent {
            sliced: typical.min(0.85 * largest),
            listed,
            streamed: (streamed_rows * streamed_columns) as f64 * sets * sets,
        };
        let sliced_chunk =
            cells_within((allowance.scratch * 0.15 / 32.0).min(lanes_in_tree as f64 / 8.0), sliced);
        let limits = Limits { tally, lanes_in_tree, cells_in_tree, sliced_chunk, streamed_chunk };
        Some(ColourTactics {
            side,
            limits,
            nanoseconds: pairing.nanoseconds(tally, extent, allowance.vectors),
        })
    }
}

/// So many of `lines`, at random.
fn random_set(lines: usize, count: usize, random: &mut Rand64) -> u32 {
    let mut set = 0;
    while bits::len(set) < count {
        set |= 1 << random.rand_range(0..lines as u64);
    }
    set
}
