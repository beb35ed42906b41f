//! What finding one completion and drawing random ones share: a job whose driver can say which
//! solution holds a [ticket](crate::run::Tickets).

use super::{Counter, Job, JobOptions};
use crate::backtrack::Backtracker;
use crate::checkerboard::KeyDriver;
use crate::plan::partial_3::Orientation;
use crate::run::{Crew, Finder, Method, Report, Tickets};
use crate::{Board, Engine, Error, Solution, Square, Symmetry};

pub(super) struct Finding {
    pub job: Job,
    pub driver: Box<dyn Finder>,
}

impl Finding {
    /// For a board that is empty, or that plan 3 has tightened.
    pub fn new(tight: &Board, engine: Engine) -> Result<Self, Error> {
        // Plan 2 is faster on an empty board, but it sums its keys in a way that hides them.
        let plan = tight.is_empty().then_some(1);
        let job = Job::new(tight, JobOptions { engine, plan, ..JobOptions::default() })?;
        Ok(match job.plan.split_depth() {
            Some(depth) => Self {
                driver: Box::new(Backtracker::tight(tight, depth)),
                job: Job { symmetry: Symmetry::None, ..job },
            },
            None => Self { driver: Box::new(KeyDriver::new(tight, job.symmetry)), job },
        })
    }
}

impl Counter {
    /// Fills in the draws of some units, in the current pool. `on_unit` hears of each that is done.
    pub(super) fn find(
        &self,
        finding: &Finding,
        units: Vec<(u64, Tickets)>,
        on_unit: &(dyn Fn(Report) + Sync),
    ) -> Result<(), Error> {
        let crew = Crew::new(&self.cancel).reporting_to(on_unit);
        finding.driver.find(units, &self.setup(Method::Fastest)?, &crew)
    }
}

/// Checks the queens that were found on a turned board, and turns them back.
pub(super) fn turned_back(
    queens: &[Square],
    orientation: Orientation,
    size: usize,
) -> Result<Solution, Error> {
    let mut queens = Vec::from_iter(queens.iter().map(|&queen| orientation.origin(queen, size)));
    queens.sort();
    Solution::of_queens(size, &queens).map_err(|fault| {
        Error::Verification(format!("a search led to a placement that is no solution: {fault}"))
    })
}
