//! The terms of one class, and their weights.
//!
//! Rotating or reflecting the board maps each term to another of the same value. The terms that can
//! be mapped to each other form an *orbit*. Only the greatest term of each orbit is counted, and
//! its *weight* makes up for the others. That saves a factor of eight or more.

use std::collections::BTreeMap;

use super::necklace::Necklace;

/// A necklace's place in its [`RankedNecklaces`].
pub(crate) type Rank = usize;

/// A, B, C and D, [longer first](longer_first). Terms compare as words in a dictionary do.
pub(crate) type Term = [Rank; 4];

/// The necklaces of one length and number of ones, in the plan's order.
#[derive(Clone, Debug)]
pub(crate) struct RankedNecklaces {
    pub necklaces: Vec<Necklace>,
    /// How many are their own reverse. They come first.
    pub palindromes: usize,
    reverse: Vec<Rank>,
    /// Empty unless the class is its own mirror image.
    complement: Vec<Rank>,
}

/// The terms with one number of ones in A.
#[derive(Debug)]
pub(crate) struct Class {
    /// For A and C.
    pub first: RankedNecklaces,
    /// For B and D. On an even board it is the same.
    pub second: RankedNecklaces,
    is_even: bool,
}

impl RankedNecklaces {
    /// Each necklace is ranked next to its reverse, and its complement if that matters. So if a
    /// necklace ranks below some other family, its images do too, and the counted terms fill simple
    /// boxes.
    fn new(length: usize, ones: usize, with_complements: bool) -> Self {
        let mut necklaces: Vec<_> = Necklace::all(length, ones).collect();
        necklaces.sort_by_cached_key(|&necklace| {
            let greater = |one: Necklace| one.value().max(one.reversed().value());
            let complement = if with_complements { greater(necklace.complement()) } else { 0 };
            (!necklace.is_palindrome(), greater(necklace).max(complement), necklace.value())
        });
        let ranks: BTreeMap<_, _> = necklaces.iter().map(|one| one.value()).zip(0..).collect();
        let images = |image: fn(Necklace) -> Necklace| -> Vec<Rank> {
            necklaces.iter().map(|&necklace| ranks[&image(necklace).value()]).collect()
        };
        Self {
            palindromes: necklaces.partition_point(|necklace| necklace.is_palindrome()),
            reverse: images(Necklace::reversed),
            complement: if with_complements { images(Necklace::complement) } else { Vec::new() },
            necklaces,
        }
    }

    /// Whether a necklace ranks no lower than its reverse.
    pub fn is_forward(&self, rank: Rank) -> bool {
        rank >= self.reverse[rank]
    }
}

impl Class {
    /// The classes of a board, the most evenly split between the colours first.
    pub fn all(size: usize) -> Vec<Self> {
        let length = size / 2;
        let is_even = size.is_multiple_of(2);
        // On an even board a mirror swaps the colours, and so class a with class n/2 − a.
        let mut classes: Vec<_> = (if is_even { length.div_ceil(2) } else { 0 }..=length).collect();
        classes.sort_by_key(|ones| (2 * (2 * ones + size % 2)).abs_diff(size));
        let class = |ones: usize| {
            let first = RankedNecklaces::new(size - length, ones + size % 2, 4 * ones == size);
            let second =
                if is_even { first.clone() } else { RankedNecklaces::new(length, ones, false) };
            Self { first, second, is_even }
        };
        classes.into_iter().map(class).collect()
    }

    /// The term as it is written.
    pub fn necklaces(&self, [a, b, c, d]: Term) -> [Necklace; 4] {
        let [first, second] = [&self.first.necklaces, &self.second.necklaces];
        longer_first([first[a], second[b], first[c], second[d]], !self.is_even)
    }

    fn is_own_mirror(&self) -> bool {
        !self.first.complement.is_empty()
    }

    /// How many Bs, or Ds, may stand in a counted term with this A. They are the least.
    pub fn seconds_with(&self, a: Rank) -> usize {
        if self.is_even { a + 1 } else { self.second.necklaces.len() }
    }

    /// Whether no symmetry that keeps the rows where they are makes A and B greater.
    pub(super) fn are_greatest_rows(&self, a: Rank, b: Rank) -> bool {
        let mut images = vec![[a, b], [self.first.reverse[a], self.second.reverse[b]]];
        if self.is_own_mirror() {
            images.extend(
                images.clone().iter().map(|rows| rows.map(|rank| self.first.complement[rank])),
            );
        }
        images.into_iter().all(|image| image <= [a, b])
    }

    /// The term's images within the class, under every symmetry.
    fn images(&self, term: Term) -> Vec<Term> {
        let [first, second] = [&self.first.reverse, &self.second.reverse];
        let mut images = Vec::with_capacity(32);
        images.push(term);
        let mut double = |symmetry: &dyn Fn(Term) -> Term| {
            for index in 0..images.len() {
                images.push(symmetry(images[index]));
            }
        };
        // Turn the board upside down, mirror it, and transpose it.
        double(&|[a, b, c, d]| [first[a], second[b], c, d]);
        double(&|[a, b, c, d]| [a, b, first[c], second[d]]);
        double(&|[a, b, c, d]| [c, d, a, b]);
        // Read the same solution from the colour's other lattice, and from the other colour.
        if self.is_even {
            double(&|[a, b, c, d]| [b, a, d, c]);
        }
        if self.is_own_mirror() {
            double(&|[a, b, c, d]| [a, b, d, c].map(|rank| self.first.complement[rank]));
        }
        images
    }

    /// The size of the term's orbit if it is the greatest there, and otherwise zero.
    pub fn weight(&self, term: Term) -> u32 {
        let images = self.images(term);
        if images.iter().any(|&image| image > term) {
            return 0;
        }
        let within_class = images.len() / images.iter().filter(|&&image| image == term).count();
        within_class as u32 * if self.is_even && !self.is_own_mirror() { 2 } else { 1 }
    }
}

/// Turns a term as it is written into the plan's order, and back. On an odd board the plan leads
/// with the longer necklaces, (B, A, D, C), so that tiles are widest on the emptier lattice.
pub(crate) fn longer_first<T>([a, b, c, d]: [T; 4], is_odd: bool) -> [T; 4] {
    if is_odd { [b, a, d, c] } else { [a, b, c, d] }
}
