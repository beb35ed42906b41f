//! The ways in: many placements, one start board, and `FromStr`.

use std::io::Read;
use std::str::FromStr;

use super::findings::Findings;
use super::{ParseError, Parsed, Placement, Placements, Skipped, Syntax};
use crate::{Board, Solution};

/// Reads placements in any mix of notations and sizes. Name a `syntax` only to settle a
/// [`Cause::Ambiguous`](super::Cause::Ambiguous).
///
/// ```
/// let text = "Solution 1: [1, 3, 0, 2]\nSolution 2: a4 b3 c2 d1";
/// let mut placements = queens::notation::read_placements(text.as_bytes(), None);
/// assert_eq!(placements.next().unwrap()?.fault(), None);
/// assert!(placements.next().unwrap()?.fault().is_some());
/// # Ok::<(), queens::ParseError>(())
/// ```
pub fn read_placements<R: Read>(source: R, syntax: Option<Syntax>) -> Placements<R> {
    Placements::new(source, Findings { syntax, ..Findings::default() })
}

/// Reads one board to start from, and says which lines it passed over. If `size` is given, the
/// board must have it.
pub fn read_board(
    source: impl Read,
    size: Option<usize>,
    syntax: Option<Syntax>,
) -> Result<(Board, Option<Skipped>), ParseError> {
    let findings = Findings { syntax, is_start: true, given_size: size, ..Findings::default() };
    let mut placements = Placements::new(source, findings);
    let Placement { place, size: found, queens, blocked, .. } = only(&mut placements)?;
    if let Some(size) = size.filter(|&size| size != found) {
        return place.malformed(format!("this board is {found}×{found}, but n is {size}"));
    }
    let board = Board::new(found).and_then(|board| board.given(queens, blocked));
    Ok((board.or_else(|error| place.malformed(error))?, placements.skipped()))
}

fn only(placements: &mut Placements<impl Read>) -> Parsed<Placement> {
    let first = placements.next().expect("a text without a placement is an error")?;
    let reason = "a second board starts here, but only one can be used";
    placements.next().map_or(Ok(first), |second| second?.place.malformed(reason))
}

impl FromStr for Solution {
    type Err = ParseError;

    /// Reads one solution in any text format. The empty string is the solution of size 0.
    fn from_str(text: &str) -> Parsed<Self> {
        if text.is_empty() {
            return Ok(Self::found(&[]));
        }
        let one = only(&mut read_placements(text.as_bytes(), None))?;
        one.solution().or_else(|_| one.place.malformed(one.fault_in_words().unwrap_or_default()))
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
        read_board(text.as_bytes(), None, None).map(|(board, _)| board)
    }
}
