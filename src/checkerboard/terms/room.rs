//! A test that a colour has too many queens for its rows and columns, so that its count is zero.
//!
//! The classes in which one colour has nearly all the queens have by far the longest cells, and yet
//! no solutions. Counting them would take longer than all the rest. This proof rules them out.
//!
//! Take k queens on one colour, at rows r and columns c. Their sums r + c all differ, and have the
//! same parity, so they are at least two apart. Their variance is therefore at least (k² − 1) / 3,
//! and so is that of the differences r − c. But those two variances add up to twice the variances
//! of r and of c, whichever rows go with which columns. So the rows and columns must be spread
//! widely enough, and no colour can hold more than about four fifths of the queens.
//! `docs/verifying.md` has the details.

/// The variance of some lines' numbers, times the square of how many they are.
pub(super) fn spread(lines: impl Iterator<Item = usize> + Clone) -> usize {
    let sum = |power| lines.clone().map(|line| line.pow(power)).sum::<usize>();
    sum(0) * sum(2) - sum(1).pow(2)
}

/// Whether rows and columns whose spreads add up to `spread` may hold so many queens.
pub(super) fn may_hold(spread: usize, queens: usize) -> bool {
    3 * spread + queens.pow(2) >= queens.pow(4)
}

/// Whether any rows and columns of a board may. They are spread most with half at each edge.
pub(super) fn could_hold(size: usize, queens: usize) -> bool {
    let lines = (0..queens / 2).chain(size - queens.div_ceil(2)..size);
    may_hold(2 * spread(lines), queens)
}
