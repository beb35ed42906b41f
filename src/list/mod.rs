//! The solutions themselves, in lexicographic order.
//!
//! The board is split into subtrees as for counting, only deep enough that each has few
//! solutions. A worker searches some neighbouring subtrees together and sorts what it finds.

mod parallel;
mod subtrees;

use std::fmt;

pub(crate) use parallel::in_order;
pub use subtrees::SolutionBatch;
use subtrees::{Scratch, Stretches, stretches};

use crate::board::is_least_of_class;
use crate::simd::Vectors;
use crate::{Board, Cancel, Solution, Turn};

/// The completions of `board` in lexicographic order, found on this thread as they are asked for.
///
/// ```
/// let board = queens::Board::new(20)?;
/// let first = queens::solutions(&board).next().unwrap();
/// assert_eq!(first.columns()[..5], [0, 2, 4, 1, 3]);
/// # Ok::<(), queens::Error>(())
/// ```
pub fn solutions(board: &Board) -> Solutions {
    Solutions::new(board, Cancel::new())
}

/// The iterator that [`solutions`] returns.
pub struct Solutions {
    subtrees: Stretches,
    cancel: Cancel,
    is_unique: bool,
    search: Scratch,
    ready: std::vec::IntoIter<Solution>,
}

impl Solutions {
    /// Like [`solutions`], but it ends early once `cancel` is thrown.
    pub fn new(board: &Board, cancel: Cancel) -> Self {
        Self::of(stretches(board, None, &cancel), cancel)
    }

    /// Only the completions that `turn` leaves unchanged.
    pub fn symmetric(board: &Board, turn: Turn, cancel: Cancel) -> Self {
        Self::of(stretches(board, Some(turn), &cancel), cancel)
    }

    /// Only the least of each class of rotations and reflections. That has a meaning only on an
    /// empty board.
    #[must_use]
    pub fn unique(self) -> Self {
        Self { is_unique: true, ..self }
    }

    fn of(subtrees: Stretches, cancel: Cancel) -> Self {
        let ready = Vec::new().into_iter();
        Self { subtrees, cancel, is_unique: false, search: Scratch::default(), ready }
    }
}

impl Iterator for Solutions {
    type Item = Solution;

    fn next(&mut self) -> Option<Solution> {
        while self.ready.len() == 0 {
            let found =
                self.subtrees.next()?.search(&mut self.search, Vectors::widest(), &self.cancel);
            let found = found.ok()?;
            if self.is_unique {
                found.retain(is_least_of_class);
            }
            self.ready = found.solutions().into_iter();
        }
        self.ready.next()
    }

    /// The lower bound is those that can be had without searching further.
    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.ready.len(), None)
    }
}

impl std::iter::FusedIterator for Solutions {}

impl fmt::Debug for Solutions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Solutions").finish_non_exhaustive()
    }
}
