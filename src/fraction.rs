//! Exact shares of a count.

use std::fmt;

/// Shows in its lowest terms, like `5/2` or `4`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Fraction {
    numerator: u128,
    denominator: u128,
}

impl Fraction {
    /// A plan's denominator is at most 4.
    pub fn new(numerator: u128, denominator: u128) -> Self {
        let divides_both = |divisor: &u128| {
            numerator.is_multiple_of(*divisor) && denominator.is_multiple_of(*divisor)
        };
        let divisor = (1..=denominator).rfind(divides_both).unwrap_or(1);
        Self { numerator: numerator / divisor, denominator: denominator / divisor }
    }
}

impl fmt::Display for Fraction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.denominator {
            1 => write!(f, "{}", self.numerator),
            denominator => write!(f, "{}/{denominator}", self.numerator),
        }
    }
}
