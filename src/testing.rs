//! Boards and shortcuts for the tests inside the crate.

use fastrand::Rng;

use crate::plan::UnitSet;
use crate::run::{self, Driver, Method, Setup};
use crate::simd::Vectors;
use crate::{Board, Cancel, Square};

pub fn setup(vectors: Vectors, method: Method) -> Setup {
    Setup { vectors, memory: 1 << 32, is_frugal: true, method }
}

pub fn subtotal(driver: &dyn Driver, units: impl Into<UnitSet>, setup: &Setup) -> u128 {
    run::run(driver, &units.into(), setup, &Cancel::new(), &|_, _| {}).unwrap()
}

pub fn total(driver: &dyn Driver, setup: &Setup) -> u128 {
    driver.plan().total(subtotal(driver, 0..driver.plan().units(), setup)).unwrap()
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

/// The least share of their time that simulated workers must be busy. The runs are so short that
/// one stall of the machine costs a tenth.
pub const BUSY: f64 = 0.8;

/// The seconds that a task took.
#[derive(Default)]
pub struct Timed {
    /// The earlier tasks, by number, whose leads it waits for.
    pub needs: Vec<usize>,
    pub lead: f64,
    pub parts: Vec<f64>,
}

/// Schedules timed tasks on many workers, and returns the work in all and the time it ends.
///
/// As under a [`Crew`](run::Crew), a worker claims the next task, does its lead, and then its
/// parts. Workers steal parts only once no task is left to claim.
pub fn simulate(workers: usize, tasks: impl IntoIterator<Item = Timed>) -> (f64, f64) {
    let mut tasks = tasks.into_iter().fuse();
    let mut free_at = vec![0.0f64; workers];
    let mut queues = vec![(0.0f64, Vec::new()); workers];
    let (mut lead_ends, mut work) = (Vec::new(), 0.0);
    loop {
        let worker = (0..workers).min_by(|&a, &b| free_at[a].total_cmp(&free_at[b])).unwrap();
        let mut seconds = queues[worker].1.pop();
        if seconds.is_none()
            && let Some(Timed { needs, lead, mut parts }) = tasks.next()
        {
            let needed = needs.iter().map(|&task| lead_ends[task]);
            free_at[worker] = needed.fold(free_at[worker], f64::max);
            lead_ends.push(free_at[worker] + lead);
            parts.reverse();
            (queues[worker], seconds) = ((free_at[worker] + lead, parts), Some(lead));
        }
        if seconds.is_none() {
            let waiting = queues.iter_mut().filter(|(_, parts)| !parts.is_empty());
            let Some((ready, parts)) = waiting.min_by(|a, b| a.0.total_cmp(&b.0)) else {
                return (work, free_at.into_iter().fold(0.0, f64::max));
            };
            (free_at[worker], seconds) = (free_at[worker].max(*ready), Some(parts.remove(0)));
        }
        let seconds = seconds.unwrap();
        (work, free_at[worker]) = (work + seconds, free_at[worker] + seconds);
    }
}

pub fn seconds<T>(work: impl FnOnce() -> T) -> (f64, T) {
    let start = std::time::Instant::now();
    let result = work();
    (start.elapsed().as_secs_f64(), result)
}

/// How long a property test goes on. Set `QUEENS_FUZZ` to multiply it.
pub fn fuzz_rounds(usual: usize) -> usize {
    usual * std::env::var("QUEENS_FUZZ").map_or(1, |factor| factor.parse().unwrap())
}

/// `bytes` with a few random cuts, copies, changes and insertions of `snippets`.
pub fn mutated(bytes: &[u8], snippets: &[&[u8]], random: &mut Rng) -> Vec<u8> {
    let mut bytes = bytes.to_vec();
    for _ in 0..random.usize(1..6) {
        let (at, reach) = (random.usize(..=bytes.len()), 1 << random.usize(..9));
        let end = bytes.len().min(at + random.usize(..reach));
        let patch = match random.usize(..5) {
            0 => Vec::new(),
            1 => bytes[at..end].repeat(2),
            2 => vec![random.u8(..)],
            _ => snippets[random.usize(..snippets.len())].to_vec(),
        };
        bytes.splice(at..end, patch);
    }
    bytes
}
