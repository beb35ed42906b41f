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
use super::tally::Tally;
use crate::cancel::Stoppable;
use crate::checkerboard::kernel::{Block, LANES, Pages, VACANT};
use crate::run::Crew;
use crate::simd::Vectors;

pub struct Tree {
    pub tally: Tally,
    /// Each is followed by those among its takers.
    pub(super) forks: Vec<Fork>,
    /// The blocks in use.
    pub len: usize,
    blocks: Pages<u64>,
    cells: Pages<u16>,
}

impl Tree {
    /// Sorts and slices the lanes where they lie, so that a tree can fill the memory. Any list may
    /// pass it, but it is shaped for those of the `streamed` grid.
    pub fn grow(vectors: Vectors, crew: &Crew, lanes: Lanes, streamed: &Grid) -> Stoppable<Self> {
        let Lanes { tally, mut taken, mut cells, len } = lanes;
        let padded = len.next_multiple_of(LANES);
        taken[len..padded].fill(VACANT);
        // A tally adds a vacant lane's zero to its cell, which may be left from a larger tree.
        cells[len / tally.slot()..padded / tally.slot()].fill(0);
        let all = Span { taken: &mut taken[..padded], cells: &mut cells[..padded / tally.slot()] };
        let forks = growth::grow(vectors, crew, all, streamed)?;
        Ok(Self { tally, forks, len: padded / LANES, blocks: taken, cells })
    }

    pub fn lanes(&self) -> usize {
        self.len * LANES
    }

    /// Its memory, for the next tree.
    pub(super) fn felled(self) -> Lanes {
        Lanes { tally: self.tally, taken: self.blocks, cells: self.cells, len: 0 }
    }

    pub(super) fn blocks(&self) -> &[Block] {
        bytemuck::cast_slice(&self.blocks[..self.len * LANES])
    }

    /// The cells of the slots of some blocks.
    pub(super) fn cells_of(&self, blocks: Range<usize>) -> &[u16] {
        let slots = LANES / self.tally.slot();
        &self.cells[blocks.start * slots..blocks.end * slots]
    }
}
