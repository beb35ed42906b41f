//! Finding the solution that has a given number, without listing those before it.
//!
//! Think of a count as a lottery. A unit of work holds as many *tickets* as its subtotal, and the
//! tickets of all units are numbered on from each other. A unit hands its tickets on to its parts,
//! in a fixed order and as many to each as it counts, and so on down to single solutions. To find
//! who holds a ticket, only the parts on the way to it have to be counted again.

use super::{Crew, Driver, Setup};
use crate::{Error, Square};

/// A driver that can find the solutions that hold given tickets. Which solution holds which ticket
/// must not depend on the setup.
pub(crate) trait Finder: Driver {
    /// Fills in every draw. Each unit comes with its own tickets, and the units are in order.
    fn find(&self, units: Vec<(u64, Tickets)>, setup: &Setup, crew: &Crew) -> Result<(), Error>;
}

/// A ticket, and the solution that holds it once that is found.
#[derive(Clone, Debug)]
pub(crate) struct Draw {
    pub ticket: u128,
    pub queens: Vec<Square>,
}

/// A run of tickets with consecutive numbers, and the draws that fell on them.
pub(crate) struct Tickets<'a> {
    first: u128,
    /// In order of their tickets.
    draws: &'a mut [Draw],
}

impl<'a> Tickets<'a> {
    /// All tickets of a count. The draws must be in order of their tickets.
    pub fn new(draws: &'a mut [Draw]) -> Self {
        Self { first: 0, draws }
    }

    /// Takes the next `count` tickets off, and returns them if any of them was drawn.
    pub fn take(&mut self, count: u128) -> Option<Self> {
        let first = self.first;
        self.first += count;
        let drawn = self.draws.partition_point(|draw| draw.ticket < self.first);
        let draws = self.draws.split_off_mut(..drawn)?;
        (drawn > 0).then_some(Self { first, draws })
    }

    /// Whether none of the tickets that are left was drawn.
    pub fn is_empty(&self) -> bool {
        self.draws.is_empty()
    }

    /// Says that the solution with these queens holds all of the tickets.
    pub fn award(self, queens: &[Square]) {
        self.draws.iter_mut().for_each(|draw| draw.queens = queens.to_vec());
    }

    /// Shares the tickets among solutions that hold `each` apiece. `queens_of` gives a solution by
    /// its place among them, from 0.
    pub fn award_each<E>(
        self,
        each: u128,
        mut queens_of: impl FnMut(u128) -> Result<Vec<Square>, E>,
    ) -> Result<(), E> {
        for draw in self.draws {
            draw.queens = queens_of((draw.ticket - self.first) / each)?;
        }
        Ok(())
    }
}
