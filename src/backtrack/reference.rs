//! The textbook bitmask backtracker: what the tuned search must agree with.

/// The number of ways to put a queen on an `allowed` square of every row.
pub(crate) fn count(allowed: &[u32]) -> u64 {
    count_below(allowed, 0, 0, 0)
}

/// The three masks are the squares of the top row attacked along columns and both diagonals.
fn count_below(rows: &[u32], columns: u32, rising: u32, falling: u32) -> u64 {
    let Some((allowed, below)) = rows.split_first() else { return 1 };
    let mut open = allowed & !(columns | rising | falling);
    let mut solutions = 0;
    while open != 0 {
        let queen = open & open.wrapping_neg();
        open ^= queen;
        solutions +=
            count_below(below, columns | queen, (rising | queen) << 1, (falling | queen) >> 1);
    }
    solutions
}
