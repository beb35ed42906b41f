//! Which tiles a run counts, in what order, and how many at once.
//!
//! A tile is as large as the memory allows, its speed repays and a kill may lose, however many workers
//! there are. Smaller tiles for more workers would be simpler to share, but their trees are smaller,
//! and on 64 workers they would take over twice the work.

use std::ops::Range;

use super::TermDriver;
use super::tactics::{Tactician, Tactics};
use super::tiling::{Assignment, Patch};
use crate::Error;
use crate::checkerboard::colour::Spares;
use crate::checkerboard::tuning::{self, AT_RISK, WORKERS_OF_A_NODE};
use crate::plan::UnitSet;
use crate::plan::checkerboard_2::{Sheet, TermPlan};
use crate::run::{Driver, Setup};

/// Classes run side by side if their budgets for tiles differ by less than this share, which the
/// margin on their trees covers.
const ALIKE: f64 = 1.0 / 16.0;

pub(super) struct Schedule<'a> {
    driver: &'a TermDriver,
    /// One for each class.
    pub tacticians: Vec<Tactician>,
    /// The memory that is set aside for reuse.
    spare_bytes: f64,
    workers: usize,
}

impl TermDriver {
    pub(super) fn schedule(&self, setup: &Setup) -> Result<Schedule<'_>, Error> {
        let (memory, workers) = (self.memory_to_use(setup)?, setup.workers);
        let (profile, seconds_per_term) = self.classes[0];
        let is_quick =
            1e9 * seconds_per_term < tuning::QUICK_NANOSECONDS_PER_BYTE * profile.bytes_per_term();
        let spare_bytes = if is_quick {
            tuning::SPARES_SHARE * (memory - self.memory_needed(workers)) as f64
        } else {
            0.0
        };
        let setup = &Setup { memory: memory - spare_bytes as u64, ..*setup };
        let fastest = |class: usize| {
            let mut all = Vec::from(
                tuning::SCRATCH_SHARES
                    .map(|share| Tactician::new(self.classes[class].0, setup, share)),
            );
            all.dedup_by_key(|one| one.budget.scratch);
            let seconds =
                |one: &Tactician| typical_tactics(&self.plan, class, one).seconds_per_term;
            let better = |one, other| {
                if tuning::WORTH_A_STAGE * seconds(&other) < seconds(&one) { other } else { one }
            };
            all.into_iter().reduce(better).expect("there is a share")
        };
        Ok(Schedule {
            driver: self,
            tacticians: (0..self.classes.len()).map(fastest).collect(),
            spare_bytes,
            workers,
        })
    }
}

impl<'a> Schedule<'a> {
    /// Runs of classes that divide the memory alike. One must end, and its workers give their scratch
    /// back, before the next begins.
    pub fn stages(&self) -> Vec<Range<usize>> {
        let mut stages = Vec::<Range<usize>>::new();
        for (class, tactician) in self.tacticians.iter().enumerate() {
            let is_alike = |stage: &mut Range<usize>| {
                let ratio = tactician.budget.shared / self.tacticians[stage.start].budget.shared;
                !tactician.profile.has_room || (ratio - 1.0).abs() < ALIKE
            };
            let start = stages.pop_if(is_alike).map_or(class, |stage| stage.start);
            stages.push(start..class + 1);
        }
        stages
    }

    /// What lends memory to the tiles of one stage.
    pub fn spares(&self, classes: &Range<usize>) -> Spares {
        let shared = self.tacticians[classes.start].budget.shared;
        if self.spare_bytes > 0.0 {
            Spares::new(shared, self.spare_bytes)
        } else {
            Spares::default()
        }
    }

    /// How a long count would go through a sheet.
    pub fn assignments_in(&self, sheet: &'a Sheet) -> Vec<Assignment<'a>> {
        let risk = most_at_risk(self.workers);
        Patch::whole(sheet).assign(&self.tacticians[sheet.class], risk, risk)
    }

    /// Covers the units of `todo` in some classes, in order. Each assignment comes with its share of
    /// what may be in progress at once.
    pub fn assignments(
        &self,
        todo: &UnitSet,
        classes: Range<usize>,
    ) -> impl Iterator<Item = (f64, Assignment<'a>)> + Send {
        let (driver, workers, whole) = (self.driver, self.workers, self.driver.cost_of(todo));
        let first_unit = driver.plan.extent_of(classes.start).0.start;
        let mut done = driver.cost_of(&todo.within(0..first_unit).collect());
        let is_wanted = move |sheet: &&Sheet| {
            classes.contains(&sheet.class) && todo.within(sheet.units.clone()).next().is_some()
        };
        let sheets = driver.plan.sheets.iter().filter(is_wanted);
        let patches = sheets.flat_map(move |sheet| Patch::all(sheet, todo));
        patches.flat_map(move |patch| {
            let tactician = &self.tacticians[patch.sheet.class];
            let risk = done.clamp(AT_RISK * workers as f64, most_at_risk(workers));
            done += patch.units().map(|units| driver.cost(units)).sum::<f64>();
            let with_share = move |one: Assignment<'a>| {
                (tactician.share(&one.tactics, one.seconds()).max(one.seconds() / risk), one)
            };
            patch.assign(tactician, risk, risk.min(whole)).into_iter().map(with_share)
        })
    }
}

/// The tactics for a sheet of the size at which a class spends most of its time.
pub(super) fn typical_tactics(plan: &TermPlan, class: usize, tactician: &Tactician) -> Tactics {
    let (sheets, risk) = (plan.sheets_of(class), most_at_risk(tactician.workers));
    let assignments = Patch::whole(&sheets[sheets.len() * 4 / 5]).assign(tactician, risk, risk);
    assignments[assignments.len() - 1].tactics
}

/// The seconds of work that may be in progress at once, and so be lost to a kill.
fn most_at_risk(workers: usize) -> f64 {
    AT_RISK * workers.max(WORKERS_OF_A_NODE) as f64
}
