//! The vector code at the heart of the engine.
//!
//! Its job is to take two sets of placements, find the pairs that share no diagonal, and add them
//! up by the cells that they come from. Testing one pair at a time would take an AND and a branch
//! for each. Instead, one set is stored in [blocks](block) of 512. The other, the [stream], is
//! tested against a whole block with a few look-ups in its [tables]. A pair that passes is a *hit*,
//! and the [dense] or the [deep] tally adds the hits to a [matrix].

// Each group of modules uses only the groups above it.
mod stream;

mod block;
mod sift;

mod pages;
mod tables;

mod matrix;
mod tallier;

mod bytes;
mod dense;

mod hits;

mod sums;

mod deep;

pub(super) use block::{Block, LANES, Plane, Upcoming, VACANT, slice};
pub(super) use deep::{Deep, DeepScratch, Digits};
pub(super) use dense::{Dense, SlotSums};
pub(super) use matrix::{CACHE_LINE, Matrix, SATURATED, STRIP};
pub(super) use pages::Pages;
pub(super) use sift::{Sieve, Sifted};
pub(super) use stream::{Open, SLACK, Squares, Stream, Word};
pub(super) use tables::{Tables, lookups};
pub(super) use tallier::Tallier;
