//! Random histories of one long count, with faults, clumsy handling and repairs.
//!
//! The rule that must hold throughout: once an opinion has contradicted a subtotal that is still in
//! the count, no command prints a total until the user removes one of the two.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use fastrand::Rng;
use queens::checkpoint::{Survey, Verdict};
use walkdir::WalkDir;

use crate::Desk;
use crate::checkpoint::{forge, miscount};

/// No published total can catch a fault on a partial board.
const JOB: &str = "9 --place a1 --engine backtrack";
const TOTAL: u128 = 28;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Step {
    Count,
    Stop,
    Spoil,
    Copy,
    Join,
    Move,
    Recheck,
    RecheckOnFullDisk,
    BreakRecheck,
    Drop,
    DropOneFile,
    Undo,
}

/// A piece's number and subtotal.
type Work = (u64, String);

struct History {
    desk: Desk,
    random: Rng,
    /// The work of a count that nothing has gone wrong with.
    sound: BTreeSet<Work>,
    /// For each drop that can be undone, the sound work that was in sight before it.
    before_drops: Vec<BTreeSet<Work>>,
    /// Whether a recheck has found a fault, and nothing has been removed since.
    is_refuted: bool,
    /// Subtotals of the count, each with another that was seen for its piece.
    contradictions: BTreeSet<(Work, Work)>,
}

fn files(folder: &Path) -> Vec<PathBuf> {
    let walk = WalkDir::new(folder).sort_by_file_name().into_iter();
    let visible = walk.filter_entry(|entry| !entry.file_name().to_string_lossy().starts_with('.'));
    visible.map(|entry| entry.unwrap().into_path()).filter(|path| path.is_file()).collect()
}

/// Read without the library's help.
fn work_in(path: &Path) -> BTreeSet<Work> {
    &work_of_kind(path, "queens-checkpoint") | &work_of_kind(path, "queens-recheck")
}

fn work_of_kind(path: &Path, kind: &str) -> BTreeSet<Work> {
    let work = |line: &str| {
        let record = serde_json::Deserializer::from_str(line.get(9..)?).into_iter().next()?.ok();
        let work = &record.unwrap_or(serde_json::Value::Null)["work"];
        Some((work["piece"].as_u64()?, work["subtotal"].as_str()?.to_owned()))
    };
    let texts: Vec<_> = files(path).iter().map(|path| fs::read_to_string(path).unwrap()).collect();
    let joined = texts.iter().flat_map(|text| text.split("queens-"));
    let of_kind = joined.filter(|part| part.starts_with(&kind["queens-".len()..]));
    of_kind.flat_map(|text| text.lines()).filter_map(work).collect()
}

impl History {
    fn in_sight(&self) -> BTreeSet<Work> {
        &work_in(&self.desk.path("q")) & &self.sound
    }

    fn some_file(&mut self) -> PathBuf {
        self.random.choice(files(&self.desk.path("q"))).unwrap()
    }

    fn new_name(&mut self, like: &Path) -> PathBuf {
        let folder = self.desk.path(&format!("q/node{}", self.random.u8(..3)));
        fs::create_dir_all(&folder).unwrap();
        folder.join(format!("{}-{}", self.random.u32(..), like.file_name().unwrap().display()))
    }

    fn kernel(&mut self) -> queens::Kernel {
        self.random
            .choice([queens::Kernel::Portable, queens::Kernel::Auto])
            .unwrap()
            .resolve()
            .unwrap()
    }

    fn take(&mut self, step: Step) {
        let (before, kernel) = (self.in_sight(), self.kernel());
        match step {
            Step::Count | Step::Stop => {
                let shards = self.random.u8(1..=3);
                let shard = format!("{}/{shards}", self.random.u8(1..=shards));
                let skip = if self.random.bool() { "--skip q" } else { "" };
                let known = files(&self.desk.path("q"));
                let ran = self.desk.run(&format!(
                    "{JOB} --checkpoint q/ --shard {shard} --kernel {kernel} {skip}"
                ));
                assert!([0, 4].contains(&ran.code), "{ran:?}");
                // A kill leaves some start of what the run would have written.
                let new =
                    files(&self.desk.path("q")).into_iter().find(|file| !known.contains(file));
                if let Some(file) = new.filter(|_| step == Step::Stop) {
                    let bytes = fs::read(&file).unwrap();
                    fs::write(
                        file,
                        &bytes[..self.random.usize(250.min(bytes.len())..=bytes.len())],
                    )
                    .unwrap();
                }
            }
            Step::Spoil => {
                let file = self.some_file();
                let text = fs::read_to_string(&file).unwrap();
                let is_whole = text.ends_with('\n') && text.matches("queens-").count() == 1;
                if is_whole
                    && text.contains("subtotal")
                    && !self.is_refuted
                    && self.contradictions.is_empty()
                {
                    miscount(
                        &self.desk,
                        file.to_str().unwrap(),
                        1 + u128::from(self.random.u32(..)),
                    );
                    if self.random.bool() {
                        forge(&self.desk, file.to_str().unwrap(), |record| {
                            record["run"]["by"]["host"] = "faulty".into();
                        });
                    }
                }
                return;
            }
            Step::Copy | Step::Move => {
                let file = self.some_file();
                fs::copy(&file, self.new_name(&file)).unwrap();
                if step == Step::Move {
                    fs::remove_file(file).unwrap();
                }
            }
            Step::Join => {
                let parts = [self.some_file(), self.some_file()];
                let joined = parts.each_ref().map(|part| fs::read(part).unwrap()).concat();
                fs::write(self.new_name(&parts[0]), joined).unwrap();
                parts.iter().for_each(|part| _ = fs::remove_file(part));
            }
            Step::Recheck | Step::RecheckOnFullDisk => {
                let (pieces, seed) = (self.random.choice([2, 999]).unwrap(), self.random.u8(..3));
                let kilobytes = if step == Step::Recheck { 9999 } else { self.random.u32(..3) };
                let ran = self.desk.shell(&format!(
                    "ulimit -f {kilobytes}; export TMPDIR=$PWD
                     queens merge q --recheck {pieces} --seed {seed} --kernel {kernel}"
                ));
                assert!([0, 3, 4].contains(&ran.code) || ran.code == 2 && kilobytes < 3, "{ran:?}");
                self.is_refuted |= ran.code == 4;
                assert!(
                    files(&self.desk.path(""))
                        .iter()
                        .all(|file| file.metadata().unwrap().len() > 0)
                );
            }
            Step::BreakRecheck => self.break_a_recheck(),
            Step::Drop | Step::DropOneFile => {
                let named = if step == Step::Drop { self.desk.path("q") } else { self.some_file() };
                let suspects = [&format!("--kernel {kernel}"), "--host faulty"]
                    [self.random.usize(..2)]
                .to_owned();
                let held = work_in(&named);
                let said = self.desk.ok(&format!("drop {} {suspects} --damaged", named.display()));
                if said != "nothing matches\n" {
                    self.before_drops.push(before);
                    self.is_refuted = false;
                }
                let removed = &held - &work_in(&named);
                self.contradictions
                    .retain(|(ours, other)| !removed.contains(ours) && !removed.contains(other));
                return;
            }
            Step::Undo => {
                let said = self.desk.ok("drop q --undo");
                let dropped = self.before_drops.pop();
                assert_eq!(said == "nothing to undo\n", dropped.is_none());
                assert!(dropped.unwrap_or_default().is_subset(&self.in_sight()));
            }
        }
        assert!(before.is_subset(&self.in_sight()), "sound work was lost");
    }

    /// Makes a recheck unreadable or damages it, for as long as it takes to see that this is noticed.
    fn break_a_recheck(&mut self) {
        let is_recheck = |file: &PathBuf| file.to_string_lossy().contains(".recheck-");
        let rechecks = Vec::from_iter(files(&self.desk.path("q")).into_iter().filter(is_recheck));
        let Some(file) = self.random.choice(rechecks) else { return };
        let (bytes, path) = (fs::read(&file).unwrap(), file.display());
        let mut damaged = bytes.clone();
        damaged[self.random.choice([0, 40]).unwrap()] ^= 1;
        let is_hidden = self.random.bool();
        fs::write(&file, if is_hidden { &bytes } else { &damaged }).unwrap();
        let mode = if is_hidden { 0 } else { 644 };
        for command in ["merge", "status"] {
            let ran = self.desk.shell_as_user(&format!("chmod {mode} {path}; queens {command} q"));
            let name = file.file_name().unwrap().to_str().unwrap();
            assert!(ran.code == 2 && ran.out.is_empty() && ran.err.contains(name), "{ran:?}");
        }
        self.desk.shell(&format!("chmod 644 {path}"));
        fs::write(&file, bytes).unwrap();
    }

    /// Returns the verdict's name.
    fn assert_all_agree(&mut self) -> &'static str {
        let all = work_in(&self.desk.path("q"));
        for ours in work_of_kind(&self.desk.path("q"), "queens-checkpoint") {
            let others = all.iter().filter(|other| other.0 == ours.0 && **other != ours);
            self.contradictions.extend(others.map(|other| (ours.clone(), other.clone())));
        }
        let verdict = Survey::open([self.desk.path("q")]).unwrap().verdict();
        let name = <&str>::from(&verdict);
        let (code, total) = match verdict {
            Verdict::Verified(total) | Verdict::Complete(total) => (0, format!("{total}\n")),
            Verdict::Unfinished { .. } => (3, String::new()),
            _ => (4, String::new()),
        };
        assert!(code == 4 || !self.is_refuted, "a refuted count is {name}");
        assert!(code == 4 || self.contradictions.is_empty(), "{name}: {:?}", self.contradictions);
        let is_all_sound = work_in(&self.desk.path("q")).is_subset(&self.sound);
        assert!(!is_all_sound || code == 3 || verdict.clone().total() == Ok(TOTAL), "{verdict:?}");

        let merge = self.desk.run("merge q");
        assert_eq!((merge.code, &merge.out), (code, &total), "{merge:?}");
        let status = self.desk.run("status q --json");
        assert!(status.out.contains(&format!(r#""verdict":"{name}""#)), "{status:?}");
        assert_eq!(status.code, if code == 4 { 4 } else { 0 });
        if code != 3 {
            // `count` would add a file of its own, so it gets a copy of the folder.
            let copy = Desk::new();
            fs::create_dir(copy.path("q")).unwrap();
            for (number, file) in files(&self.desk.path("q")).iter().enumerate() {
                fs::copy(file, copy.path(&format!("q/{number}"))).unwrap();
            }
            let count = copy.run(&format!("{JOB} --checkpoint q/ --skip q"));
            let merge = copy.run("merge q");
            assert_eq!((count.code, &count.out), (merge.code, &merge.out), "{count:?}");
            assert!(count.code == 4 || code == 0, "{count:?}");
        }
        name
    }
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "it needs bash, ulimit and Linux file permissions")]
fn after_any_history_all_commands_agree_and_no_sound_work_is_lost() {
    use Step::*;
    let steps = [
        Count,
        Count,
        Count,
        Stop,
        Spoil,
        Spoil,
        Copy,
        Join,
        Move,
        Recheck,
        Recheck,
        RecheckOnFullDisk,
        BreakRecheck,
        Drop,
        DropOneFile,
        DropOneFile,
        Undo,
    ];
    let reference = Desk::new();
    assert_eq!(reference.ok(&format!("{JOB} --checkpoint q/")), format!("{TOTAL}\n"));
    let mut verdicts = BTreeSet::new();
    let rounds = std::env::var("QUEENS_FUZZ").map_or(1, |factor| factor.parse().unwrap());
    for seed in 0..12 * rounds {
        let mut history = History {
            desk: Desk::new(),
            random: Rng::with_seed(seed),
            sound: work_in(&reference.path("q")),
            before_drops: Vec::new(),
            is_refuted: false,
            contradictions: BTreeSet::new(),
        };
        history.desk.ok(&format!("{JOB} --checkpoint q/ --shard 1/2"));
        for _ in 0..25 {
            let step = history.random.choice(steps).unwrap();
            println!("seed {seed}: {step:?}");
            history.take(step);
            verdicts.insert(history.assert_all_agree());
        }
    }
    assert_eq!(Vec::from_iter(verdicts), ["complete", "disputed", "unfinished", "verified"]);
}
