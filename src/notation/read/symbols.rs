//! Deciding which symbols of a drawn board are queens, and which are blocked squares.
//!
//! Programs draw boards with any symbols they like. In a board to check, an unknown symbol that
//! occurs n times can safely be taken for the queens, since the verdict will show a mistake. In a
//! board to start from, a wrong guess would silently give a wrong count, so only known symbols are
//! accepted.

use std::collections::BTreeMap;

use super::{Cause, Parsed, Place, Placement, Rival, Syntax};
use crate::Square;

pub(super) const QUEENS: &str = "Qq♛♕👑";
/// An X is a block only beside a queen.
pub(super) const BLOCKS: &str = "*#Xx";
pub(super) const EMPTIES: &str = "0 .-_·‐‑‒–—−";

/// The cells of one board, row by row.
pub(super) struct Grid {
    pub place: Place,
    pub size: usize,
    pub cells: Vec<char>,
}

impl Grid {
    /// Each symbol after its number, the rarest first.
    pub fn census(&self) -> Vec<(usize, char)> {
        let mut counts = BTreeMap::new();
        self.cells.iter().for_each(|&cell| *counts.entry(cell).or_insert(0) += 1);
        let mut census = Vec::from_iter(counts.into_iter().map(|(cell, count)| (count, cell)));
        census.sort();
        census
    }

    fn squares(&self, test: impl Fn(char) -> bool) -> Vec<Square> {
        let found = (0..self.cells.len()).filter(|&at| test(self.cells[at]));
        found.map(|at| Square::new(at / self.size, at % self.size)).collect()
    }

    fn unknown<T>(&self, symbol: char) -> Parsed<T> {
        let advice = "write Q for a queen, # for a block and . for an empty square";
        self.place.malformed(format!("{symbol:?} is ambiguous in this board; {advice}"))
    }

    /// A board to check. If no symbol means a queen, the one that it has n of does, or the rarer.
    pub fn placement(&self) -> Parsed<Placement> {
        let (census, size) = (self.census(), self.size);
        let stand_in = (census.iter().find(|&&(count, _)| count == size))
            .or(census.first().filter(|_| census.len() == 2))
            .filter(|_| size > 1 && !census.iter().any(|&(_, cell)| QUEENS.contains(cell)));
        let is_queen = |cell| stand_in.map_or(QUEENS.contains(cell), |one| cell == one.1);
        let is_known = |cell| EMPTIES.contains(cell) || BLOCKS.contains(cell);
        match census.iter().find(|one| one.0 <= size && !is_queen(one.1) && !is_known(one.1)) {
            Some(&(_, stranger)) => self.unknown(stranger),
            None => Ok(Placement::new(self.place, size, self.squares(is_queen))),
        }
    }

    /// A board to start from. Unless it `is_meant` as drawn, it must not look decorated.
    pub fn start(&self, is_meant: bool) -> Parsed<Placement> {
        let (mut others, &Self { place, size, ref cells }) = (self.census(), self);
        let has_queens = others.iter().any(|&(_, cell)| QUEENS.contains(cell));
        let [queen, block] = if has_queens { [QUEENS, BLOCKS] } else { ["1", "*#"] };
        let is_open = |cell| !queen.contains(cell) && !block.contains(cell);
        others.retain(|&(_, cell)| is_open(cell));
        let is_ground = |count| others.len() == 1 && 2 * count > size * size;
        if let Some(one) = others.iter().find(|one| !EMPTIES.contains(one.1) && !is_ground(one.0)) {
            return self.unknown(one.1);
        }
        let [queens, blocked] = [queen, block].map(|set| self.squares(|cell| set.contains(cell)));
        let is_wall = |first, step| (0..size).all(|at| block.contains(cells[first + at * step]));
        let has_wall = (0..size).any(|line| is_wall(line * size, 1) || is_wall(line, size));
        let colours =
            Vec::from_iter(self.squares(is_open).iter().map(|one| (one.row + one.column) % 2));
        let is_shaded = !blocked.is_empty() && colours.iter().all(|&one| one == colours[0]);
        let is_solved =
            queens.is_empty() && Placement::new(place, size, blocked.clone()).is_valid();
        if !is_meant && (has_wall || is_shaded || is_solved || queens.len() > size) {
            let drawn = Rival("blocks and queens as drawn", Some(Syntax::Board));
            let other = Rival("decoration; write . for an empty square and Q for a queen", None);
            return place.refuse(Cause::Ambiguous(drawn, other));
        }
        Ok(Placement { blocked, ..Placement::new(place, size, queens) })
    }
}
