//! Saying how a result compares with the published and announced totals.

use std::fmt;

use queens::{Board, published};

use super::verbosity::say;

/// The outcome of that comparison. A total that differs from the OEIS is an error in the library,
/// so it never gets here.
pub(super) struct Comparison {
    pub matches: Option<bool>,
    subject: &'static str,
    text: &'static str,
}

impl Comparison {
    pub const UNCOMPARED: Self =
        Self { matches: None, subject: "", text: "not compared with a published value" };

    /// Of a row, only the sum can be compared.
    pub fn new(board: &Board, total: u128, is_row: bool) -> Self {
        let is_known =
            |known: fn(usize) -> Option<u128>| board.is_empty() && known(board.size()).is_some();
        let (matches, text) = match published::dissent(board, total) {
            Some(dissent) => {
                // Too grave for -q to hide.
                say(format_args!("warning: {dissent}; try `queens merge --recheck`"));
                (Some(false), "differs from the announced value")
            }
            None if is_known(published::announced) => (Some(true), "matches the announced value"),
            None if is_known(published::total) => (Some(true), "matches the published value"),
            None => (None, "no published value to compare with"),
        };
        let subject = if is_row && matches.is_some() { "its sum " } else { "" };
        Self { matches, subject, text }
    }
}

impl fmt::Display for Comparison {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.subject, self.text)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_announced_total_is_compared() {
        let matches =
            |size, total| Comparison::new(&Board::new(size).unwrap(), total, false).matches;
        let announced = published::announced(28).unwrap();
        assert_eq!([matches(28, announced), matches(28, announced + 8)], [Some(true), Some(false)]);
        assert_eq!(matches(30, announced), None);
    }
}
