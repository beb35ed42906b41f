//! Where the time of a large count goes: a projection for each class of plan 2.

use std::time::Duration;

use super::Counter;
use super::sampling::sample;
use crate::checkerboard::{PhaseTime, TermDriver};
use crate::run::{Driver, Method};
use crate::{Board, Error};

/// What one class of plan 2 would take. A class is the solutions with so many queens on each
/// colour.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ClassTime {
    /// The queens on black squares.
    pub black: usize,
    /// About how many keys the class has. A key is a choice of the rows and columns for black.
    pub keys: f64,
    /// The CPU time, projected from timed samples.
    pub core_seconds: f64,
    /// The CPU time that the engine's model of costs expects.
    pub modelled_seconds: f64,
}

impl Counter {
    /// Samples the class of an empty board that has `black` queens on black squares, for about
    /// `time`. There is none if plan 2 leaves the class to symmetry, or proves it empty.
    ///
    /// ```
    /// # use std::time::Duration;
    /// let class = queens::Counter::new().time_class(20, 12, Duration::ZERO)?.unwrap();
    /// println!("{:.1} ns a key", 1e9 * class.core_seconds / class.keys);
    /// # Ok::<(), queens::Error>(())
    /// ```
    pub fn time_class(
        &self,
        size: usize,
        black: usize,
        time: Duration,
    ) -> Result<Option<ClassTime>, Error> {
        self.clone().plan(2).job(&Board::new(size)?)?;
        let driver = TermDriver::new(size);
        let Some((_, units, keys)) = driver.classes().find(|&(queens, ..)| queens == black) else {
            return Ok(None);
        };
        let setup = self.setup_to_estimate()?;
        let guesses = self.on_real_cores(|| sample(&driver, units.clone(), &setup, time, self))?;
        let core_seconds = guesses.iter().sum::<f64>() / guesses.len() as f64;
        Ok(Some(ClassTime { black, keys, core_seconds, modelled_seconds: driver.cost(units) }))
    }

    /// Times the phases of counting each colour, in a typical tile of each class of an empty board.
    /// Classes with under a fiftieth of the work are left out.
    pub fn time_phases(&self, size: usize) -> Result<Vec<PhaseTime>, Error> {
        self.clone().plan(2).job(&Board::new(size)?)?;
        let driver = TermDriver::new(size);
        let setup = self.setup(Method::Fastest)?;
        let mut times = Vec::new();
        for (_, units, _) in driver.classes() {
            if 50.0 * driver.cost(units.clone()) > driver.whole_cost() {
                let typical = units.start + (units.end - units.start) * 2 / 3;
                times.extend(self.in_pool(|| driver.time_phases(typical, &setup, &self.cancel))?);
            }
        }
        Ok(times)
    }
}
