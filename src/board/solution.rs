//! A solution, and how to construct one without searching.

use std::fmt;

use super::{Fault, Square};
use crate::Error;

/// A queen in every row, none attacking another.
///
/// Solutions are ordered by their columns, from the top row down. They are shown as those
/// columns counted from 1, and parse from any text format that the `queens` command writes.
///
/// ```
/// use queens::Solution;
///
/// let solution: Solution = ".Q..\n...Q\nQ...\n..Q.".parse()?;
/// assert_eq!(solution.columns(), [1, 3, 0, 2]);
/// assert_eq!(solution.to_string(), "2 4 1 3");
/// # Ok::<(), queens::ParseError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Solution(Box<[u32]>);

impl Solution {
    /// The largest that can be constructed or read.
    pub const MAX_SIZE: usize = 10_000_000;

    /// Checks a placement, given each row's column from 0.
    ///
    /// ```
    /// use queens::Solution;
    ///
    /// assert!(Solution::new([1, 3, 0, 2]).is_ok());
    /// let fault = Solution::new([0, 2, 3, 1]).unwrap_err();
    /// assert_eq!(fault.to_string(), "the queens at 2:3 and 3:4 share a diagonal");
    /// ```
    pub fn new(columns: impl IntoIterator<Item = u32>) -> Result<Self, Fault> {
        let columns: Box<[u32]> = columns.into_iter().collect();
        let queens =
            columns.iter().enumerate().map(|(row, &column)| Square::new(row, column as usize));
        Fault::find(columns.len(), queens).map_or(Ok(Self(columns)), Err)
    }

    /// Checks queens that are given row by row.
    pub(crate) fn of_queens(size: usize, queens: &[Square]) -> Result<Self, Fault> {
        let columns = queens.iter().map(|queen| queen.column as u32);
        Fault::find(size, queens.iter().copied()).map_or_else(|| Ok(Self(columns.collect())), Err)
    }

    /// Wraps what a search found.
    pub(crate) fn found(columns: &[u32]) -> Self {
        Self(columns.into())
    }

    /// The column of each row's queen, from 0.
    pub fn columns(&self) -> &[u32] {
        &self.0
    }
}

impl fmt::Display for Solution {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut separator = "";
        self.0.iter().try_for_each(|column| {
            write!(f, "{}{}", std::mem::replace(&mut separator, " "), column + 1)
        })
    }
}

/// One solution of an empty board of up to 10,000,000 rows, in linear time.
///
/// There is none for sizes 2 and 3. For a partly filled board, use
/// [`Counter::complete`](crate::Counter::complete); for the first solution in order,
/// [`solutions`](crate::solutions).
///
/// ```
/// assert_eq!(queens::solve(1000)?.unwrap().columns().len(), 1000);
/// assert_eq!(queens::solve(3)?, None);
/// # Ok::<(), queens::Error>(())
/// ```
pub fn solve(size: usize) -> Result<Option<Solution>, Error> {
    if size > Solution::MAX_SIZE {
        return Err(Error::TooLarge { size, limit: Solution::MAX_SIZE });
    }
    if matches!(size, 2 | 3) {
        return Ok(None);
    }
    // Two staircases of knight's moves. They clash when n is 2 or 3 past a multiple of 6, which
    // moving a few of the lowest columns mends.
    let staircase = |first: u32| (first..size as u32).step_by(2).collect::<Vec<_>>();
    let (mut upper, mut lower) = (staircase(1), staircase(0));
    match size % 6 {
        2 => {
            lower.swap(0, 1);
            lower[2..].rotate_left(1);
        }
        3 => {
            upper.rotate_left(1);
            lower.rotate_left(2);
        }
        _ => {}
    }
    let solution = Solution::new(upper.into_iter().chain(lower));
    solution.map(Some).map_err(|fault| Error::Verification(fault.to_string()))
}
