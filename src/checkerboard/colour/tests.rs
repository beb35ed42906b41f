use fastrand::Rng;

use super::list::Words;
use super::*;
use crate::board::Parity;
use crate::cancel::Cancel;
use crate::checkerboard::reference;
use crate::run::Crew;
use crate::simd::Vectors;
use crate::testing::blocked_board;
use crate::{Board, bits};

/// A grid on an empty board, and the parities of its rows and columns.
struct Sample {
    grid: Grid,
    parities: [Parity; 2],
}

impl Sample {
    fn new(size: usize, parities: [Parity; 2], rows: Vec<u32>, columns: Vec<u32>) -> Self {
        let lattice = Lattice::new(&Board::new(size).unwrap().allowed(), parities[0], parities[1]);
        Self { grid: Grid { lattice, rows, columns }, parities }
    }

    fn random(
        size: usize,
        parities: [Parity; 2],
        queens: usize,
        sets: [usize; 2],
        random: &mut Rng,
    ) -> Self {
        let [rows, columns] = [0, 1].map(|axis| {
            let set = |_| {
                let lines = random.choose_multiple(0..parities[axis].lines(size), queens);
                lines.into_iter().map(|line| 1 << line).sum()
            };
            (0..sets[axis]).map(set).collect()
        });
        Self::new(size, parities, rows, columns)
    }

    fn cell(&self, index: usize) -> Cell<'_> {
        let width = self.grid.columns.len();
        self.grid.cell(index / width, index % width)
    }

    fn on_board(&self, index: usize) -> [Vec<usize>; 2] {
        let Cell { rows, columns, .. } = self.cell(index);
        [(rows, self.parities[0]), (columns, self.parities[1])]
            .map(|(set, parity)| bits::members(set).map(|line| parity.on_board(line)).collect())
    }

    fn chunks(&self) -> Vec<Chunk> {
        self.grid.chunks(self.grid.columns.len())
    }

    /// The first row's list.
    fn list(&self, executor: &Executor) -> List {
        executor.list(&self.grid, &self.chunks()[0]).unwrap()
    }
}

fn count(executor: &Executor, tree: &Tree, rows: usize, list: &List) -> Matrix {
    let mut matrix = Matrix::default();
    matrix.reset(rows, list.cells);
    executor
        .count(&Pass { tree, blocks: 0..tree.len, list, cells: list.cells }, &mut matrix)
        .unwrap();
    matrix
}

#[test]
fn every_tally_agrees_with_the_definition_on_every_kernel() {
    let random = &mut Rng::with_seed(4);
    let cancel = &Cancel::new();
    let cases = [
        (6, 0, 0),
        (9, 0, 3),
        (9, 2, 0),
        (14, 4, 3),
        (19, 5, 6),
        (24, 7, 7),
        (27, 6, 8),
        (31, 4, 9),
        (30, 2, 10),
        (32, 8, 5),
        (32, 1, 2),
    ];
    for (size, sliced_queens, streamed_queens) in cases {
        let columns = Parity::BOTH[random.usize(..2)];
        let sliced = Sample::random(size, [Parity::Even, columns], sliced_queens, [3, 40], random);
        let streamed =
            Sample::random(size, [Parity::Odd, columns.other()], streamed_queens, [1, 70], random);
        let probes: Vec<_> = (0..60).map(|_| (random.usize(..120), random.usize(..70))).collect();
        let by_definition = |&(row, column): &(usize, usize)| {
            let [[a, c], [b, d]] = [sliced.on_board(row), streamed.on_board(column)];
            reference::colour_count([[&a, &c], [&b, &d]])
        };
        let expected: Vec<_> = probes.iter().map(by_definition).collect();
        assert!(expected.iter().any(|&count| count > 0), "n = {size} proves nothing");
        for (&(row, column), &expected) in probes.iter().zip(&expected).take(9) {
            let plain = plain::count(sliced.cell(row), streamed.cell(column), cancel);
            assert_eq!(plain, Ok(expected as u64));
        }

        for vectors in Vectors::available() {
            for tally in Tally::ALL
                .into_iter()
                .chain([Tally::DEEP])
                .filter(|tally| tally.suits(sliced_queens, streamed_queens))
            {
                let executor = &Executor::new(vectors, Crew::new(cancel));
                let tree =
                    executor.slice(&sliced.grid, sliced.chunks(), tally, &streamed.grid).unwrap();
                let matrix = count(executor, &tree, 120, &streamed.list(executor));
                for (&(row, column), &expected) in probes.iter().zip(&expected) {
                    let found = matrix.rows_from(row)[column];
                    assert!(
                        u128::from(found) == expected || found == SATURATED && expected >= 255,
                        "{found} for {expected}: n = {size}, {tally:?}, {vectors:?}"
                    );
                }
            }
        }
    }
}

/// Many workers cut the lanes into segments, and grow both sides of a fork at once.
#[test]
fn a_tree_gives_the_same_counts_however_many_workers_grew_it() {
    let (random, cancel) = (&mut Rng::with_seed(17), &Cancel::new());
    let sliced = Sample::random(26, [Parity::Even; 2], 7, [4, 800], random);
    let streamed = Sample::random(26, [Parity::Odd; 2], 6, [1, 3], random);
    let by_loops = |cell| plain::count(sliced.cell(cell), streamed.cell(0), cancel).unwrap();
    let expected: Vec<_> = (0..sliced.grid.cells()).map(by_loops).collect();
    for workers in [1, 32] {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(workers).build().unwrap();
        for vectors in Vectors::available() {
            let executor = &pool.install(|| Executor::new(vectors, Crew::new(cancel)));
            let slice = || {
                let lists = executor
                    .crew
                    .each(sliced.chunks(), |chunk| executor.list(&sliced.grid, &chunk))?;
                let needed = lists.iter().map(|list| Lanes::needed(list, Tally::DEEP)).sum();
                let mut lanes = Lanes::new(needed, Tally::DEEP, &executor.spares);
                lanes.extend(&executor.crew, lists, 0)?;
                Tree::grow(vectors, &executor.crew, lanes, &streamed.grid, workers)
            };
            let tree = pool.install(slice).unwrap();
            assert!(tree.len > 2048 && tree.forks.len() > tree.len / 2);
            let matrix = count(executor, &tree, expected.len(), &streamed.list(executor));
            let found = (0..expected.len()).map(|cell| u64::from(matrix.rows_from(cell)[0]));
            assert!(found.eq(expected.iter().copied()), "{workers} workers, {vectors:?}");
        }
    }
}

/// One pair that fits is repeated until each counter is at its limit, and one past it: the digits
/// of a sum at 4 and 16, a byte at 128 and 256, and a count at 2^16. It lies in the last of 300
/// columns, and its neighbours must stay empty.
#[test]
fn every_counter_is_exact_up_to_its_limit_and_then_says_that_it_is_full() {
    const COLUMNS: usize = 300;
    let sliced = Sample::new(8, [Parity::Odd; 2], vec![1], vec![4]);
    let streamed = Sample::new(8, [Parity::Even; 2], vec![1], vec![1]);
    let cancel = &Cancel::new();
    let around = |limit: usize| limit - 1..=limit + 1;
    let few_lanes = [4, 8, 16, 32, 128, 256]
        .into_iter()
        .flat_map(around)
        .flat_map(|words| [(1, words), (8, words)]);
    let many_lanes = [
        (127, 1),
        (128, 1),
        (512, 3),
        (512, 15),
        (2114, 31),
        (4369, 15),
        (4096, 16),
        (1, 65_534),
        (1, 70_000),
    ];
    let cases: Vec<_> = few_lanes.chain(many_lanes).collect();
    for (vectors, tally) in
        Vectors::available().flat_map(|vectors| Tally::ALL.map(|tally| (vectors, tally)))
    {
        let executor = &Executor::new(vectors, Crew::alone(cancel));
        let repeated = |sample: &Sample, times: usize, cells: usize| {
            let list = sample.list(executor);
            let Words::Narrow(words) = &list.words else { panic!("one queen is narrow") };
            let words = Words::Narrow(vec![words[0]; times + 64]);
            List { words, starts: [vec![0; cells], vec![times as u32]].concat(), cells, ..list }
        };
        for &(lanes, words) in &cases {
            let mut sliced_lanes = Lanes::new(lanes, tally, &executor.spares);
            sliced_lanes.extend(&executor.crew, vec![repeated(&sliced, lanes, 2)], 0).unwrap();
            let tree =
                Tree::grow(executor.vectors, &executor.crew, sliced_lanes, &streamed.grid, 1)
                    .unwrap();
            let matrix = count(executor, &tree, 2, &repeated(&streamed, words, COLUMNS));

            let fills_a_slot = tally == Tally::Dense && lanes.min(8) * words >= 255;
            let pairs = u16::try_from(lanes * words).unwrap_or(SATURATED);
            let mut expected = vec![0; 2 * matrix.stride];
            expected[matrix.stride + COLUMNS - 1] = if fills_a_slot { SATURATED } else { pairs };
            let found = &matrix.rows_from(0)[..expected.len()];
            assert!(found == expected, "{lanes} × {words}, {tally:?}, {vectors:?}");
        }
    }
}

/// Seven queens are the most that come from permutations, and eight the fewest that are searched.
#[test]
fn lists_of_blocked_boards_are_as_long_as_plain_loops_find() {
    let (random, cancel) = (&mut Rng::with_seed(15), &Cancel::new());
    for queens in 0..=8 {
        let size = random.usize(21..=32);
        let parities = [Parity::Even, Parity::BOTH[queens % 2]];
        let mut grid = Sample::random(size, parities, queens, [1, 20], random).grid;
        let board = blocked_board(size, 0.1, |_| false, random);
        grid.lattice = Lattice::new(&board.allowed(), parities[0], parities[1]);
        let length = |column| plain::count(grid.cell(0, column), grid.lattice.cell(0, 0), cancel);
        let expected: Vec<_> = (0..20).map(|column| length(column).unwrap() as u32).collect();
        assert!(expected.iter().any(|&length| length > 0));
        for vectors in Vectors::available() {
            let list = Executor::new(vectors, Crew::alone(cancel))
                .list(&grid, &grid.chunks(20)[0])
                .unwrap();
            let lengths: Vec<_> = list.starts.windows(2).map(|cell| cell[1] - cell[0]).collect();
            assert_eq!(lengths, expected, "{queens} queens, {vectors:?}");
        }
    }
}

#[test]
fn a_tree_keeps_no_cell_of_the_one_whose_memory_it_takes() {
    let cancel = &Cancel::new();
    let executor = &Executor::new(Vectors::widest(), Crew::alone(cancel));
    let grid = Sample::new(8, [Parity::Odd; 2], vec![1], vec![4]);
    for tally in Tally::ALL {
        let mut lanes = Lanes::new(1, tally, &executor.spares);
        lanes.cells.fill(999);
        lanes.extend(&executor.crew, vec![grid.list(executor)], 0).unwrap();
        let tree = Tree::grow(executor.vectors, &executor.crew, lanes, &grid.grid, 1).unwrap();
        assert!(tree.blocks(0..1).1.iter().all(|&cell| cell == 0));
    }
}
