//! All eight symmetries, through the queens on the edges.
//!
//! Every solution has one queen on each edge (a corner serves two). A symmetry of the board maps
//! the solutions with one such frame onto those with another, so it is enough to count one frame
//! of each orbit and multiply by the orbit's size.

use crate::Square;
use crate::search::Position;

/// Where the queens stand along the four edges.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Edges {
    top_column: u8,
    bottom_column: u8,
    left_row: u8,
    right_row: u8,
}

impl Edges {
    fn mirrored(self, last: u8) -> Self {
        Self {
            top_column: last - self.top_column,
            bottom_column: last - self.bottom_column,
            left_row: self.right_row,
            right_row: self.left_row,
        }
    }

    fn transposed(self) -> Self {
        Self {
            top_column: self.left_row,
            bottom_column: self.right_row,
            left_row: self.top_column,
            right_row: self.bottom_column,
        }
    }

    /// The size of the orbit, if these edges are its greatest member.
    fn orbit_if_greatest(self, last: u8) -> Option<u8> {
        let (mut image, mut fixed) = (self, 0);
        // The two reflections in turn visit all eight symmetries.
        for step in 0..8 {
            image = if step % 2 == 0 { image.mirrored(last) } else { image.transposed() };
            if image > self {
                return None;
            }
            fixed += u8::from(image == self);
        }
        Some(8 / fixed)
    }
}

/// The edge queens that stand for their orbit.
#[derive(Clone, Copy, Debug)]
pub(super) struct Frame {
    edges: Edges,
    last: u8,
    pub orbit: u8,
}

impl Frame {
    /// The frames of a board of two or more rows whose top queen stands in `top_column`.
    pub fn all(size: usize, top_column: usize) -> Vec<Self> {
        let (last, top_column) = (size as u8 - 1, top_column as u8);
        // Some symmetry takes any edge queen to the top, so none may stand nearer a corner.
        let places = last - top_column..=top_column;
        let mut frames = Vec::new();
        for bottom_column in places.clone() {
            for left_row in places.clone() {
                for right_row in places.clone() {
                    let edges = Edges { top_column, bottom_column, left_row, right_row };
                    let frame = |orbit| Self { edges, last, orbit };
                    frames
                        .extend(edges.orbit_if_greatest(last).map(frame).filter(Self::is_peaceful));
                }
            }
        }
        frames
    }

    fn queens(&self) -> [Square; 4] {
        let Edges { top_column, bottom_column, left_row, right_row } = self.edges;
        [(0, top_column), (self.last, bottom_column), (left_row, 0), (right_row, self.last)]
            .map(|(row, column)| Square::new(row.into(), column.into()))
    }

    fn is_peaceful(&self) -> bool {
        self.queens().into_iter().all(|queen| self.admits(queen))
    }

    /// Whether `queen` is one of the frame's own, or safe from them all.
    pub fn admits(&self, queen: Square) -> bool {
        self.queens().into_iter().all(|edge| match edge.row == queen.row {
            true => edge == queen,
            false => edge.attacks_in(queen.row) >> queen.column & 1 == 0,
        })
    }

    /// What is left of a subtree inside this frame, if its first rows agree with the frame.
    pub fn around(&self, first_rows: &[u8], subtree: Position) -> Option<Position> {
        let queens = self.queens();
        (0..4).try_fold(subtree, |position, edge| {
            let queen = queens[edge];
            match first_rows.get(queen.row) {
                Some(&column) => (usize::from(column) == queen.column).then_some(position),
                None if queens[..edge].contains(&queen) => Some(position),
                None => position.with(queen),
            }
        })
    }
}
