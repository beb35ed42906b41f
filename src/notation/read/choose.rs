//! Choosing the notation of a run. The choice rests on how it is written, never on the verdict; and
//! if another reading would give a better one, it is refused.

use super::Reading::{Columns, Numbered, Pairs};
use super::drawing::{Drawing, Heading};
use super::lists::{columns, fen, is_fen, is_run_together};
use super::prose::Setting;
use super::rows::Row;
use super::squares::{self, Named};
use super::words::{Word, side_by_side};
use super::{Findings, Parsed, Placement, Purpose, Reading, is_valid};
use crate::Solution;

pub(super) struct Notations<'a> {
    pub found: Findings<'a>,
    pub drawing: Drawing,
    /// The squares since the last placement.
    pub squares: Vec<Named>,
    /// How many fields a CSV header named.
    pub fields: Option<usize>,
}

impl Notations<'_> {
    pub fn read(&mut self, run: &[Word], setting: &Setting) -> Parsed<()> {
        let stray = run.iter().find(|word| word.number().is_none());
        let columns = || run.iter().filter(|word| word.number() > Some(1)).count();
        let has_square = || run.iter().any(|word| Named::algebraic(word).is_some());
        if stray.is_none() && !self.is_matrix_row(run) {
            let mut parts = side_by_side(run);
            let most = Some(run.len() / parts.len());
            if let Some(heading) = self.heading(run, setting) {
                self.draw(|drawing, found| drawing.heading(heading, found))
            } else if parts.len() > 1 && run.iter().all(|word| word.number() <= most) {
                parts.try_for_each(|part| self.numbers(part, setting))
            } else {
                self.numbers(run, setting)
            }
        } else if run.len() > 3 && run.iter().all(|word| Named::joined(word).is_some()) {
            run.iter().filter_map(Named::joined).try_for_each(|pair| self.square(pair, setting))
        } else if is_fen(&run[0].text) {
            self.end().and_then(|()| self.found.add(fen(run)?))
        } else if has_square() && !self.drawing.is_unfinished() {
            run.iter().try_for_each(|word @ Word { text, .. }| match Named::algebraic(word) {
                Some(square) => self.square(square, setting),
                None => word.place().refuse(format!("'{text:.20}' is no square from a1 to z26")),
            })
        } else if let Some(word) = stray
            .filter(|word| 2 * columns() >= run.len().max(3) || word.text == "-1" && run.len() > 2)
        {
            word.place().refuse(format!("'{:.20}' is not a column number", word.text))
        } else {
            let rows = side_by_side(run).map(Row::all).collect::<Parsed<Vec<_>>>()?.concat();
            let is_wide = run[1..].iter().any(|word| word.mark == b' ' && word.spaces > 1);
            // Brackets around several rows hold a whole board.
            let is_board = setting.is_bracketed && rows.len() > 1;
            self.draw(|drawing, found| drawing.line(rows, is_wide, found))?;
            if is_board { self.end() } else { Ok(()) }
        }
    }

    /// Two numbers are a pair, unless they may draw a partial board of 2×2.
    fn is_pair(&self, run: &[Word]) -> bool {
        let is_unsized = self.found.purpose == Purpose::Board { size: None };
        run.len() == 2 && !(is_unsized && self.found.size.is_none())
    }

    /// Whether numbers are zeros and ones that stand for squares, perhaps between labels.
    fn is_matrix_row(&self, run: &[Word]) -> bool {
        let is_drawn = self.drawing.is_unfinished() || self.found.given == Some(Reading::Board);
        let is_bit = |word: &Word| word.number() <= Some(1);
        let is_row =
            |word: &Word| word.text.len() > 1 && word.text.trim_matches(['0', '1']).is_empty();
        match run {
            _ if self.found.given.is_some_and(|given| given != Reading::Board) => false,
            _ if !is_drawn && self.is_pair(run) => false,
            [size] if !is_drawn && ["10", "11"].contains(&&*size.text) => false,
            _ if run.iter().all(is_row) => true,
            [first, inner @ .., last] => {
                let zeros = run.iter().filter(|word| word.number() == Some(0)).count();
                let is_top_rank = zeros > 2 && first.number() >= Some(run.len() - 2);
                inner.iter().all(is_bit)
                    && (is_bit(last) || last.text == first.text)
                    && (is_drawn || is_top_rank || is_bit(first) && zeros > 0)
            }
            _ => false,
        }
    }

    /// Numbers that count up, perhaps over each of several boards.
    fn heading(&self, run: &[Word], setting: &Setting) -> Option<Heading> {
        let is_allowed =
            self.found.given.is_none_or(|given| matches!(given, Reading::Board | Numbered));
        let starts_well = run.len() == 1 || run[0].number() < Some(2) && !self.is_pair(run);
        let is_possible = setting.is_bare() && !setting.in_prose && is_allowed && starts_well;
        let placement = is_possible.then(|| columns(run, Purpose::Check).ok())??;
        let width = placement.queens.iter().map(|queen| queen.column + 1).max()?;
        let counts_up = placement.queens.iter().all(|queen| queen.column == queen.row % width);
        counts_up.then(|| Heading { placement, width, is_run_together: Some(is_run_together(run)) })
    }

    fn numbers(&mut self, run: &[Word], setting: &Setting) -> Parsed<()> {
        let (place, first, len) = (run[0].place(), run[0].number().unwrap_or(0), run.len());
        let Findings { purpose, given, count, .. } = self.found;
        if len == 1 && first > 1 && !is_run_together(run) {
            return self.end().and_then(|()| self.found.expect_size(first, place));
        } else if let Some(fields) = self.fields.filter(|&fields| fields != len) {
            return place.refuse(format!("this has {len} numbers, but the header names {fields}"));
        }
        let pairs = || run.chunks(2).map(Named::pair);
        let read = |reading| match reading {
            Pairs if len % 2 == 1 => place.refuse("these numbers do not make pairs"),
            Pairs => squares::placement(&Vec::from_iter(pairs()), purpose),
            Numbered if len > 1 && !setting.is_labelled => columns(&run[1..], purpose),
            _ => columns(run, purpose),
        };
        let joint = |index: usize| (run[index].mark, run[index].spaces.min(2));
        let is_paired = (2..len).all(|index| (joint(index) == joint(1)) == (index % 2 == 1));
        let fits_pairs = run.iter().all(|word| word.number() <= Some(len / 2));
        let may_be_numbered = len > 4 && setting.is_bare() && self.fields.is_none();
        let counts_lines = may_be_numbered && [count, count + 1, len - 1].contains(&first);
        let is_closer = |word: &Word| word.spaces + 1 < run[1].spaces || word.mark != run[1].mark;
        let is_apart = may_be_numbered && run[2..].iter().all(is_closer) && read(Numbered).is_ok();
        let shown = match given {
            Some(given) => given,
            _ if len % 2 == 0 && is_paired && (len == 2 || fits_pairs || run[1].mark != b' ') => {
                Pairs
            }
            _ if is_apart && (counts_lines || read(Columns).is_err()) => Numbered,
            _ => Columns,
        };
        let rivals = [(Columns, true), (Numbered, counts_lines), (Pairs, fits_pairs)];
        let is_better = |rival| rival != shown && is_valid(read(rival)) && !is_valid(read(shown));
        let name = |reading| format!("{reading:?} (--format {reading:?})").to_lowercase();
        let zeros = run.iter().filter(|word| word.number() == Some(0)).count();
        match rivals.into_iter().find(|&(rival, fits)| fits && given.is_none() && is_better(rival))
        {
            Some((rival, _)) => place.either(&name(shown), &name(rival)),
            _ if shown == Pairs && len % 2 == 0 => {
                pairs().try_for_each(|pair| self.square(pair, setting))
            }
            _ if given.is_none() && zeros > 2 && zeros == len - 1 => {
                place.either(&name(shown), "a drawn row, whose queen should be a 1")
            }
            _ => {
                let placement = read(shown);
                if let Ok(Placement { size, .. }) = placement
                    && (shown == Numbered || setting.is_labelled)
                {
                    self.drawing.drop_header(size, given)?;
                }
                self.end().and_then(|()| self.found.list(placement?, setting.is_set_off()))
            }
        }
    }

    fn square(&mut self, square: Named, setting: &Setting) -> Parsed<()> {
        if self.squares.last().is_none_or(|last| last.is_algebraic != square.is_algebraic) {
            self.end()?;
        }
        self.squares.push(Named { is_set_off: setting.is_set_off(), ..square });
        square.place.limit(self.squares.len(), Solution::MAX_SIZE)
    }

    /// A line whose squares make a whole placement stands apart from those around it.
    pub fn end_line(&mut self, line: usize) -> Parsed<()> {
        let (before, own) =
            self.squares.split_at(self.squares.partition_point(|one| one.place.line < line));
        if self.found.purpose == Purpose::Check && own.len() >= squares::reach(own).max(4) {
            squares::read(before, &mut self.found)?;
            squares::read(own, &mut self.found)?;
            self.squares.clear();
        }
        Ok(())
    }

    pub fn end_squares(&mut self) -> Parsed<()> {
        squares::read(&std::mem::take(&mut self.squares), &mut self.found)
    }

    pub fn draw(
        &mut self,
        step: impl FnOnce(&mut Drawing, &mut Findings) -> Parsed<()>,
    ) -> Parsed<()> {
        self.end_squares().and_then(|()| step(&mut self.drawing, &mut self.found))
    }

    /// Ends whatever is in progress.
    pub fn end(&mut self) -> Parsed<()> {
        self.draw(Drawing::end)
    }
}
