use serde_json::{Value, json};

use crate::{Desk, fixture};

/// Saves a copy of a result with its rates and scores multiplied, and then edited.
fn save(desk: &Desk, name: &str, factor: f64, edit: impl Fn(&mut Value)) {
    let text = std::fs::read_to_string(fixture("bench-v1-scored.json")).unwrap();
    let mut report: Value = serde_json::from_str(&text).unwrap();
    let scale = |figure: &mut Value| *figure = (figure.as_f64().unwrap() * factor).into();
    report["results"].as_array_mut().unwrap().iter_mut().for_each(|row| scale(&mut row["rate"]));
    ["single", "multi"].into_iter().for_each(|score| scale(&mut report["score"][score]));
    edit(&mut report);
    desk.write(name, report.to_string());
}

#[test]
fn sets_results_against_the_first_and_never_across_versions() {
    let desk = Desk::new();
    save(&desk, "a", 1.0, |_| {});
    save(&desk, "b", 2.0, |_| {});
    save(&desk, "c", 2.0, |report| report["score"]["version"] = 9.into());
    std::fs::copy(fixture("bench-v1.json"), desk.path("released")).unwrap();

    let files = &desk.json("compare a b c released --json")["files"];
    assert_eq!(files[1]["score_ratio"], json!({"single": 2.0, "multi": 2.0}));
    assert_eq!(
        (&files[1]["file"], &files[1]["comparison"][0]["ratio"]),
        (&"#2".into(), &2.0.into())
    );
    assert!(files[2]["score_ratio"].is_null() && files[3]["score"].is_null());
    assert!(files[3]["comparison"][0]["ratio"].is_f64());

    let ran = desk.run("compare a b c released");
    assert_eq!(ran.out.matches("×2.00").count(), 2 + 6 + 6, "{ran:?}");
    assert!(ran.err.contains("c: the score's version differs"), "{ran:?}");
    assert_eq!(desk.ok("compare a b released --csv").lines().count(), 1 + 6 + 6 + 2);
}

#[test]
fn labels_stay_text() {
    let desk = Desk::new();
    let label = "=<b>|*x*\u{1b}[2J\n";
    save(&desk, "a", 1.0, |report| report["label"] = label.into());
    assert_eq!(desk.json("compare a --json")["files"][0]["label"], label);
    assert!(desk.ok("compare a --csv").contains(",\"'=<b>|"));
    assert!(desk.ok("compare a --markdown").contains(r"=\<b\>\|\*x\*"));
    assert!(desk.ok("compare a a --plot plot.svg").contains(r"=<b>|*x*\u{1b}[2J\n"));
    let plot = desk.read("plot.svg");
    assert!(plot.contains("#2 =&lt;b&gt;") && !plot.contains('\u{1b}'));
}

#[test]
fn the_gate_passes_only_what_it_could_compare() {
    let desk = Desk::new();
    save(&desk, "a", 1.0, |_| {});
    save(&desk, "slow", 0.9, |_| {});
    save(&desk, "empty", 1.0, |report| report["results"] = json!([]));
    let code = |arguments: &str| desk.run(&format!("compare {arguments}")).code;
    let gates =
        ["a slow --fail-under 0.85", "a a slow --fail-under 0.95", "a a empty --fail-under 0.5"];
    assert_eq!(gates.map(code), [0, 1, 2]);
    assert!(
        desk.run("compare a slow --fail-under 1")
            .err
            .contains("slow: scalar on 1 thread is at 0.900")
    );
    assert_eq!(code("empty --plot plot.svg"), 0);
    desk.fails("compare a --fail-under 1", 2, "second file");
    for ratio in ["0", "-1", "nan", "95%"] {
        desk.fails(&format!("compare a a --fail-under {ratio}"), 2, "like 0.95");
    }
}

#[test]
fn a_bad_file_is_named_with_its_cause() {
    let desk = Desk::new();
    save(&desk, "a", 1.0, |_| {});
    save(&desk, "newer", 1.0, |report| report["format_version"] = 2.into());
    save(&desk, "zero", 1.0, |report| report["score"]["multi"] = 0.into());
    desk.write("cut", &desk.read("a")[..500]);
    desk.write("other", "[1]");
    desk.write("binary", [0xc0, 0xc1, 0xff]);
    for (name, reason) in [
        ("newer", "this was written by a newer"),
        ("zero", "this is damaged"),
        ("cut", "this is cut short"),
        ("other", "this is not a result"),
        ("binary", "this is not a result"),
        ("absent", ""),
    ] {
        desk.fails(&format!("compare a {name}"), 2, &format!("{name}: {reason}"));
    }
    desk.fails("compare a --plot ./a", 2, "would overwrite");
}

#[test]
fn saved_hosts_and_paths_are_left_out_unless_asked_for() {
    let desk = Desk::new();
    save(&desk, "secret-file", 1.0, |report| {
        report["label"] = Value::Null;
        report["host"] = "secret-host".into();
        report["command"] = "queens bench --plot /secret-home/plot.svg".into();
        report["machine"]["build"] = "x86_64-linux release opt-level=3 -L /secret-home/lib".into();
    });
    for format in ["", "--markdown", "--csv", "--json"] {
        let compare = format!("compare secret-file secret-file {format} --plot plot.svg");
        let [output, plot] = [desk.ok(&compare), desk.read("plot.svg")];
        assert!(!output.contains("secret") && output.contains("#2"), "{output}");
        assert!(!plot.contains("secret") && plot.contains("#2 AMD EPYC"), "{plot}");
        let named = desk.ok(&format!("{compare} --name-hosts"));
        assert!(named.contains("secret-file") && named.contains("secret-host"), "{named}");
    }
}

#[test]
fn the_gate_fails_a_machine_that_lacks_cores_and_an_interrupted_run() {
    let desk = Desk::new();
    save(&desk, "a", 1.0, |_| {});
    save(&desk, "half", 1.0, |report| {
        report["machine"]["usable_cores"] = 1.into();
        report["results"].as_array_mut().unwrap().retain(|one| one["threads"] == 1);
    });
    save(&desk, "cut", 1.0, |report| report["complete"] = false.into());
    let [half, cut] =
        ["half", "cut"].map(|name| desk.run(&format!("compare a {name} --fail-under 0.9")));
    assert!(half.code == 1 && half.err.contains("of the rate on 2"), "{half:?}");
    assert!(cut.code == 2 && cut.err.contains("run it again"), "{cut:?}");
}

#[test]
fn results_of_either_score_compare_in_the_workloads_that_did_not_change() {
    let desk = Desk::new();
    save(&desk, "old", 1.0, |_| {});
    std::fs::copy(fixture("bench-v1-score-2.json"), desk.path("new")).unwrap();
    let new = &desk.json("compare old new --json")["files"][1];
    let compared = new["comparison"].as_array().unwrap().iter().filter(|one| one["ratio"].is_f64());
    let workloads = Vec::from_iter(compared.map(|one| one["workload"].as_str().unwrap()));
    assert_eq!(workloads, ["scalar", "scalar", "vector", "vector"]);
    assert!(new["score_ratio"].is_null() && new["machine"]["caches"][0]["level"] == 1, "{new}");
}

#[test]
fn a_saved_result_keeps_its_warning_of_noise() {
    let desk = Desk::new();
    let text = std::fs::read_to_string(fixture("bench-v1-score-2.json")).unwrap();
    let mut result: serde_json::Value = serde_json::from_str(&text).unwrap();
    result["results"][0]["spread"] = 0.2.into();
    desk.write("noisy.json", result.to_string());
    assert!(desk.run("compare noisy.json").err.contains("warning: noisy.json: noisy result"));
    let saving = desk.run("bench --workload scalar -t 1 --runs 1 --json");
    assert!(saving.err.ends_with("on one thread and on all.\n"), "{saving:?}");
}
