//! Gathering fragments into tables, and passing each table to the reader for its notation.
//!
//! One line often cannot be understood alone. `1 2 3 4` may be a faulty placement, or the header of
//! a drawn board, and `0 1 0 0` may be a row of one. So neighbouring fragments of the same kind and
//! width are collected into a *table* first. Headers, titles and ruled lines are recognised by how
//! they relate to its rows.

use std::mem::take;

use super::findings::Findings;
use super::fragments::{Form, Fragment};
use super::{Cause, LEAST, Parsed, Placement, Syntax, drawing, fen, lists, squares};
use crate::Square;

/// A table is read in parts once it has this many cells, so that a file can be of any length.
const BATCH: usize = 1 << 14;

#[derive(Default)]
pub(super) struct Tables {
    pub findings: Findings,
    rows: Vec<Fragment>,
    has_index: bool,
    /// The width of the last header. Rows that are no wider have no index.
    header_width: Option<usize>,
    /// The lines of dashes since the last row.
    rulings: usize,
    squares: Vec<Fragment>,
    /// The numbers that stand alone in the present record, which may be pairs.
    lone: Vec<Fragment>,
}

impl Tables {
    pub fn add(&mut self, fragment: Fragment) -> Parsed<()> {
        if self.lone.last().is_some_and(|last| last.record != fragment.record) {
            self.pair_lone_numbers()?;
        }
        let is_size = fragment.name == "n"
            || self.findings.is_start && fragment.record == 1 && fragment.name.is_empty();
        match (&fragment.form, &fragment.numbers[..]) {
            (Form::Fen(text), _) => self
                .end()
                .and_then(|()| self.findings.add(fen::read(text, fragment.place)?, None))?,
            (Form::Bare, &[size])
                if is_size && self.lone.last().is_none_or(|last| last.name != fragment.name) =>
            {
                self.end()?;
                self.findings.stated_size = Some(size as usize);
                self.lone.push(fragment);
            }
            // A solver lists every square's variable, as in "x[1,2] = 0", and 0 means no queen.
            (_, [0]) if self.is_lone_square_in(fragment.record) => drop(self.squares.pop()),
            (_, [_]) => self.lone.push(fragment),
            (_, [_, _]) => self.add_square(fragment)?,
            (_, flat @ [_, ..])
                if self.findings.syntax == Some(Syntax::Pairs) && flat.len() % 2 == 0 =>
            {
                let form = Fragment { numbers: Vec::new(), cells: Vec::new(), ..fragment.clone() };
                flat.chunks(2).try_for_each(|pair| {
                    self.add_square(Fragment { numbers: pair.into(), ..form.clone() })
                })?;
            }
            _ if fragment.width() >= LEAST => self.add_row(fragment)?,
            _ => self.findings.passed_over.push(fragment),
        }
        Ok(())
    }

    fn is_lone_square_in(&self, record: usize) -> bool {
        let in_record = self.squares.iter().rev().take(2).filter(|square| square.record == record);
        self.lone.is_empty() && in_record.map(|square| &square.form).eq([&Form::Bracketed])
    }

    fn is_drawn(&self, fragment: &Fragment) -> bool {
        let is_listed = self.findings.syntax.is_some_and(|syntax| syntax != Syntax::Board);
        fragment.numbers.is_empty() || !fragment.cells.is_empty() && !is_listed
    }

    /// Whether numbers that count up label the columns of `row`: it has an index, or lines up.
    fn is_heading(&self, labels: &Fragment, row: &Fragment) -> bool {
        let lines_up =
            (labels.form == Form::Spelled) == (row.form == Form::Spelled) && !row.follows_break;
        match (self.findings.syntax, row.width().checked_sub(labels.width())) {
            _ if !lists::counts_up(&labels.numbers) => false,
            (Some(Syntax::Columns), _) | (_, None | Some(3..)) => false,
            (Some(_), _) => true,
            (None, Some(margin)) if self.is_drawn(row) => margin > 0 || lines_up,
            (None, Some(margin)) => {
                margin == 1 && row.numbers[0] < 2 && [&labels.form, &row.form] == [&Form::Bare; 2]
            }
        }
    }

    fn add_row(&mut self, mut row: Fragment) -> Parsed<()> {
        if let Some(last) = self.rows.last() {
            if self.is_drawn(last)
                && drawing::is_rule(&row)
                && row.width() != last.width()
                && !drawing::is_rule(last)
            {
                self.rulings += 1;
                return Ok(());
            }
            row.follows_break |= last.record + 1 + take(&mut self.rulings) < row.record;
        }
        // A number beside a row labels it, and those on either side of it are no one list.
        self.lone.clear();
        if let Some(last) = self
            .findings
            .passed_over
            .last_mut()
            .filter(|last| last.numbers.last() != Some(&u32::MAX))
        {
            last.numbers.push(u32::MAX);
        }
        // Names like "c1, c2, c3, c4" head a table. So does a size, or a title like "v2".
        let is_title = match &self.squares[..] {
            [one] if one.form == Form::Algebraic => one.numbers[1] as usize > row.width(),
            [one] => one.form != Form::Bracketed,
            all @ [first, _, _, _, ..] if !self.is_drawn(&row) => all
                .iter()
                .all(|one| one.form == Form::Algebraic && one.numbers[1] == first.numbers[1]),
            _ => false,
        };
        self.squares.retain(|_| !is_title);
        self.end_squares()?;
        if self.rows.last().is_some_and(|last| {
            self.is_drawn(last)
                && last.width() > row.width()
                && !row.follows_break
                && self.is_heading(&row, last)
        }) {
            return Ok(());
        }
        let headings =
            self.rows.iter().rev().take_while(|last| self.is_heading(last, &row)).count();
        let header = self.rows.drain(self.rows.len() - headings..).next();
        // The "1000" of a sentence is no row of the board that follows it.
        let is_apart = |last: &Fragment| {
            row.follows_break || last.numbers.is_empty() != row.numbers.is_empty()
        };
        let is_apart = self.rows.last().is_some_and(is_apart);
        let shape = |fragment: &Fragment| {
            let is_figure = is_apart
                && fragment.is_in_sentence
                && fragment.form == Form::Spelled
                && !fragment.numbers.is_empty();
            (
                self.is_drawn(fragment),
                fragment.width(),
                is_figure,
                row.follows_break && !self.is_drawn(fragment) && fragment.has_two_numbers(),
            )
        };
        let is_full = self.rows.len() * row.width() > BATCH && self.rows.len() > 1;
        let last = self.rows.last();
        let goes_on = last.is_some_and(|last| {
            last.width() == row.width()
                && (!row.follows_break
                    || last.numbers.first().map(|&index| index.saturating_add(1))
                        == row.numbers.first().copied())
        });
        if headings > 0
            || last
                .is_none_or(|last| shape(last) != shape(&row) && !last.has_the_two_numbers_of(&row))
            || self.has_index && !goes_on && !self.is_drawn(&row)
        {
            self.end_table(Some(row.width()).filter(|_| !drawing::is_rule(&row)))?;
            self.header_width = header.map(|header| header.width());
            self.has_index = headings > 0 || self.has_index && goes_on;
        } else if is_full && (!self.is_drawn(&row) || self.is_between_boards(&row)) {
            self.end_table(None)?;
        }
        self.rows.push(row);
        Ok(())
    }

    /// Whether `row` follows a break, or a line that holds a whole board.
    fn is_between_boards(&self, row: &Fragment) -> bool {
        let Some([first, .., last]) = self.rows.rchunks_exact(row.width()).next() else {
            return false;
        };
        let is_one_line = first.record == last.record && last.record != row.record;
        row.follows_break && !last.follows_break || is_one_line && !last.follows_wide_gap
    }

    fn end_table(&mut self, next: Option<usize>) -> Parsed<()> {
        let mut rows = take(&mut self.rows);
        if !self.findings.is_start {
            drawing::redraw_two_numbers(&mut rows);
        }
        // A line or two of zeros and ones are no board.
        let is_short = rows.len() < 3 && rows.iter().all(|row| !row.numbers.is_empty());
        if !is_short && self.is_drawn(&rows[0]) {
            self.has_index = false;
            return drawing::read(&rows, &mut self.findings);
        }
        self.has_index = match self.findings.syntax {
            Some(syntax) => {
                syntax == Syntax::Numbered && rows.first().map(Fragment::width) != self.header_width
            }
            None => self.has_index || lists::has_index(&rows),
        };
        lists::read(&rows, next, self.has_index, &mut self.findings)
    }

    fn add_square(&mut self, mut square: Fragment) -> Parsed<()> {
        self.findings
            .passed_over
            .pop_if(|last| last.record == square.record && last.numbers.is_empty());
        self.findings.passed_over.append(&mut self.lone);
        if let [.., before, last] | [before @ last] = &self.squares[..] {
            square.follows_break |= last.record + 1 < square.record;
            let is_alike =
                last.form == square.form && (last.form != Form::Worded || last.name == square.name);
            let ends_line = before.record == last.record && last.record != square.record;
            if !is_alike || self.squares.len() > BATCH && (square.follows_break || ends_line) {
                self.end_squares()?;
            }
        }
        self.squares.push(square);
        Ok(())
    }

    fn end_squares(&mut self) -> Parsed<()> {
        let (most, mut all) = (self.squares.len().max(8) as u32, take(&mut self.squares));
        // The "v2" of a title is no square.
        all.retain(|one| {
            self.findings.is_start
                || one.form != Form::Algebraic
                || !one.is_in_sentence
                || one.numbers[1] <= most
        });
        let is_title = |one: &Fragment| {
            one.form == Form::Worded && (self.findings.size.is_some() || !self.rows.is_empty())
        };
        if squares::could_be_placement(&all) || self.findings.is_start && !all.iter().all(is_title)
        {
            return self.end_table(None).and_then(|()| squares::read(&all, &mut self.findings));
        }
        let named = all.iter().filter(|one| one.form == Form::Algebraic && !one.is_in_sentence);
        if named.count() >= LEAST {
            return all[0].place.refuse(Cause::Unaccounted);
        }
        all.retain(|one| one.form != Form::Algebraic);
        self.findings.passed_over.append(&mut all);
        Ok(())
    }

    /// Pairs a record's lone numbers from its end, since a label comes first.
    fn pair_lone_numbers(&mut self) -> Parsed<()> {
        let values = Vec::from_iter(self.lone.iter().map(|one| one.numbers[0]));
        if values.len() >= LEAST && lists::counts_up(&values) {
            self.lone.clear();
        }
        self.findings.passed_over.extend(self.lone.drain(..self.lone.len() % 2));
        take(&mut self.lone).as_chunks().0.iter().try_for_each(|[row, column]| {
            let (numbers, name) = (vec![row.numbers[0], column.numbers[0]], column.name.clone());
            self.add_square(Fragment { numbers, name, form: Form::Worded, ..row.clone() })
        })
    }

    /// Reads whatever has gathered.
    pub fn end(&mut self) -> Parsed<()> {
        self.pair_lone_numbers()?;
        self.end_squares()?;
        self.end_table(None)
    }

    /// Reads a board of under four rows. So little passes for one only if it is the whole text.
    pub fn read_tiny(&mut self, fragments: &[Fragment]) -> Parsed<()> {
        let is_aside = |one: &&Fragment| {
            one.numbers.is_empty()
                && one.width() > 0
                && (one.is_in_sentence || one.width() >= LEAST && drawing::is_rule(one))
        };
        let fragments = Vec::from_iter(fragments.iter().filter(|one| !is_aside(one)).cloned());
        let (heading, rows) =
            fragments.split_at(usize::from(fragments.len() > 1 && fragments[0].numbers.len() == 1));
        let is_heading = |one: &Fragment| one.numbers[0] as usize <= rows.len();
        let is_tiny = |one: &Fragment| (1..LEAST).contains(&one.width()) && !one.is_in_sentence;
        let is_square = rows.iter().all(|row| row.cells.len() == rows.len());
        match rows {
            _ if !heading.iter().all(is_heading) || !fragments.iter().all(is_tiny) => {}
            _ if self.findings.given_size >= Some(LEAST) => {}
            [one]
                if one.form == Form::Algebraic && one.numbers == [1, 1]
                    || one.cells.len() == 2 && one.cells[1] == 'Q' =>
            {
                self.findings.found.push_back(Placement::new(
                    one.place,
                    1,
                    vec![Square::new(0, 0)],
                ));
            }
            [one] if one.form != Form::Algebraic && !one.numbers.is_empty() => {
                self.findings.found.extend(lists::columns(one.place, &one.numbers))
            }
            _ if is_square => drawing::read(rows, &mut self.findings)?,
            _ => {}
        }
        Ok(())
    }
}
