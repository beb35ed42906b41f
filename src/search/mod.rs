//! The bitmask search that both engines and the lister are built on.
//!
//! A [`Position`] is what is left to fill. [`Openings`] walks through its first rows one
//! placement at a time; [`Counting`] and [`Listing`] search all the rest on vectors.

mod attempt;
mod batches;
mod line;
mod openings;
mod orbits;
mod position;
mod random_path;

pub(crate) use attempt::Attempt;
pub(crate) use batches::{Counting, Listing, Seed};
pub(crate) use line::{Line, Order};
pub(crate) use openings::{Opening, Openings};
pub(crate) use orbits::{Orbits, Placed};
pub(crate) use position::Position;
pub(crate) use random_path::{RandomPath, pick};
