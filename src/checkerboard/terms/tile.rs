//! A tile: terms that are counted together, so that they share trees and lists.

use super::counts::Counts;
use super::join;
use super::shapes::{Layout, Shapes};
use super::tactics::{ColourTactics, Tactics};
use crate::board::{ByColour, Colour};
use crate::cancel::Stoppable;
use crate::checkerboard::colour::Executor;
use crate::plan::checkerboard_2::Necklace;

/// The terms of one A with any of some Bs, Cs and Ds.
///
/// Black pairs the lattices (A, C) and (B, D). White has the lines that are left, and pairs them
/// the other way: (~A, ~D) and (~B, ~C).
#[derive(Clone, Debug)]
pub(super) struct Tile {
    pub a: Necklace,
    pub bs: Vec<Necklace>,
    pub cs: Vec<Necklace>,
    pub ds: Vec<Necklace>,
}

/// Which of a colour's lattices is sliced: the one on A's lines, or the one on B's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Side {
    A,
    B,
}

impl Tile {
    pub fn size(&self) -> usize {
        self.a.length() + self.bs[0].length()
    }

    /// A key is a layout of the rows with one of the columns.
    pub fn keys(&self) -> usize {
        let layouts = |firsts, seconds| pairs(firsts, seconds).map(Layout::count).sum::<usize>();
        layouts(std::slice::from_ref(&self.a), &self.bs) * layouts(&self.cs, &self.ds)
    }

    /// Each term's value, by B, then C, then D.
    pub fn values(&self, executor: &Executor, tactics: &Tactics) -> Stoppable<Vec<u128>> {
        if self.is_overfull() {
            return Ok(vec![0; self.bs.len() * self.cs.len() * self.ds.len()]);
        }
        let counts = ByColour::try_from_fn(|colour| {
            let own = &tactics.colours[colour];
            Counts::new(executor, self.size(), self.shapes(colour, own), own, tactics.ceiling)
        })?;
        join::values(executor, self, &counts)
    }

    /// A colour's shapes along the rows and along the columns.
    pub fn shapes(&self, colour: Colour, tactics: &ColourTactics) -> [Shapes; 2] {
        let own = |necklaces: &[Necklace]| -> Vec<_> {
            let own =
                |&one: &Necklace| if colour == Colour::Black { one } else { one.complement() };
            necklaces.iter().map(own).collect()
        };
        let slices_a = tactics.side == Side::A;
        let slices_c = slices_a == (colour == Colour::Black);
        [
            Shapes::new(self.size(), [&own(&[self.a]), &own(&self.bs)], slices_a),
            Shapes::new(self.size(), [&own(&self.cs), &own(&self.ds)], slices_c),
        ]
    }

    /// Whether a colour has more queens than its lines can hold in any layout.
    pub fn is_overfull(&self) -> bool {
        let size = self.size();
        let black = self.a.ones() + self.bs[0].ones();
        let queens = black.max(size - black);
        let widest = |firsts: &[Necklace], seconds: &[Necklace]| {
            let own = |layout: Layout| if queens == black { layout } else { layout.rest(size) };
            pairs(firsts, seconds)
                .flat_map(Layout::all)
                .map(|layout| own(layout).spread())
                .max()
                .unwrap_or(0)
        };
        // With fewer queens, some layout has room nearly always.
        !could_hold(size, queens)
            || 10 * queens > 7 * size
                && !has_room(queens, widest(&[self.a], &self.bs) + widest(&self.cs, &self.ds))
    }
}

fn pairs(firsts: &[Necklace], seconds: &[Necklace]) -> impl Iterator<Item = [Necklace; 2]> {
    firsts.iter().flat_map(move |&first| seconds.iter().map(move |&second| [first, second]))
}

/// Whether any rows and columns of a board could hold so many queens on one colour.
pub(super) fn could_hold(size: usize, queens: usize) -> bool {
    // The lines are spread the most when half are at each edge.
    let lines = (0..queens / 2).chain(size - queens.div_ceil(2)..size);
    let sum = |power| lines.clone().map(|line| line.pow(power)).sum::<usize>();
    has_room(queens, 2 * (queens * sum(2) - sum(1).pow(2)))
}

/// The variances of r + c and r − c add up to twice those of r and c, whichever rows go with which
/// columns. Peaceful queens on one colour have their r + c at least two apart, and their r − c too,
/// so each has a variance of at least (k² − 1) / 3. `spread` is that of the rows and the columns.
fn has_room(queens: usize, spread: usize) -> bool {
    3 * spread + queens.pow(2) >= queens.pow(4)
}
