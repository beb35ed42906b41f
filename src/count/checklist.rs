//! Whether a list holds every solution of an empty board, each once.

use std::ops::ControlFlow;

use rayon::slice::ParallelSliceMut;

use super::{Approximation, Counter};
use crate::run::Method;
use crate::{Board, Error, Solution, SolutionBatch, bits};

/// A board up to this size is counted, which takes about a second at most. For a larger one, whose
/// solutions no list could hold, an approximate number will do.
const LARGEST_COUNTED: usize = 19;

/// Solutions of one empty board, to be compared with all that it has. From [`Counter::checklist`].
///
/// ```
/// # use queens::{Counter, Solution};
/// let mut list = Counter::new().checklist(4)?;
/// list.add(&Solution::new([1, 3, 0, 2])?, 1)?;
/// assert_eq!(list.review(5)?.missing, [Solution::new([2, 0, 3, 1])?]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Checklist {
    counter: Counter,
    board: Board,
    budget: u64,
    /// Each solution's [`number`], and its line.
    entries: Vec<(u128, usize)>,
}

/// What a [`Checklist`] has and lacks.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Review {
    /// How many different solutions the list has.
    pub distinct: u64,
    /// How many the board has.
    pub total: Total,
    /// The first few that the list lacks, in lexicographic order.
    pub missing: Vec<Solution>,
    /// How many entries are the same as an earlier one.
    pub repeats: u64,
    /// The first few of those: each one's line, and the line on which that solution came first.
    pub repeated: Vec<[usize; 2]>,
}

/// How many solutions a board has.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Total {
    /// They were counted.
    Exactly(u128),
    /// They would take long to count, and are far more than any list could hold.
    About(Approximation),
}

impl Counter {
    /// An empty checklist for the empty board of 0 to 32 rows.
    pub fn checklist(&self, size: usize) -> Result<Checklist, Error> {
        let (board, budget) = (Board::new(size)?, self.setup(Method::Fastest)?.memory);
        Ok(Checklist { counter: self.clone(), board, budget, entries: Vec::new() })
    }
}

impl Checklist {
    /// The number of rows that its solutions have.
    pub fn size(&self) -> usize {
        self.board.size()
    }

    /// Adds a solution, with the line on which it stands. More than fit in the counter's memory
    /// budget are an [`Error::Memory`].
    pub fn add(&mut self, solution: &Solution, line: usize) -> Result<(), Error> {
        let needed = (size_of_val(&self.entries[..]) + size_of::<(u128, usize)>()) as u64;
        if solution.columns().len() != self.size() {
            return Err(Error::invalid("the solutions in a checklist must all be of its size"));
        } else if needed > self.budget {
            return Err(Error::Memory { needed, budget: self.budget });
        }
        self.entries.push((number(solution.columns()), line));
        Ok(())
    }

    /// Compares the list with the board's solutions, and names at most `few` that are missing and
    /// `few` that are repeated. It lists the board only as far as the last that it names.
    pub fn review(mut self, few: usize) -> Result<Review, Error> {
        self.counter.in_pool(|| {
            self.entries.par_sort_unstable();
            Ok(())
        })?;
        let (mut repeats, mut repeated) = (0, Vec::<[usize; 2]>::new());
        self.entries.dedup_by(|&mut (number, line), &mut (earlier, first_line)| {
            if number == earlier {
                repeats += 1;
                repeated.insert(
                    repeated.partition_point(|&[other, _]| other < line),
                    [line, first_line],
                );
                repeated.truncate(few);
            }
            number == earlier
        });
        let distinct = self.entries.len() as u64;
        let total = match self.size() {
            ..=LARGEST_COUNTED => {
                Total::Exactly(self.counter.clone().on_progress(drop).count(&self.board)?.solutions)
            }
            size => Total::About(Approximation::new(size)?),
        };
        let is_whole = total == Total::Exactly(distinct.into());
        let missing = if is_whole { Vec::new() } else { self.first_missing(few)? };
        Ok(Review { distinct, total, missing, repeats, repeated })
    }

    /// The entries must be sorted.
    fn first_missing(&self, few: usize) -> Result<Vec<Solution>, Error> {
        let lacks = |columns: &&[u32]| {
            self.entries.binary_search_by_key(&number(columns), |&(number, _)| number).is_err()
        };
        let sift = |batch: &SolutionBatch| {
            Vec::from_iter(batch.iter().filter(lacks).take(few).map(Solution::found))
        };
        let mut missing = Vec::new();
        // The first `entries + few` solutions include the first `few` that are missing. The limit
        // is also what the progress is measured against.
        let listing =
            self.counter.list(&self.board).limit(self.entries.len().saturating_add(few) as u64);
        listing.in_order(sift, |more| {
            missing.extend(more.into_iter().take(few - missing.len()));
            Ok(if missing.len() < few { ControlFlow::Continue(()) } else { ControlFlow::Break(()) })
        })?;
        Ok(missing)
    }
}

/// A solution's place among all orders of the columns. There are at most 32! of those, which is
/// below 2^128.
fn number(columns: &[u32]) -> u128 {
    let mut free = bits::first(columns.len());
    columns.iter().fold(0, |number, &column| {
        let (choices, lesser) = (free.count_ones(), (free & ((1 << column) - 1)).count_ones());
        free ^= 1 << column;
        number * u128::from(choices) + u128::from(lesser)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_review_names_the_first_few_that_are_missing_or_repeated() {
        let all = Counter::new().collect(&Board::new(8).unwrap()).unwrap();
        let mut list = Counter::new().checklist(8).unwrap();
        let kept = (0..92).rev().filter(|index| ![3, 40, 91].contains(index)).chain([0, 90, 0]);
        kept.zip(1..).for_each(|(index, line)| list.add(&all[index], line).unwrap());
        let review = list.review(2).unwrap();
        assert_eq!((review.distinct, review.total), (89, Total::Exactly(92)));
        assert_eq!(review.missing, [all[3].clone(), all[40].clone()]);
        assert_eq!((review.repeats, review.repeated), (3, vec![[90, 89], [91, 1]]));
    }

    #[test]
    fn the_last_order_of_the_largest_board_has_the_last_number() {
        assert_eq!(number(&Vec::from_iter((0..32).rev())), (1..=32).product::<u128>() - 1);
    }
}
