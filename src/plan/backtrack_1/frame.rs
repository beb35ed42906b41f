//! Using all eight symmetries of the board in the backtracker.
//!
//! Every solution has one queen on each of the four edges, where a corner serves for two. We call
//! those queens its *frame*. A rotation or reflection maps the solutions with one frame onto the
//! solutions with another. So of each set of frames that map to each other, an *orbit*, it is
//! enough to search one, and multiply by their number. We take the one whose search should be
//! quickest.

use std::cmp::Reverse;

use crate::search::Position;
use crate::{Square, bits};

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

    /// The two reflections in turn visit all eight symmetries.
    fn images(self, last: u8) -> [Self; 8] {
        let mut image = self;
        std::array::from_fn(|step| {
            image = if step % 2 == 0 { image.mirrored(last) } else { image.transposed() };
            image
        })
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
    /// A frame from each orbit on a board of two or more rows, by the column of its top queen.
    pub fn by_top_column(size: usize) -> Vec<Vec<Self>> {
        let (last, mut frames) = (size as u8 - 1, vec![Vec::new(); size]);
        for top_column in 0..=last {
            // We find each orbit by its greatest frame. In that one, no queen is nearer to a corner
            // than the top queen is.
            let places = last - top_column..=top_column;
            for bottom_column in places.clone() {
                for left_row in places.clone() {
                    for right_row in places.clone() {
                        let edges = Edges { top_column, bottom_column, left_row, right_row };
                        if let Some(frame) = Self::for_orbit_of(edges, last) {
                            frames[usize::from(frame.edges.top_column)].push(frame);
                        }
                    }
                }
            }
        }
        frames
    }

    fn for_orbit_of(greatest: Edges, last: u8) -> Option<Self> {
        let images = greatest.images(last);
        let orbit = 8 / images.iter().filter(|&&image| image == greatest).count() as u8;
        let frame = |edges| Self { edges, last, orbit };
        if images.iter().any(|&image| image > greatest) || !frame(greatest).is_peaceful() {
            return None;
        }
        // Images come in mirrored pairs, whose searches are alike.
        let unlike = [[7, 0], [1, 2], [3, 4], [5, 6]].map(|[a, b]| images[a].max(images[b]));
        unlike.map(frame).into_iter().min_by_key(|frame| (frame.openness(), Reverse(frame.edges)))
    }

    /// The open squares of the rows left to fill, each counted once for its own row and for each
    /// below. A search that is hemmed in early has the fewest dead ends.
    fn openness(&self) -> usize {
        let (queens, size) = (self.queens(), usize::from(self.last) + 1);
        let taken = queens.iter().fold(0, |rows, queen| rows | 1 << queen.row);
        let open_in = |row| {
            bits::len(
                queens.iter().fold(bits::first(size), |open, queen| open & !queen.attacks_in(row)),
            )
        };
        let rows = bits::first(size) & !taken;
        bits::members(rows).map(|row| open_in(row) * bits::len(rows >> row)).sum()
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
