//! Listing on every worker, in order and in bounded memory.

use std::ops::ControlFlow;

use super::subtrees::{Scratch, SolutionBatch, Stretch, start_of, stretches};
use crate::cancel::{Cancel, Stoppable};
use crate::run::{Crew, PerWorker};
use crate::search::Openings;
use crate::simd::Vectors;
use crate::{Board, Progress, Turn};

/// Finds all solutions, lets the workers `prepare` them, and hands the results to `accept` in
/// order, until it breaks off. A slow `accept` holds the workers back instead of filling memory.
pub(crate) fn in_order<T: Send, B: Send>(
    board: &Board,
    turn: Option<Turn>,
    vectors: Vectors,
    cancel: &Cancel,
    prepare: impl Fn(&mut SolutionBatch) -> T + Sync,
    mut accept: impl FnMut(T, Progress) -> ControlFlow<B> + Send,
) -> Stoppable<ControlFlow<B>> {
    // The searches that are under way can be long, so breaking off must stop them too.
    let abandon = &cancel.child();
    let (searches, milestones) = (PerWorker::<Option<Box<Scratch>>>::new(), Milestones::new(board));
    let search = |stretch: Stretch| {
        // It is not lent, since `prepare` is the caller's, and may itself wait for other workers.
        let mut scratch = searches.with(Option::take).unwrap_or_default();
        let prepared = prepare(stretch.search(&mut scratch, vectors, abandon)?);
        searches.with(|own| *own = Some(scratch));
        Ok((prepared, milestones.progress(stretch.first_rows())))
    };
    let accept = |(prepared, progress)| {
        let flow = accept(prepared, progress);
        flow.is_break().then(|| abandon.cancel());
        flow
    };
    let flow = Crew::new(abandon).in_order(stretches(board, turn, abandon), search, accept)?;
    cancel.check().map(|()| flow)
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
