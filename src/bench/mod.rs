//! Measuring a CPU: fixed workloads, timed on any number of threads, and checked on every pass.

mod compare;
mod cores;
mod machine;
mod plot;
mod privacy;
mod report;
mod score;
mod stress;
mod thread_teams;
mod workload;

pub(crate) use compare::{Compared, Ratio, caveats, gated_ratios};
pub(crate) use cores::{Cores, parse_list};
pub(crate) use machine::Machine;
pub(crate) use plot::{scaling_plot, speedup_plot};
pub(crate) use privacy::{command_line, host_name};
pub(crate) use report::{Measurement, Report};
pub(crate) use score::{Score, ScoreRatios};
pub(crate) use stress::{Stress, Window, stress};
pub(crate) use thread_teams::ThreadTeams;
pub(crate) use workload::Workload;
