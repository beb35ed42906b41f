use std::io::{BufRead, BufReader};
use std::process::{Child, Command};
use std::thread::sleep;
use std::time::{Duration, Instant};

use crate::{Desk, Ran, finish, program};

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

    fn send(&self, name: &str) {
        let kill = format!("kill -s {name} {}", self.0.as_ref().unwrap().id());
        assert!(Command::new("bash").args(["-c", &kill]).status().unwrap().success());
    }

    fn signal(mut self, name: &str) -> Ran {
        self.send(name);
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

/// Waits for something that a running command will bring about.
fn await_that(mut holds: impl FnMut() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(300);
    while !holds() {
        assert!(Instant::now() < deadline, "it never happened");
        sleep(Duration::from_millis(10));
    }
}

/// Reads the count's progress until it has finished some work, which it has yet to save, and
/// returns how many units that is.
fn units_reported(running: &mut Running) -> u64 {
    let pipe = running.0.as_mut().unwrap().stderr.as_mut().unwrap();
    let units = |line: std::io::Result<String>| {
        let progress: serde_json::Value = serde_json::from_str(&line.unwrap()).unwrap();
        assert!(progress["done"].is_f64() && progress["seconds"].is_f64(), "{progress}");
        progress["units_done"].as_str().unwrap().parse().ok().filter(|&units| units > 0)
    };
    BufReader::with_capacity(1, pipe).lines().find_map(units).unwrap()
}

fn units_saved(desk: &Desk) -> u64 {
    let status = desk.json("status file --json");
    status["work"]
        .as_array()
        .unwrap()
        .iter()
        .map(|work| work["units"].as_str().unwrap().parse::<u64>().unwrap())
        .sum()
}

#[test]
#[cfg_attr(not(unix), ignore = "it sends Unix signals; scripts/test-windows tries Ctrl-C itself")]
fn signals_save_all_that_was_finished() {
    let signals = [("INT", 2), ("TERM", 15), ("HUP", 1), ("USR1", 10), ("USR2", 12), ("XCPU", 24)];
    // The other systems number some differently, and leave SIGHUP alone.
    let signals = &signals[..if cfg!(target_os = "linux") { 6 } else { 2 }];
    std::thread::scope(|scope| {
        for &(name, number) in signals {
            scope.spawn(move || {
                let desk = Desk::new();
                // Whatever started the tests may be ignoring SIGHUP.
                let words = ["env", "--default-signal=HUP"]
                    .into_iter()
                    .filter(|_| name == "HUP")
                    .map(String::from);
                let words = words.chain(program()).chain(
                    "23 -t 1 --checkpoint file --progress json".split(' ').map(String::from),
                );
                let mut child = Running(Some(desk.prepare(words.collect()).spawn().unwrap()));
                let reported = units_reported(&mut child);
                let ran = child.signal(name);
                assert!(
                    ran.code == 128 + number
                        && ran.out.is_empty()
                        && ran.err.contains("same command to resume"),
                    "{ran:?}"
                );
                assert!(units_saved(&desk) >= reported && reported > 0, "{name}");
            });
        }
    });
}

#[test]
#[cfg_attr(not(unix), ignore = "it sends Unix signals; scripts/test-windows tries Ctrl-C itself")]
fn a_running_count_shows_as_such_and_keeps_others_out() {
    let desk = Desk::new();
    let words = ["nohup".into()]
        .into_iter()
        .chain(program())
        .chain("23 -t 1 --checkpoint file".split(' ').map(String::from));
    let child = Running(Some(desk.prepare(words.collect()).spawn().unwrap()));
    await_that(|| fraction(&desk) > 0.0);
    child.send("HUP");
    desk.fails("23 --checkpoint file", 2, "another process");
    desk.fails("drop file --damaged", 2, "another process");
    let status = desk.json("status file --json");
    assert!(status["shard_states"]["running"] == 1 && status["seconds_left"].is_f64(), "{status}");

    // The loss is noticed when the work is saved, if not before.
    let saved = units_saved(&desk);
    desk.write("file", "");
    assert_eq!(child.signal("TERM").code, 143);
    assert!(units_saved(&desk) >= saved);
    let status = desk.json("status file --json");
    assert!(status["shard_states"]["stalled"] == 1 && status["seconds_left"].is_null(), "{status}");
    desk.fails("23 --checkpoint file --time-limit 1ms", 3, "resuming file");
}

#[test]
#[cfg_attr(not(unix), ignore = "it sends Unix signals; scripts/test-windows tries Ctrl-C itself")]
fn work_whose_file_was_overwritten_is_kept_beside_it() {
    let desk = Desk::new();
    let child = Running::start(&desk, "23 -t 1 --checkpoint file", || has_begun(&desk));
    desk.write("file", "my thesis");
    let ran = child.signal("INT");
    assert!(ran.code == 2 && ran.err.contains("file.rescued-"), "{ran:?}");
    assert_eq!(desk.json("status . --json")["n"], 23);
    assert_eq!(desk.read("file"), "my thesis");
}

#[test]
#[cfg_attr(not(unix), ignore = "it sends Unix signals; scripts/test-windows tries Ctrl-C itself")]
fn time_spent_suspended_is_no_part_of_the_pace() {
    let (desk, start) = (Desk::new(), Instant::now());
    let mut child =
        Running::start(&desk, "28 -t 1 --checkpoint file --progress json", || has_begun(&desk));
    child.send("STOP");
    sleep(Duration::from_secs(3));
    child.send("CONT");
    let pipe = child.0.as_mut().unwrap().stderr.as_mut().unwrap();
    let mut lines = BufReader::new(pipe).lines().map(|line| line.unwrap());
    let progress: serde_json::Value = serde_json::from_str(&lines.nth(2).unwrap()).unwrap();
    assert!(
        progress["seconds"].as_f64().unwrap() < start.elapsed().as_secs_f64() - 2.5,
        "{progress}"
    );
}

fn has_begun(desk: &Desk) -> bool {
    std::fs::read_to_string(desk.path("file")).is_ok_and(|text| text.contains("\"run\""))
}

#[test]
#[cfg_attr(not(unix), ignore = "it sends Unix signals; scripts/test-windows tries Ctrl-C itself")]
fn the_largest_board_can_be_stopped() {
    for options in ["--engine backtrack", "--plan 1", "--plan 2"] {
        let desk = Desk::new();
        let arguments = format!("32 {options} -t 2 --memory 8G --checkpoint file");
        // The first line of time comes once it has been at work for a while.
        let is_at_work = || {
            std::fs::read_to_string(desk.path("file")).is_ok_and(|text| text.contains("\"time\""))
        };
        let ran = Running::start(&desk, &arguments, is_at_work).signal("INT");
        assert!(ran.code == 130 && ran.err.contains("interrupted; "), "{ran:?}");
        assert_eq!(ran.err.contains("is saved"), units_saved(&desk) > 0, "{ran:?}");
    }
}

#[test]
#[cfg_attr(not(unix), ignore = "it sends Unix signals; scripts/test-windows tries Ctrl-C itself")]
fn an_interrupted_listing_leaves_the_old_file_and_no_draft() {
    let desk = Desk::new();
    desk.write("out", "old");
    let child = Running::start(&desk, "list 28 -o out", || desk.files() == 2);
    assert_eq!((child.signal("INT").code, desk.read("out"), desk.files()), (130, "old".into(), 1));
}

#[test]
#[cfg_attr(not(unix), ignore = "it sends Unix signals; scripts/test-windows tries Ctrl-C itself")]
fn an_interrupted_benchmark_keeps_its_rows() {
    let desk = Desk::new();
    let mut child = Running::start(
        &desk,
        "bench --workload scalar -t 1 --runs 1000 --json --plot plot.svg --progress json",
        || desk.files() == 1,
    );
    // The first run only warms up.
    await_that(|| units_reported(&mut child) > 1);
    let ran = child.signal("INT");
    let report: serde_json::Value = serde_json::from_str(&ran.out).unwrap();
    assert_eq!(
        (ran.code, &report["complete"], &report["results"][0]["workload"]),
        (130, &false.into(), &"scalar".into())
    );
}

/// Kills counts at random moments, and lets each run to its end at last. Now and then what is left
/// is cut anew. The saved work must never shrink.
fn kill_and_resume(kills: usize, jobs: [(&str, &str); 2], longest_life: u64) {
    let mut random = fastrand::Rng::with_seed(11);
    let mut killed = 0;
    for (job, total) in jobs.into_iter().cycle() {
        let desk = Desk::new();
        std::fs::create_dir(desk.path("file")).unwrap();
        let arguments = |shard, shards, threads| {
            format!("{job} --checkpoint file --skip file --shard {shard}/{shards} -t {threads}")
        };
        let mut shards = 1;
        for _ in 0..kills.min(20).div_ceil(2) {
            shards += random.u64(..3) / 2;
            let before = fraction(&desk);
            let mut child = desk
                .command(&arguments(random.u64(1..=shards), shards, random.usize(1..=5)))
                .spawn()
                .unwrap();
            sleep(Duration::from_millis(random.u64(..longest_life)));
            // Some get to save first, so that there is work to resume.
            if random.bool() && cfg!(unix) {
                Command::new("kill").arg(child.id().to_string()).status().unwrap();
                sleep(Duration::from_millis(random.u64(..80)));
            }
            child.kill().unwrap();
            let ran = finish(child);
            let of_a_kill = if cfg!(windows) { 1 } else { -1 };
            assert!(
                [of_a_kill, 0, 143].contains(&ran.code) && fraction(&desk) >= before,
                "{ran:?}"
            );
            killed += usize::from(ran.code != 0);
        }
        (1..=shards).for_each(|shard| _ = desk.ok(&arguments(shard, shards, 2)));
        let merged = desk.json("merge file --json");
        assert_eq!((&merged["solutions"], &merged["repeated"]), (&total.into(), &0.into()));
        if killed >= kills {
            return;
        }
    }
}

#[test]
fn a_few_kills_end_in_the_published_total() {
    kill_and_resume(8, [("13 --split-depth 5", "73712"), ("18 --plan 2", "666090624")], 120);
}

#[test]
#[ignore = "takes minutes"]
fn two_hundred_kills_end_in_the_published_total() {
    kill_and_resume(200, [("13 --split-depth 5", "73712"), ("18 --plan 2", "666090624")], 150);
}

#[test]
#[cfg_attr(not(unix), ignore = "it sends Unix signals; scripts/test-windows tries Ctrl-C itself")]
fn ctrl_c_stops_counts_by_square_and_random_draws_and_leaves_no_file() {
    for arguments in ["24 --by-square --plot out.svg", "list 24 --random 5 --seed 1 -o out.svg"] {
        let desk = Desk::new();
        let mut running = Running::start(&desk, &format!("{arguments} --progress json"), || true);
        let progress = BufReader::new(running.0.as_mut().unwrap().stderr.as_mut().unwrap());
        assert!(progress.lines().next().unwrap().unwrap().starts_with(r#"{"done":"#));
        assert_eq!((running.signal("INT").code, desk.files()), (130, 0), "{arguments}");
    }
}
