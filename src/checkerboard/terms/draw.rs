//! Choosing a tile to time, for an estimate.
//!
//! The speed of the engine depends strongly on the size of its tiles. So a sample has to be a part
//! of the very tile that a real count would make around some unit.

use std::time::Duration;

use oorandom::Rand64;

use super::TermDriver;
use super::counts::Context;
use super::sample::{PhaseTime, Sampler};
use super::tactics::{ColourTactics, Dimensions, Tactics};
use super::tile::Tile;
use super::tiling::UnitBatch;
use super::unit_terms::distinct_ds;
use crate::board::Colour;
use crate::checkerboard::colour::Executor;
use crate::run::{Crew, Driver, Method, Setup, parts};
use crate::search::pick;
use crate::{Cancel, Error};

/// A tile to sample, and its share of the cost.
pub(super) struct Drawn {
    pub tile: Tile,
    pub tactics: Tactics,
    pub cost: f64,
}

impl TermDriver {
    /// Times each colour of the tile around `unit`, with the best tactics. If another tally is
    /// expected to come within a factor of two, that is timed too.
    pub fn time_phases(
        &self,
        unit: u64,
        setup: &Setup,
        cancel: &Cancel,
    ) -> Result<Vec<PhaseTime>, Error> {
        let random = &mut Rand64::new(0);
        let Some(Drawn { tile, tactics, .. }) = self.draw(unit, random, setup)? else {
            return Ok(Vec::new());
        };
        let chooser = self.schedule(setup)?.choosers[self.plan.unit_table_of(unit).class];
        let dimensions = Dimensions { bs: tile.bs.len(), cs: tile.cs.len(), ds: tile.ds.len() };
        let context = Context::new(Executor::new(setup.vectors, Crew::alone(cancel)));
        let mut sampler = Sampler { context, regrown_below: Duration::MAX, random };
        let mut times = Vec::new();
        for colour in [Colour::Black, Colour::White] {
            let mut candidates = chooser.candidates(colour, dimensions, tactics.tree_bytes);
            candidates.sort_by(|a, b| a.nanoseconds.total_cmp(&b.nanoseconds));
            let is_runner_up = |candidate: &&ColourTactics| {
                candidate.limits.tally != candidates[0].limits.tally
                    && candidate.nanoseconds < 2.0 * candidates[0].nanoseconds
            };
            for candidate in
                [&candidates[0]].into_iter().chain(candidates.iter().find(is_runner_up))
            {
                times.extend(
                    sampler.measure(&tile, colour, candidate)?.phases(candidate, setup.vectors),
                );
            }
        }
        Ok(times)
    }

    /// A random tile of the batch that a long count would give `unit`, unless it needs no counting.
    pub(super) fn draw(
        &self,
        unit: u64,
        random: &mut Rand64,
        setup: &Setup,
    ) -> Result<Option<Drawn>, Error> {
        let unit_batches = self.schedule(setup)?.unit_batches_in(self.plan.unit_table_of(unit));
        let holds_unit =
            |one: &&UnitBatch| one.rectangle.units().any(|units| units.contains(&unit));
        let UnitBatch { rectangle, ds_in_tile, tactics } =
            unit_batches.iter().find(holds_unit).expect("the batches cover every unit");
        let ds = distinct_ds(&rectangle.uncounted(&self.plan, &Crew::alone(&Cancel::new()))?);
        let parts: Vec<_> = parts(0..ds.len(), *ds_in_tile).collect();
        let tile = (!parts.is_empty()).then(|| {
            rectangle.tile(&self.plan, &ds[pick(&parts, random).clone()], Method::Fastest)
        });
        let cost =
            rectangle.units().map(|units| self.cost(units)).sum::<f64>() / parts.len() as f64;
        Ok(tile.filter(|tile| !tile.is_overfull()).map(|tile| Drawn {
            tile,
            tactics: *tactics,
            cost,
        }))
    }
}
