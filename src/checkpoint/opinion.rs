//! Who says what of a piece, and whether they agree.

use std::collections::BTreeSet;
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Run, Shard, Survey};
use crate::fraction::Fraction;

/// What tells a run from all others, but not from itself in a copy of its file.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Author {
    pub shard: Shard,
    /// Only a recheck has one.
    pub seed: Option<u64>,
    pub number: u32,
    pub run: Run,
}

/// A finished piece, as one file tells.
pub(super) struct Whole {
    pub subtotal: u128,
    pub file: Arc<Path>,
    /// The runs that counted its parts.
    pub authors: Vec<Arc<Author>>,
}

/// A piece whose subtotal differs between counts of it. It shows as what to do next.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Dispute {
    /// Its number, from 0.
    pub piece: u64,
    /// Two or more, of which at least one is wrong.
    pub opinions: Vec<Opinion>,
}

/// What one file says of a piece.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Opinion {
    /// The file.
    pub path: PathBuf,
    /// The hosts that counted the piece.
    pub hosts: Vec<String>,
    /// As the file has it.
    pub subtotal: u128,
    /// The seed, if it is a recheck's.
    pub seed: Option<u64>,
}

/// A finished piece, with all the runs that vouch for it.
pub(crate) struct Attested<'a> {
    pub piece: u64,
    /// Of the total.
    pub share: Fraction,
    pub runs: Vec<&'a Run>,
    pub opinions: usize,
}

impl Whole {
    pub fn agree(counts: &[Self]) -> bool {
        counts.iter().all(|count| count.subtotal == counts[0].subtotal)
    }

    /// A copy is no second count. Nor is a piece finished from a part that `--skip` took over,
    /// which keeps its run but not the run's number.
    pub fn is_separate_from(&self, other: &Self) -> bool {
        let is_in_parts = self.authors.len().max(other.authors.len()) > 1;
        let [one, two] = [self, other].map(|whole| &whole.authors[0]);
        let shares_a_part = is_in_parts && (&one.run, one.seed) == (&two.run, two.seed);
        self.subtotal != other.subtotal || one != two && !shares_a_part
    }
}

impl Survey {
    /// The finished pieces that are not in dispute, in order.
    pub(crate) fn attested(&self) -> impl Iterator<Item = Attested<'_>> {
        self.whole.iter().filter(|(_, counts)| Whole::agree(counts)).map(|(&piece, counts)| {
            let authors = counts.iter().flat_map(|count| &count.authors);
            Attested {
                piece,
                share: Fraction::new(counts[0].subtotal, self.driver.plan().denominator()),
                runs: authors.map(|author| &author.run).collect(),
                opinions: counts.len(),
            }
        })
    }
}

impl From<&Whole> for Opinion {
    fn from(whole: &Whole) -> Self {
        let hosts = BTreeSet::from_iter(whole.authors.iter().map(|author| author.run.host.clone()));
        Self {
            path: whole.file.to_path_buf(),
            hosts: Vec::from_iter(hosts),
            subtotal: whole.subtotal,
            seed: whole.authors[0].seed,
        }
    }
}

impl fmt::Display for Opinion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { path, hosts, subtotal, seed } = self;
        let when = if seed.is_some() { " when rechecked" } else { "" };
        let hosts = hosts.join(" and ");
        write!(f, "{subtotal}{when} in {}, counted on {}", path.display(), hosts.escape_debug())
    }
}

impl fmt::Display for Dispute {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let first = self.opinions[0].subtotal;
        let side = |agrees: bool| {
            let side = self.opinions.iter().filter(|one| (one.subtotal == first) == agrees);
            side.map(Opinion::to_string).collect::<Vec<_>>().join(", and to ")
        };
        let which = match self.opinions.len() {
            2 => "Run `queens merge --recheck 1` on a third machine, to see which",
            _ => "Trust the machines that agree",
        };
        write!(
            f,
            "piece {} comes to {}, but to {}; one of them is wrong. {which}; then \
             `queens drop --host` removes the faulty host's work",
            self.piece,
            side(true),
            side(false),
        )
    }
}
