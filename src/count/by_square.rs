//! For every square, the number of solutions that have a queen on it.
//!
//! That number is the count of the board with a queen given there, which takes about as long as the
//! whole board's count. Two things save most of those counts. Squares that a symmetry of the board
//! takes to each other share one. And on an empty board, the method of plan 4 gives a whole row at
//! once.

use std::collections::{BTreeMap, BTreeSet};

use super::{Count, Counter, Job, JobOptions};
use crate::checkerboard::KeyDriver;
use crate::plan::Plan;
use crate::plan::partial_3::Orientation;
use crate::run::{Driver, Method};
use crate::{Board, Error, Progress, Square, bits};

/// Counting a whole row takes about as long as counting this many squares one by one.
const SQUARES_FOR_A_ROW: usize = 4;

/// How many of a board's solutions have a queen on each square. The module
/// [`notation`](crate::notation) draws it as a [`heat_map`](crate::notation::heat_map).
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct BySquare {
    /// The board that was counted.
    pub board: Board,
    /// The number of solutions. Every row and every column adds up to it.
    pub total: u128,
    /// The counts, row by row from the top left.
    pub rows: Vec<Vec<u128>>,
}

impl Counter {
    /// Counts the completions of `board` for each square. That takes many counts, so a choice of
    /// plan or symmetry is refused. A row or column that does not add up is an
    /// [`Error::Verification`].
    ///
    /// ```
    /// # use queens::{Board, Counter};
    /// let by_square = Counter::new().count_by_square(&Board::new(8)?)?.solutions;
    /// assert_eq!(by_square.rows[1], [8, 16, 14, 8, 8, 14, 16, 8]);
    /// # Ok::<(), queens::Error>(())
    /// ```
    pub fn count_by_square(&self, board: &Board) -> Result<Count<BySquare>, Error> {
        if self.options.plan.is_some() || self.options.symmetry.is_some() {
            return Err(Error::invalid(
                "a count by square is made of many counts, so it takes no plan and no symmetry",
            ));
        }
        let (size, allowed) = (board.size(), board.allowed());
        let symmetries =
            Vec::from_iter(Orientation::all().filter(|way| way.turn(&allowed) == allowed));
        // Of the squares that share a count, the first stands for them all.
        let first_like = |row, column| {
            let square = Square::new(row, column);
            symmetries.iter().map(|way| way.origin(square, size)).fold(square, Square::min)
        };
        let open_in =
            |row: usize| bits::members(allowed[row]).map(move |column| first_like(row, column));
        let mut squares = BTreeSet::from_iter((0..size).flat_map(open_in));
        let job = self.clone().by_column().job(board)?;
        let mut rows = Vec::from_iter((0..size).step_by(2));
        rows.sort_by_key(|&row| row.min(size - 1 - row));
        rows.retain(|&row| {
            let new = BTreeSet::from_iter(open_in(row).filter(|square| squares.contains(square)));
            let is_worth_it = row == 0 || job.plan == Plan::Edges && new.len() >= SQUARES_FOR_A_ROW;
            squares.retain(|square| !(is_worth_it && new.contains(square)));
            is_worth_it
        });

        self.in_pool(|| {
            let parts = (rows.len() + squares.len()).max(1) as u64;
            let top = self.for_part(0, parts, true).count(board)?;
            let mut counts = BTreeMap::new();
            for (part, &row) in (0..).zip(&rows) {
                let by_column = match row {
                    0 => top.by_column.clone(),
                    _ => self.for_part(part, parts, true).count_row(&job, row)?,
                };
                let squares = (0..size).map(|column| first_like(row, column));
                counts.extend(squares.zip(by_column.unwrap_or_default()));
            }
            let wanted = squares.iter().filter(|_| top.solutions > 0);
            for (part, &square) in (rows.len() as u64..).zip(wanted) {
                let with_queen = board.clone().given([square], [])?;
                counts.insert(
                    square,
                    self.for_part(part, parts, false).count(&with_queen)?.solutions,
                );
            }
            self.tell(Progress::new(parts, parts));

            let count = |row, column| counts.get(&first_like(row, column)).copied().unwrap_or(0);
            let rows = (0..size).map(|row| (0..size).map(|column| count(row, column)).collect());
            let by_square =
                BySquare { board: board.clone(), total: top.solutions, rows: rows.collect() };
            Ok(Count { by_column: None, ..top.with(by_square.checked()?) })
        })
    }

    /// Counts a job of plan 4 by the column of the queen in an even `row`, instead of the top one.
    fn count_row(&self, job: &Job, row: usize) -> Result<Option<Vec<u128>>, Error> {
        let driver = KeyDriver::by_column_of_row(job.board.size(), row);
        let all = (0..driver.numbering().units()).into();
        let sum = self
            .run(job, &driver, &all, Method::Fastest, &|_| {}, &|progress| self.tell(progress))?;
        Ok(job.answer(driver.numbering(), &sum)?.by_column)
    }

    /// A counter for one of several counts in the current pool, whose progress is that of them all.
    fn for_part(&self, part: u64, parts: u64, by_column: bool) -> Self {
        let whole = self.clone();
        let mut counter = self.clone().in_current_pool().on_progress(move |own| {
            let fraction = (part as f64 + own.fraction) / parts as f64;
            whole.tell(Progress {
                finished: part,
                total: parts,
                fraction: fraction.min(1f64.next_down()),
            });
        });
        counter.options = JobOptions { by_column, ..self.options };
        counter
    }
}

impl BySquare {
    /// Every solution has one queen in each row and one in each column.
    fn checked(self) -> Result<Self, Error> {
        for (line, row) in self.rows.iter().enumerate() {
            let column: u128 = self.rows.iter().map(|row| row[line]).sum();
            for (name, sum) in [("row", row.iter().sum()), ("column", column)] {
                if sum != self.total {
                    return Err(Error::Verification(format!(
                        "the counts of {name} {} add up to {sum}, but the total is {}",
                        line + 1,
                        self.total
                    )));
                }
            }
        }
        Ok(self)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::blocked_board;
    use crate::{Engine, solutions};

    #[test]
    fn every_square_has_the_count_that_listing_gives() {
        let random = &mut fastrand::Rng::with_seed(1);
        let given = |size, queens: &[Square], blocked: &[Square]| {
            Board::new(size).unwrap().given(queens.to_vec(), blocked.to_vec()).unwrap()
        };
        let mut boards = Vec::from_iter((0..=13).map(|size| Board::new(size).unwrap()));
        boards.extend((5..=9).map(|size| blocked_board(size, 0.1, |_| false, random)));
        boards.extend([
            given(9, &[Square::new(4, 4)], &[]),
            given(9, &[Square::new(0, 0)], &[]),
            given(8, &[Square::new(4, 1), Square::new(3, 3)], &[]),
            given(8, &[], &[Square::new(1, 2), Square::new(6, 5)]),
            given(6, &[Square::new(1, 1), Square::new(2, 2)], &[]),
        ]);
        for board in boards {
            let mut rows = vec![vec![0; board.size()]; board.size()];
            for solution in solutions(&board) {
                rows.iter_mut()
                    .zip(solution.columns())
                    .for_each(|(row, &at)| row[at as usize] += 1);
            }
            for engine in [Engine::Auto, Engine::Checkerboard] {
                let found =
                    Counter::new().engine(engine).count_by_square(&board).unwrap().solutions;
                assert_eq!((&found.rows, found.total), (&rows, solutions(&board).count() as u128));
            }
        }
    }

    #[test]
    fn a_row_or_column_that_does_not_add_up_is_refused() {
        let of = |rows| BySquare { board: Board::new(2).unwrap(), total: 3, rows }.checked();
        assert!(of(vec![vec![1, 2], vec![2, 1]]).is_ok());
        assert!(of(vec![vec![1, 2], vec![1, 2]]).unwrap_err().to_string().contains("column 1"));
        assert!(of(vec![vec![1, 1], vec![2, 2]]).unwrap_err().to_string().contains("row 1"));
    }
}
