//! One completion of a partial board, the same on any number of threads.
//!
//! Short random searches find one at once, unless there are very few. If they fail, the board is
//! counted as far as the first unit that holds a solution, and that unit's first solution is taken.

use rayon::prelude::*;

use super::Counter;
use super::finding::{Finding, turned_back};
use crate::plan::UnitSet;
use crate::plan::partial_3::Tight;
use crate::run::{Draw, Tickets};
use crate::search::{Attempt, Position};
use crate::{Board, Engine, Error, Solution, Square};

/// The share of a whole count's time that goes to attempts, if all fail.
const PATIENCE: f64 = 0.005;

impl Counter {
    /// One completion of `board`, if it has any: the same on any number of threads, and far sooner
    /// than the first in order.
    ///
    /// ```
    /// # use queens::{Board, Counter, Square};
    /// let board = Board::new(30)?.given([Square::new(29, 3)], [])?;
    /// assert_eq!(Counter::new().complete(&board)?.unwrap().columns()[29], 3);
    /// # Ok::<(), queens::Error>(())
    /// ```
    pub fn complete(&self, board: &Board) -> Result<Option<Solution>, Error> {
        let Tight { board: tight, orientation } = Tight::new(board);
        let start = Position::new(&tight.allowed());
        let attempt = |seed| match Attempt::new(start, seed) {
            Attempt::Solved(full) => Some(Some(full.queens())),
            Attempt::Impossible => Some(None),
            Attempt::GaveUp => None,
        };
        let queens = self.in_pool(|| match (0..4).find_map(attempt) {
            Some(queens) => Ok(queens),
            None => self.queens_by_counting(&tight, Engine::Auto, attempt),
        })?;
        queens.map(|queens| turned_back(&queens, orientation, board.size())).transpose()
    }

    fn queens_by_counting(
        &self,
        tight: &Board,
        engine: Engine,
        attempt: impl Fn(u64) -> Option<Option<Vec<Square>>> + Sync,
    ) -> Result<Option<Vec<Square>>, Error> {
        let finding = Finding::new(tight, engine)?;
        let attempts =
            (PATIENCE * 1e9 * finding.driver.whole_cost() / Attempt::NANOSECONDS) as usize;
        let seeds = (0..attempts).into_par_iter().by_exponential_blocks();
        let attempt = |seed| self.cancel.is_cancelled().then_some(None).or_else(|| attempt(seed));
        if let Some(queens) = seeds.find_map_first(|seed| attempt(4 + seed as u64)) {
            self.cancel.check()?;
            return Ok(queens);
        }
        let Some(unit) = self.first_fruitful_unit(&finding)? else { return Ok(None) };
        let mut first = [Draw { ticket: 0, queens: Vec::new() }];
        self.find(&finding, vec![(unit, Tickets::new(&mut first))], &drop)?;
        let [Draw { queens, .. }] = first;
        Ok(Some(queens))
    }

    /// Counts until a unit proves to be the first that holds a solution.
    fn first_fruitful_unit(&self, Finding { job, driver }: &Finding) -> Result<Option<u64>, Error> {
        let units = driver.numbering().units();
        let (mut done, mut first) = (UnitSet::default(), units);
        self.run_until(job, &**driver, |finished| {
            done.insert(finished.units.clone());
            if finished.subtotal.sum() > 0 {
                first = first.min(finished.units.end - 1);
            }
            first < units && UnitSet::from(0..first).without(&done).is_empty()
        })?;
        Ok((first < units).then_some(first))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn either_engine_leads_to_a_solution_where_attempts_fail() {
        let board = Tight::new(Board::new(12).unwrap().block(Square::new(3, 4)).unwrap()).board;
        for engine in [Engine::Backtrack, Engine::Checkerboard] {
            let on = |threads| {
                let counter = Counter::new().threads(threads);
                counter
                    .in_pool(|| counter.queens_by_counting(&board, engine, |_| None))
                    .unwrap()
                    .unwrap()
            };
            let queens = on(1);
            assert_eq!((crate::Fault::find(12, queens.iter().copied()), &queens), (None, &on(3)));
            assert!(board.blocked().all(|square| !queens.contains(&square)));
        }
    }
}
