//! A tile: terms that are counted together, so that they share trees and lists.

use super::counts::Counts;
use super::join;
use super::room::{could_hold, may_hold, spread};
use super::shapes::{Layout, Shapes};
use super::spare::Spares;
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
    pub fn values(
        &self,
        executor: &Executor,
        spares: &Spares,
        tactics: &Tactics,
    ) -> Stoppable<Vec<u128>> {
        if self.is_overfull() {
            return Ok(vec![0; self.bs.len() * self.cs.len() * self.ds.len()]);
        }
        let counts = ByColour::try_from_fn(|colour| {
            let own = &tactics.colours[colour];
            Counts::new(
                (executor, spares),
                self.size(),
                self.shapes(colour, own),
                own,
                tactics.ceiling,
            )
        })?;
        let values = join::values(executor, self, &counts);
        spares.give(counts.black.small);
        spares.give(counts.white.small);
        values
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
        // Fewer sets of columns would only shorten the lists.
        [
            Shapes::new(
                self.size(),
                [&own(&[self.a]), &own(&self.bs)],
                slices_a,
                tactics.streams_once,
            ),
            Shapes::new(self.size(), [&own(&self.cs), &own(&self.ds)], slices_c, false),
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
                .map(|layout| spread(own(layout).lines()))
                .max()
                .unwrap_or(0)
        };
        // With fewer queens, some layout has room nearly always.
        !could_hold(size, queens)
            || 10 * queens > 7 * size
                && !may_hold(widest(&[self.a], &self.bs) + widest(&self.cs, &self.ds), queens)
    }
}

fn pairs(firsts: &[Necklace], seconds: &[Necklace]) -> impl Iterator<Item = [Necklace; 2]> {
    firsts.iter().flat_map(move |&first| seconds.iter().map(move |&second| [first, second]))
}
