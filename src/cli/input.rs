//! Reading a file or standard input, and wording the reader's errors with the command's flags.

use std::fmt::Display;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use clap::ValueEnum;

use super::failure::{Failure, Outcome};
use super::verbosity::Verbosity;
use queens::Board;
use queens::notation::{self, Cause, ParseError, Placement, Rival, Skipped, Syntax};

/// The values of `check --format` and `--board-format`.
#[derive(Clone, Copy, Debug, ValueEnum)]
pub(super) enum InputFormat {
    /// 2 4 1 3
    #[value(aliases = ["csv", "jsonl", "algebraic", "fen"])]
    Columns,
    /// The same, after an index or under a header
    Numbered,
    /// (1,2) (2,4) (3,1) (4,3)
    Pairs,
    /// Drawn, a row at a time, under any labels
    #[value(aliases = ["dots", "matrix", "json"])]
    Board,
}

impl InputFormat {
    fn syntax(self) -> Syntax {
        match self {
            Self::Columns => Syntax::Columns,
            Self::Numbered => Syntax::Numbered,
            Self::Pairs => Syntax::Pairs,
            Self::Board => Syntax::Board,
        }
    }
}

/// A file, or standard input if its path is `-`.
#[derive(Clone, Copy)]
pub(super) struct Input<'a>(pub &'a Path);

impl Input<'_> {
    fn name(self) -> String {
        if self.0 == "-" { "standard input".into() } else { self.0.display().to_string() }
    }

    fn failed(self, error: impl Display) -> Failure {
        Failure::usage(format!("cannot read {}: {error}", self.name()))
    }

    fn open(self) -> Outcome<Box<dyn Read>> {
        match self.0 == "-" {
            true => Ok(Box::new(io::stdin())),
            false => Ok(Box::new(File::open(self.0).map_err(|error| self.failed(error))?)),
        }
    }

    /// The bytes as UTF-8, if a mark says that they are UTF-16, and otherwise as they are.
    pub fn decoded(self) -> Outcome<impl Read> {
        Ok(encoding_rs_io::DecodeReaderBytes::new(self.open()?))
    }

    /// Words an error, naming the value of `flag` that picks each of two readings.
    fn refused(self, error: ParseError, flag: &str) -> Failure {
        let worded = |Rival(meaning, syntax)| match syntax {
            Some(syntax) => format!("{meaning} ({flag} {})", format!("{syntax:?}").to_lowercase()),
            None => meaning.to_string(),
        };
        let cause = match error.cause() {
            &Cause::Ambiguous(one, other) => {
                format!("this may be {}, or {}", worded(one), worded(other))
            }
            Cause::Io(error) => return self.failed(error),
            cause => cause.to_string(),
        };
        let (name, line, column) = (self.name(), error.line(), error.column());
        Failure::usage(format!("{name}: line {line}, column {column}: {cause}"))
    }

    /// Says what was not read, since a board that is badly mistyped looks like a remark.
    fn note(self, skipped: Option<Skipped>, verbosity: Verbosity) {
        let Some(Skipped { first_line, lines }) = skipped else { return };
        let more = if lines > 1 { format!(" and {} more", lines - 1) } else { String::new() };
        verbosity
            .note(format_args!("note: {}: skipped line {first_line}{more} as text", self.name()));
    }

    /// Hands over each placement as it is read.
    pub fn placements(
        self,
        format: Option<InputFormat>,
        verbosity: Verbosity,
        mut accept: impl FnMut(Placement) -> Outcome,
    ) -> Outcome {
        let mut all = notation::read_placements(self.open()?, format.map(InputFormat::syntax));
        all.try_for_each(|read| accept(read.map_err(|error| self.refused(error, "--format"))?))?;
        self.note(all.skipped(), verbosity);
        Ok(())
    }

    pub fn board(
        self,
        size: Option<usize>,
        format: Option<InputFormat>,
        verbosity: Verbosity,
    ) -> Outcome<Board> {
        let read = notation::read_board(self.open()?, size, format.map(InputFormat::syntax));
        let (board, skipped) = read.map_err(|error| self.refused(error, "--board-format"))?;
        self.note(skipped, verbosity);
        Ok(board)
    }
}
