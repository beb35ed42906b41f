//! Sliced placements, grouped by the diagonals that they share.
//!
//! If all 512 lanes of a block take some diagonal, no placement that also takes it need be tested
//! against them. So lanes are sorted into a tree whose every fork names one such diagonal. Twice
//! the lanes make a tree one fork deeper, which spares a quarter of the tests or more.

use std::ops::Range;

use super::grid::Grid;
use super::growth::{self, Fork};
use super::lanes::Lanes;
use super::partition::Span;
use super::spares::Lent;
use super::tally::Tally;
use crate::cancel::Stoppable;
use crate::checkerboard::kernel::{Block, LANES, VACANT};
use crate::run::Crew;
use crate::simd::Vectors;

pub struct Tree {
    pub tally: Tally,
    /// Each is followed by those among its takers.
    pub(super) forks: Vec<Fork>,
    /// The blocks in use.
    pub len: usize,
    /// For each block in the order of the forks, where it lies in memory.
    places: Vec<u32>,
    blocks: Lent<u64>,
    cells: Lent<u16>,
}

impl Tree {
    /// Sorts and slices the lanes where they lie, so that a tree can fill the memory. Any list may
    /// pass it, but it is shaped for those of the `streamed` grid. So many `workers` may be free to help.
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
        // A tally adds a vacant lane's zero to its cell, which may be left from a larger tree.
        cells[len / tally.slot()..padded / tally.slot()].fill(0);
        let mut shifts = vec![0; padded / LANES];
        let all = Span {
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

    /// Its memory, for the next tree.
    pub(super) fn felled(self) -> Lanes {
        Lanes { tally: self.tally, taken: self.blocks, cells: self.cells, len: 0 }
    }

    /// Some blocks, and the cells of their slots. Only a dense tree keeps its blocks in order, so of
    /// any other, ask for one at a time.
    #[inline(always)]
    pub(super) fn blocks(&self, blocks: Range<usize>) -> (&[Block], &[u16]) {
        let first = self.places.get(blocks.start).map_or(0, |&place| place as usize);
        let slots = LANES / self.tally.slot();
        let lanes = &self.blocks[first * LANES..][..blocks.len() * LANES];
        (bytemuck::cast_slice(lanes), &self.cells[first * slots..][..blocks.len() * slots])
    }
}
