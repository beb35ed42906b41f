//! Listing short cells without a search.
//!
//! A cell of k queens has k! ways to match its rows with its columns, and its placements are those
//! in which no two queens share a diagonal. A backtracker would find them one by one. Instead we
//! keep a set with one bit for each of the k! permutations. For every two columns, one AND strikes
//! out all the permutations whose queens in those columns attack each other. For up to seven
//! queens, that is several times faster than backtracking.
//!
//! The *rank* of a row or column here is its place within the cell, from 0.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::u64x2;
use fearless_simd_macros::simd;

use super::grid::{Chunk, Grid};
use super::lattice::Lattice;
use crate::bits;
use crate::checkerboard::kernel::{LANES, Plane};
use crate::simd::{is_zero, load, packed, store};

/// Eight queens would have 40,320 permutations, of which too few are placements.
pub const MOST_QUEENS: usize = 7;

/// The most pairs of columns that a cell has.
const PAIRS: usize = MOST_QUEENS * (MOST_QUEENS - 1) / 2;

/// No two lines of a lattice are so far apart.
const WIDTH: usize = 16;

/// Every way to match some number of rows with as many columns. Both are known here only by rank:
/// the rows from the last up, as in a stream's words, and the columns from the first.
pub(super) struct Permutations {
    queens: usize,
    /// Each as a word that has the rank of each row's column. Unused nibbles are 15.
    words: Vec<u32>,
    /// The planes that a set of permutations takes, with a bit for each.
    planes: usize,
    all: Vec<Plane>,
    /// By row and column, the set that has a queen there.
    squares: Vec<Plane>,
    /// By plane, by two columns and by the distance between them: the set whose queens in those
    /// columns attack each other.
    attacks: Vec<[Plane; WIDTH]>,
    /// By plane, by a column's rank and by the column: the set whose queen there is on a blocked
    /// square.
    blocked: Vec<[Plane; WIDTH]>,
}

impl Permutations {
    pub fn new(queens: usize) -> Self {
        let mut words = vec![u32::MAX];
        for rank in 0..queens as u32 {
            let inserted = |word: u32, row: u32| {
                let below = (1 << (4 * row)) - 1;
                word & below | rank << (4 * row) | (word & !below) << 4
            };
            words = words
                .iter()
                .flat_map(|&word| (0..=rank).map(move |row| inserted(word, row)))
                .collect();
        }
        let planes = words.len().div_ceil(LANES);
        let sets = |count: usize| vec![Plane::default(); count * planes];
        let (mut all, mut squares) = (sets(1), sets(queens * queens));
        for (number, word) in words.iter().enumerate() {
            let insert =
                |set: &mut [Plane]| set[number / LANES].0[number / 64 % 8] |= 1 << (number % 64);
            insert(&mut all);
            for row in 0..queens {
                insert(&mut squares[(row * queens + (word >> (4 * row) & 15) as usize) * planes..]);
            }
        }
        words.resize(words.len().next_multiple_of(64), 0);
        Self {
            queens,
            words,
            planes,
            all,
            squares,
            blocked: Vec::new(),
            attacks: vec![[Plane::default(); WIDTH]; (planes - 1) * PAIRS + pairs(queens).len()],
        }
    }

    /// Works out the attacks for cells on these rows.
    #[inline(always)]
    fn set_rows<S: Simd>(&mut self, simd: S, rows: u32) {
        let Self { queens, planes, ref squares, .. } = *self;
        let mut rows = ranked(rows, queens);
        rows[..queens].reverse();
        for (plane, attacks) in self.attacks.chunks_mut(PAIRS).enumerate() {
            for (&(left, right), attacks) in pairs(queens).iter().zip(attacks) {
                *attacks = [Plane::default(); WIDTH];
                for &(lower, upper) in pairs(queens) {
                    let [a, b, c, d] =
                        [(lower, left), (upper, right), (lower, right), (upper, left)];
                    let on = |(row, column)| &squares[(row * queens + column) * planes + plane];
                    let both =
                        on(a).load(simd) & on(b).load(simd) | on(c).load(simd) & on(d).load(simd);
                    let attacks = &mut attacks[usize::from(rows[lower] - rows[upper])];
                    attacks.0 = *(attacks.load(simd) | both);
                }
            }
        }
    }

    /// Writes the placements of a chunk's cells into `to`, making room as needed, and where each
    /// cell ends into `ends`.
    #[simd]
    pub fn list<S: Simd>(
        &mut self,
        simd: S,
        grid: &Grid,
        chunk: &Chunk,
        to: &mut Vec<u32>,
        ends: &mut [u32],
    ) {
        self.set_rows(simd, grid.rows[chunk.row]);
        let has_blocked_squares = grid.lattice.has_blocked_squares();
        if has_blocked_squares {
            self.set_blocked_squares(simd, &grid.lattice, grid.rows[chunk.row]);
        }
        let mut end = 0;
        for (column, cell_end) in chunk.columns.clone().zip(ends) {
            let start = end;
            if to.len() < start + self.words.len() + 128 {
                to.resize(start + 2 * self.words.len() + 128, 0);
            }
            let to = &mut to[..];
            let columns = ranked(grid.columns[column], self.queens);
            for (plane, words) in self.words.chunks(LANES).enumerate() {
                let mut peaceful = self.all[plane].load(simd);
                for (&(left, right), attacks) in
                    pairs(self.queens).iter().zip(&self.attacks[plane * PAIRS..])
                {
                    peaceful &= !attacks
                        [usize::from(columns[right % 8] - columns[left % 8]) % WIDTH]
                        .load(simd);
                }
                if has_blocked_squares {
                    let blocked = &self.blocked[plane * self.queens..][..self.queens];
                    for (blocked, column) in blocked.iter().zip(columns) {
                        peaceful &= !blocked[usize::from(column) % WIDTH].load(simd);
                    }
                    // Given queens leave many cells empty.
                    if is_zero(peaceful) {
                        continue;
                    }
                }
                for (words, &chosen) in words.as_chunks::<64>().0.iter().zip(peaceful.as_slice()) {
                    end += write_chosen(
                        simd,
                        words,
                        chosen,
                        to[end..].first_chunk_mut().expect("there is room"),
                    );
                }
            }
            name_columns(simd, columns, to, start..end);
            *cell_end = end as u32;
        }
    }

    /// Works out which permutations put a queen on a blocked square, for cells on these rows.
    #[inline(always)]
    fn set_blocked_squares<S: Simd>(&mut self, simd: S, lattice: &Lattice, rows: u32) {
        let Self { queens, planes, .. } = *self;
        self.blocked.clear();
        self.blocked.resize(planes * queens, [Plane::default(); WIDTH]);
        for (row, row_rank) in bits::members(rows).zip((0..queens).rev()) {
            for column in bits::members(bits::first(lattice.width()) & !lattice.open(row)) {
                for (plane, blocked) in self.blocked.chunks_mut(queens).enumerate() {
                    for (rank, blocked) in blocked.iter_mut().enumerate() {
                        let on = &self.squares[(row_rank * queens + rank) * planes + plane];
                        blocked[column].0 = *(blocked[column].load(simd) | on.load(simd));
                    }
                }
            }
        }
    }
}

/// Every two ranks, the lesser first.
#[inline(always)]
fn pairs(count: usize) -> &'static [(usize, usize)] {
    const ALL: [(usize, usize); PAIRS] = {
        let (mut pairs, mut at) = ([(0, 1); _], 1);
        while at < pairs.len() {
            let (lesser, greater) = pairs[at - 1];
            pairs[at] = if lesser + 1 < greater { (lesser + 1, greater) } else { (0, greater + 1) };
            at += 1;
        }
        pairs
    };
    &ALL[..count * count.saturating_sub(1) / 2]
}

/// The members of a set of so many, in order, and then zeros.
#[inline(always)]
fn ranked(mut set: u32, len: usize) -> [u8; 8] {
    let mut members = 0u64;
    for rank in 0..len {
        members |= u64::from(set.trailing_zeros()) << (8 * rank);
        set &= set - 1;
    }
    members.to_le_bytes()
}

/// Writes the chosen words side by side, and returns how many they are.
#[inline(always)]
fn write_chosen<S: Simd>(simd: S, words: &[u32; 64], chosen: u64, to: &mut [u32; 128]) -> usize {
    for first in (0..64).step_by(S::u32s::LEN) {
        let mask = S::mask32s::from_bitmask(simd, chosen >> first & ((1 << S::u32s::LEN) - 1));
        let [words] = packed(simd, [load::<S, S::u32s>(simd, words, first)], mask);
        store(words, to, (chosen & !(u64::MAX << first)).count_ones() as usize);
    }
    chosen.count_ones() as usize
}

/// Turns each rank in some words into the column that has it. It may spoil the next few words.
#[inline(always)]
fn name_columns<S: Simd>(simd: S, columns: [u8; 8], words: &mut [u32], range: Range<usize>) {
    let columns =
        S::u8s::block_splat(u64x2::load_array(simd, [u64::from_ne_bytes(columns), 0]).to_bytes());
    for at in range.step_by(S::u32s::LEN) {
        let ranks: S::u32s = load(simd, words, at);
        let low = columns.swizzle_dyn_within_blocks((ranks & 0x0f0f_0f0f).bitcast::<S::u8s>());
        let high =
            columns.swizzle_dyn_within_blocks((ranks >> 4 & 0x0f0f_0f0f).bitcast::<S::u8s>());
        store(low.bitcast::<S::u32s>() | high.bitcast::<S::u32s>() << 4, words, at);
    }
}
