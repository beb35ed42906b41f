use crate::{Desk, fixture};

const QUICK: &str = "bench --workload scalar --runs 1 --threads 1";

#[test]
fn json_has_every_workload_with_its_samples_and_the_plot_is_drawn() {
    let desk = Desk::new();
    let report = desk.json("bench --threads 2,1 --runs 1 --json --plot plot.svg");
    let rows = report["results"].as_array().unwrap();
    let keys: Vec<_> = rows
        .iter()
        .map(|row| format!("{} {}", row["workload"].as_str().unwrap(), row["threads"]))
        .collect();
    assert_eq!(
        keys,
        ["scalar 1", "scalar 2", "vector 1", "vector 2", "checkerboard 1", "checkerboard 2"]
    );
    assert!(rows.iter().all(|row| row["rate"] == row["samples"][0] && row["speedup"].is_f64()));
    assert_eq!(report["command"], "queens bench --threads 2,1 --runs 1 --json --plot plot.svg");
    assert!(desk.read("plot.svg").contains("ideal"));
}

#[test]
fn compares_with_a_released_result_unless_the_workload_changed() {
    let (desk, old) = (Desk::new(), std::fs::read_to_string(fixture("bench-v1.json")).unwrap());
    desk.write("old", format!("\u{feff}{old}"));
    let ran = desk.run(
        &format!("{QUICK} --runs 2 --compare old --kernel portable").replacen("--runs 1", "", 1),
    );
    assert!(
        ran.code == 0
            && ran.out.contains(" ± 0.") | ran.out.contains(" ± 1.")
            && ran.err.contains("the kernel differs"),
        "{ran:?}"
    );

    desk.write("old", old.replace("\"workload_version\": 1", "\"workload_version\": 0"));
    let comparison = &desk.json(&format!("{QUICK} --compare old --json"))["comparison"][0];
    assert!(
        comparison["ratio"].is_null()
            && comparison["declined"].as_str().unwrap().contains("version 1 against 0")
    );
}

#[test]
fn all_cores_are_compared_with_all_of_another_machines() {
    let (desk, cores) = (Desk::new(), std::thread::available_parallelism().unwrap());
    let bench = format!("bench --workload scalar --runs 1 --threads {cores}");
    let mut old = desk.json(&format!("{bench} --json"));
    old["machine"]["cpu"] = "Abacus".into();
    old["machine"]["usable_cores"] = 4000.into();
    old["results"][0]["threads"] = 4000.into();
    desk.write("old", old.to_string());
    let out = desk.ok(&format!("{bench} --compare old"));
    assert!(out.contains("Abacus") && out.contains(" on 4000 threads"), "{out}");
}

#[test]
fn bad_files_are_refused_before_the_work() {
    let (desk, old) = (Desk::new(), std::fs::read_to_string(fixture("bench-v1.json")).unwrap());
    for (text, reason) in [
        (old[..old.len() / 2].to_owned(), "damaged"),
        (old.replace("\"rate\": ", "\"rate\": -"), "impossible rate"),
        (old.replace("\"format_version\": 1", "\"format_version\": 2"), "newer"),
        ("{\"results\": []}".into(), "not a result"),
    ] {
        desk.write("old", text);
        desk.fails("bench --runs 1000 --compare old", 2, reason);
    }
    desk.fails("bench --runs 1000 --plot no/such.svg", 2, "its folder does not exist");
    desk.fails("bench --runs 1000 --plot plot.png", 2, "ends in .svg");
    desk.fails("bench --runs 1000 --plot old --compare ./old", 2, "would overwrite");
    desk.fails("bench --json --csv", 2, "cannot be used with");
}

#[test]
fn tables_come_as_csv_and_markdown() {
    let desk = Desk::new();
    assert!(desk.ok(&format!("{QUICK} --csv")).lines().nth(1).unwrap().starts_with("scalar,1,1,"));
    assert!(desk.ok(&format!("{QUICK} --markdown")).contains("\n| scalar v1 | 1 | "));
}

#[test]
fn only_a_whole_run_has_a_score() {
    let (desk, cores) = (Desk::new(), std::thread::available_parallelism().unwrap());
    let out = desk.ok(&format!("bench --threads 1,{cores} --runs 1 --label 'rack 7'"));
    assert!(
        out.lines().last().unwrap().starts_with("Score v1: single ") && out.contains("rack 7"),
        "{out}"
    );
    let partial = desk.json(&format!("{QUICK} --json --label -x"));
    assert!(partial["score"].is_null() && partial["label"] == "-x" && partial["host"].is_string());
    assert!(partial["date"].as_str().unwrap().ends_with('Z'));
}

#[test]
fn a_run_can_be_gated() {
    let desk = Desk::new();
    let old = std::fs::read_to_string(fixture("bench-v1.json")).unwrap();
    desk.write("old", &old);
    desk.write("other", old.replace("\"workload_version\": 1", "\"workload_version\": 0"));
    let code = |gate: &str| desk.run(&format!("{QUICK} {gate}")).code;
    let gates = ["old --fail-under 1e-9", "old --fail-under 1e9", "other --fail-under 1e-9"];
    assert_eq!(gates.map(|gate| code(&format!("--compare {gate}"))), [0, 1, 2]);
    desk.fails("bench --fail-under 1", 2, "--compare");
}
