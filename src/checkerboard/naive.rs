//! The value of a term, straight from its definition in `docs/verifying.md`. The tests compare plan 2
//! with this. It shares no code with the engine.

use std::collections::BTreeSet;

use super::reference::colour_count;

/// A term, from its four strings of 0 and 1.
pub fn term(size: usize, [a, b, c, d]: [&str; 4]) -> u128 {
    let rows = layouts(size, a, b);
    let columns = layouts(size, c, d);
    let mut value = 0;
    for ([a, b, not_a, not_b], [c, d, not_c, not_d]) in
        rows.iter().flat_map(|rows| columns.iter().map(move |columns| (rows, columns)))
    {
        value += colour_count([[a, c], [b, d]]) * colour_count([[not_a, not_d], [not_b, not_c]]);
    }
    value
}

/// Each distinct way to lay two necklaces on the lines: the lines of their ones, then of their
/// zeros.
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
