//! The values that flags take, and how such values are shown.

use std::hash::{BuildHasher, RandomState};
use std::ops::RangeInclusive;
use std::time::Duration;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use queens::checkpoint::Shard;
use queens::{Board, Bytes, Counter, Square};
use strum::VariantArray;

type Parsed<T> = Result<T, String>;

/// A variant, by the name that it displays as.
pub(super) fn one_of<T: VariantArray + ToString + Copy + Send + Sync>()
-> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(T::VARIANTS.iter().map(T::to_string)).map(|name| {
        let chosen =
            T::VARIANTS.iter().find(|choice| choice.to_string().eq_ignore_ascii_case(&name));
        *chosen.expect("clap checked the name")
    })
}

pub(super) fn whole_number(text: &str, range: RangeInclusive<usize>) -> Parsed<usize> {
    let (least, most) = (range.start(), range.end());
    let number = text.trim().parse().ok().filter(|number| range.contains(number));
    number.ok_or(format!("it must be a whole number from {least} to {most}"))
}

pub(super) fn any_whole_number(text: &str) -> Result<u64, &'static str> {
    text.parse().map_err(|_| "it must be a whole number, 0 or more")
}

/// A seed for a user who gave none. It is short enough to be typed again.
pub(super) fn new_seed() -> u64 {
    RandomState::new().hash_one(()) % 1_000_000_000
}

pub(super) fn size(text: &str) -> Parsed<usize> {
    whole_number(text, 0..=Board::MAX_SIZE)
}

pub(super) fn threads(text: &str) -> Parsed<usize> {
    whole_number(text, Counter::THREADS)
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Sizes {
    One(usize),
    Range(RangeInclusive<usize>),
}

pub(super) fn sizes(text: &str) -> Parsed<Sizes> {
    let size = |text| size(text).map_err(|reason| reason + ", or a range like 4..12");
    let Some((first, last)) = text.split_once("..=").or(text.split_once("..")) else {
        return size(text).map(Sizes::One);
    };
    match (size(first)?, size(last)?) {
        (first, last) if first > last => {
            Err(format!("the range runs backwards; write {last}..{first}"))
        }
        (first, last) => Ok(Sizes::Range(first..=last)),
    }
}

pub(super) fn duration(text: &str) -> Parsed<Duration> {
    // To humantime, a capital M would be months.
    let time = humantime::parse_duration(&text.to_ascii_lowercase()).ok();
    // The upper limit, of three centuries, keeps a deadline within what a clock can hold.
    time.filter(|time| !time.is_zero() && time.as_secs() < 10_000_000_000)
        .ok_or("write a time above zero with its unit, like 0.5s, 90s, 10m or 1h30m".into())
}

pub(super) fn bytes(text: &str) -> Result<u64, queens::Error> {
    text.parse().map(|Bytes(bytes)| bytes)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum ShardChoice {
    Auto,
    Given(Shard),
}

pub(super) fn shard(text: &str) -> Parsed<ShardChoice> {
    let given = || {
        let (index, count) = text.split_once('/')?;
        Shard::new(index.parse().ok()?, count.parse().ok()?).ok().map(ShardChoice::Given)
    };
    let choice = if text == "auto" { Some(ShardChoice::Auto) } else { given() };
    choice.ok_or(format!(
        "write auto, or I/K with I from 1 to K, like 3/8; K can be up to {}",
        Shard::MAX_COUNT
    ))
}

pub(super) fn square_names(list: &str) -> impl Iterator<Item = &str> {
    list.split([',', ';', ' ']).filter(|name| !name.is_empty())
}

/// The squares in a list like `b4,5:2`.
pub(super) fn squares(list: &str, board: &Board) -> Parsed<Vec<Square>> {
    let mut names = square_names(list).peekable();
    names.peek().ok_or("--place and --block each need a square, like b4")?;
    names.map(|name| board.square(name).map_err(|error| error.to_string())).collect()
}

/// Spells out control characters, which a terminal would obey.
pub(crate) fn printable(text: &str) -> String {
    text.chars()
        .map(|one| if one.is_control() { one.escape_default().to_string() } else { one.into() })
        .collect()
}

/// A time to two or three figures, like `0.25s`, `4m 10s` or `3d 2h`.
pub(super) fn show_time(seconds: f64) -> String {
    const TWO_YEARS: u64 = 63_115_200;
    let whole = seconds.round() as u64;
    match whole {
        _ if seconds < 0.1 => format!("{seconds:.3}s"),
        ..10 => format!("{seconds:.2}s"),
        10..60 => format!("{seconds:.1}s"),
        60..3600 => format!("{}m {:02}s", whole / 60, whole % 60),
        3600..86_400 => format!("{}h {:02}m", whole / 3600, whole / 60 % 60),
        86_400..TWO_YEARS => format!("{}d {}h", whole / 86_400, whole / 3600 % 24),
        _ => format!("{:.0} years", seconds / 31_557_600.0),
    }
}

/// A rate with a metric prefix, like `181.20 M`.
pub(super) fn show_rate(rate: f64) -> String {
    let power = (rate.log10() / 3.0).clamp(0.0, 4.0) as usize;
    format!("{:.2} {}", rate / 1000f64.powi(power as i32), ["", "k", "M", "G", "T"][power])
}

/// Like `1 thread` or `2 threads`.
pub(super) fn plural(count: impl ToString, noun: &str) -> String {
    let count = count.to_string();
    format!("{count} {noun}{}", if count == "1" { "" } else { "s" })
}

/// Rising numbers in the form that `sbatch --array=` takes, like `2,5-8`.
pub(super) fn show_runs(numbers: &[u64]) -> String {
    let run = |run: &[u64]| match run {
        [first, .., last] => format!("{first}-{last}"),
        _ => run[0].to_string(),
    };
    numbers.chunk_by(|a, b| a + 1 == *b).map(run).collect::<Vec<_>>().join(",")
}

/// Shards to run again. Slurm takes a list of about 4 KB at most.
pub(super) fn show_shards(shards: &[u64]) -> String {
    match show_runs(shards) {
        runs if runs.len() < 4000 => format!("--array={runs}"),
        _ => "too scattered for --array; `queens status --json` lists them".into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_durations_and_sizes() {
        let seconds = ["0.5s", "90s", "10m", "2H", "1d", "1h30m"]
            .map(|text| duration(text).unwrap().as_secs_f64());
        assert_eq!(seconds, [0.5, 90.0, 600.0, 7200.0, 86_400.0, 5400.0]);
        assert_eq!(
            ["512M", "4g", "1.5GiB", "2kB"].map(|text| bytes(text).unwrap()),
            [512 << 20, 4 << 30, 3 << 29, 2048]
        );
        for text in ["", "0s", "-1s", "10", "nan", "infs", "1e400s", "99999999999999999999d"] {
            assert!(duration(text).is_err(), "{text}");
        }
    }

    #[test]
    fn both_ways_to_write_a_square_agree() {
        let board = Board::new(8).unwrap();
        assert_eq!(squares("b4, 5:2,B4", &board), Ok(vec![Square::new(4, 1); 3]));
        for text in ["", ",", "a0", "a9", "i1", "0:1", "9:1", "4b", "b99999999999999999999999"] {
            assert!(squares(text, &board).is_err(), "{text}");
        }
    }

    #[test]
    fn shows_runs_and_times() {
        assert_eq!(show_runs(&[2, 5, 6, 7, 8, 10]), "2,5-8,10");
        assert_eq!(
            [0.25, 59.7, 3725.0, 266_400.0].map(show_time),
            ["0.25s", "1m 00s", "1h 02m", "3d 2h"]
        );
    }
}
