use super::*;

/// Tiles are walked for boards far too large to count: their keys' weights must add up to all keys.
#[test]
fn the_weights_of_all_tiles_cover_every_key_once() {
    for size in 2..=25 {
        let board = Board::new(size).unwrap();
        let plan = KeyPlan::new(&board, Symmetry::Full);
        let mut thirds = 0;
        for tile in plan.tilings.iter().flat_map(|tiling| tiling.tiles_from(tiling.units.start)) {
            let rows = &tile.class.even_rows[..(tile.units.end - tile.units.start) as usize];
            for pivot in tile.pivots {
                let kinds = |sets: &[Set]| {
                    let kind = |set: &Set| (set.copies, set.rank.cmp(&pivot.rank));
                    let alike = sets.chunk_by(|a, b| kind(a) == kind(b));
                    alike.map(|sets| (sets[0], sets.len() as u64)).collect::<Vec<_>>()
                };
                let [rows, evens, odds] = [rows, tile.even_columns, tile.odd_columns].map(kinds);
                for ((a, many_a), (b, many_b)) in
                    rows.iter().flat_map(|a| evens.iter().map(move |b| (a, b)))
                {
                    let weigh = |(c, many_c): &(Set, u64)| {
                        u64::from(tile.class.weight(pivot, [a, b, c])) * many_c
                    };
                    thirds += many_a * many_b * odds.iter().map(weigh).sum::<u64>();
                }
            }
        }
        assert_eq!(thirds, 3 * extent(&board.allowed()).1, "n = {size}");
    }
}
