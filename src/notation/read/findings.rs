//! The placements that the reader has found so far, and the text that it has skipped.
//!
//! Two rules are enforced here. Skipped text must be unable to hold a placement, or else a file
//! could be called valid with a part of it unread. And a faulty placement that has another
//! plausible reading is refused as ambiguous, instead of being reported as faulty.

use std::collections::{HashSet, VecDeque};

use super::fragments::Fragment;
use super::symbols::QUEENS;
use super::{Cause, LEAST, Parsed, Placement, Rival, Syntax};

#[derive(Default)]
pub(super) struct Findings {
    /// The notation, if the caller named it.
    pub syntax: Option<Syntax>,
    /// Whether a board to start from is wanted, and its size if the caller knows it.
    pub is_start: bool,
    pub given_size: Option<usize>,
    pub has_remark: bool,
    pub found: VecDeque<Placement>,
    pub count: u64,
    /// The size of the last placement, and that which the text states for the next.
    pub size: Option<usize>,
    pub stated_size: Option<usize>,
    pub passed_over: Vec<Fragment>,
}

impl Findings {
    /// Takes a placement, unless it is no solution and there is `doubt` between two readings.
    pub fn add(&mut self, placement: Placement, doubt: Option<[Rival; 2]>) -> Parsed<()> {
        let part =
            [Rival("whole", Some(Syntax::Columns)), Rival("too small for the n above", None)];
        let part = (self.stated_size.take() > Some(placement.size)).then_some(part);
        let doubt = doubt.filter(|_| !placement.is_valid()).or(part);
        if let (Some([one, other]), None) = (doubt, self.syntax) {
            return placement.place.refuse(Cause::Ambiguous(one, other));
        }
        self.check_skipped_text(placement.size)?;
        (self.size, self.count) = (Some(placement.size), self.count + 1);
        self.found.push_back(placement);
        Ok(())
    }

    /// Fails if any of the skipped text could be a placement of the last size that was read, or of
    /// the `next`.
    pub fn check_skipped_text(&mut self, next: usize) -> Parsed<()> {
        let belong_together = |one: &Fragment, next: &Fragment| {
            one.numbers.is_empty() == next.numbers.is_empty()
                && (one.record == next.record || one.name == next.name)
        };
        self.passed_over.sort_by_key(|fragment| fragment.numbers.is_empty());
        for fragments in std::mem::take(&mut self.passed_over).chunk_by(belong_together) {
            let numbers = Vec::from_iter(
                fragments.iter().flat_map(|fragment| fragment.numbers.iter().copied()),
            );
            let could_be_columns = |size: usize| {
                numbers.split(|&number| number as usize > size).any(|streak| {
                    streak.len() + usize::from(fragments[0].name.is_empty()) >= size.max(LEAST)
                        && !streak.is_sorted_by(|&one, &next| one + 1 == next || next == streak[0])
                        && 2 * HashSet::<&u32>::from_iter(streak).len() > size
                })
            };
            let could_be_row = |fragment: &&Fragment| {
                fragment.numbers.is_empty() && fragment.cells.len() >= LEAST
                    || fragment.cells.iter().any(|&cell| QUEENS.contains(cell))
            };
            if fragments.iter().filter(could_be_row).count() >= next.max(LEAST)
                || could_be_columns(next)
                || self.size.is_some_and(could_be_columns)
            {
                return fragments[0].place.refuse(Cause::Unaccounted);
            }
        }
        Ok(())
    }
}
