//! The partial sums of plan 2, for people who want to check a count: any one term, or all the terms
//! of a piece.

use std::collections::BTreeMap;
use std::sync::Mutex;

use super::Counter;
use crate::checkerboard::TermDriver;
use crate::plan::checkerboard_2::Necklace;
use crate::plan::{Numbering, Pieces};
use crate::run::{Crew, Method};
use crate::{Board, Error};

/// An exact part of a count. It shows in its lowest terms, like `5/2` or `4`.
pub type Share = num_rational::Ratio<u128>;

/// The terms that plan 2 adds up, so that others can check them. `docs/verifying.md` defines them.
///
/// ```
/// let audit = queens::Audit::new(8)?;
/// assert_eq!(audit.term("1010,1010,1100,1100", &queens::Counter::new())?, 136);
/// # Ok::<(), queens::Error>(())
/// ```
pub struct Audit {
    driver: TermDriver,
    pieces: Pieces,
}

/// Over all pieces, weight × value adds up to Q(n).
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct WeightedTerm {
    /// As [`Audit::term`] reads it.
    pub term: String,
    /// How many terms it stands for, by symmetry.
    pub weight: Share,
    /// The term's value.
    pub value: u128,
}

impl Audit {
    /// Of an empty board, from n = 4 to 32.
    pub fn new(size: usize) -> Result<Self, Error> {
        Counter::new().plan(2).job(&Board::new(size)?)?;
        let driver = TermDriver::new(size);
        Ok(Self { pieces: Pieces::new(driver.plan.units()), driver })
    }

    /// The number of pieces. They are numbered from 0.
    pub fn pieces(&self) -> u64 {
        self.pieces.all().end
    }

    /// The number of units.
    pub fn units(&self) -> u64 {
        self.pieces.units
    }

    /// The units in each piece but the last.
    pub fn units_per_piece(&self) -> u64 {
        self.pieces.length
    }

    /// Counts a term like `1010,1010,1100,1100`, whose necklaces may be in any rotation.
    pub fn term(&self, text: &str, counter: &Counter) -> Result<u128, Error> {
        let necklaces = parse(self.driver.plan.size, text).map_err(Error::InvalidOption)?;
        counter.in_pool(|| {
            self.driver.term(necklaces, &counter.setup(Method::Fastest)?, &counter.cancel)
        })
    }

    /// Counts a piece's terms, and returns them in order.
    pub fn piece(&self, piece: u64, counter: &Counter) -> Result<Vec<WeightedTerm>, Error> {
        counter.in_pool(|| self.terms_of(piece, counter))
    }

    fn terms_of(&self, piece: u64, counter: &Counter) -> Result<Vec<WeightedTerm>, Error> {
        let plan = &self.driver.plan;
        if !self.pieces.all().contains(&piece) {
            let last = self.pieces.all().end - 1;
            let reason = format!("there is no piece {piece}; n = {} has 0 to {last}", plan.size);
            return Err(Error::InvalidOption(reason));
        }
        let found = Mutex::new(BTreeMap::new());
        let todo = self.pieces.units_of(piece).into();
        let crew = Crew::new(&counter.cancel);
        self.driver.count_terms(
            &todo,
            &counter.setup(Method::Fastest)?,
            &crew,
            |unit, terms| {
                let class = &plan.classes[plan.unit_table_of(unit).class];
                let spelled = terms.iter().map(|one| WeightedTerm {
                    term: class.necklaces(one.term).map(|necklace| necklace.to_string()).join(","),
                    weight: Share::new(one.weight.into(), plan.denominator()),
                    value: one.value,
                });
                found.lock().expect("a worker panicked").insert(unit, spelled.collect::<Vec<_>>());
            },
        )?;
        Ok(found.into_inner().expect("a worker panicked").into_values().flatten().collect())
    }
}

fn parse(size: usize, text: &str) -> Result<[Necklace; 4], String> {
    let words: Vec<_> = text.split(',').map(str::trim).collect();
    let [a, b, c, d] = words[..] else {
        return Err(format!(
            "a term is four necklaces with commas between them, not {}",
            words.len()
        ));
    };
    let necklace = |name: char, word: &str, length: usize| {
        if let Some(stray) = word.chars().find(|digit| !matches!(digit, '0' | '1')) {
            return Err(format!("necklace {name} holds {stray:?}; write only 0 and 1"));
        }
        if word.len() != length {
            let found = word.len();
            return Err(format!(
                "necklace {name} has length {found}, but n = {size} needs {length}"
            ));
        }
        let set = word.bytes().rev().fold(0, |set, digit| set << 1 | u32::from(digit - b'0'));
        Ok(Necklace::new(set, length))
    };
    let [short, long] = [size / 2, size.div_ceil(2)];
    let term = [
        necklace('A', a, short)?,
        necklace('B', b, long)?,
        necklace('C', c, short)?,
        necklace('D', d, long)?,
    ];
    let ones = term.map(Necklace::ones);
    let fitting = [0, size % 2, 0, size % 2].map(|more| ones[0] + more);
    if ones != fitting {
        return Err(format!(
            "the necklaces have {ones:?} ones, but with this A they need {fitting:?}"
        ));
    }
    Ok(term)
}
