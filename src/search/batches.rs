//! The bitmask backtracker on vectors: depth first over batches of states.
//!
//! A plain backtracker spends its time on branches that cannot be predicted. Here each row keeps
//! a stack of states in parallel arrays. One step lets a vector of them try their lowest open
//! column, packs the children that survive onto the next row's stack, and packs back the parents
//! that have columns left. No branch depends on a state.

use fearless_simd::dispatch;
use fearless_simd::prelude::*;

use super::Position;
use crate::bits;
use crate::cancel::{Cancel, Stoppable};
use crate::simd::{Vectors, bit_index, load, packed, population, store, vectorized};

/// States swept at a time: enough to hide a sweep's start, few enough to stay in the L1 cache.
const BATCH: usize = 256;
/// A stack is swept once it holds a batch, and gains at most a batch at a time. A store may
/// reach one vector past its top.
const ROOM: usize = 2 * BATCH + 16;

// The words of a state. The three masks of attacked squares are as seen from the state's row.
const COLUMNS: usize = 0;
const RISING: usize = 1;
const FALLING: usize = 2;
const UNTRIED: usize = 3;
// Only a listing has these: the two halves of the trail of columns chosen so far.
const TRAIL_LOW: usize = 4;
const TRAIL_HIGH: usize = 5;

/// A search that counts solutions.
pub(crate) type Counting = Batches<4>;
/// A search that records each solution's columns.
pub(crate) type Listing = Batches<6>;

/// Where a search starts: what queens outside the position's rows attack in its top row.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Seed {
    /// Every column but those to fill, of which there must be one for each row.
    pub columns: u32,
    /// Diagonals that move to a higher column with each row.
    pub rising: u32,
    /// Diagonals that move to a lower column with each row.
    pub falling: u32,
    /// Names the seed in the trails that grow from it.
    pub tag: u32,
}

/// The stacks of a search, kept between searches to save allocating them.
#[derive(Default)]
pub(crate) struct Batches<const WORDS: usize> {
    rows: Vec<Row>,
    stacks: Vec<Stack<WORDS>>,
    bits_per_column: u32,
}

#[derive(Clone, Copy)]
struct Row {
    number: u32,
    allowed: u32,
}

#[repr(C, align(64))]
struct Stack<const WORDS: usize> {
    words: [[u32; ROOM]; WORDS],
    len: usize,
}

impl Counting {
    /// The number of ways to fill `position`.
    ///
    /// The count cannot overflow: finding 2^64 solutions one by one would take centuries.
    pub fn count(
        &mut self,
        vectors: Vectors,
        position: &Position,
        cancel: &Cancel,
    ) -> Stoppable<u64> {
        if position.rows == 0 {
            return Ok(1);
        }
        let mut found = 0;
        let seed = Seed { columns: !position.columns, ..Seed::default() };
        let mut harvest = |last_row: &Stack<4>| found += last_row.len as u64;
        self.search(vectors, position, &[seed], cancel, &mut harvest)?;
        Ok(found)
    }
}

impl Listing {
    /// Appends a trail for each way to fill the rows of `position` from a seed, in no set order.
    ///
    /// A trail is the seed's tag followed by each row's column, in fields of `bits_per_column`.
    pub fn list(
        &mut self,
        vectors: Vectors,
        (position, seeds): (&Position, &[Seed]),
        bits_per_column: u32,
        cancel: &Cancel,
        trails: &mut Vec<u64>,
    ) -> Stoppable<()> {
        if position.rows == 0 {
            trails.extend(seeds.iter().map(|seed| u64::from(seed.tag)));
            return Ok(());
        }
        self.bits_per_column = bits_per_column;
        self.search(vectors, position, seeds, cancel, &mut |last_row| {
            let word = |word: usize| &last_row.words[word][..last_row.len];
            let halves = word(TRAIL_HIGH).iter().zip(word(TRAIL_LOW));
            trails.extend(halves.zip(word(UNTRIED)).map(|((&high, &low), last)| {
                let trail = u64::from(high) << 32 | u64::from(low);
                trail << bits_per_column | u64::from(last.trailing_zeros())
            }));
        })
    }
}

impl<const WORDS: usize> Batches<WORDS> {
    /// A state that reaches the last row has one open square there, so it is a solution.
    /// `harvest` sees each such state once.
    fn search(
        &mut self,
        vectors: Vectors,
        position: &Position,
        seeds: &[Seed],
        cancel: &Cancel,
        harvest: &mut dyn FnMut(&Stack<WORDS>),
    ) -> Stoppable<()> {
        let row = |row: usize| Row { number: row as u32, allowed: position.open(row) };
        self.rows.clear();
        self.rows.extend(bits::members(position.rows).map(row));
        let depth = self.rows.len().max(self.stacks.len());
        self.stacks.resize_with(depth, || Stack { words: [[0; ROOM]; WORDS], len: 0 });
        self.stacks.iter_mut().for_each(|stack| stack.len = 0);

        dispatch!(vectors.level, simd => {
            for seeds in seeds.chunks(BATCH) {
                seeds.iter().for_each(|seed| self.stacks[0].sow(seed, self.rows[0]));
                self.drain(simd, 0, BATCH, cancel, harvest)?;
            }
            (0..self.rows.len()).try_for_each(|depth| self.drain(simd, depth, 1, cancel, harvest))
        })
    }

    /// Works on the stack at `depth` until it holds fewer than `least` states.
    fn drain<S: Simd>(
        &mut self,
        simd: S,
        depth: usize,
        least: usize,
        cancel: &Cancel,
        harvest: &mut dyn FnMut(&Stack<WORDS>),
    ) -> Stoppable<()> {
        while self.stacks[depth].len >= least {
            cancel.check()?;
            match self.rows.len() - 1 - depth {
                0 => {
                    harvest(&self.stacks[depth]);
                    self.stacks[depth].len = 0;
                    break;
                }
                1 => vectorized!(simd, self.sweep::<S, 1>(simd, depth)),
                2 => vectorized!(simd, self.sweep::<S, 2>(simd, depth)),
                3 => vectorized!(simd, self.sweep::<S, 3>(simd, depth)),
                4 => vectorized!(simd, self.sweep::<S, 4>(simd, depth)),
                5 => vectorized!(simd, self.sweep::<S, 5>(simd, depth)),
                6 => vectorized!(simd, self.sweep::<S, 6>(simd, depth)),
                7 => vectorized!(simd, self.sweep::<S, 7>(simd, depth)),
                // Higher up, distant rows are almost never full, so looking at them is a waste.
                _ => vectorized!(simd, self.sweep::<S, 2>(simd, depth)),
            }
            if self.stacks[depth + 1].len >= BATCH {
                self.drain(simd, depth + 1, BATCH, cancel, harvest)?;
            }
        }
        Ok(())
    }

    /// Lets the top batch of states at `depth` each try one column. A child is dropped if one
    /// of the `AHEAD` rows below it has no open square.
    #[inline(always)]
    fn sweep<S: Simd, const AHEAD: usize>(&mut self, simd: S, depth: usize) {
        let (this_row, below) = (self.rows[depth], &self.rows[depth + 1..]);
        let ahead: [(u32, S::u32s); AHEAD] = std::array::from_fn(|row| {
            (below[row].number - this_row.number, S::u32s::splat(simd, below[row].allowed))
        });
        // With every row in sight, each free column must be open in one of them.
        let out_of_sight = if below.len() == AHEAD { 0 } else { u32::MAX };
        let bits_per_column = self.bits_per_column;

        let [parents, children] = &mut self.stacks[depth..depth + 2] else { unreachable!() };
        let (top, mut made) = (parents.len, children.len);
        let mut kept = top.saturating_sub(BATCH);
        let zero = S::u32s::splat(simd, 0);
        store(zero, &mut parents.words[UNTRIED], top);

        let mut at = kept;
        while at < top {
            let mut parent = [zero; WORDS];
            for (word, stack) in parent.iter_mut().zip(&parents.words) {
                *word = load(simd, stack, at);
            }
            at += S::u32s::LEN;
            let queen = parent[UNTRIED] & (zero - parent[UNTRIED]);
            parent[UNTRIED] ^= queen;

            let columns = parent[COLUMNS] | queen;
            let (rising, falling) = (parent[RISING] | queen, parent[FALLING] | queen);
            let mut child = parent;
            let (mut narrowest, mut reached) = (queen, columns | out_of_sight);
            for &(distance, allowed) in ahead.iter().rev() {
                (child[RISING], child[FALLING]) = (rising << distance, falling >> distance);
                child[UNTRIED] = allowed & !(columns | child[RISING] | child[FALLING]);
                narrowest = narrowest.min(child[UNTRIED]);
                reached |= child[UNTRIED];
            }
            child[COLUMNS] = columns;
            if WORDS > TRAIL_HIGH {
                let (low, high) = (parent[TRAIL_LOW], parent[TRAIL_HIGH]);
                child[TRAIL_HIGH] = high << bits_per_column | low >> (32 - bits_per_column);
                child[TRAIL_LOW] = low << bits_per_column | bit_index::<S>(queen);
            }

            let is_viable = narrowest.simd_ne(0) & reached.simd_eq(u32::MAX);
            made += children.pack(simd, made, child, is_viable);
            kept += parents.pack(simd, kept, parent, parent[UNTRIED].simd_ne(0));
        }
        (parents.len, children.len) = (kept, made);
    }
}

impl<const WORDS: usize> Stack<WORDS> {
    fn sow(&mut self, seed: &Seed, row: Row) {
        let open = row.allowed & !(seed.columns | seed.rising | seed.falling);
        let state = [seed.columns, seed.rising, seed.falling, open, seed.tag, 0];
        for (stack, word) in self.words.iter_mut().zip(state) {
            stack[self.len] = word;
        }
        self.len += usize::from(open != 0);
    }

    /// Writes the chosen states side by side from `at`, and returns how many they are.
    #[inline(always)]
    fn pack<S: Simd>(
        &mut self,
        simd: S,
        at: usize,
        states: [S::u32s; WORDS],
        chosen: S::mask32s,
    ) -> usize {
        for (stack, word) in self.words.iter_mut().zip(packed(simd, states, chosen)) {
            store(word, stack, at);
        }
        population(chosen)
    }
}
