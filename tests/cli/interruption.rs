use std::process::{Child, Command};
use std::thread::sleep;
use std::time::Duration;

use crate::{Desk, Ran, finish};

/// Starts a command, and waits until `is_under_way` shows that it handles signals.
fn start(desk: &Desk, arguments: &str, is_under_way: impl Fn() -> bool) -> Child {
    let mut child = desk.command(arguments).spawn().unwrap();
    while !is_under_way() {
        assert!(child.try_wait().unwrap().is_none(), "{:?}", finish(child));
        sleep(Duration::from_millis(10));
    }
    child
}

fn signal(child: Child, name: &str) -> Ran {
    assert!(
        Command::new("bash")
            .args(["-c", &format!("kill -{name} {}", child.id())])
            .status()
            .unwrap()
            .success()
    );
    finish(child)
}

fn fraction(desk: &Desk) -> f64 {
    let status = serde_json::from_str::<serde_json::Value>(&desk.run("status file --json").out);
    status.map_or(-1.0, |status| status["fraction"].as_f64().unwrap())
}

#[test]
fn signals_save_and_say_how_to_resume() {
    for (name, code) in [("INT", 130), ("TERM", 143)] {
        let desk = Desk::new();
        let child = start(&desk, "23 -t 1 --checkpoint file", || fraction(&desk) > 0.0);
        desk.fails("23 --checkpoint file", 2, "another process");
        desk.fails("drop file --damaged", 2, "another process");
        let (before, ran) = (fraction(&desk), signal(child, name));
        assert!(
            ran.code == code && ran.out.is_empty() && ran.err.contains("same command to resume"),
            "{ran:?}"
        );
        assert!(fraction(&desk) >= before);
        desk.fails("23 --checkpoint file --time-limit 0.1s", 3, "resuming file");
    }
}

#[test]
fn the_largest_board_can_be_stopped() {
    for engine in ["backtrack", "checkerboard"] {
        let desk = Desk::new();
        let arguments = format!("32 --engine {engine} -t 2 --memory 64G --checkpoint file");
        let child = start(&desk, &arguments, || desk.path("file").exists());
        sleep(Duration::from_millis(300));
        assert_eq!(signal(child, "INT").code, 130);
    }
}

#[test]
fn an_interrupted_listing_leaves_the_old_file_and_no_draft() {
    let desk = Desk::new();
    desk.write("out", "old");
    let child = start(&desk, "list 28 -o out", || desk.files() == 2);
    assert_eq!((signal(child, "INT").code, desk.read("out"), desk.files()), (130, "old".into(), 1));
}

#[test]
fn an_interrupted_benchmark_keeps_its_rows() {
    let desk = Desk::new();
    let child =
        start(&desk, "bench --workload scalar -t 1 --runs 1000 --json --plot plot.svg", || {
            desk.files() == 1
        });
    sleep(Duration::from_secs(6));
    let ran = signal(child, "INT");
    let report: serde_json::Value = serde_json::from_str(&ran.out).unwrap();
    assert_eq!(
        (ran.code, &report["complete"], &report["results"][0]["workload"]),
        (130, &false.into(), &"scalar".into())
    );
}

/// Kills counts at random moments, and lets each run to its end at last.
fn kill_and_resume(kills: usize, jobs: [(&str, &str); 2], longest_life: u64) {
    let (mut random, mut killed) = (fastrand::Rng::with_seed(11), 0);
    for (job, total) in jobs.into_iter().cycle() {
        let desk = Desk::new();
        let arguments = |threads| format!("{job} --checkpoint file -t {threads}");
        for _ in 0..kills.min(20).div_ceil(2) {
            let mut child = desk.command(&arguments(random.usize(1..=5))).spawn().unwrap();
            sleep(Duration::from_millis(random.u64(..longest_life)));
            child.kill().unwrap();
            let ran = finish(child);
            if ran.code != -1 {
                assert_eq!((ran.code, ran.out.trim()), (0, total), "{ran:?}");
                break;
            }
            killed += 1;
        }
        assert_eq!(desk.ok(&arguments(2)).trim(), total);
        if killed >= kills {
            return;
        }
    }
}

#[test]
fn a_few_kills_end_in_the_published_total() {
    kill_and_resume(8, [("17 --engine backtrack", "95815104"), ("19", "4968057848")], 500);
}

#[test]
#[ignore = "takes minutes"]
fn two_hundred_kills_end_in_the_published_total() {
    kill_and_resume(200, [("17 --split-depth 4", "95815104"), ("19", "4968057848")], 700);
}
