//! One file for each command: its arguments, its examples, and what it does.

pub mod audit;
pub mod bench;
pub mod check;
pub mod compare;
pub mod count;
pub mod drop;
pub mod estimate;
pub mod list;
pub mod manual;
pub mod merge;
pub mod solve;
pub mod status;
pub mod stress;
