//! Carrying out [plan 2](crate::plan::checkerboard_2), term by term.
//!
//! Neighbouring units are merged into [tiles](tile). For a tile, the executor counts every
//! [shape](shapes) of each colour once, and the [join] multiplies the two at every key.

// Each group uses only those above it. First, what a tile is.
mod room;
mod shapes;

mod quarter;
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

mod draw;

#[cfg(test)]
mod tests;

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Mutex;

use counts::{Context, Counts};
use draw::Drawn;
use oorandom::Rand64;
use profile::Profile;
pub use sample::PhaseTime;
use sample::Sampler;
use schedule::typical_tactics;
use tactics::{Dimensions, Tactician, Tactics};
use tile::Tile;
use tiling::{Assignment, Patch};

use super::colour::{ENOUGH, Executor, Tally};
use super::tuning::{AT_RISK, Budget, SCRATCH_SHARES};
use crate::board::{ByColour, Colour};
use crate::cancel::{Cancel, Stoppable};
use crate::plan::checkerboard_2::{Necklace, Rank, Term, TermPlan, longer_first};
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

/// A term of the plan, with its weight and its value.
pub(crate) struct Counted {
    pub term: Term,
    pub weight: u32,
    pub value: u128,
}

impl Counted {
    pub fn sum(terms: &[Self]) -> u128 {
        terms.iter().map(|one| u128::from(one.weight) * one.value).sum()
    }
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
            let tactician = Tactician::new(profile, &usual, SCRATCH_SHARES[0]);
            (profile, typical_tactics(&plan, class, &tactician).seconds_per_term)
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
        let tactician = Tactician::new(profile, setup, SCRATCH_SHARES[0]);
        let tactics =
            tactician.share_out(tactician.tactics(Dimensions::ONE), Dimensions::ONE, AT_RISK);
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
        for classes in schedule.stages() {
            let mut context = Context::new(Executor::new(setup.vectors, *crew));
            context.executor.spares = schedule.spares(&classes);
            crew.admit(schedule.assignments(todo, classes), |one| {
                self.count_assignment(&context, &one, setup.method, &report)
            })?;
            context.release()?;
        }
        Ok(())
    }

    /// The total as each tally finds it, to try a kernel out. The board must be small enough for all.
    pub fn totals_by_tally(&self, setup: &Setup, cancel: &Cancel) -> Result<Vec<u128>, Error> {
        let (crew, setup) = (Crew::new(cancel), &Setup { workers: 1, ..*setup });
        let context = Context::new(Executor::new(setup.vectors, Crew::alone(cancel)));
        let (schedule, all) = (self.schedule(setup)?, (0..self.plan.units()).into());
        let sums = crew.each(Tally::ALL.into(), |tally| {
            let sum = Mutex::new(0);
            let add = |_, terms: &[Counted]| {
                *sum.lock().expect("it is not shared") += Counted::sum(terms)
            };
            for (_, mut assignment) in schedule.assignments(&all, 0..self.classes.len()) {
                for colour in [Colour::Black, Colour::White] {
                    assignment.tactics.colours[colour].limits.tally = tally;
                }
                self.count_assignment(&context, &assignment, setup.method, add)?;
            }
            Ok(sum.into_inner().expect("it is not shared"))
        })?;
        sums.into_iter().map(|sum| self.plan.total(sum)).collect()
    }

    fn count_assignment(
        &self,
        context: &Context,
        assignment: &Assignment,
        method: Method,
        report: impl Fn(u64, &[Counted]),
    ) -> Stoppable<()> {
        let patch = &assignment.patch;
        let mut units = self.uncounted(patch, &context.executor.crew)?;
        let ds = distinct_ds(&units);
        let cost_of_d = patch.units().map(|units| self.cost(units)).sum::<f64>() / ds.len() as f64;
        for part in parts(0..ds.len(), assignment.ds_in_tile) {
            let (cost, ds) = (cost_of_d * part.len() as f64, &ds[part]);
            let values = values(context, &self.tile(patch, ds, method), &assignment.tactics, cost)?;
            for (terms, values) in units.iter_mut().zip(values.chunks(ds.len())) {
                for Counted { term: [.., d], value, .. } in terms {
                    *value += ds.binary_search(d).map_or(0, |place| values[place]);
                }
            }
        }
        patch.units().flatten().zip(&units).for_each(|(unit, terms)| report(unit, terms));
        Ok(())
    }

    /// The terms of each unit.
    fn uncounted(&self, patch: &Patch, crew: &Crew) -> Stoppable<Vec<Vec<Counted>>> {
        let uncounted = |(term, weight)| Counted { term, weight, value: 0 };
        let rows = crew.each(patch.units().collect(), |units| {
            Ok(Vec::from_iter(units.map(|unit| self.plan.terms_of(unit).map(uncounted).collect())))
        })?;
        Ok(rows.into_iter().flatten().collect())
    }

    /// A second opinion turns the board half round, so that it meets other trees and lists.
    fn tile(&self, Patch { sheet, rows, columns }: &Patch, ds: &[Rank], method: Method) -> Tile {
        let class = &self.plan.classes[sheet.class];
        let image = |one: Necklace| if method == Method::Fastest { one } else { one.reversed() };
        let spell = |alphabet: &[Necklace], ranks: &[Rank]| {
            ranks.iter().map(|&rank| image(alphabet[rank])).collect()
        };
        Tile {
            a: image(class.first.necklaces[sheet.a]),
            bs: spell(&class.second.necklaces, &sheet.bs[rows.clone()]),
            cs: spell(&class.first.necklaces, &sheet.cs[columns.clone()]),
            ds: spell(&class.second.necklaces, ds),
        }
    }
}

/// The value of each term of a tile, by B, then C, then D. Its `cost` is reported as the work goes on.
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

fn distinct_ds(units: &[Vec<Counted>]) -> Vec<Rank> {
    Vec::from_iter(BTreeSet::from_iter(units.iter().flatten().map(|one| one.term[3])))
}

impl Driver for TermDriver {
    fn numbering(&self) -> &dyn Numbering {
        &self.plan
    }

    fn cost_before(&self, unit: u64) -> f64 {
        let cost_in_class = |(class, (_, seconds)): (usize, &(Profile, f64))| {
            let (units, terms) = self.plan.extent_of(class);
            let terms = match units.contains(&unit) {
                true => self.plan.sheet_of(unit).terms_before(unit),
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
        let tactics = typical_tactics(&self.plan, class, &self.schedule(setup)?.tacticians[class]);
        let ByColour { black, white } = tactics.colours;
        Ok(SAMPLE_SECONDS_PER_LANE
            * (black.limits.lanes_in_tree + white.limits.lanes_in_tree) as f64)
    }

    fn cost_alone(&self, todo: &UnitSet, setup: &Setup) -> Result<f64, Error> {
        let schedule = self.schedule(setup)?;
        Ok(schedule.assignments(todo, 0..self.classes.len()).map(|(_, one)| one.seconds()).sum())
    }

    /// Each sample holds a tree of the full size.
    fn sample_bytes(&self, setup: &Setup) -> Result<u64, Error> {
        let schedule = self.schedule(setup)?;
        let of_class = |class: usize| {
            let largest = self.plan.sheets_of(class).last().expect("a class has units");
            let trees =
                schedule.assignments_in(largest).into_iter().map(|one| one.tactics.tree_bytes);
            (trees.fold(0.0, f64::max) + schedule.tacticians[class].budget.scratch) as u64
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
