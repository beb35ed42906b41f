//! A *job*: a board, together with the plan that counts it.
//!
//! Users may leave the engine, the plan, the symmetry and the split depth open. This module settles
//! them all, refuses combinations that make no sense, and checks the final total.

use std::cell::LazyCell;
use std::fmt;
use std::ops::RangeInclusive;

use crate::backtrack::Backtracker;
use crate::checkerboard::{KeyDriver, TermDriver};
use crate::plan::partial_3::Tight;
use crate::plan::{Numbering, Plan, Subtotal, auto};
use crate::run::{Columns, Driver};
use crate::{Approximation, Board, Engine, Error, Symmetry, published};

/// A board, and the plan that counts it. The work of two counts adds up only if their jobs are
/// equal.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Job {
    pub(crate) board: Board,
    pub(crate) symmetry: Symmetry,
    pub(crate) plan: Plan,
    pub(crate) by_column: bool,
}

/// The options that shape a job, as far as they were given.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct JobOptions {
    pub engine: Engine,
    pub symmetry: Option<Symmetry>,
    pub depth: Option<usize>,
    /// The number of the engine's plan.
    pub plan: Option<u32>,
    pub by_column: bool,
}

impl JobOptions {
    /// Once the top queen's column matters, only the mirror image is left to spare.
    fn usable(self, symmetry: Symmetry) -> Symmetry {
        if self.by_column && symmetry == Symmetry::Full { Symmetry::Mirror } else { symmetry }
    }
}

/// What all of a job's units come to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Answer {
    pub total: u128,
    pub by_column: Option<Vec<u128>>,
}

impl Job {
    /// The split depths that the backtracker takes.
    pub const DEPTHS: RangeInclusive<usize> = 1..=8;

    /// Settles what was left open, as [`auto`] says.
    pub(crate) fn new(board: &Board, options: JobOptions) -> Result<Self, Error> {
        let usual = if board.is_empty() { Symmetry::Full } else { Symmetry::None };
        let symmetry = options.symmetry.unwrap_or(usual);
        let number = options.plan.or((!board.is_empty()).then_some(3));
        // Tightening takes a moment, and a job that is read from a file has no need of it.
        let tight = LazyCell::new(|| (number == Some(3)).then(|| Tight::new(board).board));

        let engine = match options.engine {
            Engine::Auto if matches!(number, Some(2 | 4)) => Engine::Checkerboard,
            Engine::Auto if options.depth.is_some() || symmetry == Symmetry::Mirror => {
                Engine::Backtrack
            }
            Engine::Auto => auto::engine(board, tight.as_ref()),
            engine => engine,
        };
        let (symmetry, by_column) = (options.usable(symmetry), options.by_column);
        let number =
            number.unwrap_or_else(|| auto::plan_number(engine, board.size(), symmetry, by_column));
        let depth = || options.depth.unwrap_or_else(|| auto::depth(board, tight.as_ref()));
        let plan = Plan::numbered(engine, number, depth)?;
        if options.depth.is_some_and(|depth| !Self::DEPTHS.contains(&depth)) {
            return Err(Error::invalid("the split depth must be from 1 to 8"));
        }
        if options.depth.is_some() && plan.split_depth().is_none() {
            let reason = "the checkerboard engine has no split depth; leave one of them out";
            return Err(Error::invalid(reason));
        }
        plan.check(board, symmetry, by_column)?;
        Ok(Self { board: board.clone(), symmetry, plan, by_column })
    }

    /// The board.
    pub fn board(&self) -> &Board {
        &self.board
    }

    /// How much of the board's symmetry is used.
    pub fn symmetry(&self) -> Symmetry {
        self.symmetry
    }

    /// The engine: never `Auto`.
    pub fn engine(&self) -> Engine {
        self.plan.engine()
    }

    /// The number of the engine's plan, as [`Counter::plan`](crate::Counter::plan) takes it.
    pub fn plan_version(&self) -> u32 {
        self.plan.number()
    }

    /// Whether it keeps a count for each column of the top row's queen.
    pub fn is_by_column(&self) -> bool {
        self.by_column
    }

    /// Whether two jobs have the same answer, by whatever plans.
    #[cfg(feature = "checkpoint")]
    pub(crate) fn asks_the_same(&self, other: &Self) -> bool {
        (&self.board, self.by_column) == (&other.board, other.by_column)
    }

    /// Whether this job is as the options ask, in all that they do ask.
    #[cfg(feature = "checkpoint")]
    pub(crate) fn grants(&self, options: JobOptions) -> bool {
        (options.engine == Engine::Auto || options.engine == self.engine())
            && options.symmetry.is_none_or(|symmetry| options.usable(symmetry) == self.symmetry)
            && options.by_column == self.by_column
            && options.depth.is_none_or(|depth| self.plan.split_depth() == Some(depth))
            && options.plan.is_none_or(|number| number == self.plan.number())
    }

    /// On a partial board the engine goes with the plan, since each plan makes its own choice.
    #[cfg(feature = "checkpoint")]
    pub(crate) fn differs_only_in_plan(&self, other: &Self) -> bool {
        self.asks_the_same(other)
            && self.symmetry == other.symmetry
            && (self.engine() == other.engine() || !self.board.is_empty())
            && self.plan.number() != other.plan.number()
    }

    pub(crate) fn driver(&self) -> Box<dyn Driver> {
        let driver = |board: &Board, symmetry| -> Box<dyn Driver> {
            let tight = || Tight::new(board).board;
            match self.plan {
                Plan::Subtrees { depth } => Box::new(Backtracker::new(board, symmetry, depth)),
                Plan::TightSubtrees { depth } => Box::new(Backtracker::tight(&tight(), depth)),
                Plan::Keys => Box::new(KeyDriver::new(board, symmetry)),
                Plan::TightKeys => Box::new(KeyDriver::new(&tight(), Symmetry::None)),
                Plan::Terms => Box::new(TermDriver::new(board.size())),
                Plan::Edges => Box::new(KeyDriver::by_column(board.size())),
            }
        };
        if self.by_column && self.plan != Plan::Edges && self.board.size() > 0 {
            let of_column = |board: &Board| driver(board, Symmetry::None);
            return Box::new(Columns::new(&self.board, self.width(), of_column));
        }
        driver(&self.board, self.symmetry)
    }

    /// The entries of a subtotal. Where the mirror is used, they are the left half of a row.
    pub(crate) fn width(&self) -> usize {
        match (self.by_column, self.symmetry) {
            (false, _) => 1,
            (true, Symmetry::None) => self.board.size().max(1),
            (true, _) => self.board.size().div_ceil(2).max(1),
        }
    }

    /// A subtotal's sum over all columns, and in a count by column each one's part.
    pub(crate) fn unfold(&self, subtotal: &Subtotal) -> Answer {
        let size = self.board.size();
        let entry =
            |column| subtotal.entry(if column < self.width() { column } else { size - 1 - column });
        let by_column = self.by_column.then(|| Vec::from_iter((0..size).map(entry)));
        // The one solution of the 0×0 board has no top row.
        let total = match &by_column {
            Some(row) if size > 0 => Subtotal::from_iter(row.iter().copied()).sum(),
            _ => subtotal.sum(),
        };
        Answer { total, by_column }
    }

    /// From the sum of all subtotals. It must be whole. An empty board's total must also be the
    /// published one, or else near the approximate one.
    pub(crate) fn answer(
        &self,
        numbering: &dyn Numbering,
        sum: &Subtotal,
    ) -> Result<Answer, Error> {
        let counts = (0..self.width()).map(|column| numbering.total(sum.entry(column)));
        let answer = self.unfold(&counts.collect::<Result<_, _>>()?);
        let size = self.board.size();
        if self.board.is_empty() && !published::check_total(size, answer.total)? {
            Approximation::new(size)?.check(answer.total)?;
        }
        Ok(answer)
    }
}

impl fmt::Display for Job {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let how = if self.by_column { ", by column" } else { "" };
        match self.board.is_empty() {
            true => write!(f, "n = {}{how}, symmetry {}, ", self.board.size(), self.symmetry)?,
            false => write!(f, "{}{how}, ", self.board.summary())?,
        }
        write!(f, "{}", self.plan)
    }
}
