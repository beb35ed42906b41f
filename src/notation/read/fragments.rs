//! Cutting a line of text into *fragments*: groups of numbers or symbols that belong together.
//!
//! Words, brackets and unusually wide gaps separate them. So `Solution 3: [2, 4, 1, 3]` has the two
//! fragments `3` and `2, 4, 1, 3`. Whether a fragment is a list of columns or a row of a drawing is
//! not known yet, so it keeps both readings.

use std::mem::replace;

use ecow::EcoString;
use logos::Logos;

use super::symbols::QUEENS;
use super::tokens::{Token, algebraic_square, are_symbols, could_name_squares, whole_number};
use super::{Cause, LEAST, Parsed, Place};
use crate::Solution;

/// The characters that separate fields. If a text has several, it is split at the first of these
/// that it has.
const DELIMITERS: [char; 5] = ['|', ';', ',', '&', '\t'];

/// What programs write for a missing value. By now, a dot stands for None, null and NaN.
const MISSING: [&str; 4] = [".", "NA", "N/A", "#N/A"];

/// How a fragment is written.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) enum Form {
    #[default]
    Bare,
    Bracketed,
    /// As one word, like ".Q.." or "2413".
    Spelled,
    /// A square like "b4", whose numbers are its rank and file.
    Algebraic,
    /// Two lone numbers, as in "row 1, column 2" or "q[1] = 2".
    Worded,
    Fen(EcoString),
}

#[derive(Clone, Debug, Default)]
pub(super) struct Fragment {
    /// What it holds as a list, and as a row of a drawing. Each is empty if it cannot be one.
    pub numbers: Vec<u32>,
    pub cells: Vec<char>,
    pub place: Place,
    /// For a message, if it is no placement: where its greatest number stands, and the place and
    /// number of its first empty field.
    pub greatest: Place,
    pub padding: Option<(Place, usize)>,
    pub form: Form,
    /// The last word before it on its line, and whether that is all that comes between.
    pub name: EcoString,
    pub is_in_sentence: bool,
    /// Fragments with the same number share a record: a line, or what braces hold.
    pub record: usize,
    /// Whether it follows a line without data, or the end of an outer bracket.
    pub follows_break: bool,
    pub follows_wide_gap: bool,
}

impl Fragment {
    pub fn width(&self) -> usize {
        self.numbers.len().max(self.cells.len())
    }

    pub fn has_the_two_numbers_of(&self, other: &Self) -> bool {
        self.width() == other.width()
            && self.has_two_numbers()
            && other.has_two_numbers()
            && other.numbers.iter().all(|one| self.numbers.contains(one))
    }

    /// Whether it repeats just two numbers, as a row of a board may.
    pub fn has_two_numbers(&self) -> bool {
        let mut others = self.numbers.iter().filter(|&number| *number != self.numbers[0]);
        others.next().is_some_and(|second| others.all(|number| number == second))
    }
}

#[derive(Default)]
pub(super) struct Fragments {
    pub ready: Vec<Fragment>,
    /// Whether there has been a word that is no part of a notation for squares.
    pub has_remark: bool,
    /// The surroundings of the next fragment, as far as they are known.
    next: Fragment,
    /// The memory address of the text at the next fragment's place. A field's column is worked out
    /// from its own address.
    origin: usize,
}

impl Fragments {
    /// Cuts a line into fragments. Returns whether it holds nothing but ordinary text.
    pub fn add_line(&mut self, text: &str, line: usize) -> Parsed<bool> {
        let (before, mut start, mut last) = (self.ready.len(), 0, Token::Close);
        self.next = Fragment {
            place: Place { line, column: 1 },
            record: self.next.record + 1,
            follows_break: self.next.follows_break,
            ..Fragment::default()
        };
        for (token, span) in Token::lexer(text).spanned() {
            let (token, word) = (token.unwrap_or(Token::Word), &text[span.clone()]);
            if token == Token::Number && whole_number(word).is_some()
                || token == Token::Text && (are_symbols(word) || MISSING.contains(&word))
            {
                continue;
            }
            let data = self.skip_spaces(&text[replace(&mut start, span.end)..span.start]);
            let is_keyed = token == Token::Tie && data.split_whitespace().count() < 3;
            match data.trim_matches([',', ' ']) {
                "" => self.next.follows_break |= word == "]" && last == Token::Close,
                // In "0: 1, 1: 3", each key starts afresh.
                _ if is_keyed => data.split([',', ' ']).try_for_each(|one| self.cut(one))?,
                _ => self.cut(data)?,
            }
            self.next.place.column += data.chars().count();
            self.add(token, word)?;
            last = token;
            self.next.place.column += word.chars().count();
            self.next.place.limit(self.ready.len(), Solution::MAX_SIZE, "items in a line")?;
        }
        let data = self.skip_spaces(&text[start..]);
        self.cut(if start > 0 { data.trim_end_matches(DELIMITERS) } else { data })?;
        self.next.follows_break |= self.ready.len() == before;
        let has_words = self.next.name.ends_with(|last: char| !last.is_numeric());
        let is_unread = self.ready[before..].iter().all(|fragment| fragment.width() == 1);
        if is_unread && could_name_squares(text) {
            return Place { line, column: 1 }.refuse(Cause::Unaccounted);
        }
        Ok(has_words && is_unread)
    }

    fn skip_spaces<'a>(&mut self, data: &'a str) -> &'a str {
        let rest = data.trim_start_matches(' ');
        self.next.place.column += data.len() - rest.len();
        self.origin = rest.as_ptr().addr();
        rest
    }

    fn add(&mut self, token: Token, word: &str) -> Parsed<()> {
        match token {
            Token::Square => {
                let (file, rank) =
                    algebraic_square(word.trim_matches(['♛', '♕', '.'])).unwrap_or((0, 1));
                self.push(Form::Algebraic, vec![rank as u32, file as u32 + 1], Vec::new());
            }
            Token::Subscripts => {
                let numbers = word.split(|c: char| !c.is_ascii_digit()).flat_map(str::parse);
                self.push(Form::Bracketed, numbers.collect(), Vec::new());
            }
            Token::Fen => self.push(Form::Fen(word.into()), Vec::new(), Vec::new()),
            Token::Garbled if self.next.name.is_empty() || word.contains('-') => {
                self.next.place.refuse(Cause::Unaccounted)?
            }
            Token::Open | Token::Close | Token::Tie => {
                self.next.record += usize::from(
                    word == "{"
                        && self.ready.last().is_some_and(|last| last.record == self.next.record),
                )
            }
            _ => {
                self.next.name =
                    EcoString::from(word.trim_end_matches([' ', ':', '='])).to_lowercase();
                let own_words = ["n", "q", "queen", "queens", "row", "col", "column"];
                self.has_remark |= !own_words.contains(&&*self.next.name);
            }
        }
        self.next.form = if token == Token::Open { Form::Bracketed } else { Form::Bare };
        self.next.is_in_sentence = token == Token::Text && word.ends_with(char::is_alphabetic);
        self.next.follows_wide_gap = false;
        Ok(())
    }

    /// Cuts some numbers and symbols at their widest gaps, again and again, until the gaps within
    /// each part are all alike.
    fn cut(&mut self, data: &str) -> Parsed<()> {
        let data = data.trim_matches(' ');
        self.next.is_in_sentence &= !data.starts_with(DELIMITERS);
        // A ruled table has no field outside its bars.
        let data = data.strip_prefix('|').unwrap_or(data);
        let data = data.strip_suffix('|').unwrap_or(data).trim_matches(' ');
        let delimiter = DELIMITERS.into_iter().find(|&delimiter| data.contains(delimiter));
        let fields = data.split(delimiter.unwrap_or(' ')).map(str::trim);
        // Spaces align, and so do tabs between many items.
        let is_aligned =
            delimiter.is_none_or(|one| one == '\t' && data.split_whitespace().nth(3).is_some());
        let fields = fields.filter(|field| !is_aligned || !field.is_empty());
        let fields = Vec::from_iter(fields.take(Solution::MAX_SIZE + 2));
        self.next.place.limit(
            fields.len().saturating_sub(1),
            Solution::MAX_SIZE,
            "items in a list",
        )?;
        let words = |field: &&str| {
            field.split([' ', '\t', ',', ';', '&']).filter(|word| !word.is_empty()).count()
        };
        let gaps = || data.split(|symbol| symbol != ' ').map(str::len).filter(|&gap| gap > 0);
        let widest = fields.iter().map(|field| field.chars().count()).max().unwrap_or(0);
        let wide_gap =
            gaps().max().filter(|&most| most > gaps().min().unwrap_or(0) + widest.min(4));
        let spelled = fields.iter().filter(|field| is_spelled(field)).count();
        let filled = fields.iter().filter(|field| !field.is_empty()).count();
        let parts = match (fields.iter().map(words).max().unwrap_or(0), wide_gap) {
            (2, _) if data.contains(' ') && fields.iter().any(|field| words(field) == 1) => {
                // The commas of "0,1 1,3" bind more tightly than its spaces.
                let mut last = ' ';
                data.split(|symbol| !" ,".contains(replace(&mut last, symbol)) && symbol == ' ')
                    .collect()
            }
            (1, Some(wide_gap)) if delimiter.is_none() => {
                data.split(&" ".repeat(wide_gap)).collect()
            }
            (2.., _) => fields.clone(),
            _ if is_numbered(&fields) => data.splitn(2, '.').collect(),
            _ if spelled > 0 && (spelled == filled || filled <= 3) => fields.clone(),
            _ => Vec::new(),
        };
        if parts.len() < 2 {
            return self.add_fields(&fields, !is_aligned);
        }
        let has_wide_gaps = data.contains("  ") && delimiter.is_none_or(|one| one == '\t');
        parts.into_iter().try_for_each(|part| {
            self.next.follows_wide_gap = has_wide_gaps;
            self.cut(part)
        })
    }

    fn add_fields(&mut self, fields: &[&str], is_delimited: bool) -> Parsed<()> {
        let (Place { line, column }, origin) = (self.next.place, self.origin);
        let place_of = |field: &str| Place {
            line,
            column: column + field.as_ptr().addr().saturating_sub(origin),
        };
        let gap = fields.iter().zip(1..).find(|(field, _)| field.is_empty());
        self.next.padding = gap.map(|(field, item)| (place_of(field), item));
        self.next.greatest = self.next.place;
        // Empty fields at the ends are padding, unless they may be empty squares.
        let filled = Vec::from_iter(fields.iter().copied().filter(|field| !field.is_empty()));
        let start = fields.iter().take_while(|field| field.is_empty()).count();
        let is_padded =
            (filled.len() > 2 || fields.len() < LEAST) && fields[start..].starts_with(&filled);
        let fields = if is_padded { &filled } else { fields };
        if let [word] = fields
            && (is_spelled(word) || !word.contains(char::is_numeric))
        {
            let numbers = word.chars().map(|digit| digit.to_digit(10)).collect::<Option<_>>();
            self.push(Form::Spelled, numbers.unwrap_or_default(), word.chars().collect());
            return Ok(());
        }
        let values = Vec::from_iter(fields.iter().map(|field| whole_number(field)));
        if let Some((field, _)) = fields.iter().zip(&values).max_by_key(|(_, value)| **value) {
            self.next.greatest = place_of(field);
        }
        // A wide cell, like "_Q_", is its queen or else its first symbol. A label is its last
        // digit.
        let cell = |(field, value): (&&str, &Option<u32>)| match value {
            Some(value) => char::from(b'0' + (value % 10) as u8),
            None => field
                .chars()
                .find(|&one| QUEENS.contains(one))
                .or(field.chars().next())
                .unwrap_or(' '),
        };
        let has_label = |at: usize| {
            at == 0 || at + 1 == values.len() && (values[at] == values[0] || values.contains(&None))
        };
        let is_drawn = (0..values.len()).all(|at| values[at] <= Some(1) || has_label(at));
        let count = values.iter().flatten().count();
        if count == values.len()
            || is_drawn && (values.len() >= LEAST || values.iter().max() <= Some(&Some(1)))
        {
            let cells = fields.iter().zip(&values).filter(|_| is_drawn).map(cell).collect();
            // After a bullet, as in "- 1", a number still stands alone.
            let numbers =
                values.iter().flatten().filter(|_| count == values.len() || values.len() == 2);
            let numbers = numbers.copied().collect();
            self.push(self.next.form.clone(), numbers, cells);
        } else if let Some(at) = values.iter().position(Option::is_none)
            && values.len() >= LEAST
            && (self.next.form == Form::Bracketed || is_delimited && lacks_an_item(fields, &values))
        {
            return place_of(fields[at]).malformed(format!(
                "item {} of this list is empty, or is no column number",
                at + 1
            ));
        } else {
            for numbers in values.split(Option::is_none) {
                self.push(Form::Bare, numbers.iter().flatten().copied().collect(), Vec::new());
            }
        }
        Ok(())
    }

    fn push(&mut self, form: Form, numbers: Vec<u32>, mut cells: Vec<char>) {
        // A row repeats some symbol, and has no digit above 1 but in its labels.
        let is_label = |cell: &char| matches!(cell, '2'..='9');
        let has_repeat = (1..cells.len().min(9)).any(|at| cells[..at].contains(&cells[at]));
        if cells.len() >= LEAST && !has_repeat
            || form == Form::Spelled && cells.iter().any(is_label)
        {
            cells.clear();
        }
        if !numbers.is_empty() || !cells.is_empty() || matches!(form, Form::Fen(_)) {
            self.ready.push(Fragment { numbers, cells, form, ..self.next.clone() });
            self.next.follows_break = false;
        }
    }
}

/// Whether fields are one list with a hole in it, and not lists that stand side by side.
fn lacks_an_item(fields: &[&str], values: &[Option<u32>]) -> bool {
    let greatest = values.iter().flatten().max().map_or(0, |&most| most as usize);
    let is_too_short = values.split(Option::is_none).all(|part| part.len() < greatest);
    greatest <= fields.len() && (is_too_short || fields.iter().any(|field| MISSING.contains(field)))
}

/// Whether a word may be a whole row or list, like ".Q..", "0100" or "2413".
fn is_spelled(word: &str) -> bool {
    let is_digits = word.len() <= 10 && word.bytes().all(|byte| byte.is_ascii_digit());
    let is_bits = word.bytes().all(|byte| b"01".contains(&byte));
    word.chars().count() >= LEAST && (is_digits || is_bits || whole_number(word).is_none())
}

/// Whether fields start like "1. 2 4 1 3".
fn is_numbered(fields: &[&str]) -> bool {
    matches!(fields, [first, second, ..] if first.ends_with('.') && second.parse::<u32>().is_ok())
        && whole_number(fields[0]).is_some()
}
