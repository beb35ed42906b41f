//! What the command does with a real terminal and real memory.

use std::time::Duration;

use crate::{Desk, finish, program};

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "it measures the process through /proc")]
fn a_terminal_gets_a_bar_of_subtrees_that_is_then_cleared() {
    let words = program()
        .into_iter()
        .chain("24 --engine backtrack --time-limit 2s".split(' ').map(String::from));
    let command = shlex::try_join(Vec::from_iter(words).iter().map(String::as_str)).unwrap();
    let script = ["script", "-qec", &format!("stty cols 100 rows 24; {command}"), "/dev/null"];
    let desk = Desk::new();
    let mut terminal = desk.prepare(script.map(String::from).into());
    let ran =
        finish(terminal.env("TERM", "xterm").spawn().expect("this test needs util-linux's script"));
    let (drawn, after) = ran.out.rsplit_once("\x1b[2K").unwrap_or_else(|| panic!("{ran:?}"));
    assert!(
        drawn.contains('─') && drawn.contains(" subtrees, ") && drawn.contains("ETA"),
        "{ran:?}"
    );
    assert!(ran.code == 3 && after.trim_start().starts_with("time limit reached"), "{ran:?}");
}

/// The kernel's own record of the process's largest resident size, in megabytes.
fn peak_of(desk: &Desk, arguments: &str) -> u64 {
    let mut child = desk.command(arguments).spawn().unwrap();
    let mut peak = 0;
    while child.try_wait().unwrap().is_none() {
        let status =
            std::fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap_or_default();
        let figure = status
            .lines()
            .find_map(|line| line.strip_prefix("VmHWM:")?.split_whitespace().next()?.parse().ok());
        peak = peak.max(figure.unwrap_or(0) >> 10);
        std::thread::sleep(Duration::from_millis(20));
    }
    let ran = finish(child);
    assert!([0, 3].contains(&ran.code), "{ran:?}");
    peak
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "it measures the process through /proc")]
fn a_count_stays_within_its_memory_budget() {
    let desk = Desk::new();
    for (job, budget) in [("21 --plan 1", 48), ("22 --plan 2", 64), ("26 --plan 2", 128)] {
        let peak = peak_of(&desk, &format!("{job} -t 2 --memory {budget}M --time-limit 4s"));
        assert!((1..=budget).contains(&peak), "{job}: {peak}M of {budget}M");
    }
}
