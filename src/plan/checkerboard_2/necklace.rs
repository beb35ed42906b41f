//! Necklaces: sets of rows or columns, up to rotation.
//!
//! Write a 1 for each row of a lattice that has a queen, and a 0 for the others. A *necklace* is
//! such a string, with its ends joined, so that 0011, 0110, 1100 and 1001 are all the same. Plan 2
//! groups keys by their necklaces, because rotating a string mostly just slides the queens, which
//! leaves their count as it is.

use std::fmt;

use crate::bits;

/// A string of 0 and 1, up to rotation. Its `i`th character is bit `i`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Necklace {
    /// The least of its rotations, as a binary number.
    value: u32,
    length: usize,
}

impl Necklace {
    /// The necklace that a set of up to 16 lines spells.
    pub fn new(set: u32, length: usize) -> Self {
        Self { value: Self { value: set, length }.rotations().fold(set, u32::min), length }
    }

    /// Every necklace with so many ones.
    pub fn all(length: usize, ones: usize) -> impl Iterator<Item = Self> {
        let sets = (0..=bits::first(length)).filter(move |&set| bits::len(set) == ones);
        let necklaces = sets.map(move |value| Self { value, length });
        necklaces.filter(|necklace| necklace.rotations().all(|rotation| rotation >= necklace.value))
    }

    pub fn value(self) -> u32 {
        self.value
    }

    pub fn length(self) -> usize {
        self.length
    }

    pub fn ones(self) -> usize {
        bits::len(self.value)
    }

    /// The distinct sets that spell it: fewer than its length if it repeats.
    pub fn rotations(self) -> impl Iterator<Item = u32> + Clone {
        let rotation = move |&set: &u32| {
            Some(set >> 1 | (set & 1) << (self.length - 1)).filter(|&next| next != self.value)
        };
        std::iter::successors(Some(self.value), rotation)
    }

    pub fn reversed(self) -> Self {
        Self::new(bits::reversed(self.value, self.length), self.length)
    }

    pub fn is_palindrome(self) -> bool {
        self == self.reversed()
    }

    pub fn complement(self) -> Self {
        Self::new(self.value ^ bits::first(self.length), self.length)
    }
}

impl fmt::Display for Necklace {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (0..self.length).try_for_each(|line| write!(f, "{}", self.value >> line & 1))
    }
}
