//! What can be told from a line as a whole: that it is a title or a rule, or has empty fields.

use super::grid::Cell;
use super::one_line::{algebraic_square, integer, is_fen, is_run_together};
use super::words::{self, is_delimiter};

fn is_data(word: &str) -> bool {
    integer(word).is_some()
        || algebraic_square(word).is_some()
        || Cell::spelled(word).is_some()
        || is_fen(word)
        || is_mistyped(word)
}

/// Data with a slip in it, like ".Z.Q", "123l" or "oQoo", must be refused, not skipped as a title.
fn is_mistyped(word: &str) -> bool {
    let count = |test: fn(char) -> bool| word.chars().filter(|&symbol| test(symbol)).count();
    let is_mostly_squares = 2 * count(|symbol| Cell::of(symbol).is_some()) > count(|_| true);
    let is_mostly_digits = (1..=count(char::is_numeric)).contains(&count(char::is_alphabetic));
    let mut strangers = word.chars().filter(|&symbol| Cell::of(symbol).is_none());
    let has_strange_filler = strangers.clone().count() > 2
        && strangers.next().is_some_and(|first| strangers.all(|other| other == first));
    !is_from_a_title(word) && (is_mostly_squares || is_mostly_digits || has_strange_filler)
}

/// Like "8x8", "n=8" or "2021-06-15".
fn is_from_a_title(word: &str) -> bool {
    let is_size = word.split_once(['x', 'X']).is_some_and(|(rows, columns)| rows == columns);
    let is_date = matches!(word.as_bytes(), [b'2', b'0', _, _, b'-', _, _, b'-', ..]);
    is_size || is_date || word.contains('=')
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

/// Whether a title or label casts doubt on a list of squares being all the queens and no more: it
/// speaks of blocks, says no, or names squares itself.
pub(super) fn qualifies_squares(prose: &str) -> bool {
    const STEMS: [&str; 8] =
        ["block", "forbid", "exclu", "avoid", "banned", "hole", "wall", "obstacle"];
    let qualifies = |word: &str| {
        STEMS.iter().any(|stem| word.starts_with(stem))
            || ["no", "not", "never", "without"].contains(&word)
            || algebraic_square(word).is_some()
    };
    prose.to_lowercase().split(|symbol: char| !symbol.is_alphanumeric()).any(qualifies)
}

/// How many fields a CSV header like "row1,row2" names.
pub(super) fn header_width(title: &str) -> Option<usize> {
    let is_heading = |word: &str| {
        word.get(..3).is_some_and(|start| start.eq_ignore_ascii_case("row"))
            && integer(&word[3..]).is_some()
    };
    words::split(title).all(is_heading).then(|| words::split(title).count())
}

/// Whether the line is ruling that could not be a row of squares, like "+---+---+". Under column
/// labels, so is "|-|-|-|" with a dash to spare.
pub(super) fn is_rule(line: &str, labelled_width: Option<usize>) -> bool {
    let is_stroke =
        |character| matches!(character, '-' | '_' | '=' | '+' | '~' | ':' | '|' | ' ' | '\t');
    let is_table_rule = || {
        let fields = words::split(line).count();
        let is_too_wide = labelled_width.is_some_and(|width| fields == width + 1);
        line.contains('|')
            && fields > 1
            && (is_too_wide || words::split(line).all(|word| word.len() > 1))
    };
    line.chars().all(is_stroke) && (line.contains(['=', '+', '~', ':']) || is_table_rule())
}

/// A label before the data, like "Solution 3:" or "3)", and the line with that blanked out.
pub(super) fn split_label(line: &str) -> Option<(&str, String)> {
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
    let is_figure = words.next().is_none() && is_figure(label, first);
    // Like "2. 4. 1. 3.", where the first number is no more a label than the others.
    let is_all_dotted = mark == b'.' && first.ends_with('.') && integer(first).is_some();
    (is_data(first) && !is_figure && !is_all_dotted && !is_title(rest))
        .then(|| (label, " ".repeat(label.chars().count() + 1) + rest))
}

/// Tells "Total: 14200" from columns that are run together, like "Solution 1: 15863724".
fn is_figure(label: &str, word: &str) -> bool {
    let could_be_columns = || {
        let is_numbered = label.trim_end().ends_with(char::is_numeric);
        let is_distinct = word.chars().all(|digit| word.matches(digit).count() == 1);
        let is_in_range = word.chars().all(|digit| digit.to_digit(10) <= Some(word.len() as u32));
        is_numbered || is_distinct && is_in_range
    };
    integer(word).is_some() && !(is_run_together(word) && could_be_columns())
}

/// The squares of a row in which an empty square is an empty field, like ",Q,," or "| |1| | |".
pub(super) fn fields(line: &str, labelled_width: Option<usize>) -> Option<Vec<Cell>> {
    let delimiter = line.chars().find(|&character| is_delimiter(character))?;
    let line = match delimiter {
        '|' => line.split_once('|')?.1.rsplit_once('|')?.0,
        _ => line,
    };
    let mut fields = line.split(delimiter).map(|field| field.trim_matches([' ', '"'])).peekable();
    let has_label = match labelled_width {
        Some(width) => fields.clone().count() == width + 1,
        None => line.contains(['Q', 'q', 'X', 'x']),
    };
    fields.next_if(|label| has_label && integer(label).is_some());
    let cell = |field: &str| match field.as_bytes() {
        [] => Some(Cell::Empty),
        &[symbol] => Cell::of(symbol.into()).filter(|&cell| cell != Cell::Empty),
        _ => None,
    };
    // A 1 after a tab or two is only indented.
    let least = if delimiter == '\t' && line.trim() == "1" { 4 } else { 2 };
    fields
        .map(cell)
        .collect::<Option<Vec<_>>>()
        .filter(|cells| cells.len() >= least && cells.contains(&Cell::Empty))
}
