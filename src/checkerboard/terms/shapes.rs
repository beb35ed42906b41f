//! The shapes that one colour takes along the rows, or along the columns.
//!
//! A colour's count does not change when its queens slide, so every *layout* of two necklaces is
//! pushed against the edge of the board. What is left is its *shape*. Either lattice may then hold
//! the first line, which makes two *cases*; in each, any of some sets on the one lattice goes with
//! any of some on the other.

use crate::bits;
use crate::board::Parity;
use crate::plan::checkerboard_2::Necklace;

/// Where a colour's two lattices have their lines: A's and B's rows, or C's and D's columns.
#[derive(Clone, Copy, Debug)]
pub(super) struct Layout {
    sets: [u32; 2],
    /// Of the first set. The second has the other.
    parity: Parity,
}

impl Layout {
    /// Every distinct way to lay two necklaces on the board.
    pub fn all([first, second]: [Necklace; 2]) -> impl Iterator<Item = Self> {
        // On an odd board, the longer necklace has only the even lines to lie on.
        let fits =
            move |&parity: &Parity| first.length() == second.length() || parity == Parity::Even;
        let on = move |parity| {
            first.turns().flat_map(move |one| {
                second.turns().map(move |other| Self { sets: [one, other], parity })
            })
        };
        Parity::BOTH.into_iter().filter(fits).flat_map(on)
    }

    /// How many ways there are.
    pub fn count([first, second]: [Necklace; 2]) -> usize {
        let parities = if first.length() == second.length() { 2 } else { 1 };
        parities * first.turns().count() * second.turns().count()
    }

    /// The lines that it leaves to the other colour.
    pub fn rest(self, size: usize) -> Self {
        let all = |parity: Parity| bits::first(parity.lines(size));
        let [first, second] = self.sets;
        Self { sets: [first ^ all(self.parity), second ^ all(self.parity.other())], ..self }
    }

    fn swapped(self) -> Self {
        Self { sets: [self.sets[1], self.sets[0]], parity: self.parity.other() }
    }

    /// Slid as far as it goes. On an odd board it keeps its parity, as the necklaces differ in length.
    fn pushed(self, size: usize) -> Self {
        let [even, odd] = if self.parity == Parity::Even { self.sets } else { self.swapped().sets };
        let steps = (even | odd).trailing_zeros();
        let [even, odd] = [even >> steps, odd >> steps];
        let (sets, is_flipped) = match even & 1 == 0 && size.is_multiple_of(2) {
            true => ([odd, even >> 1], true),
            false => ([even, odd], false),
        };
        let pushed = Self { sets, parity: Parity::Even };
        if is_flipped == (self.parity == Parity::Even) { pushed.swapped() } else { pushed }
    }

    /// The board's numbers for its lines.
    pub fn lines(self) -> impl Iterator<Item = usize> + Clone {
        let on = |set, parity: Parity| bits::members(set).map(move |line| parity.on_board(line));
        on(self.sets[0], self.parity).chain(on(self.sets[1], self.parity.other()))
    }
}

/// Sets of lines of one parity.
pub(super) struct Sets {
    pub parity: Parity,
    pub sets: Vec<u32>,
    /// By set, its place among them.
    places: Vec<u32>,
}

impl Sets {
    fn new(necklaces: &[Necklace], parity: Parity, is_wanted: impl Fn(u32) -> bool) -> Self {
        let turns = necklaces.iter().flat_map(|necklace| necklace.turns());
        let sets: Vec<_> = turns.filter(|&set| is_wanted(set)).collect();
        let mut places = vec![0; 1 << necklaces[0].length()];
        sets.iter().zip(0..).for_each(|(&set, place)| places[set as usize] = place);
        Self { parity, sets, places }
    }
}

pub(super) struct Case {
    pub sliced: Sets,
    pub streamed: Sets,
    first_shape: usize,
}

impl Case {
    pub fn shapes(&self) -> usize {
        self.sliced.sets.len() * self.streamed.sets.len()
    }

    /// The number of the shape with the sets in these places.
    pub fn shape(&self, sliced: usize, streamed: usize) -> usize {
        self.first_shape + sliced * self.streamed.sets.len() + streamed
    }
}

/// The shapes of any of some first necklaces with any of some second ones, numbered.
pub(super) struct Shapes {
    /// The sliced lattice holds the first line, and it does not.
    pub cases: [Case; 2],
    size: usize,
    slices_first: bool,
}

impl Shapes {
    pub fn new(size: usize, [firsts, seconds]: [&[Necklace]; 2], slices_first: bool) -> Self {
        let [sliced, streamed] = if slices_first { [firsts, seconds] } else { [seconds, firsts] };
        let leads = |set: u32| set & 1 == 1;
        let is_even = size.is_multiple_of(2);
        let parities = match (is_even, slices_first) {
            (true, _) => Parity::BOTH,
            (false, true) => [Parity::Even; 2],
            (false, false) => [Parity::Odd; 2],
        };
        let leading = Case {
            sliced: Sets::new(sliced, parities[0], leads),
            streamed: Sets::new(streamed, parities[0].other(), |_| true),
            first_shape: 0,
        };
        let following = Case {
            sliced: Sets::new(sliced, parities[1], |set| is_even || !leads(set)),
            streamed: Sets::new(streamed, parities[1].other(), leads),
            first_shape: leading.shapes(),
        };
        Self { cases: [leading, following], size, slices_first }
    }

    pub fn len(&self) -> usize {
        self.cases.iter().map(Case::shapes).sum()
    }

    pub fn of(&self, layout: Layout) -> usize {
        let pushed = layout.pushed(self.size);
        let Layout { sets: [sliced, streamed], parity } =
            if self.slices_first { pushed } else { pushed.swapped() };
        let leads = sliced & 1 == 1 && parity == self.cases[0].sliced.parity;
        let case = &self.cases[usize::from(!leads)];
        let place = |sets: &Sets, set: u32| sets.places[set as usize] as usize;
        case.shape(place(&case.sliced, sliced), place(&case.streamed, streamed))
    }
}
