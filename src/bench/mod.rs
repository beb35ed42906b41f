//! Measuring a CPU: fixed workloads, timed on any number of threads, and checked on every pass.

mod compare;
mod machine;
mod plot;
mod report;
mod rig;
mod workload;

pub(crate) use compare::{Compared, Ratio, caveats, ratio};
pub(crate) use machine::Machine;
pub(crate) use plot::speedup_plot;
pub(crate) use report::{Report, Row};
pub(crate) use rig::{Rig, Trouble};
pub(crate) use workload::Workload;
