//! Merging units into tiles, as large as memory allows and speed repays.

use std::ops::Range;

use super::tactics::{Dimensions, Tactician, Tactics};
use crate::checkerboard::tuning;
use crate::plan::UnitSet;
use crate::plan::checkerboard_2::Sheet;
use crate::run::parts;

/// Some rows and columns of a sheet.
#[derive(Clone, Debug)]
pub(super) struct Patch<'a> {
    pub sheet: &'a Sheet,
    pub rows: Range<usize>,
    pub columns: Range<usize>,
}

/// Units that finish together, counted in one tile for each part of their Ds.
#[derive(Clone, Debug)]
pub(super) struct Assignment<'a> {
    pub patch: Patch<'a>,
    pub ds_in_tile: usize,
    pub tactics: Tactics,
}

impl<'a> Patch<'a> {
    pub fn whole(sheet: &'a Sheet) -> Self {
        Self { sheet, rows: 0..sheet.bs.len(), columns: 0..sheet.cs.len() }
    }

    /// Covers the units of `todo` in a sheet. Neighbouring rows that want the same columns share a patch.
    pub fn all(sheet: &'a Sheet, todo: &UnitSet) -> Vec<Self> {
        let wanted_in = |row: usize| -> Vec<_> {
            let first = sheet.unit_at(row, 0);
            let units = todo.within(first..sheet.unit_at(row + 1, 0));
            units
                .map(|units| (units.start - first) as usize..(units.end - first) as usize)
                .collect()
        };
        let (wanted, mut end) = (Vec::from_iter((0..sheet.bs.len()).map(wanted_in)), 0);
        let patches = wanted.chunk_by(|a, b| a == b).flat_map(|alike| {
            end += alike.len();
            let rows = end - alike.len()..end;
            alike[0].iter().map(move |columns| Self {
                sheet,
                rows: rows.clone(),
                columns: columns.clone(),
            })
        });
        patches.collect()
    }

    /// A range for each row.
    pub fn units(&self) -> impl Iterator<Item = Range<u64>> {
        let Range { start, end } = self.columns;
        self.rows
            .clone()
            .map(move |row| self.sheet.unit_at(row, start)..self.sheet.unit_at(row, end))
    }

    pub fn dimensions(&self) -> Dimensions {
        let has_others = self.columns.end > self.sheet.palindromes;
        Dimensions {
            bs: self.rows.len(),
            cs: self.columns.len(),
            ds: self.sheet.ds[usize::from(has_others)],
        }
    }

    /// Cuts it into assignments of at most about `seconds` each. So many seconds of work can be
    /// `in_progress` at once.
    pub fn assign(
        self,
        tactician: &Tactician,
        seconds: f64,
        in_progress: f64,
    ) -> Vec<Assignment<'a>> {
        let cut = |patch: &Self| {
            let (tile, tactics) = best_tile(patch.dimensions(), tactician, seconds);
            let tactics = tactician.share_out(tactics, tile, in_progress);
            let patches = parts(patch.rows.clone(), tile.bs).flat_map(|rows| {
                parts(patch.columns.clone(), tile.cs).map(move |columns| Self {
                    rows: rows.clone(),
                    columns,
                    ..*patch
                })
            });
            patches
                .map(|patch| Assignment { patch, ds_in_tile: tile.ds, tactics })
                .collect::<Vec<_>>()
        };
        let together = cut(&self);
        // A palindrome needs only about half of the Ds, which may repay tiles of their own.
        let border = self.sheet.palindromes.clamp(self.columns.start, self.columns.end);
        let sides = [self.columns.start..border, border..self.columns.end];
        if sides.iter().any(Range::is_empty) {
            return together;
        }
        let apart: Vec<_> =
            sides.into_iter().flat_map(|columns| cut(&Self { columns, ..self.clone() })).collect();
        let seconds =
            |assignments: &[Assignment]| assignments.iter().map(Assignment::seconds).sum::<f64>();
        if seconds(&apart) < seconds(&together) { apart } else { together }
    }
}

impl Assignment<'_> {
    pub fn seconds(&self) -> f64 {
        self.patch.dimensions().terms() * self.tactics.seconds_per_term
    }
}

/// Halves the tile where that costs least, until it fits and a smaller one would be slower.
fn best_tile(whole: Dimensions, tactician: &Tactician, seconds: f64) -> (Dimensions, Tactics) {
    let rated = |tile| (tile, tactician.tactics(tile));
    let slowness = |(_, tactics): &(Dimensions, Tactics)| tactics.seconds_per_term;
    let mut best = rated(whole);
    if !tactician.profile.has_room {
        return best;
    }
    loop {
        let (tile @ Dimensions { bs, cs, ds }, tactics) = best;
        let unit_seconds = whole.ds as f64 * tactics.seconds_per_term;
        let is_too_long = bs * cs > 1 && (bs * cs) as f64 * unit_seconds > seconds;
        let is_too_large = tactics.count_bytes > tuning::MOST_FOR_COUNTS * tactician.budget.shared;
        let halves = [
            Dimensions { bs: bs.div_ceil(2), ..tile },
            Dimensions { cs: cs.div_ceil(2), ..tile },
            // A unit needs all its Ds, so halving them does not make a long assignment shorter.
            Dimensions { ds: if is_too_long { ds } else { ds.div_ceil(2) }, ..tile },
        ];
        let halves = halves.into_iter().filter(|&half| half != tile).map(rated);
        match halves.min_by(|a, b| slowness(a).total_cmp(&slowness(b))) {
            Some(half)
                if is_too_long
                    || is_too_large
                    || slowness(&half) < tuning::SLACK * slowness(&best) =>
            {
                best = half
            }
            _ => return best,
        }
    }
}
