use crate::Desk;

#[test]
fn reports_as_it_goes_and_then_by_core() {
    let out = Desk::new().ok("stress --time 2.1s -t 2");
    assert!(out.contains("% of the best") && out.contains("of its kind"), "{out}");
    assert!(out.contains("throughput") && out.ends_with("on 2 threads, all correct\n"), "{out}");
}

#[test]
fn cores_that_it_cannot_have_are_refused() {
    let desk = Desk::new();
    desk.fails("stress --cores 3-1", 2, "like 0-3,8");
    if cfg!(target_os = "linux") {
        desk.fails("stress --cores 60000", 2, "there is no core 60000");
    }
}

/// The other process leaves the core a thirtieth of its time, which no noise comes near.
#[test]
fn a_core_that_another_process_slows_is_flagged() {
    let desk = Desk::new();
    let idle = desk.json("stress --time 1ms --json");
    let cores = idle["cores"].as_array().unwrap();
    let alike = |one: &&serde_json::Value| one["kind"] == cores[0]["kind"];
    let (true, Some(other)) = (idle["pinned"] == true, cores[1..].iter().find(alike)) else {
        return eprintln!("skipped: it needs two cores of one kind to pin");
    };
    let [free, busy] = [&cores[0]["core"], &other["core"]];
    let mut hog = desk.command(&format!("stress --cores {busy} -t 30 --time 60s")).spawn().unwrap();
    let ran = desk.run(&format!("stress --cores {free},{busy} --time 5s --json"));
    hog.kill().and_then(|()| hog.wait()).unwrap();

    let report: serde_json::Value = serde_json::from_str(&ran.out).unwrap();
    if report["cores"][0]["relative_rate"].is_null() {
        return eprintln!("skipped: this machine is too slow to judge a core in five seconds");
    }
    let lags = [0, 1].map(|index| report["cores"][index]["lags"].as_bool());
    assert_eq!((&report["passed"], lags), (&true.into(), [Some(false), Some(true)]), "{report}");
}
