//! What happens to a file while it is being written.

use super::*;

/// A store with three units saved and a run begun, in a folder inside the one returned.
fn under_way() -> (tempfile::TempDir, Store, u32) {
    let folder = tempdir().unwrap();
    let path = folder.path().join("inner").join("file");
    fs::create_dir(folder.path().join("inner")).unwrap();
    let header = header(8, Engine::Backtrack, None);
    count(&path, &header, "a", 0..3);
    let mut store = open(&path, &header);
    let run = store.begin(by("b")).unwrap();
    (folder, store, run)
}

#[track_caller]
fn assert_rescued(saved: Result<(), CheckpointError>, store: &Store) {
    let Problem::Displaced { rescued } = saved.unwrap_err().problem else {
        panic!("it was not rescued")
    };
    assert_eq!(
        Ledger::open(&rescued, OnDamage::Refuse).unwrap().ledgers,
        std::slice::from_ref(&store.ledger)
    );
}

#[test]
fn work_that_is_removed_or_cut_is_written_again() {
    let losses: [fn(&Path) -> std::io::Result<()>; 5] = [
        |path| fs::remove_file(path),
        |path| fs::remove_dir_all(path.parent().unwrap()),
        |path| fs::write(path, ""),
        |path| fs::File::options().write(true).open(path)?.set_len(400),
        |path| {
            fs::copy(path, path.with_extension("copy"))?;
            fs::rename(path.with_extension("copy"), path)
        },
    ];
    for lose in losses {
        let (_folder, mut store, run) = under_way();
        // Windows refuses some of these while the file is open. The work must be safe either way.
        assert!(lose(store.path()).is_ok() || cfg!(windows));
        store.save(run, &[Finished { units: 7..8, subtotal: 1.into() }], 1.0).unwrap();
        let found = Ledger::open(store.path(), OnDamage::Refuse).unwrap().ledgers.remove(0);
        assert_eq!((found.done.len(), &found), (4, &store.ledger));
    }
}

#[test]
fn what_takes_the_files_place_is_left_alone() {
    for is_removed_first in [false, true] {
        let (_folder, mut store, run) = under_way();
        if is_removed_first {
            fs::remove_file(store.path()).unwrap();
        }
        fs::write(store.path(), "another").unwrap();
        assert_rescued(store.save(run, &[], 1.0), &store);
        assert_eq!(fs::read(store.path()).unwrap(), b"another");
    }
}

/// As where locks do not reach from one node to another.
#[test]
fn a_second_writer_is_noticed_and_nothing_is_damaged() {
    let (folder, mut store, run) = under_way();
    let copy = folder.path().join("copy");
    fs::copy(store.path(), &copy).unwrap();
    count(&copy, &store.ledger.header, "c", 3..5);
    let theirs = fs::read(copy).unwrap();
    fs::write(store.path(), &theirs).unwrap();
    let saved = store.save(run, &[Finished { units: 3..4, subtotal: 0.into() }], 1.0);
    assert_rescued(saved, &store);
    assert_eq!(fs::read(store.path()).unwrap(), theirs);
}

/// Where locks are mandatory, one on the checkpoint would keep `status` from reading it.
#[test]
fn the_lock_is_beside_the_file_and_goes_with_its_holder() {
    let (folder, store, _) = under_way();
    let path = store.path().to_owned();
    assert!(fs::File::open(&path).unwrap().try_lock().is_ok());
    assert_eq!(lock::Lock::is_held(&path), Some(true));
    drop(store);
    assert_eq!(lock::Lock::is_held(&path), Some(false));
    assert_eq!(folder.path().join("inner").read_dir().unwrap().count(), 1);
}

#[test]
fn work_is_saved_while_an_observer_is_stuck() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("file");
    let long = LongCount::new(&Board::new(10).unwrap(), &path);
    let stuck = move |progress: crate::Progress| {
        let is_saved = || Survey::open([&path]).unwrap().status().fraction > 0.5;
        let pause = || std::thread::sleep(std::time::Duration::from_millis(100));
        assert!(
            progress.finished == 0 || (0..1200).any(|_| is_saved() || (pause(), false).1),
            "saving waits for the observer"
        );
    };
    let counter = Counter::new().threads(2).engine(Engine::Backtrack).on_progress(stuck);
    assert_eq!(long.run(&counter).unwrap().count.unwrap().solutions, 724);
}

#[test]
#[cfg_attr(windows, ignore = "Windows has no error for a file in place of a folder")]
fn an_error_in_reading_the_file_back_is_named_and_not_blamed_on_another_writer() {
    let (folder, mut store, run) = under_way();
    fs::remove_dir_all(folder.path().join("inner")).unwrap();
    fs::write(folder.path().join("inner"), "").unwrap();
    let problem = store.save(run, &[], 1.0).unwrap_err().problem;
    assert!(
        matches!(problem, Problem::Io { kind: std::io::ErrorKind::NotADirectory, .. }),
        "{problem}"
    );
}

#[test]
fn a_writer_that_is_locked_out_is_told_of_the_lock_file() {
    let (folder, store, _) = under_way();
    let refusal = Store::open(store.path(), &store.ledger.header).err().unwrap().to_string();
    let lock = folder.path().join("inner").join(".file.lock");
    assert!(
        lock.exists() && refusal.ends_with(&format!("remove the lock file {}", lock.display()))
    );
}
