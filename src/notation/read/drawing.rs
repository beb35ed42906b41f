//! Finding the boards in a table of drawn rows, like `. Q . .`.
//!
//! A drawing may have labels, a frame and ruled lines, and several boards may stand side by side or
//! one below another. A board must be square, and that is what tells its squares from the
//! decoration.

use std::ops::Range;

use super::findings::Findings;
use super::fragments::Fragment;
use super::symbols::{BLOCKS, EMPTIES, Grid, QUEENS};
use super::{Parsed, Rival, Syntax};
use crate::notation::MAX_DRAWN;

fn is_plain(cells: &[char]) -> bool {
    cells.iter().all(|&cell| cell == cells[0])
}

/// Whether a row may be a line drawn across instead.
pub(super) fn is_rule(row: &Fragment) -> bool {
    is_plain(&row.cells) && row.cells.first().is_some_and(|&cell| " -_*#~+–—█".contains(cell))
}

/// Squares of just two numbers are boards, whatever the numbers, so this draws them in 0 and 1.
pub(super) fn redraw_two_numbers(table: &mut [Fragment]) {
    let numbers = || table.iter().flat_map(|row| row.numbers.iter().copied());
    let (Some(low), Some(high)) = (numbers().min(), numbers().max()) else { return };
    let is_square = table.iter().all(|row| table.len().is_multiple_of(row.numbers.len()));
    if is_square && low < high && numbers().all(|number| number == low || number == high) {
        for row in table {
            row.cells = row.numbers.iter().map(|&one| if one == low { '0' } else { '1' }).collect();
        }
    }
}

/// Reads rows of one width.
pub(super) fn read(mut table: &[Fragment], findings: &mut Findings) -> Parsed<()> {
    while !table.is_empty() {
        let inside = inside(table, findings.is_start);
        let size = inside.len();
        table[0].place.limit(size, MAX_DRAWN, "rows in a drawn board")?;
        // A blank line ends a board only once that is high enough.
        let end = (size..table.len()).find(|&at| table[at].follows_break).unwrap_or(table.len());
        let mut rows = Vec::from_iter(table.split_off(..end).unwrap_or_default());
        let lines = Vec::from_iter(rows.chunk_by(|one, next| one.record == next.record));
        let abreast = lines[0].len();
        if lines.len() == size && lines.iter().all(|line| line.len() == abreast) {
            if abreast != size || rows[size - 1].follows_wide_gap {
                rows = (0..rows.len()).map(|at| lines[at % size][at / size]).collect();
            }
        } else if abreast != size {
            // Rules that are drawn unlike the rows go first, since the others may be empty rows.
            if let Some(&model) = rows.iter().find(|row| !is_rule(row)) {
                rows.retain(|row| {
                    !is_rule(row) || row.form == model.form && model.cells.contains(&row.cells[0])
                });
            }
            if rows.len() != size {
                rows.retain(|row| !is_rule(row));
            }
        }
        let has_queen = rows.iter().flat_map(|row| &row.cells).any(|&cell| QUEENS.contains(cell));
        let marked = rows.iter().filter(|row| !is_plain(&row.cells[inside.clone()])).count();
        if rows.len().is_multiple_of(size) {
            rows.chunks(size).try_for_each(|rows| board(rows, inside.clone(), findings))?;
        } else if has_queen || marked > 1 {
            let (height, last) = (rows.len(), rows[rows.len() - 1].place.line);
            let shape = format!("{size} wide and {height} high, as far as line {last}");
            return rows[0].place.malformed(format!("this board is {shape}, but must be square"));
        } else {
            findings.passed_over.extend(rows.into_iter().filter(|row| !is_rule(row)).cloned());
        }
    }
    Ok(())
}

fn board(rows: &[&Fragment], inside: Range<usize>, findings: &mut Findings) -> Parsed<()> {
    let cells = rows.iter().flat_map(|row| &row.cells[inside.clone()]).copied().collect();
    let grid = Grid { place: rows[0].place, size: rows.len(), cells };
    if findings.is_start {
        return findings.add(grid.start(findings.syntax == Some(Syntax::Board))?, None);
    }
    let lines = rows.chunk_by(|one, next| one.record == next.record).count();
    let ground = grid.census().pop().map(|(_, cell)| cell);
    let is_pieced = rows[1..].iter().any(|row| row.follows_break)
        || rows.iter().any(|row| is_rule(row) && Some(row.cells[0]) != ground)
        || 1 < lines && lines < rows.len();
    let doubt = [Rival("a board", Some(Syntax::Board)), Rival("rows that belong apart", None)];
    findings.add(grid.placement()?, is_pieced.then_some(doubt))
}

/// The columns that are left inside any labels and frame, judged by three lines at the top.
fn inside(table: &[Fragment], is_start: bool) -> Range<usize> {
    let width = table[0].cells.len();
    let lines =
        table[..table.len().min(width * width)].chunk_by(|one, next| one.record == next.record);
    let mut top = lines.take(2 * width).map(|line| &line[0]).filter(|row| !is_rule(row));
    let (Some(a), Some(b), Some(c)) = (top.next(), top.next(), top.next()) else { return 0..width };
    let top = [&a.cells, &b.cells, &c.cells];
    let is_labels = |at: usize| {
        let [a, b, c] = top.map(|row| row[at]);
        width > 3 && a != b && b != c && a != c && [a, b, c].iter().all(char::is_ascii_alphanumeric)
    };
    let (start, end) = (usize::from(is_labels(0)), width - usize::from(is_labels(width - 1)));
    let is_frame = |at: usize| {
        let side = top[0][at];
        let may_be_square = [EMPTIES, QUEENS, "1", if is_start { BLOCKS } else { "" }].concat();
        let is_only_side =
            |row: &&Vec<char>| row[at] == side && !row[start + 1..end - 1].contains(&side);
        end - start > 4 && !may_be_square.contains(side) && top.iter().all(is_only_side)
    };
    start + usize::from(is_frame(start))..end - usize::from(is_frame(end - 1))
}
