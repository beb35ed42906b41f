//! A finished count as something to publish: each piece's share, and who vouches for it.

use std::collections::{BTreeSet, HashMap};

use super::{Run, Survey};
use crate::{Error, Share};

/// A piece of a finished count.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Attested {
    /// Its number, from 0.
    pub piece: u64,
    /// Its exact share of the total.
    pub share: Share,
    /// In a count by column, its share of each. Otherwise it is empty.
    pub by_column: Vec<Share>,
    /// The machines that counted it.
    pub hosts: BTreeSet<String>,
    /// Their kernels.
    pub kernels: BTreeSet<String>,
    /// Their builds of this crate.
    pub versions: BTreeSet<String>,
    /// How many separate runs found that share.
    pub opinions: usize,
}

/// What an export calls the machines.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Hosts {
    /// `host-1`, `host-2` and so on, which shows only which pieces share one.
    #[default]
    Numbered,
    /// By their own names.
    Named,
}

impl Survey {
    /// Every piece in order. It fails as [`total`](Self::total) does.
    pub fn export(&self, hosts: Hosts) -> Result<impl Iterator<Item = Attested>, Error> {
        self.total()?;
        let mut numbers = HashMap::new();
        Ok(self.main.finished.iter().map(move |(&piece, counts)| {
            let runs = || counts.iter().flat_map(|count| &count.run_ids).map(|run_id| &run_id.run);
            let host = |run: &Run| {
                let next = numbers.len() + 1;
                match hosts {
                    Hosts::Named => run.host.clone(),
                    Hosts::Numbered => {
                        format!("host-{}", numbers.entry(run.host.clone()).or_insert(next))
                    }
                }
            };
            let (share, by_column) = self.main.shares(&counts[0].subtotal);
            Attested {
                piece,
                share,
                by_column,
                hosts: runs().map(host).collect(),
                kernels: runs().map(|run| run.kernel.clone()).collect(),
                versions: runs().map(|run| run.version.clone()).collect(),
                opinions: counts.len(),
            }
        }))
    }
}
