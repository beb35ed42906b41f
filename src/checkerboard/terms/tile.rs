//! A *tile*: terms that are counted together.
//!
//! A term is named by four necklaces: A and B for the rows, C and D for the columns. Terms that
//! have a necklace in common need many of the same placements. So one tree and one list can serve a
//! whole box of terms, and the larger the tree, the more tests it spares.

use super::room::{could_hold, may_hold, spread};
use super::shapes::{Layout, Roles, Shapes};
use crate::board::Colour;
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

impl Tile {
    pub fn size(&self) -> usize {
        self.a.length() + self.bs[0].length()
    }

    /// The number of keys in all its terms. A key is one layout of the rows with one layout of the
    /// columns.
    pub fn keys(&self) -> usize {
        let layouts = |firsts, seconds| pairs(firsts, seconds).map(Layout::count).sum::<usize>();
        layouts(std::slice::from_ref(&self.a), &self.bs) * layouts(&self.cs, &self.ds)
    }

    /// A colour's shapes along the rows and along the columns.
    pub fn shapes(&self, colour: Colour, roles: Roles) -> [Shapes; 2] {
        let own = |necklaces: &[Necklace]| -> Vec<_> {
            let own =
                |&one: &Necklace| if colour == Colour::Black { one } else { one.complement() };
            necklaces.iter().map(own).collect()
        };
        // White's lattice on A's rows has D's columns, so its roles along the columns are swapped.
        // `streams_once` is of no use along the columns, where it would only make the lists
        // shorter.
        let slices_first = roles.slices_first == (colour == Colour::Black);
        let column_roles = Roles { slices_first, streams_once: false };
        [
            Shapes::new(self.size(), [&own(&[self.a]), &own(&self.bs)], roles),
            Shapes::new(self.size(), [&own(&self.cs), &own(&self.ds)], column_roles),
        ]
    }

    /// Whether one colour has more queens than its rows and columns can hold in any layout. If so,
    /// every term of the tile is zero.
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
        // Up to seven tenths of the queens, some layout nearly always has room, so none is tried.
        !could_hold(size, queens)
            || 10 * queens > 7 * size
                && !may_hold(widest(&[self.a], &self.bs) + widest(&self.cs, &self.ds), queens)
    }
}

fn pairs(firsts: &[Necklace], seconds: &[Necklace]) -> impl Iterator<Item = [Necklace; 2]> {
    firsts.iter().flat_map(move |&first| seconds.iter().map(move |&second| [first, second]))
}
