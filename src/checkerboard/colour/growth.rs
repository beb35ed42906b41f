//! Growing a tree: choosing its forks, and sorting the lanes to them.
//!
//! In a plain tree, the lanes left over at the end of each branch share few diagonals, and their
//! blocks take most of the tests. So a branch *hands back* the lanes for which it finds no good
//! block. They rejoin those on the other side of its fork, where they may find better company.

use fearless_simd::dispatch;
use fearless_simd::prelude::*;

use super::grid::Grid;
use super::partition::Span;
use super::popularity::{Scouts, takers};
use crate::cancel::Stoppable;
use crate::checkerboard::kernel::{self, LANES};
use crate::run::Crew;
use crate::simd::Vectors;

/// Diagonals that may fail to fill a block before a branch gives up on forking.
const PATIENCE: usize = 3;
/// More would hardly make a tree better.
const MOST_SCOUTS: usize = 32_768;
/// This keeps the search for scouts a small part of the work.
const LANES_PER_TRY: usize = 64;
/// The exponent that timed best is this times the square of the mean share of the lanes that take a
/// lane's diagonals. A greater one spares more tests, but takes more sifting and far longer to grow.
const STEEPNESS: f32 = 3.4;

/// A tree is grown as at least so many independent branches for each helper, since they differ in size.
const BRANCHES_PER_WORKER: usize = 8;
/// A branch of fewer blocks than this, over the number of workers, grows too quickly to be worth sharing.
const WORTH_SHARING: usize = 4096;

/// Some blocks whose every lane takes one diagonal.
#[derive(Clone, Copy)]
pub(super) struct Fork {
    pub diagonal: u8,
    pub blocks: u32,
    /// How many forks divide those blocks further.
    pub forks: u32,
}

/// Slices all the lanes, and returns the tree's forks.
pub(super) fn grow(
    vectors: Vectors,
    crew: &Crew,
    mut span: Span,
    streamed: &Grid,
    workers: usize,
) -> Stoppable<Vec<Fork>> {
    dispatch!(vectors.level, simd => {
        let lanes = span.taken.len();
        let own = takers(simd, span.taken).map(|takers| takers / lanes as f32);
        let mean = own.iter().map(|share| share * share).sum::<f32>() / own.iter().sum::<f32>();
        let most_scouts = (256 + span.blocks()).min(MOST_SCOUTS);
        let scouts = &Scouts::draw(simd, crew, streamed, most_scouts, lanes / LANES_PER_TRY, own)?;
        // Slots of one cell must stay together, so a dense tree hands nothing back.
        let leniency = if span.has_slots() { f32::INFINITY } else { 1.0 };
        let most_alone = (span.blocks() / (BRANCHES_PER_WORKER * (workers - 1) + 1)).max(WORTH_SHARING / workers);
        let grower = Grower { simd, crew, workers, most_alone, exponent: STEEPNESS * mean * mean, leniency };
        let root = Branch { scouts, shared: 0, passing: 1.0, limit: f32::INFINITY };
        let mut forks = Vec::new();
        grower.grow(&mut span, root, &mut forks)?;
        Ok(forks)
    })
}

struct Grower<'a, S> {
    simd: S,
    crew: &'a Crew<'a>,
    /// How many workers may be free to help.
    workers: usize,
    /// Growing b blocks into a tree divides their tests by about b to this power.
    exponent: f32,
    /// How many times worse than the others' a taker's block may be, at first.
    leniency: f32,
    /// In a larger branch, the others do not wait for what the takers hand back. That makes a worse
    /// tree, but gives more workers a part in it.
    most_alone: usize,
}

/// A place in a tree that is being grown.
#[derive(Clone, Copy)]
struct Branch<'a> {
    scouts: &'a Scouts,
    /// The diagonals that all its lanes take.
    shared: u64,
    /// The share of a stream that would reach it.
    passing: f32,
    /// If more would reach a block, its lanes are handed back.
    limit: f32,
}

impl<S: Simd> Grower<'_, S> {
    /// Makes blocks from the front of the span, and returns how many. The rest is handed back.
    fn grow(&self, span: &mut Span, branch: Branch, forks: &mut Vec<Fork>) -> Stoppable<usize> {
        let forked = self.fork(span, branch, forks)?;
        let kept = if branch.passing <= branch.limit { span.blocks() } else { forked };
        for lanes in &mut span.taken.as_chunks_mut::<LANES>().0[forked..kept] {
            self.crew.cancel.check()?;
            kernel::slice(self.simd, lanes);
        }
        Ok(kept)
    }

    /// The same, but it hands back every lane that takes no fork.
    fn fork(&self, span: &mut Span, branch: Branch, forks: &mut Vec<Fork>) -> Stoppable<usize> {
        let Branch { scouts, shared, passing, limit } = branch;
        let expected = |blocks: usize| passing * (blocks as f32).powf(-self.exponent);
        let (mut done, mut tried, mut failures, mut leniency) = (0, shared, 0, self.leniency);
        while let [_, mut rest] = span.split_at(done)
            && let all @ 1.. = rest.blocks()
            && failures < PATIENCE
            && expected(all) <= limit
            && let Some(diagonal) = self.best_diagonal(rest.taken, scouts, tried)
        {
            let blocks = rest.partition(self.simd, diagonal, self.crew, self.workers)?;
            // A taker is better off among the others than in a block that is worse than theirs.
            let own_limit = leniency * expected(all - blocks);
            let limited = |own: f32| Branch { limit: limit.min(own), ..branch };
            let [mut takers, mut others] = rest.split_at(blocks);
            let mut take = || self.take(diagonal, &mut takers, limited(own_limit), forks);
            let kept = if blocks > 0 && all > self.most_alone {
                // With twice the limit, the others make about three forks in the meantime.
                let mut later = Vec::new();
                let meanwhile = || self.fork(&mut others, limited(2.0 * own_limit), &mut later);
                let (kept, also_kept) = self.crew.both(take, meanwhile)?;
                forks.append(&mut later);
                rest.close_gap(kept..blocks, also_kept, self.crew)?;
                done += also_kept;
                kept
            } else {
                take()?
            };
            done += kept;
            // Takers that mostly come back were asked for too much.
            if 2 * kept < blocks {
                leniency *= 1.5;
                if kept == 0 && own_limit < limit {
                    continue;
                }
            }
            tried |= u64::from(kept < blocks.max(1)) << diagonal;
            failures = if kept > 0 { 0 } else { failures + 1 };
        }
        Ok(done)
    }

    /// The same for the takers of a diagonal, under one new fork.
    fn take(
        &self,
        diagonal: usize,
        takers: &mut Span,
        above: Branch,
        forks: &mut Vec<Fork>,
    ) -> Stoppable<usize> {
        if takers.blocks() == 0 {
            return Ok(0);
        }
        let branch = Branch {
            scouts: &above.scouts.sifted(self.simd, diagonal),
            shared: above.shared | 1 << diagonal,
            passing: above.passing * (1.0 - above.scouts.popularity[diagonal]),
            limit: above.limit,
        };
        let first = forks.len();
        let kept = self.grow(takers, branch, forks)?;
        if kept > 0 {
            let inner = (forks.len() - first) as u32;
            forks.insert(
                first,
                Fork { diagonal: diagonal as u8, blocks: kept as u32, forks: inner },
            );
        }
        Ok(kept)
    }

    /// The diagonal that should spare the most tests, if any has a block's worth of takers.
    fn best_diagonal(&self, taken: &[u64], scouts: &Scouts, excluded: u64) -> Option<usize> {
        let takers = takers(self.simd, taken);
        let (mut best, mut most) = (None, 0.0);
        for (diagonal, popularity) in scouts.popularity.iter().enumerate() {
            let spared = (takers[diagonal] / LANES as f32) as u32 as f32 * popularity;
            if spared > most && excluded >> diagonal & 1 == 0 {
                (best, most) = (Some(diagonal), spared);
            }
        }
        best
    }
}
