//! Reading a table of numbers as lists of columns, like `2 4 1 3`.
//!
//! The difficulty is the numbers that are not columns: an index at the start of each row, a header,
//! or *figures* such as a total or a time.

use std::collections::HashSet;

use super::findings::Findings;
use super::fragments::{Form, Fragment};
use super::{Cause, LEAST, Naming, Parsed, Place, Placement, Rival, Syntax};
use crate::Square;

const INDEXED: Rival = Rival("an index and columns", Some(Syntax::Numbered));

/// Columns count from 0 if one is 0, and else from 1.
pub(super) fn columns(place: Place, numbers: &[u32]) -> Option<Placement> {
    let (size, base) = (numbers.len(), usize::from(!numbers.contains(&0)));
    let queens = (0..size).map(|row| Square::new(row, numbers[row] as usize - base));
    let fits = queens.clone().all(|queen| queen.column < size);
    let naming = if base == 0 { Naming::FromZero } else { Naming::FromOne };
    fits.then(|| Placement { naming, ..Placement::new(place, size, queens.collect()) })
}

pub(super) fn counts_up(numbers: &[u32]) -> bool {
    matches!(numbers, [0 | 1, ..]) && numbers.iter().zip(numbers[0]..).all(|(&one, at)| one == at)
}

fn is_solution(numbers: &[u32]) -> bool {
    numbers.len() >= LEAST && columns(Place::START, numbers).is_some_and(|one| one.is_valid())
}

fn is_permutation(numbers: &[u32]) -> bool {
    let mut sorted = numbers.to_vec();
    sorted.sort_unstable();
    counts_up(&sorted)
}

/// Whether the first numbers count the rows of a table.
pub(super) fn has_index(table: &[Fragment]) -> bool {
    let counts = |two: &[Fragment]| two[0].numbers[0].checked_add(1) == Some(two[1].numbers[0]);
    let count =
        |from: usize| table.iter().filter(|row| is_permutation(&row.numbers[from..])).count();
    // A line that has a label needs no index.
    let is_unlabelled = |row: &Fragment| row.name.is_empty() || row.is_in_sentence;
    matches!(table, [first, _, ..] if first.numbers[0] < 2 && is_unlabelled(first))
        && table.windows(2).all(counts)
        && count(1) > count(0)
        && !counts_up(&table[0].numbers)
}

/// Reads rows of one width. `next` is the width of the table after them.
pub(super) fn read(
    table: &[Fragment],
    next: Option<usize>,
    has_index: bool,
    findings: &mut Findings,
) -> Parsed<()> {
    let is_spelled_out =
        |row: &Fragment| row.form == Form::Spelled && columns(row.place, &row.numbers).is_some();
    let has_digits = table
        .iter()
        .any(|row| is_spelled_out(row) && !is_figures(row, &row.numbers, next, findings));
    for (at, row @ Fragment { place, numbers, .. }) in table.iter().enumerate() {
        let has_index = has_index && row.form == Form::Bare && row.width() > LEAST;
        let listed = &numbers[usize::from(has_index)..];
        if !(has_digits && is_spelled_out(row)) && is_figures(row, listed, next, findings) {
            findings.passed_over.extend((row.form != Form::Spelled).then(|| row.clone()));
        } else if let Some(placement) = columns(*place, listed) {
            let other_reading = (!has_index && !placement.is_valid())
                .then(|| other_reading(table, at, next, findings));
            let columns = Rival("columns", Some(Syntax::Columns));
            findings.add(
                placement,
                other_reading.flatten().map(|other_reading| [columns, other_reading]),
            )?;
        } else if row.form == Form::Bare && is_solution(&listed[1..]) {
            return place.refuse(Cause::Ambiguous(Rival("a list off the board", None), INDEXED));
        } else {
            let (size, last) = (listed.len(), listed.len() - 1);
            let range = format!("a list of {size} counts from 1 to {size}, or from 0 to {last}");
            let most = listed.iter().max().filter(|&&most| most < u32::MAX);
            let number = most.map_or("a negative or huge number".into(), u32::to_string);
            let reason = format!("{number} is outside the board: {range}");
            return match row.padding {
                Some((place, item)) => {
                    place.malformed(format!("item {item} is empty, and without it {reason}"))
                }
                None if has_index => place.malformed(reason),
                None => row.greatest.malformed(reason),
            };
        }
    }
    Ok(())
}

/// Whether some numbers must be figures, such as a total or a time, and cannot be a list of
/// columns. That depends on the size of the last placement, or of the `next` table.
fn is_figures(row: &Fragment, numbers: &[u32], next: Option<usize>, findings: &Findings) -> bool {
    let (size, is_bare) = (numbers.len(), row.name.is_empty());
    let is_large = |&&number: &&u32| number as usize > (2 * size).max(32) && number != u32::MAX;
    let fits = || columns(row.place, numbers).is_some();
    let distinct = || HashSet::<&u32>::from_iter(numbers).len();
    let value = || numbers.iter().fold(0, |value, &digit| 10 * value + u64::from(digit));
    match findings.size.or(next) {
        Some(usual) if row.form != Form::Spelled && is_bare && size == usual => false,
        _ if row.form != Form::Spelled => 2 * numbers.iter().filter(is_large).count() >= size,
        // As in "Solution 2413".
        _ if size < 11 && numbers[0] > 0 && value().abs_diff(findings.count) < 2 => true,
        Some(usual) if size < 6 && size + 1 < usual && !is_bare => true,
        _ if fits() && distinct() + usize::from(size > 5) >= size => false,
        Some(usual) if size + 1 < usual || size != usual && !is_bare => true,
        _ => !is_bare && (row.is_in_sentence || size < 7 && !fits()),
    }
}

/// Another plausible reading of the faulty list at index `at` in a table, if it has one.
fn other_reading(
    table: &[Fragment],
    at: usize,
    next: Option<usize>,
    findings: &Findings,
) -> Option<Rival> {
    let row @ Fragment { numbers, name, form, .. } = &table[at];
    let (size, highest) = (numbers.len(), numbers.iter().max().map_or(0, |&most| most as usize));
    let is_unusual = findings.size != Some(size);
    let is_loose = is_unusual && *form == Form::Bare;
    let is_alone = table.len() == 1 && findings.size.or(next).is_none();
    let mate = table.get(if at == 0 { 1 } else { at - 1 });
    let mate = mate.filter(|mate| mate.name == *name && mate.form == *form);
    let is_entry = mate.is_some_and(|mate| {
        at > 0 && !row.follows_break || mate.record != row.record && !name.is_empty()
    });
    let is_last = at + 1 == table.len() && next.is_none() && (at > 0 || row.follows_break);
    let parts = [0..size - 1, 1..size - 1, 2..size].map(|part| &numbers[part]);
    let is_like_figure = *form == Form::Spelled
        && match is_permutation(numbers) {
            true => size < 6 && mate.is_none() && (is_unusual || !name.is_empty()),
            false => mate.is_none() || !name.is_empty() && size < 7,
        };
    Some(if counts_up(numbers) && !is_entry && !is_last && !is_alone {
        Rival("a header", Some(if at + 1 < table.len() { Syntax::Numbered } else { Syntax::Board }))
    } else if is_loose && is_solution(&numbers[1..]) {
        INDEXED
    } else if findings.is_start && numbers.contains(&0) || row.has_two_numbers() {
        Rival("a part of a board that is drawn in numbers", None)
    } else if is_unusual && 2 * highest <= size && numbers.iter().any(|&one| one != numbers[0]) {
        Rival("pairs", Some(Syntax::Pairs))
    } else if row.is_in_sentence
        || is_like_figure && !(is_alone && (name.is_empty() || is_permutation(numbers)))
        || is_loose && !is_permutation(numbers) && parts.into_iter().any(is_solution)
    {
        Rival("other figures", None)
    } else {
        return None;
    })
}
