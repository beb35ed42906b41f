//! Giving each of the backtracker's subtrees a number.
//!
//! The placements of the first two rows are few enough to list. We call them *heads*, and order
//! them by their expected work, most first, so that no long subtree starts last. A deeper split has
//! too many placements to list. So each further row adds a digit in base n to the head's number,
//! which is the column of its queen. Many such numbers have queens that attack each other. They are
//! still units, with a subtotal of zero.

use std::cmp::Reverse;
use std::ops::Range;

use crate::plan::UnitSet;
use crate::search::{Opening, Openings, Order, Position};
use crate::{Cancel, bits};

const HEAD_ROWS: usize = 2;

pub(crate) struct Split {
    base: u64,
    start: Position,
    order: Order,
    /// The rows placed after a head.
    digits: usize,
    heads: Vec<Opening>,
    /// The cost of the heads before each, and then of all.
    cost_before: Vec<u64>,
}

/// Consecutive units, of which all but the last are empty. `root` is the last one's opening, if it
/// has one.
pub(crate) struct Subtree {
    pub units: Range<u64>,
    pub root: Option<Opening>,
}

impl Split {
    /// `cost` measures the work below a head. It must be zero only if that head adds nothing to the
    /// count, since such a head is never searched.
    pub fn new(
        size: usize,
        (start, order): (Position, Order),
        depth: usize,
        cost: impl Fn(&[u8]) -> u32,
    ) -> Self {
        let depth = depth.min(bits::len(start.rows));
        let heads = Openings::in_order(start, order, depth.min(HEAD_ROWS), &Cancel::new());
        let mut heads: Vec<_> = heads.map(|head| (cost(head.columns()), head)).collect();
        heads.sort_by_key(|&(cost, _)| Reverse(cost));
        let mut cost_before = vec![0];
        for (index, &(cost, _)) in heads.iter().enumerate() {
            cost_before.push(cost_before[index] + u64::from(cost));
        }
        let heads = heads.into_iter().map(|(_, head)| head).collect();
        let digits = depth.saturating_sub(HEAD_ROWS);
        Self { base: size as u64, start, order, digits, heads, cost_before }
    }

    fn units_per_head(&self) -> u64 {
        self.base.pow(self.digits as u32)
    }

    pub fn units(&self) -> u64 {
        self.heads.len() as u64 * self.units_per_head()
    }

    /// The head above a unit, and all the units below that head.
    pub fn head_of(&self, unit: u64) -> (&Opening, Range<u64>) {
        let (index, per_head) = (unit / self.units_per_head(), self.units_per_head());
        (&self.heads[index as usize], index * per_head..(index + 1) * per_head)
    }

    /// The root of a unit that has one.
    pub fn root_of(&self, unit: u64) -> Option<Opening> {
        self.under_one_head(unit..unit + 1, &Cancel::new()).next()?.root
    }

    /// The share of the work that lies in the units numbered before `unit`.
    pub fn share_before(&self, unit: u64) -> f64 {
        let (head, part) = ((unit / self.units_per_head()) as usize, unit % self.units_per_head());
        let before = self.cost_before[head];
        let own = self.cost_before.get(head + 1).map_or(0, |after| after - before);
        let cost = before as f64 + own as f64 * part as f64 / self.units_per_head() as f64;
        cost / self.cost_before[self.heads.len()].max(1) as f64
    }

    /// Covers `todo`, in order, unless cancelled.
    pub fn subtrees(
        &self,
        todo: &UnitSet,
        cancel: &Cancel,
    ) -> impl Iterator<Item = Subtree> + Send {
        let per_head = self.units_per_head();
        let under = move |head: u64| todo.within(head * per_head..(head + 1) * per_head);
        (0..self.heads.len() as u64)
            .flat_map(under)
            .flat_map(|units| self.under_one_head(units, cancel))
    }

    fn under_one_head(
        &self,
        mut left: Range<u64>,
        cancel: &Cancel,
    ) -> impl Iterator<Item = Subtree> + Send {
        let (head, all) = self.head_of(left.start);
        let head = head.columns();
        let index = (all.start / self.units_per_head()) as usize;
        let has_work = self.cost_before[index + 1] > self.cost_before[index];
        let digit = |place| (left.start / self.base.pow(place as u32) % self.base) as u8;
        let first: Vec<u8> =
            head.iter().copied().chain((0..self.digits).rev().map(digit)).collect();
        let mut roots =
            Openings::in_order(self.start, self.order, first.len(), cancel).starting_at(&first);
        let number = move |root: &Opening| {
            let digits = root.columns().strip_prefix(head)?.iter();
            Some(all.start + digits.fold(0, |number, &digit| number * self.base + u64::from(digit)))
        };
        std::iter::from_fn(move || {
            if left.is_empty() {
                return None;
            }
            let next = has_work.then(|| roots.next()).flatten();
            let next = next
                .and_then(|root| Some((number(&root).filter(|unit| left.contains(unit))?, root)));
            // A cancelled walk ends early, which must not pass for a run of empty units.
            cancel.check().ok()?;
            let end = next.map_or(left.end, |(unit, _)| unit + 1);
            let units = std::mem::replace(&mut left.start, end)..end;
            Some(Subtree { units, root: next.map(|(_, root)| root) })
        })
    }
}
