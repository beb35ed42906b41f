//! The shapes that one colour takes along the rows, or along the columns.
//!
//! A *layout* is one way to lay two necklaces on the board's rows, and says which rows the colour
//! gets. A colour count does not change when all the queens slide together. So each layout is
//! pushed against the edge of the board, and the result is its *shape*. Many layouts have the same
//! shape, which is counted only once.
//!
//! ```text
//! layout   . . # # . # . .       shape   # # . # . . . .
//! layout   . . . # # . # .       shape   # # . # . . . .
//! ```
//!
//! After the push, either of the colour's two lattices may hold the first row, so the shapes fall
//! into two *groups*. Within a group, any of some sets on one lattice goes with any of some sets on
//! the other.
//!
//! A mirror does not change a colour count either. If both necklaces are palindromes, every shape
//! occurs with its mirror image, and only one of the two is counted. All this holds for the columns
//! too.

use crate::bits;
use crate::board::Parity;
use crate::plan::checkerboard_2::Necklace;

/// Where a colour's two lattices have their lines: A's and B's rows, or C's and D's columns.
#[derive(Clone, Copy, Debug)]
pub(super) struct Layout {
    sets: [u32; 2],
    /// The parity of the first set's lines. The second set has the other parity.
    parity: Parity,
}

impl Layout {
    /// Every distinct way to lay two necklaces on the board.
    pub fn all([first, second]: [Necklace; 2]) -> impl Iterator<Item = Self> {
        // On an odd board, the longer necklace has only the even lines to lie on.
        let fits =
            move |&parity: &Parity| first.length() == second.length() || parity == Parity::Even;
        let on = move |parity| {
            first.rotations().flat_map(move |one| {
                second.rotations().map(move |other| Self { sets: [one, other], parity })
            })
        };
        Parity::BOTH.into_iter().filter(fits).flat_map(on)
    }

    /// How many ways there are.
    pub fn count([first, second]: [Necklace; 2]) -> usize {
        let parities = if first.length() == second.length() { 2 } else { 1 };
        parities * first.rotations().count() * second.rotations().count()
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

    fn mirrored(self, size: usize) -> Self {
        let mirrored = |set, parity: Parity| bits::reversed(set, parity.lines(size));
        let [first, second] = self.sets;
        Self {
            sets: [mirrored(first, self.parity), mirrored(second, self.parity.other())],
            parity: if size.is_multiple_of(2) { self.parity.other() } else { self.parity },
        }
    }

    /// Slid as far as it goes. On an odd board it keeps its parity, as the necklaces differ in
    /// length.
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
    places: Vec<Option<u16>>,
}

impl Sets {
    fn new(sets: &[u32], parity: Parity, is_wanted: impl Fn(u32) -> bool) -> Self {
        let sets: Vec<_> = sets.iter().copied().filter(|&set| is_wanted(set)).collect();
        let mut places = vec![None; sets.iter().max().map_or(0, |&last| last as usize + 1)];
        sets.iter().zip(0..).for_each(|(&set, place)| places[set as usize] = Some(place));
        Self { parity, sets, places }
    }

    fn place(&self, set: u32) -> Option<usize> {
        self.places.get(set as usize).copied()?.map(usize::from)
    }
}

/// The sets that some necklaces show. With `one_side`, a palindrome shows only those that face
/// forward.
fn rotations(necklaces: &[Necklace], one_side: bool) -> Vec<u32> {
    let shown = |necklace: &Necklace| {
        let is_halved = one_side && necklace.is_palindrome();
        necklace.rotations().filter(move |&set| !is_halved || faces_forward(set))
    };
    necklaces.iter().flat_map(shown).collect()
}

/// True of a set or of its mirror image, and unchanged by sliding: it picks one side of each shape.
fn faces_forward(set: u32) -> bool {
    let pushed = |set: u32| set.unbounded_shr(set.trailing_zeros());
    pushed(set) >= pushed(set.reverse_bits())
}

/// The shapes that pair any set on the sliced lattice with any set on the streamed one.
pub(super) struct ShapeGroup {
    pub sliced: Sets,
    pub streamed: Sets,
    first_shape: usize,
}

impl ShapeGroup {
    pub fn shapes(&self) -> usize {
        self.sliced.sets.len() * self.streamed.sets.len()
    }

    /// The number of the shape with the sets in these places.
    pub fn shape(&self, sliced: usize, streamed: usize) -> usize {
        self.first_shape + sliced * self.streamed.sets.len() + streamed
    }
}

/// Which of a colour's two lattices is sliced, and which is streamed.
#[derive(Clone, Copy, Debug)]
pub(super) struct Roles {
    /// Whether the sliced lattice is the one on the first necklace's lines.
    pub slices_first: bool,
    /// On an odd board, both lattices can start at the edge at once, so such a shape could go in
    /// either group. It usually goes in the first, so that no set is sliced twice. With this flag
    /// it goes in the second, so that no set is streamed twice.
    pub streams_once: bool,
}

/// The shapes of any of some first necklaces with any of some second ones, numbered.
pub(super) struct Shapes {
    /// In the first group, the sliced lattice holds the first line. In the second, the streamed one
    /// does.
    pub groups: [ShapeGroup; 2],
    pub size: usize,
    slices_first: bool,
}

impl Shapes {
    pub fn new(
        size: usize,
        [firsts, seconds]: [&[Necklace]; 2],
        Roles { slices_first, streams_once }: Roles,
    ) -> Self {
        let one_side = firsts.iter().all(|first| first.is_palindrome());
        let [firsts, seconds] = [&rotations(firsts, false), &rotations(seconds, one_side)];
        let [sliced, streamed] = if slices_first { [firsts, seconds] } else { [seconds, firsts] };
        let leads = |set: u32| set & 1 == 1;
        let is_even = size.is_multiple_of(2);
        let parities = match (is_even, slices_first) {
            (true, _) => Parity::BOTH,
            (false, true) => [Parity::Even; 2],
            (false, false) => [Parity::Odd; 2],
        };
        let [in_first, in_second] = [is_even || !streams_once, is_even || streams_once];
        let leading = ShapeGroup {
            sliced: Sets::new(sliced, parities[0], leads),
            streamed: Sets::new(streamed, parities[0].other(), |set| in_first || !leads(set)),
            first_shape: 0,
        };
        let following = ShapeGroup {
            sliced: Sets::new(sliced, parities[1], |set| in_second || !leads(set)),
            streamed: Sets::new(streamed, parities[1].other(), leads),
            first_shape: leading.shapes(),
        };
        Self { groups: [leading, following], size, slices_first }
    }

    pub fn len(&self) -> usize {
        self.groups.iter().map(ShapeGroup::shapes).sum()
    }

    pub fn of(&self, layout: Layout) -> usize {
        let in_mirror = || self.find(layout.mirrored(self.size));
        self.find(layout).or_else(in_mirror).expect("one side of every shape is counted")
    }

    fn find(&self, layout: Layout) -> Option<usize> {
        let pushed = layout.pushed(self.size);
        let Layout { sets: [sliced, streamed], parity } =
            if self.slices_first { pushed } else { pushed.swapped() };
        let mut groups = self.groups.iter().filter(|group| group.sliced.parity == parity);
        groups.find_map(|group| {
            Some(group.shape(group.sliced.place(sliced)?, group.streamed.place(streamed)?))
        })
    }
}
