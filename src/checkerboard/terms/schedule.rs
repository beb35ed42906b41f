//! Which tiles a run counts, in what order, and how many at once.
//!
//! A tile is as large as the memory allows, its speed repays and a kill may lose, however many
//! workers there are. Smaller tiles for more workers would be simpler to share, but their trees are
//! smaller, and on 64 workers they would take over twice the work.

use std::ops::Range;

use super::TermDriver;
use super::tactics::{Tactics, TacticsChooser};
use super::tiling::{Rectangle, UnitBatch};
use crate::Error;
use crate::checkerboard::colour::Spares;
use crate::checkerboard::tuning::{self, AT_RISK, WORKERS_OF_A_NODE};
use crate::plan::UnitSet;
use crate::plan::checkerboard_2::{TermPlan, UnitTable};
use crate::run::{Driver, Setup};

/// Classes run side by side if their budgets for tiles differ by less than this share, which the
/// margin on their trees covers.
const ALIKE: f64 = 1.0 / 16.0;

pub(super) struct Schedule<'a> {
    driver: &'a TermDriver,
    /// One for each class.
    pub choosers: Vec<TacticsChooser>,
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
                    .map(|share| TacticsChooser::new(self.classes[class].0, setup, share)),
            );
            all.dedup_by_key(|one| one.budget.scratch);
            let seconds =
                |one: &TacticsChooser| typical_tactics(&self.plan, class, one).seconds_per_term;
            let better = |one, other| {
                if tuning::WORTH_A_PAUSE * seconds(&other) < seconds(&one) { other } else { one }
            };
            all.into_iter().reduce(better).expect("there is a share")
        };
        Ok(Schedule {
            driver: self,
            choosers: (0..self.classes.len()).map(fastest).collect(),
            spare_bytes,
            workers,
        })
    }
}

impl<'a> Schedule<'a> {
    /// Groups of neighbouring classes that divide the memory in the same way. One group must end,
    /// and its workers give their scratch memory back, before the next begins.
    pub fn class_groups(&self) -> Vec<Range<usize>> {
        let mut class_groups = Vec::<Range<usize>>::new();
        for (class, chooser) in self.choosers.iter().enumerate() {
            let is_alike = |group: &mut Range<usize>| {
                let ratio = chooser.budget.shared / self.choosers[group.start].budget.shared;
                !chooser.profile.has_room || (ratio - 1.0).abs() < ALIKE
            };
            let start = class_groups.pop_if(is_alike).map_or(class, |group| group.start);
            class_groups.push(start..class + 1);
        }
        class_groups
    }

    /// The pool that lends memory to the tiles of one group of classes.
    pub fn spares(&self, classes: &Range<usize>) -> Spares {
        let shared = self.choosers[classes.start].budget.shared;
        if self.spare_bytes > 0.0 {
            Spares::new(shared, self.spare_bytes)
        } else {
            Spares::default()
        }
    }

    /// How a long count would go through a table of units.
    pub fn unit_batches_in(&self, unit_table: &'a UnitTable) -> Vec<UnitBatch<'a>> {
        let risk = most_at_risk(self.workers);
        Rectangle::whole(unit_table).cut_into_batches(&self.choosers[unit_table.class], risk, risk)
    }

    /// Covers the units of `todo` in some classes, in order. Each batch comes with its share of
    /// what may be in progress at once.
    pub fn unit_batches(
        &self,
        todo: &UnitSet,
        classes: Range<usize>,
    ) -> impl Iterator<Item = (f64, UnitBatch<'a>)> + Send {
        let (driver, workers, whole) = (self.driver, self.workers, self.driver.cost_of(todo));
        let first_unit = driver.plan.extent_of(classes.start).0.start;
        let mut done = driver.cost_of(&todo.within(0..first_unit).collect());
        let is_wanted = move |unit_table: &&UnitTable| {
            classes.contains(&unit_table.class)
                && todo.within(unit_table.units.clone()).next().is_some()
        };
        let unit_tables = driver.plan.unit_tables.iter().filter(is_wanted);
        let rectangles = unit_tables.flat_map(move |unit_table| Rectangle::all(unit_table, todo));
        rectangles.flat_map(move |rectangle| {
            let chooser = &self.choosers[rectangle.unit_table.class];
            let risk = done.clamp(AT_RISK * workers as f64, most_at_risk(workers));
            done += rectangle.units().map(|units| driver.cost(units)).sum::<f64>();
            let with_share = move |one: UnitBatch<'a>| {
                (chooser.share(&one.tactics, one.seconds()).max(one.seconds() / risk), one)
            };
            rectangle.cut_into_batches(chooser, risk, risk.min(whole)).into_iter().map(with_share)
        })
    }
}

/// The tactics for a typical table of units. The tables of a class grow with A, so half of its time
/// is spent by about four fifths of the way through.
pub(super) fn typical_tactics(plan: &TermPlan, class: usize, chooser: &TacticsChooser) -> Tactics {
    let (unit_tables, risk) = (plan.unit_tables_of(class), most_at_risk(chooser.workers));
    let unit_batches = Rectangle::whole(&unit_tables[unit_tables.len() * 4 / 5])
        .cut_into_batches(chooser, risk, risk);
    unit_batches[unit_batches.len() - 1].tactics
}

/// The seconds of work that may be in progress at once, and so be lost to a kill.
fn most_at_risk(workers: usize) -> f64 {
    AT_RISK * workers.max(WORKERS_OF_A_NODE) as f64
}
