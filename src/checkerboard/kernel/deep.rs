//! The deep tally, for long cells: any lane holds any placement, so the tree can be deep.
//!
//! Blocks differ a hundredfold in how many pairs fit them, so each is tallied in its own way.
//! Where hits are rare, each is [picked out](super::hits). Otherwise they are first
//! [summed](super::sums) in two or four binary digits, and only what overflows those is picked.

use fearless_simd::prelude::*;
use fearless_simd::u8x64;
use fearless_simd_macros::simd;

use super::block::{LANES, Plane, Upcoming};
use super::bytes::{ByteMatrix, Target};
use super::hits::{BATCH, Hits, Planes, Source};
use super::matrix::{LINE, Matrix};
use super::stream::{Probe, Stream, with_pairs};
use super::sums::Sums;
use super::tables::Tables;
use super::tallier::Tallier;
use crate::simd::{nonzero_flag, store};

/// With this many hits for each streamed cell, summing them costs less than picking each.
const WORTH_TWO: usize = 6;
/// With this many, picking what overflows two digits costs more than two more digits do.
const WORTH_FOUR: usize = 64;

/// Hits are picked from so many cells at a time, which a byte can number.
const SPAN: usize = 256;

/// The binary digits in which a block's hits are summed before they reach the matrix.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Digits {
    Zero,
    Two,
    Four,
}

/// One worker's.
pub struct DeepScratch {
    bytes: ByteMatrix,
    results: [Plane; BATCH],
    planes: Planes,
    hits: Hits,
    sums: Box<Sums>,
    /// For each placement of a span, its cell.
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
    /// If none, they are chosen for each block.
    digits: Option<Digits>,
}

impl Tallier for Deep<'_> {
    const SLOT: usize = 1;

    fn add<S: Simd, P: Probe>(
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
        stream: Stream<impl Probe>,
    ) -> Digits {
        const SAMPLE: usize = 16;
        self.scratch.bytes.aim(cells);
        let mut seen = u8x64::splat(simd, 0);
        for step in 0..SAMPLE {
            let word = &stream.words[(2 * step + 1) * stream.len() / (2 * SAMPLE)];
            seen += tables.fits::<S, PAIRS>(simd, word).to_bytes().count_ones();
        }
        let hits = seen.pairwise_widening_add().reduce_sum() as usize * stream.len() / SAMPLE;
        let per_column = hits / stream.cells().next_multiple_of(LINE);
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
        stream: Stream<impl Probe>,
        next: &mut Upcoming,
    ) {
        let DeepScratch { bytes, hits, cells, results, .. } = &mut *self.scratch;
        for (first_column, span) in stream.parts(SPAN) {
            let probes = &span.words[span.starts[0] as usize..span.len()];
            number_cells(simd, span.starts, cells);
            let is_last = first_column + SPAN >= stream.cells();
            let source = Source { first_column, worth: 1, is_last };
            let run = Run { probes, cells, source, planes: results };
            test::<S, PAIRS>(simd, tables, run, hits, bytes.open(self.matrix), next);
        }
    }

    /// Each step adds `STEP` placements, which can overflow the digits at most once.
    fn sum_all<S: Simd, const PAIRS: usize, const DIGITS: usize, const STEP: usize>(
        &mut self,
        simd: S,
        tables: &Tables,
        stream: Stream<impl Probe>,
        next: &mut Upcoming,
    ) {
        let DeepScratch { bytes, planes, hits, sums, .. } = &mut *self.scratch;
        for (first_column, line) in stream.parts(LINE) {
            sums.count::<S, PAIRS, DIGITS, STEP>(simd, tables, line, planes, next);
            sums.add_line::<S, DIGITS>(simd, first_column, line.cells(), bytes.open(self.matrix));
            let is_last = first_column + LINE >= stream.cells();
            let source = Source { first_column, worth: 1 << DIGITS, is_last };
            hits.pick(simd, planes, source, bytes.open(self.matrix));
        }
    }
}

/// Writes down the cell of each placement.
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

/// Placements whose every hit is to be picked, and the cell of each.
struct Run<'a, P> {
    probes: &'a [P],
    cells: &'a [u8],
    source: Source,
    /// Room for the results of a batch.
    planes: &'a mut [Plane; BATCH],
}

/// Tests a batch at a time, and hands the results that have hits to the picker.
#[simd]
fn test<S: Simd, const PAIRS: usize>(
    simd: S,
    tables: &Tables,
    Run { probes, cells, source, planes }: Run<impl Probe>,
    hits: &mut Hits,
    mut to: Target,
    next: &mut Upcoming,
) {
    for (probes, cells) in probes.chunks(BATCH).zip(cells.as_chunks::<BATCH>().0) {
        next.fetch::<S, 8>(simd);
        let mut has_hits = [0; BATCH];
        for ((probe, plane), has_hits) in probes.iter().zip(&mut *planes).zip(&mut has_hits) {
            let fits = tables.fits::<S, PAIRS>(simd, probe);
            plane.0 = *fits;
            *has_hits = nonzero_flag(fits);
        }
        let chosen = u8x64::load_array(simd, has_hits).simd_ne(0).to_bitmask();
        hits.pick_among(simd, planes, cells, chosen, source, &mut to);
    }
    hits.end(simd, source, &mut to);
}
