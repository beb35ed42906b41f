//! Random solutions, each exactly as likely as any other.
//!
//! Placing random queens until a solution turns up would favour some solutions over others. So we
//! count the board first. That lets us number the solutions, unit by unit, without listing them. We
//! call those numbers [tickets](crate::run::Tickets). Then we draw random tickets, and find the
//! solutions that they belong to.
//!
//! On an empty board, the count skips most solutions by symmetry, and gives the others a weight.
//! Such a solution gets as many tickets as its weight. Each result is then rotated and reflected at
//! random, which gives the skipped solutions their share.

use std::sync::Mutex;

use oorandom::Rand64;

use super::Counter;
use super::finding::{Finding, turned_back};
use crate::plan::partial_3::{Orientation, Tight};
use crate::run::{Draw, Finished, Method, Tickets};
use crate::search::pick;
use crate::{Board, Engine, Error, Progress, Solution, Square, Symmetry};

/// Finding a solution in a unit takes about this many times as long as counting the unit did. Only
/// the progress depends on it.
const FINDING_COST: f64 = 2.0;

impl Counter {
    /// Draws `count` random completions of `board`, or none if it has none. Each is drawn independently
    /// and uniformly, so one may come twice.
    ///
    /// The same `seed` gives the same solutions with any threads, kernel and memory, and asking for
    /// more only adds to them. The engine, plan, symmetry and split depth do not apply. It takes a
    /// few times as long as a count.
    ///
    /// ```
    /// # use queens::{Board, Counter};
    /// let some = Counter::new().sample(&Board::new(14)?, 3, 7)?;
    /// assert_eq!(some[..1], Counter::new().threads(1).sample(&Board::new(14)?, 1, 7)?);
    /// # Ok::<(), queens::Error>(())
    /// ```
    pub fn sample(&self, board: &Board, count: u64, seed: u64) -> Result<Vec<Solution>, Error> {
        self.in_pool(|| self.sample_by(Engine::Auto, board, count, seed))
    }

    fn sample_by(
        &self,
        engine: Engine,
        board: &Board,
        count: u64,
        seed: u64,
    ) -> Result<Vec<Solution>, Error> {
        let size = board.size();
        if count == 0 {
            return Ok(Vec::new());
        }
        let tight = Tight::new(board);
        let finding = Finding::new(&tight.board, engine)?;
        let counter = self.leaving_room_for(count, &finding)?;
        let all_units = finding.driver.numbering().units();
        let to_find = count.min(all_units);
        let counting_share = 1.0 / (1.0 + FINDING_COST * to_find as f64 / all_units.max(1) as f64);
        let total = all_units + to_find;
        let subtotals =
            counter.subtotals(&finding, |Progress { finished, fraction, .. }| {
                self.tell(Progress { finished, total, fraction: counting_share * fraction });
            })?;
        let tickets: u128 = subtotals.iter().map(|&(_, subtotal)| subtotal).sum();
        finding.job.answer(finding.driver.numbering(), &tickets.into())?;

        let orientations = match finding.job.symmetry {
            Symmetry::Full => Orientation::all().collect(),
            _ => vec![tight.orientation],
        };
        let random = &mut Rand64::new(seed.into());
        let drawn = (0..if tickets > 0 { count } else { 0 })
            .map(|_| (below(tickets, random), *pick(&orientations, random)));
        let drawn = Vec::from_iter(drawn);
        let mut draws =
            Vec::from_iter(drawn.iter().map(|&(ticket, _)| Draw { ticket, queens: Vec::new() }));
        draws.sort_by_key(|draw| draw.ticket);
        draws.dedup_by_key(|draw| draw.ticket);

        let mut rest = Tickets::new(&mut draws);
        let units = subtotals.into_iter().filter_map(|(unit, own)| Some((unit, rest.take(own)?)));
        let units = Vec::from_iter(units);
        let (found, units_drawn) = (Mutex::new(0), units.len() as u64);
        counter.find(&finding, units, &|_| {
            let found = &mut *found.lock().expect("a worker panicked");
            *found += 1;
            let fraction =
                1.0 - (1.0 - counting_share) * (1.0 - *found as f64 / units_drawn as f64);
            self.tell(Progress { finished: total - (units_drawn - *found), total, fraction });
        })?;
        self.tell(Progress::new(total, total));

        let solution = |(ticket, orientation)| {
            let draw = &draws[draws.partition_point(|draw| draw.ticket < ticket)];
            turned_back(&draw.queens, orientation, size)
        };
        drawn.into_iter().map(solution).collect()
    }

    /// This counter, with the memory that so many draws need taken out of its budget.
    fn leaving_room_for(
        &self,
        draws: u64,
        Finding { job, driver }: &Finding,
    ) -> Result<Self, Error> {
        /// A draw's ticket twice over, its place in two vectors, and the allocator's headers.
        const BOOKKEEPING: usize = 128;
        let each = BOOKKEEPING + job.board.size() * (size_of::<Square>() + size_of::<u32>());
        let (for_draws, setup) = (draws.saturating_mul(each as u64), self.setup(Method::Fastest)?);
        let needed = for_draws.saturating_add(driver.memory_needed(setup.workers));
        if needed > setup.memory {
            return Err(Error::Memory { needed, budget: setup.memory });
        }
        Ok(self.clone().memory(driver.memory_to_use(&setup)?.min(setup.memory - for_draws)))
    }

    /// Counts the board, and returns each unit that has solutions with its subtotal, in order.
    fn subtotals(
        &self,
        Finding { job, driver }: &Finding,
        show: impl Fn(Progress) + Sync,
    ) -> Result<Vec<(u64, u128)>, Error> {
        let subtotals = Mutex::new(Vec::new());
        let keep = |Finished { units, subtotal }: &Finished| {
            let fruitful = (subtotal.sum() > 0).then(|| (units.end - 1, subtotal.sum()));
            subtotals.lock().expect("a worker panicked").extend(fruitful);
        };
        let all = (0..driver.numbering().units()).into();
        self.run(job, &**driver, &all, Method::Fastest, &keep, &show)?;
        let mut subtotals = subtotals.into_inner().expect("a worker panicked");
        subtotals.sort_unstable();
        Ok(subtotals)
    }
}

/// A number below `limit`, each as likely as any other: random bits are drawn until they give one.
fn below(limit: u128, random: &mut Rand64) -> u128 {
    loop {
        let bits = u128::from(random.rand_u64()) << 64 | u128::from(random.rand_u64());
        let number = bits >> limit.leading_zeros();
        if number < limit {
            return number;
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;
    use crate::{Kernel, solutions};

    const ENGINES: [Engine; 2] = [Engine::Backtrack, Engine::Checkerboard];

    /// Even, odd and partial boards. Each has solutions that a half turn leaves unchanged.
    fn boards() -> Vec<Board> {
        let partial = |size, queens: &[(usize, usize)], blocked: &[(usize, usize)]| {
            let squares =
                |pairs: &[_]| Vec::from_iter(pairs.iter().map(|&(r, c)| Square::new(r, c)));
            Board::new(size).unwrap().given(squares(queens), squares(blocked)).unwrap()
        };
        let empty = [1, 4, 5, 6, 7, 8, 9, 10].map(|size| Board::new(size).unwrap());
        let given = [partial(9, &[(4, 4)], &[]), partial(8, &[], &[(0, 0), (7, 7), (1, 3)])];
        empty.into_iter().chain(given).collect()
    }

    /// Every permutation of the columns that is a solution of the board. It shares no search with
    /// the engines.
    fn naive(board: &Board, placed: &mut Vec<u32>, found: &mut Vec<Solution>) {
        let row = placed.len();
        if row == board.size() {
            return found.push(Solution::new(placed.clone()).unwrap());
        }
        for column in 0..board.size() {
            let is_safe = |(above, &other): (usize, &u32)| {
                ![0, row - above].contains(&column.abs_diff(other as usize))
            };
            if placed.iter().enumerate().all(is_safe)
                && board.blocked().all(|square| square != Square::new(row, column))
                && board.queens().all(|queen| queen.row != row || queen.column == column)
            {
                placed.push(column as u32);
                naive(board, placed, found);
                placed.pop();
            }
        }
    }

    fn all_of(board: &Board) -> Vec<Solution> {
        let mut all = Vec::new();
        naive(board, &mut Vec::new(), &mut all);
        all
    }

    fn tally(solutions: impl IntoIterator<Item = Solution>) -> BTreeMap<Solution, u32> {
        let mut times = BTreeMap::new();
        solutions.into_iter().for_each(|one| *times.entry(one).or_default() += 1);
        times
    }

    #[test]
    fn drawing_every_ticket_in_every_orientation_gives_every_solution_equally_often() {
        for (board, engine) in boards().iter().flat_map(|board| ENGINES.map(|one| (board, one))) {
            let (counter, tight) = (Counter::new(), Tight::new(board));
            let finding = Finding::new(&tight.board, engine).unwrap();
            let subtotals = counter.subtotals(&finding, drop).unwrap();
            let tickets = 0..subtotals.iter().map(|&(_, own)| own).sum();
            let mut draws = Vec::from_iter(tickets.map(|ticket| Draw { ticket, queens: vec![] }));
            let mut rest = Tickets::new(&mut draws);
            let units = subtotals.iter().map(|&(unit, own)| (unit, rest.take(own).unwrap()));
            counter.find(&finding, units.collect(), &drop).unwrap();

            let orientations = match finding.job.symmetry {
                Symmetry::Full => Orientation::all().collect(),
                _ => vec![tight.orientation],
            };
            let times = tally(orientations.into_iter().flat_map(|orientation| {
                let back = move |draw: &Draw| turned_back(&draw.queens, orientation, board.size());
                draws.iter().map(back).map(Result::unwrap)
            }));
            assert!(times.keys().eq(&all_of(board)), "{engine}\n{board}");
            assert_eq!(times.values().min(), times.values().max(), "{engine}\n{board}");
        }
    }

    #[test]
    fn a_sample_passes_the_chi_squared_test() {
        const EXPECTED: f64 = 40.0;
        for (board, engine) in boards().iter().flat_map(|board| ENGINES.map(|one| (board, one))) {
            let all = all_of(board);
            let count = all.len() as u64 * EXPECTED as u64;
            let times = tally(Counter::new().sample_by(engine, board, count, 1).unwrap());
            assert!(times.keys().eq(&all), "{engine}\n{board}");
            let excess = |&times: &u32| (f64::from(times) - EXPECTED).powi(2) / EXPECTED;
            let (chi_squared, freedom) = (times.values().map(excess).sum::<f64>(), all.len() - 1);
            let deviation = (2.0 * freedom as f64).sqrt();
            assert!((chi_squared - freedom as f64).abs() <= 4.0 * deviation, "{engine}\n{board}");
        }
    }

    #[test]
    fn a_seed_gives_the_same_solutions_with_any_threads_kernel_and_memory() {
        let partial = Board::new(15).unwrap().given([], [Square::new(3, 4)]).unwrap();
        for board in [Board::new(15).unwrap(), Board::new(14).unwrap(), partial] {
            let usual = Counter::new().threads(1).sample(&board, 200, 5).unwrap();
            let least = Finding::new(&Tight::new(&board).board, Engine::Auto).unwrap();
            let least = least.driver.memory_needed(3) + (1 << 20);
            let other = Counter::new().threads(3).kernel(Kernel::Portable).memory(least);
            assert_eq!(other.sample(&board, 100, 5).unwrap(), usual[..100]);
            assert_ne!(other.sample(&board, 100, 6).unwrap(), usual[..100]);
        }
    }

    #[test]
    fn the_memory_that_a_refusal_names_is_enough() {
        let sample = |bytes| Counter::new().memory(bytes).sample(&Board::new(12).unwrap(), 9000, 0);
        let Err(Error::Memory { needed, .. }) = sample(1000) else { panic!("it was not refused") };
        assert_eq!(sample(needed).unwrap().len(), 9000);
    }

    #[test]
    fn boards_with_no_solution_or_only_one_are_sampled_too() {
        let sample = |size| Counter::new().sample(&Board::new(size).unwrap(), 2, 0).unwrap();
        assert_eq!((sample(2), sample(3)), (vec![], vec![]));
        let nothing = solutions(&Board::new(0).unwrap()).next().unwrap();
        assert_eq!(sample(0), [nothing.clone(), nothing]);
    }
}
