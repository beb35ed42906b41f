//! Running a count that saves as it goes.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant, SystemTime};

use cpu_time::ProcessTime;

use super::failure::{Failure, Outcome};
use super::meter::{Meter, units_noun};
use super::output::names_folder;
use super::saved;
use super::stop::Stop;
use super::values::show_time;
use super::voice::Voice;
use crate::checkpoint::{CheckpointError, Header, Pieces, Problem, Reading, Run, Shard, Store};
use crate::count::Job;
use crate::run::{Driver, Finished, Method};
use crate::{Cancel, Counter, Progress};

const SAVE_EVERY: Duration = Duration::from_secs(2);
/// How soon a request to stop is noticed. A launcher may kill us a second after asking.
const POLL: Duration = Duration::from_millis(50);

/// A count with its checkpoint open.
pub(super) struct Durable {
    pub path: PathBuf,
    store: Store,
    driver: Box<dyn Driver>,
}

impl Durable {
    /// Opens the checkpoint of `job`'s board. If it exists, it decides what `counter` left open.
    pub fn open(
        path: &Path,
        job: Job,
        shard: Shard,
        counter: &Counter,
        voice: Voice,
    ) -> Outcome<Self> {
        let file = if names_folder(path) {
            path.join(Header::file_name(&job, shard))
        } else {
            path.into()
        };
        let job = match (file.exists(), names_folder(path)) {
            (false, true) => like_its_neighbours(path, job, shard, counter, voice),
            (false, false) if shard != Shard::WHOLE && counter.options.plan.is_none() => {
                let sibling =
                    Header::find_sibling(crate::replace::folder_of(path), &job, shard.count);
                sibling.map_or(job, |sibling| sibling.job)
            }
            _ => job,
        };
        let mut driver = job.driver();
        if !file.exists() {
            // Leave no file behind for a count that cannot start.
            driver.memory_to_use(&counter.setup(Method::Fastest)?, rayon::current_num_threads())?;
            if names_folder(path) {
                std::fs::create_dir_all(path)
                    .map_err(|error| Failure::io(path.display(), &error))?;
            }
        }

        let wanted = Header { job, pieces: Pieces::new(driver.plan().units()), shard };
        let claim = Store::claim(&file, Reading::Strict)?;
        if let Some(found) =
            claim.ledger.as_ref().map(|ledger| &ledger.header).filter(|&found| *found != wanted)
        {
            if found.job.board != wanted.job.board
                || found.shard != shard
                || !found.job.grants(counter.options)
            {
                return Err(Problem::other_job(found, &wanted).at(&file).into());
            }
            driver = found.driver().map_err(|problem| problem.at(&file))?;
        }
        saved::warn_unless_locked(&claim, voice);
        Ok(Self { store: claim.into_store(&wanted)?, path: file, driver })
    }

    pub fn job(&self) -> &Job {
        &self.store.ledger.header.job
    }

    /// The count, if the file holds all of it.
    pub fn total(&self) -> Outcome<u128> {
        assert_eq!(
            self.store.ledger.done.len(),
            self.driver.plan().units(),
            "a part is never a total"
        );
        Ok(self.job().checked(self.driver.plan().total(self.store.ledger.sum)?)?)
    }

    /// Counts what is left of the file's shard.
    pub fn finish(&mut self, counter: &Counter, stop: &Stop, voice: Voice) -> Outcome {
        let (ledger, driver) = (&self.store.ledger, &*self.driver);
        let (job, ours) = (
            ledger.header.job.clone(),
            ledger.header.pieces.units_of_shard(driver.plan(), ledger.header.shard),
        );
        let todo = ours.without(&ledger.done);
        if todo.is_empty() {
            return Ok(());
        }
        let fraction = 1.0 - driver.cost_of(&todo) / driver.cost_of(&ours).max(f64::MIN_POSITIVE);
        let restored = Progress { finished: ours.len() - todo.len(), total: ours.len(), fraction };
        if restored.finished > 0 {
            let (path, spent) = (self.path.display(), show_time(ledger.cpu_seconds()));
            voice.note(format_args!(
                "resuming {path}: {:.1}% done in {spent} of CPU time",
                100.0 * fraction
            ));
        }

        let run = self.store.begin(this_run(counter, &job)?)?;
        let meter = Meter::start(voice, units_noun(&job), restored);
        let (show, halt) = (meter.observer(), stop.cancel.child());
        let counter = counter.clone().cancel_with(halt.clone());
        let (sender, receiver) = mpsc::channel();
        let (counted, saved) = std::thread::scope(|scope| {
            let saver = scope.spawn(|| {
                keep_saving(&mut self.store, run, receiver, &halt).inspect_err(|_| halt.cancel())
            });
            let counted = counter.run(&job, driver, &todo, &move |finished, progress| {
                // Nobody listens once saving has failed, and the count is being stopped.
                let _ = sender.send(finished.clone());
                show(progress);
            });
            (counted, saver.join().expect("the saver panicked"))
        });
        drop(meter);
        saved.map_err(|error| {
            Failure::usage(format!("cannot save {error}; what was saved before is safe"))
        })?;
        let aftermath =
            format!("the work is saved in {}; run the same command to resume", self.path.display());
        stop.explain(counted, &aftermath).map(drop)
    }
}

/// Shards add up only if they are of one job, so a new one follows those already in its folder.
fn like_its_neighbours(
    folder: &Path,
    job: Job,
    shard: Shard,
    counter: &Counter,
    voice: Voice,
) -> Job {
    let Some(found) = Header::find_in(folder, &job) else { return job };
    let folder = folder.display();
    if !found.job.grants(counter.options) {
        voice.warn(format_args!(
            "{folder} holds another count ({found}), which cannot be merged with this one"
        ));
        return job;
    }
    if found.shard.count != shard.count {
        voice.warn(format_args!("{folder} holds this count cut another way ({found}); this run does not resume that work"));
    }
    found.job
}

/// Saves what arrives until its sender is dropped, and at once when the count is told to stop.
fn keep_saving(
    store: &mut Store,
    run: u32,
    arrivals: Receiver<Finished>,
    halt: &Cancel,
) -> Result<(), CheckpointError> {
    let (cpu, mut last_save, mut unsaved) = (ProcessTime::now(), Instant::now(), Vec::new());
    loop {
        let is_over = arrivals.recv_timeout(POLL).map(|finished| unsaved.push(finished))
            == Err(RecvTimeoutError::Disconnected);
        let is_urgent = halt.is_cancelled() && !unsaved.is_empty();
        if is_over || is_urgent || last_save.elapsed() >= SAVE_EVERY {
            unsaved.extend(arrivals.try_iter());
            store.save(run, &std::mem::take(&mut unsaved), cpu.elapsed().as_secs_f64())?;
            last_save = Instant::now();
        }
        if is_over {
            return Ok(());
        }
    }
}

fn this_run(counter: &Counter, job: &Job) -> Outcome<Run> {
    let count = counter.describe(job, ())?;
    Ok(Run {
        host: sysinfo::System::host_name().unwrap_or_else(|| "unknown".into()),
        kernel: count.kernel.to_string(),
        version: env!("CARGO_PKG_VERSION").into(),
        threads: count.threads,
        started: SystemTime::UNIX_EPOCH.elapsed().map_or(0, |time| time.as_secs()),
    })
}
