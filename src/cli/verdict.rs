//! How a result stands to the published ones.

use super::voice::Voice;
use crate::count::Job;
use crate::published;

/// A result that differs from the OEIS never gets this far.
pub(super) struct Verdict {
    pub matches: Option<bool>,
    pub text: &'static str,
}

impl Verdict {
    pub fn new(job: &Job, solutions: u128, is_unique: bool, voice: Voice) -> Self {
        let (size, is_empty) = (job.board.size(), job.board.is_empty());
        let (matches, text) = match published::announced(size).filter(|_| is_empty && !is_unique) {
            Some(announced) if announced == solutions => {
                (Some(true), "matches the announced value")
            }
            Some(announced) => {
                voice.warn(format_args!(
                    "this differs from {announced}, announced in 2026 for n = {size}; \
                     try `queens merge --recheck`"
                ));
                (Some(false), "differs from the announced value")
            }
            None if is_empty && published::total(size).is_some() => {
                (Some(true), "matches the published value")
            }
            None => (None, "no published value to compare with"),
        };
        Self { matches, text }
    }
}
