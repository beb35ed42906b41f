//! The colour split in plain loops, to read beside the formula and to check the kernels with.

use super::lattice::{Both, Colour, Lattice};
use crate::cancel::{Cancel, Stoppable};
use crate::search::Position;
use crate::{Square, bits};

/// Some rows or columns, by parity.
#[derive(Clone, Copy, Debug)]
pub(super) struct ByParity {
    pub even: u32,
    pub odd: u32,
}

/// Q = Σ over R, C of Black(R, C) × White(other rows, other columns).
#[cfg(test)]
pub(super) fn count(allowed: &[u32]) -> u64 {
    use super::lattice::Parity;

    let (evens, odds) = (Parity::Even.lines(allowed.len()), Parity::Odd.lines(allowed.len()));
    let all = ByParity { even: bits::first(evens), odd: bits::first(odds) };
    let subsets =
        || (0..=all.even).flat_map(|even| (0..=all.odd).map(move |odd| ByParity { even, odd }));
    let others = |set: ByParity| ByParity { even: all.even ^ set.even, odd: all.odd ^ set.odd };
    let colours = Both::new(allowed);

    let mut total = 0;
    for rows in subsets() {
        for columns in subsets() {
            let rows = Both { black: rows, white: others(rows) };
            let columns = Both { black: columns, white: others(columns) };
            let counts = count_key(&colours, rows, columns, &Cancel::new()).expect("not cancelled");
            total += counts.black * counts.white;
        }
    }
    total
}

/// The ways for each colour's queens to fill exactly its rows and columns.
///
/// A cell has at most Q(16) < 2^24 placements on a lattice, so neither count passes 2^48.
pub(super) fn count_key(
    Both { black, white }: &Both<Colour>,
    rows: Both<ByParity>,
    columns: Both<ByParity>,
    cancel: &Cancel,
) -> Stoppable<Both<u64>> {
    let list = |lattice, rows, columns| placements(lattice, rows, columns, cancel);
    Ok(Both {
        black: disjoint_pairs(
            &list(&black.even_rows, rows.black.even, columns.black.even)?,
            &list(&black.odd_rows, rows.black.odd, columns.black.odd)?,
            cancel,
        )?,
        white: disjoint_pairs(
            &list(&white.even_rows, rows.white.even, columns.white.odd)?,
            &list(&white.odd_rows, rows.white.odd, columns.white.even)?,
            cancel,
        )?,
    })
}

fn disjoint_pairs(these: &[u64], those: &[u64], cancel: &Cancel) -> Stoppable<u64> {
    let partners = |this: &u64| those.iter().filter(|&that| this & that == 0).count() as u64;
    these.iter().map(|this| cancel.check().map(|()| partners(this))).sum()
}

/// The diagonals taken by each way to fill exactly these rows and columns of a lattice.
fn placements(lattice: &Lattice, rows: u32, columns: u32, cancel: &Cancel) -> Stoppable<Vec<u64>> {
    let mut found = Vec::new();
    let mut unfinished: Vec<(Position, u64)> = Vec::new();
    if bits::len(rows) == bits::len(columns) {
        unfinished.push((lattice.position(rows, columns), 0));
    }
    while let Some((position, taken)) = unfinished.pop() {
        cancel.check()?;
        let Some(row) = position.next_row() else {
            found.push(taken);
            continue;
        };
        for column in bits::members(position.open(row)) {
            let [rising, falling] = lattice.diagonals(row, column);
            let next = position.with(Square::new(row, column)).expect("the square is open");
            unfinished.push((next, taken | 1 << rising | 1 << falling));
        }
    }
    Ok(found)
}
