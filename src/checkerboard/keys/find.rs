//! Finding the solutions that hold given [tickets](crate::run::Tickets), by plan 1's keys.
//!
//! A unit hands its tickets on to its pivots, a pivot to its keys, and a key to its pairs of a
//! black half and a white half. Each pair is a solution, and holds as many tickets as the key
//! weighs.

use super::KeyDriver;
use super::pivot_batch::{Context, PivotBatch};
use crate::Error;
use crate::board::ByColour;
use crate::cancel::Stoppable;
use crate::checkerboard::colour::{Executor, Tree};
use crate::checkerboard::tuning::BASE_BYTES;
use crate::plan::UnitSet;
use crate::plan::checkerboard_1::Set;
use crate::run::{Crew, Driver, Finder, Method, Setup, Tickets};

impl Finder for KeyDriver {
    fn find(&self, units: Vec<(u64, Tickets)>, setup: &Setup, crew: &Crew) -> Result<(), Error> {
        let setup = &Setup { memory: self.memory_to_use(setup)? - BASE_BYTES, ..*setup };
        let context = &self.context(Executor::new(setup.vectors, *crew), Method::Fastest);
        let todo: UnitSet = units.iter().map(|&(unit, _)| unit..unit + 1).collect();
        let mut units = units.into_iter();
        for pending_tile in self.pending_tiles(&todo) {
            let (tile, profile) = (&pending_tile.tile, pending_tile.profile);
            let mut drawn = Vec::from_iter(units.by_ref().take(pending_tile.rows.len() as usize));
            let tactics = profile.tactics(tile, setup, |pivot_batch| {
                let scratch = profile.scratch(tile, pivot_batch).peak(setup.workers, 1);
                profile.sliced_bytes(tile, pivot_batch) + scratch <= setup.memory
            });
            // The pivots come in the same order however many are in a batch of pivots.
            for pivots in tile.pivots.chunks(tactics.pivot_batch) {
                let pivot_batch = PivotBatch { tile, pivots, tallies: tactics.tallies };
                let trees = pivot_batch.slice(context)?;
                crew.each(drawn.iter_mut().collect(), |(unit, tickets)| {
                    let even_rows = &tile.class.even_rows[(*unit - tile.units.start) as usize];
                    pivot_batch.find(context, &trees, even_rows, tickets)
                })?;
            }
            drawn.into_iter().for_each(|(unit, _)| crew.finished(unit..unit + 1, 0));
        }
        Ok(())
    }
}

impl PivotBatch<'_> {
    /// Takes the tickets of this batch's keys off those of a unit.
    fn find(
        &self,
        context: &Context,
        trees: &ByColour<Tree>,
        even_rows: &Set,
        tickets: &mut Tickets,
    ) -> Stoppable<()> {
        if tickets.is_empty() {
            return Ok(());
        }
        let (lists, executor) = (self.list(context, even_rows)?, &context.executor);
        self.with_matrices(context, self.whole_rows(), trees, &lists, |matrices| {
            for (keys, parts) in self.keys(context, even_rows, matrices) {
                if let Some(own) = tickets.take(keys.join(executor, parts)?) {
                    keys.find(parts, own, executor.crew.cancel)?;
                }
            }
            Ok(())
        })
    }
}
