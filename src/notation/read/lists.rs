//! The notations that give a whole placement at once: columns and FEN.

use super::words::{Word, integer};
use super::{Parsed, Place, Placement, Purpose};
use crate::{Solution, Square};

/// Whether a number that stands alone is several columns, like "15863724".
pub(super) fn is_run_together(run: &[Word]) -> bool {
    let is_digits = |text: &str| text.bytes().all(|digit| digit.is_ascii_digit());
    matches!(run, [Word { text, .. }] if (4..=9).contains(&text.len()) && is_digits(text))
}

/// Each row's column. Whether they count from 0 or 1 shows in their holding 0 or n; a list with
/// neither has a repeat, and is faulty either way.
pub(super) fn columns(run: &[Word], purpose: Purpose) -> Parsed<Placement> {
    if let Some(word) = run[1..].iter().find(|word| word.follows_empty_field) {
        return word.place().refuse("a number is missing before this one");
    }
    let numbers: Vec<_> = match is_run_together(run) {
        true => run[0].text.bytes().map(|digit| usize::from(digit - b'0')).collect(),
        false => run.iter().filter_map(Word::number).collect(),
    };
    let (place, size) = (run[0].place(), numbers.len());
    let zeros = numbers.iter().filter(|&&number| number == 0).count();
    let base = usize::from(zeros == 0);
    if let Some(row) = numbers.iter().position(|&number| number >= size + base) {
        let word @ Word { text, .. } = &run[row.min(run.len() - 1)];
        return word.place().refuse(match numbers[row] > size {
            true => format!("{text:.20} is outside the {size}×{size} board that this list makes"),
            _ => format!("both 0 and {size} appear, so columns count neither from 0 nor from 1"),
        });
    } else if zeros > 1 && purpose != Purpose::Check {
        return place.refuse("0 may be the first column or an empty row; draw the board instead");
    }
    let queens = numbers.iter().enumerate().map(|(row, column)| Square::new(row, column - base));
    Ok(Placement { place, size, queens: queens.collect(), blocked: Vec::new() })
}

pub(super) fn is_fen(word: &str) -> bool {
    let slashes = word.matches('/').count();
    word.starts_with(|first: char| first.is_ascii_digit() || "Qq".contains(first))
        && (slashes >= 3 || slashes > 0 && word.chars().all(|symbol| "Qq/123".contains(symbol)))
}

/// The first field of a FEN record. The other five say nothing about queens.
pub(super) fn fen(run: &[Word]) -> Parsed<Placement> {
    if let Some(extra) = run[1..].iter().find(|word| is_fen(&word.text)).or(run.get(6)) {
        return extra.place().refuse("put each FEN record on a line of its own");
    }
    let (place, size) = (run[0].place(), run[0].text.matches('/').count() + 1);
    place.limit(size, Solution::MAX_SIZE)?;
    let (mut queens, mut blocked, mut at) = (Vec::new(), Vec::new(), place);
    for (row, rank) in run[0].text.split('/').enumerate() {
        let (mut width, mut after_last) = (0, 0);
        let gap = |digits| integer(digits).unwrap_or(0).min(2 * Solution::MAX_SIZE);
        for (index, symbol) in rank.match_indices(|symbol: char| !symbol.is_ascii_digit()) {
            width += gap(&rank[after_last..index]);
            let here = Place { column: at.column + index, ..at };
            match symbol {
                "Q" | "q" => queens.push(Square::new(row, width)),
                "*" | "#" => blocked.push(Square::new(row, width)),
                _ => return here.refuse(format!("'{symbol}' is not a queen")),
            }
            (width, after_last) = (width + 1, index + 1);
            here.limit(queens.len() + blocked.len(), Solution::MAX_SIZE)?;
        }
        width += gap(&rank[after_last..]);
        if width != size {
            return at.refuse(format!("this rank is {width} wide, but the board has {size} ranks"));
        }
        at.column += rank.len() + 1;
    }
    Ok(Placement { place, size, queens, blocked })
}
