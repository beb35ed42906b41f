//! Walking through the placements of the first few rows, in lexicographic order.
//!
//! Each such placement, an *opening*, is the root of an independent subtree that a worker can
//! search. A deep split has billions of them, so they are made one at a time, as they are asked
//! for.

use super::{Line, Order, Position};
use crate::bits;
use crate::cancel::Cancel;

/// A placement of the first rows: the root of one subtree.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Opening {
    columns: [u8; 32],
    depth: usize,
    /// What is left to fill below it.
    pub rest: Position,
}

impl Opening {
    /// Each queen's place along her line: from the top down, her column.
    pub fn columns(&self) -> &[u8] {
        &self.columns[..self.depth]
    }
}

/// An iterator over the openings of `depth` rows. It leaves out those after which some row or
/// column has no open square.
///
/// It ends early when cancelled, so a caller must check for that before trusting the end.
#[derive(Debug)]
pub(crate) struct Openings {
    depth: usize,
    order: Order,
    /// The openings on the way down, each with the squares it has yet to try.
    path: Vec<(Opening, Line)>,
    cancel: Cancel,
}

impl Openings {
    pub fn new(start: Position, depth: usize, cancel: &Cancel) -> Self {
        Self::in_order(start, Order::TopDown, depth, cancel)
    }

    pub fn in_order(start: Position, order: Order, depth: usize, cancel: &Cancel) -> Self {
        let depth = depth.min(bits::len(start.rows));
        let mut openings =
            Self { depth, order, path: Vec::with_capacity(depth + 1), cancel: cancel.clone() };
        openings.descend(Opening { columns: [0; 32], depth: 0, rest: start });
        openings
    }

    /// Skips the openings that come before `columns`. Call it before the first `next`.
    pub fn starting_at(mut self, columns: &[u8]) -> Self {
        for (depth, &column) in columns.iter().enumerate() {
            let Some((_, Line { open: untried, .. })) = self.path.get_mut(depth) else { break };
            *untried &= !bits::first(column.into());
            if bits::contains(*untried, column.into()) {
                self.try_next_column();
            }
        }
        self
    }

    fn descend(&mut self, opening: Opening) {
        if opening.rest.is_viable() {
            self.path.push((opening, opening.rest.next_line(self.order).unwrap_or_default()));
        }
    }

    fn try_next_column(&mut self) -> Option<()> {
        let (parent, line) = self.path.last_mut()?;
        let column = bits::members(line.open).next()?;
        line.open ^= 1 << column;
        let rest = parent.rest.with(line.square(column))?;
        let mut child = Opening { rest, depth: parent.depth + 1, ..*parent };
        child.columns[parent.depth] = column as u8;
        self.descend(child);
        Some(())
    }
}

impl Iterator for Openings {
    type Item = Opening;

    fn next(&mut self) -> Option<Opening> {
        while !self.cancel.is_cancelled() {
            if self.path.last()?.0.depth == self.depth {
                return self.path.pop().map(|(opening, _)| opening);
            }
            if self.try_next_column().is_none() {
                self.path.pop();
            }
        }
        None
    }
}
