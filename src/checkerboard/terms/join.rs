//! The last step: a term is the sum of black × white over its layouts.

use std::sync::Mutex;

use super::counts::Counts;
use super::shapes::{Layout, Shapes};
use super::tile::Tile;
use crate::board::ByColour;
use crate::cancel::Stoppable;
use crate::checkerboard::colour::Executor;
use crate::plan::checkerboard_2::Necklace;

/// Layouts of the rows that go through those of the columns together.
const ABREAST: usize = 4;
/// Layouts of the rows in one task.
const TASK: usize = 8 * ABREAST;

/// A layout, as the number of each colour's shape.
type Key = ByColour<u32>;

/// Each term's value, by B, then C, then D.
pub(super) fn values(
    executor: &Executor,
    tile: &Tile,
    counts: &ByColour<Counts>,
) -> Stoppable<Vec<u128>> {
    let row_shapes = ByColour::from_fn(|colour| &counts[colour].rows);
    let column_shapes = ByColour::from_fn(|colour| &counts[colour].columns);
    let rows: Vec<_> =
        tile.bs.iter().map(|&b| keys(tile.size(), [tile.a, b], row_shapes)).collect();
    let columns = executor.each(tile.cs.clone(), |c| {
        Ok(tile.ds.iter().map(|&d| keys(tile.size(), [c, d], column_shapes)).collect::<Vec<_>>())
    })?;
    let columns: Vec<&[Key]> = columns.iter().flatten().map(Vec::as_slice).collect();

    let mut values = vec![0; rows.len() * columns.len()];
    let values_by_b: Vec<_> = values.chunks_mut(columns.len()).map(Mutex::new).collect();
    let tasks = rows
        .iter()
        .zip(&values_by_b)
        .flat_map(|(rows, values)| rows.chunks(TASK).map(move |rows| (rows, values)));
    executor.each(tasks.collect(), |(rows, values)| {
        let mut sums = vec![0; columns.len()];
        for rows in rows.chunks(ABREAST) {
            executor.cancel.check()?;
            match small_rows(counts, rows) {
                Some(rows) => add_small(rows, &columns, &mut sums),
                None => add_any(counts, rows, &columns, &mut sums),
            }
        }
        let mut values = values.lock().expect("a worker panicked");
        values.iter_mut().zip(sums).for_each(|(value, sum)| *value += sum);
        Ok(())
    })?;
    drop(values_by_b);
    Ok(values)
}

fn keys(size: usize, necklaces: [Necklace; 2], shapes: ByColour<&Shapes>) -> Vec<Key> {
    let key = |layout: Layout| Key {
        black: shapes.black.of(layout) as u32,
        white: shapes.white.of(layout.rest(size)) as u32,
    };
    let mut keys = Vec::with_capacity(Layout::count(necklaces));
    keys.extend(Layout::all(necklaces).map(key));
    keys
}

/// The rows of counts, if they are all small. The last is repeated to make up the number.
fn small_rows<'a>(
    counts: &'a ByColour<Counts>,
    keys: &[Key],
) -> Option<(ByColour<[&'a [u16]; ABREAST]>, usize)> {
    let rows = ByColour::try_from_fn(|colour| {
        let mut rows = [&[][..]; ABREAST];
        for (index, row) in rows.iter_mut().enumerate() {
            *row = counts[colour]
                .small_row(keys[index.min(keys.len() - 1)][colour] as usize)
                .ok_or(())?;
        }
        Ok::<_, ()>(rows)
    });
    Some((rows.ok()?, keys.len()))
}

/// A term has at most 2^9 layouts of the columns, so products of 32 bits add up within 64.
fn add_small(
    (rows, used): (ByColour<[&[u16]; ABREAST]>, usize),
    columns: &[&[Key]],
    sums: &mut [u128],
) {
    // With one length for all, one check of bounds serves all.
    let black = rows.black.map(|row| &row[..rows.black[0].len()]);
    let white = rows.white.map(|row| &row[..rows.white[0].len()]);
    for (keys, sum) in columns.iter().zip(sums) {
        let mut products = [0u64; ABREAST];
        for key in *keys {
            for row in 0..ABREAST {
                products[row] += u64::from(black[row][key.black as usize])
                    * u64::from(white[row][key.white as usize]);
            }
        }
        *sum += u128::from(products[..used].iter().sum::<u64>());
    }
}

fn add_any(counts: &ByColour<Counts>, rows: &[Key], columns: &[&[Key]], sums: &mut [u128]) {
    for (keys, sum) in columns.iter().zip(sums) {
        for (row, column) in
            rows.iter().flat_map(|row| keys.iter().map(move |column| (row, column)))
        {
            let count = ByColour::from_fn(|colour| {
                counts[colour].get(row[colour] as usize, column[colour] as usize)
            });
            *sum += u128::from(count.black) * u128::from(count.white);
        }
    }
}
