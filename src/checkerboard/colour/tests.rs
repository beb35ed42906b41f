use fastrand::Rng;

use super::*;
use crate::board::Parity;
use crate::checkerboard::naive;
use crate::{Board, bits};

/// Some cells of one lattice of an empty board: every set of rows with every set of columns.
struct Grid {
    lattice: Lattice,
    parities: [Parity; 2],
    rows: Vec<u32>,
    columns: Vec<u32>,
}

impl Grid {
    fn new(size: usize, parities: [Parity; 2], rows: Vec<u32>, columns: Vec<u32>) -> Self {
        let lattice = Lattice::new(&Board::new(size).unwrap().allowed(), parities[0], parities[1]);
        Self { lattice, parities, rows, columns }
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
        let width = self.columns.len();
        self.lattice.cell(self.rows[index / width], self.columns[index % width])
    }

    fn on_board(&self, index: usize) -> [Vec<usize>; 2] {
        let Cell { rows, columns, .. } = self.cell(index);
        [(rows, self.parities[0]), (columns, self.parities[1])]
            .map(|(set, parity)| bits::members(set).map(|line| parity.on_board(line)).collect())
    }

    fn list(&self, executor: &Executor, row: usize, order: Order) -> List {
        executor.list(&self.lattice, self.rows[row], self.columns.iter().copied(), order).unwrap()
    }
}

fn count(executor: &Executor, sliced: Vec<(List, usize)>, streamed: &List, tally: Tally) -> Matrix {
    let cells = sliced.iter().map(|(list, _)| list.cells).sum();
    let needed = sliced.iter().map(|(list, _)| Lanes::needed(list, tally)).sum();
    let mut lanes = Lanes::with_capacity(needed, tally);
    lanes.extend(executor, sliced).unwrap();
    let mut matrix = Matrix::default();
    matrix.reset(cells, streamed.cells);
    let tree = Tree::grow(executor, lanes).unwrap();
    executor.count(&tree, (streamed, streamed.cells), &mut matrix).unwrap();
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
        let sliced = Grid::random(size, [Parity::Even, columns], sliced_queens, [3, 40], random);
        let streamed =
            Grid::random(size, [Parity::Odd, columns.other()], streamed_queens, [1, 37], random);
        let probes: Vec<_> = (0..60).map(|_| (random.usize(..120), random.usize(..37))).collect();
        let by_definition = |&(row, column): &(usize, usize)| {
            let [[a, c], [b, d]] = [sliced.on_board(row), streamed.on_board(column)];
            naive::count([[&a, &c], [&b, &d]])
        };
        let expected: Vec<_> = probes.iter().map(by_definition).collect();
        assert!(expected.iter().any(|&count| count > 0), "n = {size} proves nothing");
        for (&(row, column), &expected) in probes.iter().zip(&expected).take(9) {
            let plain = plain::count(sliced.cell(row), streamed.cell(column), cancel);
            assert_eq!(plain, Ok(expected as u64));
        }

        for vectors in Vectors::available() {
            for tally in
                Tally::ALL.into_iter().filter(|tally| tally.suits(sliced_queens, streamed_queens))
            {
                let executor = &Executor::new(vectors, cancel).sharing();
                let lists =
                    (0..3).map(|row| (sliced.list(executor, row, tally.slices()), 40 * row));
                let matrix = count(
                    executor,
                    lists.collect(),
                    &streamed.list(executor, 0, tally.streams(streamed_queens)),
                    tally,
                );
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

/// Repeats one pair that fits until the counters fill.
#[test]
fn full_counters_say_so() {
    let sliced = Grid::new(8, [Parity::Odd; 2], vec![1], vec![4]);
    let streamed = Grid::new(8, [Parity::Even; 2], vec![1], vec![1]);
    let cancel = &Cancel::new();
    for (vectors, tally) in
        Vectors::available().flat_map(|vectors| Tally::ALL.map(|tally| (vectors, tally)))
    {
        let executor = &Executor::new(vectors, cancel);
        let repeated = |grid: &Grid, times: usize| {
            let list = grid.list(executor, 0, tally.streams(1));
            let words = match list.words {
                Words::Narrow(words) => Words::Narrow(vec![words[0]; times + 64]),
                Words::Wide(words) => Words::Wide(vec![words[0]; times + 64]),
            };
            List { words, starts: vec![0, times as u32], ..list }
        };
        let count = |lanes, words| {
            let lists = vec![(repeated(&sliced, lanes), 0)];
            count(executor, lists, &repeated(&streamed, words), tally).rows_from(0)[0]
        };
        assert_eq!(
            [count(1, 15), count(1, 16), count(1, 254), count(2114, 31)],
            [15, 16, 254, 65_534]
        );
        assert_eq!([count(2200, 31), count(1, 70_000)], [SATURATED; 2], "{tally:?}");
        let past_a_byte = if tally == Tally::Dense { [SATURATED; 2] } else { [255, 256] };
        assert_eq!([count(1, 255), count(8, 32)], past_a_byte, "{tally:?}");
    }
}

#[test]
fn a_tree_keeps_no_cell_of_the_one_whose_memory_it_takes() {
    let cancel = &Cancel::new();
    let executor = &Executor::new(Vectors::widest(), cancel);
    let grid = Grid::new(8, [Parity::Odd; 2], vec![1], vec![4]);
    for tally in Tally::ALL {
        let mut lanes = Lanes::with_capacity(1, tally);
        lanes.cells.fill(999);
        lanes.extend(executor, vec![(grid.list(executor, 0, tally.slices()), 0)]).unwrap();
        let tree = Tree::grow(executor, lanes).unwrap();
        assert!(tree.cells_from(0)[..512 / tally.slot()].iter().all(|&cell| cell == 0));
    }
}
