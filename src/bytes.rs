//! Amounts of memory, as people read and type them.

use crate::Error;

/// An amount of memory. It shows as one would type it, like `63M`, rounded up so that typing it is
/// enough.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bytes(pub u64);

impl Bytes {
    /// Rounded down instead, so that a budget never looks as large as a need that it falls short
    /// of.
    pub(crate) fn at_most(bytes: u64) -> Self {
        Self(bytes - bytes % Self(bytes).unit().0)
    }

    fn unit(self) -> (u64, &'static str) {
        let fits = |&(unit, _): &(u64, _)| {
            self.0 / unit >= 10 || self.0 >= unit && self.0.is_multiple_of(unit)
        };
        let units = [(1 << 40, "T"), (1 << 30, "G"), (1 << 20, "M"), (1 << 10, "K")];
        units.into_iter().find(fits).unwrap_or((1, "B"))
    }
}

impl std::fmt::Display for Bytes {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let (unit, suffix) = self.unit();
        write!(f, "{}{suffix}", self.0.div_ceil(unit))
    }
}

/// Reads a size like `512M` or `1.5GiB`, in powers of 1024.
impl std::str::FromStr for Bytes {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let size = parse_size::Config::new().with_binary().parse_size(text.trim()).ok();
        let size = size.filter(|&bytes| bytes > 0).map(Self);
        size.ok_or_else(|| Error::invalid("write a size above zero, like 512M or 4G"))
    }
}
