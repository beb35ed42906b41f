//! One reader for every text format, as people really save and type them.
//!
//! It takes a line at a time and holds at most one board, so input can be endless. Lines are cut
//! into records of words; a record is a whole placement, a row of a drawn board, or labels. What
//! could mean two things is refused, with its line and column.

mod error;
mod grid;
mod lines;
mod one_line;
mod parse;
mod words;

#[cfg(all(test, feature = "cli"))]
mod tests;

pub use error::ParseError;
use error::{Parsed, Place};
use grid::{Cell, Grid, Row};
pub(crate) use one_line::algebraic_square;
use one_line::{integer, is_fen, is_plain};
use words::Record;

use crate::{Fault, Solution, Square};

/// Queens with nothing but spaces around them would each read as a 1×1 board.
const ADRIFT: &str = "it is unclear where these queens stand; draw empty squares as dots";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Purpose {
    /// Placements that claim to be solutions.
    Check,
    /// A partial board, whose size may be known already.
    Board { size: Option<usize> },
}

/// Queens and blocks as they were read, sound or not.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Placement {
    pub place: Place,
    pub size: usize,
    pub queens: Vec<Square>,
    pub blocked: Vec<Square>,
}

impl Placement {
    pub fn fault(&self) -> Option<Fault> {
        Fault::find(self.size, self.queens.iter().copied())
    }
}

/// The lines that were taken for titles or remarks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Skipped {
    pub first_line: usize,
    pub lines: usize,
}

pub(crate) struct Reader {
    purpose: Purpose,
    line: usize,
    record: Record,
    /// The brackets still open, and where the outermost is.
    depth: usize,
    opened_at: Place,
    grid: Grid,
    /// A line like "1 2 3 4", which is column labels if a board follows and otherwise a placement.
    counting_up: Option<Placement>,
    /// The number of column labels over the board being read.
    labelled_width: Option<usize>,
    /// The number of fields that a CSV header named.
    csv_width: Option<usize>,
    /// The board that the previous row completed. It is held back, since what comes next can show
    /// that it was cut wrongly.
    just_drawn: Option<(Placement, Option<Place>)>,
    /// Whether squares were listed, and the first prose that may change what they mean.
    has_listed_squares: bool,
    qualified_at: Option<Place>,
    ready: Vec<Placement>,
    has_found_any: bool,
    pub skipped: Option<Skipped>,
}

impl Reader {
    /// The longest line, or run of lines inside one pair of brackets.
    pub const MAX_BYTES: usize = 200 << 20;

    pub fn new(purpose: Purpose) -> Self {
        Self {
            purpose,
            line: 0,
            record: Record::default(),
            depth: 0,
            opened_at: Place::default(),
            grid: Grid::default(),
            counting_up: None,
            labelled_width: None,
            csv_width: None,
            just_drawn: None,
            has_listed_squares: false,
            qualified_at: None,
            ready: Vec::new(),
            has_found_any: false,
            skipped: None,
        }
    }

    /// An error at the start of the line that comes next.
    pub fn refuse_next_line(&self, reason: &str) -> ParseError {
        Place { line: self.line + 1, column: 1 }.error(reason)
    }

    /// Reads a line, without its ending, and yields the placements that are now certain.
    pub fn read(&mut self, line: &str) -> Parsed<impl Iterator<Item = Placement>> {
        self.line += 1;
        let line = words::plain(line);
        match self.depth {
            0 => self.outer_line(&line)?,
            _ => self.cut(&line)?,
        }
        if let Some(place) = self.qualified_at.filter(|_| self.has_listed_squares) {
            return Err(place.error(
                "it is unclear which squares are queens; list only those, on one line, \
                 or draw the board with Q for a queen and # for a block",
            ));
        }
        self.has_found_any |= !self.ready.is_empty();
        Ok(self.ready.drain(..))
    }

    /// Yields the last placements. Text with none at all is an error.
    pub fn finish(mut self) -> Parsed<Vec<Placement>> {
        if self.depth > 0 {
            return Err(self.opened_at.error("this bracket is never closed"));
        }
        self.end_drawing()?;
        if self.ready.is_empty() && !self.has_found_any {
            return Err(Place { line: 1, column: 1 }
                .error("there is no board here: it is empty, or only text"));
        }
        Ok(self.ready)
    }

    fn outer_line(&mut self, line: &str) -> Parsed<()> {
        let place = Place { line: self.line, column: 1 };
        if let Some(cells) = lines::fields(line, self.width_of_labels()) {
            let is_doubtful = !line.contains('|') && cells.iter().all(|&cell| cell == Cell::Empty);
            return self.row(Row { place, cells, filler: None, is_doubtful });
        }
        if line.trim().is_empty() {
            return self.pause();
        }
        if lines::is_rule(line, self.width_of_labels()) {
            return Ok(());
        }
        if let Some((label, data)) = lines::split_label(line) {
            self.pass_over(label, place);
            return self.cut(&data);
        }
        if lines::is_title(line) {
            self.pass_over(line, place);
            self.csv_width = lines::header_width(line);
            if self.csv_width.is_none() {
                self.skipped.get_or_insert(Skipped { first_line: self.line, lines: 0 }).lines += 1;
            }
            return self.end_drawing();
        }
        self.cut(line)
    }

    fn pass_over(&mut self, prose: &str, place: Place) {
        if self.purpose != Purpose::Check && lines::qualifies_squares(prose) {
            self.qualified_at.get_or_insert(place);
        }
    }

    /// Cuts a line into records. Brackets end one; so does the line's end, outside brackets.
    fn cut(&mut self, line: &str) -> Parsed<()> {
        for (character, column) in line.chars().chain(['\n']).zip(1..) {
            let place = Place { line: self.line, column };
            self.record.push(character, place);
            if self.record.len() > Solution::MAX_SIZE || self.record.bytes() > Self::MAX_BYTES {
                return Err(place.error(format!(
                    "too long: a board can have at most {} rows",
                    Solution::MAX_SIZE
                )));
            }
            if words::is_opening(character) {
                self.end_record()?;
                self.opened_at = if self.depth == 0 { place } else { self.opened_at };
                self.depth += 1;
            } else if words::is_closing(character) {
                self.depth = self
                    .depth
                    .checked_sub(1)
                    .ok_or_else(|| place.error("this bracket closes nothing"))?;
                let is_square = |text: &str| text.len() == 1 || Cell::spelled(text).is_some();
                let is_one_row = self.record.len() == 1 || self.record.texts().any(is_square);
                self.end_record()?;
                if !is_one_row {
                    self.end_drawing()?;
                }
            }
        }
        if self.depth == 0 { self.end_record() } else { Ok(()) }
    }

    fn end_record(&mut self) -> Parsed<()> {
        let mut record = std::mem::take(&mut self.record);
        let result = if record.len() > 0 { self.interpret(&record) } else { Ok(()) };
        record.clear();
        self.record = record;
        result
    }

    fn interpret(&mut self, record: &Record) -> Parsed<()> {
        let is_square = |text: &str| algebraic_square(text).is_some() && is_plain(text);
        let placement = if is_alphabet(record) {
            return self.labels(record.len(), None);
        } else if is_fen(record.word(0).text) {
            one_line::fen(record)?
        } else if record.texts().any(is_square) && !self.grid.is_begun() {
            self.has_listed_squares = true;
            one_line::algebraic(record, self.purpose)?
        } else if record.texts().all(|text| integer(text).is_some()) && !self.is_matrix_row(record)
        {
            let placement = self.columns(record)?;
            if placement.queens.iter().all(|queen| queen.row == queen.column) {
                return self.labels(placement.size, Some(placement));
            }
            placement
        } else {
            one_line::refuse_mistyped_columns(record)?;
            let rows = Row::all(record, self.width_of_labels())?;
            return rows.into_iter().try_for_each(|row| self.row(row));
        };
        self.end_drawing()?;
        self.ready.push(placement);
        Ok(())
    }

    /// How many column labels stand, or may stand, over the next row.
    fn width_of_labels(&self) -> Option<usize> {
        self.counting_up.as_ref().map(|labels| labels.size).or(self.labelled_width)
    }

    /// Whether a record of numbers is zeros and ones that stand for squares.
    fn is_matrix_row(&self, record: &Record) -> bool {
        let is_bit = |text: &str| integer(text) <= Some(1);
        let first = record.word(0).text;
        match (record.len(), self.width_of_labels()) {
            (1, _) => first.len() > 1 && first.bytes().all(|digit| b"01".contains(&digit)),
            (len, Some(width)) if len > width => {
                width > 1 && record.texts().skip(1).take(width).all(is_bit)
            }
            _ => {
                let has_zero = record.texts().any(|text| integer(text) == Some(0));
                record.texts().all(is_bit) && (has_zero || self.grid.is_begun())
            }
        }
    }

    fn columns(&self, record: &Record) -> Parsed<Placement> {
        match self.csv_width {
            Some(width) if width != record.len() => {
                let reason =
                    format!("this line has {} numbers, but the header names {width}", record.len());
                Err(record.word(0).place.error(reason))
            }
            _ => one_line::columns(record, self.purpose),
        }
    }

    /// Takes a line that may be column labels, over a board or under one.
    fn labels(&mut self, width: usize, or_else: Option<Placement>) -> Parsed<()> {
        if let (Some(above), Some(here)) = (&self.counting_up, &or_else)
            && (above.size, here.size) == (1, 1)
        {
            return Err(here.place.error(ADRIFT));
        }
        let was_labelled = self.just_drawn.as_ref().is_some_and(|(board, _)| board.size == width)
            || self.grid.is_begun();
        self.end_drawing()?;
        match or_else {
            Some(placement) if !was_labelled => self.counting_up = Some(placement),
            _ => self.labelled_width = Some(width),
        }
        Ok(())
    }

    fn row(&mut self, row: Row) -> Parsed<()> {
        if !row.is_doubtful {
            if let Some((board, parted_at)) = self.just_drawn.take() {
                if let Some(place) = parted_at {
                    return Err(place.error(
                        "it is unclear where this board ends: is a row missing above this line?",
                    ));
                } else if board.size == 1 {
                    return Err(row.place.error(ADRIFT));
                }
                self.ready.push(board);
            }
            if let Some(labels) = self.counting_up.take_if(|labels| labels.size == row.cells.len())
            {
                self.labelled_width = Some(labels.size);
            }
            self.ready.extend(self.counting_up.take());
        }
        self.grid.push(row)?;
        if self.grid.is_surely_whole() {
            let parted_at = self.grid.parted_at;
            self.just_drawn = self.grid.take(self.purpose)?.map(|board| (board, parted_at));
        }
        Ok(())
    }

    /// A blank line ends a board that is whole, and is passed over inside one that is not.
    fn pause(&mut self) -> Parsed<()> {
        if self.grid.is_begun() && !self.grid.is_whole() {
            self.grid.parted_at.get_or_insert(Place { line: self.line, column: 1 });
            return Ok(());
        }
        if self.just_drawn.is_some() || self.grid.is_whole() {
            return self.end_drawing();
        }
        self.grid = Grid::default();
        Ok(())
    }

    fn end_drawing(&mut self) -> Parsed<()> {
        self.ready.extend(self.just_drawn.take().map(|(board, _)| board));
        let drawn = self.grid.take(self.purpose)?;
        let labels = self
            .counting_up
            .take()
            .filter(|labels| drawn.as_ref().is_none_or(|board| board.size != labels.size));
        self.ready.extend(labels.into_iter().chain(drawn));
        self.labelled_width = None;
        Ok(())
    }
}

/// Whether a record is the column labels "a b c d".
fn is_alphabet(record: &Record) -> bool {
    let is_letter = |(text, letter): (&str, u8)| text.as_bytes().eq_ignore_ascii_case(&[letter]);
    (2..=super::FILES).contains(&record.len()) && record.texts().zip(b'a'..).all(is_letter)
}
