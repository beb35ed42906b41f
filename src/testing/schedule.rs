//! How busy many workers would be, from work that is timed on one.
//!
//! The work is traced as it forks and joins. A simulated worker that is free takes any task that
//! is ready, the oldest job's first. That is blind to memory bandwidth, and to the cost of stealing.

use std::cell::RefCell;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

use cpu_time::ThreadTime;

/// The least share of their time that simulated workers must be busy.
pub const BUSY: f64 = 0.9;

/// A stretch of work between a fork or a join and the next.
#[derive(Default)]
struct Task {
    nanoseconds: u64,
    waits_for: usize,
    then: Vec<usize>,
}

/// Traced work. Its first task starts it.
pub struct Job(Vec<Task>);

struct Tracer {
    tasks: Vec<Task>,
    current: usize,
    since: ThreadTime,
}

thread_local! {
    static TRACER: RefCell<Option<Tracer>> = const { RefCell::new(None) };
}

/// Ends the current task, and returns it. The next waits for those in `after`, or else for it.
fn next_task(after: Option<&[usize]>) -> usize {
    TRACER.with_borrow_mut(|tracer| {
        let Tracer { tasks, current, since } = tracer.as_mut().expect("a job is being traced");
        let ended = std::mem::replace(current, tasks.len());
        tasks[ended].nanoseconds = since.elapsed().as_nanos() as u64;
        let own = [ended];
        let after = after.unwrap_or(&own);
        after.iter().for_each(|&task| tasks[task].then.push(*current));
        tasks.push(Task { waits_for: after.len(), ..Task::default() });
        *since = ThreadTime::now();
        ended
    })
}

pub fn trace(work: impl FnOnce()) -> Job {
    TRACER.set(Some(Tracer { tasks: vec![Task::default()], current: 0, since: ThreadTime::now() }));
    work();
    next_task(None);
    Job(TRACER.take().expect("it was set").tasks)
}

/// Does the parts in turn, and notes that they could have been done at once.
pub fn fork<T, R>(parts: impl IntoIterator<Item = T>, mut work: impl FnMut(T) -> R) -> Vec<R> {
    let start = next_task(None);
    let mut ends = Vec::new();
    let mut results = Vec::new();
    for part in parts {
        results.push(work(part));
        ends.push(next_task(Some(&[start])));
    }
    ends.push(TRACER.with_borrow(|tracer| tracer.as_ref().expect("it is traced").current));
    next_task(Some(&ends));
    results
}

/// The seconds of work in all, and the share of their time that the workers are busy. Jobs start as
/// under [`Crew::admit`](crate::run::Crew::admit), each with its share of the room.
pub fn simulate(workers: usize, mut jobs: Vec<(f64, Job)>) -> (f64, f64) {
    let work: u64 = jobs.iter().flat_map(|(_, job)| &job.0).map(|task| task.nanoseconds).sum();
    let mut left: Vec<_> = jobs.iter().map(|(_, job)| job.0.len()).collect();
    let mut ready = BinaryHeap::new();
    let mut running = BinaryHeap::new();
    let mut started = 0;
    let mut under_way = 0;
    let mut room = 1.0;
    let mut now = 0;
    loop {
        while started < jobs.len()
            && under_way < workers
            && (under_way == 0 || jobs[started].0 <= room)
        {
            ready.push(Reverse((started, 0)));
            room -= jobs[started].0;
            under_way += 1;
            started += 1;
        }
        while running.len() < workers
            && let Some(Reverse((job, task))) = ready.pop()
        {
            running.push(Reverse((now + jobs[job].1.0[task].nanoseconds, job, task)));
        }
        let Some(Reverse((end, job, task))) = running.pop() else {
            return (1e-9 * work as f64, work as f64 / (workers as f64 * now as f64));
        };
        now = end;
        let (share, Job(tasks)) = &mut jobs[job];
        for next in std::mem::take(&mut tasks[task].then) {
            tasks[next].waits_for -= 1;
            ready.extend((tasks[next].waits_for == 0).then_some(Reverse((job, next))));
        }
        left[job] -= 1;
        if left[job] == 0 {
            room += *share;
            under_way -= 1;
        }
    }
}

#[test]
fn a_fork_is_shared_and_a_join_waits() {
    let task =
        |nanoseconds, waits_for, then: &[usize]| Task { nanoseconds, waits_for, then: then.into() };
    let diamond =
        || Job(vec![task(1, 0, &[1, 2]), task(2, 1, &[3]), task(4, 1, &[3]), task(1, 2, &[])]);
    assert_eq!(simulate(2, vec![(1.0, diamond())]).1, 8.0 / 12.0);
    assert_eq!(simulate(4, vec![(0.5, diamond()), (0.5, diamond())]).1, 16.0 / 24.0);
    assert_eq!(simulate(4, vec![(0.6, diamond()), (0.6, diamond())]).1, 16.0 / 48.0);
}
