use crate::{Desk, finish};

#[test]
fn prints_the_result_and_nothing_else() {
    let desk = Desk::new();
    for (arguments, expected) in [
        ("8", "92\n"),
        ("count 0", "1\n"),
        ("count 4..6", "4 2\n5 10\n6 4\n"),
        ("8..8 --unique", "8 12\n"),
        ("5 --by-column", "1 2\n2 2\n3 2\n4 2\n5 2\n"),
        ("--threads 3 --split-depth 8 --symmetry mirror --kernel portable 6", "4\n"),
    ] {
        let ran = desk.run(arguments);
        assert_eq!((ran.code, &*ran.out, &*ran.err), (0, expected, ""), "{arguments}");
    }
}

#[test]
fn json_has_counts_as_strings_and_says_what_ran() {
    let json = Desk::new().json("15 --json -t 3 --kernel portable");
    let expected = serde_json::json!({"n": 15, "solutions": "2279184", "engine": "checkerboard", "kernel": queens::Kernel::Portable.resolve().unwrap().to_string(), "threads": 3, "matches_published": true});
    expected.as_object().unwrap().iter().for_each(|(key, value)| assert_eq!(&json[key], value));
    assert!(json["seconds"].is_f64());
}

#[test]
fn threads_default_to_rayons_variable() {
    let run = |value| {
        finish(
            Desk::new()
                .command("8 --json")
                .current_dir(".")
                .env("RAYON_NUM_THREADS", value)
                .spawn()
                .unwrap(),
        )
    };
    assert!(run("5").out.contains("\"threads\":5"));
    assert_eq!(run("1000000").code, 2);
}

#[test]
fn bad_usage_is_one_clear_message() {
    let desk = Desk::new();
    let missing = if cfg!(target_arch = "aarch64") { "8 --kernel avx2" } else { "8 --kernel neon" };
    for (arguments, reason) in [
        ("-3", "from 0 to 32"),
        ("33", "from 0 to 32"),
        ("8.5", "whole number"),
        ("abc", "neither a board size"),
        ("count abc", "whole number"),
        ("count", "size is missing"),
        ("lsit 8", "did you mean `queens list`"),
        ("9..4", "write 4..9"),
        ("8 --threads 0", "from 1 to 4096"),
        ("8 --threads 1000000", "from 1 to 4096"),
        ("8 --split-depth 9", "from 1 to 8"),
        (missing, "cannot run"),
        ("8 --engine checkerboard --split-depth 2", "no split depth"),
        ("8 --engine checkerboard --symmetry mirror", "no mirror"),
        ("8 --symmetry full --place a1", "no symmetry"),
        ("8 --unique --block a1", "empty board"),
        ("8 --unique --by-column", "do not combine"),
        ("4..8 --by-column", "not a range"),
        ("4..8 --place a1", "not a range"),
        ("4..8 --checkpoint c", "not a range"),
        ("8 --symmetric half --checkpoint c", "cannot be checkpointed"),
        ("8 --symmetric half --by-column", "a search of their own"),
        ("8 --symmetric half --engine checkerboard", "a search of their own"),
        ("8 --symmetric third", "quarter"),
        ("8 --unique --shard 1/2 --checkpoint c", "merge --unique"),
        ("8 --shard 1/2", "needs --checkpoint"),
        ("8 --shard 0/2 --checkpoint c", "from 1 to K"),
        ("8 --shard auto --checkpoint c/", "srun or mpirun"),
        ("8 --time-limit 5", "with its unit"),
        ("8 --place i1", "outside the 8×8"),
        ("8 --place a1 --block a1", "both blocked"),
        ("24 --memory 1M --checkpoint c/", "pass --memory"),
        ("8 --checkpoint no/such/file", "no/such/file"),
    ] {
        desk.fails(arguments, 2, reason);
    }
    assert_eq!(desk.files(), 0);
    assert_eq!(desk.run("28 --memory 1M").err.lines().count(), 1);
}

#[test]
fn the_budget_that_a_refusal_names_is_enough() {
    let desk = Desk::new();
    let refusal = desk.run("17 --memory 1M").err;
    let needed = refusal.split("--memory ").nth(1).unwrap().split(' ').next().unwrap();
    assert_eq!(desk.ok(&format!("17 --memory {needed}")), "95815104\n");
}

#[test]
fn partial_boards_say_what_was_read() {
    let desk = Desk::new();
    desk.write(
        "blocked",
        "*.......\n........\n....*...\n........\n.*......\n........\n......**\n........\n",
    );
    desk.write("nauck", "8/8/8/3Q4/1Q6/8/8/8");
    for engine in ["auto", "backtrack", "checkerboard"] {
        assert_eq!(desk.ok(&format!("--board blocked --engine {engine}")), "51\n");
        assert_eq!(desk.ok(&format!("8 --board nauck --engine {engine}")), "2\n");
    }
    assert!(desk.run("8 --place b4,4:4").err.contains("8×8, 2 queens, 0 blocked"));
    desk.fails("9 --board nauck", 2, "is 8×8, but n is 9");

    let ran = desk.run("8 --place a1,c3");
    assert!(
        ran.code == 0 && ran.out == "0\n" && ran.err.contains("c3 and a1 share a diagonal"),
        "{ran:?}"
    );
    assert_eq!(desk.run("8 --place a1,c3 -q").err, "");
}

#[test]
fn progress_in_a_log_is_plain_lines() {
    let desk = Desk::new();
    let log = desk.run("12 --engine backtrack --progress log").err;
    assert!(
        log.contains("100.0%, 110/110 subtrees") && log.contains("matches the published value"),
        "{log}"
    );
    assert!(
        !(log + &desk.run("16 --engine backtrack --progress bar").err).contains(['\x1b', '\r'])
    );
}

#[test]
fn a_time_limit_without_a_checkpoint_saves_nothing() {
    let desk = Desk::new();
    desk.fails("26 --time-limit 0.2s", 3, "nothing was saved");
    desk.fails("26 --time-limit 0.2s", 3, "hint: this may take over ten minutes");
}

/// The times themselves depend on the machine, but not how they rank: each differs a thousandfold.
#[test]
fn estimates_grow_with_the_board_and_with_the_slower_engine() {
    let seconds = ["14", "22 --time 0.1s", "25 --engine backtrack --time 0.1s"].map(|arguments| {
        Desk::new().json(&format!("estimate {arguments} --json"))["core_seconds"].as_f64().unwrap()
    });
    assert!(seconds.is_sorted_by(|less, more| 10.0 * less < *more), "{seconds:?}");
}

#[test]
fn an_estimate_shows_the_memory_that_its_time_assumes() {
    let desk = Desk::new();
    let least = |threads: u32| {
        let json = desk.json(&format!("estimate 22 --time 0.1s --memory 1G -t {threads} --json"));
        json["least_memory_bytes"].as_u64().unwrap()
    };
    let (on_three, on_thirty) = (least(3), least(30));
    assert!(on_three < on_thirty && on_three < 1 << 27);
    desk.fails(&format!("22 -t 30 --memory {on_three}"), 2, "--memory");
    assert!(desk.ok("estimate 22 --time 0.1s --memory 1G").contains("memory     a budget of 1G"));
}

#[test]
fn a_row_says_which_symmetry_it_used() {
    let desk = Desk::new();
    for (arguments, symmetry) in
        [("", "mirror"), ("--symmetry none", "none"), ("--block a1", "none")]
    {
        assert_eq!(desk.json(&format!("8 --by-column --json {arguments}"))["symmetry"], symmetry);
    }
}

#[test]
fn a_time_may_have_several_units() {
    assert_eq!(Desk::new().ok("8 --time-limit 1h30m"), "92\n");
}

#[test]
fn the_default_route_from_twenty_up_reaches_the_published_total() {
    let json = Desk::new().json("20 --json");
    assert_eq!((&json["solutions"], &json["plan_version"]), (&"39029188884".into(), &2.into()));
}

#[test]
fn the_version_is_what_a_checkpoint_records() {
    let desk = Desk::new();
    desk.ok("8 --checkpoint file");
    let recorded =
        desk.json("status file --json")["work"][0]["version"].as_str().unwrap().to_owned();
    assert_eq!(desk.ok("--version"), format!("queens {recorded}\n"));
    assert!(recorded.starts_with(env!("CARGO_PKG_VERSION")));
}

#[test]
fn json_names_the_board() {
    let desk = Desk::new();
    let board = "8 --place b4 --block 1:3";
    for command in [
        &format!("{board} --checkpoint file"),
        &format!("estimate {board}"),
        "status file",
        "merge file",
    ] {
        let json = desk.json(&format!("{command} --json"));
        assert_eq!(
            format!("{} {}", json["placed"], json["blocked"]),
            "[[5,2]] [[1,3]]",
            "{command}"
        );
    }
    assert_eq!(desk.json("8 --json")["placed"], serde_json::json!([]));
}
