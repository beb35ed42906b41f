//! Growing a tree: choosing its forks, and sorting the lanes into them.
//!
//! The basic step is greedy. Pick the diagonal that should spare the most tests, and move the lanes
//! that take it, its *takers*, to the front. Grow a branch from those, and repeat with the other
//! lanes.
//!
//! Done just like that, every branch ends in some left-over lanes that share few diagonals, and
//! their blocks get most of the tests. So a branch *hands back* the lanes for which it finds no
//! good block. They rejoin the lanes outside its fork, and may share a better diagonal with those.
//! That spares a third to a half of the tests.

use fearless_simd::dispatch;
use fearless_simd::prelude::*;

use super::grid::Grid;
use super::partition::LaneRange;
use super::popularity::{StreamSample, takers};
use crate::cancel::Stoppable;
use crate::checkerboard::kernel::{self, LANES};
use crate::run::Crew;
use crate::simd::Vectors;

/// A branch stops forking once this many diagonals in a row have failed to give a good block. They
/// are tried best first, so later ones seldom do better.
const PATIENCE: usize = 3;
/// The most placements in the sample of the stream. A larger sample hardly makes the tree better.
const LARGEST_STREAM_SAMPLE: usize = 32_768;
/// Drawing the sample gets one try for every so many lanes, which keeps it a small part of the
/// work.
const LANES_PER_TRY: usize = 64;
/// A tree of b blocks divides the number of tests by about b^e. We take e = 3.4 m², where m is the
/// chance that another lane takes a given diagonal of a lane. The 3.4 was found by timing. A
/// greater value spares more tests, but takes more sifting, and the tree takes far longer to grow.
const STEEPNESS: f32 = 3.4;

/// A tree is cut into at least this many independent branches for each helping worker. Branches
/// differ in size, so one each would leave workers idle.
const BRANCHES_PER_WORKER: usize = 8;
/// A branch of fewer blocks than this, over the number of workers, grows too quickly to be worth
/// sharing.
const WORTH_SHARING: usize = 4096;

/// Some blocks whose every lane takes one diagonal.
#[derive(Clone, Copy)]
pub(super) struct Fork {
    pub diagonal: u8,
    pub blocks: u32,
    /// How many forks divide those blocks further.
    pub forks: u32,
}

/// Sorts all the lanes and turns them into blocks. Returns the forks of the tree.
pub(super) fn grow(
    vectors: Vectors,
    crew: &Crew,
    mut lane_range: LaneRange,
    streamed: &Grid,
    workers: usize,
) -> Stoppable<Vec<Fork>> {
    dispatch!(vectors.level, simd => {
        let lanes = lane_range.taken.len();
        let own = takers(simd, lane_range.taken).map(|takers| takers / lanes as f32);
        let overlap = own.iter().map(|share| share * share).sum::<f32>() / own.iter().sum::<f32>();
        // A larger tree is deeper, and so needs a larger sample to have any left at its leaves.
        let sample_size = (256 + lane_range.blocks()).min(LARGEST_STREAM_SAMPLE);
        let stream_sample = &StreamSample::draw(simd, crew, streamed, sample_size, lanes / LANES_PER_TRY, own)?;
        // Slots of one cell must stay together, so a dense tree hands nothing back.
        let leniency = if lane_range.has_slots() { f32::INFINITY } else { 1.0 };
        let most_serial_blocks = (lane_range.blocks() / (BRANCHES_PER_WORKER * (workers - 1) + 1)).max(WORTH_SHARING / workers);
        let grower = Grower { simd, crew, workers, most_serial_blocks, exponent: STEEPNESS * overlap * overlap, leniency };
        let root = Branch { stream_sample, shared: 0, passing: 1.0, limit: f32::INFINITY };
        let mut forks = Vec::new();
        grower.grow(&mut lane_range, root, &mut forks)?;
        Ok(forks)
    })
}

/// What stays the same while one tree is grown.
struct Grower<'a, S> {
    simd: S,
    crew: &'a Crew<'a>,
    /// How many workers may be free to help.
    workers: usize,
    /// Growing b blocks into a tree divides their tests by about b to this power.
    exponent: f32,
    /// How many times more tests a block of takers may get than a block of the other lanes would,
    /// before it is handed back. This is the starting value.
    leniency: f32,
    /// In a branch of more blocks than this, the other lanes go ahead without waiting for what the
    /// takers hand back. That makes a slightly worse tree, but lets more workers grow it.
    most_serial_blocks: usize,
}

/// A place in a tree that is being grown.
#[derive(Clone, Copy)]
struct Branch<'a> {
    stream_sample: &'a StreamSample,
    /// The diagonals that all its lanes take.
    shared: u64,
    /// The share of a stream that would reach it.
    passing: f32,
    /// If a greater share of the stream would reach a block, its lanes are handed back.
    limit: f32,
}

impl<S: Simd> Grower<'_, S> {
    /// Grows a branch. Finished blocks go to the front of the lanes, and it returns their number.
    /// The lanes behind them are handed back.
    fn grow(
        &self,
        lane_range: &mut LaneRange,
        branch: Branch,
        forks: &mut Vec<Fork>,
    ) -> Stoppable<usize> {
        let forked = self.fork(lane_range, branch, forks)?;
        let kept = if branch.passing <= branch.limit { lane_range.blocks() } else { forked };
        for lanes in &mut lane_range.taken.as_chunks_mut::<LANES>().0[forked..kept] {
            self.crew.cancel.check()?;
            kernel::slice(self.simd, lanes);
        }
        Ok(kept)
    }

    /// Makes the forks of a branch, and returns the number of blocks below them. Lanes that are
    /// below no fork are left unfinished.
    ///
    /// Each round of its loop picks the best diagonal for the lanes that are left, moves its takers
    /// to the front, and grows a branch from them. Whatever that branch hands back is among the
    /// lanes of the next round.
    fn fork(
        &self,
        lane_range: &mut LaneRange,
        branch: Branch,
        forks: &mut Vec<Fork>,
    ) -> Stoppable<usize> {
        let Branch { stream_sample, shared, passing, limit } = branch;
        let expected = |blocks: usize| passing * (blocks as f32).powf(-self.exponent);
        let (mut done, mut tried, mut failures, mut leniency) = (0, shared, 0, self.leniency);
        while let [_, mut rest] = lane_range.split_at(done)
            && let all @ 1.. = rest.blocks()
            && failures < PATIENCE
            && expected(all) <= limit
            && let Some(diagonal) = self.best_diagonal(rest.taken, stream_sample, tried)
        {
            let blocks = rest.partition(self.simd, diagonal, self.crew, self.workers)?;
            // A taker should go back to the other lanes rather than end up in a block that gets
            // more tests than theirs will.
            let own_limit = leniency * expected(all - blocks);
            let limited = |own: f32| Branch { limit: limit.min(own), ..branch };
            let [mut takers, mut others] = rest.split_at(blocks);
            let mut take = || self.take(diagonal, &mut takers, limited(own_limit), forks);
            let kept = if blocks > 0 && all > self.most_serial_blocks {
                // Meanwhile, fork the other lanes. With twice the limit, they stop after about
                // three forks.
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
            // More than half of the takers came back without a block, so the limit was too strict.
            // Relax it by half, and if none was kept, try the same diagonal again.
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

    /// Grows a branch from the takers of a diagonal, under one new fork. Returns the number of
    /// blocks that it kept.
    fn take(
        &self,
        diagonal: usize,
        takers: &mut LaneRange,
        above: Branch,
        forks: &mut Vec<Fork>,
    ) -> Stoppable<usize> {
        if takers.blocks() == 0 {
            return Ok(0);
        }
        let branch = Branch {
            stream_sample: &above.stream_sample.sifted(self.simd, diagonal),
            shared: above.shared | 1 << diagonal,
            passing: above.passing * (1.0 - above.stream_sample.popularity[diagonal]),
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

    /// The diagonal that should spare the most tests: the number of blocks that its takers fill,
    /// times the share of the stream that takes it too. There is none if no diagonal fills a block.
    fn best_diagonal(
        &self,
        taken: &[u64],
        stream_sample: &StreamSample,
        excluded: u64,
    ) -> Option<usize> {
        let takers = takers(self.simd, taken);
        let (mut best, mut most) = (None, 0.0);
        for (diagonal, popularity) in stream_sample.popularity.iter().enumerate() {
            let spared = (takers[diagonal] / LANES as f32) as u32 as f32 * popularity;
            if spared > most && excluded >> diagonal & 1 == 0 {
                (best, most) = (Some(diagonal), spared);
            }
        }
        best
    }
}
