//! Estimating the time of a tile from a small part of it.
//!
//! A whole tile of a large board takes minutes. So for each colour we grow just one of its trees,
//! stream a few lists past it, and scale the time up.

use std::time::Duration;

use oorandom::Rand64;

use super::counts::{Context, Sliced};
use super::grid_pair::GridPair;
use super::tactics::{ColourTactics, Tactics};
use super::tile::Tile;
use crate::board::Colour;
use crate::cancel::Stoppable;
use crate::checkerboard::colour::{Tally, Timing, TreeSeries, seconds_each};
use crate::checkerboard::tuning::{Extent, JOIN_NANOSECONDS, Step, time};
use crate::run::timed;
use crate::search::pick;
use crate::simd::Vectors;

pub(super) struct Sampler<'a> {
    /// Its executor runs on the calling thread alone, so that the CPU time of that thread covers
    /// all the work.
    pub context: Context<'a>,
    /// A tree that grows in less time than this is grown again and timed then, when its memory is
    /// no longer fresh.
    pub regrown_below: Duration,
    pub random: &'a mut Rand64,
}

/// What one colour of a tile takes.
pub(super) struct Measured {
    pub counts: usize,
    /// The seconds for each count.
    pub growing: f64,
    pub streaming: f64,
    /// Of the tree and the lists that were timed.
    pub extent: Extent,
    pub lanes_per_cell: f64,
}

/// One phase of counting one colour of a class, from
/// [`Counter::time_phases`](crate::Counter::time_phases).
///
/// Its figures are for one *count*: the pairs of placements between two cells of a colour.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct PhaseTime {
    /// The queens of that colour.
    pub queens: usize,
    /// How the pairs were added up: `dense` or `deep`.
    pub tally: &'static str,
    /// `growing` a tree, or `streaming` lists past it.
    pub phase: &'static str,
    /// The nanoseconds that it took.
    pub measured: f64,
    /// The nanoseconds that the engine's model of costs expects.
    pub modelled: f64,
    /// How many steps of each kind the model expects. Their names may change with any release.
    pub steps: Vec<(String, f64)>,
}

impl Measured {
    /// Beside what the model says of a tree and lists of the same size.
    pub fn phases(&self, candidate: &ColourTactics, vectors: Vectors) -> [PhaseTime; 2] {
        let (tally, mut pairing) = (candidate.limits.tally, candidate.pairing);
        pairing.sliced.length += self.lanes_per_cell - pairing.lanes_per_cell(tally);
        let phase = |phase, seconds: f64, steps: Vec<(Step, f64)>| PhaseTime {
            queens: pairing.sliced.queens + pairing.streamed.queens,
            tally: if tally == Tally::Dense { "dense" } else { "deep" },
            phase,
            measured: 1e9 * seconds,
            modelled: time(&steps, vectors),
            steps: steps.iter().map(|&(step, amount)| (format!("{step:?}"), amount)).collect(),
        };
        [
            phase("growing", self.growing, pairing.growing(tally, self.extent)),
            phase("streaming", self.streaming, pairing.streaming(tally, self.extent)),
        ]
    }
}

impl Sampler<'_> {
    /// An unbiased guess at the seconds that a tile takes.
    pub fn seconds(&mut self, tile: &Tile, tactics: &Tactics) -> Stoppable<f64> {
        let mut seconds = 1e-9 * JOIN_NANOSECONDS * tile.keys() as f64;
        for colour in [Colour::Black, Colour::White] {
            let measured = self.measure(tile, colour, &tactics.colours[colour])?;
            seconds += measured.counts as f64 * (measured.growing + measured.streaming);
        }
        Ok(seconds)
    }

    /// Grows one tree of a random pair of grids, and streams a few lists past it.
    pub fn measure(
        &mut self,
        tile: &Tile,
        colour: Colour,
        tactics: &ColourTactics,
    ) -> Stoppable<Measured> {
        let (shapes, limits) = (&tile.shapes(colour, tactics.roles), tactics.limits);
        let Self { context, regrown_below, random } = self;
        let mut grid_pairs = GridPair::all(shapes);
        let shapes: usize = grid_pairs.iter().map(GridPair::shapes).sum();
        let mut shape = random.rand_range(0..shapes as u64) as usize;
        let is_drawn = |grid_pair: &&mut GridPair| {
            shape.checked_sub(grid_pair.shapes()).inspect(|&left| shape = left).is_none()
        };
        let grid_pair =
            grid_pairs.iter_mut().find(is_drawn).expect("some pair of grids has the shape");
        let rows = &mut grid_pair.sliced.rows;
        let first_row = random.rand_range(0..rows.len() as u64);
        rows.rotate_left(first_row as usize);

        let mut place = None;
        let mut grow = || {
            timed(|| {
                let tree = TreeSeries::new(
                    &grid_pair.sliced,
                    0..grid_pair.sliced.cells(),
                    &grid_pair.streamed,
                    limits,
                )
                .next_tree(&context.executor, &mut place)?;
                Stoppable::Ok(tree.expect("a grid has cells").1)
            })
        };
        // Fresh memory is most of a small tree's time, and a real run seldom needs any.
        let first = grow()?;
        let (cells, growing) = if first.1 < *regrown_below { grow()? } else { first };
        let tree = place.as_ref().expect("it was grown");
        let sliced = Sliced { grid_pair, tree, cells };

        let chunks = grid_pair.streamed.chunks(limits.streamed_chunk);
        let per_streamed = seconds_each(growing, grid_pair.streamed.cells(), || {
            let chunk = pick(&chunks, random);
            let (_, time) = timed(|| context.stream(&sliced, chunk, 1, |_| Ok(())))?;
            Ok(Timing { time, amount: chunk.columns.len() })
        })?;
        let extent = Extent {
            sliced: sliced.cells.len() as f64,
            listed: grid_pair.streamed.cells() as f64 / chunks.len() as f64,
            streamed: grid_pair.streamed.cells() as f64,
        };
        let growing = growing.as_secs_f64() / extent.streamed;
        Ok(Measured {
            counts: shapes,
            growing: growing / extent.sliced,
            streaming: (per_streamed - growing) / extent.sliced,
            extent,
            lanes_per_cell: tree.lanes() as f64 / extent.sliced,
        })
    }
}
