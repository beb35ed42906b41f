use crate::Desk;

#[test]
fn each_format_is_exactly_so() {
    let desk = Desk::new();
    for (format, expected) in [
        ("columns", "2 4 1 3\n3 1 4 2\n"),
        ("columns --zero-based", "1 3 0 2\n2 0 3 1\n"),
        ("dots", ".Q..\n...Q\nQ...\n..Q.\n\n..Q.\nQ...\n...Q\n.Q..\n"),
        ("matrix --limit 1", "0 1 0 0\n0 0 0 1\n1 0 0 0\n0 0 1 0\n"),
        ("board --limit 1", "  1 2 3 4\n1 - Q - -\n2 - - - Q\n3 Q - - -\n4 - - Q -\n"),
        ("json --limit 1", "[\n  [\".Q..\",\"...Q\",\"Q...\",\"..Q.\"]\n]\n"),
        ("json --limit 0", "[]\n"),
        ("jsonl", "[2,4,1,3]\n[3,1,4,2]\n"),
        ("csv", "row1,row2,row3,row4\n2,4,1,3\n3,1,4,2\n"),
        ("algebraic", "b4 d3 a2 c1\nc4 a3 d2 b1\n"),
        ("fen", "1Q2/3Q/Q3/2Q1\n2Q1/Q3/3Q/1Q2\n"),
    ] {
        assert_eq!(desk.ok(&format!("list 4 --format {format}")), expected);
    }
    assert_eq!(desk.json("list 8 --format json").as_array().unwrap().len(), 92);
    assert_eq!(desk.run("list 8").err, "92 solutions\n");
}

#[test]
fn the_bytes_are_the_same_on_any_number_of_threads() {
    let desk = Desk::new();
    let one = desk.ok("list 12 -t 1");
    assert_eq!(one.lines().count(), 14_200);
    assert!([2, 7].iter().all(|threads| desk.ok(&format!("list 12 -t {threads}")) == one));
    assert!(desk.ok("list 12 --limit 5000").lines().eq(one.lines().take(5000)));
}

#[test]
fn unique_lists_the_least_of_each_class() {
    let desk = Desk::new();
    assert_eq!(desk.ok("list 5 --unique"), "1 3 5 2 4\n2 5 3 1 4\n");
    let counts = [1, 8, 11].map(|size| desk.ok(&format!("list {size} --unique")).lines().count());
    assert_eq!(counts, [1, 12, 341]);
}

#[test]
fn stepping_stops_when_told() {
    let boards =
        |answers| Desk::new().feed("list 6 --step", answers).out.matches("  1 2 3 4 5 6\n").count();
    assert_eq!(["", "n\n", "y\nN\n", "\nq\n", "\n\n\n\n\n"].map(boards), [1, 1, 2, 2, 4]);
}

#[test]
fn a_sheet_draws_every_queen_up_to_its_limit() {
    let desk = Desk::new();
    assert_eq!(desk.ok("list 8 --format svg").matches("href=\"#queen\"").count(), 8 * 92);
    for (more, title) in
        [("--limit 3", "the first 3 solutions"), ("--place a1", "4 solutions of a partial board")]
    {
        assert!(desk.ok(&format!("list 8 --format svg {more}")).contains(title), "{more}");
    }
    desk.fails("list 20 --format svg", 2, "--limit");
    desk.fails("list 27 --format algebraic", 2, "up to n = 26");
}

#[test]
fn solve_constructs_searches_or_says_no() {
    let desk = Desk::new();
    assert_eq!(desk.feed("check", desk.ok("solve 100000")).code, 0);
    assert_eq!(desk.ok("solve 6 --place 1:5"), "5 3 1 6 4 2\n");
    desk.fails("solve 3", 1, "no solution");
    desk.fails("solve 6 --place a1", 1, "no solution");
    desk.fails("solve 10000001", 2, "to 10000000");
    desk.fails("solve 33 --place a1", 2, "the limit is 32");
    desk.fails("solve 100000 --format dots", 2, "up to n = 2000");
}

#[test]
fn a_bad_output_path_is_refused_before_the_work() {
    let desk = Desk::new();
    for path in ["no/such/file", ".", "folder/"] {
        desk.fails(&format!("list 30 -o {path}"), 2, "cannot write");
    }
}

#[test]
fn a_files_name_picks_its_format() {
    let desk = Desk::new();
    for (arguments, name, start) in [
        ("solve 4", "a.svg", "<svg"),
        ("list 4", "b.CSV", "row1,"),
        ("list 4", "c.txt", "2 4 1 3"),
        ("list 4 --format fen", "d.json", "1Q2/"),
    ] {
        desk.ok(&format!("{arguments} -o {name}"));
        assert!(desk.read(name).starts_with(start), "{name}");
    }
    desk.fails("solve 4 -o e.png", 2, "no format is png");
    desk.fails("list 4 -o f.ckpt", 2, "taken for a checkpoint");
    assert_eq!(desk.files(), 4);
}

#[cfg_attr(not(unix), ignore = "it needs a Unix shell")]
#[test]
fn an_output_never_replaces_an_input_or_another_kind_of_file() {
    let desk = Desk::new();
    let board = ".Q..\n....\n....\n....\n";
    desk.write("start", board);
    desk.write("archive", b"PK\x03\x04\0\0");
    desk.write("result", std::fs::read(crate::fixture("bench-v1.json")).unwrap());
    desk.shell("ln -s start soft; ln start hard");
    for command in [
        "list --board start -o start",
        "solve --board start -o soft",
        "list --board soft -o hard",
        "list --board - -o start < start",
        "list 4 -o archive",
        "solve 4 -o result",
    ] {
        let ran = desk.shell(&format!("queens {command}"));
        assert!(ran.code == 2 && ran.err.contains("would overwrite"), "{command}: {ran:?}");
    }
    assert_eq!([desk.read("start"), desk.read("hard")], [board; 2]);
}

#[cfg_attr(not(unix), ignore = "it needs a Unix shell")]
#[test]
fn a_closed_pipe_ends_quietly() {
    let ran = Desk::new().shell("set -o pipefail; queens list 20 | head -1");
    assert_eq!((ran.code, ran.out.lines().count(), &*ran.err), (0, 1, ""));
}

#[cfg_attr(not(unix), ignore = "it needs a Unix shell")]
#[test]
fn output_follows_links_keeps_modes_and_never_replaces_a_pipe() {
    let ran = Desk::new().shell(
        "echo old > real; chmod 640 real; ln -s real link; mkfifo pipe
         queens list 4 -q -o link; test -L link; cat real; ls -l real | cut -c1-10
         queens solve 4 -o pipe & cat pipe; wait; test -p pipe",
    );
    assert_eq!((ran.code, &*ran.out), (0, "2 4 1 3\n3 1 4 2\n-rw-r-----\n2 4 1 3\n"), "{ran:?}");
}

#[cfg_attr(not(unix), ignore = "it needs a Unix shell")]
#[test]
fn a_full_disk_is_an_error_and_keeps_the_old_file() {
    let desk = Desk::new();
    desk.write("out", "old");
    let ran = desk.shell("trap '' XFSZ; ulimit -f 8; queens list 12 -o out");
    assert!(ran.code == 2 && ran.err.contains("cannot write out"), "{ran:?}");
    assert_eq!((desk.read("out"), desk.files()), ("old".into(), 1));
}
