//! Boards that are drawn a row at a time.

use super::error::{Parsed, Place};
use super::one_line::{integer, is_plain};
use super::words::{Record, Word};
use super::{Placement, Purpose};
use crate::Square;
use crate::notation::MAX_DRAWN;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Cell {
    Empty,
    Queen,
    Block,
    /// People write X for a queen, and also for a block.
    Cross,
}

impl Cell {
    pub fn of(symbol: char) -> Option<Self> {
        match symbol {
            '.' | '-' | '_' | '0' => Some(Self::Empty),
            'Q' | 'q' | '1' => Some(Self::Queen),
            '*' | '#' => Some(Self::Block),
            'X' | 'x' => Some(Self::Cross),
            _ => None,
        }
    }

    /// A square that takes a whole word, like "1.0" or "False".
    pub fn spelled(word: &str) -> Option<Self> {
        let number = integer(word).filter(|_| !is_plain(word));
        if number == Some(0) || word.eq_ignore_ascii_case("false") {
            Some(Self::Empty)
        } else {
            (number == Some(1) || word.eq_ignore_ascii_case("true")).then_some(Self::Queen)
        }
    }
}

#[derive(Debug)]
pub(super) struct Row {
    pub place: Place,
    pub cells: Vec<Cell>,
    /// How its empty squares are drawn, if its squares are run together.
    pub filler: Option<char>,
    /// It could as well be ruling or padding, like "----", "####" or ",,,".
    pub is_doubtful: bool,
}

impl Row {
    /// The rows in a record, less any labels at its ends. `labelled_width` is the number of
    /// column labels above, which tells a label of 0 or 1 from a square.
    pub fn all(record: &Record, labelled_width: Option<usize>) -> Parsed<Vec<Self>> {
        let all: Vec<Word> = record.words().collect();
        let words = without_labels(&all, labelled_width);
        if words.iter().all(|word| word.text.len() == 1) {
            Ok(vec![Self::new(words, false)?])
        } else if let Some(cells) = words.iter().map(|word| Cell::spelled(word.text)).collect() {
            Ok(vec![Self { place: words[0].place, cells, filler: None, is_doubtful: false }])
        } else {
            words.chunks(1).map(|word| Self::new(word, true)).collect()
        }
    }

    fn new(words: &[Word], is_run_together: bool) -> Parsed<Self> {
        let mut cells = Vec::new();
        for word in words {
            for (symbol, column) in word.text.chars().zip(word.place.column..) {
                let unknown = || {
                    let reason = format!(
                        "{symbol:?} does not belong here; write columns like 2 4 1 3, \
                         squares like b4 d3, or rows like .Q.# with a dot for an empty square"
                    );
                    Place { column, ..word.place }.error(reason)
                };
                cells.push(Cell::of(symbol).ok_or_else(unknown)?);
                if cells.len() > MAX_DRAWN {
                    return Err(words[0]
                        .place
                        .error(format!("a drawn board can be at most {MAX_DRAWN} squares wide")));
                }
            }
        }
        let text = if is_run_together { words[0].text } else { "" };
        let is_doubtful = is_run_together
            && ['-', '_', '*', '#']
                .iter()
                .any(|&stroke| text.chars().all(|symbol| symbol == stroke));
        let filler = text.chars().find(|&symbol| Cell::of(symbol) == Some(Cell::Empty));
        Ok(Self { place: words[0].place, cells, filler, is_doubtful })
    }
}

fn is_number(word: &Word) -> bool {
    integer(word.text).is_some()
}

/// Drops a row's number from its start, its end or both.
fn without_labels<'a>(words: &'a [Word<'a>], labelled_width: Option<usize>) -> &'a [Word<'a>] {
    let [first, .., last] = words else { return words };
    let (is_matrix, len) = (words.iter().all(is_number), words.len());
    // Among numbers, or where zeros stand for empty squares, only the width tells a label.
    let is_labelled = match is_matrix || words[1..].iter().any(|word| word.text == "0") {
        true => labelled_width.is_some_and(|width| len > width),
        false => true,
    };
    if is_labelled && is_number(first) {
        let has_room = labelled_width.map_or(!is_matrix, |width| len == width + 2);
        let is_repeated = len > 2 && has_room && first.text == last.text;
        &words[1..len - usize::from(is_repeated)]
    } else if is_labelled
        && is_number(last)
        && words.iter().filter(|word| is_number(word)).count() == 1
    {
        &words[..len - 1]
    } else {
        words
    }
}

/// The rows of a board so far.
#[derive(Debug, Default)]
pub(super) struct Grid {
    rows: Vec<Row>,
    certain: usize,
    /// Where blank lines or brackets parted its rows.
    pub parted_at: Option<Place>,
}

impl Grid {
    fn first_certain(&self) -> Option<&Row> {
        self.rows.iter().find(|row| !row.is_doubtful)
    }

    pub fn is_begun(&self) -> bool {
        self.certain > 0
    }

    pub fn push(&mut self, row: Row) -> Parsed<()> {
        if let Some(first) = self
            .first_certain()
            .filter(|first| !row.is_doubtful && first.cells.len() != row.cells.len())
        {
            let (width, expected, line) = (row.cells.len(), first.cells.len(), first.place.line);
            return Err(row.place.error(format!(
                "this row is {width} wide, but the one on line {line} is {expected}"
            )));
        }
        if self.rows.len() > 3 * MAX_DRAWN {
            return Err(row
                .place
                .error(format!("a drawn board can have at most {MAX_DRAWN} rows")));
        }
        self.certain += usize::from(!row.is_doubtful);
        self.rows.push(row);
        Ok(())
    }

    /// Whether it is square even without its doubtful rows.
    pub fn is_surely_whole(&self) -> bool {
        self.first_certain().is_some_and(|first| first.cells.len() == self.certain)
    }

    /// The rows that belong to the board. A doubtful one does if it is as wide as the others and
    /// drawn like them.
    fn members(&self) -> impl Iterator<Item = &Row> + Clone {
        let (model, is_whole) = (self.first_certain().or(self.rows.last()), self.is_surely_whole());
        let filler = self.rows.iter().filter(|row| !row.is_doubtful).find_map(|row| row.filler);
        self.rows.iter().filter(move |row| {
            let fits = model.is_some_and(|model| model.cells.len() == row.cells.len());
            let is_alike = row.filler.is_none() || row.filler == filler || self.certain == 0;
            !row.is_doubtful || !is_whole && fits && is_alike
        })
    }

    pub fn is_whole(&self) -> bool {
        self.members().next().is_some_and(|first| first.cells.len() == self.members().count())
    }

    /// Takes the board out. Ruling alone is no board, and no error.
    pub fn take(&mut self, purpose: Purpose) -> Parsed<Option<Placement>> {
        let grid = std::mem::take(self);
        let Some(first) = grid.members().next().filter(|_| grid.is_begun() || grid.is_whole())
        else {
            return Ok(None);
        };
        let (place, size, height) = (first.place, first.cells.len(), grid.members().count());
        if height != size {
            return Err(place.error(format!(
                "this board is {size} wide and {height} high, but must be square"
            )));
        }
        let squares_of = |kind: Cell| {
            let cells = grid.members().enumerate().flat_map(|(row, cells)| {
                cells
                    .cells
                    .iter()
                    .enumerate()
                    .map(move |(column, &cell)| (Square::new(row, column), cell))
            });
            cells.filter(|&(_, cell)| cell == kind).map(|(square, _)| square).collect::<Vec<_>>()
        };
        let (mut queens, mut blocked, crosses) =
            (squares_of(Cell::Queen), squares_of(Cell::Block), squares_of(Cell::Cross));
        match (queens.is_empty() && !crosses.is_empty(), purpose) {
            (false, _) => blocked.extend(crosses),
            (true, Purpose::Check) => queens = crosses,
            (true, Purpose::Board { .. }) => {
                let row = grid.members().nth(crosses[0].row).unwrap_or(first);
                return Err(row.place.error(
                    "X alone is ambiguous; write Q for a queen, or * or # for a blocked square",
                ));
            }
        }
        Ok(Some(Placement { place, size, queens, blocked }))
    }
}
