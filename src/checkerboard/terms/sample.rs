//! Timing a sample of a tile.

use std::time::Duration;

use oorandom::Rand64;

use super::counts::{Context, Sliced};
use super::quarter::Quarter;
use super::tactics::{ColourTactics, Tactics};
use super::tile::Tile;
use crate::board::Colour;
use crate::cancel::Stoppable;
use crate::checkerboard::colour::{Forest, Tally, Timing, seconds_each};
use crate::checkerboard::tuning::{Extent, JOIN_NANOSECONDS, Step, time};
use crate::run::timed;
use crate::search::pick;
use crate::simd::Vectors;

pub(super) struct Sampler<'a> {
    /// Its executor has no help, so all the time that a step takes is work.
    pub context: Context<'a>,
    /// A tree that grew in less is timed again, in memory that is no longer fresh.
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

/// One phase of counting one colour of a class, from [`Counter::time_phases`](crate::Counter::time_phases).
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
    pub fn phases(&self, way: &ColourTactics, vectors: Vectors) -> [PhaseTime; 2] {
        let (tally, mut pairing) = (way.limits.tally, way.pairing);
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

    /// Grows one tree of a random quarter, and streams a few lists past it.
    pub fn measure(
        &mut self,
        tile: &Tile,
        colour: Colour,
        tactics: &ColourTactics,
    ) -> Stoppable<Measured> {
        let (shapes, limits) = (&tile.shapes(colour, tactics.roles), tactics.limits);
        let Self { context, regrown_below, random } = self;
        let mut quarters = Quarter::all(shapes);
        let shapes: usize = quarters.iter().map(Quarter::shapes).sum();
        let mut shape = random.rand_range(0..shapes as u64) as usize;
        let is_drawn = |quarter: &&mut Quarter| {
            shape.checked_sub(quarter.shapes()).inspect(|&left| shape = left).is_none()
        };
        let quarter = quarters.iter_mut().find(is_drawn).expect("some quarter has the shape");
        let rows = &mut quarter.sliced.rows;
        let first_row = random.rand_range(0..rows.len() as u64);
        rows.rotate_left(first_row as usize);

        let mut place = None;
        let mut grow = || {
            timed(|| {
                let tree = Forest::new(
                    &quarter.sliced,
                    0..quarter.sliced.cells(),
                    &quarter.streamed,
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
        let sliced = Sliced { quarter, tree, cells };

        let chunks = quarter.streamed.chunks(limits.streamed_chunk);
        let per_streamed = seconds_each(growing, quarter.streamed.cells(), || {
            let chunk = pick(&chunks, random);
            let (_, time) = timed(|| context.stream(&sliced, chunk, 1, |_| Ok(())))?;
            Ok(Timing { time, amount: chunk.columns.len() })
        })?;
        let extent = Extent {
            sliced: sliced.cells.len() as f64,
            listed: quarter.streamed.cells() as f64 / chunks.len() as f64,
            streamed: quarter.streamed.cells() as f64,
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
