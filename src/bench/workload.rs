//! The workloads. A *pass* is one small count by a workload, whose answer is known.

use std::ops::RangeInclusive;
use std::sync::LazyLock;

use queens::{Audit, Board, Counter, Engine, Error, published};

/// The piece of plan 2 that `Shared` counts, and the sum of its terms' values.
const SHARED_PIECE: u64 = 100;
const SHARED_ANSWER: u128 = 232_861_633_320;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Workload {
    Scalar,
    Vector,
    Checkerboard,
    Shared,
    /// A whole count of this size, as users run it. It is no part of the score.
    Count(usize),
}

impl Workload {
    pub const ALL: [Self; 4] = [Self::Scalar, Self::Vector, Self::Checkerboard, Self::Shared];
    /// The sizes that `Count` takes. A smaller count is over in a moment, and no larger total is
    /// published.
    pub const SIZES: RangeInclusive<usize> = 12..=27;

    pub fn name(self) -> String {
        let name = match self {
            Self::Scalar => "scalar",
            Self::Vector => "vector",
            Self::Checkerboard => "checkerboard",
            Self::Shared => "shared",
            Self::Count(size) => return format!("count-{size}"),
        };
        name.into()
    }

    /// A release that changes a workload's speed must raise its version, so that a gain in the
    /// software never reads as a faster CPU. `Scalar` is never to change.
    pub fn version(self) -> u32 {
        match self {
            Self::Scalar | Self::Vector | Self::Count(_) => 1,
            Self::Shared => 2,
            Self::Checkerboard => 3,
        }
    }

    pub fn size(self) -> usize {
        match self {
            Self::Scalar => 13,
            Self::Vector => 15,
            Self::Checkerboard => 17,
            Self::Shared => 28,
            Self::Count(size) => size,
        }
    }

    /// The most threads that work on one pass together. Only a whole count is long enough to keep
    /// hundreds busy.
    pub fn largest_team(self) -> usize {
        match self {
            Self::Count(_) => usize::MAX,
            Self::Shared => 8,
            _ => 1,
        }
    }

    /// What a pass counts.
    pub fn noun(self) -> &'static str {
        if self == Self::Scalar { "nodes" } else { "solutions" }
    }

    /// What a pass must come to.
    pub fn answer(self) -> u128 {
        let answer = match self {
            Self::Scalar => published::tree_nodes(self.size()),
            Self::Vector | Self::Checkerboard | Self::Count(_) => published::total(self.size()),
            Self::Shared => Some(SHARED_ANSWER),
        };
        answer.expect("the board is small")
    }

    /// Runs one pass in the current pool.
    pub fn pass(self, counter: Counter) -> Result<u128, Error> {
        static AUDIT: LazyLock<Audit> =
            LazyLock::new(|| Audit::new(Workload::Shared.size()).expect("plan 2 takes the board"));
        // The default budget differs between machines, and the work would differ with it.
        let counter = if let Self::Count(_) = self { counter } else { counter.memory(4 << 30) };
        let count =
            |counter: Counter| Ok(counter.plan(1).count(&Board::new(self.size())?)?.solutions);
        match self {
            Self::Scalar => Ok(nodes(std::hint::black_box((1 << self.size()) - 1), 0, 0, 0).into()),
            Self::Vector => count(counter.split_depth(1)),
            Self::Checkerboard => count(counter.engine(Engine::Checkerboard)),
            Self::Count(size) => Ok(counter.count(&Board::new(size)?)?.solutions),
            Self::Shared => Ok(AUDIT.piece(SHARED_PIECE, &counter)?.iter().map(|t| t.value).sum()),
        }
    }
}

/// The nodes of the textbook search. It does not use the library's, so that no change there can
/// alter the score.
fn nodes(board: u32, columns: u32, rising: u32, falling: u32) -> u64 {
    let (mut open, mut count) = (board & !(columns | rising | falling), 1);
    while open != 0 {
        let queen = open & open.wrapping_neg();
        open ^= queen;
        count += nodes(board, columns | queen, (rising | queen) << 1, (falling | queen) >> 1);
    }
    count
}
