//! Q(n) to about half a per cent, from random samples, in a second or two.
//!
//! The method is Knuth's ("Estimating the efficiency of backtrack programs", 1975). Go down the
//! board, put each row's queen on a random open square, and multiply the numbers of open squares
//! that there were to choose from. A descent that gets stuck scores zero. The mean score is Q(n).
//!
//! This file shares no code with either engine, so it can catch a total that is far off, such as
//! one that lacks a whole class or has overflowed. It is far too coarse to catch one bad piece.

use std::fmt;

use oorandom::Rand64;

use crate::{Board, Error};

/// The last rows are searched in full, since most descents would get stuck there. At n = 30, nine
/// rows gave the smallest error in a given time.
const ROWS_SEARCHED: usize = 9;
/// Sampling stops once two standard errors are this share of the mean.
const WANTED_ERROR: f64 = 0.005;
/// The error is judged after every so many descents, which is enough for it to be judged well.
const BATCH: u32 = 4096;
/// A total is refused if it is further off than this share. That is twelve standard errors, so a
/// right total never is.
const MARGIN: f64 = 0.03;

/// About how many solutions an empty board has. The samples are the same in every run.
///
/// ```
/// let about = queens::Approximation::new(12)?;
/// assert!((about.solutions - 14_200.0).abs() < 200.0);
/// # Ok::<(), queens::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Approximation {
    /// The number of solutions.
    pub solutions: f64,
    /// Two standard errors, as a share of that.
    pub error: f64,
}

impl Approximation {
    /// For an empty board of 0 to 32 rows. It works on the calling thread.
    pub fn new(size: usize) -> Result<Self, Error> {
        Board::new(size)?;
        let (all_columns, random) = ((1 << size) - 1, &mut Rand64::new(0));
        let (mut descents, mut sum, mut squares) = (0.0, 0.0, 0.0);
        loop {
            // A small board is searched in full, so one descent says it all.
            for _ in 0..if size > ROWS_SEARCHED { BATCH } else { 1 } {
                let score = descend(all_columns, 0, 0, random);
                (descents, sum, squares) = (descents + 1.0, sum + score, squares + score * score);
            }
            let mean: f64 = sum / descents;
            let variance = (squares / descents - mean * mean).max(0.0);
            let error = 2.0 * (variance / descents).sqrt() / mean.max(1.0);
            if error <= WANTED_ERROR {
                return Ok(Self { solutions: mean, error });
            }
        }
    }

    /// Fails if `total` is too far off to be right.
    pub(crate) fn check(self, total: u128) -> Result<(), Error> {
        if (total as f64 - self.solutions).abs() <= MARGIN * self.solutions {
            return Ok(());
        }
        Err(Error::Verification(format!(
            "the total is {total}, but random samples show that the board has {self} solutions"
        )))
    }
}

impl fmt::Display for Approximation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.error == 0.0 {
            true => write!(f, "{}", self.solutions),
            false => write!(f, "about {:.2e} ± {:.1}%", self.solutions, 100.0 * self.error),
        }
    }
}

/// The score of one descent, given the free columns and the squares that diagonals attack in the
/// next row.
fn descend(free: u64, rising: u64, falling: u64, random: &mut Rand64) -> f64 {
    let open = free & !(rising | falling);
    if free == 0 || open == 0 {
        return f64::from(free == 0);
    }
    let remainders = std::iter::successors(Some(open), |rest| Some(rest & rest.wrapping_sub(1)));
    let choices = open.count_ones();
    let mut queens = remainders.take(choices as usize).map(|rest| rest & rest.wrapping_neg());
    let below = |queen: u64, random: &mut Rand64| {
        descend(free ^ queen, (rising | queen) << 1, (falling | queen) >> 1, random)
    };
    if free.count_ones() as usize <= ROWS_SEARCHED {
        return queens.map(|queen| below(queen, random)).sum();
    }
    let chosen = queens.nth(random.rand_range(0..choices.into()) as usize);
    f64::from(choices) * below(chosen.expect("there are so many choices"), random)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::published;

    #[test]
    fn every_known_total_lies_well_inside_the_margin_and_absurd_ones_outside() {
        for size in 0..=29 {
            let about = Approximation::new(size).unwrap();
            let total = published::total(size).or(published::announced(size)).unwrap();
            let off = (total as f64 - about.solutions).abs();
            assert!(off <= MARGIN / 3.0 * about.solutions, "n = {size}: {about}");
            assert_eq!(about.check(total), Ok(()));
            assert!(about.check(total + total / 10 + 1).is_err(), "n = {size}");
            assert_eq!(about.check(total % (1 << 64)).is_err(), size == 29);
        }
    }
}
