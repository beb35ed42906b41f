//! Cutting the units that are left to count into tiles.
//!
//! The units with one A form a table, with a row for each B and a column for each C. A run may need
//! only parts of it, because it is a shard or has resumed, so those parts are first covered with
//! rectangles. Each rectangle is then cut into tiles. A larger tile is faster, but takes more
//! memory, and loses more work if the process is killed.

use std::ops::Range;

use super::tactics::{Dimensions, Tactics, TacticsChooser};
use crate::checkerboard::tuning;
use crate::plan::UnitSet;
use crate::plan::checkerboard_2::UnitTable;
use crate::run::parts;

/// A rectangle in a table of units.
#[derive(Clone, Debug)]
pub(super) struct Rectangle<'a> {
    pub unit_table: &'a UnitTable,
    pub rows: Range<usize>,
    pub columns: Range<usize>,
}

/// Units that finish together. Each unit needs all its Ds, so if those do not fit in one tile, the
/// batch takes several tiles in turn.
#[derive(Clone, Debug)]
pub(super) struct UnitBatch<'a> {
    pub rectangle: Rectangle<'a>,
    pub ds_in_tile: usize,
    pub tactics: Tactics,
}

impl<'a> Rectangle<'a> {
    pub fn whole(unit_table: &'a UnitTable) -> Self {
        Self { unit_table, rows: 0..unit_table.bs.len(), columns: 0..unit_table.cs.len() }
    }

    /// Covers the units of `todo` in a table of units. Neighbouring rows that want the same columns
    /// share a rectangle.
    pub fn all(unit_table: &'a UnitTable, todo: &UnitSet) -> Vec<Self> {
        let wanted_in = |row: usize| -> Vec<_> {
            let first = unit_table.unit_at(row, 0);
            let units = todo.within(first..unit_table.unit_at(row + 1, 0));
            units
                .map(|units| (units.start - first) as usize..(units.end - first) as usize)
                .collect()
        };
        let (wanted, mut end) = (Vec::from_iter((0..unit_table.bs.len()).map(wanted_in)), 0);
        let rectangles = wanted.chunk_by(|a, b| a == b).flat_map(|alike| {
            end += alike.len();
            let rows = end - alike.len()..end;
            alike[0].iter().map(move |columns| Self {
                unit_table,
                rows: rows.clone(),
                columns: columns.clone(),
            })
        });
        rectangles.collect()
    }

    /// Its units, as a range for each of its rows.
    pub fn units(&self) -> impl Iterator<Item = Range<u64>> {
        let Range { start, end } = self.columns;
        self.rows
            .clone()
            .map(move |row| self.unit_table.unit_at(row, start)..self.unit_table.unit_at(row, end))
    }

    pub fn dimensions(&self) -> Dimensions {
        let has_others = self.columns.end > self.unit_table.palindromes;
        Dimensions {
            bs: self.rows.len(),
            cs: self.columns.len(),
            ds: self.unit_table.ds[usize::from(has_others)],
        }
    }

    /// Cuts the rectangle into batches that take at most about `seconds` each. `in_progress` is the
    /// seconds of work that may be under way at once.
    pub fn cut_into_batches(
        self,
        chooser: &TacticsChooser,
        seconds: f64,
        in_progress: f64,
    ) -> Vec<UnitBatch<'a>> {
        let cut = |rectangle: &Self| {
            let (tile, tactics) = best_tile(rectangle.dimensions(), chooser, seconds);
            let tactics = chooser.share_out(tactics, tile, in_progress);
            let rectangles = parts(rectangle.rows.clone(), tile.bs).flat_map(|rows| {
                parts(rectangle.columns.clone(), tile.cs).map(move |columns| Self {
                    rows: rows.clone(),
                    columns,
                    ..*rectangle
                })
            });
            rectangles
                .map(|rectangle| UnitBatch { rectangle, ds_in_tile: tile.ds, tactics })
                .collect::<Vec<_>>()
        };
        let together = cut(&self);
        // A palindrome needs only about half of the Ds, which may repay tiles of their own.
        let border = self.unit_table.palindromes.clamp(self.columns.start, self.columns.end);
        let sides = [self.columns.start..border, border..self.columns.end];
        if sides.iter().any(Range::is_empty) {
            return together;
        }
        let apart: Vec<_> =
            sides.into_iter().flat_map(|columns| cut(&Self { columns, ..self.clone() })).collect();
        let seconds =
            |unit_batches: &[UnitBatch]| unit_batches.iter().map(UnitBatch::seconds).sum::<f64>();
        if seconds(&apart) < seconds(&together) { apart } else { together }
    }
}

impl UnitBatch<'_> {
    pub fn seconds(&self) -> f64 {
        self.rectangle.dimensions().terms() * self.tactics.seconds_per_term
    }
}

/// Starts with the whole rectangle, and keeps halving it along whichever side costs the least
/// speed. It stops once the tile fits the memory and the time, and a smaller one would be clearly
/// slower.
fn best_tile(whole: Dimensions, chooser: &TacticsChooser, seconds: f64) -> (Dimensions, Tactics) {
    let rated = |tile| (tile, chooser.tactics(tile));
    let slowness = |(_, tactics): &(Dimensions, Tactics)| tactics.seconds_per_term;
    let mut best = rated(whole);
    if !chooser.profile.has_room {
        return best;
    }
    loop {
        let (tile @ Dimensions { bs, cs, ds }, tactics) = best;
        let unit_seconds = whole.ds as f64 * tactics.seconds_per_term;
        let is_too_long = bs * cs > 1 && (bs * cs) as f64 * unit_seconds > seconds;
        let is_too_large = tactics.count_bytes > tuning::MOST_FOR_COUNTS * chooser.budget.shared;
        let halves = [
            Dimensions { bs: bs.div_ceil(2), ..tile },
            Dimensions { cs: cs.div_ceil(2), ..tile },
            // A unit needs all its Ds, so halving them does not make a long batch shorter.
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
