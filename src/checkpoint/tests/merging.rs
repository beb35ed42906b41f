//! Several files, taken together.

use super::*;

#[test]
fn a_folder_of_shards_tells_what_is_missing_and_how_long_it_will_take() {
    let (folder, whole) = (tempdir().unwrap(), header(10, Engine::Backtrack, None));
    let driver = whole.job.driver();
    let finish = |index| {
        let shard = Shard::new(index, 4).unwrap();
        let units = whole.pieces.units_of_shard(driver.plan(), shard);
        let path = folder.path().join(Header::file_name(&whole.job, shard));
        count(&path, &Header { shard, ..whole.clone() }, "a", units.clone());
        driver.cost_of(&units) / driver.whole_cost()
    };
    let survey = || Survey::new(&find_files(&[folder.path().into()]).unwrap()).unwrap().unwrap();
    fs::write(folder.path().join("q10.log"), "a job's log").unwrap();

    let share = finish(1) + finish(3);
    let half = survey();
    assert_eq!((half.sum(), half.shards_missing()), (None, (4, vec![2, 4])));
    assert!((half.share_done() - share).abs() < 1e-9);
    let at_this_pace = half.cpu_seconds() / share * (1.0 - share);
    assert!((half.cpu_seconds_left().unwrap() - at_this_pace).abs() < 1e-9);
    assert_eq!(Header::find_in(folder.path(), &whole.job).unwrap().job, whole.job);

    assert!((share + finish(2) + finish(4) - 1.0).abs() < 1e-9);
    let all = survey();
    assert_eq!((all.sum(), all.shards_missing()), (Some(724), (4, vec![])));
    assert_eq!((all.share_done(), all.cpu_seconds_left()), (1.0, Some(0.0)));
}

#[test]
fn with_no_work_done_there_is_no_pace() {
    let (folder, header) = (tempdir().unwrap(), header(8, Engine::Backtrack, None));
    let path = folder.path().join("file");
    count(&path, &header, "a", 0..0);
    assert_eq!(Survey::new(&[path]).unwrap().unwrap().cpu_seconds_left(), None);
}

#[test]
fn a_copy_is_no_second_count() {
    let (folder, header) = (tempdir().unwrap(), header(8, Engine::Backtrack, None));
    let [early, late, other] = ["early", "late", "other"].map(|name| folder.path().join(name));
    count(&late, &header, "a", 0..3);
    fs::copy(&late, &early).unwrap();
    count(&late, &header, "a", 3..5);
    count(&other, &header, "b", 4..9);
    let survey = Survey::new(&[late, early, other]).unwrap().unwrap();
    assert_eq!((survey.repeated.iter().collect::<Vec<_>>(), survey.cpu_seconds()), (vec![&4], 4.5));
    let work =
        survey.contributions().into_values().map(|work| (work.runs, work.units, work.cpu_seconds));
    assert_eq!(work.collect::<Vec<_>>(), [(2, 5, 3.0), (1, 5, 1.5)]);
}

#[test]
fn pieces_of_many_units_add_up_over_runs_and_can_be_dropped() {
    let (folder, header) = (tempdir().unwrap(), header(9, Engine::Backtrack, Some(7)));
    let (path, units) = (folder.path().join("file"), header.pieces.units);
    assert!(header.pieces.length > 1);
    count(&path, &header, "good", 0..1001);
    count(&path, &header, "suspect", 1001..units);
    let survey = || Survey::new(std::slice::from_ref(&path)).unwrap().unwrap();
    assert_eq!((survey().sum(), survey().cpu_seconds()), (Some(352), 3.0));

    let mut store = open(&path, &header);
    store.ledger.drop_runs(|run| run.host == "suspect");
    store.rewrite().unwrap();
    drop(store);
    assert_eq!((survey().sum(), survey().whole.len() as u64), (None, 1001 / header.pieces.length));
}

#[test]
fn sums_past_64_bits_are_exact_and_repeats_must_agree() {
    let (folder, header) = (tempdir().unwrap(), header(8, Engine::Backtrack, Some(1)));
    let subtotals =
        [(1 << 32) + 1, (1 << 53) + 1, (1 << 64) + 1, u128::from(u64::MAX), 0, 0, 1, 1 << 100];
    let write = |name: &str, unit: u64, subtotal| {
        let mut store = open(&folder.path().join(name), &header);
        let run = store.begin(by("a")).unwrap();
        store.save(run, &[Finished { units: unit..unit + 1, subtotal }], 0.0).unwrap();
    };
    (0..).zip(subtotals).for_each(|(unit, subtotal)| write(&unit.to_string(), unit, subtotal));
    let sum = || {
        Survey::new(&find_files(&[folder.path().into()]).unwrap())
            .map(|survey| survey.unwrap().sum())
    };
    write("repeat", 2, subtotals[2]);
    assert_eq!(sum().unwrap(), Some(subtotals.iter().sum()));
    write("wrong", 2, 1);
    let problem = sum().unwrap_err().problem;
    assert!(
        matches!(problem, Problem::Disagreement { piece: 2, other, .. } if other.ends_with("2"))
    );
}
