//! Drawing a tile like those of a long count, to time it.

use std::time::Duration;

use oorandom::Rand64;

use super::counts::Context;
use super::sample::{PhaseTime, Sampler};
use super::tactics::{ColourTactics, Dimensions, Tactics};
use super::tile::Tile;
use super::tiling::Assignment;
use super::{TermDriver, distinct_ds};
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
    /// Times each colour of the tile around `unit`, by its best way with each tally that comes near.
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
        let tactician = self.schedule(setup)?.tacticians[self.plan.sheet_of(unit).class];
        let dimensions = Dimensions { bs: tile.bs.len(), cs: tile.cs.len(), ds: tile.ds.len() };
        let context = Context::new(Executor::new(setup.vectors, Crew::alone(cancel)));
        let mut sampler = Sampler { context, regrown_below: Duration::MAX, random };
        let mut times = Vec::new();
        for colour in [Colour::Black, Colour::White] {
            let mut ways = tactician.ways(colour, dimensions, tactics.tree_bytes);
            ways.sort_by(|a, b| a.nanoseconds.total_cmp(&b.nanoseconds));
            let is_rival = |way: &&ColourTactics| {
                way.limits.tally != ways[0].limits.tally
                    && way.nanoseconds < 2.0 * ways[0].nanoseconds
            };
            for way in [&ways[0]].into_iter().chain(ways.iter().find(is_rival)) {
                times.extend(sampler.measure(&tile, colour, way)?.phases(way, setup.vectors));
            }
        }
        Ok(times)
    }

    /// A random tile of the assignment that a long count would give `unit`, unless it needs no counting.
    pub(super) fn draw(
        &self,
        unit: u64,
        random: &mut Rand64,
        setup: &Setup,
    ) -> Result<Option<Drawn>, Error> {
        let assignments = self.schedule(setup)?.assignments_in(self.plan.sheet_of(unit));
        let holds_unit = |one: &&Assignment| one.patch.units().any(|units| units.contains(&unit));
        let Assignment { patch, ds_in_tile, tactics } =
            assignments.iter().find(holds_unit).expect("a sheet is covered");
        let ds = distinct_ds(&self.uncounted(patch, &Crew::alone(&Cancel::new()))?);
        let parts: Vec<_> = parts(0..ds.len(), *ds_in_tile).collect();
        let tile = (!parts.is_empty())
            .then(|| self.tile(patch, &ds[pick(&parts, random).clone()], Method::Fastest));
        let cost = patch.units().map(|units| self.cost(units)).sum::<f64>() / parts.len() as f64;
        Ok(tile.filter(|tile| !tile.is_overfull()).map(|tile| Drawn {
            tile,
            tactics: *tactics,
            cost,
        }))
    }
}
