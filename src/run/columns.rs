//! A count by column, made of one ordinary count for each column of the top queen. It works with
//! any plan.
//!
//! The units of the second column are numbered on from those of the first, and so on from left to
//! right. Checkpoints rely on that order.

use std::ops::Range;

use oorandom::Rand64;

use super::{Crew, Driver, Finished, Report, Setup};
use crate::plan::{Numbering, Subtotal, UnitSet};
use crate::{Board, Cancel, Error, bits};

pub(crate) struct Columns(Vec<Column>);

/// The count of the board whose top queen must stand in one column.
struct Column {
    index: usize,
    units: Range<u64>,
    driver: Box<dyn Driver>,
}

impl Columns {
    /// Of those among the first `width` columns that the top row allows.
    pub fn new(board: &Board, width: usize, driver: impl Fn(&Board) -> Box<dyn Driver>) -> Self {
        let (mut allowed, mut end) = (board.allowed(), 0);
        let open = bits::members(allowed[0] & bits::first(width));
        let column = |index: usize| {
            allowed[0] = 1u32 << index;
            let (driver, start) = (driver(&Board::allowing(&allowed)), end);
            end += driver.numbering().units();
            Column { index, units: start..end, driver }
        };
        Self(open.map(column).collect())
    }

    /// The driver that counts a unit, and its own number for it.
    fn find(&self, unit: u64) -> (&dyn Driver, u64) {
        let column = &self.0[self.0.partition_point(|column| column.units.end <= unit)];
        (&*column.driver, unit - column.units.start)
    }
}

impl Numbering for Columns {
    fn units(&self) -> u64 {
        self.0.last().map_or(0, |last| last.units.end)
    }

    fn denominator(&self) -> u128 {
        self.0.first().map_or(1, |first| first.driver.numbering().denominator())
    }

    fn shard_of(&self, piece: u64, first_unit: u64, shards: u64) -> u64 {
        let (driver, first_unit) = self.find(first_unit);
        driver.numbering().shard_of(piece, first_unit, shards)
    }
}

impl Driver for Columns {
    fn numbering(&self) -> &dyn Numbering {
        self
    }

    fn cost_before(&self, unit: u64) -> f64 {
        let begun = self.0.iter().take_while(|column| column.units.start < unit);
        begun.map(|one| one.driver.cost_before(unit.min(one.units.end) - one.units.start)).sum()
    }

    fn memory_needed(&self, threads: usize) -> u64 {
        self.0.iter().map(|column| column.driver.memory_needed(threads)).max().unwrap_or(0)
    }

    fn keeps_to_budget(&self) -> bool {
        self.0.iter().any(|column| column.driver.keeps_to_budget())
    }

    fn count(&self, todo: &UnitSet, setup: &Setup, crew: &Crew) -> Result<(), Error> {
        self.0.iter().try_for_each(|Column { index, units: all, driver }| {
            let own = |units: Range<u64>| units.start - all.start..units.end - all.start;
            let report = |report| {
                let Report::Finished(Finished { units, subtotal }) = report else {
                    return crew.report(report);
                };
                let row: Subtotal =
                    std::iter::repeat_n(0, *index).chain([subtotal.sum()]).collect();
                crew.finished(all.start + units.start..all.start + units.end, row);
            };
            let todo = todo.within(all.clone()).map(own).collect();
            driver.count(&todo, setup, &crew.reporting_to(&report))
        })
    }

    fn sample(
        &self,
        unit: u64,
        random: &mut Rand64,
        setup: &Setup,
        cancel: &Cancel,
    ) -> Result<f64, Error> {
        let (driver, unit) = self.find(unit);
        driver.sample(unit, random, setup, cancel)
    }

    fn sample_seconds(&self, setup: &Setup) -> Result<f64, Error> {
        self.0.last().map_or(Ok(0.0), |column| column.driver.sample_seconds(setup))
    }
}
