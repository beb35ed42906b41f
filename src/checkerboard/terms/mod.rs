//! Carrying out [plan 2](crate::plan::checkerboard_2), which counts large empty boards.
//!
//! Sliding one colour's queens up or to the left does not change whether they attack each other. So
//! many keys have the same colour count, and only each [shape](shapes) of a colour has to be
//! counted. A *term* is a set of keys that share their shapes with each other, and with no key
//! outside it.
//!
//! One term alone would make small trees, which are slow. So neighbouring terms are merged into a
//! [tile]. For each tile we make the colour count of every shape, for both colours, and then the
//! [join] multiplies the two at every key.

// Each group of modules uses only the groups above it. First, what a tile is.
mod room;
mod shapes;

mod grid_pair;
mod tile;

// Counting it.
mod counts;

mod join;

// Choosing tiles, which changes no result.
mod profile;

mod tactics;

mod sample;
mod tiling;

mod schedule;
mod unit_terms;

mod draw;

#[cfg(test)]
mod tests;

use std::ops::Range;
use std::sync::Mutex;

use counts::{Context, Counts};
use draw::Drawn;
use oorandom::Rand64;
use profile::Profile;
pub use sample::PhaseTime;
use sample::Sampler;
use schedule::typical_tactics;
use tactics::{Dimensions, Tactics, TacticsChooser};
use tile::Tile;
use tiling::UnitBatch;
pub(crate) use unit_terms::Counted;
use unit_terms::distinct_ds;

use super::colour::{ENOUGH, Executor, Tally};
use super::tuning::{AT_RISK, Budget, SCRATCH_SHARES};
use crate::board::{ByColour, Colour};
use crate::cancel::{Cancel, Stoppable};
use crate::plan::checkerboard_2::{Necklace, TermPlan, longer_first};
use crate::plan::{Numbering, UnitSet};
use crate::run::{Crew, Driver, Method, Report, Setup, parts};
use crate::simd::Vectors;
use crate::{Error, machine};

/// What a sample takes for each lane that its trees may have.
const SAMPLE_SECONDS_PER_LANE: f64 = 2e-8;

pub(crate) struct TermDriver {
    pub plan: TermPlan,
    /// For each class, what it is like and the seconds that a term should take.
    classes: Vec<(Profile, f64)>,
}

impl TermDriver {
    /// `size` must be among [`TermPlan::SIZES`].
    pub fn new(size: usize) -> Self {
        let plan = TermPlan::new(size);
        let usual = Setup {
            vectors: Vectors::widest(),
            memory: machine::enough(1),
            is_frugal: true,
            method: Method::Fastest,
            workers: 1,
        };
        let describe = |class: usize| {
            let profile = Profile::new(size, plan.classes[class].first.necklaces[0].ones());
            let chooser = TacticsChooser::new(profile, &usual, SCRATCH_SHARES[0]);
            (profile, typical_tactics(&plan, class, &chooser).seconds_per_term)
        };
        Self { classes: (0..plan.classes.len()).map(describe).collect(), plan }
    }

    /// Each class that may hold solutions: its queens on black, its units, and about its keys.
    pub fn classes(&self) -> impl Iterator<Item = (usize, Range<u64>, f64)> {
        let classes = self.classes.iter().enumerate().filter(|(_, (profile, _))| profile.has_room);
        classes.map(|(class, (profile, _))| {
            let (units, terms) = self.plan.extent_of(class);
            (profile.queens(Colour::Black), units, terms as f64 * profile.keys_per_term())
        })
    }

    /// The value of any one term of the board, as it is written.
    pub fn term(
        &self,
        necklaces: [Necklace; 4],
        setup: &Setup,
        cancel: &Cancel,
    ) -> Result<u128, Error> {
        let [a, b, c, d] = longer_first(necklaces, self.plan.size % 2 == 1);
        let profile = Profile::new(self.plan.size, a.ones());
        let setup = &Setup { memory: self.memory_to_use(setup)?, ..*setup };
        let chooser = TacticsChooser::new(profile, setup, SCRATCH_SHARES[0]);
        let tactics = chooser.share_out(chooser.tactics(Dimensions::ONE), Dimensions::ONE, AT_RISK);
        let tile = Tile { a, bs: vec![b], cs: vec![c], ds: vec![d] };
        let context = Context::new(Executor::new(setup.vectors, Crew::new(cancel)));
        Ok(values(&context, &tile, &tactics, 0.0)?[0])
    }

    /// Counts the units of `todo`, and shows `report` the terms of each.
    pub fn count_terms(
        &self,
        todo: &UnitSet,
        setup: &Setup,
        crew: &Crew,
        report: impl Fn(u64, &[Counted]) + Sync,
    ) -> Result<(), Error> {
        let schedule = self.schedule(setup)?;
        for classes in schedule.class_groups() {
            let mut context = Context::new(Executor::new(setup.vectors, *crew));
            context.executor.spares = schedule.spares(&classes);
            crew.admit(schedule.unit_batches(todo, classes), |one| {
                self.count_unit_batch(&context, &one, setup.method, &report)
            })?;
            context.release()?;
        }
        Ok(())
    }

    /// The total as each tally finds it, to try a kernel out. The board must be small enough for
    /// all.
    pub fn totals_by_tally(&self, setup: &Setup, cancel: &Cancel) -> Result<Vec<u128>, Error> {
        let (crew, setup) = (Crew::new(cancel), &Setup { workers: 1, ..*setup });
        let context = Context::new(Executor::new(setup.vectors, Crew::alone(cancel)));
        let (schedule, all) = (self.schedule(setup)?, (0..self.plan.units()).into());
        let sums = crew.each(Tally::ALL.into(), |tally| {
            let sum = Mutex::new(0);
            let add = |_, terms: &[Counted]| {
                *sum.lock().expect("it is not shared") += Counted::sum(terms)
            };
            for (_, mut unit_batch) in schedule.unit_batches(&all, 0..self.classes.len()) {
                for colour in [Colour::Black, Colour::White] {
                    unit_batch.tactics.colours[colour].limits.tally = tally;
                }
                self.count_unit_batch(&context, &unit_batch, setup.method, add)?;
            }
            Ok(sum.into_inner().expect("it is not shared"))
        })?;
        sums.into_iter().map(|sum| self.plan.total(sum)).collect()
    }

    fn count_unit_batch(
        &self,
        context: &Context,
        unit_batch: &UnitBatch,
        method: Method,
        report: impl Fn(u64, &[Counted]),
    ) -> Stoppable<()> {
        let rectangle = &unit_batch.rectangle;
        let mut units = rectangle.uncounted(&self.plan, &context.executor.crew)?;
        let ds = distinct_ds(&units);
        let cost_of_d =
            rectangle.units().map(|units| self.cost(units)).sum::<f64>() / ds.len() as f64;
        for part in parts(0..ds.len(), unit_batch.ds_in_tile) {
            let (cost, ds) = (cost_of_d * part.len() as f64, &ds[part]);
            let values = values(
                context,
                &rectangle.tile(&self.plan, ds, method),
                &unit_batch.tactics,
                cost,
            )?;
            for (terms, values) in units.iter_mut().zip(values.chunks(ds.len())) {
                for Counted { term: [.., d], value, .. } in terms {
                    *value += ds.binary_search(d).map_or(0, |place| values[place]);
                }
            }
        }
        rectangle.units().flatten().zip(&units).for_each(|(unit, terms)| report(unit, terms));
        Ok(())
    }
}

/// The value of each term of a tile, by B, then C, then D. Its `cost` is reported as the work goes
/// on.
fn values(context: &Context, tile: &Tile, tactics: &Tactics, cost: f64) -> Stoppable<Vec<u128>> {
    if tile.is_overfull() {
        context.executor.crew.report(Report::Worked(cost));
        return Ok(vec![0; tile.bs.len() * tile.cs.len() * tile.ds.len()]);
    }
    let count = |colour| {
        let own = &tactics.colours[colour];
        let cost = cost * tactics.share_of_time[colour];
        Counts::new(context, tile.shapes(colour, own.roles), own, tactics.ceiling, cost)
    };
    let (fuller, emptier) = (|| count(tactics.fuller), || count(tactics.fuller.other()));
    let (fuller, emptier) = match tactics.is_both_at_once {
        true => context.executor.crew.both(fuller, emptier)?,
        false => (fuller()?, emptier()?),
    };
    let counts = match tactics.fuller {
        Colour::Black => ByColour { black: fuller, white: emptier },
        Colour::White => ByColour { black: emptier, white: fuller },
    };
    join::values(&context.executor, tile, &counts)
}

impl Driver for TermDriver {
    fn numbering(&self) -> &dyn Numbering {
        &self.plan
    }

    fn cost_before(&self, unit: u64) -> f64 {
        let cost_in_class = |(class, (_, seconds)): (usize, &(Profile, f64))| {
            let (units, terms) = self.plan.extent_of(class);
            let terms = match units.contains(&unit) {
                true => self.plan.unit_table_of(unit).terms_before(unit),
                false => terms * u64::from(unit >= units.end),
            };
            terms as f64 * seconds
        };
        self.classes.iter().enumerate().map(cost_in_class).sum()
    }

    fn memory_needed(&self, threads: usize) -> u64 {
        let least = self.classes.iter().map(|(profile, _)| profile.least_budget());
        least.chain([Budget::default()]).map(|budget| budget.total(threads)).max().unwrap_or(0)
    }

    fn keeps_to_budget(&self) -> bool {
        true
    }

    fn count(&self, todo: &UnitSet, setup: &Setup, crew: &Crew) -> Result<(), Error> {
        self.count_terms(todo, setup, crew, |unit, terms| {
            crew.finished(unit..unit + 1, Counted::sum(terms))
        })
    }

    /// Growing the trees is most of it. Class 1 stands in for the most expensive class.
    fn sample_seconds(&self, setup: &Setup) -> Result<f64, Error> {
        let class = 1.min(self.classes.len() - 1);
        let tactics = typical_tactics(&self.plan, class, &self.schedule(setup)?.choosers[class]);
        let ByColour { black, white } = tactics.colours;
        Ok(SAMPLE_SECONDS_PER_LANE
            * (black.limits.lanes_in_tree + white.limits.lanes_in_tree) as f64)
    }

    fn cost_alone(&self, todo: &UnitSet, setup: &Setup) -> Result<f64, Error> {
        let schedule = self.schedule(setup)?;
        Ok(schedule.unit_batches(todo, 0..self.classes.len()).map(|(_, one)| one.seconds()).sum())
    }

    /// Each sample holds a tree of the full size.
    fn sample_bytes(&self, setup: &Setup) -> Result<u64, Error> {
        let schedule = self.schedule(setup)?;
        let of_class = |class: usize| {
            let largest = self.plan.unit_tables_of(class).last().expect("a class has units");
            let trees =
                schedule.unit_batches_in(largest).into_iter().map(|one| one.tactics.tree_bytes);
            (trees.fold(0.0, f64::max) + schedule.choosers[class].budget.scratch) as u64
        };
        Ok((0..self.classes.len()).map(of_class).max().unwrap_or(0))
    }

    fn sample(
        &self,
        unit: u64,
        random: &mut Rand64,
        setup: &Setup,
        cancel: &Cancel,
    ) -> Result<f64, Error> {
        let Some(Drawn { tile, tactics, cost }) = self.draw(unit, random, setup)? else {
            return Ok(0.0);
        };
        let context = Context::new(Executor::new(setup.vectors, Crew::alone(cancel)));
        Ok(Sampler { context, regrown_below: ENOUGH, random }.seconds(&tile, &tactics)? / cost)
    }
}
