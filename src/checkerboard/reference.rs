//! The colour split in plain loops: the idea of this engine, with nothing that makes it fast.
//!
//! Rows and columns count from 0, and a square is black if its row and column are both even or both
//! odd. `docs/how-it-counts.md` explains each step with pictures.

use crate::Square;

/// The number of solutions of an empty board.
///
/// A *key* is a choice of the rows and the columns that the black queens take. The white queens take
/// the rest. Queens on different colours never share a diagonal, so within a key, any way to place the
/// black ones goes with any way to place the white ones.
pub fn solutions(size: usize) -> u128 {
    let sets = || 0..1u32 << size;
    let keys = sets().flat_map(|rows| sets().map(move |columns| (rows, columns)));
    let solutions_in = |(rows, columns): (u32, u32)| {
        let [even_rows, odd_rows] = by_parity(rows, size);
        let [even_columns, odd_columns] = by_parity(columns, size);
        let black = colour_count([[&even_rows, &even_columns], [&odd_rows, &odd_columns]]);

        let [even_rows, odd_rows] = by_parity(!rows, size);
        let [even_columns, odd_columns] = by_parity(!columns, size);
        let white = colour_count([[&even_rows, &odd_columns], [&odd_rows, &even_columns]]);
        black * white
    };
    keys.map(solutions_in).sum()
}

/// The even members of a set of rows or columns, and the odd ones.
fn by_parity(set: u32, size: usize) -> [Vec<usize>; 2] {
    [0, 1].map(|first| (first..size).step_by(2).filter(|line| set >> line & 1 == 1).collect())
}

/// The ways to place the queens of one colour.
///
/// They stand in two *cells*, each given as its rows and its columns: one on even rows and one on odd
/// rows. The cells share no row or column, but they do share diagonals. So we list the placements of
/// each, and count the pairs that have no diagonal in common.
pub fn colour_count(cells: [[&[usize]; 2]; 2]) -> u128 {
    let [these, those] = cells.map(|[rows, columns]| {
        Vec::from_iter(placements(rows, columns).iter().map(|queens| diagonals(queens)))
    });
    these.iter().map(|this| those.iter().filter(|&that| this & that == 0).count() as u128).sum()
}

/// Every way to put one queen in each of `rows` and each of `columns`, with no two on a diagonal.
pub fn placements(rows: &[usize], columns: &[usize]) -> Vec<Vec<Square>> {
    let mut found = if rows.len() == columns.len() { vec![Vec::new()] } else { Vec::new() };
    for &row in rows {
        let mut longer = Vec::new();
        for placed in &found {
            for queen in columns.iter().map(|&column| Square::new(row, column)) {
                let is_column_free =
                    placed.iter().all(|other: &Square| other.column != queen.column);
                if is_column_free && diagonals(placed) & diagonals(&[queen]) == 0 {
                    longer.push([&placed[..], &[queen]].concat());
                }
            }
        }
        found = longer;
    }
    found
}

/// A bit for each diagonal that some queens take. Along one kind of diagonal, row + column stays the
/// same, and is below 64. Along the other, row − column does, and adding 96 moves it clear of those.
pub fn diagonals(queens: &[Square]) -> u128 {
    let of_one = |&Square { row, column }: &Square| 1 << (row + column) | 1 << (96 + row - column);
    queens.iter().fold(0, |taken, queen| taken | of_one(queen))
}
