//! Where and why text could not be read.

/// A place in a text, counted from 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Place {
    pub line: usize,
    pub column: usize,
}

impl Place {
    pub fn error(self, reason: impl Into<String>) -> ParseError {
        ParseError { place: self, reason: reason.into() }
    }
}

/// Text that is ambiguous, ragged or empty, or is not what was asked for.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {}, column {}: {reason}", place.line, place.column)]
pub struct ParseError {
    place: Place,
    reason: String,
}

impl ParseError {
    /// The line of the trouble, from 1.
    pub fn line(&self) -> usize {
        self.place.line
    }

    /// The column of the trouble, in characters from 1.
    pub fn column(&self) -> usize {
        self.place.column
    }
}

pub(super) type Parsed<T> = Result<T, ParseError>;
