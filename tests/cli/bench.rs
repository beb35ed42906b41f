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
    let workloads = ["scalar", "vector", "checkerboard", "shared"];
    assert_eq!(
        keys,
        workloads.map(|name| [1, 2].map(|threads| format!("{name} {threads}"))).concat()
    );
    assert!(rows.iter().all(|row| row["rate"] == row["samples"][0] && row["speedup"].is_f64()));
    assert_eq!(report["command"], "queens bench --threads 2,1 --runs 1 --json --plot FILE");
    assert!(desk.read("plot.svg").contains("ideal"));
}

#[test]
fn compares_with_a_released_result_unless_the_workload_changed() {
    let (desk, old) = (Desk::new(), std::fs::read_to_string(fixture("bench-v1.json")).unwrap());
    desk.write("old", format!("\u{feff}{old}"));
    let ran = desk.run("bench --workload scalar --runs 2 --threads 1 --compare old");
    assert!(ran.code == 0 && ran.out.contains(" ± ") && !ran.out.contains(" ± ?"), "{ran:?}");
    assert!(
        ran.err.contains("the build differs") || ran.err.contains("the version differs"),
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
        out.lines().last().unwrap().starts_with("Score v3: single ") && out.contains("rack 7"),
        "{out}"
    );
    let partial = desk.json(&format!("{QUICK} --json --label -x"));
    assert!(partial["score"].is_null() && partial["label"] == "-x");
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

#[test]
fn a_result_names_no_host_or_path_unless_asked() {
    let desk = Desk::new();
    std::fs::create_dir(desk.path("secret")).unwrap();
    std::fs::copy(fixture("bench-v1.json"), desk.path("secret/old")).unwrap();
    let bench = format!("{QUICK} --compare secret/old --plot=secret/plot.svg");
    let named = desk.json(&format!("{bench} --json --name-hosts"));
    assert!(named["command"].as_str().unwrap().contains("--compare secret/old"));
    assert_eq!(named["host"].as_str(), sysinfo::System::host_name().as_deref());

    let [text, json, csv] =
        ["", "--json", "--csv"].map(|format| desk.ok(&format!("{bench} {format}")));
    for output in [&text, &json, &csv, &desk.read("secret/plot.svg")] {
        assert!(!output.contains("secret"), "{output}");
    }
    assert!(!text.contains("Host") && json.contains("\"host\": null"), "{text}{json}");
}

#[test]
fn the_header_shows_the_memory_and_the_caches() {
    let text = Desk::new().ok(QUICK);
    let has =
        |heading, unit| text.lines().any(|line| line.starts_with(heading) && line.contains(unit));
    let tells_caches =
        std::path::Path::new("/sys/devices/system/cpu/cpu0/cache/index0/size").exists();
    assert_eq!((has("RAM", " GiB"), has("Caches", "L1 ")), (true, tells_caches), "{text}");
}

#[test]
fn one_real_count_shows_its_speed_up() {
    let desk = Desk::new();
    let report = desk.json("bench --count 14 -t 1,12 --runs 1 --json");
    let twelve = &report["results"][1];
    assert_eq!((&twelve["workload"], &twelve["threads"]), (&"count-14".into(), &12.into()));
    assert!(twelve["speedup"].as_f64() > Some(0.0) && report["score"].is_null(), "{report}");
    desk.fails("bench --count 28", 2, "from 12 to 27");
}
