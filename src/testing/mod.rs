//! Boards and shortcuts for the tests inside the crate.

use fastrand::Rng;

use crate::plan::UnitSet;
use crate::run::{self, Crew, Driver, Method, Setup};
use crate::simd::Vectors;
use crate::{Board, Cancel, Square};

pub fn setup(vectors: Vectors, method: Method) -> Setup {
    Setup {
        vectors,
        memory: 1 << 32,
        is_frugal: true,
        method,
        workers: rayon::current_num_threads(),
    }
}

pub fn subtotal(driver: &dyn Driver, units: impl Into<UnitSet>, setup: &Setup) -> u128 {
    run::run(driver, &units.into(), setup, Crew::new(&Cancel::new()), &|_| {}, &drop).unwrap().sum()
}

pub fn total(driver: &dyn Driver, setup: &Setup) -> u128 {
    driver.numbering().total(subtotal(driver, 0..driver.numbering().units(), setup)).unwrap()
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
