//! Necklaces: sets of lines, up to rotation.

use std::fmt;

use crate::bits;

/// A string of 0 and 1, up to rotation. Its `i`th character is bit `i`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Necklace {
    /// The least of its turns.
    value: u32,
    length: usize,
}

impl Necklace {
    /// The necklace that a set of up to 16 lines spells.
    pub fn new(set: u32, length: usize) -> Self {
        Self { value: Self { value: set, length }.turns().fold(set, u32::min), length }
    }

    /// Every necklace with so many ones.
    pub fn all(length: usize, ones: usize) -> impl Iterator<Item = Self> {
        let sets = (0..=bits::first(length)).filter(move |&set| bits::len(set) == ones);
        let necklaces = sets.map(move |value| Self { value, length });
        necklaces.filter(|necklace| necklace.turns().all(|turn| turn >= necklace.value))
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
    pub fn turns(self) -> impl Iterator<Item = u32> + Clone {
        let turn = move |&set: &u32| {
            Some(set >> 1 | (set & 1) << (self.length - 1)).filter(|&next| next != self.value)
        };
        std::iter::successors(Some(self.value), turn)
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
