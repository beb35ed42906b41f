//! What each choice costs. Every benchmark checks its answer, so a fast wrong count cannot win.

use std::fmt::Display;

use criterion::Criterion;
use queens::{Board, Counter, Engine, Kernel, Symmetry};

/// A board that takes each engine some tens of milliseconds, and its total (OEIS A000170).
const BACKTRACK: (Engine, usize, u128) = (Engine::Backtrack, 15, 2_279_184);
const CHECKERBOARD: (Engine, usize, u128) = (Engine::Checkerboard, 17, 95_815_104);

fn compare<T: Display + Copy>(
    criterion: &mut Criterion,
    what: &str,
    (engine, size, total): (Engine, usize, u128),
    choices: impl IntoIterator<Item = T>,
    choose: fn(Counter, T) -> Counter,
) {
    let (mut group, board) =
        (criterion.benchmark_group(format!("{what}/{engine}")), Board::new(size).unwrap());
    group.sample_size(10);
    for choice in choices {
        let counter = choose(Counter::new().engine(engine).threads(1), choice);
        group.bench_function(choice.to_string(), |bencher| {
            bencher.iter(|| assert_eq!(counter.count(&board).unwrap().solutions, total));
        });
    }
}

fn kernel(criterion: &mut Criterion) {
    let kernels = [Kernel::Portable, Kernel::Avx2, Kernel::Avx512, Kernel::Neon];
    for job in [BACKTRACK, CHECKERBOARD] {
        compare(
            criterion,
            "kernel",
            job,
            kernels.into_iter().filter(|kernel| kernel.is_available()),
            Counter::kernel,
        );
    }
}

fn symmetry(criterion: &mut Criterion) {
    compare(
        criterion,
        "symmetry",
        BACKTRACK,
        [Symmetry::Full, Symmetry::Mirror, Symmetry::None],
        Counter::symmetry,
    );
    compare(
        criterion,
        "symmetry",
        CHECKERBOARD,
        [Symmetry::Full, Symmetry::None],
        Counter::symmetry,
    );
}

fn split_depth(criterion: &mut Criterion) {
    compare(criterion, "split-depth", BACKTRACK, 1..=4, Counter::split_depth);
}

fn threads(criterion: &mut Criterion) {
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    for job in [BACKTRACK, CHECKERBOARD] {
        let doubling = (0..).map(|power| 1 << power).take_while(|&threads| threads < cores);
        compare(criterion, "threads", job, doubling.chain([cores]), Counter::threads);
    }
}

fn main() {
    let mut criterion = Criterion::default().configure_from_args();
    for group in [kernel, symmetry, split_depth, threads] {
        group(&mut criterion);
    }
    criterion.final_summary();
}
