//! Look-up tables that test two queens of a placement at a time.
//!
//! Testing a placement of k queens against a block directly takes 2k planes, one for each of its
//! diagonals. But a byte of a placement names the squares of two queens. So for each block we first
//! fill a table for each byte, whose entries are the lanes that those two queens leave unattacked.
//! A test is then one look-up for every two queens, which is a quarter of the loads. Filling the
//! tables takes time, which a long stream repays.

use std::hint::select_unpredictable;

use bytemuck::Zeroable;
use fearless_simd::prelude::*;
use fearless_simd::{u8x32, u8x64, u64x8};
use fearless_simd_macros::simd;

use super::block::{Block, Plane, Upcoming};
use super::stream::{Lookups, Open, SLACK, Squares, Stream, Word};
use crate::bits;

/// A byte indexes a table. The few planes more make the tables fall on different cache sets.
const TABLE: usize = 256 + 5;

/// For each pair of rows and each two squares in them, the lanes of one block left unattacked.
///
/// Four more tables are never used. They put any 16-bit offset in bounds, so that none is checked.
#[derive(Zeroable)]
pub struct Tables([[Plane; TABLE]; 8 + 4]);

/// Placements of up to eight queens leave the tables from here on free for a second block.
const SECOND_BLOCK: usize = 4;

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
        for (block, tables) in blocks.iter().zip([0, SECOND_BLOCK]) {
            fill_block(simd, &mut self.0[tables..], block, squares, open, next);
        }
    }

    /// The lanes that share no diagonal with a placement of `PAIRS` bytes.
    #[inline(always)]
    pub(super) fn fits<S: Simd, const PAIRS: usize>(
        &self,
        simd: S,
        lookup: &impl Lookups,
    ) -> u64x8<S> {
        self.fits_in::<S, PAIRS>(simd, 0, lookup)
    }

    /// The same if the placement `is_wanted`, and otherwise no lanes. It does not branch on that.
    #[inline(always)]
    pub(super) fn fits_if<S: Simd, const PAIRS: usize>(
        &self,
        simd: S,
        is_wanted: bool,
        lookup: &impl Lookups,
    ) -> u64x8<S> {
        let first = select_unpredictable(is_wanted, lookup.offset(0), NO_LANES);
        self.look_up::<S, PAIRS>(simd, 0, first, lookup)
    }

    /// The lanes that fit, in the first or in the second of two blocks.
    #[inline(always)]
    pub(super) fn fits_in<S: Simd, const PAIRS: usize>(
        &self,
        simd: S,
        block: usize,
        lookup: &impl Lookups,
    ) -> u64x8<S> {
        self.look_up::<S, PAIRS>(simd, block, lookup.offset(0), lookup)
    }

    #[inline(always)]
    fn look_up<S: Simd, const PAIRS: usize>(
        &self,
        simd: S,
        block: usize,
        first: usize,
        lookup: &impl Lookups,
    ) -> u64x8<S> {
        let bytes: &[u8] = bytemuck::must_cast_slice(self.0.as_flattened());
        let mut lanes = u8x64::splat(simd, u8::MAX);
        for pair in 0..PAIRS {
            let offset = if pair == 0 { first } else { lookup.offset(pair) };
            let entry = (SECOND_BLOCK * block + pair) * size_of::<[Plane; TABLE]>() + offset;
            lanes &= u8x64::from_slice(simd, &bytes[entry..entry + 64]);
        }
        u64x8::from_bytes(lanes)
    }
}

/// Prepares a stream for testing, by turning each of its bytes into an offset in a table. That is
/// done once for many blocks, and spares every look-up a shift.
#[simd]
pub fn lookups<'a, S: Simd, W: Word>(
    simd: S,
    stream: Stream<'a, W>,
    room: &'a mut Vec<u64>,
) -> Stream<'a, W::Lookups> {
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

/// The lanes that one queen does not attack. If the placement has no queen in this nibble, that is
/// all of them.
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
