//! Cutting a listing into tasks, and finding the solutions of one task in order.
//!
//! The vector backtracker finds solutions in no set order, so each task's must be sorted, and must
//! therefore be few. But one small subtree would not fill the vectors. So a task is a *stretch* of
//! neighbouring subtrees, which are searched together.
//!
//! The backtracker starts from a `Seed` for each subtree, and returns each solution as a *trail*:
//! one word that holds the number of its subtree, and then five bits for the column in each row
//! below. Sorting the trails as numbers puts the solutions in order.

use std::sync::Arc;

use crate::cancel::{Cancel, Stoppable};
use crate::plan::partial_3::tighten;
use crate::search::{Attempt, Listing, Opening, Openings, Orbits, Placed, Position, Seed};
use crate::simd::Vectors;
use crate::{Board, Solution, Turn, bits};

/// The most rows left to the vector search. Their columns take 55 bits of a trail, which leaves
/// room to number a stretch's subtrees.
const ROWS_BELOW: usize = 11;
const COLUMN_BITS: u32 = 5;
const MOST_SUBTREES: usize = 1 << (64 - ROWS_BELOW * COLUMN_BITS as usize);

/// In a listing of solutions with a half-turn symmetry, queens are placed in pairs, and each task
/// places the last seven pairs. The rest, and at least the first three, decide which task it is.
const ORBITS_BELOW: usize = 7;

pub(super) type Stretches = Box<dyn Iterator<Item = Stretch> + Send + Sync>;

/// The subtrees of a board, in stretches, in order. It ends early when cancelled.
pub(super) fn stretches(board: &Board, turn: Option<Turn>, cancel: &Cancel) -> Stretches {
    let size = board.size();
    if let Some(turn) = turn {
        let orbits = Orbits::new(board, turn);
        let depth = if turn == Turn::Half { (size / 2).saturating_sub(ORBITS_BELOW) } else { 0 };
        let roots = orbits.below(Placed::default(), depth.max(3), cancel);
        return Box::new(roots.map(move |root| Stretch::Symmetric {
            orbits: orbits.clone(),
            root,
            size,
        }));
    }
    let start = start_of(board);
    // Only one worker at a time can make the next stretch, so that must be quick. So on larger
    // boards, the last few rows above the vector search are left to the worker that searches it:
    // one more row from each of these sizes. That makes tasks of up to a millisecond.
    let rows_between = [15, 17, 20, 24].iter().filter(|&&from| size >= from).count();
    let roots = Openings::new(start, size.saturating_sub(ROWS_BELOW).max(2) - rows_between, cancel);
    Box::new(roots.map(move |root| Stretch::Any(Subtrees { start, root, rows_between })))
}

/// The position to start from, with the squares blocked that plainly hold no queen. If the board
/// plainly has no solution, every square is blocked.
pub(super) fn start_of(board: &Board) -> Position {
    if board.is_empty() {
        return Position::new(&board.allowed());
    }
    let start = Position::new(&tighten(board.allowed()));
    match Attempt::new(start, 0) {
        Attempt::Impossible => Position::new(&vec![0; board.size()]),
        _ => start,
    }
}

#[allow(clippy::large_enum_variant, reason = "a box would be allocated while other workers wait")]
pub(super) enum Stretch {
    Any(Subtrees),
    Symmetric { orbits: Arc<Orbits>, root: Placed, size: usize },
}

impl Stretch {
    /// The first rows, which all its subtrees share.
    pub fn first_rows(&self) -> &[u8] {
        match self {
            Self::Any(subtrees) => subtrees.root.columns(),
            Self::Symmetric { root, .. } => &root.columns,
        }
    }

    pub fn search<'a>(
        &self,
        scratch: &'a mut Scratch,
        vectors: Vectors,
        cancel: &Cancel,
    ) -> Stoppable<&'a mut SolutionBatch> {
        scratch.found.len = 0;
        scratch.found.columns.clear();
        match *self {
            Self::Any(ref subtrees) => subtrees.search(scratch, vectors, cancel)?,
            Self::Symmetric { ref orbits, root, size } => {
                scratch.found.size = size;
                orbits
                    .below(root, size, cancel)
                    .for_each(|one| scratch.found.push(&one.columns[..size]));
            }
        }
        // A cancelled walk may have left some out.
        cancel.check().map(|()| &mut scratch.found)
    }
}

/// What a search works in. It is kept, so that a search seldom allocates.
pub(super) struct Scratch {
    search: Listing,
    /// For each subtree, the columns of the rows above it.
    tops: Vec<[u8; 32]>,
    seeds: Vec<Seed>,
    /// For each solution, the number of its subtree and the columns below that.
    trails: Vec<u64>,
    found: SolutionBatch,
}

impl Default for Scratch {
    fn default() -> Self {
        /// Few stretches have more solutions than this, and no board of over 20 rows is listed in
        /// full. The room costs nothing until it is written.
        const SOLUTIONS: usize = 1 << 13;
        Self {
            search: Listing::default(),
            tops: Vec::with_capacity(MOST_SUBTREES),
            seeds: Vec::with_capacity(MOST_SUBTREES),
            trails: Vec::with_capacity(SOLUTIONS),
            found: SolutionBatch { size: 0, len: 0, columns: Vec::with_capacity(SOLUTIONS * 20) },
        }
    }
}

pub(super) struct Subtrees {
    start: Position,
    root: Opening,
    /// The rows between the root and the vector search.
    rows_between: usize,
}

impl Subtrees {
    fn search(&self, scratch: &mut Scratch, vectors: Vectors, cancel: &Cancel) -> Stoppable<()> {
        let Scratch { search, tops, seeds, trails, found } = scratch;
        let mut below = self.start;
        tops.clear();
        for opening in Openings::new(self.root.rest, self.rows_between, cancel) {
            below.rows = opening.rest.rows;
            let mut columns = self.root.columns().iter().chain(opening.columns());
            tops.push(std::array::from_fn(|_| columns.next().copied().unwrap_or(0)));
        }
        found.size = bits::len(self.start.rows);
        let (rows_below, depth) = (below.rows.count_ones(), found.size - bits::len(below.rows));
        let seed = |(top, tag): (&[u8; 32], u32)| {
            let first = Seed { columns: !self.start.columns, tag, ..Seed::default() };
            top[..depth].iter().fold(first, |seed, &column| Seed {
                columns: seed.columns | 1 << column,
                rising: (seed.rising | 1 << column) << 1,
                falling: (seed.falling | 1 << column) >> 1,
                tag,
            })
        };
        for tops in tops.chunks(MOST_SUBTREES) {
            seeds.clear();
            seeds.extend(tops.iter().zip(0..).map(seed));
            trails.clear();
            search.list(vectors, (&below, seeds), COLUMN_BITS, cancel, trails)?;
            trails.sort_unstable();
            found.len += trails.len();
            for trail in &*trails {
                let top = &tops[(trail >> (COLUMN_BITS * rows_below)) as usize];
                let field = |row: u32| (trail >> (COLUMN_BITS * row)) as u32 % (1 << COLUMN_BITS);
                found.columns.extend(top[..depth].iter().map(|&column| u32::from(column)));
                found.columns.extend((0..rows_below).rev().map(field));
            }
        }
        Ok(())
    }
}

/// Some consecutive solutions of a [`Listing`](crate::Listing).
#[derive(Clone, Debug)]
pub struct SolutionBatch {
    size: usize,
    len: usize,
    columns: Vec<u32>,
}

impl SolutionBatch {
    /// How many there are.
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    fn push(&mut self, columns: &[u8]) {
        self.columns.extend(columns.iter().map(|&column| u32::from(column)));
        self.len += 1;
    }

    pub(crate) fn truncate(&mut self, len: usize) {
        self.len = self.len.min(len);
    }

    pub(crate) fn retain(&mut self, is_kept: impl Fn(&[u32]) -> bool) {
        let kept: Vec<_> = self.iter().filter(|columns| is_kept(columns)).collect();
        (self.len, self.columns) = (kept.len(), kept.concat());
    }

    /// Each solution's columns, from 0.
    pub fn iter(&self) -> impl Iterator<Item = &[u32]> {
        (0..self.len).map(|index| &self.columns[index * self.size..][..self.size])
    }

    /// The same, as values of their own.
    pub fn solutions(&self) -> Vec<Solution> {
        self.iter().map(Solution::found).collect()
    }
}
