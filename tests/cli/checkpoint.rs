use crate::{Desk, fixture};

#[test]
fn released_checkpoints_resume_with_the_engine_they_name() {
    for (name, size, engine, total) in
        [("backtrack", 14, "backtrack", "365596"), ("checkerboard", 15, "checkerboard", "2279184")]
    {
        let desk = Desk::new();
        desk.write("saved", std::fs::read(fixture(&format!("checkpoint-v1-{name}.ckpt"))).unwrap());
        let before = desk.json("status saved --json");
        assert!((0.1..0.9).contains(&before["fraction"].as_f64().unwrap()), "{before}");
        desk.fails("merge saved", 3, "resume the count");

        let count = desk.json(&format!("{size} --checkpoint saved --json -t 3 --kernel portable"));
        assert_eq!((&count["solutions"], &count["engine"]), (&total.into(), &engine.into()));
        assert!(
            desk.json("status saved --json")["cpu_seconds"].as_f64()
                >= before["cpu_seconds"].as_f64()
        );
        assert_eq!(desk.ok("merge saved --recheck 1000").trim(), total);
    }
}

#[test]
fn the_wrong_file_is_refused_and_left_untouched() {
    let desk = Desk::new();
    desk.ok("14 --checkpoint saved");
    let saved = desk.read("saved");
    for (text, arguments, reason) in [
        (saved.clone(), "8", "another count"),
        (saved.clone(), "14 --engine backtrack", "another count"),
        (saved.clone(), "14 --symmetry none", "another count"),
        (saved.clone(), "14 --block a1", "another count"),
        (saved.clone(), "14 --shard 1/2", "another count"),
        (saved.replace("checkpoint 1", "checkpoint 3"), "14", "newer queens"),
        (saved.replacen("\"subtotal\":\"", "\"subtotal\":\"1", 1), "14", "is damaged"),
        ("my thesis".into(), "14", "not a queens checkpoint"),
    ] {
        desk.write("file", &text);
        desk.fails(&format!("{arguments} --checkpoint file"), 2, reason);
        assert_eq!(desk.read("file"), text);
    }
}

#[test]
fn boards_that_differ_only_in_their_squares_are_told_apart() {
    let desk = Desk::new();
    desk.ok("8 --place a1 --checkpoint saved");
    desk.fails("8 --place b1 --checkpoint saved", 2, "on other squares");
}

#[test]
fn a_cut_file_resumes() {
    let desk = Desk::new();
    desk.ok("9 --checkpoint saved");
    let saved = desk.read("saved");
    desk.write("cut", "");
    desk.fails("merge cut", 3, "holds no work");
    for length in [0, 7, 20, 60, saved.len() / 2, saved.len() - 9, saved.len() - 1] {
        desk.write("cut", &saved[..length]);
        assert_eq!(
            desk.ok("9 --checkpoint cut") + &desk.ok("merge cut"),
            "352\n352\n",
            "cut at {length}"
        );
    }
}

#[test]
fn damaged_and_suspect_work_is_dropped_and_redone() {
    let desk = Desk::new();
    desk.ok("12 --checkpoint file --kernel portable");
    desk.write("file", desk.read("file").replacen("\"subtotal\":\"", "\"subtotal\":\"1", 1));
    desk.fails("merge file", 2, "queens drop --damaged");
    assert!(desk.ok("drop file --damaged").contains("1 damaged line"));
    desk.fails("merge file", 3, "with 1 of");
    assert_eq!(desk.ok("12 --checkpoint file --kernel portable --unique"), "1787\n");

    let (saved, host) =
        (desk.read("file"), desk.json("status file --json")["work"][0]["host"].clone());
    assert_eq!(desk.ok(&format!("drop file --host {host} --version 0.0.0")), "nothing matches\n");
    assert!(desk.ok(&format!("drop file --host {host} --dry-run")).contains("would drop 2 runs"));
    assert_eq!(desk.read("file"), saved);
    desk.ok(&format!("drop file --host {host}"));
    assert_eq!(desk.json("status file --json")["fraction"], 0.0);
    assert_eq!(desk.ok("12 --checkpoint file"), "14200\n");
}

/// Edits a file's records and gives them good checksums, as a faulty host would write them.
pub fn forge(desk: &Desk, name: &str, mut edit: impl FnMut(&mut serde_json::Value)) {
    let (mut job, mut forged) = (String::new(), String::new());
    for line in desk.read(name).lines() {
        if line.contains("\"job\"") {
            job = line[9..].into();
        }
        forged += &match serde_json::from_str::<serde_json::Value>(&line[9..]) {
            Ok(original) if line[9..] != job => {
                let mut record = original.clone();
                edit(&mut record);
                // Looking a field up for writing leaves a null where it was absent.
                record.as_object_mut().unwrap().retain(|key, _| original.get(key).is_some());
                format!("{:08x} {record}\n", crc32fast::hash(format!("{job}{record}").as_bytes()))
            }
            _ => format!("{line}\n"),
        };
    }
    desk.write(name, forged);
}

/// Adds to a file's first subtotal, as faulty memory would.
pub fn miscount(desk: &Desk, name: &str, by: u128) {
    let mut by = Some(by);
    forge(desk, name, |record| {
        if let Some(subtotal) = record["work"]["subtotal"].as_str()
            && let Some(by) = by.take()
        {
            record["work"]["subtotal"] =
                (subtotal.parse::<u128>().unwrap() + by).to_string().into();
        }
    });
}

#[test]
fn a_wrong_subtotal_is_exit_4_wherever_it_can_be_caught() {
    let desk = Desk::new();
    for (name, arguments, by) in [
        ("empty", "12 --engine backtrack", 8),
        ("thirds", "14 --block a1 --engine checkerboard", 1),
        ("partial", "9 --block a1", 1 << 64),
    ] {
        desk.ok(&format!("{arguments} --checkpoint {name}"));
        desk.write(&format!("{name}-good"), desk.read(name));
        miscount(&desk, name, by);
        desk.fails(&format!("merge {name} {name}-good"), 4, "one of them is wrong");
        let status = desk.run(&format!("status {name} {name}-good"));
        let hosts = status.out.matches("counted on").count();
        assert!(status.code == 4 && status.out.contains("100.00%") && hosts >= 2, "{status:?}");
    }
    desk.fails("merge empty", 4, "came to 14208, but the OEIS has 14200");
    desk.fails("12 --checkpoint empty", 4, "the OEIS has 14200");
    desk.fails("merge thirds", 4, "no whole number");
    // Only a recheck can catch the last, which shows that large sums reach JSON whole.
    assert_eq!(desk.json("merge partial --json")["solutions"], ((1u128 << 64) + 324).to_string());
    for name in ["empty", "thirds", "partial"] {
        desk.fails(&format!("merge {name} --recheck 9999"), 4, "when rechecked");
        // The recheck is saved, so the dispute stands.
        desk.fails(&format!("merge {name}"), 4, "when rechecked");
    }
}

#[cfg_attr(not(unix), ignore = "it needs a Unix shell")]
#[test]
fn a_full_disk_loses_nothing_already_saved() {
    let desk = Desk::new();
    let ran = desk.shell("ulimit -f 4; queens 14 --engine backtrack --checkpoint file");
    assert!(ran.code == 2 && ran.out.is_empty() && ran.err.contains("cannot save"), "{ran:?}");
    assert!(desk.json("status file --json")["fraction"].as_f64() > Some(0.0));
    assert_eq!(desk.ok("14 --checkpoint file"), "365596\n");
}
