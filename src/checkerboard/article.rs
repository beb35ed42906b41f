//! Keeps the numbers in `docs/how-it-counts.md` true, by working them out with the plain
//! [reference](super::reference).

use super::reference::{colour_count, diagonals, placements, solutions};
use crate::{Square, published};

const STORED_ROWS: [usize; 2] = [1, 3];
const STREAMED_ROWS: [usize; 2] = [4, 6];

#[track_caller]
fn assert_in_article(text: &str) {
    let words = |text: &str| Vec::from_iter(text.split_whitespace()).join(" ");
    let article = words(include_str!("../../docs/how-it-counts.md"));
    assert!(article.contains(&words(text)), "the article should say:\n{text}");
}

/// The placements of every cell on two rows of a black lattice, each with its cell's columns.
fn list(rows: [usize; 2]) -> Vec<([usize; 2], Vec<Square>)> {
    let columns = || (rows[0] % 2..8).step_by(2);
    let cells = columns().flat_map(|one| columns().map(move |other| [one, other]));
    let of_cell =
        |cell: [usize; 2]| placements(&rows, &cell).into_iter().map(move |one| (cell, one));
    cells.filter(|[one, other]| one < other).flat_map(of_cell).collect()
}

fn names_of_diagonals(queens: &[Square]) -> Vec<String> {
    let sums = queens.iter().map(|queen| format!("s{}", queen.row + queen.column));
    let differences =
        queens.iter().map(|queen| format!("d{}", queen.row as i8 - queen.column as i8));
    sums.chain(differences).collect()
}

#[test]
fn the_reference_gives_the_published_totals() {
    for size in 0..=8 {
        assert_eq!(Some(solutions(size)), published::total(size));
    }
}

#[test]
fn the_tables_of_placements_are_right() {
    for (rows, names) in [(STORED_ROWS, 'a'..='f'), (STREAMED_ROWS, 'P'..='U')] {
        assert_eq!(list(rows).len(), 6);
        for (name, ([one, other], queens)) in names.zip(list(rows)) {
            let squares = queens.iter().map(|queen| format!("({}, {})", queen.row, queen.column));
            let [squares, names] = [squares.collect(), names_of_diagonals(&queens)]
                .map(|words: Vec<_>| words.join(" "));
            assert_in_article(&format!("| {name} | {one}, {other} | {squares} | {names} |"));
        }
    }
}

#[test]
fn the_block_and_its_test_are_right() {
    let (lanes, streamed) = (list(STORED_ROWS), &list(STREAMED_ROWS)[4].1);
    let bits = |is_free: &dyn Fn(&[Square]) -> bool| {
        Vec::from_iter(lanes.iter().map(|(_, lane)| u8::from(is_free(lane)).to_string())).join(" ")
    };
    for name in names_of_diagonals(streamed) {
        let plane = bits(&|lane| !names_of_diagonals(lane).contains(&name));
        assert_in_article(&format!("{name} {plane}"));
    }
    assert_in_article(&format!("AND {}", bits(&|lane| diagonals(lane) & diagonals(streamed) == 0)));
}

#[test]
fn the_matrix_is_right() {
    for stored in [[1, 5], [1, 7], [3, 7]] {
        let count = |streamed: [usize; 2]| {
            colour_count([[&STORED_ROWS, &stored], [&STREAMED_ROWS, &streamed]]).to_string()
        };
        let counts = [[0, 4], [0, 6], [2, 6]].map(count).join(" | ");
        assert_in_article(&format!("| stored {}, {} | {counts} |", stored[0], stored[1]));
    }
    assert_eq!(colour_count([[&[0, 2], &[1, 5]], [&[5, 7], &[0, 4]]]), 1, "white, in the same key");
}

#[test]
fn the_fork_and_its_sift_are_right() {
    let those_that = |take: bool, rows, names: std::ops::RangeInclusive<char>| {
        let takes = |queens: &[Square]| names_of_diagonals(queens).contains(&"d0".into());
        let chosen = names.zip(list(rows)).filter(|(_, (_, queens))| takes(queens) == take);
        Vec::from_iter(chosen.map(|(name, _)| name.to_string())).join(" ")
    };
    let [takers, others] = [true, false].map(|take| those_that(take, STORED_ROWS, 'a'..='f'));
    let sifted = those_that(false, STREAMED_ROWS, 'P'..='U');
    assert_in_article(&format!("{sifted} ──▶ block [{takers}] 3 tests"));
    assert_in_article(&format!("P Q R S T U ──▶ block [{others}] 6 tests"));
}

#[test]
fn the_numbers_of_keys_are_right() {
    let keys = |size: u128| {
        let choose = |count: u128| (1..=count).fold(1, |ways, i| ways * (size / 2 + 1 - i) / i);
        (0..=size / 2).map(|count| choose(count).pow(4)).sum::<u128>()
    };
    assert_in_article(&format!("| 8 | 92 | 1,{} |", keys(8) - 1000));
    for size in [20, 30] {
        assert_in_article(&format!("{:.1e} |", keys(size) as f64).replace('e', " × 10^"));
    }
}

#[test]
fn the_terms_of_the_chessboard_are_those_in_the_docs() {
    let (audit, mut total) = (crate::Audit::new(8).unwrap(), crate::Share::default());
    for piece in 0..audit.pieces() {
        for crate::WeightedTerm { term, weight, value } in
            audit.piece(piece, &crate::Counter::new()).unwrap()
        {
            let line = format!(
                "| {piece} | {} | {weight} | {value} | {} |",
                term.replace(',', ", "),
                weight * value
            );
            assert!(include_str!("../../docs/verifying.md").contains(&line), "{line}");
            total += weight * value;
        }
    }
    assert_eq!(total, 92.into());
}
