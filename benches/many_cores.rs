//! Projects a command's speed-up on more cores than this machine has. Linux only; run it when idle.
//!
//!     cargo bench --bench many_cores                          the counts in docs/performance.md
//!     cargo bench --bench many_cores -- 64 21 --block a1      64 threads, and any arguments
//!
//! The real program runs twice: on two threads, and on the many. Linux shows which threads are ready
//! to run, even those that are waiting for a core. If k are ready while the process uses a second of
//! CPU time, then with a core for each, that second would pass in 1/k. So serial steps, barriers, locks
//! and extra work all show. Memory bandwidth and shared caches do not.

use std::fs;
use std::io::{self, Error};
use std::process::{Command, Stdio};
use std::time::Duration;

const LOOK_EVERY: Duration = Duration::from_millis(10);
/// Linux gives CPU times in hundredths of a second, on every architecture that we run on.
const TICKS_PER_SECOND: f64 = 100.0;

const USUAL: [&str; 6] = [
    "64 20",
    "192 22",
    "16 24 --shard 17/60",
    "64 24 --shard 17/60",
    "64 25 --shard 150/300",
    "64 list 17 -o /dev/null",
];

struct Measured {
    cpu_seconds: f64,
    /// With a core for each thread.
    seconds: f64,
}

fn main() -> io::Result<()> {
    let given = Vec::from_iter(std::env::args().skip(1).filter(|word| word != "--bench")).join(" ");
    println!("{:28} threads   work   busy  speed-up", "count");
    for line in if given.is_empty() { USUAL.to_vec() } else { vec![&*given] } {
        let (threads, count) =
            line.split_once(' ').ok_or(Error::other("give threads, then a count"))?;
        let (few, many) = (measure(count, "2")?, measure(count, threads)?);
        let [work, busy, speed_up] = [
            many.cpu_seconds / few.cpu_seconds,
            many.cpu_seconds / many.seconds,
            few.cpu_seconds / many.seconds,
        ];
        println!("{count:28} {threads:>7} {work:6.2} {busy:6.1} {speed_up:9.1}");
    }
    Ok(())
}

fn measure(count: &str, threads: &str) -> io::Result<Measured> {
    let (folder, before) = (tempfile::tempdir()?, cpu_seconds_of_children()?);
    // At the lowest priority, the count cannot keep this process from looking on time.
    let mut command = Command::new("nice");
    command.args(["-n", "19", env!("CARGO_BIN_EXE_queens")]).args(count.split(' '));
    command.args(["--quiet", "--threads", threads]).stdout(Stdio::null());
    if count.contains("--shard") {
        command.arg("--checkpoint").arg(folder.path());
    }
    let (mut child, cores) = (command.spawn()?, queens::machine::cores());
    // Between two looks, each core that has a thread to run does the same amount of work.
    let (mut work, mut time) = (0.0, 0.0);
    while child.try_wait()?.is_none() {
        let ready = ready_threads(child.id());
        work += ready.min(cores) as f64;
        time += ready.min(cores) as f64 / ready.max(1) as f64;
        std::thread::sleep(LOOK_EVERY);
    }
    child.wait()?.success().then_some(()).ok_or(Error::other("the count failed"))?;
    let cpu_seconds = cpu_seconds_of_children()? - before;
    Ok(Measured { cpu_seconds, seconds: cpu_seconds * time / work })
}

/// The fields of a `stat` file that follow the program's name. The first is its state.
fn fields(path: impl AsRef<std::path::Path>) -> io::Result<Vec<String>> {
    let text = fs::read_to_string(path)?;
    Ok(text.rsplit(')').next().unwrap_or("").split_whitespace().map(String::from).collect())
}

fn ready_threads(process: u32) -> usize {
    let threads = fs::read_dir(format!("/proc/{process}/task")).into_iter().flatten().flatten();
    let states = threads.flat_map(|thread| fields(thread.path().join("stat")));
    states.filter(|fields| fields.first().is_some_and(|state| state == "R")).count()
}

/// Of those that have ended: `cutime` and `cstime`.
fn cpu_seconds_of_children() -> io::Result<f64> {
    let ticks = fields("/proc/self/stat")?[13..15]
        .iter()
        .flat_map(|ticks| ticks.parse::<f64>())
        .sum::<f64>();
    Ok(ticks / TICKS_PER_SECOND)
}
