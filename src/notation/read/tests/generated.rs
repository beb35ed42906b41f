//! Right and wrong placements in every notation, among titles, labels and noise.

use fastrand::Rng;

use super::super::Purpose;
use super::super::parse::read_all;
use crate::{Board, Solution, testing};

const NOTATIONS: usize = 16;
const NOISE: [&str; 10] = [
    "My solutions",
    "Solution 3 of 92",
    "Board 7, time = 0.03 s",
    "n = 4",
    "=========",
    "# exported 2021-06-15",
    "Found 92 solutions in 12 ms",
    "Total: 14200",
    "Solver v2 (fast)",
    "",
];

fn joined(parts: impl Iterator<Item = String>, separator: &str) -> String {
    parts.collect::<Vec<_>>().join(separator)
}

/// Placement `number` of a text. The columns count from 0.
fn written(columns: &[usize], notation: usize, number: usize, base: usize) -> String {
    let size = columns.len();
    let list =
        |separator| joined(columns.iter().map(|column| (column + base).to_string()), separator);
    let pairs = |open: &str, middle: &str, close: &str, separator| {
        let pair = |(row, column): (usize, &usize)| {
            format!("{open}{}{middle}{}{close}", row + base, column + base)
        };
        joined(columns.iter().enumerate().map(pair), separator)
    };
    let drawn = |[empty, queen]: [&str; 2], space: &str, line: &dyn Fn(usize, String) -> String| {
        let row = |&column: &usize| {
            joined((0..size).map(|at| if at == column { queen } else { empty }.into()), space)
        };
        joined(columns.iter().map(row).enumerate().map(|(index, row)| line(index, row)), "\n")
            + "\n"
    };
    match notation {
        0 => list(" "),
        1 => format!("Solution {number}: {}", list(", ")),
        2 => format!("and then I tried [{}], which took a while", list(", ")),
        3 => format!("{{\"id\": {number}, \"queens\": [{}]}}", list(",")),
        4 => format!("{number:>3}     {}", list(" ")),
        5 => format!("{number}) {}", list(" ")),
        6 => format!("[{}]", pairs("(", ", ", ")", ", ")),
        7 => pairs("", ",", "", " "),
        8 => pairs("", " ", "", "\n") + "\n",
        9 => pairs("queen(", ",", ")", " "),
        10 => joined(
            columns
                .iter()
                .enumerate()
                .map(|(row, column)| format!("{}{}", (b'a' + *column as u8) as char, size - row)),
            " ",
        ),
        11 => joined(columns.iter().map(|&column| format!("{column}Q{}", size - 1 - column)), "/"),
        12 => format!("{size}\n") + &drawn([".", "Q"], "", &|_, row| row),
        13 => drawn(["0", "1"], " ", &|_, row| row),
        14 => drawn(["-", "Q"], " ", &|index, row| format!("{} {row}", index + base)),
        _ => drawn([".", "Q"], " ", &|_, row| format!("{row}    {row}")),
    }
}

#[test]
fn no_verdict_is_wrong_and_only_the_ambiguous_is_refused() {
    let random = &mut Rng::with_seed(16);
    let solutions = |size| Vec::from_iter(crate::solutions(&Board::new(size).unwrap()).take(100));
    let solutions: Vec<Vec<Solution>> = (4..=12).map(solutions).collect();
    let rounds = testing::fuzz_rounds(20_000);
    let mut refused = 0;
    for _ in 0..rounds {
        let mut text = String::new();
        let mut verdicts = Vec::new();
        for _ in 0..random.usize(1..5) {
            let of_one_size = random.choice(&solutions).unwrap();
            let solution = random.choice(of_one_size).unwrap();
            let mut columns: Vec<_> =
                solution.columns().iter().map(|&column| column as usize).collect();
            let [one, other] = [(); 2].map(|()| random.usize(..columns.len()));
            match random.usize(..5) {
                0 => columns.swap(one, other),
                1 => columns[one] = other,
                _ => {}
            }
            let notation = random.usize(..NOTATIONS);
            text += random
                .choice(NOISE)
                .filter(|_| random.bool())
                .map_or(String::new(), |line| format!("{line}\n"))
                .as_str();
            text += &written(&columns, notation, verdicts.len() + 1, random.usize(..2));
            text += "\n";
            let is_valid = Solution::new(columns.iter().map(|&column| column as u32)).is_ok();
            verdicts
                .extend(std::iter::repeat_n(is_valid, 1 + usize::from(notation == NOTATIONS - 1)));
        }
        match read_all(&text, Purpose::Check) {
            Ok(all) => assert_eq!(
                Vec::from_iter(all.iter().map(|one| one.fault().is_none())),
                verdicts,
                "\n{text}"
            ),
            Err(error) => {
                assert!(error.to_string().contains("this may be"), "{error}\n{text}");
                refused += 1;
            }
        }
    }
    assert!(refused < rounds / 100, "{refused} were refused");
}
