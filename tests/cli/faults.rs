//! Files that cannot be read or written, and totals that cannot be right.

use crate::Desk;
use crate::checkpoint::{forge, miscount};

/// No published total can catch a fault on a partial board.
const JOB: &str = "12 --block a1";

/// A finished count in `q/`, with a wrong piece in each of its two shards.
fn spoiled() -> Desk {
    let desk = Desk::new();
    for index in 1..=2 {
        std::fs::create_dir_all(desk.path("q")).unwrap();
        desk.ok(&format!("{JOB} --checkpoint q/{index} --shard {index}/2"));
        miscount(&desk, &format!("q/{index}"), 24);
    }
    desk
}

fn refuted() -> Desk {
    let desk = spoiled();
    desk.fails("merge q --recheck 9999 --seed 1", 4, "when rechecked");
    desk
}

fn recheck_of(desk: &Desk) -> String {
    let names = desk.path("q").read_dir().unwrap().map(|entry| entry.unwrap().file_name());
    let mut names = names.map(|name| format!("q/{}", name.display()));
    names.find(|name| name.ends_with(".recheck-1")).unwrap()
}

#[test]
fn dropping_one_file_keeps_the_evidence_against_another() {
    let desk = refuted();
    let host = desk.run("status q --json").out;
    let host = &serde_json::from_str::<serde_json::Value>(&host).unwrap()["work"][0]["host"];
    assert!(desk.ok(&format!("drop q/1 --host {host}")).contains("ends the dispute over 1 piece"));
    desk.ok(&format!("{JOB} --checkpoint q/1 --shard 1/2"));
    desk.fails("merge q", 4, &format!("in q{}2", std::path::MAIN_SEPARATOR));
    let said = desk.ok(&format!("drop {} --host {host} --dry-run", recheck_of(&desk)));
    assert!(said.contains("would end the dispute over 1 piece"), "{said}");
}

#[test]
fn a_file_that_is_named_like_ours_is_read_or_reported() {
    let desk = refuted();
    let recheck = recheck_of(&desk);
    desk.write(&recheck, desk.read(&recheck).replacen('q', "x", 1));
    let count = format!("{JOB} --checkpoint q/ --skip q");
    for command in ["merge q", "merge q/1 q/2", "status q", "drop q --host x", &count] {
        desk.fails(command, 2, &recheck[2..]);
    }
}

#[cfg_attr(not(target_os = "linux"), ignore = "it needs bash and Linux file permissions or limits")]
#[test]
fn what_this_user_cannot_read_is_reported() {
    let desk = refuted();
    let recheck = recheck_of(&desk);
    for (script, culprit) in [
        (format!("chmod 0 {recheck}"), &*recheck),
        (format!("mkdir q/referee; mv {recheck} q/referee; chmod 0 q/referee"), "q/referee"),
        ("chmod 700 q/referee; rm -r q/referee; ln -s gone q/a.recheck-1".into(), "q/a.recheck-1"),
    ] {
        let ran = desk.shell_as_user(&format!("{script}; queens merge q"));
        assert!(ran.code == 2 && ran.out.is_empty() && ran.err.contains(culprit), "{ran:?}");
    }
}

#[cfg_attr(not(target_os = "linux"), ignore = "it needs bash and Linux file permissions or limits")]
#[test]
fn the_evidence_against_a_read_only_folder_is_kept_and_can_be_sent() {
    let desk = spoiled();
    let ran = desk.shell_as_user("chmod 555 q; queens merge q --recheck 9999 --seed 1");
    assert!(ran.code == 4 && ran.err.contains("to q, so it is in ./q12-"), "{ran:?}");
    let ran = desk.shell("chmod 755 q; mv ./*.recheck-1 q; queens merge q");
    assert!(ran.code == 4 && ran.err.contains("when rechecked"), "{ran:?}");
}

#[cfg_attr(not(unix), ignore = "it needs a Unix shell")]
#[test]
fn on_a_full_disk_a_recheck_ends_leaves_no_empty_file_and_keeps_what_it_found() {
    let desk = spoiled();
    for command in ["merge q --recheck 9999", "8 --checkpoint q/"] {
        let ran = desk.shell(&format!("export TMPDIR=$PWD; ulimit -f 0; queens {command}"));
        assert!(ran.code == 2 && ran.out.is_empty() && ran.err.contains("too large"), "{ran:?}");
        assert_eq!((desk.files(), desk.path("q").read_dir().unwrap().count()), (1, 2));
    }
    assert_eq!(desk.shell("ulimit -f 1; queens merge q --recheck 9999").code, 4);
    desk.fails("merge q", 4, "when rechecked");
}

/// A folder that cannot be written allows no rename, as some file systems do not.
#[cfg_attr(not(target_os = "linux"), ignore = "it needs bash and Linux file permissions or limits")]
#[test]
fn a_file_that_cannot_be_tidied_is_appended_to() {
    let desk = Desk::new();
    desk.ok("12 --checkpoint q/");
    let whole = desk.read("q/q12.ckpt");
    desk.write("q/q12.ckpt", &whole[..whole.len() / 2]);
    let ran = desk.shell_as_user(
        "chmod 555 q; queens 12 --checkpoint q/; queens 12 --checkpoint q/; chmod 755 q",
    );
    assert_eq!(ran.out, "14200\n14200\n", "{ran:?}");
    assert_eq!(desk.json("merge q --json")["repeated"], 0);
}

/// Forges a finished count of a large board, with the whole `total` in one piece.
fn claim(size: usize, total: u128) -> Desk {
    let desk = Desk::new();
    desk.fails(&format!("{size} --checkpoint file --time-limit 1ms -t 1"), 3, "added no work");
    let text = desk.read("file");
    let job = &text.lines().nth(1).unwrap()[9..];
    let fields = &serde_json::from_str::<serde_json::Value>(job).unwrap()["job"];
    let [units, each] = ["units", "units_per_piece"].map(|name| fields[name].as_u64().unwrap());
    let work = |piece: u64| {
        let (start, end) = (piece * each, units.min(piece * each + each));
        let subtotal =
            if piece == 0 { total * if size.is_multiple_of(2) { 4 } else { 1 } } else { 0 };
        let record = format!(
            r#"{{"work":{{"run":1,"piece":{piece},"units":[[{start},{end}]],"subtotal":"{subtotal}"}}}}"#
        );
        format!("{:08x} {record}\n", crc32fast::hash(format!("{job}{record}").as_bytes()))
    };
    desk.write("file", text.clone() + &String::from_iter((0..units.div_ceil(each)).map(work)));
    desk
}

#[test]
fn a_record_total_must_bear_comparison() {
    let [q28, q29] = [28, 29].map(|size| queens::published::announced(size).unwrap());
    claim(28, q28 + 8).fails("merge file", 4, "two other programs");
    claim(30, 0).fails("merge file", 4, "random samples show that the board has about 3.37e20");
    let near_miss = claim(29, q29 + 8).run("merge file --json");
    let told = ["warning: the total differs", "not verified", "symmetry was skipped"];
    assert!(near_miss.out.contains(r#""verdict":"complete""#), "{near_miss:?}");
    assert!(told.iter().all(|words| near_miss.err.contains(words)), "{near_miss:?}");
}

#[test]
fn a_count_is_verified_only_by_something_independent() {
    let desk = Desk::new();
    let verdict = |paths: &str| desk.json(&format!("status {paths} --json"))["verdict"].clone();
    for (name, job) in [("empty", "12"), ("row", "12 --by-column"), ("one", JOB), ("two", JOB)] {
        desk.ok(&format!("{job} --checkpoint {name} -t {}", 1 + usize::from(name == "two")));
    }
    desk.ok(&format!("{JOB} --checkpoint other --plan 1"));
    assert_eq!(["empty", "one other"].map(verdict), ["verified"; 2]);
    assert_eq!(["row", "one", "one two"].map(verdict), ["complete"; 3]);
    assert!(desk.run("merge row").err.contains("complete but not verified"));
    desk.ok("merge row --recheck 3");
    assert_eq!(verdict("row"), "complete");
    desk.ok("merge row --recheck 9999");
    assert_eq!(verdict("row"), "verified");
}

#[test]
fn errors_that_cancel_are_caught_if_no_piece_could_have_them() {
    for (size, by) in [(12, 1), (12, 8), (13, 2)] {
        let desk = Desk::new();
        desk.ok(&format!("{size} --plan 2 --checkpoint file"));
        let (mut changes, mut pieces) = (vec![by, -by], Vec::new());
        // These pieces hold no symmetric solutions.
        forge(&desk, "file", |record| {
            let work = &mut record["work"];
            if let Some(piece @ (22 | 23)) = work["piece"].as_u64() {
                let subtotal: i64 = work["subtotal"].as_str().unwrap().parse().unwrap();
                work["subtotal"] = (subtotal + changes.remove(0)).to_string().into();
                pieces.push(piece);
            }
        });
        for piece in pieces {
            desk.fails("merge file", 4, &format!("piece {piece} comes to"));
        }
    }
}

#[test]
fn a_dispute_gives_the_figures_of_the_export() {
    let desk = Desk::new();
    desk.ok("8 --plan 2 --checkpoint good -t 1");
    desk.write("bad", desk.read("good"));
    forge(&desk, "bad", |record| {
        if record["work"]["piece"] == 3 {
            record["work"]["subtotal"] = "273".into();
        }
    });
    desk.fails("merge good bad", 4, "piece 3 comes to 68 in good");
    desk.fails("merge good bad", 4, "but to 273/4 in bad");
}

#[cfg_attr(not(unix), ignore = "it needs a Unix shell")]
#[test]
fn status_exits_by_its_verdict_though_nobody_reads_it() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    assert_eq!(
        refuted().command("status q").stdout(writer).output().unwrap().status.code(),
        Some(4)
    );
}

#[test]
fn advice_on_memory_works() {
    let desk = Desk::new();
    let count = "6 --block 3:4,3:5,6:4,6:5,6:6 --engine checkerboard --by-column -t 3 --memory";
    let said = desk.run(&format!("{count} 1K")).err;
    desk.ok(&format!(
        "{count} {}",
        said.split_once("--memory ").unwrap().1.split(' ').next().unwrap()
    ));
}
