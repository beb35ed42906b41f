//! Solutions and boards as text: writing every format, and reading them back.

mod heat_map;
mod read;
mod svg;
mod write;

pub use heat_map::heat_map;
pub use read::{
    Cause, ParseError, Placement, Placements, Rival, Skipped, Syntax, read_board, read_placements,
};
pub(crate) use svg::Selection;
pub use svg::picture;
pub use write::{Format, Writer};

/// The most rows of a board that is drawn square by square, written or read.
const MAX_DRAWN: usize = 2000;
/// The files of algebraic notation, a to z.
const FILES: usize = 26;
