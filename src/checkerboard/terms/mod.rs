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
mod spare;

mod counts;

mod join;

// Choosing tiles, which changes no result.
mod profile;

mod tactics;

mod sample;
mod tiling;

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
use tactics::{Dimensions, Tactician, Tactics};
use tile::Tile;
use tiling::{Assignment, Patch};

use super::BASE_BYTES;
use super::colour::{ENOUGH, Executor, Tally};
use crate::board::{ByColour, Colour};
use crate::cancel::{Cancel, Stoppable};
use crate::plan::checkerboard_2::{Necklace, Rank, Sheet, Term, TermPlan, longer_first};
use crate::plan::{Numbering, UnitSet};
use crate::run::{Crew, Driver, Method, Report, Setup, parts};
use crate::simd::Vectors;
use crate::{Error, machine};

/// The seconds of unsaved work that a kill may cost each worker.
const AT_RISK: f64 = 45.0;
/// Small tiles are slow. So fewer workers than this may risk as much in all as this many would,
/// once they have saved that much.
const NODE: usize = 64;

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
        };
        let describe = |class: usize| {
            let profile = Profile::new(size, plan.classes[class].first.necklaces[0].ones());
            let typical = Patch::whole(typical_sheet(&plan, class));
            let assignments = typical.assign(&Tactician::new(profile, &usual, 1), most_at_risk(1));
            (profile, assignments[assignments.len() - 1].tactics.seconds_per_term)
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
        let tactics =
            self.tactician(profile, setup, rayon::current_num_threads())?.tactics(Dimensions::ONE);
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
        let context = Context::new(Executor::new(setup.vectors, *crew));
        Ok(crew.admit(self.assignments(todo, setup, crew.size())?, |one| {
            context.spares.allow(one.tactics.takes_spares);
            self.count_assignment(&context, &one, setup.method, &report)
        })?)
    }

    /// The total as each tally finds it, to try a kernel out. The board must be small enough for all.
    pub fn totals_by_tally(&self, setup: &Setup, cancel: &Cancel) -> Result<Vec<u128>, Error> {
        let context = Context::new(Executor::new(setup.vectors, Crew::alone(cancel)));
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
                self.count_assignment(&context, &assignment, setup.method, add)?;
            }
            self.plan.total(sum.into_inner().expect("it is not shared"))
        };
        Tally::ALL.into_iter().map(total_by).collect()
    }

    /// How a long count on the current pool would go through a sheet.
    fn assignments_in<'a>(
        &self,
        sheet: &'a Sheet,
        setup: &Setup,
    ) -> Result<Vec<Assignment<'a>>, Error> {
        let workers = rayon::current_num_threads();
        let tactician = self.tactician(self.classes[sheet.class].0, setup, workers)?;
        Ok(Patch::whole(sheet).assign(&tactician, most_at_risk(workers)))
    }

    fn tactician(
        &self,
        profile: Profile,
        setup: &Setup,
        workers: usize,
    ) -> Result<Tactician, Error> {
        let memory = self.memory_to_use(setup, workers)? - BASE_BYTES;
        Ok(Tactician::new(profile, &Setup { memory, ..*setup }, workers))
    }

    /// Covers `todo` in order. Each comes with its share of what may be in progress at once.
    fn assignments(
        &self,
        todo: &UnitSet,
        setup: &Setup,
        workers: usize,
    ) -> Result<impl Iterator<Item = (f64, Assignment<'_>)> + Send, Error> {
        let tacticians =
            self.classes.iter().map(|&(profile, _)| self.tactician(profile, setup, workers));
        let tacticians: Vec<_> = tacticians.collect::<Result<_, _>>()?;
        let whole = self.cost_of(todo);
        let mut done = 0.0f64;
        let sheets = self
            .plan
            .sheets
            .iter()
            .filter(|sheet| todo.within(sheet.units.clone()).next().is_some());
        let patches = sheets.flat_map(move |sheet| {
            let tactician = tacticians[sheet.class];
            let assign = |patch: &Patch| {
                patch
                    .clone()
                    .assign(&tactician, most_at_risk(workers))
                    .iter()
                    .map(Assignment::seconds)
                    .sum()
            };
            Patch::all(sheet, todo, assign).into_iter().map(move |patch| (patch, tactician))
        });
        Ok(patches.flat_map(move |(patch, tactician)| {
            let risk = done.clamp(AT_RISK * workers as f64, most_at_risk(workers));
            // Tiles shrink towards the end, so that all workers finish together.
            let fair_share = (whole - done).max(0.2 * whole) * 2.0 / workers as f64;
            done += patch.units().map(|units| self.cost(units)).sum::<f64>();
            patch
                .assign(&tactician, risk.min(fair_share))
                .into_iter()
                .map(move |one| (tactician.share(&one.tactics).max(one.seconds() / risk), one))
        }))
    }

    fn count_assignment(
        &self,
        context: &Context,
        assignment: &Assignment,
        method: Method,
        report: impl Fn(u64, &[Counted]),
    ) -> Stoppable<()> {
        let patch = &assignment.patch;
        let mut units = self.uncounted(patch);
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
    fn uncounted(&self, patch: &Patch) -> Vec<Vec<Counted>> {
        let uncounted = |(term, weight)| Counted { term, weight, value: 0 };
        patch
            .units()
            .flatten()
            .map(|unit| self.plan.terms_of(unit).map(uncounted).collect())
            .collect()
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
        Counts::new(context, tile.shapes(colour, own.roles), own.limits, tactics.ceiling, cost)
    };
    let counts = match (tactics.fuller, count(tactics.fuller)?, count(tactics.fuller.other())?) {
        (Colour::Black, black, white) | (Colour::White, white, black) => ByColour { black, white },
    };
    let values = join::values(&context.executor, tile, &counts);
    context.spares.give(counts.black.small);
    context.spares.give(counts.white.small);
    values
}

/// A sheet of the size at which a class spends most of its time.
fn typical_sheet(plan: &TermPlan, class: usize) -> &Sheet {
    let sheets = plan.sheets_of(class);
    &sheets[sheets.len() * 4 / 5]
}

fn most_at_risk(workers: usize) -> f64 {
    AT_RISK * workers.max(NODE) as f64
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
        let needs = self.classes.iter().map(|(profile, _)| profile.memory_needed(threads));
        BASE_BYTES + needs.fold(0.0, f64::max).ceil() as u64
    }

    fn keeps_to_budget(&self) -> bool {
        true
    }

    fn count(&self, todo: &UnitSet, setup: &Setup, crew: &Crew) -> Result<(), Error> {
        self.count_terms(todo, setup, crew, |unit, terms| {
            crew.finished(unit..unit + 1, Counted::sum(terms))
        })
    }

    /// Growing the trees is most of it. The second class is seldom far from the dearest.
    fn sample_seconds(&self, setup: &Setup) -> Result<f64, Error> {
        let sheet = typical_sheet(&self.plan, 1.min(self.classes.len() - 1));
        let last = self.assignments_in(sheet, setup)?.pop().expect("a sheet has units");
        let ByColour { black, white } = last.tactics.colours;
        Ok(SAMPLE_SECONDS_PER_LANE
            * (black.limits.lanes_in_tree + white.limits.lanes_in_tree) as f64)
    }

    fn cost_alone(&self, todo: &UnitSet, setup: &Setup) -> Result<f64, Error> {
        let assignments = self.assignments(todo, setup, rayon::current_num_threads())?;
        Ok(assignments.map(|(_, one)| one.seconds()).sum())
    }

    /// Each sample holds a tree of the full size.
    fn samples_at_once(&self, setup: &Setup) -> Result<usize, Error> {
        let workers = rayon::current_num_threads();
        self.classes.iter().enumerate().try_fold(workers, |most, (class, &(profile, _))| {
            let largest = self.plan.sheets_of(class).last().expect("a class has units");
            let assignments = self.assignments_in(largest, setup)?;
            let bytes = assignments.iter().map(|one| one.tactics.tree_bytes).fold(0.0, f64::max);
            Ok(((self.tactician(profile, setup, workers)?.shared / bytes) as usize).clamp(1, most))
        })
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
        let abreast = rayon::current_num_threads() / self.samples_at_once(setup)?;
        Ok(Sampler { context, abreast, regrown_below: ENOUGH, random }.seconds(&tile, &tactics)?
            / cost)
    }
}
