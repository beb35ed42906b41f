//! Several files, taken together.

use super::*;

#[test]
fn a_folder_of_shards_tells_what_is_missing_and_how_long_it_will_take() {
    let (folder, whole) = (tempdir().unwrap(), header(10, Engine::Backtrack, None));
    let driver = whole.job.driver();
    let finish = |index| {
        let shard = Shard::new(index, 4).unwrap();
        let units = whole.pieces.units_of_shard(driver.numbering(), shard);
        let path = folder.path().join(Header::file_name(&whole.job.board, false, shard));
        count(&path, &Header { shard, ..whole.clone() }, "a", units.clone());
        driver.cost_of(&units) / driver.whole_cost()
    };
    let survey = || Survey::open([folder.path()]).unwrap();
    fs::write(folder.path().join("q10.log"), "a job's log").unwrap();

    let share = finish(1) + finish(3);
    let half = survey().status();
    assert!(matches!(survey().total(), Err(Error::Unfinished { .. })));
    assert_eq!((half.shards.len(), half.shards_missing().collect()), (4, vec![2, 4]));
    assert!((half.fraction - share).abs() < 1e-9);
    let at_this_pace = half.cpu_seconds / share * (1.0 - share);
    assert!((half.cpu_seconds_left.unwrap() - at_this_pace).abs() < 1e-9);
    assert_eq!(
        Header::find_in(folder.path(), &whole.job.board, false, false).unwrap().job,
        whole.job
    );

    assert!((share + finish(2) + finish(4) - 1.0).abs() < 1e-9);
    let all = survey().status();
    assert_eq!((survey().total(), all.shards_missing().count()), (Ok(724), 0));
    assert_eq!((all.fraction, all.cpu_seconds_left), (1.0, Some(0.0)));
}

#[test]
fn a_shard_on_another_host_is_running_until_it_falls_silent() {
    let folder = tempdir().unwrap();
    let whole = header(10, Engine::Backtrack, None);
    let shard = Shard::new(2, 3).unwrap();
    let path = folder.path().join("file");
    count(&path, &Header { shard, ..whole }, "elsewhere", 1..2);
    let status = || Survey::open([&path]).unwrap().status();
    let states = || status().shards.iter().map(|shard| shard.state).collect::<Vec<_>>();
    assert_eq!(states(), [ShardState::Unstarted, ShardState::Running, ShardState::Unstarted]);
    assert_eq!(status().shards[1].host.as_deref(), Some("elsewhere"));
    assert!(status().seconds_left >= status().cpu_seconds_left);

    let earlier = std::time::SystemTime::now() - std::time::Duration::from_secs(120);
    fs::File::options().write(true).open(&path).unwrap().set_modified(earlier).unwrap();
    assert_eq!((states()[1], status().seconds_left), (ShardState::Stalled, None));
}

/// Pieces of many units are left half done, and other cuts take them over.
#[test]
fn skipping_counts_no_unit_twice_and_loses_none() {
    let random = &mut Rng::with_seed(14);
    let header = header(9, Engine::Backtrack, Some(7));
    let units = header.pieces.units;
    for _ in 0..4 {
        let folder = tempdir().unwrap();
        let mut ends: Vec<_> = (0..12).map(|_| random.u64(..units)).collect();
        ends.sort_unstable();
        let done: UnitSet = ends.chunks(2).map(|ends| ends[0]..ends[1]).collect();
        count(&folder.path().join("old"), &header, "old", done.clone());
        let shards = random.u64(1..4);
        for index in 1..=shards {
            let long = LongCount::new(&header.job.board, folder.path()).skip(folder.path());
            long.shard(Shard::new(index, shards).unwrap()).run(&Counter::new()).unwrap();
        }
        let survey = Survey::open([folder.path()]).unwrap();
        let status = survey.status();
        let anew = status.work.iter().filter(|work| work.host != "old").map(|work| work.units);
        assert_eq!(
            (survey.total(), anew.sum(), status.pieces_repeated),
            (Ok(352), units - done.len(), 0)
        );
    }
}

#[test]
fn with_no_work_done_there_is_no_pace() {
    let (folder, header) = (tempdir().unwrap(), header(8, Engine::Backtrack, None));
    let path = folder.path().join("file");
    count(&path, &header, "a", 0..0);
    assert_eq!(Survey::open([path]).unwrap().status().cpu_seconds_left, None);
}

#[test]
fn a_copy_is_no_second_count() {
    let (folder, header) = (tempdir().unwrap(), header(8, Engine::Backtrack, None));
    let [early, late, other] = ["early", "late", "other"].map(|name| folder.path().join(name));
    count(&late, &header, "a", 0..3);
    fs::copy(&late, &early).unwrap();
    count(&late, &header, "a", 3..5);
    count(&other, &header, "b", 4..9);
    let status = Survey::open([late, early, other]).unwrap().status();
    assert_eq!((status.pieces_repeated, status.cpu_seconds), (1, 4.5));
    let work = status.work.iter().map(|work| (work.runs, work.units, work.cpu_seconds));
    assert_eq!(work.collect::<Vec<_>>(), [(2, 5, 3.0), (1, 5, 1.5)]);
}

#[test]
fn pieces_of_many_units_add_up_over_runs_and_can_be_dropped() {
    let (folder, header) = (tempdir().unwrap(), header(9, Engine::Backtrack, Some(7)));
    let (path, units) = (folder.path().join("file"), header.pieces.units);
    assert!(header.pieces.length > 1);
    count(&path, &header, "good", 0..1001);
    count(&path, &header, "suspect", 1001..units);
    let survey = || Survey::open([&path]).unwrap();
    assert_eq!((survey().total(), survey().status().cpu_seconds), (Ok(352), 3.0));

    drop_work([&path], &Suspects { host: Some("suspect".into()), ..Suspects::default() }).unwrap();
    assert_eq!(
        (survey().total().ok(), survey().main.finished.len() as u64),
        (None, 1001 / header.pieces.length)
    );
}

#[test]
fn sums_past_64_bits_are_exact_and_repeats_must_agree() {
    let (folder, header) = (tempdir().unwrap(), header(8, Engine::Backtrack, Some(1)));
    let subtotals =
        [(1 << 32) + 1, (1 << 53) + 1, (1 << 64) + 1, u128::from(u64::MAX), 0, 0, 1, 1 << 100];
    let write = |name: &str, unit: u64, subtotal: u128| {
        let mut store = open(&folder.path().join(name), &header);
        let run = store.begin(by("a")).unwrap();
        store
            .save(run, &[Finished { units: unit..unit + 1, subtotal: subtotal.into() }], 0.0)
            .unwrap();
    };
    (0..).zip(subtotals).for_each(|(unit, subtotal)| write(&unit.to_string(), unit, subtotal));
    let survey = || Survey::open([folder.path()]).unwrap();
    write("repeat", 2, subtotals[2]);
    let sum = subtotals.iter().sum::<u128>().to_string();
    assert!(survey().total().unwrap_err().to_string().contains(&format!("came to {sum},")));
    write("wrong", 2, 1);
    let [Dispute { piece: 2, opinions }] = &survey().status().disputes[..] else { panic!() };
    assert!(opinions[0].path.ends_with("2") && opinions[1].subtotal == 1);
}

#[test]
fn a_run_whose_line_was_lost_is_no_second_opinion_to_its_backup() {
    let (folder, (_, bytes)) = (tempdir().unwrap(), sample());
    fs::write(folder.path().join("backup"), &bytes).unwrap();
    let damaged = String::from_utf8(bytes).unwrap().replacen("portable", "potable", 1);
    fs::write(folder.path().join("file"), damaged).unwrap();
    drop_work([folder.path()], &Suspects { damaged: true, ..Suspects::default() }).unwrap();
    assert_eq!(Survey::open([folder.path()]).unwrap().status().pieces_repeated, 0);
}

#[test]
fn a_build_is_dropped_by_its_version_or_its_commit() {
    let (folder, header) = (tempdir().unwrap(), header(8, Engine::Backtrack, None));
    let mut store = open(&folder.path().join("file"), &header);
    for version in ["0.2.0 (1111111)", "0.2.0 (2222222)", "0.2.0", "0.2.01"] {
        store.begin(Run { version: version.into(), ..by("a") }).unwrap();
    }
    let runs = |version: &str| {
        let suspects =
            Suspects { version: Some(version.into()), dry_run: true, ..Suspects::default() };
        drop_work([folder.path()], &suspects)
            .unwrap()
            .iter()
            .map(|dropped| dropped.runs)
            .sum::<usize>()
    };
    assert_eq!(["0.2.0", "0.2.0 (1111111)", "2222222", "0.2", ""].map(runs), [3, 1, 1, 0, 0]);
}

/// The run began in 1970, so it has been suspended for nearly all of its life.
#[test]
fn the_time_left_goes_by_the_present_rate() {
    let (folder, header) = (tempdir().unwrap(), header(10, Engine::Backtrack, None));
    let path = folder.path().join("file");
    let mut store = open(&path, &header);
    let run = store.begin(Run { threads: 8, ..by("elsewhere") }).unwrap();
    for (unit, cpu_seconds) in (0..).zip([8.0, 16.0, 24.0, 24.5, 32.5]) {
        store
            .save(run, &[Finished { units: unit..unit + 1, subtotal: 0.into() }], cpu_seconds)
            .unwrap();
    }
    let status = Survey::open([&path]).unwrap().status();
    assert_eq!(status.seconds_left, status.cpu_seconds_left.map(|seconds| seconds / 4.0));
}

#[test]
fn the_same_seed_on_another_host_counts_afresh() {
    let (folder, header) = (tempdir().unwrap(), header(8, Engine::Backtrack, None));
    let [path, theirs] = ["file", "file.recheck-7"].map(|name| folder.path().join(name));
    let all = 0..header.pieces.units;
    count(&path, &header, "a", all.clone());
    count(&theirs, &Header { seed: Some(7), ..header }, "another host", all);
    let recheck =
        || Survey::open([&path]).unwrap().recheck(&Counter::new(), 5, 7, drop).unwrap().earlier;
    assert_eq!([recheck(), recheck()], [0, 5]);
    let survey = Survey::open([&path]).unwrap();
    assert_eq!(survey.export(Hosts::Named).unwrap().filter(|piece| piece.opinions == 3).count(), 5);
}
