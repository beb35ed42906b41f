//! Evening out how a line was typed, and cutting it into words.

use std::borrow::Cow;

use super::Place;

/// Maps the look-alikes that editors and keyboards produce onto plain characters.
pub(super) fn plain(line: &str) -> Cow<'_, str> {
    if line.is_ascii() && !line.contains('\u{1a}') {
        return line.into();
    }
    let plain = |character: char| match character {
        '♛' | '♕' | '👑' => Some('Q'),
        '‐'..='―' | '−' => Some('-'),
        '·' | '•' | '⋅' | '∙' | '□' | '▢' | '⬜' => Some('.'),
        '×' | '✗' | '✘' => Some('X'),
        '│' | '┃' | '║' => Some('|'),
        '\u{2500}'..='\u{257f}' => Some('='),
        '‘'..='‟' => Some('"'),
        '！'..='～' => char::from_u32(character as u32 - 0xfee0),
        // Byte-order and zero-width marks, variation selectors, and the DOS end of file.
        '\u{feff}' | '\u{200b}'..='\u{200f}' | '\u{2060}' => None,
        '\u{fe0e}' | '\u{fe0f}' | '\u{1a}' => None,
        _ => Some(if character.is_whitespace() && character != '\t' { ' ' } else { character }),
    };
    line.replace('…', "...").chars().filter_map(plain).collect()
}

/// A whole number, also as spreadsheets and NumPy write it. One too large to hold comes out huge.
pub(super) fn integer(word: &str) -> Option<usize> {
    if !word.is_empty() && word.bytes().all(|digit| digit.is_ascii_digit()) {
        return Some(word.parse().unwrap_or(usize::MAX));
    }
    // Like "2.", "2.0" or "2.000e+00". A slip like "2e4" is no number, nor is the row ".1".
    let is_float = word.starts_with(char::is_numeric) && word.contains(['.', '+']);
    let number: f64 = is_float.then(|| word.parse().ok())??;
    (number.fract() == 0.0).then_some(number as usize)
}

/// A word or a bracket. It is kept small, since a placement may have millions.
#[derive(Clone, Debug, Default)]
pub(super) struct Word {
    pub text: ecow::EcoString,
    line: usize,
    column: u32,
    /// What parts it from the last: a comma, semicolon, bar, colon or equals sign, or else a space.
    pub mark: u8,
    pub spaces: u8,
    pub follows_empty_field: bool,
    /// Like "q" in "q(1,3)", "q:" or "q =".
    pub is_name: bool,
}

impl Word {
    pub fn place(&self) -> Place {
        Place { line: self.line, column: self.column as usize }
    }

    pub fn number(&self) -> Option<usize> {
        integer(&self.text)
    }

    pub fn follows_label(&self) -> bool {
        matches!(self.mark, b':' | b'=')
    }
}

pub(super) fn words(mut rest: &str, line: usize) -> impl Iterator<Item = Word> {
    let separates =
        |byte| matches!(byte, 9..=13 | b' '..=b'"' | b',' | b':'..=b'?' | b'|' | b'\'' | b'`');
    let is_bracket = |byte| matches!(byte, b'(' | b')' | b'[' | b']' | b'{' | b'}');
    let mut next_column = 1;
    std::iter::from_fn(move || {
        let (before, from) = rest.split_at(rest.bytes().position(|byte| !separates(byte))?);
        let end = from.bytes().position(|byte| separates(byte) || is_bracket(byte));
        let (text, after) = from.split_at(end.unwrap_or(from.len()).max(1));
        // A full stop after a bracket is no square.
        rest = after.strip_prefix('.').filter(|_| matches!(text, ")" | "]" | "}")).unwrap_or(after);
        let column = (next_column + before.len()) as u32;
        next_column = column as usize + from[..from.len() - rest.len()].chars().count();
        let is_name = rest.starts_with(['(', '['])
            || rest.trim_start_matches([' ', '"', '\'']).starts_with([':', '=']);
        let mut word = Word { text: text.into(), line, column, is_name, ..Word::default() };
        word.mark = before.bytes().rfind(|byte| b",;|:=".contains(byte)).unwrap_or(b' ');
        word.spaces = before.bytes().map(|byte| if byte == b'\t' { 4 } else { 1 }).take(63).sum();
        word.follows_empty_field = before.bytes().filter(|byte| b",;".contains(byte)).count() > 1;
        Some(word)
    })
}

/// A run's equal parts of four words or more, if wider spaces set them side by side.
pub(super) fn side_by_side(run: &[Word]) -> std::slice::Chunks<'_, Word> {
    let narrowest = run[1..].iter().map(|word| word.spaces).min().unwrap_or(0);
    let parts = || run.chunk_by(|_, next| next.spaces - narrowest < 2).map(<[Word]>::len);
    let length = parts().next().filter(|&first| first > 3 && parts().all(|other| other == first));
    run.chunks(length.unwrap_or(run.len()))
}
