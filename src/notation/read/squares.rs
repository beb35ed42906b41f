//! Reading placements that name each queen's square, like `(1,2) (2,4)` or `b4 d3`.
//!
//! Such text does not say how large the board is, or where one placement ends and the next begins.
//! We take the smallest board that holds the squares, and cut where that gives nearly whole
//! placements.

use std::collections::HashSet;

use super::findings::Findings;
use super::fragments::{Form, Fragment};
use super::{Cause, LEAST, Naming, Parsed, Placement, Rival, Syntax};
use crate::Square;

fn numbers(squares: &[Fragment]) -> impl Iterator<Item = usize> {
    squares.iter().flat_map(|square| &square.numbers).map(|&number| number as usize)
}

fn has_zero(squares: &[Fragment]) -> bool {
    numbers(squares).any(|number| number == 0)
}

/// The size of the smallest board that holds them.
fn reach(squares: &[Fragment]) -> usize {
    numbers(squares).max().unwrap_or(0).saturating_add(has_zero(squares).into())
}

fn are_set_off(squares: &[Fragment]) -> bool {
    squares.iter().all(|square| square.form != Form::Worded && !square.is_in_sentence)
}

/// Whether there are enough of them, and near enough together, to be a placement.
pub(super) fn could_be_placement(squares: &[Fragment]) -> bool {
    let near = squares.chunks(1).filter(|one| reach(one) <= (2 * squares.len()).clamp(8, 1 << 24));
    squares.len() >= (if are_set_off(squares) { 2 } else { LEAST })
        && 2 * near.count() > squares.len()
}

/// Reads squares that are written alike. Lines or breaks part them, if each part is nearly whole.
pub(super) fn read(all: &[Fragment], findings: &mut Findings) -> Parsed<()> {
    let by_lines =
        all.chunk_by(|one, next| one.place.line == next.place.line && !next.follows_break);
    let by_breaks = all.chunk_by(|_, next| !next.follows_break);
    let by_records = all.chunk_by(|one, next| one.record == next.record);
    let is_whole = |part: &&[Fragment]| part.len() >= (reach(part) - 1).max(3);
    let size = reach(all).max(LEAST);
    let in_turn = all.chunks(if all.len().is_multiple_of(size) { size } else { all.len() });
    let cuts: [Vec<_>; 4] =
        [by_lines.collect(), by_breaks.collect(), by_records.collect(), in_turn.collect()];
    let fits = |parts: &&Vec<&[Fragment]>| {
        parts.iter().all(|part| is_whole(part) && part.len() <= reach(part))
    };
    match cuts.iter().find(fits).filter(|_| !findings.is_start) {
        Some(parts) => parts.iter().try_for_each(|part| placement(part, findings)),
        None => placement(all, findings),
    }
}

fn placement(squares: &[Fragment], findings: &mut Findings) -> Parsed<()> {
    let Fragment { place, form, numbers: first, .. } = &squares[0];
    let (count, reach, base) = (squares.len(), reach(squares), usize::from(!has_zero(squares)));
    let known = findings.given_size.or(findings.stated_size).filter(|_| findings.is_start);
    let size = known.unwrap_or(0).max(reach);
    if findings.is_start && known < Some(reach) && count < reach {
        return place
            .malformed(format!("give n, of at least {reach}, for a list of these squares"));
    } else if size > 64 * count {
        return place.refuse(Cause::Unaccounted);
    } else if reach < size && base == 1 && *form != Form::Algebraic {
        let from_one = Rival("from 1; write squares like b4, or draw the board", None);
        return place.refuse(Cause::Ambiguous(Rival("counted from 0", None), from_one));
    }
    let queen = |one: &Fragment| {
        let [row, column] = [0, 1].map(|axis| one.numbers[axis] as usize - base);
        Square::new(if *form == Form::Algebraic { size - 1 - row } else { row }, column)
    };
    let mut queens = Vec::from_iter(squares.iter().map(queen));
    queens.sort();
    let lines =
        |axis: usize| HashSet::<u32>::from_iter(squares.iter().map(|one| one.numbers[axis]));
    let [rows, columns] = [0, 1].map(lines);
    let (least, most) = (rows.len().min(columns.len()), rows.len().max(columns.len()));
    let is_sure = match findings.is_start {
        // Words may say that squares are blocked, and two bare numbers may be n and a count.
        true => !findings.has_remark && (*form != Form::Bare || first[0] as usize != size),
        // A whole line of squares is likelier a part of a table of all of them.
        false if count == size => {
            are_set_off(squares) && least > 1 || most == size && 2 * least > size
        }
        false => {
            count + 1 == size && are_set_off(squares) && rows.contains(&0) == columns.contains(&0)
        }
    };
    let doubt =
        [Rival("a board's queens", Some(Syntax::Pairs)), Rival("other squares or figures", None)];
    let naming = match (form, base) {
        (Form::Algebraic, _) => Naming::Algebraic,
        (_, 0) => Naming::FromZero,
        _ => Naming::FromOne,
    };
    findings.add(
        Placement { naming, ..Placement::new(*place, size, queens) },
        (!is_sure).then_some(doubt),
    )
}
