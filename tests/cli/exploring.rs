//! Looking at solutions without listing them all: counts by square, random solutions, and `check --all`.

use crate::Desk;

fn numbers(text: &str) -> Vec<Vec<usize>> {
    let line = |line: &str| line.split_whitespace().map(|word| word.parse().unwrap()).collect();
    text.lines().map(line).collect()
}

#[test]
fn counts_by_square_are_those_of_the_list() {
    let desk = Desk::new();
    for (size, givens) in [(12, ""), (11, ""), (10, "--place c1 --block a10,e5"), (3, "")] {
        let mut rows = vec![vec![0; size]; size];
        for solution in numbers(&desk.ok(&format!("list {size} {givens}"))) {
            rows.iter_mut().zip(solution).for_each(|(row, column)| row[column - 1] += 1);
        }
        assert_eq!(numbers(&desk.ok(&format!("{size} --by-square {givens}"))), rows);
        let json = desk.json(&format!("{size} --by-square --json {givens}"));
        assert_eq!(json["by_square"][1][2], rows[1][2].to_string());
        assert_eq!(json["solutions"], rows[0].iter().sum::<usize>().to_string());
    }
}

#[test]
fn the_heat_map_is_darker_where_there_are_more_solutions() {
    let desk = Desk::new();
    let counts = numbers(&desk.ok("9 --by-square --plot heat.svg")).concat();
    let picture = desk.read("heat.svg");
    let brightness = |square: &str| {
        let fill = &square.split_once("fill=\"#").unwrap().1[..6];
        u32::from_str_radix(fill, 16).unwrap().to_be_bytes().map(u32::from).iter().sum::<u32>()
    };
    let squares = picture.split("<title>row ").skip(1).map(brightness);
    let mut shades = Vec::from_iter(counts.into_iter().zip(squares));
    shades.sort();
    shades.dedup();
    assert!(shades.len() > 5 && shades.is_sorted_by(|one, next| one.1 > next.1), "{shades:?}");
    assert!(picture.contains("9 queens: 352 solutions") && picture.contains("queen on the square"));
}

#[test]
fn the_heat_map_in_the_docs_is_what_the_command_draws() {
    let desk = Desk::new();
    desk.ok("12 --by-square --plot heat.svg");
    assert_eq!(desk.read("heat.svg"), include_str!("../../docs/heat-map.svg"));
}

#[test]
fn random_solutions_come_in_every_format_and_follow_their_seed() {
    let desk = Desk::new();
    let drawn = desk.ok("list 13 --random 20 --seed 7");
    assert_eq!(desk.ok("list 13 --random 20 --seed 7 -t 3 --kernel portable --memory 99M"), drawn);
    assert_ne!(desk.ok("list 13 --random 20 --seed 8"), drawn);
    for format in ["columns", "dots", "matrix", "board", "json", "jsonl", "csv", "algebraic", "fen"]
    {
        let text = desk.ok(&format!("list 13 --random 20 --seed 7 --format {format}"));
        assert_eq!(desk.feed("check", text).out, "20 placements checked: 20 valid, 0 faulty\n");
    }
    desk.ok("list 13 --random 4 --seed 7 -o four.svg");
    assert!(desk.read("four.svg").contains("4 random solutions, from seed 7"));
    let stepped = desk.feed("list 13 --random 20 --seed 7 --step --format columns", "y\nn\n");
    assert_eq!(numbers(&stepped.out), numbers(&drawn)[..2]);
}

#[test]
fn a_seed_that_was_not_given_is_shown() {
    let desk = Desk::new();
    let ran = desk.run("list 12 --place c1 --random 9 -q");
    let seed = ran.err.trim().strip_prefix("drawing with ").unwrap();
    assert_eq!(desk.ok(&format!("list 12 --place c1 --random 9 {seed}")), ran.out);
    assert!(numbers(&ran.out).iter().map(|solution| solution[11]).eq([3; 9]));
}

#[test]
fn a_board_with_no_solution_has_no_random_one() {
    let desk = Desk::new();
    desk.write("kept.txt", "mine\n");
    desk.fails("list 3 --random 1 -o kept.txt", 1, "no solution exists");
    desk.fails("list 30 --place a1,b2 --random 1", 1, "no solution exists");
    assert_eq!((desk.read("kept.txt"), desk.files()), ("mine\n".into(), 1));
}

#[test]
fn check_all_names_what_is_missing_or_repeated() {
    let desk = Desk::new();
    let verdict = |text: String| {
        let ran = desk.feed("check --all", text);
        (ran.code, ran.out)
    };
    let all = desk.ok("list 8");
    let whole = "92 of the 92 solutions of the 8×8 board";
    assert_eq!(verdict(all.clone()), (0, format!("{whole}; none missing\n")));
    assert_eq!(
        verdict(all.replace("5 7 2 6 3 1 4 8\n", "")),
        (1, "91 of the 92 solutions of the 8×8 board; missing: 5 7 2 6 3 1 4 8\n".into())
    );
    assert_eq!(
        verdict(all.clone() + "1 5 8 6 3 7 2 4\n"),
        (1, format!("line 93: the same solution as on line 1\n{whole}; 1 repeat; none missing\n"))
    );
    let (code, said) = verdict(all + "1 2 3 4 5 6 7 8\n");
    assert!(code == 1 && said.starts_with("line 93: the queens at") && said.contains(whole));

    // What is missing is named as the file would name it.
    assert!(verdict("1 3 0 2".into()).1.ends_with("missing: 2 0 3 1\n"));
    assert!(verdict("b4 d3 a2 c1".into()).1.ends_with("missing: c4 a3 d2 b1\n"));
    assert!(verdict(desk.ok("solve 12")).1.ends_with(", and 14196 more\n"));
    let (code, said) = verdict(desk.ok("solve 22"));
    assert!(code == 1 && said.starts_with("1 of the roughly 2.") && said.contains("many more"));
}

#[test]
fn meaningless_combinations_are_refused_with_the_reason() {
    let desk = Desk::new();
    desk.write("mixed.txt", "2 4 1 3\n1 3 5 2 4\n");
    desk.write("huge.txt", desk.ok("solve 40"));
    for (arguments, reason) in [
        ("8 --by-square --unique", "a class spans several squares"),
        ("8 --by-square --by-column", "includes --by-column"),
        ("8 --by-square --symmetric half", "does not count by square"),
        ("4..8 --by-square", "not a range"),
        ("8 --by-square --checkpoint q/", "cannot be checkpointed"),
        ("8 --by-square --plan 2", "takes no plan"),
        ("8 --plot heat.svg", "needs --by-square"),
        ("28 --by-square --plot heat.png", "ends in .svg"),
        ("list 8 --random 3 --limit 2", "leave --limit out"),
        ("list 8 --random 3 --unique", "takes no --unique"),
        ("list 8 --random 3 --symmetric half", "or --symmetric"),
        ("list 8 --random -3", "whole number"),
        ("list 8 --seed 3", "needs --random"),
        ("list 8 --memory 1G", "needs --random"),
        ("list 28 --random 200000 -o many.svg", "at most 100000"),
        ("list 28 --random 99999999999 --memory 1G", "--memory"),
        ("check --all mixed.txt", "line 1 has n = 4 and line 2 has n = 5"),
        ("check --all huge.txt", "up to n = 32"),
        ("check -t 2 mixed.txt", "needs --all"),
    ] {
        desk.fails(arguments, 2, reason);
    }
    assert_eq!(desk.files(), 2);
}
