//! What is chosen where the user does not say.
//!
//! Shards that start apart must settle on the same job on any machine, so these choices are as
//! fixed as the plans. They use only floating-point operations that round alike everywhere.

use super::checkerboard_1;
use super::partial_3::Effort;
use crate::search::{Openings, Order, Position, RandomPath};
use crate::{Board, Cancel, Engine, Symmetry};

/// The engine that should be faster. For plan 3, `tight` is the board as that plan has prepared it.
pub(crate) fn engine(board: &Board, tight: Option<&Board>) -> Engine {
    match tight.map_or_else(|| prefers_checkerboard(board), prefers_tight_checkerboard) {
        true => Engine::Checkerboard,
        false => Engine::Backtrack,
    }
}

/// The backtracker's split depth. `tight` is as for [`engine`].
pub(crate) fn depth(board: &Board, tight: Option<&Board>) -> usize {
    tight.map_or(split_depth(board.size()), tight_split_depth)
}

/// Two rows, or more where a subtree would otherwise take minutes.
fn split_depth(size: usize) -> usize {
    match size {
        ..=20 => 2,
        21 => 3,
        _ => (size - 19).min(8),
    }
}

/// For plan 3. Tight lines have few squares, so a large board takes more of them to be cut finely.
fn tight_split_depth(tight: &Board) -> usize {
    let start = Position::new(&tight.allowed()).settled();
    let is_fine = |&depth: &usize| {
        let mut openings = Openings::in_order(start, Order::Tightest, depth, &Cancel::new());
        tight.size() < 17 || openings.nth(100).is_some()
    };
    (split_depth(tight.size())..8).find(is_fine).unwrap_or(8)
}

/// Plan 2 makes fewer counts, but on a small board its lists are too short to repay that.
pub(crate) fn plan_number(engine: Engine, size: usize, symmetry: Symmetry, by_column: bool) -> u32 {
    match (engine, symmetry) {
        (Engine::Checkerboard, Symmetry::Mirror) if by_column && size >= 10 => 4,
        (Engine::Checkerboard, Symmetry::Full) if size >= 20 => 2,
        _ => 1,
    }
}

/// The backtracker's time follows the nodes of its tree, which given queens and blocks cut down
/// steeply. The checkerboard engine's follows its keys, which they cut down far less.
fn prefers_checkerboard(board: &Board) -> bool {
    if board.is_empty() {
        return board.size() >= 10;
    }
    beats(board, RandomPath::mean_nodes(Position::new(&board.allowed()).settled(), 512))
}

/// The same for plan 3. One node of the plain search takes about a nanosecond, so the same
/// comparison serves.
fn prefers_tight_checkerboard(tight: &Board) -> bool {
    beats(tight, Effort::of(Position::new(&tight.allowed()).settled()).nanoseconds)
}

/// Whether the checkerboard engine should beat a search of so many nodes. By timing, it takes about
/// as long as 5,000 nodes for each set of rows and 2 for each key. A search of under two million is
/// over in a moment anyway.
fn beats(board: &Board, nodes: f64) -> bool {
    nodes > 2e6 && {
        let (row_sets, keys) = checkerboard_1::extent(&board.allowed());
        nodes > 5000.0 * row_sets as f64 + 2.0 * keys as f64
    }
}
