//! The formats that give a whole placement at once: columns, algebraic squares and FEN.

use super::error::Parsed;
use super::words::{Record, Word};
use super::{Placement, Purpose};
use crate::notation::FILES;
use crate::{Solution, Square};

/// A whole number, also as spreadsheets and NumPy write it. One too large to hold comes out huge.
pub(super) fn integer(word: &str) -> Option<usize> {
    if !word.is_empty() && word.bytes().all(|digit| digit.is_ascii_digit()) {
        return Some(word.parse().unwrap_or(usize::MAX));
    }
    // Like "2.", "2.0" or "2.000e+00". A slip like "2e4" is no number, nor is the row ".1".
    let is_float = !is_plain(word) && word.starts_with(|first: char| first.is_ascii_digit());
    let number: f64 = word.parse().ok().filter(|_| is_float)?;
    (number.fract() == 0.0).then_some(number as usize)
}

/// Whether a number is written in digits alone.
pub(super) fn is_plain(number: &str) -> bool {
    !number.contains(['.', '+'])
}

/// The file, from 0, and rank, from 1, of a square like "b4" or "Qb4".
pub(crate) fn algebraic_square(word: &str) -> Option<(usize, usize)> {
    let (letters, rank) = word.split_at(word.find(|character: char| character.is_ascii_digit())?);
    match letters.as_bytes() {
        [file] | [b'Q' | b'q', file] if file.is_ascii_alphabetic() => {
            Some((usize::from(file.to_ascii_lowercase() - b'a'), integer(rank)?))
        }
        _ => None,
    }
}

pub(super) fn is_fen(word: &str) -> bool {
    let slashes = word.matches('/').count();
    let starts_well =
        word.starts_with(|first: char| first.is_ascii_digit() || "Qq".contains(first));
    starts_well
        && (slashes >= 3 || slashes > 0 && word.chars().all(|symbol| "Qq/123".contains(symbol)))
}

/// Whether a number that stands alone is several columns, like "15863724".
pub(super) fn is_run_together(number: &str) -> bool {
    (4..=9).contains(&number.len()) && is_plain(number)
}

/// Each row's column. Whether they count from 0 or 1 shows in their holding 0 or n; a list with
/// neither has a repeat, and is faulty either way.
pub(super) fn columns(record: &Record, purpose: Purpose) -> Parsed<Placement> {
    if let Some(place) = record.after_gap {
        return Err(place.error("a number is missing before this one"));
    }
    let first = record.word(0);
    let numbers: Vec<usize> = match record.len() == 1 && is_run_together(first.text) {
        true => first.text.bytes().map(|digit| usize::from(digit - b'0')).collect(),
        false => record.words().filter_map(|word| integer(word.text)).collect(),
    };
    let (size, zeros) = (numbers.len(), numbers.iter().filter(|&&number| number == 0).count());
    let base = usize::from(zeros == 0);
    if let Some(row) = numbers.iter().position(|&number| number >= size.saturating_add(base)) {
        let Word { text, place } = record.word(row.min(record.len() - 1));
        let outside = format!("{text:.20} is outside the {size}×{size} board that this list makes");
        return Err(place.error(match size {
            ..=2 => format!("{outside}; give each row's column, all on one line, like 2 4 1 3"),
            _ if numbers[row] > size => format!("{outside}; is a number missing?"),
            _ => {
                format!("both 0 and {size} appear, so the columns count neither from 0 nor from 1")
            }
        }));
    }
    if zeros > 1 && matches!(purpose, Purpose::Board { .. }) {
        return Err(first
            .place
            .error("0 may be the first column or an empty row; draw the board instead"));
    }
    let queens =
        numbers.iter().enumerate().map(|(row, number)| Square::new(row, number - base)).collect();
    Ok(Placement { place: first.place, size, queens, blocked: Vec::new() })
}

/// A record that is mostly column numbers is a list with a slip in it, and no drawn row.
pub(super) fn refuse_mistyped_columns(record: &Record) -> Parsed<()> {
    let numbers = record.texts().filter(|text| integer(text) > Some(1)).count();
    match record.words().find(|word| integer(word.text).is_none()) {
        Some(Word { text, place }) if 2 * numbers >= record.len().max(3) => {
            Err(place.error(format!("'{text:.20}' is not a column number")))
        }
        _ => Ok(()),
    }
}

/// Squares like "b4". Ranks count from the bottom, so their rows depend on the board's size.
pub(super) fn algebraic(record: &Record, purpose: Purpose) -> Parsed<Placement> {
    let square = |word: Word| match algebraic_square(word.text) {
        Some(square @ (_, 1..=FILES)) => Ok(square),
        _ => Err(word.place.error(format!("'{:.20}' is no square from a1 to z26", word.text))),
    };
    let squares = record.words().map(square).collect::<Parsed<Vec<_>>>()?;
    let reach = squares.iter().map(|&(file, rank)| rank.max(file + 1)).max().unwrap_or(0);
    let place = record.word(0).place;
    let size = match purpose {
        Purpose::Board { size: Some(size) } => size.max(reach),
        Purpose::Board { size: None } if squares.len() < reach => {
            return Err(place.error("a list of squares does not show the board's size; give n too"));
        }
        Purpose::Check if squares.len() == 1 && reach > 1 => {
            return Err(
                place.error("a lone square is no placement; put a board's squares on one line")
            );
        }
        _ => reach,
    };
    let mut queens: Vec<_> =
        squares.iter().map(|&(file, rank)| Square::new(size - rank, file)).collect();
    queens.sort();
    Ok(Placement { place, size, queens, blocked: Vec::new() })
}

/// The first field of a FEN record. The other five say nothing about queens.
pub(super) fn fen(record: &Record) -> Parsed<Placement> {
    let Word { text, place } = record.word(0);
    if let Some(extra) = record.words().skip(1).find(|word| is_fen(word.text)) {
        return Err(extra.place.error("put each FEN record on a line of its own"));
    }
    let size = text.matches('/').count() + 1;
    if size > Solution::MAX_SIZE {
        return Err(place.error(format!("a board can have at most {} rows", Solution::MAX_SIZE)));
    }
    let (mut queens, mut blocked, mut at) = (Vec::new(), Vec::new(), place);
    for (row, rank) in text.split('/').enumerate() {
        let (start, mut width, mut gap) = (at, 0usize, 0usize);
        for symbol in rank.chars() {
            if let Some(digit) = symbol.to_digit(10) {
                gap = gap.saturating_mul(10).saturating_add(digit as usize);
            } else {
                width = width.saturating_add(std::mem::take(&mut gap));
                match symbol {
                    'Q' | 'q' => queens.push(Square::new(row, width)),
                    '*' | '#' => blocked.push(Square::new(row, width)),
                    _ => return Err(at.error(format!("{symbol:?} is not a queen"))),
                }
                width = width.saturating_add(1);
            }
            at.column += 1;
        }
        let width = width.saturating_add(gap);
        if width != size {
            return Err(
                start.error(format!("this rank is {width} wide, but the board has {size} ranks"))
            );
        }
        at.column += 1;
    }
    Ok(Placement { place, size, queens, blocked })
}
