//! The numbering of plan 1's units.
//!
//! A class has four lists of sets: even rows, odd rows (the *pivots*), even columns and odd
//! columns. A key takes one from each.
//!
//! - Both lists of columns are cut into *chunks*. That bounds the memory and the time of a unit, at
//!   any n.
//! - The pivots are cut into groups of 16, so that each list of placements is used many times even
//!   in a small shard.
//! - A *tile* is a pair of chunks with a group of pivots. A *unit* is a tile with one set of even
//!   rows.
//!
//! Units are numbered by class, even chunk, odd chunk, group (highest pivots first) and even rows.
//! Those whose keys are all left to symmetry get no number.

use std::ops::Range;

use super::class::{Class, Set, admitted};
use crate::board::Colour;
use crate::plan::deal;

/// Pivots in a group.
pub(crate) const GROUP: usize = 16;

impl Class {
    /// The most sets of columns in a chunk, given the most queens on any one lattice. More queens
    /// make longer cells, so the chunks are shorter.
    pub fn most_in_chunk(queens: usize) -> usize {
        match queens {
            ..=8 => 512,
            9..=14 => 128 >> (queens - 9),
            _ => 1,
        }
    }
}

/// The units of one class.
#[derive(Debug)]
pub(crate) struct Tiling {
    pub class: Class,
    groups: Vec<PivotGroup>,
    chunk_pairs: Vec<ChunkPair>,
    pub units: Range<u64>,
    /// The keys in all units: a measure of the work.
    pub keys: u64,
    tiles: u64,
}

/// Some pivots, and how many sets of each kind the highest of them admits.
#[derive(Debug)]
struct PivotGroup {
    pivots: Range<usize>,
    even_rows: usize,
    even_columns: usize,
    odd_columns: usize,
}

/// A chunk of even column sets with a chunk of odd ones.
#[derive(Clone, Debug)]
struct ChunkPair {
    even_columns: Range<usize>,
    odd_columns: Range<usize>,
    units_before: u64,
    keys_before: u64,
}

#[derive(Clone, Debug)]
pub(crate) struct Tile<'a> {
    pub class: &'a Class,
    pub pivots: &'a [Set],
    pub even_columns: &'a [Set],
    pub odd_columns: &'a [Set],
    /// Tiles of one pair of chunks can share the lists of a set of even rows.
    pub chunk_pair: usize,
    /// One for each of the class's leading sets of even rows.
    pub units: Range<u64>,
    keys_before: u64,
}

impl<'a> Tile<'a> {
    /// The column sets that a colour's queens on even rows stand in.
    pub fn streamed_cells(&self, colour: Colour) -> &'a [Set] {
        match colour {
            Colour::Black => self.even_columns,
            Colour::White => self.odd_columns,
        }
    }

    pub fn keys_per_unit(&self) -> u64 {
        (self.pivots.len() * self.even_columns.len() * self.odd_columns.len()) as u64
    }

    fn keys_before(&self, unit: u64) -> u64 {
        self.keys_before + (unit - self.units.start) * self.keys_per_unit()
    }
}

impl Tiling {
    pub fn new(class: Class, first_unit: u64) -> Self {
        let group = |end: usize| {
            let count = |sets| admitted(sets, &class.pivots[end - 1]).len();
            PivotGroup {
                pivots: end.saturating_sub(GROUP)..end,
                even_rows: count(&class.even_rows),
                even_columns: count(&class.even_columns),
                odd_columns: count(&class.odd_columns),
            }
        };
        let groups = (1..=class.pivots.len()).rev().step_by(GROUP).map(group).collect();
        let limit = class.most_in_chunk;
        let even_chunks = chunks(class.even_columns.len(), limit);
        let odd_chunks = chunks(class.odd_columns.len(), limit);

        let units = first_unit..first_unit;
        let mut tiling = Self { class, groups, chunk_pairs: Vec::new(), units, keys: 0, tiles: 0 };
        for even_columns in even_chunks {
            for odd_columns in odd_chunks.clone() {
                tiling.add_chunk_pair(even_columns.clone(), odd_columns);
            }
        }
        tiling
    }

    fn add_chunk_pair(&mut self, even_columns: Range<usize>, odd_columns: Range<usize>) {
        let units_before = self.units.end;
        self.chunk_pairs.push(ChunkPair {
            even_columns,
            odd_columns,
            units_before,
            keys_before: self.keys,
        });
        let totals =
            |(tiles, last): (u64, Tile)| (tiles, last.units.end, last.keys_before(last.units.end));
        let last = (self.tiles + 1..).zip(self.tiles_of(self.chunk_pairs.len() - 1)).last();
        if let Some(totals) = last.map(totals) {
            (self.tiles, self.units.end, self.keys) = totals;
        }
    }

    fn tiles_of(&self, index: usize) -> impl Iterator<Item = Tile<'_>> {
        let class = &self.class;
        let chunk_pair = &self.chunk_pairs[index];
        let ChunkPair { mut units_before, mut keys_before, .. } = *chunk_pair;
        self.groups.iter().map_while(move |group| {
            let clip = |chunk: &Range<usize>, admitted: usize| {
                (chunk.start < admitted).then(|| chunk.start..chunk.end.min(admitted))
            };
            let tile = Tile {
                class,
                pivots: &class.pivots[group.pivots.clone()],
                even_columns: &class.even_columns
                    [clip(&chunk_pair.even_columns, group.even_columns)?],
                odd_columns: &class.odd_columns[clip(&chunk_pair.odd_columns, group.odd_columns)?],
                chunk_pair: index,
                units: units_before..units_before + group.even_rows as u64,
                keys_before,
            };
            units_before = tile.units.end;
            keys_before = tile.keys_before(tile.units.end);
            Some(tile)
        })
    }

    /// The tile that holds `unit`, and all later ones.
    pub fn tiles_from(&self, unit: u64) -> impl Iterator<Item = Tile<'_>> {
        let chunk_pair =
            self.chunk_pairs.partition_point(|chunk_pair| chunk_pair.units_before <= unit) - 1;
        let tiles =
            (chunk_pair..self.chunk_pairs.len()).flat_map(|chunk_pair| self.tiles_of(chunk_pair));
        tiles.skip_while(move |tile| tile.units.end <= unit)
    }

    pub fn keys_before(&self, unit: u64) -> u64 {
        self.tiles_from(unit).next().map_or(self.keys, |tile| tile.keys_before(unit))
    }

    /// Which shard gets a unit. The class is cut into portions with equally many keys, which go to
    /// the shards in turn. More portions even out the differences between keys. With fewer, it is
    /// rarer that two shards both grow the trees of one tile.
    pub(super) fn shard_of(&self, unit: u64, shards: u64) -> u64 {
        let rounds =
            if self.tiles < shards { 1 } else { 2 * (self.tiles / (2 * shards)).clamp(1, 16) };
        let portion = u128::from(self.keys_before(unit)) * u128::from(rounds * shards)
            / u128::from(self.keys);
        deal(portion as u64, shards)
    }
}

/// Cuts `0..len` into the fewest runs of at most `limit`, about equally long.
fn chunks(len: usize, limit: usize) -> impl Iterator<Item = Range<usize>> + Clone {
    let chunk = len.div_ceil(len.div_ceil(limit));
    (0..len).step_by(chunk).map(move |start| start..len.min(start + chunk))
}
