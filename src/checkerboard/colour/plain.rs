//! One count in plain loops: what the kernels compute, and what stands in when a counter fills.

use super::lattice::Cell;
use crate::cancel::{Cancel, Stoppable};
use crate::{Square, bits};

/// The pairs of placements, one from each cell, that share no diagonal.
///
/// A cell has at most Q(16) < 2^24 placements, so this is below 2^48.
pub fn count(one: Cell, other: Cell, cancel: &Cancel) -> Stoppable<u64> {
    let these = placements(one, cancel)?;
    let those = placements(other, cancel)?;
    let partners = |this: &u64| those.iter().filter(|&that| this & that == 0).count() as u64;
    these.iter().map(|this| cancel.check().map(|()| partners(this))).sum()
}

/// The diagonals that each placement takes.
fn placements(cell: Cell, cancel: &Cancel) -> Stoppable<Vec<u64>> {
    let mut found = Vec::new();
    let mut unfinished = vec![(cell.position(), 0)];
    while let Some((position, taken)) = unfinished.pop() {
        cancel.check()?;
        let Some(row) = position.next_row() else {
            found.push(taken);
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
