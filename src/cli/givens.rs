//! The flags that make a partial board.

use std::path::PathBuf;

use queens::{Board, Error, Square};

use super::failure::{Failure, Outcome};
use super::input::{Input, InputFormat};
use super::values;
use super::verbosity::Verbosity;

#[derive(clap::Args)]
#[command(next_help_heading = "Partial boards")]
pub(super) struct Givens {
    /// Queens to start with, like b4,d5 (rank 1 is the bottom row) or 5:2,4:4 (row:column from the
    /// top left)
    #[arg(long, value_name = "SQUARES")]
    place: Vec<String>,
    /// Squares that no queen may stand on
    #[arg(long, value_name = "SQUARES")]
    block: Vec<String>,
    /// A board to start from, in any text format; * or # blocks a square. N may then be left out
    #[arg(long, value_name = "FILE")]
    board: Option<PathBuf>,
    /// The notation of that file, where it could be read in two ways
    #[arg(
        long,
        value_name = "FORMAT",
        requires = "board",
        ignore_case = true,
        hide_short_help = true
    )]
    board_format: Option<InputFormat>,
}

impl Givens {
    pub fn is_any(&self) -> bool {
        !self.place.is_empty() || !self.block.is_empty() || self.board.is_some()
    }

    /// The file that is read, if any.
    pub fn files(&self) -> &[PathBuf] {
        self.board.as_slice()
    }

    pub fn board(&self, size: Option<usize>, verbosity: Verbosity) -> Outcome<Board> {
        let board = match (&self.board, size) {
            (Some(path), _) => Input(path).board(size, self.board_format, verbosity)?,
            (None, Some(size)) => Board::new(size)?,
            (None, None) => {
                return Err(Failure::usage(
                    "the board's size is missing; give N, like 8, or --board FILE",
                ));
            }
        };
        let squares = |lists: &[String]| {
            let lists = lists.iter().map(|list| values::squares(list, &board));
            lists.collect::<Result<Vec<_>, _>>().map(|lists| lists.concat()).map_err(Failure::usage)
        };
        let (queens, blocked) = (squares(&self.place)?, squares(&self.block)?);
        let as_typed = |square: Square| {
            let mut typed =
                self.place.iter().chain(&self.block).flat_map(|list| values::square_names(list));
            typed
                .find(|name| board.square(name) == Ok(square))
                .map_or(square.to_string(), String::from)
        };
        let given = board.clone().given(queens, blocked).map_err(|error| match error {
            Error::QueenOnBlock(square) => {
                Failure::usage(error.to_string().replace(&square.to_string(), &as_typed(square)))
            }
            error => error.into(),
        })?;
        if let Some(attack) = given.attack() {
            verbosity
                .warn(format_args!("{}, so there are no solutions", attack.in_words(as_typed)));
        }
        Ok(given)
    }
}

/// A board as JSON results name it, so that a partial board's count cannot pass for Q(n).
#[derive(serde::Serialize)]
pub(super) struct GivensJson {
    /// Each is a row and a column, from 1.
    pub placed: Vec<[usize; 2]>,
    pub blocked: Vec<[usize; 2]>,
}

impl From<&Board> for GivensJson {
    fn from(board: &Board) -> Self {
        let pair = |square: Square| [square.row + 1, square.column + 1];
        Self {
            placed: board.queens().map(pair).collect(),
            blocked: board.blocked().map(pair).collect(),
        }
    }
}
