//! The definitions, in loops that share no code with the engine: the tests' oracle.

use std::collections::BTreeSet;

use crate::Square;

/// Every peaceful way to put a queen in each of `rows`, using each of `columns` once.
fn placements(rows: &[usize], columns: &[usize]) -> Vec<Vec<Square>> {
    let mut found = vec![Vec::<Square>::new()];
    for &row in rows {
        let extend = |placed: &Vec<Square>| {
            let is_safe = |column: &&usize| {
                placed.iter().all(|queen| {
                    queen.column != **column && row - queen.row != queen.column.abs_diff(**column)
                })
            };
            let with = |&column: &usize| [&placed[..], &[Square::new(row, column)]].concat();
            columns.iter().filter(is_safe).map(with).collect::<Vec<_>>()
        };
        found = found.iter().flat_map(extend).collect();
    }
    found
}

/// The ways to fill two lattices of one colour, each given by the board's rows and columns.
pub fn count(lattices: [[&[usize]; 2]; 2]) -> u128 {
    let diagonals = |placed: &Vec<Square>| {
        placed.iter().fold(0u128, |taken, &Square { row, column }| {
            taken | 1 << (row + column) | 1 << (96 + row - column)
        })
    };
    let [these, those] = lattices
        .map(|[rows, columns]| placements(rows, columns).iter().map(diagonals).collect::<Vec<_>>());
    these.iter().map(|this| those.iter().filter(|&that| this & that == 0).count() as u128).sum()
}

/// A term, from its four strings of 0 and 1.
pub fn term(size: usize, [a, b, c, d]: [&str; 4]) -> u128 {
    let rows = layouts(size, a, b);
    let columns = layouts(size, c, d);
    let mut value = 0;
    for ([a, b, not_a, not_b], [c, d, not_c, not_d]) in
        rows.iter().flat_map(|rows| columns.iter().map(move |columns| (rows, columns)))
    {
        value += count([[a, c], [b, d]]) * count([[not_a, not_d], [not_b, not_c]]);
    }
    value
}

/// Each distinct way to lay two necklaces on the lines: the lines of their ones, then of their zeros.
fn layouts(size: usize, first: &str, second: &str) -> BTreeSet<[Vec<usize>; 4]> {
    let mut found = BTreeSet::new();
    for parity in size % 2..2 {
        for (one, other) in
            (0..first.len()).flat_map(|one| (0..second.len()).map(move |other| (one, other)))
        {
            let lines = |word: &str, turn: usize, parity: usize, digit: u8| {
                let lines = (0..word.len())
                    .filter(|line| word.as_bytes()[(line + turn) % word.len()] == digit);
                lines.map(|line| 2 * line + parity).collect::<Vec<_>>()
            };
            let [[a, b], [not_a, not_b]] = [b'1', b'0'].map(|digit| {
                [lines(first, one, parity, digit), lines(second, other, 1 - parity, digit)]
            });
            found.insert([a, b, not_a, not_b]);
        }
    }
    found
}
