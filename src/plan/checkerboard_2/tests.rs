use super::*;

fn rotations(necklace: Necklace) -> u128 {
    necklace.rotations().count() as u128
}

fn choose(n: usize, k: usize) -> u128 {
    (0..k as u128).fold(1, |ways, taken| ways * (n as u128 - taken) / (taken + 1))
}

#[test]
fn necklaces_are_as_many_as_published() {
    // OEIS A000031.
    let count = |length| (0..=length).flat_map(|ones| Necklace::all(length, ones)).count();
    assert_eq!([1, 2, 6, 8, 12, 16].map(count), [2, 3, 14, 36, 352, 4116]);
    assert_eq!(Necklace::new(0b101_101, 6).rotations().count(), 3);
    assert_eq!(Necklace::new(0b110_100, 6).to_string(), "101100");
}

/// Without counting a queen: each term stands for weight × its keys, and those must be all keys.
#[test]
fn the_weights_cover_every_key_once() {
    for size in 4..=22 {
        let plan = TermPlan::new(size);
        let keys_of = |unit| {
            let class = &plan.classes[plan.unit_table_of(unit).class];
            let keys = |(term, weight)| {
                u128::from(weight) * class.necklaces(term).map(rotations).iter().product::<u128>()
            };
            plan.terms_of(unit).map(keys).sum::<u128>()
        };
        let in_class =
            |ones| (choose(size / 2, ones) * choose(size.div_ceil(2), ones + size % 2)).pow(2);
        let found: u128 = (0..plan.units()).map(keys_of).sum();
        assert_eq!(found, (0..=size / 2).map(in_class).sum(), "n = {size}");
    }
}

#[test]
fn shards_get_equally_many_terms_in_few_ranges() {
    let plan = TermPlan::new(24);
    let mut terms = [0u64; 30];
    let mut ranges = 0;
    for unit_table in &plan.unit_tables {
        let shard_of = |unit| plan.shard_of(unit, unit, 30);
        for unit in unit_table.units.clone() {
            terms[shard_of(unit) as usize] +=
                unit_table.terms_before(unit + 1) - unit_table.terms_before(unit);
            ranges += u64::from(unit > 0 && shard_of(unit) != shard_of(unit - 1));
        }
    }
    let [least, most] =
        [terms.iter().min(), terms.iter().max()].map(|terms| *terms.unwrap() as f64);
    assert!(most < 1.02 * least, "{terms:?}");
    assert!(plan.units() / ranges > LEAST_PORTION / 2);
}
