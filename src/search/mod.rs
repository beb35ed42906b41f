//! The bitmask search that both engines and the lister are built on.
//!
//! A [`Position`] is what is left to fill. [`Openings`] walks through its first rows one
//! placement at a time; [`Counting`] and [`Listing`] search all the rest on vectors.

mod batches;
mod openings;
mod position;
mod probe;

pub(crate) use batches::{Counting, Listing, Seed};
pub(crate) use openings::{Opening, Openings};
pub(crate) use position::Position;
pub(crate) use probe::{Probe, pick};
