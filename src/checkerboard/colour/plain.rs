//! One colour count, in plain loops.
//!
//! This is the definition that the vector code must agree with. It also makes the rare counts that
//! overflow 16 bits there, and finds the queens of a random solution.

use super::lattice::Cell;
use crate::cancel::{Cancel, Stoppable};
use crate::search::Position;
use crate::{Square, bits};

/// The pairs of placements, one from each cell, that share no diagonal.
///
/// A cell has at most Q(16) < 2^24 placements, so this is below 2^48.
pub fn count(one: Cell, other: Cell, cancel: &Cancel) -> Stoppable<u64> {
    let these = placements(one, cancel, |_| ())?;
    let those = placements(other, cancel, |_| ())?;
    let partners = |this: u64| those.iter().filter(|(that, ())| this & that == 0).count() as u64;
    these.iter().map(|&(this, ())| cancel.check().map(|()| partners(this))).sum()
}

/// The queens of one of those pairs, by its place among them. There are none if `index` is too
/// large.
pub fn nth(one: Cell, other: Cell, index: usize, cancel: &Cancel) -> Stoppable<Vec<Square>> {
    let these = placements(one, cancel, |full| *full)?;
    let those = placements(other, cancel, |full| *full)?;
    let mut pairs = these.iter().flat_map(|(this, own)| {
        those.iter().filter(move |(that, _)| this & that == 0).map(move |(_, theirs)| (own, theirs))
    });
    let queens = |(own, theirs)| [one.queens(own), other.queens(theirs)].concat();
    Ok(pairs.nth(index).map(queens).unwrap_or_default())
}

/// The diagonals that each placement takes, and whatever else the caller wants to `keep` of it.
fn placements<T>(
    cell: Cell,
    cancel: &Cancel,
    keep: impl Fn(&Position) -> T,
) -> Stoppable<Vec<(u64, T)>> {
    let mut found = Vec::new();
    let mut unfinished = vec![(cell.position(), 0)];
    while let Some((position, taken)) = unfinished.pop() {
        cancel.check()?;
        let Some(row) = position.next_row() else {
            found.push((taken, keep(&position)));
            continue;
        };
        for column in bits::members(position.open(row)) {
            let [rising, falling] = cell.lattice.diagonals(row, column);
            let next = position.with(Square::new(row, column)).expect("the square is open");
            unfinished.push((next, taken | 1 << rising | 1 << falling));
        }
    }
    Ok(found)
}
