//! Sets of unit numbers, which are far too many to list.

use std::collections::BTreeMap;
use std::ops::Range;

/// A set of units, held as ranges that neither overlap nor touch.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct UnitSet {
    end_by_start: BTreeMap<u64, u64>,
}

impl UnitSet {
    pub fn ranges(&self) -> impl Iterator<Item = Range<u64>> + Send {
        self.end_by_start.iter().map(|(&start, &end)| start..end)
    }

    pub fn len(&self) -> u64 {
        self.ranges().map(|range| range.end - range.start).sum()
    }

    pub fn is_empty(&self) -> bool {
        self.end_by_start.is_empty()
    }

    /// The members that lie in `window`.
    pub fn within(&self, window: Range<u64>) -> impl Iterator<Item = Range<u64>> {
        let straddling = self.end_by_start.range(..window.start).next_back();
        (straddling.into_iter().chain(self.end_by_start.range(window.clone())))
            .map(move |(&start, &end)| start.max(window.start)..end.min(window.end))
            .filter(|range| !range.is_empty())
    }

    pub fn insert(&mut self, Range { mut start, mut end }: Range<u64>) {
        if start >= end {
            return;
        }
        while let Some((&other_start, &other_end)) = self.end_by_start.range(..=end).next_back()
            && other_end >= start
        {
            self.end_by_start.remove(&other_start);
            (start, end) = (start.min(other_start), end.max(other_end));
        }
        self.end_by_start.insert(start, end);
    }

    pub fn without(&self, other: &Self) -> Self {
        let mut rest = Self::default();
        for Range { mut start, end } in self.ranges() {
            for taken in other.within(start..end) {
                rest.insert(start..taken.start);
                start = taken.end;
            }
            rest.insert(start..end);
        }
        rest
    }
}

impl From<Range<u64>> for UnitSet {
    fn from(range: Range<u64>) -> Self {
        Self::from_iter([range])
    }
}

impl FromIterator<Range<u64>> for UnitSet {
    fn from_iter<I: IntoIterator<Item = Range<u64>>>(ranges: I) -> Self {
        let mut set = Self::default();
        ranges.into_iter().for_each(|range| set.insert(range));
        set
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn behaves_like_a_plain_set() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut both = || {
            let range = |_| {
                let start = random.u64(..60);
                start..start + random.u64(..9)
            };
            let ranges: Vec<_> = (0..6).map(range).collect();
            let plain: BTreeSet<u64> = ranges.iter().cloned().flatten().collect();
            (UnitSet::from_iter(ranges), plain)
        };
        for _ in 0..500 {
            let ((a, plain_a), (b, plain_b)) = (both(), both());
            assert_eq!(a.len(), plain_a.len() as u64);
            assert_eq!(a, plain_a.iter().map(|&unit| unit..unit + 1).collect());
            assert!(a.within(20..40).flatten().eq(plain_a.range(20..40).copied()));
            assert!(a.without(&b).ranges().flatten().eq(plain_a.difference(&plain_b).copied()));
        }
    }
}
