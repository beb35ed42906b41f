//! Loading every core for a time, to find one that is wrong or slow.

use std::collections::BTreeMap;
use std::time::Duration;

use queens::{Cancel, Error};
use serde::Serialize;

use super::thread_teams::{Pace, TimedRun};
use super::{Cores, ThreadTeams, Workload};

/// Those whose passes are short, and take one thread.
const WORKLOADS: [Workload; 3] = [Workload::Scalar, Workload::Vector, Workload::Checkerboard];
/// A core lags if its rate is under this share of its kind's median.
const LAG: f64 = 0.85;
/// Until the median core of its kind has done so many passes, a core's rate says too little.
const LEAST_PASSES: u64 = 9;

#[derive(Debug, Serialize)]
pub(crate) struct Stress {
    pub host: Option<String>,
    /// Whether every answer was right.
    pub passed: bool,
    /// Whether it ran its time.
    pub complete: bool,
    /// If not, a `core` is only a thread's number.
    pub pinned: bool,
    pub threads: usize,
    pub seconds: f64,
    #[serde(rename = "units")]
    pub passes: u64,
    pub cores: Vec<Core>,
    /// The share of its rate that the machine lost from the first tenth of the time to the last.
    pub fall: Option<f64>,
    pub timeline: Vec<Window>,
    #[serde(skip)]
    pub end: Result<(), Error>,
}

#[derive(Clone, Debug, Default, Serialize)]
pub(crate) struct Core {
    pub core: usize,
    pub kind: Option<String>,
    #[serde(rename = "units")]
    pub passes: u64,
    /// In passes a second.
    pub rate: f64,
    /// Over the median of its kind.
    pub relative_rate: Option<f64>,
    pub lags: bool,
    pub errors: u32,
}

/// The rate of all cores in the stretch that ends so long after the start.
#[derive(Clone, Copy, Debug, Serialize)]
pub(crate) struct Window {
    pub seconds: f64,
    pub rate: f64,
}

/// Each thread takes the workloads in turn, until the time is up or an answer is wrong.
/// `tell` is shown the timeline whenever it grows.
pub(crate) fn stress(
    thread_teams: &ThreadTeams,
    time: Duration,
    cancel: &Cancel,
    mut tell: impl FnMut(&[Window]),
) -> Stress {
    let interval = (time / 10).clamp(Duration::from_secs(1), Duration::from_secs(10)).as_secs_f64();
    let (mut timeline, mut passes_in_window) = (Vec::<Window>::new(), 0.0);
    let TimedRun { paces, end } = thread_teams.run(&WORKLOADS, time, cancel, |elapsed| {
        passes_in_window += 1.0;
        let seconds = elapsed.as_secs_f64();
        let opened = timeline.last().map_or(0.0, |window| window.seconds);
        let closes = ((opened / interval).floor() + 1.0) * interval;
        // After the time is up, threads finish one by one, which would look like a fall.
        if closes <= seconds.min(time.as_secs_f64()) {
            let rate = std::mem::take(&mut passes_in_window) / (seconds - opened);
            timeline.push(Window { seconds, rate });
            tell(&timeline);
        }
    });
    Stress {
        host: None,
        passed: !paces.iter().any(|pace| pace.was_wrong),
        complete: end.is_ok(),
        pinned: thread_teams.cores.is_some(),
        threads: paces.len(),
        seconds: paces.iter().map(|pace| pace.elapsed).max().unwrap_or_default().as_secs_f64(),
        passes: paces.iter().map(|pace| pace.passes).sum(),
        cores: by_core(&paces, thread_teams.cores.as_deref()),
        fall: fall(&timeline),
        timeline,
        end,
    }
}

/// `pinned` has the core of each thread.
fn by_core(paces: &[Pace], pinned: Option<&[usize]>) -> Vec<Core> {
    let mut cores = BTreeMap::<usize, Core>::new();
    for (thread, pace) in paces.iter().enumerate() {
        let core = pinned.map_or(thread, |cores| cores[thread]);
        let sum = cores.entry(core).or_insert(Core { core, ..Core::default() });
        sum.passes += pace.passes;
        sum.rate += pace.rate();
        sum.errors += u32::from(pace.was_wrong);
    }
    let mut cores = Vec::from_iter(cores.into_values());
    if let Some(loaded) = pinned {
        let system = Cores::own();
        let kinds = system.kinds();
        for Core { core, kind, .. } in &mut cores {
            // Two threads of one core are each slower than one that has it alone.
            let is_loaded = |other: &usize| other != core && loaded.contains(other);
            let shared = system.siblings(*core).iter().any(is_loaded).then(|| "shared".to_owned());
            *kind = kinds
                .get(core)
                .cloned()
                .into_iter()
                .chain(shared)
                .reduce(|a, b| format!("{a}, {b}"));
        }
        find_laggards(&mut cores);
    }
    cores
}

fn find_laggards(cores: &mut [Core]) {
    let mut by_rate = cores.to_vec();
    by_rate.sort_by(|a, b| a.rate.total_cmp(&b.rate));
    for core in cores {
        let alike: Vec<_> = by_rate.iter().filter(|other| other.kind == core.kind).collect();
        // Of two, the faster sets the standard.
        let median = alike[alike.len() / 2];
        core.relative_rate = (median.passes >= LEAST_PASSES).then(|| core.rate / median.rate);
        core.lags = core.relative_rate.is_some_and(|share| share < LAG);
    }
}

fn fall(timeline: &[Window]) -> Option<f64> {
    let tenth = timeline.len().div_ceil(10);
    let sum = |windows: &[Window]| windows.iter().map(|window| window.rate).sum::<f64>();
    let [first, last] = [&timeline[..tenth], &timeline[timeline.len() - tenth..]].map(sum);
    (timeline.len() > 1 && first > 0.0).then(|| 1.0 - last / first)
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicU64, Ordering};

    use queens::Kernel;

    use super::*;

    #[test]
    #[cfg_attr(not(target_os = "linux"), ignore = "it needs to pin threads")]
    fn a_wrong_answer_names_its_core() {
        let allowed = ThreadTeams::allowed_cores();
        let (faulty, passes) = (allowed[allowed.len() - 1], AtomicU64::new(0));
        let mut thread_teams = ThreadTeams::new(allowed.len(), 1, Kernel::Auto).unwrap();
        thread_teams.pin(&allowed);
        thread_teams.pass = Box::new(move |workload, _| {
            let is_here = ThreadTeams::allowed_cores() == [faulty];
            let flips = is_here && passes.fetch_add(1, Ordering::Relaxed) == 4;
            Ok(workload.answer() ^ u128::from(flips))
        });
        let stress = stress(&thread_teams, Duration::from_secs(600), &Cancel::new(), |_| {});
        let wrong = stress.cores.iter().filter(|core| core.errors > 0).map(|core| core.core);
        assert_eq!((stress.passed, Vec::from_iter(wrong)), (false, vec![faulty]));
        let text = format!(
            "wrong result on core {faulty} (vector workload, n = 15): \
             counted 2279185 solutions, but there are 2279184"
        );
        assert_eq!(stress.end, Err(Error::Verification(text)));
    }

    #[test]
    fn goes_on_where_it_cannot_pin() {
        let mut thread_teams = ThreadTeams::new(2, 1, Kernel::Auto).unwrap();
        thread_teams.pin(&[]);
        let stress = stress(&thread_teams, Duration::ZERO, &Cancel::new(), |_| {});
        assert_eq!((stress.passed, stress.pinned, stress.passes), (true, false, 2));
    }

    #[test]
    fn the_threads_of_one_core_add_up_before_it_is_judged() {
        let pace = |passes| Pace { passes, elapsed: Duration::from_secs(2), was_wrong: false };
        // No machine has such cores, so they are all of one kind.
        let cores = by_core(&[50, 100, 60, 50].map(pace), Some(&[60_000, 60_001, 60_002, 60_000]));
        let verdicts = Vec::from_iter(cores.iter().map(|core| (core.rate, core.lags)));
        assert_eq!(verdicts, [(50.0, false), (50.0, false), (30.0, true)]);
    }

    #[test]
    fn a_core_lags_only_behind_its_own_kind() {
        let core = |(kind, rate): (&str, f64)| Core {
            kind: Some(kind.into()),
            rate,
            passes: 99,
            ..Core::default()
        };
        let mut cores = [("P", 30.0), ("P", 29.0), ("P", 20.0), ("E", 15.0), ("E", 14.0)].map(core);
        find_laggards(&mut cores);
        assert_eq!(cores.map(|core| core.lags), [false, false, true, false, false]);
    }

    #[test]
    fn the_fall_is_from_the_first_tenth_to_the_last() {
        let timeline: Vec<_> =
            (0..20).map(|step| Window { seconds: 0.0, rate: f64::from(73 - 2 * step) }).collect();
        assert_eq!([fall(&timeline), fall(&timeline[..1]), fall(&[])], [Some(0.5), None, None]);
    }
}
