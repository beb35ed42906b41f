//! The definitions, in loops that share no code with the engine: the tests' oracle.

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
