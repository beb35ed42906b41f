//! The first pass: evening out how a line was typed, and cutting it into words.

use std::borrow::Cow;

use super::error::Place;

/// Maps the look-alikes that editors and keyboards produce onto plain characters.
pub(super) fn plain(line: &str) -> Cow<'_, str> {
    if line.is_ascii() && !line.contains('\u{1a}') {
        return line.into();
    }
    let mut plain = String::with_capacity(line.len());
    for character in line.chars() {
        match character {
            '…' => plain.push_str("..."),
            '♛' | '♕' | '👑' => plain.push('Q'),
            '‐'..='―' | '−' => plain.push('-'),
            '·' | '•' | '⋅' | '∙' | '□' | '▢' | '⬜' => plain.push('.'),
            '×' | '✗' | '✘' => plain.push('X'),
            '│' | '┃' | '║' => plain.push('|'),
            '\u{2500}'..='\u{257f}' => plain.push('='),
            '‘'..='‟' => plain.push('"'),
            '！'..='～' => plain.push((character as u32 - 0xfee0) as u8 as char),
            // Byte-order marks, zero-width marks, variation selectors and the DOS end of file.
            '\u{feff}'
            | '\u{200b}'..='\u{200f}'
            | '\u{2060}'
            | '\u{fe0e}'
            | '\u{fe0f}'
            | '\u{1a}' => {}
            _ if character.is_whitespace() && character != '\t' => plain.push(' '),
            _ => plain.push(character),
        }
    }
    plain.into()
}

pub(super) fn is_opening(character: char) -> bool {
    matches!(character, '[' | '(' | '{')
}

pub(super) fn is_closing(character: char) -> bool {
    matches!(character, ']' | ')' | '}')
}

/// Separators between which an empty field means something.
pub(super) fn is_delimiter(character: char) -> bool {
    matches!(character, ',' | ';' | '\t' | '|')
}

fn is_separator(character: char) -> bool {
    character.is_ascii_whitespace()
        || is_delimiter(character)
        || is_opening(character)
        || is_closing(character)
        || matches!(character, '"' | '\'' | '`')
}

/// The words of a line, without their places.
pub(super) fn split(line: &str) -> impl Iterator<Item = &str> + Clone {
    line.split(is_separator).filter(|word| !word.is_empty())
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Word<'a> {
    pub text: &'a str,
    pub place: Place,
}

/// The words of one line, or of one pair of brackets, which may span lines.
#[derive(Debug, Default)]
pub(super) struct Record {
    text: String,
    /// Where each word ends in `text`, and its line, counted from the first, and column.
    words: Vec<[u32; 3]>,
    first_line: usize,
    is_in_word: bool,
    commas_since_word: usize,
    /// The first word that follows an empty field.
    pub after_gap: Option<Place>,
}

impl Record {
    pub fn push(&mut self, character: char, place: Place) {
        if is_separator(character) {
            self.is_in_word = false;
            self.commas_since_word += usize::from(matches!(character, ',' | ';'));
            return;
        }
        if !std::mem::replace(&mut self.is_in_word, true) {
            if self.words.is_empty() {
                self.first_line = place.line;
            } else if self.commas_since_word > 1 {
                self.after_gap.get_or_insert(place);
            }
            self.commas_since_word = 0;
            self.words.push([0, (place.line - self.first_line) as u32, place.column as u32]);
        }
        self.text.push(character);
        self.words.last_mut().expect("a word was begun")[0] = self.text.len() as u32;
    }

    pub fn len(&self) -> usize {
        self.words.len()
    }

    pub fn bytes(&self) -> usize {
        self.text.len()
    }

    pub fn word(&self, index: usize) -> Word<'_> {
        let start = index.checked_sub(1).map_or(0, |before| self.words[before][0]);
        let [end, line, column] = self.words[index];
        let place = Place { line: self.first_line + line as usize, column: column as usize };
        Word { text: &self.text[start as usize..end as usize], place }
    }

    pub fn words(&self) -> impl DoubleEndedIterator<Item = Word<'_>> + ExactSizeIterator + Clone {
        (0..self.len()).map(|index| self.word(index))
    }

    pub fn texts(&self) -> impl Iterator<Item = &str> {
        self.words().map(|word| word.text)
    }

    pub fn clear(&mut self) {
        self.text.clear();
        self.words.clear();
        (self.is_in_word, self.after_gap) = (false, None);
    }
}
