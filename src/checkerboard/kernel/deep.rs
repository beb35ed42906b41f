//! The deep tally: adding up hits where cells are long and few pairs fit.
//!
//! Unlike the [dense](super::dense) tally, it lets any lane hold a placement of any cell. Lanes can
//! then be sorted freely, so the tree is deep and spares far more tests. But each hit has to find
//! its own row of the matrix.
//!
//! One block can have a hundred times the hits of another, so each is sampled first. If its hits
//! are rare, they are [picked out](super::hits) one by one. Otherwise they are first
//! [summed](super::sums) lane by lane, in two or four binary digits, and only what overflows those
//! digits is picked out.

use fearless_simd::prelude::*;
use fearless_simd::u8x64;
use fearless_simd_macros::simd;

use super::block::{LANES, Plane, Upcoming};
use super::bytes::{ByteMatrix, Target};
use super::hits::{BATCH, Hits, Planes, Source};
use super::matrix::{CACHE_LINE, Matrix};
use super::stream::{Lookups, Stream, with_pairs};
use super::sums::Sums;
use super::tables::Tables;
use super::tallier::Tallier;
use crate::simd::{nonzero_flag, store};

/// From this many hits for each streamed cell, summing them in two digits costs less than picking
/// out each one. It was found by timing, as was the next.
const WORTH_TWO: usize = 6;
/// From this many, picking out what overflows two digits costs more than keeping four.
const WORTH_FOUR: usize = 64;

/// Hits are picked from so many cells at a time, which a byte can number.
const CELLS_AT_A_TIME: usize = 256;

/// The binary digits in which a block's hits are summed before they reach the matrix.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Digits {
    Zero,
    Two,
    Four,
}

/// The memory that one worker's deep tally works in.
pub struct DeepScratch {
    bytes: ByteMatrix,
    results: [Plane; BATCH],
    planes: Planes,
    hits: Hits,
    sums: Box<Sums>,
    /// The cell of each placement that is being tested.
    cells: Vec<u8>,
}

impl Default for DeepScratch {
    fn default() -> Self {
        Self {
            bytes: ByteMatrix::default(),
            results: [Plane::default(); BATCH],
            planes: Planes::with_room(0),
            hits: Hits::default(),
            sums: bytemuck::zeroed_box(),
            cells: Vec::new(),
        }
    }
}

pub struct Deep<'a> {
    matrix: &'a mut Matrix,
    scratch: &'a mut DeepScratch,
    /// The digits to use for every block. `None` chooses for each block from a sample.
    digits: Option<Digits>,
}

impl Tallier for Deep<'_> {
    const SLOT: usize = 1;

    fn add<S: Simd, P: Lookups>(
        &mut self,
        simd: S,
        tables: &Tables,
        cells: &[u16],
        stream: Stream<P>,
        next: &mut Upcoming,
    ) {
        let cells = cells.first_chunk().expect("every lane has a cell");
        with_pairs!(P, stream.pairs, PAIRS => match self.prepare::<S, PAIRS>(simd, tables, cells, stream) {
            Digits::Zero => self.pick_all::<S, PAIRS>(simd, tables, stream, next),
            Digits::Two => self.sum_all::<S, PAIRS, 2, 4>(simd, tables, stream, next),
            Digits::Four => self.sum_all::<S, PAIRS, 4, 8>(simd, tables, stream, next),
        });
    }

    fn finish<S: Simd>(self, simd: S) {
        self.scratch.hits.add_waiting(simd, &mut self.scratch.bytes.open(self.matrix));
        self.scratch.bytes.empty(simd, self.matrix);
    }
}

impl<'a> Deep<'a> {
    pub fn new(
        matrix: &'a mut Matrix,
        scratch: &'a mut DeepScratch,
        digits: Option<Digits>,
    ) -> Self {
        scratch.bytes.fit(matrix);
        Self { matrix, scratch, digits }
    }

    /// Gets ready for a block, and chooses its digits from the hits of a sample of the stream.
    #[simd]
    fn prepare<S: Simd, const PAIRS: usize>(
        &mut self,
        simd: S,
        tables: &Tables,
        cells: &[u16; LANES],
        stream: Stream<impl Lookups>,
    ) -> Digits {
        const SAMPLE: usize = 16;
        self.scratch.bytes.aim(cells);
        let mut seen = u8x64::splat(simd, 0);
        for step in 0..SAMPLE {
            let word = &stream.words[(2 * step + 1) * stream.len() / (2 * SAMPLE)];
            seen += tables.fits::<S, PAIRS>(simd, word).to_bytes().count_ones();
        }
        let hits = seen.pairwise_widening_add().reduce_sum() as usize * stream.len() / SAMPLE;
        let per_column = hits / stream.cells().next_multiple_of(CACHE_LINE);
        self.digits.unwrap_or(match per_column {
            ..WORTH_TWO => Digits::Zero,
            WORTH_TWO..WORTH_FOUR => Digits::Two,
            _ => Digits::Four,
        })
    }

    fn pick_all<S: Simd, const PAIRS: usize>(
        &mut self,
        simd: S,
        tables: &Tables,
        stream: Stream<impl Lookups>,
        next: &mut Upcoming,
    ) {
        let DeepScratch { bytes, hits, cells, results, .. } = &mut *self.scratch;
        for (first_column, part) in stream.parts(CELLS_AT_A_TIME) {
            let lookups = &part.words[part.starts[0] as usize..part.len()];
            number_cells(simd, part.starts, cells);
            let is_last = first_column + CELLS_AT_A_TIME >= stream.cells();
            let source = Source { first_column, amount: 1, is_last };
            let unsummed = Unsummed { lookups, cells, source, planes: results };
            test::<S, PAIRS>(simd, tables, unsummed, hits, bytes.open(self.matrix), next);
        }
    }

    /// Each step adds `STEP` placements, which can overflow the digits at most once.
    fn sum_all<S: Simd, const PAIRS: usize, const DIGITS: usize, const STEP: usize>(
        &mut self,
        simd: S,
        tables: &Tables,
        stream: Stream<impl Lookups>,
        next: &mut Upcoming,
    ) {
        let DeepScratch { bytes, planes, hits, sums, .. } = &mut *self.scratch;
        for (first_column, cache_line) in stream.parts(CACHE_LINE) {
            sums.count::<S, PAIRS, DIGITS, STEP>(simd, tables, cache_line, planes, next);
            sums.add_to_matrix::<S, DIGITS>(
                simd,
                first_column,
                cache_line.cells(),
                bytes.open(self.matrix),
            );
            let is_last = first_column + CACHE_LINE >= stream.cells();
            let source = Source { first_column, amount: 1 << DIGITS, is_last };
            hits.pick(simd, planes, source, bytes.open(self.matrix));
        }
    }
}

/// Writes down which cell each placement belongs to, so that a hit can be traced to its column of
/// the matrix.
#[simd]
fn number_cells<S: Simd>(simd: S, starts: &[u32], cells: &mut Vec<u8>) {
    let len = (starts[starts.len() - 1] - starts[0]) as usize;
    if cells.len() < len + 64 {
        cells.resize(len + 64, 0);
    }
    let cells = &mut cells[..];
    for (cell, ends) in starts.windows(2).enumerate() {
        // Whole vectors are written. What goes past the cell's end, the next cell overwrites.
        let mut at = (ends[0] - starts[0]) as usize;
        loop {
            store(S::u8s::splat(simd, cell as u8), cells, at);
            at += S::u8s::LEN;
            if at >= (ends[1] - starts[0]) as usize {
                break;
            }
        }
    }
}

/// Placements whose hits are all picked out one by one, with the cell of each.
struct Unsummed<'a, P> {
    lookups: &'a [P],
    cells: &'a [u8],
    source: Source,
    /// Room for the results of a batch.
    planes: &'a mut [Plane; BATCH],
}

/// Tests the placements a batch at a time, and passes on the results that have any hits.
#[simd]
fn test<S: Simd, const PAIRS: usize>(
    simd: S,
    tables: &Tables,
    Unsummed { lookups, cells, source, planes }: Unsummed<impl Lookups>,
    hits: &mut Hits,
    mut to: Target,
    next: &mut Upcoming,
) {
    for (lookups, cells) in lookups.chunks(BATCH).zip(cells.as_chunks::<BATCH>().0) {
        next.fetch::<S, 8>(simd);
        let mut has_hits = [0; BATCH];
        for ((lookup, plane), has_hits) in lookups.iter().zip(&mut *planes).zip(&mut has_hits) {
            let fits = tables.fits::<S, PAIRS>(simd, lookup);
            plane.0 = *fits;
            *has_hits = nonzero_flag(fits);
        }
        let chosen = u8x64::load_array(simd, has_hits).simd_ne(0).to_bitmask();
        hits.pick_among(simd, planes, cells, chosen, source, &mut to);
    }
    hits.end(simd, source, &mut to);
}
