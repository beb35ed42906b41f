//! Counting the solutions that a turn leaves unchanged.

use super::{Count, Counter};
use crate::backtrack::turns;
use crate::{Board, Engine, Error, Kernel, Symmetry, Turn};

impl Counter {
    /// Counts the completions of `board` that `turn` leaves unchanged. They have a plain search of
    /// their own, so a choice of engine, plan, symmetry or split depth is refused, as is a count by
    /// column.
    ///
    /// ```
    /// # use queens::{Board, Counter, Turn};
    /// assert_eq!(Counter::new().count_symmetric(&Board::new(12)?, Turn::Half)?.solutions, 80);
    /// # Ok::<(), queens::Error>(())
    /// ```
    pub fn count_symmetric(&self, board: &Board, turn: Turn) -> Result<Count, Error> {
        if self.options != Default::default() {
            return Err(Error::invalid(
                "symmetric solutions have a search of their own, which takes no engine, plan, \
                 symmetry or split depth, and does not count by column",
            ));
        }
        let count =
            || Ok(turns::count(board, turn, &self.cancel, &|progress| self.tell(progress))?);
        Ok(Count {
            solutions: self.in_pool(count)?,
            by_column: None,
            engine: Engine::Backtrack,
            plan_version: 1,
            symmetry: if board.is_empty() { Symmetry::Mirror } else { Symmetry::None },
            kernel: Kernel::Portable.resolve()?,
            threads: self.thread_count(),
        })
    }

    /// The same on an empty board, up to rotation and reflection.
    pub fn count_unique_symmetric(&self, size: usize, turn: Turn) -> Result<Count, Error> {
        let board = Board::new(size)?;
        let all = self.count_symmetric(&board, turn)?;
        // A class has two solutions if a quarter turn leaves them unchanged, and otherwise four.
        // Rounding up makes one class of the lone solution at n = 0 or 1.
        let quarter =
            self.in_pool(|| Ok(turns::count(&board, Turn::Quarter, &self.cancel, &|_| {})?))?;
        Ok(all.with((all.solutions + quarter).div_ceil(4)))
    }
}
