//! How a result stands to the published ones.

use super::voice::say;
use crate::count::Job;
use crate::published;

/// A result that differs from the OEIS never gets this far.
pub(super) struct Verdict {
    pub matches: Option<bool>,
    pub text: &'static str,
}

impl Verdict {
    pub fn new(job: &Job, total: u128) -> Self {
        let (size, is_empty) = (job.board.size(), job.board.is_empty());
        let (matches, text) = match published::announced(size).filter(|_| is_empty) {
            Some(announced) if announced == total => (Some(true), "matches the announced value"),
            Some(announced) => {
                // Too grave for -q to hide.
                say(format_args!(
                    "warning: the total differs from {announced}, announced in 2026 for n = {size}; \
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Board;

    #[test]
    fn an_announced_total_is_compared_but_not_enforced() {
        let job = |size| Job::new(&Board::new(size).unwrap(), Default::default()).unwrap();
        let announced = published::announced(28).unwrap();
        assert_eq!(Verdict::new(&job(28), announced).matches, Some(true));
        assert_eq!(
            Verdict::new(&job(28), job(28).checked(announced + 8).unwrap()).matches,
            Some(false)
        );
        assert_eq!(Verdict::new(&job(30), announced).matches, None);
    }
}
