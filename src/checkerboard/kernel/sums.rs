//! Summing the hits of all 512 lanes at once, and adding the sums to the matrix.
//!
//! Where hits are common, picking out each one is too slow. Instead, every lane gets a small binary
//! counter. The counters are stored as a few planes, one for each binary digit, so a handful of
//! bitwise operations adds a test's result to all 512.
//!
//! That gives, for one streamed cell, a sum for each lane. The matrix needs the opposite: for one
//! lane, the sums of 64 streamed cells side by side. So 64 cells are summed, and then transposed.

use bytemuck::Zeroable;
use fearless_simd::prelude::*;
use fearless_simd::{u8x64, u64x8};
use fearless_simd_macros::simd;

use super::block::{LANES, Plane, Upcoming, transpose_quarter};
use super::bytes::{FULL, Target};
use super::hits::{Planes, rarely};
use super::matrix::CACHE_LINE;
use super::stream::{Lookups, Stream};
use super::tables::Tables;
use crate::simd::{add_bits, prefetch};

const MOST_DIGITS: usize = 4;

/// In a large matrix, the rows for a group of eight lanes are fetched this many groups before they
/// are needed.
const AHEAD: usize = 4;

/// For each binary digit, a plane for each of 64 streamed cells. The one spare plane keeps the
/// digits from competing for the same cache sets.
#[derive(Zeroable)]
pub struct Sums([[Plane; CACHE_LINE + 1]; MOST_DIGITS]);

impl Sums {
    /// Sums the cells of `cache_line`, `STEP` placements at a time. What the digits cannot hold
    /// goes to `overflows`.
    #[simd]
    pub(super) fn count<S: Simd, const PAIRS: usize, const DIGITS: usize, const STEP: usize>(
        &mut self,
        simd: S,
        tables: &Tables,
        cache_line: Stream<impl Lookups>,
        overflows: &mut Planes,
        next: &mut Upcoming,
    ) {
        let mut overflows =
            overflows.open((cache_line.len() - cache_line.starts[0] as usize) / STEP + CACHE_LINE);
        let upcoming = std::mem::take(&mut next.0);
        next.0 = upcoming.get(cache_line.cells()..).unwrap_or_default();
        for (index, cell) in (0..CACHE_LINE).zip(cache_line.starts.windows(2)) {
            if let Some(plane) = upcoming.get(index) {
                prefetch(simd, plane);
            }
            // The placements that do not fill a whole step are taken first, and padded. That costs
            // less than a second loop, whose length the CPU could not predict.
            let len = (cell[1] - cell[0]) as usize;
            let whole = len.saturating_sub(1) / STEP;
            let lookups = &cache_line.words[cell[0] as usize..][..STEP * whole + STEP];
            let (last, steps) = lookups.as_chunks::<STEP>().0.split_last().expect("there is one");
            let mut digits = [u64x8::splat(simd, 0); DIGITS];
            let carries =
                add_step::<S, PAIRS, DIGITS, STEP>(tables, last, len - STEP * whole, &mut digits);
            // The first step of eight cannot overflow four digits.
            if STEP >= 1 << DIGITS {
                overflows.keep(carries, index as u8);
            }
            for step in steps {
                let carries = add_step::<S, PAIRS, DIGITS, STEP>(tables, step, STEP, &mut digits);
                overflows.keep(carries, index as u8);
            }
            for (digit, planes) in digits.iter().zip(&mut self.0) {
                planes[index].0 = **digit;
            }
        }
    }

    /// Adds the sums of a cache line of so many `cells` to the matrix.
    #[simd]
    pub(super) fn add_to_matrix<S: Simd, const DIGITS: usize>(
        &mut self,
        simd: S,
        first_column: usize,
        cells: usize,
        Target { counts, rows, mut spill }: Target,
    ) {
        for planes in &mut self.0[..DIGITS] {
            planes[cells..CACHE_LINE].fill(Plane::default());
        }
        let is_large = spill.is_large();
        let counts = &mut counts[first_column..];
        let last_row = counts.len().checked_sub(CACHE_LINE).expect("the matrix has a row");
        let mut ahead = rows.as_chunks::<8>().0[if is_large { AHEAD } else { LANES / 8 }..].iter();
        let mut transposed = [[Plane::default(); 16]; DIGITS];
        for (quarter, rows) in rows.as_chunks::<128>().0.iter().enumerate() {
            for (planes, transposed) in self.0.iter().zip(&mut transposed) {
                transpose_quarter(
                    simd,
                    planes.first_chunk().expect("it has one more"),
                    CACHE_LINE,
                    quarter,
                    transposed,
                );
            }
            for (byte, &rows) in rows.as_chunks::<8>().0.iter().enumerate() {
                let mut fields = [u64x8::splat(simd, 0); DIGITS];
                for (field, transposed) in fields.iter_mut().zip(&transposed) {
                    *field = transposed[byte].load(simd);
                }
                interleave_digits(&mut fields);
                if let Some(rows) = ahead.next() {
                    for &row in rows {
                        prefetch(simd, counts.as_ptr().wrapping_add(row as usize));
                    }
                }
                // Eight lanes add at most 8 × 15 to a byte, even if they are all of one cell.
                let mut seen = u8x64::splat(simd, 0);
                for (lane, row) in rows.into_iter().enumerate() {
                    let shift = (lane - lane % DIGITS) as u32;
                    let sums = (fields[lane % DIGITS] >> shift).to_bytes() & ((1u8 << DIGITS) - 1);
                    assert!(row as usize <= last_row);
                    let cache_line = counts[row as usize..].first_chunk_mut().expect("it is whole");
                    let total = u8x64::load_array_ref(simd, cache_line) + sums;
                    *cache_line = *total;
                    seen |= total;
                }
                if (seen & FULL).simd_ne(0).any_true() {
                    rarely();
                    for row in rows.map(|row| row as usize) {
                        let cache_line = counts[row..].first_chunk_mut().expect("it is whole");
                        if (u8x64::load_array_ref(simd, cache_line) & FULL).simd_ne(0).any_true() {
                            spill.take(simd, cache_line, row + first_column);
                        }
                    }
                }
            }
        }
    }
}

/// Adds the hits of the first `wanted` of four or eight placements to the digits, and returns what
/// overflows them.
#[inline(always)]
fn add_step<S: Simd, const PAIRS: usize, const DIGITS: usize, const STEP: usize>(
    tables: &Tables,
    lookups: &[impl Lookups; STEP],
    wanted: usize,
    digits: &mut [u64x8<S>; DIGITS],
) -> u64x8<S> {
    let simd = digits[0].simd;
    let mut fours = [digits[0]; 2];
    for (quartet, fours) in fours.iter_mut().enumerate().take(STEP / 4) {
        let mut twos = [digits[0]; 2];
        for (pair, twos) in twos.iter_mut().enumerate() {
            let first = 4 * quartet + 2 * pair;
            let a = tables.fits_if::<S, PAIRS>(simd, first < wanted, &lookups[first]);
            let b = tables.fits_if::<S, PAIRS>(simd, first + 1 < wanted, &lookups[first + 1]);
            *twos = add_bits(&mut digits[0], a, b);
            // Without this, the compiler does the upper halves of all the vectors first, and runs
            // out of registers.
            if S::u64s::LEN < 8 {
                std::hint::black_box(*twos);
            }
        }
        *fours = add_bits(&mut digits[1], twos[0], twos[1]);
    }
    let mut carries = match STEP {
        8 => add_bits(&mut digits[2 % DIGITS], fours[0], fours[1]),
        _ => fours[0],
    };
    for digit in &mut digits[STEP.ilog2() as usize..] {
        (*digit, carries) = (*digit ^ carries, *digit & carries);
    }
    carries
}

/// Regroups the bits. Before, each byte of vector d holds digit d of eight lanes. Afterwards, each
/// byte of vector v holds all the digits of lanes v, v + `DIGITS` and so on, side by side.
#[inline(always)]
fn interleave_digits<S: Simd, const DIGITS: usize>(vectors: &mut [u64x8<S>; DIGITS]) {
    // A loop here is not unrolled for AVX2, and keeps the vectors in memory.
    swap_fields(vectors, 0, 1);
    if DIGITS == 4 {
        swap_fields(vectors, 2, 1);
        swap_fields(vectors, 0, 2);
        swap_fields(vectors, 1, 2);
    }
}

/// Swaps the odd fields of one vector with the even ones of another. They are as many bits wide as
/// the vectors are apart.
#[inline(always)]
fn swap_fields<S: Simd>(vectors: &mut [u64x8<S>], first: usize, apart: usize) {
    let evens = u64::MAX / ((1 << apart) + 1);
    let swapped = (vectors[first] >> apart as u32 ^ vectors[first + apart]) & evens;
    vectors[first] ^= swapped << apart as u32;
    vectors[first + apart] ^= swapped;
}
