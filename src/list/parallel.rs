//! Listing on every worker, in order and in bounded memory.

use std::convert::Infallible;
use std::ops::ControlFlow;

use super::subtrees::{Found, Run, Subtrees, start_of};
use crate::cancel::{Cancel, Stoppable};
use crate::run::{Crew, PerWorker};
use crate::search::{Listing, Openings};
use crate::simd::Vectors;
use crate::{Board, Error, Progress, Solution, published};

/// Runs for each worker in a round: enough that the wait at its end is short.
const RUNS_PER_WORKER: usize = 8;

/// Finds all solutions, lets the workers `prepare` them, and hands the results to `accept` in
/// order, until it breaks off.
///
/// It goes in rounds. While one round is being accepted the next is searched, and no more than
/// that, so a slow `accept` holds the workers back instead of filling memory.
pub(crate) fn in_order<T: Send, B: Send>(
    board: &Board,
    vectors: Vectors,
    cancel: &Cancel,
    prepare: impl Fn(Found) -> T + Sync,
    mut accept: impl FnMut(T, Progress) -> ControlFlow<B> + Send,
) -> Stoppable<ControlFlow<B>> {
    let (crew, searches) = (Crew::new(cancel, &|_| {}), PerWorker::<Listing>::new());
    let milestones = Milestones::new(board);
    let search = |run: &Run| {
        let found = searches.with(|search| run.search(search, vectors, cancel))?;
        Ok((prepare(found), milestones.progress(run.reach())))
    };

    // The search for a next round can be long, so breaking off must stop it too.
    let abandon = cancel.child();
    let mut subtrees = Subtrees::new(board, &abandon);
    let (mut ready, mut round_length) = (Vec::new(), 1);
    loop {
        let (flow, next) = rayon::join(
            || {
                let flow =
                    ready.drain(..).try_for_each(|(prepared, progress)| accept(prepared, progress));
                flow.is_break().then(|| abandon.cancel());
                flow
            },
            || crew.share(&subtrees.by_ref().take(round_length).collect::<Vec<_>>(), search),
        );
        cancel.check()?;
        ready = next?;
        if flow.is_break() || ready.is_empty() {
            return Ok(flow);
        }
        // Rounds start short, so that the first solution comes at once.
        round_length = (2 * round_length).min(RUNS_PER_WORKER * crew.size());
    }
}

/// All solutions, unless they would take more than `budget` bytes.
pub(crate) fn collect(
    board: &Board,
    vectors: Vectors,
    budget: u64,
    cancel: &Cancel,
    observe: &(dyn Fn(Progress) + Sync),
) -> Result<Vec<Solution>, Error> {
    // Its place in a vector that may be half empty, its columns, and the allocator's header.
    let each = (2 * size_of::<Solution>() + 4 * board.size() + 16) as u128;
    let room_for = |solutions: u128| match u64::try_from(solutions * each).unwrap_or(u64::MAX) {
        needed if needed > budget => Err(Error::Memory { needed, budget }),
        _ => Ok(()),
    };
    if board.is_empty() {
        // Totals grow with n, so the last published one is a bound for those beyond.
        room_for((0..=board.size()).rev().find_map(published::total).unwrap_or(0))?;
    }

    let (mut all, mut last) = (Vec::new(), Progress::default());
    let accept = |solutions: Vec<Solution>, progress| {
        all.extend(solutions);
        last = progress;
        observe(progress);
        room_for(all.len() as u128).err().map_or(ControlFlow::Continue(()), ControlFlow::Break)
    };
    if let ControlFlow::Break(error) =
        in_order(board, vectors, cancel, |found| found.solutions(), accept)?
    {
        return Err(error);
    }
    observe(Progress { finished: last.total, fraction: 1.0, ..last });
    Ok(all)
}

/// Lets the workers `visit` each solution, and returns how many there are.
pub(crate) fn for_each(
    board: &Board,
    vectors: Vectors,
    cancel: &Cancel,
    visit: &(impl Fn(Solution) + Sync),
    observe: &(dyn Fn(Progress) + Sync),
) -> Stoppable<u128> {
    let visit_all = |found: Found| {
        let wanted = found.solutions().into_iter().take_while(|_| !cancel.is_cancelled());
        wanted.map(visit).count()
    };
    let mut total = 0;
    let mut last = Progress::default();
    let ControlFlow::Continue(()) =
        in_order(board, vectors, cancel, visit_all, |visited, progress| {
            total += visited as u128;
            last = progress;
            observe(progress);
            ControlFlow::<Infallible>::Continue(())
        })?;
    observe(Progress { finished: last.total, fraction: 1.0, ..last });
    Ok(total)
}

/// Measures progress by the placements of the first rows that the search has passed.
struct Milestones(Vec<Vec<u8>>);

impl Milestones {
    fn new(board: &Board) -> Self {
        let rows = if board.size() < 18 { 2 } else { 3 };
        let openings = Openings::new(start_of(board), rows, &Cancel::new());
        Self(openings.map(|opening| opening.columns().to_vec()).collect())
    }

    fn progress(&self, reached: &[u8]) -> Progress {
        let is_passed = |milestone: &Vec<u8>| milestone[..] < reached[..milestone.len()];
        let (finished, total) = (self.0.partition_point(is_passed) as u64, self.0.len() as u64);
        Progress { finished, total, fraction: finished as f64 / total as f64 }
    }
}
