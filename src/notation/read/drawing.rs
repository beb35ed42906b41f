//! Boards that are drawn a row at a time, with their labels, alone or side by side.

use std::mem::take;
use std::ops::Range;

use super::rows::{BLOCKS, CROSSES, LABEL, QUEENS, Row};
use super::{Findings, Parsed, Place, Placement, Purpose, Reading, is_valid};
use crate::Square;
use crate::notation::MAX_DRAWN;

/// Queens with nothing but spaces around them would each read as a 1×1 board.
const ADRIFT: &str = "it is unclear where these queens stand; draw empty squares as dots";

/// A line like "1 2 3 4": a placement, unless it labels the columns of a board.
pub(super) struct Heading {
    pub placement: Placement,
    pub width: usize,
    /// Unknown once a blank line parts it from any board.
    pub is_run_together: Option<bool>,
}

#[derive(Default)]
pub(super) struct Drawing {
    /// The board so far. A whole one waits here, as what comes next can show that it was cut wrongly.
    rows: Vec<Row>,
    headings: Vec<Heading>,
    /// Where a blank line parted its rows.
    parted_at: Option<Place>,
    /// Lines of several rows each, which may be boards side by side.
    shelf: Vec<Vec<Row>>,
}

impl Drawing {
    pub fn is_unfinished(&self) -> bool {
        !self.shelf.is_empty() || missing(self.rows.iter()) > 0
    }

    /// Takes the rows that stand on one line.
    pub fn line(&mut self, rows: Vec<Row>, is_wide: bool, found: &mut Findings) -> Parsed<()> {
        let is_ruling = rows.iter().all(|row| row.is_doubtful);
        if !is_ruling && self.shelf.first().is_some_and(|first| first.len() != rows.len()) {
            self.unshelve(found)?;
        }
        if is_ruling || rows.len() == 1 || self.shelf.len() > MAX_DRAWN {
            return rows.into_iter().try_for_each(|row| self.row(row, found));
        }
        self.shelf.push(rows);
        if missing(self.shelf.iter().map(|line| &line[0])) > 0 {
            return Ok(());
        }
        let down = |index: usize| Vec::from_iter(self.shelf.iter().map(|line| line[index].clone()));
        let [across, first] = [&self.shelf[0], &down(0)].map(|rows| board(rows, Purpose::Check));
        if across.is_err() || !is_valid(across) && (is_wide || is_valid(first)) {
            if !is_wide && self.shelf.len() == self.shelf[0].len() {
                let place = self.shelf[0][0].place;
                return place.either("rows in turn", "boards side by side, which take more space");
            }
            self.shelf = (0..self.shelf[0].len()).map(down).collect();
        }
        self.unshelve(found)
    }

    fn unshelve(&mut self, found: &mut Findings) -> Parsed<()> {
        take(&mut self.shelf).into_iter().flatten().try_for_each(|row| self.row(row, found))
    }

    pub fn row(&mut self, row: Row, found: &mut Findings) -> Parsed<()> {
        row.place.limit(row.symbols.len().saturating_sub(2).max(self.rows.len() / 3), MAX_DRAWN)?;
        let first = self.rows.iter().find(|first| !first.is_doubtful && !row.is_doubtful);
        if let Some(Row { place: Place { line, .. }, symbols, .. }) = first {
            let [width, expected] = [row.symbols.len(), symbols.len()];
            if missing(self.rows.iter()) > 0 && width != expected {
                let reason =
                    format!("this row is {width} wide, but that on line {line} is {expected}");
                return row.place.refuse(reason);
            } else if missing(self.rows.iter()) == 0 {
                match self.parted_at {
                    Some(place) => place.refuse("is a row missing above this blank line?")?,
                    None if expected == 1 => row.place.refuse(ADRIFT)?,
                    None => self.end(found)?,
                }
            }
        }
        self.rows.push(row);
        Ok(())
    }

    /// Takes a line that may be labels, over a board or under one.
    pub fn heading(&mut self, heading: Heading, found: &mut Findings) -> Parsed<()> {
        self.unshelve(found)?;
        let Placement { place, size, .. } = heading.placement;
        if size == 1 && self.rows.is_empty() && self.headings.iter().any(|last| last.width == 1) {
            return place.refuse(ADRIFT);
        }
        let is_under = board(&self.rows, Purpose::Check).is_ok_and(|one| one.size == heading.width);
        if !is_under {
            self.end(found)?;
        }
        self.headings.push(heading);
        if is_under { self.end(found) } else { Ok(()) }
    }

    /// Over a list that is set out otherwise, a heading may be the header of a table.
    pub fn drop_header(&mut self, width: usize, given: Option<Reading>) -> Parsed<()> {
        let is_bare = self.rows.is_empty() && self.shelf.is_empty();
        let header = self.headings.pop_if(|heading| is_bare && heading.width == width && width > 3);
        header.filter(|_| given != Some(Reading::Numbered)).map_or(Ok(()), |header| {
            let faulty = "a faulty placement (--format columns)";
            header.placement.place.either(faulty, "a header (--format numbered)")
        })
    }

    /// A blank line ends a board that is whole, and is passed over inside one that is not.
    pub fn pause(&mut self, place: Place, found: &mut Findings) -> Parsed<()> {
        self.unshelve(found)?;
        if squares(&self.rows).is_ok() {
            self.end(found)?;
        } else if self.is_unfinished() {
            self.parted_at.get_or_insert(place);
        } else {
            self.rows.clear();
            self.headings.iter_mut().for_each(|heading| heading.is_run_together = None);
        }
        Ok(())
    }

    /// A heading is labels if the rows have some too, or if it lines up with their squares.
    pub fn end(&mut self, found: &mut Findings) -> Parsed<()> {
        self.unshelve(found)?;
        let Self { rows, headings, .. } = take(self);
        let model = rows.iter().find(|row| !row.is_doubtful);
        // Ruling alone is no board, and no error.
        let is_board = model.is_some() || squares(&rows).is_ok();
        let board = is_board.then(|| board(&rows, found.purpose)).transpose()?;
        let is_trusted = found.purpose != Purpose::Check || found.given == Some(Reading::Board);
        for Heading { placement, width, is_run_together } in headings {
            let fits = |row: &Row| {
                row.symbols.len() > width || is_run_together == Some(row.is_run_together)
            };
            if board.as_ref().is_none_or(|board| board.size != width) {
                found.add(placement)?;
            } else if !is_trusted && width > 1 && !model.is_none_or(fits) {
                let labels = "labels (--format board)";
                return placement.place.either("a faulty placement (--format columns)", labels);
            }
        }
        board.map_or(Ok(()), |board| found.add(board))
    }
}

/// Where the rows have their squares: an edge that holds a number above 1 is labels.
fn span<'a>(mut rows: impl Iterator<Item = &'a Row> + Clone) -> Range<usize> {
    let left = rows.clone().any(|row| row.symbols.starts_with(LABEL));
    let right = rows.clone().any(|row| row.symbols.ends_with(LABEL));
    usize::from(left)..rows.next().map_or(0, |row| row.symbols.len() - usize::from(right))
}

/// How many more rows would make a square of those that are not in doubt.
fn missing<'a>(rows: impl Iterator<Item = &'a Row> + Clone) -> usize {
    let certain = rows.filter(|row| !row.is_doubtful);
    span(certain.clone()).len().saturating_sub(certain.count())
}

/// The board's rows, without labels; or else its width and height. A doubtful row belongs to it if
/// it lacks one, and if that is as wide as the others and drawn like them.
fn squares(all: &[Row]) -> Result<Vec<&str>, [usize; 2]> {
    let certain = || all.iter().filter(|row| !row.is_doubtful);
    let Some(model) = certain().next().or(all.last()) else { return Err([0, 0]) };
    let is_whole = !model.is_doubtful && missing(all.iter()) == 0;
    let is_foreign = |stroke: char| {
        let filler =
            certain().flat_map(|row| row.symbols.chars()).find(|&one| ".-_0 ".contains(one));
        !BLOCKS.contains(stroke) && filler.is_some_and(|filler| filler != stroke)
    };
    let fits = |row: &Row| {
        !is_whole
            && row.symbols.len() == model.symbols.len()
            && !row.symbols.starts_with(is_foreign)
    };
    let rows: Vec<_> = all.iter().filter(|row| !row.is_doubtful || fits(row)).collect();
    let mut span = span(rows.iter().copied());
    // The smallest boards have no label above 1.
    let edge = String::from_iter(rows.iter().flat_map(|row| row.symbols.chars().next()));
    if span.len() == rows.len() + 1
        && ["0", "1", "01"].contains(&&*edge)
        && model.symbols.parse::<u8>().is_err()
    {
        span.start = 1;
    }
    let inside = rows.iter().filter_map(|row| row.symbols.get(span.clone()));
    let inside: Vec<_> = inside.filter(|row| !row.contains(LABEL)).collect();
    let is_square = span.len() == rows.len() && inside.len() == rows.len();
    if is_square { Ok(inside) } else { Err([span.len(), rows.len()]) }
}

fn board(rows: &[Row], purpose: Purpose) -> Parsed<Placement> {
    let first = rows.iter().find(|row| !row.is_doubtful).or(rows.first());
    let place = first.map_or(Place { line: 1, column: 1 }, |row| row.place);
    let rows = squares(rows).or_else(|[width, height]| {
        place.limit(width, MAX_DRAWN)?;
        place.refuse(format!("this board is {width} wide and {height} high, but must be square"))
    })?;
    let (size, symbols) = (rows.len(), rows.concat());
    place.limit(size, MAX_DRAWN)?;
    let [queens, mut blocked, crosses] = [QUEENS, BLOCKS, CROSSES].map(|kind| {
        let found =
            symbols.bytes().enumerate().filter(|(_, symbol)| kind.as_bytes().contains(symbol));
        Vec::from_iter(found.map(|(at, _)| Square::new(at / size, at % size)))
    });
    if !queens.is_empty() || crosses.is_empty() {
        blocked.extend(crosses);
        Ok(Placement { place, size, queens, blocked })
    } else if purpose == Purpose::Check {
        Ok(Placement { place, size, queens: crosses, blocked })
    } else {
        place.refuse("X alone is ambiguous; write Q for a queen, or * or # for a blocked square")
    }
}
