//! Sets of up to 32 rows or columns, held in the bits of a word.

/// The set of `0..count`.
pub(crate) fn first(count: usize) -> u32 {
    ((1u64 << count) - 1) as u32
}

/// The members of `set`, least first.
pub(crate) fn members(mut set: u32) -> impl Iterator<Item = usize> + Clone {
    std::iter::from_fn(move || {
        let least = set.trailing_zeros() as usize;
        set &= set.checked_sub(1)?;
        Some(least)
    })
}

pub(crate) fn contains(set: u32, member: usize) -> bool {
    set >> member & 1 == 1
}

pub(crate) fn len(set: u32) -> usize {
    set.count_ones() as usize
}

/// The mirror image of a subset of `0..width`.
pub(crate) fn reversed(set: u32, width: usize) -> u32 {
    (u64::from(set.reverse_bits()) >> (32 - width)) as u32
}
