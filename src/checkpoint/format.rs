//! The lines of a checkpoint file.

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
const VERSION: &str = "1";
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
pub(crate) struct Run {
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
            version: env!("CARGO_PKG_VERSION").into(),
            threads: count.threads,
            started: SystemTime::UNIX_EPOCH.elapsed().map_or(0, |time| time.as_secs()),
        }
    }

    pub fn this_host() -> String {
        sysinfo::System::host_name().unwrap_or_else(|| "unknown".into())
    }

    pub(super) fn unknown() -> Self {
        let [host, kernel, version] = ["unknown"; 3].map(String::from);
        Self { host, kernel, version, threads: 0, started: 0 }
    }
}

/// Each checksum goes on from the job's, so a line from another file never passes.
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
    format!("{}{VERSION}\n", if job.seed.is_some() { RECHECK } else { CHECKPOINT }).into()
}

/// What follows the name of either kind of file.
fn after_name(start: &[u8]) -> Option<&[u8]> {
    [CHECKPOINT, RECHECK].iter().find_map(|name| start.strip_prefix(name.as_bytes()))
}

/// Whether it could be a first line that was cut short.
fn is_stub(start: &[u8]) -> bool {
    [CHECKPOINT, RECHECK]
        .iter()
        .any(|name| format!("{name}{VERSION}").as_bytes().starts_with(start))
}

/// What to do about a damaged line after the job's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Reading {
    Strict,
    SkipDamage,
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
    bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes)
}

pub(super) struct Line<'a> {
    pub number: usize,
    pub text: &'a [u8],
    /// A last line with no ending may have been cut short by a crash.
    pub is_ended: bool,
}

/// The lines after the first, once that has shown a version that can be read. Line endings and
/// blank lines are forgiven, since files get copied through other systems.
pub(super) fn lines(bytes: &[u8]) -> Result<impl Iterator<Item = Line<'_>>, Problem> {
    let line = |(text, number): (_, usize)| Line {
        number,
        text: <[u8]>::trim_ascii_end(text),
        is_ended: text.ends_with(b"\n"),
    };
    let mut lines = without_mark(bytes).split_inclusive(|&byte| byte == b'\n').zip(1..).map(line);
    if let Some(first) = lines.next().filter(|first| first.is_ended || !is_stub(first.text)) {
        let version = String::from_utf8_lossy(after_name(first.text).ok_or(Problem::Foreign)?);
        match version.parse::<u32>() {
            _ if version == VERSION => {}
            Ok(2..) => return Err(Problem::Newer(format!("format {version}"))),
            _ => return Err(Problem::Damaged { line: 1, reason: "it names no format".into() }),
        }
    }
    Ok(lines.filter(|line| !line.text.is_empty()))
}

/// Up to `length` bytes from the start of an ordinary file.
fn read_start(path: &Path, length: u64) -> Option<Vec<u8>> {
    let (file, mut start) = (path.is_file().then(|| File::open(path))?.ok()?, Vec::new());
    file.take(length).read_to_end(&mut start).ok().map(|_| start)
}

pub(crate) fn starts_like_checkpoint(path: &Path) -> bool {
    read_start(path, 64).is_some_and(|start| after_name(without_mark(&start)).is_some())
}

/// A file's job alone, if that is sound.
pub(super) fn read_job(path: &Path) -> Option<JobRecord> {
    let start = read_start(path, MAX_HEAD_BYTES)?;
    match Seal::default().read(lines(&start).ok()?.next()?.text) {
        Ok((Record::Job(job), _)) => Some(job),
        _ => None,
    }
}
