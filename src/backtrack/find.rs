//! Finding the solutions that hold given [tickets](crate::run::Tickets), by the backtracker.

use super::Backtracker;
use crate::cancel::Stoppable;
use crate::run::{Crew, Finder, PerWorker, Setup, Tickets};
use crate::search::{Counting, Order, Position};
use crate::{Cancel, Error};

/// The plan must use no symmetry, so that every solution holds one ticket.
impl Finder for Backtracker {
    fn find(&self, units: Vec<(u64, Tickets)>, setup: &Setup, crew: &Crew) -> Result<(), Error> {
        let searches = PerWorker::<Counting>::new();
        let search = |position: &Position| {
            searches.with(|search| search.count(setup.vectors, position, crew.cancel))
        };
        crew.each(units, |(unit, tickets)| {
            let root = self.plan.split.root_of(unit).expect("a unit with tickets has solutions");
            self.find_below(root.rest, tickets, crew.cancel, &search)?;
            crew.finished(unit..unit + 1, 0);
            Ok(())
        })?;
        Ok(())
    }
}

impl Backtracker {
    /// Counts the completions for each place of the next queen, and goes on where a draw fell.
    fn find_below(
        &self,
        position: Position,
        mut tickets: Tickets,
        cancel: &Cancel,
        search: &impl Fn(&Position) -> Stoppable<u64>,
    ) -> Stoppable<()> {
        let Some(line) = position.next_line(Order::Tightest) else {
            tickets.award(&position.queens());
            return Ok(());
        };
        let mut children = position.children(line);
        while let Some(child) = children.next().filter(|_| !tickets.is_empty()) {
            if let Some(own) = tickets.take(self.descend(child, cancel, search)?.into()) {
                self.find_below(child, own, cancel, search)?;
            }
        }
        Ok(())
    }
}
