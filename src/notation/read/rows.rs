//! One row of a drawn board.

use super::words::{Word, integer};
use super::{Parsed, Place};
use crate::notation::MAX_DRAWN;

pub(super) const QUEENS: &str = "Qq1";
pub(super) const BLOCKS: &str = "*#";
/// People write X for a queen, and also for a block.
pub(super) const CROSSES: &str = "Xx";
/// Stands for a number above 1, which can only be a row's label.
pub(super) const LABEL: char = '9';

pub(super) fn is_square(symbol: char) -> bool {
    matches!(symbol, '.' | '-' | '_' | '0' | 'Q' | 'q' | '1' | '*' | '#' | 'X' | 'x')
}

/// The square or label that a whole word stands for, like "Q", "1.0", "False" or "12".
pub(super) fn symbol(word: &str) -> Option<char> {
    let truth = || ["false", "true"].iter().position(|truth| truth.eq_ignore_ascii_case(word));
    let number = integer(word).filter(|_| word.contains(['.', '+']) || !word.starts_with('0'));
    let lone = || word.parse().ok().filter(|&symbol| is_square(symbol));
    lone().or_else(|| number.or_else(truth).map(|number| ['0', '1', LABEL][number.min(2)]))
}

#[derive(Clone, Debug)]
pub(super) struct Row {
    pub place: Place,
    /// One for each square and label. An empty field is a space.
    pub symbols: String,
    pub is_run_together: bool,
    /// It could as well be ruling or padding, like "----", "####", "|-|-|" or ",,,".
    pub is_doubtful: bool,
}

impl Row {
    fn new(place: Place, symbols: String, is_run_together: bool, may_be_ruling: bool) -> Self {
        let is_all = |stroke| symbols.chars().all(|symbol| symbol == stroke);
        let is_doubtful = may_be_ruling && "-_*# ".chars().any(is_all);
        Self { place, symbols, is_run_together, is_doubtful }
    }

    /// The rows in a run: one with a word for each square, or one for each word.
    pub fn all(run: &[Word]) -> Parsed<Vec<Self>> {
        let last = run.len() - 1;
        let symbols = run.iter().enumerate().map(|(index, word)| {
            symbol(&word.text).filter(|&symbol| symbol != LABEL || last > 0 && index % last == 0)
        });
        if let Some(symbols) = symbols.collect() {
            return Ok(vec![Self::new(run[0].place(), symbols, false, run[last].mark == b'|')]);
        }
        let longest = run.iter().map(|word| word.text.len()).max();
        let is_label = |word: &Word| word.number().is_some() && Some(word.text.len()) < longest;
        let row = |word: &Word| {
            let Place { line, column } = word.place();
            match word.text.chars().zip(column..).find(|&(symbol, _)| !is_square(symbol)) {
                Some((symbol, column)) => Place { line, column }.refuse(format!(
                    "'{symbol}' does not belong here; write columns like 2 4 1 3, \
                     squares like b4 d3, or rows like .Q.# with a dot for an empty square"
                )),
                None => Ok(Self::new(word.place(), word.text.to_string(), true, true)),
            }
        };
        run.iter().filter(|word| !is_label(word)).map(row).collect()
    }

    /// A row in which an empty square is an empty field, like ",Q,," or "| |1| | |".
    pub fn of_fields(line: &str, place: Place) -> Option<Self> {
        let mark = line.chars().find(|symbol| matches!(symbol, ',' | ';' | '\t' | '|'))?;
        let inside = if mark == '|' { line.split_once('|')?.1.rsplit_once('|')?.0 } else { line };
        let field = |(index, field): (usize, &str)| match field.trim_matches([' ', '"']) {
            "" => Some(' '),
            label if index == 0 && integer(label).is_some() => symbol(label),
            field => field.parse().ok().filter(|&symbol| "Qq1Xx*#".contains(symbol)),
        };
        let fields = inside.split(mark).take(2 * MAX_DRAWN).enumerate();
        let symbols: String = fields.map(field).collect::<Option<_>>()?;
        // A 1 after a tab or two is only indented.
        let least = if mark == '\t' && line.trim() == "1" { 4 } else { 2 };
        let is_row = symbols.len() >= least && symbols.contains(' ') && symbols != "9 ";
        is_row.then(|| Self::new(place, symbols, false, true))
    }
}

/// Whether the line is ruling that could not be a row of squares, like "+---+---+".
pub(super) fn is_rule(line: &str) -> bool {
    line.chars().all(|symbol| "-_=+~:| \t".contains(symbol))
        && (line.contains(['=', '+', '~', ':']) || line.contains('|') && line.contains("--"))
}
