//! Boards and shortcuts for the tests inside the crate.

use fastrand::Rng;

use crate::run::{self, Means, Method, Plan, UnitSet};
use crate::simd::Vectors;
use crate::{Board, Cancel, Square};

pub fn means(vectors: Vectors, method: Method) -> Means {
    Means { vectors, memory: 1 << 32, method }
}

pub fn subtotal(plan: &dyn Plan, units: impl Into<UnitSet>, means: &Means) -> u128 {
    run::run(plan, &units.into(), means, &Cancel::new(), &|_, _| {}).unwrap()
}

pub fn total(plan: &dyn Plan, means: &Means) -> u128 {
    plan.total(subtotal(plan, 0..plan.units(), means)).unwrap()
}

/// A board with each square blocked by the given chance, sparing those that `spare` names.
pub fn blocked_board(
    size: usize,
    chance: f64,
    spare: impl Fn(Square) -> bool,
    random: &mut Rng,
) -> Board {
    let mut board = Board::new(size).unwrap();
    for square in (0..size * size).map(|index| Square::new(index / size, index % size)) {
        if !spare(square) && random.f64() < chance {
            board.block(square).unwrap();
        }
    }
    board
}

/// The makespan of greedy scheduling: each task in turn goes to the worker that is free first.
/// A task's parts can be stolen by any worker once its own `lead` time is over.
pub fn makespan(workers: usize, tasks: impl IntoIterator<Item = (f64, Vec<f64>)>) -> f64 {
    let mut free_at = vec![0.0f64; workers];
    let mut schedule = |not_before: f64, seconds: f64| {
        let first_free = free_at.iter_mut().min_by(|a, b| a.total_cmp(b)).unwrap();
        *first_free = first_free.max(not_before) + seconds;
        *first_free
    };
    let mut end = 0.0f64;
    for (lead, parts) in tasks {
        let ready = schedule(0.0, lead);
        end = parts.into_iter().fold(end.max(ready), |end, part| end.max(schedule(ready, part)));
    }
    end
}

pub fn seconds<T>(work: impl FnOnce() -> T) -> (f64, T) {
    let start = std::time::Instant::now();
    let result = work();
    (start.elapsed().as_secs_f64(), result)
}
