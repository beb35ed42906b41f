//! Carrying out [plan 2](crate::plan::checkerboard_2), term by term.
//!
//! Neighbouring units are merged into [tiles](tile). For a tile, the executor counts every
//! [shape](shapes) of each colour once, and the [join] multiplies the two at every layout.

mod counts;
mod join;
mod sample;
mod shapes;
mod tactics;
mod tile;
mod tiling;

#[cfg(test)]
mod tests;

use std::collections::BTreeSet;
use std::ops::Range;

use oorandom::Rand64;
use tactics::{Allowance, Dimensions, JOIN_NANOSECONDS, Profile};
use tile::Tile;
use tiling::{Assignment, Patch, parts};

use super::BASE_BYTES;
use super::colour::Executor;
use crate::board::Colour;
use crate::cancel::{Cancel, Stoppable};
use crate::plan::checkerboard_2::{Necklace, Rank, Sheet, Term, TermPlan};
use crate::plan::{Plan, UnitSet};
use crate::run::{Crew, Driver, Method, Setup};
use crate::search::pick;
use crate::simd::Vectors;
use crate::{Error, memory};

/// The unsaved work that a kill may cost each worker, in seconds. A few workers may come to risk as
/// much as a node of 64 does, since smaller tiles are slower; but never more than they have saved.
const AT_RISK: f64 = 45.0;
const NODE: usize = 64;

pub(crate) struct TermDriver {
    pub plan: TermPlan,
    /// One for each class.
    profiles: Vec<Profile>,
    seconds_per_term: Vec<f64>,
}

/// A term of the plan, with its weight and its value.
pub(crate) struct Counted {
    pub term: Term,
    pub weight: u32,
    pub value: u128,
}

impl TermDriver {
    /// `size` must be among [`TermPlan::SIZES`].
    pub fn new(size: usize) -> Self {
        let plan = TermPlan::new(size);
        let profiles: Vec<_> = plan
            .classes
            .iter()
            .map(|class| Profile::new(size, class.first.necklaces[0].ones()))
            .collect();
        let usual = Setup {
            vectors: Vectors::widest(),
            memory: memory::enough(1),
            is_frugal: true,
            method: Method::Fastest,
        };
        let pace = |(class, profile): (usize, &Profile)| {
            let sheets = plan.sheets_of(class);
            let assignments =
                whole(&sheets[sheets.len() * 4 / 5], profile, &Allowance::new(&usual, 1, profile));
            assignments[assignments.len() - 1].tactics.seconds_per_term
        };
        let seconds_per_term = profiles.iter().enumerate().map(pace).collect();
        Self { plan, profiles, seconds_per_term }
    }

    /// Each class that can hold solutions: its queens on black, its units, and about its keys.
    pub fn classes(&self) -> impl Iterator<Item = (usize, Range<u64>, f64)> {
        let profiles = self.profiles.iter().enumerate().filter(|(_, profile)| profile.has_room);
        profiles.map(|(class, profile)| {
            let (units, terms) = self.plan.extent_of(class);
            (profile.queens().black, units, terms as f64 * profile.keys_per_term())
        })
    }

    fn allowances(&self, setup: &Setup, workers: usize) -> Result<Vec<Allowance>, Error> {
        let setup = Setup { memory: self.memory_to_use(setup, workers)? - BASE_BYTES, ..*setup };
        Ok(self.profiles.iter().map(|profile| Allowance::new(&setup, workers, profile)).collect())
    }

    /// Counts the units of `todo`, and shows `report` the counted terms of each.
    pub fn count_terms(
        &self,
        todo: &UnitSet,
        setup: &Setup,
        crew: &Crew,
        report: impl Fn(u64, &[Counted]) + Sync,
    ) -> Result<(), Error> {
        let allowances = self.allowances(setup, crew.size())?;
        let executor = Executor::new(setup.vectors, crew.cancel).sharing();
        let least_risk = AT_RISK * crew.size() as f64;
        let most_risk = AT_RISK * crew.size().max(NODE) as f64;
        let mut assigned = 0.0f64;
        let sheets = self
            .plan
            .sheets
            .iter()
            .filter(|sheet| todo.within(sheet.units.clone()).next().is_some());
        let assignments = sheets.flat_map(|sheet| Patch::all(sheet, todo)).flat_map(|patch| {
            let class = patch.sheet.class;
            let allowance = &allowances[class];
            let risk = assigned.clamp(least_risk, most_risk);
            let assignments = patch.assign(&self.profiles[class], allowance, risk);
            assigned += assignments.iter().map(Assignment::seconds).sum::<f64>();
            assignments
                .into_iter()
                .map(move |one| ((one.bytes() / allowance.shared).max(one.seconds() / risk), one))
        });
        Ok(crew.admit(assignments, |assignment| {
            self.count_patch(&executor, &assignment, setup.method, &report)
        })?)
    }

    fn count_patch(
        &self,
        executor: &Executor,
        assignment: &Assignment,
        method: Method,
        report: impl Fn(u64, &[Counted]),
    ) -> Stoppable<()> {
        let patch = &assignment.patch;
        let uncounted = |(term, weight)| Counted { term, weight, value: 0 };
        let terms_of = |unit| self.plan.terms_of(unit).map(uncounted).collect();
        let mut units: Vec<Vec<Counted>> = patch.units().map(terms_of).collect();
        let ds = distinct_ds(units.iter().flatten().map(|one| one.term));
        for part in parts(0..ds.len(), assignment.ds_in_tile) {
            let ds = &ds[part];
            let values = self.tile(patch, ds, method).values(executor, &assignment.tactics)?;
            for (terms, values) in units.iter_mut().zip(values.chunks(ds.len())) {
                for Counted { term: [.., d], value, .. } in terms {
                    *value += ds.binary_search(d).map_or(0, |place| values[place]);
                }
            }
        }
        patch.units().zip(&units).for_each(|(unit, terms)| report(unit, terms));
        Ok(())
    }

    /// A second opinion turns the board half round, so that it meets other trees and lists.
    fn tile(&self, Patch { sheet, rows, columns }: &Patch, ds: &[Rank], method: Method) -> Tile {
        let class = &self.plan.classes[sheet.class];
        let image = |necklace: Necklace| {
            if method == Method::Fastest { necklace } else { necklace.reversed() }
        };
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

    /// The value of any one term of the board.
    pub fn term(
        &self,
        [a, b, c, d]: [Necklace; 4],
        setup: &Setup,
        cancel: &Cancel,
    ) -> Result<u128, Error> {
        let workers = rayon::current_num_threads();
        let setup = Setup { memory: self.memory_to_use(setup, workers)? - BASE_BYTES, ..*setup };
        let profile = Profile::new(self.plan.size, a.ones());
        let tactics = profile.tactics(Dimensions::ONE, &Allowance::new(&setup, workers, &profile));
        let tile = Tile { a, bs: vec![b], cs: vec![c], ds: vec![d] };
        Ok(tile.values(&Executor::new(setup.vectors, cancel).sharing(), &tactics)?[0])
    }
}

fn distinct_ds(terms: impl Iterator<Item = Term>) -> Vec<Rank> {
    Vec::from_iter(BTreeSet::from_iter(terms.map(|[.., d]| d)))
}

/// How a long count would go through a sheet.
fn whole<'a>(sheet: &'a Sheet, profile: &Profile, allowance: &Allowance) -> Vec<Assignment<'a>> {
    let patch = Patch { sheet, rows: 0..sheet.bs.len(), columns: 0..sheet.cs.len() };
    patch.assign(profile, allowance, AT_RISK * NODE as f64)
}

impl Driver for TermDriver {
    fn plan(&self) -> &dyn Plan {
        &self.plan
    }

    fn cost_before(&self, unit: u64) -> f64 {
        let cost_of_class = |(class, seconds): (usize, &f64)| {
            let (units, terms) = self.plan.extent_of(class);
            let terms = match units.contains(&unit) {
                true => self.plan.sheet_of(unit).terms_before(unit),
                false => terms * u64::from(unit >= units.end),
            };
            terms as f64 * seconds
        };
        self.seconds_per_term.iter().enumerate().map(cost_of_class).sum()
    }

    fn memory_needed(&self, threads: usize) -> u64 {
        let needs = self.profiles.iter().map(|profile| profile.memory_needed(threads));
        BASE_BYTES + needs.fold(0.0, f64::max).ceil() as u64
    }

    fn keeps_to_budget(&self) -> bool {
        true
    }

    fn count(&self, todo: &UnitSet, setup: &Setup, crew: &Crew) -> Result<(), Error> {
        self.count_terms(todo, setup, crew, |unit, terms| {
            let subtotal = terms.iter().map(|one| u128::from(one.weight) * one.value).sum();
            crew.finished(unit..unit + 1, subtotal);
        })
    }

    fn samples_at_once(&self, setup: &Setup) -> Result<usize, Error> {
        let workers = rayon::current_num_threads();
        let allowances = self.allowances(setup, workers)?;
        let at_once = |class: usize| {
            let largest = self.plan.sheets_of(class).last().expect("a class has units");
            let assignments = whole(largest, &self.profiles[class], &allowances[class]);
            let bytes = assignments.iter().map(|one| one.tactics.tree_bytes).fold(1.0, f64::max);
            (allowances[class].shared / bytes) as usize
        };
        let classes = (0..self.profiles.len()).filter(|&class| self.profiles[class].has_room);
        Ok(classes.map(at_once).fold(workers, usize::min).max(1))
    }

    fn sample(
        &self,
        unit: u64,
        random: &mut Rand64,
        setup: &Setup,
        cancel: &Cancel,
    ) -> Result<f64, Error> {
        let workers = rayon::current_num_threads();
        let sheet = self.plan.sheet_of(unit);
        let profile = &self.profiles[sheet.class];
        let assignments = whole(sheet, profile, &self.allowances(setup, workers)?[sheet.class]);
        let holds_unit = |one: &&Assignment| one.patch.units().any(|own| own == unit);
        let Assignment { patch, ds_in_tile, tactics } =
            assignments.iter().find(holds_unit).expect("a sheet is covered");
        if std::env::var("TRACE").is_ok() {
            eprintln!(
                "{:?} of {:?} ds {ds_in_tile} {:.0}MB+{:.0}MB model {:.1} ns/key {:?}",
                patch.dimensions(),
                (sheet.bs.len(), sheet.cs.len()),
                tactics.count_bytes / 1e6,
                tactics.tree_bytes / 1e6,
                tactics.seconds_per_term * 1e9 / profile.keys_per_term(),
                (tactics.colours.black.side, tactics.colours.white.side)
            );
        }

        let ds = distinct_ds(
            patch.units().flat_map(|unit| self.plan.terms_of(unit)).map(|(term, _)| term),
        );
        if ds.is_empty() {
            return Ok(0.0);
        }
        let parts: Vec<_> = parts(0..ds.len(), *ds_in_tile).collect();
        let tile = self.tile(patch, &ds[pick(&parts, random).clone()], Method::Fastest);
        if tile.is_overfull() {
            return Ok(0.0);
        }
        let executor = Executor::new(setup.vectors, cancel);
        let abreast = workers / self.samples_at_once(setup)?;
        let mut seconds = 1e-9 * JOIN_NANOSECONDS * tile.keys() as f64;
        for colour in [Colour::Black, Colour::White] {
            seconds += sample::seconds(&executor, (&tile, tactics, colour), abreast, random)?;
        }
        let cost: f64 = patch
            .rows
            .clone()
            .map(|row| {
                self.cost(
                    sheet.unit_at(row, patch.columns.start)..sheet.unit_at(row, patch.columns.end),
                )
            })
            .sum();
        Ok(seconds * parts.len() as f64 / cost)
    }
}
