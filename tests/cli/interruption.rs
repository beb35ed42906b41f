use std::process::{Child, Command};
use std::thread::sleep;
use std::time::Duration;

use crate::{Desk, Ran, finish};

/// A command that would run for hours, so a test that fails must not leave it behind.
struct Running(Option<Child>);

impl Running {
    /// Waits until `is_under_way` shows that the command handles signals.
    fn start(desk: &Desk, arguments: &str, is_under_way: impl Fn() -> bool) -> Self {
        let mut running = Self(Some(desk.command(arguments).spawn().unwrap()));
        while !is_under_way() {
            if let Some(ended) = running.0.take_if(|child| child.try_wait().unwrap().is_some()) {
                panic!("{:?}", finish(ended));
            }
            sleep(Duration::from_millis(10));
        }
        running
    }

    fn signal(mut self, name: &str) -> Ran {
        let kill = format!("kill -s {name} {}", self.0.as_ref().unwrap().id());
        assert!(Command::new("bash").args(["-c", &kill]).status().unwrap().success());
        finish(self.0.take().unwrap())
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        if let Some(child) = &mut self.0 {
            let _ = child.kill().and_then(|()| child.wait());
        }
    }
}

fn fraction(desk: &Desk) -> f64 {
    let status = serde_json::from_str::<serde_json::Value>(&desk.run("status file --json").out);
    status.map_or(-1.0, |status| status["fraction"].as_f64().unwrap())
}

#[test]
fn signals_save_and_say_how_to_resume() {
    for (name, code) in [("INT", 130), ("TERM", 143)] {
        let desk = Desk::new();
        let child = Running::start(&desk, "23 -t 1 --checkpoint file", || fraction(&desk) > 0.0);
        desk.fails("23 --checkpoint file", 2, "another process");
        desk.fails("drop file --damaged", 2, "another process");
        let (before, ran) = (fraction(&desk), child.signal(name));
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
        let arguments = format!("32 --engine {engine} -t 2 --memory 8G --checkpoint file");
        let child = Running::start(&desk, &arguments, || desk.path("file").exists());
        sleep(Duration::from_millis(300));
        assert_eq!(child.signal("INT").code, 130);
    }
}

#[test]
fn an_interrupted_listing_leaves_the_old_file_and_no_draft() {
    let desk = Desk::new();
    desk.write("out", "old");
    let child = Running::start(&desk, "list 28 -o out", || desk.files() == 2);
    assert_eq!((child.signal("INT").code, desk.read("out"), desk.files()), (130, "old".into(), 1));
}

#[test]
fn an_interrupted_benchmark_keeps_its_rows() {
    let desk = Desk::new();
    let child = Running::start(
        &desk,
        "bench --workload scalar -t 1 --runs 1000 --json --plot plot.svg",
        || desk.files() == 1,
    );
    sleep(Duration::from_secs(6));
    let ran = child.signal("INT");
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
