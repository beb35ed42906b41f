//! Carrying out [plan 1](crate::plan::checkerboard_1), and plans 3 and 4, which have the same kind
//! of units. They count every key where it lies, so they work on partial boards too.
//!
//! A key consists of four sets: the even rows, the odd rows, the even columns and the odd columns
//! that black takes. Its set of odd rows is called its *pivot*. A *tile* has 16 pivots and some
//! sets of columns, and a unit is a tile with one set of even rows.
//!
//! The placements on the pivots' rows are stored in trees, once for a tile. For each unit, the
//! placements on its even rows are streamed past those trees. That gives a matrix of colour counts
//! for each colour, and the two are multiplied at once, while they are still in the cache.

// Each group of modules uses only the groups above it.
mod lattices;

mod join;
mod tactics;

mod pivot_batch;

mod edges;

mod steps;

mod tile_batch;

mod find;
mod sample;

#[cfg(test)]
mod tests;

use lattices::Lattices;
use oorandom::Rand64;
use pivot_batch::Context;
use tactics::Profile;
use tile_batch::{PendingTile, TileBatch};

use super::colour::Executor;
use super::tuning::BASE_BYTES;
use crate::cancel::Cancel;
use crate::plan::checkerboard_1::KeyPlan;
use crate::plan::{Numbering, UnitSet, checkerboard_4};
use crate::run::{Crew, Driver, Method, PerWorker, Setup};
use crate::{Board, Error, Symmetry, bits};

pub(crate) struct KeyDriver {
    plan: KeyPlan,
    lattices: Lattices,
    /// One for each class.
    profiles: Vec<Profile>,
}

impl KeyDriver {
    /// `symmetry` must be `None` unless the board is empty.
    pub fn new(board: &Board, symmetry: Symmetry) -> Self {
        Self::of(KeyPlan::new(board, symmetry), Lattices::new(&board.allowed(), false))
    }

    /// For plan 4, which counts by the column of the top row's queen.
    pub fn by_column(size: usize) -> Self {
        Self::by_column_of_row(size, 0)
    }

    /// The same for the queen of any even `row`.
    pub fn by_column_of_row(size: usize, row: usize) -> Self {
        let (inset, empty) = (row / 2, vec![bits::first(size); size]);
        Self::of(
            checkerboard_4::plan(size, inset),
            Lattices { inset, ..Lattices::new(&empty, true) },
        )
    }

    fn of(plan: KeyPlan, lattices: Lattices) -> Self {
        let profiles = plan.tilings.iter().map(|tiling| Profile::new(&lattices, &tiling.class));
        Self { profiles: profiles.collect(), plan, lattices }
    }

    fn context<'a>(&self, executor: Executor<'a>, method: Method) -> Context<'a> {
        let lattices = if method == Method::Fastest {
            self.lattices.clone()
        } else {
            self.lattices.upside_down()
        };
        Context { lattices, executor, matrices: PerWorker::new() }
    }

    /// The tiles that hold units of `todo`, in order.
    fn pending_tiles<'a>(&'a self, todo: &'a UnitSet) -> impl Iterator<Item = PendingTile<'a>> {
        let mut from = 0;
        std::iter::from_fn(move || {
            let unit = todo.within(from..self.plan.units()).next()?.start;
            let class = self.plan.class_of(unit)?;
            let tile = self.plan.tilings[class].tiles_from(unit).next()?;
            from = tile.units.end;
            let first = tile.units.start;
            let rows = todo.within(tile.units.clone());
            let rows = rows.map(|units| units.start - first..units.end - first).collect();
            Some(PendingTile { tile, profile: &self.profiles[class], rows })
        })
    }
}

impl Driver for KeyDriver {
    fn numbering(&self) -> &dyn Numbering {
        &self.plan
    }

    fn cost_before(&self, unit: u64) -> f64 {
        let classes = self.plan.tilings.iter().zip(&self.profiles);
        let begun = classes.take_while(|(tiling, _)| tiling.units.start < unit);
        begun.fold(0.0, |cost, (tiling, profile)| {
            let keys = if unit < tiling.units.end { tiling.keys_before(unit) } else { tiling.keys };
            cost + keys as f64 * profile.seconds_per_key
        })
    }

    fn memory_needed(&self, threads: usize) -> u64 {
        // A class's first tile is its largest.
        let needs = self.plan.tilings.iter().zip(&self.profiles).filter_map(|(tiling, profile)| {
            let tile = tiling.tiles_from(tiling.units.start).next()?;
            let scratch = profile.scratch(&tile, 1).peak(threads, threads);
            Some(profile.sliced_bytes(&tile, tile.pivots.len()) + scratch)
        });
        BASE_BYTES + needs.max().unwrap_or(0)
    }

    fn keeps_to_budget(&self) -> bool {
        true
    }

    fn count(&self, todo: &UnitSet, setup: &Setup, crew: &Crew) -> Result<(), Error> {
        let setup = &Setup { memory: self.memory_to_use(setup)? - BASE_BYTES, ..*setup };
        let mut pending = self.pending_tiles(todo).peekable();
        let tile_batches = std::iter::from_fn(|| TileBatch::take(&mut pending, setup));
        let context = self.context(Executor::new(setup.vectors, *crew), setup.method);
        Ok(crew.admit(tile_batches, |tile_batch| tile_batch.count(&context))?)
    }

    /// Most of a sample's time goes to growing the trees of one batch of pivots. 60 ns for each
    /// lane was found by timing.
    fn sample_seconds(&self, _setup: &Setup) -> Result<f64, Error> {
        let classes = self.plan.tilings.iter().zip(&self.profiles).take(2);
        let lanes = classes.filter_map(|(tiling, profile)| {
            let tile = tiling.tiles_from(tiling.units.start).next()?;
            Some(profile.lanes_per_pivot(&tile) * tile.pivots.len() as f64)
        });
        Ok(6e-8 * lanes.fold(0.0, f64::max))
    }

    fn sample(
        &self,
        unit: u64,
        random: &mut Rand64,
        setup: &Setup,
        cancel: &Cancel,
    ) -> Result<f64, Error> {
        let context = self.context(Executor::new(setup.vectors, Crew::alone(cancel)), setup.method);
        let todo = UnitSet::from(unit..unit + 1);
        let pending_tile = self.pending_tiles(&todo).next().expect("the unit exists");
        let seconds = sample::seconds_per_unit(&context, &pending_tile, setup, random)?;
        Ok(seconds / self.cost(unit..unit + 1))
    }
}
