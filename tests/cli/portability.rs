//! What differs between operating systems: paths, wildcards, locks, and replacing a file.

use std::path::MAIN_SEPARATOR;

use crate::{Desk, fixture};

#[test]
fn paths_may_have_spaces_accents_and_the_systems_own_separator() {
    let desk = Desk::new();
    let folder = format!("mes données{MAIN_SEPARATOR}Ærø 13{MAIN_SEPARATOR}");
    for shard in 1..=2 {
        desk.ok(&format!("13 --checkpoint '{folder}' --shard {shard}/2"));
    }
    assert_eq!(desk.ok("merge 'mes données' --recheck 5"), "73712\n");
    desk.ok(&format!("merge '{folder}' --export '{folder}résumé final.csv'"));
    assert!(desk.read(&format!("{folder}résumé final.csv")).starts_with("piece,"));
    desk.ok(&format!("list 8 -o '{folder}huit reines.txt'"));
    assert!(desk.ok(&format!("check --all '{folder}huit reines.txt'")).contains("none missing"));
}

/// Windows may refuse to replace a file that is open. The old one must then be left as it was.
#[test]
fn an_output_that_another_program_has_open_is_replaced_or_kept_whole() {
    let desk = Desk::new();
    desk.write("out.txt", "old\n");
    let reader = std::fs::File::open(desk.path("out.txt")).unwrap();
    let ran = desk.run("solve 4 -o out.txt");
    let is_refused = cfg!(windows) && ran.code == 2 && ran.err.contains("cannot write out.txt");
    let expected = if is_refused { "old\n" } else { "2 4 1 3\n" };
    assert_eq!((&*desk.read("out.txt"), desk.files()), (expected, 1), "{ran:?}");
    drop(reader);
    desk.ok("solve 5 -o out.txt");
    assert_eq!(desk.read("out.txt"), "2 4 1 3 5\n");
}

#[test]
fn a_lock_keeps_other_writers_out_but_not_readers_and_goes_with_a_kill() {
    let desk = Desk::new();
    let mut count = desk.command("26 -t 1 --checkpoint file").spawn().unwrap();
    let is_running = || desk.run("status file --json").out.contains(r#""running":1"#);
    let was_seen = (0..3000).any(|_| is_running());
    let second = desk.run("26 --checkpoint file --time-limit 1s");
    count.kill().and_then(|()| count.wait()).unwrap();
    assert!(was_seen && second.code == 2 && second.err.contains("another process"), "{second:?}");
    assert!(!is_running());
    desk.fails("26 -t 1 --checkpoint file --time-limit 0.1s", 3, "time limit");
}

#[test]
fn compare_expands_wildcards_that_the_shell_did_not() {
    let desk = Desk::new();
    std::fs::create_dir(desk.path("runs [2026]")).unwrap();
    for name in ["b.json", "a.json", "notes.txt"] {
        std::fs::copy(fixture("bench-v1.json"), desk.path("runs [2026]").join(name)).unwrap();
    }
    let compared =
        desk.json(&format!("compare 'runs [2026]{MAIN_SEPARATOR}*.json' --json --name-hosts"));
    let files =
        compared["files"].as_array().unwrap().iter().map(|one| one["file"].as_str().unwrap());
    assert!(files.map(|path| &path[path.len() - 6..]).eq(["a.json", "b.json"]), "{compared}");
    desk.fails("compare *.json", 2, "no file matches *.json");
}
