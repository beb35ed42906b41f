//! Listing on every worker, in order and in bounded memory.

use std::ops::ControlFlow;

use super::subtrees::{SolutionBatch, Stretch, start_of, stretches};
use crate::cancel::{Cancel, Stoppable};
use crate::run::{Crew, PerWorker};
use crate::search::{Listing, Openings};
use crate::simd::Vectors;
use crate::{Board, Progress, Turn};

/// Stretches for each worker in a round: enough that the wait at its end is short.
const STRETCHES_PER_WORKER: usize = 8;

/// Finds all solutions, lets the workers `prepare` them, and hands the results to `accept` in
/// order, until it breaks off.
///
/// It goes in rounds. While one round is being accepted the next is searched, and no more than
/// that, so a slow `accept` holds the workers back instead of filling memory.
pub(crate) fn in_order<T: Send, B: Send>(
    board: &Board,
    turn: Option<Turn>,
    vectors: Vectors,
    cancel: &Cancel,
    prepare: impl Fn(SolutionBatch) -> T + Sync,
    mut accept: impl FnMut(T, Progress) -> ControlFlow<B> + Send,
) -> Stoppable<ControlFlow<B>> {
    let (crew, searches) = (Crew::new(cancel), PerWorker::<Listing>::new());
    let milestones = Milestones::new(board);
    let search = |stretch: Stretch| {
        let found = searches.with(|search| stretch.search(search, vectors, cancel))?;
        Ok((prepare(found), milestones.progress(stretch.reach())))
    };

    // The search for a next round can be long, so breaking off must stop it too.
    let abandon = cancel.child();
    let mut subtrees = stretches(board, turn, &abandon);
    let (mut ready, mut round_length) = (Vec::new(), 1);
    loop {
        let (flow, next) = rayon::join(
            || {
                let flow =
                    ready.drain(..).try_for_each(|(prepared, progress)| accept(prepared, progress));
                flow.is_break().then(|| abandon.cancel());
                flow
            },
            || crew.each(subtrees.by_ref().take(round_length).collect(), search),
        );
        cancel.check()?;
        ready = next?;
        if flow.is_break() || ready.is_empty() {
            return Ok(flow);
        }
        // Rounds start short, so that the first solution comes at once.
        round_length = (2 * round_length).min(STRETCHES_PER_WORKER * crew.size());
    }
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
        Progress::new(self.0.partition_point(is_passed) as u64, self.0.len() as u64)
    }
}
