mod generated;

use fastrand::Rng;
use strum::VariantArray;

use super::*;
use crate::notation::{Format, Writer};
use crate::{Board, Solution, testing};

fn read_all(text: &str) -> Parsed<Vec<Placement>> {
    read_placements(text.as_bytes(), None).collect()
}

fn columns(text: &str) -> Parsed<Vec<Vec<usize>>> {
    let all = read_all(text)?;
    Ok(all
        .iter()
        .map(|placement| placement.queens.iter().map(|queen| queen.column + 1).collect())
        .collect())
}

fn written(format: Format, size: usize, base: u32) -> (String, Vec<Solution>) {
    let (notation, all) =
        (writer(format, size, base), crate::solutions(&Board::new(size).unwrap()));
    let (mut text, all): (_, Vec<_>) = (notation.header(), all.take(30).collect());
    for (index, solution) in all.iter().enumerate() {
        text.extend(if index == 0 { b"" } else { notation.separator() });
        notation.append(&mut text, solution.columns());
    }
    text.extend(notation.footer(false));
    (String::from_utf8(text).unwrap(), all)
}

fn text_formats() -> impl Iterator<Item = Format> {
    Format::VARIANTS.iter().copied().filter(|&format| format != Format::Svg)
}

#[test]
fn every_format_reads_back_exactly_however_it_is_saved() {
    let savings: [fn(&str) -> String; 8] = [
        str::to_owned,
        str::to_uppercase,
        str::to_lowercase,
        |text| format!("\u{feff}{}", text.replace('\n', " \r\n")),
        |text| text.replace('\n', "\n\n"),
        |text| text.replace(' ', "\t").replace(',', ";").replace('\n', "\r"),
        |text| format!("All solutions (by hand)\n=====\n{text}-----------------------------\n"),
        |text| text.replace('-', "–").replace('Q', "♛").replace(' ', "\u{a0}"),
    ];
    for format in text_formats() {
        for (size, base) in
            [1, 4, 5, 6, 7, 8, 9, 10, 20].into_iter().flat_map(|size| [(size, 0), (size, 1)])
        {
            let (text, all) = written(format, size, base);
            let one_based = |solution: &Solution| {
                solution.columns().iter().map(|&column| column as usize + 1).collect()
            };
            let expected: Vec<Vec<usize>> = all.iter().map(one_based).collect();
            for (index, save) in savings.iter().enumerate() {
                let found = columns(&save(&text));
                assert!(
                    found.as_ref() == Ok(&expected),
                    "{format:?}, n = {size}, base {base}, saving {index}: {:?}",
                    found.err()
                );
            }
        }
    }
}

#[test]
fn reads_what_people_type() {
    for text in [
        "2413",
        "Mean of 1000 tries\nHere it is\n\n.Q..\n...Q\nQ...\n..Q.",
        ".Q..\n...Q\nQ...\n..Q.\nMean of 1000 tries",
        "0. 2,0\n1. 0,1\n2. 3,2\n3. 1,3\n\n## Trial 2",
        "２ ４ １ ３",
        "(1, 3, 0, 2)",
        "[\n  2,\n  4,\n  1,\n  3\n]",
        "\"2\";\"4\";\"1\";\"3\";",
        "2.0 4.0 1.0 3.0",
        "Solution 1: 2 4 1 3\nTotal: 1",
        "queens = [1, 3, 0, 2]",
        "1) 2 4 1 3",
        "N = 4\n# my answer\n2 4 1 3",
        "Qa2, Qb4, Qc1, Qd3",
        "1Q2/3Q/Q3/2Q1 w - - 0 1",
        ".Q.. ...Q Q... ..Q.",
        ".Q..\n…Q\nQ…\n..Q.",
        ".X..\n...X\nX...\n..X.",
        "xQxx\n...Q\nQ...\n..Q.",
        "----\n-Q--\n---Q\nQ---\n--Q-\n----",
        "0100\n0001\n1000\n0010",
        "[[0, 1, 0, 0], [0, 0, 0, 1], [1, 0, 0, 0], [0, 0, 1, 0]]",
        "[['.', 'Q', '.', '.'], ['.', '.', '.', 'Q'], ['Q', '.', '.', '.'], ['.', '.', 'Q', '.']]",
        "  1 2 3 4\n1 0 1 0 0\n2 0 0 0 1\n3 1 0 0 0\n4 0 0 1 0",
        "4 . Q . . 4\n3 . . . Q 3\n2 Q . . . 2\n1 . . Q . 1\n  a b c d",
        "1 . Q . .\n2 . . . Q\n3 Q . . .\n4 . . Q .",
        "1. . Q . .\n2. . . . Q\n3. Q . . .\n4. . . Q .",
        ". Q . . 4\n. . . Q 3\nQ . . . 2\n. . Q . 1",
        "0 .Q..\n1 ...Q\n2 Q...\n3 ..Q.",
        "0 Q 0 0\n0 0 0 Q\nQ 0 0 0\n0 0 Q 0",
        "  a b c d\n4 0 Q 0 0\n3 0 0 0 Q\n2 Q 0 0 0\n1 0 0 Q 0",
        "Row 1: .Q..\nRow 2: ...Q\nRow 3: Q...\nRow 4: ..Q.",
        "+---+---+---+---+\n|   | Q |   |   |\n+---+---+---+---+\n|   |   |   | Q |\n| Q |   |   |   |\n|   |   | Q |   |",
        "| | a | b | c | d |\n|---|---|---|---|---|\n| 4 | . | Q | . | . |\n| 3 | . | . | . | Q |\n| 2 | Q | . | . | . |\n| 1 | . | . | Q | . |",
        ",Q,,\n,,,Q\nQ,,,\n,,Q,\n,,,",
        ",1,,\n,,,1\n1,,,\n,,1,",
        "\t1\t\t\n\t\t\t1\n1\t\t\t\n\t\t1\t",
        ",1,2,3,4\n1,,1,,\n2,,,,1\n3,1,,,\n4,,,1,",
        "| |1|2|3|4|\n|-|-|-|-|-|\n|1| |Q| | |\n|2| | | |Q|\n|3|Q| | | |\n|4| | |Q| |",
        "[[0. 1. 0. 0.]\n [0. 0. 0. 1.]\n [1. 0. 0. 0.]\n [0. 0. 1. 0.]]",
        "[[0.0, 1.0, 0.0, 0.0], [0.0, 0.0, 0.0, 1.0], [1.0, 0.0, 0.0, 0.0], [0.0, 0.0, 1.0, 0.0]]",
        "FALSE,TRUE,FALSE,FALSE\nFALSE,FALSE,FALSE,TRUE\nTRUE,FALSE,FALSE,FALSE\nFALSE,FALSE,TRUE,FALSE",
        "2. 4. 1. 3.",
        "2.000e+00 4.000e+00 1E+00 0.3e+01",
        "0e+00 1e+00 0e+00 0e+00\n0e+00 0e+00 0e+00 1e+00\n1e+00 0e+00 0e+00 0e+00\n0e+00 0e+00 1e+00 0e+00",
        "# Exported: 2021-06-15\n2 4 1 3",
        "2, 4, 1, 3.",
        "4x4\nn=4\nAnswer: 2413\nTotal: 14200",
        "Mine is [1, 3, 0, 2]",
        "Qs = [2, 4, 1, 3].",
        "{\"n\": 4, \"q\": [2, 4, 1, 3], \"seconds\": 0.01}",
        "{\n  \"n\": 4,\n  \"board\": [\n    \".Q..\",\n    \"...Q\",\n    \"Q...\",\n    \"..Q.\"\n  ]\n}",
        "Solution 3 of 14200\n2 4 1 3\nCopyright 2021",
        "**Solution 1:** 2 4 1 3",
        "Solution 1 (n=4) - 2 4 1 3",
        "A note (never closed\n2 4 1 3",
        " 1     2 4 1 3",
        "[1] 2 4 1 3",
        "#1 2 4 1 3",
        "#1: (2, 4, 1, 3)",
        "3 - 2 4 1 3",
        "{\"board\": [\"0100\", \"0001\", \"1000\", \"0010\"]}",
        "0,1 1,3 2,0 3,2",
        "1:2 2:4 3:1 4:3",
        "{0: 1, 1: 3, 2: 0, 3: 2}",
        "[(0, 1), (1, 3), (2, 0), (3, 2)]",
        "{{1, 2}, {2, 4}, {3, 1}, {4, 3}}",
        "<1,2> <2,4> <3,1> <4,3>",
        "0 1\n1 3\n2 0\n3 2",
        "4 4\n.Q..\n...Q\nQ...\n..Q.",
        "clingo version 5.4.0\nAnswer: 1\nqueen(3,1) queen(1,2) queen(4,3) queen(2,4)\nSATISFIABLE\n\nModels : 1+\nTime : 0.002s (Solving: 0.00s 1st Model: 0.00s)",
        "q(1,2). q(2,4).\nq(3,1). q(4,3).",
        "Queen 1: (0, 1)\nQueen 2: (1, 3)\nQueen 3: (2, 0)\nQueen 4: (3, 2)",
        "row 1, column 2\nrow 2, column 4\nrow 3, column 1\nrow 4, column 3",
        "[{\"row\": 0, \"col\": 1}, {\"row\": 1, \"col\": 3}, {\"row\": 2, \"col\": 0}, {\"row\": 3, \"col\": 2}]",
        "b4 d3\na2 c1",
        "Solver v1\nb4\nd3\na2\nc1",
        "4\n.Q..\n...Q\nQ...\n..Q.",
        "Board 7, time = 0.0300125 s\n. Q . .\n. . . Q\nQ . . .\n. . Q .",
        "0Q00\n000Q\nQ000\n00Q0",
        "1 2 3 4\n. Q . .\n. . . Q\nQ . . .\n. . Q .",
        "S = [1-2, 2-4, 3-1, 4-3] ;",
        "[1/2,2/4,3/1,4/3]",
        "0 1 0 0\n0 0 0 1\n1 0 0 0\n0 0 1 0\nTrue",
        "2 4 1 3\nFalse",
        "-0.0 1.0 0.0 0.0\n0.0 -0.0 1e-9 0.9999999\n1.0 0.0 -0.0 0.0\n0.0 0.0 1.0 -0.0",
        "o @ o o\no o o @\n@ o o o\no o @ o",
        "######\n#.Q..#\n#...Q#\n#Q...#\n#..Q.#\n######",
        "[ ][Q][ ][ ]\n[ ][ ][ ][Q]\n[Q][ ][ ][ ]\n[ ][ ][Q][ ]",
        "[[0, 1, 0, 0],  # first\n [0, 0, 0, 1],\n [1, 0, 0, 0],  # third\n [0, 0, 1, 0]]",
        "[np.int32(1), np.int32(3), np.int32(0), np.int32(2)]",
        "[x_3 = 1, x_1 = 2, x_4 = 3, x_2 = 4]",
        ",0,1,2,3\n0,1,3,0,2",
        "[FEN \"1Q2/3Q/Q3/2Q1 w - - 0 1\"]\n\n*",
        "1. 2 4 1 3\n2",
        "x_0_0 = 0\nx_0_1 = 1\nx_0_2 = -0.0\nx_1_3 = 1\nx_2_0 = 1\nx_3_2 = 1\nx_3_3 = 0",
        "Started 2021-06-15 00:00:01\nTime: 10ms\nNodes: 1,234\n2 4 1 3",
    ] {
        assert_eq!(columns(text), Ok(vec![vec![2, 4, 1, 3]]), "{text}");
    }
}

#[test]
fn faulty_placements_are_read_and_not_skipped() {
    for (text, fault) in [
        ("1 2 3 4", "the queens at 1:1 and 2:2 share a diagonal"),
        ("2 4 1 3\n0 1 2 3", "the queens at 1:1 and 2:2 share a diagonal"),
        (".Q..\n...Q\nQ...\n..Q.\n\n1 2 3 4", "the queens at 1:1 and 2:2 share a diagonal"),
        (
            "2 4 1 3\nand my second try was [1, 2, 3, 4] here",
            "the queens at 1:1 and 2:2 share a diagonal",
        ),
        ("queen(1,2) queen(2,4) queen(3,1)", "too few queens: 3 on the 4×4 board"),
        ("2413\nS = [1-1, 2-2, 3-3, 4-4] ;", "the queens at 1:1 and 2:2 share a diagonal"),
        ("Queens: 1234", "the queens at 1:1 and 2:2 share a diagonal"),
        ("2413\nx1=2 x2=4 x3=1 x4=4", "the queens at 2:4 and 4:4 share a column"),
        ("{b4: 'wQ', d3: 'wQ', a2: 'wQ', d1: 'wQ'}", "the queens at 2:4 and 4:4 share a column"),
        ("2 1", "the queens at 1:2 and 2:1 share a diagonal"),
        ("1 1 1 1", "the queens at 1:1 and 2:1 share a column"),
        ("b4 d3 a2", "too few queens: 3 on the 4×4 board"),
        ("-Q--\n----\nQ---\n--Q-", "too few queens: 3 on the 4×4 board"),
        ("QQ2/4/4/4", "the queens at 1:1 and 1:2 share a row"),
    ] {
        let last = read_all(text).unwrap().pop().unwrap();
        assert_eq!(last.fault().map(|fault| fault.to_string()).as_deref(), Some(fault), "{text}");
    }
}

#[test]
fn refuses_what_is_ambiguous_ragged_or_empty_and_says_where() {
    for (text, line) in [
        ("", 1),
        ("Just a title\n\n", 1),
        ("[]", 1),
        ("2 4 0 3", 1),
        ("2 4 1 3\n2 9 1 3", 2),
        ("2 4 l 3", 1),
        ("2 4 one 3", 1),
        ("4 4\n1 2\n2 4\n3 1\n4 3", 1),
        ("2413\nI tried 3142, 2414, 2413", 2),
        ("2 -4 1 3", 1),
        ("2 4.5 1 3", 1),
        ("2,,1,3", 1),
        ("[2, 4, 1, 3", 1),
        ("1Q2/3Q/Q3/2K1", 1),
        ("1Q2/3Q/Q2/2Q1", 1),
        (".Q..\n..Q\nQ...\n..Q.", 1),
        (".Q..\n.Z.Q\nQ...\n..Q.", 1),
        (".Q..\n...Q\nQ...", 1),
        (" Q\n   Q\nQ\n  Q", 1),
        (" 1\n   1\n1\n  1", 1),
        ("15863724\n1234567B", 2),
        ("2413\n123l\n3142", 2),
        ("2413\na1b2c3d4", 2),
        ("2413\n1a 2b 3c 4d", 2),
        ("2413\nr1c2 r2c4 r3c1 r4c4", 2),
        ("2413\nb d c a", 2),
        ("13524\nacedb", 2),
        ("2 4 1 3\n\n1 40 50 60", 3),
        ("2413\na1-b2-c3-d4", 2),
        ("Answer: 2413\nAnswer: 2414", 2),
        ("2413\nthen I tried 2414 again", 2),
        ("2413\nthen I tried 2 4 1 4 again", 2),
        ("2413\nthen I tried 2-4-1-4 again", 2),
        ("1 2 3 4\n\n.Q..\n...Q\nQ...\n..Q.", 1),
        (".Q..\n...Q\nQ...\n..Q.\n1 2 3 4", 5),
        ("0 1 1 3 2 0 3 2", 1),
        ("2,4 1,3", 1),
        ("True", 1),
        ("2413\nrestarts: 4321", 2),
        ("2413\nq = [2,4,_,_]", 2),
        ("[-1, -1, -1, -1]", 1),
        ("N = 5\n(1,2) (2,4) (3,1) (4,3)", 2),
        ("{\"n\": 5, \"solution\": [1,3,0,2]}", 1),
        ("SOLN COLUMN\n # 1 2 3 4\n\n 1      2 4 1 3", 2),
        ("Row:    1 2 3 4\nColumn: 2 4 1 3", 1),
        ("1 2 4 1 3", 1),
        ("0,1,2,3\n1,3,0,2", 1),
        ("(array([0, 1, 2, 3]), array([1, 3, 0, 2]))", 1),
        ("1,3,0,2,0", 1),
        ("2 4 1 3\n2\n4\n1\n4", 2),
        ("2 4 1 3\n\n Q\n   Q\nQ\n  Q", 3),
        ("2\n4\n1\n3", 1),
        ("(1,1) (2,3) (3,0) (4,2)", 1),
    ] {
        let error = columns(text).expect_err(text);
        assert_eq!(error.line(), line, "{text}: {error}");
    }
    assert_eq!(columns("Essai raté: [2, 9, 1, 3]").unwrap_err().column(), 17);
}

#[test]
fn an_error_points_at_the_item_that_is_wrong() {
    for (text, column, reason) in [
        ("[0, 4, 7, 5, 2, 6, 1, -1]", 23, "a negative"),
        ("2,4,6,1,3,", 11, "item 6 is empty"),
        ("2,4,6,,3,5", 7, "item 4 of this list is empty"),
        ("1;5;NA;6;3;7;2;4", 5, "item 3 "),
        ("2,4,6,1,3,5\n5,3,1,4,2,NA", 11, "item 6 "),
        ("2,4,6,1,3,5\n5,3,1,4,2,NaN", 11, "item 6 "),
    ] {
        let error = columns(text).unwrap_err();
        assert!(error.column() == column && error.to_string().contains(reason), "{text}: {error}");
    }
    let framed =
        b"\xda\xc4\xc4\xbf\n\xb3   \xb3   \xb3 Q \xb3   \xb3\n\xb3 Q \xb3   \xb3   \xb3   \xb3\n";
    let error = read_placements(&framed[..], None).next().unwrap().unwrap_err();
    assert!(error.to_string().contains("not UTF-8"), "{error}");
}

#[test]
fn a_fault_names_squares_as_the_text_did() {
    for (text, squares) in [
        ("1 3 4 2", "2:3 and 3:4 share a diagonal"),
        ("0 2 3 1", "1:2 and 2:3 share a diagonal, counting from 0"),
        ("(0,0) (1,1) (2,3) (3,2)", "0:0 and 1:1 share a diagonal, counting from 0"),
        ("a1 b2 c4 d3", "c4 and d3 share a diagonal"),
    ] {
        let said = read_all(text).unwrap()[0].fault_in_words().unwrap();
        assert_eq!(said, format!("the queens at {squares}"));
    }
}

#[test]
fn a_board_is_read_in_any_two_symbols_and_between_lines_of_dashes() {
    for [queen, empty] in [["Q", " "], ["1", " "], ["Q", "."], ["4", "2"], ["2", "4"], ["8", "0"]] {
        for (bar, ruling) in [("|", "-----------------\n"), (" ", "-------\n"), (" ", "")] {
            for (placement, is_valid) in [([1, 3, 0, 2], true), ([0, 1, 3, 2], false)] {
                if bar == " " && empty == " " || !ruling.is_empty() && empty > "." {
                    continue;
                }
                let row = |at| {
                    let cells = [0, 1, 2, 3].map(|column| if column == at { queen } else { empty });
                    format!("{bar}{}{bar}\n{ruling}", cells.join(bar))
                };
                let text = format!("3 1 4 2\n\n{ruling}{}", placement.map(row).concat());
                let verdicts =
                    read_all(&text).map(|all| Vec::from_iter(all.iter().map(Placement::is_valid)));
                assert_eq!(verdicts, Ok(vec![true, is_valid]), "{text}");
            }
        }
    }
    // Rows that nothing can join into a board are still accounted for.
    assert!(
        read_all("2 4 1 3\n|1| | | |\n=====x=\n| |1| | |\n=====x=\n| | | |1|\n=====x=\n| | |1| |")
            .is_err()
    );
}

#[test]
fn a_partial_board_keeps_its_empty_and_blocked_rows() {
    let summary = |text: &str| text.parse::<Board>().map(|board| board.summary());
    assert_eq!(summary("----\n-Q--\n----\n----").unwrap(), "4×4, 1 queen, 0 blocked");
    assert_eq!(summary("----\n....\n.QX.\n##.#\n....").unwrap(), "4×4, 1 queen, 4 blocked");
    assert_eq!(summary(",,,\n,Q,,\n,,,\n,,,#").unwrap(), "4×4, 1 queen, 1 blocked");
    assert_eq!(summary("8/8/8/3Q4/1Q6/8/8/8 w - - 0 1").unwrap(), "8×8, 2 queens, 0 blocked");
    assert_eq!(summary("Queens: a1 b2").unwrap(), "2×2, 2 queens, 0 blocked");
    assert_eq!(summary("Nauck's first try\nQ.\n..").unwrap(), "2×2, 1 queen, 0 blocked");
    assert_eq!(summary("0 0 0 0\n0 0 0 0\n0 # # #\n0 0 0 0").unwrap(), "4×4, 0 queens, 3 blocked");
    assert_eq!(summary("0 # # #\n0 0 0 0\n0 0 0 0\n0 0 0 0").unwrap(), "4×4, 0 queens, 3 blocked");
    assert_eq!(summary("1,,,,\n2,,,,\n3,,,,\n4,,,,").unwrap(), "4×4, empty");
    assert_eq!(summary("4,,,,\n3,,,,\n2,,,,\n1,,,,").unwrap(), "4×4, empty");
    assert_eq!(summary("8\n(0, 1) (4, 4)").unwrap(), "8×8, 2 queens, 0 blocked");
    assert_eq!(summary("1,,,\n,,,\n,,#,\n,,,").unwrap(), "4×4, 1 queen, 1 blocked");
    for text in [
        "blocked: a1 b2",
        "not allowed: a1 b2",
        "letting n = 8\nletting init = [[2, 1]]",
        "8\nDisallowed: b4",
        "8\nb4\nq = [2,4,_,_,_,_,_,_];",
        "8\nb4\n(these are taken)",
        "8\n(2, 1) (4, 4)",
        "Also block a2\nQ.\n..",
        "Forbidden squares\na1 b2",
        "....\n.X..\n....\n....",
        "b4 d5",
        "2 0 0 3",
        "2 4 1 3\n3 1 4 2",
        "----\n----\n-Q--\n----\n----",
    ] {
        assert!(summary(text).is_err(), "{text}");
    }
}

#[test]
fn a_start_board_that_looks_decorated_must_be_meant() {
    for (text, blocked) in [
        ("* Q * *\n* * * *\n* * * *\n* * * *", 15),
        (". Q . #\n# . # .\n. # . #\n# . # .", 7),
        ("######\n#.Q..#\n#....#\n#....#\n#....#\n######", 20),
        (".*..\n...*\n*...\n..*.", 4),
    ] {
        let error = read_board(text.as_bytes(), None, None).unwrap_err();
        assert!(
            matches!(error.cause(), Cause::Ambiguous(Rival(_, Some(Syntax::Board)), _)),
            "{text}"
        );
        let (board, _) = read_board(text.as_bytes(), None, Some(Syntax::Board)).unwrap();
        assert_eq!(board.blocked().count(), blocked, "{text}");
    }
}

#[test]
fn counts_the_lines_that_it_takes_for_text() {
    let text = "row1,row2,row3,row4\n2,4,1,3\nMy notes\n\nthree one four two";
    let mut placements = read_placements(text.as_bytes(), None);
    assert_eq!(placements.by_ref().count(), 1);
    assert_eq!(placements.skipped(), Some(Skipped { first_line: 3, lines: 2 }));
}

#[test]
fn different_stray_bytes_are_different_symbols() {
    let read = |bytes: &[u8]| read_board(bytes, None, None).map(|(board, _)| board.summary());
    let [plain, crossed] = [0x96, 0xd7].map(|byte| {
        [b"\x96Q\x96\x96\n\x96\x96\x96\x96\n\x96\x96\x96\x96\n\x96\x96\x96", &[byte][..]].concat()
    });
    assert_eq!(read(&plain).unwrap(), "4×4, 1 queen, 0 blocked");
    assert!(read(&crossed).is_err());
}

#[test]
fn a_long_table_is_read_in_parts_and_keeps_its_index() {
    let text: String = (0..10_000).map(|index| format!("{index},1,3,0,2\n")).collect();
    assert_eq!(columns(&text), Ok(vec![vec![2, 4, 1, 3]; 10_000]));
}

#[test]
fn the_number_of_a_solution_is_no_placement() {
    let text: String = (1..=2500).map(|number| format!("Solution {number}: 1 3 5 2 4\n")).collect();
    assert_eq!(columns(&text), Ok(vec![vec![1, 3, 5, 2, 4]; 2500]));
}

#[test]
fn reads_boards_side_by_side() {
    for text in [
        ".Q..  ..Q.\n...Q  Q...\nQ...  ...Q\n..Q.  .Q..",
        "0 1 0 0   0 0 1 0\n0 0 0 1   1 0 0 0\n1 0 0 0   0 0 0 1\n0 0 1 0   0 1 0 0",
    ] {
        assert_eq!(columns(text), Ok(vec![vec![2, 4, 1, 3], vec![3, 1, 4, 2]]), "{text}");
    }
}

/// No text causes a panic, and whatever is read lies on its board.
#[test]
fn survives_mutated_text() {
    let snippets = "\n~\n\n~ ~   ~,~;~|~\t~[~]~{~}~(~)~0~1~1.0~-1~4294967295~99999999999999999999~Q~X~#~/~-~----\n~…~é~a~b4~: ~n = ~x_1~Title\n~\x1b[";
    let snippets = Vec::from_iter(snippets.split('~').map(str::as_bytes));
    let own = Vec::from_iter(
        text_formats().flat_map(|format| [1, 4].map(|size| written(format, size, 1).0)),
    );
    let random = &mut Rng::with_seed(9);
    let syntaxes = [Syntax::Columns, Syntax::Numbered, Syntax::Pairs, Syntax::Board];
    for _ in 0..testing::fuzz_rounds(10_000) {
        let seed = if random.bool() {
            generated::file(random).text
        } else {
            own[random.usize(..own.len())].clone()
        };
        let bytes = testing::mutated(seed.as_bytes(), &snippets, random);
        let syntax = syntaxes.get(random.usize(..12)).copied();
        for Placement { size, queens, blocked, .. } in read_placements(&bytes[..], syntax).flatten()
        {
            let is_on_board = |square: &Square| square.row.max(square.column) < size;
            assert!(queens.iter().chain(&blocked).all(is_on_board), "{}", bytes.escape_ascii());
        }
        let size = random.bool().then_some(4);
        if let Ok((board, _)) = read_board(&bytes[..], size, syntax) {
            assert_eq!(board.size(), size.unwrap_or(board.size()));
        }
    }
}

fn writer(format: Format, size: usize, base: u32) -> Writer {
    let writer = Writer::new(format, size).unwrap();
    if base == 0 { writer.zero_based() } else { writer }
}
