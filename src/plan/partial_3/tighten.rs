//! *Tightening* a partial board: blocking the squares that plainly hold no queen in any solution.
//!
//! Given queens and blocked squares often force other queens, or rule out all solutions. A search
//! could take hours to find that out by itself, and a few quick deductions come first.

use crate::search::{Order, Position};
use crate::{Square, bits};

/// Removes each square whose queen, with those that she forces, leaves some line no square. If the
/// rows cannot each have a column and two diagonals of their own, nothing is left.
pub(crate) fn tighten(mut allowed: Vec<u32>) -> Vec<u32> {
    let size = allowed.len();
    loop {
        let Some(start) = forced(Position::new(&allowed)) else { return vec![0; size] };
        let mut tighter = start.allowed(size);
        for row in bits::members(start.rows) {
            let is_fatal =
                |&column: &usize| start.with(Square::new(row, column)).and_then(forced).is_none();
            bits::members(start.open(row))
                .filter(is_fatal)
                .for_each(|column| tighter[row] ^= 1 << column);
        }
        if tighter == std::mem::replace(&mut allowed, tighter.clone()) {
            break;
        }
    }
    let lines = |shift: &dyn Fn(usize) -> usize| {
        Vec::from_iter((0..size).map(|row| u64::from(allowed[row]) << shift(row)))
    };
    let kinds = [lines(&|_| 0), lines(&|row| row), lines(&|row| size - 1 - row)];
    if kinds.iter().all(|lines| have_one_each(lines)) { allowed } else { vec![0; size] }
}

/// Places every queen that has only one square in her row or her column.
fn forced(mut position: Position) -> Option<Position> {
    while let Some(line) =
        position.next_line(Order::Tightest).filter(|line| bits::len(line.open) < 2)
    {
        position = position.children(line).next()?;
    }
    Some(position)
}

/// Whether each row can be given one of its `lines`, and no two the same: Kuhn's matching.
fn have_one_each(lines: &[u64]) -> bool {
    fn serve(row: usize, lines: &[u64], owners: &mut [Option<usize>; 64], tried: &mut u64) -> bool {
        while lines[row] & !*tried != 0 {
            let line = (lines[row] & !*tried).trailing_zeros() as usize;
            *tried |= 1 << line;
            if owners[line].is_none_or(|owner| serve(owner, lines, owners, tried)) {
                owners[line] = Some(row);
                return true;
            }
        }
        false
    }
    let owners = &mut [None; 64];
    (0..lines.len()).all(|row| serve(row, lines, owners, &mut 0))
}
