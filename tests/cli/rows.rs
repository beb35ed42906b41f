//! Counts by column, as long counts.

use crate::{Desk, fixture};

/// What `--by-column` should print, from the solutions themselves.
fn row_of(desk: &Desk, size: usize, givens: &str) -> String {
    let listed = desk.ok(&format!("list {size} {givens}"));
    let line = |column: usize| {
        let start = format!("{column} ");
        format!("{start}{}\n", listed.lines().filter(|line| line.starts_with(&start)).count())
    };
    (1..=size).map(line).collect()
}

#[test]
fn every_plan_gives_the_row_whole_and_in_shards() {
    for (size, givens, options) in [
        (12, "", ""),
        (13, "", ""),
        (11, "", "--plan 1"),
        (10, "", "--symmetry none"),
        (9, "", "--engine backtrack"),
        (12, "--place c1 --block a12", ""),
        (12, "--block c5", "--engine checkerboard"),
        (4, "--block a4,b4,c4,d4", ""),
        (0, "", ""),
    ] {
        let desk = Desk::new();
        let (row, count) =
            (row_of(&desk, size, givens), format!("{size} --by-column {givens} {options}"));
        assert_eq!(desk.ok(&count), row, "{count}");
        assert_eq!(desk.ok(&format!("{count} --checkpoint whole")), row);
        desk.ok(&format!("{count} --checkpoint parts/ --shard 2/3"));
        for shard in 1..=2 {
            desk.ok(&format!("{count} --checkpoint parts/ --skip parts --shard {shard}/2"));
        }
        assert_eq!(desk.ok("merge parts --recheck 1000"), row, "{count}");
        assert_eq!(
            desk.json("merge parts --json")["by_column"],
            desk.json(&format!("{count} --json"))["by_column"]
        );
        assert_eq!(desk.json(&format!("estimate {count} --json"))["is_by_column"], true);
    }
}

#[test]
fn a_stored_row_of_each_kind_can_be_finished() {
    let desk = Desk::new();
    for (name, size, givens) in [("checkerboard-4", 13, ""), ("columns", 9, "--block c5")] {
        desk.write(name, std::fs::read(fixture(&format!("checkpoint-v2-{name}.ckpt"))).unwrap());
        desk.fails(&format!("merge {name}"), 3, "resume the count");
        desk.fails(&format!("{size} {givens} --checkpoint {name}"), 2, "by column");
        let row = row_of(&desk, size, givens);
        assert_eq!(desk.ok(&format!("{size} {givens} --by-column --checkpoint {name}")), row);
        assert_eq!(desk.ok(&format!("merge {name} --recheck 1000")), row);
    }
}

/// Moves a solution from one column to the next, which leaves the total as it was.
fn shift_a_solution(desk: &Desk, file: &str) {
    let mut lines: Vec<_> = desk.read(file).lines().map(String::from).collect();
    let job = lines[1][9..].to_owned();
    let line =
        lines.iter_mut().rfind(|line| line.contains("subtotal") && !line.contains(":\"0")).unwrap();
    let mut record: serde_json::Value = serde_json::from_str(&line[9..]).unwrap();
    let entries = record["work"]["subtotal"].as_str().unwrap().split(',');
    let mut entries: Vec<u64> = entries.map(|entry| entry.parse().unwrap()).chain([0]).collect();
    (entries[0], entries[1]) = (entries[0] - 2, entries[1] + 2);
    record["work"]["subtotal"] =
        Vec::from_iter(entries.iter().map(u64::to_string)).join(",").into();
    *line = format!("{:08x} {record}", crc32fast::hash(format!("{job}{record}").as_bytes()));
    desk.write(file, lines.join("\n") + "\n");
}

#[test]
fn a_wrong_column_is_caught_though_the_total_is_right() {
    let desk = Desk::new();
    desk.ok("12 --by-column --checkpoint spoiled");
    desk.ok("12 --by-column --plan 1 --checkpoint other");
    shift_a_solution(&desk, "spoiled");
    assert!(desk.run("merge spoiled").err.contains("its sum matches"));
    desk.fails("merge spoiled other", 4, "column 1 has 499");
    desk.fails("merge spoiled --recheck 1000", 4, "when rechecked");
    desk.fails("12 --by-column --checkpoint spoiled", 4, "when rechecked");
    desk.ok("drop spoiled --version 0.2.0");
    assert_eq!(desk.ok("12 --by-column --checkpoint spoiled"), row_of(&desk, 12, ""));
}

#[test]
fn an_export_names_its_board_and_has_each_column() {
    let desk = Desk::new();
    desk.ok("4 --by-column --block a4 --checkpoint saved");
    desk.ok("merge saved --export row.csv");
    let export = desk.read("row.csv");
    assert!(
        export.contains(",plan,placed,blocked,column_1,column_2,column_3,column_4\n"),
        "{export}"
    );
    for shares in ["0,1,0,0", "0,0,1,0"] {
        let ending = format!(",partial,backtrack 3,[],\"[[1,1]]\",{shares}\n");
        assert_eq!(export.matches(&ending).count(), 1, "{export}");
    }
}

#[test]
fn status_has_a_line_for_each_job_of_a_folder() {
    let desk = Desk::new();
    for job in ["12", "12 --by-column --shard 1/2", "9 --place a1"] {
        desk.ok(&format!("{job} --checkpoint jobs/"));
    }
    let status = desk.ok("status jobs");
    let lines: Vec<_> = status.lines().collect();
    assert!(
        lines.len() == 3 && lines[0].contains("12, by column") && lines[0].contains("unfinished"),
        "{status}"
    );
    assert!(lines[2].contains("1 queen") && lines[2].contains("complete"), "{status}");
    let work =
        |line| serde_json::from_str::<serde_json::Value>(line).unwrap()["work"][0]["runs"].clone();
    assert_eq!(Vec::from_iter(desk.ok("status jobs --json").lines().map(work)), [1, 1, 1]);
    let beside = desk.run("9 --place a1 --by-column --checkpoint jobs/");
    assert!(beside.err.contains("another count"), "{beside:?}");
    desk.fails("merge jobs", 2, "another count");
}

#[test]
fn the_file_for_the_oeis_has_the_rows_that_the_program_counts() {
    let (desk, lines) = (Desk::new(), include_str!("../../docs/b059963.txt").lines());
    let mut entries = (1..).zip(lines).map(|(index, line): (u32, _)| {
        line.strip_prefix(&format!("{index} ")).unwrap().parse::<u128>().unwrap()
    });
    for size in 1..=23 {
        let row = Vec::from_iter(entries.by_ref().take(size));
        assert_eq!(Some(row.iter().sum()), queens::published::total(size));
        if size <= 16 {
            let shown = (1..).zip(row).map(|(column, count)| format!("{column} {count}\n"));
            assert_eq!(desk.ok(&format!("{size} --by-column")), shown.collect::<String>());
        }
    }
    assert_eq!(entries.next(), None);
}
