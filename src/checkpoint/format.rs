//! Reading and writing the lines of a checkpoint file. `docs/checkpoint-format.md` defines them.
//!
//! Each line is a checksum and a JSON record. Text was chosen over a binary format so that a person
//! can read a file, and so that damage stays within one line.

use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

use super::Problem;
use crate::Count;

const CHECKPOINT: &str = "queens-checkpoint ";
/// A recheck has the same lines under another name, so that it is never taken for a shard.
const RECHECK: &str = "queens-recheck ";
/// Version 2 adds counts by column. A total is still written as version 1, which older releases
/// read.
const VERSION: u32 = 2;
const MARK: &[u8] = "\u{feff}".as_bytes();
/// Far more than any checkpoint grows to.
const MAX_BYTES: u64 = 1 << 30;
/// Enough for a job that names every square of the largest board.
const MAX_HEAD_BYTES: u64 = 1 << 14;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub(super) enum Record {
    Job(JobRecord),
    Run {
        id: u32,
        by: Run,
    },
    /// A run's CPU time so far.
    Time {
        run: u32,
        cpu_seconds: f64,
    },
    /// Finished units of one piece, as half-open ranges, and their subtotal in decimal.
    Work {
        run: u32,
        piece: u64,
        units: Vec<[u64; 2]>,
        subtotal: String,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct JobRecord {
    pub n: usize,
    /// Row and column, from 1.
    pub queens: Vec<[usize; 2]>,
    pub blocked: Vec<[usize; 2]>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub by_column: bool,
    pub symmetry: String,
    pub plan: String,
    pub plan_version: u32,
    pub split_depth: Option<usize>,
    pub units: u64,
    pub units_per_piece: u64,
    pub shard: [u64; 2],
    /// Only a recheck has one, in decimal.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub seed: Option<String>,
}

/// Who did some of the work.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Run {
    pub host: String,
    pub kernel: String,
    pub version: String,
    pub threads: usize,
    /// In seconds since 1970.
    pub started: u64,
}

impl Run {
    pub fn starting(count: &Count<()>) -> Self {
        Self {
            host: Self::this_host(),
            kernel: count.kernel.to_string(),
            version: crate::VERSION.into(),
            threads: count.threads,
            started: SystemTime::UNIX_EPOCH.elapsed().map_or(0, |time| time.as_secs()),
        }
    }

    pub fn this_host() -> String {
        sysinfo::System::host_name().unwrap_or_else(|| "unknown".into())
    }

    /// Stands for a run whose line was lost.
    pub(super) fn unknown() -> Self {
        let [host, kernel, version] = ["unknown"; 3].map(String::from);
        Self { host, kernel, version, threads: 0, started: 0 }
    }
}

/// The checksum of a file's job, from which the checksum of every other line continues. So a line
/// from another file never passes.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Seal(u32);

impl Seal {
    fn of(self, json: &[u8]) -> Self {
        let mut hasher = crc32fast::Hasher::new_with_initial(self.0);
        hasher.update(json);
        Self(hasher.finalize())
    }

    /// Appends a record's line, and returns the line's own checksum.
    pub fn write(self, out: &mut Vec<u8>, record: &Record) -> Self {
        let json = serde_json::to_string(record).expect("a record has only strings for keys");
        let seal = self.of(json.as_bytes());
        out.extend(format!("{:08x} {json}\n", seal.0).bytes());
        seal
    }

    pub fn read(self, line: &[u8]) -> Result<(Record, Self), String> {
        let json = line.get(9..).ok_or("it is too short")?;
        let seal = self.of(json);
        if line[..9] != *format!("{:08x} ", seal.0).as_bytes() {
            return Err("its checksum is wrong".into());
        }
        Ok((serde_json::from_slice(json).map_err(|error| error.to_string())?, seal))
    }
}

pub(super) fn first_line(job: &JobRecord) -> Vec<u8> {
    let version = if job.by_column { VERSION } else { 1 };
    format!("{}{version}\n", if job.seed.is_some() { RECHECK } else { CHECKPOINT }).into()
}

/// What follows the name of either kind of file.
fn after_name(start: &[u8]) -> Option<&[u8]> {
    [CHECKPOINT, RECHECK].iter().find_map(|name| start.strip_prefix(name.as_bytes()))
}

/// Whether it could be a first line that was cut short.
fn is_stub(start: &[u8]) -> bool {
    [CHECKPOINT, RECHECK].iter().any(|name| name.as_bytes().starts_with(start))
}

/// What to do about a damaged line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum OnDamage {
    Refuse,
    Skip,
}

/// A whole file, unless its start shows that it is something else.
pub(super) fn read_bytes(mut file: impl Read) -> Result<Vec<u8>, Problem> {
    let mut bytes = Vec::new();
    file.by_ref().take(64).read_to_end(&mut bytes)?;
    let start = without_mark(&bytes);
    if after_name(start).is_none() && !is_stub(start) {
        return Err(Problem::Foreign);
    }
    file.take(MAX_BYTES).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > MAX_BYTES { Err(Problem::Foreign) } else { Ok(bytes) }
}

fn without_mark(bytes: &[u8]) -> &[u8] {
    bytes.strip_prefix(MARK).unwrap_or(bytes)
}

pub(super) struct Line<'a> {
    pub number: usize,
    pub text: &'a [u8],
    /// A last line with no ending may have been cut short by a crash.
    pub is_ended: bool,
    /// Whether it follows a line that names the format, and so must be a job.
    pub is_first: bool,
}

/// The lines that hold records. Line endings and blank lines are forgiven, since files get copied
/// through other systems.
pub(super) fn lines(bytes: &[u8]) -> impl Iterator<Item = Result<Line<'_>, Problem>> {
    let mut is_first = true;
    let raw_lines = without_mark(bytes).split_inclusive(|&byte| byte == b'\n').zip(1..);
    raw_lines.filter_map(move |(raw, number)| {
        let mut line =
            Line { number, text: raw.trim_ascii_end(), is_ended: raw.ends_with(b"\n"), is_first };
        match format_named_in(line.text) {
            Some((before, 1..=VERSION)) => {
                (line.text, line.is_ended, is_first) = (before, false, true)
            }
            Some((_, version @ 1..)) => {
                return Some(Err(Problem::Newer(format!("format {version}"))));
            }
            _ if number > 1 => is_first &= line.text.is_empty(),
            _ if !line.is_ended && is_stub(line.text) => return None,
            _ if after_name(line.text).is_none() => return Some(Err(Problem::Foreign)),
            _ => {
                return Some(Err(Problem::Damaged {
                    line: 1,
                    reason: "it names no format".into(),
                }));
            }
        }
        (!line.text.is_empty()).then_some(Ok(line))
    })
}

/// The version, if this ends as a file's first line does; and what stands before that. Where two
/// files were joined, that can be the torn end of the first.
fn format_named_in(text: &[u8]) -> Option<(&[u8], u32)> {
    let (start, digits) = text.split_at(text.iter().rposition(|byte| !byte.is_ascii_digit())? + 1);
    let before =
        [CHECKPOINT, RECHECK].iter().find_map(|name| start.strip_suffix(name.as_bytes()))?;
    Some((before.strip_suffix(MARK).unwrap_or(before), str::from_utf8(digits).ok()?.parse().ok()?))
}

/// Up to `length` bytes from the start of an ordinary file.
fn read_start(path: &Path, length: u64) -> Option<Vec<u8>> {
    let (file, mut start) = (path.is_file().then(|| File::open(path))?.ok()?, Vec::new());
    file.take(length).read_to_end(&mut start).ok().map(|_| start)
}

pub(super) fn starts_like_checkpoint(path: &Path) -> bool {
    read_start(path, 64).is_some_and(|start| after_name(without_mark(&start)).is_some())
}

/// A file's first job alone, if that is sound.
pub(super) fn read_job(path: &Path) -> Option<JobRecord> {
    let start = read_start(path, MAX_HEAD_BYTES)?;
    match Seal::default().read(lines(&start).next()?.ok()?.text) {
        Ok((Record::Job(job), _)) => Some(job),
        _ => None,
    }
}
