//! A small board through every tally, to try a kernel out.

use std::sync::Mutex;

use super::{Counted, Spares, TermDriver};
use crate::Error;
use crate::board::Colour;
use crate::cancel::Cancel;
use crate::checkerboard::colour::{Executor, Tally};
use crate::plan::Plan;
use crate::run::Setup;

impl TermDriver {
    /// The total as each tally finds it. The board must be small enough for all of them.
    pub fn totals_by_tally(&self, setup: &Setup, cancel: &Cancel) -> Result<Vec<u128>, Error> {
        let executor = Executor::new(setup.vectors, cancel);
        let all = (0..self.plan.units()).into();
        let total_by = |tally| {
            let sum = Mutex::new(0);
            let add = |_, terms: &[Counted]| {
                *sum.lock().expect("it is not shared") += Counted::sum(terms)
            };
            for (_, mut assignment) in self.assignments(&all, setup, 1)? {
                for colour in [Colour::Black, Colour::White] {
                    assignment.tactics.colours[colour].limits.tally = tally;
                }
                self.count_assignment(
                    (&executor, &Spares::default()),
                    &assignment,
                    setup.method,
                    add,
                )?;
            }
            self.plan.total(sum.into_inner().expect("it is not shared"))
        };
        Tally::ALL.into_iter().map(total_by).collect()
    }
}
