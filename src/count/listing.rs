//! The solutions themselves, found in parallel and handed over in order.

use std::io::Write;
use std::ops::ControlFlow;
use std::sync::Mutex;

use super::Counter;
use crate::board::is_least_of_class;
use crate::list::{self, SolutionBatch};
use crate::notation::{Format, Selection, Writer};
use crate::run::{Crew, Finished, Method};
use crate::{Board, Engine, Error, Progress, Solution, Square, Turn, machine, published};

/// The boards on an SVG sheet, unless a limit asks for more.
const SHEET: u64 = 1000;

/// Room for most batches of solutions as columns. It costs nothing until it is written.
const TEXT_BYTES: usize = 1 << 19;

/// A board's solutions in lexicographic order, from [`Counter::list`]. Every worker searches, the
/// order is the same on any number of them, and memory stays small.
///
/// ```
/// use queens::notation::{Format, Writer};
/// use queens::{Board, Counter};
///
/// let mut text = Vec::new();
/// let writer = Writer::new(Format::Algebraic, 4)?;
/// Counter::new().list(&Board::new(4)?).limit(1).write(writer, &mut text)?;
/// assert_eq!(text, b"b4 d3 a2 c1\n");
/// # Ok::<(), queens::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Listing {
    counter: Counter,
    board: Board,
    is_unique: bool,
    turn: Option<Turn>,
    limit: Option<u64>,
}

/// What a [`Listing`] handed over.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Listed {
    /// How many solutions.
    pub solutions: u64,
    /// Whether the search ran to its end, so that there are no more.
    pub is_all: bool,
}

impl Counter {
    /// The completions of `board`, found by the backtracker. The engine, symmetry and split depth
    /// do not apply.
    pub fn list(&self, board: &Board) -> Listing {
        Listing {
            counter: self.clone(),
            board: board.clone(),
            is_unique: false,
            turn: None,
            limit: None,
        }
    }

    /// All completions of `board`, in lexicographic order. More than fit in the
    /// [`memory`](Self::memory) budget are an [`Error::Memory`].
    ///
    /// ```
    /// # use queens::{Board, Counter, Error};
    /// assert_eq!(Counter::new().collect(&Board::new(8)?)?.len(), 92);
    /// assert!(matches!(Counter::new().collect(&Board::new(24)?), Err(Error::Memory { .. })));
    /// # Ok::<(), Error>(())
    /// ```
    pub fn collect(&self, board: &Board) -> Result<Vec<Solution>, Error> {
        // Its place in a vector that may be half empty, its columns, and the allocator's header.
        let each = 2 * size_of::<Solution>() + 4 * board.size() + 16;
        self.list(board).gather(each, SolutionBatch::solutions)
    }

    /// Calls `visit` with each completion of `board`, from all workers at once and in no set order,
    /// and returns how many there are. It keeps none, so memory stays small. To stop early, throw
    /// the counter's [`Cancel`](crate::Cancel).
    ///
    /// ```
    /// # use std::sync::atomic::{AtomicU32, Ordering};
    /// # use queens::{Board, Counter};
    /// let in_a_corner = AtomicU32::new(0);
    /// let all = Counter::new().for_each(&Board::new(8)?, |solution| {
    ///     in_a_corner.fetch_add(u32::from(solution.columns()[0] == 0), Ordering::Relaxed);
    /// })?;
    /// assert_eq!((in_a_corner.into_inner(), all), (4, 92));
    /// # Ok::<(), queens::Error>(())
    /// ```
    pub fn for_each(&self, board: &Board, visit: impl Fn(Solution) + Sync) -> Result<u128, Error> {
        let visit_all = |batch: &SolutionBatch| {
            let wanted = batch.iter().take_while(|_| !self.cancel.is_cancelled());
            wanted.map(Solution::found).for_each(&visit);
        };
        let listed = self.list(board).in_order(visit_all, |()| Ok(ControlFlow::Continue(())))?;
        Ok(listed.solutions.into())
    }
}

impl Listing {
    /// Lists only the least of each class of rotations and reflections. The board must be empty.
    pub fn unique(self) -> Self {
        Self { is_unique: true, ..self }
    }

    /// Lists only the solutions that `turn` leaves unchanged.
    pub fn symmetric(self, turn: Turn) -> Self {
        Self { turn: Some(turn), ..self }
    }

    /// Stops after so many solutions.
    pub fn limit(self, solutions: u64) -> Self {
        Self { limit: Some(solutions), ..self }
    }

    /// Has the workers `prepare` the solutions, a batch at a time, and hands the results to
    /// `accept` in order until it breaks off or fails. A slow `accept` holds the workers back.
    pub fn in_order<T: Send>(
        &self,
        prepare: impl Fn(&SolutionBatch) -> T + Sync,
        mut accept: impl FnMut(T) -> Result<ControlFlow<()>, Error> + Send,
    ) -> Result<Listed, Error> {
        let (counter, board) = (&self.counter, self.board_to_search()?);
        let vectors = crate::simd::Vectors::new(counter.kernel)?;
        let limit = self.limit.unwrap_or(u64::MAX);
        if limit == 0 {
            return Ok(Listed { solutions: 0, is_all: false });
        }
        let sift_and_prepare = |batch: &mut SolutionBatch| {
            if self.is_unique {
                batch.retain(is_least_of_class);
            }
            // A batch takes more memory than most of what is made of it. Only a limit needs it
            // again.
            (prepare(batch), batch.len(), self.limit.map(|_| batch.clone()))
        };
        let (mut solutions, mut subtrees) = (0, 0);
        let take = |(mut prepared, mut len, batch): (T, usize, Option<SolutionBatch>),
                    progress: Progress| {
            if let Some(mut batch) = batch.filter(|_| len as u64 > limit - solutions) {
                batch.truncate((limit - solutions) as usize);
                (prepared, len) = (prepare(&batch), batch.len());
            }
            (solutions, subtrees) = (solutions + len as u64, progress.total);
            let fraction = progress.fraction.max(solutions as f64 / limit as f64);
            counter.tell(Progress { fraction, ..progress });
            match if len == 0 { Ok(ControlFlow::Continue(())) } else { accept(prepared) } {
                Ok(ControlFlow::Continue(())) if solutions < limit => ControlFlow::Continue(()),
                ending => ControlFlow::Break(ending),
            }
        };
        let search = || {
            Ok(list::in_order(&board, self.turn, vectors, &counter.cancel, sift_and_prepare, take)?)
        };
        let is_all = counter.in_pool(search)?.break_value().transpose()?.is_none();
        if is_all {
            counter.tell(Progress::new(subtrees, subtrees));
        }
        Ok(Listed { solutions, is_all })
    }

    /// Writes one document. An SVG sheet holds 1,000 boards, or up to 100,000 if given a limit.
    pub fn write(&self, writer: Writer, mut out: impl Write + Send) -> Result<Listed, Error> {
        if writer.size() != self.board.size() {
            return Err(Error::invalid("the writer is for boards of another size"));
        } else if writer.format() == Format::Svg {
            return self.draw(writer, out);
        }
        // The texts are used again and again, since workers that free each other's memory soon wait
        // for each other in the allocator. So do workers whose memory grows. On a board with that
        // many solutions, the texts are made first.
        let texts = if self.board.size() < 16 || self.limit.is_some() {
            0
        } else {
            Crew::AHEAD_PER_WORKER * self.counter.thread_count()
        };
        let room = (machine::memory_budget() as usize / texts.max(1)).min(TEXT_BYTES);
        let written = Mutex::new(Vec::from_iter((0..texts).map(|_| Vec::with_capacity(room))));
        let lock = || written.lock().expect("a worker panicked");
        let render = |batch: &SolutionBatch| {
            let mut text: Vec<u8> = lock().pop().unwrap_or_default();
            text.clear();
            for columns in batch.iter() {
                text.extend(writer.separator());
                writer.append(&mut text, columns);
            }
            text
        };
        out.write_all(&writer.header())?;
        // The first solution has nothing to be separated from.
        let mut unwanted = writer.separator().len();
        let listed = self.in_order(render, |text| {
            out.write_all(&text[std::mem::take(&mut unwanted)..])?;
            lock().push(text);
            Ok(ControlFlow::Continue(()))
        })?;
        out.write_all(writer.footer(listed.solutions == 0))?;
        Ok(listed)
    }

    /// Joins what `convert` makes of each batch, at `bytes_each` a solution. More than fit in the
    /// counter's memory budget are an [`Error::Memory`]: before any is gathered, unless a limit is
    /// set on a partial board.
    pub fn gather<T: Send>(
        &self,
        bytes_each: usize,
        convert: impl Fn(&SolutionBatch) -> Vec<T> + Sync,
    ) -> Result<Vec<T>, Error> {
        let budget = self.counter.setup(Method::Fastest)?.memory;
        let room_for = |solutions: u128| {
            let needed = u64::try_from(solutions * bytes_each as u128).unwrap_or(u64::MAX);
            if needed > budget { Err(Error::Memory { needed, budget }) } else { Ok(()) }
        };
        if self.turn.is_some() {
            // Symmetric solutions are listed nearly as fast as they are counted.
            let most = (budget / bytes_each.max(1) as u64).saturating_add(1);
            let trial = self.clone().limit(self.limit.unwrap_or(most).min(most));
            let trial = Self { counter: trial.counter.on_progress(drop), ..trial };
            room_for(trial.in_order(|_| (), |()| Ok(ControlFlow::Continue(())))?.solutions.into())?;
        } else if self.board.is_empty() {
            // Totals grow with n, so the last published one is a bound for those beyond.
            let published = if self.is_unique { published::unique } else { published::total };
            let least = (0..=self.board.size()).rev().find_map(published).unwrap_or(0);
            room_for(least.min(self.limit.unwrap_or(u64::MAX).into()))?;
        } else if self.limit.is_none() {
            room_for(self.count_beyond(u128::from(budget) / bytes_each.max(1) as u128)?)?;
        }
        let (mut all, mut solutions) = (Vec::new(), 0);
        self.in_order(
            |batch| (batch.len(), convert(batch)),
            |(count, converted)| {
                solutions += count as u128;
                room_for(solutions)?;
                all.extend(converted);
                Ok(ControlFlow::Continue(()))
            },
        )?;
        Ok(all)
    }

    /// Counts the solutions, but stops once it has found more than `most`.
    fn count_beyond(&self, most: u128) -> Result<u128, Error> {
        let job = Counter::new().engine(Engine::Backtrack).job(&self.board)?;
        let mut found = 0;
        let is_enough = |finished: &Finished| {
            found += finished.subtotal.sum();
            found > most
        };
        self.counter.in_pool(|| self.counter.run_until(&job, &*job.driver(), is_enough))?;
        Ok(found)
    }

    fn draw(&self, writer: Writer, mut out: impl Write) -> Result<Listed, Error> {
        let most = if self.limit.is_some() { Writer::LARGEST_SHEET } else { SHEET };
        let bounded = self.clone().limit(self.limit.unwrap_or(u64::MAX).min(most + 1));
        let mut all = Vec::new();
        let listed = bounded.in_order(SolutionBatch::solutions, |some| {
            all.extend(some);
            Ok(ControlFlow::Continue(()))
        })?;
        if listed.solutions > most {
            return Err(Error::SheetFull(most));
        }
        let selection =
            Selection::Listed { is_all: listed.is_all, is_unique: self.is_unique, turn: self.turn };
        out.write_all(&writer.sheet(Some(&self.board), &all, selection))?;
        Ok(listed)
    }

    fn board_to_search(&self) -> Result<Board, Error> {
        let (board, size) = (self.board.clone(), self.board.size());
        match self.is_unique {
            false => Ok(board),
            // A first queen right of the middle has a lesser mirror image.
            true if board.is_empty() => {
                board.given([], (size.div_ceil(2)..size).map(|column| Square::new(0, column)))
            }
            true => Err(Error::invalid("a partial board has no symmetry, so no unique solutions")),
        }
    }
}
