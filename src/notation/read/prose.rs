//! Telling prose from data. What is skipped must hold nothing that looks like a placement.

use std::collections::BTreeSet;

use ecow::EcoString;

use super::lists::{columns, is_fen, is_run_together};
use super::rows::{is_square, symbol};
use super::squares::Named;
use super::words::Word;
use super::{Parsed, Place, Purpose, is_valid};

/// Beside these, a number is a figure.
const FIGURES: &str = "total count number solutions found of no time seconds ms s nodes steps seed n \
    size attempts backtracks branches calls conflicts failures inferences iterations lips visited";
/// These cannot change what a partial board's squares mean.
const HARMLESS: &str = "a an answer array at board by case chessboard columns example fen given initial is \
    level my n number of on partial place placed placement position problem puzzle q qs queen queens row \
    rows size solution start starting test the to total with x";

/// Whether a word, less its digits and decoration, is in a list.
pub(super) fn is_among(list: &str, word: &str) -> bool {
    let word = word.trim_matches(|symbol: char| !symbol.is_alphabetic());
    list.split(' ').any(|known| known.eq_ignore_ascii_case(word))
}

pub(super) fn is_harmless(word: &str) -> bool {
    let is_known = |part: &str| !part.contains(char::is_alphabetic) || is_among(HARMLESS, part);
    is_figure(word) || word.split(['-', '_']).all(is_known)
}

/// Like "8x8", "2021-06-15" or "0.5ms".
fn is_figure(word: &str) -> bool {
    let is_size = word.split_once(['x', 'X']).is_some_and(|(rows, columns)| rows == columns);
    let is_date = matches!(word.as_bytes(), [b'2', b'0', _, _, b'-', _, _, b'-', ..]);
    word.starts_with(char::is_numeric)
        && (is_size || is_date || is_among("s ms us ns st nd rd th", word))
}

/// Data, perhaps with a slip in it, like ".Z.Q", "123l", "oQoo" or "2-4-1-3".
fn is_like_data(word: &str) -> bool {
    let count = |test: fn(char) -> bool| word.chars().filter(|&symbol| test(symbol)).count();
    let strangers = Vec::from_iter(word.chars().filter(|&symbol| !is_square(symbol)).take(99));
    let digits = word.split(|symbol: char| !symbol.is_numeric()).filter(|part| part.len() == 1);
    2 * count(is_square) > count(|_| true)
        || (1..=count(char::is_numeric)).contains(&count(char::is_alphabetic))
        || strangers.len() > 2 && strangers.iter().all(|&other| other == strangers[0])
        || digits.count() > 3
}

/// Whether it is a word of a sentence, or the name of what follows.
pub(super) fn is_prose(Word { text, is_name, .. }: &Word) -> bool {
    let is_short = text.trim_end_matches(char::is_numeric).len() < text.len().clamp(2, 3);
    let is_data = || is_short || symbol(text).is_some() || is_fen(text) || is_like_data(text);
    text.contains(char::is_alphabetic) && (*is_name || !is_data())
        || text.len() > 1 && is_figure(text)
}

/// What stands around a run.
#[derive(Clone, Debug, Default)]
pub(super) struct Setting {
    pub in_prose: bool,
    pub is_bracketed: bool,
    /// After a colon or an equals sign, and after a number such as "3:".
    pub is_labelled: bool,
    pub is_numbered: bool,
    /// The last word of prose before it, and the first after.
    pub before: EcoString,
    pub after: EcoString,
}

impl Setting {
    /// Whether it is surely meant as a placement, if it looks like one.
    pub fn is_set_off(&self) -> bool {
        !self.in_prose || self.is_bracketed || self.is_labelled && self.after.is_empty()
    }

    pub fn is_bare(&self) -> bool {
        !self.is_bracketed && !self.is_numbered
    }

    /// Whether a run among prose looks like a placement, or a part of one. `found` came before it.
    pub fn shows_placement(&self, run: &[Word], found: usize) -> Parsed<bool> {
        for digits in run.chunks(1).filter(|word| is_run_together(word)) {
            if self.shows_digits(&digits[0], found)? {
                return Ok(true);
            }
        }
        let count = |test: &dyn Fn(&Word) -> bool| run.iter().filter(|word| test(word)).count();
        let (len, numbers) = (run.len(), count(&|word| word.number().is_some()));
        let small = count(&|word| word.number().is_some_and(|number| number <= len));
        let is_drawn = |text: &str| text.chars().all(is_square) || symbol(text) == Some('0');
        let drawn = count(&|word| is_drawn(&word.text) || symbol(&word.text) == Some('1'));
        // Like "2, 4, _, _" or "1-2 2-4 3-1 4-3".
        let is_terse = |word: &Word| word.text.split(['-', '/']).all(|part| part.len() < 3);
        let digits = count(&|word| word.text.contains(char::is_numeric));
        let is_gappy = self.is_set_off() && digits > 0 && count(&is_terse) == len;
        let is_long_row = self.is_numbered && run[0].text.len() > 1;
        let least = if self.is_set_off() || is_among("queen at on", &self.before) { 1 } else { 2 };
        Ok(match len {
            2 if numbers == 2 => self.is_bracketed || self.is_numbered && run[1].mark != b':',
            _ if drawn == len && self.is_set_off() && (len > 3 || is_long_row) => true,
            _ if numbers == len => 2 * small >= len && len + usize::from(self.is_set_off()) > 3,
            4.. if small > 2 || is_gappy || count(&|word| "QqX".contains(&*word.text)) > 0 => true,
            _ if count(&|word| Named::algebraic(word).is_some()) >= least => true,
            _ => count(&|word| word.number().is_none() && self.shows_row(&word.text)) > 0,
        })
    }

    /// Whether one word may be a row or a whole placement, like ".Q..", "2-4-1-3" or FEN.
    fn shows_row(&self, word: &str) -> bool {
        let has_digits = word.matches(char::is_numeric).count() > 3 && !word.contains('.');
        let is_value = self.is_labelled && word.contains(char::is_alphabetic);
        let is_likely = has_digits || is_value || word.contains(['Q', 'q']);
        is_fen(word) || word.len() > 3 && is_like_data(word) && is_likely
    }

    /// Tells "Total: 14200" and "Solution 1234" from "Solution: 15863724".
    fn shows_digits(&self, word @ Word { text, .. }: &Word, found: usize) -> Parsed<bool> {
        let digits = (b'0'..=b'0' + text.len() as u8).filter(|one| text.as_bytes().contains(one));
        let slips = text.len().saturating_sub(digits.count());
        let is_solution = is_valid(columns(std::slice::from_ref(word), Purpose::Check));
        let is_value = self.is_labelled || is_among("is was", &self.before);
        let is_answer = is_value && is_among("answer solution placement position", &self.before);
        let is_named = is_answer || is_value && is_among("q qs queens board result", &self.before);
        let is_index =
            word.number() <= Some(found + 1) || matches!(word.number(), Some(2000..2100));
        let is_figure = is_among(FIGURES, &self.before) || is_among(FIGURES, &self.after);
        if is_figure || is_index && !is_value {
            Ok(false)
        } else if is_solution || slips == 0 && is_named || self.is_numbered && self.is_set_off() {
            Ok(true)
        } else if slips < 2 || is_answer {
            word.place().either("a figure", "a faulty placement; put that on a line of its own")
        } else {
            Ok(false)
        }
    }
}

/// Numbers that were skipped since the last placement, each with the word before it.
#[derive(Default)]
pub(super) struct Strays(Vec<(EcoString, usize, Place)>);

impl Strays {
    pub fn add(&mut self, run: &[Word], Setting { before, after, .. }: &Setting) -> Parsed<()> {
        let name = EcoString::from(before.trim_end_matches(char::is_numeric));
        let stray = |word: &Word| Some((name.clone(), word.number()?, word.place()));
        self.0.extend(run.iter().filter_map(stray));
        let is_list =
            run.len() > 1 && run.iter().all(|word| word.number().is_some_and(|number| number < 33));
        if is_list && before.is_empty() && !after.is_empty() {
            return run[0].place().refuse(format!("this list is cut short by '{after:.20}'"));
        }
        if self.0.len() > 100_000 { self.clear() } else { Ok(()) }
    }

    /// Refuses those that together look like a placement, as in "x1=2 x2=4 x3=1 x4=3".
    pub fn clear(&mut self) -> Parsed<()> {
        self.0.sort_by(|a, b| a.0.cmp(&b.0));
        for alike in self.0.chunk_by(|a, b| a.0 == b.0).filter(|alike| alike.len() > 3) {
            let ((name, _, place), len) = (&alike[0], alike.len());
            let values = BTreeSet::from_iter(alike.iter().map(|stray| stray.1));
            let counts_up = alike.is_sorted_by(|a, b| a.1 < b.1) && !is_among("q x queen", name);
            if !counts_up && 3 * values.len() >= len && values.last() <= Some(&len) {
                return place
                    .either("the first of some figures", "of a placement; write it like 2 4 1 3");
            }
        }
        self.0.clear();
        Ok(())
    }
}
