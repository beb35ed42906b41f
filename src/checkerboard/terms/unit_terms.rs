//! From a rectangle of units to the terms that they hold, and to the tile that counts those.

use std::collections::BTreeSet;

use super::tile::Tile;
use super::tiling::Rectangle;
use crate::cancel::Stoppable;
use crate::plan::checkerboard_2::{Necklace, Rank, Term, TermPlan};
use crate::run::{Crew, Method};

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

impl Rectangle<'_> {
    /// The terms of each unit in a rectangle, each with its weight and a value of zero.
    pub fn uncounted(&self, plan: &TermPlan, crew: &Crew) -> Stoppable<Vec<Vec<Counted>>> {
        let uncounted = |(term, weight)| Counted { term, weight, value: 0 };
        let rows = crew.each(self.units().collect(), |units| {
            Ok(Vec::from_iter(units.map(|unit| plan.terms_of(unit).map(uncounted).collect())))
        })?;
        Ok(rows.into_iter().flatten().collect())
    }

    /// The tile for a rectangle of units and some of their Ds. A second opinion or a recheck
    /// reverses every necklace. That turns the board half round, so it meets other trees and lists
    /// than the first count.
    pub fn tile(&self, plan: &TermPlan, ds: &[Rank], method: Method) -> Tile {
        let Self { unit_table, rows, columns } = self;
        let class = &plan.classes[unit_table.class];
        let image = |one: Necklace| if method == Method::Fastest { one } else { one.reversed() };
        let spell = |ranked: &[Necklace], ranks: &[Rank]| {
            ranks.iter().map(|&rank| image(ranked[rank])).collect()
        };
        Tile {
            a: image(class.first.necklaces[unit_table.a]),
            bs: spell(&class.second.necklaces, &unit_table.bs[rows.clone()]),
            cs: spell(&class.first.necklaces, &unit_table.cs[columns.clone()]),
            ds: spell(&class.second.necklaces, ds),
        }
    }
}

/// The Ds that any of these terms has, in order.
pub(super) fn distinct_ds(units: &[Vec<Counted>]) -> Vec<Rank> {
    Vec::from_iter(BTreeSet::from_iter(units.iter().flatten().map(|one| one.term[3])))
}
