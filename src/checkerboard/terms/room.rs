//! A proof that a colour has too many queens for its lines, so that its count is zero.
//!
//! The variances of r + c and r − c add up to twice those of r and c, whichever rows go with which
//! columns. But k peaceful queens on one colour have their r + c at least two apart, and their
//! r − c too, so each has a variance of at least (k² − 1) / 3. No colour holds more than about
//! four fifths of the queens, and this spares the classes whose cells are far the longest.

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
