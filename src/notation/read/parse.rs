//! `FromStr` for solutions and boards.

use std::str::FromStr;

use super::{ParseError, Parsed, Placement, Purpose, Reader};
use crate::{Board, Solution};

impl Placement {
    /// The one placement among those read. A reader finds at least one, or fails.
    pub fn only(all: &[Self]) -> Parsed<&Self> {
        let reason = "a second board starts here, but only one can be used";
        all.get(1).map_or(Ok(&all[0]), |second| second.place.refuse(reason))
    }

    pub fn to_board(&self) -> Parsed<Board> {
        Board::new(self.size)
            .and_then(|board| board.given(self.queens.clone(), self.blocked.clone()))
            .map_err(|error| self.place.error(error.to_string()))
    }
}

pub(super) fn read_all(text: &str, purpose: Purpose) -> Parsed<Vec<Placement>> {
    let mut all = Vec::new();
    let accept = &mut |placement| all.push(placement);
    let mut reader = Reader::new(purpose, None, accept);
    text.lines().flat_map(|line| line.split('\r')).try_for_each(|line| reader.read(line))?;
    reader.finish().map(|()| all)
}

impl FromStr for Solution {
    type Err = ParseError;

    /// Reads one solution in any text format. The empty string is the solution of size 0.
    fn from_str(text: &str) -> Parsed<Self> {
        if text.is_empty() {
            return Ok(Self::found(&[]));
        }
        let all = read_all(text, Purpose::Check)?;
        let one = Placement::only(&all)?;
        let columns = Vec::from_iter(one.queens.iter().map(|queen| queen.column as u32));
        one.fault().map_or(Ok(Self::found(&columns)), |fault| one.place.refuse(fault.to_string()))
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
