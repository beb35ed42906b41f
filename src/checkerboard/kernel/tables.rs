//! Testing one placement against a block.
//!
//! From a block, [`Tables`] works out for every two squares in a pair of rows the lanes that
//! neither attacks. One look-up for each two queens then tests a whole placement.

use std::hint::select_unpredictable;

use bytemuck::Zeroable;
use fearless_simd::prelude::*;
use fearless_simd::{u8x32, u8x64, u64x8};
use fearless_simd_macros::simd;

use super::block::{Block, Plane, Upcoming};
use super::stream::{Open, Probe, SLACK, Squares, Stream, Word};
use crate::bits;

/// A byte indexes a table. The few planes more make the tables fall on different cache sets.
const TABLE: usize = 256 + 5;

/// For each pair of rows and each two squares in them, the lanes of one block left unattacked.
///
/// Four more tables are never used. They put any 16-bit offset in bounds, so that none is checked.
#[derive(Zeroable)]
pub struct Tables([[Plane; TABLE]; 8 + 4]);

/// Placements of up to eight queens leave the tables from here on free for a second block.
const TWIN: usize = 4;

/// The most placements that are tested in one step.
const STEP: usize = 8;

/// The offset of an entry that no byte names. It stays zero, so no lane fits it.
const NO_LANES: usize = 256 * size_of::<Plane>();

impl Tables {
    /// Fills the entries that a placement can name if it keeps to `open` squares.
    #[simd]
    pub fn fill<S: Simd>(
        &mut self,
        simd: S,
        blocks: &[Block],
        squares: &Squares,
        open: &Open,
        next: &mut Upcoming,
    ) {
        for (block, tables) in blocks.iter().zip([0, TWIN]) {
            fill_block(simd, &mut self.0[tables..], block, squares, open, next);
        }
    }

    /// The lanes that share no diagonal with a placement of `PAIRS` bytes.
    #[inline(always)]
    pub(super) fn fits<S: Simd, const PAIRS: usize>(
        &self,
        simd: S,
        probe: &impl Probe,
    ) -> u64x8<S> {
        self.fits_in::<S, PAIRS>(simd, 0, probe)
    }

    /// No lanes, unless the placement `is_wanted`. Nothing branches on that.
    #[inline(always)]
    pub(super) fn fits_if<S: Simd, const PAIRS: usize>(
        &self,
        simd: S,
        is_wanted: bool,
        probe: &impl Probe,
    ) -> u64x8<S> {
        let first = select_unpredictable(is_wanted, probe.offset(0), NO_LANES);
        self.look_up::<S, PAIRS>(simd, 0, first, probe)
    }

    /// The same for the first or the second of two blocks.
    #[inline(always)]
    pub(super) fn fits_in<S: Simd, const PAIRS: usize>(
        &self,
        simd: S,
        block: usize,
        probe: &impl Probe,
    ) -> u64x8<S> {
        self.look_up::<S, PAIRS>(simd, block, probe.offset(0), probe)
    }

    #[inline(always)]
    fn look_up<S: Simd, const PAIRS: usize>(
        &self,
        simd: S,
        block: usize,
        first: usize,
        probe: &impl Probe,
    ) -> u64x8<S> {
        let bytes: &[u8] = bytemuck::must_cast_slice(self.0.as_flattened());
        let mut lanes = u8x64::splat(simd, u8::MAX);
        for pair in 0..PAIRS {
            let offset = if pair == 0 { first } else { probe.offset(pair) };
            let entry = (TWIN * block + pair) * size_of::<[Plane; TABLE]>() + offset;
            lanes &= u8x64::from_slice(simd, &bytes[entry..entry + 64]);
        }
        u64x8::from_bytes(lanes)
    }
}

/// Turns each byte of a stream into an offset in a table, which spares every look-up a shift.
#[simd]
pub fn probes<'a, S: Simd, W: Word>(
    simd: S,
    stream: Stream<'a, W>,
    room: &'a mut Vec<u64>,
) -> Stream<'a, W::Probe> {
    let bytes: &[u8] =
        bytemuck::must_cast_slice(&stream.words[..(stream.len() + STEP).next_multiple_of(8)]);
    const { assert!(STEP + 8 <= SLACK) };
    if 4 * room.len() < bytes.len() {
        *room = bytemuck::zeroed_vec(bytes.len() / 2);
    }
    let room = &mut room[..bytes.len() / 4];
    let offsets: &mut [u16] = bytemuck::must_cast_slice_mut(room);
    for (offsets, bytes) in offsets.as_chunks_mut::<32>().0.iter_mut().zip(bytes.as_chunks().0) {
        let (low, high) = u8x32::load_array_ref(simd, bytes).widen();
        *offsets = *(low.combine(high) << size_of::<Plane>().ilog2());
    }
    Stream { words: bytemuck::cast_slice(room), starts: stream.starts, pairs: stream.pairs }
}

#[inline(always)]
fn fill_block<S: Simd>(
    simd: S,
    tables: &mut [[Plane; TABLE]],
    block: &Block,
    squares: &Squares,
    open: &Open,
    next: &mut Upcoming,
) {
    let mut lows = [u64x8::splat(simd, 0); 16];
    if squares.diagonals.is_empty() {
        // With no queens to test, every lane fits that is not vacant.
        for plane in block {
            lows[0] |= plane.load(simd);
        }
        tables[0][0].0 = *lows[0];
        return;
    }
    for (pair, table) in tables.iter_mut().enumerate().take(squares.pairs()) {
        let mut columns = [0; 16];
        let mut count = 0;
        for low in bits::members(open[2 * pair].into()) {
            lows[count % 16] = unattacked(simd, block, squares, 2 * pair, low);
            columns[count % 16] = low % 16;
            count += 1;
        }
        for high in bits::members(open[2 * pair + 1].into()) {
            let lanes = unattacked(simd, block, squares, 2 * pair + 1, high);
            next.fetch::<S, 1>(simd);
            let entries = &mut table[16 * high..][..16];
            for (&column, low) in columns.iter().zip(&lows).take(count) {
                entries[column % 16].0 = *(*low & lanes);
            }
        }
    }
}

/// The lanes that a queen leaves alone. A nibble with no queen leaves them all.
#[inline(always)]
fn unattacked<S: Simd>(
    simd: S,
    block: &Block,
    squares: &Squares,
    nibble: usize,
    column: usize,
) -> u64x8<S> {
    let Some(row) = squares.diagonals.get(nibble) else { return u64x8::splat(simd, u64::MAX) };
    let [rising, falling] = row[column % 16];
    block[usize::from(rising % 64)].load(simd) & block[usize::from(falling % 64)].load(simd)
}
