//! `FromStr` for solutions and boards.

use std::str::FromStr;

use super::error::{ParseError, Parsed};
use super::{Placement, Purpose, Reader};
use crate::{Board, Solution};

impl Placement {
    /// The one placement among those read. A reader finds at least one, or fails.
    pub fn only(all: &[Self]) -> Parsed<&Self> {
        match all.get(1) {
            Some(second) => Err(second.place.error(
                "a second board starts here, but only one can be used; \
                     if both are lists of its queens, put them on one line",
            )),
            None => Ok(&all[0]),
        }
    }

    pub fn to_board(&self) -> Parsed<Board> {
        Board::new(self.size)
            .and_then(|board| board.given(self.queens.clone(), self.blocked.clone()))
            .map_err(|error| self.place.error(error.to_string()))
    }
}

pub(super) fn read_all(text: &str, purpose: Purpose) -> Parsed<Vec<Placement>> {
    let (mut reader, mut all) = (Reader::new(purpose), Vec::new());
    for line in text.lines().flat_map(|line| line.split('\r')) {
        all.extend(reader.read(line)?);
    }
    all.extend(reader.finish()?);
    Ok(all)
}

impl FromStr for Solution {
    type Err = ParseError;

    /// Reads one solution in any text format. The empty string is the solution of size 0.
    fn from_str(text: &str) -> Parsed<Self> {
        if text.is_empty() {
            return Ok(Self::found(&[]));
        }
        let all = read_all(text, Purpose::Check)?;
        let placement = Placement::only(&all)?;
        match placement.fault() {
            Some(fault) => Err(placement.place.error(fault.to_string())),
            None => Ok(Self::found(
                &placement.queens.iter().map(|queen| queen.column as u32).collect::<Vec<_>>(),
            )),
        }
    }
}

impl FromStr for Board {
    type Err = ParseError;

    /// Reads one board in any text format, where `*` or `#` blocks a square.
    ///
    /// ```
    /// let board: queens::Board = ".Q..\n....\n..#.\n....".parse()?;
    /// assert_eq!(queens::solutions(&board).count(), 1);
    /// # Ok::<(), queens::ParseError>(())
    /// ```
    fn from_str(text: &str) -> Parsed<Self> {
        Placement::only(&read_all(text, Purpose::Board { size: None })?)?.to_board()
    }
}
