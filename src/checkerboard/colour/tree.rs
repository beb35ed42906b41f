//! Stored placements, grouped by the diagonals that they share, so that most tests can be skipped.
//!
//! Testing every streamed placement against every block would be simple, but nearly all tests fail.
//! If all 512 lanes of a block take some diagonal, then no placement that also takes it need be
//! tested against them. So the lanes are sorted into a tree. Each *fork* names a diagonal that all
//! the lanes below it take, and the leaves are blocks.
//!
//! Twice the lanes make the tree one fork deeper, which spares a quarter of the tests or more. That
//! is why the engine is faster with more memory.

use std::ops::Range;

use super::grid::Grid;
use super::growth::{self, Fork};
use super::lanes::Lanes;
use super::partition::LaneRange;
use super::spares::Lent;
use super::tally::Tally;
use crate::cancel::Stoppable;
use crate::checkerboard::kernel::{Block, LANES, VACANT};
use crate::run::Crew;
use crate::simd::Vectors;

pub struct Tree {
    pub tally: Tally,
    /// In depth-first order: each fork is followed by the forks below it.
    pub(super) forks: Vec<Fork>,
    /// The number of blocks in use.
    pub len: usize,
    /// For each block in the order of the forks, where it lies in memory.
    places: Vec<u32>,
    blocks: Lent<u64>,
    cells: Lent<u16>,
}

impl Tree {
    /// Sorts the lanes into a tree. It works in place, so that one tree can take nearly all the
    /// memory. Any list can be streamed past the tree, but its forks are chosen to suit those of
    /// the `streamed` grid. `workers` is how many may be free to help.
    pub fn grow(
        vectors: Vectors,
        crew: &Crew,
        lanes: Lanes,
        streamed: &Grid,
        workers: usize,
    ) -> Stoppable<Self> {
        let Lanes { tally, mut taken, mut cells, len } = lanes;
        let padded = len.next_multiple_of(LANES);
        taken[len..padded].fill(VACANT);
        // A tally adds zero to the matrix row of a vacant lane, so that row must exist. The old
        // value may be from a larger tree.
        cells[len / tally.slot()..padded / tally.slot()].fill(0);
        let mut shifts = vec![0; padded / LANES];
        let all = LaneRange {
            taken: &mut taken[..padded],
            cells: &mut cells[..padded / tally.slot()],
            shifts: &mut shifts,
        };
        let forks = growth::grow(vectors, crew, all, streamed, workers)?;
        let mut places = vec![0; shifts.len()];
        for (place, shift) in (0u32..).zip(shifts) {
            places[place.wrapping_add_signed(shift) as usize] = place;
        }
        Ok(Self { tally, forks, places, len: padded / LANES, blocks: taken, cells })
    }

    pub fn lanes(&self) -> usize {
        self.len * LANES
    }

    /// Gives up the tree, so that the next one can reuse its memory.
    pub(super) fn into_lanes(self) -> Lanes {
        Lanes { tally: self.tally, taken: self.blocks, cells: self.cells, len: 0 }
    }

    /// Some blocks, and the cells of their slots. Only a dense tree keeps its blocks in order, so
    /// of any other, ask for one at a time.
    #[inline(always)]
    pub(super) fn blocks(&self, blocks: Range<usize>) -> (&[Block], &[u16]) {
        let first = self.places.get(blocks.start).map_or(0, |&place| place as usize);
        let slots = LANES / self.tally.slot();
        let lanes = &self.blocks[first * LANES..][..blocks.len() * LANES];
        (bytemuck::cast_slice(lanes), &self.cells[first * slots..][..blocks.len() * slots])
    }
}
