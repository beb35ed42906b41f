//! The checkerboard engine: count each colour apart, and multiply.
//!
//! Queens on squares of different colours never share a diagonal. So if the black queens take the
//! rows R and the columns C,
//!
//! ```text
//! Q(n) = Σ over R, C of  Black(R, C) × White(other rows, other columns)
//! ```
//!
//! and solutions are multiplied instead of visited. `reference.rs` is that formula in plain loops;
//! `docs/engines.md` draws it and credits those who published it.

// What is counted, and how it is cut into units.
mod class;
mod lattice;
mod reference;
mod tiling;

// How units are counted.
mod load;
mod sample;
mod stage;
mod worker;

// The kernels and their data.
mod block;
mod dense;
mod join;
mod lanes;
mod matrix;
mod placements;
mod sift;
mod sparse;
mod tree;
mod worth;

#[cfg(test)]
mod tests;

use class::Class;
use lattice::{Both, Colour};
use load::Load;
use oorandom::Rand64;
use stage::{Assignment, Stage};
use tiling::Tiling;
use worker::Context;

use crate::cancel::{Cancel, Stoppable};
use crate::run::{Crew, Means, Method, Plan, UnitSet};
use crate::{Board, Error, Symmetry};

/// The program itself, and what the allocator holds on to.
const BASE_BYTES: u64 = 12 << 20;

pub(crate) struct Checkerboard {
    colours: Both<Colour>,
    sections: Vec<Section>,
    units: u64,
}

/// The units of one class.
struct Section {
    tiling: Tiling,
    load: Load,
    first_unit: u64,
    weight_before: f64,
}

impl Checkerboard {
    /// `symmetry` must be `None` unless the board is empty.
    pub fn new(board: &Board, symmetry: Symmetry) -> Self {
        let allowed = board.allowed();
        let colours = Both::new(&allowed);
        let (mut sections, mut units, mut weight) = (Vec::new(), 0, 0.0);
        for class in Class::all(&allowed, symmetry == Symmetry::Full) {
            let (load, tiling) = (Load::new(&colours, &class), Tiling::new(class));
            let (first_unit, weight_before) = (units, weight);
            units += tiling.units;
            weight += tiling.keys as f64 * load.seconds_per_key();
            sections.push(Section { tiling, load, first_unit, weight_before });
        }
        Self { colours, sections, units }
    }

    fn section_of(&self, unit: u64) -> Option<usize> {
        self.sections.partition_point(|section| section.first_unit <= unit).checked_sub(1)
    }

    /// The tiles that hold units of `todo`, in order.
    fn assignments<'a>(&'a self, todo: &'a UnitSet) -> impl Iterator<Item = Assignment<'a>> {
        let mut from = 0;
        std::iter::from_fn(move || {
            let unit = todo.within(from..self.units).next()?.start;
            let Section { tiling, load, first_unit, .. } = &self.sections[self.section_of(unit)?];
            let tile = tiling.tiles_from(unit - first_unit).next()?;
            let (first_unit, end) = (first_unit + tile.units.start, first_unit + tile.units.end);
            from = end;
            let rows = todo
                .within(first_unit..end)
                .map(|units| units.start - first_unit..units.end - first_unit);
            Some(Assignment { tile, load, first_unit, rows: rows.collect() })
        })
    }
}

impl Plan for Checkerboard {
    fn units(&self) -> u64 {
        self.units
    }

    fn denominator(&self) -> u128 {
        class::THIRDS.into()
    }

    fn weight_before(&self, unit: u64) -> f64 {
        self.section_of(unit).map_or(0.0, |section| {
            let Section { tiling, load, first_unit, weight_before } = &self.sections[section];
            weight_before + tiling.keys_before(unit - first_unit) as f64 * load.seconds_per_key()
        })
    }

    /// Every shard gets an equal part of every class, so their costs need not be known.
    fn shard_of(&self, _piece: u64, first_unit: u64, shards: u64) -> u64 {
        let index = self.section_of(first_unit).expect("a piece has units");
        let section = &self.sections[index];
        let seat = section.tiling.shard_of(first_unit - section.first_unit, shards);
        (seat + index as u64 * (shards / 3 + 1)) % shards
    }

    fn memory_needed(&self, threads: usize) -> u64 {
        // A class's first tile is its largest.
        let needs = self.sections.iter().filter_map(|Section { tiling, load, .. }| {
            let tile = tiling.tiles_from(0).next()?;
            let scratch = load.scratch(&tile, 1).peak(threads, threads);
            Some(load.sliced_bytes(&tile, tile.pivots.len()) + scratch)
        });
        BASE_BYTES + needs.max().unwrap_or(0)
    }

    fn check_memory(&self, threads: usize, budget: u64) -> Result<(), Error> {
        let needed = self.memory_needed(threads);
        if needed <= budget { Ok(()) } else { Err(Error::Memory { needed, budget }) }
    }

    fn count(&self, todo: &UnitSet, means: &Means, crew: &Crew) -> Result<(), Error> {
        self.check_memory(crew.size(), means.memory)?;
        let context =
            Context { colours: &self.colours, vectors: means.vectors, cancel: crew.cancel };
        let mut pending = self.assignments(todo).peekable();
        let means = &Means { memory: means.memory - BASE_BYTES, ..*means };
        while let Some(stage) = Stage::take(&mut pending, means, crew.size()) {
            match means.method {
                Method::Fastest => stage.count::<u16>(&context, crew)?,
                Method::SecondOpinion => stage.count::<u32>(&context, crew)?,
            }
        }
        Ok(())
    }

    fn sample(
        &self,
        unit: u64,
        random: &mut Rand64,
        means: &Means,
        cancel: &Cancel,
    ) -> Stoppable<f64> {
        let context = Context { colours: &self.colours, vectors: means.vectors, cancel };
        let todo = UnitSet::from(unit..unit + 1);
        let Assignment { tile, load, .. } =
            self.assignments(&todo).next().expect("the unit exists");
        let seconds = sample::seconds_per_unit(&context, (&tile, load), means, random)?;
        Ok(seconds / self.weight(unit..unit + 1))
    }
}

/// How many sets of rows, and how many keys, a count without symmetry goes through.
pub(crate) fn extent(allowed: &[u32]) -> (u64, u64) {
    Class::all(allowed, false).iter().fold((0, 0), |(row_sets, keys), class| {
        let rows = class.even_rows.len() as u64 * class.pivots.len() as u64;
        let columns = class.even_columns.len() as u64 * class.odd_columns.len() as u64;
        (row_sets + rows, keys + rows * columns)
    })
}
