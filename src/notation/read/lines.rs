//! What can be told from a line as a whole: that it is a title or a rule, or has empty fields.

use super::grid::Cell;
use super::one_line::{algebraic_square, integer, is_fen};
use super::words::{self, is_delimiter};

fn is_data(word: &str) -> bool {
    integer(word).is_some()
        || algebraic_square(word).is_some()
        || is_mostly_squares(word)
        || is_fen(word)
}

/// A mistyped row still counts as data, so that it is refused and not skipped as a title.
fn is_mostly_squares(word: &str) -> bool {
    let squares = word.chars().filter(|&character| Cell::of(character).is_some()).count();
    2 * squares > word.chars().count()
}

/// Whether the line is prose, like "Solution 3 of 92", and not data with a slip in it.
pub(super) fn is_title(line: &str) -> bool {
    if !line.contains(char::is_alphabetic) || words::split(line).next().is_some_and(is_fen) {
        return false;
    }
    let (mut data, mut prose, mut letters) = (0, 0, 0);
    for word in words::split(line) {
        match word.chars().filter(|character| character.is_alphabetic()).count() {
            // Decoration around a title.
            0 if !word.contains(|character: char| character.is_ascii_digit()) => {}
            _ if is_data(word) => data += 1,
            1 if word.chars().count() == 1 => letters += 1,
            1.. => prose += 1,
            0 => {}
        }
    }
    match prose {
        0 => letters == 1 && data == 1 && line.contains('='),
        _ => data <= prose + 1,
    }
}

/// How many fields a CSV header like "row1,row2" names.
pub(super) fn header_width(title: &str) -> Option<usize> {
    let is_heading = |word: &str| {
        word.get(..3).is_some_and(|start| start.eq_ignore_ascii_case("row"))
            && integer(&word[3..]).is_some()
    };
    words::split(title).all(is_heading).then(|| words::split(title).count())
}

/// Whether the line is ruling that could not be a row of squares, like "+---+---+".
pub(super) fn is_rule(line: &str) -> bool {
    let is_stroke =
        |character| matches!(character, '-' | '_' | '=' | '+' | '~' | ':' | '|' | ' ' | '\t');
    let is_table_rule = || {
        line.contains('|')
            && words::split(line).count() > 1
            && words::split(line).all(|word| word.len() > 1)
    };
    line.chars().all(is_stroke) && (line.contains(['=', '+', '~', ':']) || is_table_rule())
}

/// Blanks out a label before the data, like "Solution 3:" or "3)", keeping the columns.
pub(super) fn without_label(line: &str) -> Option<String> {
    let end = line.find([':', '=', ')', '.'])?;
    let (label, mark, rest) = (&line[..end], line.as_bytes()[end], &line[end + 1..]);
    // A dot that stands apart from the number is a square.
    let number = if mark == b'.' { label.trim_start() } else { label.trim() };
    let is_numbered =
        integer(number.trim_start_matches('#')).is_some() && rest.starts_with([' ', '\t']);
    let is_named = matches!(mark, b':' | b'=')
        && label.contains(char::is_alphabetic)
        && !label.contains(words::is_opening);
    if !is_numbered && !is_named {
        return None;
    }
    let mut words = words::split(rest);
    let first = words.next()?;
    // Like "Total: 92".
    let is_figure = words.next().is_none() && integer(first).is_some();
    (is_data(first) && !is_figure && !is_title(rest))
        .then(|| " ".repeat(label.chars().count() + 1) + rest)
}

/// The squares of a row in which an empty square is an empty field, like ",Q,," or "| |Q| | |".
pub(super) fn fields(line: &str) -> Option<Vec<Cell>> {
    let delimiter = line.chars().find(|&character| is_delimiter(character))?;
    let line = match delimiter {
        '|' => line.split_once('|')?.1.rsplit_once('|')?.0,
        _ => line,
    };
    let mut fields = line.split(delimiter).map(|field| field.trim_matches([' ', '"'])).peekable();
    let has_symbols = line.contains(|symbol: char| !symbol.is_ascii_digit() && symbol != delimiter);
    if delimiter != '|' && has_symbols {
        fields.next_if(|label| integer(label).is_some());
    }
    let cell = |field: &str| match field.as_bytes() {
        [] => Some(Cell::Empty),
        &[symbol] if !symbol.is_ascii_digit() => {
            Cell::of(symbol.into()).filter(|&cell| cell != Cell::Empty)
        }
        _ => None,
    };
    fields
        .map(cell)
        .collect::<Option<Vec<_>>>()
        .filter(|cells| cells.len() > 1 && cells.contains(&Cell::Empty))
}
