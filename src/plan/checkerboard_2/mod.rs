//! Plan `checkerboard`, version 2: each shape of a colour is counted once.
//!
//! A solution's queens on one lattice and on the other of its colour spell four necklaces: A and B
//! along the rows, C and D along the columns. The *term* T(A, B, C, D) is the number of solutions
//! that do, and Q(n) is a weighted sum of terms. A *unit* is the terms with one A, B and C. Units
//! are numbered by class, A, B and C. `docs/verifying.md` defines all this in full.

mod class;
mod necklace;

#[cfg(test)]
mod tests;

use std::ops::{Range, RangeInclusive};

pub(crate) use class::{Class, Rank, Term, longer_first};
pub(crate) use necklace::Necklace;

use super::{Numbering, deal};

/// A shard gets its units in portions of at least this many neighbours, if the class has enough.
/// Shorter portions would make small tiles, which are slow.
const LEAST_PORTION: u64 = 128;

pub(crate) struct TermPlan {
    pub size: usize,
    pub classes: Vec<Class>,
    /// In the order of their units.
    pub unit_tables: Vec<UnitTable>,
}

/// The units that have one A, as a table with a row for each B and a column for each C.
#[derive(Debug)]
pub(crate) struct UnitTable {
    pub class: usize,
    pub a: Rank,
    pub bs: Vec<Rank>,
    pub cs: Vec<Rank>,
    pub units: Range<u64>,
    /// How many of the Cs are palindromes.
    pub palindromes: usize,
    /// How many Ds a unit may hold if its C is a palindrome, and if it is not.
    pub ds: [usize; 2],
    /// The terms of the class's earlier tables of units.
    terms_before: u64,
}

impl UnitTable {
    fn new(classes: &[Class], index: usize, a: Rank, previous: Option<&Self>) -> Option<Self> {
        let class = &classes[index];
        let seconds = 0..class.seconds_with(a);
        let bs: Vec<_> = seconds.clone().filter(|&b| class.are_greatest_rows(a, b)).collect();
        let cs: Vec<_> = (0..=a).filter(|&c| class.first.is_forward(c)).collect();
        let first_unit = previous.map_or(0, |unit_table| unit_table.units.end);
        let previous = previous.filter(|unit_table| unit_table.class == index);
        (!bs.is_empty()).then(|| Self {
            class: index,
            a,
            units: first_unit..first_unit + (bs.len() * cs.len()) as u64,
            palindromes: cs.partition_point(|&c| c < class.first.palindromes),
            ds: [seconds.clone().filter(|&d| class.second.is_forward(d)).count(), seconds.len()],
            terms_before: previous
                .map_or(0, |unit_table| unit_table.terms_before(unit_table.units.end)),
            bs,
            cs,
        })
    }

    /// The row and column of one of its units.
    pub fn place_of(&self, unit: u64) -> (usize, usize) {
        let index = (unit - self.units.start) as usize;
        (index / self.cs.len(), index % self.cs.len())
    }

    pub fn unit_at(&self, row: usize, column: usize) -> u64 {
        self.units.start + (row * self.cs.len() + column) as u64
    }

    /// About how many terms the class has before a unit: a measure of the work.
    pub fn terms_before(&self, unit: u64) -> u64 {
        let in_row = |columns: usize| {
            let palindromes = columns.min(self.palindromes);
            palindromes * self.ds[0] + (columns - palindromes) * self.ds[1]
        };
        let (row, column) = self.place_of(unit);
        self.terms_before + (row * in_row(self.cs.len()) + in_row(column)) as u64
    }
}

impl TermPlan {
    pub const SIZES: RangeInclusive<usize> = 4..=32;

    pub fn new(size: usize) -> Self {
        let classes = Class::all(size);
        let mut unit_tables = Vec::new();
        for (index, class) in classes.iter().enumerate() {
            for a in 0..class.first.necklaces.len() {
                unit_tables.extend(UnitTable::new(&classes, index, a, unit_tables.last()));
            }
        }
        Self { size, classes, unit_tables }
    }

    pub fn unit_table_of(&self, unit: u64) -> &UnitTable {
        &self.unit_tables
            [self.unit_tables.partition_point(|unit_table| unit_table.units.end <= unit)]
    }

    pub fn unit_tables_of(&self, class: usize) -> &[UnitTable] {
        let before =
            |class| self.unit_tables.partition_point(|unit_table| unit_table.class < class);
        &self.unit_tables[before(class)..before(class + 1)]
    }

    /// A class's units, and about how many terms they hold.
    pub fn extent_of(&self, class: usize) -> (Range<u64>, u64) {
        let unit_tables = self.unit_tables_of(class);
        let last = &unit_tables[unit_tables.len() - 1];
        (unit_tables[0].units.start..last.units.end, last.terms_before(last.units.end))
    }

    /// A unit's terms, with their weights in parts of the [denominator](Numbering::denominator).
    pub fn terms_of(&self, unit: u64) -> impl Iterator<Item = (Term, u32)> {
        let unit_table = self.unit_table_of(unit);
        let class = &self.classes[unit_table.class];
        let (row, column) = unit_table.place_of(unit);
        let terms = (0..unit_table.ds[1])
            .map(move |d| [unit_table.a, unit_table.bs[row], unit_table.cs[column], d]);
        terms.map(|term| (term, class.weight(term))).filter(|&(_, weight)| weight > 0)
    }
}

impl Numbering for TermPlan {
    fn units(&self) -> u64 {
        self.unit_tables.last().map_or(0, |unit_table| unit_table.units.end)
    }

    /// On an even board, each solution is read from all four lattices.
    fn denominator(&self) -> u128 {
        if self.size.is_multiple_of(2) { 4 } else { 1 }
    }

    /// A subtotal counts solutions together with all their rotations and reflections. Those come in
    /// eights, or in twos and fours if a half turn leaves them unchanged. `docs/verifying.md`
    /// proves it.
    #[cfg(feature = "checkpoint")]
    fn divisor(&self, mut units: Range<u64>) -> u128 {
        let may_be_symmetric = |unit: u64| {
            let unit_table = self.unit_table_of(unit);
            let (class, (row, column)) =
                (&self.classes[unit_table.class], unit_table.place_of(unit));
            let [a, c] =
                [unit_table.a, unit_table.cs[column]].map(|rank| class.first.necklaces[rank]);
            let b = class.second.necklaces[unit_table.bs[row]];
            match self.size.is_multiple_of(2) {
                true => b == a.reversed(),
                false => [a, b, c].iter().all(|necklace| necklace.is_palindrome()),
            }
        };
        self.denominator() * if units.any(may_be_symmetric) { 2 } else { 8 }
    }

    /// Each class is cut into portions with equally many terms, and every shard gets as many
    /// portions of each class. So the costs of the classes need not be known. More portions even
    /// out the differences between terms, while longer ones make larger tiles.
    fn shard_of(&self, _piece: u64, first_unit: u64, shards: u64) -> u64 {
        let unit_table = self.unit_table_of(first_unit);
        let (units, terms) = self.extent_of(unit_table.class);
        let double_rounds = (units.end - units.start) / (2 * shards * LEAST_PORTION);
        let portions = shards * (2 * double_rounds).clamp(1, 32);
        let portion = u128::from(unit_table.terms_before(first_unit)) * u128::from(portions)
            / u128::from(terms);
        (deal(portion as u64, shards) + unit_table.class as u64 * (shards / 3 + 1)) % shards
    }
}
