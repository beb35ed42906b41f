//! Estimating how often placements take each diagonal.
//!
//! A fork is worth making if many stored placements take its diagonal, and many streamed ones do
//! too. Counting either exactly at every fork would take longer than the tests that it saves, so
//! both are estimated from samples.

use fearless_simd::prelude::*;
use fearless_simd::u64x8;
use fearless_simd_macros::simd;
use oorandom::Rand64;

use super::grid::Grid;
use crate::bits;
use crate::cancel::Stoppable;
use crate::run::Crew;
use crate::search::pick;

/// To estimate how many lanes take each diagonal, we look at this many vectors of eight lanes. With
/// more, the sums would not fit in a byte.
const SAMPLE: usize = 128;
/// This many tries at a random placement take a millisecond or two, which is enough to hand to
/// another worker.
const TRIES_PER_TASK: usize = 1 << 15;
/// The estimate from the fork above counts as much as this many sampled placements. That steadies
/// the estimate deep in a tree, where few are left.
const PRIOR: f32 = 32.0;

/// A random sample of the placements that will be streamed. It is sifted down the tree as the tree
/// grows, and so shows how many tests each new fork would spare.
///
/// The stored placements cannot serve as that sample. They lie on other rows, and a placement that
/// avoids some diagonals is far likelier to take the remaining ones.
pub(super) struct StreamSample {
    /// The diagonals that each takes.
    taken: Vec<u64>,
    /// The share of the stream that takes each diagonal.
    pub popularity: [f32; 64],
}

impl StreamSample {
    /// Draws at `most` so many placements. Each of the `tries` matches the rows and columns of a
    /// random cell at random, and succeeds if no two queens attack each other.
    pub fn draw<S: Simd>(
        simd: S,
        crew: &Crew,
        grid: &Grid,
        most: usize,
        tries: usize,
        prior: [f32; 64],
    ) -> Stoppable<Self> {
        let tasks = if grid.cells() == 0 { 0 } else { tries.div_ceil(TRIES_PER_TASK) };
        let found = crew.each(Vec::from_iter(0..tasks), |task| {
            let random = &mut Rand64::new(task as u128);
            let found = (0..tries / tasks).filter_map(|_| placement(grid, random));
            Ok(Vec::from_iter(found.take(most / tasks + 1)))
        })?;
        Ok(Self::new(simd, found.concat(), &prior))
    }

    /// The part of the sample that leaves a diagonal free, and so would pass its fork.
    pub fn sifted<S: Simd>(&self, simd: S, diagonal: usize) -> Self {
        let (mut taken, mut kept) = (self.taken.clone(), 0);
        for &sampled in &self.taken {
            taken[kept] = sampled;
            kept += (!sampled >> diagonal & 1) as usize;
        }
        taken.truncate(kept);
        Self::new(simd, taken, &self.popularity)
    }

    fn new<S: Simd>(simd: S, taken: Vec<u64>, prior: &[f32; 64]) -> Self {
        let (takers, all) = (takers(simd, &taken), (taken.len() / 8 * 8) as f32 + PRIOR);
        let share = |diagonal: usize| (takers[diagonal] + PRIOR * prior[diagonal]) / all;
        Self { taken, popularity: std::array::from_fn(share) }
    }
}

/// Puts a queen in each row of a random cell, in a random free column. Returns the diagonals that
/// they take, unless two attack each other.
fn placement(Grid { lattice, rows, columns }: &Grid, random: &mut Rand64) -> Option<u64> {
    let (mut free, mut left) = ([0; 16], 0);
    for column in bits::members(*pick(columns, random)) {
        free[left] = column;
        left += 1;
    }
    let (mut taken, mut dice) = (0, random.rand_u64());
    for row in bits::members(*pick(rows, random)) {
        let thrown = u128::from(dice) * left as u128;
        let place = (thrown >> 64) as usize;
        (dice, left) = (thrown as u64, left - 1);
        let column = free[place];
        free[place] = free[left];
        let [rising, falling] = lattice.diagonals(row, column);
        let own = 1 << rising | 1 << falling;
        if taken & own != 0 || !bits::contains(lattice.open(row), column) {
            return None;
        }
        taken |= own;
    }
    Some(taken)
}

/// About how many of the lanes take each diagonal, from an even sample of them.
#[simd]
pub(super) fn takers<S: Simd>(simd: S, taken: &[u64]) -> [f32; 64] {
    let (vectors, _) = taken.as_chunks::<8>();
    let sample = vectors.iter().step_by(vectors.len().div_ceil(SAMPLE).max(1));
    let scale = vectors.len() as f32 / sample.len().max(1) as f32;
    // Byte b of sum s counts the takers of diagonal 8b + s.
    let mut sums = [u64x8::splat(simd, 0); 8];
    for lanes in sample {
        let lanes = u64x8::load_array_ref(simd, lanes);
        for (shift, sum) in (0u32..).zip(&mut sums) {
            *sum += lanes >> shift & 0x0101_0101_0101_0101;
        }
    }
    let mut takers = [0.0; 64];
    for (shift, sum) in sums.iter().enumerate() {
        for odd in 0..2 {
            let fields = (*sum >> (8 * odd as u32) & 0x00ff_00ff_00ff_00ff).reduce_sum();
            for field in 0..4 {
                let seen = f32::from((fields >> (16 * field)) as u16);
                takers[16 * field + 8 * odd + shift] = seen * scale;
            }
        }
    }
    takers
}
